/* What a humanoid's clips show of it, where its rest pose does not. */
#ifndef FLINCH_RETARGET_HABITS_H
#define FLINCH_RETARGET_HABITS_H

#include "retarget/humanoid.h"

/* The axis about which a limb bends, as each of its bones has it at rest. */
typedef struct limb_hinge {
    float bend; /* the sine of the angle at which it was seen; 0 if it never bends */
    vec3 in_upper, in_lower;
} limb_hinge;

typedef struct habits {
    limb_hinge elbows[2], knees[2];
    bool stands;                  /* at some time, on an upright shin */
    float ankle_level, toe_level; /* as it stands, in body space */
    float lowest_ankle;           /* in the model space of its clips; at most 0 */
} habits;

habits flinch_habits_watch(const humanoid *self);
/* A direction that is fixed in `carrier`, as `joint` usually has it. Both are as at rest. */
vec3 flinch_usual_direction(const humanoid *self, int32_t joint, int32_t carrier, vec3 direction);
/* Whether a fair share of the clips' frames have the back along `up`. */
bool flinch_clips_stand_along(const humanoid *self, vec3 up);

#endif
