/* The pose kernels for AVX2: a row is one register. */
#include "pose/kernels.h"

#include "base/maths.h"

#include <immintrin.h>

typedef struct wide_quat {
    __m256 x, y, z, w;
} wide_quat;

static inline __m256 load(const pose_row *row) {
    return _mm256_loadu_ps(row->lane);
}

static inline wide_quat load_quat(const pose_row *rows) {
    return (wide_quat){load(rows), load(rows + 1), load(rows + 2), load(rows + 3)};
}

static inline __m256 lerp(__m256 a, __m256 b, __m256 t) {
    return _mm256_add_ps(a, _mm256_mul_ps(_mm256_sub_ps(b, a), t));
}

static inline __m256 two_products(__m256 a, __m256 b, __m256 c, __m256 d) {
    return _mm256_add_ps(_mm256_mul_ps(a, b), _mm256_mul_ps(c, d));
}

static inline __m256 dot(wide_quat a, wide_quat b) {
    return _mm256_add_ps(two_products(a.x, b.x, a.y, b.y), two_products(a.z, b.z, a.w, b.w));
}

static inline void store_quat(pose_row *rows, wide_quat q) {
    _mm256_storeu_ps(rows[0].lane, q.x);
    _mm256_storeu_ps(rows[1].lane, q.y);
    _mm256_storeu_ps(rows[2].lane, q.z);
    _mm256_storeu_ps(rows[3].lane, q.w);
}

static inline void store_unit(pose_row *rows, wide_quat q) {
    __m256 scale = _mm256_div_ps(_mm256_set1_ps(1), _mm256_sqrt_ps(dot(q, q)));
    store_quat(rows, (wide_quat){_mm256_mul_ps(q.x, scale), _mm256_mul_ps(q.y, scale),
                                 _mm256_mul_ps(q.z, scale), _mm256_mul_ps(q.w, scale)});
}

static inline __m256 unpack(const int16_t *packed) {
    return _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)packed)));
}

static inline __m256 sample_component(const frame_pair *frames, int32_t b, int c, __m256 t) {
    __m256 moving =
        lerp(unpack(frames->from_blocks[b].component[c]), unpack(frames->to_blocks[b].component[c]), t);
    return _mm256_add_ps(moving, load(&frames->still[4 * b + c]));
}

static void sample(pose_row *rows, const frame_pair *given) {
    const frame_pair frames = *given; /* a copy, which the stores cannot alias */
    __m256 t = _mm256_set1_ps(frames.fraction);
    for (int32_t b = 0; b < frames.block_count; b++)
        store_unit(&rows[4 * frames.blocks[b]],
                   (wide_quat){sample_component(&frames, b, 0, t), sample_component(&frames, b, 1, t),
                               sample_component(&frames, b, 2, t), sample_component(&frames, b, 3, t)});
    for (int32_t r = 0; r < frames.row_count; r++)
        _mm256_storeu_ps(rows[frames.rows[r]].lane,
                         lerp(load(&frames.from_rows[r]), load(&frames.to_rows[r]), t));
}

static void blend_rotations(pose_row *rows, const pose_row *target, const pose_row *weight, int32_t blocks) {
    __m256 sign = _mm256_set1_ps(-0.0f);
    __m256 take = _mm256_andnot_ps(sign, load(weight));
    __m256 keep = _mm256_sub_ps(_mm256_set1_ps(1), take);
    for (int32_t block = 0; block < blocks; block++, rows += 4, target += 4) {
        wide_quat a = load_quat(rows), b = load_quat(target);
        __m256 side = _mm256_or_ps(take, _mm256_and_ps(sign, dot(a, b)));
        store_unit(rows, (wide_quat){two_products(a.x, keep, b.x, side), two_products(a.y, keep, b.y, side),
                                     two_products(a.z, keep, b.z, side), two_products(a.w, keep, b.w, side)});
    }
}

static void blend_rows(pose_row *rows, const pose_row *target, const pose_row *weight, int32_t count) {
    __m256 t = load(weight);
    for (int32_t r = 0; r < count; r++)
        _mm256_storeu_ps(rows[r].lane, lerp(load(&rows[r]), load(&target[r]), t));
}

/* Writes one matrix row of each joint of a block. */
static inline void transpose(float *out, __m256 x, __m256 y, __m256 z, __m256 origin, const pose_row *scale) {
    if (scale) {
        x = _mm256_mul_ps(x, load(scale));
        y = _mm256_mul_ps(y, load(scale + 1));
        z = _mm256_mul_ps(z, load(scale + 2));
    }
    __m256 xy_low = _mm256_unpacklo_ps(x, y), xy_high = _mm256_unpackhi_ps(x, y);
    __m256 zo_low = _mm256_unpacklo_ps(z, origin), zo_high = _mm256_unpackhi_ps(z, origin);
    _mm256_store_ps(out, _mm256_shuffle_ps(xy_low, zo_low, 0x44));
    _mm256_store_ps(out + 8, _mm256_shuffle_ps(xy_low, zo_low, 0xee));
    _mm256_store_ps(out + 16, _mm256_shuffle_ps(xy_high, zo_high, 0x44));
    _mm256_store_ps(out + 24, _mm256_shuffle_ps(xy_high, zo_high, 0xee));
}

