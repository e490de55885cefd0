/* Sizes are fractions of the character's height. */
#include "scenery/way_out.h"

#define TURNS 7
#define TURN_DEGREES 27.0f
#define STEP 0.08f
#define STEPS 18
#define BODY_HEIGHT 0.11f /* of its middle, lying */
#define BODY_RADIUS 0.06f
#define HALF_BODY 0.5f
#define HEAD_ROOM 0.1f /* a radius */
/* What these cost, as further crawling. */
#define TURN_COST 0.22f /* a radian */
#define BACKWARD_COST 0.3f

/* A get-up from the belly goes back onto the knees, and the head sweeps over them. */
static bool can_rise_at(const scenery *around, dvec3 hips, vec3 ahead, float height) {
    for (int32_t i = -1; i <= 1; i++) {
        dvec3 low =
            dv3_add(hips, v3_scale(v3_along(v3_scale(ahead, 0.23f * (float)i), around->up, 0.15f), height));
        if (flinch_scenery_overlaps(around, low, v3_scale(around->up, (i > 0 ? 0.25f : 0.6f) * height),
                                    HEAD_ROOM * height))
            return false;
    }
    return true;
}

/* How far it has to go along `way`; infinite if it cannot, or not within `most`. */
static float crawl_length(const scenery *around, dvec3 hips, vec3 ahead, vec3 way, float height, float most) {
    flinch_physics_contact contact;
    float free = (STEPS * STEP + HALF_BODY) * height;
    if (flinch_scenery_sweep(around, hips, BODY_RADIUS * height, v3_scale(way, free), &contact))
        free *= contact.fraction;
    for (int32_t i = 1; i <= STEPS; i++) {
        float length = (float)i * STEP * height;
        dvec3 there = dv3_add(hips, v3_scale(way, length));
        if (length >= most || length + (HALF_BODY - BODY_RADIUS) * height > free ||
            !flinch_scenery_ground(around, there, 0, 2 * BODY_HEIGHT * height).found)
            break;
        if (can_rise_at(around, there, ahead, height))
            return length;
    }
    return INFINITY;
}

bool flinch_way_out_find(const scenery *around, dvec3 ground, vec3 ahead, float height, way_out *found) {
    dvec3 hips = dv3_add(ground, v3_scale(around->up, BODY_HEIGHT * height));
    float least = INFINITY;
    for (int32_t i = 0; i < 2 * TURNS; i++) {
        int32_t rank = i / 2, turns = rank % 2 ? (rank + 1) / 2 : -rank / 2;
        bool backward = i % 2;
        float turn = radians(TURN_DEGREES) * (float)turns;
        float cost = (TURN_COST * fabsf(turn) + (backward ? BACKWARD_COST : 0)) * height;
        vec3 facing = quat_rotate(quat_about(around->up, turn), ahead),
             way = v3_scale(facing, backward ? -1.0f : 1.0f);
        float length = crawl_length(around, hips, facing, way, height, least - cost);
        if (length + cost < least) {
            least = length + cost;
            *found = (way_out){turn, backward, v3_scale(way, length)};
        }
    }
    return least < INFINITY;
}
