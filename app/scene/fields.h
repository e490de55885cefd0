/* Tables that map JSON keys to the fields of a struct. One table both reads and writes. */
#ifndef FLINCH_APP_FIELDS_H
#define FLINCH_APP_FIELDS_H

#include "scene/scene.h"

#include "json/reading.h"

typedef enum field_type {
    FIELD_OTHER, /* a known key that the caller handles */
    FIELD_BOOL,
    FIELD_INT,
    FIELD_FLOAT,
    FIELD_DOUBLE,
    FIELD_TEXT,      /* borrowed from the JSON */
    FIELD_NAMES,     /* FLINCH_MAX_DROPS of those, NULL after the last */
    FIELD_CHOICE,    /* an enum, by one of `choices` */
    FIELD_VECTOR,    /* a flinch_vec3 */
    FIELD_DIRECTION, /* the same, of which only the direction counts */
    FIELD_SCALE,     /* the same, or one number for all three */
    FIELD_POINT,     /* a flinch_dvec3 */
    FIELD_ROTATION   /* a flinch_quat, from x, y, z, w or from degrees about X, Y and Z */
} field_type;

/* A table ends with a NULL key. */
typedef struct field {
    const char *key;
    const char *help; /* for the schema */
    field_type type;
    size_t offset;
    double low, high; /* of a number or of each component; equal for no bounds */
    bool required;
    bool nullable;                     /* null is allowed, and keeps the default */
    const char *(*choices)(int value); /* NULL past the last */
} field;

extern const field scene_fields[], obstacle_fields[], character_fields[], action_fields[];
/* The keys that an action has beside action_fields, and what it does. */
const field *verb_fields(scene_verb verb);
const char *verb_help(scene_verb verb);

/* Reads the keys of `table` and of `more`, which may be NULL, and refuses any other. */
void fields_read(const node *object, const field *table, const field *more, void *into);
void field_read(const node *object, const field *row, void *into);

json_t *field_json(const field *row, const void *owner);
/* Adds the keys that are required or differ from `defaults`. Returns false if it could not. */
bool fields_write(json_t *object, const field *table, const void *from, const void *defaults);

#endif
