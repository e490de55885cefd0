/* One hit: where it lands, which tier it is, and what each of the three systems does about it. */
#include "flinch/hit.h"

#include "ragdoll/limb.h"
#include "reaction/reaction.h"

#define FAINTEST_DENT 0.55f
#define FLINCH_HOLD 0.18f
#define STAGGER_HOLD 0.4f
/* Anything faster is a mistake in units, and would only carry the body out of the world within a tick. */
#define TOP_SPEED 200.0f

/* A hit that has landed, in model space. */
typedef struct blow {
    const flinch_hit_def *def;
    skin_point at;
    vec3 way; /* of unit length */
    int32_t body;
    float speed; /* its impulse for each kilogram */
} blow;

flinch_hit_def flinch_default_hit_def(void) {
    return (flinch_hit_def){.point = {(double)NAN, (double)NAN, (double)NAN},
                            .joint = FLINCH_NONE,
                            .montage = FLINCH_NONE,
                            .max_tier = FLINCH_TIER_KNOCK_DOWN,
                            .dent = true,
                            .animation = true,
                            .physics = true};
}

static bool has_point(const flinch_hit_def *def) {
    return !(isnan(def->point.x) && isnan(def->point.y) && isnan(def->point.z));
}

static flinch_status check_hit_stop(float seconds, flinch_error *error) {
    if (isfinite(seconds) && seconds >= 0)
        return FLINCH_OK;
    return FAIL(error, isfinite(seconds) ? FLINCH_OUT_OF_RANGE : FLINCH_NOT_FINITE,
                "hit_stop is %g s; it must be 0 or more", (double)seconds);
}

static flinch_status check_def(const character *self, const flinch_hit_def *def, flinch_error *error) {
    if (!def)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "the hit's def is NULL");
    const char *bad = has_point(def) && !dv3_finite(def->point) ? "point"
                      : !isfinite(v3_length(def->direction))    ? "direction"
                      : !isfinite(def->impulse)                 ? "impulse"
                      : !isfinite(v3_length(def->normal))       ? "normal"
                                                                : NULL;
    if (bad)
        return FAIL(error, FLINCH_NOT_FINITE, "the hit's %s is not finite", bad);
    if (v3_length(def->direction) <= 1e-12f || def->impulse <= 0)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "the hit's %s",
                    def->impulse <= 0 ? "impulse must be above 0" : "direction is zero");
    if (def->joint < FLINCH_NONE || def->joint >= self->rig->joint_count)
        return FAIL(error, FLINCH_UNKNOWN_JOINT, "the rig has no joint %d", def->joint);
    if (!has_point(def) && def->joint == FLINCH_NONE)
        return FAIL(error, FLINCH_BAD_POINT, "the hit has neither a point nor a joint");
    root_frame root = root_of(self);
    if (has_point(def) && !(v3_length(point_to_model(&root, point_in(self->world, def->point))) < 1e6f))
        return FAIL(error, FLINCH_BAD_POINT, "the hit's point is nowhere near the character");
    if (def->montage != FLINCH_NONE && !flinch_montage_data(self->rig->montages, def->montage))
        return FAIL(error, FLINCH_NO_MONTAGE, "the rig has no montage %d", def->montage);
    if ((uint32_t)def->tier > FLINCH_TIER_KNOCK_DOWN || (uint32_t)def->max_tier - 1 >= FLINCH_TIER_KNOCK_DOWN)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "the hit's tier or max_tier is not a tier");
    return check_hit_stop(def->hit_stop, error);
}

static skin_point find_skin(const character *self, const flinch_hit_def *def, vec3 way) {
    root_frame root = root_of(self);
    vec3 normal = v3_unit_or(vector_to_model(&root, def->normal), v3(0, 0, 0));
    bool has_normal = v3_dot(normal, normal) > 0;
    vec3 aim = has_point(def) ? point_to_model(&root, point_in(self->world, def->point))
                              : mat_origin(&self->joints[def->joint]);
    skin_point found = {aim, normal, def->joint, 0};
    if (has_point(def) && has_normal && def->joint != FLINCH_NONE)
        return found;
    float reach = self->rig->info.height;
    flinch_sweep ray = flinch_default_sweep(v3_along(aim, way, -reach), v3_scale(way, reach));
    if (has_point(def) || !flinch_skin_swept(self, &ray, &found))
        found = flinch_skin_nearest(self, aim);
    found.normal = has_normal ? normal : found.normal;
    found.joint = def->joint != FLINCH_NONE && has_point(def) ? def->joint : found.joint;
    return found;
}

