/* IK for a creature's legs, which have any number of bones. */
#ifndef FLINCH_RAGDOLL_LEGS_H
#define FLINCH_RAGDOLL_LEGS_H

#include "ragdoll/body_pose.h"

/* The ankle, or the sole of a leg with no foot. */
static inline vec3 leg_tip(const body_pose *pose, const rig_leg *leg) {
    return leg->foot >= 0 ? pose->body[leg->foot].position
                          : body_point(pose->body[leg->bones[leg->bone_count - 1]], leg->tip);
}

static inline int32_t leg_end(const rig_leg *leg) {
    return leg->foot >= 0 ? leg->foot : leg->bones[leg->bone_count - 1];
}

/* Folds and swings the leg until its tip is at `target`, or as near as it gets. A foot keeps its rotation. */
void flinch_leg_reach(const flinch_rig *rig, body_pose *pose, const rig_leg *leg, vec3 target);
/* The same, but a hock that would be lower than the tip lies level with it, as a crouching animal's does. */
void flinch_leg_crouch(const flinch_rig *rig, body_pose *pose, const rig_leg *leg, vec3 target);
/* As flinch_leg_reach, but a small move is a small fold, even of a leg that is already as short or as long as
 * it goes. */
void flinch_leg_adjust(const flinch_rig *rig, body_pose *pose, const rig_leg *leg, vec3 target);
/* From its hip to its tip, folded as tightly as it goes. */
float flinch_leg_shortest(const flinch_rig *rig, const rig_leg *leg);
/* Brings the legs, by a `share` from 0 to 1, to where they are in `wanted`, wherever the hips are. With
 * `crouch`, they fold as flinch_leg_crouch has them. */
void flinch_legs_gather(const flinch_rig *rig, const body_pose *wanted, bool crouch, float share,
                        body_pose *pose);
vec3 flinch_centre_of_mass(const flinch_rig *rig, const body_pose *pose);

#endif
