/* The mannequin's skeleton, and how much of the skin each joint carries. */
#include "figure.h"

const figure_joint flinch_figure_joints[LEFT_JOINTS_END] = {
    {"root", FLINCH_NONE, {0, 0, 0}},
    {"pelvis", JOINT_ROOT, {0, 0.975f, -0.005f}},
    {"spine_01", JOINT_PELVIS, {0, 1.065f, -0.008f}},
    {"spine_02", JOINT_SPINE_1, {0, 1.17f, -0.008f}},
    {"spine_03", JOINT_SPINE_2, {0, 1.29f, -0.014f}},
    {"neck_01", JOINT_SPINE_3, {0, 1.52f, -0.024f}},
    {"head", JOINT_NECK, {0, 1.62f, -0.004f}},
    {"clavicle", JOINT_SPINE_3, {0.025f, 1.465f, 0}},
    {"upperarm", JOINT_CLAVICLE, {0, 0, 0}},
    {"lowerarm", JOINT_UPPER_ARM, {0.295f, 0, -0.01f}},
    {"hand", JOINT_LOWER_ARM, {0.555f, 0, 0}},
    {"thumb_01", JOINT_HAND, {0.578f, -0.006f, 0.018f}},
    {"thumb_02", JOINT_FINGERS, {0.607f, -0.012f, 0.05f}},
    {"thumb_03", JOINT_FINGERS + 1, {0.633f, -0.014f, 0.07f}},
    {"thumb_end", JOINT_FINGERS + 2, {0.656f, -0.014f, 0.084f}},
    {"index_01", JOINT_HAND, {0.65f, 0.002f, 0.03f}},
    {"index_02", JOINT_FINGERS + 4, {0.691f, 0.001f, 0.039f}},
    {"index_03", JOINT_FINGERS + 5, {0.715f, -0.001f, 0.044f}},
    {"index_end", JOINT_FINGERS + 6, {0.732f, -0.003f, 0.048f}},
    {"middle_01", JOINT_HAND, {0.654f, 0.003f, 0.009f}},
    {"middle_02", JOINT_FINGERS + 8, {0.698f, 0.002f, 0.011f}},
    {"middle_03", JOINT_FINGERS + 9, {0.725f, 0, 0.012f}},
    {"middle_end", JOINT_FINGERS + 10, {0.744f, -0.002f, 0.013f}},
    {"ring_01", JOINT_HAND, {0.651f, 0.002f, -0.012f}},
    {"ring_02", JOINT_FINGERS + 12, {0.692f, 0.001f, -0.017f}},
    {"ring_03", JOINT_FINGERS + 13, {0.717f, -0.001f, -0.02f}},
    {"ring_end", JOINT_FINGERS + 14, {0.735f, -0.003f, -0.022f}},
    {"pinky_01", JOINT_HAND, {0.643f, 0, -0.031f}},
    {"pinky_02", JOINT_FINGERS + 16, {0.675f, -0.001f, -0.042f}},
    {"pinky_03", JOINT_FINGERS + 17, {0.694f, -0.002f, -0.048f}},
    {"pinky_end", JOINT_FINGERS + 18, {0.709f, -0.004f, -0.053f}},
    {"thigh", JOINT_PELVIS, {0.09f, 0.935f, 0}},
    {"calf", JOINT_THIGH, {0.103f, 0.51f, 0.004f}},
    {"foot", JOINT_CALF, {0.115f, 0.085f, -0.03f}},
    {"ball", JOINT_FOOT, {0.12f, 0.022f, 0.105f}},
    {"ball_end", JOINT_BALL, {0.12f, 0.02f, 0.175f}},
};

/* How far `point` has passed a plane, from 0 to 1 over `width`. */
static float past(vec3 point, vec3 on_plane, vec3 normal, float width) {
    return ease(0.5f + v3_dot(v3_sub(point, on_plane), normal) / (v3_length(normal) * width));
}

static float past_joint(vec3 point, int32_t joint, vec3 normal, float width) {
    return past(point, flinch_figure_joints[joint].at, normal, width);
}

/* Weights start on the pelvis and flow down the skeleton: each joint takes a share of its parent's. */
static void hand_on(float *weights, int32_t from, int32_t to, float share) {
    float moved = weights[from] * share;
    weights[from] -= moved;
    weights[to] += moved;
}

static void weigh_leg(vec3 p, float *weights, int32_t side) {
    hand_on(weights, JOINT_THIGH + side, JOINT_CALF + side, past_joint(p, JOINT_CALF, v3(0, -1, 0), 0.13f));
    hand_on(weights, JOINT_CALF + side, JOINT_FOOT + side, past_joint(p, JOINT_FOOT, v3(0, -1, 0.3f), 0.08f));
    hand_on(weights, JOINT_FOOT + side, JOINT_BALL + side, past_joint(p, JOINT_BALL, v3(0, 0, 1), 0.05f));
}

