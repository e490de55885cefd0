/* An instance's weight, and the frames that it shows while it fades. */
#include "montage/state.h"

/* Keeps a playhead on a section's edge from showing the clip on the other side. */
#define EDGE (FLINCH_MIN_SPAN / 2)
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
    return both;
}

float flinch_weight_of(const montage *played, const instance *one, double now) {
    fades both = flinch_fades_of(played, one, now);
    return both.in * both.out;
}

static frame playhead_frame(const montage *played, const instance *one, double now) {
    const leg *section = &played->tracks[0].legs[one->section];
    double position = flinch_plan_position(played, one, now);
    return flinch_timeline_frame(played, position,
                                 clamp_d(position, section->entry + EDGE, section->exit - EDGE));
}

coast flinch_coast_from(const montage *played, const instance *one, double now) {
    frame at = playhead_frame(played, one, now);
    double speed = one->rate * played->def.rate_scale * played->def.segments[at.segment].rate;
    return (coast){(float)at.time, one->paused || one->holding ? 0 : (float)speed, at.segment};
}

frame flinch_coast_frame(const montage *played, coast from, double elapsed, double blend) {
    const flinch_segment_def *def = &played->def.segments[from.segment];
    double reach = blend / COAST_DECAY;
    double coasted = reach > 0 ? -reach * expm1(-elapsed / reach) : 0;
    return (frame){from.segment, 0, clamp_d(from.time + from.speed * coasted, def->start, def->end)};
}

frame flinch_shown_frame(const flinch_montage_set *set, const instance *one, double now) {
    const montage *played = montage_of(set, one);
    if (one->blended_out && played->def.blend_out_curve == FLINCH_BLEND_INERTIAL)
        return flinch_coast_frame(played, coasts_of(set, one).out, now - one->out_at, one->out_time);
    if (one->interrupted && !one->blended_out && one->stop_curve == FLINCH_BLEND_INERTIAL)
        return flinch_coast_frame(played, coasts_of(set, one).out, now - one->stopped_at, one->stop_time);
    return playhead_frame(played, one, now);
}

void flinch_echo_add(const flinch_playback *playback, const instance *one, double blend) {
    flinch_player *player = playback->player;
    const montage *played = montage_of(playback->set, one);
    blend = blend < 0 ? played->def.blend_in : blend;
    /* An echo that has faded hides its owner's earlier ones, so those go with it. */
    bool faded[MAX_ECHOES] = {false};
    uint8_t kept = 0;
    for (int32_t i = 0; i < player->echo_count; i++) {
        const echo *old = &player->echoes[i];
        faded[i] =
            !flinch_seats_find(playback->set, player, old->owner) || (old->owner == one->id && blend == 0);
        for (int32_t j = i; j < player->echo_count; j++)
            faded[i] |= player->echoes[j].owner == old->owner &&
                        player->now - player->echoes[j].since >= player->echoes[j].blend;
    }
    for (int32_t i = 0; i < player->echo_count; i++)
        if (!faded[i])
            player->echoes[kept++] = player->echoes[i];
    if (blend > 0 && kept == MAX_ECHOES)
        memmove(player->echoes, player->echoes + 1, --kept * sizeof(echo));
    if (blend > 0)
        player->echoes[kept++] =
            (echo){player->now, (float)blend, flinch_coast_from(played, one, player->now), one->id};
    player->echo_count = kept;
}
