/* A posture: one moment of some keyframes, fitted to a body and to the floor. All in body space. */
#ifndef FLINCH_MOTION_POSTURE_H
#define FLINCH_MOTION_POSTURE_H

#include "motion/proportions.h"

#define CLOSE_ENOUGH 2e-4f /* metres on the reference body: where the solvers stop */

typedef struct posture {
    quat turns[MAX_PARTS]; /* from the rest pose */
    vec3 at[MAX_PARTS];
    float flat[2]; /* how far each hand is pressed open, 0 to 1 */
} posture;

/* Keyframes, retargeted to one body. */
typedef struct retarget {
    const proportions *body;
    const keyframes *keys;
    float duration;
    bool uses_floor;              /* whether a hand is ever on it */
    vec3 hand_spots[2][MAX_KEYS]; /* where on the floor each key's wrist is */
} retarget;

void flinch_retarget_prepare(retarget *fit, const proportions *body, const keyframes *keys, float duration);
void flinch_retarget_pose(const retarget *fit, float time, posture *pose);

/* Takes any jerks out of a run of postures, 30 a second. */
void flinch_posture_steady(const proportions *body, posture *frames, int32_t count);

typedef struct foot_goal {
    vec3 ankle;
    quat turn;       /* when it is not loose */
    float toes_bend; /* upward */
    float gap;       /* to keep under it */
    float splay, loose;
} foot_goal;

typedef struct hand_goal {
    vec3 wrist;
    quat turn;  /* when it is flat */
    float flat; /* how far it takes `turn`, and not its forearm's */
    float grip; /* how firmly it is on the floor, 0 to 1 */
    float splay;
} hand_goal;

/* Each poses a limb from the trunk, with its end above the floor. A goal out of reach is pointed at.
 * An elbow swings clear of the floor. A leg returns how far the hips must rise to make room for it. */
float flinch_posture_reach_leg(const proportions *body, const body_limb *leg, const foot_goal *goal,
                               posture *pose);
void flinch_posture_reach_arm(const proportions *body, int32_t side, const hand_goal *goal, posture *pose);

/* Where a part's joint is, once its parent is posed. */
static inline vec3 carried_position(const proportions *body, const posture *pose, int32_t part, int32_t by) {
    return v3_add(pose->at[by],
                  quat_rotate(pose->turns[by], v3_sub(body->parts[part].rest, body->parts[by].rest)));
}

/* The turn about a pivot that moves a point by about `shift`, as a rotation vector. */
static inline vec3 lever_turn(vec3 pivot, vec3 point, vec3 shift) {
    vec3 lever = v3_sub(point, pivot);
    return v3_scale(v3_cross(lever, shift), 1 / max_f(v3_dot(lever, lever), 1e-12f));
}

/* The part's lowest point, from its joint. */
static inline vec3 lowest_point(const body_part *part, quat turn) {
    return quat_rotate(turn, hull_support(part, quat_rotate(quat_inverse(turn), v3(0, -1, 0))));
}

/* How far a posed part is under a level plane at `height`, or 0. */
static inline float depth_under(const proportions *body, const posture *pose, int32_t part, float height) {
    float above = pose->at[part].y - height;
    if (above > body->parts[part].hull_radius)
        return 0;
    return max_f(-above - lowest_point(&body->parts[part], pose->turns[part]).y, 0);
}

#endif
