#include "behaviour/bracing.h"

float flinch_bracing_tension(float landed, float pace) {
    return 1 - ease((landed / pace - HOLD_AFTER_LANDING) / FADE_AFTER_LANDING);
}

float flinch_bracing_burden(const flinch_rig *rig) {
    int32_t head = rig->role_bodies[FLINCH_ROLE_HEAD];
    if (head < 0)
        return 1;
    const flinch_physics_body *shape = &rig->bodies[head].shape;
    float moment = shape->mass * v3_length(body_center(shape)) / (rig->info.mass * rig->info.height);
    return clamp_f(moment / USUAL_HEAD_MOMENT, 1, HEAVIEST_HEAD);
}

bracing flinch_bracing_begin(const flinch_rig *rig, const senses *sensed, intent *wanted) {
    /* Upright, the blow says which way it will fall; lying over, gravity does. */
    vec3 down = v3_along(v3(0, -1, 0), sensed->thrown, 0.7f);
    down = v3_flatten(quat_rotate(quat_inverse(sensed->torso), down), MODEL_UP);
    down = v3_scale(down, 1 / max_f(v3_length(down), 0.3f));
    wanted->share = ease(sensed->age / (REACTION_TIME * sensed->pace));
    return (bracing){.rig = rig,
                     .wanted = wanted,
                     .toward_ground = down,
                     .bias = copysignf(0.3f, quirk(sensed, 0)) + 0.4f * quirk(sensed, 0),
                     .backward = ease(0.5f - 0.7f * v3_dot(down, rig->info.forward)),
                     .given = ease(sensed->landed / (LIMBS_GIVE_TIME * sensed->pace)),
                     .trailing = ease(3 * (v3_length(sensed->thrown) - 1)) *
                                 (1 - ease(sensed->age / (TRAIL_TIME * sensed->pace) - 1)),
                     .top_heavy = 1 - 1 / flinch_bracing_burden(rig),
                     .tension = flinch_bracing_tension(sensed->landed, sensed->pace) *
                                rig->profile.tuning.fall_tension,
                     .torque_scale = sensed->mass * sensed->height / (REFERENCE_MASS * REFERENCE_HEIGHT)};
}

void flinch_bracing_turn(const bracing *fall, int32_t body, quat goal, joint_strength strength) {
    if (body <= 0)
        return;
    fall->wanted->bodies |= body_bit(body);
    fall->wanted->muscles[body] = (muscle){goal, strength.frequency * sqrtf(fall->tension), 1,
                                           strength.torque * fall->tension * fall->torque_scale};
}

void flinch_bracing_pose_limb(const bracing *fall, const rig_limb *limb, vec3 direction, float bend,
                              joint_strength upper, joint_strength lower) {
    const rig_body *bodies = fall->rig->bodies;
    vec3 bone = v3_unit_or(v3_sub(bodies[limb->lower].origin, bodies[limb->upper].origin), MODEL_UP);
    vec3 forearm = body_center(&bodies[limb->lower].shape);
    float at_rest = atan2_f(v3_dot(v3_cross(bone, forearm), limb->bend_axis), v3_dot(bone, forearm));
    /* By way of hanging down, so that a T-pose and an A-pose end with the same twist. */
    vec3 down = v3(0, -1, 0);
    flinch_bracing_turn(fall, limb->upper,
                        quat_mul(quat_between(down, v3_unit_or(direction, down)), quat_between(bone, down)),
                        upper);
    flinch_bracing_turn(fall, limb->lower, quat_about(limb->bend_axis, bend - at_rest), lower);
    flinch_bracing_turn(fall, limb->end, quat_identity(),
                        (joint_strength){END_FREQUENCY, END_TORQUE_SHARE * lower.torque});
}

float flinch_bracing_lead(const bracing *fall, const rig_limb *limb) {
    float toward_side = v3_dot(limb->outward, fall->toward_ground);
    return clamp_f(2 * toward_side + (limb->side == FLINCH_SIDE_RIGHT ? -fall->bias : fall->bias), -1, 1);
}
