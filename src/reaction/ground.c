/* Asking the scenery where the ground is, and where there is room to stand. Sizes are fractions of the
 * character's height. */
#include "reaction/reaction.h"

#define STEP_HEIGHT 0.12f    /* the capsule may have this much of a stair or a slope under it */
#define STEEPEST_GROUND 0.6f /* the cosine of its slope */
#define ANKLE_HEIGHT 0.025f
#define RING_SPACING 0.06f
#define RING_COUNT 18
#define HEAD_ROOM 0.09f
#define HEAD_ROOM_RINGS 9
#define RING_SPOTS 16
#define MAX_NEIGHBOURS 48

bool flinch_ground_sweep(const character *self, dvec3 from, float radius, vec3 travel,
                         flinch_physics_contact *contact) {
    const flinch_physics *physics = &self->world->physics;
    flinch_physics_query shape = {.position = from, .radius = radius, .group = self->state.group};
    *contact = (flinch_physics_contact){0};
    return physics->sweep && physics->sweep(physics->context, &shape, travel, contact);
}

ground_probe flinch_ground_under(const character *self, dvec3 point, float above, float below) {
    vec3 up = self->world->up;
    flinch_physics_contact contact;
    if (!flinch_ground_sweep(self, dv3_add(point, v3_scale(up, above)), 0, v3_scale(up, -(above + below)),
                             &contact))
        return (ground_probe){0};
    return (ground_probe){true, contact.fraction * (above + below) - above, contact.point, contact.normal,
                          contact.velocity};
}

vec3 flinch_ground_wall_push(const character *self, dvec3 from, vec3 reach) {
    const flinch_world *world = self->world;
    flinch_physics_contact contact;
    if (!flinch_ground_sweep(self, from, 0, reach, &contact) ||
        v3_dot(contact.normal, world->up) >= STEEPEST_GROUND)
        return v3(0, 0, 0);
    vec3 out = v3_flatten(contact.normal, world->up);
    return v3_scale(out, -v3_dot(reach, out) * (1 - contact.fraction));
}

bool flinch_ground_has_head_room(const character *self, dvec3 point) {
    float height = height_of(self);
    flinch_physics_contact contact;
    return !flinch_ground_sweep(self, point, 0.04f * height, v3_scale(self->world->up, 0.8f * height),
                                &contact);
}

bool flinch_ground_is_near(const character *self, dvec3 point, float reach) {
    const flinch_physics *physics = &self->world->physics;
    flinch_physics_query ball = {.position = point, .radius = reach, .group = self->state.group};
    return physics->overlaps(physics->context, &ball);
}

/* Another character's capsule, where it stands or will stand. */
typedef struct neighbour {
    vec3 offset; /* from the pelvis */
    float radius, height;
} neighbour;

typedef struct spot_search {
    const character *self;
    dvec3 pelvis;
    const vec3 *head_path; /* NULL: any will do */
    float height, radius;
    neighbour neighbours[MAX_NEIGHBOURS];
    int32_t neighbour_count;
} spot_search;

static void find_neighbours(spot_search *search, float reach) {
    const flinch_world *world = search->self->world;
    for (int32_t i = 0; i < world->state.range_size; i++) {
        const character *other = world->characters[i];
        if (!other || other == search->self || other->state.state == FLINCH_STATE_RAGDOLL)
            continue;
        bool rising = other->state.state == FLINCH_STATE_GETTING_UP || other->state.rise.arriving;
        neighbour found = {dv3_sub(rising ? other->state.rise.spot : other->state.position, search->pelvis),
                           capsule_radius_of(other), height_of(other)};
        if (v3_length(found.offset) > reach + found.height)
            continue;
        /* In a denser crowd than the list holds, the farthest gives way. */
        int32_t at = search->neighbour_count;
        if (at == MAX_NEIGHBOURS) {
            at = 0;
            for (int32_t n = 1; n < MAX_NEIGHBOURS; n++)
                at = v3_length(search->neighbours[n].offset) > v3_length(search->neighbours[at].offset) ? n
                                                                                                        : at;
            if (v3_length(found.offset) > v3_length(search->neighbours[at].offset))
                continue;
        } else
            search->neighbour_count++;
        search->neighbours[at] = found;
    }
}

