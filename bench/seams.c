#include "seams.h"

#include "base/error.h"

static flinch_status play(const stage *set, flinch_character_id id, seam_case which) {
    double length = flinch_montage_length(flinch_rig_montages(set->who->rig), MONTAGE_LIMPING);
    flinch_play_def def = flinch_default_play_def(MONTAGE_LIMPING);
    def.blend_in = 0;
    def.position = which == AFTER_LINK ? length - BENCH_STEP / 2 : length / 8;
    def.mirror = which == IN_MIRRORED_MONTAGE;
    return flinch_character_play(set->world, id, &def, NULL);
}

static flinch_status jump(const stage *set, flinch_character_id id) {
    flinch_playback playback;
    TRY(flinch_character_playback(set->world, id, &playback));
    flinch_instance instance = flinch_player_find(playback.set, playback.player, MONTAGE_LIMPING);
    return flinch_player_jump(&playback, instance, "loop", FLINCH_DEFAULT_BLEND);
}

static flinch_status begin(const stage *set, int32_t character, seam_case which) {
    flinch_character_id id = set->ids[character];
    TRY(flinch_character_reset(set->world, id, &set->roots[character]));
    TRY(flinch_character_set_clip(set->world, id, set->who->clips[which != AFTER_BASE_CHANGE], 1, 0));
    return which < IN_BASE_CLIP ? play(set, id, which) : FLINCH_OK;
}

static flinch_status prepare(void *context) {
    const seaming *crowd = context;
    const stage *set = crowd->set;
    for (int32_t i = 0; i < set->count; i++)
        TRY(stage_check(set, begin(set, i, crowd->which)));
    TRY(stage_update(set));
    flinch_base_def walk = flinch_default_base_def(set->who->clips[1]);
    for (int32_t i = 0; i < set->count; i++) {
        if (crowd->which == AFTER_JUMP)
            TRY(stage_check(set, jump(set, set->ids[i])));
        if (crowd->which == AFTER_BASE_CHANGE)
            TRY(stage_check(set, flinch_character_set_base(set->world, set->ids[i], &walk)));
    }
    return FLINCH_OK;
}

static flinch_status frame(void *context) {
    const stage *set = ((const seaming *)context)->set;
    TRY(stage_update(set));
    bench_consume(flinch_character_draw_data(set->world, set->ids[0]).joints[0].m[1][3]);
    return FLINCH_OK;
}

/* A seam lasts twelve frames by default. */
workload seams_workload(seaming *crowd) {
    return (workload){crowd, prepare, frame, .warm_ups = 1, .runs = 9, .units = crowd->set->count};
}
