/* One character's share of begin_frame: its clocks, montages, root motion, weights and reactions. */
#include "montage/quiet.h"
#include "reaction/reaction.h"

#define PULL_HOLD 0.15f

/* Moves both clocks to the world's time, and returns the step of the character's own. */
static double advance_clocks(character_state *state, double now, float real_dt) {
    double step = now - state->now;
    state->now = now;
    if (state->hit_stop > 0 && real_dt > 0) {
        float stopped = min_f(state->hit_stop, real_dt);
        state->hit_stop -= stopped;
        state->lag += step * (double)(stopped / real_dt);
        if (stopped == real_dt)
            return 0;
    }
    double clock = fmax(state->clock, now - state->lag);
    step = clock - state->clock;
    state->clock = clock;
    return step;
}

static void advance_base(character_state *state, double step) {
    int32_t lowest_shown = 0;
    for (int32_t i = 0; i < state->layer_count; i++) {
        base_layer *layer = &state->layers[i];
        layer->time += step * (double)layer->rate;
        layer->fade = min_f(1, layer->fade + (float)step * layer->fade_rate);
        lowest_shown = layer->fade == 1 ? i : lowest_shown;
    }
    if (lowest_shown) {
        state->layer_count -= lowest_shown;
        memmove(state->layers, state->layers + lowest_shown, (size_t)state->layer_count * sizeof(base_layer));
    }
}

/* False if a callback has destroyed the character. */
static bool advance_montages(character *self) {
    if (flinch_player_idle(self->player) || flinch_player_advance_quietly(self->player, self->state.clock))
        return true;
    flinch_world *world = self->world;
    world->advancing = self;
    flinch_playback playback = flinch_character_player(self);
    (void)flinch_player_advance_to(&playback, self->state.clock);
    bool doomed = world->advancing_doomed;
    world->advancing = NULL;
    world->advancing_doomed = false;
    if (doomed)
        flinch_character_free(self);
    return !doomed;
}

static void apply_root_motion(character *self, float dt) {
    character_state *state = &self->state;
    flinch_root_motion motion = {.yaw = 0};
    if (flinch_player_may_travel(self->player))
        motion = flinch_player_take_root_motion(self->rig->montages, self->player);
    bool moves = motion.yaw != 0 || v3_dot(motion.translation, motion.translation) > 0;
    if (!moves || (state->state == FLINCH_STATE_RAGDOLL && (!state->fall.waiting || state->at_rest))) {
        if (dt > 0)
            state->motion_velocity = v3(0, 0, 0);
        return;
    }
    root_frame root = root_of(self);
    if (!state->only_plays)
        motion.translation = quat_rotate(quat_about(MODEL_UP, state->footing.warp), motion.translation);
    vec3 shift = vector_to_physics(&root, motion.translation);
    state->position = dv3_add(state->position, shift);
    state->heading += motion.yaw * scale_handedness(state->scale);
    if (dt > 1e-4f)
        state->motion_velocity = v3_scale(shift, 1 / dt);
}

/* A standing character has bodies just while some are simulated. */
static void advance_weights(character *self, float dt) {
    character_state *state = &self->state;
    bool standing = state->state == FLINCH_STATE_ANIMATED;
    if (state->pulled_body > 0 && standing && simulating_slot(self))
        flinch_weights_kick(&state->sets, self->weights, every_body(self->rig) & ~body_bit(0), 1,
                            PULL_HOLD + dt);
    if (dt > 0 && (state->sets.moving | state->sets.kicked))
        flinch_weights_advance(&state->sets, self->weights, dt);
    if (!standing)
        return;
    if (flinch_simulated_bodies(self))
        flinch_pool_keep_simulating(self);
    else if (state->fade.from_held)
        flinch_simulation_stop(self);
    else
        flinch_pool_release(self);
}

static bool is_reacting(const character *self) {
    const character_state *state = &self->state;
    return state->state != FLINCH_STATE_ANIMATED || state->slot >= 0 || state->fade.bodies ||
           state->footing.active || (state->sets.simulated | state->sets.moving | state->sets.kicked) ||
           flinch_dents_live(self->dents);
}

static void advance_reactions(character *self, float dt, float real_dt) {
    character_state *state = &self->state;
    if (state->fade.bodies && (state->fade.age += dt) >= state->fade.duration)
        state->fade = (fade_state){0};
    flinch_get_up_advance(self, dt);
    flinch_footing_advance(self, dt);
    advance_weights(self, dt);
    flinch_simulation_follow_hit_stop(self);
    if (flinch_dents_live(self->dents))
        (void)flinch_dents_advance(self->dents, dt, real_dt);
    state->only_plays = !is_reacting(self);
}

static void decide_pose(character *self, double step) {
    character_state *state = &self->state;
    state->step = (float)step;
    state->unposed += (float)step;
    state->pose_due = true;
    state->animated = false;
    if (state->pose_rate > 0 && state->slot < 0 && !state->fade.bodies && !state->footing.active) {
        /* Each has a phase of its own, so that a crowd's poses are spread over the frames. */
        double phase = self->id.index * 0.6180339887, rate = (double)state->pose_rate;
        state->pose_due = floor(state->clock * rate + phase) != floor((state->clock - step) * rate + phase);
        if (!state->pose_due)
            state->shown_position = state->position;
    }
}

typedef struct root_mark {
    dvec3 position;
    float heading;
} root_mark;

void flinch_character_advance(character *self, float real_dt) {
    character_state *state = &self->state;
    double now = self->world->state.time;
    bool had_movement = state->state == FLINCH_STATE_ANIMATED;
    if (state->busy) {
        root_mark mark = {state->position, state->heading};
        /* First, while the shown pose and the clocks still agree. */
        if (state->state == FLINCH_STATE_RAGDOLL && state->hit_stop == 0 && now > state->now)
            flinch_fall_advance(self, (float)(now - state->now));
        state->root_shift = dv3_sub(state->position, mark.position);
        state->root_turn = state->heading - mark.heading;
    }
    double step = advance_clocks(state, now, real_dt);
    advance_base(state, step);
    if (state->busy) {
        float dt = (float)step;
        if (!advance_montages(self))
            return;
        /* Taken after the callbacks: a move that the game made in one is not ours to report. */
        root_mark mark = {state->position, state->heading};
        apply_root_motion(self, dt);
        if (!state->only_plays)
            advance_reactions(self, dt, real_dt);
        state->root_shift = v3_add(state->root_shift, dv3_sub(state->position, mark.position));
        state->root_turn += state->heading - mark.heading;
        /* The game now puts its capsule at the root, and must not sweep it on from there. */
        if (!had_movement && state->state == FLINCH_STATE_ANIMATED) {
            state->root_shift = v3(0, 0, 0);
            state->root_turn = 0;
        }
        state->busy = !state->only_plays || !flinch_player_idle(self->player) || state->root_turn != 0 ||
                      v3_dot(state->root_shift, state->root_shift) > 0;
    }
    decide_pose(self, step);
}
