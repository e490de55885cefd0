#include "base/error.h"
#include "base/memory.h"
#include "base/spelling.h"
#include "support/check.h"

TEST(a_transform_survives_its_matrix) {
    uint64_t seed = 1;
    for (int i = 0; i < 500; i++) {
        flinch_transform t = {random_direction(&seed), random_rotation(&seed), v3(i % 2 ? -2 : 2, 0.5f, 3)};
        mat3x4 matrix = mat_from_transform(&t);
        mat3x4 inverse = mat_inverse(&matrix);
        flinch_transform back = mat_to_transform(&matrix);
        vec3 point = random_direction(&seed);
        check_near(fabsf(quat_dot(back.rotation, t.rotation)), 1, 1e-5);
        check_below(v3_distance(back.scale, t.scale), 1e-5);
        check_below(v3_distance(mat_point(&inverse, mat_point(&matrix, point)), point), 1e-5);
    }
}

TEST(a_message_stays_one_line) {
    flinch_error error;
    check_status(FAIL(&error, FLINCH_UNKNOWN_JOINT, "no joint \"%s\"", "a\nb"), FLINCH_UNKNOWN_JOINT);
    assert_string_equal(error.message, "no joint \"a b\"");
    assert_string_equal(flinch_status_name(error.status), "unknown_joint");
}

TEST(an_arena_remembers_a_failure_and_frees_the_rest) {
    counting_allocator counts = {.fail_at = 2};
    arena memory = {.allocator = counting(&counts)};
    assert_non_null(ARENA_NEW(&memory, float, 3));
    assert_null(ARENA_NEW(&memory, float, 3));
    assert_string_equal(arena_string(&memory, "kept"), "kept");
    assert_true(memory.failed);
    arena_free(memory);
    assert_int_equal(counts.live, 0);
}

TEST(the_nearest_name_is_found) {
    spelling search = {.wanted = "walk_lop"};
    spelling_offer(&search, "Idle_Loop");
    spelling_offer(&search, "Walk_Loop");
    spelling_offer(&search, "Walk");
    assert_string_equal(search.nearest, "Walk_Loop");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_transform_survives_its_matrix),
        cmocka_unit_test(a_message_stays_one_line),
        cmocka_unit_test(an_arena_remembers_a_failure_and_frees_the_rest),
        cmocka_unit_test(the_nearest_name_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
