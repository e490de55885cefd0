/* The commands of ragdoll.h. */
#include "character/world.h"
#include "ragdoll/props.h"

#define MAX_STRENGTH 10.0f

flinch_selection flinch_all_bodies(void) {
    return (flinch_selection){
        .kind = FLINCH_SELECT_ALL, .joint = FLINCH_NONE, .include_self = true, .skip_custom = true};
}

flinch_selection flinch_one_body(int32_t joint) {
    return (flinch_selection){
        .kind = FLINCH_SELECT_ONE, .joint = joint, .include_self = true, .skip_custom = true};
}

flinch_selection flinch_bodies_below(int32_t joint, bool include_self) {
    return (flinch_selection){
        .kind = FLINCH_SELECT_BELOW, .joint = joint, .include_self = include_self, .skip_custom = true};
}

flinch_ragdoll_def flinch_default_ragdoll_def(void) {
    return (flinch_ragdoll_def){.bodies = flinch_all_bodies(),
                                .weight = 1,
                                .speed = DEFAULT_WEIGHT_SPEED,
                                .drive = flinch_default_drive()};
}

flinch_kill_def flinch_default_kill_def(void) {
    return (flinch_kill_def){.montage = FLINCH_NONE, .delay = -1, .fade = 0.4f};
}

static flinch_status check_value(flinch_world *world, const char *name, float value, float low, float high) {
    if (isnan(value) || (isinf(value) && value != high))
        return FAIL(&world->error, FLINCH_NOT_FINITE, "the %s is not finite", name);
    if (value < low || value > high)
        return FAIL(&world->error, FLINCH_OUT_OF_RANGE, "the %s is %g; it must be from %g to %g", name,
                    (double)value, (double)low, (double)high);
    return FLINCH_OK;
}

static flinch_status check_speed(flinch_world *world, float speed) {
    return check_value(world, "speed", speed, -1e9f, 1e9f);
}

static flinch_status check_drive(flinch_world *world, const flinch_drive *drive) {
    TRY(check_value(world, "drive's strength", drive->strength, 0, MAX_STRENGTH));
    TRY(check_value(world, "drive's damping_ratio", drive->damping_ratio, 0, 100));
    return check_value(world, "drive's max_torque", drive->max_torque, 0, INFINITY);
}

static flinch_status find_living(flinch_world *world, flinch_character_id id, character **self) {
    TRY(flinch_character_find(world, id, self));
    phase now = (*self)->state.phase;
    if (phase_in(now, DEAD_PHASES | IN(LOST)))
        return FAIL(&world->error, FLINCH_WRONG_STATE, "the character is %s; reset it first",
                    phase_in(now, DEAD_PHASES) ? "dead" : "out of the world");
    /* The game has been told that it is a ragdoll. */
    if (now == PHASE_STUMBLING)
        flinch_stagger_fall(*self);
    return FLINCH_OK;
}

static flinch_status find_bodies(flinch_world *world, flinch_character_id id, flinch_selection selection,
                                 character **self, body_set *bodies) {
    TRY(find_living(world, id, self));
    return flinch_weights_select((*self)->rig, selection, bodies, &world->error);
}

/* The seconds that a weight takes from 1 to 0. */
static float transition_time(float speed) {
    return speed > 0 ? (float)log_of(1 / WEIGHT_SNAP) / speed : 0;
}

/* After a change of flags or weights: the root body decides whether the character is down. */
static void follow_root_body(character *self) {
    character_state *state = &self->state;
    const body_weight *root = &self->weights[0];
    bool simulated = has_body(state->sets.simulated, 0);
    if (phase_is_down(state->phase) && (!simulated || root->target == 0)) {
        /* The get-up's own fade takes it from here, once the root is under the body. */
        state->fall.get_up = GET_UP_AT_ONCE;
        state->fall.hurry_time = min_f(transition_time(simulated ? root->speed : DEFAULT_WEIGHT_SPEED), 1e4f);
        state->fall.wait = 0;
        state->sets.simulated |= every_body(self->rig);
        for (int32_t b = 0; b < self->rig->info.body_count; b++)
            flinch_weights_aim(&state->sets, self->weights, body_bit(b),
                               max_f(self->weights[b].weight, (float)phase_in(state->phase, HELD_PHASES)), 0);
    } else if (phase_is_down(state->phase))
        flinch_go_down(self, PHASE_POWERED);
    else if (simulated && root->target == 1) {
        bool rising = state->phase == PHASE_RISING;
        flinch_go_down(self, rising ? PHASE_LIMP : PHASE_POWERED);
        if (!rising && (!simulating_slot(self) || root->weight == 1))
            flinch_simulation_start(self);
    } else if (phase_in(state->phase, ON_FEET_PHASES) && flinch_simulated_bodies(self))
        flinch_pool_keep_simulating(self);
}

/* Makes sure of a slot, if `bodies` are to be simulated, before anything is changed. */
static flinch_status reserve_for(character *self, body_set bodies) {
    return bodies ? flinch_pool_acquire(self, NEED_COMMAND, &self->world->error) : FLINCH_OK;
}

