/* When a staggering body steps, with which foot, and to where. */
#include "behaviour/balance.h"
#include "behaviour/tuning.h"

#define STANCE_SLACK 0.003f     /* m; a foot this near to its place stays */
#define LONGEST_USUAL_TOE 0.25f /* m, from the ankle */

static float speed_of(const balance_state *state) {
    return v3_length(level(state->centre.rate));
}

/* Where the body would come to rest over a foot. */
static vec3 capture_point(const balance_state *state) {
    return level(v3_along(state->centre.value, state->centre.rate, 1 / PENDULUM_FREQUENCY));
}

static float step_time(const flinch_rig *rig, const balance_state *state) {
    float time = state->mode == BALANCE_SETTLING
                     ? SLOWEST_STEP
                     : lerp_f(SLOWEST_STEP, QUICKEST_STEP, min_f(speed_of(state) / 2, 1));
    return time * rig->profile.tuning.step_time;
}

static float time_to_land(const flinch_rig *rig, const balance_state *state, const balance_foot *foot) {
    return is_swinging(foot) ? (1 - foot->progress) / foot->rate : step_time(rig, state);
}

/* The turn of the hips, as a foot that lands soon will find it. */
static quat hip_turn(const balance_state *state) {
    return quat_from_turn(v3(0, clamp_f(state->lean.value.y + 0.15f * state->lean.rate.y, -1, 1), 0));
}

static vec3 out_of_walls(const flinch_rig *rig, const balance_state *state, vec3 ankle, vec3 forward) {
    for (const wall *plane = state->walls; plane < state->walls + MAX_WALLS; plane++) {
        float facing = -v3_dot(plane->normal, forward);
        float needed = FOOT_MARGIN + max_f(facing * rig->gait.toe, -facing * rig->gait.heel);
        if (is_wall(plane))
            ankle = v3_along(ankle, plane->normal, max_f(needed - wall_gap(plane, ankle), 0));
    }
    return ankle;
}

/* Ahead of where the body will be, on the foot's own side of the other one. */
static vec3 catching_spot(const flinch_rig *rig, const balance_state *state, int32_t index) {
    vec3 velocity = level(state->centre.rate), way = v3_unit_or(velocity, v3(0, 0, 0));
    quat turn = hip_turn(state);
    vec3 outward = quat_rotate(turn, rig->limbs[index].outward);
    float speed = speed_of(state), time = step_time(rig, state);
    /* A foot that leads sideways has to last until the other has come up, and it has stepped again. */
    float lead = STEP_BEYOND + speed * time * (0.45f + 0.2f * max_f(v3_dot(way, outward), 0));
    lead =
        min_f(lead, LONGEST_LEAD * rig->gait.leg - max_f(v3_dot(way, outward), 0) * rig->gait.half_stance) *
        (state->doom > 0 ? DOOMED_LEAD : 1);
    vec3 spot = v3_along(level(state->centre.value), velocity, time_to_land(rig, state, &state->feet[index]));
    spot = v3_add(v3_along(v3_along(spot, way, lead), outward, rig->gait.half_stance), rig->gait.ankles);
    float apart = v3_dot(v3_sub(spot, state->feet[1 - index].to.position), outward);
    spot = v3_along(spot, outward, max_f(max_f(FOOT_GAP, 1.2f * rig->gait.half_stance) - apart, 0));
    return out_of_walls(rig, state, spot, quat_rotate(turn, rig->info.forward));
}

static vec3 spot_for(const flinch_rig *rig, const balance_state *state, int32_t index) {
    return state->mode == BALANCE_CATCHING ? catching_spot(rig, state, index)
                                           : level(v3_add(state->home, state->feet[index].stance.position));
}

static float step_length(const flinch_rig *rig, const balance_state *state, int32_t index) {
    return v3_distance(spot_for(rig, state, index), level(state->feet[index].at.position));
}

foothold_query flinch_stepping_aim(const flinch_rig *rig, const balance_state *state, int32_t index) {
    const balance_foot *foot = &state->feet[index];
    vec3 from = foot->at.position, to = spot_for(rig, state, index);
    from.y = foot->ground;
    to.y = state->feet[1 - index].ground;
    quat turn = state->mode == BALANCE_CATCHING ? hip_turn(state) : foot->stance.rotation;
    return (foothold_query){from,
                            to,
                            quat_rotate(foot->at.rotation, rig->info.forward),
                            v3_unit_or(level(quat_rotate(turn, rig->info.forward)), rig->info.forward),
                            rig->gait.heel,
                            rig->gait.toe,
                            !is_swinging(foot) || foot->hurdles};
}

/* The ankle of a foot that stands at `point`. */
static body_frame standing_at(const balance_state *state, const balance_foot *foot, vec3 point) {
    bool settles = state->mode == BALANCE_SETTLING;
    point.y = foot->ground + (settles ? foot->stance.position.y : state->ankle_height) / foot->normal.y;
    return (body_frame){
        quat_mul(quat_between(MODEL_UP, foot->normal), settles ? foot->stance.rotation : hip_turn(state)),
        point};
}

