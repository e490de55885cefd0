/* A character's bodies in the physics world: entering it, and each tick's orders and results. */
#include "reaction/reaction.h"

#define FULL_DRIVE_FREQUENCY 5.0f
#define KICK_FREQUENCY 2.4f
#define PULLED_FREQUENCY 0.7f
#define KICK_DAMPING 0.6f
#define DEATH_FREQUENCY 3.0f
#define TORQUE_LIMIT 1e12f
/* A pose that snapped is not a motion to inherit. */
#define TOP_LIMB_SPEED 12.0f
#define TOP_SPIN 25.0f
#define SPIN_DRAG 0.6f
#define ROLLING_DRAG 12.0f
#define PULL_SPEED 12.0f

body_set flinch_simulated_bodies(const character *self) {
    const character_state *state = &self->state;
    if (state->state != FLINCH_STATE_ANIMATED)
        return state->state == FLINCH_STATE_RAGDOLL ? every_body(self->rig) : 0;
    body_set flagged = (state->sets.simulated | state->sets.kicked) & ~body_bit(0);
    return flagged ? flinch_bodies_with_descendants(self->rig, flagged) : 0;
}

static vec3 no_longer_than(vec3 v, float limit) {
    float length = v3_length(v);
    return length > limit ? v3_scale(v, limit / length) : v;
}

/* How far the engine's next states are ahead of the shown pose. Inside a frame they may be behind it. */
static float lead_on_shown(const character *self) {
    const flinch_world *world = self->world;
    if (world->phase != PHASE_BETWEEN_HALVES && world->phase != PHASE_TICKING)
        return (float)fmax(world->state.lead, 0);
    double ticking = world->phase == PHASE_TICKING ? world->state.tick_seconds : 0;
    double lead = fmax(world->state.lead + ticking, -world->def.tick * world->def.max_ticks);
    return (float)lead + (self->state.pose_due ? self->state.step : 0);
}

void flinch_simulation_start_from(character *self, const flinch_body_state *states) {
    const flinch_physics *physics = &self->world->physics;
    pool_slot *slot = slot_of(self);
    flinch_ragdoll_seed(&slot->doll, &slot->build, states, lead_on_shown(self));
    memcpy(slot->animated, self->joints, (size_t)self->rig->joint_count * sizeof *self->joints);
    flinch_bodies_from_joints(self->rig, self->joints, &slot->doll.animated);
    if (!slot->doll.simulating)
        physics->enter(physics->context, self->state.slot, slot->doll.current, self->state.group);
    slot->doll.simulating = true;
    slot->doll.held = self->state.at_rest = false;
}

void flinch_simulation_start(character *self) {
    const character_state *state = &self->state;
    const flinch_rig *rig = self->rig;
    /* The game may already have moved the root on for the coming frame. */
    bool moved_on =
        v3_length(dv3_sub(state->position, state->shown_position)) < 0.25f * v3_length(state->velocity);
    root_frame root = root_at(self, moved_on ? state->shown_position : state->position, state->heading);
    vec3 carried = v3_add(state->velocity, state->motion_velocity);
    float per_second = state->earlier_age > 1e-4f ? 1 / state->earlier_age : 0;
    flinch_body_state states[FLINCH_MAX_BODIES] = {0};
    const pool_slot *slot = simulating_slot(self);
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        body_frame now = flinch_body_frame(&rig->bodies[b], &self->joints[rig->bodies[b].joint]);
        states[b].position = point_to_physics(&root, now.position);
        states[b].rotation = quat_unit(rotation_to_physics(&root, now.rotation));
        /* Bodies that already move keep their velocities, with any impulse that has not shown yet. */
        if (slot) {
            const flinch_body_state *moving = &slot->doll.current[b];
            vec3 center = quat_rotate(states[b].rotation, body_center(&slot->build.shapes[b]));
            states[b].spin = moving->spin;
            states[b].velocity = v3_sub(moving->velocity, v3_cross(moving->spin, center));
            continue;
        }
        body_frame before = flinch_body_frame(&rig->bodies[b], &self->earlier[b]);
        vec3 velocity = vector_to_physics(&root, v3_scale(v3_sub(now.position, before.position), per_second));
        vec3 spin = v3_scale(quat_log(quat_mul(now.rotation, quat_inverse(before.rotation))), per_second);
        states[b].velocity = v3_add(carried, no_longer_than(velocity, TOP_LIMB_SPEED * pace_of(self)));
        states[b].spin = spin_to_physics(&root, no_longer_than(spin, TOP_SPIN));
    }
    flinch_simulation_start_from(self, states);
}

void flinch_simulation_stop(character *self) {
    pool_slot *slot = simulating_slot(self);
    if (!slot)
        return;
    self->world->physics.leave(self->world->physics.context, self->state.slot);
    slot->doll.simulating = slot->doll.awake = false;
}

