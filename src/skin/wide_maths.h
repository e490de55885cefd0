/* Vectors and powers, a packet at a time. */
#ifndef FLINCH_SKIN_WIDE_MATHS_H
#define FLINCH_SKIN_WIDE_MATHS_H

#include "skin/kernels.h"

#ifdef FLINCH_HAS_NEON
#include "skin/lanes_neon.h"
#else
#include "skin/lanes_avx2.h"
#endif

#ifdef _MSC_VER
#define ALWAYS_INLINE __forceinline
#else
#define ALWAYS_INLINE inline __attribute__((always_inline))
#endif

static inline lanes3 all3(vec3 v) {
    return (lanes3){all(v.x), all(v.y), all(v.z)};
}
static inline lanes3 load_rows(const packet_row *rows) {
    return (lanes3){load(rows[0].lane), load(rows[1].lane), load(rows[2].lane)};
}
static inline lanes3 add3(lanes3 a, lanes3 b) {
    return (lanes3){add(a.x, b.x), add(a.y, b.y), add(a.z, b.z)};
}
static inline lanes3 sub3(lanes3 a, lanes3 b) {
    return (lanes3){sub(a.x, b.x), sub(a.y, b.y), sub(a.z, b.z)};
}
static inline lanes3 least3(lanes3 a, lanes3 b) {
    return (lanes3){least(a.x, b.x), least(a.y, b.y), least(a.z, b.z)};
}
static inline lanes3 greatest3(lanes3 a, lanes3 b) {
    return (lanes3){greatest(a.x, b.x), greatest(a.y, b.y), greatest(a.z, b.z)};
}
static inline lanes3 absolute3(lanes3 a) {
    return (lanes3){absolute(a.x), absolute(a.y), absolute(a.z)};
}
static inline lanes3 scale3(lanes3 a, lanes s) {
    return (lanes3){mul(a.x, s), mul(a.y, s), mul(a.z, s)};
}
static inline lanes3 plus_scaled(lanes3 sum, lanes3 a, lanes s) {
    return (lanes3){plus_product(sum.x, a.x, s), plus_product(sum.y, a.y, s), plus_product(sum.z, a.z, s)};
}
static inline lanes3 minus_scaled(lanes3 sum, lanes3 a, lanes s) {
    return (lanes3){minus_product(sum.x, a.x, s), minus_product(sum.y, a.y, s), minus_product(sum.z, a.z, s)};
}
static inline lanes3 choose3(lanes condition, lanes3 yes, lanes3 no) {
    return (lanes3){choose(condition, yes.x, no.x), choose(condition, yes.y, no.y),
                    choose(condition, yes.z, no.z)};
}
static inline lanes dot3(lanes3 a, lanes3 b) {
    return plus_product(plus_product(mul(a.x, b.x), a.y, b.y), a.z, b.z);
}

static inline lanes3 cross3(lanes3 a, lanes3 b) {
    return (lanes3){minus_product(mul(a.y, b.z), a.z, b.y), minus_product(mul(a.z, b.x), a.x, b.z),
                    minus_product(mul(a.x, b.y), a.y, b.x)};
}

/* The squared length, never quite 0. */
static inline lanes square3(lanes3 a) {
    return plus_product(plus_product(plus_product(all(LEAST_SQUARE), a.x, a.x), a.y, a.y), a.z, a.z);
}

static inline lanes3 unit3(lanes3 a) {
    return scale3(a, inverse_root(square3(a)));
}

/* `sum`, plus the matrix of these columns times `v`. */
static inline lanes3 plus_combination(lanes3 sum, const lanes3 columns[3], lanes3 v) {
    return plus_scaled(plus_scaled(plus_scaled(sum, columns[0], v.x), columns[1], v.y), columns[2], v.z);
}

/* Starting from +0 rules out a result of -0, so that adding a dent of nothing changes no bit. */
static inline lanes3 combination(const lanes3 columns[3], lanes3 v) {
    return plus_combination(all3(v3(0, 0, 0)), columns, v);
}

static inline lanes polynomial(lanes x, const float *highest_first, int count) {
    lanes sum = all(highest_first[0]);
    for (int i = 1; i < count; i++)
        sum = plus_product(all(highest_first[i]), sum, x);
    return sum;
}

/* For a positive base. A result under 2^-40 is raised to that, which keeps slow subnormal numbers away.
 * The polynomials are fits to log2(1 + x) / x and to 2^x from 0 to 1, each good to 3e-6. */
static inline lanes power(lanes base, float exponent) {
    static const float log_terms[] = {0.02001665f,  -0.0946268097f, 0.213943212f, -0.338377198f,
                                      0.477496364f, -0.721144092f,  1.44269298f};
    static const float exp_terms[] = {0.00189375406f, 0.00894959042f, 0.0558603371f,
                                      0.240141818f,   0.69315449f,    0.999999898f};
    lanes whole, over_one = sub(split_exponent(base, &whole), all(1));
    lanes logarithm = plus_product(whole, over_one, polynomial(over_one, log_terms, COUNT_OF(log_terms)));
    lanes raised = greatest(mul(logarithm, all(exponent)), all(-40));
    whole = round_down(raised);
    return times_power_of_two(polynomial(sub(raised, whole), exp_terms, COUNT_OF(exp_terms)), whole);
}

#endif
