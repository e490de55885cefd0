/* Edits to the target's pose. */
#include "retarget/retargeter.h"

void flinch_made_turn(flinch_retargeter *self, int32_t joint, quat turn) {
    const world_pose *made = &self->made;
    vec3 pivot = made->at[joint];
    for (int32_t j = 0; j < self->target.joint_count; j++)
        if (rides_on(self, j, joint)) {
            made->turns[j] = quat_unit(quat_mul(turn, made->turns[j]));
            made->at[j] = v3_add(pivot, quat_rotate(turn, v3_sub(made->at[j], pivot)));
        }
}

void flinch_made_reach(flinch_retargeter *self, const humanoid_limb *limb, vec3 goal, vec3 bends_to) {
    const world_pose *made = &self->made;
    vec3 root = made->at[limb->upper], upper = v3_sub(made->at[limb->lower], root);
    vec3 lower = v3_sub(made->at[limb->end], made->at[limb->lower]), wanted = v3_sub(goal, root);
    float product = v3_length(upper) * v3_length(lower);
    if (product < 1e-12f)
        return;
    quat end = made->turns[limb->end];
    quat from_reference =
        quat_mul(made->turns[limb->upper], quat_inverse(self->to.to_reference[limb->upper]));
    /* The limb's own hinge keeps the plane steady as it comes to straight. */
    vec3 hinge = v3_cross(v3_unit_or(upper, UP), quat_rotate(from_reference, bends_to));
    vec3 across = v3_scale(v3_cross(upper, lower), 1 / product);
    hinge = v3_unit_or(v3_along(across, hinge, 0.3f * (1 - ease(v3_length(across) / 0.5f))), hinge);

    vec3 upper_across = v3_flatten(upper, hinge), lower_across = v3_flatten(lower, hinge);
    vec3 span = v3_add(upper, lower);
    product = max_f(v3_length(upper_across) * v3_length(lower_across), 1e-12f);
    float bend =
        atan2_f(v3_dot(v3_cross(upper_across, lower_across), hinge), v3_dot(upper_across, lower_across));
    float cosine = cos_f(bend) + (v3_dot(wanted, wanted) - v3_dot(span, span)) / (2 * product);
    flinch_made_turn(self, limb->lower, quat_about(hinge, acos_f(clamp_f(cosine, -1, 1)) - bend));

    span = v3_unit_or(v3_sub(made->at[limb->end], root), UP);
    flinch_made_turn(self, limb->upper, quat_between(span, v3_unit_or(wanted, span)));
    flinch_made_turn(self, limb->end, quat_mul(end, quat_inverse(made->turns[limb->end])));
}
