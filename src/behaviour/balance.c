#include "behaviour/balance.h"

#include "behaviour/tuning.h"

#define AIRBORNE_ABOVE 0.035f /* m */
#define SHORTEST_STOP 0.04f   /* m */
#define TOP_SPEED 9.0f        /* m/s */

static void begin_foot(balance_foot *foot, body_frame shown, float clearance, float ground,
                       bool lands_first) {
    *foot = (balance_foot){
        .at = shown, .to = shown, .stance = foot->stance, .ground = ground, .normal = MODEL_UP};
    if (clearance - ground > AIRBORNE_ABOVE) {
        foot->progress = lands_first ? 0.5f : 0.2f;
        foot->rate = 1 / QUICKEST_STEP;
        foot->stale = true;
    }
}

static spring_state scaled(spring_state moving, float share) {
    return (spring_state){v3_scale(moving.value, share), v3_scale(moving.rate, share)};
}

static void begin_afresh(const flinch_rig *rig, balance_state *state, const balance_start *start) {
    balance_state before = *state;
    /* What is left of the last stagger carries on. */
    *state = (balance_state){
        .weight = 1,
        .idle_share = before.idle_share,
        .ran = start->running,
        .centre = {v3_scale(v3_sub(before.centre.value, before.root), before.weight), level(start->velocity)},
        .lean = scaled(before.lean, before.weight),
        .arms = scaled(before.arms, before.weight),
        .effort = scaled(before.effort, before.weight)};
    bool first_leads = v3_dot(v3_sub(start->feet[0].position, start->feet[1].position), start->velocity) > 0;
    for (int32_t i = 0; i < 2; i++) {
        state->feet[i].stance = before.mode == BALANCE_OFF ? start->feet[i] : before.feet[i].stance;
        begin_foot(&state->feet[i], start->feet[i], start->clearances[i], start->ground,
                   first_leads == (i == 0));
    }
    state->ankle_height = start->running
                              ? rig->limbs[0].rest_tip.y / rig->gait.size
                              : min_f(state->feet[0].stance.position.y, state->feet[1].stance.position.y);
}

void flinch_balance_begin(const flinch_rig *rig, balance_state *state, const balance_start *start) {
    assert(rig->gait.steps);
    if (state->mode == BALANCE_OFF || state->mode == BALANCE_RELEASING)
        begin_afresh(rig, state, start);
    if (state->mode != BALANCE_CATCHING) {
        state->steps = 0;
        state->wait = state->slope = 0;
        state->next_foot = FLINCH_NONE;
    }
    state->mode = BALANCE_CATCHING;
}

void flinch_balance_push(const flinch_rig *rig, balance_state *state, vec3 velocity, float spin) {
    assert(state->mode == BALANCE_CATCHING);
    /* The ticks start again from this moment. */
    flinch_balance_move(rig, state, state->remainder);
    state->remainder = 0;
    state->centre.rate = v3_limit(v3_add(state->centre.rate, level(velocity)), TOP_SPEED);
    state->lean.rate = v3_along(state->lean.rate, v3_limit(level(velocity), 2), PUSH_TILT);
    state->lean.rate.y += clamp_f(spin, -FASTEST_SPIN, FASTEST_SPIN);
    state->steps /= 2;
    state->edge = (wall){0};
    for (balance_foot *foot = state->feet; foot < state->feet + 2; foot++) {
        foot->stale |= is_swinging(foot) && foot->progress < LATEST_NEW_AIM;
        foot->placed = false;
    }
}

vec3 flinch_balance_support(const flinch_rig *rig, vec3 ankle) {
    return level(v3_sub(ankle, rig->gait.ankles));
}

vec3 flinch_balance_ankle(const balance_foot *foot) {
    float arc = 4 * foot->progress * (1 - foot->progress);
    float lift = foot->hurdles
                     ? HURDLE_HEIGHT * ease(foot->progress / 0.35f) * ease((1 - foot->progress) / 0.35f)
                     : foot->lift * arc * (0.35f + 0.65f * arc);
    return v3_along(foot->at.position, MODEL_UP, lift);
}