static flinch_tier choose_tier(character *self, const blow *hit) {
    character_state *state = &self->state;
    const flinch_tuning *tuning = &self->rig->profile.tuning;
    double clock = flinch_character_now(self) - state->lag;
    float kept =
        tuning->wear_off > 0 ? expf(-(float)fmax(clock - state->load_clock, 0) / tuning->wear_off) : 0;
    float before = state->load * kept, total = before + hit->speed;
    /* A blow that armour has capped, or that only dents, must not make the next tap a knock-down. */
    float most = !hit->def->animation && !hit->def->physics ? 0
                 : hit->def->max_tier == FLINCH_TIER_FLINCH ? tuning->stagger_speed / 2
                 : hit->def->max_tier == FLINCH_TIER_STAGGER
                     ? (tuning->stagger_speed + tuning->knock_down_speed) / 2
                     : INFINITY;
    state->load = min_f(total, max_f(before, most));
    state->load_clock = clock;
    if (hit->def->tier != FLINCH_TIER_NONE)
        return hit->def->tier;
    flinch_tier tier = total >= tuning->knock_down_speed ? FLINCH_TIER_KNOCK_DOWN
                       : total >= tuning->stagger_speed  ? FLINCH_TIER_STAGGER
                                                         : FLINCH_TIER_FLINCH;
    tier = tier > hit->def->max_tier ? hit->def->max_tier : tier;
    return tier == FLINCH_TIER_STAGGER && state->state == FLINCH_STATE_GETTING_UP ? FLINCH_TIER_FLINCH : tier;
}

static bool dent(character *self, const blow *hit) {
    flinch_dent_signal signal = flinch_default_dent_signal();
    signal.point = hit->at.point;
    signal.normal = hit->at.normal;
    signal.joint = hit->at.joint;
    signal.magnitude =
        FAINTEST_DENT + (1 - FAINTEST_DENT) * hit->speed / self->rig->profile.tuning.stagger_speed;
    return flinch_dents_hit(self->dents, self->rig->regions, self->joints, FLINCH_NONE, &signal, NULL) ==
           FLINCH_OK;
}

