/* The loader's entry points, and telling a file's format from its content. */
#include "flinch/cook.h"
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

bool flinch_io_read_draft(loader *load, bytes content, bool clips_only, draft *file) {
    content = skip_blank_start(content);
    if (content.size == 0)
        return DAMAGED(load, "the file is empty");
    if (starts_with(content, "glTF") || starts_with(content, "{"))
        return flinch_io_read_gltf(load, content, clips_only, file);
    if (starts_with(content, "HIERARCHY"))
        return flinch_io_read_bvh(load, content, file);
    for (int32_t i = 0; i < COUNT_OF(mistakes); i++)
        if (starts_with(content, mistakes[i].start))
            return DAMAGED(load, "%s", mistakes[i].cause);
    if (is_fbx(content))
#ifdef FLINCH_HAS_FBX
        return flinch_io_read_fbx(load, content, clips_only, file);
#else
        return REFUSE(load, FLINCH_UNSUPPORTED,
                      "it is FBX, and this Flinch was built without Assimp: convert it to glTF");
#endif
    return DAMAGED(load, "it is not glTF, GLB, VRM, FBX, BVH or a cooked file");
}

static bool take_cooked(loader *load, bytes content, owned_model *owned) {
    if (owned->model.skeleton)
        return REFUSE(load, FLINCH_UNSUPPORTED,
                      "it is a cooked character: take clips from the files that it was cooked from");
    if (v3_length(load->def->offset) != 0)
        return REFUSE(load, FLINCH_UNSUPPORTED, "a cooked model cannot be moved: cook it with the offset");
    flinch_cooked_def def = flinch_default_cooked_def(content.data, content.size);
    def.copy = true;
    def.simd = load->def->simd;
    def.allocator = load->def->allocator;
    if (flinch_cooked_load(&def, &owned->cooked, &load->error) != FLINCH_OK)
        return false;
    owned->model = *owned->cooked;
    return true;
}

static bool is_same_skeleton(const flinch_skeleton_def *a, const flinch_skeleton_def *b) {
    size_t count = (size_t)a->joint_count;
    return a->joint_count == b->joint_count && !memcmp(a->parents, b->parents, count * sizeof *a->parents) &&
           !memcmp((const void *)a->rest, (const void *)b->rest, count * sizeof *a->rest);
}

/* Also keeps the skeleton as it was saved, if it is mended. */
static bool take_model(loader *load, draft *file, owned_model *owned) {
    draft saved = *file;
    saved.nodes = TAKE(load, draft_node, file->node_count);
    for (int32_t i = 0; saved.nodes && i < file->node_count; i++)
        saved.nodes[i] = file->nodes[i];
    flinch_transform placement = transform_identity();
    placement.translation = load->def->offset;
    owned_model bare = {.memory.allocator = load->def->allocator};
    if (saved.nodes && flinch_io_build_model(load, file, owned) &&
        flinch_io_place_nodes(load, &saved, placement) && flinch_io_build_skeleton(load, &saved, &bare) &&
        !is_same_skeleton(flinch_skeleton_data(bare.model.skeleton),
                          flinch_skeleton_data(owned->model.skeleton))) {
        owned->model.saved_skeleton = bare.model.skeleton;
        bare.model.skeleton = NULL;
    }
    flinch_io_free_model(&bare);
    return !failed(load);
}

static bool take_content(loader *load, bytes content, owned_model *owned) {
    if (flinch_is_cooked(content.data, content.size))
        return take_cooked(load, content, owned);
    /* Lists are walked by pointer, so one that a reader leaves alone must not be NULL. */
    draft file = {.vertices = &(draft_vertices){0}, .clips = &(draft_clip){0}};
    const flinch_skeleton *skeleton = owned->model.skeleton;
    return flinch_io_read_draft(load, content, skeleton != NULL, &file) &&
           (skeleton ? flinch_io_add_clip_file(load, &file, owned) : take_model(load, &file, owned));
}

static bool add_file(loader *load, const flinch_file *source, owned_model *owned) {
    load->scratch = (arena){.allocator = load->def->allocator};
    bytes content;
    bool added = flinch_io_read_file(load, source, &content) && take_content(load, content, owned);
    arena_free(load->scratch);
    return added;
}

/* A cooked model has some already. */
static bool make_room_for_sources(loader *load, owned_model *owned) {
    flinch_model *model = &owned->model;
    flinch_clip_source *sources = ARENA_NEW(&owned->memory, flinch_clip_source,
                                            (size_t)model->clip_source_count + load->def->clip_file_count);
    for (int32_t i = 0; sources && i < model->clip_source_count; i++)
        sources[i] = model->clip_sources[i];
    model->clip_sources = sources;
    return sources || out_of_memory(load);
}

flinch_load_def flinch_default_load_def(const char *path) {
    return (flinch_load_def){.file.path = path};
}

flinch_status flinch_model_load(const flinch_load_def *def, flinch_model **model, flinch_error *error) {
    const flinch_load_def defaults = flinch_default_load_def(NULL);
    def = def ? def : &defaults;
    if (!model || def->clip_file_count < 0 || (def->clip_file_count > 0 && !def->clip_files))
        return FAIL(error, FLINCH_BAD_ARGUMENT, "loading needs its clip files and a place for the model");
    loader load = {.def = def, .path = def->file.path};
    arena memory = {.allocator = def->allocator};
    owned_model *owned = ARENA_NEW(&memory, owned_model, 1);
    if (owned)
        owned->memory = memory;
    bool loaded = owned ? add_file(&load, &def->file, owned) : out_of_memory(&load);
    loaded = loaded && (!def->clip_file_count || make_room_for_sources(&load, owned));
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

void flinch_io_free_model(owned_model *owned) {
    const flinch_model *model = &owned->model;
    for (int32_t i = owned->cooked ? owned->cooked->clip_count : 0; i < model->clip_count; i++)
        flinch_clip_destroy((flinch_clip *)model->clips[i]);
    if (owned->cooked) {
        flinch_cooked_destroy(owned->cooked);
    } else {
        flinch_mesh_destroy((flinch_mesh *)model->mesh);
        flinch_skeleton_destroy((flinch_skeleton *)model->skeleton);
        flinch_skeleton_destroy((flinch_skeleton *)model->saved_skeleton);
    }
    arena_free(owned->memory);
}

void flinch_model_destroy(flinch_model *model) {
    if (model)
        flinch_io_free_model((owned_model *)model);
}
