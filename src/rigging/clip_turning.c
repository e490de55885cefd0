/* Copies a clip with the body turned, for a get-up that ends facing away from where the idle does. */
#include "rigging/clip_reading.h"

#define KEY_RATE 30
/* A joint's three channels, one after another: translations, rotations, scales. */
#define FLOATS_PER_KEY 10

/* The turn goes on the topmost joints that bodies carry, so that a root joint above them stays as it is. */
static flinch_transform turned_local(const flinch_rig *rig, const survey *body, int32_t joint,
                                     const mat3x4 *turn) {
    flinch_transform local = flinch_pose_joint(body->pose, joint);
    int32_t parent = body->parents[joint];
    if (rig->joint_bodies[joint] == FLINCH_NONE ||
        (parent != FLINCH_NONE && rig->joint_bodies[parent] != FLINCH_NONE))
        return local;
    mat3x4 above = parent == FLINCH_NONE ? flinch_skeleton_base(rig->info.skeleton) : body->posed[parent];
    mat3x4 undo = mat_inverse(&above), turned = mat_mul(turn, &above), change = mat_mul(&undo, &turned);
    local.translation = mat_point(&change, local.translation);
    local.rotation = quat_mul(mat_rotation(&change), local.rotation);
    return local;
}

static flinch_track make_track(int32_t joint, flinch_channel channel, const float *times, const float *values,
                               size_t keys) {
    size_t width = channel == FLINCH_CHANNEL_ROTATION ? 4 : 3, same = width;
    while (same < keys * width && values[same] == values[same - width])
        same++;
    return (flinch_track){.joint = joint,
                          .channel = channel,
                          .key_count = same == keys * width ? 1 : (int32_t)keys,
                          .times = times,
                          .values = values};
}

flinch_status flinch_clip_turn(const flinch_rig *rig, const survey *body, const flinch_clip *clip, float yaw,
                               const char *name, flinch_clip **turned, flinch_error *error) {
    float duration = flinch_clip_duration(clip);
    size_t keys = (size_t)(duration * KEY_RATE + 0.5f) + 1, stride = keys * FLOATS_PER_KEY;
    float *times = ARENA_NEW(body->scratch, float, keys);
    float *values = ARENA_NEW(body->scratch, float, stride *(size_t)body->joint_count);
    flinch_track *tracks = ARENA_NEW(body->scratch, flinch_track, 3 * body->joint_count);
    TRY(check_arena(body->scratch, error));

    mat3x4 turn = mat_rigid(quat_about(UP, yaw), v3(0, 0, 0));
    for (size_t key = 0; key < keys; key++) {
        times[key] = duration * ((float)key / (float)(keys - 1));
        flinch_survey_pose(body, clip, times[key]);
        for (int32_t j = 0; j < body->joint_count; j++) {
            flinch_transform local = turned_local(rig, body, j, &turn);
            float *own = values + (size_t)j * stride;
            memcpy(own + 3 * key, &local.translation, sizeof local.translation);
            memcpy(own + 3 * keys + 4 * key, &local.rotation, sizeof local.rotation);
            memcpy(own + 7 * keys + 3 * key, &local.scale, sizeof local.scale);
        }
    }
    flinch_clip_def def = flinch_default_clip_def(rig->info.skeleton);
    for (int32_t j = 0; j < body->joint_count; j++) {
        const float *own = values + (size_t)j * stride;
        tracks[def.track_count++] = make_track(j, FLINCH_CHANNEL_TRANSLATION, times, own, keys);
        tracks[def.track_count++] = make_track(j, FLINCH_CHANNEL_ROTATION, times, own + 3 * keys, keys);
        tracks[def.track_count++] = make_track(j, FLINCH_CHANNEL_SCALE, times, own + 7 * keys, keys);
    }
    def.name = name;
    def.tracks = tracks;
    def.duration = duration;
    def.allocator = rig->allocator;
    return flinch_clip_create(&def, turned, error);
}
