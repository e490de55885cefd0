/* What retargeting knows of one humanoid skeleton.
 *
 * Two skeletons meet in a reference pose: a T, with straight limbs, flat feet and palms down. It stands in
 * body space, where +X is left, +Y up and +Z forward. How a joint is turned from that pose means the same on
 * any skeleton, whatever its bone axes and its rest. */
#ifndef FLINCH_RETARGET_HUMANOID_H
#define FLINCH_RETARGET_HUMANOID_H

#include "rigging/upright.h"

#define MAX_CHAIN_JOINTS 16
#define FINGER_COUNT 5
#define THUMB 0

/* From the trunk outward. */
typedef struct joint_chain {
    int32_t joints[MAX_CHAIN_JOINTS];
    int32_t count;
} joint_chain;

/* Any but `upper` and `lower` may be FLINCH_NONE. */
typedef struct humanoid_limb {
    int32_t top; /* where it leaves the trunk: a clavicle, or `upper` itself */
    int32_t upper, lower, end;
    int32_t tip; /* where the lower bone points: `end`, if there is one */
} humanoid_limb;

typedef struct humanoid_side {
    humanoid_limb arm, leg;
    int32_t toe;
    joint_chain fingers[FINGER_COUNT]; /* the thumb first */
} humanoid_side;

typedef struct humanoid {
    const survey *body;
    int32_t roles[FLINCH_ROLE_COUNT];
    joint_chain back, neck; /* between the pelvis and the head */
    humanoid_side sides[2]; /* left, right */
    float leg_length;

    quat *to_reference; /* for each joint, the turn from its rest in model space to the reference */
    quat to_body;       /* from the model space of its clips */
    bool rests_neutral; /* its rest is a pose to model in, not a frame of a clip */
    /* In body space: */
    float floor, ankle_level; /* the second is a standing ankle's height */
    vec3 origin;              /* on the level of y = 0, under the standing hips */
} humanoid;

/* Each joint's turn from its rest, and its place. */
typedef struct world_pose {
    quat *turns;
    vec3 *at;
} world_pose;

void flinch_humanoid_find_parts(humanoid *self, const survey *body, const role_map *roles);

/* These fill in the rest. A character rests standing on its floor; a source of clips need not. */
void flinch_humanoid_measure_character(humanoid *self, vec3 forward);
void flinch_humanoid_measure_source(humanoid *self, const humanoid *character);

static inline vec3 bone_at_rest(const survey *body, int32_t from, int32_t to) {
    return v3_sub(joint_at(body, to), joint_at(body, from));
}

/* The ankle, or as near to it as the leg has a joint. */
static inline int32_t limb_end(const humanoid_limb *limb) {
    return limb->tip != FLINCH_NONE ? limb->tip : limb->lower;
}

static inline int32_t top_of_back(const humanoid *self) {
    return self->back.count ? self->back.joints[self->back.count - 1] : self->roles[FLINCH_ROLE_PELVIS];
}

#endif
