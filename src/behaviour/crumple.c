/* Falling, the hips and knees bend, and then give. */
#include "behaviour/bracing.h"

void flinch_behaviour_crumple(const flinch_rig *rig, const senses *sensed, intent *wanted) {
    bracing fall = flinch_bracing_begin(rig, sensed, wanted);
    /* The hips keep a sitting body from folding over its knees. */
    float sitting = ease((quat_rotate(quat_inverse(sensed->torso), MODEL_UP).y - 0.5f) / 0.3f);
    /* Flat on its back, it brings down the legs that the landing has thrown up. */
    float lowering = fall.given * fall.backward * (1 - sitting);
    float hips = max_f(legs_left(&fall), max_f(0.5f * sitting, 0.3f * lowering));
    /* The knees give even before it lands, or a wall at its back would hold it up. */
    float knees = min_f(legs_left(&fall),
                        1 - 0.95f * ease((sensed->age / sensed->pace - KNEES_HOLD_TIME) / LIMBS_GIVE_TIME));
    for (const rig_limb *leg = rig->limbs; leg < rig->limbs + rig->leg_count; leg++) {
        float lead = flinch_bracing_lead(&fall, leg);
        float lift = radians(lerp_f(14, 48 - 36 * lowering, fall.backward) + 12 * lead);
        vec3 thigh =
            v3_along(v3_along(v3(0, -cos_f(lift), 0), rig->info.forward, sin_f(lift)), leg->outward, 0.12f);
        float bend = radians(lerp_f(42, 55, fall.backward) + 14 * lead);
        /* A leg that had buckled already does not push the body up again. */
        float had =
            v3_dot(quat_log(flinch_body_local(rig, sensed->animated, leg->lower).rotation), leg->bend_axis);
        float sound = 1 - 0.85f * ease((had - radians(30)) / radians(30));
        flinch_bracing_pose_limb(
            &fall, leg, thigh, bend,
            scaled(HIP_STRENGTH, hips * lerp_f(sound, 1, fall.backward) * (1 - 0.7f * fall.trailing)),
            scaled(KNEE_STRENGTH, knees * sound));
    }
}
