/* The built command, as people and scripts use it. */
#include "app/stage.h"
#include "base/memory.h"
#include "cli/rigged.h"
#include "io/person.h"
#include "scene/text.h"

#include <glob.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define STORY                                                                                                \
    "'actions': [{'at': 0.2, 'do': 'hit', 'joint': 'chest', 'direction': [0, 0, -1], 'impulse': 20},"        \
    "{'at': 0.25, 'do': 'probe', 'vertices': true}, {'at': 1, " KNOCK_DOWN                                   \
    "}, {'at': 1.5, 'do': 'probe', 'vertices': true}]"

static void check_unchanged(const char *path, char *before, size_t size) {
    size_t size_now;
    char *now = read_file(path, &size_now);
    check(size_now == size && memcmp(now, before, size) == 0, "%s has changed", path);
    free(now);
    free(before);
}

static void check_no_drafts(void) {
    glob_t found;
    assert_int_equal(glob("*.part", 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
}

TEST(bad_usage_is_status_2_and_names_what_was_meant) {
    check_complaint(flinch("rnu"), 2, "the nearest is \"run\"");
    check_complaint(flinch("run"), 2, "run needs a SCENE");
    check_complaint(flinch("run", "a", "b"), 2, "unexpected argument \"b\"");
    check_complaint(flinch("run", "a", "--jsno"), 2, "the nearest is --json");
    check_complaint(flinch("run", "a", "--bake"), 2, "--bake needs a value");
    check_complaint(flinch("run", "a", "--bake", "--json"), 2, "must end in .glb");
    check_complaint(flinch("run", "a", "--bake", "b.glb", "--png", "b.glb"), 2, "name the same file");
    check_complaint(flinch("run", "a", "--physics", "bullet"), 2, "jolt or ode");
    check_complaint(flinch("schema", "model"), 2, "scene or profile");
}

TEST(every_command_is_listed_and_has_help) {
    static const char *const names[] = {"demo",    "inspect", "init",  "run",
                                        "montage", "cook",    "bench", "schema"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        char listed[32];
        (void)snprintf(listed, sizeof listed, "\n  %s ", names[i]);
        check_mentions(done(flinch("--help")), listed);
        check_mentions(done(flinch(names[i], "--help")), "Usage: flinch ");
    }
    check_mentions(done(flinch("--version")), flinch_version());
}

TEST(bad_input_is_status_1_and_one_line) {
    size_t size;
    char *whole = read_file("figure.glb", &size);
    write_file("cut.glb", whole, size / 2);
    free(whole);
    write_json("uneven.json", "{'duration': 1, " FIGURE ", 'scale': [1, 3, 1]}]}");
    write_json("misspelt.json", "{'roles': {'head': 'haed'}}");
    check_complaint(flinch("inspect", "cut.glb"), 1, "flinch: cut.glb: ");
    check_complaint(flinch("init", "two\nlines.glb"), 1, "two lines.glb: No such file");
    check_complaint(flinch("inspect", "figure.glb", "--profile", "misspelt.json"), 1, "misspelt.json: ");
    check_complaint(flinch("run", "figure.glb"), 1, "a model, not a scene");
    check_complaint(flinch("run", "uneven.json"), 1, "uneven.json: characters[0]");
}

TEST(a_buffer_outside_the_models_folder_is_read_only_when_allowed) {
    sample limb = sample_limb();
    write_file("outside.bin", limb.data, limb.size);
    sample_set(&limb, "buffers/0/uri", "'../outside.bin'");
    assert_int_equal(mkdir("inner", 0700) | json_dump_file(limb.root, "inner/limb.gltf", 0), 0);
    json_decref(limb.root);
    write_json("inner/scene.json", "{'duration': 0.1, 'characters': [{'name': 'a', 'model': 'limb.gltf'}]}");
    check_complaint(flinch("inspect", "inner/limb.gltf"), 1, "--asset-folder");
    check_complaint(flinch("run", "inner/scene.json"), 1, "--asset-folder");
    done(flinch("inspect", "inner/limb.gltf", "--asset-folder", "."));
    done(flinch("run", "inner/scene.json", "--asset-folder", "."));
}

TEST(the_demo_moves_to_the_floor_only_a_model_that_is_off_it) {
    sample limb = sample_limb(); /* its lowest vertices are at y = 1 */
    flinch_file file = sample_glb(&limb);
    write_file("limb.glb", file.bytes, file.size);
    free((void *)file.bytes);
    rigged loaded;
    check_ok(rigged_load_standing(&(cli_arguments){.operand = "limb.glb"}, &loaded, &(flinch_error){0}));
    check_at(vertex_at(loaded.file.model, FLINCH_NONE, 0, 0), 0, 0, 0);
    rigged_free(&loaded);
    check_ok(rigged_load_standing(&(cli_arguments){.operand = "figure.glb"}, &loaded, &(flinch_error){0}));
    check_near(loaded.lift, 0, 0);
    rigged_free(&loaded);
}

TEST(a_scene_gives_a_humanoid_in_centimetres_a_size_unless_it_has_a_scale) {
    person who = person_plain();
    sample giant = person_sample(&who);
    sample_set(&giant, "nodes/18/scale", "[100,100,100]");
    flinch_file file = sample_glb(&giant);
    write_file("giant.glb", file.bytes, file.size);
    free((void *)file.bytes);
    write_json("giant.json",
               "{'duration': 1, 'characters': [{'model': 'giant.glb'}, {'model': 'giant.glb', 'scale': 1}]}");
    scene *read = NULL;
    check_ok(scene_load("giant.json", &read, &(flinch_error){0}));
    check_near(read->characters[0].scale.y, 0.01, 1e-8);
    check_near(read->characters[1].scale.y, 1, 0);
    scene_destroy(read);
}

TEST(the_timeline_tells_the_story_in_order) {
    write_json("story.json", "{'duration': 12, 'characters': [{}], " STORY "}");
    const char *text = done(flinch("run", "story.json"));
    assert_true(!strchr(text, '\033') && !strstr(text, "section"));
    static const char *const parts[] = {"story.json: the mannequin, for 12 s",
                                        "  0.200 s  hit on spine_03: flinch\n",
                                        "dent contact",
                                        "knock-down",
                                        "settled face ",
                                        "control restored",
                                        " 12.000 s  the end: animated"};
    for (int i = 0; i < COUNT_OF(parts); i++) {
        check_mentions(text, parts[i]);
        text = strstr(text, parts[i]);
    }
}

TEST(a_trace_has_each_character_after_each_frame) {
    write_json("two.json", "{'duration': 0.25, 'step': 0.1, " FIGURE
                           "}, {'name': 'b\\u001b\\\\', 'model': 'figure.glb', 'position': [2, 0, 0]}],"
                           "'actions': [{'at': 0.15, 'do': 'probe'}, {'at': 9, 'do': 'kill'}]}");
    outcome result = flinch("run", "two.json", "--json", "--trace");
    check_mentions(result.err, "ends at 0.25 s, before 1 of its actions");
    json_t *events = json_lines(done(result)), *last = nth_event(events, "frame", 5);
    assert_true(json_array_size(events) == 7 && json_array_get(events, 2) == nth_event(events, "probe", 0));
    assert_true(number_in(last, "t") == 0.25 && json_object_size(json_object_get(last, "joints")) == 65);
    assert_string_equal(text_in(last, "character"), "b\033\\");
    check_at(vector_in(last, "root"), 2, 0, 0);
    json_decref(events);
    assert_null(strchr(done(flinch("run", "two.json", "--trace")), '\033'));
}

TEST(each_engine_plays_the_story_and_repeats_it_exactly) {
    static const char *const engines[] = {
#ifdef FLINCH_HAS_JOLT
        "jolt",
#endif
#ifdef FLINCH_HAS_ODE
        "ode",
#endif
    };
    write_json("story.json", "{'duration': 12, " FIGURE "}], " STORY "}");
    json_t *runs[COUNT_OF(engines)];
    for (int i = 0; i < COUNT_OF(engines); i++) {
        runs[i] = json_lines(done(flinch("run", "story.json", "--json", "--physics", engines[i])));
        json_t *again = json_lines(done(flinch("run", "story.json", "--json", "--physics", engines[i])));
        assert_true(json_equal(runs[i], again) && json_equal(runs[i], runs[0]) == (i == 0));
        assert_string_equal(text_in(nth_event(again, "state", 2), "state"), "animated");
        json_decref(again);
    }
    for (int i = 0; i < COUNT_OF(engines); i++)
        json_decref(runs[i]);
}

TEST(inspect_gives_scripts_the_facts) {
    assert_int_equal(link("moves.glb", "more.glb"), 0);
    json_t *lines = json_lines(done(
        flinch("inspect", "figure.glb", "--json", "--clips-from", "moves.glb", "--clips-from", "more.glb")));
    json_t *facts = json_array_get(lines, 0), *joints = json_object_get(facts, "joints");
    assert_true(json_array_size(lines) == 1 && json_array_size(joints) == 65);
    assert_true(json_is_null(json_object_get(json_array_get(joints, 0), "parent")));
    assert_string_equal(text_in(json_array_get(joints, 1), "parent"),
                        text_in(json_array_get(joints, 0), "name"));
    assert_int_equal(json_array_size(json_object_get(facts, "clips")), 2);
    check_near(number_in(json_array_get(json_object_get(facts, "clips"), 0), "duration"), 2, 1e-6);
    check_near(number_in(facts, "height"), 1.8, 0.02);
    assert_string_equal(text_in(json_object_get(facts, "roles"), "chest"), "spine_03");
    double mass = 0;
    for (size_t i = 0; i < json_array_size(json_object_get(facts, "bodies")); i++)
        mass += number_in(json_array_get(json_object_get(facts, "bodies"), i), "mass");
    check_near(mass, number_in(facts, "mass"), 1e-3);
    json_t *torso = json_array_get(json_object_get(facts, "regions"), 0);
    assert_string_equal(text_in(torso, "name"), "torso");
    check_near(vector_in(torso, "center").y, 1.2, 0.2);
    json_decref(lines);
}

TEST(inspect_says_how_sure_it_is_and_where_dents_will_not_show) {
    write_json("told.json", "{'mass': 100, 'roles': {'head': 'head'}}");
    const char *text = done(flinch("inspect", "figure.glb", "--profile", "told.json"));
    check_mentions(text, "0.95   by its name");
    check_mentions(text, "1.00   from the profile");
    check_mentions(text, "60.49 N s staggers it, and one of 201.6 N s knocks it down");
    check_mentions(text, "too coarse: needs edges under");
    text = done(flinch("inspect", "--joints"));
    check_mentions(text, "will show");
    assert_true(!strstr(text, "too coarse") && !strstr(text, " \n"));
}

TEST(columns_count_what_a_terminal_shows) {
    assert_int_equal(text_width("Hüfte"), 5);
    assert_int_equal(text_width("꼬리1"), 5);
    assert_int_equal(text_width("\xff\xfe"), 2);
}

TEST(an_unedited_profile_changes_nothing) {
    check_mentions(done(flinch("init", "moves.glb")), "Wrote moves.profile.json");
    char *traces[2];
    for (int i = 0; i < 2; i++) {
        write_json("story.json",
                   "{'duration': 9, 'step': 0.1, 'characters': [{'model': 'moves.glb'%s}], " STORY "}",
                   i ? ", 'profile': 'moves.profile.json'" : "");
        traces[i] = strdup(done(flinch("run", "story.json", "--json", "--trace")));
    }
    check_mentions(traces[0], "\"get_up\"");
    check(strcmp(traces[0], traces[1]) == 0, "the traces differ");
    free(traces[0]);
    free(traces[1]);
    char *again =
        strdup(done(flinch("init", "moves.glb", "--profile", "moves.profile.json", "--output", "-")));
    check_unchanged("moves.profile.json", again, strlen(again));
}

TEST(init_keeps_an_edited_profile_unless_forced) {
    write_json("figure.profile.json", "{}");
    check_complaint(flinch("init", "figure.glb"), 1, "--force");
    check_unchanged("figure.profile.json", strdup("{}"), 2);
    done(flinch("init", "figure.glb", "--force"));
    char *text = read_file("figure.profile.json", NULL);
    check_mentions(text, "\"version\": 1");
    free(text);
}

TEST(no_output_replaces_an_input_under_any_name) {
    sample limb = sample_limb();
    sample_set(&limb, "buffers/0/uri", "'limb.bin'");
    write_file("limb.bin", limb.data, limb.size);
    assert_int_equal(json_dump_file(limb.root, "limb.gltf", 0), 0);
    json_decref(limb.root);
    write_json("own.json", "{}");
    write_json("limb.json", "{'duration': 0, 'characters': [{'model': 'limb.gltf', 'profile': 'own.json'},"
                            "{'model': 'figure.glb', 'clips_from': ['moves.glb']}]}");
    static const char *const inputs[] = {"limb.gltf", "limb.bin",   "own.json",
                                         "limb.json", "figure.glb", "moves.glb"};
    for (int i = 0; i < COUNT_OF(inputs); i++) {
        size_t size;
        char *before = read_file(inputs[i], &size);
        assert_int_equal(symlink(inputs[i], "alias.glb"), 0);
        check_complaint(flinch("run", "limb.json", "--bake", "alias.glb"), 1, "will not overwrite an input");
        check_complaint(flinch("run", "limb.json", "--png", inputs[i]), 1, "will not overwrite an input");
        if (i < 3)
            check_complaint(
                flinch("init", "limb.gltf", "--profile", "own.json", "--force", "--output", inputs[i]), 1,
                "will not overwrite an input");
        check_unchanged(inputs[i], before, size);
        assert_int_equal(remove("alias.glb"), 0);
    }
}

TEST(a_write_that_fails_leaves_the_old_file) {
    write_json("still.json", "{'duration': 0.1, " FIGURE "}]}");
    write_file("old.glb", "old", 3);
    struct rlimit usual;
    assert_true(getrlimit(RLIMIT_FSIZE, &usual) == 0 &&
                setrlimit(RLIMIT_FSIZE, &(struct rlimit){2048, usual.rlim_max}) == 0);
    int baking = flinch("run", "still.json", "--bake", "old.glb").status;
    outcome saving = flinch("init", "figure.glb", "--force", "--output", "old.glb");
    assert_true(setrlimit(RLIMIT_FSIZE, &usual) == 0 && baking == 1);
    check_complaint(saving, 1, "old.glb: cannot write");
    check_unchanged("old.glb", strdup("old"), 3);
    check_no_drafts();
    check_complaint(flinch("run", "still.json", "--bake", "nowhere/a.glb"), 1, "nowhere/a.glb: cannot write");
}

/* How far a played vertex, taken from where its character began, may be from a baked one. Each model has an
 * order of its own. */
static float greatest_gap(const json_t *played, const json_t *baked) {
    assert_true(json_array_size(played) > 0 && json_array_size(played) == json_array_size(baked));
    vec3 *points = calloc(json_array_size(baked), sizeof *points);
    for (size_t i = 0; i < json_array_size(baked); i++)
        points[i] = vector_of(json_array_get(baked, i));
    float gap = 0;
    for (size_t i = 0; i < json_array_size(played); i++) {
        vec3 local = quat_rotate(quat_about(v3(0, 1, 0), radians(-40)),
                                 v3_sub(vector_of(json_array_get(played, i)), v3(5, 0, 2)));
        float nearest = INFINITY;
        for (size_t k = 0; k < json_array_size(baked); k++)
            nearest = min_f(nearest, v3_distance(local, points[k]));
        gap = max_f(gap, nearest);
    }
    free(points);
    return gap;
}

TEST(a_baked_clip_plays_back_as_the_scene_did) {
    write_json("story.json", "{'duration': 3, 'characters': [{'name': 'b', 'model': 'figure.glb', "
                             "'position': [5, 0, 2], 'heading': 40, 'scale': 1.2},"
                             "{'model': 'figure.glb'}], " STORY "}");
    json_t *played = json_lines(done(flinch("run", "story.json", "--json", "--bake", "baked.glb",
                                            "--character", "b", "--from", "0.1", "--to", "2")));
    scene *replay = scene_of(
        "{'duration': 2, 'characters': [{'model': 'baked.glb', 'clip': 'reaction'}], 'actions': ["
        "{'at': 0.15, 'do': 'probe', 'vertices': true}, {'at': 1.4, 'do': 'probe', 'vertices': true}]}");
    const flinch_model *model = replay->characters[0].model;
    check_near(flinch_clip_duration(model->clips[0]), 1.9, 1e-4);
    check_above(model->morph_count, 0);
    json_t *baked = play_scene(replay);
    for (int i = 0; i < 2; i++)
        check_below(greatest_gap(json_object_get(nth_event(played, "probe", i), "positions"),
                                 json_object_get(nth_event(baked, "probe", i), "positions")),
                    0.002f);
    json_decref(played);
    json_decref(baked);
    scene_destroy(replay);
    check_complaint(flinch("run", "story.json", "--bake", "x.glb", "--character", "B"), 1,
                    "the nearest is \"b\"");
    write_json("day.json", "{'duration': 86400, " FIGURE "}]}");
    check_complaint(flinch("run", "day.json", "--bake", "x.glb"), 1, "limit");
    assert_int_not_equal(access("x.glb", F_OK), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_usage_is_status_2_and_names_what_was_meant),
        cmocka_unit_test(every_command_is_listed_and_has_help),
        cmocka_unit_test(bad_input_is_status_1_and_one_line),
        cmocka_unit_test(a_buffer_outside_the_models_folder_is_read_only_when_allowed),
        cmocka_unit_test(the_demo_moves_to_the_floor_only_a_model_that_is_off_it),
        cmocka_unit_test(a_scene_gives_a_humanoid_in_centimetres_a_size_unless_it_has_a_scale),
        cmocka_unit_test(the_timeline_tells_the_story_in_order),
        cmocka_unit_test(a_trace_has_each_character_after_each_frame),
        cmocka_unit_test(each_engine_plays_the_story_and_repeats_it_exactly),
        cmocka_unit_test(inspect_gives_scripts_the_facts),
        cmocka_unit_test(inspect_says_how_sure_it_is_and_where_dents_will_not_show),
        cmocka_unit_test(columns_count_what_a_terminal_shows),
        cmocka_unit_test(an_unedited_profile_changes_nothing),
        cmocka_unit_test(init_keeps_an_edited_profile_unless_forced),
        cmocka_unit_test(no_output_replaces_an_input_under_any_name),
        cmocka_unit_test(a_write_that_fails_leaves_the_old_file),
        cmocka_unit_test(a_baked_clip_plays_back_as_the_scene_did)};
    return cmocka_run_group_tests(tests, set_stage, leave_scratch_folder);
}
