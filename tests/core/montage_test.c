/* Timelines, commands and events, with no skeleton. */
#include "montage_stage.h"

static flinch_montage_def looping(void) {
    static const flinch_section_def sections[] = {{"in", 0}, {"loop", 0.5, "loop"}, {"out", 0.7}};
    static const flinch_notify_def notify = {"n", 0.6};
    flinch_montage_def def = plain_montage("m");
    def.sections = sections;
    def.section_count = COUNT_OF(sections);
    def.notifies = &notify;
    def.notify_count = 1;
    return def;
}

TEST(a_negative_rate_plays_from_the_end) {
    flinch_montage_def def = plain_montage("m");
    SET_SECTIONS(def, {"a", 0}, {"b", 1});
    SET_NOTIFIES(def, {"first", 0}, {"state", 0.25, 0.25}, {"edge", 1}, {"last", 2});
    stage *on = stage_open(timeline_set(&def, 1));
    stage_play(on, 0, -1);
    stage_run(on, 3, 3);
    stage_expect(on, "started@0 section:b@0 notify:last@0 notify:edge@1 section:a@1 notify_begin:state@1.5 "
                     "notify_end:state@1.75 blend_out@1.75 notify:first@2 completed@2 ended@2");
    stage_close(on);
}

TEST(each_play_has_one_outcome_at_any_frame_rate) {
    flinch_montage_def def = plain_montage("m");
    SET_NOTIFIES(def, {"last", 2});
    uint64_t seed = 1;
    for (int rate = 10; rate <= 1010; rate += 10) {
        stage *on = stage_open(timeline_set(&def, 1));
        stage_play(on, 0, 1.6);
        while (!flinch_player_idle(on->player))
            check_ok(flinch_player_advance(&on->playback,
                                           rate > 1000 ? random_between(&seed, 0, 0.1f) : 1.0 / rate));
        stage_expect(on,
                     "started@0 section:default@0 blend_out@1 notify:last@1.25 completed@1.25 ended@1.25");
        stage_close(on);
    }
}

TEST(every_restart_fires_the_notify_at_time_zero) {
    flinch_montage_def def = plain_montage("m");
    SET_NOTIFIES(def, {"zero", 0});
    stage *on = stage_open(timeline_set(&def, 1));
    for (int frame = 0; frame < 100; frame++) {
        stage_play(on, 0, 1);
        check_ok(flinch_player_advance(&on->playback, 1.0 / 60));
    }
    stage_run(on, 5, 1);
    assert_int_equal(stage_count(on, FLINCH_MONTAGE_NOTIFY), 100);
    assert_int_equal(stage_count(on, FLINCH_MONTAGE_INTERRUPTED), 99);
    assert_int_equal(stage_count(on, FLINCH_MONTAGE_ENDED), 100);
    check_below(flinch_player_size(on->set), 1024);
    stage_close(on);
}

TEST(an_interrupted_state_ends_before_its_replacement_begins) {
    flinch_montage_def def = plain_montage("m");
    SET_NOTIFIES(def, {"s", 0, 1}, {"late", 0.6});
    stage *on = stage_open(timeline_set(&def, 1));
    flinch_instance first = stage_play(on, 0, 1);
    stage_run(on, 0.5, 1);
    stage_play(on, 0, 1);
    stage_run(on, 1, 1);
    stage_expect(on,
                 "started@0 section:default@0 notify_begin:s@0 started@0.5 notify_end:s@0.5 interrupted@0.5 "
                 "section:default@0.5 notify_begin:s@0.5 ended@0.75");
    stage_play(on, 0, 1); /* takes the first one's memory */
    check_status(flinch_player_stop(&on->playback, first, 0), FLINCH_STALE_ID);
    stage_close(on);
}

TEST(a_firing_seek_fires_once_and_a_silent_one_only_closes) {
    flinch_montage_def def = plain_montage("m");
    SET_SECTIONS(def, {"a", 0}, {"b", 1});
    SET_NOTIFIES(def, {"n", 0.2}, {"s", 0.4, 0.2}, {"t", 1.1, 0.3}, {"at", 1.2});
    stage *on = stage_open(timeline_set(&def, 1));
    flinch_instance id = stage_play(on, 0, 1);
    check_ok(flinch_player_set_position(&on->playback, id, 1.2, FLINCH_SEEK_FIRING, 0));
    stage_run(on, 0.1, 1);
    stage_expect(on, "started@0 section:a@0 notify:n@0 notify_begin:s@0 notify_end:s@0 section:b@0 "
                     "notify_begin:t@0 notify:at@0");
    check_ok(flinch_player_set_position(&on->playback, id, 0.5, FLINCH_SEEK_SILENT, 0));
    stage_run(on, 0.3, 1);
    stage_expect(on, "notify_end:t@0.1");
    check_ok(flinch_player_set_position(&on->playback, id, 0.1, FLINCH_SEEK_FIRING, 0));
    stage_expect(on, "notify_begin:s@0.3 notify_end:s@0.3 notify:n@0.3");
    stage_close(on);
}

