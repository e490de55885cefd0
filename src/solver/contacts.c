/* Each body takes the scenery for two planes, which rays from its centre find: the ground, and a wall that it
 * has been moving toward. A contact is made before it touches, and allows the speed that closes the gap. */
#include "solver/step.h"

#define SCENERY_FRICTION 0.8f
#define DEPTH_SHARE 0.6f  /* of an overlap, undone in one step */
#define MAX_PUSH_OUT 3.0f /* m/s */
#define STILL_SPEED 1e-3f

/* From its centre to its farthest point. */
static float reach_of(const flinch_physics_body *shape) {
    return v3_distance(shape->from, shape->to) / 2 + shape->radius;
}

/* It starts a little above, so as to find ground that the centre has sunk into. */
static ground_probe ground_under(const solver_job *job, int32_t body, dvec3 center, float fall) {
    const flinch_physics_body *shape = &job->shapes[body];
    return flinch_scenery_ground(&job->around, center, shape->radius, 3 * reach_of(shape) + fall);
}

bool flinch_solver_watch(const solver_job *job) {
    solver *kept = job->solver;
    if (kept->awake)
        return true;
    /* The root body each time, for a lift, and the others in turn. */
    kept->watched = (kept->watched + 1) % job->count;
    int32_t bodies[] = {0, kept->watched};
    for (int i = 0; i < 2; i++) {
        int32_t b = bodies[i];
        const flinch_physics_body *shape = &job->shapes[b];
        ground_probe ground = ground_under(job, b, capsule_center(&job->states[b], shape), 0);
        float height = ground.found ? max_f(ground.depth, 0) : -1;
        kept->awake |= fabsf(height - kept->bodies[b].ground_height) > shape->radius / 4 ||
                       v3_length(ground.velocity) > STILL_SPEED;
    }
    return kept->awake;
}

void flinch_solver_sleep(const solver_job *job) {
    job->solver->awake = false;
    for (int32_t b = 0; b < job->count; b++) {
        ground_probe ground = ground_under(job, b, capsule_center(&job->states[b], &job->shapes[b]), 0);
        job->solver->bodies[b].ground_height = ground.found ? max_f(ground.depth, 0) : -1;
        job->states[b].velocity = job->states[b].spin = v3(0, 0, 0);
    }
}

/* Contacts for the two ends, whose impulses are `impulses`. */
static int32_t add_plane(solver_step *step, int32_t index, ground_probe plane, vec3 *impulses,
                         contact_constraint *contacts) {
    const flinch_physics_body *shape = &step->job->shapes[index];
    moving_body *body = &step->bodies[index];
    vec3 normal = plane.normal;
    float rising = v3_dot(plane.velocity, normal);
    float level =
        v3_dot(dv3_sub(plane.point, step->origin), normal) + shape->radius - rising * step->scenery_lead;
    int32_t count = 0;
    for (int i = 0; i < 2; i++) {
        vec3 end = v3_scale(v3_sub(shape->to, shape->from), i ? 0.5f : -0.5f),
             arm = quat_rotate(body->rotation, end);
        float gap = v3_dot(v3_add(body->center, arm), normal) - level;
        float speed = v3_distance(body->velocity, plane.velocity) + v3_length(v3_cross(body->spin, arm));
        if (!plane.found || gap > shape->radius + speed * step->seconds) {
            impulses[i] = v3(0, 0, 0);
            continue;
        }
        arm = v3_along(arm, normal, -shape->radius);
        vec3 lever = v3_cross(arm, normal);
        contacts[count++] = (contact_constraint){
            .body = body,
            .impulse = &impulses[i],
            .end = end,
            .arm = arm,
            .normal = normal,
            .velocity = plane.velocity,
            .level = level + rising * step->seconds,
            .mass = 1 / (body->inverse_mass + body->inverse_inertia * v3_dot(lever, lever)),
            .sliding_mass = 1 / (body->inverse_mass + body->inverse_inertia * v3_dot(arm, arm)),
            .least_speed = -max_f(gap, 0) / step->seconds,
            .friction = sqrtf(shape->friction * SCENERY_FRICTION)};
    }
    return count;
}

