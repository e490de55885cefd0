/* One tick of a character's bodies: senses, behaviours and motors before it, and the results after. */
#include "behaviour/bracing.h"
#include "character/world.h"
#include "ragdoll/motors.h"

/* Fractions a second. */
#define SPIN_DRAG 0.6f
#define ROLLING_DRAG 12.0f
#define OVERDUE_DRAG 6.0f
#define CREEPING_DRAG 60.0f

#define CREEPING_SPEED 0.5f /* m/s */
#define LOOK_AHEAD 1.0f     /* s */

/* Only a body with no ground within its own height looks further. */
static float time_to_ground(const character *self, const ragdoll *doll) {
    if (self->state.phase != PHASE_FALLING || self->state.fall.support >= 0)
        return 0;
    const flinch_body_state *hips = &doll->current[0];
    float speed = -v3_dot(hips->velocity, self->world->up), height = height_of(self);
    float reach = height + max_f(speed, 0) * LOOK_AHEAD + EARTH_GRAVITY * LOOK_AHEAD * LOOK_AHEAD / 2;
    scenery around = scenery_of(self);
    ground_probe ground = flinch_scenery_ground(&around, hips->position, 0, reach);
    float drop = max_f((ground.found ? ground.depth : reach) - height / 2, 0);
    return (sqrtf(speed * speed + 2 * EARTH_GRAVITY * drop) - speed) / EARTH_GRAVITY;
}

static senses sense(const character *self, const placed_rig *placed, const ragdoll *doll) {
    const fall_state *fall = &self->state.fall;
    return (senses){.phase = self->state.phase,
                    .height = placed->height,
                    .mass = placed->mass,
                    .pace = placed->pace,
                    .animated = &doll->animated,
                    .age = fall->age,
                    .landed = fall->landed,
                    .torso = rotation_to_model(&placed->root, doll->current[self->rig->torso_body].rotation),
                    .thrown = fall->thrown,
                    .time_to_ground = time_to_ground(self, doll),
                    .seed = self->state.seed};
}

/* Fills in the motors, and says whether any is on. */
static bool order_motors(const character *self, const pool_slot *slot, flinch_body_control *controls) {
    const character_state *state = &self->state;
    const fall_state *fall = &state->fall;
    muscle muscles[FLINCH_MAX_BODIES];
    if (phase_in(state->phase, DEAD_PHASES))
        flinch_motors_slacken(self->rig, &slot->doll.animated,
                              fall->drive_fade > 0 ? 1 - ease(fall->age / fall->drive_fade) : 0, muscles);
    else
        flinch_motors_drive(self->rig, &slot->doll.animated, &state->sets, self->weights, state->pulled_body,
                            muscles);
    placed_rig placed = placed_rig_of(self);
    senses sensed = sense(self, &placed, &slot->doll);
    flinch_behaviours_run(self->rig, &sensed, muscles);
    return flinch_motors_order(&placed, &slot->build, muscles, controls);
}

/* A game's own loop goes on ticking at a time scale of 0. */
static bool is_stopped(const character *self) {
    return slot_of(self)->doll.stopped || self->world->state.time_scale == 0;
}

/* Stands the bodies still where they are shown. */
static void stand_still(character *self, pool_slot *slot, float seconds) {
    ragdoll *doll = &slot->doll;
    flinch_body_control controls[FLINCH_MAX_BODIES];
    for (int32_t b = 0; b < slot->build.body_count; b++)
        controls[b] = (flinch_body_control){.position = doll->current[b].position,
                                            .rotation = doll->current[b].rotation,
                                            .target = quat_identity()};
    flinch_bodies_control(self, controls, seconds);
    doll->edited = doll->awake = true;
    doll->limp = false;
}

/* A body whose weight is in its head rocks over on its round back, and has no legs to speak of to stop that
 * with. While it fights its fall, the spin of its trunk and head is braked instead. */
static float toppling_drag(const character *self) {
    const fall_state *fall = &self->state.fall;
    if (fall->support <= 0)
        return 0;
    float pace = pace_of(self), tension = min_f(self->rig->profile.tuning.fall_tension, 1);
    return TOPPLING_DRAG * (1 - 1 / flinch_bracing_burden(self->rig)) * tension *
           flinch_bracing_tension(fall->landed, pace) * ease(fall->age / (0.5f * pace)) / pace;
}

