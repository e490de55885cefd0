/* Retargeting: a clip made for one skeleton becomes an ordinary clip of another. It is done once, at load
 * time. */
#ifndef FLINCH_RETARGET_H
#define FLINCH_RETARGET_H

#include "flinch/model.h"
#include "flinch/profile.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The mapping between two skeletons. One thread uses it at a time. */
typedef struct flinch_retargeter flinch_retargeter;

typedef struct flinch_retargeter_def {
    /** Borrowed for the retargeter's lifetime. It needs no mesh. Its clips show where its floor is, and its
     * bone axes if its rest pose is one frame of them. */
    const flinch_model *source;
    const flinch_model *target;     /**< borrowed too; its mesh, if any, is kept above the floor */
    const flinch_profile *profile;  /**< the target's, for its roles; may be NULL */
    const flinch_joint_pair *pairs; /**< corrections to the mapping that would be derived */
    int32_t pair_count;
    flinch_allocator allocator; /**< for the retargeter, and for the clips that it makes */
    uint64_t reserved[4];
} flinch_retargeter_def;

typedef struct flinch_retargeter_info {
    flinch_fit fit; /**< by name or by role */
    float scale;    /**< the target's travel for each metre of the source's */
    /** For each of the target's joints, the source's that it follows, or FLINCH_NONE. */
    const int32_t *source_joints;
    uint64_t reserved[4];
} flinch_retargeter_info;

FLINCH_API flinch_retargeter_def flinch_default_retargeter_def(const flinch_model *source,
                                                               const flinch_model *target);
/** Refused with FLINCH_UNKNOWN_JOINT unless both are humanoids, or they have like names and a like shape. */
FLINCH_API flinch_status flinch_retargeter_create(const flinch_retargeter_def *def,
                                                  flinch_retargeter **retargeter, flinch_error *error);
/** The clips that it made outlive it. */
FLINCH_API void flinch_retargeter_destroy(flinch_retargeter *retargeter);

/** It lives as long as the retargeter does. */
FLINCH_API const flinch_retargeter_info *flinch_retargeter_data(const flinch_retargeter *retargeter);

/** Makes a clip of the target's skeleton, for flinch_clip_destroy, from one of the source's. A NULL `name`
 * keeps the clip's own. */
FLINCH_API flinch_status flinch_retargeter_fit(flinch_retargeter *retargeter, const flinch_clip *clip,
                                               const char *name, flinch_clip **fitted, flinch_error *error);

#ifdef __cplusplus
}
#endif
#endif
