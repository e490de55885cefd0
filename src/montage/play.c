/* Starting an instance. */
#include "montage/state.h"

flinch_play_def flinch_default_play_def(int32_t index) {
    return (flinch_play_def){
        .montage = index, .rate = 1, .position = -1, .blend_in = FLINCH_DEFAULT_BLEND, .stop_group = true};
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
    one->section = (uint8_t)section;
    one->anchor_place =
        positioned ? facing(one->backwards, fmin(def->position, played->length)) : leg_of(played, one)->entry;
    return FLINCH_OK;
}

static flinch_status make_draft(const flinch_playback *playback, const flinch_play_def *def, draft *made) {
    const flinch_montage_set *set = playback->set;
    if (!def)
        return FAIL(playback->error, FLINCH_BAD_ARGUMENT, "a play needs a def");
    if (!has_montage(set, def->montage))
        return FAIL(playback->error, FLINCH_NO_MONTAGE, "there is no montage %d", def->montage);
    const montage *played = &set->montages[def->montage];
    TRY(flinch_rate_check(played, def->rate, playback->error));
    TRY(flinch_blend_check(def->blend_in, playback->error));
    double now = playback->player->now;
    instance *one = memset(made, 0, sizeof *made);
    one->montage = (uint16_t)def->montage;
    one->rate = def->rate;
    one->backwards = def->rate * played->def.rate_scale < 0;
    one->anchor_time = one->started_at = now;
    one->in_time = (float)(def->blend_in < 0 ? played->def.blend_in : def->blend_in);
    memcpy(links_of(one), played->links, (size_t)played->def.section_count);
    TRY(place_playhead(played, def, one, playback->error));
    flinch_plan_blend_out(played, one, now);
    set_coasts(set, one, (coasts){.in = flinch_coast_from(played, one, now)});
    return FLINCH_OK;
}

static bool is_displaced(const flinch_montage_set *set, const instance *one, const flinch_play_def *def) {
    return def->stop_group && is_active(one) &&
           set->slots[montage_of(set, one)->slot].group == set->slots[set->montages[def->montage].slot].group;
}

/* In a full player, the instance whose loss would show least; NULL if there is room, or none can go. */
static instance *faintest(const flinch_playback *playback, const flinch_play_def *def, bool *full) {
    instance *all[FLINCH_MAX_INSTANCES], *found = NULL;
    int32_t count = flinch_seats_list(playback->set, playback->player, all);
    float least = 2;
    *full = count == playback->set->def.instance_capacity;
    for (int32_t i = 0; *full && i < count; i++) {
        float weight = flinch_weight_of(montage_of(playback->set, all[i]), all[i], playback->player->now);
        if (weight < least && (!is_active(all[i]) || is_displaced(playback->set, all[i], def))) {
            least = weight;
            found = all[i];
        }
    }
    return found;
}

static void make_way(const flinch_playback *playback, const flinch_play_def *def, double blend) {
    instance *all[FLINCH_MAX_INSTANCES];
    int32_t count = flinch_seats_list(playback->set, playback->player, all);
    for (int32_t i = 0; i < count; i++)
        if (is_displaced(playback->set, all[i], def))
            flinch_instance_interrupt(playback, all[i], blend,
                                      playback->set->montages[def->montage].def.blend_in_curve);
    bool full;
    instance *evicted = faintest(playback, def, &full);
    if (evicted)
        flinch_instance_interrupt(playback, evicted, 0, FLINCH_BLEND_LINEAR);
}

flinch_status flinch_player_play(const flinch_playback *playback, const flinch_play_def *def,
                                 flinch_instance *id) {
    TRY(flinch_playback_wake(playback));
    draft made;
    TRY(make_draft(playback, def, &made));
    const montage *played = montage_of(playback->set, &made.head);
    bool full;
    if (!faintest(playback, def, &full) && full)
        return FAIL(playback->error, FLINCH_OVER_LIMIT, "montage \"%.100s\": %d instances are already active",
                    played->def.name, playback->set->def.instance_capacity);
    if (!flinch_event_start(playback, &made.head))
        return FAIL(playback->error, FLINCH_QUEUE_FULL, "montage \"%.100s\": the event queue is full",
                    played->def.name);
    make_way(playback, def, made.head.in_time);
    instance *one = flinch_seats_take(playback, &made);
    if (played->carried_count) {
        flinch_root_catch_up(playback->set, playback->player);
        playback->player->root_owner = one->id;
    }
    flinch_instance_arrive(playback, one);
    flinch_playback_settle(playback);
    if (id)
        *id = made.head.id;
    return FLINCH_OK;
}
