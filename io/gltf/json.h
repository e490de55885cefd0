/* A read-only index over JSON text. Most of an animated glTF is thousands of tiny objects, and building
 * jansson's tree of them takes longer than all the rest of a load. So only the structure is scanned here,
 * into one allocation; jansson decodes the reals and the strings that are not plain ASCII, and explains any
 * error. */
#ifndef FLINCH_IO_JSON_H
#define FLINCH_IO_JSON_H

#include "model/loader.h"

#define JSON_MAX_NESTING 256
/* An object with more members than this is sorted, so that no look-up is slow. */
#define JSON_SHORT_OBJECT 16

typedef enum json_kind {
    JSON_KIND_WORD, /* a number, true, false or null, still as text */
    JSON_KIND_TEXT,
    JSON_KIND_LIST,
    JSON_KIND_OBJECT
} json_kind;

typedef struct json {
    const char *key; /* of a member */
    union {
        const char *text;
        const struct json *items;
    };
    uint32_t length;     /* of a word, list or object */
    uint16_t key_length; /* at most UINT16_MAX, whatever the key's */
    uint8_t kind;        /* a json_kind */
} json;

/* NULL on failure. */
const json *flinch_json_index(loader *load, bytes text, arena *memory);

const json *flinch_json_sorted_member(const json *object, const char *key);

/* All that follow take NULL, and a value of the wrong kind, as an empty one. */
/* NaN for what is not a number. */
double flinch_json_number(const json *value);
/* Whether they are written alike. The work is accounted for. */
bool flinch_json_same(loader *load, const json *a, const json *b);

/* Of repeated keys, the last counts. Inline, so that a literal key is compared as a few integers. */
static inline const json *member(const json *object, const char *key) {
    if (!object || object->kind != JSON_KIND_OBJECT)
        return NULL;
    if (object->length > JSON_SHORT_OBJECT)
        return flinch_json_sorted_member(object, key);
    size_t length = strlen(key);
    for (const json *item = object->items + object->length; item > object->items;)
        if ((--item)->key_length == length && memcmp(item->key, key, length) == 0)
            return item;
    return NULL;
}

static inline size_t list_length(const json *list) {
    return list && list->kind == JSON_KIND_LIST ? list->length : 0;
}

static inline const json *list_item(const json *list, size_t index) {
    return index < list_length(list) ? &list->items[index] : NULL;
}

static inline const char *as_text(const json *value) {
    return value && value->kind == JSON_KIND_TEXT ? value->text : NULL;
}

static inline bool is_true(const json *value) {
    return value && value->kind == JSON_KIND_WORD && value->length == 4 &&
           memcmp(value->text, "true", 4) == 0;
}

#endif
