/* Motion warping. Laid backwards from the target, the clip's own motion is a path that arrives there. The
 * root's offset from that path is scaled down as the window passes, to nothing at its end. So it arrives
 * exactly, however the target has moved, and a still target gives the same path at any step size. */
#include "base/maths.h"
#include "montage/state.h"

#define FULL_TURN 6.283185307179586
/* The offset goes while the clip travels, so that it does not drag planted feet; but by time alone in one
 * that hardly does. In metres. */
#define FULL_TRAVEL 0.3
#define MOST_TRAVEL_SHARE 0.9

flinch_status flinch_warp_find(const flinch_montage_set *set, const char *name, int32_t *target,
                               flinch_error *error) {
    name_list names = NAMES_OF(set->warp_names, set->warp_name_count);
    *target = flinch_names_find(names, name);
    if (*target != FLINCH_NONE)
        return FLINCH_OK;
    flinch_names_explain(names, "montage has a warp named", name, "warp target", name ? name : "",
                         FLINCH_BAD_ARGUMENT, error);
    return FLINCH_BAD_ARGUMENT;
}

static double length_of(planar move) {
    return sqrt(move.x * move.x + move.z * move.z);
}

static void measure_travel(const montage *built, warp *window) {
    double step = (window->end - window->start) / WARP_STEPS, sums[WARP_STEPS + 1] = {0};
    for (int32_t i = 0; i < WARP_STEPS; i++)
        sums[i + 1] = sums[i] + length_of(flinch_root_between(built, window->start + i * step,
                                                              window->start + (i + 1) * step));
    for (int32_t i = 0; i <= WARP_STEPS && sums[WARP_STEPS] > 0; i++)
        window->travel[i] = (float)(sums[i] / sums[WARP_STEPS]);
    double travel = length_of(flinch_root_between(built, window->start, window->end));
    window->travel_share = (float)(MOST_TRAVEL_SHARE * fmin(travel / FULL_TRAVEL, 1));
}

flinch_status flinch_warps_build(flinch_montage_set *set, montage *built, flinch_error *error) {
    if (!built->def.warp_count)
        return FLINCH_OK;
    built->warps = ARENA_NEW(&set->memory, warp, built->def.warp_count);
    if (!built->warps)
        return FLINCH_OUT_OF_MEMORY;
    for (int32_t i = 0; i < built->def.warp_count; i++) {
        const flinch_warp_def *def = &built->def.warps[i];
        if (def->end > built->length + AUTHORING_SLACK || def->start >= built->length)
            return FAIL(error, FLINCH_BAD_ASSET,
                        "montage \"%.100s\": warp \"%.100s\" reaches %g s, past the end at %g s",
                        built->def.name, def->name, def->end, built->length);
        int32_t target = flinch_names_find(NAMES_OF(set->warp_names, set->warp_name_count), def->name);
        if (target == FLINCH_NONE && set->warp_name_count == FLINCH_MAX_WARP_NAMES)
            return FAIL(error, FLINCH_OVER_LIMIT,
                        "montage \"%.100s\": with \"%.100s\", the set's warps have over %d names",
                        built->def.name, def->name, FLINCH_MAX_WARP_NAMES);
        if (target == FLINCH_NONE)
            set->warp_names[target = set->warp_name_count++] = def->name;
        built->warps[i] = (warp){def->start, fmin(def->end, built->length), target, .reaches = def->reaches};
        measure_travel(built, &built->warps[i]);
    }
    return FLINCH_OK;
}

void flinch_warp_aim(const flinch_montage_set *set, flinch_player *player, int32_t index,
                     const planar *target) {
    assert(index >= 0 && index < set->warp_name_count);
    flinch_root_catch_up(set, player);
    targets_of(set, player)[index] = target ? *target : (planar){0, 0, 0};
    player->aimed = (uint16_t)((player->aimed & ~(1u << index)) | (target ? 1u << index : 0));
}

