/* In a long drop the arms circle and the legs pedal, until the ground is near enough to brace for. */
#include "behaviour/bracing.h"

void flinch_behaviour_flail(const flinch_rig *rig, const senses *sensed, intent *wanted) {
    bracing fall = flinch_bracing_begin(rig, sensed, wanted);
    float to_ground = sensed->time_to_ground / sensed->pace;
    wanted->share = ease((sensed->age / sensed->pace - FLAIL_AFTER) / REACTION_TIME) *
                    ease((to_ground - BRACE_BEFORE) / REACTION_TIME);
    if (wanted->share == 0 || sensed->landed >= 0)
        return;
    vec3 forward = rig->info.forward;
    for (int32_t i = 0; i < rig->limb_count; i++) {
        const rig_limb *limb = &rig->limbs[i];
        float angle = 2 * PI_F * FLAIL_RATE * (1 + 0.15f * quirk(sensed, i)) * sensed->age / sensed->pace +
                      PI_F * (float)i;
        float ahead = cos_f(angle), up = sin_f(angle);
        if (limb->kind == LIMB_LEG)
            flinch_bracing_pose_limb(
                &fall, limb,
                v3_along(v3_along(v3(0, -1, 0), forward, 0.5f + 0.6f * ahead), limb->outward, 0.2f),
                radians(55 + 35 * up), HIP_STRENGTH, KNEE_STRENGTH);
        else
            flinch_bracing_pose_limb(
                &fall, limb,
                v3_along(v3_along(limb->outward, forward, 0.3f + 0.8f * ahead), MODEL_UP, 0.2f + 0.8f * up),
                radians(35 + 15 * ahead), SHOULDER_STRENGTH, ELBOW_STRENGTH);
    }
}
