#include "asset/clip.h"

#include "base/error.h"
#include "base/maths.h"

flinch_clip_def flinch_default_clip_def(const flinch_skeleton *skeleton) {
    return (flinch_clip_def){.skeleton = skeleton, .name = "", .duration = -1, .tolerance = 0.0005f};
}

static flinch_status check_def(const flinch_clip_def *def, flinch_error *error) {
    if (!def->skeleton || !def->name || def->track_count < 0 || (def->track_count > 0 && !def->tracks))
        return FAIL(error, FLINCH_BAD_ARGUMENT, "a clip needs a skeleton, a name and its tracks");
    if (!isfinite(def->duration) || !isfinite(def->tolerance))
        return FAIL(error, FLINCH_NOT_FINITE, "clip \"%s\" has a duration or tolerance that is not finite",
                    def->name);
    if (def->duration > FLINCH_MAX_CLIP_SECONDS)
        return FAIL(error, FLINCH_OVER_LIMIT, "clip \"%s\" is longer than the limit of a week", def->name);
    if (def->tolerance < 0 || def->tolerance > 1)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "the tolerance of clip \"%s\" must be from 0 to 1",
                    def->name);
    return FLINCH_OK;
}

static flinch_status check_tracks(const flinch_clip_def *def, flinch_error *error) {
    int64_t keys = 0;
    for (int32_t i = 0; i < def->track_count; i++)
        keys += max_i(def->tracks[i].key_count, 0);
    if (keys > FLINCH_MAX_CLIP_KEYS)
        return FAIL(error, FLINCH_OVER_LIMIT, "clip \"%s\" has %lld keys; the limit is %d", def->name,
                    (long long)keys, FLINCH_MAX_CLIP_KEYS);
    uint8_t seen[FLINCH_MAX_JOINTS] = {0};
    for (int32_t i = 0; i < def->track_count; i++) {
        const flinch_track *track = &def->tracks[i];
        TRY(flinch_track_check(track, def, error));
        if (seen[track->joint] & (1u << track->channel))
            return FAIL(error, FLINCH_BAD_ASSET, "clip \"%s\" has two tracks for one channel of \"%s\"",
                        def->name, flinch_skeleton_data(def->skeleton)->names[track->joint]);
        seen[track->joint] |= (uint8_t)(1u << track->channel);
    }
    return FLINCH_OK;
}

static float duration_of(const flinch_clip_def *def) {
    float last = 0;
    for (int32_t i = 0; i < def->track_count; i++)
        last = max_f(last, def->tracks[i].times[def->tracks[i].key_count - 1]);
    return def->duration < 0 ? last : def->duration;
}

static bool keep_tracks(flinch_clip *clip, const clip_plan *plan) {
    clip->tracks = ARENA_NEW(&clip->memory, flinch_track, plan->track_count);
    for (int32_t i = 0; clip->tracks && i < plan->track_count; i++) {
        flinch_track track = *plan->tracks[i].track;
        size_t width =
            channel_width(track.channel) * (track.interpolation == FLINCH_INTERPOLATION_CUBIC ? 3 : 1);
        track.times = ARENA_COPY(&clip->memory, float, track.times, track.key_count);
        track.values = ARENA_COPY(&clip->memory, float, track.values, width *track.key_count);
        clip->tracks[clip->track_count++] = track;
    }
    return !clip->memory.failed;
}

static bool build(flinch_clip *clip, const flinch_clip_def *def) {
    clip->name = arena_string(&clip->memory, def->name);
    clip->constants =
        flinch_pose_init(def->skeleton, arena_new(&clip->memory, 1, flinch_pose_size(def->skeleton)));
    arena scratch = {.allocator = def->allocator};
    clip_plan plan;
    bool built = clip->name && clip->constants && flinch_clip_plan(clip, def, &scratch, &plan) &&
                 flinch_clip_fill_frames(clip, &plan, &scratch) &&
                 (clip->frames.count > 0 || keep_tracks(clip, &plan));
    arena_free(scratch);
    return built;
}

flinch_status flinch_clip_create(const flinch_clip_def *def, flinch_clip **clip, flinch_error *error) {
    const flinch_clip_def defaults = flinch_default_clip_def(NULL);
    def = def ? def : &defaults;
    if (!clip)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "flinch_clip_create needs a place for the clip");
    TRY(check_def(def, error));
    TRY(check_tracks(def, error));
    arena memory = {.allocator = def->allocator};
    flinch_clip *made = ARENA_NEW(&memory, flinch_clip, 1);
    if (made)
        *made = (flinch_clip){.duration = duration_of(def), .skeleton = def->skeleton, .memory = memory};
    if (!made || !build(made, def)) {
        flinch_clip_destroy(made);
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory for clip \"%s\"", def->name);
    }
    *clip = made;
    return FLINCH_OK;
}

void flinch_clip_destroy(flinch_clip *clip) {
    if (clip)
        arena_free(clip->memory);
}

const char *flinch_clip_name(const flinch_clip *clip) {
    return clip ? clip->name : "";
}

float flinch_clip_duration(const flinch_clip *clip) {
    return clip ? clip->duration : 0;
}

const flinch_skeleton *flinch_clip_skeleton(const flinch_clip *clip) {
    return clip ? clip->skeleton : NULL;
}
