/* The loader's entry points, and telling a file's format from its content. */
#include "model/draft.h"

#define SNIFFED_BYTES 4096

/* What people hand over by mistake. */
static const struct {
    const char *start, *cause;
} mistakes[] = {
    {"version https://git-lfs", "it is a Git LFS pointer, not the model: run `git lfs pull`"},
    {"/annex/objects/", "it is a git-annex pointer, not the model: run `git annex get`"},
    {"PK\x03\x04", "it is a ZIP archive: unpack it"},
    {"\x1f\x8b", "it is compressed with gzip: unpack it"},
    {"\x28\xb5\x2f\xfd", "it is compressed with zstd, as a .blend file is: export it as glTF"},
    {"BLENDER", "it is a .blend file: export it from Blender as glTF"},
    {"\x89PNG", "it is a PNG picture, not a model"},
    {"\xff\xd8\xff", "it is a JPEG picture, not a model"},
    {"GIF8", "it is a GIF picture, not a model"},
    {"PXR-USDC", "it is USD: convert it to glTF or FBX"},
    {"#usda", "it is USD: convert it to glTF or FBX"},
    {"HIERARCHY", "it is BVH: convert it to glTF or FBX"},
    {"<?xml", "it is XML, perhaps COLLADA: convert it to glTF or FBX"},
    {"<", "it is a web page, not a model: the download may have failed"},
    {"\xff\xfe", "it is UTF-16 text: save it as UTF-8"},
    {"\xfe\xff", "it is UTF-16 text: save it as UTF-8"},
};

static bytes skip_blank_start(bytes content) {
    if (starts_with(content, "\xef\xbb\xbf"))
        content = bytes_after(content, 3);
    while (content.size > 0 && content.data[0] && strchr(" \t\r\n", content.data[0]))
        content = bytes_after(content, 1);
    return content;
}

static bool is_fbx(bytes content) {
    for (size_t i = 0; i < content.size && i < SNIFFED_BYTES; i++)
        if (starts_with(bytes_after(content, i), "FBXHeaderExtension"))
            return true;
    return starts_with(content, "Kaydara FBX") || starts_with(content, "; FBX");
}

static bool read_draft(loader *load, const flinch_file *source, bool clips_only, draft *file) {
    bytes content;
    if (!flinch_io_read_file(load, source, &content))
        return false;
    content = skip_blank_start(content);
    if (content.size == 0)
        return DAMAGED(load, "the file is empty");
    if (starts_with(content, "glTF") || starts_with(content, "{"))
        return flinch_io_read_gltf(load, content, clips_only, file);
    for (int32_t i = 0; i < COUNT_OF(mistakes); i++)
        if (starts_with(content, mistakes[i].start))
            return DAMAGED(load, "%s", mistakes[i].cause);
    if (is_fbx(content))
        return flinch_io_read_fbx(load, content, clips_only, file);
    return DAMAGED(load, "it is not glTF, GLB, VRM or FBX");
}

static bool add_file(loader *load, const flinch_file *source, owned_model *owned) {
    draft file = {0};
    const flinch_skeleton *skeleton = owned->model.skeleton;
    load->scratch = (arena){.allocator = load->def->allocator};
    bool added = read_draft(load, source, skeleton != NULL, &file) &&
                 flinch_io_offset_nodes(load, &file, load->def->offset) &&
                 (skeleton ? flinch_io_match_skeleton(load, &file, skeleton)
                           : flinch_io_build_skeleton(load, &file, owned) &&
                                 flinch_io_build_mesh(load, &file, owned)) &&
                 flinch_io_build_clips(load, &file, owned);
    arena_free(load->scratch);
    return added;
}

flinch_load_def flinch_default_load_def(const char *path) {
    return (flinch_load_def){.file.path = path};
}

flinch_status flinch_model_load(const flinch_load_def *def, flinch_model **model, flinch_error *error) {
    if (!def || !model || def->clip_file_count < 0 || (def->clip_file_count > 0 && !def->clip_files))
        return FAIL(error, FLINCH_BAD_ARGUMENT,
                    "loading needs a def, its clip files and a place for the model");
    loader load = {.def = def, .path = def->file.path};
    arena memory = {.allocator = def->allocator};
    owned_model *owned = ARENA_NEW(&memory, owned_model, 1);
    if (owned)
        owned->memory = memory;
    bool loaded = owned ? add_file(&load, &def->file, owned) : out_of_memory(&load);
    for (int32_t i = 0; loaded && i < def->clip_file_count; i++)
        loaded = add_file(&load, &def->clip_files[i], owned);
    if (loaded) {
        *model = &owned->model;
        return FLINCH_OK;
    }
    flinch_model_destroy((flinch_model *)owned);
    return FAIL(error, load.error.status, "%s: %s", load.path ? load.path : "model in memory",
                load.error.message);
}

void flinch_model_destroy(flinch_model *model) {
    if (!model)
        return;
    for (int32_t i = 0; i < model->clip_count; i++)
        flinch_clip_destroy((flinch_clip *)model->clips[i]);
    flinch_mesh_destroy((flinch_mesh *)model->mesh);
    flinch_skeleton_destroy((flinch_skeleton *)model->skeleton);
    arena_free(((owned_model *)model)->memory);
}
