/* How a snapshot names joints, so that it finds them in a skeleton that has been edited since. */
#include "snapshot/snapshot.h"

#define KEY_SIZE 4

static uint32_t folded(uint64_t hash) {
    return (uint32_t)(hash ^ hash >> 32);
}

static uint32_t name_key(const flinch_skeleton_def *skeleton, int32_t joint) {
    return folded(flinch_hash_name(skeleton->names[joint]));
}

uint32_t flinch_snapshot_pose_key(const flinch_skeleton_def *skeleton, int32_t joint) {
    int32_t parent = skeleton->parents[joint];
    return folded(flinch_hash_more(flinch_hash_name(skeleton->names[joint]),
                                   parent < 0 ? 0 : flinch_hash_name(skeleton->names[parent])));
}

void flinch_snapshot_put_bodies(byte_writer *out, const snapshot_context *context) {
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(context->self->rig->info.skeleton);
    flinch_put_integer(out, (uint32_t)context->body_count, 1);
    for (int32_t b = 0; b < context->body_count; b++)
        flinch_put_integer(out, name_key(skeleton, context->body_joints[b]), KEY_SIZE);
}

static int32_t find_joint(const flinch_rig *rig, uint64_t key) {
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(rig->info.skeleton);
    for (int32_t b = 0; b < rig->info.body_count; b++)
        if (name_key(skeleton, rig->bodies[b].joint) == key)
            return rig->bodies[b].joint;
    for (int32_t j = 0; j < rig->joint_count; j++)
        if (name_key(skeleton, j) == key)
            return j;
    return FLINCH_NONE;
}

/* The snapshot's body on the joint or the nearest above it, else its first. */
static int32_t source_of(const snapshot_context *context, int32_t joint) {
    const int32_t *parents = flinch_skeleton_data(context->self->rig->info.skeleton)->parents;
    for (; joint >= 0; joint = parents[joint])
        for (int32_t i = 0; i < context->body_count; i++)
            if (context->body_joints[i] == joint)
                return i;
    return context->body_count ? 0 : FLINCH_NONE;
}

flinch_status flinch_snapshot_take_bodies(byte_reader *in, snapshot_context *context, int32_t *missing) {
    const flinch_rig *rig = context->self->rig;
    flinch_error *error = &context->self->world->error;
    context->body_count = (int32_t)flinch_take_integer(in, 1);
    bool fits = context->body_count <= FLINCH_MAX_BODIES;
    int32_t joint_count =
        context->unmended ? flinch_skeleton_data(context->unmended)->joint_count : rig->joint_count;
    *missing = 0;
    for (int32_t i = 0; fits && i < context->body_count; i++) {
        int32_t joint = context->version == 1 ? (int32_t)flinch_take_integer(in, 2)
                                              : find_joint(rig, flinch_take_integer(in, KEY_SIZE));
        fits = joint < joint_count && !in->failed && (joint >= 0 || !context->same_skeleton);
        if (fits && context->unmended)
            joint = flinch_unmended_joint(context, joint);
        *missing += joint < 0;
        /* Whatever it is called now, the root body is the root body. */
        context->body_joints[i] = joint < 0 && i == 0 && rig->info.body_count ? rig->bodies[0].joint : joint;
    }
    if (!fits)
        return FAIL(error, FLINCH_BAD_SNAPSHOT, "the snapshot's bodies are out of range");
    if (2 * *missing > context->body_count)
        return FAIL(error, FLINCH_WRONG_RIG,
                    "the snapshot is of a skeleton with other joints: %d of its %d bodies have none of their "
                    "name here",
                    *missing, context->body_count);
    for (int32_t b = 0; b < rig->info.body_count; b++)
        context->sources[b] = source_of(context, rig->bodies[b].joint);
    return FLINCH_OK;
}
