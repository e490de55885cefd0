/* Eight floats at once, on AVX2 with FMA and BMI1. lanes_neon.h offers the same functions. */
#ifndef FLINCH_SKIN_LANES_AVX2_H
#define FLINCH_SKIN_LANES_AVX2_H

#include <immintrin.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef __m256 lanes;

typedef struct lanes3 {
    lanes x, y, z;
} lanes3;

static inline lanes all(float value) {
    return _mm256_set1_ps(value);
}
static inline lanes load(const float *values) {
    return _mm256_loadu_ps(values);
}
static inline lanes add(lanes a, lanes b) {
    return _mm256_add_ps(a, b);
}
static inline lanes sub(lanes a, lanes b) {
    return _mm256_sub_ps(a, b);
}
static inline lanes mul(lanes a, lanes b) {
    return _mm256_mul_ps(a, b);
}
static inline lanes plus_product(lanes sum, lanes a, lanes b) {
    return _mm256_fmadd_ps(a, b, sum);
}
static inline lanes minus_product(lanes sum, lanes a, lanes b) {
    return _mm256_fnmadd_ps(a, b, sum);
}
static inline lanes greatest(lanes a, lanes b) {
    return _mm256_max_ps(a, b);
}
static inline lanes least(lanes a, lanes b) {
    return _mm256_min_ps(a, b);
}
static inline lanes absolute(lanes a) {
    return _mm256_andnot_ps(all(-0.0f), a);
}
static inline lanes root(lanes a) {
    return _mm256_sqrt_ps(a);
}

/* Good to 4e-4 of the result. */
static inline lanes rough_inverse(lanes a) {
    return _mm256_rcp_ps(a);
}

static inline lanes inverse_root(lanes a) {
    lanes guess = _mm256_rsqrt_ps(a);
    return mul(guess, minus_product(all(1.5f), mul(a, all(0.5f)), mul(guess, guess)));
}

/* A condition has all bits set in the lanes where it holds. */
static inline lanes below(lanes a, lanes b) {
    return _mm256_cmp_ps(a, b, _CMP_LT_OQ);
}
static inline lanes only_where(lanes condition, lanes a) {
    return _mm256_and_ps(condition, a);
}
static inline lanes choose(lanes condition, lanes yes, lanes no) {
    return _mm256_blendv_ps(no, yes, condition);
}
static inline uint32_t lane_bits(lanes condition) {
    return (uint32_t)_mm256_movemask_ps(condition);
}
static inline bool anywhere(lanes condition) {
    return _mm256_movemask_ps(condition) != 0;
}

/* The place of the lowest bit that is set. */
static inline size_t lowest_bit(uint32_t bits) {
    return _tzcnt_u32(bits);
}

/* For a positive `a`: the result, from 1 to 2, times 2 to the power of `exponent`. */
static inline lanes split_exponent(lanes a, lanes *exponent) {
    *exponent = sub(_mm256_cvtepi32_ps(_mm256_srli_epi32(_mm256_castps_si256(a), 23)), all(127));
    return _mm256_or_ps(_mm256_andnot_ps(_mm256_castsi256_ps(_mm256_set1_epi32(0x7f800000)), a), all(1));
}

static inline lanes round_down(lanes a) {
    return _mm256_floor_ps(a);
}

static inline lanes times_power_of_two(lanes a, lanes whole_exponent) {
    __m256i shift = _mm256_slli_epi32(_mm256_cvtps_epi32(whole_exponent), 23);
    return _mm256_castsi256_ps(_mm256_add_epi32(_mm256_castps_si256(a), shift));
}

/* Each half of a register holds four vertices, so no shuffle has to cross between the halves. */
static inline lanes3 load_triples(const float *triples) {
    lanes a = _mm256_loadu2_m128(triples + 12, triples), b = _mm256_loadu2_m128(triples + 16, triples + 4);
    lanes c = _mm256_loadu2_m128(triples + 20, triples + 8);
    lanes xy = _mm256_shuffle_ps(b, c, 0x9e), yz = _mm256_shuffle_ps(a, b, 0x49);
    return (lanes3){_mm256_shuffle_ps(a, xy, 0x8c), _mm256_shuffle_ps(yz, xy, 0xd8),
                    _mm256_shuffle_ps(yz, c, 0xcd)};
}

static inline void store_triples(float *triples, lanes3 v) {
    lanes xy = _mm256_shuffle_ps(v.x, v.y, 0x88), yz = _mm256_shuffle_ps(v.y, v.z, 0xdd);
    lanes zx = _mm256_shuffle_ps(v.z, v.x, 0xd8);
    lanes a = _mm256_shuffle_ps(xy, zx, 0x88), b = _mm256_shuffle_ps(yz, xy, 0xd8),
          c = _mm256_shuffle_ps(zx, yz, 0xdd);
    _mm256_storeu_ps(triples, _mm256_insertf128_ps(a, _mm256_castps256_ps128(b), 1));
    _mm256_storeu_ps(triples + 8, _mm256_blend_ps(c, a, 0xf0));
    _mm256_storeu_ps(triples + 16, _mm256_permute2f128_ps(b, c, 0x31));
}

/* Transposes the 4 by 4 matrix in each half. */
static inline void transpose_halves(lanes rows[4]) {
    lanes a = _mm256_unpacklo_ps(rows[0], rows[1]), b = _mm256_unpacklo_ps(rows[2], rows[3]);
    lanes c = _mm256_unpackhi_ps(rows[0], rows[1]), d = _mm256_unpackhi_ps(rows[2], rows[3]);
    rows[0] = _mm256_shuffle_ps(a, b, 0x44);
    rows[1] = _mm256_shuffle_ps(a, b, 0xee);
    rows[2] = _mm256_shuffle_ps(c, d, 0x44);
    rows[3] = _mm256_shuffle_ps(c, d, 0xee);
}

static inline lanes3 load_quadruples(const float *quadruples, lanes *fourth) {
    lanes rows[4];
    for (int i = 0; i < 4; i++)
        rows[i] = _mm256_loadu2_m128(quadruples + 16 + 4 * i, quadruples + 4 * i);
    transpose_halves(rows);
    *fourth = rows[3];
    return (lanes3){rows[0], rows[1], rows[2]};
}

static inline void store_quadruples(float *quadruples, lanes3 v, lanes fourth) {
    lanes rows[4] = {v.x, v.y, v.z, fourth};
    transpose_halves(rows);
    for (int i = 0; i < 4; i++)
        _mm256_storeu2_m128(quadruples + 16 + 4 * i, quadruples + 4 * i, rows[i]);
}

#endif
