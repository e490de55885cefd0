/* Reading JSON that people write, with errors that name the file, the key and the cause. Header-only, so that
 * the app can use it too.
 *
 * Only the first failure is kept, and after it every function does nothing, so a reader checks once at its
 * end. A getter leaves its result alone, and gives false, if the key is absent. */
#ifndef FLINCH_JSON_READING_H
#define FLINCH_JSON_READING_H

#include "base/error.h"
#include "base/spelling.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define NODE_PATH_SIZE 200

/* Start it as `{.file = path}`. */
typedef struct json_reader {
    const char *file;
    flinch_error error;
} json_reader;

/* A value and the way to it. It must not outlive its parent. */
typedef struct node {
    json_reader *reader;
    json_t *value; /* NULL if absent */
    const struct node *parent;
    const char *key; /* NULL in an array */
    size_t index;
} node;

static inline bool reader_failed(const json_reader *reader) {
    return reader->error.status != FLINCH_OK;
}

static inline node node_root(json_reader *reader, json_t *value) {
    return (node){reader, value, NULL, NULL, 0};
}

static inline node node_member(const node *object, const char *key) {
    return (node){object->reader, json_object_get(object->value, key), object, key, 0};
}

static inline node node_item(const node *array, size_t index) {
    return (node){array->reader, json_array_get(array->value, index), array, NULL, index};
}

static inline bool node_present(node at) {
    return at.value && !reader_failed(at.reader);
}

/* Appends, for instance, "montages.combo.segments[0]". */
static inline void node_path(const node *at, char path[NODE_PATH_SIZE]) {
    if (!at->parent)
        return;
    node_path(at->parent, path);
    size_t used = strlen(path);
    if (at->key)
        (void)snprintf(path + used, NODE_PATH_SIZE - used, "%s%.64s", used ? "." : "", at->key);
    else
        (void)snprintf(path + used, NODE_PATH_SIZE - used, "[%zu]", at->index);
}

PRINTF_LIKE(3, 4)
static inline void node_refuse(node at, flinch_status status, const char *format, ...) {
    if (reader_failed(at.reader))
        return;
    char path[NODE_PATH_SIZE] = "", cause[sizeof at.reader->error.message];
    node_path(&at, path);
    va_list values;
    va_start(values, format);
    (void)vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    const char *file = at.reader->file; /* of a long path, the end says most */
    size_t cut = strlen(file) > NODE_PATH_SIZE ? strlen(file) - NODE_PATH_SIZE : 0;
    error_write(&at.reader->error, status, "%s%s: %s%s%s", cut ? "..." : "", file + cut, path,
                *path ? ": " : "", cause);
}

/* Whether the value is present and `fits`. `wanted` is, for instance, "a number". */
static inline bool node_is(node at, bool fits, const char *wanted) {
    static const char *const types[] = {"an object", "a list", "a string", "a number",
                                        "a number",  "true",   "false",    "null"};
    if (node_present(at) && !fits)
        node_refuse(at, FLINCH_BAD_FILE, "must be %s, not %s", wanted, types[json_typeof(at.value)]);
    return node_present(at);
}

/* Gives the node back, having refused it if it is absent. */
static inline node node_required(node at) {
    if (!at.value)
        node_refuse(at, FLINCH_BAD_FILE, "is missing");
    return at;
}

/* The index of `name` among `names`, which end with NULL. If it is not there, refuses it as an unknown `what`
 * and gives FLINCH_NONE. */
