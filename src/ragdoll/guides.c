/* The animation as kinematic bodies follow it. Where it jumps, they are carried along and gain no speed. */
#include "ragdoll/jumps.h"
#include "ragdoll/ragdoll.h"

/* What jumps twice running is more likely a motion that began abruptly. */
#define SECOND_JUMP 4.0f

typedef struct jump {
    int32_t body;
    body_set carried;
    vec3 shift;
    quat turn;     /* about the body's origin */
    vec3 velocity; /* which they all keep, whichever way they are turned */
} jump;

static void carry(flinch_body_state *states, int32_t count, const jump *by) {
    dvec3 pivot = states[by->body].position, landing = dv3_add(pivot, by->shift);
    for (int32_t b = by->body; b < count; b++) {
        flinch_body_state *state = &states[b];
        if (!has_body(by->carried, b))
            continue;
        state->position = dv3_add(landing, quat_rotate(by->turn, dv3_sub(state->position, pivot)));
        state->rotation = quat_unit(quat_mul(by->turn, state->rotation));
        state->velocity = v3_add(by->velocity, quat_rotate(by->turn, v3_sub(state->velocity, by->velocity)));
        state->spin = quat_rotate(by->turn, state->spin);
    }
}

static void jump_to(ragdoll *doll, const guide_job *job, int32_t body, dvec3 position, quat rotation) {
    const flinch_body_state *guide = &doll->guides[body];
    quat expected = quat_mul(quat_exp(v3_scale(guide->spin, doll->guide_age)), guide->rotation);
    jump by = {.body = body,
               .carried = job->rig->bodies[body].below,
               .shift = v3_along(dv3_sub(position, guide->position), guide->velocity, -doll->guide_age),
               .turn = quat_unit(quat_mul(rotation, quat_inverse(expected))),
               .velocity = guide->velocity};
    int32_t count = job->rig->info.body_count;
    carry(doll->guides, count, &by);
    if (has_body(job->simulated, body)) /* its motor takes it there */
        return;
    carry(doll->previous, count, &by);
    carry(doll->current, count, &by);
    doll->edited = true;
}

void flinch_ragdoll_guide(ragdoll *doll, const guide_job *job, float dt) {
    float age = doll->guide_age += dt;
    if (age < SHORTEST_DIFFERENCE)
        return;
    body_set jumped = 0;
    for (int32_t b = 0; b < job->rig->info.body_count; b++) {
        flinch_body_state *guide = &doll->guides[b];
        dvec3 position = point_to_physics(&job->root, doll->animated.body[b].position);
        quat rotation = rotation_to_physics(&job->root, doll->animated.body[b].rotation);
        vec3 velocity = v3_scale(dv3_sub(position, guide->position), 1 / age);
        vec3 spin = v3_scale(quat_log(quat_mul(rotation, quat_inverse(guide->rotation))), 1 / age);
        float most = has_body(doll->jumped, b) ? SECOND_JUMP : 1;
        /* A sudden stop is no jump, and nor is a speed that the root is said to have. */
        if (abruptness(v3_sub(velocity, guide->velocity), v3_sub(spin, guide->spin), age, job->pace) > most &&
            abruptness(v3_sub(velocity, job->root_velocity), spin, age, job->pace) > most) {
            jump_to(doll, job, b, position, rotation);
            jumped |= job->rig->bodies[b].below;
        } else {
            guide->velocity = velocity;
            guide->spin = spin;
        }
        guide->position = position;
        guide->rotation = rotation;
    }
    doll->jumped = jumped;
    doll->guide_age = 0;
}
