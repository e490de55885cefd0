/* What the back end's files share. */
#ifndef FLINCH_GODOT_ENGINE_H
#define FLINCH_GODOT_ENGINE_H

#include "base/joint.h"
#include "physics/back_end.h"

/* Godot's six-axis joint. Its frames are turned so that Y has the narrower swing. */
typedef struct limb_joint {
    gd_rid rid;
    joint_shape shape;
    joint_state motor;
    vec3 impulse;          /* the motor's, in the last tick */
    float low[3], high[3]; /* the bounds that the engine has, about X, Y and Z */
    bool gives_way;        /* they are wider than the limits */
    bool refit;            /* they are to take in the pose, wherever that is */
} limb_joint;

/* A rigid body, at its capsule's centre and with that along Y. */
typedef struct limb {
    flinch_physics_body def;
    capsule form;
    float inertia; /* about any axis: the floor on inertia leaves little between them */
    gd_rid shape;
    /* While it is in the simulation: */
    gd_rid rid;
    gd_object state;
    bool simulated, blocks;
    float drag, spin_drag;
    vec3 center, velocity, spin;
    quat rotation;
    limb_joint joint;
} limb;

typedef struct ragdoll {
    limb *limbs;
    int32_t count;
    uint32_t group;
    bool entered, awake;
} ragdoll;

typedef struct mover {
    uint64_t id;
    gd_rid rid;
    int64_t shape_count; /* when it was last measured */
    bool belongs_to_character;
    vec3 middle, half_size; /* of its shapes, in its own space */
} mover;

/* The keys of a query's result. */
typedef enum result_key {
    KEY_POSITION,
    KEY_POINT,
    KEY_NORMAL,
    KEY_RID,
    KEY_COLLIDER_ID,
    KEY_COUNT
} result_key;

typedef struct engine {
    gd_rid space;
    gd_object queries;
    bool is_godot_physics; /* and not Jolt */
    ragdoll *ragdolls;
    int32_t ragdoll_count;
    collision_group *groups; /* a free one has no owner */
    int32_t group_count;
    mover *movers;
    int32_t mover_count;
    gd_variant ray_query, shape_query, mover_query, probe, keys[KEY_COUNT];
    gd_variant excluded; /* every character's bodies; null when it is to be made again */
} engine;

/* ---- ragdoll.c ---- */
void ragdoll_install(flinch_physics *physics);
void ragdoll_set_layers(const engine *self, const ragdoll *doll);

/* ---- joint.c ---- */
void limb_joint_make(const engine *self, const limb *parent, limb *child);
/* Once a tick: fits the limits, and changes both limbs' `spin` by what the motor or the friction does. */
void limb_joint_tick(const engine *self, limb *parent, limb *child, float seconds);

/* ---- queries.c ---- */
void queries_install(flinch_physics *physics);
void queries_free(engine *self);
/* Gives one of the engine's shape queries this capsule, standing still. */
gd_object queries_place(engine *self, gd_variant shape_query, const flinch_physics_query *query);
/* What the placed capsule touches where it is, or first on its way. */
bool queries_touch(engine *self, gd_object placed, flinch_physics_contact *contact);
bool queries_cast(engine *self, gd_object placed, vec3 travel, flinch_physics_contact *contact);
bool queries_sweep(void *context, const flinch_physics_query *query, vec3 travel,
                   flinch_physics_contact *contact);

/* ---- movers.c ---- */
void movers_install(flinch_physics *physics);

static inline const collision_group *group_of(const engine *self, uint32_t group) {
    static const collision_group nobody = {.layer = 1, .mask = UINT32_MAX};
    return group ? &self->groups[group - 1] : &nobody;
}

#endif
