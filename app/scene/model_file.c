#include "scene/model_file.h"

#include "base/error.h"
#include "base/memory.h"
#include "flinch/bake.h"
#include "flinch/io.h"
#include "mannequin/mannequin.h"
#include "scene/inputs.h"

static const char *readable_folder;

void model_file_allow_folder(const char *folder) {
    readable_folder = folder;
}

static void note_input(void *user, const char *path) {
    (void)user;
    inputs_note(path);
}

flinch_status model_file_load(const char *path, const char *const *clip_paths, int32_t clip_path_count,
                              const flinch_profile *profile, model_file *loaded, flinch_error *error) {
    return model_file_load_raised(path, clip_paths, clip_path_count, profile, 0, loaded, error);
}

/* The loader is what fits files of clips to a model, so the mannequin goes through it as a GLB. */
static flinch_status load_mannequin(flinch_load_def def, flinch_model **model, flinch_error *error) {
    flinch_model *mannequin;
    TRY(flinch_mannequin_create(FLINCH_MANNEQUIN_FINE, &mannequin, error));
    flinch_bake_def still = flinch_default_bake_def(mannequin);
    flinch_bake *bake = NULL;
    flinch_status status = flinch_bake_create(&still, &bake, error);
    if (status == FLINCH_OK)
        status = flinch_bake_glb(bake, &def.file.bytes, &def.file.size, error);
    if (status == FLINCH_OK)
        status = flinch_model_load(&def, model, error);
    flinch_bake_destroy(bake);
    flinch_mannequin_destroy(mannequin);
    return status;
}

flinch_status model_file_load_raised(const char *path, const char *const *clip_paths, int32_t clip_path_count,
                                     const flinch_profile *profile, float lift, model_file *loaded,
                                     flinch_error *error) {
    *loaded = (model_file){.built_in = !path && clip_path_count == 0};
    if (loaded->built_in)
        return flinch_mannequin_create(FLINCH_MANNEQUIN_FINE, &loaded->model, error);
    flinch_file *files = calloc((size_t)clip_path_count + 1, sizeof *files);
    if (!files)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "%s: out of memory", path ? path : "the mannequin");
    for (int32_t i = 0; i < clip_path_count; i++)
        files[i].path = clip_paths[i];
    flinch_load_def def = flinch_default_load_def(path);
    def.offset.y = lift;
    def.folder = readable_folder;
    def.profile = profile;
    def.on_read = note_input;
    def.clip_files = files;
    def.clip_file_count = clip_path_count;
    flinch_status status =
        path ? flinch_model_load(&def, &loaded->model, error) : load_mannequin(def, &loaded->model, error);
    free(files);
    return status;
}

flinch_status level_file_load(const char *path, flinch_shape_def **level, flinch_error *error) {
    flinch_load_def def = flinch_default_load_def(path);
    def.folder = readable_folder;
    def.on_read = note_input;
    return flinch_level_load(&def, level, error);
}

void model_file_free(model_file loaded) {
    if (loaded.built_in)
        flinch_mannequin_destroy(loaded.model);
    else
        flinch_model_destroy(loaded.model);
}
