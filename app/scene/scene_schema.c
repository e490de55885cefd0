/* The scene format as a JSON Schema, for editors. */
#include "scene/fields.h"
#include "json/writing.h"

static json_t *list_of(const char *definition, int least, int most) {
    return json_pack("{ss si si s{ss+}}", "type", "array", "minItems", least, "maxItems", most, "items",
                     "$ref", "#/definitions/", definition);
}

/* The keys that the reader handles by hand. */
static json_t *describe_other(const char *key) {
    json_t *shapes = json_pack(
        "{s{ss si si} so so so s{ss si s{ss}} s{s[{ss}{ss}]} s{s[sss] si}}", "version", "type", "integer",
        "minimum", 1, "maximum", SCENE_VERSION, "obstacles", list_of("obstacle", 0, SCENE_MAX_OBSTACLES),
        "characters", list_of("character", 1, SCENE_MAX_CHARACTERS), "actions",
        list_of("action", 0, SCENE_MAX_ACTIONS), "clips_from", "type", "array", "maxItems",
        SCENE_MAX_CLIP_FILES, "items", "type", "string", "profile", "anyOf", "type", "string", "$ref",
        "profile.schema.json", "clip", "type", "string", "integer", "null", "minimum", 0);
    json_object_update_new(shapes, json_pack("{s{ss si si s{ss si si s{ss}}} s{ss si si s{ss s{s[ss]}}}}",
                                             "points", "type", "array", "minItems", 4, "maxItems",
                                             SCENE_MAX_HULL_POINTS, "items", "type", "array", "minItems", 3,
                                             "maxItems", 3, "items", "type", "number", "heights", "type",
                                             "array", "minItems", 2, "maxItems", SCENE_MAX_HEIGHT_ROWS,
                                             "items", "type", "array", "items", "type", "number", "null"));
    json_t *shape = json_incref(json_object_get(shapes, key));
    json_decref(shapes);
    return shape ? shape : json_pack("{ss}", "type", "string");
}

static json_t *typed(const field *row, const char *type) {
    return row->nullable ? json_pack("{s[ss]}", "type", type, "null") : json_pack("{ss}", "type", type);
}

static json_t *describe_number(const field *row) {
    json_t *number = json_pack("{ss}", "type", row->type == FIELD_INT ? "integer" : "number");
    if (row->low < row->high)
        json_object_update_new(number, json_pack("{sf sf}", "minimum", row->low, "maximum", row->high));
    return number;
}

static json_t *describe_vector(const field *row) {
    json_t *list = typed(row, "array");
    json_object_update_new(list, json_pack("{so si si}", "items", describe_number(row), "minItems", 3,
                                           "maxItems", row->type == FIELD_ROTATION ? 4 : 3));
    return row->type == FIELD_SCALE ? json_pack("{s[oo]}", "anyOf", describe_number(row), list) : list;
}

static json_t *describe_choices(const field *row) {
    json_t *names = json_array();
    for (int i = 0; row->choices(i); i++)
        json_array_append_new(names, json_string(row->choices(i)));
    return json_pack("{so}", "enum", names);
}

static json_t *describe_value(const field *row) {
    switch (row->type) {
    case FIELD_OTHER:
        return describe_other(row->key);
    case FIELD_BOOL:
        return typed(row, "boolean");
    case FIELD_TEXT:
        return typed(row, "string");
    case FIELD_NAMES:
        return json_pack("{ss si s{ss}}", "type", "array", "maxItems", FLINCH_MAX_DROPS, "items", "type",
                         "string");
    case FIELD_CHOICE:
        return describe_choices(row);
    case FIELD_INT:
    case FIELD_FLOAT:
    case FIELD_DOUBLE:
        return describe_number(row);
    default:
        return describe_vector(row);
    }
}

static json_t *describe_field(const field *row, const void *defaults) {
    json_t *about = json_pack("{ss}", "description", row->help);
    json_object_update_new(about, describe_value(row));
    json_t *usual = row->required || row->type == FIELD_OTHER ? NULL : field_json(row, defaults);
    /* A zero that is out of range stands for a key that was left out. */
    const json_t *number = json_is_array(usual) ? json_array_get(usual, 0) : usual;
    bool unset = json_is_number(number) && row->low < row->high && json_number_value(number) < row->low;
    if (usual && !unset && !json_is_null(usual) && !json_is_null(json_array_get(usual, 0)))
        json_object_set(about, "default", usual);
    json_decref(usual);
    return about;
}

static json_t *describe_object(const field *table, const void *defaults) {
    json_t *properties = json_object(), *required = json_array();
    for (const field *row = table; row->key; row++) {
        json_object_set_new(properties, row->key, describe_field(row, defaults));
        if (row->required)
            json_array_append_new(required, json_string(row->key));
    }
    return json_pack("{ss sb so so}", "type", "object", "additionalProperties", false, "required", required,
                     "properties", properties);
}

static json_t *describe_verb(scene_verb verb) {
    scene_action defaults = scene_default_action(verb, 0);
    json_t *keys = json_pack("{ss}", "description", verb_help(verb));
    json_object_update_new(keys, describe_object(verb_fields(verb), &defaults));
    for (const field *row = action_fields; row->key; row++)
        json_object_set_new(json_object_get(keys, "properties"), row->key, json_true());
    return json_pack("{s{s[s] s{s{ss}}} so}", "if", "required", "do", "properties", "do", "const",
                     scene_verb_name(verb), "then", keys);
}

static json_t *describe_action(void) {
    json_t *action = describe_object(action_fields, NULL), *verbs = json_array();
    for (scene_verb verb = 0; verb < SCENE_VERB_COUNT; verb++)
        json_array_append_new(verbs, describe_verb(verb));
    json_object_del(action, "additionalProperties"); /* each verb says which */
    json_object_set_new(action, "allOf", verbs);
    return action;
}

char *scene_schema(void) {
    scene whole = scene_default();
    scene_obstacle obstacle = scene_default_obstacle();
    scene_character character = scene_default_character(NULL);
    json_t *schema =
        json_pack("{ss ss ss}", "$schema", "http://json-schema.org/draft-07/schema#", "title", "Flinch scene",
                  "description", "Characters, obstacles and timed actions, for flinch run");
    json_object_update_new(schema, describe_object(scene_fields, &whole));
    json_object_set_new(schema, "definitions",
                        json_pack("{so so so}", "obstacle", describe_object(obstacle_fields, &obstacle),
                                  "character", describe_object(character_fields, &character), "action",
                                  describe_action()));
    char *text = pretty_text(schema);
    json_decref(schema);
    return text;
}
