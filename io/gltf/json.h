/* A read-only index over JSON text. Most of an animated glTF is thousands of tiny objects, and building
 * jansson's tree of them takes longer than all the rest of a load. So only the structure is scanned here,
 * into one allocation; jansson decodes the reals and the strings that are not plain ASCII, and explains any
 * error. */
#ifndef FLINCH_IO_JSON_H
#define FLINCH_IO_JSON_H

#include "model/loader.h"

#define JSON_MAX_NESTING 256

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
    uint32_t length; /* of a word, list or object */
    json_kind kind;
} json;

/* In scratch memory; NULL on failure. */
const json *flinch_json_index(loader *load, bytes text);

/* All that follow take NULL, and a value of the wrong kind, as an empty one. */
const json *flinch_json_member(const json *object, const char *key);
/* NaN for what is not a number. */
double flinch_json_number(const json *value);
/* Whether they are written alike. The work is accounted for. */
bool flinch_json_same(loader *load, const json *a, const json *b);

static inline const json *member(const json *object, const char *key) {
    return flinch_json_member(object, key);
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
