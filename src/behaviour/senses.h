/* All that a behaviour knows of its character and of the world. Directions are in
 * model space unless they say otherwise. */
#ifndef FLINCH_BEHAVIOUR_SENSES_H
#define FLINCH_BEHAVIOUR_SENSES_H

#include "behaviour/balance.h"
#include "behaviour/clutch.h"
#include "behaviour/phase.h"

/* On its feet, once a pose. */
typedef struct upright_senses {
    const mat3x4 *joints; /* as the animation has them */
    const recoil_state *recoil;
    const spring_state *turns; /* of the recoil, for each body */
    const balance_state *balance;
    const wound_state *wound;
    const balance_foot *paws; /* a creature's feet, while the balance is on */
} upright_senses;

/* Whether the profile leaves the arm to the behaviours. */
static inline bool is_free(const flinch_rig *rig, const rig_limb *arm) {
    return !(arm->side == FLINCH_SIDE_LEFT ? rig->profile.tuning.busy_hand_l
                                           : rig->profile.tuning.busy_hand_r);
}

/* As a ragdoll, once a tick. */
typedef struct senses {
    phase phase;
    float height, mass; /* scaled, in metres and kilograms */
    float pace;         /* speeds and times under gravity grow with this, from those of a 1.8 m human */
    const body_pose *animated;

    /* In a fall. */
    float age;            /* seconds since it began */
    float landed;         /* seconds since the torso met the ground; negative before */
    quat torso;           /* its rotation */
    vec3 thrown;          /* level: the way that the blow sent it */
    float time_to_ground; /* at the rate that it drops */
    uint32_t seed;        /* of this fall */
} senses;

/* One of the things that make this fall unlike another: from -1 to 1, and the same all through it. */
static inline float quirk(const senses *sensed, int32_t which) {
    uint32_t bits = sensed->seed + 0x9e3779b9u * (uint32_t)(which + 1);
    for (int32_t round = 0; round < 2; round++)
        bits = (bits ^ bits >> 16) * 0x45d9f3bu;
    return (float)(bits >> 8) / (1 << 23) - 1;
}

#endif
