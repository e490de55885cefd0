/* The GLB container, the JSON in it, and checked access to its values. */
#include "gltf/gltf.h"

#include <float.h>

static bool is_whole(double number, double limit) {
    return number >= 0 && number < limit && number == (int32_t)number;
}

int32_t flinch_gltf_whole_value(gltf *doc, const json *value, const char *key) {
    double number = flinch_json_number(value);
    if (!is_whole(number, INT32_MAX))
        return DAMAGED(doc->load, "a \"%s\" is not a whole number from 0 to %d", key, INT32_MAX - 1);
    return (int32_t)number;
}

int32_t flinch_gltf_index_value(gltf *doc, const json *value, const char *list, int32_t length) {
    double number = flinch_json_number(value);
    if (is_whole(number, length))
        return (int32_t)number;
    if (isnan(number))
        (void)DAMAGED(doc->load, "an index into \"%s\" is not a number", list);
    else
        (void)DAMAGED(doc->load, "it refers to %s[%.10g], and has %d", list, number, length);
    return FLINCH_NONE;
}

bool flinch_gltf_numbers(gltf *doc, const json *object, const char *key, float *numbers, int32_t count) {
    const json *list = member(object, key);
    if (!list)
        return false;
    for (int32_t i = 0; i < count; i++) {
        double number = flinch_json_number(count == 1 ? list : list_item(list, (size_t)i));
        if (!(fabs(number) <= FLT_MAX) || list_length(list) > (size_t)count)
            return DAMAGED(doc->load, "a \"%s\" is not %d finite number%s", key, count,
                           count == 1 ? "" : "s");
        numbers[i] = (float)number;
    }
    return true;
}

static uint32_t word_at(bytes content, size_t offset) {
    uint32_t word;
    memcpy(&word, content.data + offset, sizeof word);
    return word;
}

static bool open_container(gltf *doc, bytes content, bytes *text) {
    if (content.size < 20)
        return DAMAGED(doc->load, "the file is cut short: it has only %zu bytes", content.size);
    if (word_at(content, 4) != 2)
        return REFUSE(doc->load, FLINCH_UNSUPPORTED, "it is GLB version %u, and only 2 is read",
                      word_at(content, 4));
    size_t size = word_at(content, 8);
    if (size > content.size)
        return DAMAGED(doc->load, "the file is cut short: it has %zu of its %zu bytes", content.size, size);
    *text = (bytes){0};
    for (size_t at = 12; at + 8 <= size;) {
        bytes chunk = {content.data + at + 8, word_at(content, at)};
        if (chunk.size > size - at - 8)
            return DAMAGED(doc->load, "the GLB chunk at byte %zu runs past the end of the file", at);
        uint32_t type = word_at(content, at + 4);
        if (type == GLB_JSON_CHUNK && !text->data)
            *text = chunk;
        if (type == GLB_BINARY_CHUNK && !doc->binary_chunk.data)
            doc->binary_chunk = chunk;
        at += 8 + chunk.size;
    }
    return text->data || DAMAGED(doc->load, "the GLB has no JSON chunk");
}

static bool parse(gltf *doc, bytes text, arena *index) {
    if (starts_with(text, "\xef\xbb\xbf"))
        text = bytes_after(text, 3);
    while (text.size > 0 && text.data[text.size - 1] == 0) /* some exporters pad with zeros */
        text.size--;
    doc->root = flinch_json_index(doc->load, text, index);
    return doc->root != NULL;
}

/* Those that are read, and the families that change only how a model is lit or textured. */
static bool can_do_without(const char *name) {
    static const char *const starts[] = {"KHR_mesh_quantization",
                                         "EXT_meshopt_compression",
                                         "KHR_meshopt_compression",
                                         GLTF_DRACO,
                                         "KHR_materials_",
                                         "KHR_texture_",
                                         "KHR_technique",
                                         "EXT_texture_",
                                         "MSFT_texture_",
                                         "KHR_lights_",
                                         "EXT_lights_",
                                         "KHR_xmp",
                                         "VRM"};
    for (int32_t i = 0; i < COUNT_OF(starts); i++)
        if (strncmp(name, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

static bool is_at_most_2_0(const char *version) {
    return version &&
           (strncmp(version, "0.", 2) == 0 || strncmp(version, "1.", 2) == 0 || strcmp(version, "2.0") == 0);
}

static bool check_supported(gltf *doc) {
    const char *version = text_of(member(doc->root, "asset"), "version");
    if (!*version)
        return DAMAGED(doc->load, "it is JSON but not glTF: it has no asset.version");
    if (version[0] != '2' || (version[1] && version[1] != '.'))
        return REFUSE(doc->load, FLINCH_UNSUPPORTED, "it is glTF %.20s, and only 2.0 is read", version);
    const json *least = member(member(doc->root, "asset"), "minVersion");
    if (least && !is_at_most_2_0(as_text(least)))
        return REFUSE(doc->load, FLINCH_UNSUPPORTED,
                      "its minVersion asks for glTF %.20s, and only 2.0 is read",
                      as_text(least) ? as_text(least) : "of no valid version");
    for (int32_t i = 0; i < length_of(doc->root, "extensionsRequired"); i++) {
        const char *name = as_text(item_at(doc, "extensionsRequired", i));
        if (name && !can_do_without(name))
            return REFUSE(doc->load, FLINCH_UNSUPPORTED,
                          "it requires the extension %.100s, which is not supported: export without it",
                          name);
    }
    return true;
}

static bool read_document(gltf *doc) {
    doc->buffers = TAKE(doc->load, bytes, length_of(doc->root, "buffers"));
    doc->views = TAKE(doc->load, bytes, length_of(doc->root, "bufferViews"));
    return !failed(doc->load) && check_supported(doc) && flinch_gltf_read_nodes(doc) &&
           (doc->clips_only || flinch_gltf_read_meshes(doc)) && flinch_gltf_read_animations(doc);
}

bool flinch_io_read_gltf(loader *load, bytes content, bool clips_only, draft *file) {
    gltf doc = {.load = load, .file = file, .clips_only = clips_only};
    bytes text = content;
    /* The draft points at none of the JSON, whose memory can then serve for building the model. */
    arena index = {.allocator = load->def->allocator};
    bool read = (!starts_with(content, "glTF") || open_container(&doc, content, &text)) &&
                parse(&doc, text, &index) && read_document(&doc);
    arena_free(index);
    return read;
}
