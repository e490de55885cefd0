/* One ragdoll of the pool: its shapes, and its bodies' states on either side of the shown moment. All of it
 * is in physics space. */
#ifndef FLINCH_RAGDOLL_RAGDOLL_H
#define FLINCH_RAGDOLL_RAGDOLL_H

#include "flinch/ragdoll.h"
#include "ragdoll/body_pose.h"
#include "ragdoll/root_frame.h"
#include "solver/box.h"

/* Velocities come from poses at least this far apart, since a closer pair differs mostly by rounding. */
#define SHORTEST_DIFFERENCE 1e-3f

/* What the engine was asked to build. */
typedef struct ragdoll_build {
    uint64_t key; /* of the rig's bodies and the scale; 0 if nothing is built */
    int32_t body_count;
    flinch_physics_body shapes[FLINCH_MAX_BODIES];
    /* The square root of how much more inertia a joint turns than the two bodies that the engine sizes its
     * motor by. */
    float leverage[FLINCH_MAX_BODIES];
} ragdoll_build;

typedef struct dropped_prop {
    int32_t joint;
    bool falls; /* it has left the hand. Until then its box is as the game gave it, about `center`. */
    vec3 center;
    mat3x4 joint_on_box; /* in model space's unit */
    flinch_body_state previous;
    free_box box;
} dropped_prop;

/* Holds no pointers. */
typedef struct ragdoll {
    bool simulating; /* it is in the physics world */
    bool awake;
    bool edited;  /* `current` has changes that the engine has not seen */
    bool stopped; /* by hit-stop: the engine's bodies stand still, and `current` keeps their velocities */
    bool limp;    /* the engine was last told: all simulated, no motors, and `drag` on the trunk's spin */
    float drag;
    float span;                     /* the seconds from `previous` to `current` */
    float guide_age;                /* since the guides were last moved */
    body_set jumped;                /* the guides that jumped then */
    uint64_t orders;                /* a powered ragdoll's key of its motors, or 0 */
    float steady;                   /* the seconds that they have been the same */
    float quiet[FLINCH_MAX_BODIES]; /* by part_top: the time until it reports another impact */
    int32_t dropped_count;
    dropped_prop dropped[FLINCH_MAX_DROPS];
    /* The arrays come last, since only the part of each that is in use is cleared or saved. */
    flinch_body_state previous[FLINCH_MAX_BODIES], current[FLINCH_MAX_BODIES];
    /* The animation at the frame's time, which kinematic bodies follow and motors aim for. The guides'
     * velocities are of their origins. */
    body_pose animated;
    flinch_body_state guides[FLINCH_MAX_BODIES];
} ragdoll;

#define RAGDOLL_SPANS 5

typedef struct byte_span {
    size_t offset, size;
} byte_span;

/* One of the stretches of a ragdoll that this many bodies use. */
static inline byte_span ragdoll_span(int32_t index, int32_t body_count) {
    size_t states = (size_t)body_count * sizeof(flinch_body_state);
    const byte_span spans[RAGDOLL_SPANS] = {
        {0, offsetof(ragdoll, previous)},
        {offsetof(ragdoll, previous), states},
        {offsetof(ragdoll, current), states},
        {offsetof(ragdoll, animated), (size_t)body_count * sizeof(body_frame)},
        {offsetof(ragdoll, guides), states}};
    return spans[index];
}

typedef struct guide_job {
    const flinch_rig *rig;
    root_frame root;
    vec3 root_velocity;
    float pace;
    body_set simulated;
} guide_job;

static inline dvec3 state_center(const flinch_body_state *state, const flinch_physics_body *shape) {
    return dv3_add(state->position, quat_rotate(state->rotation, body_center(shape)));
}

uint64_t flinch_ragdoll_key(const flinch_rig *rig, vec3 scale);
uint64_t flinch_motors_key(const flinch_body_control *controls, int32_t count);
void flinch_ragdoll_shape(const flinch_rig *rig, vec3 scale, ragdoll_build *build);

/* Starts from `states`, whose velocities are of their origins, with physics `lead` seconds ahead of them. */
void flinch_ragdoll_seed(ragdoll *doll, const ragdoll_build *build, const flinch_body_state *states,
                         float lead);
/* Moves the guides to `animated`, `dt` after their last move. A kinematic body whose guide jumps goes with
 * it, and so does all that hangs from it. */
void flinch_ragdoll_guide(ragdoll *doll, const guide_job *job, float dt);
/* The bodies in model space, as they were `lag` seconds before `current`. */
void flinch_ragdoll_pose(const ragdoll *doll, int32_t body_count, const root_frame *root, float lag,
                         body_pose *pose);

/* Makes that moment the current one. */
void flinch_ragdoll_rewind(ragdoll *doll, int32_t body_count, float lag);

/* Adds `impulse` at `point` to the momentum of `bodies`. It is spread by mass from the point outward, only as
 * far as it takes for no body to gain more than `top_speed`, which would tear its joints open. */
void flinch_ragdoll_push(ragdoll *doll, const ragdoll_build *build, body_set bodies, int32_t struck,
                         dvec3 point, vec3 impulse, float top_speed);
/* Swings each limb, and the head, as a trunk that has just gained `velocity` would leave it behind. Its
 * momentum, linear and angular, stays the same. */
void flinch_ragdoll_trail(ragdoll *doll, const ragdoll_build *build, const flinch_rig *rig, vec3 velocity,
                          float top_spin);
/* Sets the whole ragdoll turning about its centre of mass. */
void flinch_ragdoll_spin(ragdoll *doll, const ragdoll_build *build, vec3 spin);

#endif
