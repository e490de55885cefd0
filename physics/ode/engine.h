/* The ODE back end keeps all state in plain structs, and makes ODE's bodies and joints anew for each tick.
 * ODE's solver carries nothing from one tick to the next, so nothing is lost, and its result, which depends
 * on the order in which objects were made, repeats after a rollback.
 *
 * ODE mends an error by a speed, which the bodies then keep. That would launch a ragdoll whose starting pose
 * is tangled: past its limits, off its joints or inside itself. So a tick only holds such faults where they
 * are, and a second solve, from rest, eases the bodies' places and leaves their speeds alone. */
#ifndef FLINCH_ODE_ENGINE_H
#define FLINCH_ODE_ENGINE_H

#include "common/boxes.h"
#include "common/joint.h"
#include "flinch/ode.h"

#include <ode/ode.h>

/* Of the capsule, not of Flinch's frame of the body. */
typedef struct part_state {
    dvec3 center, rest_center;
    quat rotation, rest_rotation; /* `rest_` is where it has lain for the ragdoll's still_seconds */
    vec3 velocity, spin;
    float drag, spin_drag;
    joint_state joint;
    vec3 gap;                  /* how far its joint stands apart, in its parent's space */
    uint16_t simulated, fresh; /* `fresh` until its joint's first tick */
} part_state;

typedef struct part {
    flinch_physics_body def;
    capsule form;
    joint_shape joint;
    part_state now;
    /* For the current tick. */
    dBodyID body;
    vec3 half_axis;
    float reach; /* how far its surface may move */
} part;

typedef struct ragdoll_state {
    uint32_t awake;
    float still_seconds;
} ragdoll_state;

typedef struct ragdoll {
    bool inside;
    ragdoll_state now;
    vec3 low, high; /* bounds with each part's reach, from the engine's origin */
    bool tangled;   /* in the current tick */
    int32_t count;
    part parts[];
} ragdoll;

typedef struct engine {
    flinch_engine_def def;
    dWorldID world;
    dJointGroupID joints;
    ragdoll **slots;
    ragdoll **moving; /* those of the current tick */
    int32_t slot_count, moving_count, body_count;
    bool easing; /* in the second solve */
    box_entry *boxes;
    dBodyID *box_bodies;
    int32_t boxes_used;
} engine;

/* ragdoll.c */
void flinch_ode_enter(void *context, int32_t slot, const flinch_body_state *states, uint32_t group);
void flinch_ode_leave(void *context, int32_t slot);
void flinch_ode_control(void *context, int32_t slot, const flinch_body_control *controls, float seconds);
void flinch_ode_write(void *context, int32_t slot, const flinch_body_state *states);
void flinch_ode_read(void *context, int32_t slot, flinch_body_state *states);
bool flinch_ode_awake(void *context, int32_t slot);
void flinch_ode_sleep(void *context, int32_t slot);
void flinch_ode_wake(ragdoll *doll);
void flinch_ode_bound(const engine *self, ragdoll *doll, float seconds);
void flinch_ode_wake_around(engine *self, vec3 low, vec3 high);
/* After a tick: puts the ragdoll to sleep if it has lain still for long enough. */
void flinch_ode_rest(const engine *self, ragdoll *doll, float seconds);

/* scenery.c. ODE has neither sweeps nor distances, which contacts that stop a fast body need. */
typedef struct nearness {
    float distance; /* negative inside */
    vec3 normal;    /* out of the scenery */
    vec3 point;     /* on the segment, from its middle */
} nearness;

/* How near a segment comes to a box, or with `box` NULL to the ground. */
nearness flinch_ode_nearness(const engine *self, const box_entry *box, dvec3 middle, vec3 half_axis);
void flinch_ode_box_bounds(const engine *self, const box_entry *box, float seconds, vec3 *low, vec3 *high);
bool flinch_ode_sweep(void *context, const flinch_physics_query *query, vec3 travel,
                      flinch_physics_contact *contact);
bool flinch_ode_overlaps(void *context, const flinch_physics_query *query);

/* contacts.c */
void flinch_ode_gather_moving(engine *self, float seconds);
void flinch_ode_add_contacts(engine *self, ragdoll *const *dolls, int32_t count, float seconds);

/* joints.c */
/* True if the joint is tangled. */
bool flinch_ode_add_joint(engine *self, const part *parent, part *child, float seconds);

/* step.c. The caller holds the lock on ODE. */
flinch_status flinch_ode_tick(engine *self, float seconds);

static inline bool bounds_meet(vec3 low_a, vec3 high_a, vec3 low_b, vec3 high_b) {
    return low_a.x <= high_b.x && low_b.x <= high_a.x && low_a.y <= high_b.y && low_b.y <= high_a.y &&
           low_a.z <= high_b.z && low_b.z <= high_a.z;
}

static inline vec3 from_ode(const dReal *v) {
    return v3((float)v[0], (float)v[1], (float)v[2]);
}

#endif
