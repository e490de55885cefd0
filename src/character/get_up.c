/* From a settled ragdoll back to the game's control. */
#include "character/get_up.h"

#include "behaviour/push_up.h"
#include "motion/motion.h"
#include "ragdoll/legs.h"

#define RETRY_TIME 0.5f
#define CLIPLESS_TIME 1.3f
#define SHORTEST_FADE 0.05f
#define DETOUR_SHARE 0.4f /* of the get-up: the way round an obstacle is made while the body is still low */
#define CLIMB_SPEED 10.0f
#define ARRIVAL_FADE 0.35f
/* Gathering itself takes the profile's fade for a move of this share of its extent, and longer for more. */
#define USUAL_MOVE 0.42f
#define KNEELING_HIPS 0.16f /* of the height */
#define ROLL_TIME 0.5f      /* more fades, for each half turn */
#define LEAD_SHARE 0.7f     /* of the gathering; the clip starts during the rest */
#define OVERLAP_SHARE                                                                                        \
    0.12f /* of the clip, by which the gathering is over: its hands and feet come down then */
#define CRAWL_RATE 1.75f
#define LONG_LUNGE 0.08f     /* of a creature's extent */
#define SHORTEST_CRAWL 0.15f /* of a creature's extent */

static void report_blocked(character *self, dvec3 where) {
    self->state.fall.wait = RETRY_TIME;
    self->state.rise.spot = where;
    if (self->state.fall.blocked)
        return;
    self->state.fall.blocked = true;
    flinch_event event = flinch_event_make(self->world, self, FLINCH_EVENT_GET_UP_BLOCKED);
    flinch_event_push(self->world, &event);
}

static void report_rising(character *self, flinch_facing facing) {
    flinch_event event = flinch_event_make(self->world, self, FLINCH_EVENT_GET_UP);
    event.as.get_up =
        (flinch_get_up_event){.facing = facing == FLINCH_FACING_DOWN ? facing : FLINCH_FACING_UP,
                              .heading = self->state.heading,
                              .position = point_out(self->world, self->state.position)};
    flinch_event_push(self->world, &event);
    flinch_phase_enter(self, PHASE_RISING, event.time);
}

/* The montage's instance, or 0 if it cannot be played; the character then blends back without it. */
static flinch_instance play(character *self, const get_up_choice *choice, float *seconds) {
    flinch_playback playback = flinch_character_player(self);
    playback.error = NULL;
    flinch_play_def def = flinch_default_play_def(choice->montage);
    def.position = choice->start;
    def.blend_in = 0;
    def.rate = (double)self->rig->profile.tuning.get_up_rate;
    def.rate *= choice->crawls ? (double)CRAWL_RATE : 1;
    if (choice->backward) {
        def.position = flinch_montage_length(playback.set, choice->montage);
        def.rate = -def.rate;
    }
    flinch_instance instance = 0;
    double until_done = FLINCH_NEVER, until_complete = FLINCH_NEVER;
    if (choice->montage == FLINCH_NONE)
        return 0;
    if (flinch_montage_predict(playback.set, &def, FLINCH_MONTAGE_NOTIFY, GET_UP_DONE, &until_done, NULL) !=
        FLINCH_OK)
        until_done = FLINCH_NEVER; /* it has no such notify */
    assert_ok(
        flinch_montage_predict(playback.set, &def, FLINCH_MONTAGE_COMPLETED, NULL, &until_complete, NULL));
    until_done = fmin(until_done, until_complete);
    /* One that loops or holds for ever would leave the character stuck. */
    if (until_done == FLINCH_NEVER || until_done <= 0 ||
        flinch_player_play(&playback, &def, &instance) != FLINCH_OK)
        return 0;
    *seconds = (float)until_done;
    return instance;
}

/* The furthest that an end of a body has to go, from where it is shown to the get-up's first pose. */
static float furthest_move(const character *self, const body_pose *first) {
    placed_rig placed = placed_rig_of(self);
    float furthest = 0;
    for (int32_t b = 0; b < self->rig->info.body_count; b++) {
        const flinch_physics_body *shape = &self->rig->bodies[b].shape;
        body_frame shown = shown_frame(&placed, b);
        vec3 end = v3_length(shape->from) > v3_length(shape->to) ? shape->from : shape->to;
        furthest = max_f(furthest, v3_distance(body_point(shown, end), body_point(first->body[b], end)));
    }
    return furthest / extent_of(self->rig);
}

