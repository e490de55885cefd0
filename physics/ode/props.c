/* Props through a tick: their bodies, their contacts with the scenery and each other, and their sleep. One
 * that sleeps is fixed scenery until something that is moving comes near. */
#include "engine.h"

#define LEAST_REACH 0.02f
#define STILL_SPEED 0.03f
#define STILL_SECONDS 0.5f
#define ROLLING_DRAG 0.8f /* a second, or a ball would roll for ever */
#define MAX_PAIR_CONTACTS 8
#define SAME_PLACE 0.01f

typedef struct prop_job {
    engine *self;
    const object_entry *prop;
    convex hull;
    float radius, reach, seconds;
} prop_job;

/* The contacts of one pair. */
typedef struct manifold {
    const prop_job *job;
    const piece *other;
    vec3 normal;
    float radii;
    dvec3 points[MAX_PAIR_CONTACTS];
    int32_t count;
} manifold;

static bool is_awake_prop(const object_entry *object) {
    return object->present && object->mass > 0 && object->moves;
}

dBodyID flinch_ode_object_body(engine *self, const object_entry *object, float seconds) {
    if (!object || !object->moves || self->easing)
        return NULL;
    dBodyID *body = &self->object_bodies[object - self->objects];
    if (*body)
        return *body;
    vec3 spin = object->spin;
    *body = dBodyCreate(self->world);
    if (object->mass > 0) {
        vec3 inertia = v3_scale(shape_of(self, object->shape)->inertia, object->mass);
        flinch_ode_give_mass(*body, object->mass, inertia);
        spin = v3_scale(spin, 1 - ROLLING_DRAG * seconds);
    } else {
        dBodySetKinematic(*body);
    }
    flinch_ode_place_body(
        self, *body, &(flinch_body_state){object->center, object->rotation, object->velocity, spin, {0}});
    return *body;
}

/* Adds one unless the two points are not across from each other. */
static bool add_pair(manifold *pair, dvec3 on_prop, dvec3 on_other) {
    const prop_job *job = pair->job;
    vec3 apart = dv3_sub(on_prop, on_other);
    float distance = v3_dot(apart, pair->normal);
    if (v3_length(v3_flatten(apart, pair->normal)) > 0.2f * fabsf(distance) + 2e-3f)
        return false;
    for (int32_t i = 0; i < pair->count; i++)
        if (v3_length(dv3_sub(pair->points[i], on_prop)) < SAME_PLACE)
            return true;
    if (pair->count == MAX_PAIR_CONTACTS || distance - pair->radii > job->reach)
        return true;
    pair->points[pair->count++] = on_prop;
    touch at = {dv3_add(on_prop, v3_scale(pair->normal, -job->radius)), pair->normal, distance - pair->radii};
    flinch_ode_add_contact(job->self, flinch_ode_object_body(job->self, job->prop, job->seconds),
                           flinch_ode_object_body(job->self, pair->other->object, job->seconds), at,
                           job->self->def.friction, job->seconds);
    return true;
}

static dvec3 nearest_on(convex hull, dvec3 point) {
    return flinch_ode_separation((convex){&point, 1}, hull).on_b;
}

/* The nearest points, and each corner that is over the other's face. One that overhangs it is stood in for by
 * the place where their edges cross. */
static void collide_hulls(const prop_job *job, const piece *other, convex hull, separation near) {
    manifold pair = {job, other, near.normal, .radii = job->radius + piece_radius(other)};
    float depth = job->reach + pair.radii - near.distance;
    for (const dvec3 *corner = job->hull.points; corner < job->hull.points + job->hull.count; corner++) {
        if (v3_dot(dv3_sub(*corner, near.on_a), near.normal) > depth)
            continue;
        dvec3 across = nearest_on(hull, *corner);
        if (!add_pair(&pair, *corner, across))
            add_pair(&pair, nearest_on(job->hull, across), across);
    }
    for (const dvec3 *corner = hull.points; corner < hull.points + hull.count; corner++)
        if (v3_dot(dv3_sub(near.on_b, *corner), near.normal) <= depth)
            add_pair(&pair, nearest_on(job->hull, *corner), *corner);
    add_pair(&pair, near.on_a, near.on_b);
}

