/* Instances as plain numbers, with every time counted back from the moment of saving. */
#include "montage/state.h"

#define SAVED_VERSION 1

/* Where each value is kept. These are stored, so new ones go at the end. */
enum {
    VERSION,
    SECTION,
    NEXT_MARK,
    OPEN_LOW,
    OPEN_HIGH,
    PAUSED,
    HOLDING,
    BLENDED_OUT,
    INTERRUPTED,
    STOP_CURVE,
    OWNS_ROOT,
    IN_SEGMENT,
    OUT_SEGMENT,
    OPTIONS,
    LOOPS /* those after the first, and above them those that are left; 16 bits each */
};

/* In OPTIONS. Above them is 1 more than its slot, or 0 for the montage's own. */
enum {
    IS_MIRRORED = 1,
    HAS_OWN_BLEND_OUT = 2,
    SLOT_UNIT = 256
};

enum {
    POSITION,
    RATE,
    SINCE_START,
    SINCE_BLEND_OUT,
    SINCE_STOP,
    IN_TIME,
    OUT_TIME,
    STOP_TIME,
    STOP_FROM,
    IN_COAST_TIME,
    IN_COAST_SPEED,
    OUT_COAST_TIME,
    OUT_COAST_SPEED
};

static flinch_saved_instance save(const flinch_montage_set *set, const flinch_player *player,
                                  const instance *one) {
    const montage *played = montage_of(set, one);
    coasts both = coasts_of(set, one);
    flinch_saved_instance saved = {
        .montage = montage_index(one),
        .integers = {[VERSION] = SAVED_VERSION,
                     [SECTION] = one->section,
                     [NEXT_MARK] = one->next_mark,
                     [OPEN_LOW] = (int32_t)(one->open & UINT16_MAX),
                     [OPEN_HIGH] = (int32_t)(one->open >> 16),
                     [PAUSED] = one->paused,
                     [HOLDING] = one->holding,
                     [BLENDED_OUT] = one->blended_out,
                     [INTERRUPTED] = one->interrupted,
                     [STOP_CURVE] = one->stop_curve,
                     [OWNS_ROOT] = player->root_owner == one->id,
                     [IN_SEGMENT] = both.in.segment,
                     [OUT_SEGMENT] = both.out.segment,
                     [OPTIONS] = (one->mirrored ? IS_MIRRORED : 0) +
                                 (one->own_blend_out ? HAS_OWN_BLEND_OUT : 0) +
                                 (one->slot == played->slot ? 0 : (one->slot + 1) * SLOT_UNIT),
                     [LOOPS] = (int32_t)((one->loops - 1u) | (uint32_t)one->loops_left << 16)},
        .reals = {[POSITION] = flinch_plan_position(played, one, player->now),
                  [RATE] = one->rate,
                  [SINCE_START] = player->now - one->started_at,
                  [SINCE_BLEND_OUT] = one->blended_out ? player->now - one->out_at : 0,
                  [SINCE_STOP] = one->interrupted ? player->now - one->stopped_at : 0,
                  [IN_TIME] = one->in_time,
                  [OUT_TIME] = one->out_time,
                  [STOP_TIME] = one->stop_time,
                  [STOP_FROM] = one->stop_from,
                  [IN_COAST_TIME] = both.in.time,
                  [IN_COAST_SPEED] = both.in.speed,
                  [OUT_COAST_TIME] = both.out.time,
                  [OUT_COAST_SPEED] = both.out.speed}};
    memcpy(saved.links, links_of(one), (size_t)played->def.section_count);
    return saved;
}

int32_t flinch_player_save(const flinch_montage_set *set, const flinch_player *player,
                           flinch_saved_instance *saved, int32_t capacity) {
    instance *all[FLINCH_MAX_INSTANCES];
    int32_t count = flinch_instances_list(set, player, all);
    for (int32_t i = 0; saved && i < count && i < capacity; i++)
        saved[i] = save(set, player, all[i]);
    return count;
}

static bool within(double value, double low, double high) {
    return value >= low && value <= high;
}

