/* Starting an instance. */
#include "montage/state.h"

flinch_play_def flinch_default_play_def(int32_t index) {
    return (flinch_play_def){.montage = index,
                             .rate = 1,
                             .position = -1,
                             .blend_in = FLINCH_DEFAULT_BLEND,
                             .stop_group = true,
                             .loops = 1,
                             .blend_out = FLINCH_DEFAULT_BLEND};
}

flinch_play_def flinch_default_clip_play_def(int32_t clip) {
    bool known = clip >= 0 && clip <= INT32_MAX - FLINCH_FIRST_CLIP_MONTAGE;
    return flinch_default_play_def(known ? FLINCH_FIRST_CLIP_MONTAGE + clip : FLINCH_NONE);
}

flinch_status flinch_play_slot(const flinch_montage_set *set, const flinch_play_def *def, int32_t *index,
                               flinch_error *error) {
    const montage *played = montage_at(set, def->montage);
    name_list slots = NAMES_OF(set->slots, set->slot_count);
    *index = def->slot ? flinch_names_find(slots, def->slot) : played->slot;
    if (*index != FLINCH_NONE)
        return FLINCH_OK;
    flinch_names_explain(slots, "slot", def->slot, "montage", played->def.name, FLINCH_BAD_ARGUMENT, error);
    return FLINCH_BAD_ARGUMENT;
}

static flinch_status set_loops(const montage *played, int32_t loops, instance *one, flinch_error *error) {
    if (loops != FLINCH_ENDLESS && (loops < 1 || loops > FLINCH_MAX_LOOPS))
        return FAIL(error, FLINCH_OUT_OF_RANGE,
                    "montage \"%.100s\": loops is %d; it must be from 1 to %d, or %d for no end",
                    played->def.name, loops, FLINCH_MAX_LOOPS, FLINCH_ENDLESS);
    if (loops != 1 && !one->plain)
        return FAIL(
            error, FLINCH_BAD_ARGUMENT,
            "montage \"%.100s\": only a plain clip takes a count of loops; loop a segment or a section",
            played->def.name);
    one->loops = (uint16_t)(loops == FLINCH_ENDLESS ? 1 : loops);
    one->loops_left = (uint16_t)(one->loops - 1);
    if (loops == FLINCH_ENDLESS)
        links_of(one)[0] = 0;
    return FLINCH_OK;
}

static flinch_status place_playhead(const montage *played, const flinch_play_def *def, instance *one,
                                    flinch_error *error) {
    int32_t section = one->backwards ? played->def.section_count - 1 : 0;
    bool positioned = !(def->position < 0 && isfinite(def->position));
    if (def->section && positioned)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "montage \"%.100s\": give a section or a position, not both",
                    played->def.name);
    if (def->section)
        TRY(flinch_section_find(played, def->section, &section, error));
    if (positioned) {
        TRY(flinch_position_check(played, def->position, error));
        section = flinch_timeline_section_at(played, def->position);
    }
    one->section = (uint8_t)section & SECTION_BITS;
    one->anchor_place =
        positioned ? facing(one->backwards, fmin(def->position, played->length)) : leg_of(played, one)->entry;
    return FLINCH_OK;
}

