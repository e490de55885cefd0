/* Two-bone IK on a rig's limbs. */
#ifndef FLINCH_RAGDOLL_IK_H
#define FLINCH_RAGDOLL_IK_H

#include "ragdoll/body_pose.h"

/* Moves the limb's tip by `shift`, or as near as it reaches. A hand or a foot keeps its rotation. */
void flinch_limb_reach(const flinch_rig *rig, body_pose *pose, const rig_limb *limb, vec3 shift);
/* Moves each leg's foot by its shift, and lowers the pelvis, by up to `crouch`, where a leg would not reach.
 */
void flinch_legs_reach(const flinch_rig *rig, body_pose *pose, const vec3 *shifts, float crouch);
/* The hand's or the foot's, or with no body for that, the wrist or the ankle. */
static inline body_frame limb_end_frame(const body_pose *pose, const rig_limb *limb) {
    return limb->end >= 0 ? pose->body[limb->end]
                          : (body_frame){quat_identity(), body_point(pose->body[limb->lower], limb->tip)};
}

typedef struct joint_freedom {
    bool is_hinge;
    vec3 hinge;
    float give; /* from 0 to 1 */
} joint_freedom;

/* For turns that go the way of `turn`. A person's knee or elbow turns about its hinge, and less and less
 * toward either end of its range. */
joint_freedom flinch_joint_freedom(const flinch_rig *rig, const body_pose *pose, int32_t body, vec3 turn);
static inline vec3 keep_to_joint(joint_freedom joint, vec3 turn) {
    return joint.is_hinge ? v3_scale(joint.hinge, v3_dot(turn, joint.hinge) * joint.give) : turn;
}

#endif