static bool is_authored(const flinch_rig *rig, int32_t montage) {
    return montage != FLINCH_NONE &&
           flinch_rig_find_clip(rig, flinch_montage_data(rig->montages, montage)->segments[0].clip) <
               rig->model_clip_count;
}

/* Fades from the lying pose to the get-up's first, which waits for that, and ends at most `longest` into it.
 */
static void gather(character *self, const get_up_choice *choice, float longest) {
    const flinch_tuning *tuning = &self->rig->profile.tuning;
    rise_state *rising = &self->state.rise;
    float move = furthest_move(self, &choice->first) / USUAL_MOVE;
    float roll = ease((choice->rolled - 0.5f) / 0.7f),
          size = extent_of(self->rig) * self->state.scale.y / 1.8f;
    float fades = (max_f(move, 1) + ROLL_TIME * roll * choice->rolled / (PI_F / 2)) *
                  (self->rig->info.humanoid ? 1 : 1.25f * sqrtf(size));
    float seconds = max_f(tuning->get_up_fade * fades / tuning->get_up_rate, SHORTEST_FADE);
    bool kneels =
        self->rig->info.humanoid && choice->first.body[0].position.y > KNEELING_HIPS * self->rig->info.height;
    /* The clip waits longer for a limb that has far to go. */
    float share = lerp_f(lerp_f(LEAD_SHARE, 0.85f, roll), self->rig->info.humanoid ? 1.2f : 0.85f,
                         ease((move - 1.5f) / 0.6f));
    rising->lead = seconds * (choice->crawls ? max_f(share, 1) : share * ease(move / 0.8f));
    flinch_character_begin_fade(self, every_body(self->rig), min_f(seconds, rising->lead + longest));
    if (!self->state.fade.bodies)
        return;
    self->state.fade.roll = roll;
    slot_of(self)->lifting.authored = is_authored(self->rig, choice->montage);
    slot_of(self)->lifting.hover = kneels ? 0 : ease(move / 0.2f);
    if (!is_legless(self->rig))
        slot_of(self)->fades[0].arc = choice->roll;
}

static float crawl_speed(const character *self) {
    float leg = self->rig->gait.size * REFERENCE_HIP_HEIGHT * self->state.scale.y *
                self->rig->profile.tuning.get_up_rate;
    return self->rig->info.humanoid ? CRAWL_RATE * CRAWL_SPEED * 0.92f * leg
                                    : 0.6f * leg / stride_pace_of(self);
}

static void start_clip(character *self, const get_up_plan *plan, float seconds) {
    rise_state *rising = &self->state.rise;
    gather(self, &plan->choice, OVERLAP_SHARE * seconds);
    rising->crawls = plan->choice.crawls;
    dvec3 clip_end = point_to_physics(&plan->root, plan->choice.travel);
    rising->detour =
        rising->crawls ? plan->crawl : v3_flatten(dv3_sub(plan->spot, clip_end), self->world->up);
    rising->detour_time =
        rising->crawls ? v3_length(plan->crawl) / crawl_speed(self) : rising->lead + DETOUR_SHARE * seconds;
    flinch_playback playback = flinch_character_player(self);
    if (rising->lead > 0)
        assert_ok(flinch_player_pause(&playback, rising->instance));
}

static float push_time(const character *self) {
    return flinch_push_up_time(self->rig) * stride_pace_of(self) / self->rig->profile.tuning.get_up_rate;
}

static void start_push_up(character *self, const get_up_plan *plan) {
    rise_state *rising = &self->state.rise;
    rising->pushes = true;
    gather(self, &plan->choice, is_legless(self->rig) ? INFINITY : push_time(self));
    rising->crawls = v3_length(rising->detour) > SHORTEST_CRAWL * extent_of(self->rig) * self->state.scale.y;
    rising->detour_time =
        rising->crawls ? v3_length(rising->detour) / crawl_speed(self) : max_f(rising->lead, SHORTEST_FADE);
}

