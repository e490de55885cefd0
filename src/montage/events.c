/* The things that happen to an instance, and the events that tell of them. */
#include "montage/state.h"

/* An instance may yet send BLEND_OUT, one outcome and ENDED. */
#define CLOSING_EVENTS 3

static int32_t closing_change(const instance *one, flinch_montage_event_kind kind) {
    switch (kind) {
    case FLINCH_MONTAGE_STARTED:
        return CLOSING_EVENTS;
    case FLINCH_MONTAGE_NOTIFY_BEGIN:
        return 1;
    case FLINCH_MONTAGE_SECTION:
    case FLINCH_MONTAGE_NOTIFY:
        return 0;
    case FLINCH_MONTAGE_INTERRUPTED:
        return one->blended_out ? -1 : -2;
    default:
        return -1;
    }
}

static flinch_montage_event event_of(const flinch_playback *playback, const instance *one,
                                     flinch_montage_event_kind kind, int32_t index) {
    const flinch_montage_def *def = &montage_of(playback->set, one)->def;
    flinch_montage_event event = {.kind = kind,
                                  .montage = montage_index(one),
                                  .instance = one->id,
                                  .time = playback->player->now,
                                  .index = index,
                                  .owed = closing_change(one, kind),
                                  .mirrored = one->mirrored};
    assert(index < (kind == FLINCH_MONTAGE_SECTION ? def->section_count : def->notify_count));
    if (index != FLINCH_NONE)
        event.name = kind == FLINCH_MONTAGE_SECTION ? def->sections[index].name : def->notifies[index].name;
    return event;
}

static bool offer(const flinch_playback *playback, const flinch_montage_event *event) {
    return !playback->sink.emit || playback->sink.emit(playback->sink.user, event) || event->owed < 0;
}

bool flinch_event_send(const flinch_playback *playback, const instance *one, flinch_montage_event_kind kind,
                       int32_t index) {
    flinch_montage_event event = event_of(playback, one, kind, index);
    bool taken = offer(playback, &event);
    playback->player->dropped += !taken;
    return taken;
}

bool flinch_event_start(const flinch_playback *playback, instance *newcomer) {
    newcomer->id = playback->player->newest + 1;
    flinch_montage_event event = event_of(playback, newcomer, FLINCH_MONTAGE_STARTED, FLINCH_NONE);
    event.timing = flinch_plan_timing(montage_of(playback->set, newcomer), newcomer, event.time);
    if (!offer(playback, &event))
        return false;
    playback->player->newest++;
    return true;
}

bool flinch_event_mark(const flinch_playback *playback, instance *one, const mark *met,
                       flinch_montage_event *event) {
    static const flinch_montage_event_kind kinds[] = {[MARK_CLOSE] = FLINCH_MONTAGE_NOTIFY_END,
                                                      [MARK_POINT] = FLINCH_MONTAGE_NOTIFY,
                                                      [MARK_OPEN] = FLINCH_MONTAGE_NOTIFY_BEGIN};
    assert(met->kind == MARK_POINT || met->state < montage_of(playback->set, one)->state_count);
    uint32_t bit = met->kind == MARK_POINT ? 0 : 1u << met->state;
    if (bit && ((one->open & bit) != 0) == (met->kind == MARK_OPEN))
        return false;
    *event = event_of(playback, one, kinds[met->kind], met->notify);
    bool taken = offer(playback, event);
    playback->player->dropped += !taken;
    one->open ^= taken ? bit : 0;
    return taken || !bit; /* a full queue must not change where a branching point leads */
}

void flinch_marks_flush(const flinch_playback *playback, instance *one) {
    const montage *played = montage_of(playback->set, one);
    const mark *marks = played->tracks[one->backwards].marks;
    double place = facing(one->backwards, flinch_plan_position(played, one, playback->player->now));
    flinch_montage_event event;
    while (!playback->player->in_branch && one->next_mark < leg_of(played, one)->end_mark &&
           marks[one->next_mark].place <= place)
        flinch_event_mark(playback, one, &marks[one->next_mark++], &event);
}

