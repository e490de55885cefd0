#include "scene/scene_cast.h"

#include "base/error.h"
#include "flinch/profile_file.h"
#include "scene/fields.h"
#include "scene/inputs.h"

#define SMALLEST_SCALE 1e-4f

static void pass_on(node at, flinch_status status, const flinch_error *error) {
    if (status != FLINCH_OK)
        node_refuse(at, status, "%s", error->message);
}

static void out_of_memory(node at) {
    node_refuse(at, FLINCH_OUT_OF_MEMORY, "out of memory");
}

const char *scene_read_path(arena *memory, node at) {
    const char *text, *scene_path = at.reader->file, *slash = strrchr(scene_path, '/');
    if (!node_string(at, &text))
        return NULL;
    if (!*text)
        node_refuse(at, FLINCH_BAD_FILE, "is empty, and must be the path of a file");
    size_t folder = slash && *text != '/' ? (size_t)(slash + 1 - scene_path) : 0;
    char *joined = ARENA_NEW(memory, char, folder + strlen(text) + 1);
    if (!joined) {
        out_of_memory(at);
        return NULL;
    }
    memcpy(joined, scene_path, folder);
    for (size_t i = 0; text[i]; i++)
        joined[folder + i] = text[i] == '\\' ? '/' : text[i];
    return joined;
}

static void read_paths(const scene_cast *cast, const node *object, scene_character *character) {
    node profile = node_member(object, "profile"), clips = node_member(object, "clips_from");
    character->model_path = scene_read_path(cast->memory, node_member(object, "model"));
    if (json_is_string(profile.value))
        character->profile_path = scene_read_path(cast->memory, profile);
    else
        node_is(profile, json_is_object(profile.value), "an object or the path of a file");
    int32_t count = node_list(clips, SCENE_MAX_CLIP_FILES);
    const char **paths = ARENA_NEW(cast->memory, const char *, count);
    if (!paths) {
        out_of_memory(clips);
        return;
    }
    for (int32_t i = 0; i < count; i++)
        paths[i] = scene_read_path(cast->memory, node_item(&clips, (size_t)i));
    character->clip_paths = paths;
    character->clip_path_count = count;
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

static void load_profile(node at, const char *path, flinch_profile **profile) {
    flinch_error error;
    if (path) {
        pass_on(at, inputs_load_profile(path, profile, &error), &error);
        return;
    }
    char *text = json_dumps(at.value, JSON_COMPACT);
    flinch_file nameless = {.path = "", .bytes = text, .size = text ? strlen(text) : 0};
    if (!text)
        out_of_memory(at);
    else if (flinch_profile_load(&nameless, NULL, profile, &error) != FLINCH_OK)
        node_refuse(at, error.status, "%s", error.message + strspn(error.message, ": "));
    free(text);
}

/* Characters share a model unless a profile may change how its clip files are fitted. */
static void load_model(scene_cast *cast, const node *object, scene_character *character) {
    const scene_character *first =
        character->clip_path_count ? character : first_with(cast, object->value, false);
    if (first != character) {
        character->model = first->model;
        return;
    }
    model_file *file = &cast->assets[cast->count - 1].file;
    flinch_error error;
    pass_on(*object,
            model_file_load(character->model_path, character->clip_paths, character->clip_path_count,
                            character->profile, file, &error),
            &error);
    character->model = file->model;
}

static void make_rig(scene_cast *cast, const node *object, scene_character *character) {
    const scene_character *first = first_with(cast, object->value, true);
    if (first != character) {
        character->model = first->model;
        character->profile = first->profile;
        character->rig = first->rig;
        return;
    }
    cast_assets *assets = &cast->assets[cast->count - 1];
    node profile = node_member(object, "profile");
    if (profile.value)
        load_profile(profile, character->profile_path, &assets->profile);
    character->profile = assets->profile;
    if (node_present(*object))
        load_model(cast, object, character);
    flinch_rig_def def = flinch_default_rig_def(character->model);
    def.profile = character->profile;
    flinch_error error;
    const char *blamed = profile.value ? character->profile_path : character->model_path;
    if (node_present(*object) && flinch_rig_create(&def, &assets->rig, &error) != FLINCH_OK)
        node_refuse(profile.value ? profile : *object, error.status, "%s%s%s", blamed ? blamed : "",
                    blamed ? ": " : "", error.message);
    character->rig = assets->rig;
}

int32_t cast_find_name(const flinch_rig *rig, name_kind kind, node name) {
    int32_t index = FLINCH_NONE;
    flinch_error error;
    if (node_present(name))
        pass_on(name, name_find(rig, kind, json_string_value(name.value), &index, &error), &error);
    return index;
}

static void read_clip(node at, scene_character *character) {
    bool named = json_is_string(at.value) || json_is_null(at.value);
    if (!node_is(at, named || json_is_number(at.value), "a name, an index or null"))
        return;
    if (named)
        character->clip = cast_find_name(character->rig, NAME_CLIP, at);
    else if (node_int(at, 0, INT32_MAX, &character->clip) && character->clip >= character->model->clip_count)
        node_refuse(at, FLINCH_UNKNOWN_CLIP, "no clip %d; the model has %d, counted from 0", character->clip,
                    character->model->clip_count);
}

static void read_identity(scene_cast *cast, const node *object, scene_character *character) {
    char name[32];
    (void)snprintf(name, sizeof name, "character%d", cast->count);
    *character = scene_default_character(arena_string(cast->memory, name));
    fields_read(object, character_fields, NULL, character);
    vec3 scale = character->scale;
    if (min_f(fabsf(scale.x), min_f(fabsf(scale.y), fabsf(scale.z))) < SMALLEST_SCALE)
        node_refuse(node_member(object, "scale"), FLINCH_OUT_OF_RANGE, "must be at least %g in size",
                    (double)SMALLEST_SCALE);
    if (json_object_get(cast->names, character->name))
        node_refuse(node_member(object, "name"), FLINCH_BAD_FILE, "two characters are named \"%.100s\"",
                    character->name);
    if (json_object_set_new(cast->names, character->name, json_integer(cast->count - 1)) != 0)
        out_of_memory(*object);
}

void cast_read(scene_cast *cast, const node *object) {
    scene_character *character = &cast->characters[cast->count++];
    read_identity(cast, object, character);
    read_paths(cast, object, character);
    if (node_present(*object))
        make_rig(cast, object, character);
    if (character->rig && !node_member(object, "scale").value)
        character->scale = v3_scale(character->scale, flinch_rig_data(character->rig)->likely_scale);
    read_clip(node_member(object, "clip"), character);
}

int32_t cast_find(const scene_cast *cast, node name) {
    const char *text;
    if (!node_string(name, &text))
        return 0;
    const json_t *known = json_object_get(cast->names, text);
    if (!known) {
        scene view = {.characters = cast->characters, .character_count = cast->count};
        flinch_error error;
        pass_on(name, scene_find_character(&view, text, &(int32_t){0}, &error), &error);
    }
    return (int32_t)json_integer_value(known);
}

void cast_free(scene_cast *cast) {
    for (int32_t i = cast->count - 1; i >= 0; i--) {
        assert_ok(flinch_rig_destroy(cast->assets[i].rig));
        flinch_profile_destroy(cast->assets[i].profile);
        model_file_free(cast->assets[i].file);
    }
    json_decref(cast->names);
    json_decref(cast->sources);
}
