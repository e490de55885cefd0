/* The reaction to a blow of each tier. */
#include "command/blow.h"

#include "behaviour/tuning.h"
#include "ragdoll/props.h"

/* The blow's velocity as the behaviours have it: on a person of reference size. */
static vec3 reference_velocity(const character *self, const blow *hit, float speed) {
    return v3_scale(hit->direction, speed / stride_pace_of(self));
}

/* The side that the blow comes from, and the turn about up from straight across the body to its real way. */
static flinch_side side_of(const flinch_rig *rig, const blow *hit, float *warp) {
    static const flinch_side sides[] = {FLINCH_SIDE_FRONT, FLINCH_SIDE_LEFT, FLINCH_SIDE_BACK,
                                        FLINCH_SIDE_RIGHT};
    vec3 from = v3_scale(hit->direction, -1), forward = rig->info.forward;
    float angle = atan2_f(v3_cross(forward, from).y, v3_dot(forward, from));
    float quarter = roundf(angle / (PI_F / 2));
    *warp = angle - quarter * (PI_F / 2);
    return sides[((int32_t)quarter + 4) % 4];
}

static int32_t find_reaction(const flinch_rig *rig, flinch_reaction_kind kind, flinch_side side,
                             flinch_height height) {
    for (int32_t i = 0; i < rig->reaction_count; i++) {
        const rig_reaction *reaction = &rig->reactions[i];
        if (reaction->kind == kind && (reaction->side == FLINCH_SIDE_ANY || reaction->side == side) &&
            (reaction->height == FLINCH_HEIGHT_ANY || reaction->height == height))
            return reaction->montage;
    }
    return FLINCH_NONE;
}

/* The montage that the game has for this blow, if it has one; else 0. */
static flinch_instance play_own(character *self, const blow *hit, flinch_reaction_kind kind) {
    const flinch_rig *rig = self->rig;
    if (!hit->animation || (hit->montage == FLINCH_NONE && !hit->touches && kind == FLINCH_REACTION_FLINCH))
        return 0;
    float warp;
    flinch_side side = side_of(rig, hit, &warp);
    flinch_height height = hit->body < 0 ? FLINCH_HEIGHT_MIDDLE : rig->bodies[hit->body].height;
    int32_t montage = hit->montage != FLINCH_NONE ? hit->montage : find_reaction(rig, kind, side, height);
    if (montage == FLINCH_NONE)
        return 0;
    flinch_playback playback = flinch_character_player(self);
    playback.error = NULL;
    flinch_play_def def = flinch_default_play_def(montage);
    flinch_instance instance = 0;
    if (flinch_player_play(&playback, &def, &instance) != FLINCH_OK)
        return 0;
    if (kind == FLINCH_REACTION_STAGGER && hit->montage == FLINCH_NONE && rig->info.humanoid)
        flinch_character_begin_footing(self, instance, warp);
    return instance;
}

static void recoil(character *self, const blow *hit, float share, bool sways) {
    share *= self->rig->profile.tuning.flinch_strength;
    if (share == 0 || !self->rig->info.body_count)
        return;
    recoil_blow struck = {hit->body, hit->point, reference_velocity(self, hit, hit->speed), share, sways};
    flinch_recoil_strike(self->rig, self->joints, &struck, &self->state.recoil, self->recoils);
}

/* Moves the bodies that physics has. A partial ragdoll takes only what its own mass can. */
static void impel(character *self, const blow *hit, float most_speed) {
    root_frame root = root_of(self);
    vec3 way = v3_unit_or(vector_to_physics(&root, hit->direction), self->world->up);
    flinch_simulation_impel(self, hit->body, hit->point, v3_scale(way, hit->speed), most_speed);
}

/* If it goes down before the next pose, as when a killing blow is followed by the kill, physics gets the
 * blow. */
static void note_unshown(character *self, const blow *hit) {
    root_frame root = root_of(self);
    unshown_blow *unshown = &self->state.unshown;
    vec3 way = v3_unit_or(vector_to_physics(&root, hit->direction), self->world->up);
    *unshown = (unshown_blow){v3_limit(v3_along(unshown->velocity, way, hit->speed), TOP_BLOW_SPEED),
                              hit->point, hit->body};
}

static int32_t struck_leg(const flinch_rig *rig, const blow *hit) {
    for (int32_t i = 0; i < rig->leg_count && hit->body >= 0; i++)
        if (has_body(rig->bodies[rig->limbs[i].upper].below, hit->body))
            return i;
    return FLINCH_NONE;
}

