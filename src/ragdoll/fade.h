/* Fading from a copy of the shown pose to the animation. */
#ifndef FLINCH_RAGDOLL_FADE_H
#define FLINCH_RAGDOLL_FADE_H

#include "ragdoll/body_pose.h"

typedef struct fade_state {
    body_set bodies; /* none: there is no fade */
    float age, duration;
    float roll; /* from 0 to 1: how far the root's turn waits for the limbs to gather, and ends before they do
                 */
    bool from_held; /* the joints that are no body's fade from the slot's held pose */
} fade_state;

typedef struct body_fade {
    body_frame from; /* on its parent */
    vec3 arc;        /* the turn from there to the animation, as last taken */
} body_fade;

/* Copies each body's place in `joints`, to fade from. */
void flinch_fade_capture(const flinch_rig *rig, const mat3x4 *joints, body_fade *bodies);
/* How much of the copy still shows, from 1 to 0. */
float flinch_fade_weight(const fade_state *fade);
void flinch_fade_apply(const flinch_rig *rig, const fade_state *fade, body_fade *bodies, body_pose *pose);

/* ---- uncoiling.c ---- */

/* The fade of a whole body that has no legs. The first body's `arc` holds the mean of the turns. */
void flinch_fade_uncoil(const flinch_rig *rig, float progress, body_fade *bodies, body_pose *pose);

/* From 0 to 1 as the fade goes, but slow to start: a creature picks up its feet before it moves them. */
static inline float fade_after_wait(const fade_state *fade) {
    float through = fade->age / fade->duration;
    return 1.1f * through * through / (through + 0.1f);
}

#endif
