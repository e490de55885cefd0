/* Relaxing a hand: most are modelled flat, with their fingers spread. */
#include "motion/proportions.h"
#include <assert.h>

#define MAX_HAND_JOINTS 40

/* The hand's joint, then all that hang from it. */
typedef struct hand {
    int32_t count;
    int32_t joints[MAX_HAND_JOINTS], parents[MAX_HAND_JOINTS], children[MAX_HAND_JOINTS];
    vec3 at[MAX_HAND_JOINTS]; /* from the wrist */
} hand;

static void gather(const motion_def *def, const proportions *body, const body_part *wrist, hand *h) {
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(def->skeleton);
    *h = (hand){.count = 1, .joints = {wrist->joint}};
    for (int32_t joint = wrist->joint + 1; joint < skeleton->joint_count && h->count < MAX_HAND_JOINTS;
         joint++)
        for (int32_t i = 0; i < h->count; i++)
            if (h->joints[i] == skeleton->parents[joint]) {
                h->joints[h->count] = joint;
                h->parents[h->count] = i;
                h->at[h->count++] = v3_sub(joint_rest(def, body, joint), wrist->rest);
                h->children[i]++;
                break;
            }
}

/* The way that a joint's bone points: to its child, or on from its parent. */
static vec3 bone_direction(const hand *h, int32_t index) {
    int32_t tip = index;
    for (int32_t i = h->count - 1; i > index; i--)
        tip = h->parents[i] == index ? i : tip;
    return v3_unit_or(v3_sub(h->at[tip], h->at[h->parents[tip]]), v3(0, 0, 0));
}

void flinch_proportions_add_fingers(const motion_def *def, proportions *body, int32_t side) {
    const body_limb *arm = &body->arms[side];
    if (body->parts[arm->end].joint == FLINCH_NONE)
        return;
    hand h;
    gather(def, body, &body->parts[arm->end], &h);
    vec3 along = quat_rotate(arm->lower_frame, v3(1, 0, 0));
    vec3 palm = quat_rotate(arm->lower_frame, v3(0, -arm->outward, 0));
    float reach = 0;
    for (int32_t i = 1; i < h.count; i++)
        reach = max_f(reach, v3_dot(h.at[i], along));

    bool curled[MAX_HAND_JOINTS] = {false};
    for (int32_t i = 1; i < h.count && body->knuckle_count < MAX_KNUCKLES; i++) {
        vec3 direction = bone_direction(&h, i);
        /* Left alone: the palm's own bones, tips and sockets, and fingers that are curled already. */
        if (h.children[i] != 1 || h.count < 7 || v3_dot(h.at[i], along) < 0.25f * reach ||
            v3_dot(direction, palm) > 0.6f)
            continue;
        vec3 curl = v3_scale(v3_cross(direction, palm), radians(curled[h.parents[i]] ? 27 : 20));
        if (!curled[h.parents[i]])
            curl = v3_along(curl, palm, 0.7f * v3_dot(v3_cross(direction, along), palm));
        assert(body->knuckle_count < MAX_KNUCKLES);
        body->knuckles[body->knuckle_count++] = (knuckle){h.joints[i], side, curl};
        curled[i] = true;
    }
}
