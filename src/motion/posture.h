/* A posture: one moment of a score, fitted to a physique and to the floor. All in body space. */
#ifndef FLINCH_MOTION_POSTURE_H
#define FLINCH_MOTION_POSTURE_H

#include "motion/physique.h"

typedef struct posture {
    quat turns[MAX_PARTS]; /* from the rest pose */
    vec3 at[MAX_PARTS];
    float flat[2]; /* how far each hand is pressed open, 0 to 1 */
} posture;

/* A score, as one body plays it. */
typedef struct performance {
    const physique *body;
    const score *keys;
    float duration;
    vec3 hand_spots[2][MAX_KEYS]; /* where on the floor each key's wrist is */
} performance;

void flinch_performance_prepare(performance *act, const physique *body, const score *keys, float duration);
void flinch_performance_pose(const performance *act, float time, posture *pose);

/* Where a limb is to end. */
typedef struct limb_goal {
    vec3 at;
    quat turn;      /* of the foot; of the hand, were it flat */
    quat toes_turn;
    float splay;
    float grip; /* how firmly it is on the floor, 0 to 1 */
    float flat; /* how far the hand takes `turn`, and not its forearm's */
} limb_goal;

/* Each poses the limb's parts from the trunk's, keeping them out of the floor. A goal out of reach is pointed at.
 * The leg returns how far its knee would have been under the floor, had it not been swung aside. */
float flinch_posture_reach_leg(const physique *body, const body_limb *leg, const limb_goal *goal, posture *pose);
void flinch_posture_reach_arm(const physique *body, const body_limb *arm, const limb_goal *goal, posture *pose);

/* Where a part's joint is, once its parent is posed. */
static inline vec3 carried_position(const physique *body, const posture *pose, int32_t part, int32_t by) {
    return v3_add(pose->at[by], quat_rotate(pose->turns[by], v3_sub(body->parts[part].rest, body->parts[by].rest)));
}

/* The part's lowest point, from its joint. */
static inline vec3 lowest_flesh(const body_part *part, quat turn) {
    return quat_rotate(turn, hull_support(part, quat_rotate(quat_inverse(turn), v3(0, -1, 0))));
}

/* How far a posed part is under the floor, or 0. */
static inline float sunk_depth(const physique *body, const posture *pose, int32_t part) {
    if (pose->at[part].y > body->parts[part].hull_radius)
        return 0;
    return max_f(-pose->at[part].y - lowest_flesh(&body->parts[part], pose->turns[part]).y, 0);
}

#endif
