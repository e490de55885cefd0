#include "scene/scene_cast.h"

#include "base/error.h"
#include "base/spelling.h"
#include "flinch/profile_file.h"
#include "scene/fields.h"
#include "scene/inputs.h"
#include "scene/names.h"

#define SMALLEST_SCALE 1e-4f

flinch_status failed_at(flinch_status status, const char *place, flinch_error *error) {
    return status == FLINCH_OK ? FLINCH_OK : FAIL(error, status, "%s%s", place, error->message);
}

/* A scene that was written on Windows reads the same here. */
static flinch_status read_path(const scene_cast *cast, const json_t *value, const char *key,
                               const char **path, flinch_error *error) {
    const char *text = json_string_value(value), *slash = strrchr(cast->scene_path, '/');
    if (!text || !*text)
        return FAIL(error, FLINCH_BAD_FILE, ".%s: must be the path of a file", key);
    size_t folder = slash && *text != '/' ? (size_t)(slash + 1 - cast->scene_path) : 0;
    char *joined = ARENA_NEW(cast->memory, char, folder + strlen(text) + 1);
    if (!joined)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, ": out of memory");
    memcpy(joined, cast->scene_path, folder);
    for (size_t i = 0; text[i]; i++)
        joined[folder + i] = text[i] == '\\' ? '/' : text[i];
    *path = joined;
    return FLINCH_OK;
}

static flinch_status read_paths(const scene_cast *cast, const json_t *object, scene_character *character,
                                flinch_error *error) {
    const json_t *model = json_object_get(object, "model"), *clips = json_object_get(object, "clips_from");
    const json_t *profile = json_object_get(object, "profile");
    if (model)
        TRY(read_path(cast, model, "model", &character->model_path, error));
    if (json_is_string(profile))
        TRY(read_path(cast, profile, "profile", &character->profile_path, error));
    else if (profile && !json_is_object(profile))
        return FAIL(error, FLINCH_BAD_FILE, ".profile: must be an object or the path of a file");
    if (!clips)
        return FLINCH_OK;
    if (!json_is_array(clips) || json_array_size(clips) > SCENE_MAX_CLIP_FILES)
        return FAIL(error, FLINCH_BAD_FILE, ".clips_from: must be a list of at most %d paths",
                    SCENE_MAX_CLIP_FILES);
    const char **paths = ARENA_NEW(cast->memory, const char *, json_array_size(clips));
    if (!paths)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, ": out of memory");
    character->clip_paths = paths;
    for (int32_t *i = &character->clip_path_count; (size_t)*i < json_array_size(clips); ++*i)
        TRY(read_path(cast, json_array_get(clips, (size_t)*i), "clips_from", &paths[*i], error));
    return FLINCH_OK;
}

/* The first character whose keys are the same, which may be the one being read. */
static const scene_character *first_with(scene_cast *cast, json_t *object, bool profile) {
    json_t *source =
        json_pack("[O? O? O? b]", json_object_get(object, "model"), json_object_get(object, "clips_from"),
                  profile ? json_object_get(object, "profile") : NULL, profile);
    char *key = json_dumps(source, JSON_COMPACT);
    const json_t *earlier = json_object_get(cast->sources, key);
    int32_t first = earlier ? (int32_t)json_integer_value(earlier) : cast->count - 1;
    json_object_set_new(cast->sources, key, json_integer(first));
    free(key);
    json_decref(source);
    return &cast->characters[first];
}

static flinch_status load_profile(const json_t *given, const char *path, flinch_profile **profile,
                                  flinch_error *error) {
    if (path)
        return failed_at(inputs_load_profile(path, profile, error), ".profile: ", error);
    char *text = json_dumps(given, JSON_COMPACT);
    if (!text)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, ": out of memory");
    flinch_status status =
        flinch_profile_load(&(flinch_file){"profile", text, strlen(text), {0}}, NULL, profile, error);
    free(text);
    return failed_at(status, ".", error);
}