static flinch_status make_draft(const flinch_playback *playback, const flinch_play_def *def, draft *made) {
    const flinch_montage_set *set = playback->set;
    if (!has_montage(set, def->montage) && is_clip_montage(def->montage))
        return FAIL(playback->error, FLINCH_UNKNOWN_CLIP, "there is no clip %d",
                    def->montage - FLINCH_FIRST_CLIP_MONTAGE);
    if (!has_montage(set, def->montage))
        return FAIL(playback->error, FLINCH_NO_MONTAGE, "there is no montage %d", def->montage);
    const montage *played = montage_at(set, def->montage);
    int32_t into;
    TRY(flinch_play_slot(set, def, &into, playback->error));
    TRY(flinch_rate_check(played, def->rate, playback->error));
    TRY(flinch_blend_check(def->blend_in, playback->error));
    TRY(flinch_blend_check(def->blend_out, playback->error));
    double now = playback->player->now;
    instance *one = memset(made, 0, sizeof *made);
    set_montage(one, def->montage);
    one->slot = (uint8_t)into & SLOT_BITS;
    one->mirrored = def->mirror;
    one->own_blend_out = def->blend_out >= 0;
    one->out_time = (float)fmax(def->blend_out, 0);
    one->rate = def->rate;
    one->backwards = def->rate * played->def.rate_scale < 0;
    one->anchor_time = one->started_at = now;
    one->in_time = (float)(def->blend_in < 0 ? played->def.blend_in : def->blend_in);
    memcpy(links_of(one), played->links, (size_t)played->def.section_count);
    TRY(set_loops(played, def->loops, one, playback->error));
    TRY(place_playhead(played, def, one, playback->error));
    flinch_plan_blend_out(played, one, now);
    set_coasts(set, one, (coasts){.in = flinch_coast_from(played, one, now)});
    return FLINCH_OK;
}

static bool is_displaced(const flinch_montage_set *set, const instance *one, const instance *stopper) {
    return stopper && is_active(one) && set->slots[one->slot].group == set->slots[stopper->slot].group;
}

/* In a full player, the instance whose loss would show least; NULL if there is room, or none can go. */
static instance *faintest(const flinch_playback *playback, const instance *stopper, bool *full) {
    instance *all[FLINCH_MAX_INSTANCES], *found = NULL;
    int32_t count = flinch_instances_list(playback->set, playback->player, all);
    float least = 2;
    *full = count == playback->set->def.instance_capacity;
    for (int32_t i = 0; *full && i < count; i++) {
        float weight = flinch_weight_of(montage_of(playback->set, all[i]), all[i], playback->player->now);
        if (weight < least && (!is_active(all[i]) || is_displaced(playback->set, all[i], stopper))) {
            least = weight;
            found = all[i];
        }
    }
    return found;
}

/* `stopper` is the newcomer, if it stops its group; else NULL. */
static void make_way(const flinch_playback *playback, const instance *stopper) {
    instance *all[FLINCH_MAX_INSTANCES];
    int32_t count = flinch_instances_list(playback->set, playback->player, all);
    for (int32_t i = 0; i < count; i++)
        if (is_displaced(playback->set, all[i], stopper))
            flinch_instance_interrupt(playback, all[i], stopper->in_time,
                                      montage_of(playback->set, stopper)->def.blend_in_curve);
    bool full;
    instance *evicted = faintest(playback, stopper, &full);
    if (evicted)
        flinch_instance_interrupt(playback, evicted, 0, FLINCH_BLEND_LINEAR);
}

flinch_status flinch_player_play(const flinch_playback *playback, const flinch_play_def *def,
                                 flinch_instance *id) {
    const flinch_play_def defaults = flinch_default_play_def(FLINCH_NONE);
    def = def ? def : &defaults;
    TRY(flinch_playback_wake(playback));
    draft made;
    TRY(make_draft(playback, def, &made));
    const montage *played = montage_of(playback->set, &made.head);
    if (playback->sink.allow)
        TRY(playback->sink.allow(playback->sink.user, def, playback->error));
    const instance *stopper = def->stop_group ? &made.head : NULL;
    bool full;
    if (!faintest(playback, stopper, &full) && full)
        return FAIL(playback->error, FLINCH_OVER_LIMIT, "montage \"%.100s\": %d instances are already active",
                    played->def.name, playback->set->def.instance_capacity);
    if (!flinch_event_start(playback, &made.head))
        return FAIL(playback->error, FLINCH_QUEUE_FULL, "montage \"%.100s\": the event queue is full",
                    played->def.name);
    make_way(playback, stopper);
    instance *one = flinch_instances_add(playback, &made);
    if (moves_root(played)) {
        flinch_root_catch_up(playback->set, playback->player);
        playback->player->root_owner = one->id;
    }
    flinch_instance_arrive(playback, one);
    flinch_playback_settle(playback);
    if (id)
        *id = made.head.id;
    return FLINCH_OK;
}
