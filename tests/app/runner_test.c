/* Playing scenes: time, refusals, the capsule, and what events hold. */
#include "app/stage.h"
#include "base/memory.h"

#include <glob.h>

/* "moves" takes the figure a metre forward in each of its two seconds. */
#define MONTAGES                                                                                             \
    FIGURE                                                                                                   \
    ", 'clips_from': ['moves.glb'], 'profile': {'montages': {"                                               \
    "'m': {'segments': [{'clip': 'moves'}], 'notifies': [{'name': 'n', 'time': 1}]},"                        \
    "'dash': {'segments': [{'clip': 'moves'}], 'root_motion': true, 'blend_in': 0, 'blend_out': 0}}}}]"

static const double steps[] = {1, 0.0166667, 0.004};

static vec3 probed_root(json_t *events, int index) {
    return vector_in(nth_event(events, "probe", index), "root");
}

TEST(an_action_happens_at_its_time_whatever_the_step) {
    for (int i = 0; i < COUNT_OF(steps); i++) {
        json_t *events = events_of("{'duration': 2, 'step': %g, " MONTAGES
                                   ", 'actions': [{'at': 0.123, 'do': 'play', 'montage': 'm', 'rate': 2}]}",
                                   steps[i]);
        json_t *started = nth_event(events, "started", 0);
        assert_true(number_in(started, "t") == 0.123 && number_in(started, "length") == 2 &&
                    number_in(started, "duration") == 1);
        check_near(number_in(nth_event(events, "notify", 0), "t"), 0.623, 1e-6);
        check_near(number_in(nth_event(events, "ended", 0), "t"), 0.123 + number_in(started, "ends_in"),
                   1e-6);
        json_decref(events);
    }
}

TEST(frames_end_at_the_duration_with_no_sliver) {
    scene played = {.duration = 12, .step = 0.0166667};
    assert_true(scene_frame_count(&played) == 720 && scene_frame_time(&played, 720) == 12);
    played = (scene){.duration = 1, .step = 0.3};
    assert_true(scene_frame_count(&played) == 4 && scene_frame_time(&played, 4) == 1);
    json_t *events = events_of("{'duration': 0, " FIGURE "}], 'actions': [{'at': 0, 'do': 'probe'}]}");
    assert_int_equal(count_events(events, "probe"), 1);
    json_decref(events);
}

TEST(actions_at_one_time_keep_their_order_and_address_the_newest_instance) {
    json_t *events =
        events_of("{'duration': 1, " MONTAGES ", 'actions': [{'at': 0.5, 'do': 'stop', 'montage': 'm'},"
                  "{'at': 0.5, 'do': 'pause', 'montage': 'm'}, {'at': 0, 'do': 'play', 'montage': 'm'},"
                  "{'at': 0.2, 'do': 'play', 'montage': 'm'}]}");
    json_t *stopped = nth_event(events, "interrupted", 1), *refused = nth_event(events, "refused", 0);
    assert_true(number_in(stopped, "instance") == number_in(nth_event(events, "started", 1), "instance"));
    assert_true(number_in(stopped, "t") == 0.5 && number_in(refused, "t") == 0.5);
    assert_string_equal(text_in(refused, "do"), "pause");
    json_decref(events);
}

