#include "skin/wide_jobs.h"

/* The steps of mat_mul in its order, and not fused, so that the bits are the same. */
static inline lanes times_rows(lanes left, const lanes right[3]) {
    lanes sum =
        add(mul(_mm256_permute_ps(left, 0x00), right[0]), mul(_mm256_permute_ps(left, 0x55), right[1]));
    return add(add(sum, mul(_mm256_permute_ps(left, 0xaa), right[2])), _mm256_blend_ps(all(0), left, 0x88));
}

static inline lanes row_twice(const float *row) {
    __m128 once = _mm_loadu_ps(row);
    return _mm256_set_m128(once, once);
}

static void multiply_matrices(const flinch_bone *bones, int32_t count, const mat3x4 *joints,
                              mat3x4 *skinning) {
    for (int32_t i = 0; i < count; i++) {
        const mat3x4 *joint = &joints[bones[i].joint], *bind = &bones[i].inverse_bind;
        const lanes right[3] = {row_twice(bind->m[0]), row_twice(bind->m[1]), row_twice(bind->m[2])};
        lanes upper = times_rows(load(joint->m[0]), right), last = times_rows(row_twice(joint->m[2]), right);
        _mm256_storeu_ps(skinning[i].m[0], upper);
        _mm_storeu_ps(skinning[i].m[2], _mm256_castps256_ps128(last));
    }
}

skin_kernels flinch_skin_kernels_avx2(void) {
    return (skin_kernels){multiply_matrices, run_skin_job, dent_in_place};
}
