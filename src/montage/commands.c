/* Commands to an instance that is already playing. */
#include "montage/state.h"

flinch_status flinch_blend_check(double blend, flinch_error *error) {
    if (!isfinite(blend))
        return FAIL(error, FLINCH_NOT_FINITE, "the blend time is not finite");
    if (blend > FLINCH_MAX_SPAN)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "the blend time is %g s; the limit is %g", blend,
                    FLINCH_MAX_SPAN);
    return FLINCH_OK;
}

flinch_status flinch_rate_check(const montage *played, double rate, flinch_error *error) {
    if (!rate_is_usable(rate * played->def.rate_scale))
        return FAIL(error, FLINCH_BAD_RATE,
                    "montage \"%.100s\": the rate is %g; times rate_scale, its size must be from %g to %g",
                    played->def.name, rate, 1 / FLINCH_MAX_RATE, FLINCH_MAX_RATE);
    return FLINCH_OK;
}

flinch_status flinch_position_check(const montage *played, double position, flinch_error *error) {
    if (!(position >= 0 && position <= played->length + AUTHORING_SLACK))
        return FAIL(error, isfinite(position) ? FLINCH_OUT_OF_RANGE : FLINCH_NOT_FINITE,
                    "montage \"%.100s\": the position is %g s; it must be from 0 to %g", played->def.name,
                    position, played->length);
    return FLINCH_OK;
}

flinch_status flinch_section_find(const montage *played, const char *name, int32_t *section,
                                  flinch_error *error) {
    name_list names = NAMES_OF(played->def.sections, played->def.section_count);
    *section = flinch_names_find(names, name);
    if (*section != FLINCH_NONE)
        return FLINCH_OK;
    flinch_names_explain(names, "section", name, "montage", played->def.name, FLINCH_UNKNOWN_SECTION, error);
    return FLINCH_UNKNOWN_SECTION;
}

static flinch_status find_active(const flinch_playback *playback, flinch_instance id, instance **found) {
    TRY(flinch_playback_find(playback, id, found));
    if (!is_active(*found))
        return FAIL(playback->error, FLINCH_NOT_ACTIVE, "montage \"%.100s\" is already blending out",
                    montage_of(playback->set, *found)->def.name);
    return FLINCH_OK;
}

/* Brings the anchor to the present, so that a change counts only from now. Returns the position. */
static double begin_change(const flinch_playback *playback, instance *one) {
    double position = flinch_plan_position(montage_of(playback->set, one), one, playback->player->now);
    flinch_root_catch_up(playback->set, playback->player);
    one->anchor_place = facing(one->backwards, position);
    one->anchor_time = playback->player->now;
    one->holding = false;
    return position;
}

static flinch_status end_change(const flinch_playback *playback, instance *one) {
    flinch_plan_blend_out(montage_of(playback->set, one), one, playback->player->now);
    flinch_playback_settle(playback);
    return FLINCH_OK;
}

/* Goes on from a position whose own marks count as passed. */
static void carry_on_from(const flinch_playback *playback, instance *one, double position,
                          bool begin_states) {
    const montage *played = montage_of(playback->set, one);
    one->anchor_place = facing(one->backwards, position);
    one->next_mark =
        (uint16_t)flinch_marks_after(&played->tracks[one->backwards], one->section, one->anchor_place, false);
    if (playback->player->root_owner == one->id)
        playback->player->root_position = position;
    uint32_t inside = flinch_states_at(played, one->backwards, one->anchor_place, false);
    flinch_states_end(playback, one, inside);
    flinch_states_begin(playback, one, begin_states ? inside : 0);
}

static void stop(const flinch_playback *playback, instance *one, double blend) {
    const montage *played = montage_of(playback->set, one);
    flinch_instance_interrupt(playback, one, blend < 0 ? blend_out_of(played, one) : blend,
                              played->def.blend_out_curve);
}

flinch_status flinch_player_stop(const flinch_playback *playback, flinch_instance id, double blend) {
    instance *one;
    TRY(flinch_playback_find(playback, id, &one));
    TRY(flinch_blend_check(blend, playback->error));
    stop(playback, one, blend);
    flinch_playback_settle(playback);
    return FLINCH_OK;
}

flinch_status flinch_player_stop_all(const flinch_playback *playback, double blend) {
    TRY(flinch_playback_check(playback));
    TRY(flinch_blend_check(blend, playback->error));
    instance *all[FLINCH_MAX_INSTANCES];
    int32_t count = flinch_instances_list(playback->set, playback->player, all);
    for (int32_t i = 0; i < count; i++)
        stop(playback, all[i], blend);
    flinch_playback_settle(playback);
    return FLINCH_OK;
}

