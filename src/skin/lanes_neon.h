/* Eight floats at once, in two NEON registers. lanes_avx2.h offers the same functions, and explains them. */
#ifndef FLINCH_SKIN_LANES_NEON_H
#define FLINCH_SKIN_LANES_NEON_H

#include <arm_neon.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct lanes {
    float32x4_t low, high;
} lanes;

typedef struct lanes3 {
    lanes x, y, z;
} lanes3;

static inline uint32x4_t bits_of(float32x4_t a) {
    return vreinterpretq_u32_f32(a);
}
static inline lanes from_bits(uint32x4_t low, uint32x4_t high) {
    return (lanes){vreinterpretq_f32_u32(low), vreinterpretq_f32_u32(high)};
}

static inline lanes all(float value) {
    return (lanes){vdupq_n_f32(value), vdupq_n_f32(value)};
}
static inline lanes load(const float *values) {
    return (lanes){vld1q_f32(values), vld1q_f32(values + 4)};
}
static inline lanes add(lanes a, lanes b) {
    return (lanes){vaddq_f32(a.low, b.low), vaddq_f32(a.high, b.high)};
}
static inline lanes sub(lanes a, lanes b) {
    return (lanes){vsubq_f32(a.low, b.low), vsubq_f32(a.high, b.high)};
}
static inline lanes mul(lanes a, lanes b) {
    return (lanes){vmulq_f32(a.low, b.low), vmulq_f32(a.high, b.high)};
}
static inline lanes plus_product(lanes sum, lanes a, lanes b) {
    return (lanes){vfmaq_f32(sum.low, a.low, b.low), vfmaq_f32(sum.high, a.high, b.high)};
}
static inline lanes minus_product(lanes sum, lanes a, lanes b) {
    return (lanes){vfmsq_f32(sum.low, a.low, b.low), vfmsq_f32(sum.high, a.high, b.high)};
}
static inline lanes greatest(lanes a, lanes b) {
    return (lanes){vmaxnmq_f32(a.low, b.low), vmaxnmq_f32(a.high, b.high)};
}
static inline lanes least(lanes a, lanes b) {
    return (lanes){vminnmq_f32(a.low, b.low), vminnmq_f32(a.high, b.high)};
}
static inline lanes absolute(lanes a) {
    return (lanes){vabsq_f32(a.low), vabsq_f32(a.high)};
}
static inline lanes root(lanes a) {
    return (lanes){vsqrtq_f32(a.low), vsqrtq_f32(a.high)};
}

static inline lanes rough_inverse(lanes a) {
    lanes guess = {vrecpeq_f32(a.low), vrecpeq_f32(a.high)};
    return mul(guess, (lanes){vrecpsq_f32(a.low, guess.low), vrecpsq_f32(a.high, guess.high)});
}

static inline float32x4_t inverse_root_half(float32x4_t a) {
    float32x4_t guess = vrsqrteq_f32(a);
    guess = vmulq_f32(guess, vrsqrtsq_f32(vmulq_f32(a, guess), guess));
    return vmulq_f32(guess, vrsqrtsq_f32(vmulq_f32(a, guess), guess));
}

static inline lanes inverse_root(lanes a) {
    return (lanes){inverse_root_half(a.low), inverse_root_half(a.high)};
}

static inline lanes below(lanes a, lanes b) {
    return from_bits(vcltq_f32(a.low, b.low), vcltq_f32(a.high, b.high));
}
static inline lanes only_where(lanes condition, lanes a) {
    return from_bits(vandq_u32(bits_of(condition.low), bits_of(a.low)),
                     vandq_u32(bits_of(condition.high), bits_of(a.high)));
}
static inline lanes choose(lanes condition, lanes yes, lanes no) {
    return (lanes){vbslq_f32(bits_of(condition.low), yes.low, no.low),
                   vbslq_f32(bits_of(condition.high), yes.high, no.high)};
}
static inline bool anywhere(lanes condition) {
    return vmaxvq_u32(vorrq_u32(bits_of(condition.low), bits_of(condition.high))) != 0;
}

static inline uint32_t lane_bits(lanes condition) {
    static const uint32_t bits[] = {1, 2, 4, 8, 16, 32, 64, 128};
    return vaddvq_u32(vorrq_u32(vandq_u32(bits_of(condition.low), vld1q_u32(bits)),
                                vandq_u32(bits_of(condition.high), vld1q_u32(bits + 4))));
}

static inline size_t lowest_bit(uint32_t bits) {
    return 31 - vget_lane_u32(vclz_u32(vdup_n_u32(bits & (~bits + 1))), 0);
}

static inline lanes split_exponent(lanes a, lanes *exponent) {
    lanes biased = {vcvtq_f32_u32(vshrq_n_u32(bits_of(a.low), 23)),
                    vcvtq_f32_u32(vshrq_n_u32(bits_of(a.high), 23))};
    uint32x4_t fraction = vdupq_n_u32(0x007fffff);
    *exponent = sub(biased, all(127));
    return choose(from_bits(fraction, fraction), a, all(1));
}

static inline lanes round_down(lanes a) {
    return (lanes){vrndmq_f32(a.low), vrndmq_f32(a.high)};
}

static inline uint32x4_t shift_exponent(float32x4_t a, float32x4_t whole_exponent) {
    return vaddq_u32(bits_of(a), vshlq_n_u32(vreinterpretq_u32_s32(vcvtq_s32_f32(whole_exponent)), 23));
}

static inline lanes times_power_of_two(lanes a, lanes whole_exponent) {
    return from_bits(shift_exponent(a.low, whole_exponent.low), shift_exponent(a.high, whole_exponent.high));
}

static inline lanes3 load_triples(const float *triples) {
    float32x4x3_t low = vld3q_f32(triples), high = vld3q_f32(triples + 12);
    return (lanes3){{low.val[0], high.val[0]}, {low.val[1], high.val[1]}, {low.val[2], high.val[2]}};
}

static inline void store_triples(float *triples, lanes3 v) {
    float32x4x3_t low = {{v.x.low, v.y.low, v.z.low}}, high = {{v.x.high, v.y.high, v.z.high}};
    vst3q_f32(triples, low);
    vst3q_f32(triples + 12, high);
}

static inline lanes3 load_quadruples(const float *quadruples, lanes *fourth) {
    float32x4x4_t low = vld4q_f32(quadruples), high = vld4q_f32(quadruples + 16);
    *fourth = (lanes){low.val[3], high.val[3]};
    return (lanes3){{low.val[0], high.val[0]}, {low.val[1], high.val[1]}, {low.val[2], high.val[2]}};
}

static inline void store_quadruples(float *quadruples, lanes3 v, lanes fourth) {
    float32x4x4_t low = {{v.x.low, v.y.low, v.z.low, fourth.low}},
                  high = {{v.x.high, v.y.high, v.z.high, fourth.high}};
    vst4q_f32(quadruples, low);
    vst4q_f32(quadruples + 16, high);
}

#endif