TEST(a_loop_never_ends_until_it_is_relinked) {
    flinch_montage_def def = looping();
    stage *on = stage_open(timeline_set(&def, 1));
    flinch_play_def play = flinch_default_play_def(0);
    double seconds;
    check_ok(flinch_montage_predict(on->set, &play, FLINCH_MONTAGE_NOTIFY, "n", &seconds, NULL));
    check_near(seconds, 0.6, 1e-9);
    check_ok(flinch_montage_predict(on->set, &play, FLINCH_MONTAGE_SECTION, "out", &seconds, NULL));
    flinch_instance id = stage_play(on, 0, 1);
    assert_true(seconds == FLINCH_NEVER && on->events[0].timing.ends_in == FLINCH_NEVER);
    stage_run(on, 2.05, 3);
    assert_int_equal(stage_count(on, FLINCH_MONTAGE_NOTIFY), 8);
    check_ok(flinch_player_set_next(&on->playback, id, "loop", "out"));
    check_near(stage_query(on, id).timing.ends_in, 1.35, 1e-9);
    check_ok(flinch_player_pause(&on->playback, id));
    assert_true(stage_query(on, id).timing.blend_out_in == FLINCH_NEVER && !stage_query(on, id).playing);
    stage_close(on);
}

TEST(a_trigger_holds_the_last_frame_and_a_hold_waits_for_a_stop) {
    flinch_montage_def defs[] = {plain_montage("late"), plain_montage("hold")};
    defs[0].blend_out_trigger = 0.1;
    defs[1].auto_blend_out = false;
    stage *on = stage_open(timeline_set(defs, 2));
    flinch_instance late = stage_play(on, 0, 1);
    stage_run(on, 2.1, 1);
    assert_true(stage_query(on, late).position == 2);
    check_status(flinch_player_set_rate(&on->playback, late, 2), FLINCH_NOT_ACTIVE);
    flinch_instance hold = stage_play(on, 1, 1);
    stage_run(on, 9, 1);
    assert_true(stage_query(on, hold).holding && stage_query(on, hold).weight == 1);
    check_ok(flinch_player_stop(&on->playback, hold, FLINCH_DEFAULT_BLEND));
    stage_run(on, 10, 1);
    stage_expect(on,
                 "started@0 section:default@0 blend_out@1.9 started@2.1 section:default@2.1 completed@2.15 "
                 "ended@2.15 interrupted@9 ended@9.25");
    stage_close(on);
}

static void branch_by_name(void *user, const flinch_playback *playback, const flinch_montage_event *event) {
    (void)user;
    assert_true(flinch_player_time(playback->player) == event->time);
    check_status(flinch_player_advance(playback, 1), FLINCH_WRONG_STATE);
    if (strcmp(event->name, "quit") == 0)
        check_ok(flinch_player_stop_all(playback, 0));
    else
        check_ok(flinch_player_jump(playback, event->instance, event->name, 0));
}

TEST(a_branching_point_governs_the_rest_of_the_step) {
    flinch_montage_def def = plain_montage("m");
    SET_SECTIONS(def, {"a", 0}, {"b", 1});
    SET_NOTIFIES(def, {"b", 0.3, 0, true}, {"skipped", 0.4}, {"s", 1, 0.9}, {"quit", 1.5, 0, true});
    stage *on = stage_open(timeline_set(&def, 1));
    on->playback.sink.branch = branch_by_name;
    stage_play(on, 0, 1);
    stage_run(on, 5, 5);
    stage_expect(on, "started@0 section:a@0 notify:b@0.3 section:b@0.3 notify_begin:s@0.3 notify:quit@0.8 "
                     "notify_end:s@0.8 interrupted@0.8 ended@0.8");
    stage_close(on);
}

TEST(a_branch_that_leads_to_itself_is_cut_short) {
    flinch_montage_def def = plain_montage("m");
    SET_NOTIFIES(def, {"default", 0, 0, true});
    stage *on = stage_open(timeline_set(&def, 1));
    on->playback.sink.branch = branch_by_name;
    stage_play(on, 0, 1);
    stage_run(on, 5, 5);
    assert_int_equal(stage_count(on, FLINCH_MONTAGE_ENDED), 1);
    stage_close(on);
}

