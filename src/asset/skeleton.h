#ifndef FLINCH_ASSET_SKELETON_H
#define FLINCH_ASSET_SKELETON_H

#include "base/memory.h"
#include "pose/kernels.h"

struct flinch_skeleton {
    flinch_skeleton_def def;
    flinch_mat3x4 base;
    model_step *steps;
    flinch_pose *rest_pose;
    flinch_mat3x4 *rest_matrices;
    float size;       /* the longest side of the box around the resting joints, in metres */
    int32_t *by_name; /* a hash table of joint + 1 */
    uint32_t name_mask;
    arena memory;
};

#endif