/* From the shown pose, whether that is a ragdoll's or the end of a crawl. */
static void follow_plan(character *self, const get_up_plan *plan) {
    character_state *state = &self->state;
    const get_up_choice *choice = &plan->choice;
    fall_state fall = state->fall;
    flinch_simulation_stop(self);
    flinch_character_rebase(self, plan->root.position,
                            state->heading + choice->yaw * scale_handedness(state->scale));
    flinch_weights_reset(self->rig, &state->sets, self->weights);
    state->fall = (fall_state){0};
    state->rise =
        (rise_state){.spot = plan->spot,
                     .ground_velocity = plan->ground_velocity,
                     .detour = v3_flatten(dv3_sub(plan->spot, plan->root.position), self->world->up)};
    state->velocity = v3(0, 0, 0);
    state->at_rest = false;
    if (state->phase != PHASE_RISING)
        report_rising(self, fall.facing);

    bool at_once = fall.get_up == GET_UP_AT_ONCE;
    float seconds = max_f(at_once ? fall.hurry_time : CLIPLESS_TIME * pace_of(self), SHORTEST_FADE);
    if (choice->montage != FLINCH_NONE)
        flinch_get_up_make_way(self);
    state->rise.instance = play(self, choice, &seconds);
    if (state->rise.instance) {
        start_clip(self, plan, seconds);
    } else if (is_creature(self->rig) && !at_once) {
        start_push_up(self, plan);
    } else {
        state->rise.detour_time = seconds;
        flinch_character_begin_fade(self, every_body(self->rig), seconds);
    }
    flinch_character_begin_footing(self, state->rise.instance, 0);
    flinch_grounding_begin(self, 1);
}

void flinch_get_up_try(character *self) {
    assert(simulating_slot(self));
    get_up_plan plan;
    plan_outcome outcome = flinch_get_up_plan(self, self->state.fall.facing, true, &plan);
    if (outcome == PLAN_MADE)
        follow_plan(self, &plan);
    else if (outcome == PLAN_BLOCKED)
        report_blocked(self, plan.spot);
}

static void lie_down_again(character *self) {
    if (flinch_pool_acquire(self, NEED_COMMAND, NULL) != FLINCH_OK)
        return;
    flinch_go_down(self, PHASE_LIMP);
    self->state.fall.get_up = GET_UP_WHEN_SETTLED;
}

static void end_crawl(character *self) {
    get_up_plan plan;
    if (flinch_get_up_plan(self, FLINCH_FACING_DOWN, false, &plan) == PLAN_MADE)
        follow_plan(self, &plan);
    else
        lie_down_again(self);
}

static bool find_spot_again(const character *self, dvec3 *spot) {
    root_frame root = root_of(self);
    dvec3 pelvis = point_to_physics(&root, mat_origin(&self->joints[self->rig->bodies[0].joint]));
    return flinch_get_up_find_spot(self, pelvis, self->state.rise.spot, NULL, spot);
}

void flinch_get_up_check_room(character *self) {
    rise_state *rising = &self->state.rise;
    dvec3 spot;
    if (find_spot_again(self, &spot) &&
        v3_length(v3_flatten(dv3_sub(spot, rising->spot), self->world->up)) < 0.01f * height_of(self))
        rising->spot = spot;
    else
        lie_down_again(self);
}

/* Whatever cut the get-up short, the game gets its capsule back where it was seen to fit. A prop that moved
 * under the body may have carried that spot away since, so it is looked at again. */
static void finish(character *self, double time) {
    character_state *state = &self->state;
    dvec3 spot;
    if (find_spot_again(self, &spot) && v3_length(dv3_sub(spot, state->rise.spot)) > 0.002f * height_of(self))
        state->rise.spot = spot;
    flinch_phase_enter(self, PHASE_STANDING, time);
    float fade = state->rise.cut_short ? flinch_get_up_time_left(self) : 0;
    if (fade == 0 && v3_length(dv3_sub(state->rise.spot, state->position)) < 0.004f * height_of(self)) {
        state->position = state->rise.spot;
        return;
    }
    flinch_character_rebase(self, state->rise.spot, state->heading);
    flinch_character_begin_fade(self, every_body(self->rig), max_f(fade, ARRIVAL_FADE));
}

void flinch_get_up_notice(rise_state *rise, const flinch_montage_event *event, double time) {
    if (event->instance != rise->instance || rise->done)
        return;
    bool notifies = event->kind == FLINCH_MONTAGE_NOTIFY || event->kind == FLINCH_MONTAGE_NOTIFY_BEGIN;
    rise->cut_short = event->kind == FLINCH_MONTAGE_INTERRUPTED;
    rise->done = (notifies && !strcmp(event->name, GET_UP_DONE)) || event->kind == FLINCH_MONTAGE_COMPLETED ||
                 rise->cut_short;
    rise->done_time = time;
}

void flinch_get_up_finish_if_done(character *self) {
    if (self->state.phase == PHASE_RISING && self->state.rise.done)
        finish(self, self->state.rise.done_time);
}

