#include "ragdoll/ragdoll.h"

#define TOP_SPIN 12.0f

void flinch_ragdoll_seed(ragdoll *doll, const ragdoll_build *build, const flinch_body_state *states,
                         float lead) {
    vec3 travel = v3_scale(states[0].velocity, lead);
    for (int32_t b = 0; b < build->body_count; b++) {
        flinch_body_state state = states[b];
        doll->guides[b] = state;
        state.velocity =
            v3_add(state.velocity,
                   v3_cross(state.spin, quat_rotate(state.rotation, body_center(&build->shapes[b]))));
        doll->previous[b] = state;
        state.position = dv3_add(state.position, travel);
        doll->current[b] = state;
    }
    doll->span = max_f(lead, 0);
    doll->guide_age = 0;
    doll->awake = doll->edited = true;
    doll->limp = false;
}

static void leap_along(ragdoll *doll, int32_t body_count, vec3 leap) {
    for (int32_t b = 0; b < body_count; b++) {
        doll->previous[b].position = dv3_add(doll->previous[b].position, leap);
        doll->current[b].position = dv3_add(doll->current[b].position, leap);
        doll->guides[b].position = dv3_add(doll->guides[b].position, leap);
    }
    doll->edited = true;
}

void flinch_ragdoll_guide(ragdoll *doll, const ragdoll_build *build, const root_frame *root, float dt,
                          float leap) {
    doll->guide_age += dt;
    if (doll->guide_age < SHORTEST_DIFFERENCE)
        return;
    dvec3 expected = dv3_add(doll->guides[0].position, v3_scale(doll->guides[0].velocity, doll->guide_age));
    vec3 surprise = dv3_sub(point_to_physics(root, doll->animated.body[0].position), expected);
    if (v3_length(surprise) > leap)
        leap_along(doll, build->body_count, surprise);
    for (int32_t b = 0; b < build->body_count; b++) {
        flinch_body_state *guide = &doll->guides[b];
        dvec3 position = point_to_physics(root, doll->animated.body[b].position);
        quat rotation = rotation_to_physics(root, doll->animated.body[b].rotation);
        guide->velocity = v3_scale(dv3_sub(position, guide->position), 1 / doll->guide_age);
        guide->spin =
            v3_scale(quat_log(quat_mul(rotation, quat_inverse(guide->rotation))), 1 / doll->guide_age);
        guide->position = position;
        guide->rotation = rotation;
    }
    doll->guide_age = 0;
}

static flinch_body_state state_before(const ragdoll *doll, int32_t body, float lag) {
    float back = doll->span > 0 ? clamp_f(lag / doll->span, 0, 1) : 0;
    flinch_body_state state = doll->current[body];
    state.position =
        dv3_add(state.position, v3_scale(dv3_sub(doll->previous[body].position, state.position), back));
    state.rotation = quat_nlerp(state.rotation, doll->previous[body].rotation, back);
    return state;
}

void flinch_ragdoll_pose(const ragdoll *doll, int32_t body_count, const root_frame *root, float lag,
                         body_pose *pose) {
    for (int32_t b = 0; b < body_count; b++) {
        flinch_body_state state = state_before(doll, b, lag);
        pose->body[b] =
            (body_frame){rotation_to_model(root, state.rotation), point_to_model(root, state.position)};
    }
}

void flinch_ragdoll_rewind(ragdoll *doll, int32_t body_count, float lag) {
    for (int32_t b = 0; b < body_count; b++)
        doll->current[b] = state_before(doll, b, lag);
    doll->span = 0;
}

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
    for (int32_t b = 0; b < build->body_count; b++)
        doll->current[b].velocity = v3_along(doll->current[b].velocity, impulse, shares[b] / mass);

    /* Only the struck body's own share acts off its centre. */
    flinch_body_state *state = &doll->current[struck];
    vec3 moment = v3_scale(v3_cross(dv3_sub(point, state_center(state, shape)), impulse), shape->mass / mass);
    float inertia = max_f(shape->min_inertia, shape->mass * shape->radius * shape->radius);
    state->spin = v3_along(state->spin, moment, 1 / max_f(inertia, v3_length(moment) / TOP_SPIN));
    doll->awake = doll->edited = true;
}
