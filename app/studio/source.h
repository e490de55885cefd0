/* What the studio has open: a model or a scene, and the files that it came from. */
#ifndef FLINCH_APP_STUDIO_SOURCE_H
#define FLINCH_APP_STUDIO_SOURCE_H

#include "base/memory.h"
#include "scene/model_file.h"
#include "scene/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SOURCE_MAX_CHARACTERS 100
#define SOURCE_PATH_SIZE 4096

/* Tells one state of a file from another. All zeros: there is no file. */
typedef struct file_stamp {
    int64_t inode, size, seconds, nanoseconds;
} file_stamp;

typedef struct source_def {
    const char *path;              /* a scene if it ends in .json, else a model; NULL is the mannequin */
    const char *character;         /* the one of a scene's that is tuned; NULL is the first */
    const char *const *clip_paths; /* more clips for a model */
    int32_t clip_path_count;
} source_def;

typedef struct source {
    source_def def;   /* copied */
    scene shown;      /* a model is a scene of one character, with no duration */
    int32_t subject;  /* the character that is tuned, with all that share its rig */
    flinch_rig *bare; /* the subject's with no profile: the defaults */
    /* The scene's profile file, or for hero.glb, hero.profile.json beside it. It may not exist. */
    char profile_path[SOURCE_PATH_SIZE];

    const char *name; /* its path, or "the mannequin" */

    scene *loaded;
    model_file file;
    scene_character lone;
    arena memory;
} source;

/* A model's clip files are fitted as the profile on disk says: the one at `profile_path`, or if NULL, its
 * own. */
flinch_status source_open(const source_def *def, const char *profile_path, source **made,
                          flinch_error *error);
void source_destroy(source *self);
/* Changes when the scene's file, a model or a clip file does. The profile is not among them. */
uint64_t source_fingerprint(const source *self);

file_stamp file_stamp_of(const char *path);
bool file_stamps_equal(file_stamp a, file_stamp b);
/* Whether it is a .json file that parses and has no characters, or is named like a profile. */
bool file_is_profile(const char *path);

#ifdef __cplusplus
}
#endif
#endif
