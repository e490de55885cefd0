/* The newly dead lose their strength unevenly, and so each goes down in its own way: onto the knees, round
 * one leg, or back onto the seat. */
#include "behaviour/bracing.h"

typedef struct way_down {
    float hip, knee;  /* degrees, of the leg that goes first */
    float other_leg;  /* how long the other holds, as a share of SLUMP_TIME */
    float bow, twist; /* degrees, of the trunk */
} way_down;

static const way_down ways[] = {{5, 110, 0.05f, 4, 6}, {25, 85, 0.45f, 10, 28}, {45, 85, 0.15f, 6, 14}};

void flinch_behaviour_slump(const flinch_rig *rig, const senses *sensed, intent *wanted) {
    const way_down *way = &ways[(int32_t)((quirk(sensed, 0) + 1) / 2 * 2.999f)];
    float progress = sensed->age / (SLUMP_TIME * sensed->pace), side = quirk(sensed, 1) < 0 ? -1.0f : 1.0f;
    bracing fall = flinch_bracing_begin(rig, sensed, wanted);
    fall.tension = ease(progress / 0.15f) * (1 - ease(progress)) * min_f(rig->profile.tuning.fall_tension, 1);
    wanted->share = ease(progress / 0.15f);
    for (int32_t b = 1; b < rig->info.body_count; b++) {
        vec3 stray = v3_scale(v3(quirk(sensed, 3 * b), quirk(sensed, 3 * b + 1), quirk(sensed, 3 * b + 2)),
                              SLUMP_STRAY);
        flinch_bracing_turn(&fall, b,
                            quat_mul(flinch_body_local(rig, sensed->animated, b).rotation, quat_exp(stray)),
                            scaled(ANY_JOINT_STRENGTH, 0.15f));
    }
    if (!rig->info.humanoid)
        return;
    vec3 left = v3_cross(MODEL_UP, rig->info.forward);
    quat trunk =
        quat_exp(v3_along(v3_scale(left, radians(way->bow)), MODEL_UP, side * radians(way->twist) / 2));
    flinch_bracing_turn(&fall, rig->role_bodies[FLINCH_ROLE_SPINE], trunk, scaled(WAIST_STRENGTH, 0.6f));
    flinch_bracing_turn(&fall, rig->role_bodies[FLINCH_ROLE_CHEST], trunk, scaled(CHEST_STRENGTH, 0.6f));
    /* Going over backward, its legs come out from under it. */
    float sits = ease((fall.backward - 0.5f) / 0.3f);
    for (const rig_limb *leg = rig->limbs; leg < rig->limbs + rig->leg_count; leg++) {
        bool first = v3_dot(leg->outward, left) * side > 0;
        float given = ease((progress - (first ? 0 : way->other_leg)) / 0.35f),
              hip = radians(lerp_f(12, lerp_f(way->hip, 50, sits), given));
        flinch_bracing_pose_limb(
            &fall, leg,
            v3_along(v3_along(v3(0, -cos_f(hip), 0), rig->info.forward, sin_f(hip)), leg->outward, 0.1f),
            radians(lerp_f(25, lerp_f(way->knee, 0.6f * way->knee, sits), given)), scaled(HIP_STRENGTH, 0.6f),
            scaled(KNEE_STRENGTH, 0.4f));
    }
}
