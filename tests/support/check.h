/* cmocka, with the assertions and the seeded random numbers that the tests share. */
#ifndef FLINCH_TESTS_CHECK_H
#define FLINCH_TESTS_CHECK_H

#include "base/maths.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Declares a test. */
#define TEST(name) static void name(void **state __attribute__((unused)))

/* The abort is never reached; it tells analysers that a failed check does not return. */
#define check(holds, ...)                                                                                    \
    ((holds) ? (void)0 : (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__), abort()))
#define check_status(call, wanted) check_status_at(call, wanted, __FILE__, __LINE__)
#define check_ok(call) check_status(call, FLINCH_OK)
#define check_near(got, wanted, tolerance) check_near_at(got, wanted, tolerance, __FILE__, __LINE__)
#define check_below(got, bound)                                                                              \
    check((got) < (bound), "%s is %g, not below %g", #got, (double)(got), (double)(bound))
#define check_above(got, bound)                                                                              \
    check((got) > (bound), "%s is %g, not above %g", #got, (double)(got), (double)(bound))
#define check_mentions(text, word) check(strstr(text, word), "\"%s\" lacks \"%s\"", text, word)

static inline void check_status_at(flinch_status got, flinch_status wanted, const char *file, int line) {
    check(got == wanted, "%s:%d: %s, not %s", file, line, flinch_status_name(got),
          flinch_status_name(wanted));
}

static inline void check_near_at(double got, double wanted, double tolerance, const char *file, int line) {
    check(got == wanted || fabs(got - wanted) <= tolerance, "%s:%d: %.9g is not within %g of %.9g", file,
          line, got, tolerance, wanted);
}

/* Each advances `seed`. */
uint32_t random_bits(uint64_t *seed);
int32_t random_below(uint64_t *seed, int32_t count);
float random_between(uint64_t *seed, float low, float high);
vec3 random_direction(uint64_t *seed);
quat random_rotation(uint64_t *seed);

/* An allocator that counts, and fails its `fail_at`th allocation (from 1; 0 fails none). */
typedef struct counting_allocator {
    int64_t calls, live, bytes, fail_at;
} counting_allocator;

flinch_allocator counting(counting_allocator *counts);

#endif
