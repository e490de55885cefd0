#include "doll.h"

#include <stdio.h>

#define KEYS 121
#define MOST_JOINTS 300

static flinch_skeleton *make_skeleton(int32_t count, bool sided_names) {
    static const char *const sided[] = {"hips", "LeftArm", "hand.L", "RightArm", "hand.R"};
    static char numbered[MOST_JOINTS][16];
    const char *names[MOST_JOINTS];
    int32_t parents[MOST_JOINTS] = {FLINCH_NONE, DOLL_HIPS, DOLL_ARM_L, DOLL_HIPS, DOLL_ARM_R};
    flinch_transform rest[MOST_JOINTS];
    for (int32_t j = 0; j < count; j++) {
        (void)snprintf(numbered[j], sizeof numbered[j], "bone%d", j);
        names[j] = sided_names && j < DOLL_JOINTS ? sided[j] : numbered[j];
        rest[j] = transform_identity();
    }
    rest[DOLL_HIPS].translation = v3(0, 1, 0);
    rest[DOLL_ARM_L].translation = v3(0.2f, 0.4f, 0);
    rest[DOLL_HAND_L].translation = v3(0.5f, 0, 0.1f);
    rest[DOLL_ARM_R].translation = v3(-0.2f, 0.4f, 0);
    rest[DOLL_ARM_R].rotation = quat_exp(v3(0.4f, -1.1f, 2));
    rest[DOLL_HAND_R].translation = quat_rotate(quat_inverse(rest[DOLL_ARM_R].rotation), v3(-0.5f, 0, 0.1f));
    flinch_skeleton_def def = flinch_default_skeleton_def();
    def.joint_count = count;
    def.names = names;
    def.parents = parents;
    def.rest = rest;
    flinch_skeleton *made = NULL;
    check_ok(flinch_skeleton_create(&def, &made, NULL));
    return made;
}

static flinch_clip *make_clip(const flinch_skeleton *skeleton, int32_t which) {
    float times[KEYS];
    quat arm[KEYS], turn[KEYS];
    vec3 hips[KEYS];
    for (int32_t key = 0; key < KEYS; key++) {
        float t = times[key] = (float)key / (KEYS - 1), radius = 2 / PI_F;
        arm[key] = quat_about(v3(0, 0, 1), which == CLIP_FALL   ? 2 - 1.5f * t
                                           : which == CLIP_WAVE ? sinf(2 * PI_F * t)
                                                                : t);
        turn[key] = quat_about(v3(0, 1, 0), t * PI_F / 2);
        hips[key] = v3_add(v3(radius, 1, 0), quat_rotate(turn[key], v3(-radius, 0, 0)));
    }
    flinch_track tracks[MOST_JOINTS] = {{DOLL_ARM_L, FLINCH_CHANNEL_ROTATION, 0, KEYS, times, &arm->x}};
    flinch_clip_def def = flinch_default_clip_def(skeleton);
    def.track_count = 1;
    if (which == CLIP_LUNGE) {
        tracks[def.track_count++] =
            (flinch_track){DOLL_HIPS, FLINCH_CHANNEL_TRANSLATION, 0, KEYS, times, &hips->x};
        tracks[def.track_count++] =
            (flinch_track){DOLL_HIPS, FLINCH_CHANNEL_ROTATION, 0, KEYS, times, &turn->x};
    }
    for (int32_t j = DOLL_JOINTS; j < flinch_skeleton_data(skeleton)->joint_count; j++)
        tracks[def.track_count++] = (flinch_track){j, FLINCH_CHANNEL_ROTATION, 0, KEYS, times, &arm->x};
    def.name = (const char *const[]){"rise", "fall", "wave", "lunge"}[which];
    def.tracks = tracks;
    flinch_clip *made = NULL;
    check_ok(flinch_clip_create(&def, &made, NULL));
    return made;
}

doll doll_make(int32_t joint_count, bool sided_names) {
    assert_in_range(joint_count, DOLL_JOINTS, MOST_JOINTS);
    doll made = {.skeleton = make_skeleton(joint_count, sided_names)};
    for (int32_t i = 0; i < DOLL_CLIPS; i++)
        made.clips[i] = make_clip(made.skeleton, i);
    for (int32_t i = 0; i < 3; i++)
        made.poses[i] = flinch_pose_init(made.skeleton, malloc(flinch_pose_size(made.skeleton)));
    return made;
}

void doll_free(doll *made) {
    for (int32_t i = 0; i < 3; i++)
        free(made->poses[i]);
    for (int32_t i = 0; i < DOLL_CLIPS; i++)
        flinch_clip_destroy(made->clips[i]);
    flinch_skeleton_destroy(made->skeleton);
}

flinch_montage_set_def doll_set(const doll *who, const flinch_montage_def *montages, int32_t count) {
    static flinch_mask_def half = {.weight = 0.5f};
    static const flinch_slot_def slots[] = {{"half", NULL, &half, 1}, {"added", "added", NULL, 0, true}};
    half.joint = flinch_skeleton_data(who->skeleton)->names[DOLL_HIPS];
    flinch_montage_set_def def = timeline_set(montages, count);
    def.skeleton = who->skeleton;
    def.clips = (const flinch_clip *const *)who->clips;
    def.clip_count = DOLL_CLIPS;
    def.slots = slots;
    def.slot_count = COUNT_OF(slots);
    return def;
}

const flinch_pose *doll_show(const doll *who, const stage *on) {
    flinch_pose_init(who->skeleton, who->poses[0]);
    check_ok(flinch_player_apply(on->set, on->player, who->poses[0], who->poses[1], who->poses[2]));
    return who->poses[0];
}

float doll_angle(const doll *who, const stage *on, int32_t joint) {
    return quat_log(flinch_pose_joint(doll_show(who, on), joint).rotation).z;
}
