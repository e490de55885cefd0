/* One ragdoll of the pool: its shapes, and its bodies' states on either side of the shown moment. All of it
 * is in physics space. */
#ifndef FLINCH_RAGDOLL_RAGDOLL_H
#define FLINCH_RAGDOLL_RAGDOLL_H

#include "ragdoll/body_pose.h"
#include "ragdoll/root_frame.h"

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

/* Holds no pointers. */
typedef struct ragdoll {
    bool simulating; /* it is in the physics world */
    bool awake;
    bool edited; /* `current` has changes that the engine has not seen */
    bool held;   /* by hit-stop: the engine's bodies stand still, and `current` keeps their velocities */
    bool limp;   /* the engine was last told: all simulated, no motors, and `drag` on the trunk's spin */
    float drag;
    float span; /* the seconds from `previous` to `current` */
    flinch_body_state previous[FLINCH_MAX_BODIES], current[FLINCH_MAX_BODIES];
    /* The animation at the frame's time, which kinematic bodies follow and motors aim for. The guides'
     * velocities are of their origins. */
    body_pose animated;
    flinch_body_state guides[FLINCH_MAX_BODIES];
    float guide_age; /* since the guides were last moved */
} ragdoll;

static inline dvec3 state_center(const flinch_body_state *state, const flinch_physics_body *shape) {
    return dv3_add(state->position, quat_rotate(state->rotation, body_center(shape)));
}

uint64_t flinch_ragdoll_key(const flinch_rig *rig, vec3 scale);
void flinch_ragdoll_shape(const flinch_rig *rig, vec3 scale, ragdoll_build *build);

/* Starts from `states`, whose velocities are of their origins, with physics `lead` seconds ahead of them. */
void flinch_ragdoll_seed(ragdoll *doll, const ragdoll_build *build, const flinch_body_state *states,
                         float lead);
/* Moves the guides to `animated`, `dt` after their last move. If that is a leap of over `leap` metres, as in
 * a teleport, and the root body is guided, the ragdoll leaps with it. */
void flinch_ragdoll_guide(ragdoll *doll, const ragdoll_build *build, const root_frame *root, float dt,
                          float leap);
/* The bodies in model space, as they were `lag` seconds before `current`. */
void flinch_ragdoll_pose(const ragdoll *doll, int32_t body_count, const root_frame *root, float lag,
                         body_pose *pose);

/* Makes that moment the current one. */
void flinch_ragdoll_rewind(ragdoll *doll, int32_t body_count, float lag);

/* Adds `impulse` at `point` to the momentum of `bodies`. It is spread by mass from the point outward, only as
 * far as it takes for no body to gain more than `top_speed`, which would tear its joints open. */
void flinch_ragdoll_push(ragdoll *doll, const ragdoll_build *build, body_set bodies, int32_t struck,
                         dvec3 point, vec3 impulse, float top_speed);

#endif
