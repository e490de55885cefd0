#include "ragdoll/body_pose.h"

body_frame flinch_body_frame(const rig_body *body, const mat3x4 *joint) {
    mat3x4 frame = mat_mul(joint, &body->joint_to_body);
    return (body_frame){mat_rotation(&frame), mat_origin(joint)};
}

void flinch_bodies_from_joints(const flinch_rig *rig, const mat3x4 *joints, body_pose *pose) {
    for (int32_t b = 0; b < rig->info.body_count; b++)
        pose->body[b] = flinch_body_frame(&rig->bodies[b], &joints[rig->bodies[b].joint]);
}

body_frame flinch_body_local(const flinch_rig *rig, const body_pose *pose, int32_t body) {
    body_frame own = pose->body[body];
    if (body == 0)
        return own;
    body_frame parent = pose->body[rig->bodies[body].shape.parent];
    quat back = quat_inverse(parent.rotation);
    return (body_frame){quat_mul(back, own.rotation),
                        quat_rotate(back, v3_sub(own.position, parent.position))};
}

void flinch_body_set_local(const flinch_rig *rig, body_pose *pose, int32_t body, body_frame local) {
    if (body == 0) {
        pose->body[0] = local;
        return;
    }
    body_frame parent = pose->body[rig->bodies[body].shape.parent];
    pose->body[body] =
        (body_frame){quat_mul(parent.rotation, local.rotation), body_point(parent, local.position)};
}

void flinch_body_turn(const flinch_rig *rig, body_pose *pose, int32_t body, quat turn) {
    body_frame pivot = {turn, pose->body[body].position};
    for (int32_t b = body; b < rig->info.body_count; b++)
        if (has_body(rig->bodies[body].below, b)) {
            body_frame *frame = &pose->body[b];
            *frame = (body_frame){quat_mul(turn, frame->rotation),
                                  body_point(pivot, v3_sub(frame->position, pivot.position))};
        }
}

void flinch_body_shift(const flinch_rig *rig, body_pose *pose, int32_t body, vec3 shift) {
    for (int32_t b = body; b < rig->info.body_count; b++)
        if (has_body(rig->bodies[body].below, b))
            pose->body[b].position = v3_add(pose->body[b].position, shift);
}

body_set flinch_bodies_with_descendants(const flinch_rig *rig, body_set set) {
    body_set all = 0;
    for (int32_t b = 0; b < rig->info.body_count; b++)
        if (has_body(set, b))
            all |= rig->bodies[b].below;
    return all;
}

void flinch_bodies_carry_joints(const flinch_rig *rig, const body_pose *from, const body_pose *to,
                                body_set moved, const mat3x4 *joints, mat3x4 *result) {
    mat3x4 carries[FLINCH_MAX_BODIES];
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        quat turn = quat_unit(quat_mul(to->body[b].rotation, quat_inverse(from->body[b].rotation)));
        carries[b] = mat_rigid(turn, v3_sub(to->body[b].position, quat_rotate(turn, from->body[b].position)));
    }
    for (int32_t j = 0; j < rig->joint_count; j++) {
        int32_t body = (int32_t)rig->joint_bodies[j];
        result[j] = body >= 0 && has_body(moved, body) ? mat_mul(&carries[body], &joints[j]) : joints[j];
    }
}
