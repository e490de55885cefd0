/* Motion warping, in a player on its own. */
#include "doll.h"

#include "montage/planar.h"

#define SET_WARPS(def, ...) SET_ARRAY(def, warps, warp_count, flinch_warp_def, __VA_ARGS__)

static flinch_montage_def lunge_montage(void) {
    static const flinch_segment_def whole = {"lunge", 0, -1, 1, 1};
    static const flinch_warp_def window = {"target", 0.2, 0.8};
    flinch_montage_def def = flinch_default_montage_def("m");
    def.segments = &whole;
    def.warps = &window;
    def.segment_count = def.warp_count = 1;
    def.root_motion = true;
    return def;
}

static void aim(stage *on, planar root, planar target) {
    planar seen = planar_between(root, target);
    flinch_root_motion def = {v3((float)seen.x, 0, (float)seen.z), (float)seen.yaw};
    check_ok(flinch_player_set_warp(&on->playback, "target", &def));
}

static planar step_to(stage *on, planar root, double time) {
    check_ok(flinch_player_advance_to(&on->playback, time));
    flinch_root_motion move = flinch_player_take_root_motion(on->set, on->player);
    return planar_then(root, (planar){move.translation.x, move.translation.z, move.yaw});
}

static planar walk(stage *on, planar root, double until, double step) {
    while (flinch_player_time(on->player) < until)
        root = step_to(on, root, fmin(until, flinch_player_time(on->player) + step));
    return root;
}

static void check_at(planar root, planar wanted) {
    check_below(hypot(root.x - wanted.x, root.z - wanted.z), 1e-4);
    check_below(fabs(remainder(root.yaw - wanted.yaw, 2 * acos(-1))), 1e-4);
}

TEST(it_arrives_on_time_by_one_path_at_any_step) {
    doll who = doll_make(DOLL_JOINTS, true);
    uint64_t seed = 3;
    for (int32_t round = 0; round < 40; round++) {
        flinch_montage_def def = lunge_montage();
        def.root_motion = round % 5;
        flinch_play_def play = flinch_default_play_def(0);
        play.rate = random_between(&seed, 0.5f, 2) * (round % 3 ? 1 : -1);
        play.mirror = round % 2;
        planar target = {random_between(&seed, -3, 3), random_between(&seed, -3, 3),
                         random_between(&seed, -9, 9)};
        double pace = fabs(play.rate);
        planar amid = {0, 0, 0}, after = amid;
        const double steps[] = {5, 1.0 / 24, 1.0 / 144, 0.001};
        for (int32_t i = 0; i < COUNT_OF(steps); i++) {
            stage *on = stage_open(doll_set(&who, &def, 1));
            aim(on, (planar){0, 0, 0}, target);
            check_ok(flinch_player_play(&on->playback, &play, NULL));
            planar root = walk(on, (planar){0, 0, 0}, 0.5 / pace, steps[i]);
            check_at(root, amid = i ? amid : root);
            if (i % 2) /* or else the window ends inside a step */
                check_at(root = walk(on, root, 0.8 / pace, steps[i]), target);
            root = walk(on, root, 3, steps[i]);
            check_at(root, after = i ? after : root);
            check_near(on->events[on->queue.count - 1].time, on->events[0].timing.ends_in, 1e-9);
            check_near(on->events[0].timing.ends_in, 1 / pace, 1e-9);
            stage_close(on);
        }
    }
    doll_free(&who);
}

TEST(it_catches_a_moving_target_with_no_leap) {
    doll who = doll_make(DOLL_JOINTS, true);
    const int32_t rates[] = {20, 60, 1000};
    for (int32_t i = 0; i < 2 * COUNT_OF(rates); i++) {
        flinch_montage_def def = lunge_montage();
        def.root_motion = i % 2;
        stage *on = stage_open(doll_set(&who, &def, 1));
        stage_play(on, 0, 1);
        planar root = {0, 0, 0}, target = root;
        int32_t rate = rates[i / 2];
        for (int32_t frame = 1; frame <= rate * 8 / 10; frame++) {
            double time = (double)frame / rate;
            aim(on, root, target = (planar){0.5 - time, 1, time});
            planar next = step_to(on, root, time);
            check_below(hypot(next.x - root.x, next.z - root.z) * rate, 8);
            root = next;
        }
        check_at(root, target);
        stage_close(on);
    }
    doll_free(&who);
}

