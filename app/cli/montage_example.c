/* The montage that `flinch montage` shows when it is given nothing. */
#include "base/memory.h"
#include "cli/montage.h"

flinch_status montage_example(flinch_montage_set **set, flinch_error *error) {
    const char *const clips[] = {"draw", "jab", "cross", "taunt"};
    const float durations[] = {0.5f, 0.5f, 0.75f, 0.75f};
    flinch_segment_def segments[COUNT_OF(clips)];
    for (int32_t i = 0; i < COUNT_OF(clips); i++)
        segments[i] = flinch_default_segment_def(clips[i]);
    const flinch_section_def sections[] = {{.name = "ready"},
                                           {.name = "attack", .start = 0.5, .ends = true},
                                           {.name = "gloat", .start = 1.75, .next = "gloat"}};
    const flinch_notify_def notifies[] = {{.name = "strike", .time = 0.75},
                                          {.name = "strike", .time = 1.25},
                                          {.name = "armour", .time = 1, .duration = 0.4}};
    flinch_montage_def montage = flinch_default_montage_def("example");
    montage.segments = segments;
    montage.segment_count = COUNT_OF(segments);
    montage.sections = sections;
    montage.section_count = COUNT_OF(sections);
    montage.notifies = notifies;
    montage.notify_count = COUNT_OF(notifies);
    montage.rate_scale = 1.25;
    flinch_montage_set_def def = flinch_default_montage_set_def();
    def.montages = &montage;
    def.montage_count = 1;
    def.clip_names = clips;
    def.clip_durations = durations;
    def.clip_count = COUNT_OF(clips);
    return flinch_montage_set_create(&def, set, error);
}
