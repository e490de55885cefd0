/* A profile's bodies are in the axes of a rest pose, and do not say of which. Those that were stored before
 * the loader mended rigs are of the pose that the file was saved in: it shows in how the limbs lie. */
#include "rigging/bodies.h"

#define CLEARLY_BETTER 0.05f /* in a sum of cosines: one limb that is 18 degrees out */

/* From the saved rest to the rig's. */
static quat turn_of(const body_plan *plan, int32_t body) {
    const flinch_skeleton *saved = plan->rig->saved_skeleton;
    int32_t joint = plan->rig->bodies[body].joint,
            source = flinch_skeleton_find(saved, plan->body->names[joint]);
    if (source < 0)
        return quat_identity();
    mat3x4 back = mat_inverse(&flinch_skeleton_rest_matrices(saved)[source]);
    mat3x4 change = mat_mul(&plan->body->rest[joint], &back);
    return mat_rotation(&change);
}

/* How much nearer to their bones the limbs lie once they are turned. */
static float gain_of_turning(const body_plan *plan) {
    float gain = 0;
    for (int32_t b = 0; b < plan->rig->info.body_count; b++) {
        const flinch_body_def *given = plan->given[b];
        if (!given || plan->roles[b] <= FLINCH_ROLE_HEAD)
            continue;
        vec3 way = given->has_limit && has_frames(&given->limit)
                       ? quat_rotate(quat_unit(given->limit.child_frame), v3(1, 0, 0))
                   : given->has_capsule ? v3_unit_or(v3_add(given->from, given->to), v3(0, 0, 0))
                                        : v3(0, 0, 0);
        gain +=
            v3_dot(v3_sub(quat_rotate(turn_of(plan, b), way), way), v3_unit_or(plan->bones[b], v3(0, 0, 0)));
    }
    return gain;
}

flinch_status flinch_bodies_mend_given(body_plan *plan, flinch_error *error) {
    if (!plan->rig->saved_skeleton || gain_of_turning(plan) < CLEARLY_BETTER)
        return FLINCH_OK;
    flinch_body_def *defs = ARENA_NEW(plan->body->scratch, flinch_body_def, plan->rig->info.body_count);
    TRY(check_arena(plan->body->scratch, error));
    for (int32_t b = 0; b < plan->rig->info.body_count; b++) {
        if (!plan->given[b])
            continue;
        flinch_body_def *def = &defs[b];
        *def = *plan->given[b];
        plan->given[b] = def;
        quat turn = turn_of(plan, b);
        def->from = quat_rotate(turn, def->from);
        def->to = quat_rotate(turn, def->to);
        if (b == 0 || !has_frames(&def->limit))
            continue;
        def->limit.child_frame = quat_mul(turn, def->limit.child_frame);
        def->limit.parent_frame =
            quat_mul(turn_of(plan, plan->rig->bodies[b].shape.parent), def->limit.parent_frame);
    }
    return FLINCH_OK;
}
