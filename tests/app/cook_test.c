/* `flinch cook`, and a cooked file as the model of the other commands. */
#include "app/stage.h"
#include "base/memory.h"
#include "flinch/io.h"

#include <unistd.h>

#define ACTIONS                                                                                              \
    "'duration': 6, 'actions': [{'at': 0, 'do': 'play', 'montage': 'm'}, {'at': 0.5, " KNOCK_DOWN "},"       \
    "{'at': 0.55, 'do': 'probe', 'vertices': true}, {'at': 3, 'do': 'probe'}, {'at': 5, 'do': 'probe'}]"

static int cook_figure(void **state) {
    int failed = set_stage(state);
    write_json("tuned.json",
               "{'version': 1, 'mass': 60, 'montages': {'m': {'segments': [{'clip': 'moves'}]}}}");
    check_mentions(
        done(flinch("cook", "figure.glb", "--profile", "tuned.json", "--clips-from", "./moves.glb")),
        "Wrote figure.flinch");
    return failed;
}

static json_t *facts_of(outcome result) {
    json_t *lines = json_lines(done(result)), *facts = json_incref(json_array_get(lines, 0));
    json_decref(lines);
    return facts;
}

TEST(a_scene_plays_as_it_does_from_the_source) {
    json_t *source =
        events_of("{" FIGURE ", 'profile': 'tuned.json', 'clips_from': ['moves.glb']}], " ACTIONS "}");
    json_t *cooked = events_of("{'characters': [{'name': 'a', 'model': 'figure.flinch'}], " ACTIONS "}");
    assert_int_equal(count_events(cooked, "probe"), 3);
    assert_true(json_equal(source, cooked));
    json_decref(source);
    json_decref(cooked);
}

TEST(inspect_and_init_say_what_they_do_of_the_source) {
    json_t *source = facts_of(
        flinch("inspect", "figure.glb", "--json", "--profile", "tuned.json", "--clips-from", "moves.glb"));
    json_t *cooked = facts_of(flinch("inspect", "figure.flinch", "--json"));
    assert_true(json_equal(source, cooked));
    json_decref(source);
    json_decref(cooked);
    char *profile = strdup(done(
        flinch("init", "figure.glb", "-o", "-", "--profile", "tuned.json", "--clips-from", "moves.glb")));
    assert_string_equal(done(flinch("init", "figure.flinch", "-o", "-")), profile);
    free(profile);
}

TEST(the_other_commands_take_it) {
    check_mentions(done(flinch("montage", "figure.flinch", "--name", "m")), "moves");
    const char *table = done(flinch("bench", "figure.flinch", "--only", "loading", "--rounds", "1"));
    check(strstr(table, "load the cooked file") && !strstr(table, "import and rig"), "%s", table);
    write_json("still.json", "{'duration': 0.1, 'characters': [{'model': 'figure.flinch'}]}");
    done(flinch("run", "still.json", "--bake", "baked.glb"));
    check_mentions(done(flinch("inspect", "baked.glb")), "65 joints");
}

TEST(more_clips_keep_the_cooked_profile_and_another_profile_replaces_it) {
    json_t *more = facts_of(flinch("inspect", "figure.flinch", "--json", "--clips-from", "moves.glb"));
    assert_int_equal(json_array_size(json_object_get(more, "clips")), 2);
    assert_int_equal(json_array_size(json_object_get(more, "clip_files")), 2);
    check_near(number_in(more, "mass"), 60, 1e-3);
    write_json("heavy.json", "{'version': 1, 'mass': 120}");
    done(flinch("cook", "figure.flinch", "--profile", "heavy.json", "--output", "heavy.flinch"));
    json_t *heavy = facts_of(flinch("inspect", "heavy.flinch", "--json"));
    check_near(number_in(heavy, "mass"), 120, 1e-3);
    json_decref(more);
    json_decref(heavy);
}

TEST(what_cannot_be_done_is_refused_by_name) {
    size_t size;
    char *whole = read_file("figure.flinch", &size);
    write_file("cut.flinch", whole, size - 100);
    whole[size / 2] ^= 4;
    write_file("flipped.flinch", whole, size);
    free(whole);
    check_complaint(flinch("inspect", "cut.flinch"), 1, "cut.flinch: the cooked file is cut short");
    check_complaint(flinch("inspect", "flipped.flinch"), 1, "flipped.flinch: the cooked file is damaged");
    check_complaint(flinch("inspect", "figure.glb", "--clips-from", "figure.flinch"), 1,
                    "figure.flinch: it is a cooked");
    check_complaint(flinch("cook", "figure.glb", "-o", "figure.glb"), 1, "will not overwrite an input");
    check_complaint(flinch("cook", "figure.glb", "-o", "nowhere/x.flinch"), 1, "nowhere/x.flinch");
    check_complaint(flinch("cook", "figure.glb", "-o"), 2, "--output needs a value");
    check_complaint(flinch("inspect", "figure.glb", "-o", "x"), 2, "unknown option -o");
    check_complaint(flinch("cook", "figure.glb", "--profile", "tuned.json", "-o", "x.flinch"), 1, "moves");
    assert_int_not_equal(access("x.flinch", F_OK), 0);
    flinch_load_def moved = flinch_default_load_def("figure.flinch");
    moved.offset.y = 1;
    check_status(flinch_model_load(&moved, &(flinch_model *){0}, NULL), FLINCH_UNSUPPORTED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_plays_as_it_does_from_the_source),
        cmocka_unit_test(inspect_and_init_say_what_they_do_of_the_source),
        cmocka_unit_test(the_other_commands_take_it),
        cmocka_unit_test(more_clips_keep_the_cooked_profile_and_another_profile_replaces_it),
        cmocka_unit_test(what_cannot_be_done_is_refused_by_name)};
    return cmocka_run_group_tests(tests, cook_figure, leave_scratch_folder);
}
