/* A shape's definition: checked, and read as the points of a hull or as triangles. */
#ifndef FLINCH_PHYSICS_SHAPES_H
#define FLINCH_PHYSICS_SHAPES_H

#include "common/objects.h"

#define MAX_HULL_POINTS 98
#define SMALLEST_SHAPE 1e-3f

static inline bool shape_has_triangles(flinch_shape_kind kind) {
    return kind == FLINCH_SHAPE_MESH || kind == FLINCH_SHAPE_HEIGHT_FIELD;
}

/* The back of a two-sided shape has points of its own, so that no edge is shared by over two triangles. */
static inline uint32_t shape_front_points(const flinch_shape_def *def) {
    return (uint32_t)(def->kind == FLINCH_SHAPE_MESH ? def->point_count : def->columns * def->rows);
}

static inline int32_t shape_front_triangles(const flinch_shape_def *def) {
    return def->kind == FLINCH_SHAPE_MESH ? def->index_count / 3 : 2 * (def->columns - 1) * (def->rows - 1);
}

static inline uint32_t shape_point_count(const flinch_shape_def *def) {
    return shape_front_points(def) * (def->two_sided ? 2 : 1);
}

static inline int32_t shape_triangle_count(const flinch_shape_def *def) {
    return shape_front_triangles(def) * (def->two_sided ? 2 : 1);
}

/* A hole's height is NaN. */
static inline vec3 shape_point(const flinch_shape_def *def, uint32_t index) {
    index %= shape_front_points(def);
    if (def->kind == FLINCH_SHAPE_MESH)
        return def->points[index];
    int32_t column = (int32_t)index % def->columns, row = (int32_t)index / def->columns;
    return v3(def->size.x * ((float)column / (float)(def->columns - 1) - 0.5f), def->heights[index],
              def->size.z * ((float)row / (float)(def->rows - 1) - 0.5f));
}

/* False for one that is at a hole, or has no area. */
static inline bool shape_triangle(const flinch_shape_def *def, int32_t index, uint32_t corners[3]) {
    bool back = index >= shape_front_triangles(def);
    index %= shape_front_triangles(def);
    if (def->kind == FLINCH_SHAPE_MESH) {
        memcpy(corners, def->indices + 3 * (size_t)index, 3 * sizeof *corners);
    } else {
        uint32_t columns = (uint32_t)def->columns, cell = (uint32_t)index / 2;
        uint32_t first = cell / (columns - 1) * columns + cell % (columns - 1);
        corners[0] = index % 2 ? first + columns + 1 : first;
        corners[1] = index % 2 ? first + 1 : first + columns;
        corners[2] = index % 2 ? first + columns : first + 1;
    }
    if (back) {
        uint32_t second = corners[1], offset = shape_front_points(def);
        corners[0] += offset;
        corners[1] = corners[2] + offset;
        corners[2] = second + offset;
    }
    vec3 a = shape_point(def, corners[0]), b = shape_point(def, corners[1]), c = shape_point(def, corners[2]);
    return v3_length(v3_cross(v3_sub(b, a), v3_sub(c, a))) > 2e-6f;
}

static inline vec3 farthest_point(const vec3 *points, int32_t count, vec3 direction) {
    int32_t best = 0;
    for (int32_t i = 1; i < count; i++)
        best = v3_dot(v3_sub(points[i], points[best]), direction) > 0 ? i : best;
    return points[best];
}

/* All of a hull's points, or the farthest toward each outer cell of a 5 by 5 by 5 block. */
static inline int32_t shape_hull(const flinch_shape_def *def, vec3 hull[MAX_HULL_POINTS]) {
    vec3 low = def->points[0], high = low;
    for (int32_t i = 1; i < def->point_count; i++) {
        low = v3_min(low, def->points[i]);
        high = v3_max(high, def->points[i]);
    }
    vec3 size = v3_max(v3_sub(high, low), v3(1e-9f, 1e-9f, 1e-9f));
    bool few = def->point_count <= MAX_HULL_POINTS;
    int32_t count = 0;
    for (int32_t i = 0; i < (few ? def->point_count : 125); i++) {
        int32_t x = i % 5 - 2, y = i / 5 % 5 - 2, z = i / 25 - 2, seen = 0;
        if (!few && x * x < 4 && y * y < 4 && z * z < 4)
            continue;
        vec3 point = few ? def->points[i]
                         : farthest_point(def->points, def->point_count,
                                          v3((float)x / size.x, (float)y / size.y, (float)z / size.z));
        while (seen < count && v3_distance(hull[seen], point) > 0)
            seen++;
        if (seen == count)
            hull[count++] = point;
    }
    return count;
}

/* Its thickness across the plane of three points that lie far apart. */
static inline float hull_thickness(const vec3 *points, int32_t count) {
    vec3 axes[3] = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    for (int axis = 0; axis < 3; axis++) {
        for (int32_t i = 1; i < count; i++) {
            vec3 apart = v3_sub(points[i], points[0]);
            for (int earlier = 0; earlier < axis; earlier++)
                apart = v3_flatten(apart, v3_unit_or(axes[earlier], v3(0, 0, 0)));
            axes[axis] = v3_length(apart) > v3_length(axes[axis]) ? apart : axes[axis];
        }
    }
    return v3_length(axes[2]);
}