/* A body that could stop before an edge does; any other goes over it. */
static void meet_edge(balance_state *state, vec3 support) {
    vec3 normal = v3_unit_or(v3_scale(level(state->centre.rate), -1), v3(0, 0, 0));
    state->edge = (wall){.normal = normal, .offset = v3_dot(normal, support) - EDGE_STANDOFF};
    float speed = speed_of(state), room = max_f(wall_gap(&state->edge, state->centre.value), 0);
    state->edge_holds = state->steadfast || speed * speed < 2 * EDGE_BRAKING * room + EDGE_SPEED * EDGE_SPEED;
}

static float home_height(const balance_state *state) {
    float a = state->feet[0].ground, b = state->feet[1].ground;
    bool on_a_slope = state->feet[0].normal.y < 0.99f && state->feet[1].normal.y < 0.99f;
    return on_a_slope ? (a + b) / 2 : max_f(a, b);
}

static vec3 home_between_feet(const balance_state *state) {
    return v3_lerp(v3_sub(state->feet[0].to.position, state->feet[0].stance.position),
                   v3_sub(state->feet[1].to.position, state->feet[1].stance.position), 0.5f);
}

void flinch_stepping_take(const flinch_rig *rig, balance_state *state, int32_t index, const foothold *found) {
    balance_foot *foot = &state->feet[index];
    const balance_foot *other = &state->feet[1 - index];
    bool displaced = v3_distance(level(found->point), spot_for(rig, state, index)) > 10 * STANCE_SLACK;
    float length = v3_distance(level(found->point), level(foot->at.position));
    foot->ground = found->point.y;
    foot->normal = found->normal;
    foot->to = standing_at(state, foot, found->point);
    foot->climb = foot->to.position.y - foot->at.position.y;
    foot->stale = false;
    if (!is_swinging(foot)) {
        foot->hurdles = found->hurdles;
        foot->rate = 1 / (step_time(rig, state) +
                          CLIMB_TIME * (fabsf(foot->climb) + (foot->hurdles ? 2 * HURDLE_HEIGHT : 0)));
        foot->lift = min_f(LEAST_LIFT + LIFT_FOR_LENGTH * length, HIGHEST_LIFT) * rig->gait.leg;
    }
    if (state->mode == BALANCE_SETTLING) {
        foot->placed = true;
        if (displaced)
            state->home = home_between_feet(state);
        state->home.y = home_height(state);
        return;
    }
    state->next_foot = 1 - index;
    state->slope = clamp_f((foot->ground - other->ground) /
                               max_f(v3_length(level(v3_sub(foot->to.position, other->to.position))), 0.3f),
                           -0.6f, 0.6f);
    if (found->blocked && !is_wall(&state->edge))
        meet_edge(state, flinch_balance_support(rig, foot->to.position));
}

static void land(balance_state *state, balance_foot *foot) {
    foot->at = foot->to;
    foot->progress = foot->rate = foot->lift = foot->climb = 0;
    foot->stale = foot->hurdles = false;
    if (state->mode != BALANCE_CATCHING)
        return;
    state->effort.rate.x += LANDING_DIP * min_f(speed_of(state), 2);
    state->steps++;
    state->wait = 0;
}

static bool is_caught(const flinch_rig *rig, const balance_state *state) {
    vec3 capture = capture_point(state);
    vec3 nearest = nearest_on_segment(capture, flinch_balance_support(rig, state->feet[0].at.position),
                                      flinch_balance_support(rig, state->feet[1].at.position));
    float speed = speed_of(state);
    if (state->doom > 0 || (state->steps == 0 && speed > STILL_SPEED))
        return false;
    return speed < STILL_SPEED || (speed < CAUGHT_SPEED && v3_distance(capture, nearest) < SOLE_REACH);
}

static vec3 clear_of_walls(const flinch_rig *rig, const balance_state *state, vec3 home) {
    for (const wall *plane = state->walls; plane < state->walls + MAX_WALLS; plane++)
        if (is_wall(plane))
            home = v3_along(home, plane->normal, max_f(1.05f * rig->gait.girth - wall_gap(plane, home), 0));
    return home;
}

static bool can_pivot(const flinch_rig *rig, const balance_foot *foot) {
    vec3 is = level(quat_rotate(foot->at.rotation, rig->info.forward));
    float shortness = min_f(LONGEST_USUAL_TOE / rig->gait.toe, 1); /* a long foot would scrape */
    return fabsf(v3_cross(is, level(quat_rotate(foot->stance.rotation, rig->info.forward))).y) <
           WIDEST_PIVOT * shortness * shortness;
}

