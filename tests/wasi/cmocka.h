/* What the tests use of cmocka, for WASI, where it cannot run for lack of setjmp. The first failure ends the
 * program. The tests that FLINCH_SKIP names are left out. */
#ifndef FLINCH_TESTS_WASI_CMOCKA_H
#define FLINCH_TESTS_WASI_CMOCKA_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
};

static inline void fail_unless(int holds, const char *what, const char *file, int line) {
    if (holds)
        return;
    (void)fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
    exit(EXIT_FAILURE);
}

static inline int run_each(const struct CMUnitTest *tests, size_t count, int (*set_up)(void **),
                           int (*tear_down)(void **)) {
    void *state = NULL;
    if (set_up && set_up(&state) != 0)
        return 1;
    for (size_t i = 0; i < count; i++) {
        const char *skipped = getenv("FLINCH_SKIP");
        bool skips = skipped && strstr(skipped, tests[i].name);
        (void)fprintf(stderr, "%s%s\n", tests[i].name, skips ? ": skipped" : "");
        if (!skips)
            tests[i].run(&(void *){state});
    }
    return tear_down ? tear_down(&state) : 0;
}

static inline int is_between(uintmax_t value, uintmax_t low, uintmax_t high) {
    return value >= low && value <= high;
}

#define cmocka_unit_test(test) ((struct CMUnitTest){#test, test})
#define cmocka_run_group_tests(tests, set_up, tear_down)                                                     \
    run_each(tests, sizeof(tests) / sizeof *(tests), set_up, tear_down)
#define print_error(...) (void)fprintf(stderr, __VA_ARGS__)
/* NOLINTNEXTLINE(bugprone-reserved-identifier): cmocka's name */
#define _fail(file, line) fail_unless(0, "the check above", file, line)

#define assert_true(holds) fail_unless(!!(holds), #holds, __FILE__, __LINE__)
#define assert_false(holds) assert_true(!(holds))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_int_equal(a, b) assert_true((uintmax_t)(a) == (uintmax_t)(b))
#define assert_int_not_equal(a, b) assert_true((uintmax_t)(a) != (uintmax_t)(b))
#define assert_in_range(value, low, high) assert_true(is_between(value, low, high))
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define assert_memory_not_equal(a, b, size) assert_true(memcmp(a, b, size) != 0)

#endif
