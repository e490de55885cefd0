/* flinch montage, run as a user runs it. */
#include "cli/command.h"
#include "stage.h"

static const char scene_file[] = FLINCH_SOURCE_DIR "/tests/app/montages.json";

/* The standard output of the last run. */
static const char *said;

#define run(...) (said = done(flinch(__VA_ARGS__)))

static void check_number(const char *key, double wanted) {
    json_t *answer = json_loads(said, 0, NULL), *value = json_object_get(answer, key);
    check(value, "no %s in %s", key, said);
    check_near(json_is_null(value) ? HUGE_VAL : json_number_value(value), wanted, 1e-4);
    json_decref(answer);
}

TEST(with_no_arguments_it_draws_and_explains_an_example) {
    run("montage");
    check_mentions(said, "  segments      |draw-------|jab--------|cross------------|taunt------------|\n"
                         "  sections      |ready------|attack-----------------------|gloat------------|\n"
                         "  links          > attack    (ends)                        (loops)\n"
                         "  strike                          *           *\n"
                         "  armour                                [=========]\n");
    check_mentions(said, "2.500 s     2.000 s       1.150 s     1.400 s");
    check_mentions(said, "never reaches \"gloat\", which takes off 0.600 s");
    check_mentions(said, "1.120 s  notify_end armour");
    assert_null(strstr(said, "Warning"));
}

TEST(the_lengths_follow_the_rate_and_the_start_section) {
    run("montage", "--json", "--rate", "2", "--section", "attack");
    check_number("length", 2.5);
    check_number("duration", 1);
    check_number("blend_out_in", 0.25);
    check_number("ends_in", 0.5);
    run("montage", "--rate", "-1", "--section", "attack");
    check_mentions(said, "starts past \"gloat\"");
    check_mentions(said, "1.000 s  section ready");
    run("montage", "--json", "--rate", "1e-6");
    check_number("ends_in", 1.4e6);
}

TEST(it_says_why_a_montage_ends_late_early_or_never) {
    run("montage", "--json", "--section", "gloat");
    check_number("ends_in", HUGE_VAL);
    run("montage", "--section", "gloat");
    check_mentions(said, "comes back to \"gloat\" every 0.600 s");
    run("montage", scene_file, "--name", "hold");
    check_mentions(said, "from 1.000 s it holds");
    run("montage", scene_file, "--name", "late");
    check_mentions(said, "which adds 0.150 s");
    check_mentions(said, "1.150 s  ended");
    run("montage", scene_file, "--name", "early");
    check_mentions(said, "which takes off 0.350 s");
}

TEST(it_warns_of_any_montage_that_cannot_reach_full_weight) {
    run("montage", scene_file, "--name", "brief", "--json");
    check_number("peak_weight", 20.0 / 27 * 20 / 27); /* each fade is two thirds of the way */
    run("montage", scene_file, "--name", "brief");
    check_mentions(said, "peaks at 54.9%");
    run("montage", scene_file);
    check_mentions(said, "Warning: \"brief\" never reaches full weight");
    run("montage", "--name", "flinch_idle", "--rate", "12");
    check_mentions(said, "peaks at 54.9%");
    run("montage", "--list");
    check_mentions(said, "flinch_stagger_front");
    assert_null(strstr(said, "Warning"));
}

TEST(names_stay_text_and_keep_the_columns) {
    run("montage", scene_file, "--name", "late");
    check_mentions(said, "\n  épée %s [2J   !\n");
    assert_null(strchr(said, '\033'));
}

TEST(mistakes_are_named) {
    check_complaint(flinch("montage", "--section", "atack"), CLI_BAD_INPUT, "nearest is \"attack\"");
    check_complaint(flinch("montage", scene_file, "--name", "hlod"), CLI_BAD_INPUT,
                    "montages.json: no montage or clip \"hlod\"; the nearest is \"hold\"");
    check_complaint(flinch("montage", scene_file, "--character", "boxr"), CLI_BAD_INPUT,
                    "nearest is \"boxer\"");
    check_complaint(flinch("montage", "--rate", "0"), CLI_BAD_INPUT, "the rate is 0");
    check_complaint(flinch("montage", "missing.glb"), CLI_BAD_INPUT, "missing.glb");
    check_complaint(flinch("montage", "--rate", "fast"), CLI_BAD_USAGE, "needs a number");
    check_complaint(flinch("montage", "--list", "--section", "a"), CLI_BAD_USAGE, "--list");
    check_complaint(flinch("montage", scene_file, "--profile", scene_file), CLI_BAD_USAGE, "its own profile");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_arguments_it_draws_and_explains_an_example),
        cmocka_unit_test(the_lengths_follow_the_rate_and_the_start_section),
        cmocka_unit_test(it_says_why_a_montage_ends_late_early_or_never),
        cmocka_unit_test(it_warns_of_any_montage_that_cannot_reach_full_weight),
        cmocka_unit_test(names_stay_text_and_keep_the_columns),
        cmocka_unit_test(mistakes_are_named)};
    return cmocka_run_group_tests(tests, set_stage, NULL);
}
