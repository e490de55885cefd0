/* Keeps long arms, and what hands hold, out of the floor while a humanoid is on its feet. */
#ifndef FLINCH_RAGDOLL_ARM_CLEARANCE_H
#define FLINCH_RAGDOLL_ARM_CLEARANCE_H

#include "ragdoll/body_pose.h"

/* In both, `skinning` is room for the joints' skinning matrices, and `depths` are by limb. */

/* How far each arm's skin is below the height `floor`, or 0. */
void flinch_arms_measure(const flinch_rig *rig, const mat3x4 *joints, mat3x4 *skinning, float floor,
                         float *depths);
/* Raises each arm until it is no deeper than `depths`. */
void flinch_arms_raise(const flinch_rig *rig, mat3x4 *joints, mat3x4 *skinning, float floor,
                       const float *depths);

#endif
