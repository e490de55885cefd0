/* A model: the skeleton, mesh, clips and looks of one character. */
#ifndef FLINCH_MODEL_H
#define FLINCH_MODEL_H

#include "flinch/clip.h"
#include "flinch/mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A run of triangles with one look. */
typedef struct flinch_part {
    const char *name;
    int32_t first_index;
    int32_t index_count;
    float color[4];  /**< linear RGBA */
    int32_t texture; /**< the base colour's image, or FLINCH_NONE */
    uint64_t reserved[2];
} flinch_part;

/** An image as its file held it (PNG or JPEG), not decoded. */
typedef struct flinch_image {
    const uint8_t *bytes;
    size_t size;
    uint64_t reserved[2];
} flinch_image;

/** A view that owns nothing. A loader hands one out, or a game fills one in, starting from zero. */
typedef struct flinch_model {
    const flinch_skeleton *skeleton;
    const flinch_mesh *mesh; /**< may be NULL */
    const flinch_clip *const *clips;
    int32_t clip_count;
    int32_t part_count;
    const flinch_part *parts;
    const flinch_image *images;
    int32_t image_count;
    /** The joint of each flinch_role, or FLINCH_NONE, where the file says (VRM does). Else a count of 0. */
    int32_t role_count;
    const int32_t *role_joints;
    uint64_t reserved[8];
} flinch_model;

#ifdef __cplusplus
}
#endif
#endif
