/* `flinch bench` runs and reports. Nothing here depends on how fast it is. */
#include "stage.h"

TEST(json_has_every_figure_with_its_spread) {
    static const char *const keys[] = {"pose_ns",        "skin_ns",
                                       "skin_dented_ns", "skin_signalled_ns",
                                       "memcpy_ns",      "montage_advance_ns",
                                       "flinch_us",      "stagger_us",
                                       "ragdoll_us",     "bare_physics_us",
                                       "fight_1k_ms",    "fight_10k_ms",
                                       "blast_bare_ms",  "two_threads_ms",
                                       "blast_worst_ms", "bytes_per_character",
                                       "load_ms",        "cooked_load_ms",
                                       "link_seam_ns"};
    json_t *lines = json_lines(done(flinch("bench", "figure.glb", "--json", "--rounds", "1")));
    assert_int_equal(json_array_size(lines), 1);
    json_t *all = json_array_get(lines, 0);
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        check(number_in(all, keys[i]) > 0, "%s is not above 0", keys[i]);
        assert_int_equal(json_array_size(json_object_get(json_object_get(all, "quartiles"), keys[i])), 2);
    }
    check_near(number_in(all, "frame_allocations"), 0, 0);
    json_decref(lines);
}

TEST(one_group_gives_its_own_rows) {
    const char *table = done(flinch("bench", "figure.glb", "--only", "skinning", "--rounds", "3"));
    check_mentions(table, "figure.glb: 65 joints");
    check_mentions(table, "x memcpy");
    check(!strstr(table, "fight"), "another group ran");
}

TEST(bad_arguments_are_refused_by_name) {
    check_complaint(flinch("bench", "--only", "crowd"), 2, "the nearest is \"crowds\"");
    check_complaint(flinch("bench", "--rounds", "0"), 2, "--rounds needs a number");
    check_complaint(flinch("bench", "absent.glb"), 1, "absent.glb");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_has_every_figure_with_its_spread),
        cmocka_unit_test(one_group_gives_its_own_rows),
        cmocka_unit_test(bad_arguments_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, set_stage, leave_scratch_folder);
}
