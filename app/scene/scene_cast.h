/* The characters of a scene that is being read, and the models, profiles and rigs that they share. */
#ifndef FLINCH_APP_SCENE_CAST_H
#define FLINCH_APP_SCENE_CAST_H

#include "base/memory.h"
#include "scene/model_file.h"
#include "scene/names.h"
#include "scene/scene.h"

#include "json/reading.h"

/* What one character was the first to need. */
typedef struct cast_assets {
    model_file file;
    flinch_profile *profile;
    flinch_rig *rig;
} cast_assets;

typedef struct scene_cast {
    arena *memory;
    scene_character *characters;
    cast_assets *assets; /* one for each character */
    int32_t count;
    json_t *names;   /* each character's index */
    json_t *sources; /* the first character with a model, or with a model and a profile */
} scene_cast;

/* From the scene's folder. One that was written on Windows reads the same here. NULL if absent or refused. */
const char *scene_read_path(arena *memory, node at);

/* Reads one more character. */
void cast_read(scene_cast *cast, const node *object);
/* The index of the character that `name` names; 0 if it is absent. */
int32_t cast_find(const scene_cast *cast, node name);
void cast_free(scene_cast *cast);

/* The index of what `name` names in the rig; FLINCH_NONE if it is absent, null or refused. */
int32_t cast_find_name(const flinch_rig *rig, name_kind kind, node name);

#endif