vec3 flinch_balance_root(const balance_state *state) {
    if (state->mode == BALANCE_CATCHING)
        return state->centre.value;
    if (state->mode == BALANCE_HOLDING)
        return state->home;
    /* The root is home before the body is, so that the feet are just where the animation has them. */
    return state->mode == BALANCE_SETTLING
               ? v3_lerp(state->centre.value, state->home, ease(state->wait / SETTLE_TIME))
               : state->root;
}

float flinch_balance_standoff(const flinch_rig *rig, const wall *plane) {
    float facing = -v3_dot(plane->normal, rig->info.forward);
    return rig->gait.girth * (facing > 0 ? lerp_f(1, 1.25f, facing) : lerp_f(1, 0.75f, -facing));
}

/* Gravity's pull over the feet, which the ankles work against as far as the soles reach. */
static vec3 pendulum(const flinch_rig *rig, const balance_state *state) {
    const balance_foot *feet = state->feet;
    if (is_swinging(&feet[0]) && is_swinging(&feet[1]))
        return v3(0, 0, 0);
    vec3 centre = level(state->centre.value), velocity = level(state->centre.rate);
    vec3 wanted = v3_along(centre, velocity, 1.5f / PENDULUM_FREQUENCY);
    vec3 nearest =
        nearest_on_segment(wanted, flinch_balance_support(rig, feet[is_swinging(&feet[0])].at.position),
                           flinch_balance_support(rig, feet[!is_swinging(&feet[1])].at.position));
    vec3 pressure = v3_add(nearest, v3_limit(v3_sub(wanted, nearest), SOLE_REACH));
    vec3 pull = v3_scale(v3_sub(centre, pressure), PENDULUM_FREQUENCY * PENDULUM_FREQUENCY);
    vec3 way = v3_unit_or(velocity, v3(0, 0, 0));
    float along = v3_dot(pull, way);
    return v3_along(
        v3_scale(v3_flatten(pull, way), TOPPLING_SHARE), way,
        along * (along < 0 ? min_f(BRAKING_SHARE / rig->profile.tuning.stagger_travel, 1) : TOPPLING_SHARE));
}

static vec3 catching(const flinch_rig *rig, const balance_state *state) {
    vec3 velocity = level(state->centre.rate);
    float speed = v3_length(velocity);
    float braking = STAGGER_BRAKING * min_f(speed / STILL_SPEED, 1) +
                    (STAGGER_DRAG + DRAG_FOR_EACH_STEP * (float)state->steps) * speed;
    braking = state->doom > 0 ? DOOMED_DRAG * speed : braking / rig->profile.tuning.stagger_travel;
    braking += SLOPE_PULL * state->slope * min_f(speed / RUNAWAY_SPEED, 1);
    return v3_along(pendulum(rig, state), v3_unit_or(velocity, v3(0, 0, 0)),
                    -min_f(braking, speed / BALANCE_TICK));
}

static vec3 toward(const spring_state *moving, vec3 goal, spring_tuning tuning) {
    return v3_along(v3_scale(v3_sub(goal, moving->value), tuning.frequency * tuning.frequency), moving->rate,
                    -2 * tuning.damping_ratio * tuning.frequency);
}

static vec3 settling(const flinch_rig *rig, const balance_state *state) {
    vec3 goal = state->home;
    /* The weight goes over the foot that stays. */
    for (int32_t i = 0; i < 2; i++)
        if (is_swinging(&state->feet[i]))
            goal = v3_lerp(goal, flinch_balance_support(rig, state->feet[1 - i].at.position), 0.3f);
    return level(toward(&state->centre, goal, SETTLE_SPRING));
}

/* Stops the body in the room that is left before the plane. */
static vec3 held_back(const balance_state *state, const wall *plane, float standoff, float cushion,
                      vec3 acceleration) {
    float gap = wall_gap(plane, state->centre.value) - standoff,
          speed = -v3_dot(plane->normal, state->centre.rate);
    if (gap > cushion)
        return acceleration;
    float needed =
        speed > 0 ? min_f(speed * speed / (2 * max_f(gap, SHORTEST_STOP)), speed / BALANCE_TICK) : 0;
    /* Too near, it eases back. Undamped, it would bounce off. */
    float frequency = SETTLE_SPRING.frequency;
    needed += frequency * max_f(-gap * frequency + 2 * min_f(speed, 0), 0);
    return needed > 0
               ? v3_along(acceleration, plane->normal, max_f(needed - v3_dot(acceleration, plane->normal), 0))
               : acceleration;
}

