/* A ragdoll body as engines like it: centred on its mass, with the capsule along Y. */
#ifndef FLINCH_BASE_CAPSULE_H
#define FLINCH_BASE_CAPSULE_H

#include "base/maths.h"
#include "flinch/physics.h"

typedef struct capsule {
    vec3 center;   /* in the body's frame */
    quat rotation; /* likewise */
    float half_length, radius;
    vec3 inertia;
} capsule;

/* Bit i: it never collides with body i. */
static inline uint64_t ignored_bodies(const flinch_physics_body *body) {
    return (uint64_t)body->more_ignores << 32 | body->ignores;
}

static inline quat capsule_rotation(vec3 axis) {
    return quat_between(v3(0, 1, 0), v3_unit_or(axis, v3(0, 1, 0)));
}

static inline dvec3 capsule_center(const flinch_body_state *state, const flinch_physics_body *body) {
    return dv3_add(state->position, quat_rotate(state->rotation, v3_lerp(body->from, body->to, 0.5f)));
}

static inline capsule capsule_of(const flinch_physics_body *body) {
    float length = v3_distance(body->from, body->to), r = body->radius;
    float tube = body->mass * length / (length + r * 4 / 3), caps = body->mass - tube;
    float along = (tube / 2 + caps * 2 / 5) * r * r;
    float across = tube * (length * length / 12 + r * r / 4) +
                   caps * (r * r * 2 / 5 + length * length / 4 + length * r * 3 / 8);
    across = max_f(across, body->min_inertia);
    capsule made = {v3_lerp(body->from, body->to, 0.5f), capsule_rotation(v3_sub(body->to, body->from)),
                    length / 2, r, v3(across, max_f(along, body->min_inertia), across)};
    return made;
}

/* Where to put a centre that came from `start` and passed into a surface; both are from the point where it
 * did. It goes back along its path, which is known to be clear, as the way along the normal is not in a
 * corner. */
static inline vec3 capsule_retreat(vec3 start, vec3 normal, float radius) {
    float height = v3_dot(start, normal);
    return height > radius ? v3_scale(start, radius / height)
                           : v3_along(start, normal, max_f(radius / 4 - height, 0));
}

/* Whether an engine can be given these bodies. */
static inline flinch_status capsules_check(const flinch_physics_body *bodies, int32_t count) {
    if (!bodies || count < 1 || count > FLINCH_MAX_BODIES)
        return FLINCH_BAD_ARGUMENT;
    for (int32_t i = 0; i < count; i++) {
        if (bodies[i].parent >= i || bodies[i].parent < FLINCH_NONE)
            return FLINCH_BAD_ARGUMENT;
        vec3 inertia = capsule_of(&bodies[i]).inertia;
        if (!(bodies[i].radius > 0 && bodies[i].mass > 0 && inertia.y > 1e-30f && v3_finite(inertia)))
            return FLINCH_DEGENERATE_BODY;
    }
    return FLINCH_OK;
}

#endif
