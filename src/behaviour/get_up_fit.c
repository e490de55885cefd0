/* How a get-up's first pose is laid over a lying body. */
#include "behaviour/get_up_choice.h"
#include "ragdoll/legs.h"

#define TRUNK_WEIGHT 6.0f
#define PROPPED_HEIGHT 0.16f /* of the torso over the lowest body, as a fraction of the height */
#define PROPPED_TILT 0.45f   /* a cosine */

static vec3 center_from_pelvis(const flinch_rig *rig, const body_pose *pose, int32_t body) {
    return v3_sub(body_point(pose->body[body], body_center(&rig->bodies[body].shape)),
                  pose->body[0].position);
}

/* The yaw that brings `clip` nearest to `lying`, by the mass-weighted squares of the bodies' distances, and
 * what is left of them. Each body's forward axis counts too, which tells a back from a face, and gives an
 * upright body a heading. */
static float fit_bodies(const flinch_rig *rig, const body_pose *clip, const body_pose *lying, float *yaw) {
    float along = 0, across = 0, squares = 0;
    vec3 forward = v3_scale(rig->info.forward, 0.1f * rig->info.height);
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        vec3 pairs[2][2] = {
            {center_from_pelvis(rig, clip, b), center_from_pelvis(rig, lying, b)},
            {quat_rotate(clip->body[b].rotation, forward), quat_rotate(lying->body[b].rotation, forward)}};
        /* Legs that are folded over the head must not turn the trunk end for end. */
        bool in_trunk =
            has_body(rig->bodies[b].below, rig->torso_body) || b == rig->role_bodies[FLINCH_ROLE_HEAD];
        float mass = rig->bodies[b].shape.mass * (in_trunk ? TRUNK_WEIGHT : 1);
        for (int32_t i = 0; i < 2; i++) {
            vec3 from = pairs[i][0], to = pairs[i][1];
            along += mass * (from.x * to.x + from.z * to.z);
            across += mass * (from.z * to.x - from.x * to.z);
            squares += mass * (v3_dot(from, from) + v3_dot(to, to) - 2 * from.y * to.y);
        }
    }
    float higher = clip->body[0].position.y - lying->body[0].position.y;
    squares += TRUNK_WEIGHT * rig->info.mass * higher * higher;
    *yaw = atan2_f(across, along);
    return squares - 2 * sqrtf(along * along + across * across);
}

/* The way that what is forward at rest lies, by its trunk, neck and tail. */
static vec3 length_of(const flinch_rig *rig, const body_pose *pose) {
    vec3 middle = flinch_centre_of_mass(rig, pose), sum = v3(0, 0, 0);
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        const rig_body *body = &rig->bodies[b];
        flinch_limb_kind kind = limb_kind_of(rig, b);
        if (kind != FLINCH_LIMB_NONE && rig->creature.leg_count)
            continue;
        float ahead = v3_dot(v3_sub(v3_add(body->origin, body_center(&body->shape)), rig->creature.centre),
                             rig->info.forward);
        vec3 out = v3_sub(body_point(pose->body[b], body_center(&body->shape)), middle);
        vec3 own = v3_scale(quat_rotate(pose->body[b].rotation, rig->info.forward), rig->creature.gyration);
        sum = v3_along(sum,
                       rig->creature.leg_count
                           ? own
                           : v3_along(v3_scale(own, 0.1f * rig->creature.gyration), out, ahead),
                       body->shape.mass);
    }
    return v3_unit_or(sum, rig->info.forward);
}

/* A creature on its back has its left on the right, so only its length tells its heading. One that is on its
 * nose or its rump goes by its back. */
static vec3 heading_of(const flinch_rig *rig, const body_pose *pose) {
    vec3 length = length_of(rig, pose), back = quat_rotate(pose->body[rig->torso_body].rotation, MODEL_UP);
    return v3_flatten(v3_along(length, back, -0.3f * length.y * fabsf(length.y)), MODEL_UP);
}

float flinch_get_up_fit_yaw(const flinch_rig *rig, const body_pose *clip, const body_pose *lying,
                            float *yaw) {
    float misfit = fit_bodies(rig, clip, lying, yaw);
    if (!rig->info.humanoid) {
        vec3 from = heading_of(rig, clip), to = heading_of(rig, lying);
        *yaw = atan2_f(v3_cross(from, to).y, v3_dot(from, to));
    }
    return misfit;
}

void flinch_get_up_fit_roll(const flinch_rig *rig, const body_pose *lying, get_up_choice *choice) {
    bool upright = rig->info.humanoid;
    quat from = lying->body[0].rotation,
         to = quat_mul(quat_about(MODEL_UP, choice->yaw), choice->first.body[0].rotation);
    vec3 turn = quat_log(quat_mul(to, quat_inverse(from)));
    vec3 length = v3_flatten(upright ? quat_rotate(from, MODEL_UP) : length_of(rig, lying), MODEL_UP);
    float angle = v3_dot(turn, length);
    choice->roll = quat_rotate(quat_inverse(from), turn);
    choice->rolled = fabsf(angle);
    choice->anchor = upright ? choice->first.body[0].position : flinch_centre_of_mass(rig, &choice->first);
    /* As a log goes, so that what touches the ground does not slide. */
    choice->place = v3_along(upright ? lying->body[0].position : flinch_centre_of_mass(rig, lying),
                             v3_cross(length, MODEL_UP), angle * rig->bodies[rig->torso_body].shape.radius);
}

bool flinch_is_propped_up(const flinch_rig *rig, const body_pose *pose) {
    float lowest = 0;
    for (int32_t b = 0; b < rig->info.body_count; b++)
        lowest = min_f(lowest, center_from_pelvis(rig, pose, b).y);
    vec3 torso = center_from_pelvis(rig, pose, rig->torso_body);
    vec3 knees = v3(0, 0, 0);
    for (int32_t i = 0; i < rig->leg_count; i++)
        knees = v3_add(knees, v3_sub(pose->body[rig->limbs[i].lower].position, pose->body[0].position));
    if (v3_dot(knees, torso) > 0.5f * v3_length(knees) * v3_length(torso))
        return true; /* it is doubled over its legs */
    /* Legs that hang over an edge prop nothing up. */
    lowest = max_f(lowest, -pose->body[0].position.y);
    return torso.y - lowest > PROPPED_HEIGHT * rig->info.height &&
           (torso.y > PROPPED_TILT * v3_length(torso) ||
            pose->body[0].position.y > PROPPED_HEIGHT * rig->info.height);
}