static flinch_status load_assets(scene_cast *cast, json_t *object, scene_character *character,
                                 flinch_error *error) {
    cast_assets *assets = &cast->assets[cast->count - 1];
    const scene_character *same_model = first_with(cast, object, false),
                          *same_rig = first_with(cast, object, true);
    if (same_model == character)
        TRY(failed_at(model_file_load(character->model_path, character->clip_paths,
                                      character->clip_path_count, &assets->file, error),
                      ": ", error));
    character->model = same_model == character ? assets->file.model : same_model->model;
    if (same_rig != character) {
        character->profile = same_rig->profile;
        character->rig = same_rig->rig;
        return FLINCH_OK;
    }
    const json_t *profile = json_object_get(object, "profile");
    if (profile)
        TRY(load_profile(profile, character->profile_path, &assets->profile, error));
    flinch_rig_def def = flinch_default_rig_def(character->model);
    def.profile = character->profile = assets->profile;
    flinch_status status = flinch_rig_create(&def, &assets->rig, error);
    character->rig = assets->rig;
    if (status != FLINCH_OK && character->profile_path)
        return FAIL(error, status, ".profile: %s: %s", character->profile_path, error->message);
    return failed_at(status, profile ? ".profile: " : ".model: ", error);
}

static flinch_status read_clip(const json_t *value, scene_character *character, flinch_error *error) {
    if (!value)
        return FLINCH_OK;
    if (json_is_string(value) || json_is_null(value))
        return failed_at(
            name_find(character->rig, NAME_CLIP, json_string_value(value), &character->clip, error),
            ".clip: ", error);
    double index = json_number_value(value);
    if (!json_is_number(value) || index != floor(index))
        return FAIL(error, FLINCH_BAD_FILE, ".clip: must be a name, an index or null");
    if (index < 0 || index >= character->model->clip_count)
        return FAIL(error, FLINCH_UNKNOWN_CLIP, ".clip: no clip %g; the model has %d, counted from 0", index,
                    character->model->clip_count);
    character->clip = (int32_t)index;
    return FLINCH_OK;
}

flinch_status cast_read(scene_cast *cast, json_t *object, flinch_error *error) {
    char name[32];
    (void)snprintf(name, sizeof name, "character%d", cast->count + 1);
    scene_character *character = &cast->characters[cast->count++];
    *character = scene_default_character(arena_string(cast->memory, name));
    TRY(fields_read(object, character_fields, NULL, character, error));
    vec3 scale = character->scale;
    if (min_f(fabsf(scale.x), min_f(fabsf(scale.y), fabsf(scale.z))) < SMALLEST_SCALE)
        return FAIL(error, FLINCH_OUT_OF_RANGE, ".scale: must be at least %g in size",
                    (double)SMALLEST_SCALE);
    if (json_object_get(cast->names, character->name))
        return FAIL(error, FLINCH_BAD_FILE, ".name: two characters are named \"%.100s\"", character->name);
    if (json_object_set_new(cast->names, character->name, json_integer(cast->count - 1)) != 0)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, ": out of memory");
    TRY(read_paths(cast, object, character, error));
    TRY(load_assets(cast, object, character, error));
    return read_clip(json_object_get(object, "clip"), character, error);
}

flinch_status cast_find(const scene_cast *cast, const char *name, int32_t *character, flinch_error *error) {
    if (!name)
        return FAIL(error, FLINCH_BAD_FILE, "must be a character's name");
    const json_t *index = json_object_get(cast->names, name);
    *character = (int32_t)json_integer_value(index);
    if (index)
        return FLINCH_OK;
    spelling search = {.wanted = name};
    for (int32_t i = 0; i < cast->count; i++)
        spelling_offer(&search, cast->characters[i].name);
    return FAIL(error, FLINCH_BAD_FILE, "no character \"%.100s\"; the nearest is \"%.100s\"", name,
                search.nearest);
}

void cast_free(scene_cast *cast) {
    for (int32_t i = cast->count - 1; i >= 0; i--) {
        (void)flinch_rig_destroy(cast->assets[i].rig);
        flinch_profile_destroy(cast->assets[i].profile);
        model_file_free(cast->assets[i].file);
    }
    json_decref(cast->names);
    json_decref(cast->sources);
}
