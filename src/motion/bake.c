#include "motion/bake.h"
#include <assert.h>

static joint_link link_of(const baker *self, int32_t joint) {
    const flinch_skeleton *skeleton = self->def->skeleton;
    const flinch_skeleton_def *data = flinch_skeleton_data(skeleton);
    int32_t parent = data->parents[joint];
    mat3x4 above = parent == FLINCH_NONE ? flinch_skeleton_base(skeleton)
                                         : flinch_skeleton_rest_matrices(skeleton)[parent];
    mat3x4 inverse = mat_inverse(&above), facing = mat_rigid(self->body.facing, v3(0, 0, 0));
    /* A mirroring is a rotation and a reversal of all three axes, and rotations do not see the reversal. */
    float sign = mat_determinant(&above) < 0 ? -1.0f : 1.0f;
    mat3x4 proper =
        mat_from_columns(v3_scale(mat_column(&above, 0), sign), v3_scale(mat_column(&above, 1), sign),
                         v3_scale(mat_column(&above, 2), sign), v3(0, 0, 0));
    return (joint_link){parent == FLINCH_NONE ? FLINCH_NONE : self->joint_parts[parent],
                        quat_mul(quat_inverse(mat_rotation(&proper)), self->body.facing),
                        mat_mul(&inverse, &facing), data->rest[joint]};
}

void flinch_baker_prepare(baker *self, const motion_def *def) {
    const proportions *body = &self->body;
    self->def = def;
    flinch_proportions_measure(def, &self->body, self->joint_parts);
    for (int32_t i = 0; i < body->part_count; i++)
        if (body->parts[i].joint != FLINCH_NONE)
            self->part_links[i] = link_of(self, body->parts[i].joint);
    for (int32_t i = 0; i < body->knuckle_count; i++)
        self->knuckle_links[i] = link_of(self, body->knuckles[i].joint);
}

static float *add_track(baker *self, int32_t joint, flinch_channel channel, int32_t key_count) {
    assert(self->track_count < MAX_TRACKS && key_count <= MAX_FRAMES);
    float *values = self->values[self->track_count];
    self->tracks[self->track_count++] = (flinch_track){
        .joint = joint, .channel = channel, .key_count = key_count, .times = self->times, .values = values};
    return values;
}

/* `turn` is in body space, from where the joint's parent would carry it. */
static void write_rotation(const joint_link *link, quat turn, float *values, int32_t frame) {
    vec3 axis = quat_rotate(link->to_parent, v3(turn.x, turn.y, turn.z));
    quat local = quat_mul(quat_of(axis.x, axis.y, axis.z, turn.w), link->rest.rotation);
    memcpy(&values[4 * frame], &local, sizeof local);
}

static quat undo_carrier(const joint_link *link, const posture *pose) {
    return link->carrier == FLINCH_NONE ? quat_identity() : quat_inverse(pose->turns[link->carrier]);
}

static void bake_part(baker *self, int32_t index) {
    const body_part *part = &self->body.parts[index];
    const joint_link *link = &self->part_links[index];
    float *values = add_track(self, part->joint, FLINCH_CHANNEL_ROTATION, self->frame_count);
    for (int32_t frame = 0; frame < self->frame_count; frame++) {
        const posture *pose = &self->frames[frame];
        write_rotation(link, quat_mul(undo_carrier(link, pose), pose->turns[index]), values, frame);
    }
    if (index > 0 && link->carrier == part->parent)
        return;
    /* The pelvis, and any joint that the skeleton hangs elsewhere than a human does, must be moved there. */
    values = add_track(self, part->joint, FLINCH_CHANNEL_TRANSLATION, self->frame_count);
    for (int32_t frame = 0; frame < self->frame_count; frame++) {
        const posture *pose = &self->frames[frame];
        vec3 carried = link->carrier == FLINCH_NONE
                           ? part->rest
                           : carried_position(&self->body, pose, index, link->carrier);
        vec3 shift = quat_rotate(undo_carrier(link, pose), v3_sub(pose->at[index], carried));
        vec3 local = v3_add(link->rest.translation, mat_vector(&link->shift_to_parent, shift));
        memcpy(&values[3 * frame], &local, sizeof local);
    }
}

static void bake_knuckle(baker *self, int32_t index, bool opens) {
    const knuckle *finger = &self->body.knuckles[index];
    int32_t count = opens ? self->frame_count : 1;
    float *values = add_track(self, finger->joint, FLINCH_CHANNEL_ROTATION, count);
    for (int32_t frame = 0; frame < count; frame++) {
        float relaxed = 1 - self->frames[frame].flat[finger->side];
        write_rotation(&self->knuckle_links[index], quat_exp(v3_scale(finger->curl, relaxed)), values, frame);
    }
}

flinch_status flinch_baker_bake(baker *self, const motion_info *info, const keyframes *keys,
                                flinch_clip **clip, flinch_error *error) {
    const proportions *body = &self->body;
    float rate = info->kind == MOTION_IDLE ? 10.0f : 30.0f;
    int32_t steps = min_i((int32_t)(info->duration * rate + 0.5f), MAX_FRAMES - 1);
    assert(steps > 0);
    retarget fit;
    flinch_retarget_prepare(&fit, body, keys, info->duration);
    self->frame_count = steps + 1;
    for (int32_t frame = 0; frame <= steps; frame++) {
        self->times[frame] = info->duration * ((float)frame / (float)steps);
        flinch_retarget_pose(&fit, self->times[frame], &self->frames[frame]);
    }

    bool on_floor = info->kind >= MOTION_GET_UP;
    if (on_floor)
        flinch_posture_steady(body, self->frames, self->frame_count);

    self->track_count = 0;
    for (int32_t i = 0; i < body->part_count; i++)
        if (body->parts[i].joint != FLINCH_NONE)
            bake_part(self, i);
    for (int32_t i = 0; i < body->knuckle_count; i++)
        if (body->parts[self->joint_parts[body->knuckles[i].joint]].joint != body->knuckles[i].joint)
            bake_knuckle(self, i, on_floor);

    flinch_clip_def def = flinch_default_clip_def(self->def->skeleton);
    def.name = info->name;
    def.tracks = self->tracks;
    def.track_count = self->track_count;
    def.allocator = self->def->allocator;
    return flinch_clip_create(&def, clip, error);
}