static bool is_taken(const spot_search *search, dvec3 spot) {
    vec3 up = search->self->world->up, offset = dv3_sub(spot, search->pelvis);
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
    const flinch_world *world = search->self->world;
    float low = search->radius + STEP_HEIGHT * search->height;
    flinch_physics_query capsule = {.position = dv3_add(spot, v3_scale(world->up, low)),
                                    .axis =
                                        v3_scale(world->up, max_f(0, search->height - search->radius - low)),
                                    .radius = search->radius,
                                    .group = search->self->state.group};
    /* A ray that starts inside a stair finds the one under it, which the capsule alone would clear. */
    dvec3 ankle = dv3_add(spot, v3_scale(world->up, ANKLE_HEIGHT * search->height));
    return !world->physics.overlaps(world->physics.context, &capsule) &&
           !flinch_ground_is_near(search->self, ankle, ANKLE_HEIGHT * search->height / 3);
}

static bool way_is_clear(const spot_search *search, dvec3 from, dvec3 to) {
    flinch_physics_contact contact;
    return !flinch_ground_sweep(search->self, from, 0, dv3_sub(to, from), &contact);
}

/* Straight there, at knee height or at the hips', for a body that lies low or one that hangs on an edge. */
static bool is_reachable(const spot_search *search, dvec3 spot) {
    vec3 up = v3_scale(search->self->world->up, search->height);
    return way_is_clear(search, search->pelvis, dv3_add(spot, v3_scale(up, 0.15f))) ||
           way_is_clear(search, search->pelvis, dv3_add(spot, v3_scale(up, 0.55f)));
}

static bool head_passes(const spot_search *search, dvec3 spot) {
    for (int32_t i = 0; search->head_path && i < RISING_PLACES; i++) {
        dvec3 head = dv3_add(spot, search->head_path[i]);
        bool aloft = v3_dot(search->head_path[i], search->self->world->up) > 0.25f * search->height;
        if (aloft && flinch_ground_is_near(search->self, head, HEAD_ROOM * search->height))
            return false;
    }
    return true;
}

static bool try_spot(const spot_search *search, dvec3 near, dvec3 *spot) {
    vec3 up = search->self->world->up;
    float climb = 0.15f * search->height + 0.7f * v3_length(v3_flatten(dv3_sub(near, search->pelvis), up));
    ground_probe ground =
        flinch_ground_under(search->self, near, min_f(climb, 0.45f * search->height), climb);
    *spot = ground.point;
    return ground.found && v3_dot(ground.normal, up) >= STEEPEST_GROUND && !is_taken(search, *spot) &&
           capsule_fits(search, *spot) && is_reachable(search, *spot) && head_passes(search, *spot);
}

/* Each ring is tried from the body's side round to the far one. */
static bool try_rings(const spot_search *search, dvec3 wanted, int32_t rings, dvec3 *spot) {
    if (try_spot(search, wanted, spot))
        return true;
    vec3 up = search->self->world->up;
    vec3 toward_body = v3_unit_or(v3_flatten(dv3_sub(search->pelvis, wanted), up), v3_perpendicular(up));
    for (int32_t ring = 1; ring <= rings; ring++)
        for (int32_t i = 0; i < RING_SPOTS; i++) {
            int32_t around = i % 2 ? (i + 1) / 2 : -i / 2;
            vec3 way = quat_rotate(quat_about(up, 2 * PI_F * (float)around / RING_SPOTS), toward_body);
            if (try_spot(search, dv3_add(wanted, v3_scale(way, (float)ring * RING_SPACING * search->height)),
                         spot))
                return true;
        }
    return false;
}

bool flinch_ground_standing_spot(const character *self, dvec3 pelvis, dvec3 wanted,
                                 const vec3 head_path[RISING_PLACES], dvec3 *spot) {
    /* A little wider than it is, so that the rounding in a root's path leaves it clear. */
    spot_search search = {
        .self = self, .pelvis = pelvis, .height = height_of(self), .radius = 1.03f * capsule_radius_of(self)};
    find_neighbours(&search,
                    v3_length(dv3_sub(wanted, pelvis)) + (RING_COUNT * RING_SPACING + 1) * search.height);
    if (!try_rings(&search, wanted, RING_COUNT, spot))
        return false;
    search.head_path = head_path;
    dvec3 roomier;
    if (!head_passes(&search, *spot) && try_rings(&search, wanted, HEAD_ROOM_RINGS, &roomier))
        *spot = roomier;
    return true;
}
