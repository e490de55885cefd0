/* A glTF document being read. Readers of a value take NULL, and on failure record it in the loader and give a
 * harmless result, so a run of them needs one check at its end. */
#ifndef FLINCH_IO_GLTF_H
#define FLINCH_IO_GLTF_H

#include "gltf/format.h"
#include "gltf/json.h"
#include "model/draft.h"

typedef struct gltf_times {
    int32_t accessor, count;
    const float *times;
} gltf_times;

/* An accessor's elements, where Draco held them. Its own count may be that from before compression. */
typedef struct gltf_unpacked {
    const uint8_t *values;
    int32_t count;
} gltf_unpacked;

typedef struct gltf {
    loader *load;
    draft *file;
    bool clips_only;
    const json *root;
    bytes binary_chunk;
    bytes *buffers, *views;  /* each is loaded when first used */
    int32_t *images;         /* each one's index in the draft plus two, or 0 if not yet used */
    gltf_unpacked *unpacked; /* for each accessor, once there is any */
    gltf_times recent_times[16];
} gltf;

static inline const json *extension(const json *object, const char *name) {
    return member(member(object, "extensions"), name);
}

static inline const char *text_of(const json *object, const char *key) {
    const char *text = as_text(member(object, key));
    return text ? text : "";
}

static inline int32_t length_of(const json *object, const char *key) {
    return (int32_t)list_length(member(object, key));
}

/* The item of a top-level list; NULL for FLINCH_NONE. */
static inline const json *item_at(const gltf *doc, const char *list, int32_t index) {
    return list_item(member(doc->root, list), (size_t)index);
}

/* A whole number from 0 to INT32_MAX, or `absent`. */
int32_t flinch_gltf_whole_value(gltf *doc, const json *value, const char *key);
static inline int32_t whole_of(gltf *doc, const json *object, const char *key, int32_t absent) {
    const json *value = member(object, key);
    return value ? flinch_gltf_whole_value(doc, value, key) : absent;
}

/* `value` as an index into a top-level list. FLINCH_NONE if it is NULL or wrong. */
int32_t flinch_gltf_index_value(gltf *doc, const json *value, const char *list, int32_t length);
static inline int32_t index_of(gltf *doc, const json *value, const char *list) {
    return value ? flinch_gltf_index_value(doc, value, list, length_of(doc->root, list)) : FLINCH_NONE;
}

/* Leaves `numbers` alone, and gives false, if the key is not there. */
bool flinch_gltf_numbers(gltf *doc, const json *object, const char *key, float *numbers, int32_t count);

static inline const json *item_for(gltf *doc, const json *object, const char *key, const char *list) {
    return item_at(doc, list, index_of(doc, member(object, key), list));
}

#define GLTF_DRACO "KHR_draco_mesh_compression"
/* Sets the part's triangles, and has the primitive's accessors read from what was unpacked. */
bool flinch_gltf_unpack_draco(gltf *doc, const json *primitive, int32_t uv_set, draft_part *part);

bool flinch_gltf_view(gltf *doc, int32_t view, bytes *content);

/* An accessor's elements, in scratch memory that is the caller's to change. `*count` is how many it must
 * have, or 0 for any number, and is set. NULL if `accessor` is NULL or on failure. */
float *flinch_gltf_floats(gltf *doc, const json *accessor, int32_t width, int32_t *count);
uint32_t *flinch_gltf_integers(gltf *doc, const json *accessor, int32_t width, int32_t *count);
/* The same, but where the file holds plain floats they are not copied. */
const float *flinch_gltf_shared_floats(gltf *doc, const json *accessor, int32_t width, int32_t *count);

/* The elements of a VEC3 accessor that are not zero, without unpacking a sparse one. */
flinch_offsets flinch_gltf_offsets(gltf *doc, const json *accessor, int32_t count);

/* A material's base colour, and how its texture is laid on. */
typedef struct gltf_look {
    float color[4];
    int32_t image;
    int32_t uv_set;
    const json *uv_transform;
} gltf_look;

gltf_look flinch_gltf_look(gltf *doc, const json *material);
void flinch_gltf_transform_uvs(gltf *doc, const json *transform, float *uvs, int32_t count);

/* Lists the morphs of each node's mesh, which is NULL for a node that shows none. */
bool flinch_gltf_list_morphs(gltf *doc, const json *const *meshes);
/* Reads a primitive's targets, and applies their default weights. */
void flinch_gltf_read_targets(gltf *doc, const json *targets, draft_vertices *to);

bool flinch_gltf_read_nodes(gltf *doc);
bool flinch_gltf_read_springs(gltf *doc);
bool flinch_gltf_read_meshes(gltf *doc);
bool flinch_gltf_read_animations(gltf *doc);

static inline mat3x4 mat_from_gltf(const float *m) {
    return mat_from_columns(v3(m[0], m[1], m[2]), v3(m[4], m[5], m[6]), v3(m[8], m[9], m[10]),
                            v3(m[12], m[13], m[14]));
}

#endif
