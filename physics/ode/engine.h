/* The ODE back end keeps all state in plain structs, and makes ODE's bodies and joints anew for each tick.
 * ODE's solver carries nothing from one tick to the next, so nothing is lost, and its result, which depends
 * on the order in which objects were made, repeats after a rollback.
 *
 * ODE mends an error by a speed, which the bodies then keep. That would launch a ragdoll whose starting pose
 * is tangled: past its limits, off its joints or inside itself. So a tick only holds such faults where they
 * are, and a second solve, from rest, eases the bodies' places and leaves their speeds alone. */
#ifndef FLINCH_ODE_ENGINE_H
#define FLINCH_ODE_ENGINE_H

#include "base/joint.h"
#include "base/ticks.h"
#include "convex.h"
#include "flinch/ode.h"
#include "shape.h"

#include <ode/ode.h>

/* Of the capsule, not of Flinch's frame of the body. */
typedef struct part_state {
    dvec3 center, rest_center;
    quat rotation, rest_rotation; /* `rest_` is where it has lain for the ragdoll's still_seconds */
    vec3 velocity, spin;
    float drag, spin_drag;
    joint_state joint;
    vec3 gap; /* how far its joint stands apart, in its parent's space */
    uint8_t simulated, blocks;
    uint16_t fresh; /* until its joint's first tick */
} part_state;

typedef struct part {
    flinch_physics_body def;
    capsule form;
    joint_shape joint;
    part_state now;
    /* For the current tick. */
    dBodyID body; /* NULL while it sleeps */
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
    object_entry *objects;
    dBodyID *object_bodies; /* for the current tick */
    int32_t objects_used;
    shape **shapes; /* by id, less 1; no id is given twice */
    uint32_t shape_count;
} engine;

static inline shape *shape_of(const engine *self, uint32_t id) {
    return id - 1 < self->shape_count ? self->shapes[id - 1] : NULL;
}

/* No point of it is faster. */
static inline float surface_speed(const object_entry *object) {
    return v3_length(object->velocity) + v3_length(object->spin) * v3_length(object->half_size);
}

/* Half of its bounds. */
static inline vec3 object_extent(const object_entry *object) {
    vec3 half = object->half_size, extent = v3(0, 0, 0);
    vec3 spans[] = {v3(half.x, 0, 0), v3(0, half.y, 0), v3(0, 0, half.z)};
    for (int i = 0; i < 3; i++) {
        vec3 span = quat_rotate(object->rotation, spans[i]);
        extent = v3_add(extent, v3_max(span, v3_scale(span, -1)));
    }
    return extent;
}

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
/* Ragdolls and props. */
void flinch_ode_wake_around(engine *self, vec3 low, vec3 high);
/* After a tick: puts the ragdoll to sleep if it has lain still for long enough. */
void flinch_ode_rest(const engine *self, ragdoll *doll, float seconds);

/* objects.c */
flinch_status flinch_ode_add_shape(void *context, const flinch_shape_def *def, uint32_t *id,
                                   flinch_error *error);
flinch_status flinch_ode_remove_shape(void *context, uint32_t id);
flinch_status flinch_ode_add_box(void *context, const flinch_box *box, uint32_t *id);
flinch_status flinch_ode_add_object(void *context, const flinch_object_def *def, uint32_t *id,
                                    flinch_error *error);
flinch_status flinch_ode_remove_object(void *context, uint32_t id);
flinch_status flinch_ode_read_object(void *context, uint32_t id, flinch_body_state *state);
flinch_status flinch_ode_write_object(void *context, uint32_t id, const flinch_body_state *state);
bool flinch_ode_next_mover(void *context, int32_t *cursor, flinch_mover *mover);
void flinch_ode_push(void *context, uint32_t id, dvec3 point, vec3 impulse);
/* The spin that an angular impulse gives. */
vec3 flinch_ode_prop_spin(const engine *self, const object_entry *prop, vec3 moment);

/* pieces.c. ODE has neither sweeps nor distances, which contacts that stop a fast body need. */
typedef struct piece {
    const object_entry *object; /* NULL for the ground */
    const shape *form;          /* NULL for a box with no shape */
    dvec3 corners[3];           /* of a triangle */
} piece;

typedef struct piece_walk {
    piece now;
    moving_box box;
    int32_t node, face, left;
} piece_walk;

