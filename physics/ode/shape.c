#include "shape.h"

#include <stdlib.h>

#define SKIN 0.005f
#define LEAF_FACES 4

static float component(vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static vec3 box_inertia(vec3 half_size) {
    vec3 square = v3_mul(half_size, half_size);
    return v3_scale(v3(square.y + square.z, square.x + square.z, square.x + square.y), 1.0f / 3);
}

static void make_box(shape *form, vec3 size) {
    form->half_size = v3_scale(size, 0.5f);
    form->radius = min_f(SKIN, min_f(size.x, min_f(size.y, size.z)) / 4);
    form->inertia = box_inertia(form->half_size);
    form->point_count = 8;
    vec3 core = v3_sub(form->half_size, v3(form->radius, form->radius, form->radius));
    for (int i = 0; i < 8; i++)
        form->points[i] = v3_mul(core, v3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
}

static void make_capsule(shape *form, float length, float radius) {
    float round = 0.4f * radius * radius, across = round + length * (length + 2 * radius) / 12;
    form->half_size = v3(radius, radius + length / 2, radius);
    form->radius = radius;
    form->inertia = v3(across, round, across);
    form->point_count = length > 0 ? 2 : 1;
    form->points[0] = v3(0, -length / 2, 0);
    form->points[1] = v3(0, length / 2, 0);
}

/* Its mass is taken to be at the mean of its points, and spread as in a box a little within its bounds. */
static void make_hull(shape *form, const flinch_shape_def *def) {
    form->point_count = shape_hull(def, form->points);
    form->radius = min_f(SKIN, hull_thickness(form->points, form->point_count) / 4);
    for (int32_t i = 0; i < form->point_count; i++)
        form->center = v3_along(form->center, form->points[i], 1 / (float)form->point_count);
    for (vec3 *point = form->points; point < form->points + form->point_count; point++) {
        *point = v3_sub(*point, form->center);
        *point = v3_sub(*point, v3_limit(*point, form->radius));
        form->half_size = v3_max(form->half_size, v3_max(*point, v3_scale(*point, -1)));
    }
    form->half_size = v3_add(form->half_size, v3(form->radius, form->radius, form->radius));
    form->inertia = box_inertia(v3_scale(form->half_size, 0.85f));
}

static int by_key(const void *left, const void *right) {
    const shape_face *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : memcmp(a->corners, b->corners, sizeof a->corners);
}

static void build_tree(shape *form, shape_node *node, int32_t first, int32_t count) {
    shape_face *faces = form->faces + first;
    vec3 low = form->points[faces->corners[0]], high = low;
    for (int32_t i = 0; i < 3 * count; i++) {
        low = v3_min(low, form->points[faces[i / 3].corners[i % 3]]);
        high = v3_max(high, form->points[faces[i / 3].corners[i % 3]]);
    }
    vec3 size = v3_sub(high, low);
    *node = (shape_node){v3_lerp(low, high, 0.5f), v3_scale(size, 0.5f), first, count, 1};
    if (count <= LEAF_FACES)
        return;
    int axis = size.x >= max_f(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    for (shape_face *face = faces; face < faces + count; face++) {
        const vec3 *points = form->points;
        face->key = component(
            v3_add(points[face->corners[0]], v3_add(points[face->corners[1]], points[face->corners[2]])),
            axis);
    }
    qsort(faces, (size_t)count, sizeof *faces, by_key);
    build_tree(form, node + 1, first, count / 2);
    build_tree(form, node + 1 + node[1].size, first + count / 2, count - count / 2);
    node->size += node[1].size + node[1 + node[1].size].size;
}

static bool make_mesh(shape *form, const flinch_shape_def *def) {
    int32_t count = 0;
    form->faces = calloc((size_t)shape_triangle_count(def), sizeof *form->faces);
    form->nodes = calloc((size_t)shape_triangle_count(def), sizeof *form->nodes); /* a leaf has two or more */
    if (!form->faces || !form->nodes)
        return false;
    for (uint32_t i = 0; i < shape_point_count(def); i++)
        form->points[i] = shape_point(def, i);
    for (int32_t i = 0; i < shape_triangle_count(def); i++)
        count += shape_triangle(def, i, form->faces[count].corners);
    build_tree(form, form->nodes, 0, count);
    vec3 middle = form->nodes->center;
    form->half_size = v3_add(v3_max(middle, v3_scale(middle, -1)), form->nodes->half_size);
    return true;
}

shape *flinch_ode_shape_create(const flinch_shape_def *def) {
    bool triangles = shape_has_triangles(def->kind);
    shape *form = calloc(1, sizeof *form);
    if (!form)
        return NULL;
    form->kind = def->kind;
    form->points = calloc(triangles ? shape_point_count(def) : MAX_HULL_POINTS, sizeof *form->points);
    if (!form->points || (triangles && !make_mesh(form, def))) {
        flinch_ode_shape_destroy(form);
        return NULL;
    }
    if (def->kind == FLINCH_SHAPE_BOX)
        make_box(form, def->size);
    else if (def->kind == FLINCH_SHAPE_CAPSULE)
        make_capsule(form, def->size.y, def->radius);
    else if (def->kind == FLINCH_SHAPE_CONVEX)
        make_hull(form, def);
    return form;
}

void flinch_ode_shape_destroy(shape *form) {
    if (!form)
        return;
    free(form->points);
    free(form->faces);
    free(form->nodes);
    free(form);
}

bool flinch_ode_box_meets(const moving_box *moving, vec3 center, vec3 half_size) {
    vec3 apart = v3_sub(center, moving->center), reach = v3_add(half_size, moving->half_size);
    float enter = 0, leave = 1;
    for (int axis = 0; axis < 3; axis++) {
        float middle = component(apart, axis), travel = component(moving->travel, axis);
        float half = component(reach, axis) * 1.00001f + 1e-3f;
        if (fabsf(travel) < 1e-9f) {
            leave = fabsf(middle) <= half ? leave : -1;
            continue;
        }
        enter = max_f(enter, (middle - copysignf(half, travel)) / travel);
        leave = min_f(leave, (middle + copysignf(half, travel)) / travel);
    }
    return enter <= leave;
}

const shape_node *flinch_ode_next_leaf(const shape *form, const moving_box *moving, int32_t *node) {
    while (*node < form->nodes->size) {
        const shape_node *at = &form->nodes[*node];
        bool met = flinch_ode_box_meets(moving, at->center, at->half_size);
        *node += met ? 1 : at->size;
        if (met && at->size == 1)
            return at;
    }
    return NULL;
}
