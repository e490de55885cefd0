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
    int32_t count = flinch_instances_list(playback->set, playback->player, all);
    double earliest = FLINCH_NEVER;
    *first = (due){FLINCH_NEVER, DUE_END};
    for (int32_t i = 0; i < count; i++) {
        const montage *played = montage_of(playback->set, all[i]);
        due next = flinch_plan_next(played, all[i]);
        double join = flinch_seam_next(played, all[i], playback->player->now);
        earliest = next.time < earliest ? next.time : earliest;
        earliest = join < earliest ? join : earliest;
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
    motion = one->mirrored ? flinch_mirror_motion(playback->set, motion) : motion;
    if (lap == 0)
        return;
    until = fmin(until, flinch_plan_end(montage_of(playback->set, one), one));
    double laps = clamp_d(floor((until - one->anchor_time) / lap), 0, MAX_SKIPPED_LAPS);
    one->anchor_time = stuck ? nextafter(until + 2 * TIE, FLINCH_NEVER) : one->anchor_time + laps * lap;
    playback->player->root_motion =
        planar_then(playback->player->root_motion, planar_repeat(motion, (uint64_t)laps));
    playback->player->dropped += one->interrupted ? 0 : (uint64_t)laps;
}

/* An event may take a link, or put the playhead on the far side of a join that rounding had it short of. */
static bool fire(const flinch_playback *playback, instance *one, due next, flinch_montage_event *event) {
    const montage *played = montage_of(playback->set, one);
    if (next.kind != DUE_EXIT && !(next.kind == DUE_MARK && played->has_joins))
        return flinch_instance_fire(playback, one, next, event);
    coast from = flinch_coast_from(played, one, playback->player->now);
    bool branches = flinch_instance_fire(playback, one, next, event);
    if (playback->player->occupied >> index_of(playback->set, playback->player, one) & 1)
        flinch_seam_of_event(playback, one, from);
    return branches;
}

static void pass_time(const flinch_playback *playback, double until) {
    flinch_seams_pass(playback, until);
    playback->player->now = until;
}

static void run(const flinch_playback *playback, double until, bool may_branch) {
    flinch_player *player = playback->player;
    assert(until >= player->now);
    for (int32_t fired = 0;; fired++) {
        due next;
        instance *one = first_due(playback, may_branch, &next);
        if (!one || next.time > until + TIE)
            break;
        pass_time(playback, clamp_d(next.time, player->now, until));
        flinch_montage_event event;
        bool branches = fire(playback, one, next, &event);
        if (fired >= FLINCH_MAX_STEP_EVENTS) {
            if (next.kind == DUE_EXIT && !one->holding)
                skip_laps(playback, one, until, fired >= 4 * FLINCH_MAX_STEP_EVENTS);
        } else if (branches && playback->sink.branch) {
            player->in_branch = true;
            playback->sink.branch(playback->sink.user, playback, &event);
            player->in_branch = false;
        }
    }
    pass_time(playback, until);
    if (player->quiet_until <= until) /* a join has been passed, and the next may be far off */
        first_due(playback, may_branch, &(due){0, DUE_END});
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

static flinch_status check_own_clock(const flinch_playback *playback) {
    TRY(flinch_playback_check(playback));
    if (playback->lease)
        return FAIL(playback->error, FLINCH_WRONG_STATE, "a character's player is advanced by its world");
    return FLINCH_OK;
}

flinch_status flinch_player_advance_to(const flinch_playback *playback, double time) {
    TRY(check_own_clock(playback));
    return move_clock(playback, time, 0);
}

flinch_status flinch_player_advance(const flinch_playback *playback, double step) {
    TRY(check_own_clock(playback));
    if (step < 0)
        return FAIL(playback->error, isfinite(step) ? FLINCH_OUT_OF_RANGE : FLINCH_NOT_FINITE,
                    "the step is %g s; it must be finite and not negative", step);
    /* Kahan's sum: a day of small steps adds up to a day. */
    const flinch_player *player = playback->player;
    double elapsed = step + player->lost;
    double time = step == 0 || elapsed < 0 ? player->now : player->now + elapsed;
    return move_clock(playback, time, elapsed - (time - player->now));
}
