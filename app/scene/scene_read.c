/* Reads a scene file. */
#include "base/error.h"
#include "base/maths.h"
#include "scene/fields.h"
#include "scene/inputs.h"
#include "scene/names.h"
#include "scene/scene_cast.h"

#include <errno.h>

typedef struct loaded_scene {
    scene view;
    json_t *document; /* the view's strings are its */
    scene_cast cast;
    flinch_box *obstacles;
    scene_action *actions;
    arena memory;
} loaded_scene;

typedef flinch_status item_reader(loaded_scene *loaded, json_t *item, flinch_error *error);

static flinch_status read_obstacle(loaded_scene *loaded, json_t *item, flinch_error *error) {
    flinch_box *box = &loaded->obstacles[loaded->view.obstacle_count++];
    box->rotation = quat_identity();
    return fields_read(item, obstacle_fields, NULL, box, error);
}

static flinch_status read_character(loaded_scene *loaded, json_t *item, flinch_error *error) {
    loaded->view.character_count++;
    return cast_read(&loaded->cast, item, error);
}

/* The names in a montage command or a dent signal are left to the runtime, which refuses them. */
static flinch_status check_names(const flinch_rig *rig, const scene_action *action, flinch_error *error) {
    int32_t index;
    if (action->verb <= SCENE_DENT)
        return FLINCH_OK;
    bool below = action->verb == SCENE_RAGDOLL || action->verb == SCENE_RECOVER;
    TRY(failed_at(name_find(rig, NAME_JOINT, action->joint, &index, error),
                  below ? ".below: " : ".joint: ", error));
    TRY(failed_at(name_find(rig, NAME_MONTAGE, action->montage, &index, error), ".montage: ", error));
    if (action->verb == SCENE_CLIP)
        TRY(failed_at(name_find(rig, NAME_CLIP, action->as.clip.name, &index, error), ".clip: ", error));
    if (action->verb == SCENE_HIT && !action->joint && !dv3_finite(action->as.hit.point))
        return FAIL(error, FLINCH_BAD_FILE, ": a hit needs a \"point\" or a \"joint\"");
    return FLINCH_OK;
}

static flinch_status read_action(loaded_scene *loaded, json_t *item, flinch_error *error) {
    scene_action *action = &loaded->actions[loaded->view.action_count++];
    TRY(field_read(item, &action_fields[1], action, error));
    *action = scene_default_action(action->verb, 0);
    TRY(fields_read(item, action_fields, verb_fields(action->verb), action, error));
    const json_t *name = json_object_get(item, "character");
    if (name)
        TRY(failed_at(cast_find(&loaded->cast, json_string_value(name), &action->character, error),
                      ".character: ", error));
    return check_names(loaded->view.characters[action->character].rig, action, error);
}

static flinch_status make_room(loaded_scene *loaded, const char *key, size_t limit, size_t item_size,
                               void **items, flinch_error *error) {
    const json_t *list = json_object_get(loaded->document, key);
    if (list && !json_is_array(list))
        return FAIL(error, FLINCH_BAD_FILE, ".%s: must be a list, in [ ]", key);
    if (json_array_size(list) > limit)
        return FAIL(error, FLINCH_OVER_LIMIT, ".%s: there are %zu; the limit is %zu", key,
                    json_array_size(list), limit);
    *items = arena_new(&loaded->memory, json_array_size(list), item_size);
    return *items ? FLINCH_OK : FAIL(error, FLINCH_OUT_OF_MEMORY, ": out of memory");
}

static flinch_status read_list(loaded_scene *loaded, const char *key, item_reader *read_item,
                               flinch_error *error) {
    const json_t *list = json_object_get(loaded->document, key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        flinch_status status = read_item(loaded, json_array_get(list, i), error);
        if (status != FLINCH_OK)
            return FAIL(error, status, ".%s[%zu]%s", key, i, error->message);
    }
    return FLINCH_OK;
}

static int earlier(const void *left, const void *right) {
    const scene_action *a = *(const scene_action *const *)left, *b = *(const scene_action *const *)right;
    return a->at != b->at ? (a->at > b->at) - (a->at < b->at) : (a > b) - (a < b);
}

/* Actions at one time keep the file's order. */
static flinch_status sort_actions(loaded_scene *loaded, flinch_error *error) {
    int32_t count = loaded->view.action_count;
    const void **order = ARENA_NEW(&loaded->memory, const void *, count);
    scene_action *sorted = ARENA_NEW(&loaded->memory, scene_action, count);
    if (!order || !sorted)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, ": out of memory");
    for (int32_t i = 0; i < count; i++)
        order[i] = &loaded->actions[i];
    qsort(order, (size_t)count, sizeof *order, earlier);
    for (int32_t i = 0; i < count; i++)
        sorted[i] = *(const scene_action *)order[i];
    loaded->view.actions = sorted;
    return FLINCH_OK;
}

