#include "ragdoll/arm_clearance.h"

#include "ragdoll/ik.h"
#include "ragdoll/lifting.h"
#include "ragdoll/pose_intent.h"

#define ROUNDS 2
#define OUTWARD 0.6f /* of its length: an arm that hangs straight down swings out to its own side */

static skin_touch body_touch(const flinch_rig *rig, const mat3x4 *joints, mat3x4 *skinning, float floor,
                             int32_t body) {
    const rig_body *part = &rig->bodies[body];
    float lowest = min_f(body_place(rig, joints, body, part->shape.from).y,
                         body_place(rig, joints, body, part->shape.to).y);
    if (lowest - part->skin_reach > floor)
        return (skin_touch){0};
    if (rig->info.mesh)
        flinch_mesh_matrices(rig->info.mesh, joints, skinning);
    return flinch_body_touch(rig, body, flinch_body_frame(part, &joints[part->joint]), skinning,
                             v3(0, floor, 0), 0, 0);
}

/* Its gap is 0 if it is clear. */
static skin_touch arm_touch(const flinch_rig *rig, const mat3x4 *joints, mat3x4 *skinning, float floor,
                            const rig_limb *arm) {
    skin_touch forearm = body_touch(rig, joints, skinning, floor, arm->lower), hand = {0};
    if (arm->end >= 0)
        hand = body_touch(rig, joints, skinning, floor, arm->end);
    skin_touch deeper = hand.gap < forearm.gap ? hand : forearm;
    return deeper.gap < 0 ? deeper : (skin_touch){0};
}

void flinch_arms_measure(const flinch_rig *rig, const mat3x4 *joints, mat3x4 *skinning, float floor,
                         float *depths) {
    for (int32_t i = rig->leg_count; i < rig->limb_count; i++)
        depths[i] = -arm_touch(rig, joints, skinning, floor, &rig->limbs[i]).gap;
}

/* About the shoulder, where the lever is longest and the turn least. */
static void swing_out(const flinch_rig *rig, body_pose *pose, const rig_limb *arm, vec3 point, float rise) {
    vec3 lever = v3_sub(point, pose->body[arm->upper].position);
    float least = OUTWARD * max_f(v3_length(lever), 0.01f * extent_of(rig));
    /* One that hangs inward could go either way, and goes less far. */
    vec3 way = v3_limit(v3_scale(v3_flatten(v3_along(lever, arm->outward, least), MODEL_UP), 1 / least), 1);
    float angle = min_f(rise / max_f(v3_dot(lever, way), least), 1);
    flinch_body_turn(rig, pose, arm->upper, quat_exp(v3_scale(v3_cross(way, MODEL_UP), angle)));
}

/* A swing does little for what hangs straight down, so after the first round the elbow bends. */
static void raise_arm(const flinch_rig *rig, mat3x4 *joints, const rig_limb *arm, int32_t round, vec3 point,
                      float rise) {
    body_pose was;
    flinch_bodies_from_joints(rig, joints, &was);
    body_pose raised = was;
    if (round > 0)
        flinch_limb_reach(rig, &raised, arm, v3(0, rise, 0));
    else
        swing_out(rig, &raised, arm, point, rise);
    flinch_bodies_carry_joints(rig, &was, &raised, rig->bodies[arm->upper].below, joints, joints);
}

void flinch_arms_raise(const flinch_rig *rig, mat3x4 *joints, mat3x4 *skinning, float floor,
                       const float *depths) {
    for (int32_t i = rig->leg_count; i < rig->limb_count; i++)
        for (int32_t round = 0; round < ROUNDS; round++) {
            skin_touch found = arm_touch(rig, joints, skinning, floor, &rig->limbs[i]);
            if (found.gap >= -depths[i])
                break;
            raise_arm(rig, joints, &rig->limbs[i], round, found.at, -found.gap - depths[i]);
        }
}