static float detour_share(const rise_state *rising) {
    return rising->crawls ? clamp_f((rising->age - rising->lead) / rising->detour_time, 0, 1)
                          : ease(rising->age / rising->detour_time);
}

/* From 0 to 1, and past it. */
static float push_progress(const character *self) {
    const rise_state *rising = &self->state.rise;
    return max_f(rising->age - rising->lead - (rising->crawls ? rising->detour_time : 0), 0) /
           push_time(self);
}

void flinch_get_up_crouch(const character *self, body_pose *pose) {
    const rise_state *rising = &self->state.rise;
    if (!rising->pushes)
        return;
    root_frame root = root_of(self);
    vec3 detour = vector_to_model(&root, rising->detour);
    float share = rising->crawls ? detour_share(rising) : 0, length = v3_length(detour);
    float ramp = 0.1f * self->rig->gait.size;
    push_up now = {push_progress(self), share * length, ease(min_f(share, 1 - share) * length / ramp),
                   v3_unit_or(detour, detour)};
    flinch_push_up_crouch(self->rig, &now, pose);
}

/* From 0 to 1: how early in the gathering a creature's feet must be in place, for its trunk to go over to
 * them. */
static float earliness(const character *self) {
    return ease(flinch_push_up_lunge(self->rig) / (LONG_LUNGE * extent_of(self->rig)));
}

/* The share of the gathering by which they are. */
static float arrival(const character *self, float early) {
    return lerp_f(0.8f, 0.55f + 0.05f * v3_length(slot_of(self)->fades[0].arc), early);
}

float flinch_get_up_landing(const character *self) {
    bool gathers_legs = self->state.rise.pushes && self->state.fade.bodies && self->rig->creature.leg_count;
    return gathers_legs ? min_f(arrival(self, earliness(self)) + 0.02f, 1) : 1;
}

float flinch_get_up_firmness(const character *self) {
    const character_state *state = &self->state;
    if (state->phase != PHASE_RISING || !state->rise.pushes)
        return 0;
    if (!state->fade.bodies)
        return 1;
    float early = earliness(self);
    return ease((state->fade.age / state->fade.duration - arrival(self, early)) / lerp_f(0.4f, 0.5f, early) +
                1);
}

void flinch_get_up_tuck(const character *self, const body_pose *crouch, body_pose *pose) {
    const fade_state *fade = &self->state.fade;
    if (self->rig->info.humanoid)
        return;
    float through = fade->age / fade->duration;
    flinch_push_up_tuck(self->rig,
                        fade->roll * ease(fade_after_wait(fade) / 0.36f) * ease((1 - through) / 0.38f), pose);
    flinch_legs_gather(self->rig, crouch, true, flinch_get_up_firmness(self), pose);
}

void flinch_get_up_advance(character *self, float dt) {
    character_state *state = &self->state;
    rise_state *rising = &state->rise;
    if (state->phase != PHASE_RISING)
        return;
    float before = detour_share(rising);
    bool waited = rising->age < rising->lead;
    rising->age += dt;
    if (waited && rising->age >= rising->lead && rising->instance && !rising->done) {
        flinch_playback playback = flinch_character_player(self);
        playback.error = NULL;
        (void)flinch_player_resume(&playback, rising->instance); /* if it is gone, that has been noticed */
    }
    vec3 carried = v3_scale(rising->ground_velocity, dt);
    state->position =
        dv3_add(state->position, v3_along(carried, rising->detour, detour_share(rising) - before));
    rising->spot = dv3_add(rising->spot, carried);

    scenery around = scenery_of(self);
    float reach = 0.25f * height_of(self);
    ground_probe ground = flinch_scenery_ground(&around, state->position, reach, reach);
    if (ground.found && !rising->done) { /* once it is, the root goes to its spot under the shown pose */
        state->position = dv3_add(state->position,
                                  v3_scale(self->world->up, -ground.depth * (1 - exp_f(-CLIMB_SPEED * dt))));
        rising->ground_velocity = ground.velocity;
    }
    flinch_character_tilt_feet(self, &ground, dt);
    if (rising->instance && rising->crawls && !rising->done && before == 1)
        end_crawl(self);
    else if (rising->instance)
        flinch_get_up_finish_if_done(self);
    else if (!state->fade.bodies && (!rising->pushes || push_progress(self) >= 1))
        finish(self, state->now);
}
