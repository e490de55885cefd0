/* Each joint that differs is a byte that says which of its rotation, translation and scale follow, its key,
 * and those. Version 1 has a byte for every joint in turn, and no keys. */
#include "snapshot/snapshot.h"

/* Differences below these are rounding. They add up to far less than a millimetre along any limb. */
#define SAME_TURN 3e-6f
#define SAME_PLACE 1e-6f /* of the height */
#define SAME_SCALE 3e-6f
/* Blends of a pose within these cannot overflow. */
#define MOST_GROWTH 1e6f
#define LONGEST_REACH 1e12f

enum {
    HAS_ROTATION = 1,
    HAS_TRANSLATION = 2,
    HAS_SCALE = 4
};

static uint32_t differences(const flinch_transform *own, const flinch_transform *reference,
                            const mat3x4 *parent, float height) {
    float turn = v3_length(quat_log(quat_mul(quat_inverse(reference->rotation), own->rotation)));
    float shift = v3_length(mat_vector(parent, v3_sub(own->translation, reference->translation)));
    float stretch = v3_distance(own->scale, reference->scale);
    return (turn > SAME_TURN ? HAS_ROTATION : 0) | (shift > SAME_PLACE * height ? HAS_TRANSLATION : 0) |
           (stretch > SAME_SCALE * v3_length(own->scale) ? HAS_SCALE : 0);
}

void flinch_snapshot_put_pose(byte_writer *out, const character *self, const flinch_pose *pose,
                              const flinch_pose *reference) {
    const flinch_skeleton *skeleton = self->rig->info.skeleton;
    const int32_t *parents = flinch_skeleton_data(skeleton)->parents;
    mat3x4 base = flinch_skeleton_base(skeleton);
    for (int32_t j = 0; j < self->rig->joint_count; j++) {
        flinch_transform own = flinch_pose_joint(pose, j), other = flinch_pose_joint(reference, j);
        uint32_t parts = differences(&own, &other, parents[j] < 0 ? &base : &self->joints[parents[j]],
                                     self->rig->info.height);
        if (!parts)
            continue;
        flinch_put_integer(out, parts, 1);
        flinch_put_integer(out, flinch_snapshot_pose_key(flinch_skeleton_data(skeleton), j), 4);
        if (parts & HAS_ROTATION)
            flinch_put_rotation(out, own.rotation);
        if (parts & HAS_TRANSLATION)
            flinch_put_vector(out, own.translation);
        if (parts & HAS_SCALE)
            flinch_put_vector(out, own.scale);
    }
    flinch_put_integer(out, 0, 1);
}

static float greatest_part(vec3 v) {
    return max_f(max_f(fabsf(v.x), fabsf(v.y)), fabsf(v.z));
}

/* Reads a joint's parts, and keeps them unless it is FLINCH_NONE. */
static bool take_joint(byte_reader *in, uint64_t parts, flinch_pose *pose, int32_t joint) {
    flinch_transform local = joint < 0 ? transform_identity() : flinch_pose_joint(pose, joint);
    if (parts & HAS_ROTATION)
        local.rotation = flinch_take_rotation(in);
    if (parts & HAS_TRANSLATION)
        local.translation = flinch_take_vector(in);
    if (parts & HAS_SCALE)
        local.scale = flinch_take_vector(in);
    return parts <= (HAS_ROTATION | HAS_TRANSLATION | HAS_SCALE) &&
           (joint < 0 || flinch_pose_set_joint(pose, joint, &local) == FLINCH_OK);
}

bool flinch_snapshot_take_joints_in_order(byte_reader *in, int32_t joint_count, flinch_pose *pose) {
    bool valid = true;
    for (int32_t j = 0; valid && j < joint_count; j++)
        valid = take_joint(in, flinch_take_integer(in, 1), pose, j);
    return valid;
}

/* Each search starts after the last match, since joints mostly keep their order. */
static bool take_by_key(byte_reader *in, const character *self, flinch_pose *pose, int32_t *missing) {
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(self->rig->info.skeleton);
    int32_t count = skeleton->joint_count, next = 0, taken = 0;
    for (uint64_t parts; (parts = flinch_take_integer(in, 1)) != 0;) {
        uint64_t key = flinch_take_integer(in, 4);
        int32_t joint = FLINCH_NONE;
        for (int32_t i = 0; i < count && joint < 0; i++)
            if (flinch_snapshot_pose_key(skeleton, (next + i) % count) == key)
                joint = (next + i) % count;
        next = joint < 0 ? next : joint + 1;
        *missing += joint < 0;
        if (++taken > FLINCH_MAX_JOINTS || !take_joint(in, parts, pose, joint))
            return false;
    }
    return true;
}

flinch_status flinch_snapshot_take_pose(byte_reader *in, const snapshot_context *context, flinch_pose *pose,
                                        int32_t *missing) {
    const character *self = context->self;
    *missing = 0;
    bool valid = context->version == 1
                     ? flinch_snapshot_take_joints_in_order(in, self->rig->joint_count, pose)
                     : take_by_key(in, self, pose, missing);
    if (!valid || (*missing && context->same_skeleton))
        return FAIL(&self->world->error, FLINCH_BAD_SNAPSHOT, "the snapshot's pose is damaged");
    return flinch_snapshot_check_pose(self, pose);
}

flinch_status flinch_snapshot_check_pose(const character *self, const flinch_pose *pose) {
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(self->rig->info.skeleton);
    float *growth = self->world->workspaces[0].mask;
    for (int32_t j = 0; j < self->rig->joint_count; j++) {
        flinch_transform local = flinch_pose_joint(pose, j);
        float above = skeleton->parents[j] < 0 ? 1 : growth[skeleton->parents[j]];
        growth[j] =
            above * max_f(1, greatest_part(local.scale) / max_f(1, greatest_part(skeleton->rest[j].scale)));
        if (growth[j] > MOST_GROWTH || above * greatest_part(local.translation) > LONGEST_REACH)
            return FAIL(&self->world->error, FLINCH_BAD_SNAPSHOT,
                        "the snapshot's pose is out of range at joint \"%.100s\"", skeleton->names[j]);
    }
    return FLINCH_OK;
}
