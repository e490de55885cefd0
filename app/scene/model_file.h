/* The model that a command or a scene names. */
#ifndef FLINCH_APP_MODEL_FILE_H
#define FLINCH_APP_MODEL_FILE_H

#include "flinch/rig.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct model_file {
    flinch_model *model;
    bool built_in;
} model_file;

/* A NULL `path` is the mannequin, which takes no clip files. A file that crashes its importer ends the
 * program with a message and exit status 1. */
flinch_status model_file_load(const char *path, const char *const *clip_paths, int32_t clip_path_count,
                              model_file *loaded, flinch_error *error);
/* The same, with a file's model moved up by `lift` metres. */
flinch_status model_file_load_raised(const char *path, const char *const *clip_paths, int32_t clip_path_count,
                                     float lift, model_file *loaded, flinch_error *error);
/* All zeros is allowed. */
void model_file_free(model_file loaded);

#ifdef __cplusplus
}
#endif
#endif
