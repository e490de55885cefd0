/* Swings a rig's loose parts. The tip of each is a particle, which is pulled toward where the pose has it and
 * kept out of the bodies; its skin is kept out of the ground. All of it is in model space. */
#ifndef FLINCH_RAGDOLL_SWINGING_H
#define FLINCH_RAGDOLL_SWINGING_H

#include "ragdoll/lifting.h"

typedef struct swing_state {
    vec3 tip, velocity, pivot;
    vec3 lift; /* the turn that takes its skin out of the ground */
    bool live;
} swing_state;

typedef struct swing_job {
    const flinch_rig *rig;
    swing_state *states;
    mat3x4 moved;            /* from the last pose's model space to this one's */
    float dt, scale;         /* the character's */
    float weight;            /* of the springs that are not always on */
    body_set physics;        /* the bodies whose springs are physics's to move */
    vec3 ground;             /* a plane, as in body_lift */
    const body_lift *bodies; /* if not NULL, each has a better one */
    bool stands;             /* then no skin is lifted higher than the pose has it */
    float staggers; /* from 0 to 1: how far the pose is a stagger's, which may crouch into the ground */
} swing_job;

void flinch_swing(const swing_job *job, mat3x4 *joints);

#endif
