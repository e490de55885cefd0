/* Sampling a clip. */
#include "asset/clip.h"
#include "base/maths.h"
#include <assert.h>

static void copy_rows(flinch_pose *pose, const flinch_pose *from, int32_t first, int32_t end) {
    memcpy(&pose->rows[first], &from->rows[first], (size_t)(end - first) * sizeof(pose_row));
}

/* Copies all that the frames will not write, and resets any scale that `pose` had before. */
static void copy_constants(flinch_pose *pose, const flinch_clip *clip) {
    const flinch_pose *constants = clip->constants;
    for (int32_t i = clip->frames.block_count; i < pose->block_count; i++)
        copy_rows(pose, constants, 4 * clip->frames.blocks[i], 4 * clip->frames.blocks[i] + 4);
    copy_rows(pose, constants, pose_row_of(pose, FLINCH_CHANNEL_TRANSLATION, 0),
              pose_row_of(pose, FLINCH_CHANNEL_SCALE, max_i(pose->scaled_blocks, constants->scaled_blocks)));
    pose->scaled_blocks = constants->scaled_blocks;
}

/* Most clips have evenly spaced frames, which need no search. */
static int32_t frame_before(const clip_frames *frames, float time) {
    int32_t guess = (int32_t)(time * frames->rate);
    if (guess + 1 < frames->count && frames->times[guess] <= time && time < frames->times[guess + 1])
        return guess;
    return key_before(frames->times, frames->count, time);
}

static frame_pair frames_around(const clip_frames *frames, float time) {
    int32_t from = frame_before(frames, time);
    assert(from >= 0 && from < frames->count);
    int32_t to = min_i(from + 1, frames->count - 1);
    return (frame_pair){
        .fraction = to > from ? (time - frames->times[from]) / (frames->times[to] - frames->times[from]) : 0,
        .block_count = frames->block_count,
        .blocks = frames->blocks,
        .from_blocks = frames->packed + (size_t)from * frames->block_count,
        .to_blocks = frames->packed + (size_t)to * frames->block_count,
        .still = frames->still,
        .row_count = frames->row_count,
        .rows = frames->rows,
        .from_rows = frames->values + (size_t)from * frames->row_count,
        .to_rows = frames->values + (size_t)to * frames->row_count};
}

flinch_status flinch_pose_sample(flinch_pose *pose, const flinch_clip *clip, float time) {
    if (!pose || !clip || pose->joint_count != clip->constants->joint_count)
        return FLINCH_BAD_ARGUMENT;
    if (!isfinite(time))
        return FLINCH_NOT_FINITE;
    time = clamp_f(time, 0, clip->duration);
    copy_constants(pose, clip);
    if (clip->frames.count > 0) {
        frame_pair frames = frames_around(&clip->frames, time);
        kernels_of(pose)->sample(pose->rows, &frames);
    }
    for (int32_t i = 0; i < clip->track_count; i++) {
        const flinch_track *track = &clip->tracks[i];
        float value[4];
        flinch_track_value(track, key_before(track->times, track->key_count, time), time, value);
        flinch_pose_write(pose, track->joint, track->channel, value);
    }
    return FLINCH_OK;
}