static void weigh_fingers(vec3 p, float *weights, int32_t side) {
    float nearness[FINGER_COUNT], total = 0;
    for (int32_t finger = 0; finger < FINGER_COUNT; finger++) {
        float distance = max_f(flinch_figure_finger_distance(p, finger, 0), 0) + 0.004f;
        nearness[finger] = 1 / (distance * distance * distance * distance);
        total += nearness[finger];
    }
    float palm = weights[JOINT_HAND + side];
    for (int32_t finger = 0; finger < FINGER_COUNT; finger++) {
        float carried = palm * nearness[finger] / total;
        for (int32_t i = 0; i < FINGER_JOINTS - 1; i++) {
            int32_t joint = JOINT_FINGERS + finger * FINGER_JOINTS + i;
            vec3 along = v3_sub(flinch_figure_joints[joint + 1].at, flinch_figure_joints[joint].at);
            carried *= past_joint(p, joint, along, i ? 0.018f : 0.03f);
            weights[flinch_figure_joints[joint].parent + side] -= carried;
            weights[joint + side] += carried;
        }
    }
}

static void weigh_arm(vec3 p, float *weights, int32_t side) {
    vec3 along = v3(1, 0, 0);
    hand_on(weights, JOINT_UPPER_ARM + side, JOINT_LOWER_ARM + side,
            past_joint(p, JOINT_LOWER_ARM, along, 0.1f));
    hand_on(weights, JOINT_LOWER_ARM + side, JOINT_HAND + side, past_joint(p, JOINT_HAND, along, 0.055f));
    if (weights[JOINT_HAND + side] > 0)
        weigh_fingers(p, weights, side);
}

static void weigh_spine(vec3 p, float *weights) {
    vec3 up = v3(0, 1, 0);
    hand_on(weights, JOINT_PELVIS, JOINT_SPINE_1, past_joint(p, JOINT_SPINE_1, up, 0.18f));
    hand_on(weights, JOINT_SPINE_1, JOINT_SPINE_2, past_joint(p, JOINT_SPINE_2, up, 0.18f));
    hand_on(weights, JOINT_SPINE_2, JOINT_SPINE_3, past(p, v3(0, 1.27f, 0), up, 0.18f));
    hand_on(weights, JOINT_SPINE_3, JOINT_NECK,
            past(p, v3(0, 1.515f + 0.2f * p.x, -0.024f), v3(0, 1, 0.35f), 0.07f));
    hand_on(weights, JOINT_NECK, JOINT_HEAD, past(p, v3(0, 1.595f, 0), v3(0, 1, 0.7f), 0.055f));
}

static void weigh(vec3 point, float weights[JOINT_COUNT]) {
    vec3 p = v3(fabsf(point.x), point.y, point.z), in_arm = to_arm_space(p);
    int32_t side = point.x < 0 ? SIDE_JOINTS : 0, other = SIDE_JOINTS - side;
    weights[JOINT_PELVIS] = 1;

    float nearer_arm = flinch_figure_trunk_distance(p) - flinch_figure_arm_distance(in_arm, 0);
    hand_on(weights, JOINT_PELVIS, JOINT_UPPER_ARM + side,
            p.y > 0.8f && p.x > 0.05f ? ease(0.5f + nearer_arm / 0.11f) : 0);
    weigh_arm(in_arm, weights, side);

    /* The hip's crease runs down toward the crotch, and lower behind, under the buttock. */
    hand_on(weights, JOINT_PELVIS, JOINT_THIGH + side,
            past(p, v3(0.09f, 0.895f, 0), v3(0.55f, -1, 0.15f), 0.19f));
    hand_on(weights, JOINT_THIGH + side, JOINT_THIGH + other, p.y > 0.78f ? ease(0.5f - p.x / 0.03f) : 0);
    weigh_leg(p, weights, side);

    weigh_spine(p, weights);
    hand_on(weights, JOINT_SPINE_3, JOINT_CLAVICLE + side,
            ease((p.x - 0.02f) / 0.14f) * ease((p.y - 1.33f) / 0.13f));
}

void flinch_figure_weights(vec3 point, uint16_t joints[4], float weights[4]) {
    float all[JOINT_COUNT] = {0};
    weigh(point, all);
    for (int32_t i = 0; i < 4; i++) {
        uint16_t heaviest = JOINT_PELVIS;
        for (int32_t joint = 0; joint < JOINT_COUNT; joint++)
            heaviest = all[joint] > all[heaviest] ? (uint16_t)joint : heaviest;
        joints[i] = heaviest;
        weights[i] = all[heaviest] > 0.004f ? all[heaviest] : 0;
        all[heaviest] = 0;
    }
}
