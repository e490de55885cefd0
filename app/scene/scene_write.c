/* Writes a scene file. Values that equal their defaults are left out. */
#include "base/error.h"
#include "base/maths.h"
#include "flinch/profile_file.h"
#include "render/whole_file.h"
#include "scene/fields.h"
#include "scene/obstacles.h"
#include "json/writing.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct writer {
    const char *path;
    char folder[PATH_MAX + 1]; /* the file's, absolute, ending in a slash */
    flinch_error *error;
} writer;

static flinch_status checked(const writer *w, bool done) {
    return done ? FLINCH_OK
                : FAIL(w->error, FLINCH_CANNOT_WRITE,
                       "%s: cannot write: a name is not UTF-8, or memory ran out", w->path);
}

static flinch_status find_folder(writer *w) {
    char copy[PATH_MAX];
    (void)snprintf(copy, sizeof copy, "%s", w->path);
    if (!realpath(dirname(copy), w->folder))
        return FAIL(w->error, FLINCH_CANNOT_WRITE, "%s: cannot write: %s", w->path, strerror(errno));
    if (w->folder[1])
        memcpy(w->folder + strlen(w->folder), "/", 2);
    return FLINCH_OK;
}

static json_t *relative_path(const writer *w, const char *path) {
    char whole[PATH_MAX], ups[2 * PATH_MAX] = "";
    if (!realpath(path, whole))
        return json_string(path);
    size_t shared = 0, length = 0;
    for (size_t i = 0; w->folder[i] && w->folder[i] == whole[i]; i++)
        shared = whole[i] == '/' ? i + 1 : shared;
    for (const char *c = w->folder + shared; *c; c++)
        if (*c == '/') {
            memcpy(ups + length, "../", 4);
            length += 3;
        }
    return json_pack("s+", ups, whole + shared);
}

static flinch_status put(const writer *w, json_t *object, const char *key, json_t *value) {
    return checked(w, json_object_set_new(object, key, value) == 0);
}

/* A new object at the end of the list `key`. */
static json_t *new_item(json_t *document, const char *key) {
    if (!json_object_get(document, key))
        json_object_set_new(document, key, json_array());
    json_t *item = json_object();
    return json_array_append_new(json_object_get(document, key), item) == 0 ? item : NULL;
}

static flinch_status put_profile(const writer *w, json_t *item, const scene_character *character) {
    if (character->profile_path)
        return put(w, item, "profile", relative_path(w, character->profile_path));
    if (!character->profile)
        return FLINCH_OK;
    char *text;
    TRY(flinch_profile_text(character->profile, FLINCH_PROFILE_SPARSE, &text, w->error));
    json_t *profile = json_loads(text, 0, NULL);
    flinch_profile_text_free(text);
    return put(w, item, "profile", profile);
}

static json_t *clip_json(const scene_character *character) {
    if (character->clip == FLINCH_NONE)
        return json_null();
    const char *name = flinch_clip_name(flinch_rig_data(character->rig)->clips[character->clip]);
    return flinch_rig_find_clip(character->rig, name) == character->clip ? json_string(name)
                                                                         : json_integer(character->clip);
}

static flinch_status put_character(const writer *w, json_t *item, const scene_character *character) {
    scene_character defaults = scene_default_character(NULL);
    if (character->rig)
        defaults.scale = v3_scale(defaults.scale, flinch_rig_data(character->rig)->likely_scale);
    TRY(checked(w, item && fields_write(item, character_fields, character, &defaults)));
    if (character->model_path)
        TRY(put(w, item, "model", relative_path(w, character->model_path)));
    if (character->clip_path_count > 0)
        TRY(put(w, item, "clips_from", json_array()));
    for (int32_t i = 0; i < character->clip_path_count; i++)
        TRY(checked(w, json_array_append_new(json_object_get(item, "clips_from"),
                                             relative_path(w, character->clip_paths[i])) == 0));
    if (character->clip != SCENE_IDLE)
        TRY(put(w, item, "clip", clip_json(character)));
    return put_profile(w, item, character);
}

static flinch_status put_action(const writer *w, json_t *item, const scene *written,
                                const scene_action *action) {
    scene_action defaults = scene_default_action(action->verb, 0);
    TRY(checked(w, item && fields_write(item, action_fields, action, &defaults)));
    if (action->character > 0)
        TRY(put(w, item, "character", json_string(written->characters[action->character].name)));
    return checked(w, fields_write(item, verb_fields(action->verb), action, &defaults));
}

static flinch_status put_obstacle(const writer *w, json_t *item, const scene_obstacle *obstacle) {
    scene_obstacle defaults = scene_default_obstacle();
    TRY(checked(w, item && fields_write(item, obstacle_fields, obstacle, &defaults) &&
                       obstacle_write_arrays(item, obstacle)));
    return obstacle->mesh_path ? put(w, item, "mesh", relative_path(w, obstacle->mesh_path)) : FLINCH_OK;
}

static flinch_status put_scene(const writer *w, json_t *document, const scene *written) {
    scene defaults = scene_default();
    TRY(checked(w, document && fields_write(document, scene_fields, written, &defaults)));
    for (int32_t i = 0; i < written->obstacle_count; i++)
        TRY(put_obstacle(w, new_item(document, "obstacles"), &written->obstacles[i]));
    for (int32_t i = 0; i < written->character_count; i++)
        TRY(put_character(w, new_item(document, "characters"), &written->characters[i]));
    for (int32_t i = 0; i < written->action_count; i++)
        TRY(put_action(w, new_item(document, "actions"), written, &written->actions[i]));
    return FLINCH_OK;
}

static bool fill(FILE *stream, const void *document) {
    return pretty_write(stream, (json_t *)document, 0) && fputc('\n', stream) != EOF;
}

flinch_status scene_write(const scene *written, const char *path, flinch_error *error) {
    writer w = {.path = path, .error = error};
    TRY(find_folder(&w));
    json_t *document = json_pack("{si}", "version", SCENE_VERSION);
    flinch_status status = put_scene(&w, document, written);
    if (status == FLINCH_OK)
        status = whole_file_write(path, fill, document, error);
    json_decref(document);
    return status;
}
