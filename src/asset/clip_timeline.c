/* Chooses the times of a clip's frames. */
#include "asset/clip.h"
#include "base/maths.h"
#include <assert.h>

/* A time at which some track has a key. */
typedef struct knot {
    float time;
    float longest_step; /* until the next knot */
    bool jumps;
} knot;

typedef struct knots {
    knot *at;
    int32_t count;
} knots;

/* Writes the union of `old` and the track's key times between them. */
static knots merge_times(knots old, const flinch_track *track, knot *into) {
    knots merged = {into, 1};
    into[0] = old.at[0];
    for (int32_t i = 1, key = 0; i < old.count; i++) {
        for (; key < track->key_count && track->times[key] < old.at[i].time; key++)
            if (track->times[key] > into[merged.count - 1].time)
                into[merged.count++] = (knot){track->times[key], INFINITY, false};
        into[merged.count++] = old.at[i];
    }
    return merged;
}

static bool same_times(const flinch_track *a, const flinch_track *b) {
    return a->key_count == b->key_count &&
           (a->times == b->times || memcmp(a->times, b->times, (size_t)a->key_count * sizeof(float)) == 0);
}

static void note_needs(knots all, const moving_track *moving) {
    const flinch_track *track = moving->track;
    bool steps = track->interpolation == FLINCH_INTERPOLATION_STEP;
    int32_t passed = 0; /* keys up to the knot */
    float step = INFINITY;
    for (int32_t i = 0; i < all.count; i++) {
        int32_t before = passed;
        while (passed < track->key_count && track->times[passed] <= all.at[i].time)
            passed++;
        if (passed > before) {
            all.at[i].jumps |= i > 0 && (steps || passed > before + 1);
            step = passed < track->key_count ? flinch_track_longest_step(track, passed - 1, moving->allowance)
                                             : INFINITY;
        }
        all.at[i].longest_step = min_f(all.at[i].longest_step, step);
    }
}

static float pieces_after(knots all, int32_t i) {
    if (i + 1 == all.count)
        return 1;
    return max_f(
        1, ceilf((all.at[i + 1].time - all.at[i].time) / max_f(all.at[i].longest_step, 1e-12f) - 1e-3f));
}

static bool divide(knots all, int32_t limit, arena *scratch, clip_timeline *timeline) {
    double count = 0;
    for (int32_t i = 0; i < all.count; i++)
        count += (double)pieces_after(all, i) + all.at[i].jumps;
    if (count > limit)
        return true;
    float *times = timeline->times = ARENA_NEW(scratch, float, count);
    if (!times)
        return false;
    for (int32_t i = 0; i < all.count; i++) {
        if (all.at[i].jumps)
            times[timeline->count++] = all.at[i].time;
        times[timeline->count++] = all.at[i].time;
        int32_t pieces = (int32_t)pieces_after(all, i);
        for (int32_t piece = 1; piece < pieces; piece++)
            times[timeline->count++] = min_f(
                lerp_f(all.at[i].time, all.at[i + 1].time, (float)piece / (float)pieces), all.at[i + 1].time);
    }
    assert(timeline->count == count);
    return true;
}

bool flinch_clip_timeline(const clip_plan *plan, float duration, int32_t limit, arena *scratch,
                          clip_timeline *timeline) {
    *timeline = (clip_timeline){0};
    int64_t capacity = 2;
    for (int32_t i = 0; i < plan->track_count; i++)
        if (i == 0 || !same_times(plan->tracks[i].track, plan->tracks[i - 1].track))
            capacity += plan->tracks[i].track->key_count;
    knots all = {ARENA_NEW(scratch, knot, capacity), duration > 0 ? 2 : 1};
    knot *spare = ARENA_NEW(scratch, knot, capacity);
    if (!all.at || !spare)
        return false;
    all.at[0] = (knot){0, INFINITY, false};
    all.at[1] = (knot){duration, INFINITY, false};
    for (int32_t i = 0; i < plan->track_count; i++) {
        if (i > 0 && same_times(plan->tracks[i].track, plan->tracks[i - 1].track))
            continue;
        knot *old = all.at;
        all = merge_times(all, plan->tracks[i].track, spare);
        spare = old;
        if (all.count > limit)
            return true;
    }
    for (int32_t i = 0; i < plan->track_count; i++)
        note_needs(all, &plan->tracks[i]);
    return divide(all, limit, scratch, timeline);
}
