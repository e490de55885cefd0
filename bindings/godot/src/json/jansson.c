#include "jansson.h"

#include "api.h"

#include <string.h>

static json_t convert(gd_variant value) {
    switch (gd_type_of(value)) {
    case GD(BOOL):
        return (json_t){.type = gd_as_bool(value) ? JSON_TRUE : JSON_FALSE};
    case GD(FLOAT):
        return (json_t){.type = JSON_REAL, .number = *(double *)gd_unwrap(GD(FLOAT), value)};
    case GD(STRING):
        return (json_t){.type = JSON_STRING, .text = gd_as_text(value)};
    case GD(ARRAY):
    case GD(DICTIONARY):
        break;
    default:
        return (json_t){.type = JSON_NULL};
    }
    gd_container *whole = gd_unwrap(gd_type_of(value), value);
    gd_container *keys = gd_type_of(value) == GD(DICTIONARY) ? Dictionary_keys(whole) : NULL;
    gd_container *items = keys ? Dictionary_values(whole) : whole;
    int32_t count = gd_count(items);
    json_t made = {
        .type = keys ? JSON_OBJECT : JSON_ARRAY, .items = GD_SCRATCH(json_t, count), .count = (size_t)count};
    for (int32_t i = 0; i < count; i++) {
        made.items[i] = convert(gd_item(items, i));
        made.items[i].key = keys ? gd_as_text(gd_item(keys, i)) : NULL;
    }
    return made;
}

json_t *json_loadb(const char *text, size_t size, size_t flags, json_error_t *error) {
    (void)flags;
    gd_object parser = gd_as_object(ClassDB_instantiate("JSON"));
    if (JSON_parse(parser, gd_format("%.*s", (int)size, text), false) != Global_OK) {
        *error = (json_error_t){.line = (int)JSON_get_error_line(parser) + 1,
                                .text = JSON_get_error_message(parser)};
        return NULL;
    }
    json_t *document = GD_SCRATCH(json_t, 1);
    *document = convert(JSON_get_data(parser));
    return document;
}

json_t *json_object_get(const json_t *object, const char *key) {
    for (size_t i = 0; json_is_object(object) && i < object->count; i++)
        if (strcmp(object->items[i].key, key) == 0)
            return &object->items[i];
    return NULL;
}

json_t *json_array_get(const json_t *array, size_t index) {
    return json_is_array(array) && index < array->count ? &array->items[index] : NULL;
}

void *json_object_iter(const json_t *object) {
    return json_is_object(object) && object->count ? object->items : NULL;
}

void *json_object_iter_next(const json_t *object, void *member) {
    return member && (json_t *)member + 1 < object->items + object->count ? (json_t *)member + 1 : NULL;
}
