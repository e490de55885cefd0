/* A stagger, from the blow to the game's control or to a fall. It gives the balance its senses and moves the
 * root with it; or it follows a montage of the game's own. */
#include "behaviour/footwork.h"
#include "behaviour/tuning.h"
#include "character/world.h"
#include "montage/group.h"

#define INTERRUPTION_BLEND 0.15 /* s */
#define UNSTEADY_TIME 0.7f      /* s; of a stagger that has no steps to take */
#define WALL_GAP 1e-3f          /* of the height; a sweep ignores what it starts in */
#define GROUND_FOLLOW 12.0f     /* a second */
/* In metres of the reference person. */
#define GROUND_ABOVE 0.4f
#define GROUND_BELOW 0.5f
#define FARTHEST_GROUND 200.0f
#define RUNNING_SPEED 0.3f
#define HELD_FOOT_SLACK 0.04f
#define LEVEL_SLACK 0.012f

surroundings flinch_surroundings_of(const character *self) {
    root_frame frame = root_of(self);
    frame.scale = v3_scale(frame.scale, self->rig->gait.size);
    frame.position = point_to_physics(&frame, v3_scale(self->state.balance.root, -1));
    return (surroundings){scenery_of(self), frame};
}

static foothold ground_at_root(const character *self, float below) {
    surroundings place = flinch_surroundings_of(self);
    foothold ground = flinch_foothold_under(&place, self->state.balance.root, GROUND_ABOVE, below);
    ground.point = v3_sub(ground.point, self->state.balance.root);
    return ground;
}

bool flinch_is_in_the_air(const character *self) {
    /* With nothing at all under it, the game has given the engine no ground. */
    return self->state.phase == PHASE_STANDING && !ground_at_root(self, GROUND_BELOW).found &&
           ground_at_root(self, FARTHEST_GROUND).found;
}

body_frame flinch_foot_frame(const flinch_rig *rig, const mat3x4 *joints, const rig_limb *leg) {
    body_frame frame = {quat_identity(), limb_tip(rig, joints, leg)};
    if (leg->end >= 0)
        frame = flinch_body_frame(&rig->bodies[leg->end], &joints[rig->bodies[leg->end].joint]);
    frame.position = v3_scale(frame.position, 1 / rig->gait.size);
    return frame;
}

static balance_start start_of(const character *self, const foothold *ground) {
    const character_state *state = &self->state;
    const flinch_rig *rig = self->rig;
    float pace = stride_pace_of(self);
    /* A game may or may not count a platform's velocity in the character's. */
    vec3 own = v3_add(state->velocity, state->motion_velocity), over_ground = v3_sub(own, ground->velocity);
    surroundings place = flinch_surroundings_of(self);
    vec3 velocity =
        vector_to_model(&place.frame, v3_length(over_ground) < v3_length(own) ? over_ground : own);
    balance_start start = {.ground = ground->point.y, .velocity = v3_scale(level(velocity), pace)};
    start.running = v3_length(start.velocity) > RUNNING_SPEED;
    for (int32_t i = 0; i < rig->leg_count; i++) {
        const rig_limb *leg = &rig->limbs[i];
        body_frame foot = start.feet[i] = flinch_foot_frame(rig, self->joints, leg);
        float lowest = leg->end < 0 ? -leg->rest_tip.y
                                    : min_f(quat_rotate(foot.rotation, leg->sole.heel).y,
                                            quat_rotate(foot.rotation, leg->sole.ball).y);
        start.clearances[i] = foot.position.y + lowest / rig->gait.size;
        if (leg->end >= 0 && state->balance.mode == BALANCE_OFF && state->earlier_age > 0) {
            float moved =
                v3_distance(body_origin(rig, self->joints, leg->end), self->earlier[leg->end].origin);
            start.running |= flinch_player_idle(self->player) &&
                             moved * pace > RUNNING_SPEED * rig->gait.size * state->earlier_age;
        }
    }
    return start;
}