void flinch_states_end(const flinch_playback *playback, instance *one, uint32_t inside) {
    const notify_state *states = montage_of(playback->set, one)->states;
    uint32_t leaving = one->open & ~inside;
    one->open &= inside;
    for (int32_t i = 0; leaving; i++, leaving >>= 1)
        if (leaving & 1)
            flinch_event_send(playback, one, FLINCH_MONTAGE_NOTIFY_END, states[i].notify);
}

void flinch_states_begin(const flinch_playback *playback, instance *one, uint32_t inside) {
    const notify_state *states = montage_of(playback->set, one)->states;
    uint32_t entering = inside & ~one->open;
    for (int32_t i = 0; entering; i++, entering >>= 1)
        if ((entering & 1) && flinch_event_send(playback, one, FLINCH_MONTAGE_NOTIFY_BEGIN, states[i].notify))
            one->open |= 1u << i;
}

uint32_t flinch_states_at(const montage *played, bool backwards, double place, bool arriving) {
    uint32_t inside = 0;
    for (int32_t i = 0; i < played->state_count; i++) {
        const notify_state *state = &played->states[i];
        double entry = backwards ? -state->end : state->begin, exit = backwards ? -state->begin : state->end;
        if ((arriving ? place > entry : place >= entry) && place < exit)
            inside |= 1u << i;
    }
    return inside;
}

int32_t flinch_marks_after(const track *way, int32_t section, double place, bool arriving) {
    int32_t at = way->legs[section].first_mark;
    while (at < way->legs[section].end_mark &&
           (arriving ? way->marks[at].place < place : way->marks[at].place <= place))
        at++;
    return at;
}

static void collect_root(const flinch_montage_set *set, flinch_player *player, const instance *one,
                         double position) {
    if (player->root_owner != one->id || position == player->root_position)
        return;
    double from = player->root_position;
    player->root_motion =
        player->aimed || one->mirrored
            ? flinch_warp_travel(set, player, one, from, position)
            : planar_then(player->root_motion, flinch_root_between(montage_of(set, one), from, position));
    player->root_position = position;
}

void flinch_root_catch_up(const flinch_montage_set *set, flinch_player *player) {
    const instance *owner =
        player->root_owner ? flinch_instances_find(set, player, player->root_owner) : NULL;
    if (owner)
        collect_root(set, player, owner, flinch_plan_position(montage_of(set, owner), owner, player->now));
}

static void give_up_root(const flinch_playback *playback, const instance *one) {
    if (playback->player->root_owner != one->id)
        return;
    flinch_root_catch_up(playback->set, playback->player);
    playback->player->root_owner = 0;
}

void flinch_instance_arrive(const flinch_playback *playback, instance *one) {
    const montage *played = montage_of(playback->set, one);
    one->next_mark =
        (uint16_t)flinch_marks_after(&played->tracks[one->backwards], one->section, one->anchor_place, true);
    if (playback->player->root_owner == one->id)
        playback->player->root_position = facing(one->backwards, one->anchor_place);
    if (one->interrupted)
        return;
    uint32_t inside = flinch_states_at(played, one->backwards, one->anchor_place, true);
    flinch_states_end(playback, one, inside);
    flinch_event_send(playback, one, FLINCH_MONTAGE_SECTION, one->section);
    flinch_states_begin(playback, one, inside);
}

static void end(const flinch_playback *playback, instance *one) {
    give_up_root(playback, one);
    flinch_states_end(playback, one, 0);
    if (!one->interrupted)
        flinch_event_send(playback, one, FLINCH_MONTAGE_COMPLETED, FLINCH_NONE);
    flinch_event_send(playback, one, FLINCH_MONTAGE_ENDED, FLINCH_NONE);
    assert(!one->open && playback->player->root_owner != one->id);
    flinch_instances_remove(playback, one);
}

static void start_coasting(const flinch_playback *playback, instance *one) {
    coasts both = coasts_of(playback->set, one);
    both.out = flinch_coast_from(montage_of(playback->set, one), one, playback->player->now);
    set_coasts(playback->set, one, both);
}

