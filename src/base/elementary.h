/* Trigonometry and exponentials from arithmetic alone. Each platform's libm rounds them in its own way, and a
 * replay must be the same on all. They are Taylor series over a reduced range, summed in doubles. */
#ifndef FLINCH_BASE_ELEMENTARY_H
#define FLINCH_BASE_ELEMENTARY_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define PI_D 3.14159265358979323846
#define LN2_D 0.69314718055994530942

static inline double polynomial_d(const double *terms, int count, double x) {
    double sum = terms[count - 1];
    for (int i = count - 2; i >= 0; i--)
        sum = sum * x + terms[i];
    return sum;
}

/* The whole number nearest to x, and its low bits. Past 2^52 a double has no fraction. */
static inline double nearest_whole(double x, uint64_t *bits) {
    double shifted = x + 0x1.8p52;
    memcpy(bits, &shifted, sizeof *bits);
    return shifted - 0x1.8p52;
}

typedef struct sine_cosine {
    double sine, cosine;
} sine_cosine;

static inline sine_cosine sine_cosine_to(double angle, int count) {
    static const double odd[] = {1,
                                 -1 / 6.0,
                                 1 / 120.0,
                                 -1 / 5040.0,
                                 1 / 362880.0,
                                 -1 / 39916800.0,
                                 1 / 6227020800.0,
                                 -1 / 1307674368000.0};
    static const double even[] = {-1 / 2.0,       1 / 24.0,        -1 / 720.0,         1 / 40320.0,
                                  -1 / 3628800.0, 1 / 479001600.0, -1 / 87178291200.0, 1 / 20922789888000.0};
    if (!(fabs(angle) < 1e6))
        angle = remainder(angle, 2 * PI_D);
    uint64_t quadrant;
    double quarters = nearest_whole(angle * (2 / PI_D), &quadrant);
    /* A quarter turn in two parts, so that the first product is exact. */
    double x = angle - quarters * 0x1.921fb544p0 - quarters * 0x1.0b4611a626331p-34, square = x * x;
    double sine = x * polynomial_d(odd, count, square),
           cosine = 1 + square * polynomial_d(even, count, square);
    double sign = quadrant & 2 ? -1 : 1;
    sine_cosine turned = {sign * (quadrant & 1 ? cosine : sine), sign * (quadrant & 1 ? -sine : cosine)};
    return turned;
}

static inline float sin_f(float angle) {
    return (float)sine_cosine_to((double)angle, 5).sine;
}
static inline float cos_f(float angle) {
    return (float)sine_cosine_to((double)angle, 5).cosine;
}
static inline double sin_d(double angle) {
    return sine_cosine_to(angle, 8).sine;
}
static inline double cos_d(double angle) {
    return sine_cosine_to(angle, 8).cosine;
}

/* x + x^3 / 3 + x^5 / 5 ... is atanh, and with -x^2 for `square`, atan. */
static inline double odd_series(double x, double square, int count) {
    static const double terms[] = {1,        1 / 3.0,  1 / 5.0,  1 / 7.0,  1 / 9.0,  1 / 11.0, 1 / 13.0,
                                   1 / 15.0, 1 / 17.0, 1 / 19.0, 1 / 21.0, 1 / 23.0, 1 / 25.0, 1 / 27.0,
                                   1 / 29.0, 1 / 31.0, 1 / 33.0, 1 / 35.0, 1 / 37.0, 1 / 39.0};
    return x * polynomial_d(terms, count, square);
}

static inline double atan2_to(double y, double x, int count) {
    bool steep = fabs(y) > fabs(x);
    double low = fabs(steep ? x : y), high = fabs(steep ? y : x);
    bool diagonal = low > 0.41421356 * high; /* then it is measured from 45 degrees */
    double slope = diagonal ? (low - high) / (low + high) : low == 0 ? 0 : low / high;
    double angle = odd_series(slope, -slope * slope, count) + (diagonal ? PI_D / 4 : 0);
    angle = steep ? PI_D / 2 - angle : angle;
    return copysign(signbit(x) ? PI_D - angle : angle, y);
}

static inline float atan2_f(float y, float x) {
    return (float)atan2_to((double)y, (double)x, 9);
}
static inline double atan2_d(double y, double x) {
    return atan2_to(y, x, 20);
}
static inline float asin_f(float sine) {
    return (float)atan2_to((double)sine, sqrt(1 - (double)sine * (double)sine), 9);
}
static inline float acos_f(float cosine) {
    return (float)atan2_to(sqrt(1 - (double)cosine * (double)cosine), (double)cosine, 9);
}

/* e^x - `less`, which is exact near x = 0 when `less` is 1. */
static inline double exp_to(double x, double less, int count) {
    static const double terms[] = {1,
                                   1 / 2.0,
                                   1 / 6.0,
                                   1 / 24.0,
                                   1 / 120.0,
                                   1 / 720.0,
                                   1 / 5040.0,
                                   1 / 40320.0,
                                   1 / 362880.0,
                                   1 / 3628800.0,
                                   1 / 39916800.0,
                                   1 / 479001600.0,
                                   1 / 6227020800.0};
    if (fabs(x) > 700)
        return x < 0 ? -less : HUGE_VAL;
    uint64_t bits;
    double rest = x - LN2_D * nearest_whole(x * (1 / LN2_D), &bits), power_of_two;
    bits = (bits + 1023) << 52;
    memcpy(&power_of_two, &bits, sizeof bits);
    return power_of_two * (rest * polynomial_d(terms, count, rest)) + (power_of_two - less);
}

static inline float exp_f(float x) {
    return (float)exp_to((double)x, 0, 7);
}
static inline double expm1_d(double x) {
    return exp_to(x, 1, 13);
}
static inline float tanh_f(float x) {
    double fall = exp_to(-2 * fabs((double)x), 1, 8);
    return copysignf((float)(-fall / (2 + fall)), x);
}

/* The natural logarithm of a finite number above 0, a little more precise than a float. */
static inline double log_of(float x) {
    int twos;
    double fraction = frexp((double)x, &twos);
    bool small = fraction < 0.70710678;
    fraction *= small ? 2 : 1;
    double ratio = (fraction - 1) / (fraction + 1);
    return (twos - small) * LN2_D + 2 * odd_series(ratio, ratio * ratio, 6);
}

/* For a finite base that is not negative. */
static inline float pow_f(float base, float exponent) {
    if (base == 0)
        return exponent > 0 ? 0.0f : exponent < 0 ? HUGE_VALF : 1.0f;
    return (float)exp_to((double)exponent * log_of(base), 0, 7);
}

#endif
