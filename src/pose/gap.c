/* The gap is worked out in runs of joints that fit on the stack, so it needs no poses of the caller's. */
#include "pose/gap.h"

#include "base/error.h"
#include "base/maths.h"
#include "pose/kernels.h"

#include <string.h>

#define RUN_BLOCKS (RUN_JOINTS / POSE_LANES)

typedef union run {
    flinch_pose pose;
    pose_row room[1 + 10 * RUN_BLOCKS];
} run;

static void copy_blocks(flinch_pose *to, int32_t to_first, const flinch_pose *from, int32_t from_first,
                        int32_t count) {
    for (flinch_channel channel = 0; channel <= FLINCH_CHANNEL_SCALE; channel++)
        memcpy(&to->rows[pose_row_of(to, channel, to_first)],
               &from->rows[pose_row_of(from, channel, from_first)],
               (size_t)(count * channel_width(channel)) * sizeof(pose_row));
}

static flinch_pose *copy_run(run *room, const flinch_pose *whole, int32_t first) {
    flinch_pose *part = &room->pose;
    part->block_count = min_i(whole->block_count - first, RUN_BLOCKS);
    part->joint_count = min_i(whole->joint_count - first * POSE_LANES, RUN_JOINTS);
    part->scaled_blocks = min_i(max_i(whole->scaled_blocks - first, 0), part->block_count);
    part->kernels = whole->kernels;
    copy_blocks(part, 0, whole, first, part->block_count);
    return part;
}

/* To be read only, and before the next frame is. */
static const flinch_pose *view_run(run *room, const flinch_pose *whole, int32_t first) {
    return whole->block_count <= RUN_BLOCKS ? whole : copy_run(room, whole, first);
}

static void add_run(const gap *between, flinch_pose *pose, int32_t first) {
    const void *user = between->user;
    run first_room, second_room, third_room;
    flinch_pose *from = copy_run(&first_room, between->read(user, GAP_BEFORE_FROM), first);
    flinch_pose_extrapolate(from, view_run(&second_room, between->read(user, GAP_FROM), first),
                            1 + between->from_reach);
    if (between->rebased) {
        flinch_pose *rebased = copy_run(&second_room, between->read(user, GAP_TO_REFERENCE), first);
        assert_ok(flinch_pose_add(
            rebased, from, view_run(&third_room, between->read(user, GAP_FROM_REFERENCE), first), 1, NULL));
        assert_ok(flinch_pose_blend(from, rebased, 1, NULL));
    }
    flinch_pose *to = copy_run(&second_room, between->read(user, GAP_TO), first);
    flinch_pose_extrapolate(to, view_run(&third_room, between->read(user, GAP_AFTER_TO), first),
                            between->to_reach);

    flinch_pose *part = pose->block_count <= RUN_BLOCKS ? pose : copy_run(&third_room, pose, first);
    assert_ok(flinch_pose_add(part, from, to, between->weight, NULL));
    if (part == pose)
        return;
    copy_blocks(pose, first, part, 0, part->block_count);
    if (part->scaled_blocks)
        pose->scaled_blocks = max_i(pose->scaled_blocks, first + part->scaled_blocks);
}

void flinch_gap_add(const gap *between, flinch_pose *pose) {
    static_assert(sizeof(flinch_pose) == sizeof(pose_row), "a run has one row's room for the header");
    for (int32_t first = 0; first < pose->block_count; first += RUN_BLOCKS)
        add_run(between, pose, first);
}
