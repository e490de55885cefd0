/* A bake's recording, and the glTF document that is made of it. */
#ifndef FLINCH_IO_BAKE_H
#define FLINCH_IO_BAKE_H

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "flinch/bake.h"
#include "gltf/format.h"

#include <jansson.h>

typedef struct baked_frame {
    struct baked_frame *previous;
    float time;
    flinch_transform *locals;
    float *morph_weights;
    flinch_offsets positions,
        normals; /* of its dents, in the mesh's coordinates; both of the same vertices */
} baked_frame;

struct flinch_bake {
    arena memory;
    flinch_bake_def def;
    const flinch_skeleton_def *skeleton;
    const flinch_mesh_def *mesh; /* may be NULL */
    double start;
    baked_frame *last;
    int32_t frame_count;
    mat3x4 *skinning;
    vec3 *plain, *dented; /* scratch: positions, then normals */
    void *file;
};

/* A stretch of the binary chunk. */
typedef struct glb_piece {
    struct glb_piece *next;
    const void *data;
    size_t size, offset;
} glb_piece;

/* Writers go on after running out of memory, which sets `scratch.failed`; it is checked once, at the end. */
typedef struct glb {
    const flinch_bake *bake;
    arena scratch;
    json_t *root;
    glb_piece *pieces;
    size_t size;
} glb;

/* The frames in order, and which of them lend their dents to the file as morph targets. */
typedef struct bake_keys {
    const baked_frame **frames;
    bool *kept;           /* between kept frames, dents are blended */
    int32_t *targets;     /* each frame's morph target, or FLINCH_NONE */
    int32_t target_count; /* the model's own included */
} bake_keys;

bool flinch_bake_choose_keys(const flinch_bake *bake, arena *scratch, bake_keys *keys);

/* These take over `value`. Appending makes the list if need be, and gives the value's index. */
void flinch_glb_set(glb *out, json_t *object, const char *key, json_t *value);
int32_t flinch_glb_append(glb *out, json_t *object, const char *list, json_t *value);
void flinch_glb_set_floats(glb *out, json_t *object, const char *key, const float *values, int32_t count);
json_t *flinch_glb_name(glb *out, const char *name);

/* Each gives an index. `data` is borrowed until the file is put together. `use` is a bufferView's target, or
 * 0. */
int32_t flinch_glb_view(glb *out, const void *data, size_t size, int32_t use);
int32_t flinch_glb_accessor(glb *out, const void *data, int32_t component, int32_t width, size_t count,
                            int32_t use);
int32_t flinch_glb_sparse(glb *out, flinch_offsets offsets, int32_t count);
/* Gives an accessor of floats the bounds of these values. */
void flinch_glb_bound(glb *out, int32_t accessor, const float *values, int32_t width, int32_t count,
                      bool and_zero);

/* A joint's node has the joint's index. Gives the mesh's node, or FLINCH_NONE. */
int32_t flinch_bake_write_character(glb *out, const bake_keys *keys);
/* `slots` gives each bone's place in the skin. */
void flinch_bake_write_mesh(glb *out, const bake_keys *keys, const uint16_t *slots);
void flinch_bake_write_clip(glb *out, const bake_keys *keys, int32_t mesh_node);

/* A top joint's takes in the skeleton's axes and unit. */
static inline flinch_transform bake_rest(const flinch_bake *bake, int32_t joint) {
    return bake->skeleton->parents[joint] == FLINCH_NONE
               ? mat_to_transform(&flinch_skeleton_rest_matrices(bake->def.model->skeleton)[joint])
               : bake->skeleton->rest[joint];
}

#endif
