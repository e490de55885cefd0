/* Seeded scenery for the soaks. */
#ifndef FLINCH_TESTS_OBSTACLES_H
#define FLINCH_TESTS_OBSTACLES_H

#include "stage.h"

#define MAX_OBSTACLES 16

typedef struct obstacles {
    flinch_box boxes[MAX_OBSTACLES];
    int32_t count;
} obstacles;

/* One of a staircase, a ramp, a wall or a table on each of three sides, near enough to fall on. */
obstacles obstacles_build(stage *on, uint64_t *seed);
/* The same and a floor, all as one mesh, for a stage that has no ground. */
obstacles obstacles_build_mesh(stage *on, uint64_t *seed);
/* A stagger may end with its capsule this far in a corner, which leaves the trunk clear. */
#define STAGGER_OVERLAP 0.6f /* of the radius */

/* How far its capsule is in any of them, apart from the part that a stair may overlap. */
float capsule_overlap(const obstacles *around, flinch_character_info info);
/* From the point to the floor or the nearest box; negative inside. */
float clearance_of(const obstacles *around, vec3 point);

#endif
