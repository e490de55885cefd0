/* Each clip's own montage, which plays it once, and which the base pose reads its notifies and root motion
 * from. */
#include "montage/set.h"

/* All that the montage of a clip with no settings needs, in one piece. */
typedef struct plain_parts {
    flinch_segment_def segment_def;
    flinch_section_def section_def;
    segment segment;
    leg legs[2];
    uint8_t link;
} plain_parts;

static void make_plain(const flinch_montage_set *set, int32_t clip, plain_parts *parts, montage *built) {
    const char *name = set->def.clip_names[clip];
    double length = fmax((double)set->def.clip_durations[clip], FLINCH_MIN_SPAN);
    *parts = (plain_parts){.segment_def = flinch_default_segment_def(name),
                           .section_def = {.name = "default", .ends = true},
                           .segment = {.clip = clip, .lap = length},
                           .legs = {{.exit = length}, {.entry = -length}},
                           .link = NO_SECTION};
    parts->segment_def.end = length;
    *built = (montage){.def = flinch_default_montage_def(name),
                       .length = length,
                       .segments = &parts->segment,
                       .tracks = {{.legs = &parts->legs[0]}, {.legs = &parts->legs[1]}},
                       .links = &parts->link,
                       .cycle = {.length = length}};
    built->def.slot = set->slots[0].name;
    built->def.segments = &parts->segment_def;
    built->def.sections = &parts->section_def;
    built->def.segment_count = built->def.section_count = 1;
    flinch_seams_find_loops(set, built);
}

static flinch_status apply_settings(flinch_montage_set *set, const root_tables *stored,
                                    const flinch_clip_settings *settings, flinch_error *error) {
    name_list clips = NAMES_OF(set->def.clip_names, set->def.clip_count);
    int32_t clip = flinch_names_find(clips, settings->clip);
    if (clip == FLINCH_NONE) {
        flinch_names_explain(clips, "clip", settings->clip, "the settings of clip", settings->clip,
                             FLINCH_UNKNOWN_CLIP, error);
        return FLINCH_UNKNOWN_CLIP;
    }
    montage *built = &set->clip_montages[clip];
    *built = (montage){.def = built->def, .cycle = built->cycle};
    built->def.notifies = settings->notifies;
    built->def.notify_count = settings->notify_count;
    built->def.root_motion = settings->root_motion;
    built->def.root_turns = settings->root_turns;
    built->def.root_joint = settings->root_joint;
    TRY(flinch_montage_build(set, stored, built, error));
    return settings->gait ? flinch_gait_measure(set, settings, built, error) : FLINCH_OK;
}

flinch_status flinch_clip_montages_build(flinch_montage_set *set, const root_tables *stored,
                                         flinch_error *error) {
    set->clip_montages = ARENA_NEW(&set->memory, montage, set->def.clip_count);
    plain_parts *parts = ARENA_NEW(&set->memory, plain_parts, set->def.clip_count);
    if (!set->clip_montages || !parts)
        return FLINCH_OUT_OF_MEMORY;
    for (int32_t clip = 0; clip < set->def.clip_count; clip++)
        make_plain(set, clip, &parts[clip], &set->clip_montages[clip]);
    for (int32_t i = 0; i < set->def.clip_settings_count; i++)
        TRY(apply_settings(set, stored, &set->def.clip_settings[i], error));
    return FLINCH_OK;
}
