#include "behaviour/clutch.h"

#include "behaviour/behaviour.h"
#include "behaviour/tuning.h"

#define PALM_GAP 0.02f     /* of the height, from the skin to the wrist */
#define CRAMPED_REACH 0.5f /* of the arm */

static float duration(const flinch_rig *rig) {
    return CLUTCH_DELAY + CLUTCH_REACH + rig->profile.tuning.wound_hold + CLUTCH_RETURN;
}

/* The trunk, the head or a thigh. */
static bool can_be_held(const flinch_rig *rig, int32_t body) {
    for (const rig_limb *limb = rig->limbs; limb < rig->limbs + rig->limb_count; limb++)
        if (has_body(rig->bodies[limb->upper].below, body))
            return limb->kind == LIMB_LEG && body == limb->upper;
    return true;
}

void flinch_wound_open(const flinch_rig *rig, const mat3x4 *joints, int32_t body, vec3 point, vec3 normal,
                       body_set full_hands, wound_state *wound) {
    if (wound->left > 0 || rig->profile.tuning.wound_hold == 0 || !can_be_held(rig, body))
        return;
    body_frame frame = flinch_body_frame(&rig->bodies[body], &joints[rig->bodies[body].joint]);
    quat back = quat_inverse(frame.rotation);
    point = quat_rotate(back, v3_sub(point, frame.position));
    normal = quat_rotate(back, normal);
    vec3 at_rest = v3_add(rig->bodies[body].origin, point), forward = rig->info.forward;
    bool on_the_back = v3_dot(normal, forward) < -0.3f && has_body(rig->bodies[body].below, rig->torso_body);
    const rig_limb *nearest = NULL;
    float least = INFINITY;
    for (const rig_limb *arm = rig->limbs + rig->leg_count; arm < rig->limbs + rig->limb_count; arm++) {
        vec3 shoulder = rig->bodies[arm->upper].origin;
        float way = v3_distance(shoulder, at_rest) / v3_distance(shoulder, arm->rest_tip);
        /* An arm cannot fold to its own ribs, so the other comes across. */
        bool cramped =
            way < CRAMPED_REACH && !on_the_back && rig->bodies[body].height == FLINCH_HEIGHT_MIDDLE;
        float effort = cramped ? 2 - way : way;
        if (is_free(rig, arm) && !(rig->bodies[arm->upper].below & full_hands) && effort < least) {
            nearest = arm;
            least = effort;
        }
    }
    if (!nearest)
        return;
    /* No hand gets to the middle of the back: it goes to the small of it, on its own side. */
    int32_t waist = rig->role_bodies[FLINCH_ROLE_SPINE];
    if (on_the_back && waist >= 0) {
        const flinch_physics_body *shape = &rig->bodies[waist].shape;
        body = waist;
        normal = v3_unit_or(v3_along(nearest->outward, forward, -1), normal);
        point =
            v3_along(nearest_on_segment(v3_scale(nearest->outward, rig->info.height), shape->from, shape->to),
                     normal, shape->radius);
    }
    *wound = (wound_state){duration(rig), body, nearest->upper, point, normal};
}

/* The trunk curls round a wound in its front or its side. */
static void curl(const flinch_rig *rig, const wound_state *wound, float weight, pose_intent *wanted) {
    const int32_t *bodies = rig->role_bodies;
    if (!has_body(rig->bodies[wound->body].below, rig->torso_body))
        return;
    float angle = (wound->body == rig->torso_body ? CHEST_CURL : BELLY_CURL) * weight;
    vec3 turn = v3_scale(v3_cross(MODEL_UP, v3_lerp(wound->normal, rig->info.forward, 0.5f)), angle);
    for (int32_t role = FLINCH_ROLE_SPINE; role <= FLINCH_ROLE_CHEST; role++)
        if (bodies[role] > 0)
            wanted->turns[bodies[role]] = v3_add(wanted->turns[bodies[role]], turn);
    wanted->shift = v3_along(wanted->shift, v3_cross(turn, MODEL_UP), -HIPS_AGAINST_LEAN * rig->gait.size);
}

void flinch_behaviour_clutch(const flinch_rig *rig, const upright_senses *sensed, pose_intent *wanted) {
    const wound_state *wound = sensed->wound;
    float weight =
        ease((duration(rig) - wound->left - CLUTCH_DELAY) / CLUTCH_REACH) * ease(wound->left / CLUTCH_RETURN);
    if (weight == 0 || wound->body < 0)
        return;
    curl(rig, wound, weight, wanted);
    for (int32_t i = rig->leg_count; i < rig->limb_count; i++) {
        const rig_limb *arm = &rig->limbs[i];
        if (arm->upper != wound->arm)
            continue;
        const rig_body *struck = &rig->bodies[wound->body];
        body_frame frame = flinch_body_frame(struck, &sensed->joints[struck->joint]);
        vec3 forward = rig->info.forward, normal = wound->normal;
        /* The fingers lie along the skin: up on the head, down on a thigh, and across the trunk. */
        vec3 along = v3_along(
            v3_along(v3_scale(arm->outward, -1), forward, 0.5f * v3_dot(normal, arm->outward)), MODEL_UP,
            struck->height == FLINCH_HEIGHT_HIGH  ? 1.5f
            : struck->height == FLINCH_HEIGHT_LOW ? -2.0f
                                                  : 0.1f);
        along = v3_unit_or(v3_flatten(along, normal), MODEL_UP);
        float palm = arm->end >= 0 ? v3_length(body_center(&rig->bodies[arm->end].shape)) : 0;
        vec3 wrist = v3_along(v3_along(wound->point, normal, PALM_GAP * rig->info.height), along, -palm);
        /* An arm that reaches down, to the back or a thigh, cannot point its elbow down too. */
        float behind = max_f(-v3_dot(normal, forward), 0);
        vec3 elbow = v3_scale(arm->outward, 0.4f);
        if (struck->height == FLINCH_HEIGHT_HIGH)
            elbow = v3_along(v3_sub(elbow, MODEL_UP), forward, 0.8f);
        else if (struck->height == FLINCH_HEIGHT_LOW)
            elbow = v3_along(elbow, forward, -0.5f);
        else
            elbow =
                v3_along(v3_along(elbow, MODEL_UP, ease(behind / 0.6f) - 1), forward, 0.2f - 0.7f * behind);
        wanted->hands[i] =
            (hand_goal){.weight = weight,
                        .carrier = wound->body,
                        .wrist = body_point(frame, wrist),
                        .detour = quat_rotate(frame.rotation, v3_scale(normal, 0.06f * rig->info.height)),
                        .fingers = quat_rotate(frame.rotation, along),
                        .elbow = elbow};
    }
}
