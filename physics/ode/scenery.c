/* Sweeps and overlaps. */
#include "engine.h"

#define SWEEP_TOLERANCE 2e-5f

typedef struct sweep_job {
    const engine *self;
    const flinch_physics_query *query;
    vec3 travel;
    bool from_inside; /* it meets what it starts in */
    flinch_physics_contact first;
} sweep_job;

static void meet(sweep_job *job, const object_entry *object, float fraction, dvec3 point, vec3 normal) {
    job->first = (flinch_physics_contact){.fraction = fraction, .point = point, .normal = normal};
    if (!object)
        return;
    job->first.velocity = v3_add(object->velocity, v3_cross(object->spin, dv3_sub(point, object->center)));
    job->first.user_data = object->user_data;
}

/* Exact, so that a ray along an edge has its face's normal. */
static bool cast_at_triangle(sweep_job *job, const piece *what) {
    const dvec3 *corners = what->corners;
    vec3 normal = triangle_normal(corners);
    float height = v3_dot(dv3_sub(job->query->position, corners[0]), normal),
          drop = -v3_dot(job->travel, normal);
    if (height <= 0 || height > drop * job->first.fraction)
        return false;
    dvec3 point = dv3_add(job->query->position, v3_scale(job->travel, height / drop));
    for (int i = 0; i < 3; i++) {
        vec3 edge = dv3_sub(corners[(i + 1) % 3], corners[i]);
        float length = v3_length(edge);
        if (v3_dot(v3_cross(edge, dv3_sub(point, corners[i])), normal) < -length * (1e-5f + 1e-6f * length))
            return false;
    }
    meet(job, what->object, height / drop, point, normal);
    return true;
}

/* Newton's method never overshoots here, since the distance is convex along the sweep too. */
static bool sweep_piece(sweep_job *job, const piece *what) {
    const flinch_physics_query *query = job->query;
    vec3 half_axis = v3_scale(query->axis, 0.5f);
    if (is_triangle(what) && query->radius == 0 && v3_dot(half_axis, half_axis) == 0)
        return cast_at_triangle(job, what);
    if (is_triangle(what) && v3_dot(triangle_normal(what->corners), job->travel) > 0)
        return false;
    dvec3 start = dv3_add(query->position, half_axis);
    float fraction = 0;
    for (int i = 0; i < 32; i++) {
        dvec3 middle = dv3_add(start, v3_scale(job->travel, fraction));
        nearness near = flinch_ode_nearness(job->self, what, middle, half_axis);
        float gap = near.distance - query->radius, approach = -v3_dot(near.normal, job->travel);
        if (i == 0 && gap <= 0 && !job->from_inside)
            return false;
        if (gap < SWEEP_TOLERANCE && (i > 0 || approach > 0 || job->from_inside)) {
            meet(job, what->object, fraction,
                 dv3_add(middle, v3_along(near.point, near.normal, -near.distance)), near.normal);
            return true;
        }
        if (approach <= 0 || gap > approach * (job->first.fraction - fraction))
            return false;
        fraction += gap / approach;
    }
    return false;
}

static piece_walk pieces_near(const engine *self, const object_entry *object,
                              const flinch_physics_query *query, vec3 travel) {
    return flinch_ode_pieces(self, object, dv3_add(query->position, v3_scale(query->axis, 0.5f)),
                             query->radius + v3_length(query->axis) / 2, travel);
}

static bool sweep_object(sweep_job *job, const object_entry *object) {
    bool met = false;
    for (piece_walk walk = pieces_near(job->self, object, job->query, job->travel);
         flinch_ode_next_piece(&walk);)
        met |= sweep_piece(job, &walk.now);
    return met;
}

static bool is_in_the_way(const object_entry *object, const flinch_physics_query *query) {
    return object->present && !(object->mass > 0 && object->mass < query->ignored_mass &&
                                v3_length(object->velocity) > SLOW_PROP);
}

bool flinch_ode_sweep(void *context, const flinch_physics_query *query, vec3 travel,
                      flinch_physics_contact *contact) {
    const engine *self = context;
    sweep_job job = {self, query, travel, .first.fraction = 1};
    bool met = self->def.ground && sweep_object(&job, NULL);
    for (const object_entry *object = self->objects; object < self->objects + self->objects_used; object++)
        met |= is_in_the_way(object, query) && sweep_object(&job, object);
    if (met)
        *contact = job.first;
    return met;
}

bool flinch_ode_sweep_mover(void *context, uint32_t id, const flinch_physics_query *query, vec3 travel,
                            flinch_physics_contact *contact) {
    const engine *self = context;
    sweep_job job = {self, query, travel, true, .first.fraction = 1};
    if (objects_find(self->objects, self->objects_used, id) != FLINCH_OK)
        return false;
    const object_entry *object = &self->objects[object_index(id)];
    if (!sweep_object(&job, object))
        return false;
    *contact = job.first;
    vec3 lever = v3_cross(dv3_sub(contact->point, object->center), contact->normal);
    if (object->mass > 0)
        contact->inverse_mass = 1 / object->mass + v3_dot(lever, flinch_ode_prop_spin(self, object, lever));
    return true;
}

void flinch_ode_undo_tunnelling(const engine *self, part *p, dvec3 from, float seconds) {
    sweep_job job = {self, &(flinch_physics_query){.position = from}, .first.fraction = 1};
    vec3 moved = dv3_sub(p->now.center, from);
    bool met = false;
    for (const object_entry *object = self->objects; object < self->objects + self->objects_used; object++) {
        job.travel = v3_along(moved, object->velocity, -seconds);
        met |= object->present && object->mass == 0 && sweep_object(&job, object);
    }
    if (!met)
        return;
    const flinch_physics_contact *first = &job.first;
    vec3 back = capsule_retreat(dv3_sub(from, first->point), first->normal, p->form.radius);
    p->now.center = dv3_add(first->point, v3_along(back, first->velocity, seconds));
    float closing = min_f(v3_dot(v3_sub(p->now.velocity, first->velocity), first->normal), 0);
    p->now.velocity = v3_along(p->now.velocity, first->normal, -closing);
}

static bool overlaps_object(const engine *self, const object_entry *object,
                            const flinch_physics_query *query) {
    vec3 half_axis = v3_scale(query->axis, 0.5f);
    for (piece_walk walk = pieces_near(self, object, query, v3(0, 0, 0)); flinch_ode_next_piece(&walk);)
        if (flinch_ode_nearness(self, &walk.now, dv3_add(query->position, half_axis), half_axis).distance <
            query->radius)
            return true;
    return false;
}

bool flinch_ode_overlaps(void *context, const flinch_physics_query *query) {
    const engine *self = context;
    for (const object_entry *object = self->objects; object < self->objects + self->objects_used; object++)
        if (is_in_the_way(object, query) && overlaps_object(self, object, query))
            return true;
    return self->def.ground && overlaps_object(self, NULL, query);
}
