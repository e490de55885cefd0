/* A hand that goes to a wound. */
#ifndef FLINCH_BEHAVIOUR_CLUTCH_H
#define FLINCH_BEHAVIOUR_CLUTCH_H

#include "ragdoll/pose_intent.h"

typedef struct wound_state {
    float left;         /* seconds until the hand is back; 0 with no wound */
    int32_t body, arm;  /* the struck body, and the upper body of the arm that goes there */
    vec3 point, normal; /* in the struck body's frame */
} wound_state;

/* Notes a wound at `point`, in model space, if it is of a kind to hold and a hand is free for it. */
void flinch_wound_open(const flinch_rig *rig, const mat3x4 *joints, int32_t body, vec3 point, vec3 normal,
                       body_set full_hands, wound_state *wound);

#endif