static inline flinch_status shape_check_length(const char *name, float length, float least,
                                               flinch_error *error) {
    if (length >= least && length <= LARGEST_SHAPE)
        return FLINCH_OK;
    return FAIL(error, isfinite(length) ? FLINCH_OUT_OF_RANGE : FLINCH_NOT_FINITE,
                "the shape's %s is %g; it must be from %g to %g", name, (double)length, (double)least,
                (double)LARGEST_SHAPE);
}

static inline flinch_status shape_check_count(const char *name, int64_t count, int32_t least,
                                              const void *array, flinch_error *error) {
    count = array ? count : 0;
    if (count >= least && count <= FLINCH_MAX_SHAPE_TRIANGLES)
        return FLINCH_OK;
    return FAIL(error, count < least ? FLINCH_BAD_ARGUMENT : FLINCH_OVER_LIMIT,
                "the shape has %lld %s; it must have from %d to %d", (long long)count, name, least,
                FLINCH_MAX_SHAPE_TRIANGLES);
}

static inline flinch_status shape_check_points(const flinch_shape_def *def, int32_t least,
                                               flinch_error *error) {
    TRY(shape_check_count("points", def->point_count, least, def->points, error));
    for (int32_t i = 0; i < def->point_count; i++)
        if (!(v3_length(def->points[i]) <= LARGEST_SHAPE))
            return FAIL(error, v3_finite(def->points[i]) ? FLINCH_OUT_OF_RANGE : FLINCH_NOT_FINITE,
                        "the shape's point %d is not finite, or over %g m out", i, (double)LARGEST_SHAPE);
    return FLINCH_OK;
}

static inline flinch_status shape_check_hull(const flinch_shape_def *def, flinch_error *error) {
    TRY(shape_check_points(def, 4, error));
    vec3 hull[MAX_HULL_POINTS];
    if (hull_thickness(hull, shape_hull(def, hull)) < SMALLEST_SHAPE)
        return FAIL(error, FLINCH_DEGENERATE_BODY, "the convex shape is flat: it must be 1 mm thick");
    return FLINCH_OK;
}

static inline flinch_status shape_check_mesh(const flinch_shape_def *def, flinch_error *error) {
    TRY(shape_check_count("triangles", def->index_count / 3, 1, def->indices, error));
    TRY(shape_check_points(def, 3, error));
    if (def->index_count % 3)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "the shape's %d indices are not threes", def->index_count);
    for (int32_t i = 0; i < def->index_count; i++)
        if (def->indices[i] >= (uint32_t)def->point_count)
            return FAIL(error, FLINCH_OUT_OF_RANGE, "the shape's index %d is %u, and it has %d points", i,
                        def->indices[i], def->point_count);
    return FLINCH_OK;
}

static inline flinch_status shape_check_heights(const flinch_shape_def *def, flinch_error *error) {
    TRY(shape_check_count("columns", def->columns, 2, def->heights, error));
    TRY(shape_check_count("rows", def->rows, 2, def->heights, error));
    TRY(shape_check_count("triangles", 2 * (int64_t)(def->columns - 1) * (def->rows - 1), 1, def->heights,
                          error));
    TRY(shape_check_length("size.x", def->size.x, SMALLEST_SHAPE, error));
    TRY(shape_check_length("size.z", def->size.z, SMALLEST_SHAPE, error));
    for (int32_t i = 0; i < def->columns * def->rows; i++)
        if (!isnan(def->heights[i]))
            TRY(shape_check_length("height", def->heights[i], -LARGEST_SHAPE, error));
    return FLINCH_OK;
}

static inline flinch_status shape_check(const flinch_shape_def *def, flinch_error *error) {
    if (def->kind == FLINCH_SHAPE_BOX) {
        TRY(shape_check_length("size.x", def->size.x, SMALLEST_SHAPE, error));
        TRY(shape_check_length("size.y", def->size.y, SMALLEST_SHAPE, error));
        return shape_check_length("size.z", def->size.z, SMALLEST_SHAPE, error);
    }
    if (def->kind == FLINCH_SHAPE_CAPSULE) {
        TRY(shape_check_length("radius", def->radius, SMALLEST_SHAPE, error));
        return shape_check_length("size.y", def->size.y, 0, error);
    }
    if (def->kind == FLINCH_SHAPE_CONVEX)
        return shape_check_hull(def, error);
    if (!shape_has_triangles(def->kind))
        return FAIL(error, FLINCH_BAD_ARGUMENT, "the shape's kind is %d, which is none", (int)def->kind);
    TRY(def->kind == FLINCH_SHAPE_MESH ? shape_check_mesh(def, error) : shape_check_heights(def, error));
    uint32_t corners[3];
    for (int32_t i = 0; i < shape_front_triangles(def); i++)
        if (shape_triangle(def, i, corners))
            return FLINCH_OK;
    return FAIL(error, FLINCH_DEGENERATE_BODY, "none of the shape's triangles has an area");
}

/* For an object of a shape that is `known`, and has `triangles` or not. */
static inline flinch_status shape_check_use(const flinch_object_def *def, bool known, bool triangles,
                                            flinch_error *error) {
    if (!known)
        return FAIL(error, FLINCH_STALE_ID, "shape %u does not exist, or no longer does", def->shape);
    if (triangles && def->mass != 0)
        return FAIL(error, FLINCH_UNSUPPORTED,
                    "a mesh or a height field cannot be a prop; make the shape convex");
    return FLINCH_OK;
}

#endif
