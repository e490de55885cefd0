#include "scene/fields.h"

#include "base/error.h"
#include "base/spelling.h"
#include "scene/values.h"

#include <stdlib.h>
#include <string.h>

static flinch_status read_number(const json_t *value, const field *row, double *number, flinch_error *error) {
    if (!json_is_number(value))
        return FAIL(error, FLINCH_BAD_FILE, ".%s: must be a number%s", row->key, json_is_string(value) ? ", without quotes" : "");
    *number = json_number_value(value);
    if (row->low < row->high && (*number < row->low || *number > row->high))
        return FAIL(error, FLINCH_OUT_OF_RANGE, ".%s: %.10g is not from %.10g to %.10g", row->key, *number, row->low, row->high);
    if (row->type == FIELD_INT && *number != floor(*number))
        return FAIL(error, FLINCH_BAD_FILE, ".%s: must be a whole number", row->key);
    return FLINCH_OK;
}

static flinch_status read_numbers(const json_t *value, const field *row, double numbers[4], flinch_error *error) {
    if (row->type == FIELD_SCALE && !json_is_array(value)) {
        TRY(read_number(value, row, numbers, error));
        numbers[1] = numbers[2] = numbers[0];
        return FLINCH_OK;
    }
    size_t count = json_array_size(value);
    if (count != 3 && !(row->type == FIELD_ROTATION && count == 4))
        return FAIL(error, FLINCH_BAD_FILE, ".%s: must be a list of three numbers%s", row->key,
                    row->type == FIELD_ROTATION ? " (degrees) or four (a quaternion)" : "");
    for (size_t i = 0; i < count; i++)
        TRY(read_number(json_array_get(value, i), row, &numbers[i], error));
    return FLINCH_OK;
}

static flinch_status read_vector(const json_t *value, const field *row, void *into, flinch_error *error) {
    double n[4] = {0};
    TRY(read_numbers(value, row, n, error));
    double largest = fmax(fabs(n[0]), fmax(fabs(n[1]), fabs(n[2])));
    bool extreme = row->type == FIELD_DIRECTION && largest > 0 && (largest < 1e-3 || largest > 1e3);
    double unit = extreme ? largest : 1;
    vec3 v = v3((float)(n[0] / unit), (float)(n[1] / unit), (float)(n[2] / unit));
    if (row->type == FIELD_POINT) {
        *(dvec3 *)into = dv3(n[0], n[1], n[2]);
    } else if (row->type != FIELD_ROTATION) {
        *(vec3 *)into = v;
    } else if (json_array_size(value) == 3) {
        *(quat *)into = quat_mul(quat_about(v3(0, 0, 1), radians(v.z)),
                                 quat_mul(quat_about(v3(0, 1, 0), radians(v.y)), quat_about(v3(1, 0, 0), radians(v.x))));
    } else {
        quat q = quat_of(v.x, v.y, v.z, (float)n[3]);
        if (quat_dot(q, q) < 1e-12f)
            return FAIL(error, FLINCH_OUT_OF_RANGE, ".%s: a quaternion cannot be zero", row->key);
        *(quat *)into = fabsf(quat_dot(q, q) - 1) < 1e-6f ? q : quat_unit(q);
    }
    return FLINCH_OK;
}

static flinch_status read_text(const json_t *value, const field *row, void *into, flinch_error *error) {
    const char *text = json_string_value(value);
    if (!text && !(row->nullable && json_is_null(value)))
        return FAIL(error, FLINCH_BAD_FILE, ".%s: must be a string%s", row->key, row->nullable ? " or null" : "");
    if (row->type == FIELD_TEXT) {
        *(const char **)into = text;
        return FLINCH_OK;
    }
    spelling search = {.wanted = text ? text : ""};
    for (int i = 0; row->choices(i); i++) {
        if (strcmp(row->choices(i), search.wanted) == 0) {
            memcpy(into, &i, sizeof i);
            return FLINCH_OK;
        }
        spelling_offer(&search, row->choices(i));
    }
    return FAIL(error, FLINCH_BAD_FILE, ".%s: unknown value \"%.100s\"; the nearest is \"%s\"", row->key, search.wanted, search.nearest);
}