void flinch_instance_interrupt(const flinch_playback *playback, instance *one, double blend,
                               flinch_blend_curve curve) {
    assert(blend >= 0);
    double now = playback->player->now;
    if (!one->interrupted) {
        flinch_marks_flush(playback, one);
        give_up_root(playback, one);
        flinch_states_end(playback, one, 0);
        flinch_event_send(playback, one, FLINCH_MONTAGE_INTERRUPTED, FLINCH_NONE);
        if (curve == FLINCH_BLEND_INERTIAL && !one->blended_out)
            start_coasting(playback, one);
        one->stop_curve = (uint8_t)curve & CURVE_BITS;
    } else if (now + blend >= one->stopped_at + one->stop_time && blend > 0) {
        return;
    } else if (one->stop_curve == FLINCH_BLEND_INERTIAL && !one->blended_out) {
        /* The coast is timed from the stop, so it comes to rest where it has got to. */
        frame at = flinch_shown_frame(playback->set, one, now);
        set_coasts(playback->set, one,
                   (coasts){coasts_of(playback->set, one).in, {(float)at.time, 0, at.segment}});
    }
    one->stop_from = flinch_fade_of_stop(one, now);
    one->interrupted = true;
    one->stopped_at = now;
    one->stop_time = (float)blend;
    if (blend == 0)
        end(playback, one);
}

static void blend_out(const flinch_playback *playback, instance *one) {
    const montage *played = montage_of(playback->set, one);
    assert(is_active(one));
    one->out_at = playback->player->now;
    double left = fmax(flinch_plan_run_out(played, one) - one->out_at, 0);
    one->out_time = (float)(played->def.blend_out_trigger < 0 ? left : blend_out_of(played, one));
    one->blended_out = true;
    if (played->def.blend_out_curve == FLINCH_BLEND_INERTIAL)
        start_coasting(playback, one);
    flinch_event_send(playback, one, FLINCH_MONTAGE_BLEND_OUT, FLINCH_NONE);
}

static void run_out(const flinch_playback *playback, instance *one) {
    const flinch_montage_def *def = &montage_of(playback->set, one)->def;
    one->holding = true;
    if (one->interrupted || !def->auto_blend_out)
        return;
    if (!one->blended_out)
        blend_out(playback, one);
    if (def->blend_out_trigger < 0)
        end(playback, one);
}

static void leave_section(const flinch_playback *playback, instance *one) {
    const montage *played = montage_of(playback->set, one);
    double exit = one->anchor_place = leg_of(played, one)->exit;
    int32_t following = flinch_plan_following(played, one, one->section);
    if (following == NO_SECTION && one->loops_left) {
        one->loops_left--;
        following = one->section;
    }
    if (following == NO_SECTION) {
        run_out(playback, one);
        return;
    }
    collect_root(playback->set, playback->player, one, facing(one->backwards, exit));
    one->section = (uint8_t)following & SECTION_BITS;
    one->anchor_place = leg_of(played, one)->entry;
    one->next_mark = (uint16_t)leg_of(played, one)->first_mark;
    if (one->anchor_place != exit)
        flinch_instance_arrive(playback, one);
    else if (!one->interrupted)
        flinch_event_send(playback, one, FLINCH_MONTAGE_SECTION, following);
}

bool flinch_instance_fire(const flinch_playback *playback, instance *one, due next,
                          flinch_montage_event *event) {
    switch (next.kind) {
    case DUE_MARK: {
        assert(one->next_mark < leg_of(montage_of(playback->set, one), one)->end_mark);
        const mark *met = &montage_of(playback->set, one)->tracks[one->backwards].marks[one->next_mark++];
        one->anchor_time = next.time;
        one->anchor_place = met->place;
        return flinch_event_mark(playback, one, met, event) && met->branching;
    }
    case DUE_EXIT:
        one->anchor_time = next.time;
        leave_section(playback, one);
        break;
    case DUE_BLEND_OUT:
        blend_out(playback, one);
        break;
    case DUE_END:
        end(playback, one);
        break;
    }
    return false;
}
