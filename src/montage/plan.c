/* What an instance will do, left alone. Playback follows these answers, and predictions report them. */
#include "montage/state.h"

double flinch_plan_position(const montage *played, const instance *one, double now) {
    double elapsed = one->paused || one->holding || now < one->anchor_time ? 0 : now - one->anchor_time;
    double place = one->anchor_place + elapsed * speed_of(played, one);
    double exit = leg_of(played, one)->exit;
    return facing(one->backwards, place < exit ? place : exit);
}

int32_t flinch_plan_following(const montage *played, const instance *one, int32_t section) {
    const uint8_t *links = links_of(one);
    if (!one->backwards || links[section] == section)
        return links[section];
    for (int32_t earlier = 0; earlier < played->def.section_count; earlier++)
        if (links[earlier] == section)
            return earlier;
    return NO_SECTION;
}

double flinch_plan_run_out(const montage *played, const instance *one) {
    if (one->paused)
        return FLINCH_NEVER;
    const leg *legs = played->tracks[one->backwards].legs;
    double left = legs[one->section].exit - one->anchor_place + one->loops_left * played->length;
    int32_t section = one->section;
    for (int32_t hops = 0; hops < played->def.section_count; hops++) {
        section = flinch_plan_following(played, one, section);
        if (section == NO_SECTION)
            return one->anchor_time + left / speed_of(played, one);
        left += legs[section].exit - legs[section].entry;
    }
    return FLINCH_NEVER;
}

static bool ends_with_playhead(const montage *played) {
    return played->def.blend_out_trigger < 0;
}

void flinch_plan_blend_out(const montage *played, instance *one, double now) {
    double lead = ends_with_playhead(played) ? blend_out_of(played, one) : played->def.blend_out_trigger;
    one->out_at =
        played->def.auto_blend_out ? fmax(now, flinch_plan_run_out(played, one) - lead) : FLINCH_NEVER;
}

double flinch_plan_end(const montage *played, const instance *one) {
    double stopped = one->interrupted ? one->stopped_at + one->stop_time : FLINCH_NEVER;
    if (one->interrupted && !one->blended_out)
        return stopped;
    if (!ends_with_playhead(played))
        return fmin(stopped, one->out_at + blend_out_of(played, one));
    if (one->interrupted)
        return fmin(stopped, one->out_at + one->out_time);
    return played->def.auto_blend_out ? flinch_plan_run_out(played, one) : FLINCH_NEVER;
}

due flinch_plan_next(const montage *played, const instance *one) {
    due next = {FLINCH_NEVER, DUE_EXIT};
    if (!one->paused && !one->holding) {
        const leg *present = leg_of(played, one);
        bool marked = !one->interrupted && one->next_mark < present->end_mark;
        double place = marked ? played->tracks[one->backwards].marks[one->next_mark].place : present->exit;
        next.time = one->anchor_time + (place - one->anchor_place) / speed_of(played, one);
        next.kind = marked ? DUE_MARK : DUE_EXIT;
    }
    due fade = {one->out_at, DUE_BLEND_OUT};
    if (!is_active(one)) {
        /* A fade that ends with the playhead is ended by the playhead, so that the last notify is never lost.
         */
        bool timed = one->interrupted || !ends_with_playhead(played);
        fade = (due){timed ? flinch_plan_end(played, one) : FLINCH_NEVER, DUE_END};
    }
    return fade.time + TIE < next.time ? fade : next;
}

flinch_timing flinch_plan_timing(const montage *played, const instance *one, double now) {
    double length = played->length * one->loops;
    return (flinch_timing){.length = length,
                           .duration = length / speed_of(played, one),
                           .blend_out_in = is_active(one) ? fmax(one->out_at - now, 0) : 0,
                           .ends_in = fmax(flinch_plan_end(played, one) - now, 0)};
}
