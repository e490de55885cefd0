/* Staggering, the arms swing out and against the fall. */
#include "behaviour/behaviour.h"
#include "behaviour/tuning.h"

void flinch_behaviour_swing(const flinch_rig *rig, const upright_senses *sensed, pose_intent *wanted) {
    const balance_state *state = sensed->balance;
    if (state->mode == BALANCE_OFF)
        return;
    vec3 forward = rig->info.forward, velocity = level(state->arms.value);
    float ahead = v3_dot(velocity, forward), speed = v3_length(velocity);
    float weight = ease(state->weight) * rig->profile.tuning.arm_swing;
    for (const rig_limb *arm = rig->limbs + rig->leg_count; arm < rig->limbs + rig->limb_count; arm++) {
        if (!is_free(rig, arm))
            continue;
        /* Each goes with the leg on the other side. */
        float stride = state->arms.value.y * v3_dot(arm->outward, rig->limbs[0].outward) *
                       (ahead < 0 ? 1.0f : -1.0f) * min_f(fabsf(ahead) / 0.5f, 1);
        float raised = (ahead < 0 ? -ARMS_FORWARD : -ARMS_BACK) * ahead + ARM_STRIDE * stride;
        float spread = max_f(ARMS_OUT * speed - ARMS_ASIDE * v3_dot(velocity, arm->outward), 0);
        vec3 way = v3_along(v3_scale(forward, raised), arm->outward, spread);
        /* An arm that the animation has raised already goes less far. */
        vec3 bone = v3_sub(body_origin(rig, sensed->joints, arm->lower),
                           body_origin(rig, sensed->joints, arm->upper));
        float hanging = clamp_f(0.3f - v3_unit_or(bone, MODEL_UP).y, 0.2f, 1);
        wanted->turns[arm->upper] =
            v3_along(wanted->turns[arm->upper], v3_cross(way, MODEL_UP), weight * hanging);
        wanted->turns[arm->lower] =
            v3_along(wanted->turns[arm->lower], limb_hinge(rig, sensed->joints, arm),
                     weight * hanging * ELBOW_BEND * min_f(speed, 1.2f) * (1 + 0.4f * stride));
    }
}