static void release_feet(balance_state *balance) {
    if (balance->mode == BALANCE_OFF)
        return;
    balance->mode = BALANCE_RELEASING;
    balance->home = balance->root;
}

static void take_control(character *self, const stagger_order *order, const foothold *ground) {
    character_state *state = &self->state;
    stagger_state *stagger = &state->stagger;
    if (state->phase == PHASE_STANDING) {
        stagger->age = 0;
        stagger->blind = !ground->found;
        stagger->ground_velocity = ground->velocity;
        stagger->steadfast = true;
    }
    stagger->steadfast &= !order->may_fall;
    stagger->instance = order->instance;
    stagger->unsteady = UNSTEADY_TIME;
    state->velocity = v3(0, 0, 0);
    if (state->phase != PHASE_STUMBLING)
        flinch_phase_enter(self, order->doom > 0 ? PHASE_STUMBLING : PHASE_STAGGERING,
                           flinch_character_now(self));
}

static void look_for_walls(character *self) {
    balance_state *balance = &self->state.balance;
    surroundings place = flinch_surroundings_of(self);
    flinch_walls_find(&place, balance->centre.value, balance->centre.rate, self->rig->gait.girth,
                      balance->walls);
}

void flinch_stagger_begin(character *self, const stagger_order *order) {
    character_state *state = &self->state;
    balance_state *balance = &state->balance;
    assert(phase_in(state->phase, ON_FEET_PHASES) && (order->doom == 0 || can_step(self->rig)));
    foothold ground = ground_at_root(self, GROUND_BELOW);
    if (!order->instance && is_creature(self->rig)) {
        balance_start start = start_of(self, &ground);
        flinch_character_end_footing(self);
        flinch_creature_stagger_begin(self, &start, order);
    } else if (!order->instance && self->rig->gait.steps) {
        balance_start start = start_of(self, &ground);
        flinch_character_end_footing(self);
        flinch_balance_begin(self->rig, balance, &start);
        flinch_balance_push(self->rig, balance, order->velocity, order->spin);
        look_for_walls(self); /* it may be against one, and its first step would be too late */
        balance->next_foot = balance->steps == 0 && order->leg >= 0 ? order->leg : balance->next_foot;
        balance->doom = order->doom > 0 ? order->doom : balance->doom;
    } else {
        release_feet(balance);
    }
    take_control(self, order, &ground);
    balance->steadfast = state->stagger.steadfast;
    if (!order->instance) {
        flinch_playback playback = flinch_character_player(self);
        flinch_default_group_stop(&playback, INTERRUPTION_BLEND);
    }
}

void flinch_stagger_nudge(character *self, vec3 velocity) {
    root_frame root = root_of(self);
    root.scale = scale_signs(root.scale);
    assert(is_stepping(self->state.balance.mode));
    flinch_stagger_begin(self, &(stagger_order){.velocity = v3_scale(vector_to_model(&root, velocity),
                                                                     1 / stride_pace_of(self)),
                                                .leg = FLINCH_NONE});
}

vec3 flinch_upright_velocity(const character *self, vec3 ground_velocity) {
    const character_state *state = &self->state;
    if (is_stepping(state->balance.mode)) {
        root_frame root = root_of(self);
        root.scale = scale_signs(root.scale);
        return v3_along(ground_velocity, vector_to_physics(&root, level(state->balance.centre.rate)),
                        stride_pace_of(self));
    }
    /* A game may or may not count a platform's velocity in the character's. */
    vec3 own = v3_add(state->velocity, state->motion_velocity);
    return v3_distance(own, ground_velocity) < v3_length(own) ? own : v3_add(own, ground_velocity);
}

static void give_control_back(character *self, double time) {
    character_state *state = &self->state;
    state->stagger.poise = state->stagger.age * self->rig->profile.tuning.poise;
    state->stagger.instance = 0;
    state->stagger.heading = state->heading;
    state->motion_velocity = v3(0, 0, 0);
    flinch_phase_enter(self, PHASE_STANDING, time);
}