static inline int32_t node_find(node at, const char *what, const char *name, const char *const *names) {
    for (int32_t i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    spelling search = {.wanted = name, .nearest = NULL};
    for (int32_t i = 0; names[i]; i++)
        spelling_offer(&search, names[i]);
    node_refuse(at, FLINCH_BAD_FILE, "unknown %s \"%.64s\"; the nearest is \"%s\"", what, name,
                search.nearest ? search.nearest : "");
    return FLINCH_NONE;
}

/* An object with no keys but `keys`, which end with NULL. */
static inline bool node_object(node at, const char *const *keys) {
    if (!node_is(at, json_is_object(at.value), "an object"))
        return false;
    for (void *i = json_object_iter(at.value); i; i = json_object_iter_next(at.value, i))
        if (node_find(at, "key", json_object_iter_key(i), keys) == FLINCH_NONE)
            return false;
    return true;
}

static inline int32_t node_count(node at, size_t count, int32_t limit) {
    if (count > (size_t)limit)
        node_refuse(at, FLINCH_OVER_LIMIT, "has %zu entries; the limit is %d", count, limit);
    return node_present(at) ? (int32_t)count : 0;
}

/* The length of a list, or of an object whose keys are names; 0 if it is absent or refused. */
static inline int32_t node_list(node at, int32_t limit) {
    return node_is(at, json_is_array(at.value), "a list") ? node_count(at, json_array_size(at.value), limit)
                                                          : 0;
}

static inline int32_t node_map(node at, int32_t limit) {
    return node_is(at, json_is_object(at.value), "an object")
               ? node_count(at, json_object_size(at.value), limit)
               : 0;
}

/* A list of exactly `count`. */
static inline bool node_tuple(node at, size_t count) {
    if (node_is(at, json_is_array(at.value), "a list") && json_array_size(at.value) != count)
        node_refuse(at, FLINCH_BAD_FILE, "must have %zu entries, not %zu", count, json_array_size(at.value));
    return node_present(at);
}

static inline bool node_double(node at, double low, double high, double *result) {
    if (!node_is(at, json_is_number(at.value), "a number"))
        return false;
    double value = json_number_value(at.value);
    if (value >= low && value <= high) {
        *result = value;
        return true;
    }
    node_refuse(at, FLINCH_OUT_OF_RANGE, "is %.9g, and must be from %.7g to %.7g", value, low, high);
    return false;
}

static inline bool node_float(node at, double low, double high, float *result) {
    double value;
    if (!node_double(at, low, high, &value))
        return false;
    *result = (float)value;
    return true;
}

static inline bool node_int(node at, int32_t low, int32_t high, int32_t *result) {
    double value;
    if (!node_double(at, low, high, &value))
        return false;
    if (value == floor(value))
        *result = (int32_t)value;
    else
        node_refuse(at, FLINCH_OUT_OF_RANGE, "is %.9g, and must be a whole number", value);
    return node_present(at);
}

static inline bool node_bool(node at, bool *result) {
    if (!node_is(at, json_is_boolean(at.value), "true or false"))
        return false;
    *result = json_is_true(at.value);
    return true;
}

/* The result lives as long as the document does. */
static inline bool node_string(node at, const char **result) {
    if (!node_is(at, json_is_string(at.value), "a string"))
        return false;
    *result = json_string_value(at.value);
    return true;
}

/* One of `names`, which end with NULL, as its index. */
static inline bool node_choice(node at, const char *const *names, int32_t *result) {
    const char *name;
    int32_t index = node_string(at, &name) ? node_find(at, "value", name, names) : FLINCH_NONE;
    if (index != FLINCH_NONE)
        *result = index;
    return index != FLINCH_NONE;
}

/* To be asked before the keys are, since a newer file may well have others. */
static inline void node_version(const node *root, int32_t newest) {
    node at = node_member(root, "version");
    int32_t version = newest;
    if (node_int(at, 1, INT32_MAX, &version) && version > newest)
        node_refuse(at, FLINCH_UNSUPPORTED, "is %d, and this Flinch reads up to version %d", version, newest);
}

static inline bool reader_fits(json_reader *reader, uint64_t size, size_t limit) {
    if (size > limit)
        node_refuse(node_root(reader, NULL), FLINCH_OVER_LIMIT, "it is over the limit of %zu MiB",
                    limit >> 20);
    return size <= limit;
}

/* What to do about the slips that people make most; jansson says only what it expected. */
static inline const char *syntax_advice(const char *text, const json_error_t *cause) {
    size_t end = (size_t)cause->position;
    char last = end > 0 ? text[--end] : ' ';
    while (end > 0 && strchr(" \t\r\n", text[end - 1]))
        end--;
    if (json_error_code(cause) == json_error_invalid_utf8)
        return "; save the file as UTF-8";
    if (strstr(cause->text, "invalid escape") == cause->text)
        return "; in a path, write / or \\\\";
    if ((last == '}' || last == ']') && end > 0 && text[end - 1] == ',')
        return "; remove the comma before it";
    return last == '/' || last == '#' ? "; JSON has no comments" : last == '\'' ? "; use double quotes" : "";
}

/* Gives a document for json_decref, or NULL. Every number in it is a real. */
static inline json_t *reader_parse(json_reader *reader, const char *text, size_t size, size_t limit) {
    if (!reader_fits(reader, size, limit))
        return NULL;
    if (size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0)) {
        node_refuse(node_root(reader, NULL), FLINCH_BAD_FILE, "it is UTF-16; save it as UTF-8");
        return NULL;
    }
    if (size == 0) {
        node_refuse(node_root(reader, NULL), FLINCH_BAD_FILE, "it is empty");
        return NULL;
    }
    size_t mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_error_t cause;
    json_t *document =
        json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &cause);
    if (!document)
        node_refuse(node_root(reader, NULL), FLINCH_BAD_FILE, "line %d, column %d: %s%s", cause.line,
                    cause.column, cause.text, syntax_advice(text + mark, &cause));
    return document;
}

/* The same, from the reader's file. */
static inline json_t *reader_load(json_reader *reader, size_t limit) {
    struct stat about;
    const char *cause = stat(reader->file, &about) != 0 ? strerror(errno)
                        : S_ISREG(about.st_mode)        ? NULL
                                                        : "it is not an ordinary file";
    FILE *stream = cause ? NULL : fopen(reader->file, "rb");
    if (!stream) {
        node_refuse(node_root(reader, NULL), FLINCH_CANNOT_READ, "%s", cause ? cause : strerror(errno));
        return NULL;
    }
    char *text =
        reader_fits(reader, (uint64_t)about.st_size, limit) ? malloc((size_t)about.st_size + 1) : NULL;
    size_t size = text ? fread(text, 1, (size_t)about.st_size, stream) : 0;
    if (!text || ferror(stream))
        node_refuse(node_root(reader, NULL), text ? FLINCH_CANNOT_READ : FLINCH_OUT_OF_MEMORY, "%s",
                    strerror(errno));
    json_t *document = reader_failed(reader) ? NULL : reader_parse(reader, text, size, limit);
    free(text);
    (void)fclose(stream);
    return document;
}

#endif
