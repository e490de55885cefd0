/* Moving the clock from one event to the next. */
#include "montage/quiet.h"
#include "montage/state.h"

/* The latest time on a clock: about 30,000 years. */
#define MAX_TIME 1e12
#define MAX_SKIPPED_LAPS 1e18

static bool meets_branch(const flinch_playback *playback, const instance *one, due next) {
    return next.kind == DUE_MARK && playback->sink.branch &&
           montage_of(playback->set, one)->tracks[one->backwards].marks[one->next_mark].branching;
}

/* The instance whose event is first, the oldest on a tie. It also notes how long the player stays quiet. */
static instance *first_due(const flinch_playback *playback, bool may_branch, due *first) {
    instance *all[FLINCH_MAX_INSTANCES], *found = NULL;
    int32_t count = flinch_seats_list(playback->set, playback->player, all);
    double earliest = FLINCH_NEVER;
    *first = (due){FLINCH_NEVER, DUE_END};
    for (int32_t i = 0; i < count; i++) {
        due next = flinch_plan_next(montage_of(playback->set, all[i]), all[i]);
        earliest = next.time < earliest ? next.time : earliest;
        if (next.time < first->time && (may_branch || !meets_branch(playback, all[i], next))) {
            *first = next;
            found = all[i];
        }
    }
    playback->player->quiet_until = earliest - 2 * TIE;
    return found;
}

/* Measures the loop that starts with the instance's section. Returns 0 if there is none. */
static double measure_lap(const flinch_playback *playback, const instance *one, planar *motion) {
    const montage *played = montage_of(playback->set, one);
    double length = 0;
    int32_t section = one->section;
    for (int32_t hops = 0; hops < played->def.section_count && section != NO_SECTION; hops++) {
        const leg *part = &played->tracks[one->backwards].legs[section];
        length += part->exit - part->entry;
        if (playback->player->root_owner == one->id)
            *motion = planar_then(*motion, flinch_root_between(played, facing(one->backwards, part->entry),
                                                               facing(one->backwards, part->exit)));
        section = flinch_plan_following(played, one, section);
        if (section == one->section)
            return length / speed_of(played, one);
    }
    return 0;
}

/* For an instance that has just entered a section. `stuck` is for laps too short for the clock to count. */
static void skip_laps(const flinch_playback *playback, instance *one, double until, bool stuck) {
    planar motion = {0, 0, 0};
    double lap = measure_lap(playback, one, &motion);
    if (lap == 0)
        return;
    until = fmin(until, flinch_plan_end(montage_of(playback->set, one), one));
    double laps = clamp_d(floor((until - one->anchor_time) / lap), 0, MAX_SKIPPED_LAPS);
    one->anchor_time = stuck ? nextafter(until + 2 * TIE, FLINCH_NEVER) : one->anchor_time + laps * lap;
    playback->player->root_motion =
        planar_then(playback->player->root_motion, planar_repeat(motion, (uint64_t)laps));
    playback->player->dropped += one->interrupted ? 0 : (uint64_t)laps;
}

static void run(const flinch_playback *playback, double until, bool may_branch) {
    flinch_player *player = playback->player;
    for (int32_t fired = 0;; fired++) {
        due next;
        instance *one = first_due(playback, may_branch, &next);
        if (!one || next.time > until + TIE)
            break;
        player->now = clamp_d(next.time, player->now, until);
        flinch_montage_event event;
        bool branches = flinch_instance_fire(playback, one, next, &event);
        if (fired >= FLINCH_MAX_STEP_EVENTS) {
            if (next.kind == DUE_EXIT && !one->holding)
                skip_laps(playback, one, until, fired >= 4 * FLINCH_MAX_STEP_EVENTS);
        } else if (branches && playback->sink.branch) {
            player->in_branch = true;
            playback->sink.branch(playback->sink.user, playback, &event);
            player->in_branch = false;
        }
    }
    player->now = until;
}

void flinch_playback_settle(const flinch_playback *playback) {
    run(playback, playback->player->now, false);
}

static flinch_status check_time(const flinch_playback *playback, double time) {
    if (playback->player->in_branch)
        return FAIL(playback->error, FLINCH_WRONG_STATE, "a player cannot be advanced from its own callback");
    if (!isfinite(time))
        return FAIL(playback->error, FLINCH_NOT_FINITE, "the step is not finite");
    if (time < playback->player->now || time > MAX_TIME)
        return FAIL(playback->error, FLINCH_OUT_OF_RANGE, "the clock cannot go from %g s to %g s",
                    playback->player->now, time);
    return FLINCH_OK;
}

static flinch_status move_clock(const flinch_playback *playback, double time, double lost) {
    flinch_player *player = playback->player;
    if (!(time >= player->now && time <= MAX_TIME) || player->in_branch)
        return check_time(playback, time);
    player->lost = lost;
    if (time < player->quiet_until)
        player->now = time;
    else if (time > player->now)
        run(playback, time, true);
    return FLINCH_OK;
}

bool flinch_player_advance_quietly(flinch_player *player, double time) {
    if (!(time >= player->now && time < player->quiet_until && time <= MAX_TIME))
        return false;
    player->now = time;
    player->lost = 0;
    return true;
}

bool flinch_player_may_travel(const flinch_player *player) {
    const planar *sum = &player->root_motion;
    return player->root_owner || sum->x != 0 || sum->z != 0 || sum->yaw != 0;
}

flinch_status flinch_player_advance_to(const flinch_playback *playback, double time) {
    if (!playback || !playback->set || !playback->player)
        return flinch_playback_check(playback);
    return move_clock(playback, time, 0);
}

flinch_status flinch_player_advance(const flinch_playback *playback, double step) {
    if (!playback || !playback->set || !playback->player)
        return flinch_playback_check(playback);
    if (step < 0)
        return FAIL(playback->error, isfinite(step) ? FLINCH_OUT_OF_RANGE : FLINCH_NOT_FINITE,
                    "the step is %g s; it must be finite and not negative", step);
    /* Kahan's sum: a day of small steps adds up to a day. */
    const flinch_player *player = playback->player;
    double owed = step + player->lost;
    double time = step == 0 || owed < 0 ? player->now : player->now + owed;
    return move_clock(playback, time, owed - (time - player->now));
}
