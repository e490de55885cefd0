/* A flinch: the blow sets each joint turning, by the inertia of what it carries, and damped springs bring it
 * back. They are solved exactly, so the frame rate makes no difference. */
#ifndef FLINCH_BEHAVIOUR_RECOIL_H
#define FLINCH_BEHAVIOUR_RECOIL_H

#include "ragdoll/pose_intent.h"

/* In model space's axes. Times are a person's of reference size, and so are lengths. */
typedef struct spring_state {
    vec3 value, rate;
} spring_state;

typedef struct recoil_state {
    float left;        /* seconds until it has died away; 0 with none */
    spring_state hips; /* their shift */
} recoil_state;

typedef struct recoil_blow {
    int32_t body;  /* FLINCH_NONE for a push, which only sways the hips */
    vec3 point;    /* in model space */
    vec3 velocity; /* the impulse for each kilogram */
    float share;   /* of the movement that shows */
    bool sways;    /* false if something else moves the hips along */
} recoil_blow;

/* `turns` has a spring for each body. `joints` are as shown. */
void flinch_recoil_strike(const flinch_rig *rig, const mat3x4 *joints, const recoil_blow *hit,
                          recoil_state *state, spring_state *turns);
void flinch_recoil_advance(const flinch_rig *rig, recoil_state *state, spring_state *turns, float dt);
void flinch_recoil_stop(const flinch_rig *rig, recoil_state *state, spring_state *turns);

#endif
