/* One character's share of begin_frame: its clocks, montages, root motion, weights and reactions. */
#include "character/world.h"
#include "montage/quiet.h"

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

static planar advance_base(character *self, double step) {
    base_state *base = &self->state.base;
    if (!base_is_plain(base))
        return flinch_character_advance_base(self, step);
    base->layers[0].time += step * (double)base->layers[0].rate;
    return (planar){0, 0, 0};
}

/* False if a callback has destroyed the character. */
static bool advance_montages(character *self) {
    if (flinch_player_idle(self->player))
        return true;
    if (flinch_warp_targets_size(self->rig))
        flinch_warp_targets_hand_over(self);
    if (flinch_player_advance_quietly(self->player, self->state.clock))
        return true;
    flinch_world *world = self->world;
    world->advancing = self;
    flinch_playback playback = flinch_character_player(self);
    assert_ok(flinch_player_advance_to(&playback, self->state.clock));
    bool destroyed = world->advancing_destroyed;
    world->advancing = NULL;
    world->advancing_destroyed = false;
    if (destroyed)
        flinch_character_free(self);
    return !destroyed;
}

/* A montage's root motion takes the place of the base pose's. */
static void apply_root_motion(character *self, planar of_base, float dt) {
    character_state *state = &self->state;
    flinch_root_motion motion = {.translation = v3((float)of_base.x, 0, (float)of_base.z),
                                 .yaw = (float)of_base.yaw};
    if (flinch_player_may_travel(self->player))
        motion = flinch_player_take_root_motion(self->rig->montages, self->player);
    bool moves = motion.yaw != 0 || v3_dot(motion.translation, motion.translation) > 0;
    if (!moves || (phase_is_down(state->phase) && (state->phase != PHASE_DYING || state->at_rest))) {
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
    bool standing = phase_in(state->phase, ON_FEET_PHASES);
    if (state->pulled_body > 0 && standing && simulating_slot(self))
        flinch_weights_kick(&state->sets, every_body(self->rig) & ~body_bit(0), 1, PULL_HOLD + dt);
    if (dt > 0 && (state->sets.moving | state->sets.kicked))
        flinch_weights_advance(&state->sets, self->weights, dt);
    if (!standing)
        return;
    if (flinch_simulated_bodies(self))
        flinch_pool_keep_simulating(self);
    else if (state->fade.bodies || is_grounded(self))
        flinch_simulation_stop(self);
    else
        flinch_pool_release(self);
}

static bool is_reacting(const character *self) {
    const character_state *state = &self->state;
    return state->phase != PHASE_STANDING || state->slot >= 0 || state->fade.bodies ||
           state->footing.active || state->plants_feet || has_upright_pose(state) ||
           state->stagger.poise > 0 || (state->sets.simulated | state->sets.moving | state->sets.kicked) ||
           flinch_dents_live(self->dents);
}

static void advance_reactions(character *self, float dt, float real_dt) {
    character_state *state = &self->state;
    if (state->fade.bodies && (state->fade.age += dt) >= state->fade.duration)
        state->fade = (fade_state){0};
    flinch_get_up_advance(self, dt);
    flinch_upright_advance(self, dt);
    flinch_character_advance_footing(self, dt);
    flinch_grounding_advance(self, dt);
    advance_weights(self, dt);
    flinch_simulation_follow_hit_stop(self);
    if (flinch_dents_live(self->dents))
        assert_ok(flinch_dents_advance(self->dents, dt, real_dt));
    state->only_plays = !is_reacting(self);
}

static void decide_pose(character *self, double step) {
    character_state *state = &self->state;
    state->step = (float)step;
    state->unposed += (float)step;
    state->pose_due = true;
    state->animated = false;
    if (state->pose_rate > 0 && state->slot < 0 && !state->fade.bodies && !state->footing.active &&
        state->balance.mode == BALANCE_OFF) {
        /* Each has an offset of its own, so that a crowd's poses are spread over the frames. */
        double offset = self->id.index * 0.6180339887, rate = (double)state->pose_rate;
        state->pose_due = floor(state->clock * rate + offset) != floor((state->clock - step) * rate + offset);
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
    bool had_movement = state->phase == PHASE_STANDING;
    if (state->busy) {
        flinch_get_up_finish_if_done(self);
        root_mark mark = {state->position, state->heading};
        /* First, while the shown pose and the clocks still agree. */
        bool moves_on = state->hit_stop == 0 && now > state->now;
        if (moves_on && !state->only_plays && state->stagger.lost)
            flinch_stagger_fall(self);
        if (moves_on && phase_is_down(state->phase))
            flinch_fall_advance(self, (float)(now - state->now));
        state->root_shift = dv3_sub(state->position, mark.position);
        state->root_turn = state->heading - mark.heading;
    }
    double step = advance_clocks(state, now, real_dt);
    planar base_motion = advance_base(self, step);
    if (state->busy) {
        float dt = (float)step;
        if (!advance_montages(self))
            return;
        /* Taken after the callbacks: a move that the game made in one is not ours to report. */
        root_mark mark = {state->position, state->heading};
        apply_root_motion(self, base_motion, dt);
        if (!state->only_plays)
            advance_reactions(self, dt, real_dt);
        state->root_shift = v3_add(state->root_shift, dv3_sub(state->position, mark.position));
        state->root_turn += state->heading - mark.heading;
        /* The game now puts its capsule at the root, and must not sweep it on from there. */
        if (!had_movement && state->phase == PHASE_STANDING) {
            state->root_shift = v3(0, 0, 0);
            state->root_turn = 0;
        }
        state->busy = !state->only_plays || state->base.acts || !flinch_player_idle(self->player) ||
                      state->root_turn != 0 || v3_dot(state->root_shift, state->root_shift) > 0;
    }
    decide_pose(self, step);
}