static uint32_t open_states(const flinch_saved_instance *saved) {
    return (uint32_t)saved->integers[OPEN_LOW] | (uint32_t)saved->integers[OPEN_HIGH] << 16;
}

static bool numbers_fit(const montage *played, const flinch_saved_instance *saved) {
    const int32_t *integers = saved->integers;
    const double *reals = saved->reals;
    bool fit = integers[VERSION] == SAVED_VERSION &&
               within(integers[SECTION], 0, played->def.section_count - 1) &&
               within(integers[STOP_CURVE], 0, FLINCH_BLEND_INERTIAL) &&
               within(integers[IN_SEGMENT], 0, played->def.segment_count - 1) &&
               within(integers[OUT_SEGMENT], 0, played->def.segment_count - 1) &&
               (uint64_t)open_states(saved) >> played->state_count == 0 &&
               !(integers[INTERRUPTED] && open_states(saved)) &&
               rate_is_usable(reals[RATE] * played->def.rate_scale) && within(reals[STOP_FROM], 0, 1);
    for (int i = SINCE_START; i <= IN_COAST_TIME; i++)
        fit &= within(reals[i], 0, 1e12);
    for (int i = IN_COAST_SPEED; i <= OUT_COAST_SPEED; i++)
        fit &= within(reals[i], -1e13, 1e13);
    for (int32_t i = 0; i < played->def.section_count; i++)
        fit &= saved->links[i] == NO_SECTION || saved->links[i] < played->def.section_count;
    return fit;
}

void flinch_saved_set_slot(flinch_saved_instance *saved, int32_t index) {
    saved->integers[OPTIONS] = (saved->integers[OPTIONS] & (SLOT_UNIT - 1)) + (index + 1) * SLOT_UNIT;
}

flinch_play_def flinch_saved_play_def(const flinch_saved_instance *saved) {
    flinch_play_def def = flinch_default_play_def(saved->montage);
    def.mirror = saved->integers[OPTIONS] & IS_MIRRORED;
    if (saved->integers[OPTIONS] & HAS_OWN_BLEND_OUT)
        def.blend_out = saved->reals[OUT_TIME];
    if (is_clip_montage(saved->montage))
        def.loops =
            saved->links[0] == 0 ? FLINCH_ENDLESS : (int32_t)((uint32_t)saved->integers[LOOPS] >> 16) + 1;
    return def;
}

static bool restore_options(const flinch_montage_set *set, const flinch_saved_instance *saved,
                            instance *one) {
    int32_t options = saved->integers[OPTIONS], own_slot = options / SLOT_UNIT;
    uint32_t loops = ((uint32_t)saved->integers[LOOPS] & UINT16_MAX) + 1;
    set_montage(one, saved->montage);
    one->mirrored = options & IS_MIRRORED;
    one->own_blend_out = options & HAS_OWN_BLEND_OUT;
    one->slot = (uint8_t)(own_slot ? own_slot - 1 : montage_of(set, one)->slot) & SLOT_BITS;
    one->loops = (uint16_t)loops;
    one->loops_left = (uint16_t)((uint32_t)saved->integers[LOOPS] >> 16);
    return within(own_slot, 0, set->slot_count) && loops <= (one->plain ? FLINCH_MAX_LOOPS : 1) &&
           one->loops_left < loops;
}

