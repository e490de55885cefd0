#include "dent/shape.h"
#include "skin/kernels.h"

/* A movement, and how it changes along x, y and z. */
typedef struct movement {
    vec3 offset;
    vec3 along[3];
} movement;

static vec3 change_along(const movement *moved, vec3 direction) {
    return v3_along(v3_along(v3_scale(moved->along[0], direction.x), moved->along[1], direction.y),
                    moved->along[2], direction.z);
}

/* Returns whether the shape reaches `p`. */
static bool add_shape(movement *sum, const flinch_dent_shape *shape, vec3 p) {
    vec3 from_contact = v3_sub(p, shape->point);
    float h = v3_dot(from_contact, shape->normal);
    float inside = 1 - fabsf(h) * shape->inverse_slab_depth;
    if (!(inside > 0))
        return false;
    vec3 outward = v3_along(from_contact, shape->normal, -h);
    float r = sqrtf(v3_dot(outward, outward) + LEAST_SQUARE);
    curve_point profile = shape_profile(shape, r);
    float slab = ease(inside),
          slab_slope = -6 * inside * (1 - inside) * copysignf(shape->inverse_slab_depth, h);
    vec3 gradient =
        v3_along(v3_scale(outward, slab * profile.slope / r), shape->normal, slab_slope * profile.value);
    sum->offset = v3_along(sum->offset, shape->normal, slab * profile.value);
    sum->along[0] = v3_along(sum->along[0], shape->normal, gradient.x);
    sum->along[1] = v3_along(sum->along[1], shape->normal, gradient.y);
    sum->along[2] = v3_along(sum->along[2], shape->normal, gradient.z);
    return profile.value != 0 || profile.slope != 0;
}

static void shorten(movement *sum, float limit) {
    float length = v3_length(sum->offset);
    if (length <= limit)
        return;
    vec3 direction = v3_scale(sum->offset, 1 / length);
    sum->offset = v3_scale(direction, limit);
    for (int axis = 0; axis < 3; axis++)
        sum->along[axis] = v3_scale(v3_flatten(sum->along[axis], direction), limit / length);
}

static bool add_region(movement *total, const dent_plan *plan, const dent_region *region, vec3 skinned,
                       float mask) {
    movement sum = {0};
    vec3 p = region->additive ? skinned : v3_add(skinned, total->offset);
    bool reached = false;
    for (int32_t i = region->first; i < region->first + region->count; i++)
        reached |= add_shape(&sum, &plan->shapes[i], p);
    if (region->count > 1)
        shorten(&sum, region->limit);
    total->offset = v3_along(total->offset, sum.offset, mask);
    for (int axis = 0; axis < 3; axis++) {
        vec3 chained = region->additive ? v3(0, 0, 0) : change_along(&sum, total->along[axis]);
        total->along[axis] = v3_along(total->along[axis], v3_add(sum.along[axis], chained), mask);
    }
    return reached;
}

static float region_mask(const dent_job *job, size_t vertex, uint32_t region_bit) {
    const mesh_packet *packet = job->packets;
    float mask = 0;
    for (int32_t i = 0; i < packet->bone_count; i++)
        if (job_bone_regions(job, packet->bones[i]) & region_bit)
            mask += packet->rows[ROW_WEIGHTS + i].lane[vertex];
    return mask;
}

static vec3 carry(const movement *moved, vec3 direction) {
    return v3_add(direction, change_along(moved, direction));
}

static void move_vertex(vertex_streams vertex, const movement *moved) {
    v3_put(vertex.positions, 0, v3_add(v3_at(vertex.positions, 0), moved->offset));
    if (vertex.normals) {
        vec3 normal = v3_at(vertex.normals, 0), across = v3_perpendicular(normal);
        vec3 bent = v3_cross(carry(moved, across), carry(moved, v3_cross(normal, across)));
        v3_put(vertex.normals, 0, v3_unit_or(bent, normal));
    }
    if (vertex.tangents) {
        vec3 tangent = v3_at(vertex.tangents, 0);
        v3_put(vertex.tangents, 0, v3_unit_or(carry(moved, tangent), tangent));
    }
}

void flinch_dent_packet_scalar(const dent_job *job, vertex_streams vertices) {
    const dent_plan *plan = job->plan;
    for (size_t vertex = 0; vertex < PACKET_LANES; vertex++) {
        movement total = {0};
        bool reached = false;
        for (const dent_region *region = plan->regions; region < plan->regions + plan->region_count;
             region++) {
            float mask = region_mask(job, vertex, region->bit);
            if (mask > 0)
                reached |= add_region(&total, plan, region, v3_at(vertices.positions, vertex), mask);
        }
        if (reached)
            move_vertex(streams_from(vertices, vertex), &total);
    }
}
