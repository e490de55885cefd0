/* Staggering, the hips, the trunk and the feet go where the balance has them. */
#include "behaviour/behaviour.h"
#include "behaviour/tuning.h"

/* The share of the lean that each takes. The head keeps nearly level. */
static const struct {
    flinch_role role;
    float lean, turn;
} spine[] = {{FLINCH_ROLE_PELVIS, 0.45f, 1},
             {FLINCH_ROLE_SPINE, 0.35f, -0.15f},
             {FLINCH_ROLE_CHEST, 0.3f, -0.15f},
             {FLINCH_ROLE_HEAD, -0.5f, -0.2f}};

static void lean(const flinch_rig *rig, const balance_state *state, float weight, pose_intent *wanted) {
    vec3 way = level(state->lean.value), axis = v3_cross(MODEL_UP, way);
    /* The shoulders turn against the leg that swings. */
    float stride = STRIDE_TWIST * v3_dot(state->arms.value, rig->info.forward) * state->arms.value.y;
    for (int32_t i = 0; i < COUNT_OF(spine); i++) {
        int32_t body = rig->role_bodies[spine[i].role];
        float twist = spine[i].turn * state->lean.value.y + (i == 0   ? -stride
                                                             : i == 3 ? -stride / 2
                                                                      : stride);
        if (body >= 0)
            wanted->turns[body] = v3_along(wanted->turns[body],
                                           v3_along(v3_scale(axis, spine[i].lean), MODEL_UP, twist), weight);
    }
    /* The hips go the other way, which leaves the centre of mass where it is. */
    vec3 shift = v3_along(v3_sub(state->centre.value, state->root), way, -HIPS_AGAINST_LEAN);
    shift.y -= max_f(state->effort.value.x, 0) * rig->gait.leg;
    wanted->shift = v3_along(wanted->shift, shift, weight * rig->gait.size);
    wanted->knee_room = weight * ease(state->effort.value.x / (2 * LEAST_CROUCH));
}

/* A foot behind the hips rolls onto its ball, and one well ahead of them onto its heel. */
static float roll_of(const flinch_rig *rig, const balance_state *state, const balance_foot *foot) {
    vec3 forward = quat_rotate(foot->at.rotation, rig->info.forward);
    float behind = v3_dot(level(v3_sub(state->centre.value, foot->at.position)), forward) / rig->gait.leg;
    float usual = -v3_dot(level(foot->stance.position), forward) / rig->gait.leg;
    float flat = ease((quat_rotate(foot->at.rotation, MODEL_UP).y - 0.8f) / 0.15f);
    float roll = HEEL_RISE * ease((behind - max_f(usual, 0) - 0.08f) / 0.45f) -
                 TOE_RISE * ease((min_f(usual, 0) - behind - 0.15f) / 0.3f);
    return roll * flat * ease(state->age / 0.1f);
}

static foot_goal place_foot(const flinch_rig *rig, const upright_senses *sensed, int32_t index,
                            float weight) {
    const balance_state *state = sensed->balance;
    const balance_foot *foot = &state->feet[index];
    const rig_limb *leg = &rig->limbs[index];
    float roll = leg->end >= 0 ? roll_of(rig, state, foot) : 0;
    quat flat = foot->at.rotation;
    quat rolled = quat_mul(flat, quat_from_turn(v3_scale(v3_cross(MODEL_UP, rig->info.forward), roll)));
    vec3 pivot = roll > 0 ? leg->sole.ball : leg->sole.heel;
    vec3 ankle = v3_add(v3_scale(v3_sub(flinch_balance_ankle(foot), state->root), rig->gait.size),
                        v3_sub(quat_rotate(flat, pivot), quat_rotate(rolled, pivot)));
    quat back = quat_inverse(foot->stance.rotation), none = quat_identity();
    /* The knee points between the foot's way and the hips'. */
    vec3 was = level(quat_rotate(foot->stance.rotation, rig->info.forward)),
         is = level(quat_rotate(flat, rig->info.forward));
    float knee = 0.6f * v3_cross(was, is).y + 0.4f * state->lean.value.y;
    return (foot_goal){.shift = v3_scale(v3_along(ankle, foot->stance.position, -rig->gait.size), weight),
                       .turn = quat_nlerp(none, quat_mul(rolled, back), weight),
                       .toes = quat_nlerp(none, quat_mul(roll > 0 ? flat : rolled, back), weight),
                       .knee = quat_from_turn(v3(0, weight * knee, 0))};
}

void flinch_behaviour_stumble(const flinch_rig *rig, const upright_senses *sensed, pose_intent *wanted) {
    const balance_state *state = sensed->balance;
    if (state->mode == BALANCE_OFF || !rig->gait.steps)
        return;
    float weight = ease(state->weight);
    lean(rig, state, weight, wanted);
    for (int32_t i = 0; i < 2; i++)
        wanted->feet[i] = place_foot(rig, sensed, i, weight);
    for (int32_t i = 0; i < MAX_WALLS; i++) {
        wanted->walls[i] = state->walls[i];
        /* As the weight goes, so does the wall. */
        wanted->walls[i].offset =
            (-wall_gap(&state->walls[i], state->root) - 0.5f * (1 - weight)) * rig->gait.size;
    }
}
