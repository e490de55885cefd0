/* Lengths are in metres. */
#include "ragdoll/foothold.h"

/* From the ground under the other foot. */
#define HIGHEST_STEP 0.26f
#define DEEPEST_STEP 0.42f
#define PROBE_HEIGHT 0.55f

#define SEARCH_SPACING 0.07f
#define MOST_TRIES 24
#define SOLE_MARGIN 0.02f
#define UNEVENNESS 0.04f /* that a sole takes no notice of */
#define FOOT_RADIUS 0.045f

#define WIDEST_PROBE 0.45f
#define NARROW_PROBE 0.05f
#define PROBE_CLEARANCE 0.52f /* what is lower is for the feet to find */
#define SHOULDER_HEIGHT 1.35f
#define WALL_REACH 0.9f
#define WALL_AHEAD 0.45f /* seconds */

typedef struct sighting {
    bool found;
    float fraction;
    vec3 point, normal, velocity;
} sighting;

static sighting sweep(const surroundings *place, vec3 from, vec3 axis, float radius, vec3 travel) {
    const root_frame *frame = &place->frame;
    flinch_physics_contact contact;
    if (!flinch_scenery_sweep_capsule(&place->around, point_to_physics(frame, from),
                                      vector_to_physics(frame, axis), radius * scale_size(frame->scale),
                                      vector_to_physics(frame, travel), &contact))
        return (sighting){0};
    vec3 normal = v3_mul(quat_rotate(quat_inverse(frame->rotation), contact.normal), frame->scale);
    return (sighting){true, contact.fraction, point_to_model(frame, contact.point),
                      v3_unit_or(normal, MODEL_UP), contact.velocity};
}

static sighting look(const surroundings *place, vec3 from, float radius, vec3 travel) {
    return sweep(place, from, v3(0, 0, 0), radius, travel);
}

foothold flinch_foothold_under(const surroundings *place, vec3 point, float above, float below) {
    sighting ground = look(place, v3_along(point, MODEL_UP, above), 0, v3(0, -above - below, 0));
    if (!ground.found)
        return (foothold){.point = point, .normal = MODEL_UP};
    point.y += above - ground.fraction * (above + below);
    return (foothold){.found = true, .point = point, .normal = ground.normal, .velocity = ground.velocity};
}

/* A foot is a capsule, whose ends' centres are this far from the ankle. */
static float heel_of(const foothold_query *query) {
    return max_f(query->heel - FOOT_RADIUS, 0);
}
static float toe_of(const foothold_query *query) {
    return max_f(query->toe - FOOT_RADIUS, 0);
}

/* The ground under the middle of the sole, if the foot would be inside nothing. */
static foothold try_sole(const surroundings *place, const foothold_query *query, vec3 ankle) {
    vec3 middle = v3_along(ankle, query->forward, (query->toe - query->heel) / 3);
    foothold ground = flinch_foothold_under(place, middle, PROBE_HEIGHT, DEEPEST_STEP);
    if (!ground.found || ground.normal.y < STEEPEST_GROUND || ground.point.y > ankle.y + HIGHEST_STEP)
        return (foothold){0};
    float rise = -v3_dot(ground.normal, query->forward) / ground.normal.y;
    ground.point = v3(ankle.x, ground.point.y - rise * (query->toe - query->heel) / 3, ankle.z);
    /* With room to spare, so that the sweep of its next step starts clear. */
    vec3 along = v3_along(query->forward, MODEL_UP, rise);
    vec3 sole = v3_along(ground.point, MODEL_UP, UNEVENNESS + FOOT_RADIUS + SOLE_MARGIN);
    const root_frame *frame = &place->frame;
    bool touches = flinch_scenery_overlaps(
        &place->around, point_to_physics(frame, v3_along(sole, along, -heel_of(query))),
        vector_to_physics(frame, v3_scale(along, heel_of(query) + toe_of(query))),
        (FOOT_RADIUS + SOLE_MARGIN) * scale_size(frame->scale));
    return touches ? (foothold){0} : ground;
}

/* What the foot meets on its way to `goal`, with its sole at `height` over the higher of the two ends. */
static sighting swing_to(const surroundings *place, const foothold_query *query, vec3 goal, float height) {
    vec3 from = v3(query->from.x, max_f(query->from.y, goal.y) + height + FOOT_RADIUS, query->from.z);
    vec3 travel = v3_flatten(v3_sub(goal, from), MODEL_UP);
    if (v3_length(travel) < 1e-3f)
        return (sighting){0};
    return sweep(place, v3_along(from, query->was_forward, -heel_of(query)),
                 v3_scale(query->was_forward, heel_of(query) + toe_of(query)), FOOT_RADIUS, travel);
}

/* What stops the foot. It swings over what is low, if it can, and `ground` then says so. */
static sighting obstacle_before(const surroundings *place, const foothold_query *query, foothold *ground) {
    sighting low = swing_to(place, query, ground->point, UNEVENNESS);
    bool on_slope = v3_dot(low.normal, ground->normal) > 0.99f;
    if (!low.found || (!on_slope && !query->may_hurdle))
        return low;
    ground->hurdles = !on_slope;
    return swing_to(place, query, ground->point, HURDLE_HEIGHT);
}

