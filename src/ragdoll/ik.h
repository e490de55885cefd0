/* Two-bone IK on a rig's limbs. */
#ifndef FLINCH_RAGDOLL_IK_H
#define FLINCH_RAGDOLL_IK_H

#include "ragdoll/body_pose.h"

/* Moves the limb's tip by `shift`, or as near as it reaches. A hand or a foot keeps its rotation. */
void flinch_limb_reach(const flinch_rig *rig, body_pose *pose, const rig_limb *limb, vec3 shift);
/* Moves each leg's foot by its shift, and lowers the pelvis, by up to `crouch`, where a leg would not reach.
 */
void flinch_legs_reach(const flinch_rig *rig, body_pose *pose, const vec3 *shifts, float crouch);

#endif