TEST(a_branching_point_at_the_start_fires_whatever_command_follows) {
    flinch_montage_def def = plain_montage("m");
    SET_SECTIONS(def, {"a", 0}, {"b", 1});
    SET_NOTIFIES(def, {"b", 0, 0, true});
    for (int command = 0; command < 5; command++) {
        stage *on = stage_open(timeline_set(&def, 1));
        const flinch_playback *playback = &on->playback;
        on->playback.sink.branch = branch_by_name;
        flinch_instance id = stage_play(on, 0, 1);
        check_ok(command == 0   ? flinch_player_stop(playback, id, 0)
                 : command == 1 ? flinch_player_jump(playback, id, "b", 0)
                 : command == 2 ? flinch_player_set_position(playback, id, 1, FLINCH_SEEK_SILENT, 0)
                 : command == 3 ? flinch_player_set_rate(playback, id, -1)
                                : flinch_player_set_rate(playback, id, 2));
        stage_run(on, 5, 5);
        assert_int_equal(stage_count(on, FLINCH_MONTAGE_NOTIFY), 1);
        stage_close(on);
    }
}

TEST(a_billion_laps_in_a_step_are_counted_and_lose_no_ending) {
    flinch_montage_def def = looping();
    stage *on = stage_open(timeline_set(&def, 1));
    flinch_instance id = stage_play(on, 0, 1e4);
    stage_run(on, 2e4 + 0.55e-4, 1e9);
    check_near(stage_query(on, id).position, 0.55, 1e-3);
    check_above(flinch_player_dropped(on->player), 0.99e9);
    flinch_play_def play = flinch_default_play_def(0);
    check_status(flinch_player_play(&on->playback, &play, NULL), FLINCH_QUEUE_FULL);
    check_ok(flinch_player_set_rate(&on->playback, id, FLINCH_MAX_RATE));
    stage_run(on, 1e11, 1e12); /* where a lap is too short for the clock */
    stage_run(on, 1e11 + 1, 1e12);
    check_ok(flinch_player_stop_all(&on->playback, 0));
    assert_int_equal(on->events[on->queue.count - 1].kind, FLINCH_MONTAGE_ENDED);
    assert_int_equal(on->queue.owed, 0);
    stage_close(on);
}

TEST(the_clock_is_exact_after_a_day) {
    flinch_montage_def def = looping();
    stage *on = stage_open(timeline_set(&def, 1));
    flinch_instance id = stage_play(on, 0, 1);
    for (int frame = 0; frame < 86400 * 60; frame++)
        flinch_player_advance(&on->playback, 1.0 / 60);
    check_near(flinch_player_time(on->player), 86400, 1e-9);
    check_near(stage_query(on, id).position, 0.6, 1e-5);
    stage_close(on);
}

TEST(a_bad_command_changes_nothing_and_says_why) {
    flinch_montage_def def = looping();
    stage *on = stage_open(timeline_set(&def, 1));
    const flinch_playback *playback = &on->playback;
    flinch_instance id = stage_play(on, 0, 1);
    char before[1024];
    memcpy(before, on->player, flinch_player_size(on->set));
    flinch_play_def play = flinch_default_play_def(1);
    check_status(flinch_player_play(playback, &play, NULL), FLINCH_NO_MONTAGE);
    play = flinch_default_play_def(0);
    play.section = "lop";
    check_status(flinch_player_play(playback, &play, NULL), FLINCH_UNKNOWN_SECTION);
    check_mentions(on->error.message, "\"loop\"");
    check_status(flinch_player_set_rate(playback, id, 0), FLINCH_BAD_RATE);
    check_status(flinch_player_set_rate(playback, id, NAN), FLINCH_BAD_RATE);
    check_status(flinch_player_set_next(playback, id, "in", "none"), FLINCH_UNKNOWN_SECTION);
    check_status(flinch_player_set_position(playback, id, 3, FLINCH_SEEK_FIRING, 0), FLINCH_OUT_OF_RANGE);
    check_status(flinch_player_stop(playback, id, NAN), FLINCH_NOT_FINITE);
    check_status(flinch_player_pause(playback, 0), FLINCH_STALE_ID);
    check_status(flinch_player_advance(playback, -1), FLINCH_OUT_OF_RANGE);
    check_status(flinch_player_advance(playback, NAN), FLINCH_NOT_FINITE);
    check_status(flinch_player_advance(playback, INFINITY), FLINCH_NOT_FINITE);
    check_ok(flinch_player_advance(playback, 0));
    assert_memory_equal(before, on->player, flinch_player_size(on->set));
    stage_expect(on, "started@0 section:in@0");
    stage_close(on);
}

