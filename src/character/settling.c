/* Watching a fallen body after each tick: landing, coming to rest, sleep, and the world's floor. */
#include "behaviour/bracing.h"
#include "behaviour/get_up_choice.h"
#include "character/world.h"

#define CALM_SPEED 0.07f      /* m/s; root mean square, by mass */
#define CALM_LIMB_SPEED 0.25f /* m/s */
#define RISING_HASTE 2.5f     /* a get-up need not wait for the stillness that sleep does */
#define HURRIED_HASTE 10.0f   /* more, with no time to lie */
#define CALM_TIME 0.3f
#define LATEST_LANDING 1.0f
#define SUPPORT_CHECK_PERIOD 0.25f
/* Of the height, under or beside the torso. */
#define LANDING_GAP 0.1f
#define LEANING_GAP 0.07f

/* From 0, with the usual time to lie or more, to 1 with none. */
static float hurry_of(const character *self) {
    return max_f(1 - self->rig->profile.tuning.lying_time / CALM_TIME, 0);
}

bool flinch_has_settled(const character *self) {
    const fall_state *fall = &self->state.fall;
    return fall->calm > 0 || !slot_of(self)->doll.awake ||
           fall->unsettled >= self->rig->profile.tuning.settle_timeout;
}

bool flinch_has_lain(const character *self) {
    const fall_state *fall = &self->state.fall;
    const flinch_tuning *tuning = &self->rig->profile.tuning;
    float longer = max_f(tuning->lying_time - CALM_TIME, 0) * pace_of(self);
    return (fall->calm > 0 && fall->calm >= tuning->lying_time * pace_of(self)) ||
           (!slot_of(self)->doll.awake && longer == 0) || fall->unsettled >= tuning->settle_timeout + longer;
}

bool flinch_is_on_ground(const character *self) {
    float depth = self->state.fall.support,
          radius = slot_of(self)->build.shapes[self->rig->torso_body].radius;
    return depth > 0 && depth < radius + LANDING_GAP * height_of(self);
}

static bool is_about_to_rise(const fall_state *fall) {
    return fall->get_up != GET_UP_NEVER && !fall->blocked;
}

/* `ground_velocity` counts as still. */
static bool is_calm(const pool_slot *slot, vec3 ground_velocity, float pace) {
    float energy = 0, fastest = 0, mass = 0;
    for (int32_t b = 0; b < slot->build.body_count; b++) {
        const flinch_body_state *state = &slot->doll.current[b];
        const flinch_physics_body *shape = &slot->build.shapes[b];
        vec3 velocity = v3_sub(state->velocity, ground_velocity);
        float square =
            v3_dot(velocity, velocity) + v3_dot(state->spin, state->spin) * shape->radius * shape->radius;
        energy += shape->mass * square;
        mass += shape->mass;
        fastest = max_f(fastest, square);
    }
    return sqrtf(energy / mass) < CALM_SPEED * pace && sqrtf(fastest) < CALM_LIMB_SPEED * pace;
}

static dvec3 torso_center(const character *self, const pool_slot *slot) {
    int32_t torso = self->rig->torso_body;
    return state_center(&slot->doll.current[torso], &slot->build.shapes[torso]);
}

static ground_probe ground_under_torso(const character *self, const pool_slot *slot) {
    scenery around = scenery_of(self);
    return flinch_scenery_ground(&around, torso_center(self, slot), 0, height_of(self));
}

static bool leans_on_something(const character *self, const pool_slot *slot) {
    scenery around = scenery_of(self);
    float reach = slot->build.shapes[self->rig->torso_body].radius + LEANING_GAP * height_of(self);
    return self->state.phase == PHASE_FALLING && self->state.fall.age > 0.8f * pace_of(self) &&
           flinch_scenery_overlaps(&around, torso_center(self, slot), v3(0, 0, 0), reach);
}

static void watch_motion(character *self, pool_slot *slot, float seconds) {
    const flinch_world *world = self->world;
    character_state *state = &self->state;
    fall_state *fall = &state->fall;
    float pace = pace_of(self), hurry = hurry_of(self);
    ground_probe ground = ground_under_torso(self, slot);
    fall->ground_velocity = ground.velocity;
    bool calm = is_calm(slot, ground.velocity,
                        pace * (is_about_to_rise(fall) ? RISING_HASTE + HURRIED_HASTE * hurry : 1));
    fall->calm = calm ? fall->calm + seconds : 0;
    fall->unsettled = ground.found || calm ? fall->unsettled + seconds : 0;
    fall->support = ground.found ? ground.depth : -1;
    bool low = flinch_is_on_ground(self), leans = !low && leans_on_something(self, slot);
    /* One that ends up sitting, or on its elbows, has landed too. A heavy head takes longer to let down. */
    if (fall->landed >= 0 || low || fall->unsettled > (leans ? 2 : 1) * LATEST_LANDING * pace)
        fall->landed = max_f(fall->landed, 0) + seconds / sqrtf(sqrtf(flinch_bracing_burden(self->rig)));
    if (state->phase == PHASE_FALLING && flinch_bracing_tension(fall->landed, pace) == 0)
        flinch_go_down(self, PHASE_LIMP);

    vec3 forward = quat_rotate(slot->doll.current[self->rig->torso_body].rotation,
                               v3_mul(front_of(self->rig), scale_signs(state->scale)));
    fall->facing = flinch_lying_facing(fall->facing, v3_dot(forward, world->up));

    /* One that ends up leaning on a wall can rise from there, with no need to go slack first. So can one in a
     * hurry. */
    bool hurries = hurry > 0 && low && fall->landed > (1 - hurry) * pace;
    if (state->phase == PHASE_FALLING && !((leans || hurries) && is_about_to_rise(fall)))
        fall->calm = 0;
    bool undriven = phase_in(state->phase, HELD_PHASES) || slot->doll.steady >= CALM_TIME * pace;
    if (undriven && !is_about_to_rise(fall) && fall->calm >= CALM_TIME * pace &&
        v3_length(ground.velocity) < 1e-3f)
        flinch_bodies_sleep(self);
}

/* Engines do not wake a body when a game deletes what it lay on. */
static void check_support(character *self, pool_slot *slot) {
    ground_probe ground = ground_under_torso(self, slot);
    if (fabsf((ground.found ? ground.depth : -1) - self->state.fall.support) > 0.02f * height_of(self)) {
        slot->doll.awake = slot->doll.edited = true;
        self->state.fall.calm = 0;
    }
}

static void leave_world(character *self) {
    flinch_pool_release(self);
    flinch_go_down(self, phase_in(self->state.phase, DEAD_PHASES) ? PHASE_LOST_DEAD : PHASE_LOST);
    self->state.at_rest = true;
    flinch_event event = flinch_event_make(self->world, self, FLINCH_EVENT_OUT_OF_WORLD);
    flinch_event_push(self->world, &event);
}

void flinch_settling_watch(character *self, float seconds) {
    const flinch_world *world = self->world;
    fall_state *fall = &self->state.fall;
    pool_slot *slot = simulating_slot(self);
    assert(slot && phase_is_down(self->state.phase));
    fall->age += seconds;
    if (!slot->doll.awake) {
        fall->calm += seconds;
        if ((fall->unchecked += seconds) >= SUPPORT_CHECK_PERIOD) {
            fall->unchecked = 0;
            check_support(self, slot);
        }
        return;
    }
    dvec3 pelvis = slot->doll.current[0].position;
    if ((world->def.up == FLINCH_UP_Z ? pelvis.z : pelvis.y) < world->state.floor_limit)
        leave_world(self);
    else
        watch_motion(self, slot, seconds);
}
