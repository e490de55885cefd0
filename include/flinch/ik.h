/* Two-bone IK on local poses. Nothing here allocates. */
#ifndef FLINCH_IK_H
#define FLINCH_IK_H

#include "flinch/rig.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Points, directions and rotations are in model space. */
typedef struct flinch_ik_def {
    const flinch_skeleton *skeleton;
    /** A shoulder, an elbow and a wrist, say. Each hangs from the one before, perhaps through other joints.
     */
    int32_t upper, lower, end;
    /** In `lower`'s own coordinates: a positive turn about it bends the limb. With zeros, the limb bends
     * further the way that it is bent, and a straight one toward the pole. */
    flinch_vec3 hinge;
    flinch_vec3 target; /**< for `end` */
    flinch_vec3 pole;   /**< a point for the elbow or knee to turn toward */
    flinch_quat rotation;
    bool has_pole;     /**< false: the limb twists as little as it can */
    bool has_rotation; /**< `end` takes `rotation`; false: it keeps the one that it has in model space */
    float weight;      /**< 0 to 1, default 1 */
    uint64_t reserved[4];
} flinch_ik_def;

/** For the rig's limb that ends in the joint `end`, with that limb's hinge. For any other joint, its parent
 * and theirs. `rig` may be NULL, and the skeleton and the joints are then yours to fill in. */
FLINCH_API flinch_ik_def flinch_default_ik_def(const flinch_rig *rig, int32_t end);

/** Turns the three joints in `locals`, so that `end` is at the target, or as near as the limb reaches. Bones
 * keep their lengths. `locals` has each joint's transform on its parent, in the skeleton's axes and unit. */
FLINCH_API flinch_status flinch_ik_solve(const flinch_ik_def *def, flinch_transform *locals, int32_t count,
                                         flinch_error *error);

#ifdef __cplusplus
}
#endif
#endif
