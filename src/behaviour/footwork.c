/* The trunk's part of a creature's stagger. Its `home.y` is the height of the ground under it. */
#include "behaviour/footwork.h"

#include "behaviour/tuning.h"

#define AIRBORNE_ABOVE 0.05f /* m */
#define SHORTEST_STOP 0.04f  /* m */
#define TOP_SPEED 9.0f       /* m/s */

static spring_state scaled(spring_state moving, float share) {
    return (spring_state){v3_scale(moving.value, share), v3_scale(moving.rate, share)};
}

static void begin_afresh(const footwork *job, const balance_start *start, const vec3 *tips) {
    const flinch_rig *rig = job->rig;
    balance_state before = *job->state;
    *job->state = (balance_state){
        .weight = 1,
        .idle_share = before.idle_share,
        .ran = start->running,
        .home = v3(0, start->ground, 0),
        .centre = {v3_scale(v3_sub(before.centre.value, before.root), before.weight), level(start->velocity)},
        .lean = scaled(before.lean, before.weight),
        .arms = scaled(before.arms, before.weight),
        .effort = scaled(before.effort, before.weight)};
    for (int32_t i = 0; i < rig->creature.leg_count; i++) {
        balance_foot *paw = &job->paws[i];
        body_frame shown = {quat_identity(), tips[i]};
        *paw = (balance_foot){.at = shown,
                              .to = shown,
                              .stance = before.mode == BALANCE_OFF ? shown : paw->stance,
                              .ground = start->ground,
                              .normal = MODEL_UP};
        if (start->running &&
            tips[i].y - rig->creature.legs[i].rest_tip.y / rig->gait.size > AIRBORNE_ABOVE) {
            paw->progress = 0.3f;
            paw->rate = 1 / QUICKEST_PAW;
            paw->stale = true;
        }
    }
}

void flinch_footwork_begin(const footwork *job, const balance_start *start, const vec3 *tips) {
    balance_state *state = job->state;
    assert(is_creature(job->rig));
    if (state->mode == BALANCE_OFF || state->mode == BALANCE_RELEASING)
        begin_afresh(job, start, tips);
    if (state->mode != BALANCE_CATCHING) {
        state->steps = 0;
        state->wait = 0;
    }
    state->mode = BALANCE_CATCHING;
}

void flinch_footwork_push(const footwork *job, vec3 velocity, vec3 lever) {
    const flinch_rig *rig = job->rig;
    balance_state *state = job->state;
    assert(state->mode == BALANCE_CATCHING);
    /* The ticks start again from this moment. */
    flinch_footwork_move(job, state->remainder);
    state->remainder = 0;
    state->centre.rate = v3_limit(v3_add(state->centre.rate, level(velocity)), TOP_SPEED);
    float gyration = rig->creature.gyration / rig->gait.size;
    float spin = CREATURE_SPIN * v3_cross(lever, velocity).y / (gyration * gyration);
    float fastest = min_f(
        WIDEST_SLEW * LEAN_SPRING.frequency * rig->gait.size / rig->creature.half_length / 2, FASTEST_SPIN);
    state->lean.rate.y = clamp_f(state->lean.rate.y + spin, -fastest, fastest);
    state->edge = (wall){0};
    for (balance_foot *paw = job->paws; paw < job->paws + rig->creature.leg_count; paw++) {
        paw->stale |= is_swinging(paw) && paw->progress < LATEST_NEW_AIM;
        paw->placed = false;
    }
}

/* What slows it: so many m/s^2, and so much of its speed a second. */
typedef struct brakes {
    float steady, drag;
} brakes;

static brakes brakes_of(const flinch_rig *rig, const balance_state *state) {
    float grip = rig->gait.stability / rig->profile.tuning.stagger_travel;
    if (state->doom > 0)
        return (brakes){0, DOOMED_DRAG};
    return (brakes){grip * (rig->creature.leg_count ? CREATURE_BRAKING : SLIDING_BRAKING),
                    grip * CREATURE_DRAG};
}

vec3 flinch_footwork_rest(const flinch_rig *rig, const balance_state *state) {
    brakes by = brakes_of(rig, state);
    vec3 velocity = level(state->centre.rate);
    float speed = v3_length(velocity);
    return v3_scale(velocity, speed / max_f(2 * by.steady + 1.25f * by.drag * speed, 1e-6f));
}