flinch_status flinch_simulation_ensure(character *self, pool_need need, flinch_error *error) {
    if (simulating_slot(self))
        return FLINCH_OK;
    TRY(flinch_pool_acquire(self, need, error));
    flinch_simulation_start(self);
    return FLINCH_OK;
}

float flinch_simulation_lag(const character *self) {
    return (float)(self->world->state.lead + self->world->state.delay);
}

void flinch_simulation_follow_hit_stop(character *self) {
    pool_slot *slot = simulating_slot(self);
    if (!slot)
        return;
    if (self->state.hit_stop > 0 && !slot->doll.held)
        flinch_ragdoll_rewind(&slot->doll, slot->build.body_count, flinch_simulation_lag(self));
    slot->doll.held = self->state.hit_stop > 0;
}

static muscle muscle_of(const character *self, const ragdoll *doll, int32_t body) {
    const character_state *state = &self->state;
    const body_weight *weight = &self->weights[body];
    muscle wanted = {flinch_body_local(self->rig, &doll->animated, body).rotation, FULL_DRIVE_FREQUENCY, 1,
                     INFINITY};
    if (state->dead) {
        float left = state->fall.drive_fade > 0 ? 1 - ease(state->fall.age / state->fall.drive_fade) : 0;
        wanted.frequency = DEATH_FREQUENCY * left;
    } else if (has_body(state->sets.simulated, body)) {
        wanted.frequency *= sqrtf(weight->strength);
        wanted.damping_ratio = weight->damping_ratio;
        wanted.max_torque = weight->max_torque;
    } else if (has_body(state->sets.kicked, body)) {
        /* A pulled arm or leg does not fight back; the trunk does. */
        bool yields = state->pulled_body > 0 && has_body(self->rig->bodies[body].below, state->pulled_body) &&
                      !has_body(self->rig->bodies[body].below, self->rig->torso_body);
        wanted.frequency = yields ? PULLED_FREQUENCY : KICK_FREQUENCY;
        wanted.damping_ratio = KICK_DAMPING;
    }
    return wanted;
}

/* Fills in the motors, and says whether any is on. */
static bool order_motors(const character *self, const pool_slot *slot, flinch_body_control *controls,
                         int32_t count) {
    muscle muscles[FLINCH_MAX_BODIES];
    for (int32_t b = 0; b < count; b++)
        muscles[b] = muscle_of(self, &slot->doll, b);
    if (flinch_bracing_tension(self) > 0)
        flinch_bracing_muscles(self, muscles);
    bool powered = false;
    float pace = pace_of(self);
    for (int32_t b = 1; b < count; b++) {
        float leverage = slot->build.leverage[b];
        controls[b].target = quat_unit(mirror_rotation(self->state.scale, muscles[b].goal));
        controls[b].frequency = controls[b].simulated ? muscles[b].frequency * leverage / pace : 0;
        controls[b].damping_ratio = muscles[b].damping_ratio * leverage;
        controls[b].max_torque = min_f(muscles[b].max_torque, TORQUE_LIMIT);
        powered |= controls[b].frequency > 0;
    }
    return powered;
}

static void pull(character *self, pool_slot *slot, float seconds) {
    int32_t body = self->state.pulled_body;
    const flinch_body_state *state = &slot->doll.current[body];
    dvec3 grip = state_center(state, &slot->build.shapes[body]);
    vec3 wanted =
        no_longer_than(v3_scale(dv3_sub(self->state.pull_target, grip), PULL_SPEED), 4 * pace_of(self));
    /* Strong enough to lift the whole body, and no stronger than one tick can take. */
    float gain = min_f(0.25f * mass_of(self), 4 * slot->build.shapes[body].mass) * min_f(1, 60 * seconds);
    vec3 impulse =
        no_longer_than(v3_scale(v3_sub(wanted, state->velocity), gain), 25 * mass_of(self) * seconds);
    flinch_ragdoll_push(&slot->doll, &slot->build, flinch_simulated_bodies(self), body, grip, impulse,
                        2 * pace_of(self));
    self->state.fall.unsettled = self->state.fall.calm = 0;
}

/* A game's own loop goes on ticking at a time scale of 0. */
static bool is_held(const character *self) {
    return slot_of(self)->doll.held || self->world->state.time_scale == 0;
}

/* Stands the bodies still where they are shown. */
static void hold(character *self, pool_slot *slot, float seconds) {
    const flinch_physics *physics = &self->world->physics;
    ragdoll *doll = &slot->doll;
    flinch_body_control controls[FLINCH_MAX_BODIES];
    for (int32_t b = 0; b < slot->build.body_count; b++)
        controls[b] = (flinch_body_control){.position = doll->current[b].position,
                                            .rotation = doll->current[b].rotation,
                                            .target = quat_identity()};
    physics->control(physics->context, self->state.slot, controls, seconds);
    doll->edited = doll->awake = true;
    doll->limp = false;
}