typedef struct nearness {
    float distance; /* negative inside */
    vec3 normal;    /* out of the scenery */
    vec3 point;     /* on the segment, from its middle */
} nearness;

typedef struct touching_piece {
    piece what;
    separation near; /* `b` is the piece */
    int32_t probe;   /* of a capsule: 0 for the whole, 1 or 2 for an end. FLINCH_NONE for a prop. */
} touching_piece;

#define MAX_TOUCHING_PIECES 12

typedef struct touching_pieces {
    touching_piece pieces[MAX_TOUCHING_PIECES];
    int32_t count;
} touching_pieces;

static inline bool is_triangle(const piece *what) {
    return what->form && what->form->faces;
}
static inline bool is_behind(const piece *what, dvec3 point) {
    return is_triangle(what) && v3_dot(dv3_sub(point, what->corners[0]), triangle_normal(what->corners)) < 0;
}
static inline float piece_radius(const piece *what) {
    return what->form ? what->form->radius : 0;
}

/* Those of an object, or with NULL of the ground, that a ball may meet as it moves by `travel`. */
piece_walk flinch_ode_pieces(const engine *self, const object_entry *object, dvec3 center, float radius,
                             vec3 travel);
bool flinch_ode_next_piece(piece_walk *walk);
/* It points into `what` or `points`. */
convex flinch_ode_piece_hull(const piece *what, dvec3 points[MAX_HULL_POINTS]);
/* How near a segment comes. */
nearness flinch_ode_nearness(const engine *self, const piece *what, dvec3 middle, vec3 half_axis);
void flinch_ode_object_bounds(const engine *self, const object_entry *object, float seconds, vec3 *low,
                              vec3 *high);
/* Keeps the nearest. It leaves out the edges within a surface, on which a sliding body would catch. */
void flinch_ode_offer(touching_pieces *near, const touching_piece *added);

/* scenery.c */
bool flinch_ode_sweep_mover(void *context, uint32_t id, const flinch_physics_query *query, vec3 travel,
                            flinch_physics_contact *contact);
bool flinch_ode_sweep(void *context, const flinch_physics_query *query, vec3 travel,
                      flinch_physics_contact *contact);
bool flinch_ode_overlaps(void *context, const flinch_physics_query *query);
/* Contacts are made for the speed before the solve, and a joint may then snatch a body through a thin box.
 * This puts back one whose centre has passed into a box since it was at `from`. The boxes have not moved on
 * yet. */
void flinch_ode_undo_tunnelling(const engine *self, part *p, dvec3 from, float seconds);

/* props.c */
/* Made on first use in a tick; NULL for what stands still. */
dBodyID flinch_ode_object_body(engine *self, const object_entry *object, float seconds);
/* Adds those that are awake to the tick, and counts them. */
int32_t flinch_ode_add_props(engine *self, float seconds);
void flinch_ode_move_objects(engine *self, float seconds);
void flinch_ode_wake_props(engine *self, vec3 low, vec3 high);

/* contacts.c */
typedef struct touch {
    dvec3 point;
    vec3 normal; /* toward the first body */
    float gap;
} touch;

void flinch_ode_add_contact(engine *self, dBodyID first, dBodyID second, touch at, float friction,
                            float seconds);
void flinch_ode_gather_moving(engine *self, float seconds);
void flinch_ode_add_contacts(engine *self, ragdoll *const *dolls, int32_t count, float seconds);

/* joints.c */
/* True if the joint is tangled. */
bool flinch_ode_add_joint(engine *self, const part *parent, part *child, float seconds);

/* step.c. The caller holds the lock on ODE. */
flinch_status flinch_ode_tick(engine *self, float seconds);
void flinch_ode_give_mass(dBodyID body, float mass, vec3 inertia);
/* A state's position is here the centre of mass. */
void flinch_ode_place_body(const engine *self, dBodyID body, const flinch_body_state *state);
flinch_body_state flinch_ode_read_body(const engine *self, dBodyID body);

static inline bool bounds_meet(vec3 low_a, vec3 high_a, vec3 low_b, vec3 high_b) {
    return low_a.x <= high_b.x && low_b.x <= high_a.x && low_a.y <= high_b.y && low_b.y <= high_a.y &&
           low_a.z <= high_b.z && low_b.z <= high_a.z;
}

static inline vec3 from_ode(const dReal *v) {
    return v3((float)v[0], (float)v[1], (float)v[2]);
}

#endif
