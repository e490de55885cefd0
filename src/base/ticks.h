/* The solvers are stable at 60 Hz, so a longer tick is taken in equal steps. */
#ifndef FLINCH_BASE_TICKS_H
#define FLINCH_BASE_TICKS_H

#include "base/maths.h"

#define LONGEST_TICK 10.0f
#define MAX_BODY_SPEED 1e5f
#define MAX_BODY_SPIN 180.0f /* near half a turn in a step, past which a solver cannot tell the direction */

static inline bool tick_is_valid(float seconds) {
    return seconds >= 0 && seconds <= LONGEST_TICK;
}

/* At least one. The slack keeps a sixtieth that was rounded up from costing two. */
static inline int32_t steps_in(float seconds) {
    return max_i((int32_t)ceilf(seconds * 60 - 0.01f), 1);
}

#endif
