#include "asset/mesh.h"
#include "skin/triangle.h"

/* Covers the rounding between a node's box and its skinned vertices, in metres. */
#define BOX_MARGIN 2e-5f

typedef struct box {
    vec3 center, half_size;
} box;

/* Finds the triangle of least cost: the fraction of a sweep, or with no sweep the distance from `point`. */
typedef struct search {
    const flinch_mesh *mesh;
    const mat3x4 *skinning;
    const flinch_sweep *sweep;
    vec3 point;     /* of a sweep, the shape's middle */
    vec3 half_size; /* of the box around a sweep's shape */
    vec3 side;      /* across both a capsule's axis and its motion, or zero */
    float cost;
    int32_t triangle;
    corner_shares shares;
} search;

static vec3 v3_abs(vec3 v) {
    return v3(fabsf(v.x), fabsf(v.y), fabsf(v.z));
}

static box box_between(vec3 low, vec3 high) {
    vec3 half_size = v3_scale(v3_sub(high, low), 0.5f);
    return (box){v3_add(low, half_size), v3_add(half_size, v3(BOX_MARGIN, BOX_MARGIN, BOX_MARGIN))};
}

static box node_box(const mesh_node *node, const mat3x4 *skinning) {
    vec3 low = v3(INFINITY, INFINITY, INFINITY), high = v3_scale(low, -1);
    for (int32_t i = 0; i < node->bone_count; i++) {
        const mat3x4 *bone = &skinning[node->bones[i]];
        vec3 center = mat_point(bone, node->center);
        vec3 half_size = v3_along(v3_along(v3_scale(v3_abs(mat_column(bone, 0)), node->half_size.x),
                                           v3_abs(mat_column(bone, 1)), node->half_size.y),
                                  v3_abs(mat_column(bone, 2)), node->half_size.z);
        low = v3_min(low, v3_sub(center, half_size));
        high = v3_max(high, v3_add(center, half_size));
    }
    return box_between(low, high);
}

/* Narrows the fractions to those at which a point that starts at `start` is within `reach` of 0. */
static void clip_to_slab(float start, float motion, float reach, float *enter, float *leave) {
    if (motion == 0) {
        *enter = fabsf(start) <= reach ? *enter : INFINITY;
        return;
    }
    float first = (-reach - start) / motion, second = (reach - start) / motion;
    *enter = max_f(*enter, min_f(first, second));
    *leave = min_f(*leave, max_f(first, second));
}

/* No triangle in the box costs less than this. */
static float least_cost(const search *s, box bounds) {
    vec3 start = v3_sub(s->point, bounds.center);
    if (!s->sweep)
        return v3_length(v3_max(v3_sub(v3_abs(start), bounds.half_size), v3(0, 0, 0)));
    if (fabsf(v3_dot(start, s->side)) > v3_dot(v3_abs(s->side), bounds.half_size) + s->sweep->radius)
        return INFINITY;
    vec3 reach = v3_add(bounds.half_size, s->half_size), motion = s->sweep->motion;
    float enter = 0, leave = 1;
    clip_to_slab(start.x, motion.x, reach.x, &enter, &leave);
    clip_to_slab(start.y, motion.y, reach.y, &enter, &leave);
    clip_to_slab(start.z, motion.z, reach.z, &enter, &leave);
    return enter <= leave ? enter : INFINITY;
}

static triangle skinned_triangle(const search *s, uint32_t index) {
    const flinch_mesh_def *data = &s->mesh->data;
    triangle face;
    for (uint32_t corner = 0; corner < 3; corner++)
        face.corners[corner] = mesh_vertex_position(data, s->skinning, data->indices[3 * index + corner]);
    return face;
}

/* A sweep may end in touch, so the first triangle found may cost as much as the limit. */
static bool improves(const search *s, float cost) {
    return cost < s->cost || (cost == s->cost && s->triangle == FLINCH_NONE && cost < INFINITY);
}

static void try_triangle(search *s, uint32_t index) {
    triangle face = skinned_triangle(s, index);
    const vec3 *corners = face.corners;
    if (!improves(s, least_cost(s, box_between(v3_min(corners[0], v3_min(corners[1], corners[2])),
                                               v3_max(corners[0], v3_max(corners[1], corners[2]))))))
        return;
    corner_shares shares = s->sweep ? (corner_shares){{0}} : flinch_triangle_nearest(&face, s->point);
    float cost = s->sweep ? flinch_triangle_sweep(&face, s->sweep, s->cost, &shares)
                          : v3_distance(triangle_point(&face, shares), s->point);
    if (improves(s, cost)) {
        s->cost = cost;
        s->triangle = (int32_t)index;
        s->shares = shares;
    }
}

static float node_cost(const search *s, const mesh_node *node) {
    return least_cost(s, node_box(node, s->skinning));
}

static void visit(search *s, const mesh_node *node, float cost) {
    if (!improves(s, cost))
        return;
    if (node->size == 1) {
        for (int32_t i = node->first; i < node->first + node->count; i++)
            try_triangle(s, s->mesh->sorted_triangles[i]);
        return;
    }
    const mesh_node *children[2] = {node + 1, node + 1 + node[1].size};
    float costs[2] = {node_cost(s, children[0]), node_cost(s, children[1])};
    int nearer = costs[1] < costs[0];
    visit(s, children[nearer], costs[nearer]);
    visit(s, children[!nearer], costs[!nearer]);
}

