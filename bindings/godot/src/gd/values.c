/* Text, variants and containers. */
#include "api.h"

#include <string.h>

void *gd_text(gd_type type, const char *utf8) {
    if (type == GD(NODE_PATH))
        return gd_unwrap(type, gd_string(utf8));
    void *text = gd_cell(type);
    (type == GD(STRING) ? gd.string_new_with_utf8_chars : gd.string_name_new_with_utf8_chars)(text, utf8);
    return text;
}

const char *gd_utf8(gd_type type, const void *text) {
    const void *string = type == GD(STRING) ? text : gd_unwrap(GD(STRING), gd_wrap(type, text));
    GDExtensionInt length = gd.string_to_utf8_chars(string, NULL, 0);
    char *utf8 = GD_SCRATCH(char, length + 1);
    gd.string_to_utf8_chars(string, utf8, length);
    return utf8;
}

char *gd_format(const char *format, ...) {
    va_list values, again;
    va_start(values, format);
    va_copy(again, values);
    size_t size = (size_t)max_i(vsnprintf(NULL, 0, format, values), 0) + 1;
    char *text = GD_SCRATCH(char, size);
    (void)vsnprintf(text, size, format, again);
    va_end(again);
    va_end(values);
    return text;
}

gd_variant gd_wrap(gd_type type, const void *value) {
    gd_variant made;
    gd.wrap[type](&made, (void *)value);
    return gd_adopt(made);
}

void *gd_unwrap(gd_type type, gd_variant value) {
    void *cell = gd_cell(type);
    gd.unwrap[type](cell, &value);
    return cell;
}

gd_variant gd_construct(gd_type type, const gd_variant *arguments, int32_t count) {
    const void *pointers[4] = {NULL};
    assert(count <= COUNT_OF(pointers));
    for (int32_t i = 0; i < count; i++)
        pointers[i] = &arguments[i];
    gd_variant made;
    GDExtensionCallError error;
    gd.variant_construct(type, &made, pointers, count, &error);
    return gd_adopt(made);
}

gd_type gd_type_of(gd_variant value) {
    return gd.variant_get_type(&value);
}

gd_variant gd_bool(bool value) {
    return gd_wrap(GD(BOOL), &value);
}

gd_variant gd_int(int64_t value) {
    return gd_wrap(GD(INT), &value);
}

gd_variant gd_float(double value) {
    return gd_wrap(GD(FLOAT), &value);
}

gd_variant gd_vec3(vec3 value) {
    return gd_wrap(GD(VECTOR3), &value);
}

gd_variant gd_string(const char *value) {
    return gd_wrap(GD(STRING), gd_text(GD(STRING), value));
}

gd_variant gd_name(const char *value) {
    return gd_wrap(GD(STRING_NAME), gd_text(GD(STRING_NAME), value));
}

gd_variant gd_from_object(gd_object value) {
    return value ? gd_wrap(GD(OBJECT), &value) : GD_NULL;
}

gd_variant gd_from_matrix(const mat3x4 *value) {
    gd_transform transform = gd_transform_of(value);
    return gd_wrap(GD(TRANSFORM3D), &transform);
}

bool gd_as_bool(gd_variant value) {
    bool result;
    gd.unwrap[GD(BOOL)](&result, &value);
    return result;
}

int64_t gd_as_int(gd_variant value) {
    int64_t result;
    gd.unwrap[GD(INT)](&result, &value);
    return result;
}

float gd_as_float(gd_variant value) {
    double result;
    gd.unwrap[GD(FLOAT)](&result, &value);
    return (float)result;
}

vec3 gd_as_vec3(gd_variant value) {
    vec3 result;
    gd.unwrap[GD(VECTOR3)](&result, &value);
    return result;
}

gd_rid gd_as_rid(gd_variant value) {
    gd_rid result;
    gd.unwrap[GD(RID)](&result, &value);
    return result;
}

const char *gd_as_text(gd_variant value) {
    return gd_utf8(GD(STRING), gd_unwrap(GD(STRING), value));
}

gd_object gd_as_object(gd_variant value) {
    return gd_type_of(value) == GD(OBJECT)
               ? gd.object_get_instance_from_id(gd.variant_get_object_instance_id(&value))
               : NULL;
}

gd_transform gd_transform_of(const mat3x4 *matrix) {
    gd_transform transform;
    for (int row = 0; row < 3; row++) {
        memcpy(transform.rows[row], matrix->m[row], sizeof transform.rows[row]);
        transform.origin[row] = matrix->m[row][3];
    }
    return transform;
}

mat3x4 gd_matrix_of(const gd_transform *transform) {
    mat3x4 matrix;
    for (int row = 0; row < 3; row++) {
        memcpy(matrix.m[row], transform->rows[row], sizeof transform->rows[row]);
        matrix.m[row][3] = transform->origin[row];
    }
    return matrix;
}

gd_container *gd_new(gd_type type) {
    return gd_unwrap(type, gd_construct(type, NULL, 0));
}

int32_t gd_count(gd_container *array) {
    return (int32_t)Array_size(array);
}

gd_variant gd_item(gd_container *array, int32_t index) {
    return *(const gd_variant *)gd.array_operator_index_const(array, index);
}

gd_variant gd_entry(gd_container *dictionary, const char *key) {
    return Dictionary_get(dictionary, gd_string(key), GD_NULL);
}

void gd_put(gd_container *dictionary, const char *key, gd_variant value) {
    Dictionary_set(dictionary, gd_string(key), value);
}
