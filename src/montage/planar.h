/* Rigid moves on the level, in doubles, so that root motion sums alike at any step. */
#ifndef FLINCH_MONTAGE_PLANAR_H
#define FLINCH_MONTAGE_PLANAR_H

#include "base/elementary.h"

#include <stdint.h>

typedef struct planar {
    double x, z, yaw; /* the yaw is not wrapped */
} planar;

/* `first`, then `second` from where that leaves off. */
static inline planar planar_then(planar first, planar second) {
    if (first.yaw == 0)
        return (planar){first.x + second.x, first.z + second.z, second.yaw};
    double sine = sin_d(first.yaw), cosine = cos_d(first.yaw);
    return (planar){first.x + cosine * second.x + sine * second.z,
                    first.z - sine * second.x + cosine * second.z, first.yaw + second.yaw};
}

/* The move that leads from one to the other. */
static inline planar planar_between(planar from, planar to) {
    return planar_then((planar){0, 0, -from.yaw}, (planar){to.x - from.x, to.z - from.z, to.yaw});
}

static inline planar planar_repeat(planar move, uint64_t times) {
    planar sum = {0, 0, 0};
    for (; times; times >>= 1, move = planar_then(move, move))
        if (times & 1)
            sum = planar_then(sum, move);
    return sum;
}

#endif
