/* Flinch's own solver, for a ragdoll that has no bodies in a physics engine. It keeps the same joints, limits
 * and motors, and meets the scenery through rays alone. It passes through itself and through other ragdolls,
 * and pushes nothing. All of it is in physics space. */
#ifndef FLINCH_SOLVER_SOLVER_H
#define FLINCH_SOLVER_SOLVER_H

#include "base/joint.h"
#include "scenery/scenery.h"

/* The ground and a wall, at each end of a capsule. */
#define SOLVER_CONTACTS 4

typedef struct solver_body {
    joint_shape joint;
    joint_state state;
    float inverse_inertia; /* about any axis: the floor on inertia leaves little between them */
    float drag, spin_drag;
    uint32_t simulated;
    vec3 steered_velocity, steered_spin; /* while it is not simulated */
    /* The last step's impulses, which the next starts from. */
    vec3 point_impulse, motor_impulse;
    float limit_impulses[JOINT_ROWS];
    vec3 contact_impulses[SOLVER_CONTACTS];
    float ground_height; /* of its centre; negative with no ground near */
    vec3 ground_velocity;
    vec3 wall_normal; /* zero with none */
} solver_body;

/* It holds no pointers, no positions and no padding. */
typedef struct solver {
    uint32_t awake;
    int32_t watched; /* the body whose ground was last looked at in sleep */
    solver_body bodies[FLINCH_MAX_BODIES];
} solver;

typedef struct solver_job {
    solver *solver;
    const flinch_physics_body *shapes;
    flinch_body_state *states; /* read, and by a step written */
    int32_t count;
    scenery around;
    vec3 gravity;
} solver_job;

/* These do what `enter`, `control`, `write` and `sleep` do in flinch/physics.h. */
void flinch_solver_enter(const solver_job *job);
void flinch_solver_control(const solver_job *job, const flinch_body_control *controls, float seconds);
void flinch_solver_write(const solver_job *job);
void flinch_solver_sleep(const solver_job *job);
/* Wakes a sleeper whose ground has moved or gone, and says whether it is awake. */
bool flinch_solver_watch(const solver_job *job);
/* For one that is awake. The scenery has already been moved through these `seconds`. */
void flinch_solver_step(const solver_job *job, float seconds);

#endif
