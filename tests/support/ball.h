/* A ball to dent: radius 1 about the origin, with a seam of split vertices at +X. The joint "low" carries its
 * bottom and "high" its top, and they blend across the equator. */
#ifndef FLINCH_TESTS_BALL_H
#define FLINCH_TESTS_BALL_H

#include "flinch/skin.h"
#include "support/check.h"

#define BALL_RINGS 36
#define BALL_SECTORS 72
#define BALL_VERTICES ((BALL_RINGS + 1) * (BALL_SECTORS + 1))

enum {
    BALL_LOW,
    BALL_HIGH,
    BALL_JOINTS
};

typedef struct ball_skin {
    vec3 positions[BALL_VERTICES], normals[BALL_VERTICES];
    quat tangents[BALL_VERTICES];
} ball_skin;

typedef struct ball {
    flinch_skeleton *skeleton;
    flinch_mesh *mesh;
    flinch_region_set *regions;
    flinch_dents *dents;
    mat3x4 joints[BALL_JOINTS], skinning[BALL_JOINTS]; /* a test may change `joints` */
    flinch_dent_block block;
    ball_skin plain, dented;
} ball;

/* Region `name` of "low", "high" or "both". */
flinch_region_def ball_region(const char *name, const char *joints);
ball *ball_create(const flinch_region_def *regions, int32_t count, flinch_simd simd);
void ball_destroy(ball *self);
/* Writes `skinning`, `block`, `plain` and `dented`. */
void ball_update(ball *self);
/* The weight of "high" on a vertex, in the library's order. */
float ball_high_weight(const ball *self, int32_t vertex);

/* A signal on the ball's surface, at full weight at once and for a second. */
flinch_dent_signal ball_signal(vec3 direction);
flinch_status ball_press(ball *self, int32_t region, flinch_dent_signal signal);
/* A ball with a region on each joint, of random settings and order, and several random contacts in each.
 * The signals, if wanted, are written as [region][contact]. */
#define BALL_RANDOM_CONTACTS 3
ball *ball_create_random(uint64_t seed, flinch_simd simd, flinch_dent_signal *signals);

#endif
