/* Making a pose, and reading and writing its joints. */
#include "pose/pose.h"

#include "base/error.h"
#include "base/maths.h"

#include <string.h>

flinch_pose *flinch_pose_format(void *memory, int32_t joint_count, cpu_kernels kernels) {
    assert(joint_count > 0 && joint_count <= FLINCH_MAX_JOINTS);
    flinch_pose *pose = memset(memory, 0, pose_bytes(joint_count));
    pose->joint_count = joint_count;
    pose->block_count = (joint_count + POSE_LANES - 1) / POSE_LANES;
    pose->kernels = (int32_t)kernels;
    for (int32_t joint = 0; joint < pose->block_count * POSE_LANES; joint++) {
        flinch_pose_write(pose, joint, FLINCH_CHANNEL_ROTATION, (const float[]){0, 0, 0, 1});
        flinch_pose_write(pose, joint, FLINCH_CHANNEL_SCALE, (const float[]){1, 1, 1});
    }
    return pose;
}

void flinch_pose_write(flinch_pose *pose, int32_t joint, flinch_channel channel, const float *value) {
    int32_t block = joint / POSE_LANES;
    assert(joint >= 0 && block < pose->block_count);
    pose_row *rows = &pose->rows[pose_row_of(pose, channel, block)];
    for (int32_t c = 0; c < channel_width(channel); c++)
        rows[c].lane[joint % POSE_LANES] = value[c];
    if (channel == FLINCH_CHANNEL_SCALE && (value[0] != 1 || value[1] != 1 || value[2] != 1))
        pose->scaled_blocks = max_i(pose->scaled_blocks, block + 1);
}

flinch_transform flinch_pose_joint(const flinch_pose *pose, int32_t joint) {
    if (!pose || joint < 0 || joint >= pose->joint_count)
        return transform_identity();
    int32_t block = joint / POSE_LANES, i = joint % POSE_LANES;
    const pose_row *t = &pose->rows[pose_row_of(pose, FLINCH_CHANNEL_TRANSLATION, block)];
    const pose_row *r = &pose->rows[pose_row_of(pose, FLINCH_CHANNEL_ROTATION, block)];
    const pose_row *s = &pose->rows[pose_row_of(pose, FLINCH_CHANNEL_SCALE, block)];
    return (flinch_transform){v3(t[0].lane[i], t[1].lane[i], t[2].lane[i]),
                              quat_of(r[0].lane[i], r[1].lane[i], r[2].lane[i], r[3].lane[i]),
                              v3(s[0].lane[i], s[1].lane[i], s[2].lane[i])};
}

static flinch_status check_transform(const flinch_transform *local) {
    float square = quat_dot(local->rotation, local->rotation);
    if (!v3_finite(local->translation) || !v3_finite(local->scale) || !isfinite(square))
        return FLINCH_NOT_FINITE;
    return square > 1e-12f ? FLINCH_OK : FLINCH_OUT_OF_RANGE;
}

static void write_transform(flinch_pose *pose, int32_t joint, const flinch_transform *local) {
    vec3 t = local->translation, s = local->scale;
    quat r = local->rotation;
    /* A rotation that is already unit is kept to the bit, so that getting and setting changes nothing. */
    if (fabsf(quat_dot(r, r) - 1) > 1e-6f)
        r = quat_unit(r);
    assert(fabsf(quat_dot(r, r) - 1) < 1e-5f);
    flinch_pose_write(pose, joint, FLINCH_CHANNEL_TRANSLATION, (const float[]){t.x, t.y, t.z});
    flinch_pose_write(pose, joint, FLINCH_CHANNEL_ROTATION, (const float[]){r.x, r.y, r.z, r.w});
    flinch_pose_write(pose, joint, FLINCH_CHANNEL_SCALE, (const float[]){s.x, s.y, s.z});
}

flinch_status flinch_pose_set_joint(flinch_pose *pose, int32_t joint, const flinch_transform *local) {
    if (!pose || !local)
        return FLINCH_BAD_ARGUMENT;
    if (joint < 0 || joint >= pose->joint_count)
        return FLINCH_UNKNOWN_JOINT;
    TRY(check_transform(local));
    write_transform(pose, joint, local);
    return FLINCH_OK;
}

flinch_status flinch_pose_set(flinch_pose *pose, const flinch_transform *locals, int32_t count) {
    if (!pose || !locals || count != pose->joint_count)
        return FLINCH_BAD_ARGUMENT;
    for (int32_t joint = 0; joint < count; joint++)
        TRY(check_transform(&locals[joint]));
    pose->scaled_blocks = 0;
    for (int32_t joint = 0; joint < count; joint++)
        write_transform(pose, joint, &locals[joint]);
    return FLINCH_OK;
}

flinch_status flinch_pose_get(const flinch_pose *pose, flinch_transform *locals, int32_t count) {
    if (!pose || !locals || count != pose->joint_count)
        return FLINCH_BAD_ARGUMENT;
    for (int32_t joint = 0; joint < count; joint++)
        locals[joint] = flinch_pose_joint(pose, joint);
    return FLINCH_OK;
}
