/* Telling a jump, such as a cut, a snap turn, a teleport or the wrap of a travelling loop, from a motion. */
#ifndef FLINCH_RAGDOLL_JUMPS_H
#define FLINCH_RAGDOLL_JUMPS_H

#include "base/maths.h"

/* What a person's limb can gain between two poses: at once, as at a key, and then for each second. */
#define SUDDEN_SPEED 2.0f            /* m/s */
#define TOP_ACCELERATION 60.0f       /* m/s^2 */
#define SUDDEN_SPIN 6.0f             /* rad/s */
#define TOP_SPIN_ACCELERATION 240.0f /* rad/s^2 */

/* Over 1 if a body cannot gain this velocity or spin in `seconds`. */
static inline float abruptness(vec3 velocity, vec3 spin, float seconds, float pace) {
    return max_f(v3_length(velocity) / (SUDDEN_SPEED * pace + TOP_ACCELERATION * seconds),
                 v3_length(spin) * pace / (SUDDEN_SPIN + TOP_SPIN_ACCELERATION * seconds / pace));
}

#endif
