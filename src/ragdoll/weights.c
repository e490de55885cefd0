#include "ragdoll/weights.h"

#include "base/error.h"

#define KICK_RISE_SPEED 40.0f
#define KICK_FALL_SPEED 7.0f

static bool joint_is_below(const flinch_rig *rig, int32_t joint, int32_t ancestor) {
    const int32_t *parents = flinch_skeleton_data(rig->info.skeleton)->parents;
    while (joint > ancestor)
        joint = parents[joint];
    return joint == ancestor;
}

static body_set bodies_below(const flinch_rig *rig, int32_t joint, bool include_self) {
    body_set below = 0, self = 0;
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        if (joint_is_below(rig, rig->bodies[b].joint, joint))
            below |= rig->bodies[b].below;
        if (rig->bodies[b].joint == joint)
            self = body_bit(b);
    }
    return include_self ? below : below & ~self;
}

body_set flinch_weights_pinned(const flinch_rig *rig, flinch_pin pin) {
    body_set pinned = 0;
    for (int32_t b = 0; b < rig->info.body_count; b++)
        if (rig->bodies[b].pin == pin)
            pinned |= body_bit(b);
    return pinned;
}

flinch_status flinch_weights_select(const flinch_rig *rig, flinch_selection selection, body_set *bodies,
                                    flinch_error *error) {
    int32_t joint = selection.joint;
    if (!rig->info.body_count)
        return FAIL(error, FLINCH_NO_BODIES, "the rig has no bodies");
    if (selection.kind != FLINCH_SELECT_ALL && (joint < 0 || joint >= rig->joint_count))
        return FAIL(error, FLINCH_UNKNOWN_JOINT, "the rig has no joint %d", joint);
    if (selection.kind == FLINCH_SELECT_ALL)
        *bodies = every_body(rig);
    else if (selection.kind == FLINCH_SELECT_ONE)
        *bodies = rig->joint_bodies[joint] < 0 ? 0 : body_bit(rig->joint_bodies[joint]);
    else if (selection.kind == FLINCH_SELECT_BELOW)
        *bodies = bodies_below(rig, joint, selection.include_self);
    else
        return FAIL(error, FLINCH_BAD_ARGUMENT, "%d is no kind of selection", (int)selection.kind);
    if (!*bodies)
        return FAIL(error, FLINCH_NO_BODIES, "joint \"%s\" selects no body",
                    flinch_skeleton_data(rig->info.skeleton)->names[joint]);
    if (selection.skip_custom)
        *bodies &= flinch_weights_pinned(rig, FLINCH_PIN_NONE);
    return FLINCH_OK;
}

bool flinch_weights_all_limp(const flinch_rig *rig, const weight_sets *sets, const body_weight *weights) {
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        const body_weight *body = &weights[b];
        bool limp =
            has_body(sets->simulated, b) && body->weight == 1 && body->target == 1 && body->strength == 0;
        if (!limp && rig->bodies[b].pin != FLINCH_PIN_KINEMATIC)
            return false;
    }
    return true;
}

void flinch_weights_reset(const flinch_rig *rig, weight_sets *sets, body_weight *weights) {
    *sets = (weight_sets){.simulated = flinch_weights_pinned(rig, FLINCH_PIN_SIMULATED)};
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        float weight = has_body(sets->simulated, b) ? 1.0f : 0.0f;
        weights[b] =
            (body_weight){.weight = weight, .target = weight, .damping_ratio = 1, .max_torque = INFINITY};
    }
}

void flinch_weights_aim(weight_sets *sets, body_weight *weights, body_set bodies, float target, float speed) {
    assert(target >= 0 && target <= 1);
    for (int32_t b = 0; b < FLINCH_MAX_BODIES && bodies >> b; b++)
        if (has_body(bodies, b)) {
            weights[b].target = target;
            weights[b].speed = speed;
            if (speed <= 0)
                weights[b].weight = target;
        }
    sets->moving |= bodies;
    sets->recovering &= ~bodies;
}

flinch_drive flinch_default_drive(void) {
    return (flinch_drive){.damping_ratio = 1, .max_torque = INFINITY};
}

void flinch_weights_drive(body_weight *weights, body_set bodies, const flinch_drive *drive) {
    for (int32_t b = 0; b < FLINCH_MAX_BODIES && bodies >> b; b++)
        if (has_body(bodies, b)) {
            weights[b].strength = drive->strength;
            weights[b].damping_ratio = drive->damping_ratio;
            weights[b].max_torque = drive->max_torque;
        }
}

void flinch_weights_kick(weight_sets *sets, body_set bodies, float peak, float hold) {
    sets->kick_peak = max_f(peak, sets->kick);
    sets->kick_hold = max_f(hold, sets->kick_hold);
    sets->kicked |= bodies;
}

void flinch_weights_drop_kicks(weight_sets *sets) {
    sets->kick = sets->kick_peak = sets->kick_hold = 0;
    sets->kicked = 0;
}

static float approach(float value, float target, float speed, float dt) {
    float gap = (value - target) * exp_f(-speed * dt);
    return fabsf(gap) <= WEIGHT_SNAP ? target : target + gap;
}

static bool advance_kick(weight_sets *sets, float dt) {
    float held = min_f(sets->kick_hold, dt);
    sets->kick_hold -= held;
    if (held > 0)
        sets->kick = approach(sets->kick, sets->kick_peak, KICK_RISE_SPEED, held);
    if (held < dt)
        sets->kick = approach(sets->kick, 0, KICK_FALL_SPEED, dt - held);
    return sets->kick > 0 || sets->kick_hold > 0;
}

void flinch_weights_advance(weight_sets *sets, body_weight *weights, float dt) {
    for (int32_t b = 0; b < FLINCH_MAX_BODIES && sets->moving >> b; b++) {
        if (has_body(sets->moving, b)) {
            weights[b].weight =
                approach(weights[b].weight, weights[b].target, max_f(weights[b].speed, 0), dt);
            if (weights[b].weight == weights[b].target)
                sets->moving &= ~body_bit(b);
        }
    }
    if (sets->kicked && !advance_kick(sets, dt))
        flinch_weights_drop_kicks(sets);
    sets->simulated &= ~(sets->recovering & ~sets->moving);
    sets->recovering &= sets->moving;
}
