/* How a creature's leg folds: all its joints together, from straight at -1, through the pose that it has at
 * 0, to as tight as a joint goes at 1. There is no trigonometry in it. */
#ifndef FLINCH_RIGGING_FOLDING_H
#define FLINCH_RIGGING_FOLDING_H

#include "base/maths.h"
#include "rigging/rig.h"

/* Of half of 155 degrees. */
#define FOLD_SINE 0.9763f
#define FOLD_COSINE 0.2164f

typedef struct folding {
    int32_t count;
    vec3 bones[MAX_LEG_BONES];
    quat to_straight[MAX_LEG_BONES], to_tight[MAX_LEG_BONES]; /* of each bone but the first */
} folding;

/* `hinges` are in the bones' space. */
static inline void folding_prepare(folding *leg, const vec3 *hinges) {
    for (int32_t i = 1; i < leg->count; i++) {
        vec3 upper = v3_unit_or(v3_flatten(leg->bones[i - 1], hinges[i]), v3_perpendicular(hinges[i]));
        vec3 lower = v3_unit_or(v3_flatten(leg->bones[i], hinges[i]), upper),
             axis = v3_scale(hinges[i], FOLD_SINE);
        leg->to_straight[i] = quat_between(lower, upper);
        leg->to_tight[i] = quat_mul(quat_of(axis.x, axis.y, axis.z, FOLD_COSINE), leg->to_straight[i]);
    }
}

/* Each bone's turn at this fold, with the first kept still. Returns the span from the hip to the tip. */
static inline vec3 folding_span(const folding *leg, float fold, quat turns[MAX_LEG_BONES]) {
    vec3 span = leg->bones[0];
    turns[0] = quat_identity();
    for (int32_t i = 1; i < leg->count; i++) {
        quat goal = fold < 0 ? leg->to_straight[i] : leg->to_tight[i];
        float share = fabsf(fold);
        /* Not the short way, for a joint that is bent a little backward. */
        turns[i] = quat_mul(turns[i - 1], quat_unit(quat_of(goal.x * share, goal.y * share, goal.z * share,
                                                            lerp_f(1, goal.w, share))));
        span = v3_add(span, quat_rotate(turns[i], leg->bones[i]));
    }
    return span;
}

#endif
