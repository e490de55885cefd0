#include "ragdoll/limb.h"

#define STRAIGHT_SOFTNESS 0.04f

bool flinch_limb_find(const flinch_rig *rig, limb_name name, limb *found) {
    static const flinch_role uppers[LIMB_COUNT] = {FLINCH_ROLE_UPPER_LEG_L, FLINCH_ROLE_UPPER_LEG_R,
                                                   FLINCH_ROLE_UPPER_ARM_L, FLINCH_ROLE_UPPER_ARM_R};
    const int32_t *bodies = &rig->role_bodies[uppers[name]];
    *found = (limb){bodies[0], bodies[1], bodies[2]};
    if (!rig->info.humanoid || found->upper < 0 || found->lower < 0 ||
        !has_body(rig->bodies[found->upper].below, found->lower))
        return false;
    if (found->end >= 0 && !has_body(rig->bodies[found->lower].below, found->end))
        found->end = FLINCH_NONE;
    return true;
}

vec3 flinch_limb_bend_axis(const flinch_rig *rig, const limb *chain) {
    const flinch_limit *limit = &rig->bodies[chain->lower].shape.limit;
    float at_rest = quat_log(quat_mul(quat_inverse(limit->parent_frame), limit->child_frame)).z;
    bool bends_up = limit->max - at_rest >= at_rest - limit->min;
    return quat_rotate(limit->child_frame, v3(0, 0, bends_up ? 1.0f : -1.0f));
}

void flinch_limb_reach(const flinch_rig *rig, body_pose *pose, const limb *chain, vec3 shift) {
    if (chain->end < 0 || v3_dot(shift, shift) < 1e-12f)
        return;
    body_frame end = pose->body[chain->end];
    vec3 root = pose->body[chain->upper].position;
    vec3 upper = v3_sub(pose->body[chain->lower].position, root);
    vec3 lower = v3_sub(end.position, pose->body[chain->lower].position);
    vec3 wanted = v3_sub(v3_add(end.position, shift), root);

    /* Only the parts across the hinge change the span as it turns. */
    vec3 hinge = quat_rotate(pose->body[chain->lower].rotation, flinch_limb_bend_axis(rig, chain));
    vec3 upper_across = v3_flatten(upper, hinge), lower_across = v3_flatten(lower, hinge);
    float product = v3_length(upper_across) * v3_length(lower_across);
    if (product < 1e-12f)
        return;
    float bend =
        atan2f(v3_dot(v3_cross(upper_across, lower_across), hinge), v3_dot(upper_across, lower_across));
    vec3 span = v3_add(upper, lower);
    float stretch = (v3_dot(wanted, wanted) - v3_dot(span, span)) / (2 * product);
    /* The limb comes to straight, and leaves it, gently, or the knee would snap. */
    float room = max_f(1 - cosf(bend), 1e-6f);
    float softness = max_f(0, STRAIGHT_SOFTNESS - room);
    float cosine = cosf(bend) + (stretch > 0 ? room * tanhf(stretch / room)
                                             : stretch * stretch / (stretch - softness - 1e-9f));
    float new_bend =
        clamp_f(acosf(clamp_f(cosine, -1, 1)), min_f(fabsf(bend), radians(4)), max_f(bend, radians(155)));
    flinch_body_turn(rig, pose, chain->lower, quat_about(hinge, new_bend - bend));

    span = v3_unit_or(v3_sub(pose->body[chain->end].position, root), MODEL_UP);
    flinch_body_turn(rig, pose, chain->upper, quat_between(span, v3_unit_or(wanted, span)));
    flinch_body_turn(rig, pose, chain->end,
                     quat_mul(end.rotation, quat_inverse(pose->body[chain->end].rotation)));
}

static float crouch_to_reach(const body_pose *pose, const limb *leg, vec3 shift) {
    vec3 hip = pose->body[leg->upper].position, knee = pose->body[leg->lower].position,
         ankle = pose->body[leg->end].position;
    float reach = max_f(v3_distance(hip, ankle), 0.99f * (v3_distance(hip, knee) + v3_distance(knee, ankle)));
    vec3 down = v3_sub(hip, v3_add(ankle, shift));
    float drop = sqrtf(max_f(0, reach * reach - down.x * down.x - down.z * down.z));
    /* A leg that lies along the ground gains nothing from it. */
    return (down.y - drop) * ease((down.y / reach - 0.3f) / 0.4f);
}

void flinch_legs_reach(const flinch_rig *rig, body_pose *pose, const vec3 shifts[2], float crouch) {
    limb legs[2];
    float lowered = 0;
    for (int32_t i = 0; i < 2; i++) {
        if (!flinch_limb_find(rig, (limb_name)i, &legs[i]) || legs[i].end < 0)
            return;
        lowered = max_f(lowered, min_f(crouch, crouch_to_reach(pose, &legs[i], shifts[i])));
    }
    flinch_body_shift(rig, pose, 0, v3(0, -lowered, 0));
    for (int32_t i = 0; i < 2; i++)
        flinch_limb_reach(rig, pose, &legs[i], v3_along(shifts[i], MODEL_UP, lowered));
}
