/* Falling, a humanoid curls its back and tucks its head away from the ground. */
#include "behaviour/bracing.h"

void flinch_behaviour_guard(const flinch_rig *rig, const senses *sensed, intent *wanted) {
    if (!rig->info.humanoid)
        return;
    bracing fall = flinch_bracing_begin(rig, sensed, wanted);
    const int32_t *bodies = rig->role_bodies;
    /* A heavy head is tucked in further, and then let down, or it would drop when the neck tired. */
    float heavy = fall.top_heavy, burden = flinch_bracing_burden(rig);
    vec3 away = v3_scale(v3_cross(fall.toward_ground, MODEL_UP),
                         1 - heavy * ease(sensed->landed / (0.7f * sensed->pace)));
    quat curl =
        quat_exp(v3_scale(away, radians(lerp_f(6 + 12 * fall.trailing + 15 * heavy, 20, fall.backward))));
    flinch_bracing_turn(&fall, bodies[FLINCH_ROLE_SPINE], curl, scaled(WAIST_STRENGTH, sqrtf(burden)));
    flinch_bracing_turn(&fall, bodies[FLINCH_ROLE_CHEST], curl, scaled(CHEST_STRENGTH, sqrtf(burden)));
    flinch_bracing_turn(&fall, bodies[FLINCH_ROLE_NECK], curl, scaled(NECK_STRENGTH, burden));
    flinch_bracing_turn(&fall, bodies[FLINCH_ROLE_HEAD], quat_exp(v3_scale(away, radians(36 + 15 * heavy))),
                        scaled(HEAD_STRENGTH, burden));
}
