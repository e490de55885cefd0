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

/** How clips from another file were made to play on a model. */
typedef enum flinch_fit {
    FLINCH_FIT_COPIED = 0,  /**< they were made for its rig */
    FLINCH_FIT_BY_NAME = 1, /**< for a rig of the same names and shape, in other bone axes or units */
    FLINCH_FIT_BY_ROLE = 2  /**< for another humanoid */
} flinch_fit;

/** A file that some of a model's clips came from. */
typedef struct flinch_clip_source {
    const char *path; /**< NULL for bytes with no path */
    int32_t first_clip, clip_count;
    flinch_fit fit;
    float scale; /**< the model's travel for each metre of the file's */
    /** For each of the model's joints, the name of the file's that it follows, or NULL. */
    const char *const *joints;
    uint64_t reserved[2];
} flinch_clip_source;

struct flinch_profile;
struct flinch_rig;

/** The most joints of a rig that swing. Any more follow the ones above them. */
#define FLINCH_MAX_SPRINGS 512

/** A joint that swings toward its first child, with the figures of a VRM spring bone. */
typedef struct flinch_spring_def {
    int32_t joint;
    float stiffness;     /**< the pull back to the pose; >= 0, and usually about 1 */
    float drag;          /**< the share of its speed that it loses in 1/60 s; 0 to 1 */
    float radius;        /**< of its tip, which keeps out of the rig's bodies; in metres */
    flinch_vec3 gravity; /**< a steady pull in model space, in the unit of `stiffness` */
    uint64_t reserved[2];
} flinch_spring_def;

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
    const flinch_clip_source *clip_sources; /**< one for each file of clips that was added */
    int32_t clip_source_count;
    /** Of a cooked model, else NULL: the profile that it was cooked with, if any, and its finished rig. */
    const struct flinch_profile *profile;
    const struct flinch_rig *rig;
    /** The joints that swing, where the file says (VRM does). With none, a rig finds its own. */
    const flinch_spring_def *springs;
    int32_t spring_count;
    /** The skeleton as its file has it, if the loader mended it; else NULL. Snapshots of version 1 are of
     * this one. */
    const flinch_skeleton *saved_skeleton;
    uint64_t reserved[1];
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
