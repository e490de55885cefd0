/* A clip at run time, and the steps that make one.
 *
 * Channels that never change are folded into one pose. The others are resampled on one timeline that they
 * share: the union of their key times, with extra frames where a straight line between two would stray and
 * two frames at one time where a value jumps. A clip that cannot be held so keeps its tracks. */
#ifndef FLINCH_ASSET_CLIP_H
#define FLINCH_ASSET_CLIP_H

#include "base/memory.h"
#include "pose/kernels.h"
#include <assert.h>

typedef struct clip_frames {
    int32_t count;
    float rate;           /* frames a second, on average */
    int32_t block_count;  /* blocks in which a joint turns */
    int32_t row_count;    /* rows of translation and scale that change */
    float *times;         /* from 0 to the duration */
    int32_t *blocks;      /* every block of the pose, those that turn first */
    int32_t *rows;        /* each changing row's index in the pose */
    pose_row *still;      /* see frame_pair */
    packed_block *packed; /* [frame][turning block] */
    pose_row *values;     /* [frame][changing row] */
} clip_frames;

struct flinch_clip {
    flinch_pose *constants;
    float duration;
    int32_t track_count;
    clip_frames frames;
    flinch_track *tracks; /* only in a clip with no frames */
    const flinch_skeleton *skeleton;
    const char *name;
    arena memory;
};

/* A track that changes, and how far its value may stray: radians, or its own units. */
typedef struct moving_track {
    const flinch_track *track;
    float allowance;
} moving_track;

typedef struct clip_plan {
    moving_track *tracks;
    int32_t track_count;
    int64_t key_count;
    bool packable; /* 16-bit rotations are exact enough */
} clip_plan;

typedef struct clip_timeline {
    float *times;
    int32_t count; /* 0 if it would take too many frames */
} clip_timeline;

static inline float frame_rate(int32_t frame_count, float duration) {
    return frame_count ? (float)(frame_count - 1) / (duration > 1e-6f ? duration : 1e-6f) : 0;
}

/* The last of the ascending `times` that is not after `time`, or the first. */
static inline int32_t key_before(const float *times, int32_t count, float time) {
    assert(count > 0);
    int32_t low = 0;
    for (int32_t half = count / 2; half > 0; count -= half, half = count / 2)
        low += times[low + half] <= time ? half : 0;
    return low;
}

static inline const float *key_value(const flinch_track *track, int32_t key) {
    assert(key >= 0 && key < track->key_count);
    bool cubic = track->interpolation == FLINCH_INTERPOLATION_CUBIC;
    return track->values + (size_t)(cubic ? 3 * key + 1 : key) * channel_width(track->channel);
}

flinch_status flinch_track_check(const flinch_track *track, const flinch_clip_def *def, flinch_error *error);
/* The value at `time`, on the stretch from `key` to the next. Rotations come out unit. */
void flinch_track_value(const flinch_track *track, int32_t key, float time, float value[4]);
/* The longest time on the stretch from `key` to the next over which a straight line stays within `allowance`.
 */
float flinch_track_longest_step(const flinch_track *track, int32_t key, float allowance);

/* Whether it ends in the pose that it starts in, but for the `skipped` joints. */
bool flinch_clip_closes(const flinch_clip *clip, const int32_t *skipped, int32_t skipped_count);

/* Each of these returns false when it is out of memory. */

/* Writes the tracks that never change into the clip's constants, and lists the others. */
bool flinch_clip_plan(flinch_clip *clip, const flinch_clip_def *def, arena *scratch, clip_plan *plan);
bool flinch_clip_timeline(const clip_plan *plan, float duration, int32_t limit, arena *scratch,
                          clip_timeline *timeline);
/* Leaves the clip with no frames if they would be too many. */
bool flinch_clip_fill_frames(flinch_clip *clip, const clip_plan *plan, arena *scratch);

#endif