/* The side that the blow comes from, and the turn about up from straight across the body to its real way. */
static flinch_side side_of(const flinch_rig *rig, const blow *hit, float *warp) {
    static const flinch_side sides[] = {FLINCH_SIDE_FRONT, FLINCH_SIDE_LEFT, FLINCH_SIDE_BACK,
                                        FLINCH_SIDE_RIGHT};
    vec3 from = v3_scale(hit->way, -1), forward = rig->info.forward;
    float angle = atan2f(v3_cross(forward, from).y, v3_dot(forward, from));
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

static flinch_instance play_reaction(character *self, const blow *hit, bool staggers) {
    const flinch_rig *rig = self->rig;
    float warp;
    flinch_side side = side_of(rig, hit, &warp);
    flinch_height height = hit->body < 0 ? FLINCH_HEIGHT_MIDDLE : rig->bodies[hit->body].height;
    int32_t stagger = staggers ? find_reaction(rig, FLINCH_REACTION_STAGGER, side, height) : FLINCH_NONE;
    int32_t montage = hit->def->montage != FLINCH_NONE ? hit->def->montage
                      : stagger != FLINCH_NONE         ? stagger
                                               : find_reaction(rig, FLINCH_REACTION_FLINCH, side, height);
    flinch_playback playback = flinch_character_player(self);
    playback.error = NULL;
    flinch_play_def def = flinch_default_play_def(montage);
    flinch_instance instance = 0;
    if (montage == FLINCH_NONE || flinch_player_play(&playback, &def, &instance) != FLINCH_OK)
        return 0;
    if (montage == stagger && rig->info.humanoid)
        flinch_footing_begin(self, instance, warp);
    return instance;
}

static body_set legs_of(const flinch_rig *rig) {
    body_set legs = 0;
    for (int32_t b = 1; b < rig->info.body_count; b++) {
        const rig_body *body = &rig->bodies[b];
        bool is_thigh =
            b == rig->role_bodies[FLINCH_ROLE_UPPER_LEG_L] || b == rig->role_bodies[FLINCH_ROLE_UPPER_LEG_R];
        /* Of any other rig, whatever reaches down to the ground, back to where it leaves the trunk. */
        float lowest = body->origin.y + min_f(body->shape.from.y, body->shape.to.y) - body->shape.radius;
        if (is_thigh || (!rig->info.humanoid && lowest < 0.25f * rig->info.height))
            legs |= body->below;
    }
    return legs;
}

/* The limb that was struck, from where it leaves the trunk; for the trunk or a stagger, all but the legs. */
static body_set chain_of(const flinch_rig *rig, int32_t body, bool staggers) {
    body_set legs = legs_of(rig), upper = every_body(rig) & ~legs & ~body_bit(0);
    if (staggers || has_body(rig->bodies[body].below, rig->torso_body))
        return upper;
    while (!has_body(rig->bodies[rig->bodies[body].shape.parent].below, rig->torso_body))
        body = rig->bodies[body].shape.parent;
    return rig->bodies[body].below;
}

static void push(character *self, const blow *hit, int32_t body, float most_speed) {
    pool_slot *slot = slot_of(self);
    root_frame root = root_of(self);
    body_set bodies = flinch_simulated_bodies(self);
    float mass = 0;
    for (int32_t b = 0; b < slot->build.body_count; b++)
        mass += has_body(bodies, b) ? slot->build.shapes[b].mass : 0;
    float impulse = min_f(hit->def->impulse, mass * most_speed);
    /* The physical body may be a little away from the shown one, so the point is taken on the body. */
    const rig_body *rest = &self->rig->bodies[body];
    body_frame shown = flinch_body_frame(rest, &self->joints[rest->joint]);
    vec3 arm = quat_rotate(quat_inverse(shown.rotation), v3_sub(hit->at.point, shown.position));
    const flinch_body_state *state = &slot->doll.current[body];
    dvec3 point = dv3_add(state->position, quat_rotate(state->rotation, v3_mul(arm, root.scale)));
    flinch_ragdoll_push(&slot->doll, &slot->build, bodies, body, point,
                        v3_scale(v3_unit_or(hit->def->direction, MODEL_UP), impulse),
                        2 * pace_of(self) + 1.25f * impulse / max_f(mass, 1e-12f));
}

static bool give_way(character *self, const blow *hit, bool staggers) {
    const flinch_rig *rig = self->rig;
    const flinch_tuning *tuning = &rig->profile.tuning;
    if (hit->body < 0 || !self->state.wants_bodies)
        return false;
    body_set chain = chain_of(rig, hit->body, staggers) & flinch_weights_pinned(rig, FLINCH_PIN_NONE);
    float force = staggers ? (hit->speed - tuning->stagger_speed) /
                                 max_f(tuning->knock_down_speed - tuning->stagger_speed, 1e-6f)
                           : hit->speed / tuning->stagger_speed;
    float peak = staggers ? tuning->stagger_weight * lerp_f(0.625f, 1, clamp_f(force, 0, 1))
                          : tuning->flinch_weight * lerp_f(0.5f, 1, min_f(force, 1));
    if (!chain || peak == 0)
        return true;
    if (flinch_simulation_ensure(self, NEED_REACTION, NULL) != FLINCH_OK)
        return false;
    flinch_weights_kick(&self->state.sets, self->weights, chain, peak, staggers ? STAGGER_HOLD : FLINCH_HOLD);
    push(self, hit, has_body(chain, hit->body) ? hit->body : rig->torso_body, 3 * pace_of(self));
    return true;
}

static bool knock_down(character *self, const blow *hit) {
    character_state *state = &self->state;
    if (!state->wants_bodies || flinch_pool_acquire(self, NEED_COMMAND, NULL) != FLINCH_OK)
        return false;
    flinch_fall_begin(self);
    flinch_fall_let_go(self);
    flinch_fall_freeze(self);
    state->fall.knocked = true;
    state->fall.wants_up = self->rig->profile.tuning.auto_get_up;
    state->fall.way = v3_flatten(hit->way, MODEL_UP);
    state->load = 0;
    push(self, hit, hit->body, TOP_SPEED);
    return true;
}

static bool strike_fallen(character *self, const blow *hit) {
    fall_state *fall = &self->state.fall;
    self->state.load = 0;
    if (!simulating_slot(self) || fall->waiting)
        return false;
    fall->calm = fall->unsettled = 0;
    fall->blocked = fall->hurried = false;
    push(self, hit, hit->body, TOP_SPEED);
    return true;
}

static void react(character *self, const blow *hit, flinch_hit_result *result) {
    const flinch_hit_def *def = hit->def;
    if (self->state.state == FLINCH_STATE_RAGDOLL) {
        result->no_bodies = def->physics && !strike_fallen(self, hit);
        return;
    }
    if (result->tier == FLINCH_TIER_KNOCK_DOWN && def->physics) {
        if (knock_down(self, hit))
            return;
        result->no_bodies = true;
    }
    bool standing = self->state.state == FLINCH_STATE_ANIMATED;
    bool staggers = standing && result->tier != FLINCH_TIER_FLINCH;
    if (def->physics && standing && !result->no_bodies)
        result->no_bodies = !give_way(self, hit, staggers);
    if (def->animation)
        result->instance = play_reaction(self, hit, staggers);
}

static void stop_for(character *self, float seconds) {
    self->state.hit_stop = max_f(self->state.hit_stop, seconds);
    flinch_simulation_follow_hit_stop(self);
}

flinch_status flinch_hit(flinch_world *world, flinch_character_id id, const flinch_hit_def *def,
                         flinch_hit_result *result) {
    character *self;
    TRY(flinch_character_find(world, id, &self));
    TRY(check_def(self, def, &world->error));
    const flinch_rig *rig = self->rig;
    root_frame root = root_of(self);
    blow hit = {.def = def,
                .way = v3_unit_or(vector_to_model(&root, v3_unit_or(def->direction, MODEL_UP)), MODEL_UP),
                .speed = min_f(def->impulse / max_f(mass_of(self), 1e-12f), TOP_SPEED)};
    hit.at = find_skin(self, def, hit.way);
    hit.body = rig->info.body_count ? max_i(rig->joint_bodies[hit.at.joint], 0) : FLINCH_NONE;

    flinch_hit_result made = {
        .tier = choose_tier(self, &hit),
        .joint = hit.at.joint,
        .region = rig->regions ? flinch_region_set_joint_region(rig->regions, hit.at.joint) : FLINCH_NONE,
        .point = point_out(world, point_to_physics(&root, hit.at.point)),
        .normal = v3_unit_or(vector_to_physics(&root, hit.at.normal), world->up)};
    flinch_event event = flinch_event_make(world, self, FLINCH_EVENT_HIT);
    event.as.hit = (flinch_hit_event){.tier = made.tier,
                                      .joint = made.joint,
                                      .point = made.point,
                                      .direction = v3_unit_or(def->direction, MODEL_UP),
                                      .impulse = def->impulse,
                                      .tag = def->tag,
                                      .region = made.region};
    flinch_event_push(world, &event);
    made.dented = def->dent && self->state.wants_dents && dent(self, &hit);
    react(self, &hit, &made);
    stop_for(self, def->hit_stop);
    if (result)
        *result = made;
    return FLINCH_OK;
}

flinch_status flinch_hit_stop(flinch_world *world, flinch_character_id id, float seconds) {
    character *self;
    TRY(flinch_character_find(world, id, &self));
    TRY(check_hit_stop(seconds, &world->error));
    stop_for(self, seconds);
    return FLINCH_OK;
}