static void stagger(character *self, const blow *hit, float speed, float doom, flinch_instance instance) {
    const flinch_rig *rig = self->rig;
    vec3 velocity = reference_velocity(self, hit, speed);
    vec3 lever =
        hit->touches && hit->body >= 0 ? v3_sub(hit->point, body_origin(rig, self->joints, 0)) : v3(0, 0, 0);
    stagger_order order = {.velocity = velocity,
                           .spin = BLOW_SPIN * v3_cross(lever, velocity).y / rig->gait.size,
                           .point = hit->touches && hit->body >= 0 ? hit->point : rig->creature.centre,
                           .leg = struck_leg(rig, hit),
                           .may_fall = hit->physics && (hit->max_tier == FLINCH_TIER_KNOCK_DOWN || doom > 0),
                           .doom = doom,
                           .instance = instance};
    flinch_stagger_begin(self, &order);
}

static void flinch_or_stagger(character *self, const blow *hit, blow_outcome *outcome) {
    character_state *state = &self->state;
    const flinch_tuning *tuning = &self->rig->profile.tuning;
    bool staggers = outcome->tier != FLINCH_TIER_FLINCH && hit->animation;
    if (state->phase != PHASE_STUMBLING)
        outcome->instance = play_own(self, hit, staggers ? FLINCH_REACTION_STAGGER : FLINCH_REACTION_FLINCH);
    /* In the first moments of a stagger, a light blow adds to it too. */
    bool adds = hit->animation && is_stepping(state->balance.mode) && !flinch_has_poise(self) &&
                hit->max_tier != FLINCH_TIER_FLINCH && !outcome->instance;
    if (staggers || adds) {
        /* Blows that have added up to a stagger give it the least that one has. */
        float least = state->phase == PHASE_STANDING ? stagger_speed_of(self) : 0;
        stagger(self, hit, clamp_f(hit->speed, least, max_f(knock_down_speed_of(self), least)), 0,
                outcome->instance);
    }
    if (outcome->instance)
        recoil(self, hit,
               !hit->physics ? 0
               : staggers    ? tuning->stagger_weight
                             : tuning->flinch_weight,
               false);
    else if (hit->touches || !(staggers || adds))
        recoil(self, hit, 1, !staggers && !adds && state->phase != PHASE_RISING);
    if (hit->body >= 0 && hit->animation && !outcome->instance && outcome->total >= stagger_speed_of(self) &&
        state->phase != PHASE_RISING) {
        placed_rig placed = placed_rig_of(self);
        flinch_wound_open(self->rig, self->joints, hit->body, hit->point, hit->normal,
                          flinch_hands_with_props(&placed), &state->wound);
    }
    if (hit->physics && simulating_slot(self) && hit->body >= 0)
        impel(self, hit, 3 * pace_of(self));
    else if (hit->physics)
        note_unshown(self, hit);
}

/* How long a knock-down is fought on its feet; 0 if it is not. */
static float fighting_time(const character *self, const blow *hit, float total) {
    const flinch_tuning *tuning = &self->rig->profile.tuning;
    float over = (total / knock_down_speed_of(self) - 1) / max_f(tuning->fight_range, 1e-6f);
    bool can = phase_in(self->state.phase, IN(STANDING) | IN(STAGGERING)) && can_step(self->rig) &&
               hit->animation && tuning->fall_tension > 0 && !self->state.stagger.instance;
    if (!can || over < 0 || over >= 1 || struck_leg(self->rig, hit) >= 0 || fabsf(hit->direction.y) > 0.6f ||
        flinch_is_in_the_air(self))
        return 0;
    return lerp_f(LONGEST_FIGHT, SHORTEST_FIGHT, over);
}

