/* Reads a scene file. */
#include "base/error.h"
#include "base/maths.h"
#include "flinch/io.h"
#include "scene/fields.h"
#include "scene/inputs.h"
#include "scene/obstacles.h"
#include "scene/scene_cast.h"

#define NOT_A_SCENE "this is a model, not a scene; try flinch demo or flinch inspect"

typedef struct loaded_scene {
    scene view;
    json_t *document; /* the view's strings are its */
    scene_cast cast;
    scene_obstacle *obstacles;
    flinch_shape_def **levels; /* one for each, or NULL */
    scene_action *actions;
    arena memory;
} loaded_scene;

/* The names in a montage command or a dent signal are left to the runtime, which refuses them. */
static void check_names(const flinch_rig *rig, const node *item, const scene_action *action) {
    if (action->verb <= SCENE_LINK && !action->montage == !action->as.montage.clip)
        node_refuse(*item, FLINCH_BAD_FILE, "a %s needs a \"montage\" or a \"clip\", and not both",
                    scene_verb_name(action->verb));
    if (action->verb <= SCENE_DENT)
        return;
    cast_find_name(rig, NAME_JOINT, node_member(item, "joint"));
    cast_find_name(rig, NAME_JOINT, node_member(item, "below"));
    cast_find_name(rig, NAME_MONTAGE, node_member(item, "montage"));
    cast_find_name(rig, NAME_CLIP, node_member(item, "clip"));
    cast_find_name(rig, NAME_CLIP, node_member(item, "second"));
    node drops = node_member(item, "drop");
    for (size_t i = 0; i < json_array_size(drops.value); i++)
        cast_find_name(rig, NAME_JOINT, node_item(&drops, i));
    if (action->verb == SCENE_HIT && !action->joint && !dv3_finite(action->as.hit.point))
        node_refuse(*item, FLINCH_BAD_FILE, "a hit needs a \"point\" or a \"joint\"");
}

static void read_action(const scene_cast *cast, const node *item, scene_action *action) {
    node_is(*item, json_is_object(item->value), "an object");
    field_read(item, action_fields, action);
    *action = scene_default_action(action->verb, 0);
    fields_read(item, action_fields, verb_fields(action->verb), action);
    action->character = cast_find(cast, node_member(item, "character"));
    check_names(cast->characters[action->character].rig, item, action);
}

/* Every list is measured before any model is loaded, so that one past its limit is refused at once. */
static void make_room(loaded_scene *loaded, const node *root) {
    scene *view = &loaded->view;
    view->obstacle_count = node_list(node_member(root, "obstacles"), SCENE_MAX_OBSTACLES);
    view->character_count = node_list(node_member(root, "characters"), SCENE_MAX_CHARACTERS);
    view->action_count = node_list(node_member(root, "actions"), SCENE_MAX_ACTIONS);
    if (view->character_count == 0)
        node_refuse(node_member(root, "characters"), FLINCH_BAD_FILE, "a scene needs at least one");
    view->obstacles = loaded->obstacles = ARENA_NEW(&loaded->memory, scene_obstacle, view->obstacle_count);
    loaded->levels = ARENA_NEW(&loaded->memory, flinch_shape_def *, view->obstacle_count);
    view->characters = loaded->cast.characters =
        ARENA_NEW(&loaded->memory, scene_character, view->character_count);
    loaded->cast.assets = ARENA_NEW(&loaded->memory, cast_assets, view->character_count);
    loaded->actions = ARENA_NEW(&loaded->memory, scene_action, view->action_count);
    if (loaded->memory.failed)
        node_refuse(*root, FLINCH_OUT_OF_MEMORY, "out of memory");
}

static void read_lists(loaded_scene *loaded, const node *root) {
    node obstacles = node_member(root, "obstacles"), characters = node_member(root, "characters");
    node actions = node_member(root, "actions"), item;
    for (size_t i = 0; node_present(item = node_item(&obstacles, i)); i++)
        obstacle_read(&item, &loaded->memory, &loaded->obstacles[i], &loaded->levels[i]);
    for (size_t i = 0; node_present(item = node_item(&characters, i)); i++)
        cast_read(&loaded->cast, &item);
    for (size_t i = 0; node_present(item = node_item(&actions, i)); i++)
        read_action(&loaded->cast, &item, &loaded->actions[i]);
}

static int earlier(const void *left, const void *right) {
    const scene_action *a = *(const scene_action *const *)left, *b = *(const scene_action *const *)right;
    return a->at != b->at ? (a->at > b->at) - (a->at < b->at) : (a > b) - (a < b);
}

/* Actions at one time keep the file's order. */
static void sort_actions(loaded_scene *loaded, const node *root) {
    int32_t count = loaded->view.action_count;
    const void **order = ARENA_NEW(&loaded->memory, const void *, count);
    scene_action *sorted = ARENA_NEW(&loaded->memory, scene_action, count);
    if (!order || !sorted) {
        node_refuse(*root, FLINCH_OUT_OF_MEMORY, "out of memory");
        return;
    }
    for (int32_t i = 0; i < count; i++)
        order[i] = &loaded->actions[i];
    qsort(order, (size_t)count, sizeof *order, earlier);
    for (int32_t i = 0; i < count; i++)
        sorted[i] = *(const scene_action *)order[i];
    loaded->view.actions = sorted;
}

static void read_document(loaded_scene *loaded, const node *root) {
    scene *view = &loaded->view;
    node_version(root, SCENE_VERSION);
    if (json_object_get(root->value, "asset"))
        node_refuse(*root, FLINCH_BAD_FILE, NOT_A_SCENE);
    fields_read(root, scene_fields, NULL, view);
    if (view->duration / view->step > SCENE_MAX_FRAMES)
        node_refuse(node_member(root, "duration"), FLINCH_OVER_LIMIT,
                    "%g s at a step of %g s is over the limit of %.0f frames", view->duration, view->step,
                    SCENE_MAX_FRAMES);
    make_room(loaded, root);
    read_lists(loaded, root);
    if (node_present(*root))
        sort_actions(loaded, root);
}

static bool starts_with(const char *text, size_t size, const char *start) {
    return size >= strlen(start) && memcmp(text, start, strlen(start)) == 0;
}

flinch_status scene_parse(const char *text, size_t size, const char *path, scene **loaded,
                          flinch_error *error) {
    if (starts_with(text, size, "glTF") || starts_with(text, size, "Kaydara FBX") ||
        starts_with(text, size, "; FBX"))
        return FAIL(error, FLINCH_BAD_FILE, "%s: " NOT_A_SCENE, path);
    loaded_scene *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "%s: out of memory", path);
    json_reader reader = {.file = path};
    made->view = scene_default();
    made->document = reader_parse(&reader, text, size, SCENE_MAX_BYTES);
    made->cast = (scene_cast){&made->memory, .names = json_object(), .sources = json_object()};
    node root = node_root(&reader, made->document);
    read_document(made, &root);
    if (reader_failed(&reader)) {
        scene_destroy(&made->view);
        return FAIL(error, reader.error.status, "%s", reader.error.message);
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
    for (int32_t i = 0; whole->levels && i < whole->view.obstacle_count; i++)
        flinch_level_destroy(whole->levels[i]);
    json_decref(whole->document);
    arena_free(whole->memory);
    free(whole);
}