static flinch_status read_settings(json_t *document, scene *view, flinch_error *error) {
    const json_t *version = json_object_get(document, "version");
    if (json_number_value(version) > SCENE_VERSION)
        return FAIL(error, FLINCH_UNSUPPORTED, ".version: %g needs a newer Flinch; this one reads version %d",
                    json_number_value(version), SCENE_VERSION);
    if (version && json_number_value(version) != SCENE_VERSION)
        return FAIL(error, FLINCH_BAD_FILE, ".version: must be the number %d", SCENE_VERSION);
    TRY(fields_read(document, scene_fields, NULL, view, error));
    if (view->duration / view->step > SCENE_MAX_FRAMES)
        return FAIL(error, FLINCH_OVER_LIMIT,
                    ".duration: %g s at a step of %g s is over the limit of %.0f frames", view->duration,
                    view->step, SCENE_MAX_FRAMES);
    return FLINCH_OK;
}

static flinch_status read_document(loaded_scene *loaded, flinch_error *error) {
    TRY(read_settings(loaded->document, &loaded->view, error));
    void *obstacles, *characters, *assets, *actions;
    TRY(make_room(loaded, "obstacles", SCENE_MAX_OBSTACLES, sizeof(flinch_box), &obstacles, error));
    TRY(make_room(loaded, "characters", SCENE_MAX_CHARACTERS, sizeof(scene_character), &characters, error));
    TRY(make_room(loaded, "characters", SCENE_MAX_CHARACTERS, sizeof(cast_assets), &assets, error));
    TRY(make_room(loaded, "actions", SCENE_MAX_ACTIONS, sizeof(scene_action), &actions, error));
    loaded->view.obstacles = loaded->obstacles = obstacles;
    loaded->view.characters = loaded->cast.characters = characters;
    loaded->cast.assets = assets;
    loaded->actions = actions;
    TRY(read_list(loaded, "obstacles", read_obstacle, error));
    TRY(read_list(loaded, "characters", read_character, error));
    if (loaded->view.character_count == 0)
        return FAIL(error, FLINCH_BAD_FILE, ".characters: a scene needs at least one");
    TRY(read_list(loaded, "actions", read_action, error));
    return sort_actions(loaded, error);
}

static flinch_status parse(const char *text, size_t size, const char *path, json_t **document,
                           flinch_error *error) {
    if (size > SCENE_MAX_BYTES)
        return FAIL(error, FLINCH_OVER_LIMIT, "%s: the file is over the limit of %d MB", path,
                    SCENE_MAX_BYTES >> 20);
    if (size >= 4 && memcmp(text, "glTF", 4) == 0)
        return FAIL(error, FLINCH_BAD_FILE,
                    "%s: this is a model, not a scene; try flinch demo or flinch inspect", path);
    if (size >= 4 && memchr(text, 0, 4))
        return FAIL(error, FLINCH_BAD_FILE, "%s: not UTF-8 text; save a scene as UTF-8, not UTF-16", path);
    size_t mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_error_t fault;
    *document = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &fault);
    if (!*document)
        return FAIL(error, FLINCH_BAD_FILE, "%s: line %d, column %d: not valid JSON: %s", path, fault.line,
                    fault.column, fault.text);
    return FLINCH_OK;
}

flinch_status scene_parse(const char *text, size_t size, const char *path, scene **loaded,
                          flinch_error *error) {
    json_t *document = NULL;
    TRY(parse(text, size, path, &document, error));
    loaded_scene *made = calloc(1, sizeof *made);
    if (!made) {
        json_decref(document);
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "%s: out of memory", path);
    }
    made->view = scene_default();
    made->document = document;
    made->cast = (scene_cast){path, &made->memory, .names = json_object(), .sources = json_object()};
    flinch_error fault;
    flinch_status status = read_document(made, &fault);
    if (status != FLINCH_OK) {
        scene_destroy(&made->view);
        return FAIL(error, status, "%s: %s", path, fault.message + strspn(fault.message, ".: "));
    }
    *loaded = &made->view;
    return FLINCH_OK;
}

flinch_status scene_load(const char *path, scene **loaded, flinch_error *error) {
    inputs_note(path);
    FILE *file = fopen(path, "rb");
    /* Pages that are never read into cost nothing, and a pipe has no size to ask for. */
    char *text = file ? malloc(SCENE_MAX_BYTES + 1) : NULL;
    size_t size = text ? fread(text, 1, SCENE_MAX_BYTES + 1, file) : 0;
    flinch_status status = !text || ferror(file)
                               ? FAIL(error, FLINCH_CANNOT_READ, "%s: cannot read: %s", path, strerror(errno))
                               : scene_parse(text, size, path, loaded, error);
    if (file)
        (void)fclose(file);
    free(text);
    return status;
}

void scene_destroy(scene *loaded) {
    loaded_scene *whole = (loaded_scene *)loaded;
    if (!whole)
        return;
    cast_free(&whole->cast);
    json_decref(whole->document);
    arena_free(whole->memory);
    free(whole);
}