flinch_status flinch_ragdoll_start(flinch_world *world, flinch_character_id id,
                                   const flinch_ragdoll_def *def) {
    flinch_ragdoll_def whole = flinch_default_ragdoll_def();
    def = def ? def : &whole;
    character *self;
    body_set bodies;
    TRY(find_bodies(world, id, def->bodies, &self, &bodies));
    TRY(check_value(world, "weight", def->weight, 0, 1));
    TRY(check_speed(world, def->speed));
    TRY(check_drive(world, &def->drive));
    TRY(reserve_for(self, bodies));
    /* A weight that was set on a body that is not simulated has not been showing. */
    flinch_weights_aim(&self->state.sets, self->weights, bodies & ~self->state.sets.simulated, 0, 0);
    self->state.sets.simulated |= bodies;
    flinch_weights_aim(&self->state.sets, self->weights, bodies, def->weight, def->speed);
    if (has_body(bodies, 0))
        self->state.fall.get_up = GET_UP_NEVER;
    follow_root_body(self);
    /* Last, since going down from a get-up makes every body limp. */
    flinch_weights_drive(self->weights, bodies, &def->drive);
    if (phase_is_down(self->state.phase) && def->drive.strength > 0)
        flinch_go_down(self, PHASE_POWERED);
    return FLINCH_OK;
}

static void recover(character *self, body_set bodies, float speed) {
    flinch_weights_aim(&self->state.sets, self->weights, bodies, 0, speed);
    self->state.sets.recovering |= bodies;
    follow_root_body(self);
}

flinch_status flinch_ragdoll_recover(flinch_world *world, flinch_character_id id, flinch_selection selection,
                                     float speed) {
    character *self;
    body_set bodies;
    TRY(find_bodies(world, id, selection, &self, &bodies));
    TRY(check_speed(world, speed));
    recover(self, bodies, speed);
    return FLINCH_OK;
}

flinch_status flinch_ragdoll_set_simulate(flinch_world *world, flinch_character_id id,
                                          flinch_selection selection, bool simulate) {
    character *self;
    body_set bodies;
    TRY(find_bodies(world, id, selection, &self, &bodies));
    TRY(reserve_for(self, simulate ? bodies : 0));
    weight_sets *sets = &self->state.sets;
    sets->simulated = simulate ? sets->simulated | bodies : sets->simulated & ~bodies;
    sets->recovering &= ~bodies;
    follow_root_body(self);
    return FLINCH_OK;
}

/* Each target becomes `kept` times itself, plus `amount`. */
static flinch_status change_weight(flinch_world *world, flinch_character_id id, flinch_selection selection,
                                   float kept, float amount, float speed) {
    character *self;
    body_set bodies;
    TRY(find_bodies(world, id, selection, &self, &bodies));
    TRY(check_value(world, "weight", amount, -kept, 1));
    TRY(check_speed(world, speed));
    TRY(reserve_for(self, bodies & self->state.sets.simulated));
    for (int32_t b = 0; b < self->rig->info.body_count; b++)
        flinch_weights_aim(&self->state.sets, self->weights, bodies & body_bit(b),
                           clamp_f(kept * self->weights[b].target + amount, 0, 1), speed);
    /* This takes back a recovery that has not begun. */
    if (has_body(bodies, 0) && self->state.fall.get_up == GET_UP_AT_ONCE)
        self->state.fall.get_up = GET_UP_NEVER;
    follow_root_body(self);
    return FLINCH_OK;
}

flinch_status flinch_ragdoll_set_weight(flinch_world *world, flinch_character_id id, flinch_selection bodies,
                                        float weight, float speed) {
    return change_weight(world, id, bodies, 0, weight, speed);
}

flinch_status flinch_ragdoll_add_weight(flinch_world *world, flinch_character_id id, flinch_selection bodies,
                                        float amount, float speed) {
    return change_weight(world, id, bodies, 1, amount, speed);
}

flinch_status flinch_ragdoll_set_drive(flinch_world *world, flinch_character_id id,
                                       flinch_selection selection, const flinch_drive *drive) {
    character *self;
    body_set bodies;
    TRY(find_bodies(world, id, selection, &self, &bodies));
    const flinch_drive defaults = flinch_default_drive();
    drive = drive ? drive : &defaults;
    TRY(check_drive(world, drive));
    flinch_weights_drive(self->weights, bodies, drive);
    if (phase_is_down(self->state.phase))
        follow_root_body(self);
    return FLINCH_OK;
}

