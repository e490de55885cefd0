#include "ragdoll/ragdoll.h"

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
    doll->jumped = 0;
    doll->awake = doll->edited = true;
    doll->limp = false;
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
