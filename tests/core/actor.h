/* Seeded humanoid skeletons of every build and convention, with Flinch's own clips made for them. */
#ifndef FLINCH_TESTS_ACTOR_H
#define FLINCH_TESTS_ACTOR_H

#include "motion/motion.h"
#include "support/check.h"

#define ACTOR_JOINTS 32

typedef struct actor {
    flinch_skeleton *skeleton;
    flinch_clip *clips[MOTION_COUNT];
    int32_t roles[FLINCH_ROLE_COUNT];
    int32_t toes[2]; /* left and right; FLINCH_NONE with no feet */
    vec3 forward;
    float height, leg;
    mat3x4 joints[ACTOR_JOINTS]; /* as last posed, in model space */
} actor;

/* `build` seeds the proportions, the arms' rest pose and which roles are missing. `convention` seeds what
 * should not show: bone axes, units, facing, mirroring and where the feet and thighs hang. */
void actor_create(actor *made, uint64_t build, uint64_t convention);
void actor_destroy(actor *made);
motion_def actor_motion_def(const actor *made);

void actor_pose(actor *posed, int32_t clip, float time);
/* A posed joint's place, turned so that the actor faces +Z. */
vec3 actor_joint(const actor *posed, int32_t joint);
/* Where a direction of the rest pose points, once the joint is posed. Both as the actor faces +Z. */
vec3 actor_direction(const actor *posed, int32_t joint, vec3 at_rest);

#endif