bool flinch_has_poise(const character *self) {
    const character_state *state = &self->state;
    if (state->phase != PHASE_STANDING)
        return state->stagger.age > LATEST_LIGHT_BLOW * stride_pace_of(self);
    return state->stagger.poise > 0;
}

void flinch_stagger_fall(character *self) {
    character_state *state = &self->state;
    assert(phase_in(state->phase, IN(STAGGERING) | IN(STUMBLING)));
    if (flinch_pool_acquire(self, NEED_COMMAND, NULL) == FLINCH_OK) {
        flinch_knock_down(self, v3_unit_or(level(state->balance.centre.rate), v3(0, 0, 0)));
        return;
    }
    /* With no bodies to fall with, it stays up. */
    state->stagger.steadfast = state->balance.steadfast = state->balance.edge_holds = true;
    state->stagger.lost = state->balance.lost = false;
    state->balance.doom = 0;
    flinch_phase_enter(self, PHASE_STAGGERING, flinch_character_now(self));
}

static void find_foothold(character *self, int32_t foot) {
    const flinch_rig *rig = self->rig;
    stagger_state *stagger = &self->state.stagger;
    balance_state *balance = &self->state.balance;
    surroundings place = flinch_surroundings_of(self);
    if (balance->mode == BALANCE_CATCHING)
        look_for_walls(self);
    foothold_query query = flinch_stepping_aim(rig, balance, foot);
    foothold found = stagger->blind ? (foothold){.point = query.to, .normal = MODEL_UP}
                                    : flinch_foothold_find(&place, &query);
    stagger->ground_velocity = found.found ? found.velocity : stagger->ground_velocity;
    flinch_stepping_take(rig, balance, foot, &found);
}

/* It decides between two ticks, as the one that follows will find it. */
static void tick(character *self) {
    if (is_creature(self->rig)) {
        flinch_creature_stagger_tick(self);
        return;
    }
    flinch_balance_move(self->rig, &self->state.balance, BALANCE_TICK);
    int32_t foot = flinch_stepping_decide(self->rig, &self->state.balance);
    if (foot >= 0)
        find_foothold(self, foot);
}

static void move_root(character *self, vec3 to, vec3 carried, float dt) {
    character_state *state = &self->state;
    root_frame root = root_of(self);
    vec3 shift = v3_add(
        vector_to_physics(&root, v3_scale(v3_sub(to, state->balance.root), self->rig->gait.size)), carried);
    state->position = dv3_add(state->position, shift);
    state->balance.root = to;
    if (dt > 1e-4f)
        state->motion_velocity = v3_scale(shift, 1 / dt);
}

static void run_balance(character *self, float dt) {
    character_state *state = &self->state;
    balance_state *balance = &state->balance;
    float pace = stride_pace_of(self);
    bool stepped = is_stepping(balance->mode);
    double end_time = state->now;
    /* A frame that is longer than any stagger ends it. */
    balance->remainder = min_f(balance->remainder + dt / pace, LONGEST_STAGGER);
    while (balance->remainder >= BALANCE_TICK && balance->weight > 0) {
        bool was_stepping = is_stepping(balance->mode);
        balance->remainder = balance->lost ? 0 : balance->remainder - BALANCE_TICK;
        tick(self);
        if (was_stepping && !is_stepping(balance->mode))
            end_time -= (double)min_f(balance->remainder * pace, dt);
    }
    if (balance->weight == 0) {
        *balance = (balance_state){0};
        return;
    }
    if (!stepped)
        return;
    balance_state shown = is_creature(self->rig) ? flinch_footwork_shown(self->rig, balance)
                                                 : flinch_balance_shown(self->rig, balance);
    move_root(self, flinch_balance_root(&shown), v3_scale(state->stagger.ground_velocity, dt), dt);
    state->stagger.lost = balance->lost;
    if (!is_stepping(balance->mode))
        give_control_back(self, end_time);
}

