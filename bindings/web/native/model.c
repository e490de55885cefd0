/* A scene that three.js has read is one more kind of draft. */
#include "web.h"

/* three.js has only valid UTF-16, so its names need no mending. */
const char *flinch_io_copy_name(loader *load, const char *name) {
    char *copy = name ? TAKE(load, char, strlen(name) + 1) : NULL;
    return copy ? memcpy(copy, name, strlen(name) + 1) : "";
}

static bool is_among(const char *name, const char **names, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (names[i] && strcmp(names[i], name) == 0)
            return true;
    return false;
}

/* It numbers names as io/model/names.c does, which needs jansson. */
bool flinch_io_make_unique(loader *load, const char **names, int32_t count) {
    for (int32_t i = 0; i < count && !failed(load); i++) {
        if (!names[i] || !is_among(names[i], names, i))
            continue;
        size_t size = strlen(names[i]) + 16;
        char *numbered = TAKE(load, char, size);
        for (int32_t number = 2; numbered && names[i] != numbered; number++) {
            (void)snprintf(numbered, size, "%s_%d", names[i], number);
            names[i] = is_among(numbered, names, count) ? names[i] : numbered;
        }
    }
    return !failed(load);
}

void flinch_io_free_model(owned_model *owned) {
    const flinch_model *model = &owned->model;
    for (int32_t i = 0; i < model->clip_count; i++)
        flinch_clip_destroy((flinch_clip *)model->clips[i]);
    flinch_mesh_destroy((flinch_mesh *)model->mesh);
    flinch_skeleton_destroy((flinch_skeleton *)model->skeleton);
    arena_free(owned->memory);
}

flinch_status flinch_web_model_create(draft *scene, size_t size, const flinch_profile *profile,
                                      int32_t *node_joints, flinch_model **model, flinch_error *error) {
    const flinch_load_def def = {.profile = profile};
    loader load = {.def = &def, .bytes_read = size};
    arena memory = {0};
    owned_model *owned = ARENA_NEW(&memory, owned_model, 1);
    if (!owned)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory");
    owned->memory = memory;
    int32_t node_count = scene->node_count; /* mending may add one */
    bool built = flinch_io_order_nodes(&load, scene) && flinch_io_build_model(&load, scene, owned);
    for (int32_t i = 0; built && i < node_count; i++)
        node_joints[i] = scene->nodes[i].joint;
    arena_free(load.scratch);
    if (!built) {
        flinch_io_free_model(owned);
        return FAIL(error, load.error.status, "%s", load.error.message);
    }
    *model = &owned->model;
    return FLINCH_OK;
}

void flinch_web_model_destroy(flinch_model *model) {
    flinch_io_free_model((owned_model *)model);
}

const char *flinch_web_choice(const field *about, int32_t index) {
    return about->choice(index);
}