/* The tree that is likeliest to hold the answer; searching it first lets the others be culled. */
static const mesh_node *likeliest_tree(const search *s) {
    const mesh_node *best = s->mesh->nodes, *end = best + s->mesh->node_count;
    float least = INFINITY;
    for (const mesh_node *root = best; root < end; root += root->size) {
        vec3 center = mat_point(&s->skinning[root->bones[0]], root->center);
        vec3 nearest =
            s->sweep ? nearest_on_segment(center, s->point, v3_add(s->point, s->sweep->motion)) : s->point;
        float distance = v3_distance(center, nearest);
        if (distance < least) {
            least = distance;
            best = root;
        }
    }
    return best;
}

static void visit_trees(search *s) {
    if (!s->mesh->node_count)
        return;
    const mesh_node *first = likeliest_tree(s), *end = s->mesh->nodes + s->mesh->node_count;
    visit(s, first, node_cost(s, first));
    for (const mesh_node *root = s->mesh->nodes; root < end; root += root->size)
        if (root != first)
            visit(s, root, node_cost(s, root));
}

static float joint_weight(const flinch_mesh_def *data, const uint32_t *vertices, corner_shares shares,
                          int32_t joint) {
    float sum = 0;
    for (int corner = 0; corner < 3; corner++) {
        size_t first = vertices[corner] * (size_t)data->influences;
        for (size_t i = first; i < first + (size_t)data->influences; i++)
            sum += data->bones[data->bone_indices[i]].joint == joint
                       ? shares.of[corner] * data->bone_weights[i]
                       : 0;
    }
    return sum;
}

static int32_t heaviest_joint(const flinch_mesh_def *data, const uint32_t *vertices, corner_shares shares) {
    int32_t heaviest = FLINCH_NONE;
    float most = -INFINITY;
    for (int corner = 0; corner < 3; corner++) {
        size_t first = vertices[corner] * (size_t)data->influences;
        for (size_t i = first; i < first + (size_t)data->influences && data->bone_weights[i] > 0; i++) {
            int32_t joint = data->bones[data->bone_indices[i]].joint;
            float weight = joint_weight(data, vertices, shares, joint);
            heaviest = weight > most ? joint : heaviest;
            most = max_f(weight, most);
        }
    }
    return heaviest;
}

static flinch_surface_hit describe(const search *s) {
    if (s->triangle == FLINCH_NONE)
        return (flinch_surface_hit){.joint = FLINCH_NONE, .triangle = FLINCH_NONE};
    const flinch_mesh_def *data = &s->mesh->data;
    const uint32_t *vertices = data->indices + 3 * s->triangle;
    triangle face = skinned_triangle(s, (uint32_t)s->triangle), normals;
    for (int corner = 0; corner < 3; corner++) {
        mat3x4 blend = mesh_vertex_matrix(data, s->skinning, vertices[corner]);
        normals.corners[corner] =
            direction_or(mat_vector(&blend, v3_at(data->normals, vertices[corner])), v3(0, 1, 0));
    }
    return (flinch_surface_hit){.found = true,
                                .point = triangle_point(&face, s->shares),
                                .normal = v3_unit_or(triangle_point(&normals, s->shares), normals.corners[0]),
                                .distance = s->sweep ? s->cost * v3_length(s->sweep->motion) : s->cost,
                                .fraction = s->sweep ? s->cost : 0,
                                .joint = heaviest_joint(data, vertices, s->shares),
                                .triangle = s->triangle};
}

/* Zero where the two are so near to parallel that rounding would decide the direction. */
static vec3 sweep_side(vec3 axis, vec3 motion) {
    vec3 side = v3_cross(direction_or(axis, v3(0, 0, 0)), direction_or(motion, v3(0, 0, 0)));
    return v3_length(side) > 0.1f ? v3_unit_or(side, side) : v3(0, 0, 0);
}

flinch_sweep flinch_default_sweep(flinch_vec3 origin, flinch_vec3 motion) {
    return (flinch_sweep){.from = origin, .to = origin, .motion = motion};
}

flinch_status flinch_surface_sweep(const flinch_mesh *mesh, const flinch_mat3x4 *skinning,
                                   const flinch_sweep *sweep, flinch_surface_hit *hit) {
    if (!mesh || !skinning || !sweep || !hit)
        return FLINCH_BAD_ARGUMENT;
    if (!v3_finite(sweep->from) || !v3_finite(sweep->to) || !v3_finite(sweep->motion) ||
        !isfinite(sweep->radius))
        return FLINCH_NOT_FINITE;
    if (sweep->radius < 0)
        return FLINCH_OUT_OF_RANGE;
    vec3 half_axis = v3_scale(v3_sub(sweep->to, sweep->from), 0.5f);
    search s = {.mesh = mesh,
                .skinning = skinning,
                .sweep = sweep,
                .point = v3_add(sweep->from, half_axis),
                .half_size = v3_add(v3_abs(half_axis), v3(sweep->radius, sweep->radius, sweep->radius)),
                .side = sweep_side(half_axis, sweep->motion),
                .cost = 1,
                .triangle = FLINCH_NONE};
    visit_trees(&s);
    *hit = describe(&s);
    return FLINCH_OK;
}

flinch_status flinch_surface_nearest(const flinch_mesh *mesh, const flinch_mat3x4 *skinning,
                                     flinch_vec3 point, flinch_surface_hit *hit) {
    if (!mesh || !skinning || !hit)
        return FLINCH_BAD_ARGUMENT;
    if (!v3_finite(point))
        return FLINCH_NOT_FINITE;
    search s = {
        .mesh = mesh, .skinning = skinning, .point = point, .cost = INFINITY, .triangle = FLINCH_NONE};
    visit_trees(&s);
    *hit = describe(&s);
    return FLINCH_OK;
}
