/* A hierarchy of named joints and its rest pose. */
#ifndef FLINCH_SKELETON_H
#define FLINCH_SKELETON_H

#include "flinch/base.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FLINCH_MAX_JOINTS 4096

typedef struct flinch_skeleton flinch_skeleton;

typedef struct flinch_skeleton_def {
    int32_t joint_count;          /**< 1 to FLINCH_MAX_JOINTS */
    const char *const *names;     /**< UTF-8, each different */
    const int32_t *parents;       /**< an earlier joint, or FLINCH_NONE */
    const flinch_transform *rest; /**< each relative to its parent */
    /** The axes and unit of the rest pose, of clips and of the game's poses. They are undone on the way to
     * model space. Default: Y up, 1. */
    flinch_up_axis up;
    float units_per_meter;
    flinch_simd simd; /**< for all pose work on this skeleton; the results are bit-identical */
    flinch_allocator allocator;
    uint64_t reserved[4];
} flinch_skeleton_def;

FLINCH_API flinch_skeleton_def flinch_default_skeleton_def(void);
FLINCH_API flinch_status flinch_skeleton_create(const flinch_skeleton_def *def, flinch_skeleton **skeleton,
                                                flinch_error *error);
/** Destroy its clips and meshes first. NULL is allowed, as in every destroy function. */
FLINCH_API void flinch_skeleton_destroy(flinch_skeleton *skeleton);

/** What the skeleton was made from. The arrays live as long as it does. */
FLINCH_API const flinch_skeleton_def *flinch_skeleton_data(const flinch_skeleton *skeleton);
/** Each joint's model-space matrix in the rest pose. */
FLINCH_API const flinch_mat3x4 *flinch_skeleton_rest_matrices(const flinch_skeleton *skeleton);
/** The matrix above the root joints: from the skeleton's own axes and unit to model space. */
FLINCH_API flinch_mat3x4 flinch_skeleton_base(const flinch_skeleton *skeleton);
/** The joint's index, or FLINCH_NONE. */
FLINCH_API int32_t flinch_skeleton_find(const flinch_skeleton *skeleton, const char *name);

#ifdef __cplusplus
}
#endif
#endif