static flinch_status set_paused(const flinch_playback *playback, flinch_instance id, bool paused) {
    instance *one;
    TRY(find_active(playback, id, &one));
    begin_change(playback, one);
    one->paused = paused;
    return end_change(playback, one);
}

flinch_status flinch_player_pause(const flinch_playback *playback, flinch_instance id) {
    return set_paused(playback, id, true);
}

flinch_status flinch_player_resume(const flinch_playback *playback, flinch_instance id) {
    return set_paused(playback, id, false);
}

flinch_status flinch_player_set_rate(const flinch_playback *playback, flinch_instance id, double rate) {
    instance *one;
    TRY(find_active(playback, id, &one));
    const montage *played = montage_of(playback->set, one);
    TRY(flinch_rate_check(played, rate, playback->error));
    double position = begin_change(playback, one);
    one->rate = rate;
    if (one->backwards != (rate * played->def.rate_scale < 0)) {
        flinch_marks_flush(playback, one);
        one->backwards = !one->backwards;
        carry_on_from(playback, one, position, true);
    }
    return end_change(playback, one);
}

/* Fires what lies straight between two positions, whatever the links say. */
static void fire_between(const flinch_playback *playback, instance *one, double from, double to) {
    const montage *played = montage_of(playback->set, one);
    bool backwards = to < from;
    const track *way = &played->tracks[backwards];
    int32_t section = one->section, last = flinch_timeline_section_at(played, to);
    int32_t at = backwards == one->backwards
                     ? one->next_mark
                     : flinch_marks_after(way, section, facing(backwards, from), false);
    for (;;) {
        flinch_montage_event event;
        for (; at < way->legs[section].end_mark && way->marks[at].place <= facing(backwards, to); at++)
            flinch_event_mark(playback, one, &way->marks[at], &event);
        if (backwards ? section <= last : section >= last)
            return;
        section += backwards ? -1 : 1;
        at = way->legs[section].first_mark;
        flinch_event_send(playback, one, FLINCH_MONTAGE_SECTION, section);
    }
}

flinch_status flinch_player_set_position(const flinch_playback *playback, flinch_instance id, double position,
                                         flinch_seek seek, double blend) {
    instance *one;
    TRY(find_active(playback, id, &one));
    const montage *played = montage_of(playback->set, one);
    TRY(flinch_position_check(played, position, playback->error));
    TRY(flinch_blend_check(blend, playback->error));
    if (seek != FLINCH_SEEK_SILENT && seek != FLINCH_SEEK_FIRING)
        return FAIL(playback->error, FLINCH_BAD_ARGUMENT, "a seek is silent or firing");
    position = fmin(position, played->length);
    coast shown = flinch_coast_from(played, one, playback->player->now);
    double from = begin_change(playback, one);
    if (position != from) {
        flinch_marks_flush(playback, one);
        if (seek == FLINCH_SEEK_FIRING)
            fire_between(playback, one, from, position);
        one->section = (uint8_t)flinch_timeline_section_at(played, position) & SECTION_BITS;
        carry_on_from(playback, one, position, seek == FLINCH_SEEK_FIRING);
    }
    flinch_seam_of_command(playback, one, shown, blend);
    return end_change(playback, one);
}

flinch_status flinch_player_jump(const flinch_playback *playback, flinch_instance id, const char *section,
                                 double blend) {
    instance *one;
    int32_t target;
    TRY(find_active(playback, id, &one));
    const montage *played = montage_of(playback->set, one);
    TRY(flinch_section_find(played, section, &target, playback->error));
    TRY(flinch_blend_check(blend, playback->error));
    coast shown = flinch_coast_from(played, one, playback->player->now);
    begin_change(playback, one);
    flinch_marks_flush(playback, one);
    one->section = (uint8_t)target & SECTION_BITS;
    one->anchor_place = leg_of(played, one)->entry;
    flinch_instance_arrive(playback, one);
    flinch_seam_of_command(playback, one, shown, blend);
    return end_change(playback, one);
}

flinch_status flinch_player_set_next(const flinch_playback *playback, flinch_instance id, const char *section,
                                     const char *next) {
    instance *one;
    int32_t from, to = NO_SECTION;
    TRY(find_active(playback, id, &one));
    const montage *played = montage_of(playback->set, one);
    TRY(flinch_section_find(played, section, &from, playback->error));
    if (next)
        TRY(flinch_section_find(played, next, &to, playback->error));
    links_of(one)[from] = (uint8_t)to;
    bool held = one->holding; /* then the new link is taken at once */
    begin_change(playback, one);
    TRY(end_change(playback, one));
    if (held)
        flinch_seams_from_rest(playback->player, index_of(playback->set, playback->player, one));
    return FLINCH_OK;
}
