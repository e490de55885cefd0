/* What one behaviour asks of the body. It does not say who asks, or why. */
#ifndef FLINCH_RAGDOLL_INTENT_H
#define FLINCH_RAGDOLL_INTENT_H

#include "ragdoll/body_pose.h"

/* What one joint's motor does, in model space. */
typedef struct muscle {
    quat goal;       /* the body's rotation on its parent */
    float frequency; /* in Hz, of all that the joint turns, for a 1.8 m human; 0 is limp */
    float damping_ratio;
    float max_torque; /* in N m */
} muscle;

typedef struct intent {
    body_set bodies; /* only these have their `muscles` set */
    float share;     /* how far their goals go from what was asked with less priority, 0 to 1 */
    muscle muscles[FLINCH_MAX_BODIES];
} intent;

#endif
