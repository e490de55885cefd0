/* An instance's weight, and the frames that it shows while it fades. */
#include "montage/state.h"

/* A coast has lost all but 2% of its speed when its blend ends. */
#define COAST_DECAY 4

float flinch_fade_curve(flinch_blend_curve curve, double elapsed, double length) {
    if (elapsed >= length)
        return 1;
    float x = elapsed > 0 ? (float)(elapsed / length) : 0;
    switch (curve) {
    case FLINCH_BLEND_LINEAR:
        return x;
    case FLINCH_BLEND_EASE_IN:
        return x * x;
    case FLINCH_BLEND_EASE_OUT:
        return x * (2 - x);
    case FLINCH_BLEND_INERTIAL:
        return fminf(x * x * x * (10 + x * (6 * x - 15)), 1);
    default:
        return fminf(x * x * (3 - 2 * x), 1);
    }
}

float flinch_fade_of_stop(const instance *one, double now) {
    if (!one->interrupted)
        return 1;
    return one->stop_from * (1 - flinch_fade_curve((flinch_blend_curve)one->stop_curve, now - one->stopped_at,
                                                   one->stop_time));
}

fades flinch_fades_of(const montage *played, const instance *one, double now) {
    fades both = {flinch_fade_curve(played->def.blend_in_curve, now - one->started_at, one->in_time),
                  flinch_fade_of_stop(one, now)};
    if (one->blended_out)
        both.out *= 1 - flinch_fade_curve(played->def.blend_out_curve, now - one->out_at, one->out_time);
    assert(both.in >= 0 && both.in <= 1 && both.out >= 0 && both.out <= 1);
    return both;
}

float flinch_weight_of(const montage *played, const instance *one, double now) {
    fades both = flinch_fades_of(played, one, now);
    return both.in * both.out;
}

frame flinch_playhead_frame(const montage *played, const instance *one, double now) {
    const leg *section = &played->tracks[0].legs[one->section];
    double position = flinch_plan_position(played, one, now);
    return flinch_timeline_frame(played, position,
                                 clamp_d(position, section->entry + EDGE, section->exit - EDGE));
}

coast flinch_coast_at(const montage *played, const instance *one, frame at) {
    double speed = one->rate * played->def.rate_scale * played->def.segments[at.segment].rate;
    return (coast){(float)at.time, one->paused || one->holding ? 0 : (float)speed, at.segment};
}

coast flinch_coast_from(const montage *played, const instance *one, double now) {
    return flinch_coast_at(played, one, flinch_playhead_frame(played, one, now));
}

double flinch_coast_reach(double elapsed, double blend) {
    double reach = blend / COAST_DECAY;
    return reach > 0 ? -reach * expm1_d(-elapsed / reach) : 0;
}

frame flinch_coast_frame(const montage *played, coast from, double elapsed, double blend) {
    assert(from.segment >= 0 && from.segment < played->def.segment_count);
    const flinch_segment_def *def = &played->def.segments[from.segment];
    double coasted = flinch_coast_reach(elapsed, blend);
    return (frame){from.segment, 0, clamp_d(from.time + from.speed * coasted, def->start, def->end)};
}

bool flinch_is_coasting(const montage *played, const instance *one) {
    return one->blended_out ? played->def.blend_out_curve == FLINCH_BLEND_INERTIAL
                            : one->interrupted && one->stop_curve == FLINCH_BLEND_INERTIAL;
}

frame flinch_shown_frame(const flinch_montage_set *set, const instance *one, double now) {
    const montage *played = montage_of(set, one);
    if (!flinch_is_coasting(played, one))
        return flinch_playhead_frame(played, one, now);
    if (one->blended_out)
        return flinch_coast_frame(played, coasts_of(set, one).out, now - one->out_at, one->out_time);
    return flinch_coast_frame(played, coasts_of(set, one).out, now - one->stopped_at, one->stop_time);
}
