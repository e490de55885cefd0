/* What Flinch asks of a physics engine. Fill in a flinch_physics to use any engine.
 *
 * Everything here is in the world's axes and in metres, whatever the world's unit. Flinch calls from one
 * thread at a time, never while the engine steps, and passes only finite values.
 *
 * A body's frame has its origin at the body's joint, not at its centre of mass. */
#ifndef FLINCH_PHYSICS_H
#define FLINCH_PHYSICS_H

#include "flinch/scenery.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The most bodies in one ragdoll. */
#define FLINCH_MAX_BODIES 64

typedef enum flinch_limit_kind {
    FLINCH_LIMIT_CONE = 0, /**< twists about X between min and max, and swings about Y and Z */
    FLINCH_LIMIT_HINGE = 1 /**< turns about Z between min and max */
} flinch_limit_kind;

/** How far a body may turn on its parent: bounds on the rotation from `parent_frame` to `child_frame`. */
typedef struct flinch_limit {
    flinch_limit_kind kind;
    flinch_quat parent_frame; /**< in the parent body's frame */
    flinch_quat child_frame;  /**< in this body's frame; X runs along the bone */
    float min, max;           /**< -pi <= min <= 0 <= max <= pi */
    float swing_y, swing_z;   /**< the cone's half-angles, about Y and about Z */
    uint64_t reserved[1];
} flinch_limit;

/** One capsule of a ragdoll, in its own frame. */
typedef struct flinch_physics_body {
    int32_t parent;       /**< an earlier body; FLINCH_NONE for the first */
    flinch_vec3 anchor;   /**< this body's origin in its parent's frame */
    flinch_vec3 from, to; /**< the centres of the capsule's ends; equal for a sphere */
    float radius;
    float mass;        /**< centred between `from` and `to` */
    float min_inertia; /**< a floor for each principal inertia, in kg m^2 */
    float friction;
    float joint_friction; /**< the torque that resists turning on the parent, in N m */
    uint32_t ignores;     /**< bit i: never collides with this ragdoll's body i; symmetric */
    flinch_limit limit;
    uint32_t more_ignores; /**< as `ignores`, for body 32 + i */
    uint64_t reserved[1];
} flinch_physics_body;

typedef struct flinch_body_state {
    flinch_dvec3 position; /**< of the body's origin */
    flinch_quat rotation;
    flinch_vec3 velocity; /**< of the centre of mass */
    flinch_vec3 spin;     /**< angular velocity, in world axes */
    uint64_t reserved[1];
} flinch_body_state;

/** What a body does until it is told otherwise. */
typedef struct flinch_body_control {
    /** False: kinematic. It moves to `position` and `rotation` over the next tick, and collides with nothing
     * unless it `blocks`. */
    bool simulated;
    flinch_dvec3 position;
    flinch_quat rotation;
    /** The motor: a spring toward `target`, the body's rotation in its parent's frame. A frequency of 0 is
     * off. The stiffness follows from the two bodies' inertia. */
    flinch_quat target;
    float frequency; /**< Hz */
    float damping_ratio;
    float max_torque;
    float drag;      /**< on velocity, a fraction a second */
    float spin_drag; /**< on spin, likewise */
    bool blocks;     /**< while kinematic, it stops those of its own ragdoll's bodies that do not ignore it */
    uint64_t reserved[2];
} flinch_body_control;

/** A capsule in the scenery: everything that a ragdoll collides with, except ragdolls. */
typedef struct flinch_physics_query {
    flinch_dvec3 position; /**< the centre of one end */
    flinch_vec3 axis;      /**< from there to the other end's centre; zero for a sphere */
    float radius;          /**< 0, with no axis, for a ray */
    uint32_t group;        /**< the game's bodies in this collision group are ignored; 0 ignores none */
    float ignored_mass;    /**< and so is a prop that is lighter than this, while it moves */
    uint64_t reserved[2];
} flinch_physics_query;

typedef struct flinch_physics_contact {
    float fraction; /**< of the sweep, 0 to 1 */
    flinch_dvec3 point;
    flinch_vec3 normal;   /**< out of the scenery */
    flinch_vec3 velocity; /**< of the scenery at the point */
    uint64_t user_data;   /**< of what was met */
    /** Only from `sweep_mover`: 1 over the mass that a push at the point, along the normal, feels. */
    float inverse_mass;
    uint32_t reserved[1];
} flinch_physics_contact;

/** Scenery that is moving: a prop, a vehicle or a door. */
typedef struct flinch_mover {
    uint32_t id;     /**< the engine's, for `sweep_mover` and `push` */
    uint32_t group;  /**< its collision group, or 0 */
    uint32_t layers; /**< bits, for a character's `mask` */
    uint64_t user_data;
    flinch_dvec3 center;        /**< of its mass */
    flinch_vec3 low, high;      /**< its bounds, from there */
    flinch_vec3 velocity, spin; /**< of that centre, and about it */
    uint64_t reserved[2];
} flinch_mover;

/** A box of scenery, for a game with no physics world of its own. */
typedef struct flinch_box {
    flinch_dvec3 center;
    flinch_quat rotation;
    flinch_vec3 size;     /**< whole edges, up to 1e7 */
    flinch_vec3 velocity; /**< not zero for a lift or a moving platform; up to 1e4 */
    uint64_t reserved[2];
} flinch_box;

