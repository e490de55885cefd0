/* A full ragdoll, from the moment that it goes down until it is ready to rise. */
#include "reaction/reaction.h"

/* A body on its side keeps its last answer until it has rolled 15 degrees past level. */
#define FACING_MARGIN 0.26f
#define CALM_SPEED 0.07f /* root mean square, by mass */
#define CALM_LIMB_SPEED 0.25f
#define RISING_HASTE 2.5f /* a get-up need not wait for the stillness that sleep does */
#define CALM_TIME 0.3f
#define LANDING_GAP 0.1f /* of the height, under the torso */
#define LATEST_LANDING 1.0f
#define LEANING_GAP 0.07f
#define THAW_TIME 0.4f
#define SUPPORT_CHECK_PERIOD 0.25f

flinch_facing flinch_fall_facing(flinch_facing last, float forward_up) {
    if (last != FLINCH_FACING_ANY && fabsf(forward_up) < FACING_MARGIN)
        return last;
    return forward_up >= 0 ? FLINCH_FACING_UP : FLINCH_FACING_DOWN;
}

void flinch_fall_begin(character *self) {
    character_state *state = &self->state;
    flinch_instance rising = state->state == FLINCH_STATE_GETTING_UP ? state->rise.instance : 0;
    state->rise = (rise_state){0};
    state->fall = (fall_state){.landed = -1};
    flinch_character_enter_state(self, FLINCH_STATE_RAGDOLL, flinch_character_now(self));
    if (rising) {
        flinch_playback playback = flinch_character_player(self);
        (void)flinch_player_stop(&playback, rising, FLINCH_DEFAULT_BLEND);
    }
}

void flinch_fall_let_go(character *self) {
    character_state *state = &self->state;
    body_set bodies = flinch_weights_pinned(self->rig, FLINCH_PIN_NONE) | body_bit(0);
    flinch_drive limp = flinch_default_drive();
    flinch_simulation_start(self);
    flinch_weights_drop_kicks(&state->sets, self->weights);
    flinch_weights_aim(&state->sets, self->weights, bodies, 1, 0);
    flinch_weights_drive(self->weights, bodies, &limp);
    state->sets.simulated |= bodies;
    state->velocity = state->motion_velocity = v3(0, 0, 0);
}

void flinch_fall_freeze(character *self) {
    character_state *state = &self->state;
    flinch_character_hold_shown(self);
    state->fall.frozen = true;
    state->fall.frozen_age = 0;
    state->fade = (fade_state){0};
    state->footing = (footing_state){0};
    flinch_playback playback = flinch_character_player(self);
    (void)flinch_player_stop_all(&playback, 0);
}

void flinch_fall_thaw(character *self) {
    character_state *state = &self->state;
    if (state->fall.frozen) {
        flinch_fade_begin(self, every_body(self->rig), THAW_TIME);
        flinch_character_hold_shown(self);
        state->fade.from_held = true;
    }
    state->fall.frozen = state->at_rest = state->fall.knocked = false;
}

static bool animation_has_a_say(const character *self) {
    const character_state *state = &self->state;
    if (state->dead)
        return state->fall.age < state->fall.drive_fade;
    for (int32_t b = 0; b < self->rig->info.body_count; b++) {
        const body_weight *body = &self->weights[b];
        bool given_up = has_body(state->sets.simulated, b) && body->weight == 1 && body->target == 1 &&
                        body->strength == 0;
        if (!given_up && self->rig->bodies[b].pin != FLINCH_PIN_KINEMATIC)
            return true;
    }
    return false;
}

static void wait_for_bodies(character *self) {
    character_state *state = &self->state;
    if (flinch_pool_acquire(self, NEED_COMMAND, NULL) == FLINCH_OK) {
        if (state->at_rest)
            state->earlier_age = state->fall.drive_fade = 0;
        flinch_fall_let_go(self);
        state->fall.waiting = false;
    } else {
        state->at_rest = true;
        state->velocity = v3(0, 0, 0);
    }
}

static bool has_settled(const character *self) {
    const fall_state *fall = &self->state.fall;
    return fall->calm >= CALM_TIME * pace_of(self) || !slot_of(self)->doll.awake ||
           fall->unsettled >= self->rig->profile.tuning.settle_timeout;
}

void flinch_fall_advance(character *self, float dt) {
    fall_state *fall = &self->state.fall;
    if (fall->waiting && fall->wait <= 0)
        wait_for_bodies(self);
    fall->wait = max_f(0, fall->wait - dt);
    if (fall->waiting || !simulating_slot(self))
        return;
    if (!fall->frozen && !animation_has_a_say(self))
        flinch_fall_freeze(self);
    if (fall->wants_up && fall->wait == 0 && self->state.pulled_body < 0 &&
        (fall->hurried || has_settled(self)))
        flinch_get_up_try(self);
}

