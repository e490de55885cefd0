/* When a staggering creature steps, with which leg, and to where. */
#include "behaviour/footwork.h"
#include "behaviour/tuning.h"

#define STANCE_SLACK 0.012f /* m; a foot this near to its place stays */
#define PAW_SIZE 0.05f      /* m, from the ankle */
#define TWIN_GAP 0.55f      /* of how far apart they stand */
#define NEARLY_DOWN 0.85f   /* of a step */

static float speed_of(const balance_state *state) {
    return v3_length(level(state->centre.rate));
}

static float step_time(const footwork *job) {
    float time = lerp_f(SLOWEST_PAW, QUICKEST_PAW, min_f(speed_of(job->state) / 2, 1));
    /* With one foot in the air, a biped has nothing else to stand on, and strides. */
    return time * (job->rig->creature.leg_count > 2 ? 1 : 1.2f) * job->rig->profile.tuning.step_time;
}

/* Where the animation has the foot, if the trunk is at `centre` and slewed by `turn`. */
static vec3 stance_at(const footwork *job, int32_t leg, vec3 centre, float turn) {
    vec3 pivot = v3_scale(job->rig->creature.centre, 1 / job->rig->gait.size);
    vec3 out = quat_rotate(quat_from_turn(v3(0, turn, 0)), v3_sub(job->paws[leg].stance.position, pivot));
    return level(v3_add(v3_add(centre, pivot), out));
}

/* Ahead of where the trunk will be, but not past where it will stop, and on its own side of its twin. */
static vec3 spot_for(const footwork *job, int32_t index) {
    const balance_state *state = job->state;
    const balance_foot *paw = &job->paws[index];
    const rig_leg *leg = &job->rig->creature.legs[index];
    if (state->mode != BALANCE_CATCHING)
        return stance_at(job, index, state->home, 0);
    vec3 velocity = level(state->centre.rate);
    float time = step_time(job), left = is_swinging(paw) ? (1 - paw->progress) / paw->rate : time;
    vec3 lead =
        v3_scale(v3_limit(v3_scale(velocity, 0.5f * time), LONGEST_LEAD), state->doom > 0 ? DOOMED_LEAD : 1);
    vec3 travel =
        v3_limit(v3_along(lead, velocity, 0.9f * left), v3_length(flinch_footwork_rest(job->rig, state)));
    for (const wall *plane = state->walls; plane < state->walls + MAX_WALLS; plane++) {
        float room = wall_gap(plane, state->centre.value) -
                     flinch_footwork_extent(job->rig, v3_scale(plane->normal, -1));
        if (is_wall(plane))
            travel =
                v3_along(travel, plane->normal, max_f(-v3_dot(travel, plane->normal) - max_f(room, 0), 0));
    }
    vec3 spot = stance_at(job, index, v3_add(state->centre.value, travel),
                          0.7f * state->lean.value.y + 0.06f * state->lean.rate.y);
    if (leg->twin < 0)
        return spot;
    const balance_foot *twin = &job->paws[leg->twin];
    float usual = v3_dot(v3_sub(paw->stance.position, twin->stance.position), leg->outward);
    float apart = v3_dot(v3_sub(spot, twin->to.position), leg->outward);
    return v3_along(spot, leg->outward, max_f(TWIN_GAP * usual - apart, 0));
}

foothold_query flinch_paws_aim(const footwork *job, int32_t leg) {
    const balance_foot *paw = &job->paws[leg];
    vec3 from = paw->at.position, to = spot_for(job, leg), forward = job->rig->info.forward;
    from.y = to.y = paw->ground;
    return (foothold_query){
        from, to, forward, forward, PAW_SIZE, PAW_SIZE, !is_swinging(paw) || paw->hurdles};
}

void flinch_paws_meet_edge(const footwork *job) {
    balance_state *state = job->state;
    if (is_wall(&state->edge) || state->mode != BALANCE_CATCHING)
        return;
    vec3 normal = v3_unit_or(v3_scale(level(state->centre.rate), -1), v3(0, 0, 0));
    float speed = speed_of(state), room = WALL_CUSHION;
    state->edge = (wall){.normal = normal, .offset = v3_dot(normal, state->centre.value) - room};
    state->edge_holds =
        state->steadfast ||
        speed * speed < (2 * EDGE_BRAKING * room + EDGE_SPEED * EDGE_SPEED) * job->rig->gait.stability;
}

static bool is_at_a_wall(const balance_state *state) {
    return is_wall(&state->walls[0]) || is_wall(&state->walls[1]);
}

void flinch_paws_take(const footwork *job, int32_t leg, const foothold *found) {
    const flinch_rig *rig = job->rig;
    balance_state *state = job->state;
    balance_foot *paw = &job->paws[leg];
    float ankle = state->ran ? rig->creature.legs[leg].rest_tip.y / rig->gait.size : paw->stance.position.y;
    float length = v3_distance(level(found->point), level(paw->at.position));
    paw->ground = found->point.y;
    paw->normal = found->normal;
    paw->to = (body_frame){quat_between(MODEL_UP, found->normal), v3_along(found->point, MODEL_UP, ankle)};
    paw->climb = paw->to.position.y - paw->at.position.y;
    paw->stale = false;
    paw->placed = state->mode == BALANCE_SETTLING;
    if (!is_swinging(paw)) {
        paw->hurdles = found->hurdles;
        paw->rate =
            1 / (step_time(job) + CLIMB_TIME * (fabsf(paw->climb) + (paw->hurdles ? 2 * HURDLE_HEIGHT : 0)));
        paw->lift = min_f(2 * (LEAST_LIFT + LIFT_FOR_LENGTH * length), HIGHEST_LIFT);
    }
    state->home.y = 0;
    for (int32_t i = 0; i < rig->creature.leg_count; i++)
        state->home.y += job->paws[i].ground / (float)rig->creature.leg_count;
    if (found->blocked && !is_at_a_wall(state))
        flinch_paws_meet_edge(job);
}

