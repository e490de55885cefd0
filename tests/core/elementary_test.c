/* The core's own trigonometry and exponentials, against libm's doubles. */
#include "support/check.h"

#include <float.h>

#define SAMPLES 20000

static void check_float(float got, double wanted) {
    check_near(got, wanted, FLT_EPSILON * fabs(wanted) + FLT_TRUE_MIN);
}

/* Of any size from 1e-6 to `most`. */
static float spread(uint64_t *seed, float most) {
    return copysignf(expf(random_between(seed, logf(1e-6f), logf(most))), random_between(seed, -1, 1));
}

TEST(floats_are_right_to_the_last_place) {
    uint64_t seed = 1;
    for (int i = 0; i < SAMPLES; i++) {
        float x = spread(&seed, 80), y = spread(&seed, 80), unit = random_between(&seed, -1, 1);
        double wide_x = x, wide_y = y, wide_unit = unit;
        check_float(sin_f(1024 * x), sin(1024 * wide_x));
        check_float(cos_f(x), cos(wide_x));
        check_float(atan2_f(y, x), atan2(wide_y, wide_x));
        check_float(asin_f(unit), asin(wide_unit));
        check_float(acos_f(unit), acos(wide_unit));
        check_float(exp_f(x), exp(wide_x));
        check_float(tanh_f(x), tanh(wide_x));
        check_float(pow_f(fabsf(x), 4 * unit), pow(fabs(wide_x), 4 * wide_unit));
    }
}

TEST(doubles_are_within_a_few_places) {
    uint64_t seed = 2;
    for (int i = 0; i < SAMPLES; i++) {
        double x = spread(&seed, 1e5f) / 3.0, y = spread(&seed, 1e5f) / 3.0;
        check_near(sin_d(x), sin(x), 4 * DBL_EPSILON);
        check_near(cos_d(x), cos(x), 4 * DBL_EPSILON);
        check_near(atan2_d(y, x), atan2(y, x), 4 * DBL_EPSILON);
        check_near(expm1_d(-fabs(x)) / expm1(-fabs(x)), 1, 4 * DBL_EPSILON);
    }
}

TEST(ends_of_ranges_are_exact) {
    assert_true(sin_f(0) == 0 && cos_f(0) == 1 && exp_f(0) == 1 && acos_f(1) == 0 && asin_f(0) == 0);
    assert_true(atan2_f(0, 0) == 0 && atan2_f(0, -1) == PI_F && atan2_f(-1, 0) == -PI_F / 2);
    assert_true(exp_f(-INFINITY) == 0 && expm1_d(-1e9) == -1 && tanh_f(INFINITY) == 1);
    assert_true(pow_f(0, 2) == 0 && pow_f(0, 0) == 1 && pow_f(1, 7) == 1 && pow_f(0.5f, 1) == 0.5f);
    assert_true(isnan(sin_f(INFINITY)) && isnan(exp_f(NAN)) && isnan(atan2_f(NAN, 1)) && isnan(acos_f(2)));
    check_near(hypot(sin_d(1e300), cos_d(1e300)), 1, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_are_right_to_the_last_place),
        cmocka_unit_test(doubles_are_within_a_few_places),
        cmocka_unit_test(ends_of_ranges_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