static vec3 acceleration_of(const flinch_rig *rig, const balance_state *state) {
    vec3 acceleration = state->mode == BALANCE_CATCHING ? catching(rig, state) : settling(rig, state);
    for (const wall *plane = state->walls;
         plane < state->walls + MAX_WALLS && state->mode == BALANCE_CATCHING; plane++)
        if (is_wall(plane))
            acceleration =
                held_back(state, plane, flinch_balance_standoff(rig, plane), WALL_CUSHION, acceleration);
    if (is_wall(&state->edge) && state->edge_holds && state->mode == BALANCE_CATCHING)
        acceleration = held_back(state, &state->edge, EDGE_STANDOFF, 1, acceleration);
    /* The lower foot has to be within reach. */
    float a = state->feet[0].ground, b = state->feet[1].ground;
    float ground = state->mode == BALANCE_CATCHING ? lerp_f(min_f(a, b), max_f(a, b), 0.25f) : state->home.y;
    acceleration.y = toward(&state->centre, v3(0, ground, 0), GROUND_SPRING).y;
    return acceleration;
}

/* Whether it is about to meet a wall that a hand can go to. */
static bool wants_to_brace(const flinch_rig *rig, const balance_state *state) {
    for (const wall *plane = state->walls; plane < state->walls + MAX_WALLS; plane++) {
        float gap = wall_gap(plane, state->centre.value) - flinch_balance_standoff(rig, plane);
        float speed = max_f(-v3_dot(plane->normal, state->centre.rate), 0);
        if (plane->tall && gap < WALL_CUSHION + BRACE_AHEAD * speed)
            return true;
    }
    return false;
}

/* Going forward it pitches after its feet, and going back it folds over them. Sideways it turns its hips, so
 * that the trailing foot has room to follow. */
static vec3 lean_goal(const flinch_rig *rig, const balance_state *state, vec3 velocity) {
    vec3 forward = rig->info.forward, left = v3_cross(MODEL_UP, forward);
    float ahead = v3_dot(velocity, forward), aside = v3_dot(velocity, left);
    float pitch = ahead > 0 ? FORWARD_LEAN * ahead : BACKWARD_LEAN * ahead;
    vec3 lean = v3_along(v3_scale(forward, pitch), left, SIDEWAYS_LEAN * aside);
    if (state->doom > 0)
        lean = v3_along(lean, velocity, DOOMED_LEAN);
    float turn = HIP_TURN * aside * clamp_f(2 * ahead / max_f(v3_length(velocity), 0.1f) + 1, -1, 1);
    return v3(lean.x, turn, lean.z);
}

static void integrate(spring_state *moving, vec3 acceleration, float dt) {
    moving->value = v3_along(v3_along(moving->value, moving->rate, dt), acceleration, dt * dt / 2);
    moving->rate = v3_along(moving->rate, acceleration, dt);
}

static void move_body(const flinch_rig *rig, balance_state *state, float dt) {
    bool catches = state->mode == BALANCE_CATCHING;
    vec3 acceleration = acceleration_of(rig, state);
    vec3 velocity = catches ? v3_limit(level(state->centre.rate), 2) : v3(0, 0, 0);
    float speed = v3_length(velocity);
    /* Each landing checks the hips, and the trunk goes on. */
    vec3 thrown = v3_scale(v3_limit(level(acceleration), 6), -TRUNK_INERTIA);
    float stride = (float)is_swinging(&state->feet[0]) - (float)is_swinging(&state->feet[1]);
    float crouch = !is_stepping(state->mode) ? 0
                   : state->doom > 0 ? DOOMED_CROUCH * ease(state->age / 0.7f) + CROUCH_FOR_SPEED * speed
                                     : LEAST_CROUCH + CROUCH_FOR_SPEED * speed;
    bool braces = (catches || (state->mode == BALANCE_SETTLING && state->effort.value.y > 0.3f)) &&
                  wants_to_brace(rig, state);
    integrate(&state->lean,
              v3_add(toward(&state->lean, lean_goal(rig, state, velocity), LEAN_SPRING), thrown), dt);
    integrate(&state->arms,
              toward(&state->arms, v3(velocity.x, stride * min_f(speed, 1), velocity.z), ARM_SPRING), dt);
    integrate(&state->effort, toward(&state->effort, v3(crouch, braces, 0), EFFORT_SPRING), dt);
    integrate(&state->centre, acceleration, dt);
}