/* Returns whether the saved instance is one that the set could have made. */
static bool restore(const flinch_montage_set *set, const flinch_saved_instance *saved, double now,
                    draft *made) {
    if (!has_montage(set, saved->montage) || !numbers_fit(montage_at(set, saved->montage), saved))
        return false;
    const montage *played = montage_at(set, saved->montage);
    const int32_t *integers = saved->integers;
    const double *reals = saved->reals;
    bool backwards = reals[RATE] * played->def.rate_scale < 0;
    instance *one = memset(made, 0, sizeof *made);
    *one = (instance){.anchor_time = now,
                      .anchor_place = facing(backwards, reals[POSITION]),
                      .rate = reals[RATE],
                      .started_at = now - reals[SINCE_START],
                      .out_at = now - reals[SINCE_BLEND_OUT],
                      .stopped_at = now - reals[SINCE_STOP],
                      .in_time = (float)reals[IN_TIME],
                      .out_time = (float)reals[OUT_TIME],
                      .stop_time = (float)reals[STOP_TIME],
                      .stop_from = (float)reals[STOP_FROM],
                      .next_mark = (uint16_t)integers[NEXT_MARK],
                      .section = (uint8_t)integers[SECTION] & SECTION_BITS,
                      .stop_curve = (uint8_t)integers[STOP_CURVE] & CURVE_BITS,
                      .backwards = backwards,
                      .paused = integers[PAUSED],
                      .holding = integers[HOLDING],
                      .blended_out = integers[BLENDED_OUT],
                      .interrupted = integers[INTERRUPTED]};
    memcpy(links_of(one), saved->links, (size_t)played->def.section_count);
    set_coasts(
        set, one,
        (coasts){{(float)reals[IN_COAST_TIME], (float)reals[IN_COAST_SPEED], integers[IN_SEGMENT]},
                 {(float)reals[OUT_COAST_TIME], (float)reals[OUT_COAST_SPEED], integers[OUT_SEGMENT]}});
    const leg *present = leg_of(played, one);
    if (!restore_options(set, saved, one) || !within(one->anchor_place, present->entry, present->exit) ||
        !within(integers[NEXT_MARK], present->first_mark, present->end_mark))
        return false;
    if (!one->blended_out)
        flinch_plan_blend_out(played, one, now);
    /* Nothing but a hold or a stop outlives its playhead without a fade to end it. */
    bool awaits_playhead = !one->interrupted && played->def.auto_blend_out &&
                           (played->def.blend_out_trigger < 0 || !one->blended_out);
    return !(one->holding && awaits_playhead) &&
           (is_active(one) || flinch_plan_end(played, one) < FLINCH_NEVER);
}

static void resume(const flinch_playback *playback, const flinch_saved_instance *saved, draft *made) {
    if (!flinch_event_start(playback, &made->head)) {
        playback->player->dropped++;
        return;
    }
    instance *one = flinch_instances_add(playback, made);
    flinch_states_begin(playback, one, open_states(saved));
    if (one->blended_out)
        flinch_event_send(playback, one, FLINCH_MONTAGE_BLEND_OUT, FLINCH_NONE);
    if (one->interrupted)
        flinch_event_send(playback, one, FLINCH_MONTAGE_INTERRUPTED, FLINCH_NONE);
    else if (saved->integers[OWNS_ROOT] && moves_root(montage_of(playback->set, one))) {
        playback->player->root_owner = one->id;
        playback->player->root_position = saved->reals[POSITION];
    }
}

flinch_status flinch_player_load(const flinch_playback *playback, const flinch_saved_instance *saved,
                                 int32_t count) {
    TRY(flinch_playback_wake(playback));
    if (count < 0 || (count && !saved))
        return FAIL(playback->error, FLINCH_BAD_ARGUMENT, "the saved instances are missing");
    if (playback->player->occupied)
        return FAIL(playback->error, FLINCH_WRONG_STATE, "instances can be loaded only into an idle player");
    if (count > playback->set->def.instance_capacity)
        return FAIL(playback->error, FLINCH_BAD_SNAPSHOT, "%d montage instances; a player holds %d", count,
                    playback->set->def.instance_capacity);
    draft made;
    for (int32_t i = 0; i < count; i++)
        if (!restore(playback->set, &saved[i], playback->player->now, &made))
            return FAIL(playback->error, FLINCH_BAD_SNAPSHOT,
                        "saved montage instance %d does not fit the set", i);
    for (int32_t i = 0; i < count; i++)
        if (restore(playback->set, &saved[i], playback->player->now, &made))
            resume(playback, &saved[i], &made);
    flinch_playback_settle(playback);
    return FLINCH_OK;
}