static void collide_object(const prop_job *job, const object_entry *object) {
    const object_entry *prop = job->prop;
    float size = v3_length(prop->half_size) + job->reach;
    dvec3 points[MAX_HULL_POINTS];
    touching_pieces near = {0};
    piece_walk walk = flinch_ode_pieces(job->self, object, prop->center, size, v3(0, 0, 0));
    while (flinch_ode_next_piece(&walk)) {
        if (is_behind(&walk.now, prop->center))
            continue;
        separation apart = flinch_ode_separation(job->hull, flinch_ode_piece_hull(&walk.now, points));
        if (apart.distance - job->radius - piece_radius(&walk.now) <= job->reach)
            flinch_ode_offer(&near, &(touching_piece){walk.now, apart, FLINCH_NONE});
    }
    for (const touching_piece *one = near.pieces; one < near.pieces + near.count; one++)
        collide_hulls(job, &one->what, flinch_ode_piece_hull(&one->what, points), one->near);
}

static void collide_ground(const prop_job *job) {
    vec3 up = job->self->def.ground_normal;
    manifold pair = {job, &(piece){0}, up, .radii = job->radius};
    float heights[MAX_HULL_POINTS], lowest = INFINITY;
    for (int32_t i = 0; i < job->hull.count; i++) {
        heights[i] = flinch_ode_nearness(job->self, pair.other, job->hull.points[i], v3(0, 0, 0)).distance;
        lowest = min_f(lowest, heights[i]);
    }
    /* There is room for few, so the lowest go first. */
    for (int pass = 0; pass < 2; pass++)
        for (int32_t i = 0; i < job->hull.count; i++)
            if (pass || heights[i] < lowest + SAME_PLACE)
                add_pair(&pair, job->hull.points[i], dv3_add(job->hull.points[i], v3_scale(up, -heights[i])));
}

static void collide_prop(engine *self, const object_entry *prop, float seconds) {
    dvec3 points[MAX_HULL_POINTS];
    piece whole = {prop, self->shapes[prop->shape - 1], {{0, 0, 0}}};
    float reach = LEAST_REACH + surface_speed(prop) * seconds;
    prop_job job = {self, prop, flinch_ode_piece_hull(&whole, points), whole.form->radius, reach, seconds};
    vec3 low, high, other_low, other_high;
    flinch_ode_object_bounds(self, prop, seconds, &low, &high);
    if (self->def.ground)
        collide_ground(&job);
    for (const object_entry *other = self->objects; other < self->objects + self->objects_used; other++) {
        if (!other->present || (is_awake_prop(other) && other <= prop))
            continue;
        flinch_ode_object_bounds(self, other, seconds, &other_low, &other_high);
        job.reach = reach + surface_speed(other) * seconds;
        if (bounds_meet(low, high, other_low, other_high))
            collide_object(&job, other);
    }
}

int32_t flinch_ode_add_props(engine *self, float seconds) {
    int32_t count = 0;
    for (const object_entry *prop = self->objects; prop < self->objects + self->objects_used; prop++)
        if (is_awake_prop(prop)) {
            flinch_ode_object_body(self, prop, seconds);
            collide_prop(self, prop, seconds);
            count++;
        }
    return count;
}

static void rest(object_entry *prop, float seconds) {
    prop->still_seconds = surface_speed(prop) > STILL_SPEED ? 0 : prop->still_seconds + seconds;
    if (prop->still_seconds < STILL_SECONDS)
        return;
    prop->moves = 0;
    prop->velocity = prop->spin = v3(0, 0, 0);
}

void flinch_ode_move_objects(engine *self, float seconds) {
    for (int32_t i = 0; i < self->objects_used; i++) {
        object_entry *object = &self->objects[i];
        dBodyID body = self->object_bodies[i];
        if (body && object->mass > 0) {
            flinch_body_state state = flinch_ode_read_body(self, body);
            object->center = state.position;
            object->rotation = state.rotation;
            object->velocity = v3_limit(state.velocity, FASTEST_OBJECT);
            object->spin = state.spin;
            rest(object, seconds);
        } else if (object->present && object->moves) {
            object->center = dv3_add(object->center, v3_scale(object->velocity, seconds));
            if (v3_length(object->spin) > 0)
                object->rotation =
                    quat_unit(quat_mul(quat_exp(v3_scale(object->spin, seconds)), object->rotation));
        }
        if (body)
            dBodyDestroy(body);
        self->object_bodies[i] = NULL;
    }
}

void flinch_ode_wake_props(engine *self, vec3 low, vec3 high) {
    for (object_entry *prop = self->objects; prop < self->objects + self->objects_used; prop++) {
        vec3 own_low, own_high;
        if (!prop->present || prop->mass == 0 || prop->moves)
            continue;
        flinch_ode_object_bounds(self, prop, 0, &own_low, &own_high);
        if (bounds_meet(low, high, own_low, own_high)) {
            prop->moves = 1;
            prop->still_seconds = 0;
        }
    }
}