float flinch_footwork_extent(const flinch_rig *rig, vec3 way) {
    float extent = rig->gait.girth * rig->gait.size;
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        const rig_body *body = &rig->bodies[b];
        if (body->chain < 0 || limb_kind_of(rig, b) == FLINCH_LIMB_NECK)
            extent = max_f(extent, v3_dot(body->origin, way) + body->shape.radius +
                                       max_f(v3_dot(body->shape.from, way), v3_dot(body->shape.to, way)));
    }
    return extent / rig->gait.size + 2 * SHORTEST_STOP;
}

/* Stops the body in the room that is left before the plane. */
static vec3 held_back(const balance_state *state, const wall *plane, float standoff, vec3 acceleration) {
    float gap = wall_gap(plane, state->centre.value) - standoff,
          speed = -v3_dot(plane->normal, state->centre.rate);
    if (speed <= 0 || gap > WALL_CUSHION)
        return acceleration;
    float needed = min_f(speed * speed / (2 * max_f(gap, SHORTEST_STOP)), speed / BALANCE_TICK);
    return v3_along(acceleration, plane->normal, max_f(needed - v3_dot(acceleration, plane->normal), 0));
}

static vec3 toward(const spring_state *moving, vec3 goal, spring_tuning tuning) {
    return v3_along(v3_scale(v3_sub(goal, moving->value), tuning.frequency * tuning.frequency), moving->rate,
                    -2 * tuning.damping_ratio * tuning.frequency);
}

static vec3 acceleration_of(const flinch_rig *rig, const balance_state *state) {
    if (state->mode != BALANCE_CATCHING)
        return toward(&state->centre, state->home, GROUND_SPRING);
    vec3 velocity = level(state->centre.rate);
    brakes by = brakes_of(rig, state);
    float speed = v3_length(velocity);
    vec3 acceleration =
        v3_scale(v3_unit_or(velocity, velocity), -min_f(by.steady + by.drag * speed, speed / BALANCE_TICK));
    for (const wall *plane = state->walls; plane < state->walls + MAX_WALLS; plane++)
        if (is_wall(plane))
            acceleration = held_back(state, plane, flinch_footwork_extent(rig, v3_scale(plane->normal, -1)),
                                     acceleration);
    if (is_wall(&state->edge) && state->edge_holds)
        acceleration = held_back(state, &state->edge, 0, acceleration);
    acceleration.y = toward(&state->centre, state->home, GROUND_SPRING).y;
    return acceleration;
}

static void integrate(spring_state *moving, vec3 acceleration, float dt) {
    moving->value = v3_along(v3_along(moving->value, moving->rate, dt), acceleration, dt * dt / 2);
    moving->rate = v3_along(moving->rate, acceleration, dt);
}

static void move_trunk(const flinch_rig *rig, balance_state *state, float dt) {
    vec3 acceleration = acceleration_of(rig, state);
    vec3 velocity = state->mode == BALANCE_CATCHING ? v3_limit(level(state->centre.rate), 2) : v3(0, 0, 0);
    vec3 lean = v3_scale(velocity, CREATURE_LEAN + (state->doom > 0 ? DOOMED_LEAN : 0));
    float crouch = !is_stepping(state->mode)
                       ? 0
                       : LEAST_CROUCH + CROUCH_FOR_SPEED * v3_length(velocity) +
                             (state->doom > 0 ? DOOMED_CROUCH * ease(state->age / 0.7f) : 0);
    integrate(&state->lean, toward(&state->lean, lean, LEAN_SPRING), dt);
    integrate(&state->arms, toward(&state->arms, velocity, ARM_SPRING), dt);
    integrate(&state->effort, toward(&state->effort, v3(crouch, 0, 0), EFFORT_SPRING), dt);
    integrate(&state->centre, acceleration, dt);
}

void flinch_footwork_move(const footwork *job, float dt) {
    balance_state *state = job->state;
    assert(state->mode != BALANCE_OFF && dt >= 0 && dt <= BALANCE_TICK);
    move_trunk(job->rig, state, dt);
    for (int32_t i = 0; job->paws && i < job->rig->creature.leg_count; i++)
        if (is_swinging(&job->paws[i]))
            flinch_balance_swing(&job->paws[i], NULL, dt);
    flinch_balance_age(state, dt);
}

balance_state flinch_footwork_shown(const flinch_rig *rig, const balance_state *state) {
    balance_state shown = *state;
    flinch_footwork_move(&(footwork){rig, &shown, NULL}, state->remainder);
    return shown;
}