static flinch_status read_scalar(const json_t *value, const field *row, void *into, flinch_error *error) {
    double number;
    TRY(read_number(value, row, &number, error));
    if (row->type == FIELD_INT)
        *(int32_t *)into = (int32_t)number;
    else if (row->type == FIELD_FLOAT)
        *(float *)into = (float)number;
    else
        *(double *)into = number;
    return FLINCH_OK;
}

flinch_status field_read(const json_t *object, const field *row, void *into, flinch_error *error) {
    if (!json_is_object(object))
        return FAIL(error, FLINCH_BAD_FILE, ": must be an object, in { }");
    const json_t *value = json_object_get(object, row->key);
    if (!value)
        return row->required ? FAIL(error, FLINCH_BAD_FILE, ": the key \"%s\" is missing", row->key) : FLINCH_OK;
    into = (char *)into + row->offset;
    switch (row->type) {
    case FIELD_OTHER:
        return FLINCH_OK;
    case FIELD_BOOL:
        *(bool *)into = json_is_true(value);
        return json_is_boolean(value) ? FLINCH_OK : FAIL(error, FLINCH_BAD_FILE, ".%s: must be true or false", row->key);
    case FIELD_INT:
    case FIELD_FLOAT:
    case FIELD_DOUBLE:
        return read_scalar(value, row, into, error);
    case FIELD_TEXT:
    case FIELD_CHOICE:
        return read_text(value, row, into, error);
    default:
        return read_vector(value, row, into, error);
    }
}

static bool has_key(const field *table, const char *key) {
    for (; table && table->key; table++)
        if (strcmp(table->key, key) == 0)
            return true;
    return false;
}

flinch_status fields_read(json_t *object, const field *table, const field *more, void *into, flinch_error *error) {
    const field *tables[] = {table, more};
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        spelling search = {.wanted = json_object_iter_key(at)};
        if (has_key(table, search.wanted) || has_key(more, search.wanted))
            continue;
        for (int i = 0; i < 2; i++)
            for (const field *row = tables[i]; row && row->key; row++)
                spelling_offer(&search, row->key);
        return FAIL(error, FLINCH_BAD_FILE, ": unknown key \"%.100s\"; the nearest is \"%s\"", search.wanted, search.nearest);
    }
    for (int i = 0; i < 2; i++)
        for (const field *row = tables[i]; row && row->key; row++)
            TRY(field_read(object, row, into, error));
    return FLINCH_OK;
}

/* With the fewest digits that read back as the same float, so that 0.1 is not written as 0.100000001. */
static json_t *float_json(float value) {
    char text[32];
    for (int digits = 6; digits <= 9; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, (double)value);
        if ((float)strtod(text, NULL) == value)
            break;
    }
    return number_json(strtod(text, NULL));
}

static json_t *floats_json(const float *values, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, float_json(values[i]));
    return list;
}

static json_t *field_json(const field *row, const void *owner) {
    const void *from = (const char *)owner + row->offset;
    switch (row->type) {
    case FIELD_BOOL:
        return json_boolean(*(const bool *)from);
    case FIELD_INT:
        return json_integer(*(const int32_t *)from);
    case FIELD_FLOAT:
        return float_json(*(const float *)from);
    case FIELD_DOUBLE:
        return number_json(*(const double *)from);
    case FIELD_TEXT:
        return json_pack("s?", *(const char *const *)from);
    case FIELD_CHOICE:
        return json_string(row->choices(*(const int *)from));
    case FIELD_POINT:
        return point_json(*(const dvec3 *)from);
    default:
        return floats_json(from, row->type == FIELD_ROTATION ? 4 : 3);
    }
}

bool fields_write(json_t *object, const field *table, const void *from, const void *defaults) {
    for (const field *row = table; row->key; row++) {
        if (row->type == FIELD_OTHER)
            continue;
        json_t *value = field_json(row, from), *usual = field_json(row, defaults);
        bool written = (!row->required && json_equal(value, usual)) || json_object_set(object, row->key, value) == 0;
        json_decref(value);
        json_decref(usual);
        if (!written)
            return false;
    }
    return true;
}
