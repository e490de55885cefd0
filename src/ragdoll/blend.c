#include "ragdoll/blend.h"

#include <assert.h>

/* Rotations on the parent are blended, and the animation's offsets kept, so that no bone stretches and no
 * limb trails its parent. */
void flinch_blend_joints(const blend_job *job, mat3x4 *shown) {
    const flinch_rig *rig = job->rig;
    body_pose blended;
    body_set moved = 0;
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        float weight = has_body(job->simulated, b) ? shown_weight(job->sets, job->weights, b) : 0;
        assert(weight >= 0 && weight <= 1);
        body_frame local = flinch_body_local(rig, job->animated, b);
        if (weight > 0) {
            moved |= rig->bodies[b].below;
            body_frame pushed = flinch_body_local(rig, job->physical, b);
            local.rotation =
                weight < 1 ? quat_slerp(local.rotation, pushed.rotation, weight) : pushed.rotation;
            vec3 anchor = rig->bodies[b].shape.anchor;
            if (b == 0)
                local.position = v3_lerp(local.position, pushed.position, weight);
            else if (rig->bodies[b].below == body_bit(b) &&
                     v3_length(loose_gap(rig, v3_sub(local.position, anchor))) > 0)
                local.position = v3_lerp(local.position, anchor, weight * job->joined);
        }
        flinch_body_set_local(rig, &blended, b, local);
    }
    flinch_bodies_carry_joints(rig, job->animated, &blended, moved, job->animated_joints, shown);
}
