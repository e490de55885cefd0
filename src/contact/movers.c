/* Props, vehicles and doors that meet upright characters. */
#include "contact/contact.h"

#define UNDERFOOT 0.25f /* of the height; ground that is met below this is stood on */
#define STEP_ABOVE 0.1f /* likewise */

typedef struct mover_job {
    flinch_world *world;
    const flinch_mover *mover;
    vec3 low, high; /* all that it covers in this tick, from its centre */
    float seconds;
} mover_job;

static vec3 velocity_at(const flinch_mover *mover, vec3 offset) {
    return v3_add(mover->velocity, v3_cross(mover->spin, offset));
}

/* Of one body; `fraction` is that of the best so far. */
static void sweep_body(const mover_job *job, const character *self, const placed_capsule *shape,
                       collision *met, float *fraction) {
    const flinch_mover *mover = job->mover;
    const flinch_physics *physics = &job->world->physics;
    vec3 approach = v3_sub(flinch_upright_velocity(self, met->ground),
                           velocity_at(mover, v3_lerp(shape->from, shape->to, 0.5f)));
    float speed = v3_length(approach);
    float lead = speed > COLLISION_SPEED * stride_pace_of(self) ? flinch_collision_lead(self) / speed : 0;
    vec3 travel = v3_scale(approach, job->seconds + lead),
         round = v3(shape->radius, shape->radius, shape->radius);
    vec3 low = v3_sub(v3_min(shape->from, shape->to), round),
         high = v3_add(v3_max(shape->from, shape->to), round);
    flinch_physics_query query = {.position = dv3_add(mover->center, shape->from),
                                  .axis = v3_sub(shape->to, shape->from),
                                  .radius = shape->radius};
    flinch_physics_contact contact = {0};
    if (!boxes_meet(mover->low, mover->high, v3_min(low, v3_add(low, travel)),
                    v3_max(high, v3_add(high, travel))) ||
        !physics->sweep_mover(physics->context, mover->id, &query, travel, &contact) ||
        contact.fraction >= *fraction)
        return;
    collision found = *met;
    found.point = dv3_add(contact.point, v3_scale(travel, -contact.fraction));
    found.normal = contact.normal;
    found.velocity = contact.velocity;
    found.inverse_mass = contact.inverse_mass;
    bool hits, underfoot = v3_dot(contact.normal, job->world->up) > STEEPEST_GROUND &&
                           v3_dot(dv3_sub(found.point, self->state.position), job->world->up) <
                               UNDERFOOT * height_of(self);
    if (underfoot || flinch_collision_closing(self, &found, &hits) < RESTING_SPEED * stride_pace_of(self))
        return;
    *met = found;
    *fraction = contact.fraction;
}

static void collide(const mover_job *job, character *self) {
    const flinch_mover *mover = job->mover;
    const flinch_physics *physics = &job->world->physics;
    scenery around = scenery_of(self);
    float step = STEP_ABOVE * height_of(self);
    ground_probe ground = flinch_scenery_ground(&around, self->state.position, step, step);
    /* It stands on this one. */
    if (ground.found &&
        v3_distance(velocity_at(mover, dv3_sub(ground.point, mover->center)), ground.velocity) +
                v3_length(mover->spin) * height_of(self) <
            RESTING_SPEED)
        return;
    placed_bodies shown;
    flinch_bodies_as_shown(self, mover->center, &shown);
    vec3 size = v3_sub(mover->high, mover->low);
    collision met = {.by.user_data = mover->user_data,
                     .body = FLINCH_NONE,
                     .ground = ground.velocity,
                     .radius = min_f(size.x, min_f(size.y, size.z)) / 2};
    float first = INFINITY;
    for (int32_t b = 0; b < shown.count; b++) {
        float before = first;
        if (has_body(shown.bodies, b))
            sweep_body(job, self, &shown.capsules[b], &met, &first);
        met.body = first < before ? b : met.body;
    }
    if (met.body < 0)
        return;
    /* It is pushed where it will touch, which it has not reached yet. */
    vec3 arm = v3_min(v3_max(dv3_sub(met.point, mover->center), mover->low), mover->high);
    arm = v3_along(v3_flatten(dv3_sub(met.point, mover->center), met.normal), met.normal,
                   v3_dot(arm, met.normal));
    vec3 impulse = flinch_collision_resolve(self, &met);
    physics->push(physics->context, mover->id, dv3_add(mover->center, arm), v3_scale(impulse, -1));
}

/* The game moves those, and Flinch has the characters' own bodies to go by. */
static bool is_a_characters_capsule(const mover_job *job) {
    grid_search search = flinch_grid_search(job->world, job->mover->center, job->low, job->high);
    for (const character *self; job->mover->group && (self = flinch_grid_next(&search));)
        if (self->state.group == job->mover->group)
            return true;
    return false;
}

void flinch_collide_movers(flinch_world *world, float seconds) {
    const flinch_physics *physics = &world->physics;
    flinch_mover mover;
    for (int32_t cursor = 0; physics->next_mover && physics->next_mover(physics->context, &cursor, &mover);) {
        vec3 extent = v3_max(mover.high, v3_scale(mover.low, -1));
        float speed = v3_length(mover.velocity) + v3_length(mover.spin) * v3_length(extent);
        if (!mover.layers || !(speed >= RESTING_SPEED) || !isfinite(speed))
            continue;
        vec3 margin = v3_scale(v3(1, 1, 1), speed * seconds);
        mover_job job = {world, &mover, v3_sub(mover.low, margin), v3_add(mover.high, margin), seconds};
        if (is_a_characters_capsule(&job))
            continue;
        grid_search search = flinch_grid_search(world, mover.center, job.low, job.high);
        for (character *self; (self = flinch_grid_next(&search));) {
            if (!(self->state.mask & mover.layers))
                continue;
            collide(&job, self);
            /* Whoever comes next meets it as it now moves. */
            int32_t again = cursor - 1;
            flinch_mover now;
            if (physics->next_mover(physics->context, &again, &now) && now.id == mover.id)
                mover = now;
        }
    }
}