/* Where it can, it settles so that one foot is in its place already. */
static void begin_settling(const flinch_rig *rig, balance_state *state) {
    vec3 rest = clear_of_walls(rig, state, capture_point(state));
    float least = FARTHEST_HOME;
    state->home = rest;
    for (const balance_foot *foot = state->feet; foot < state->feet + 2; foot++) {
        vec3 home = level(v3_sub(foot->at.position, foot->stance.position));
        if (v3_distance(home, rest) < least && can_pivot(rig, foot) &&
            v3_distance(clear_of_walls(rig, state, home), home) == 0) {
            least = v3_distance(home, rest);
            state->home = home;
        }
    }
    state->home.y = home_height(state);
    state->mode = BALANCE_SETTLING;
    state->wait = 0;
    for (int32_t i = 0; i < 2; i++) {
        balance_foot *foot = &state->feet[i];
        foot->placed = step_length(rig, state, i) < STANCE_SLACK && can_pivot(rig, foot);
        if (foot->placed)
            foot->to = standing_at(state, foot, foot->at.position);
    }
}

static bool is_left_behind(const flinch_rig *rig, const balance_state *state, int32_t index, float distance) {
    vec3 hip = v3_along(state->centre.value, rig->limbs[index].outward, rig->gait.half_stance);
    vec3 behind = level(v3_sub(hip, flinch_balance_support(rig, state->feet[index].at.position)));
    return v3_dot(behind, state->centre.rate) > 0 && v3_length(behind) > distance * rig->gait.leg;
}

static int32_t decide_catching(const flinch_rig *rig, balance_state *state) {
    const balance_foot *feet = state->feet;
    for (int32_t i = 0; i < 2; i++) {
        if (feet[i].stale)
            return i;
        /* At speed, a foot leaves the ground before the other is down. */
        if (!is_swinging(&feet[i]) && is_swinging(&feet[1 - i]) && !feet[1 - i].stale &&
            is_left_behind(rig, state, i,
                           feet[1 - i].progress > 0.6f ? LONGEST_TRAIL : 1.35f * LONGEST_TRAIL))
            return i;
    }
    if (is_swinging(&feet[0]) || is_swinging(&feet[1]))
        return FLINCH_NONE;
    if (is_caught(rig, state)) {
        begin_settling(rig, state);
        return FLINCH_NONE;
    }
    if (state->wait <
        (state->steps ? DOUBLE_SUPPORT : FIRST_STEP_DELAY) * (1.5f - min_f(speed_of(state) / 2, 1.2f)))
        return FLINCH_NONE;
    /* The feet take turns, unless that one has next to nowhere to go. */
    float lengths[2] = {step_length(rig, state, 0), step_length(rig, state, 1)};
    int32_t next = state->next_foot;
    return next >= 0 && lengths[next] > 0.4f * lengths[1 - next] ? next : lengths[1] > lengths[0];
}

/* Whether the foot's place is clear of the other foot, and on its own side of it. */
static float room_for(const flinch_rig *rig, const balance_state *state, int32_t index) {
    return v3_dot(v3_sub(spot_for(rig, state, index), state->feet[1 - index].at.position),
                  rig->limbs[index].outward);
}

static int32_t decide_settling(const flinch_rig *rig, balance_state *state) {
    const balance_foot *feet = state->feet;
    if (is_swinging(&feet[0]) || is_swinging(&feet[1]) || state->wait < DOUBLE_SUPPORT)
        return FLINCH_NONE;
    if (!feet[0].placed && !feet[1].placed)
        return room_for(rig, state, 1) > room_for(rig, state, 0);
    if (!feet[0].placed || !feet[1].placed)
        return feet[0].placed;
    if (state->wait >= SETTLE_TIME) {
        for (int32_t i = 0; i < 2; i++)
            state->feet[i].held_stance = feet[i].stance.position;
        state->mode = BALANCE_HOLDING;
        state->wait = 0;
    }
    return FLINCH_NONE;
}

static bool must_fall(balance_state *state) {
    if (state->doom > 0 && (state->doom -= BALANCE_TICK) <= 0)
        return true;
    bool over_edge =
        is_wall(&state->edge) && !state->edge_holds && wall_gap(&state->edge, state->centre.value) < 0;
    bool runs_away = state->slope < -0.3f && state->steps >= 3 && speed_of(state) > RUNAWAY_SPEED;
    return !state->steadfast && (over_edge || runs_away);
}

int32_t flinch_stepping_decide(const flinch_rig *rig, balance_state *state) {
    for (balance_foot *foot = state->feet; foot < state->feet + 2; foot++)
        if (foot->progress >= 1)
            land(state, foot);
    if (state->mode == BALANCE_CATCHING) {
        state->lost |= must_fall(state);
        return state->lost ? FLINCH_NONE : decide_catching(rig, state);
    }
    return state->mode == BALANCE_SETTLING ? decide_settling(rig, state) : FLINCH_NONE;
}
