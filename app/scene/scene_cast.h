/* The characters of a scene that is being read, and the models, profiles and rigs that they share. */
#ifndef FLINCH_APP_SCENE_CAST_H
#define FLINCH_APP_SCENE_CAST_H

#include "base/memory.h"
#include "scene/model_file.h"
#include "scene/scene.h"

#include <jansson.h>

/* What one character was the first to need. */
typedef struct cast_assets {
    model_file file;
    flinch_profile *profile;
    flinch_rig *rig;
} cast_assets;

typedef struct scene_cast {
    const char *scene_path;
    arena *memory;
    scene_character *characters;
    cast_assets *assets; /* one for each character */
    int32_t count;
    json_t *names;   /* each character's index */
    json_t *sources; /* the first character with a model, or with a model and a profile */
} scene_cast;

/* Reads one more character. Messages are as those of fields_read. */
flinch_status cast_read(scene_cast *cast, json_t *object, flinch_error *error);
flinch_status cast_find(const scene_cast *cast, const char *name, int32_t *character, flinch_error *error);
void cast_free(scene_cast *cast);

/* Puts `place` before the message of a failure. */
flinch_status failed_at(flinch_status status, const char *place, flinch_error *error);

#endif
