/* Montages from FlinchMontage resources, and notifies from markers. */
#include "import/import.h"
#include "node/montage.h"

#include <string.h>

/* A copy, with room for more. */
static void *with_room(const void *items, int32_t count, int32_t more, size_t size) {
    void *copy = gd_scratch((size_t)count + (size_t)more, size);
    return count ? memcpy(copy, items, (size_t)count * size) : copy;
}

/* In the order of their times. */
static flinch_notify_def *markers_of(gd_object animation, const flinch_clip *clip, int32_t *count) {
    gd_container *names =
        gd_unwrap(GD(ARRAY), gd_wrap(GD(PACKED_STRING_ARRAY), Animation_get_marker_names(animation)));
    flinch_notify_def *notifies = GD_SCRATCH(flinch_notify_def, gd_count(names));
    *count = 0;
    for (int32_t i = 0; i < gd_count(names); i++) {
        const char *name = gd_as_text(gd_item(names, i));
        double time = Animation_get_marker_time(animation, name);
        if (time >= 0 && (float)time <= flinch_clip_duration(clip))
            notifies[(*count)++] =
                (flinch_notify_def){.name = name, .time = fmin(time, flinch_clip_duration(clip))};
    }
    return notifies;
}

static void add_clip_markers(import_job *job, int32_t clip_count) {
    flinch_profile *profile = &job->profile;
    flinch_clip_settings *settings =
        with_room(profile->clip_settings, profile->clip_settings_count, clip_count, sizeof *settings);
    profile->clip_settings = settings;
    for (int32_t c = 0; c < clip_count; c++) {
        const flinch_clip *clip = job->asset->clips[c];
        flinch_clip_settings added = flinch_default_clip_settings(flinch_clip_name(clip));
        added.notifies =
            markers_of(AnimationMixer_get_animation(job->source->mixer, job->asset->animation_names[c]), clip,
                       &added.notify_count);
        bool is_set = false;
        for (int32_t i = 0; i < profile->clip_settings_count; i++)
            is_set |= strcmp(settings[i].clip, added.clip) == 0;
        if (added.notify_count && !is_set)
            settings[profile->clip_settings_count++] = added;
    }
}

static void add_sections(flinch_montage_def *def, double length) {
    flinch_section_def *sections = GD_SCRATCH(flinch_section_def, def->notify_count + 1);
    def->sections = sections;
    sections[def->section_count++].name = "default";
    for (const flinch_notify_def *marker = def->notifies; marker < def->notifies + def->notify_count;
         marker++)
        if (marker->time < FLINCH_MIN_SPAN)
            sections[0].name = marker->name;
        else if (marker->time - sections[def->section_count - 1].start > FLINCH_MIN_SPAN &&
                 length - marker->time > FLINCH_MIN_SPAN)
            sections[def->section_count++] =
                (flinch_section_def){.name = marker->name, .start = marker->time};
}

/* Montages with the same mask and mode share a slot, and interrupt each other. */
static const char *slot_for(import_job *job, flinch_slot_def *slots, const montage_settings *montage) {
    if (!*montage->from_bone && !montage->additive)
        return NULL;
    flinch_slot_def slot = flinch_default_slot_def(
        gd_format("%s:%s", montage->additive ? "additive" : "from", montage->from_bone));
    for (int32_t i = 0; i < job->profile.slot_count; i++)
        if (strcmp(slots[i].name, slot.name) == 0)
            return slot.name;
    flinch_mask_def *mask = GD_SCRATCH(flinch_mask_def, 1);
    *mask = (flinch_mask_def){.joint = profile_spelling(job, montage->from_bone), .weight = 1};
    slot.group = slot.name;
    slot.mask = mask;
    slot.mask_count = *montage->from_bone != 0;
    slot.additive = montage->additive;
    slots[job->profile.slot_count++] = slot;
    return slot.name;
}

void import_montages(import_job *job) {
    flinch_profile *profile = &job->profile;
    int32_t count = gd_count(job->source->montages), first_clip = job->asset->clip_count - count;
    add_clip_markers(job, first_clip);
    flinch_montage_def *defs = with_room(profile->montages, profile->montage_count, count, sizeof *defs);
    flinch_slot_def *slots = with_room(profile->slots, profile->slot_count, count, sizeof *slots);
    profile->montages = defs;
    profile->slots = slots;
    for (int32_t i = 0; i < count; i++) {
        montage_settings montage = montage_read(gd_item(job->source->montages, i));
        const flinch_clip *clip = job->asset->clips[first_clip + i];
        flinch_segment_def *segment = GD_SCRATCH(flinch_segment_def, 1);
        *segment = flinch_default_segment_def(flinch_clip_name(clip));
        flinch_montage_def def = flinch_default_montage_def(montage.name);
        def.slot = slot_for(job, slots, &montage);
        def.segments = segment;
        def.segment_count = 1;
        def.notifies = markers_of(montage.animation, clip, &def.notify_count);
        add_sections(&def, flinch_clip_duration(clip));
        def.blend_in = montage.blend_in;
        def.blend_out = montage.blend_out;
        def.auto_blend_out = !montage.hold_last_pose;
        def.root_motion = montage.root_motion;
        def.root_turns = montage.root_turns;
        defs[profile->montage_count++] = def;
    }
}
