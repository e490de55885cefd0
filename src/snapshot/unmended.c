/* A snapshot of version 1 is of the skeleton as its file has it. The loader may since have given joints other
 * parents and another rest pose, but model space is the same, so poses and bodies go by way of that. */
#include "snapshot/snapshot.h"

typedef struct migration {
    const character *self;
    const flinch_skeleton *unmended;
    flinch_pose *pose; /* of that */
    mat3x4 *was, *now; /* model-space matrices of its joints, and of the rig's */
} migration;

int32_t flinch_unmended_joint(const snapshot_context *context, int32_t joint) {
    return flinch_skeleton_find(context->self->rig->info.skeleton,
                                flinch_skeleton_data(context->unmended)->names[joint]);
}

/* Reads what differs from `job->pose`. A joint that the loader has added stays at rest. */
static flinch_status take_pose(byte_reader *in, const migration *job, bool stored, flinch_pose *pose) {
    const flinch_skeleton *mended = job->self->rig->info.skeleton;
    const flinch_skeleton_def *joints = flinch_skeleton_data(mended);
    int32_t count = flinch_skeleton_data(job->unmended)->joint_count;
    bool valid = !stored || flinch_snapshot_take_joints_in_order(in, count, job->pose);
    valid = valid && flinch_pose_to_model(job->pose, job->unmended, job->was) == FLINCH_OK;
    for (int32_t j = 0; valid && j < joints->joint_count; j++) {
        int32_t source = flinch_skeleton_find(job->unmended, joints->names[j]), parent = joints->parents[j];
        mat3x4 above = parent < 0 ? flinch_skeleton_base(mended) : job->now[parent],
               back = mat_inverse(&above);
        mat3x4 local = source < 0 ? mat_from_transform(&joints->rest[j]) : mat_mul(&back, &job->was[source]);
        flinch_transform own = mat_to_transform(&local);
        job->now[j] = mat_mul(&above, &local);
        valid = flinch_pose_set_joint(pose, j, &own) == FLINCH_OK;
    }
    if (!valid)
        return FAIL(&job->self->world->error, FLINCH_BAD_SNAPSHOT, "the snapshot's pose is damaged");
    return flinch_snapshot_check_pose(job->self, pose);
}

/* A body's rotation is from its rest. */
static void turn_bodies(snapshot *shot) {
    const snapshot_context *context = &shot->context;
    const flinch_skeleton *mended = context->self->rig->info.skeleton;
    for (int32_t b = 0; b < context->body_count; b++) {
        int32_t joint = context->body_joints[b];
        int32_t source =
            joint < 0 ? joint
                      : flinch_skeleton_find(context->unmended, flinch_skeleton_data(mended)->names[joint]);
        if (source < 0)
            continue;
        mat3x4 from_rest = mat_inverse(&flinch_skeleton_rest_matrices(mended)[joint]);
        mat3x4 change = mat_mul(&flinch_skeleton_rest_matrices(context->unmended)[source], &from_rest);
        quat *rotation = &shot->bodies[b].motion.frame.rotation;
        *rotation = quat_unit(quat_mul(*rotation, mat_rotation(&change)));
    }
}

static flinch_status take_both(byte_reader *in, const migration *job, snapshot *shot) {
    TRY(take_pose(in, job, shot->contents.has_shown, shot->shown));
    TRY(take_pose(in, job, shot->contents.has_held, shot->held));
    turn_bodies(shot);
    return FLINCH_OK;
}

flinch_status flinch_unmended_take_poses(byte_reader *in, snapshot *shot) {
    const character *self = shot->context.self;
    const flinch_skeleton *unmended = shot->context.unmended;
    arena memory = {.allocator = self->world->def.allocator};
    void *room = arena_new(&memory, 1, flinch_pose_size(unmended));
    migration job = {self, unmended, room ? flinch_pose_init(unmended, room) : NULL,
                     ARENA_NEW(&memory, mat3x4, flinch_skeleton_data(unmended)->joint_count),
                     ARENA_NEW(&memory, mat3x4, self->rig->joint_count)};
    flinch_status status = memory.failed ? FAIL(&self->world->error, FLINCH_OUT_OF_MEMORY,
                                                "out of memory for a snapshot of version 1")
                                         : take_both(in, &job, shot);
    arena_free(memory);
    return status;
}
