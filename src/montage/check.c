/* Checks a set's def before anything is copied from it. What depends on a length is checked in timeline.c. */
#include "base/maths.h"
#include "montage/set.h"

#define MAX_CLIPS FLINCH_MAX_SET_CLIPS
#define MAX_STRIDES 1000

static flinch_status check_array(const void *items, int32_t count, int32_t limit, const char *what,
                                 flinch_error *error) {
    if (count < 0 || (count && !items))
        return FAIL(error, FLINCH_BAD_ARGUMENT, "its %s are missing, or their count is negative", what);
    if (count > limit)
        return FAIL(error, FLINCH_OVER_LIMIT, "%d %s; the limit is %d", count, what, limit);
    return FLINCH_OK;
}

static flinch_status check_names(name_list list, int32_t limit, bool distinct, const char *what,
                                 flinch_error *error) {
    TRY(check_array(list.names, list.count, limit, what, error));
    for (int32_t i = 0; i < list.count; i++) {
        const char *name = flinch_names_at(list, i);
        if (!name || !*name)
            return FAIL(error, FLINCH_BAD_ASSET, "%s[%d] has no name", what, i);
        if (distinct && flinch_names_find(list, name) != i)
            return FAIL(error, FLINCH_BAD_ASSET, "two %s are named \"%.100s\"", what, name);
    }
    return FLINCH_OK;
}

static flinch_status check_number(double value, double low, double high, const char *what, const char *name,
                                  flinch_error *error) {
    if (value >= low && value <= high)
        return FLINCH_OK;
    return FAIL(error, isfinite(value) ? FLINCH_OUT_OF_RANGE : FLINCH_NOT_FINITE,
                "%s%s%.100s%s is %g; it must be from %g to %g", what, name ? " \"" : "", name ? name : "",
                name ? "\"" : "", value, low, high);
}

static flinch_status check_segment(const flinch_segment_def *def, flinch_error *error) {
    if (!def->clip)
        return FAIL(error, FLINCH_BAD_ASSET, "a segment names no clip");
    TRY(check_number(def->start, 0, FLINCH_MAX_SPAN, "the start of segment", def->clip, error));
    TRY(check_number(def->end, -FLINCH_MAX_SPAN, FLINCH_MAX_SPAN, "the end of segment", def->clip, error));
    TRY(check_number(def->rate, 1 / FLINCH_MAX_RATE, FLINCH_MAX_RATE, "the rate of segment", def->clip,
                     error));
    return check_number(def->loops, 1, INT32_MAX, "the loop count of segment", def->clip, error);
}

static flinch_status check_curve(const flinch_curve_def *def, flinch_error *error) {
    TRY(check_array(def->keys, def->key_count, FLINCH_MAX_CURVE_KEYS, "keys in a curve", error));
    if (!def->key_count)
        return FAIL(error, FLINCH_BAD_ASSET, "curve \"%.100s\" has no keys", def->name);
    for (int32_t i = 0; i < def->key_count; i++) {
        TRY(check_number(def->keys[i].time, i ? def->keys[i - 1].time : 0, FLINCH_MAX_SPAN,
                         "a key's time in curve", def->name, error));
        TRY(check_number(def->keys[i].value, -1e30, 1e30, "a key's value in curve", def->name, error));
    }
    return FLINCH_OK;
}

static flinch_status check_settings(const flinch_montage_def *def, flinch_error *error) {
    if (!rate_is_usable(def->rate_scale))
        return FAIL(error, FLINCH_BAD_RATE, "rate_scale is %g; its size must be from %g to %g",
                    def->rate_scale, 1 / FLINCH_MAX_RATE, FLINCH_MAX_RATE);
    if (!flinch_blend_curve_name(def->blend_in_curve) || !flinch_blend_curve_name(def->blend_out_curve))
        return FAIL(error, FLINCH_BAD_ASSET, "a blend curve is of no known kind");
    TRY(check_number(def->blend_in, 0, FLINCH_MAX_SPAN, "blend_in", NULL, error));
    TRY(check_number(def->blend_out, 0, FLINCH_MAX_SPAN, "blend_out", NULL, error));
    TRY(check_number(def->seam_blend, 0, FLINCH_MAX_SPAN, "seam_blend", NULL, error));
    return check_number(def->blend_out_trigger, -FLINCH_MAX_SPAN, FLINCH_MAX_SPAN, "blend_out_trigger", NULL,
                        error);
}

static flinch_status check_warps(const flinch_montage_def *def, flinch_error *error) {
    TRY(check_names(NAMES_OF(def->warps, def->warp_count), FLINCH_MAX_WARPS, false, "warps", error));
    for (int32_t i = 0; i < def->warp_count; i++) {
        const flinch_warp_def *window = &def->warps[i];
        TRY(check_number(window->start, 0, FLINCH_MAX_SPAN, "the start of warp", window->name, error));
        TRY(check_number(window->end, window->start + FLINCH_MIN_SPAN / 2, FLINCH_MAX_SPAN, "the end of warp",
                         window->name, error));
        if (i && window->start < window[-1].end)
            return FAIL(error, FLINCH_BAD_ASSET,
                        "warp \"%.100s\" starts at %g s, before \"%.100s\" ends at %g s", window->name,
                        window->start, window[-1].name, window[-1].end);
        if ((uint32_t)window->reaches > FLINCH_WARP_HEADING)
            return FAIL(error, FLINCH_BAD_ASSET, "warp \"%.100s\" reaches no known goal", window->name);
    }
    return FLINCH_OK;
}