/* Once it lies, such a head would creep along the ground like a ball, and never sleep. */
static float creeping_drag(const character *self, const pool_slot *slot) {
    int32_t head = self->rig->role_bodies[FLINCH_ROLE_HEAD];
    float pace = pace_of(self);
    if (head < 0 || self->state.fall.landed < pace ||
        v3_length(slot->doll.current[head].spin) * slot->build.shapes[head].radius > CREEPING_SPEED * pace)
        return 0;
    return CREEPING_DRAG * (1 - 1 / flinch_bracing_burden(self->rig));
}

static void give_orders(character *self, pool_slot *slot, float seconds) {
    const fall_state *fall = &self->state.fall;
    ragdoll *doll = &slot->doll;
    bool held = phase_in(self->state.phase, HELD_PHASES);
    body_set simulated = flinch_simulated_bodies(self);
    /* A body that still moves on the ground after the longest wait is damped until it sleeps. */
    bool overdue = held && fall->landed >= 0 && fall->unsettled > self->rig->profile.tuning.settle_timeout;
    float drag = overdue && v3_length(fall->ground_velocity) < 1e-3f ? OVERDUE_DRAG : 0.0f;
    /* A capsule rolls far more easily than a trunk does. */
    float trunk_drag = drag + (flinch_is_on_ground(self) ? ROLLING_DRAG : SPIN_DRAG);
    float toppling = self->state.phase == PHASE_FALLING ? toppling_drag(self) : creeping_drag(self, slot);
    if (doll->limp && held && doll->drag == trunk_drag + toppling &&
        !flinch_behaviours_act_in(self->state.phase))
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
            .blocks = true,
            .spin_drag =
                has_body(self->rig->bodies[b].below, self->rig->torso_body) ? trunk_drag : drag + SPIN_DRAG};
        if (toppling > 0 && has_body(self->rig->bodies[b].below, self->rig->role_bodies[FLINCH_ROLE_HEAD]))
            control->spin_drag += toppling;
        if (!control->simulated) {
            control->position = dv3_add(guide->position, v3_scale(guide->velocity, ahead));
            control->rotation = quat_unit(quat_mul(quat_exp(v3_scale(guide->spin, ahead)), guide->rotation));
        }
    }
    doll->limp = !order_motors(self, slot, controls) && held;
    doll->drag = trunk_drag + toppling;
    /* A powered ragdoll may sleep for as long as its animation and its drive hold still. */
    bool lies = self->state.phase == PHASE_POWERED && simulated == every_body(self->rig);
    uint64_t orders = lies ? flinch_motors_key(controls, count) : 0;
    doll->steady = orders && orders == doll->orders ? doll->steady + seconds : 0;
    doll->orders = orders;
    if (doll->awake || doll->steady == 0)
        flinch_bodies_control(self, controls, seconds);
}

void flinch_character_begin_tick(character *self, float seconds) {
    pool_slot *slot = slot_of(self);
    ragdoll *doll = &slot->doll;
    if (is_stopped(self)) {
        stand_still(self, slot, seconds);
        return;
    }
    if (self->state.pulled_body >= 0)
        flinch_pull_tick(self, seconds);
    if (doll->edited)
        flinch_bodies_write(self);
    doll->edited = false;
    if (doll->awake || !phase_in(self->state.phase, HELD_PHASES))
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

void flinch_character_end_tick(character *self, float seconds) {
    pool_slot *slot = slot_of(self);
    ragdoll *doll = &slot->doll;
    if (is_stopped(self))
        return;
    flinch_dropped_props_tick(self, seconds);
    if (doll->edited) /* what a command changed inside the tick wins over the tick */
        return;
    bool was_awake = doll->awake;
    doll->awake = flinch_bodies_awake(self);
    doll->span = was_awake || doll->awake ? seconds : 0;
    if (doll->span > 0) {
        memcpy(doll->previous, doll->current, (size_t)slot->build.body_count * sizeof *doll->current);
        flinch_bodies_read(self, seconds);
        self->state.at_rest = false;
        if (!states_are_finite(doll->current, slot->build.body_count))
            recover_from_nan(self, slot);
    }
    if (phase_is_down(self->state.phase) && self->state.phase != PHASE_DYING)
        flinch_settling_watch(self, seconds);
}