int32_t flinch_solver_contacts_begin(solver_step *step, int32_t body, contact_constraint *contacts) {
    const solver_job *job = step->job;
    const moving_body *moving = &step->bodies[body];
    solver_body *kept = &job->solver->bodies[body];
    dvec3 center = dv3_add(step->origin, v3_along(moving->center, kept->ground_velocity, step->scenery_lead));
    float travel = v3_distance(moving->velocity, kept->ground_velocity) * step->seconds;
    ground_probe ground = ground_under(job, body, center, travel), wall = {0};
    kept->ground_velocity = ground.velocity;

    flinch_physics_contact met;
    if (v3_dot(kept->wall_normal, kept->wall_normal) > 0 &&
        flinch_scenery_sweep(&job->around, center, 0,
                             v3_scale(kept->wall_normal, -2 * reach_of(&job->shapes[body]) - travel), &met) &&
        v3_dot(met.normal, ground.normal) < 0.99f)
        wall = (ground_probe){true, 0, met.point, met.normal, met.velocity};
    kept->wall_normal = wall.normal;
    int32_t count = add_plane(step, body, ground, kept->contact_impulses, contacts);
    return count + add_plane(step, body, wall, kept->contact_impulses + 2, contacts + count);
}

void flinch_solver_contact_solve(const contact_constraint *contact) {
    vec3 normal = contact->normal, before = *contact->impulse;
    vec3 velocity = v3_sub(body_velocity_at(contact->body, contact->arm), contact->velocity);
    float pressing =
        max_f(v3_dot(before, normal) + (contact->least_speed - v3_dot(velocity, normal)) * contact->mass, 0);
    vec3 rubbing = v3_flatten(v3_along(before, velocity, -contact->sliding_mass), normal);
    *contact->impulse = v3_along(v3_limit(rubbing, contact->friction * pressing), normal, pressing);
    body_push(contact->body, contact->arm, v3_sub(*contact->impulse, before));
}

void flinch_solver_contact_correct(const contact_constraint *contact, float seconds) {
    vec3 arm = quat_rotate(contact->body->rotation, contact->end);
    float depth = contact->level - v3_dot(v3_add(contact->body->center, arm), contact->normal);
    if (depth > 0)
        body_shift(
            contact->body, arm,
            v3_scale(contact->normal, min_f(DEPTH_SHARE * depth, MAX_PUSH_OUT * seconds) * contact->mass));
}

void flinch_solver_look_ahead(solver_step *step, int32_t body, vec3 start) {
    const flinch_physics_body *shape = &step->job->shapes[body];
    moving_body *moving = &step->bodies[body];
    solver_body *kept = &step->job->solver->bodies[body];
    vec3 travel = v3_along(v3_sub(moving->center, start), kept->ground_velocity, -step->seconds);
    float length = v3_length(travel), ahead = 2 * length + reach_of(shape);
    dvec3 from = dv3_add(step->origin, v3_along(start, kept->ground_velocity, step->scenery_lead));
    flinch_physics_contact met;
    if (length < STILL_SPEED * step->seconds ||
        !flinch_scenery_sweep(&step->job->around, from, 0, v3_scale(travel, ahead / length), &met))
        return;
    if (v3_dot(met.normal, step->job->around.up) < STEEPEST_GROUND)
        kept->wall_normal = met.normal;
    if (met.fraction * ahead > length)
        return;
    vec3 back = capsule_retreat(dv3_sub(from, met.point), met.normal, shape->radius);
    moving->center = v3_along(v3_add(dv3_sub(met.point, step->origin), back), kept->ground_velocity,
                              step->seconds - step->scenery_lead);
    float closing = min_f(v3_dot(v3_sub(moving->velocity, met.velocity), met.normal), 0);
    moving->velocity = v3_along(moving->velocity, met.normal, -closing);
}
