#include "montages.h"

#include "base/error.h"

flinch_status montages_create(const subject *who, int32_t count, int32_t montage, stage *set,
                              flinch_error *error) {
    TRY(stage_create(who, count, 0, set, error));
    flinch_play_def def = flinch_default_play_def(montage);
    for (int32_t i = 0; i < count; i++) {
        def.position = scatter(i) * flinch_montage_length(flinch_rig_montages(who->rig), montage);
        TRY(stage_check(set, flinch_character_play(set->world, set->ids[i], &def, NULL)));
    }
    return FLINCH_OK;
}

static flinch_status advance(void *context) {
    const stage *set = context;
    TRY(stage_check(set, flinch_world_begin_frame(set->world, BENCH_STEP)));
    TRY(stage_check(set, flinch_world_end_frame(set->world)));
    bench_consume((float)flinch_world_events(set->world).count);
    return FLINCH_OK;
}

workload montages_workload(stage *set) {
    return (workload){set, NULL, advance, .warm_ups = 2, .runs = 20, .units = set->count};
}