/* The feet go with the blow, and the head the other way. One leg takes the others with it. */
static void sweep_legs(character *self, const blow *hit) {
    const flinch_rig *rig = self->rig;
    root_frame root = root_of(self);
    blow share = *hit;
    share.direction = v3_along(hit->direction, MODEL_UP, SWEEP_LIFT);
    share.speed = hit->speed * v3_length(share.direction) / (float)rig->leg_count;
    for (int32_t i = 0; i < rig->leg_count; i++) {
        bool struck = i == struck_leg(rig, hit);
        share.body = struck ? hit->body : rig->limbs[i].lower;
        share.point =
            struck ? hit->point
                   : body_place(rig, self->joints, share.body, body_center(&rig->bodies[share.body].shape));
        impel(self, &share, TOP_BLOW_SPEED);
    }
    /* The legs are lifted by the rest of the body, not by the blow. */
    impel(self, &(blow){.body = FLINCH_NONE, .direction = MODEL_UP, .speed = -SWEEP_LIFT * hit->speed},
          TOP_BLOW_SPEED);
    float hips = self->rig->gait.size * REFERENCE_HIP_HEIGHT, pace = stride_pace_of(self);
    float lever = clamp_f(1 - hit->point.y / hips, 0, 1);
    vec3 spin = v3_scale(v3_cross(reference_velocity(self, hit, hit->speed), MODEL_UP), SWEEP_SPIN * lever);
    pool_slot *slot = slot_of(self);
    flinch_ragdoll_spin(&slot->doll, &slot->build,
                        spin_to_physics(&root, v3_scale(v3_limit(spin, FASTEST_SPIN), 1 / pace)));
    self->state.fall.thrown = v3_scale(self->state.fall.thrown, 1 - 2 * ease(2 * lever));
}

/* A hard blow to the trunk leaves the head and the limbs behind. */
static void throw_down(character *self, const blow *hit, bool upright) {
    const flinch_rig *rig = self->rig;
    bool on_trunk = hit->body < 0 || has_body(rig->bodies[hit->body].below, rig->torso_body);
    float hard =
        upright && on_trunk ? clamp_f(hit->speed / (THROWN_SPEED * stride_pace_of(self)) - 1, 0, 1) : 0;
    flinch_knock_down(self, v3_scale(v3_flatten(hit->direction, MODEL_UP), 1 + hard));
    impel(self, hit, TOP_BLOW_SPEED);
    if (hard == 0 || !hit->touches || rig->profile.tuning.fall_tension == 0)
        return;
    root_frame root = root_of(self);
    vec3 way = v3_unit_or(vector_to_physics(&root, hit->direction), self->world->up);
    flinch_ragdoll_trail(&slot_of(self)->doll, &slot_of(self)->build, rig,
                         v3_scale(way, hit->speed * ease(3 * hard)), FASTEST_TRAIL / pace_of(self));
}

static void knock_down(character *self, const blow *hit, float total) {
    character_state *state = &self->state;
    float doom = fighting_time(self, hit, total);
    bool swept = phase_in(state->phase, ON_FEET_PHASES) && struck_leg(self->rig, hit) >= 0;
    if (doom > 0) {
        float least = state->phase == PHASE_STANDING ? knock_down_speed_of(self) : 0;
        stagger(self, hit, max_f(hit->speed, 0.7f * least), doom, 0);
        if (hit->touches)
            recoil(self, hit, 1, false);
        note_unshown(self, hit);
        state->hit_speed = 0;
    } else if (swept) {
        flinch_knock_down(self, v3_flatten(hit->direction, MODEL_UP));
        sweep_legs(self, hit);
    } else {
        throw_down(self, hit, phase_in(state->phase, ON_FEET_PHASES));
    }
}

static bool strike_fallen(character *self, const blow *hit) {
    fall_state *fall = &self->state.fall;
    self->state.hit_speed = 0;
    if (!simulating_slot(self) || self->state.phase == PHASE_DYING)
        return false;
    fall->calm = fall->unsettled = 0;
    fall->blocked = false;
    if (fall->get_up == GET_UP_AT_ONCE)
        fall->get_up = GET_UP_WHEN_SETTLED;
    impel(self, hit, TOP_BLOW_SPEED);
    return true;
}

void flinch_blow_react(character *self, const blow *hit, blow_outcome *outcome) {
    character_state *state = &self->state;
    if (!hit->animation && !hit->physics)
        return;
    if (state->phase == PHASE_DYING && outcome->tier == FLINCH_TIER_KNOCK_DOWN && hit->physics) {
        state->fall.wait = 0;
        flinch_fall_advance(self, 0);
    }
    if (state->phase == PHASE_STUMBLING && outcome->tier != FLINCH_TIER_FLINCH && hit->physics)
        flinch_stagger_fall(self);
    if (phase_is_down(state->phase))
        outcome->no_bodies = hit->physics && !strike_fallen(self, hit);
    else if (outcome->tier == FLINCH_TIER_KNOCK_DOWN)
        knock_down(self, hit, outcome->total);
    else
        flinch_or_stagger(self, hit, outcome);
}
