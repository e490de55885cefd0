/* Putting an animation that was made for flat ground on the real one, in a stagger or a get-up: the fit to
 * the ground (footing.c), and feet that do not slide (planting.c). */
#ifndef FLINCH_RAGDOLL_FOOTING_H
#define FLINCH_RAGDOLL_FOOTING_H

#include "flinch/player.h"
#include "ragdoll/placed_rig.h"
#include "scenery/scenery.h"

typedef struct footing_state {
    flinch_instance instance; /* of the stagger or the get-up */
    float warp;               /* turns the stagger's travel to follow the blow */
    float weight;             /* of the ground's shape */
    vec3 tilt;                /* in model space: the normal of the ground that it walks on, less up */
    bool active;
    bool tracking; /* the feet's `ends` are from the last pose */
} footing_state;

/* In physics space. */
typedef struct foot_state {
    dvec3 ends[2]; /* where the animation last had the heel and the toe */
    vec3 offset;   /* level, from the animation's foot to the shown one */
    float step;    /* how far through a step of its own it is; 0 with none */
} foot_state;

typedef struct footing_job {
    placed_rig placed;
    bool rising;
    bool lasting;         /* the game wants its feet planted, whatever it does */
    bool resting;         /* and it is going nowhere */
    bool feet_drag;       /* as a lying body's do, and those of one that the game is moving along */
    float risen;          /* from 0, in a get-up, to 1 soon after it and at any other time */
    vec3 ground_velocity; /* in physics space */

    footing_state *state;
    foot_state *feet; /* one for each leg */
    float *ground;    /* its height under each body, in model space */
} footing_job;

/* Moves each body's ground by `share` toward what is under it now. Standing, only the feet feel for it;
 * with no scenery, it is level. */
void flinch_footing_feel(const footing_job *job, const scenery *around, float share);
/* Fades the footing in while it is `wanted`, and out after that; false once it is over. */
bool flinch_footing_advance(const footing_job *job, bool wanted, float dt);
void flinch_footing_fit(const footing_job *job, body_pose *pose);

/* Plants the feet where they are shown. */
void flinch_planting_begin(const footing_job *job);
/* Keeps planted feet where they are, and steps when the animation has left them behind. `joints` give the
 * bend of the toes. */
void flinch_planting_apply(const footing_job *job, body_pose *pose, const mat3x4 *joints, float dt);
bool flinch_planting_settled(const footing_job *job);

#endif
