/* What the behaviours of a living fall have in common: which way it goes, and how hard it is fought. */
#ifndef FLINCH_BEHAVIOUR_BRACING_H
#define FLINCH_BEHAVIOUR_BRACING_H

#include "behaviour/behaviour.h"
#include "behaviour/tuning.h"

typedef struct bracing {
    const flinch_rig *rig;
    intent *wanted;
    vec3 toward_ground; /* in the torso's frame, across its spine */
    float bias;         /* how far its left limbs lead its right ones, of their own accord */
    float backward;     /* 1 for a fall on the back, 0 for one on the face */
    float given;        /* how far the limbs have given since the landing, from 0 to 1 */
    float trailing;     /* how far a hard blow still leaves the limbs behind, from 0 to 1 */
    float top_heavy;    /* 0 with a realistic head, and toward 1 with a cartoon's */
    float tension, torque_scale;
} bracing;

/* How much of its tension a fall has left, from 1 to 0, `landed` seconds after it met the ground. */
float flinch_bracing_tension(float landed, float pace);
/* The weight of its head on its neck, over the most that a realistic person has; 1 or more. */
float flinch_bracing_burden(const flinch_rig *rig);
bracing flinch_bracing_begin(const flinch_rig *rig, const senses *sensed, intent *wanted);

static inline joint_strength scaled(joint_strength strength, float share) {
    return (joint_strength){strength.frequency, strength.torque * share};
}

/* The share of their strength that the legs have left. */
static inline float legs_left(const bracing *fall) {
    return 1 - 0.95f * fall->given;
}

/* Asks for a body's rotation on its parent. The root body and FLINCH_NONE are passed over. */
void flinch_bracing_turn(const bracing *fall, int32_t body, quat goal, joint_strength strength);
/* Points the upper bone along `direction`, in its parent's frame, and bends the limb to `bend` from straight.
 */
void flinch_bracing_pose_limb(const bracing *fall, const rig_limb *limb, vec3 direction, float bend,
                              joint_strength upper, joint_strength lower);
/* No one falls evenly: how far this limb leads its twin, from -1 to 1. */
float flinch_bracing_lead(const bracing *fall, const rig_limb *limb);

#endif
