/* Two-bone IK for arms and legs, with true hinges, above the floor. */
#include "motion/posture.h"

#define MOST_FOLD 2.7f       /* radians */
#define MOST_STRETCH 0.9995f /* of the limb's length: a hinge is never quite straight */
#define FOREARM_TWIST 0.4f   /* the share of the hand's twist that the forearm takes */
#define CLAVICLE_SWING 0.13f /* the share of the arm's swing that the clavicle takes */
#define ANKLE_DROOP 0.7f     /* radians */
#define SOFT_REACH 0.96f
#define SOFT_RANGE 0.032f
#define LIFTING_PASSES 5

/* The circle on which the knee or elbow can be. */
typedef struct chain {
    vec3 root, along, end, center;
    float radius;
} chain;

static chain chain_to(const body_limb *limb, vec3 root, vec3 goal) {
    float a = limb->upper_length, b = limb->lower_length;
    float shortest = sqrtf(a * a + b * b + 2 * a * b * cos_f(MOST_FOLD));
    float span_length = clamp_f(v3_distance(root, goal), shortest, MOST_STRETCH * (a + b));
    float to_center = (a * a - b * b + span_length * span_length) / (2 * span_length);
    vec3 along = v3_unit_or(v3_sub(goal, root), v3(0, -1, 0));
    return (chain){root, along, v3_along(root, along, span_length), v3_along(root, along, to_center),
                   sqrtf(max_f(a * a - to_center * to_center, 0))};
}

/* `points` is the unit vector from the circle's centre to the knee or elbow. */
static void place_bones(const body_limb *limb, const chain *c, vec3 points, posture *pose) {
    vec3 middle = v3_along(c->center, points, c->radius), hinge = v3_cross(c->along, points);
    vec3 first = v3_scale(v3_sub(middle, c->root), 1 / limb->upper_length);
    vec3 second = v3_scale(v3_sub(c->end, middle), 1 / limb->lower_length);
    quat upper = quat_from_axes(first, hinge, v3_cross(first, hinge));
    quat lower = quat_from_axes(second, hinge, v3_cross(second, hinge));
    pose->turns[limb->upper] = quat_mul(upper, quat_inverse(limb->upper_frame));
    pose->turns[limb->lower] = quat_mul(lower, quat_inverse(limb->lower_frame));
    pose->at[limb->upper] = c->root;
    pose->at[limb->lower] = middle;
    pose->at[limb->end] = c->end;
}

/* How far one end of a bone must rise to lift the skin on its half out of the floor. */
static float rise_needed(const proportions *body, const posture *pose, int32_t bone, int32_t end,
                         int32_t other) {
    const body_part *part = &body->parts[bone];
    if (min_f(pose->at[end].y, (pose->at[end].y + pose->at[other].y) / 2) > part->girth)
        return 0;
    vec3 up = quat_rotate(quat_inverse(pose->turns[bone]), v3(0, 1, 0));
    vec3 pivot = v3_sub(body->parts[other].rest, part->rest);
    vec3 lever = v3_sub(body->parts[end].rest, body->parts[other].rest);
    float rise = 0, scale = 1 / max_f(v3_dot(lever, lever), 1e-12f);
    for (int32_t i = 0; i < part->hull_count; i++) {
        float share = v3_dot(v3_sub(part->hull[i], pivot), lever) * scale;
        if (share > 0.5f)
            rise = max_f(rise, -(pose->at[bone].y + v3_dot(part->hull[i], up)) / min_f(share, 1));
    }
    return rise;
}

/* Swings `points` about the chain until it has risen by `rise`, or nearly as far as it can. */
static vec3 swing_up(const chain *c, vec3 points, float rise, vec3 aside) {
    vec3 top = v3_flatten(v3(0, 1, 0), c->along);
    float range = c->radius * v3_length(top);
    top = v3_unit_or(top, points);
    vec3 level = v3_cross(c->along, top);
    float now = v3_dot(points, top), height = min_f(now + rise / max_f(range, 1e-9f), max_f(now, 0.5f));
    float way = v3_dot(v3_along(points, aside, 0.2f), level);
    return v3_along(v3_scale(top, height), level, copysignf(sqrtf(max_f(1 - height * height, 0)), way));
}

static float middle_depth(const proportions *body, const body_limb *limb, const posture *pose) {
    return max_f(rise_needed(body, pose, limb->upper, limb->lower, limb->upper),
                 rise_needed(body, pose, limb->lower, limb->lower, limb->end));
}

static float end_depth(const proportions *body, const body_limb *limb, const posture *pose, float gap) {
    return max_f(rise_needed(body, pose, limb->lower, limb->end, limb->lower),
                 depth_under(body, pose, limb->end, gap));
}

/* Returns how far the foot is under where it may be. */
static float place_foot(const proportions *body, const body_limb *leg, const foot_goal *goal, posture *pose) {
    quat dangling = quat_mul(pose->turns[leg->lower], quat_about(v3(1, 0, 0), ANKLE_DROOP));
    quat turn = quat_nlerp(goal->turn, dangling, goal->loose);
    pose->turns[leg->end] = turn;
    float depth = end_depth(body, leg, pose, goal->gap);
    if (leg->extra == FLINCH_NONE)
        return depth;
    pose->turns[leg->extra] = quat_mul(turn, quat_about(v3(-1, 0, 0), goal->toes_bend));
    pose->at[leg->extra] = carried_position(body, pose, leg->extra, leg->end);
    return max_f(depth, depth_under(body, pose, leg->extra, goal->gap));
}

