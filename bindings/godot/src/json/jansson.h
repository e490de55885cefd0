/* What Flinch's profile reader asks of jansson, on Godot's JSON parser, so that the add-on links no library
 * beside Godot. Documents are temporaries. */
#ifndef FLINCH_GODOT_JANSSON_H
#define FLINCH_GODOT_JANSSON_H

#include <stdbool.h>
#include <stddef.h>

#define JSON_REJECT_DUPLICATES 1
#define JSON_DECODE_INT_AS_REAL 2

typedef enum json_type {
    JSON_OBJECT,
    JSON_ARRAY,
    JSON_STRING,
    JSON_INTEGER,
    JSON_REAL,
    JSON_TRUE,
    JSON_FALSE,
    JSON_NULL
} json_type;

typedef struct json_t {
    json_type type;
    const char *key; /* in its parent, if that is an object */
    const char *text;
    double number;
    struct json_t *items;
    size_t count;
} json_t;

typedef struct json_error_t {
    int line, column, position;
    const char *text;
} json_error_t;

enum json_error_code {
    json_error_invalid_syntax,
    json_error_invalid_utf8
};

json_t *json_loadb(const char *text, size_t size, size_t flags, json_error_t *error);
json_t *json_object_get(const json_t *object, const char *key);
json_t *json_array_get(const json_t *array, size_t index);
void *json_object_iter(const json_t *object);
void *json_object_iter_next(const json_t *object, void *member);

#define json_is(value, wanted) ((value) && (value)->type == (wanted))
#define json_is_object(value) json_is(value, JSON_OBJECT)
#define json_is_array(value) json_is(value, JSON_ARRAY)
#define json_is_string(value) json_is(value, JSON_STRING)
#define json_is_number(value) json_is(value, JSON_REAL)
#define json_is_true(value) json_is(value, JSON_TRUE)
#define json_is_boolean(value) (json_is_true(value) || json_is(value, JSON_FALSE))
#define json_is_null(value) json_is(value, JSON_NULL)
#define json_typeof(value) ((value)->type)
#define json_array_size(value) ((value)->count)
#define json_object_size(value) ((value)->count)
#define json_number_value(value) ((value)->number)
#define json_string_value(value) ((value)->text)
#define json_object_iter_key(member) ((member) ? ((json_t *)(member))->key : NULL)
#define json_error_code(error) ((void)(error), json_error_invalid_syntax)
#define json_decref(value) ((void)(value))

#endif
