/* Flinch's values as JSON. What is not finite becomes null. */
#ifndef FLINCH_APP_VALUES_H
#define FLINCH_APP_VALUES_H

#include "base/maths.h"

#include <jansson.h>

static inline json_t *number_json(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static inline json_t *point_json(dvec3 p) {
    return json_pack("[ooo]", number_json(p.x), number_json(p.y), number_json(p.z));
}

static inline json_t *vector_json(vec3 v) {
    return point_json(dv3((double)v.x, (double)v.y, (double)v.z));
}

/* Writes one line, and releases `value`. NULL, as jansson gives when it is out of memory, fails. */
static inline bool print_json_line(FILE *stream, json_t *value) {
    bool written = value && json_dumpf(value, stream, 0) == 0 && fputc('\n', stream) != EOF;
    json_decref(value);
    return written;
}

#endif
