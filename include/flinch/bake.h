/* Baking: a character and its recorded frames as one GLB, which plays in any engine without Flinch.
 * Link flinch::io. The file is in metres with Y up. */
#ifndef FLINCH_BAKE_H
#define FLINCH_BAKE_H

#include "flinch/dent.h"
#include "flinch/model.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The most frames times joints in a bake: 46 minutes of 100 joints at 60 Hz. */
#define FLINCH_MAX_BAKE_POSES (1 << 24)
/** The most morph targets that a bake's dents may need. */
#define FLINCH_MAX_BAKE_TARGETS 2048

typedef struct flinch_bake flinch_bake;

typedef struct flinch_bake_def {
    const flinch_model *model; /**< borrowed for the bake's lifetime; its own clips are not written */
    const char *clip_name;     /**< default "reaction" */
    /** How far a dented vertex may stray, in model space; default 0.0002. More makes fewer morph targets. */
    float dent_tolerance;
    flinch_allocator allocator; /**< jansson uses its own while the file is made */
    uint64_t reserved[4];
} flinch_bake_def;

typedef struct flinch_bake_frame {
    double time;                    /**< the first frame's becomes 0; a repeated time replaces its frame */
    const flinch_mat3x4 *joints;    /**< one for each joint, in model space */
    flinch_mat3x4 root;             /**< from model space to the file's: the travel, heading and scale */
    const flinch_dent_block *dents; /**< may be NULL */
    const float *morph_weights;     /**< one for each of the model's morphs; NULL gives their defaults */
    uint64_t reserved[4];
} flinch_bake_frame;

FLINCH_API flinch_bake_def flinch_default_bake_def(const flinch_model *model);
FLINCH_API flinch_bake_frame flinch_default_bake_frame(double time, const flinch_mat3x4 *joints);

FLINCH_API flinch_status flinch_bake_create(const flinch_bake_def *def, flinch_bake **bake,
                                            flinch_error *error);
FLINCH_API void flinch_bake_destroy(flinch_bake *bake);

/** Records a frame, no earlier than the last. This allocates. */
FLINCH_API flinch_status flinch_bake_add_frame(flinch_bake *bake, const flinch_bake_frame *frame,
                                               flinch_error *error);

/** Makes the GLB: the character, and one clip if there are frames. Root travel is on the top joints, and
 * dents are morph targets after the model's own. The bytes last until the next call, or until the bake is
 * destroyed. */
FLINCH_API flinch_status flinch_bake_glb(flinch_bake *bake, const void **bytes, size_t *size,
                                         flinch_error *error);

#ifdef __cplusplus
}
#endif
#endif
