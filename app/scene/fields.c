#include "scene/fields.h"

#include "scene/values.h"
#include "json/writing.h"

#define MOST_NAMES 32 /* keys of an object, or choices of a key */

static bool read_number(node at, const field *row, double *number) {
    bool bounded = row->low < row->high;
    return node_double(at, bounded ? row->low : -DBL_MAX, bounded ? row->high : DBL_MAX, number);
}

/* Returns how many there are, or 0. */
static size_t read_numbers(node at, const field *row, double numbers[4]) {
    if (row->type == FIELD_SCALE && !json_is_array(at.value)) {
        bool read = read_number(at, row, numbers);
        numbers[1] = numbers[2] = numbers[0];
        return read ? 3 : 0;
    }
    size_t count = row->type == FIELD_ROTATION && json_array_size(at.value) == 4 ? 4 : 3;
    node_tuple(at, count);
    for (size_t i = 0; i < count; i++)
        read_number(node_item(&at, i), row, &numbers[i]);
    return node_present(at) ? count : 0;
}

static quat rotation_of_degrees(vec3 degrees) {
    quat x = quat_about(v3(1, 0, 0), radians(degrees.x)), y = quat_about(v3(0, 1, 0), radians(degrees.y));
    return quat_mul(quat_about(v3(0, 0, 1), radians(degrees.z)), quat_mul(y, x));
}

static void read_quaternion(node at, quat given, quat *into) {
    if (quat_dot(given, given) < 1e-12f)
        node_refuse(at, FLINCH_OUT_OF_RANGE, "a quaternion cannot be zero");
    else
        *into = fabsf(quat_dot(given, given) - 1) < 1e-6f ? given : quat_unit(given);
}

static void read_vector(node at, const field *row, void *into) {
    double n[4] = {0};
    size_t count = read_numbers(at, row, n);
    if (count == 0)
        return;
    /* A direction may have any length, even one that a float cannot hold. */
    double largest = fmax(fabs(n[0]), fmax(fabs(n[1]), fabs(n[2])));
    bool extreme = row->type == FIELD_DIRECTION && largest > 0 && (largest < 1e-3 || largest > 1e3);
    double unit = extreme ? largest : 1;
    vec3 v = v3((float)(n[0] / unit), (float)(n[1] / unit), (float)(n[2] / unit));
    if (row->type == FIELD_POINT)
        *(dvec3 *)into = dv3(n[0], n[1], n[2]);
    else if (row->type != FIELD_ROTATION)
        *(vec3 *)into = v;
    else if (count == 3)
        *(quat *)into = rotation_of_degrees(v);
    else
        read_quaternion(at, quat_of(v.x, v.y, v.z, (float)n[3]), into);
}

static void read_choice(node at, const field *row, void *into) {
    const char *names[MOST_NAMES + 1] = {0};
    for (int i = 0; i < MOST_NAMES; i++)
        names[i] = row->choices(i);
    int32_t choice;
    if (node_choice(at, names, &choice))
        memcpy(into, &choice, sizeof choice);
}

void field_read(const node *object, const field *row, void *into) {
    node at = node_member(object, row->key);
    if (!node_present(row->required ? node_required(at) : at) || (row->nullable && json_is_null(at.value)))
        return;
    into = (char *)into + row->offset;
    double number;
    switch (row->type) {
    case FIELD_OTHER:
        break;
    case FIELD_BOOL:
        node_bool(at, into);
        break;
    case FIELD_INT:
        node_int(at, (int32_t)row->low, (int32_t)row->high, into);
        break;
    case FIELD_FLOAT:
        if (read_number(at, row, &number))
            *(float *)into = (float)number;
        break;
    case FIELD_DOUBLE:
        read_number(at, row, into);
        break;
    case FIELD_TEXT:
        node_string(at, into);
        break;
    case FIELD_NAMES:
        for (int32_t i = node_list(at, FLINCH_MAX_DROPS) - 1; i >= 0; i--)
            node_string(node_item(&at, (size_t)i), (const char **)into + i);
        break;
    case FIELD_CHOICE:
        read_choice(at, row, into);
        break;
    default:
        read_vector(at, row, into);
    }
}

void fields_read(const node *object, const field *table, const field *more, void *into) {
    const field *tables[] = {table, more}, *rows[MOST_NAMES];
    const char *keys[MOST_NAMES + 1] = {0};
    int count = 0;
    for (int i = 0; i < 2; i++)
        for (const field *row = tables[i]; row && row->key && count < MOST_NAMES; row++, count++) {
            rows[count] = row;
            keys[count] = row->key;
        }
    if (node_object(*object, keys))
        for (int i = 0; i < count; i++)
            field_read(object, rows[i], into);
}

/* JSON has no infinity, but a number too large for a float reads back as one. */
static json_t *float_json(float value) {
    return number_json(isinf(value) ? copysign(DBL_MAX, (double)value) : shortest_for_float(value, 1));
}

static json_t *floats_json(const float *values, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, float_json(values[i]));
    return list;
}

static json_t *scale_json(const float *scale) {
    return scale[0] == scale[1] && scale[1] == scale[2] ? float_json(*scale) : floats_json(scale, 3);
}

static json_t *names_json(const char *const *names) {
    json_t *list = json_array();
    for (int i = 0; i < FLINCH_MAX_DROPS && names[i]; i++)
        json_array_append_new(list, json_string(names[i]));
    return list;
}

json_t *field_json(const field *row, const void *owner) {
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
    case FIELD_NAMES:
        return names_json(from);
    case FIELD_CHOICE:
        return json_string(row->choices(*(const int *)from));
    case FIELD_POINT:
        return point_json(*(const dvec3 *)from);
    case FIELD_SCALE:
        return scale_json(from);
    default:
        return floats_json(from, row->type == FIELD_ROTATION ? 4 : 3);
    }
}

bool fields_write(json_t *object, const field *table, const void *from, const void *defaults) {
    for (const field *row = table; row->key; row++) {
        if (row->type == FIELD_OTHER)
            continue;
        json_t *value = field_json(row, from), *usual = field_json(row, defaults);
        bool written =
            (!row->required && json_equal(value, usual)) || json_object_set(object, row->key, value) == 0;
        json_decref(value);
        json_decref(usual);
        if (!written)
            return false;
    }
    return true;
}
