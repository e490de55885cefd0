/* A humanoid's arms and legs, and two-bone IK on them. */
#ifndef FLINCH_RAGDOLL_LIMB_H
#define FLINCH_RAGDOLL_LIMB_H

#include "ragdoll/body_pose.h"

typedef enum limb_name {
    LIMB_LEG_L,
    LIMB_LEG_R,
    LIMB_ARM_L,
    LIMB_ARM_R,
    LIMB_COUNT
} limb_name;

typedef struct limb {
    int32_t upper, lower, end; /* bodies; the hand or foot may be FLINCH_NONE */
} limb;

/* False if the rig has no such limb. */
bool flinch_limb_find(const flinch_rig *rig, limb_name name, limb *found);
/* The axis, in the lower body's frame, about which a positive turn bends the limb. */
vec3 flinch_limb_bend_axis(const flinch_rig *rig, const limb *chain);
/* Moves the limb's end by `shift`, or as near as it reaches. The end keeps its rotation. */
void flinch_limb_reach(const flinch_rig *rig, body_pose *pose, const limb *chain, vec3 shift);
/* Moves each foot by its shift, and lowers the pelvis, by up to `crouch`, where a leg would not reach. */
void flinch_legs_reach(const flinch_rig *rig, body_pose *pose, const vec3 shifts[2], float crouch);

#endif
