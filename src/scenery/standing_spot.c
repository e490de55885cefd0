/* Sizes are fractions of the character's height. */
#include "scenery/standing_spot.h"

#define STEP_HEIGHT 0.12f /* the capsule may have this much of a stair or a slope under it */
#define ANKLE_HEIGHT 0.025f
#define STANCE_RADIUS 0.09f
#define RING_SPACING 0.06f
#define RING_COUNT 18
#define HEAD_ROOM 0.09f
#define HEAD_ROOM_RINGS 9
#define RING_SPOTS 16

void flinch_spot_search_add(spot_search *search, neighbour other) {
    float reach =
        v3_length(dv3_sub(search->wanted, search->pelvis)) + (RING_COUNT * RING_SPACING + 1) * search->height;
    if (v3_length(other.offset) > reach + other.height)
        return;
    if (search->neighbour_count < MAX_NEIGHBOURS) {
        search->neighbours[search->neighbour_count++] = other;
        return;
    }
    /* In a denser crowd than the list holds, the farthest gives way. */
    neighbour *farthest = search->neighbours;
    for (int32_t n = 1; n < MAX_NEIGHBOURS; n++)
        if (v3_length(search->neighbours[n].offset) > v3_length(farthest->offset))
            farthest = &search->neighbours[n];
    if (v3_length(other.offset) <= v3_length(farthest->offset))
        *farthest = other;
}

static bool is_taken(const spot_search *search, dvec3 spot) {
    vec3 up = search->around.up, offset = dv3_sub(spot, search->pelvis);
    for (int32_t i = 0; i < search->neighbour_count; i++) {
        const neighbour *other = &search->neighbours[i];
        vec3 apart = v3_sub(offset, other->offset);
        float above = v3_dot(apart, up);
        if (above < other->height && -above < search->height &&
            v3_length(v3_flatten(apart, up)) < search->radius + other->radius)
            return true;
    }
    return false;
}

static bool capsule_fits(const spot_search *search, dvec3 spot) {
    const scenery *around = &search->around;
    float low = search->radius + STEP_HEIGHT * search->height;
    vec3 axis = v3_scale(around->up, max_f(0, search->height - search->radius - low));
    /* A ray that starts inside a stair finds the one under it, which the capsule alone would clear. */
    dvec3 ankle = dv3_add(spot, v3_scale(around->up, ANKLE_HEIGHT * search->height));
    return !flinch_scenery_overlaps(around, dv3_add(spot, v3_scale(around->up, low)), axis, search->radius) &&
           !flinch_scenery_overlaps(around, ankle, v3(0, 0, 0), ANKLE_HEIGHT * search->height / 3);
}

static bool is_in_sight(const spot_search *search, dvec3 point) {
    flinch_physics_contact contact;
    return !flinch_scenery_sweep(&search->around, search->pelvis, 0, dv3_sub(point, search->pelvis),
                                 &contact);
}

/* Straight there, at knee height or at the hips', for a body that lies low or one that hangs on an edge. */
static bool is_reachable(const spot_search *search, dvec3 spot) {
    vec3 up = v3_scale(search->around.up, search->height);
    return is_in_sight(search, dv3_add(spot, v3_scale(up, 0.15f))) ||
           is_in_sight(search, dv3_add(spot, v3_scale(up, 0.55f)));
}

static bool head_passes(const spot_search *search, const vec3 *head_path, dvec3 spot) {
    for (int32_t i = 0; head_path && i < HEAD_PATH_POINTS; i++) {
        bool aloft = v3_dot(head_path[i], search->around.up) > 0.25f * search->height;
        if (aloft && flinch_scenery_overlaps(&search->around, dv3_add(spot, head_path[i]), v3(0, 0, 0),
                                             HEAD_ROOM * search->height))
            return false;
    }
    return true;
}

/* Both feet would be on something. */
static bool has_footing(const spot_search *search, dvec3 spot) {
    vec3 x = v3_scale(v3_perpendicular(search->around.up), STANCE_RADIUS * search->height),
         z = v3_cross(search->around.up, x);
    const vec3 feet[] = {x, z, v3_scale(x, -1), v3_scale(z, -1)};
    float reach = STEP_HEIGHT * search->height;
    for (size_t i = 0; i < sizeof feet / sizeof *feet; i++)
        if (!flinch_scenery_ground(&search->around, dv3_add(spot, feet[i]), 1.5f * reach, reach).found)
            return false;
    return true;
}

/* What it would like, but can do without. */
static bool is_roomy(const spot_search *search, const vec3 *head_path, dvec3 spot) {
    return !head_path || (head_passes(search, head_path, spot) && has_footing(search, spot));
}

static bool try_spot(const spot_search *search, const vec3 *head_path, dvec3 near, dvec3 *spot) {
    vec3 up = search->around.up;
    float climb = 0.15f * search->height + 0.7f * v3_length(v3_flatten(dv3_sub(near, search->pelvis), up));
    ground_probe ground =
        flinch_scenery_ground(&search->around, near, min_f(climb, 0.45f * search->height), climb);
    *spot = ground.point;
    return ground.found && v3_dot(ground.normal, up) >= STEEPEST_GROUND && !is_taken(search, *spot) &&
           capsule_fits(search, *spot) && is_reachable(search, *spot) && is_roomy(search, head_path, *spot);
}

/* Each ring is tried from the body's side round to the far one. With no `head_path`, the head needs no room.
 */
static bool try_rings(const spot_search *search, const vec3 *head_path, int32_t rings, dvec3 *spot) {
    if (try_spot(search, head_path, search->wanted, spot))
        return true;
    vec3 up = search->around.up;
    vec3 toward_body =
        v3_unit_or(v3_flatten(dv3_sub(search->pelvis, search->wanted), up), v3_perpendicular(up));
    for (int32_t ring = 1; ring <= rings; ring++)
        for (int32_t i = 0; i < RING_SPOTS; i++) {
            int32_t around = i % 2 ? (i + 1) / 2 : -i / 2;
            vec3 outward = quat_rotate(quat_about(up, 2 * PI_F * (float)around / RING_SPOTS), toward_body);
            vec3 offset = v3_scale(outward, (float)ring * RING_SPACING * search->height);
            if (try_spot(search, head_path, dv3_add(search->wanted, offset), spot))
                return true;
        }
    return false;
}

bool flinch_spot_search_run(const spot_search *search, const vec3 head_path[HEAD_PATH_POINTS], dvec3 *spot) {
    if (!try_rings(search, NULL, RING_COUNT, spot))
        return false;
    dvec3 roomier;
    if (!is_roomy(search, head_path, *spot) && try_rings(search, head_path, HEAD_ROOM_RINGS, &roomier))
        *spot = roomier;
    return true;
}