static float stride_of(const footwork *job, int32_t leg) {
    return v3_distance(spot_for(job, leg), level(job->paws[leg].at.position));
}

static void begin_settling(const footwork *job) {
    balance_state *state = job->state;
    vec3 rest = v3_add(state->centre.value, flinch_footwork_rest(job->rig, state));
    state->home = v3(rest.x, state->home.y, rest.z);
    /* A foot or two can be spared its last step. */
    float least = FARTHEST_HOME / 2;
    for (const balance_foot *paw = job->paws; paw < job->paws + job->rig->creature.leg_count; paw++) {
        vec3 home = v3_sub(paw->to.position, paw->stance.position);
        if (v3_length(level(v3_sub(home, rest))) < least && !is_at_a_wall(state)) {
            least = v3_length(level(v3_sub(home, rest)));
            state->home = v3(home.x, state->home.y, home.z);
        }
    }
    state->mode = BALANCE_SETTLING;
    state->wait = 0;
    for (int32_t i = 0; i < job->rig->creature.leg_count; i++)
        job->paws[i].stale = is_swinging(&job->paws[i]) && job->paws[i].progress < LATEST_NEW_AIM;
}

static bool must_fall(balance_state *state) {
    if (state->doom > 0 && (state->doom -= BALANCE_TICK) <= 0)
        return true;
    return !state->steadfast && is_wall(&state->edge) && !state->edge_holds &&
           wall_gap(&state->edge, state->centre.value) < 0;
}

void flinch_paws_land(const footwork *job) {
    balance_state *state = job->state;
    int32_t count = job->rig->creature.leg_count;
    bool in_stance = true;
    for (int32_t i = 0; i < count; i++) {
        balance_foot *paw = &job->paws[i];
        if (paw->progress >= 1) {
            paw->at = paw->to;
            paw->progress = paw->rate = paw->lift = paw->climb = 0;
            paw->stale = paw->hurdles = false;
            state->effort.rate.x += 2 * LANDING_DIP * min_f(speed_of(state), 2) / (float)count;
            state->steps += state->mode == BALANCE_CATCHING;
        }
        if (state->mode == BALANCE_SETTLING && !is_swinging(paw))
            paw->placed |= stride_of(job, i) < STANCE_SLACK;
        in_stance &= paw->placed && !is_swinging(paw);
    }
    if (state->mode == BALANCE_CATCHING) {
        state->lost |= must_fall(state);
        if (!state->lost && state->doom == 0 && speed_of(state) < STILL_SPEED)
            begin_settling(job);
    } else if (state->mode == BALANCE_SETTLING && in_stance && state->wait >= SETTLE_TIME) {
        for (balance_foot *paw = job->paws; paw < job->paws + count; paw++)
            paw->held_stance = paw->stance.position;
        state->mode = BALANCE_HOLDING;
        state->wait = 0;
    }
}

/* Its team has the ground to itself, and its teammates have not just left it, or been gone for long. */
static bool has_its_turn(const footwork *job, int32_t leg) {
    const rig_creature *creature = &job->rig->creature;
    float lag = min_f(PAW_LAG, 4 * PAW_LAG / (float)creature->leg_count);
    for (int32_t i = 0; i < creature->leg_count; i++) {
        const balance_foot *other = &job->paws[i];
        bool teammate = creature->legs[i].team == creature->legs[leg].team;
        if (is_swinging(other) &&
            (teammate ? other->progress > 0.5f || (other->progress < lag * other->rate && lag > BALANCE_TICK)
                      : other->progress < NEARLY_DOWN))
            return false;
    }
    return true;
}

/* It would be dragged if it waited. */
static bool is_left_behind(const footwork *job, int32_t leg) {
    const balance_state *state = job->state;
    vec3 behind = v3_sub(stance_at(job, leg, state->centre.value, state->lean.value.y),
                         level(job->paws[leg].at.position));
    return v3_dot(behind, state->centre.rate) > 0 && v3_length(behind) > 1.25f * LONGEST_TRAIL;
}

int32_t flinch_paws_next(const footwork *job) {
    const balance_state *state = job->state;
    bool catches = state->mode == BALANCE_CATCHING;
    int32_t next = FLINCH_NONE;
    float longest = catches ? SHORTEST_STRIDE : 0;
    for (int32_t i = 0; i < job->rig->creature.leg_count && is_stepping(state->mode) && !state->lost; i++) {
        const balance_foot *paw = &job->paws[i];
        if (paw->stale)
            return i;
        if (is_swinging(paw) || paw->placed)
            continue;
        float stride = stride_of(job, i);
        bool due = has_its_turn(job, i) || (catches && is_left_behind(job, i));
        if (due && stride > longest) {
            longest = stride;
            next = i;
        }
    }
    return next;
}
