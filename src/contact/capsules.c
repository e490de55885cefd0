/* Characters as capsules, and the gaps between those. */
#include "contact/contact.h"

static void begin(placed_bodies *placed, const flinch_rig *rig, body_set bodies) {
    placed->bodies = bodies;
    placed->count = rig->info.body_count;
    placed->low = v3(INFINITY, INFINITY, INFINITY);
    placed->high = v3_scale(placed->low, -1);
}

static void add(placed_bodies *placed, int32_t body, placed_capsule shape) {
    vec3 round = v3(shape.radius, shape.radius, shape.radius);
    placed->capsules[body] = shape;
    placed->low = v3_min(placed->low, v3_sub(v3_min(shape.from, shape.to), round));
    placed->high = v3_max(placed->high, v3_add(v3_max(shape.from, shape.to), round));
}

void flinch_bodies_as_shown(character *self, dvec3 origin, placed_bodies *placed) {
    const flinch_rig *rig = self->rig;
    /* The game may pose its characters during the tick, and the result must be the same. */
    workspace scratch = self->world->workspaces[0];
    scratch.skeleton = NULL;
    flinch_character_animate(self, &scratch);
    root_frame root = root_of(self);
    mat3x4 to_physics =
        mat_from_transform(&(flinch_transform){dv3_sub(root.position, origin), root.rotation, root.scale});
    begin(placed, rig, every_body(rig) & ~(simulating_slot(self) ? flinch_simulated_bodies(self) : 0));
    for (int32_t b = 0; b < placed->count; b++) {
        const flinch_physics_body *shape = &rig->bodies[b].shape;
        if (has_body(placed->bodies, b))
            add(placed, b,
                (placed_capsule){mat_point(&to_physics, body_place(rig, self->joints, b, shape->from)),
                                 mat_point(&to_physics, body_place(rig, self->joints, b, shape->to)),
                                 shape->radius * scale_size(root.scale)});
    }
}

void flinch_bodies_as_simulated(const character *self, dvec3 origin, placed_bodies *placed) {
    const pool_slot *slot = simulating_slot(self);
    assert(slot);
    begin(placed, self->rig, flinch_simulated_bodies(self));
    for (int32_t b = 0; b < placed->count; b++) {
        const flinch_physics_body *shape = &slot->build.shapes[b];
        const flinch_body_state *state = &slot->doll.current[b];
        body_frame frame = {state->rotation, dv3_sub(state->position, origin)};
        if (has_body(placed->bodies, b))
            add(placed, b,
                (placed_capsule){body_point(frame, shape->from), body_point(frame, shape->to),
                                 shape->radius});
    }
}

bool flinch_capsule_gap(placed_capsule first, placed_capsule second, float most, capsule_gap *gap) {
    float reach = first.radius + second.radius + most;
    vec3 margin = v3(reach, reach, reach);
    if (!boxes_meet(v3_sub(v3_min(first.from, first.to), margin),
                    v3_add(v3_max(first.from, first.to), margin), v3_min(second.from, second.to),
                    v3_max(second.from, second.to)))
        return false;
    vec3 span = v3_sub(first.to, first.from), axis = v3_sub(second.to, second.from);
    vec3 across = v3_cross(axis, v3_cross(span, axis));
    float slope = v3_dot(span, across);
    float along =
        slope > 1e-12f ? clamp_f(v3_dot(v3_sub(second.from, first.from), across) / slope, 0, 1) : 0.5f;
    vec3 on_second = nearest_on_segment(v3_along(first.from, span, along), second.from, second.to);
    vec3 apart = v3_sub(on_second, nearest_on_segment(on_second, first.from, first.to));
    gap->distance = v3_length(apart) - first.radius - second.radius;
    gap->normal = v3_unit_or(apart, v3(0, 0, 0));
    gap->point = v3_along(on_second, gap->normal, -second.radius);
    return gap->distance <= most;
}
