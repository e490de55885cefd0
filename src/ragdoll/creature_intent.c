/* The pose that comes of what the behaviours ask of a creature on its feet. */
#include "ragdoll/legs.h"
#include "ragdoll/pose_intent.h"

/* Of a leg's length. */
#define LONGEST_REACH 0.97f
#define SINK_SOFTNESS 0.04f
#define DEEPEST_SINK 0.45f /* of the belly's clearance */

/* A leg's own turns are left out: its foot says where it goes. */
static void turn_bodies(const flinch_rig *rig, const pose_intent *wanted, const body_pose *animated,
                        body_pose *pose) {
    quat changes[FLINCH_MAX_BODIES];
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        int32_t parent = rig->bodies[b].shape.parent;
        bool in_leg = rig->creature.leg_count && limb_kind_of(rig, b) == FLINCH_LIMB_LEG;
        quat turn = in_leg ? quat_identity() : quat_from_turn(wanted->turns[b]);
        vec3 at = animated->body[b].position;
        changes[b] = b ? quat_mul(changes[parent], turn) : turn;
        if (b)
            at = v3_add(pose->body[parent].position,
                        quat_rotate(changes[parent], v3_sub(at, animated->body[parent].position)));
        pose->body[b] = (body_frame){quat_mul(changes[b], animated->body[b].rotation), at};
    }
}

/* How far the trunk must come down for the leg to reach. */
static float sink_for(const rig_leg *leg, const body_pose *animated, const body_pose *pose, vec3 target,
                      float room) {
    float had = v3_distance(animated->body[leg->bones[0]].position, leg_tip(animated, leg));
    float longest = max_f(had, LONGEST_REACH * leg->length);
    vec3 down = v3_sub(pose->body[leg->bones[0]].position, target);
    float drop =
        sqrtf(max_f(longest * longest - down.x * down.x - down.z * down.z, 0.2f * longest * longest));
    return soft_positive(down.y - drop, room * SINK_SOFTNESS * leg->length);
}

void flinch_creature_intent_apply(const flinch_rig *rig, const pose_intent *wanted, mat3x4 *joints) {
    assert(is_creature(rig) && v3_finite(wanted->shift));
    const rig_creature *creature = &rig->creature;
    body_pose animated, pose;
    flinch_bodies_from_joints(rig, joints, &animated);
    turn_bodies(rig, wanted, &animated, &pose);
    vec3 drift = v3_sub(flinch_centre_of_mass(rig, &pose), flinch_centre_of_mass(rig, &animated));
    flinch_body_shift(rig, &pose, 0, v3_sub(wanted->shift, drift));

    vec3 targets[MAX_CREATURE_LEGS];
    float sink = 0;
    for (int32_t i = 0; i < creature->leg_count; i++) {
        targets[i] = v3_add(leg_tip(&animated, &creature->legs[i]), wanted->feet[i].shift);
        float own = sink_for(&creature->legs[i], &animated, &pose, targets[i], wanted->knee_room);
        /* Not the greatest, which would jolt the trunk as one leg took over from another. */
        sink += own * own * own * own;
    }
    flinch_body_shift(rig, &pose, 0,
                      v3(0, -min_f(sqrtf(sqrtf(sink)), DEEPEST_SINK * creature->clearance), 0));
    for (int32_t i = 0; i < creature->leg_count; i++) {
        const rig_leg *leg = &creature->legs[i];
        flinch_leg_reach(rig, &pose, leg, targets[i]);
        if (leg->foot >= 0)
            flinch_body_turn(rig, &pose, leg->foot,
                             quat_mul(quat_mul(wanted->feet[i].turn, animated.body[leg->foot].rotation),
                                      quat_inverse(pose.body[leg->foot].rotation)));
    }
    flinch_bodies_carry_joints(rig, &animated, &pose, every_body(rig), joints, joints);
}
