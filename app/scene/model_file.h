/* The model that a command or a scene names. */
#ifndef FLINCH_APP_MODEL_FILE_H
#define FLINCH_APP_MODEL_FILE_H

#include "flinch/rig.h"
#include "flinch/scenery.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct model_file {
    flinch_model *model;
    bool built_in;
} model_file;

/* The folder that models' buffers and textures must lie in, from now on. NULL: each model's own. */
void model_file_allow_folder(const char *folder);

/* A NULL `path` is the mannequin. `profile` corrects how the clip files are fitted, and may be NULL. */
flinch_status model_file_load(const char *path, const char *const *clip_paths, int32_t clip_path_count,
                              const flinch_profile *profile, model_file *loaded, flinch_error *error);
/* The same, with a file's model moved up by `lift` metres. */
flinch_status model_file_load_raised(const char *path, const char *const *clip_paths, int32_t clip_path_count,
                                     const flinch_profile *profile, float lift, model_file *loaded,
                                     flinch_error *error);
/* For flinch_level_destroy. */
flinch_status level_file_load(const char *path, flinch_shape_def **level, flinch_error *error);
/* All zeros is allowed. */
void model_file_free(model_file loaded);

#ifdef __cplusplus
}
#endif
#endif