static void give_orders(character *self, pool_slot *slot, float seconds) {
    const flinch_physics *physics = &self->world->physics;
    const fall_state *fall = &self->state.fall;
    ragdoll *doll = &slot->doll;
    body_set simulated = flinch_simulated_bodies(self);
    /* A body that still moves on the ground after the longest wait is damped until it sleeps. */
    bool overdue =
        fall->frozen && fall->landed >= 0 && fall->unsettled > self->rig->profile.tuning.settle_timeout;
    float drag = overdue && v3_length(fall->ground_velocity) < 1e-3f ? 6.0f : 0.0f;
    /* A capsule rolls far more easily than a trunk does. */
    float trunk_drag = drag + (flinch_fall_is_on_ground(self) ? ROLLING_DRAG : SPIN_DRAG);
    if (doll->limp && fall->frozen && doll->drag == trunk_drag && flinch_bracing_tension(self) == 0)
        return;
    float ahead = (float)self->world->state.lead + seconds + doll->guide_age;
    flinch_body_control controls[FLINCH_MAX_BODIES];
    int32_t count = slot->build.body_count;
    for (int32_t b = 0; b < count; b++) {
        const flinch_body_state *guide = &doll->guides[b];
        flinch_body_control *control = &controls[b];
        *control = (flinch_body_control){
            .simulated = has_body(simulated, b),
            .position = guide->position,
            .rotation = guide->rotation,
            .target = quat_identity(),
            .drag = drag,
            .spin_drag =
                has_body(self->rig->bodies[b].below, self->rig->torso_body) ? trunk_drag : drag + SPIN_DRAG};
        if (!control->simulated) {
            control->position = dv3_add(guide->position, v3_scale(guide->velocity, ahead));
            control->rotation = quat_unit(quat_mul(quat_exp(v3_scale(guide->spin, ahead)), guide->rotation));
        }
    }
    doll->limp = !order_motors(self, slot, controls, count) && fall->frozen;
    doll->drag = trunk_drag;
    physics->control(physics->context, self->state.slot, controls, seconds);
}

void flinch_simulation_begin_tick(character *self, float seconds) {
    const flinch_physics *physics = &self->world->physics;
    pool_slot *slot = slot_of(self);
    ragdoll *doll = &slot->doll;
    if (is_held(self)) {
        hold(self, slot, seconds);
        return;
    }
    if (self->state.pulled_body >= 0)
        pull(self, slot, seconds);
    if (doll->edited)
        physics->write(physics->context, self->state.slot, doll->current);
    doll->edited = false;
    if (doll->awake || !self->state.fall.frozen)
        give_orders(self, slot, seconds);
}

static bool states_are_finite(const flinch_body_state *states, int32_t count) {
    float sum = 0;
    for (int32_t b = 0; b < count; b++)
        sum += (float)(states[b].position.x + states[b].position.y + states[b].position.z) +
               quat_dot(states[b].rotation, states[b].rotation) +
               v3_dot(states[b].velocity, states[b].velocity) + v3_dot(states[b].spin, states[b].spin);
    return isfinite(sum);
}

/* The engine has lost the bodies: they go back to where they last were, at rest. */
static void recover_from_nan(character *self, pool_slot *slot) {
    for (int32_t b = 0; b < slot->build.body_count; b++) {
        slot->doll.current[b] = slot->doll.previous[b];
        slot->doll.current[b].velocity = slot->doll.current[b].spin = v3(0, 0, 0);
    }
    slot->doll.edited = true;
    flinch_event event = flinch_event_make(self->world, self, FLINCH_EVENT_PHYSICS_FAILED);
    event.as.failure = FLINCH_NOT_FINITE;
    flinch_event_push(self->world, &event);
}

void flinch_simulation_end_tick(character *self, float seconds) {
    const flinch_physics *physics = &self->world->physics;
    pool_slot *slot = slot_of(self);
    ragdoll *doll = &slot->doll;
    if (is_held(self) || doll->edited) /* what a command changed inside the tick wins over the tick */
        return;
    bool was_awake = doll->awake;
    doll->awake = physics->awake(physics->context, self->state.slot);
    doll->span = was_awake || doll->awake ? seconds : 0;
    if (doll->span > 0) {
        memcpy(doll->previous, doll->current, (size_t)slot->build.body_count * sizeof *doll->current);
        physics->read(physics->context, self->state.slot, doll->current);
        self->state.at_rest = false;
        if (!states_are_finite(doll->current, slot->build.body_count))
            recover_from_nan(self, slot);
    }
    if (self->state.state == FLINCH_STATE_RAGDOLL)
        flinch_fall_watch(self, seconds);
}
