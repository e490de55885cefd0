/* A rig's bodies at a character's scale. */
#include "ragdoll/ragdoll.h"

#include <string.h>

static uint64_t mix(uint64_t hash, const void *words, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)words + at, sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
        hash ^= hash >> 32;
    }
    return hash;
}

/* By value, not by the rig's address, which a later rig may have too. */
uint64_t flinch_ragdoll_key(const flinch_rig *rig, vec3 scale) {
    uint64_t hash = mix(1, &scale, sizeof scale);
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        const flinch_physics_body *shape = &rig->bodies[b].shape;
        hash = mix(hash, shape, offsetof(flinch_physics_body, ignores) + sizeof shape->ignores);
        hash = mix(hash, &shape->limit, offsetof(flinch_limit, swing_z) + sizeof shape->limit.swing_z);
        hash = mix(hash, &shape->more_ignores, sizeof shape->more_ignores);
    }
    return hash | 1;
}

uint64_t flinch_motors_key(const flinch_body_control *controls, int32_t count) {
    uint64_t hash = 1;
    for (int32_t b = 0; b < count; b++)
        hash = mix(hash, &controls[b].target,
                   offsetof(flinch_body_control, drag) - offsetof(flinch_body_control, target));
    return hash | 1;
}

static flinch_limit mirror_limit(vec3 scale, flinch_limit limit) {
    vec3 axes = mirror_axis(scale, v3(1, 1, 1));
    limit.parent_frame = mirror_rotation(scale, limit.parent_frame);
    limit.child_frame = mirror_rotation(scale, limit.child_frame);
    if ((limit.kind == FLINCH_LIMIT_HINGE ? axes.z : axes.x) < 0) {
        float min = limit.min;
        limit.min = -limit.max;
        limit.max = -min;
    }
    return limit;
}

static flinch_physics_body scale_body(flinch_physics_body body, vec3 scale) {
    float size = scale_size(scale), volume = size * size * size;
    vec3 stretch = v3_scale(scale_signs(scale), size);
    body.anchor = v3_mul(body.anchor, stretch);
    body.from = v3_mul(body.from, stretch);
    body.to = v3_mul(body.to, stretch);
    body.radius *= size;
    body.mass *= volume;
    body.min_inertia *= volume * size * size;
    body.joint_friction *= volume * size;
    body.limit = mirror_limit(scale, body.limit);
    return body;
}

static float own_inertia(const flinch_physics_body *shape) {
    float length = v3_distance(shape->from, shape->to);
    return max_f(shape->min_inertia,
                 shape->mass * (length * length / 12 + 0.4f * shape->radius * shape->radius));
}

static float leverage(const flinch_rig *rig, int32_t body) {
    const rig_body *own = &rig->bodies[body];
    float chain = 0;
    for (int32_t b = body; b < rig->info.body_count; b++)
        if (has_body(own->below, b)) {
            const rig_body *part = &rig->bodies[b];
            vec3 arm = v3_sub(v3_add(part->origin, body_center(&part->shape)), own->origin);
            chain += own_inertia(&part->shape) + part->shape.mass * v3_dot(arm, arm);
        }
    return sqrtf(chain / own_inertia(&own->shape) +
                 chain / own_inertia(&rig->bodies[own->shape.parent].shape));
}

void flinch_ragdoll_shape(const flinch_rig *rig, vec3 scale, ragdoll_build *build) {
    build->key = flinch_ragdoll_key(rig, scale);
    build->body_count = rig->info.body_count;
    for (int32_t b = 0; b < build->body_count; b++) {
        build->shapes[b] = scale_body(rig->bodies[b].shape, scale);
        build->leverage[b] = b ? leverage(rig, b) : 1;
    }
}
