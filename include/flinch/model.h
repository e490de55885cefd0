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

/** Changes to some of a mesh's vertices, in the mesh's coordinates. */
typedef struct flinch_offsets {
    int32_t count;
    const uint32_t *vertices; /**< in the library's order, ascending */
    const flinch_vec3 *values;
} flinch_offsets;

/** A morph target, or blend shape. */
typedef struct flinch_morph {
    const char *name;
    float weight; /**< its default, which the mesh already has in it */
    flinch_offsets positions;
    flinch_offsets normals;
    uint64_t reserved[4];
} flinch_morph;

/** How one of the model's clips drives a run of its morphs. */
typedef struct flinch_morph_track {
    int32_t clip;
    int32_t first_morph;
    int32_t morph_count;
    flinch_interpolation interpolation;
    int32_t key_count;
    const float *times;  /**< ascending */
    const float *values; /**< `morph_count` a key; if cubic, as many in-tangents, values and out-tangents */
    uint64_t reserved[2];
} flinch_morph_track;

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
    const flinch_morph *morphs;
    const flinch_morph_track *morph_tracks;
    int32_t morph_count;
    int32_t morph_track_count;
    uint64_t reserved[8];
} flinch_model;

/** Writes a weight for each morph: the clip's at `time`, else its default. `clip` may be any index. */
FLINCH_API flinch_status flinch_model_morph_weights(const flinch_model *model, int32_t clip, float time,
                                                    float *weights);

/** Adds the morphs, at these weights, to vertices that flinch_skin has written with the same `skinning`.
 * `normals` may be NULL. Nothing is allocated. */
FLINCH_API flinch_status flinch_model_apply_morphs(const flinch_model *model, const float *weights,
                                                   const flinch_mat3x4 *skinning, float *positions,
                                                   float *normals);

#ifdef __cplusplus
}
#endif
#endif