static flinch_status check_clip_settings(const flinch_clip_settings *def, flinch_error *error) {
    TRY(check_names(NAMES_OF(def->notifies, def->notify_count), FLINCH_MAX_NOTIFIES, false, "notifies",
                    error));
    for (int32_t i = 0; i < def->notify_count; i++) {
        const flinch_notify_def *notify = &def->notifies[i];
        TRY(check_number(notify->time, 0, FLINCH_MAX_SPAN, "the time of notify", notify->name, error));
        if (notify->duration != 0 || notify->branching)
            return FAIL(error, FLINCH_BAD_ASSET,
                        "notify \"%.100s\": only a montage has states and branching points", notify->name);
    }
    TRY(check_number(def->stride_start, -FLINCH_MAX_SPAN, FLINCH_MAX_SPAN, "stride_start", NULL, error));
    return check_number(def->strides, 0, MAX_STRIDES, "strides", NULL, error);
}

static flinch_status check_montage(const flinch_montage_def *def, flinch_error *error) {
    TRY(check_array(def->segments, def->segment_count, FLINCH_MAX_SEGMENTS, "segments", error));
    TRY(check_names(NAMES_OF(def->sections, def->section_count), FLINCH_MAX_SECTIONS, true, "sections",
                    error));
    TRY(check_names(NAMES_OF(def->notifies, def->notify_count), FLINCH_MAX_NOTIFIES, false, "notifies",
                    error));
    TRY(check_names(NAMES_OF(def->curves, def->curve_count), FLINCH_MAX_CURVES, true, "curves", error));
    if (!def->segment_count)
        return FAIL(error, FLINCH_BAD_ASSET, "it has no segments");
    for (int32_t i = 0; i < def->segment_count; i++)
        TRY(check_segment(&def->segments[i], error));
    for (int32_t i = 0; i < def->section_count; i++) {
        const flinch_section_def *section = &def->sections[i];
        TRY(check_number(section->start, 0, FLINCH_MAX_SPAN, "the start of section", section->name, error));
        if (section->ends && section->next)
            return FAIL(error, FLINCH_BAD_ASSET, "section \"%.100s\" both ends the montage and has a next",
                        section->name);
    }
    for (int32_t i = 0; i < def->notify_count; i++) {
        const flinch_notify_def *notify = &def->notifies[i];
        TRY(check_number(notify->time, 0, FLINCH_MAX_SPAN, "the time of notify", notify->name, error));
        TRY(check_number(notify->duration, 0, FLINCH_MAX_SPAN, "the duration of notify", notify->name,
                         error));
    }
    for (int32_t i = 0; i < def->curve_count; i++)
        TRY(check_curve(&def->curves[i], error));
    TRY(check_warps(def, error));
    return check_settings(def, error);
}

static flinch_status check_slot(const flinch_slot_def *def, flinch_error *error) {
    TRY(check_names(NAMES_OF(def->mask, def->mask_count), FLINCH_MAX_JOINTS, false, "mask joints", error));
    for (int32_t i = 0; i < def->mask_count; i++)
        TRY(check_number(def->mask[i].weight, 0, 1, "the weight of joint", def->mask[i].joint, error));
    return FLINCH_OK;
}

static flinch_status check_clips(const flinch_montage_set_def *def, flinch_error *error) {
    if (def->skeleton) {
        TRY(check_array(def->clips, def->clip_count, MAX_CLIPS, "clips", error));
        for (int32_t i = 0; i < def->clip_count; i++)
            if (!def->clips[i] || flinch_clip_skeleton(def->clips[i]) != def->skeleton)
                return FAIL(error, FLINCH_BAD_ARGUMENT, "clips[%d] is not of the set's skeleton", i);
        return FLINCH_OK;
    }
    TRY(check_names(NAMES_OF(def->clip_names, def->clip_count), MAX_CLIPS, false, "clip names", error));
    TRY(check_array(def->clip_durations, def->clip_count, MAX_CLIPS, "clip durations", error));
    for (int32_t i = 0; i < def->clip_count; i++)
        TRY(check_number(def->clip_durations[i], 0, FLINCH_MAX_SPAN, "the duration of clip",
                         def->clip_names[i], error));
    return FLINCH_OK;
}

static flinch_status blame(flinch_status status, const char *kind, const char *name, flinch_error *error) {
    if (status != FLINCH_OK && error)
        error_write(error, status, "%s \"%.100s\": %s", kind, name, error->message);
    return status;
}

flinch_status flinch_montage_check_def(const flinch_montage_set_def *def, flinch_error *error) {
    TRY(check_number(def->instance_capacity, 2, FLINCH_MAX_INSTANCES, "instance_capacity", NULL, error));
    TRY(check_clips(def, error));
    TRY(check_names(NAMES_OF(def->slots, def->slot_count), FLINCH_MAX_SLOTS, true, "slots", error));
    TRY(check_names(NAMES_OF(def->montages, def->montage_count), FLINCH_MAX_MONTAGES, true, "montages",
                    error));
    TRY(check_names(NAMES_OF(def->clip_settings, def->clip_settings_count), FLINCH_MAX_MONTAGES, true,
                    "clips' settings", error));
    if (!v3_finite(def->forward))
        return FAIL(error, FLINCH_NOT_FINITE, "forward is not finite");
    for (int32_t i = 0; i < def->clip_settings_count; i++)
        TRY(blame(check_clip_settings(&def->clip_settings[i], error), "clip", def->clip_settings[i].clip,
                  error));
    for (int32_t i = 0; i < def->slot_count; i++)
        TRY(blame(check_slot(&def->slots[i], error), "slot", def->slots[i].name, error));
    for (int32_t i = 0; i < def->montage_count; i++)
        TRY(blame(check_montage(&def->montages[i], error), "montage", def->montages[i].name, error));
    return FLINCH_OK;
}
