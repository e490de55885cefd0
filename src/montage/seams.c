/* Notes where a playhead passes from one frame to an unrelated one. A seam makes no event and moves no
 * anchor, so it changes nothing but the pose. */
#include "asset/clip.h"
#include "montage/state.h"

/* Two times in a clip that are this close are one frame. */
#define SAME_FRAME 1e-4f

void flinch_seams_find_loops(const flinch_montage_set *set, montage *built) {
    for (segment *laid = built->segments; laid < built->segments + built->def.segment_count; laid++)
        laid->closes = !set->def.clips ||
                       flinch_clip_closes(set->def.clips[laid->clip], built->carried, built->carried_count);
}

static void keep_seams(flinch_player *player, int32_t dropped_owner) {
    uint8_t kept = 0;
    for (const seam *old = player->seams; old < player->seams + player->seam_count; old++)
        if (old->owner != dropped_owner && player->now - old->since < (double)old->blend)
            player->seams[kept++] = *old;
    player->seam_count = kept;
}

void flinch_seams_drop(flinch_player *player, uint8_t owner) {
    keep_seams(player, owner);
}

static void push(flinch_player *player, seam made) {
    keep_seams(player, FLINCH_NONE);
    if (player->seam_count == MAX_SEAMS)
        memmove(player->seams, player->seams + 1, --player->seam_count * sizeof(seam));
    /* By field, so that the padding stays as it is in every copy. */
    seam *last = &player->seams[player->seam_count++];
    memcpy(last, &made, offsetof(seam, owner) + sizeof made.owner);
}

static bool is_near(float time, double edge, double slack) {
    return fabs((double)time - edge) <= slack;
}

/* Whether the motion goes on unbroken: in one clip, or round the ends of one that loops. */
static bool runs_on(const flinch_montage_set *set, const montage *played, coast from, coast to) {
    int32_t clip = played->segments[from.segment].clip;
    if (clip != played->segments[to.segment].clip)
        return false;
    if (is_near(from.time, (double)to.time, (double)SAME_FRAME))
        return true;
    bool wraps = is_near(fminf(from.time, to.time), 0, AUTHORING_SLACK) &&
                 is_near(fmaxf(from.time, to.time), (double)set->def.clip_durations[clip], AUTHORING_SLACK);
    return wraps && played->segments[from.segment].closes;
}

static void note(const flinch_playback *playback, const instance *one, coast from, coast to, double since,
                 double blend) {
    const montage *played = montage_of(playback->set, one);
    if (blend > 0 && !flinch_is_coasting(played, one) && !runs_on(playback->set, played, from, to))
        push(playback->player,
             (seam){since, (float)blend, from.time, from.speed, to.time, to.speed, (uint8_t)from.segment,
                    (uint8_t)to.segment, index_of(playback->set, playback->player, one)});
}

void flinch_seam_of_command(const flinch_playback *playback, const instance *one, coast from, double blend) {
    const montage *played = montage_of(playback->set, one);
    double now = playback->player->now;
    if (blend == 0)
        flinch_seams_drop(playback->player, index_of(playback->set, playback->player, one));
    note(playback, one, from, flinch_coast_from(played, one, now), now,
         blend < 0 ? played->def.seam_blend : blend);
}

/* A seam of the timeline is over before the next can come, so a short loop never piles them up. */
static double blend_into(const montage *played, const instance *one, coast from, coast to) {
    const flinch_segment_def *entered = &played->def.segments[to.segment];
    const flinch_segment_def *cutting = &played->def.segments[one->backwards ? from.segment : to.segment];
    const leg *section = leg_of(played, one);
    double span = played->segments[to.segment].lap;
    if (flinch_plan_following(played, one, one->section) == one->section)
        span = fmin(span, section->exit - section->entry);
    bool at_start = one->backwards ? is_near(from.time, cutting->start, AUTHORING_SLACK)
                                   : is_near(to.time, entered->start, AUTHORING_SLACK);
    return cutting->cut && at_start ? 0 : fmin(played->def.seam_blend, span / speed_of(played, one));
}

void flinch_seam_of_event(const flinch_playback *playback, const instance *one, coast from) {
    const montage *played = montage_of(playback->set, one);
    double now = playback->player->now;
    coast to = flinch_coast_from(played, one, now);
    if (to.segment != from.segment || to.time != from.time)
        note(playback, one, from, to, now, blend_into(played, one, from, to));
}

/* The position at which the frame's loop starts, or with `side` 1 ends. */
static double join_of(const montage *played, frame at, int32_t side) {
    const segment *laid = &played->segments[at.segment];
    return laid->position + (at.lap + side) * laid->lap;
}

static double time_at(const montage *played, const instance *one, double position) {
    return one->anchor_time + (facing(one->backwards, position) - one->anchor_place) / speed_of(played, one);
}

/* Only the last join on the way can still show. */
static void pass(const flinch_playback *playback, const montage *played, const instance *one, double until) {
    frame was = flinch_playhead_frame(played, one, playback->player->now);
    frame is = flinch_playhead_frame(played, one, until);
    if (was.segment == is.segment && was.lap == is.lap)
        return;
    double join = join_of(played, is, one->backwards), ahead = facing(one->backwards, EDGE);
    coast from = flinch_coast_at(played, one, flinch_timeline_frame(played, join, join - ahead));
    coast to = flinch_coast_at(played, one, flinch_timeline_frame(played, join, join + ahead));
    note(playback, one, from, to, fmin(time_at(played, one, join), until), blend_into(played, one, from, to));
}

void flinch_seams_pass(const flinch_playback *playback, double until) {
    instance *all[FLINCH_MAX_INSTANCES];
    int32_t count = flinch_instances_list(playback->set, playback->player, all);
    for (int32_t i = 0; i < count && until > playback->player->now; i++)
        if (montage_of(playback->set, all[i])->has_joins)
            pass(playback, montage_of(playback->set, all[i]), all[i], until);
}

double flinch_seam_next(const montage *played, const instance *one, double now) {
    if (!played->has_joins || one->paused || one->holding)
        return FLINCH_NEVER;
    return time_at(played, one, join_of(played, flinch_playhead_frame(played, one, now), !one->backwards));
}

void flinch_seams_from_rest(flinch_player *player, uint8_t owner) {
    for (seam *made = player->seams; made < player->seams + player->seam_count; made++)
        if (made->owner == owner && made->since == player->now)
            made->from_speed = 0;
}

void flinch_seam_restore(const flinch_montage_set *set, flinch_player *player, const instance *one,
                         seam stored) {
    int32_t segments = montage_of(set, one)->def.segment_count;
    stored.owner = index_of(set, player, one);
    if (stored.blend > 0 && stored.from_segment < segments && stored.to_segment < segments)
        push(player, stored);
}