/* How much of the way that is left is gone as an eased share goes from `before` to `after`. */
static float share_of_rest(float before, float after) {
    return before < 0.9999f ? (after - before) / (1 - before) : 1;
}

/* A foot goes up before it goes over, and over before it comes down. */
static float height_share(float progress, float climb) {
    return ease(climb > 0 ? progress / 0.55f : (progress - 0.45f) / 0.55f);
}

static float travel_share(const balance_foot *foot, float progress) {
    if (foot->hurdles)
        return ease((progress - 0.17f) / 0.66f);
    float climb = foot->climb;
    float spared = min_f(fabsf(climb), 0.17f); /* of the step's time */
    float start = 0.04f + (climb > 0 ? spared / 3 : 0), end = 0.97f - (climb > 0 ? 0 : 0.8f * spared);
    return ease((progress - start) / (end - start));
}

void flinch_balance_swing(balance_foot *foot, const balance_foot *other, float dt) {
    float before = foot->progress, after = foot->progress = min_f(before + foot->rate * dt, 1);
    vec3 left = v3_sub(foot->to.position, foot->at.position);
    float share = share_of_rest(travel_share(foot, before), travel_share(foot, after));
    left.y *= share_of_rest(height_share(before, foot->climb), height_share(after, foot->climb));
    foot->at.position = v3_add(foot->at.position, v3(left.x * share, left.y, left.z * share));
    foot->at.rotation = quat_nlerp(foot->at.rotation, foot->to.rotation, share);
    if (!other)
        return;
    vec3 apart = level(v3_sub(foot->at.position, other->at.position));
    float distance = v3_length(apart);
    float room = min_f(FOOT_GAP, v3_length(level(v3_sub(foot->to.position, other->at.position))));
    if (distance < room && distance > 0)
        foot->at.position = v3_along(foot->at.position, apart, min_f(room - distance, 1.5f * dt) / distance);
}

void flinch_balance_move(const flinch_rig *rig, balance_state *state, float dt) {
    assert(state->mode != BALANCE_OFF && dt >= 0 && dt <= BALANCE_TICK);
    move_body(rig, state, dt);
    for (int32_t i = 0; i < 2; i++) {
        balance_foot *foot = &state->feet[i];
        if (is_swinging(foot)) {
            flinch_balance_swing(foot, &state->feet[1 - i], dt);
        } else if (foot->placed) { /* It pivots into the stance. */
            foot->at.rotation = quat_nlerp(foot->at.rotation, foot->to.rotation, PIVOT_RATE * dt);
            foot->at.position.y = lerp_f(foot->at.position.y, foot->to.position.y, PIVOT_RATE * dt);
        }
    }
    flinch_balance_age(state, dt);
}

void flinch_balance_age(balance_state *state, float dt) {
    state->age += dt;
    state->wait += dt;
    bool idles = state->ran && is_stepping(state->mode);
    state->idle_share = clamp_f(state->idle_share + (idles ? dt : -dt) / IDLE_FADE, 0, 1);
    if (state->mode == BALANCE_RELEASING)
        state->weight = max_f(state->weight - dt / RELEASE_TIME, 0);
}

balance_state flinch_balance_shown(const flinch_rig *rig, const balance_state *state) {
    balance_state shown = *state;
    flinch_balance_move(rig, &shown, state->remainder);
    return shown;
}