foothold flinch_foothold_find(const surroundings *place, const foothold_query *query) {
    vec3 travel = v3_flatten(v3_sub(query->to, query->from), MODEL_UP),
         way = v3_unit_or(travel, query->forward);
    float wanted = v3_length(travel), length = wanted;
    bool obstructed = false;
    for (int32_t tries = 0; tries < MOST_TRIES && length >= 0; tries++) {
        vec3 ankle = v3_along(query->to, way, length - wanted);
        foothold ground = try_sole(place, query, ankle);
        /* On the edge of a tread, a little further may do as well. */
        for (int32_t side = -1; side <= 1 && !ground.found && tries == 0; side += 2)
            ground = try_sole(place, query, v3_along(ankle, query->forward, (float)side * SEARCH_SPACING));
        sighting obstacle = ground.found ? obstacle_before(place, query, &ground) : (sighting){0};
        if (ground.found && !obstacle.found) {
            bool changes_tread = fabsf(ground.point.y - query->to.y) > 2 * UNEVENNESS;
            ground.blocked = obstructed || wanted - length > (changes_tread ? 6 : 2.5f) * SEARCH_SPACING;
            return ground;
        }
        obstructed |=
            obstacle.found && obstacle.normal.y < STEEPEST_GROUND && v3_dot(obstacle.normal, way) < -0.5f;
        length = obstacle.found ? obstacle.fraction * length - SOLE_MARGIN : length - SEARCH_SPACING;
    }
    return (foothold){.blocked = true, .point = query->from, .normal = MODEL_UP};
}

static bool is_there(const surroundings *place, const wall *plane, vec3 from) {
    float gap = wall_gap(plane, from);
    return gap < 2 * WALL_REACH && look(place, from, 0, v3_scale(plane->normal, -gap - 0.15f)).found;
}

/* Upright, and as tall as a ball of `radius`, so that it misses no table top or rail. */
static sighting look_narrowly(const surroundings *place, vec3 from, float radius, vec3 travel) {
    float half = max_f(radius - NARROW_PROBE, 0);
    return sweep(place, v3_along(from, MODEL_UP, -half), v3(0, 2 * half, 0), NARROW_PROBE, travel);
}

/* What is level with the probe is no ground: at a mesh's edge, an engine may give the top's normal. */
static sighting as_wall(vec3 from, float radius, vec3 travel, sighting seen) {
    bool level = seen.point.y > from.y - STEEPEST_GROUND * radius;
    seen.found &= level || seen.normal.y < STEEPEST_GROUND;
    seen.normal = v3_unit_or(v3_flatten(seen.normal, MODEL_UP), v3_unit_or(v3_scale(travel, -1), MODEL_UP));
    return seen;
}

/* A sweep ignores what it starts in, and a body that is against a table starts in that. */
static sighting look_ahead(const surroundings *place, vec3 from, float radius, vec3 travel) {
    sighting wide = as_wall(from, radius, travel, look(place, from, radius, travel));
    sighting narrow = as_wall(from, radius, travel, look_narrowly(place, from, radius, travel));
    return narrow.found && (!wide.found || narrow.fraction < wide.fraction) ? narrow : wide;
}

static bool is_still_there(const surroundings *place, const wall *plane, vec3 from, float radius) {
    float gap = wall_gap(plane, from);
    vec3 travel = v3_scale(plane->normal, -gap - 0.15f);
    return gap < 2 * WALL_REACH &&
           (look_narrowly(place, from, radius, travel).found || look(place, from, radius, travel).found);
}

void flinch_walls_find(const surroundings *place, vec3 centre, vec3 velocity, float girth, wall *walls) {
    float radius = min_f(0.9f * girth, WIDEST_PROBE);
    vec3 from = v3_along(centre, MODEL_UP, PROBE_CLEARANCE + radius);
    vec3 way = v3_unit_or(v3_flatten(velocity, MODEL_UP), v3(0, 0, 0));
    sighting ahead = {0};
    if (v3_dot(way, way) > 0)
        ahead = look_ahead(place, from, radius, v3_scale(way, WALL_REACH + WALL_AHEAD * v3_length(velocity)));
    wall found = {0};
    if (ahead.found) {
        found.normal = ahead.normal;
        found.offset = v3_dot(found.normal, ahead.point);
        vec3 before =
            v3_along(v3(ahead.point.x, centre.y + SHOULDER_HEIGHT, ahead.point.z), found.normal, radius);
        found.tall = is_there(place, &found, before);
    }
    wall kept[MAX_WALLS + 1] = {found};
    int32_t count = is_wall(&found);
    for (const wall *old = walls; old < walls + MAX_WALLS; old++)
        if (is_wall(old) && v3_dot(old->normal, found.normal) < 0.9f &&
            is_still_there(place, old, from, radius))
            kept[count++] = *old;
    memcpy(walls, kept, MAX_WALLS * sizeof *walls);
}
