#include "record/solids.h"

#include "base/maths.h"

#define BALL_RINGS 12

typedef struct corner_list {
    vec3 *corners;
    int32_t count;
} corner_list;

static void add(corner_list *list, vec3 a, vec3 b, vec3 c) {
    if (!v3_finite(v3_add(a, v3_add(b, c))))
        return;
    if (list->corners) {
        list->corners[list->count] = a;
        list->corners[list->count + 1] = b;
        list->corners[list->count + 2] = c;
    }
    list->count += 3;
}

static vec3 height_point(const flinch_shape_def *shape, int32_t column, int32_t row) {
    return v3(shape->size.x * ((float)column / (float)(shape->columns - 1) - 0.5f),
              shape->heights[row * shape->columns + column],
              shape->size.z * ((float)row / (float)(shape->rows - 1) - 0.5f));
}

static vec3 ball_point(const flinch_shape_def *shape, int32_t column, int32_t row) {
    float around = PI_F * (float)column / BALL_RINGS, down = PI_F * (float)row / BALL_RINGS;
    return v3_scale(v3(sinf(down) * sinf(around), cosf(down), sinf(down) * cosf(around)), shape->radius);
}

static void add_grid(corner_list *list, const flinch_shape_def *shape, int32_t columns, int32_t rows,
                     vec3 (*point)(const flinch_shape_def *, int32_t, int32_t)) {
    for (int32_t row = 0; row < rows; row++)
        for (int32_t column = 0; column < columns; column++) {
            vec3 across = point(shape, column + 1, row), below = point(shape, column, row + 1);
            add(list, point(shape, column, row), below, across);
            add(list, point(shape, column + 1, row + 1), across, below);
        }
}

/* It is a face of the hull if no point is in front of it. A scene's hulls have few points. */
static void add_if_outermost(corner_list *list, const flinch_shape_def *shape, vec3 a, vec3 b, vec3 c) {
    vec3 normal = v3_unit_or(v3_cross(v3_sub(b, a), v3_sub(c, a)), v3(0, 0, 0));
    for (int32_t i = 0; i < shape->point_count; i++)
        if (v3_dot(v3_sub(shape->points[i], a), normal) > 1e-4f * v3_distance(shape->points[i], a))
            return;
    if (v3_length(normal) > 0)
        add(list, a, b, c);
}

static void add_hull(corner_list *list, const flinch_shape_def *shape) {
    const vec3 *end = shape->points + shape->point_count;
    for (const vec3 *a = shape->points; a < end; a++)
        for (const vec3 *b = a + 1; b < end; b++)
            for (const vec3 *c = a + 1; c < end; c++)
                add_if_outermost(list, shape, *a, *b, *c);
}

int32_t solid_corners(const flinch_shape_def *shape, flinch_vec3 *corners) {
    corner_list list = {corners, 0};
    for (const uint32_t *at = shape->indices; at && at < shape->indices + shape->index_count; at += 3)
        add(&list, shape->points[at[0]], shape->points[at[1]], shape->points[at[2]]);
    if (shape->kind == FLINCH_SHAPE_CONVEX && !shape->indices)
        add_hull(&list, shape);
    else if (shape->kind == FLINCH_SHAPE_HEIGHT_FIELD)
        add_grid(&list, shape, shape->columns - 1, shape->rows - 1, height_point);
    else if (shape->kind == FLINCH_SHAPE_CAPSULE)
        add_grid(&list, shape, 2 * BALL_RINGS, BALL_RINGS, ball_point);
    return list.count;
}
