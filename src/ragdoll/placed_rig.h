/* A rig as one character shows it: all that the code below src/character may know of a character. */
#ifndef FLINCH_RAGDOLL_PLACED_RIG_H
#define FLINCH_RAGDOLL_PLACED_RIG_H

#include "ragdoll/body_pose.h"
#include "ragdoll/root_frame.h"

typedef struct placed_rig {
    const flinch_rig *rig;
    const mat3x4 *joints, *skinning; /* as last shown, in model space */
    root_frame root;
    vec3 up;            /* the world's */
    float height, mass; /* scaled, in metres and kilograms */
    float pace;         /* speeds and times under gravity grow with this, from those of a 1.8 m human */
} placed_rig;

static inline body_frame shown_frame(const placed_rig *placed, int32_t body) {
    const rig_body *rest = &placed->rig->bodies[body];
    return flinch_body_frame(rest, &placed->joints[rest->joint]);
}

#endif
