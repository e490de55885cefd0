/* The cooked form of a clip. Whatever passes here samples to a finite pose with unit rotations. */
#include "cook/clip_check.h"
#include "cook/table.h"

_Static_assert(sizeof(flinch_pose) == sizeof(pose_row), "a pose's rows follow its head with no gap");

static int32_t blocks_in_pose(const coder *self) {
    return (self->totals[ALL_JOINTS] + POSE_LANES - 1) / POSE_LANES;
}

static bool is_pose(const flinch_pose *pose, int32_t joints, int32_t blocks) {
    return pose->joint_count == joints && pose->block_count == blocks && pose->scaled_blocks >= 0 &&
           pose->scaled_blocks <= blocks && pose->kernels == CPU_SCALAR &&
           flinch_blocks_are_unit(pose->rows, blocks) &&
           flinch_floats_within((const float *)&pose->rows[4 * blocks],
                                (size_t)blocks * 6 * POSE_LANES,
                                -LARGEST_VALUE_STORED,
                                LARGEST_VALUE_STORED);
}

/* The pose is only ever copied from, so it needs no kernels of this machine's. */
static void transfer_constants(coder *self, void *owner) {
    flinch_clip *clip = owner;
    int32_t joints = self->totals[ALL_JOINTS], blocks = blocks_in_pose(self);
    const flinch_pose *given = self->reading ? NULL : clip->constants;
    const int32_t head[8] = {joints, blocks, given ? given->scaled_blocks : 0, CPU_SCALAR};
    const flinch_pose *pose = flinch_cook_block(self, head, 1, sizeof head);
    const void *rows =
        flinch_cook_block(self, given ? given->rows : NULL, 10 * (uint64_t)blocks, sizeof(pose_row));
    if (self->reading && pose && rows &&
        flinch_cook_require(self, is_pose(pose, joints, blocks), "pose in a clip"))
        clip->constants = (flinch_pose *)pose;
}

static uint64_t count_track_values(const void *owner) {
    const flinch_track *track = owner;
    return (uint64_t)track->key_count * (uint64_t)channel_width(track->channel) *
           (track->interpolation == FLINCH_INTERPOLATION_CUBIC ? 3 : 1);
}

#define OWNER flinch_track
static const cook_field track_fields[] = {
    ONE(joint, INDEX(ALL_JOINTS)),
    ONE(channel, ENUM(FLINCH_CHANNEL_SCALE)),
    ONE(interpolation, ENUM(FLINCH_INTERPOLATION_CUBIC)),
    LIST_OF(times, key_count, FINITE),
    LIST_BY(values, count_track_values, MODERATE),
    UNSTORED(reserved),
};
TABLE(track, NULL);
#undef OWNER

static void finish_frames(coder *self, void *owner) {
    const clip_frames *frames = owner;
    int32_t blocks = blocks_in_pose(self);
    bool sound =
        frames->block_count <= blocks &&
        (frames->count ? frames->times[0] == 0 : !frames->block_count && !frames->row_count) &&
        flinch_integers_within(frames->rows, (size_t)frames->row_count, 4, 4 * blocks, 10 * blocks - 1);
    for (int32_t i = 1; i < frames->count; i++)
        sound &= frames->times[i - 1] <= frames->times[i];
    flinch_cook_require(self, sound && flinch_frames_turn_soundly(frames), "frames in a clip");
}

static void transfer_blocks(coder *self, void *owner) {
    clip_frames *frames = owner;
    int32_t count = blocks_in_pose(self);
    const int32_t *blocks = flinch_cook_block(self, frames->blocks, (uint64_t)count, sizeof *blocks);
    if (self->reading && blocks &&
        flinch_cook_require(
            self, flinch_integers_within(blocks, (size_t)count, 4, 0, count - 1), "block in a clip"))
        frames->blocks = (int32_t *)blocks;
}

static uint64_t count_still_rows(const void *frames) {
    return 4 * (uint64_t)((const clip_frames *)frames)->block_count;
}

static uint64_t count_packed_blocks(const void *owner) {
    const clip_frames *frames = owner;
    return (uint64_t)frames->count * (uint64_t)frames->block_count;
}

static uint64_t count_value_rows(const void *owner) {
    const clip_frames *frames = owner;
    return (uint64_t)frames->count * (uint64_t)frames->row_count;
}

#define OWNER clip_frames
static const cook_field frames_fields[] = {
    LIST_OF(times, count, FLOATS(0, FLINCH_MAX_CLIP_SECONDS)),
    ONE(block_count, INTEGER(0, INT32_MAX)),
    CUSTOM(blocks, transfer_blocks, NULL),
    LIST_OF(rows, row_count, INTEGER(0, INT32_MAX)),
    LIST_BY(still, count_still_rows, FINITE),
    LIST_BY(packed, count_packed_blocks, BYTES),
    LIST_BY(values, count_value_rows, MODERATE),
    DERIVED(rate),
};
TABLE(frames, finish_frames);
#undef OWNER

static void finish_clip(coder *self, void *owner) {
    flinch_clip *clip = owner;
    clip->skeleton = self->model->skeleton;
    clip->frames.rate = frame_rate(clip->frames.count, clip->duration);
    const flinch_clip_def def = {.skeleton = clip->skeleton, .name = clip->name};
    for (int32_t i = 0; i < clip->track_count && is_sound(self); i++)
        flinch_cook_accept(self, flinch_track_check(&clip->tracks[i], &def, &self->error));
}

#define OWNER flinch_clip
static const cook_field clip_fields[] = {
    ONE(name, TEXT),
    ONE(duration, FLOATS(0, FLINCH_MAX_CLIP_SECONDS)),
    CUSTOM(constants, transfer_constants, NULL),
    ONE(frames, STRUCT(frames)),
    LIST_OF(tracks, track_count, STRUCT(track)),
    UNSTORED(skeleton),
    UNSTORED(memory),
};
TABLE(clip, finish_clip);
#undef OWNER
