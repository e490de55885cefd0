/* Falling, the arms reach for the ground. */
#include "behaviour/bracing.h"

void flinch_behaviour_reach(const flinch_rig *rig, const senses *sensed, intent *wanted) {
    bracing fall = flinch_bracing_begin(rig, sensed, wanted);
    float left = 1 - 0.78f * fall.given; /* or they push it back up */
    for (const rig_limb *arm = rig->limbs; arm < rig->limbs + rig->limb_count; arm++) {
        if (arm->kind != LIMB_ARM)
            continue;
        /* Falling forward, a big head would land before hands that reached only as high as the chest. */
        vec3 direction =
            v3_along(v3_along(fall.toward_ground, arm->outward, 0.4f), MODEL_UP,
                     -lerp_f(0.3f - 0.8f * fall.top_heavy, 1.1f + 1.4f * fall.top_heavy, fall.backward));
        vec3 behind = v3_along(v3_along(v3_scale(arm->outward, 0.6f), fall.toward_ground, -1), MODEL_UP,
                               0.5f * flinch_bracing_lead(&fall, arm) - 0.7f * (1 - fall.backward));
        direction = v3_lerp(direction, behind, fall.trailing * lerp_f(0.4f, 1, fall.backward));
        float bend = radians(lerp_f(45, 30, fall.backward) - 8 * flinch_bracing_lead(&fall, arm));
        flinch_bracing_pose_limb(&fall, arm, direction, bend, scaled(SHOULDER_STRENGTH, left),
                                 scaled(ELBOW_STRENGTH, left));
    }
}
