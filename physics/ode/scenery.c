#include "engine.h"

#define SWEEP_TOLERANCE 2e-5f

/* Both in the box's own space. */
static nearness point_to_box(vec3 half_size, vec3 point) {
    vec3 outside = v3_sub(point, v3_min(v3_max(point, v3_scale(half_size, -1)), half_size));
    float distance = v3_length(outside);
    if (distance > 1e-6f)
        return (nearness){distance, v3_scale(outside, 1 / distance), point};
    vec3 past = v3_sub(v3_max(point, v3_scale(point, -1)), half_size);
    if (past.x >= past.y && past.x >= past.z)
        return (nearness){past.x, v3(copysignf(1, point.x), 0, 0), point};
    if (past.y >= past.z)
        return (nearness){past.y, v3(0, copysignf(1, point.y), 0), point};
    return (nearness){past.z, v3(0, 0, copysignf(1, point.z)), point};
}

/* The distance is convex along the segment, so halving on its slope finds the least. */
static nearness segment_to_box(vec3 half_size, vec3 middle, vec3 half_axis) {
    nearness near = point_to_box(half_size, middle);
    float along = 0, stride = 0.5f;
    for (int i = 0; i < 18; i++, stride /= 2) {
        float slope = v3_dot(near.normal, half_axis);
        if (slope == 0)
            break;
        along -= copysignf(stride, slope);
        near = point_to_box(half_size, v3_along(middle, half_axis, along));
    }
    near.point = v3_scale(half_axis, along);
    return near;
}

nearness flinch_ode_nearness(const engine *self, const box_entry *box, dvec3 middle, vec3 half_axis) {
    if (!box) {
        vec3 up = self->def.ground_normal;
        dvec3 on = self->def.ground_point;
        double height = (middle.x - on.x) * up.x + (middle.y - on.y) * up.y + (middle.z - on.z) * up.z;
        float rise = v3_dot(half_axis, up);
        return (nearness){(float)height - fabsf(rise), up, v3_scale(half_axis, -copysignf(1, rise))};
    }
    quat to_box = quat_inverse(box->rotation);
    nearness near = segment_to_box(box->half_size, quat_rotate(to_box, dv3_sub(middle, box->center)),
                                   quat_rotate(to_box, half_axis));
    return (nearness){near.distance, quat_rotate(box->rotation, near.normal),
                      quat_rotate(box->rotation, near.point)};
}

void flinch_ode_box_bounds(const engine *self, const box_entry *box, float seconds, vec3 *low, vec3 *high) {
    vec3 half = box->half_size, extent = v3(0, 0, 0), center = dv3_sub(box->center, self->def.origin);
    vec3 spans[] = {quat_rotate(box->rotation, v3(half.x, 0, 0)),
                    quat_rotate(box->rotation, v3(0, half.y, 0)),
                    quat_rotate(box->rotation, v3(0, 0, half.z)), v3_scale(box->velocity, seconds)};
    for (int i = 0; i < 4; i++)
        extent = v3_add(extent, v3_max(spans[i], v3_scale(spans[i], -1)));
    *low = v3_sub(center, extent);
    *high = v3_add(center, extent);
}

/* Newton's method never overshoots here, since the distance is convex along the sweep too. */
static bool sweep_one(const engine *self, const box_entry *box, const flinch_physics_query *query,
                      vec3 travel, flinch_physics_contact *first) {
    vec3 half_axis = v3_scale(query->axis, 0.5f);
    dvec3 start = dv3_add(query->position, half_axis);
    float fraction = 0;
    for (int i = 0; i < 32; i++) {
        dvec3 middle = dv3_add(start, v3_scale(travel, fraction));
        nearness near = flinch_ode_nearness(self, box, middle, half_axis);
        float gap = near.distance - query->radius, approach = -v3_dot(near.normal, travel);
        if (i == 0 && gap <= 0)
            return false;
        if (gap < SWEEP_TOLERANCE && (i > 0 || approach > 0)) {
            *first = (flinch_physics_contact){
                .fraction = fraction,
                .point = dv3_add(middle, v3_along(near.point, near.normal, -near.distance)),
                .normal = near.normal,
                .velocity = box ? box->velocity : v3(0, 0, 0)};
            return true;
        }
        if (approach <= 0 || gap > approach * (first->fraction - fraction))
            return false;
        fraction += gap / approach;
    }
    return false;
}

bool flinch_ode_sweep(void *context, const flinch_physics_query *query, vec3 travel,
                      flinch_physics_contact *contact) {
    const engine *self = context;
    flinch_physics_contact first = {.fraction = 1};
    bool met = self->def.ground && sweep_one(self, NULL, query, travel, &first);
    for (int32_t i = 0; i < self->boxes_used; i++)
        met |= self->boxes[i].present && sweep_one(self, &self->boxes[i], query, travel, &first);
    if (met)
        *contact = first;
    return met;
}

static bool overlaps_one(const engine *self, const box_entry *box, const flinch_physics_query *query) {
    vec3 half_axis = v3_scale(query->axis, 0.5f);
    return flinch_ode_nearness(self, box, dv3_add(query->position, half_axis), half_axis).distance <
           query->radius;
}

bool flinch_ode_overlaps(void *context, const flinch_physics_query *query) {
    const engine *self = context;
    for (int32_t i = 0; i < self->boxes_used; i++)
        if (self->boxes[i].present && overlaps_one(self, &self->boxes[i], query))
            return true;
    return self->def.ground && overlaps_one(self, NULL, query);
}
