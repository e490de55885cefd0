/* Accessors of any component type, dense or sparse, as floats or as integers. */
#include "gltf/gltf.h"

#include <float.h>

typedef struct layout {
    int32_t accessor; /* for messages */
    int32_t component, count;
    int32_t width;
    bool normalized, as_integers, shared;
} layout;

static bool is_unsigned(int32_t component) {
    return component == GLTF_UNSIGNED_BYTE || component == GLTF_UNSIGNED_SHORT ||
           component == GLTF_UNSIGNED_INT;
}

static uint32_t integer_at(const uint8_t *at, int32_t component) {
    uint32_t low = at[0];
    if (component <= GLTF_UNSIGNED_BYTE)
        return low;
    low |= (uint32_t)at[1] << 8;
    return component <= GLTF_UNSIGNED_SHORT ? low : low | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static float float_at(const uint8_t *at, int32_t component, bool normalized) {
    uint32_t bits = integer_at(at, component);
    switch (component) {
    case GLTF_BYTE:
        return normalized ? max_f((float)(int8_t)bits / 127, -1) : (float)(int8_t)bits;
    case GLTF_SHORT:
        return normalized ? max_f((float)(int16_t)bits / 32767, -1) : (float)(int16_t)bits;
    case GLTF_UNSIGNED_BYTE:
        return (float)bits / (normalized ? 255.0f : 1);
    case GLTF_UNSIGNED_SHORT:
        return (float)bits / (normalized ? 65535.0f : 1);
    default:
        return (float)bits;
    }
}

static void read_integers(int32_t component, const uint8_t *from, uint32_t *values, size_t count) {
    for (size_t i = 0, size = gltf_component_size(component); i < count; i++)
        values[i] = integer_at(from + i * size, component);
}

static void read_element(const layout *shape, const uint8_t *from, void *values, size_t index) {
    size_t size = gltf_component_size(shape->component), first = index * shape->width;
    if (shape->component == GLTF_FLOAT) {
        memcpy((float *)values + first, from, size * shape->width);
    } else if (shape->as_integers) {
        read_integers(shape->component, from, (uint32_t *)values + first, (size_t)shape->width);
    } else {
        for (int32_t k = 0; k < shape->width; k++, from += size)
            ((float *)values)[first + k] = float_at(from, shape->component, shape->normalized);
    }
}

/* Where `count` elements of `size` bytes start, in the view that `range` names. */
static const uint8_t *locate(gltf *doc, int32_t accessor, const json *range, int32_t count, size_t size,
                             size_t *stride) {
    int32_t view = index_of(doc, member(range, "bufferView"), "bufferViews");
    uint64_t offset = (uint64_t)whole_of(doc, range, "byteOffset", 0);
    size_t step = stride ? (size_t)whole_of(doc, item_at(doc, "bufferViews", view), "byteStride", 0) : 0;
    step = step ? step : size;
    bytes content;
    if (!flinch_gltf_view(doc, view, &content))
        return NULL;
    if (step < size || offset + (uint64_t)step * (uint64_t)(count - 1) + size > content.size) {
        (void)DAMAGED(doc->load, "accessors[%d] does not fit in bufferViews[%d]", accessor, view);
        return NULL;
    }
    if (stride)
        *stride = step;
    return content.data + offset;
}

/* With `listed`, the elements are packed one after another, and it gets their indices. */
static bool apply_sparse(gltf *doc, const layout *shape, const json *sparse, void *values, uint32_t *listed) {
    int32_t count = whole_of(doc, sparse, "count", 0);
    int32_t component = whole_of(doc, member(sparse, "indices"), "componentType", 0);
    if (count == 0)
        return true;
    if (count > shape->count || !is_unsigned(component))
        return DAMAGED(doc->load, "accessors[%d] has a bad sparse count or index type", shape->accessor);
    size_t index_size = gltf_component_size(component),
           size = gltf_component_size(shape->component) * shape->width;
    const uint8_t *indices = locate(doc, shape->accessor, member(sparse, "indices"), count, index_size, NULL);
    const uint8_t *from = locate(doc, shape->accessor, member(sparse, "values"), count, size, NULL);
    for (size_t i = 0; indices && from && i < (size_t)count; i++) {
        uint32_t index = integer_at(indices + i * index_size, component);
        if (index >= (uint32_t)shape->count)
            return DAMAGED(doc->load, "accessors[%d] has a sparse index past its end", shape->accessor);
        if (listed)
            listed[i] = index;
        read_element(shape, from + i * size, values, listed ? i : index);
    }
    return !failed(doc->load);
}

static bool describe(gltf *doc, const json *accessor, int32_t wanted_count, layout *shape) {
    shape->component = whole_of(doc, accessor, "componentType", 0);
    shape->count = whole_of(doc, accessor, "count", 0);
    if (doc->unpacked && doc->unpacked[shape->accessor].values)
        shape->count = doc->unpacked[shape->accessor].count;
    shape->normalized = is_true(member(accessor, "normalized"));
    if (strcmp(text_of(accessor, "type"), gltf_type(shape->width)) != 0 ||
        gltf_component_size(shape->component) == 0 || (shape->as_integers && !is_unsigned(shape->component)))
        return DAMAGED(doc->load, "accessors[%d] is %.10s of type %d, where %d %s are needed",
                       shape->accessor, text_of(accessor, "type"), shape->component, shape->width,
                       shape->as_integers ? "unsigned integers" : "numbers");
    if (shape->count == 0)
        return DAMAGED(doc->load, "accessors[%d] is empty", shape->accessor);
    if (wanted_count && shape->count != wanted_count)
        return DAMAGED(doc->load, "accessors[%d] has %d elements, where %d are needed", shape->accessor,
                       shape->count, wanted_count);
    return true;
}

static void *read_accessor(gltf *doc, const json *index, layout *shape, int32_t *count) {
    shape->accessor = index_of(doc, index, "accessors");
    const json *accessor = item_at(doc, "accessors", shape->accessor);
    if (!accessor || !describe(doc, accessor, *count, shape))
        return NULL;
    size_t size = gltf_component_size(shape->component) * shape->width, stride = size;
    const uint8_t *from = doc->unpacked ? doc->unpacked[shape->accessor].values : NULL;
    if (!from && member(accessor, "bufferView")) /* with none, it is all zeros */
        from = locate(doc, shape->accessor, accessor, shape->count, size, &stride);
    const json *sparse = member(accessor, "sparse");
    bool plain = from && shape->component == GLTF_FLOAT && stride == size;
    *count = shape->count;
    if (plain && shape->shared && !sparse && (uintptr_t)from % sizeof(float) == 0)
        return flinch_io_spend(doc->load, (uint64_t)size * (uint64_t)shape->count) ? (void *)from : NULL;
    void *values =
        flinch_io_take(doc->load, (uint64_t)shape->count * (uint64_t)shape->width, sizeof(uint32_t), !from);
    if (!values)
        return NULL;
    if (plain)
        memcpy(values, from, size * shape->count);
    else if (from && shape->as_integers && stride == size)
        read_integers(shape->component, from, values, (size_t)shape->count * shape->width);
    else
        for (size_t i = 0; from && i < (size_t)shape->count; i++)
            read_element(shape, from + i * stride, values, i);
    apply_sparse(doc, shape, sparse, values, NULL);
    return failed(doc->load) ? NULL : values;
}

static bool check_finite(gltf *doc, const layout *shape, const float *values, int32_t count) {
    uint32_t not_finite = 0; /* an integer, for the vectoriser */
    for (size_t i = 0; i < (size_t)count * shape->width; i++)
        not_finite |= !(fabsf(values[i]) <= FLT_MAX);
    return !not_finite || DAMAGED(doc->load, "accessors[%d] holds a NaN or an infinity", shape->accessor);
}

static float *read_floats(gltf *doc, const json *accessor, layout shape, int32_t *count) {
    float *values = read_accessor(doc, accessor, &shape, count);
    return values && check_finite(doc, &shape, values, *count) ? values : NULL;
}

float *flinch_gltf_floats(gltf *doc, const json *accessor, int32_t width, int32_t *count) {
    return read_floats(doc, accessor, (layout){.width = width}, count);
}

const float *flinch_gltf_shared_floats(gltf *doc, const json *accessor, int32_t width, int32_t *count) {
    return read_floats(doc, accessor, (layout){.width = width, .shared = true}, count);
}

flinch_offsets flinch_gltf_offsets(gltf *doc, const json *index, int32_t count) {
    layout shape = {.accessor = index_of(doc, index, "accessors"), .width = 3};
    const json *accessor = item_at(doc, "accessors", shape.accessor), *sparse = member(accessor, "sparse");
    if (!accessor || !describe(doc, accessor, count, &shape))
        return (flinch_offsets){0};
    bool dense = member(accessor, "bufferView") != NULL;
    int32_t listed = dense ? count : whole_of(doc, sparse, "count", 0);
    vec3 *values = dense ? read_accessor(doc, index, &shape, &count) : TAKE(doc->load, vec3, listed);
    uint32_t *vertices = TAKE(doc->load, uint32_t, listed);
    if (!values || !vertices || (!dense && !apply_sparse(doc, &shape, sparse, values, vertices)) ||
        !check_finite(doc, &shape, (const float *)values, listed))
        return (flinch_offsets){0};
    flinch_offsets offsets = {0, vertices, values};
    for (int32_t i = 0; i < listed; i++)
        if (values[i].x != 0 || values[i].y != 0 || values[i].z != 0) {
            vertices[offsets.count] = dense ? (uint32_t)i : vertices[i];
            values[offsets.count++] = values[i];
        }
    return offsets;
}

uint32_t *flinch_gltf_integers(gltf *doc, const json *accessor, int32_t width, int32_t *count) {
    return read_accessor(doc, accessor, &(layout){.width = width, .as_integers = true}, count);
}