/** An engine, serving one Flinch world. Each function gets `context` first. Ragdolls live in numbered slots,
 * and arrays have one entry for each of the slot's bodies. */
typedef struct flinch_physics {
    void *context;
    const char *name;

    /** Drops every ragdoll and makes `slot_count` empty slots. The world calls it with 0 as it is destroyed.
     * Any other count gives FLINCH_IN_USE while there are slots, which are another world's. */
    flinch_status (*reserve)(void *context, int32_t slot_count);
    /** Makes a slot's ragdoll, outside the simulation, in place of any that it had. A failure empties it. */
    flinch_status (*build)(void *context, int32_t slot, const flinch_physics_body *bodies,
                           int32_t body_count);
    /** Puts the ragdoll into the simulation, awake, limp and all simulated, with no memory of earlier use. It
     * does not collide with the game's bodies of collision group `group`, unless that is 0. */
    void (*enter)(void *context, int32_t slot, const flinch_body_state *states, uint32_t group);
    void (*leave)(void *context, int32_t slot);

    /** Sets what each body does from the next tick, of `seconds`, and wakes the ragdoll. A body that becomes
     * simulated keeps its velocity. A limp ragdoll may go for many ticks without a call. */
    void (*control)(void *context, int32_t slot, const flinch_body_control *controls, float seconds);
    /** Sets the bodies' places and velocities, uncapped, and wakes the ragdoll. */
    void (*write)(void *context, int32_t slot, const flinch_body_state *states);
    /** Comes after each tick in which the ragdoll was awake. */
    void (*read)(void *context, int32_t slot, flinch_body_state *states);
    bool (*awake)(void *context, int32_t slot);
    /** Stops the ragdoll until something touches or moves it. */
    void (*sleep)(void *context, int32_t slot);

    /** Moves the shape by `travel`, and gives what it meets first. Scenery that it starts in is ignored. */
    bool (*sweep)(void *context, const flinch_physics_query *query, flinch_vec3 travel,
                  flinch_physics_contact *contact);
    bool (*overlaps)(void *context, const flinch_physics_query *query);

    /* The rest may be NULL. */

    /** Advances the engine, by up to 10 s. NULL where the game steps it. */
    flinch_status (*step)(void *context, float seconds);
    /** For rollback: writes all that later ticks depend on, if `capacity` allows, and returns its size. */
    size_t (*save)(void *context, void *state, size_t capacity);
    /** Goes back to a saved state, with which ragdolls were in the simulation. The slots have been built as
     * they were then. */
    flinch_status (*restore)(void *context, const void *state, size_t size);
    flinch_status (*add_box)(void *context, const flinch_box *box, uint32_t *id);
    /** Removes a box or any other object, and wakes whatever rested on it. */
    flinch_status (*remove_box)(void *context, uint32_t id);
    /** Frees the back end. The game calls it, after destroying the world. */
    void (*destroy)(void *context);
    /** Adds empty slots, up to `slot_count` in all, and keeps every ragdoll. A state saved with fewer slots
     * can still be restored. A failure changes nothing. A back end that has `grow` also has `clear`. */
    flinch_status (*grow)(void *context, int32_t slot_count);
    /** Drops a slot's ragdoll, so that its bodies can go to another. */
    void (*clear)(void *context, int32_t slot);
    /** In m/s^2. */
    flinch_vec3 (*gravity)(void *context);
    /** Adds `by` to the position of all scenery. Each ragdoll is then written. NULL where the game moves it.
     */
    void (*shift)(void *context, flinch_dvec3 by);

    /* With these three, scenery that moves can hit a standing character. */

    /** Gives the next mover, or false after the last. `cursor` starts as 0, and is the back end's to change.
     * Ragdolls may enter and leave, and movers be pushed, between two calls. */
    bool (*next_mover)(void *context, int32_t *cursor, flinch_mover *mover);
    /** As `sweep`, but against one mover, which a shape that starts in it meets at a fraction of 0. */
    bool (*sweep_mover)(void *context, uint32_t id, const flinch_physics_query *query, flinch_vec3 travel,
                        flinch_physics_contact *contact);
    /** Gives a prop an impulse, in N s, and wakes it. Anything else is left as it is. */
    void (*push)(void *context, uint32_t id, flinch_dvec3 point, flinch_vec3 impulse);

    /* These are for the game, in a world that the back end owns. `error` may be NULL. Objects are part of the
     * state that is saved; shapes are not, and a state that needs one that is gone is refused. */

    flinch_status (*add_shape)(void *context, const flinch_shape_def *def, uint32_t *shape,
                               flinch_error *error);
    /** FLINCH_IN_USE while an object has the shape. */
    flinch_status (*remove_shape)(void *context, uint32_t shape);
    /** Its id is as a box's, and it counts as one toward the engine's `max_boxes`. */
    flinch_status (*add_object)(void *context, const flinch_object_def *def, uint32_t *id,
                                flinch_error *error);
    flinch_status (*read_object)(void *context, uint32_t id, flinch_body_state *state);
    /** Moves, throws or steers an object, and wakes whatever rested on it. */
    flinch_status (*write_object)(void *context, uint32_t id, const flinch_body_state *state);
    uint64_t reserved[4];
} flinch_physics;

#ifdef __cplusplus
}
#endif
#endif