static void check_refused(flinch_montage_def def, const char *word) {
    flinch_montage_set_def set_def = timeline_set(&def, 1);
    flinch_montage_set *set = NULL;
    flinch_error error;
    assert_int_not_equal(flinch_montage_set_create(&set_def, &set, &error), FLINCH_OK);
    check_mentions(error.message, "\"bad\"");
    check_mentions(error.message, word);
    assert_null(set);
}

TEST(a_bad_montage_is_refused_by_name) {
    flinch_montage_def def = plain_montage("bad");
    SET_SECTIONS(def, {"start", 0, "strat"});
    check_refused(def, "\"strat\"; the nearest is \"start\"");
    SET_SECTIONS(def, {"a", 0}, {"loop", 2, "loop"});
    check_refused(def, "\"loop\" has no length");
    SET_SECTIONS(def, {"a", 0}, {"a", 1});
    check_refused(def, "two sections");
    def = plain_montage("bad");
    SET_NOTIFIES(def, {"late", 2.1});
    check_refused(def, "\"late\"");
    SET_NOTIFIES(def, {"nan", NAN});
    check_refused(def, "\"nan\"");
    def = plain_montage("bad");
    SET_SEGMENTS(def, {"clip", 1, 1, 1, 1});
    check_refused(def, "no length");
    SET_SEGMENTS(def, {"clop", 0, 1, 1, 1});
    check_refused(def, "\"clip\"");
    def = plain_montage("bad");
    def.slot = "upper";
    check_refused(def, "\"upper\"");
}

TEST(groups_decide_who_interrupts_and_curves_follow_the_weight) {
    flinch_montage_def defs[] = {plain_montage("body"), plain_montage("face"), plain_montage("arms")};
    const flinch_slot_def slots[] = {{"face", "face"}, {"arms"}};
    defs[1].slot = "face";
    defs[2].slot = "arms";
    defs[0].blend_in_curve = FLINCH_BLEND_LINEAR;
    SET_ARRAY(defs[0], curves, curve_count, flinch_curve_def,
              {"glow", (flinch_curve_key[]){{0, 1}, {1, 3}}, 2});
    flinch_montage_set_def def = timeline_set(defs, 3);
    def.slots = slots;
    def.slot_count = 2;
    stage *on = stage_open(def);
    flinch_instance face = stage_play(on, 1, 1), body = stage_play(on, 0, 1);
    stage_run(on, 0.1, 1);
    check_near(flinch_player_curve(on->set, on->player, "glow"), 1.2 * 0.4, 1e-6);
    flinch_layer layers[FLINCH_MAX_LAYERS];
    assert_int_equal(flinch_player_layers(on->set, on->player, layers, FLINCH_MAX_LAYERS), 2);
    assert_true(layers[0].instance == body && layers[0].weight == 0.4f && layers[0].time == 0.1f &&
                !layers[1].slot);
    stage_play(on, 2, 1);
    assert_true(stage_query(on, face).playing && stage_query(on, body).phase == FLINCH_INSTANCE_INTERRUPTED);
    stage_run(on, 0.225, 1);
    check_near(stage_query(on, body).weight, 0.9 * 0.5, 1e-6);
    stage_close(on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_negative_rate_plays_from_the_end),
        cmocka_unit_test(each_play_has_one_outcome_at_any_frame_rate),
        cmocka_unit_test(every_restart_fires_the_notify_at_time_zero),
        cmocka_unit_test(an_interrupted_state_ends_before_its_replacement_begins),
        cmocka_unit_test(a_firing_seek_fires_once_and_a_silent_one_only_closes),
        cmocka_unit_test(a_loop_never_ends_until_it_is_relinked),
        cmocka_unit_test(a_trigger_holds_the_last_frame_and_a_hold_waits_for_a_stop),
        cmocka_unit_test(a_branching_point_governs_the_rest_of_the_step),
        cmocka_unit_test(a_branch_that_leads_to_itself_is_cut_short),
        cmocka_unit_test(a_branching_point_at_the_start_fires_whatever_command_follows),
        cmocka_unit_test(a_billion_laps_in_a_step_are_counted_and_lose_no_ending),
        cmocka_unit_test(the_clock_is_exact_after_a_day),
        cmocka_unit_test(a_bad_command_changes_nothing_and_says_why),
        cmocka_unit_test(a_bad_montage_is_refused_by_name),
        cmocka_unit_test(groups_decide_who_interrupts_and_curves_follow_the_weight)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
