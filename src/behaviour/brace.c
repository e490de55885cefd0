/* Staggering toward a wall, the hands that can go out to meet it. */
#include "behaviour/behaviour.h"

#define WRIST_GAP 0.025f /* of the height */

void flinch_behaviour_brace(const flinch_rig *rig, const upright_senses *sensed, pose_intent *wanted) {
    const balance_state *state = sensed->balance;
    const wall *plane = &wanted->walls[!wanted->walls[0].tall];
    if (state->mode == BALANCE_OFF || !plane->tall || state->effort.value.y <= 0)
        return;
    vec3 toward = v3_scale(plane->normal, -1);
    for (int32_t i = rig->leg_count; i < rig->limb_count; i++) {
        const rig_limb *arm = &rig->limbs[i];
        vec3 own_way = v3_along(rig->info.forward, arm->outward, 0.8f);
        float weight = ease(state->effort.value.y / 0.9f) * ease(state->weight) *
                       ease((v3_dot(toward, own_way) - 0.2f) / 0.4f);
        if (!is_free(rig, arm) || weight <= wanted->hands[i].weight)
            continue;
        vec3 shoulder = v3_add(body_origin(rig, sensed->joints, arm->upper), wanted->shift);
        float length = v3_distance(rig->bodies[arm->upper].origin, arm->rest_tip);
        vec3 beside = v3_along(v3_along(shoulder, v3_flatten(own_way, toward), 0.25f * length), MODEL_UP,
                               -0.25f * length);
        float gap = min_f(wall_gap(plane, beside) - WRIST_GAP * rig->info.height, 0.85f * length);
        wanted->hands[i] = (hand_goal){
            .weight = weight,
            .carrier = FLINCH_NONE,
            .wrist = v3_along(beside, toward, gap),
            .fingers = v3_unit_or(v3_along(MODEL_UP, toward, 0.15f), MODEL_UP),
            .elbow = v3_along(v3(0, -1, 0),
                              v3_flatten(v3_along(arm->outward, rig->info.forward, -0.5f), toward), 0.6f)};
    }
}
