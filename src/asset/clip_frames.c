/* Resamples a clip's moving tracks into frames. */
#include "asset/clip.h"
#include "base/maths.h"

/* What the frames may take, so that a clip's time and memory stay in line with its keys. */
#define BYTES_FOR_A_CLIP ((int64_t)1 << 17)
#define BYTES_FOR_A_KEY 512
#define MOST_BYTES ((int64_t)1 << 28)

/* Lists the blocks and rows that move. `places` gets, for each row of the pose, its place in a frame + 1. */
static void choose_rows(flinch_clip *clip, const clip_plan *plan, int32_t *places) {
    clip_frames *frames = &clip->frames;
    for (int32_t i = 0; i < plan->track_count; i++) {
        const flinch_track *track = plan->tracks[i].track;
        int32_t block = track->joint / POSE_LANES, row = pose_row_of(clip->constants, track->channel, block);
        if (places[row])
            continue;
        if (track->channel == FLINCH_CHANNEL_ROTATION) {
            frames->blocks[frames->block_count++] = block;
            places[row] = frames->block_count;
        } else {
            places[row] = frames->row_count + 1;
            for (int32_t c = 0; c < 3; c++)
                frames->rows[frames->row_count++] = row + c;
        }
    }
    for (int32_t block = 0, listed = frames->block_count; block < clip->constants->block_count; block++)
        if (!places[4 * block])
            frames->blocks[listed++] = block;
}

/* The first of two frames at one time holds the value from just before it. */
static void frame_value(const clip_frames *frames, int32_t frame, const flinch_track *track, int32_t *key,
                        float value[4]) {
    float time = frames->times[frame];
    bool early = frame + 1 < frames->count && frames->times[frame + 1] == time;
    while (*key + 1 < track->key_count &&
           (early ? track->times[*key + 1] < time : track->times[*key + 1] <= time))
        ++*key;
    flinch_track_value(track, *key, time, value);
}

static void fill_rotation(clip_frames *frames, const flinch_track *track, int32_t place) {
    int32_t lane = track->joint % POSE_LANES, key = 0;
    float last[4] = {0};
    for (int c = 0; c < 4; c++)
        frames->still[4 * place + c].lane[lane] = 0;
    for (int32_t frame = 0; frame < frames->count; frame++) {
        float q[4];
        frame_value(frames, frame, track, &key, q);
        /* Neighbours are put on one side of the sphere now, so that sampling need not look. */
        float side =
            q[0] * last[0] + q[1] * last[1] + q[2] * last[2] + q[3] * last[3] < 0 ? -PACKED_ONE : PACKED_ONE;
        packed_block *block = &frames->packed[(size_t)frame * frames->block_count + place];
        for (int c = 0; c < 4; c++) {
            last[c] = q[c] * side;
            block->component[c][lane] = (int16_t)(last[c] + copysignf(0.5f, last[c]));
        }
    }
}

static void fill_vector(clip_frames *frames, const flinch_track *track, int32_t place) {
    int32_t key = 0;
    for (int32_t frame = 0; frame < frames->count; frame++) {
        float v[4];
        frame_value(frames, frame, track, &key, v);
        for (int c = 0; c < 3; c++)
            frames->values[(size_t)frame * frames->row_count + place + c].lane[track->joint % POSE_LANES] =
                v[c];
    }
}

static void fill(flinch_clip *clip, const clip_plan *plan, const int32_t *places) {
    clip_frames *frames = &clip->frames;
    const pose_row *constants = clip->constants->rows;
    for (int32_t b = 0; b < frames->block_count; b++)
        memcpy(&frames->still[4 * b], &constants[4 * frames->blocks[b]], 4 * sizeof(pose_row));
    for (int32_t frame = 0; frame < frames->count; frame++)
        for (int32_t r = 0; r < frames->row_count; r++)
            frames->values[(size_t)frame * frames->row_count + r] = constants[frames->rows[r]];
    for (int32_t i = 0; i < plan->track_count; i++) {
        const flinch_track *track = plan->tracks[i].track;
        int32_t place = places[pose_row_of(clip->constants, track->channel, track->joint / POSE_LANES)] - 1;
        if (track->channel == FLINCH_CHANNEL_ROTATION)
            fill_rotation(frames, track, place);
        else
            fill_vector(frames, track, place);
    }
}

static int32_t frame_limit(const clip_frames *frames, const clip_plan *plan) {
    int64_t bytes = BYTES_FOR_A_CLIP + BYTES_FOR_A_KEY * plan->key_count;
    size_t frame =
        frames->block_count * sizeof(packed_block) + frames->row_count * sizeof(pose_row) + sizeof(float);
    return (int32_t)((bytes < MOST_BYTES ? bytes : MOST_BYTES) / (int64_t)frame);
}

bool flinch_clip_fill_frames(flinch_clip *clip, const clip_plan *plan, arena *scratch) {
    clip_frames *frames = &clip->frames;
    int32_t block_count = clip->constants->block_count;
    int32_t *places = ARENA_NEW(scratch, int32_t, 10 * block_count);
    frames->blocks = ARENA_NEW(&clip->memory, int32_t, 7 * block_count);
    if (!places || !frames->blocks)
        return false;
    frames->rows = frames->blocks + block_count;
    choose_rows(clip, plan, places);
    clip_timeline timeline = {0};
    if (plan->packable && plan->track_count > 0 &&
        !flinch_clip_timeline(plan, clip->duration, frame_limit(frames, plan), scratch, &timeline))
        return false;
    if (timeline.count == 0) {
        frames->block_count = frames->row_count = 0;
        return true;
    }
    frames->count = timeline.count;
    frames->rate = frame_rate(timeline.count, clip->duration);
    frames->times = ARENA_COPY(&clip->memory, float, timeline.times, timeline.count);
    frames->still = ARENA_NEW(&clip->memory, pose_row, 4 * frames->block_count);
    frames->packed = ARENA_NEW(&clip->memory, packed_block, (size_t)frames->count * frames->block_count);
    frames->values = ARENA_NEW(&clip->memory, pose_row, (size_t)frames->count * frames->row_count);
    if (!frames->times || !frames->still || !frames->packed || !frames->values)
        return false;
    fill(clip, plan, places);
    return true;
}
