/* Changes to a ragdoll's velocities. */
#include "ragdoll/ragdoll.h"

#define TOP_SPIN 12.0f

/* Each body's share of the velocity, at this width of spread; returns the mass that the shares add up to. */
static float spread(const ragdoll_build *build, body_set bodies, const float *distances, float width,
                    float *shares) {
    float mass = 0;
    for (int32_t b = 0; b < build->body_count; b++) {
        float far = distances[b] / width;
        shares[b] = has_body(bodies, b) ? 1 / (1 + far * far) : 0;
        mass += shares[b] * build->shapes[b].mass;
    }
    return mass;
}

void flinch_ragdoll_push(ragdoll *doll, const ragdoll_build *build, body_set bodies, int32_t struck,
                         dvec3 point, vec3 impulse, float top_speed) {
    if (!has_body(bodies, struck))
        return;
    float distances[FLINCH_MAX_BODIES] = {0}, shares[FLINCH_MAX_BODIES] = {0};
    for (int32_t b = 0; b < build->body_count; b++)
        distances[b] =
            b == struck ? 0 : v3_length(dv3_sub(state_center(&doll->current[b], &build->shapes[b]), point));

    const flinch_physics_body *shape = &build->shapes[struck];
    float width = shape->radius;
    float mass = spread(build, bodies, distances, width, shares);
    for (int i = 0; i < 24 && v3_length(impulse) > top_speed * mass; i++) {
        width *= 1.3f;
        mass = spread(build, bodies, distances, width, shares);
    }
    assert(mass > 0 && v3_finite(impulse));
    for (int32_t b = 0; b < build->body_count; b++)
        doll->current[b].velocity = v3_along(doll->current[b].velocity, impulse, shares[b] / mass);

    /* Only the struck body's own share acts off its centre. */
    flinch_body_state *state = &doll->current[struck];
    vec3 moment = v3_scale(v3_cross(dv3_sub(point, state_center(state, shape)), impulse), shape->mass / mass);
    float inertia = max_f(shape->min_inertia, shape->mass * shape->radius * shape->radius);
    state->spin = v3_along(state->spin, moment, 1 / max_f(inertia, v3_length(moment) / TOP_SPIN));
    doll->awake = doll->edited = true;
}

/* Turns `bodies` about a joint. */
static void swing(ragdoll *doll, const ragdoll_build *build, body_set bodies, dvec3 joint, vec3 velocity,
                  float top_spin) {
    vec3 moment = v3(0, 0, 0);
    float inertia = 0;
    for (int32_t b = 0; b < build->body_count; b++)
        if (has_body(bodies, b)) {
            vec3 arm = dv3_sub(state_center(&doll->current[b], &build->shapes[b]), joint);
            moment = v3_along(moment, arm, build->shapes[b].mass);
            inertia += build->shapes[b].mass * v3_dot(arm, arm) + build->shapes[b].min_inertia;
        }
    vec3 spin = v3_limit(v3_scale(v3_cross(velocity, moment), 1 / inertia), top_spin);
    for (int32_t b = 0; b < build->body_count; b++)
        if (has_body(bodies, b)) {
            flinch_body_state *state = &doll->current[b];
            vec3 arm = dv3_sub(state_center(state, &build->shapes[b]), joint);
            state->velocity = v3_add(state->velocity, v3_cross(spin, arm));
            state->spin = v3_add(state->spin, spin);
        }
}

/* The ragdoll as if it were rigid. */
typedef struct whole_motion {
    vec3 velocity, angular_momentum;
} whole_motion;

static vec3 center_of_mass(const ragdoll *doll, const ragdoll_build *build, vec3 *offsets) {
    vec3 moment = v3(0, 0, 0);
    float mass = 0;
    for (int32_t b = 0; b < build->body_count; b++) {
        offsets[b] = dv3_sub(state_center(&doll->current[b], &build->shapes[b]), doll->current[0].position);
        moment = v3_along(moment, offsets[b], build->shapes[b].mass);
        mass += build->shapes[b].mass;
    }
    return v3_scale(moment, 1 / mass);
}

static whole_motion motion_of(const ragdoll *doll, const ragdoll_build *build) {
    vec3 offsets[FLINCH_MAX_BODIES], center = center_of_mass(doll, build, offsets);
    whole_motion whole = {v3(0, 0, 0), v3(0, 0, 0)};
    float mass = 0;
    for (int32_t b = 0; b < build->body_count; b++) {
        vec3 momentum = v3_scale(doll->current[b].velocity, build->shapes[b].mass);
        whole.velocity = v3_add(whole.velocity, momentum);
        whole.angular_momentum =
            v3_along(v3_add(whole.angular_momentum, v3_cross(v3_sub(offsets[b], center), momentum)),
                     doll->current[b].spin, build->shapes[b].min_inertia);
        mass += build->shapes[b].mass;
    }
    whole.velocity = v3_scale(whole.velocity, 1 / mass);
    return whole;
}

static float inertia_about(const ragdoll *doll, const ragdoll_build *build, vec3 axis) {
    vec3 offsets[FLINCH_MAX_BODIES], center = center_of_mass(doll, build, offsets);
    float inertia = 0;
    for (int32_t b = 0; b < build->body_count; b++) {
        vec3 arm = v3_flatten(v3_sub(offsets[b], center), axis);
        inertia += build->shapes[b].mass * v3_dot(arm, arm) + build->shapes[b].min_inertia;
    }
    return inertia;
}

void flinch_ragdoll_trail(ragdoll *doll, const ragdoll_build *build, const flinch_rig *rig, vec3 velocity,
                          float top_spin) {
    whole_motion before = motion_of(doll, build);
    for (int32_t b = 1; b < build->body_count; b++)
        if (part_top(rig, b) == b)
            swing(doll, build, rig->bodies[b].below, doll->current[b].position, velocity, top_spin);
    whole_motion after = motion_of(doll, build);
    for (int32_t b = 0; b < build->body_count; b++)
        doll->current[b].velocity =
            v3_add(doll->current[b].velocity, v3_sub(before.velocity, after.velocity));
    vec3 excess = v3_sub(after.angular_momentum, before.angular_momentum);
    flinch_ragdoll_spin(doll, build,
                        v3_scale(excess, -1 / inertia_about(doll, build, v3_unit_or(excess, MODEL_UP))));
}

void flinch_ragdoll_spin(ragdoll *doll, const ragdoll_build *build, vec3 spin) {
    vec3 offsets[FLINCH_MAX_BODIES], center = center_of_mass(doll, build, offsets);
    for (int32_t b = 0; b < build->body_count; b++) {
        flinch_body_state *state = &doll->current[b];
        state->velocity = v3_add(state->velocity, v3_cross(spin, v3_sub(offsets[b], center)));
        state->spin = v3_add(state->spin, spin);
    }
    doll->awake = doll->edited = true;
}