flinch_status flinch_ragdoll_query_body(flinch_world *world, flinch_character_id id, int32_t body,
                                        flinch_body_info *info) {
    character *self = flinch_character_peek(world, id);
    if (!self)
        return flinch_character_find(world, id, &self);
    if (!info || body < 0 || body >= self->rig->info.body_count)
        return FAIL(&world->error, FLINCH_BAD_ARGUMENT,
                    "the rig has no body %d, or there is nowhere to put the answer", body);
    const character_state *state = &self->state;
    const body_weight *weight = &self->weights[body];
    const pool_slot *slot = simulating_slot(self);
    bool simulated = slot && has_body(flinch_simulated_bodies(self), body);
    bool rising = state->phase == PHASE_RISING;
    *info = (flinch_body_info){
        .simulated = simulated,
        .target_weight = weight->target,
        .weight = rising                        ? flinch_fade_weight(&self->state.fade)
                  : simulated || state->at_rest ? shown_weight(&state->sets, self->weights, body)
                                                : 0,
        .drive = {.strength = weight->strength,
                  .damping_ratio = weight->damping_ratio,
                  .max_torque = weight->max_torque},
        .velocity = slot ? vector_out(world, slot->doll.current[body].velocity) : v3(0, 0, 0)};
    return FLINCH_OK;
}

flinch_status flinch_get_up(flinch_world *world, flinch_character_id id) {
    character *self;
    TRY(find_living(world, id, &self));
    if (phase_is_down(self->state.phase) && self->state.fall.get_up == GET_UP_NEVER)
        self->state.fall.get_up = GET_UP_WHEN_SETTLED;
    else if (phase_in(self->state.phase, ON_FEET_PHASES))
        recover(self, flinch_weights_pinned(self->rig, FLINCH_PIN_NONE), DEFAULT_WEIGHT_SPEED);
    return FLINCH_OK;
}

static bool is_dropped(const ragdoll *doll, int32_t joint) {
    for (int32_t i = 0; doll && i < doll->dropped_count; i++)
        if (doll->dropped[i].joint == joint)
            return true;
    return false;
}

static flinch_status check_drops(const character *self, const flinch_kill_def *def) {
    const flinch_rig *rig = self->rig;
    flinch_error *error = &self->world->error;
    const ragdoll *doll = slot_of(self) ? &slot_of(self)->doll : NULL;
    if (def->drop_count < 0 || (def->drop_count && !def->drops))
        return FAIL(error, FLINCH_BAD_ARGUMENT, "the kill's drop_count is negative, or its drops are NULL");
    int32_t count = doll ? doll->dropped_count : 0;
    for (int32_t i = 0; i < def->drop_count; i++) {
        const flinch_drop *drop = &def->drops[i];
        if (drop->joint < 0 || drop->joint >= rig->joint_count)
            return FAIL(error, FLINCH_UNKNOWN_JOINT, "the rig has no joint %d", drop->joint);
        for (int32_t b = 0; b < rig->info.body_count; b++)
            if (flinch_joint_is_under(rig, rig->bodies[b].joint, drop->joint))
                return FAIL(error, FLINCH_BAD_ARGUMENT,
                            "joint \"%.100s\" carries a body, so it cannot be dropped",
                            flinch_skeleton_data(rig->info.skeleton)->names[drop->joint]);
        TRY(check_value(self->world, "drop's center", v3_length(drop->center), 0, 1e6f));
        TRY(check_value(self->world, "drop's size", v3_length(drop->size), 0, 1e6f));
        if ((count += !is_dropped(doll, drop->joint)) > FLINCH_MAX_DROPS)
            return FAIL(error, FLINCH_OVER_LIMIT, "a character drops at most %d props", FLINCH_MAX_DROPS);
    }
    return FLINCH_OK;
}

static void add_drops(ragdoll *doll, const flinch_kill_def *def) {
    for (int32_t i = 0; i < def->drop_count; i++) {
        const flinch_drop *drop = &def->drops[i];
        vec3 half_size = v3_scale(v3_max(drop->size, v3_scale(drop->size, -1)), 0.5f);
        if (!is_dropped(doll, drop->joint))
            doll->dropped[doll->dropped_count++] =
                (dropped_prop){drop->joint, .center = drop->center, .box.half_size = half_size};
    }
}

flinch_status flinch_kill(flinch_world *world, flinch_character_id id, const flinch_kill_def *def) {
    flinch_kill_def plain = flinch_default_kill_def();
    def = def ? def : &plain;
    character *self;
    TRY(flinch_character_find(world, id, &self));
    TRY(check_value(world, "delay", def->delay, -1e6f, 1e6f));
    TRY(check_value(world, "fade", def->fade, 0, 1e6f));
    TRY(check_drops(self, def));
    flinch_play_def play = flinch_default_play_def(def->montage);
    flinch_timing timing = {0};
    if (def->montage != FLINCH_NONE)
        TRY(flinch_montage_timing(self->rig->montages, &play, &timing, &world->error));
    bool plays = def->montage != FLINCH_NONE && phase_state(self->state.phase) == FLINCH_STATE_ANIMATED;
    if (plays)
        TRY(flinch_character_play(world, id, &play, NULL));
    float delay = def->delay < 0 ? (float)timing.duration / 2 : def->delay;
    flinch_die(self, plays ? delay : 0, plays ? def->fade : 0);
    if (slot_of(self))
        add_drops(&slot_of(self)->doll, def);
    return FLINCH_OK;
}
