/* What the solver's parts share during one step. */
#ifndef FLINCH_SOLVER_STEP_H
#define FLINCH_SOLVER_STEP_H

#include "solver/solver.h"

typedef struct moving_body {
    vec3 center; /* from the step's origin */
    quat rotation;
    vec3 velocity, spin;
    float inverse_mass, inverse_inertia; /* 0 if it is not simulated */
} moving_body;

typedef struct solver_step {
    const solver_job *job;
    dvec3 origin;
    float seconds;
    float scenery_lead; /* how far the scenery is past the step's start, in seconds */
    moving_body bodies[FLINCH_MAX_BODIES];
} solver_step;

static inline void body_push(moving_body *body, vec3 arm, vec3 impulse) {
    body->velocity = v3_along(body->velocity, impulse, body->inverse_mass);
    body->spin = v3_along(body->spin, v3_cross(arm, impulse), body->inverse_inertia);
}

static inline vec3 body_velocity_at(const moving_body *body, vec3 arm) {
    return v3_add(body->velocity, v3_cross(body->spin, arm));
}

/* By the tangent's series, so that no trigonometry feeds the next frame. */
static inline void body_turn(moving_body *body, vec3 turn) {
    vec3 half = v3_scale(turn, 0.5f + v3_dot(turn, turn) / 24);
    body->rotation = quat_unit(quat_mul(quat_of(half.x, half.y, half.z, 1), body->rotation));
}

static inline void body_shift(moving_body *body, vec3 arm, vec3 push) {
    body->center = v3_along(body->center, push, body->inverse_mass);
    body_turn(body, v3_scale(v3_cross(arm, push), body->inverse_inertia));
}

/* ---- joints.c ---- */

typedef struct joint_limit {
    vec3 axis;
    float inertia, low, high; /* the bounds are of the spin */
} joint_limit;

typedef struct joint_constraint {
    moving_body *parent, *child;
    solver_body *kept;
    vec3 parent_arm, child_arm;
    vec3 point_mass[3]; /* the impulse for each unit of velocity between the two anchors */
    vec3 wanted_spin;
    float response, motor_inertia, max_impulse;
    joint_limit limits[JOINT_ROWS];
    int32_t limit_count;
} joint_constraint;

/* False if neither of its bodies is simulated. */
bool flinch_solver_joint_begin(solver_step *step, int32_t body, joint_constraint *joint);
void flinch_solver_joint_solve(const joint_constraint *joint);
/* Moves the bodies back toward their joint and its limits, and adds no speed. */
void flinch_solver_joint_correct(joint_constraint *joint);

/* ---- contacts.c ---- */

typedef struct contact_constraint {
    moving_body *body;
    vec3 *impulse;
    vec3 end; /* the capsule's, from its centre, in the body's frame */
    vec3 arm, normal, velocity;
    float level; /* of that end along the normal, when it touches at the step's end */
    float mass, sliding_mass, least_speed, friction;
} contact_constraint;

/* Adds up to SOLVER_CONTACTS, and returns how many. */
int32_t flinch_solver_contacts_begin(solver_step *step, int32_t body, contact_constraint *contacts);
void flinch_solver_contact_solve(const contact_constraint *contact);
void flinch_solver_contact_correct(const contact_constraint *contact, float seconds);
/* Looks along the way that a body has just come from `start`: puts it back if it has passed into something,
 * and notes a wall ahead. */
void flinch_solver_look_ahead(solver_step *step, int32_t body, vec3 start);

#endif
