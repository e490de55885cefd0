/* Staggering, a creature's trunk and feet go where its footwork has them. Its neck is left behind, its tail
 * swings against the fall and its wings beat. With no legs, it wriggles. */
#include "behaviour/behaviour.h"
#include "behaviour/tuning.h"

/* Much as the sine of so many turns, with no trigonometry. */
static float wave(float turns) {
    float x = 2 * (turns - floorf(turns)) - 1;
    return 4 * x * (fabsf(x) - 1);
}

/* The turn that lays the trunk along the ground under its feet. */
static vec3 ground_tilt(const flinch_rig *rig, const upright_senses *sensed) {
    const balance_foot *paws = sensed->paws;
    int32_t count = rig->creature.leg_count;
    vec3 mean = v3(0, 0, 0), rise = mean, spread = v3(0.1f, 1, 0.1f), places[MAX_CREATURE_LEGS];
    for (int32_t i = 0; i < count; i++) {
        places[i] = paws[i].stance.position;
        places[i].y = paws[i].at.position.y - rig->creature.legs[i].rest_tip.y / rig->gait.size;
        mean = v3_along(mean, places[i], 1 / (float)count);
    }
    for (int32_t i = 0; i < count; i++) {
        vec3 out = v3_sub(places[i], mean);
        rise = v3_along(rise, level(out), out.y);
        spread = v3_add(spread, v3_mul(out, out));
    }
    return v3_cross(v3_limit(v3(rise.x / spread.x, 0, rise.z / spread.z), 0.6f), MODEL_UP);
}

static void move_trunk(const flinch_rig *rig, const upright_senses *sensed, float weight,
                       pose_intent *wanted) {
    const balance_state *state = sensed->balance;
    const rig_creature *creature = &rig->creature;
    vec3 shift = v3_sub(state->centre.value, state->root), turn = v3(0, state->lean.value.y, 0);
    if (creature->leg_count) {
        /* One that is low or long has little room to lean in. */
        float room = clamp_f(2 * creature->clearance / creature->half_length, 0.2f, 1);
        vec3 lean = level(state->lean.value);
        lean = v3_along(lean, rig->info.forward, -0.5f * v3_dot(lean, rig->info.forward));
        turn = v3_along(turn, v3_cross(MODEL_UP, lean), room);
        turn = creature->leg_count > 2 ? v3_add(turn, ground_tilt(rig, sensed)) : turn;
        shift.y -= min_f(max_f(state->effort.value.x, 0), 0.3f * creature->clearance / rig->gait.size);
    }
    wanted->turns[0] = v3_along(wanted->turns[0], turn, weight);
    wanted->shift = v3_along(wanted->shift, shift, weight * rig->gait.size);
    wanted->knee_room = weight * ease(state->effort.value.x / (2 * LEAST_CROUCH));
}

static vec3 bone_of(const flinch_rig *rig, const mat3x4 *joints, int32_t body) {
    vec3 middle = body_place(rig, joints, body, body_center(&rig->bodies[body].shape));
    return v3_unit_or(v3_sub(middle, body_origin(rig, joints, body)), MODEL_UP);
}

static void swing_limbs(const flinch_rig *rig, const upright_senses *sensed, float weight,
                        pose_intent *wanted) {
    const balance_state *state = sensed->balance;
    vec3 velocity = level(state->arms.value), left = v3_cross(MODEL_UP, rig->info.forward);
    float speed = v3_length(velocity), shares[FLINCH_MAX_LIMBS] = {0};
    for (int32_t b = 1; b < rig->info.body_count; b++)
        if (rig->bodies[b].chain >= 0)
            shares[rig->bodies[b].chain] += 1;
    for (int32_t b = 1; b < rig->info.body_count; b++) {
        const rig_body *body = &rig->bodies[b];
        flinch_limb_kind kind = limb_kind_of(rig, b);
        vec3 way = v3(0, 0, 0);
        if (kind == FLINCH_LIMB_NECK || kind == FLINCH_LIMB_TAIL) {
            /* Thrown back as the blow lands, and raised while it scrambles. */
            vec3 thrown = v3_along(v3_scale(velocity, -0.6f), level(state->arms.rate), -0.1f);
            way = v3_scale(v3_along(thrown, MODEL_UP, 0.5f * speed),
                           (kind == FLINCH_LIMB_NECK ? NECK_SWING : TAIL_SWING) / shares[body->chain]);
        } else if (kind != FLINCH_LIMB_NONE && kind != FLINCH_LIMB_LEG &&
                   rig->bodies[body->shape.parent].chain != body->chain) {
            float outward = rig->chains[body->chain].side == FLINCH_SIDE_LEFT ? 1.0f : -1.0f;
            float beat = 0.55f + 0.45f * wave(WING_RATE * state->age);
            vec3 axis = v3_scale(v3_cross(left, MODEL_UP), outward);
            wanted->turns[b] = v3_along(wanted->turns[b], axis, weight * WING_BEAT * speed * beat);
        }
        wanted->turns[b] = v3_along(wanted->turns[b], v3_cross(bone_of(rig, sensed->joints, b), way), weight);
    }
}

/* A wave runs down its length. Each body is given its own heading, so the line of the whole stays. */
static void wriggle(const flinch_rig *rig, const balance_state *state, float weight, pose_intent *wanted) {
    float headings[FLINCH_MAX_BODIES];
    float swing = weight * WRIGGLE * min_f(v3_length(state->arms.value), 1.5f);
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        float along = v3_dot(rig->bodies[b].origin, rig->info.forward) / (2 * rig->creature.half_length);
        headings[b] = swing * wave(WRIGGLE_WAVES * along + WRIGGLE_RATE * state->age);
        wanted->turns[b].y += headings[b] - (b ? headings[rig->bodies[b].shape.parent] : 0);
    }
}

void flinch_behaviour_scramble(const flinch_rig *rig, const upright_senses *sensed, pose_intent *wanted) {
    const balance_state *state = sensed->balance;
    if (state->mode == BALANCE_OFF || !is_creature(rig))
        return;
    float weight = ease(state->weight);
    move_trunk(rig, sensed, weight, wanted);
    if (rig->creature.leg_count)
        swing_limbs(rig, sensed, weight * rig->profile.tuning.arm_swing, wanted);
    else
        wriggle(rig, state, weight, wanted);
    for (int32_t i = 0; i < rig->creature.leg_count; i++) {
        const balance_foot *paw = &sensed->paws[i];
        vec3 shift = v3_sub(v3_sub(flinch_balance_ankle(paw), state->root), paw->stance.position);
        wanted->feet[i].shift = v3_scale(shift, weight * rig->gait.size);
        wanted->feet[i].turn = quat_nlerp(quat_identity(), paw->at.rotation, weight);
    }
}
