/* Falling, any creature holds a little to the pose that it was hit in. */
#include "behaviour/bracing.h"

void flinch_behaviour_tense(const flinch_rig *rig, const senses *sensed, intent *wanted) {
    bracing fall = flinch_bracing_begin(rig, sensed, wanted);
    /* With no better use for its legs, a creature would stand on them. */
    joint_strength strength = scaled(ANY_JOINT_STRENGTH, rig->info.humanoid ? 1 : legs_left(&fall));
    for (int32_t b = 1; b < rig->info.body_count; b++)
        flinch_bracing_turn(&fall, b, flinch_body_local(rig, sensed->animated, b).rotation, strength);
}