static inline void local_matrices(const flinch_pose *pose, int32_t block, float *out) {
    wide_quat q = load_quat(&pose->rows[pose_row_of(pose, FLINCH_CHANNEL_ROTATION, block)]);
    const pose_row *origin = &pose->rows[pose_row_of(pose, FLINCH_CHANNEL_TRANSLATION, block)];
    const pose_row *scale =
        block < pose->scaled_blocks ? &pose->rows[pose_row_of(pose, FLINCH_CHANNEL_SCALE, block)] : NULL;
    __m256 one = _mm256_set1_ps(1);
    __m256 x = _mm256_add_ps(q.x, q.x), y = _mm256_add_ps(q.y, q.y), z = _mm256_add_ps(q.z, q.z);
    __m256 xx = _mm256_mul_ps(x, q.x), xy = _mm256_mul_ps(x, q.y), xz = _mm256_mul_ps(x, q.z);
    __m256 yy = _mm256_mul_ps(y, q.y), yz = _mm256_mul_ps(y, q.z), zz = _mm256_mul_ps(z, q.z);
    __m256 xw = _mm256_mul_ps(x, q.w), yw = _mm256_mul_ps(y, q.w), zw = _mm256_mul_ps(z, q.w);
    transpose(out, _mm256_sub_ps(_mm256_sub_ps(one, yy), zz), _mm256_sub_ps(xy, zw), _mm256_add_ps(xz, yw),
              load(origin), scale);
    transpose(out + ROW_FLOATS, _mm256_add_ps(xy, zw), _mm256_sub_ps(_mm256_sub_ps(one, xx), zz),
              _mm256_sub_ps(yz, xw), load(origin + 1), scale);
    transpose(out + 2 * ROW_FLOATS, _mm256_sub_ps(xz, yw), _mm256_add_ps(yz, xw),
              _mm256_sub_ps(_mm256_sub_ps(one, xx), yy), load(origin + 2), scale);
}

/* The first two rows share a wide register, and the third has a narrow one. */
static inline void multiply(mat3x4 *out, const mat3x4 *parent, const float *local) {
    __m256 x = _mm256_broadcast_ps((const __m128 *)local);
    __m256 y = _mm256_broadcast_ps((const __m128 *)(local + ROW_FLOATS));
    __m256 z = _mm256_broadcast_ps((const __m128 *)(local + 2 * ROW_FLOATS));
    __m256 top = _mm256_loadu_ps((const float *)parent->m);
    __m256 upper = two_products(_mm256_permute_ps(top, 0x00), x, _mm256_permute_ps(top, 0x55), y);
    upper = _mm256_add_ps(upper, _mm256_mul_ps(_mm256_permute_ps(top, 0xaa), z));
    upper = _mm256_add_ps(upper, _mm256_blend_ps(_mm256_setzero_ps(), top, 0x88));
    const float *last = parent->m[2];
    __m128 lower = _mm_add_ps(_mm_mul_ps(_mm_broadcast_ss(last), _mm256_castps256_ps128(x)),
                              _mm_mul_ps(_mm_broadcast_ss(last + 1), _mm256_castps256_ps128(y)));
    lower = _mm_add_ps(lower, _mm_mul_ps(_mm_broadcast_ss(last + 2), _mm256_castps256_ps128(z)));
    lower = _mm_add_ps(lower, _mm_blend_ps(_mm_setzero_ps(), _mm_loadu_ps(last), 0x8));
    _mm256_storeu_ps((float *)out->m, upper);
    _mm_storeu_ps(out->m[2], lower);
}

static void to_model(const flinch_pose *pose, const model_step *steps, const mat3x4 *base, mat3x4 *joints) {
    _Alignas(32) float locals[RUN_JOINTS * 12];
    for (int32_t first = 0; first < pose->joint_count; first += RUN_JOINTS) {
        int32_t count = min_i(pose->joint_count - first, RUN_JOINTS);
        for (int32_t block = 0; block * POSE_LANES < count; block++) {
            /* In a crowd the output is cold, and the steps write it in no order that could be foreseen. */
            prefetch(&joints[first + block * POSE_LANES],
                     (size_t)min_i(POSE_LANES, count - block * POSE_LANES) * sizeof *joints);
            local_matrices(pose, first / POSE_LANES + block, &locals[block * BLOCK_FLOATS]);
        }
        for (const model_step *step = steps + first; step < steps + first + count; step++)
            multiply(&joints[step->joint], step->parent < 0 ? base : &joints[step->parent],
                     &locals[step->place]);
    }
}

const pose_kernels flinch_pose_avx2 = {sample, blend_rotations, blend_rows, to_model};