/* A foot that passes under the hip needs room, or the knee would have to flip round it. */
static float cramp(const body_limb *leg, vec3 hip, vec3 ankle) {
    vec3 gap = v3_scale(v3_sub(hip, ankle), 1 / limb_length(leg));
    return limb_length(leg) * (0.27f - 1.8f * (gap.x * gap.x + gap.z * gap.z) - gap.y);
}

float flinch_posture_reach_leg(const proportions *body, const body_limb *leg, const foot_goal *goal,
                               posture *pose) {
    vec3 hip = carried_position(body, pose, leg->upper, 0), ankle = goal->ankle;
    float depth = 0;
    float splay_sine = sin_f(goal->splay * leg->outward), splay_cosine = cos_f(goal->splay);
    for (int32_t pass = 0; pass < LIFTING_PASSES; pass++) {
        chain c = chain_to(leg, hip, ankle);
        vec3 points = v3_unit_or(v3_cross(c.along, v3(1, 0, 0)), v3(0, 0, 1));
        place_bones(leg, &c, v3_along(v3_scale(points, splay_cosine), v3_cross(points, c.along), splay_sine),
                    pose);
        depth = place_foot(body, leg, goal, pose);
        if (depth < CLOSE_ENOUGH * body->leg_scale)
            break;
        ankle.y += depth;
    }
    /* The seat gives a little. */
    float seat = rise_needed(body, pose, leg->upper, leg->upper, leg->lower) - 0.007f * body->leg_scale;
    return max_f(max_f(seat, middle_depth(body, leg, pose)), max_f(depth, cramp(leg, hip, ankle)));
}

/* The clavicle follows the arm a little. */
static vec3 place_shoulder(const proportions *body, const body_limb *arm, vec3 wrist, posture *pose) {
    vec3 shoulder = carried_position(body, pose, arm->upper, body->chest);
    if (arm->extra == FLINCH_NONE)
        return shoulder;
    quat chest = pose->turns[body->chest];
    vec3 reach = quat_rotate(quat_inverse(chest), v3_scale(v3_sub(wrist, shoulder), 1 / limb_length(arm)));
    vec3 swing = v3_cross(v3(arm->outward, 0, 0), v3_sub(reach, quat_rotate(arm->upper_frame, v3(1, 0, 0))));
    pose->turns[arm->extra] = quat_mul(chest, quat_exp(v3_scale(swing, CLAVICLE_SWING)));
    pose->at[arm->extra] = carried_position(body, pose, arm->extra, body->chest);
    return carried_position(body, pose, arm->upper, arm->extra);
}

/* The elbow points back when the arm hangs, and is carried from there by the shortest swing. */
static vec3 elbow_direction(quat chest, vec3 along, float splay) {
    quat swing = quat_mul(quat_between(quat_rotate(chest, v3(0, -1, 0)), along), chest);
    return quat_rotate(swing, v3(sin_f(splay), 0, -cos_f(splay)));
}

static void twist_forearm(const body_limb *arm, posture *pose) {
    quat wrist = quat_mul(quat_inverse(pose->turns[arm->lower]), pose->turns[arm->end]);
    vec3 axis = quat_rotate(arm->lower_frame, v3(1, 0, 0));
    float twist = v3_dot(quat_log(wrist), axis);
    pose->turns[arm->lower] = quat_mul(pose->turns[arm->lower], quat_about(axis, FOREARM_TWIST * twist));
}

/* The wrist turns to keep what the hand holds out of the floor, unless the hand is bearing weight. */
static quat tip_prop(const body_part *prop, vec3 wrist, quat turn, float freedom) {
    for (int32_t pass = 0; prop->hull_count && pass < LIFTING_PASSES; pass++) {
        vec3 tip = lowest_point(prop, turn);
        float depth = max_f(-wrist.y - tip.y, 0);
        turn = quat_mul(quat_exp(lever_turn(v3(0, 0, 0), tip, v3(0, depth * freedom, 0))), turn);
    }
    return turn;
}

/* An elbow moves ever faster as its arm straightens, so the last of the reach is eased away. */
static vec3 soft_reach(const body_limb *arm, vec3 shoulder, vec3 wrist) {
    float reach = v3_distance(shoulder, wrist) / limb_length(arm);
    if (reach <= SOFT_REACH)
        return wrist;
    float eased = SOFT_REACH + SOFT_RANGE * tanh_f((reach - SOFT_REACH) / SOFT_RANGE);
    return v3_lerp(shoulder, wrist, eased / reach);
}

void flinch_posture_reach_arm(const proportions *body, int32_t side, const hand_goal *goal, posture *pose) {
    const body_limb *arm = &body->arms[side];
    quat chest = pose->turns[body->chest];
    vec3 shoulder = place_shoulder(body, arm, goal->wrist, pose),
         wrist = soft_reach(arm, shoulder, goal->wrist);
    for (int32_t pass = 0; pass < LIFTING_PASSES; pass++) {
        chain c = chain_to(arm, shoulder, wrist);
        vec3 points = elbow_direction(chest, c.along, goal->splay * arm->outward);
        place_bones(arm, &c, points, pose);
        float rise = middle_depth(body, arm, pose);
        if (rise > 0)
            place_bones(arm, &c, swing_up(&c, points, rise, quat_rotate(chest, v3(arm->outward, 0, 0))),
                        pose);
        quat turn = goal->flat > 0 ? quat_slerp(pose->turns[arm->lower], goal->turn, goal->flat)
                                   : pose->turns[arm->lower];
        pose->turns[arm->end] = tip_prop(&body->props[side], c.end, turn, 1 - goal->grip);
        if (goal->flat > 0)
            twist_forearm(arm, pose);
        float depth = end_depth(body, arm, pose, 0);
        if (depth < CLOSE_ENOUGH * body->leg_scale)
            break;
        wrist.y += depth;
    }
}
