/* Each joint is a byte that says which of its rotation, translation and scale follow. */
#include "character/snapshot.h"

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
        flinch_put_integer(out, parts, 1);
        if (parts & HAS_ROTATION)
            flinch_put_rotation(out, own.rotation);
        if (parts & HAS_TRANSLATION)
            flinch_put_vector(out, own.translation);
        if (parts & HAS_SCALE)
            flinch_put_vector(out, own.scale);
    }
}

static float greatest_part(vec3 v) {
    return max_f(max_f(fabsf(v.x), fabsf(v.y)), fabsf(v.z));
}

flinch_status flinch_snapshot_take_pose(byte_reader *in, const character *self, flinch_pose *pose) {
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(self->rig->info.skeleton);
    float *growth = self->world->workspaces[0].mask;
    for (int32_t j = 0; j < self->rig->joint_count; j++) {
        flinch_transform local = flinch_pose_joint(pose, j);
        uint64_t parts = flinch_take_integer(in, 1);
        if (parts & HAS_ROTATION)
            local.rotation = flinch_take_rotation(in);
        if (parts & HAS_TRANSLATION)
            local.translation = flinch_take_vector(in);
        if (parts & HAS_SCALE)
            local.scale = flinch_take_vector(in);
        float above = skeleton->parents[j] < 0 ? 1 : growth[skeleton->parents[j]];
        growth[j] =
            above * max_f(1, greatest_part(local.scale) / max_f(1, greatest_part(skeleton->rest[j].scale)));
        if (parts > (HAS_ROTATION | HAS_TRANSLATION | HAS_SCALE) || growth[j] > MOST_GROWTH ||
            above * greatest_part(local.translation) > LONGEST_REACH ||
            flinch_pose_set_joint(pose, j, &local) != FLINCH_OK)
            return FAIL(&self->world->error, FLINCH_BAD_SNAPSHOT,
                        "the snapshot's pose is out of range at joint \"%.100s\"", skeleton->names[j]);
    }
    return FLINCH_OK;
}
