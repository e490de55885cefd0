/* Sequential impulses, and then a pass that mends positions. */
#include "base/ticks.h"
#include "solver/step.h"

#include <string.h>

#define VELOCITY_PASSES 6

void flinch_solver_enter(const solver_job *job) {
    memset(job->solver, 0, sizeof *job->solver);
    capsule forms[FLINCH_MAX_BODIES];
    for (int32_t b = 0; b < job->count; b++) {
        const flinch_physics_body *shape = &job->shapes[b];
        solver_body *kept = &job->solver->bodies[b];
        forms[b] = capsule_of(shape);
        forms[b].rotation = quat_identity();
        kept->inverse_inertia = 1 / max_f(forms[b].inertia.x, forms[b].inertia.y);
        kept->simulated = true;
        kept->state = joint_limp();
        if (shape->parent != FLINCH_NONE)
            kept->joint = joint_shape_of(shape, &forms[shape->parent], &forms[b]);
    }
    job->solver->awake = true;
}

static void forget_impulses(solver_body *kept) {
    kept->point_impulse = kept->motor_impulse = v3(0, 0, 0);
    memset(kept->limit_impulses, 0, sizeof kept->limit_impulses);
    memset(kept->contact_impulses, 0, sizeof kept->contact_impulses);
    joint_give_way(&kept->state);
}

void flinch_solver_write(const solver_job *job) {
    for (int32_t b = 0; b < job->count; b++)
        joint_give_way(&job->solver->bodies[b].state);
    job->solver->awake = true;
}

static void steer(const solver_job *job, int32_t body, const flinch_body_control *wanted, float seconds) {
    const flinch_body_state *state = &job->states[body];
    flinch_body_state goal = {.position = wanted->position, .rotation = quat_unit(wanted->rotation)};
    solver_body *kept = &job->solver->bodies[body];
    vec3 travel =
        dv3_sub(capsule_center(&goal, &job->shapes[body]), capsule_center(state, &job->shapes[body]));
    kept->steered_velocity = v3_scale(travel, 1 / seconds);
    joint_state turn = {.target = quat_mul(goal.rotation, quat_inverse(state->rotation))};
    kept->steered_spin = v3_scale(joint_motor_error(&turn, quat_identity()), 1 / seconds);
}

void flinch_solver_control(const solver_job *job, const flinch_body_control *controls, float seconds) {
    for (int32_t b = 0; b < job->count; b++) {
        solver_body *kept = &job->solver->bodies[b];
        if (controls[b].simulated != (bool)kept->simulated)
            forget_impulses(kept);
        kept->simulated = controls[b].simulated;
        kept->drag = controls[b].drag;
        kept->spin_drag = controls[b].spin_drag;
        if (job->shapes[b].parent != FLINCH_NONE)
            joint_control(&kept->joint, &kept->state, &controls[b]);
        if (!kept->simulated)
            steer(job, b, &controls[b], seconds);
    }
    job->solver->awake = true;
}

static void accelerate(solver_step *step) {
    for (int32_t b = 0; b < step->job->count; b++) {
        const solver_body *kept = &step->job->solver->bodies[b];
        moving_body *body = &step->bodies[b];
        vec3 velocity = v3_along(body->velocity, step->job->gravity, step->seconds);
        body->velocity = !kept->simulated ? kept->steered_velocity
                                          : v3_scale(v3_limit(velocity, MAX_BODY_SPEED),
                                                     max_f(1 - kept->drag * step->seconds, 0));
        body->spin = !kept->simulated ? kept->steered_spin
                                      : v3_scale(v3_limit(body->spin, MAX_BODY_SPIN),
                                                 max_f(1 - kept->spin_drag * step->seconds, 0));
    }
}

static void take_step(solver_step *step) {
    const solver_job *job = step->job;
    joint_constraint joints[FLINCH_MAX_BODIES];
    contact_constraint contacts[FLINCH_MAX_BODIES * SOLVER_CONTACTS];
    int32_t joint_count = 0, contact_count = 0;
    accelerate(step);
    for (int32_t b = 0; b < job->count; b++)
        if (step->bodies[b].inverse_mass > 0)
            contact_count += flinch_solver_contacts_begin(step, b, contacts + contact_count);
    for (int32_t i = 0; i < contact_count; i++)
        body_push(contacts[i].body, contacts[i].arm, *contacts[i].impulse);
    for (int32_t b = 0; b < job->count; b++)
        if (job->shapes[b].parent != FLINCH_NONE)
            joint_count += flinch_solver_joint_begin(step, b, &joints[joint_count]);

    for (int pass = 0; pass < VELOCITY_PASSES; pass++) {
        for (int32_t i = 0; i < joint_count; i++) /* to and fro, which carries a blow along a limb sooner */
            flinch_solver_joint_solve(&joints[pass % 2 ? i : joint_count - 1 - i]);
        for (int32_t i = 0; i < contact_count; i++)
            flinch_solver_contact_solve(&contacts[i]);
    }

    vec3 starts[FLINCH_MAX_BODIES];
    for (int32_t b = 0; b < job->count; b++) {
        moving_body *body = &step->bodies[b];
        starts[b] = body->center;
        body->center = v3_along(body->center, body->velocity, step->seconds);
        body_turn(body, v3_scale(body->spin, step->seconds));
    }
    for (int32_t i = 0; i < joint_count; i++)
        flinch_solver_joint_correct(&joints[i]);
    for (int32_t i = 0; i < contact_count; i++)
        flinch_solver_contact_correct(&contacts[i], step->seconds);
    for (int32_t b = 0; b < job->count; b++)
        if (step->bodies[b].inverse_mass > 0)
            flinch_solver_look_ahead(step, b, starts[b]);
}

void flinch_solver_step(const solver_job *job, float seconds) {
    int32_t steps = steps_in(seconds);
    solver_step step = {.job = job, .origin = job->states[0].position, .seconds = seconds / (float)steps};
    for (int32_t b = 0; b < job->count; b++) {
        const flinch_body_state *state = &job->states[b];
        const solver_body *kept = &job->solver->bodies[b];
        step.bodies[b] = (moving_body){dv3_sub(capsule_center(state, &job->shapes[b]), step.origin),
                                       state->rotation,
                                       state->velocity,
                                       state->spin,
                                       kept->simulated ? 1 / job->shapes[b].mass : 0,
                                       kept->simulated ? kept->inverse_inertia : 0};
    }
    for (int32_t i = 0; i < steps; i++) {
        step.scenery_lead = (float)(steps - i) * step.seconds;
        take_step(&step);
    }
    for (int32_t b = 0; b < job->count; b++) {
        const moving_body *body = &step.bodies[b];
        vec3 center = quat_rotate(body->rotation, v3_lerp(job->shapes[b].from, job->shapes[b].to, 0.5f));
        job->states[b] = (flinch_body_state){dv3_add(step.origin, v3_sub(body->center, center)),
                                             body->rotation,
                                             body->velocity,
                                             body->spin,
                                             {0}};
    }
}
