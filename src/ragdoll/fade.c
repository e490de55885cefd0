#include "ragdoll/fade.h"

void flinch_fade_capture(const flinch_rig *rig, const mat3x4 *joints, body_fade *bodies) {
    body_pose shown;
    flinch_bodies_from_joints(rig, joints, &shown);
    for (int32_t b = 0; b < rig->info.body_count; b++)
        bodies[b] = (body_fade){.from = flinch_body_local(rig, &shown, b)};
}

float flinch_fade_weight(const fade_state *fade) {
    return fade->bodies ? 1 - ease(fade->age / fade->duration) : 0;
}

/* The turn from `from` to `to`, the way round that is nearer to `last`. The short way alone would flip as a
 * moving target passed half a turn. */
static vec3 same_arc(quat from, quat to, vec3 last) {
    vec3 short_way = quat_log(quat_mul(quat_inverse(from), to));
    vec3 long_way = v3_along(short_way, v3_unit_or(short_way, v3(0, 0, 0)), -2 * PI_F);
    return v3_distance(long_way, last) < v3_distance(short_way, last) ? long_way : short_way;
}

/* In a roll the root waits for the limbs, and a creature's legs are folded before it comes down on them. */
static float progress_of(const flinch_rig *rig, const fade_state *fade, int32_t body) {
    float through = rig->creature.leg_count ? fade_after_wait(fade) : fade->age / fade->duration;
    if (body == 0)
        return ease((through - 0.15f * fade->roll) / (1 - 0.3f * fade->roll));
    bool leads = !rig->info.humanoid && limb_kind_of(rig, body) == FLINCH_LIMB_LEG;
    return ease(leads ? through / (1 - 0.55f * fade->roll) : through);
}

void flinch_fade_apply(const flinch_rig *rig, const fade_state *fade, body_fade *bodies, body_pose *pose) {
    if (is_legless(rig) && fade->bodies == every_body(rig)) {
        flinch_fade_uncoil(rig, ease(fade->age / fade->duration), bodies, pose);
        return;
    }
    const body_pose target = *pose;
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        body_fade *body = &bodies[b];
        body_frame local = flinch_body_local(rig, &target, b);
        if (has_body(fade->bodies, b)) {
            float progress = progress_of(rig, fade, b);
            body->arc = same_arc(body->from.rotation, local.rotation, body->arc);
            local.rotation = quat_mul(body->from.rotation, quat_exp(v3_scale(body->arc, progress)));
            local.position = v3_lerp(body->from.position, local.position, progress);
        }
        flinch_body_set_local(rig, pose, b, local);
    }
}