bool flinch_fall_is_on_ground(const character *self) {
    float depth = self->state.fall.support,
          radius = slot_of(self)->build.shapes[self->rig->torso_body].radius;
    return depth > 0 && depth < radius + LANDING_GAP * height_of(self);
}

static bool is_about_to_rise(const fall_state *fall) {
    return fall->wants_up && !fall->blocked;
}

static bool is_calm(const character *self, const pool_slot *slot) {
    float pace = pace_of(self) * (is_about_to_rise(&self->state.fall) ? RISING_HASTE : 1);
    float energy = 0, fastest = 0, mass = 0;
    for (int32_t b = 0; b < slot->build.body_count; b++) {
        const flinch_body_state *state = &slot->doll.current[b];
        const flinch_physics_body *shape = &slot->build.shapes[b];
        vec3 velocity = v3_sub(state->velocity, self->state.fall.ground_velocity);
        float square =
            v3_dot(velocity, velocity) + v3_dot(state->spin, state->spin) * shape->radius * shape->radius;
        energy += shape->mass * square;
        mass += shape->mass;
        fastest = max_f(fastest, square);
    }
    return sqrtf(energy / mass) < CALM_SPEED * pace && sqrtf(fastest) < CALM_LIMB_SPEED * pace;
}

static ground_probe ground_under_body(const character *self, const pool_slot *slot, int32_t body) {
    return flinch_ground_under(self, state_center(&slot->doll.current[body], &slot->build.shapes[body]), 0,
                               height_of(self));
}

static void watch_motion(character *self, pool_slot *slot, float seconds) {
    const flinch_world *world = self->world;
    fall_state *fall = &self->state.fall;
    int32_t torso = self->rig->torso_body;
    ground_probe ground = ground_under_body(self, slot, torso);
    fall->ground_velocity = ground.velocity;
    fall->calm = is_calm(self, slot) ? fall->calm + seconds : 0;
    fall->unsettled = ground.found || fall->calm > 0 ? fall->unsettled + seconds : 0;
    fall->support = ground.found ? ground.depth : -1;
    bool low = flinch_fall_is_on_ground(self);
    bool leans =
        !low && fall->age > 0.8f * pace_of(self) && flinch_bracing_tension(self) > 0 &&
        flinch_ground_is_near(self, state_center(&slot->doll.current[torso], &slot->build.shapes[torso]),
                              slot->build.shapes[torso].radius + LEANING_GAP * height_of(self));
    /* One that ends up sitting, or on its elbows, has landed too. */
    if (fall->landed >= 0 || low || fall->unsettled > (leans ? 2 : 1) * LATEST_LANDING * pace_of(self))
        fall->landed = max_f(fall->landed, 0) + seconds;

    vec3 forward = v3_mul(self->rig->info.forward, scale_signs(self->state.scale));
    fall->facing = flinch_fall_facing(
        fall->facing, v3_dot(quat_rotate(slot->doll.current[torso].rotation, forward), world->up));

    /* One that ends up leaning on a wall can rise from there, with no need to go slack first. */
    if (flinch_bracing_tension(self) > 0 && !(leans && is_about_to_rise(fall)))
        fall->calm = 0;
    if (fall->frozen && !is_about_to_rise(fall) && fall->calm >= CALM_TIME * pace_of(self) &&
        v3_length(ground.velocity) < 1e-3f) {
        world->physics.sleep(world->physics.context, self->state.slot);
        slot->doll.awake = false;
    }
}

/* Engines do not wake a body when a game deletes what it lay on. */
static void check_support(character *self, pool_slot *slot) {
    ground_probe ground = ground_under_body(self, slot, self->rig->torso_body);
    if (fabsf((ground.found ? ground.depth : -1) - self->state.fall.support) > 0.02f * height_of(self)) {
        slot->doll.awake = slot->doll.edited = true;
        self->state.fall.calm = 0;
    }
}

static void leave_world(character *self) {
    flinch_pool_release(self);
    self->state.fall.lost = self->state.at_rest = true;
    flinch_event event = flinch_event_make(self->world, self, FLINCH_EVENT_OUT_OF_WORLD);
    flinch_event_push(self->world, &event);
}

void flinch_fall_watch(character *self, float seconds) {
    const flinch_world *world = self->world;
    fall_state *fall = &self->state.fall;
    pool_slot *slot = slot_of(self);
    if (fall->waiting)
        return;
    fall->age += seconds;
    if (!slot->doll.awake) {
        if ((fall->unchecked += seconds) >= SUPPORT_CHECK_PERIOD) {
            fall->unchecked = 0;
            check_support(self, slot);
        }
        return;
    }
    dvec3 pelvis = slot->doll.current[0].position;
    if ((world->def.up == FLINCH_UP_Z ? pelvis.z : pelvis.y) < world->def.floor_limit)
        leave_world(self);
    else
        watch_motion(self, slot, seconds);
}
