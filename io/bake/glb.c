/* Building a glTF document, and putting it together as a GLB. */
#include "bake/bake.h"
#include "flinch/io.h"

#define JSON_STYLE (JSON_COMPACT | JSON_REAL_PRECISION(9))

void flinch_glb_set(glb *out, json_t *object, const char *key, json_t *value) {
    out->scratch.failed |= json_object_set_new(object, key, value) != 0;
}

int32_t flinch_glb_append(glb *out, json_t *object, const char *list, json_t *value) {
    if (!json_object_get(object, list))
        flinch_glb_set(out, object, list, json_array());
    out->scratch.failed |= json_array_append_new(json_object_get(object, list), value) != 0;
    return (int32_t)json_array_size(json_object_get(object, list)) - 1;
}

void flinch_glb_set_floats(glb *out, json_t *object, const char *key, const float *values, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        flinch_glb_append(out, object, key, json_real(values[i]));
}

json_t *flinch_glb_name(glb *out, const char *name) {
    json_t *text = json_string(name ? name : "");
    char *ascii =
        text || !name ? NULL : arena_string(&out->scratch, name); /* a game's name that is not UTF-8 */
    for (char *c = ascii; c && *c; c++)
        if (*c & 0x80)
            *c = '_';
    return text ? text : json_string(ascii);
}

static size_t padded(size_t size) {
    return (size + 3) / 4 * 4;
}

int32_t flinch_glb_view(glb *out, const void *data, size_t size, int32_t use) {
    glb_piece *piece = ARENA_NEW(&out->scratch, glb_piece, 1);
    if (!piece)
        return 0;
    *piece = (glb_piece){out->pieces, data, size, out->size};
    out->pieces = piece;
    out->size += padded(size);
    return flinch_glb_append(out, out->root, "bufferViews",
                             json_pack("{si sI sI so*}", "buffer", 0, "byteOffset", (json_int_t)piece->offset,
                                       "byteLength", (json_int_t)size, "target",
                                       use ? json_integer(use) : NULL));
}

int32_t flinch_glb_accessor(glb *out, const void *data, int32_t component, int32_t width, size_t count,
                            int32_t use) {
    int32_t view = flinch_glb_view(out, data, gltf_component_size(component) * width * count, use);
    return flinch_glb_append(out, out->root, "accessors",
                             json_pack("{si si ss sI}", "bufferView", view, "componentType", component,
                                       "type", gltf_type(width), "count", (json_int_t)count));
}

int32_t flinch_glb_sparse(glb *out, flinch_offsets offsets, int32_t count) {
    json_t *accessor = json_pack("{si ss si}", "componentType", GLTF_FLOAT, "type", "VEC3", "count", count);
    if (offsets.count > 0) {
        int32_t indices = flinch_glb_view(out, offsets.vertices, (size_t)offsets.count * sizeof(uint32_t), 0);
        int32_t values = flinch_glb_view(out, offsets.values, (size_t)offsets.count * sizeof(vec3), 0);
        flinch_glb_set(out, accessor, "sparse",
                       json_pack("{si s{si si} s{si}}", "count", offsets.count, "indices", "bufferView",
                                 indices, "componentType", GLTF_UNSIGNED_INT, "values", "bufferView",
                                 values));
    }
    return flinch_glb_append(out, out->root, "accessors", accessor);
}

void flinch_glb_bound(glb *out, int32_t accessor, const float *values, int32_t width, int32_t count,
                      bool and_zero) {
    json_t *object = json_array_get(json_object_get(out->root, "accessors"), (size_t)accessor);
    for (int32_t k = 0; k < width; k++) {
        float low = and_zero ? 0 : values[k], high = low;
        for (size_t i = 0; i < (size_t)count; i++) {
            low = min_f(low, values[i * width + k]);
            high = max_f(high, values[i * width + k]);
        }
        flinch_glb_set_floats(out, object, "min", &low, 1);
        flinch_glb_set_floats(out, object, "max", &high, 1);
    }
}

static flinch_status put_together(glb *out, flinch_bake *bake, size_t *size, flinch_error *error) {
    if (out->size > 0)
        flinch_glb_append(out, out->root, "buffers", json_pack("{sI}", "byteLength", (json_int_t)out->size));
    size_t length = out->scratch.failed ? 0 : json_dumpb(out->root, NULL, 0, JSON_STYLE);
    size_t binary_at = 20 + padded(length), total = binary_at + (out->size > 0 ? 8 + out->size : 0);
    if (total > FLINCH_MAX_LOAD_BYTES)
        return FAIL(error, FLINCH_OVER_LIMIT, "the bake is over the limit of %d MiB",
                    FLINCH_MAX_LOAD_BYTES >> 20);
    char *file = length > 0 ? memory_new(&bake->def.allocator, total, 1) : NULL;
    if (!file || json_dumpb(out->root, file + 20, length, JSON_STYLE) != length) {
        memory_free(&bake->def.allocator, file);
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory for the bake");
    }
    memcpy(file, (uint32_t[]){GLB_MAGIC, 2, (uint32_t)total, (uint32_t)padded(length), GLB_JSON_CHUNK}, 20);
    memset(file + 20 + length, ' ', padded(length) - length);
    if (out->size > 0)
        memcpy(file + binary_at, (uint32_t[]){(uint32_t)out->size, GLB_BINARY_CHUNK}, 8);
    for (const glb_piece *piece = out->pieces; piece; piece = piece->next)
        memcpy(file + binary_at + 8 + piece->offset, piece->data, piece->size);
    memory_free(&bake->def.allocator, bake->file);
    bake->file = file;
    *size = total;
    return FLINCH_OK;
}

static flinch_status write_document(glb *out, flinch_error *error) {
    bake_keys keys;
    if (!flinch_bake_choose_keys(out->bake, &out->scratch, &keys))
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory for the bake");
    int32_t dents = keys.target_count - out->bake->def.model->morph_count;
    if (dents > FLINCH_MAX_BAKE_TARGETS)
        return FAIL(error, FLINCH_OVER_LIMIT,
                    "the dents need %d morph targets, and the limit is %d: bake less at once", dents,
                    FLINCH_MAX_BAKE_TARGETS);
    flinch_glb_set(out, out->root, "asset",
                   json_pack("{ss ss+}", "version", "2.0", "generator", "Flinch ", flinch_version()));
    int32_t mesh_node = flinch_bake_write_character(out, &keys);
    if (out->bake->frame_count > 0)
        flinch_bake_write_clip(out, &keys, mesh_node);
    return FLINCH_OK;
}

flinch_status flinch_bake_glb(flinch_bake *bake, const void **bytes, size_t *size, flinch_error *error) {
    if (!bake || !bytes || !size)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "flinch_bake_glb was given NULL");
    glb out = {.bake = bake, .scratch.allocator = bake->def.allocator, .root = json_object()};
    flinch_status status = write_document(&out, error);
    if (status == FLINCH_OK)
        status = put_together(&out, bake, size, error);
    if (status == FLINCH_OK)
        *bytes = bake->file;
    json_decref(out.root);
    arena_free(out.scratch);
    return status;
}