TEST(a_window_takes_only_what_it_reaches_for_and_nothing_with_no_target) {
    doll who = doll_make(DOLL_JOINTS, true);
    const planar target = {-1, 2, -1}, authored = {2 / acos(-1), 2 / acos(-1), acos(0)};
    for (int32_t goal = 0; goal <= FLINCH_WARP_HEADING; goal++) {
        flinch_montage_def def = lunge_montage();
        SET_WARPS(def, {"target", 0, 1, (flinch_warp_goal)goal});
        stage *on = stage_open(doll_set(&who, &def, 1));
        aim(on, (planar){0, 0, 0}, target);
        if (goal == FLINCH_WARP_BOTH)
            check_ok(flinch_player_set_warp(&on->playback, "target", NULL));
        stage_play(on, 0, 1);
        planar root = {0, 0, 0};
        double travel = 0;
        for (int32_t frame = 1; frame <= 100; frame++) {
            planar next = step_to(on, root, frame / 100.0);
            travel += hypot(next.x - root.x, next.z - root.z);
            root = next;
        }
        check_at(root, goal == FLINCH_WARP_BOTH       ? authored
                       : goal == FLINCH_WARP_POSITION ? (planar){target.x, target.z, authored.yaw}
                                                      : (planar){root.x, root.z, target.yaw});
        if (goal != FLINCH_WARP_POSITION)
            check_near(travel, 1, 1e-3);
        stage_close(on);
    }
    doll_free(&who);
}

static void check_refused(flinch_montage_def def, flinch_status status, const char *word) {
    flinch_montage_set_def set = timeline_set(&def, 1);
    flinch_montage_set *none = NULL;
    flinch_error error;
    check_status(flinch_montage_set_create(&set, &none, &error), status);
    check_mentions(error.message, word);
}

TEST(bad_windows_and_targets_are_refused_by_name) {
    flinch_montage_def def = plain_montage("m");
    SET_WARPS(def, {"a", 0, 1}, {"b", 0.5, 1.5});
    check_refused(def, FLINCH_BAD_ASSET, "before \"a\" ends");
    SET_WARPS(def, {"late", 1, 2.5});
    check_refused(def, FLINCH_BAD_ASSET, "past the end");
    SET_WARPS(def, {"empty", 1, 1});
    check_refused(def, FLINCH_OUT_OF_RANGE, "\"empty\"");
    flinch_warp_def many[FLINCH_MAX_WARP_NAMES + 1];
    for (int32_t i = 0; i < COUNT_OF(many); i++)
        many[i] = (flinch_warp_def){&"abcdefghijklmnopqrstuvwxyz"[i], i / 16.0, (i + 1) / 16.0};
    def.warps = many;
    def.warp_count = COUNT_OF(many);
    check_refused(def, FLINCH_OVER_LIMIT, "over 16 names");

    SET_WARPS(def, {"target", 0, 1});
    stage *on = stage_open(timeline_set(&def, 1));
    check_status(flinch_player_set_warp(&on->playback, "targte", NULL), FLINCH_BAD_ARGUMENT);
    check_mentions(on->error.message, "the nearest is \"target\"");
    check_status(flinch_player_set_warp(&on->playback, "target", &(flinch_root_motion){.yaw = NAN}),
                 FLINCH_NOT_FINITE);
    stage_close(on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_arrives_on_time_by_one_path_at_any_step),
        cmocka_unit_test(it_catches_a_moving_target_with_no_leap),
        cmocka_unit_test(a_window_takes_only_what_it_reaches_for_and_nothing_with_no_target),
        cmocka_unit_test(bad_windows_and_targets_are_refused_by_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