TEST(the_runtime_refuses_a_bad_command_and_the_scene_plays_on) {
#define DENT "'do': 'dent', 'region': 'torso', 'normal': [0, 0, 1]"
#define ON_CHEST DENT ", 'point': [0, 1.3, 0.1]"
    static const char *const cases[][2] = {
        {"'do': 'play', 'montage': 'dahs'", "no_montage"},
        {"'do': 'play', 'montage': 'm', 'section': 'x'", "unknown_section"},
        {"'do': 'play', 'montage': 'm', 'rate': 0", "bad_rate"},
        {"'do': 'resume', 'montage': 'm'", "not_active"},
        {"'do': 'dent', 'region': 'troso'", "unknown_region"},
        {DENT, "bad_point"},
        {DENT ", 'point': null", "bad_point"},
        {DENT ", 'point': [0, 9, 0]", "out_of_reach"},
        {ON_CHEST ", 'mode': 'sustained'", "not_pulse"},
        {ON_CHEST ", 'magnitude': 1e300", "bad_magnitude"},
        {ON_CHEST ", 'radius_scale': 3", "bad_response"},
        {ON_CHEST ", 'joint': 'x'", "unknown_joint"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        json_t *events = events_of("{'duration': 0.1, " MONTAGES
                                   ", 'actions': [{'at': 0.03, %s}, {'at': 0.1, 'do': 'probe'}]}",
                                   cases[i][0]);
        assert_string_equal(text_in(nth_event(events, "refused", 0), "reason"), cases[i][1]);
        assert_true(number_in(nth_event(events, "refused", 0), "t") == 0.03 && json_array_size(events) == 2);
        json_decref(events);
    }
}

TEST(a_wall_stops_root_motion_and_walking) {
    static const char *const ways[] = {"'do': 'play', 'montage': 'dash'",
                                       "'do': 'move', 'velocity': [0, 0, 1]"};
    for (int i = 0; i < 2 * COUNT_OF(steps); i++) {
        json_t *events =
            events_of("{'duration': 2, 'step': %g, 'obstacles': [{'center': [0, 1, 1.55], 'size': [4, 2, "
                      "0.1]}], " MONTAGES
                      ", 'actions': [{'at': 0, %s}, {'at': 1, 'do': 'probe'}, {'at': 2, 'do': 'probe'}]}",
                      steps[i / 2], ways[i % 2]);
        check_at(probed_root(events, 0), 0, 0, 1);
        check_near(probed_root(events, 1).z, 1.5 - 0.17 * 1.8, 0.01);
        json_decref(events);
    }
}

TEST(the_capsule_climbs_a_step_and_drops_off_it) {
    json_t *events =
        events_of("{'duration': 4, 'obstacles': [{'center': [1.5, 0.1, 0], 'size': [1, 0.2, 2]}], " FIGURE
                  "}], 'actions': ["
                  "{'at': 0, 'do': 'move', 'velocity': [1, 0, 0], 'heading': 90}, {'at': 1.5, 'do': "
                  "'probe'}, {'at': 4, 'do': 'probe'}]}");
    check_at(probed_root(events, 0), 1.5f, 0.2f, 0);
    check_at(probed_root(events, 1), 4, 0, 0);
    check_near(number_in(nth_event(events, "probe", 1), "heading"), 90, 1e-3);
    json_decref(events);
}

TEST(a_platform_carries_whoever_stands_on_it) {
    json_t *events =
        events_of("{'duration': 2, 'obstacles': [{'center': [0, 0.5, 0], 'size': [2, 1, 2], 'velocity': [1, "
                  "0, 0]}], " FIGURE ", 'position': [0, 1, 0]}], 'actions': [{'at': 2, 'do': 'probe'}]}");
    check_below(v3_distance(probed_root(events, 0), v3(2, 1, 0)), 0.02f);
    json_decref(events);
}

TEST(a_ragdoll_is_not_moved_by_the_controller) {
    json_t *events =
        events_of("{'duration': 1, " FIGURE "}], 'actions': [{'at': 0, 'do': 'ragdoll', 'speed': 0},"
                  "{'at': 0.1, 'do': 'move', 'velocity': [5, 0, 0]}, {'at': 1, 'do': 'probe'}]}");
    json_t *probe = nth_event(events, "probe", 0);
    assert_string_equal(text_in(probe, "state"), "ragdoll");
    assert_true(json_is_false(json_object_get(probe, "movement")) &&
                json_is_false(json_object_get(probe, "capsule")));
    assert_true(number_in(json_object_get(probe, "weights"), "pelvis") == 1);
    check_below(fabsf(probed_root(events, 0).x), 1);
    json_decref(events);
}

TEST(events_keep_the_scenes_clock_under_a_time_scale) {
    json_t *events = events_of(
        "{'duration': 3, " MONTAGES ", 'actions': [{'at': 0, 'do': 'play', 'montage': 'm'},"
        "{'at': 0.5, 'do': 'time_scale', 'scale': 0}, {'at': 1, 'do': 'time_scale', 'scale': 0.5}]}");
    check_near(number_in(nth_event(events, "notify", 0), "t"), 2, 1e-6);
    json_decref(events);
}

TEST(a_probe_is_in_the_world_and_shows_the_dent) {
    json_t *events =
        events_of("{'duration': 0.2, " FIGURE
                  ", 'clip': null, 'position': [10, 0, 0], 'heading': 90, 'scale': 2}], 'actions': ["
                  "{'at': 0, 'do': 'probe', 'vertices': true}, {'at': 0.1, 'do': 'probe', 'vertices': true},"
                  "{'at': 0, 'do': 'dent', 'region': 'torso', 'point': [10.25, 2.6, 0], 'normal': [1, 0, 0], "
                  "'hold': 1, 'slot': 'a\\\\b', 'priority': 3}]}");
    json_t *before = nth_event(events, "probe", 0), *after = nth_event(events, "probe", 1);
    check_near(vector_of(json_array_get(json_object_get(before, "bounds"), 1)).y, 3.6, 0.03);
    check_below(vector_in(json_object_get(before, "joints"), "hand_l").z, -0.5f);
    json_t *contact = json_array_get(json_object_get(after, "contacts"), 0);
    assert_string_equal(text_in(contact, "slot"), "a\\b");
    assert_true(number_in(contact, "priority") == 3 && strcmp(text_in(contact, "region"), "torso") == 0);
    float deepest = 0;
    for (size_t i = 0; i < json_array_size(json_object_get(before, "positions")); i++) {
        vec3 moved = v3_sub(vector_of(json_array_get(json_object_get(after, "positions"), i)),
                            vector_of(json_array_get(json_object_get(before, "positions"), i)));
        deepest = min_f(deepest, moved.x);
        check_below(fabsf(moved.y) + fabsf(moved.z), 1e-5f);
        check_near(v3_length(vector_of(json_array_get(json_object_get(after, "normals"), i))), 1, 1e-5);
    }
    check_below(deepest, -0.02f);
    json_decref(events);
}

TEST(the_events_of_a_crowd_are_in_time_order) {
    json_t *events = events_of(
        "{'duration': 3, 'step': 0.7, " FIGURE
        "}, {'name': 'b', 'model': 'figure.glb', 'position': [3, 0, 0]}], 'actions': ["
        "{'at': 0.1, 'character': 'b', 'do': 'hit', 'joint': 'head', 'direction': [1, 0, 0], 'impulse': 9},"
        "{'at': 0.15, 'do': 'hit', 'joint': 'head', 'direction': [1, 0, 0], 'impulse': 60}, {'at': 0.49, "
        "'do': 'probe'}]}");
    assert_string_equal(text_in(nth_event(events, "hit", 0), "character"), "b");
    assert_string_equal(text_in(nth_event(events, "hit", 1), "tier"), "stagger");
    for (size_t i = 1; i < json_array_size(events); i++)
        assert_true(number_in(json_array_get(events, i - 1), "t") <=
                    number_in(json_array_get(events, i), "t"));
    json_decref(events);
}

TEST(a_scene_at_the_limit_of_characters_plays) {
    scene *one = scene_of("{'duration': 0, " FIGURE "}], 'actions': [{'at': 0, " KNOCK_DOWN "}]}"),
          crowd = *one;
    scene_character *cast = calloc(SCENE_MAX_CHARACTERS, sizeof *cast);
    for (int32_t i = 0; i < SCENE_MAX_CHARACTERS; i++)
        cast[i] = one->characters[0];
    crowd.characters = cast;
    crowd.character_count = SCENE_MAX_CHARACTERS;
    json_t *events = play_scene(&crowd);
    assert_string_equal(text_in(nth_event(events, "state", 0), "state"), "ragdoll");
    json_decref(events);
    free(cast);
    scene_destroy(one);
}

TEST(a_frame_too_short_for_a_float_does_no_harm) {
    json_t *events = events_of("{'duration': 0.5, " FIGURE
                               "}], 'actions': [{'at': 0, 'do': 'move', 'velocity': [1, 0, 0]},"
                               "{'at': 1e-40, 'do': 'ragdoll', 'speed': 0}, {'at': 1e-30, " KNOCK_DOWN
                               "}, {'at': 0.5, 'do': 'probe'}]}");
    vec3 pelvis = vector_in(json_object_get(nth_event(events, "probe", 0), "joints"), "pelvis");
    check_near(pelvis.x, 0.5, 0.25);
    check_below(pelvis.z, -0.3f);
    json_decref(events);
}

TEST(every_example_plays_with_nothing_refused) {
    glob_t found;
    assert_int_equal(glob(FLINCH_SOURCE_DIR "/examples/scenes/*.json", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        scene *played = NULL;
        flinch_error error;
        check(scene_load(found.gl_pathv[i], &played, &error) == FLINCH_OK, "%s", error.message);
        json_t *events = play_scene(played);
        check(count_events(events, "refused") + count_events(events, "physics_failed") == 0, "%s",
              found.gl_pathv[i]);
        json_decref(events);
        scene_destroy(played);
    }
    globfree(&found);
}

static dvec3 head_after(runner *run, int first_frame, int last_frame) {
    for (int frame = first_frame; frame <= last_frame; frame++)
        check_ok(runner_advance_to(run, frame / 60.0, NULL));
    flinch_placement head;
    int32_t joint = flinch_rig_find_joint(runner_scene(run)->characters[0].rig, "head");
    check_ok(flinch_character_joint(runner_world(run), runner_character(run, 0), joint, &head));
    return head.position;
}

TEST(a_runner_that_goes_back_plays_the_same_again) {
    scene *played =
        scene_of("{'duration': 2, " FIGURE "}], 'actions': [{'at': 0, 'do': 'move', 'velocity': [1, 0, 0]},"
                 "{'at': 0.5, " KNOCK_DOWN "}, {'at': 0.7, 'do': 'time_scale', 'scale': 2}]}");
    runner *run = NULL;
    runner_state *saved = NULL;
    check_ok(runner_create(&(runner_def){.played = played}, &run, NULL));
    head_after(run, 1, 20);
    check_ok(runner_save(run, &saved, NULL));
    dvec3 first = head_after(run, 21, 80);
    check_ok(runner_restore(run, saved, NULL));
    dvec3 second = head_after(run, 21, 80);
    check_below(first.y, 0.5);
    assert_true(first.x == second.x && first.y == second.y && first.z == second.z);
    free(saved);
    runner_destroy(run);
    scene_destroy(played);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_action_happens_at_its_time_whatever_the_step),
        cmocka_unit_test(frames_end_at_the_duration_with_no_sliver),
        cmocka_unit_test(actions_at_one_time_keep_their_order_and_address_the_newest_instance),
        cmocka_unit_test(the_runtime_refuses_a_bad_command_and_the_scene_plays_on),
        cmocka_unit_test(a_wall_stops_root_motion_and_walking),
        cmocka_unit_test(the_capsule_climbs_a_step_and_drops_off_it),
        cmocka_unit_test(a_platform_carries_whoever_stands_on_it),
        cmocka_unit_test(a_ragdoll_is_not_moved_by_the_controller),
        cmocka_unit_test(events_keep_the_scenes_clock_under_a_time_scale),
        cmocka_unit_test(a_probe_is_in_the_world_and_shows_the_dent),
        cmocka_unit_test(the_events_of_a_crowd_are_in_time_order),
        cmocka_unit_test(a_scene_at_the_limit_of_characters_plays),
        cmocka_unit_test(a_frame_too_short_for_a_float_does_no_harm),
        cmocka_unit_test(every_example_plays_with_nothing_refused),
        cmocka_unit_test(a_runner_that_goes_back_plays_the_same_again)};
    return cmocka_run_group_tests(tests, set_stage, leave_scratch_folder);
}
