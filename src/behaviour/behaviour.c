#include "behaviour/behaviour.h"

#include "ragdoll/motors.h"

#define TABLE_ROW(name, phases) {phases, flinch_behaviour_##name},

static const struct {
    phase_set phases;
    behaviour_function *decide;
} behaviours[] = {BEHAVIOURS(TABLE_ROW)};

void flinch_behaviours_pose(const flinch_rig *rig, const upright_senses *sensed, pose_intent *wanted) {
    flinch_pose_intent_clear(rig, wanted);
#define ASK(name) flinch_behaviour_##name(rig, sensed, wanted);
    UPRIGHT_BEHAVIOURS(ASK)
}

bool flinch_behaviours_act_in(phase now) {
    phase_set any = 0;
    for (int32_t i = 0; i < COUNT_OF(behaviours); i++)
        any |= behaviours[i].phases;
    return phase_in(now, any);
}

void flinch_behaviours_run(const flinch_rig *rig, const senses *sensed, muscle *muscles) {
    for (int32_t i = 0; i < COUNT_OF(behaviours); i++) {
        if (!phase_in(sensed->phase, behaviours[i].phases))
            continue;
        intent wanted;
        wanted.bodies = 0;
        wanted.share = 1;
        behaviours[i].decide(rig, sensed, &wanted);
        flinch_motors_merge(&wanted, rig->info.body_count, muscles);
    }
}