/* The feet keep to uneven ground for as long as nothing else moves them. */
static bool may_hold_feet(const character *self) {
    const character_state *state = &self->state;
    const balance_state *balance = &state->balance;
    bool uneven = balance->wait < SETTLED_TIME;
    const balance_foot *feet = is_creature(self->rig) ? self->paws : balance->feet;
    for (const balance_foot *foot = feet; foot < feet + stepping_legs(self->rig); foot++) {
        if (v3_distance(foot->stance.position, foot->held_stance) > HELD_FOOT_SLACK)
            return false;
        uneven |=
            v3_distance(v3_add(balance->root, foot->stance.position), foot->at.position) > LEVEL_SLACK ||
            foot->normal.y < 0.998f;
    }
    float moved = v3_length(dv3_sub(state->position, state->shown_position));
    return uneven && moved < 1e-3f * height_of(self) &&
           fabsf(state->heading - state->stagger.heading) < 0.05f;
}

/* Does for a montage's root motion what the game's controller would. */
static void follow_ground(character *self, float dt) {
    character_state *state = &self->state;
    stagger_state *stagger = &state->stagger;
    scenery around = scenery_of(self);
    vec3 up = self->world->up, shift = v3_scale(state->motion_velocity, dt);
    dvec3 before = dv3_add(state->position, v3_scale(shift, -1));
    flinch_physics_contact contact;
    if (v3_length(shift) > 0 &&
        flinch_scenery_sweep(&around, dv3_add(before, v3_scale(up, height_of(self) / 2)),
                             0.98f * capsule_radius_of(self), shift, &contact)) {
        vec3 normal = v3_unit_or(v3_flatten(contact.normal, up), v3(0, 0, 0));
        float depth = max_f(-v3_dot(shift, normal), 0) * (1 - contact.fraction);
        state->position = dv3_add(state->position, v3_scale(normal, depth + WALL_GAP * height_of(self)));
    }
    state->position = dv3_add(state->position, v3_scale(stagger->ground_velocity, dt));
    foothold ground = ground_at_root(self, GROUND_BELOW);
    if (ground.found) {
        float rise = ground.point.y * self->rig->gait.size * state->scale.y;
        state->position = dv3_add(state->position, v3_scale(up, rise * (1 - exp_f(-GROUND_FOLLOW * dt))));
        stagger->ground_velocity = ground.velocity;
    } else if (!stagger->blind && stagger->steadfast) {
        state->position = before;
    } else {
        stagger->lost = !stagger->blind;
    }
}

static bool is_over(const character *self) {
    const stagger_state *stagger = &self->state.stagger;
    flinch_instance_info info;
    if (stagger->instance)
        return flinch_player_query(self->rig->montages, self->player, stagger->instance, &info) !=
                   FLINCH_OK ||
               info.phase != FLINCH_INSTANCE_ACTIVE;
    /* An action that the game starts takes over. */
    return flinch_default_group_plays(self->rig->montages, self->player) ||
           (!is_stepping(self->state.balance.mode) && stagger->unsteady == 0);
}

void flinch_stagger_advance(character *self, float dt) {
    character_state *state = &self->state;
    if (state->phase == PHASE_STAGGERING && is_over(self)) {
        release_feet(&state->balance);
        give_control_back(self, state->now);
    }
    if (dt == 0)
        return;
    state->stagger.poise = max_f(state->stagger.poise - dt, 0);
    if (phase_in(state->phase, IN(STAGGERING) | IN(STUMBLING))) {
        state->stagger.age += dt;
        state->stagger.unsteady = max_f(state->stagger.unsteady - dt / stride_pace_of(self), 0);
        if (!is_stepping(state->balance.mode))
            follow_ground(self, dt);
    }
    if (state->balance.mode == BALANCE_HOLDING && !may_hold_feet(self))
        release_feet(&state->balance);
    if (state->balance.mode != BALANCE_OFF)
        run_balance(self, dt);
}
