#include "ragdoll/ik.h"

#define STRAIGHT_SOFTNESS 0.04f
#define TIGHTEST_SINE 0.42f /* of 155 degrees; folded further, a limb has no direction to be swung by */

void flinch_limb_reach(const flinch_rig *rig, body_pose *pose, const rig_limb *limb, vec3 shift) {
    if (v3_dot(shift, shift) < 1e-12f)
        return;
    vec3 tip = body_point(pose->body[limb->lower], limb->tip);
    body_frame end = limb_end_frame(pose, limb);
    vec3 loose = loose_gap(rig, v3_sub(end.position, tip));
    tip = v3_sub(end.position, loose);
    vec3 root = pose->body[limb->upper].position;
    vec3 upper = v3_sub(pose->body[limb->lower].position, root);
    vec3 lower = v3_sub(tip, pose->body[limb->lower].position);
    vec3 wanted = v3_sub(v3_add(tip, shift), root);

    /* Only the parts across the hinge change the span as it turns. */
    vec3 hinge = quat_rotate(pose->body[limb->lower].rotation, limb->bend_axis);
    vec3 upper_across = v3_flatten(upper, hinge), lower_across = v3_flatten(lower, hinge);
    float product = v3_length(upper_across) * v3_length(lower_across);
    if (product < 1e-12f)
        return;
    float bend =
        atan2_f(v3_dot(v3_cross(upper_across, lower_across), hinge), v3_dot(upper_across, lower_across));
    vec3 span = v3_add(upper, lower);
    float stretch = (v3_dot(wanted, wanted) - v3_dot(span, span)) / (2 * product);
    /* The limb comes to straight, and leaves it, gently, or the knee would snap. */
    float room = max_f(1 - cos_f(bend), 1e-6f);
    float softness = max_f(0, STRAIGHT_SOFTNESS - room);
    float cosine = cos_f(bend) + (stretch > 0 ? room * tanh_f(stretch / room)
                                              : stretch * stretch / (stretch - softness - 1e-9f));
    float new_bend =
        clamp_f(acos_f(clamp_f(cosine, -1, 1)), min_f(fabsf(bend), radians(4)), max_f(bend, radians(155)));
    quat bending = quat_about(hinge, new_bend - bend);
    flinch_body_turn(rig, pose, limb->lower, bending);

    span = v3_add(upper, quat_rotate(bending, lower));
    vec3 way = v3_unit_or(span, MODEL_UP);
    quat swing = quat_between(way, v3_unit_or(wanted, way));
    flinch_body_turn(rig, pose, limb->upper, swing);
    if (limb->end < 0)
        return;
    const body_frame *moved = &pose->body[limb->end];
    flinch_body_turn(rig, pose, limb->end, quat_mul(end.rotation, quat_inverse(moved->rotation)));
    flinch_body_shift(rig, pose, limb->end, v3_sub(loose, quat_rotate(quat_mul(swing, bending), loose)));
}

joint_freedom flinch_joint_freedom(const flinch_rig *rig, const body_pose *pose, int32_t body, vec3 turn) {
    for (const rig_limb *limb = rig->limbs; limb < rig->limbs + rig->limb_count; limb++) {
        if (limb->lower != body)
            continue;
        body_frame lower = pose->body[body];
        vec3 hinge = quat_rotate(lower.rotation, limb->bend_axis);
        vec3 upper = v3_unit_or(v3_sub(lower.position, pose->body[limb->upper].position), MODEL_UP);
        vec3 bone = v3_unit_or(quat_rotate(lower.rotation, limb->tip), MODEL_UP);
        float sine = v3_dot(v3_cross(upper, bone), hinge), cosine = v3_dot(upper, bone);
        float room = v3_dot(turn, hinge) < 0 ? (cosine < 0 ? 1 : 2 * sine)
                                             : (cosine > 0 ? 1 : (sine - TIGHTEST_SINE) / 0.35f);
        return (joint_freedom){true, hinge, clamp_f(room, 0, 1)};
    }
    return (joint_freedom){0};
}

static float crouch_to_reach(const body_pose *pose, const rig_limb *leg, vec3 shift) {
    vec3 hip = pose->body[leg->upper].position, knee = pose->body[leg->lower].position,
         ankle = pose->body[leg->end].position;
    float reach = max_f(v3_distance(hip, ankle), 0.99f * (v3_distance(hip, knee) + v3_distance(knee, ankle)));
    vec3 down = v3_sub(hip, v3_add(ankle, shift));
    float drop = sqrtf(max_f(0, reach * reach - down.x * down.x - down.z * down.z));
    /* A leg that lies along the ground gains nothing from it. */
    return (down.y - drop) * ease((down.y / reach - 0.3f) / 0.4f);
}

void flinch_legs_reach(const flinch_rig *rig, body_pose *pose, const vec3 *shifts, float crouch) {
    float lowered = 0;
    for (int32_t i = 0; i < rig->leg_count; i++)
        if (rig->limbs[i].end >= 0)
            lowered = max_f(lowered, min_f(crouch, crouch_to_reach(pose, &rig->limbs[i], shifts[i])));
    flinch_body_shift(rig, pose, 0, v3(0, -lowered, 0));
    for (int32_t i = 0; i < rig->leg_count; i++)
        flinch_limb_reach(rig, pose, &rig->limbs[i], v3_along(shifts[i], MODEL_UP, lowered));
}
