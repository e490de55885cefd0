/* Going down, and what the body does until it is ready to rise. */
#include "behaviour/tuning.h"
#include "character/world.h"

#define RELEASE_FADE 0.4f /* seconds, from a held pose back to the animation */
#define DEATH_FADE 0.2f   /* seconds, from the shown pose to a death's */

/* Every body at weight 1 at once, from the pose last shown. */
static void let_go(character *self) {
    character_state *state = &self->state;
    body_set bodies = flinch_weights_pinned(self->rig, FLINCH_PIN_NONE) | body_bit(0);
    flinch_drive limp = flinch_default_drive();
    flinch_simulation_start(self);
    flinch_weights_drop_kicks(&state->sets);
    flinch_weights_aim(&state->sets, self->weights, bodies, 1, 0);
    flinch_weights_drive(self->weights, bodies, &limp);
    state->sets.simulated |= bodies;
    state->velocity = state->motion_velocity = v3(0, 0, 0);
}

static void hold_pose(character *self) {
    flinch_character_hold_shown(self);
    self->state.fall.held_age = 0;
    self->state.fade = (fade_state){0};
    flinch_character_end_footing(self);
    flinch_playback playback = flinch_character_player(self);
    assert_ok(flinch_player_stop_all(&playback, 0));
}

static void release_pose(character *self) {
    flinch_character_begin_fade(self, every_body(self->rig), RELEASE_FADE);
    flinch_character_hold_shown(self);
    self->state.fade.from_held = true;
    self->state.at_rest = false;
}

void flinch_go_down(character *self, phase to) {
    character_state *state = &self->state;
    phase from = state->phase;
    assert(phase_is_down(to));
    assert(slot_of(self) || phase_in(to, IN(DYING) | LOST_PHASES));
    bool was_upright = phase_in(from, UPRIGHT_PHASES);
    bool was_held = phase_in(from, HELD_PHASES), is_held = phase_in(to, HELD_PHASES);
    flinch_instance get_up = from == PHASE_RISING && !state->rise.done ? state->rise.instance : 0;
    if (was_upright) {
        state->rise = (rise_state){0};
        flinch_grounding_end(self);
        state->fall = (fall_state){.landed = -1};
        state->seed = state->seed * 1664525u + 1013904223u;
        if (to == PHASE_POWERED && has_upright_pose(state))
            flinch_character_begin_fade(self, every_body(self->rig), RELEASE_FADE);
        flinch_upright_stop(self);
    }
    flinch_phase_enter(self, to, flinch_character_now(self));
    if (get_up) {
        flinch_playback playback = flinch_character_player(self);
        assert_ok(flinch_player_stop(&playback, get_up, FLINCH_DEFAULT_BLEND));
    }
    if (to == PHASE_COLLAPSING || (was_upright && is_held))
        let_go(self);
    if (is_held && !was_held)
        hold_pose(self);
    else if (was_held && to == PHASE_POWERED)
        release_pose(self);
}

void flinch_knock_down(character *self, vec3 thrown) {
    character_state *state = &self->state;
    const flinch_tuning *tuning = &self->rig->profile.tuning;
    flinch_go_down(self, tuning->fall_tension > 0 ? PHASE_FALLING : PHASE_LIMP);
    state->fall.get_up = tuning->auto_get_up ? GET_UP_WHEN_SETTLED : GET_UP_NEVER;
    state->fall.thrown = thrown;
    state->hit_speed = 0;
}

void flinch_die(character *self, float delay, float drive_fade) {
    character_state *state = &self->state;
    if (phase_in(state->phase, DEAD_PHASES))
        return;
    if (!phase_in(state->phase, UPRIGHT_PHASES)) {
        state->fall.get_up = GET_UP_NEVER;
        bool in_the_air = state->phase == PHASE_FALLING && state->fall.landed < 0;
        flinch_go_down(self, state->phase == PHASE_LOST      ? PHASE_LOST_DEAD
                             : state->phase == PHASE_POWERED ? PHASE_COLLAPSING
                             : in_the_air                    ? PHASE_SLUMPING
                                                             : PHASE_DEAD);
        return;
    }
    flinch_go_down(self, PHASE_DYING);
    root_frame root = root_of(self);
    vec3 moving = v3_add(state->unshown.velocity, v3_add(state->velocity, state->motion_velocity));
    state->fall.thrown = v3_limit(v3_flatten(vector_to_model(&root, moving), MODEL_UP), 1);
    flinch_weights_drop_kicks(&state->sets);
    state->fall.wait = delay;
    state->fall.drive_fade = drive_fade;
    flinch_character_begin_fade(self, every_body(self->rig), DEATH_FADE);
    if (delay > 0) {
        flinch_simulation_stop(self);
        state->velocity = v3(0, 0, 0);
    }
    flinch_fall_advance(self, 0);
}

static void wait_for_bodies(character *self) {
    character_state *state = &self->state;
    if (flinch_pool_acquire(self, NEED_COMMAND, NULL) == FLINCH_OK) {
        if (state->at_rest)
            state->earlier_age = state->fall.drive_fade = 0;
        flinch_go_down(self, PHASE_COLLAPSING);
    } else {
        state->at_rest = true;
        state->velocity = v3(0, 0, 0);
    }
}

/* A snapshot may hold a corpse that had no bodies. It gets them as it lies. */
static void find_bodies_for_corpse(character *self) {
    if (flinch_pool_acquire(self, NEED_COMMAND, NULL) != FLINCH_OK)
        return;
    self->state.earlier_age = 0;
    flinch_character_hold_shown(self);
    let_go(self);
    flinch_bodies_sleep(self);
    slot_of(self)->doll.edited = false;
    self->state.at_rest = true;
}

void flinch_fall_advance(character *self, float dt) {
    character_state *state = &self->state;
    fall_state *fall = &state->fall;
    assert(phase_is_down(state->phase));
    if (state->phase == PHASE_DYING && fall->wait <= 0)
        wait_for_bodies(self);
    if (state->phase == PHASE_DEAD && !slot_of(self))
        find_bodies_for_corpse(self);
    fall->wait = max_f(0, fall->wait - dt);
    if (state->phase == PHASE_DYING || !simulating_slot(self))
        return;
    if (state->phase == PHASE_COLLAPSING && fall->age >= fall->drive_fade)
        flinch_go_down(self, fall->age == 0 && self->rig->profile.tuning.fall_tension > 0 ? PHASE_SLUMPING
                                                                                          : PHASE_DEAD);
    if (state->phase == PHASE_SLUMPING && fall->age >= SLUMP_TIME * pace_of(self))
        flinch_go_down(self, PHASE_DEAD);
    if (state->phase == PHASE_POWERED && flinch_weights_all_limp(self->rig, &state->sets, self->weights))
        flinch_go_down(self, PHASE_LIMP);
    bool due = fall->get_up == GET_UP_AT_ONCE || (fall->get_up == GET_UP_WHEN_SETTLED &&
                                                  flinch_has_lain(self) && flinch_grounding_is_ready(self));
    if (due && fall->wait == 0 && state->pulled_body < 0)
        flinch_get_up_try(self);
}