flinch_status flinch_player_set_warp(const flinch_playback *playback, const char *name,
                                     const flinch_root_motion *target) {
    int32_t index;
    TRY(flinch_playback_check(playback));
    if (playback->lease)
        return FAIL(playback->error, FLINCH_WRONG_STATE,
                    "a character's warp targets are set with flinch_character_set_warp");
    TRY(flinch_warp_find(playback->set, name, &index, playback->error));
    if (target && !(v3_finite(target->translation) && isfinite(target->yaw)))
        return FAIL(playback->error, FLINCH_NOT_FINITE, "warp target \"%.100s\" is not finite", name);
    planar seen = {0, 0, 0};
    if (target)
        seen = (planar){(double)target->translation.x, (double)target->translation.z, (double)target->yaw};
    flinch_warp_aim(playback->set, playback->player, index, target ? &seen : NULL);
    return FLINCH_OK;
}

typedef struct traveller {
    const flinch_montage_set *set;
    const montage *played;
    const instance *one;
} traveller;

static planar authored(const traveller *who, double from, double to) {
    planar move = flinch_root_between(who->played, from, to);
    return who->one->mirrored ? flinch_mirror_motion(who->set, move) : move;
}

/* How much of the window is left at `position`, from 1 to 0. */
static double left_of(const warp *window, bool backwards, double position, double travel_share) {
    double span = window->end - window->start, steps = (position - window->start) / span * WARP_STEPS;
    double time = (backwards ? position - window->start : window->end - position) / span;
    int32_t step = min_i((int32_t)steps, WARP_STEPS - 1);
    double before = (double)window->travel[step], after = (double)window->travel[step + 1];
    double travelled = before + (after - before) * (steps - step);
    return travel_share * (backwards ? travelled : 1 - travelled) +
           (1 - travel_share) * time * time * (3 - 2 * time);
}

static double kept_share(const warp *window, bool backwards, double from, double to, double travel_share) {
    double before = left_of(window, backwards, from, travel_share);
    return before > 0 ? clamp_d(left_of(window, backwards, to, travel_share) / before, 0, 1) : 0;
}

/* Where the root, which is `at`, is after going from one position in the window to another. */
static planar bend(const traveller *who, const warp *window, planar target, planar at, double from,
                   double to) {
    bool backwards = to < from;
    double arrival = backwards ? window->start : window->end;
    if (window->reaches == FLINCH_WARP_POSITION)
        target.yaw = at.yaw + authored(who, from, arrival).yaw;
    planar was = planar_then(target, authored(who, arrival, from));
    planar path = planar_then(target, authored(who, arrival, to));
    double turn = remainder(at.yaw - was.yaw, FULL_TURN);
    double yaw = at.yaw + (path.yaw - was.yaw) + turn * (kept_share(window, backwards, from, to, 0) - 1);
    if (window->reaches == FLINCH_WARP_HEADING) {
        /* Its own travel, along the mean of its headings over the step. */
        planar move = authored(who, from, to);
        planar moved = planar_then((planar){at.x, at.z, (at.yaw + yaw - move.yaw) / 2}, move);
        return (planar){moved.x, moved.z, yaw};
    }
    double kept = kept_share(window, backwards, from, to, (double)window->travel_share);
    return (planar){path.x + (at.x - was.x) * kept, path.z + (at.z - was.z) * kept, yaw};
}

planar flinch_warp_travel(const flinch_montage_set *set, flinch_player *player, const instance *one,
                          double from, double to) {
    traveller who = {set, montage_of(set, one), one};
    planar at = player->root_motion;
    int32_t count = player->aimed ? who.played->def.warp_count : 0;
    for (int32_t i = 0; i < count; i++) {
        const warp *window = &who.played->warps[to < from ? count - 1 - i : i];
        double enters = clamp_d(from, window->start, window->end),
               leaves = clamp_d(to, window->start, window->end);
        if (enters == leaves || !(player->aimed >> window->target & 1))
            continue;
        at = planar_then(at, authored(&who, from, enters));
        at = bend(&who, window, targets_of(set, player)[window->target], at, enters, leaves);
        from = leaves;
    }
    return planar_then(at, authored(&who, from, to));
}
