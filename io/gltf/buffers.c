/* Buffers, and the plain or meshopt-compressed views of them. */
#include "gltf/gltf.h"
#include "gltf/meshopt.h"

#include <meshoptimizer.h>

static bool load_buffer(gltf *doc, int32_t index) {
    if (doc->buffers[index].data)
        return true;
    const json *buffer = item_at(doc, "buffers", index);
    const char *uri = as_text(member(buffer, "uri"));
    bytes content = doc->binary_chunk;
    if (uri && !flinch_io_read_uri(doc->load, uri, &content))
        return false;
    if (!uri && (index != 0 || !content.data))
        return DAMAGED(doc->load, "buffers[%d] has no uri, and no GLB chunk", index);
    size_t size = (size_t)whole_of(doc, buffer, "byteLength", 0);
    if (size > content.size)
        return DAMAGED(doc->load, "buffers[%d] (%.60s) is cut short: it has %zu of its %zu bytes", index,
                       uri ? uri : "the GLB chunk", content.size, size);
    doc->buffers[index] = content;
    return !failed(doc->load);
}

static bool slice_buffer(gltf *doc, int32_t view, const json *range, bytes *content) {
    int32_t buffer = index_of(doc, member(range, "buffer"), "buffers");
    size_t offset = (size_t)whole_of(doc, range, "byteOffset", 0);
    size_t size = (size_t)whole_of(doc, range, "byteLength", 0);
    if (buffer == FLINCH_NONE)
        return DAMAGED(doc->load, "bufferViews[%d] has no buffer", view);
    if (!load_buffer(doc, buffer))
        return false;
    if (offset + size > doc->buffers[buffer].size)
        return DAMAGED(doc->load, "bufferViews[%d] runs past the end of its buffer", view);
    *content = (bytes){doc->buffers[buffer].data + offset, size};
    return true;
}

/* meshoptimizer asserts on sizes that its format does not allow, so each is checked before the call. */
static bool decode(const char *mode, void *data, size_t count, size_t stride, bytes packed) {
    bool index_sized = stride == 2 || stride == 4;
    if (strcmp(mode, "ATTRIBUTES") == 0 && stride % 4 == 0 && stride <= 256)
        return packed.size > 0 && *packed.data == MESHOPT_ATTRIBUTES_1
                   ? flinch_meshopt_decode_attributes(data, count, stride, packed)
                   : meshopt_decodeVertexBuffer(data, count, stride, packed.data, packed.size) == 0;
    if (strcmp(mode, "TRIANGLES") == 0 && index_sized && count % 3 == 0)
        return meshopt_decodeIndexBuffer(data, count, stride, packed.data, packed.size) == 0;
    if (strcmp(mode, "INDICES") == 0 && index_sized)
        return meshopt_decodeIndexSequence(data, count, stride, packed.data, packed.size) == 0;
    return false;
}

static bool unfilter(const char *filter, void *data, size_t count, size_t stride) {
    if (strcmp(filter, "OCTAHEDRAL") == 0 && (stride == 4 || stride == 8))
        meshopt_decodeFilterOct(data, count, stride);
    else if (strcmp(filter, "QUATERNION") == 0 && stride == 8)
        meshopt_decodeFilterQuat(data, count, stride);
    else if (strcmp(filter, "EXPONENTIAL") == 0 && stride % 4 == 0)
        meshopt_decodeFilterExp(data, count, stride);
    else if (strcmp(filter, "COLOR") == 0 && (stride == 4 || stride == 8))
        flinch_meshopt_unfilter_colors(data, count, stride);
    else
        return !*filter || strcmp(filter, "NONE") == 0;
    return true;
}

static bool unpack_view(gltf *doc, int32_t view, const json *packing, bytes *content) {
    size_t count = (size_t)whole_of(doc, packing, "count", 0);
    size_t stride = (size_t)whole_of(doc, packing, "byteStride", 0);
    bytes packed;
    uint8_t *data = slice_buffer(doc, view, packing, &packed) && flinch_io_spend(doc->load, packed.size)
                        ? TAKE(doc->load, uint8_t, (uint64_t)count * stride)
                        : NULL;
    if (!data)
        return false;
    if (count == 0 || stride == 0 || !decode(text_of(packing, "mode"), data, count, stride, packed) ||
        !unfilter(text_of(packing, "filter"), data, count, stride))
        return DAMAGED(doc->load, "the meshopt data of bufferViews[%d] is damaged", view);
    *content = (bytes){data, count * stride};
    return true;
}

bool flinch_gltf_view(gltf *doc, int32_t view, bytes *content) {
    if (view == FLINCH_NONE)
        return DAMAGED(doc->load, "a bufferView is missing");
    if (!doc->views[view].data) {
        const json *range = item_at(doc, "bufferViews", view);
        const json *packing = extension(range, "KHR_meshopt_compression");
        packing = packing ? packing : extension(range, "EXT_meshopt_compression");
        if (!(packing ? unpack_view(doc, view, packing, &doc->views[view])
                      : slice_buffer(doc, view, range, &doc->views[view])))
            return false;
    }
    *content = doc->views[view];
    return true;
}
