#include "skin/wide_jobs.h"

/* The steps of mat_mul in its order, and not fused, so that the bits are the same. */
static void multiply_matrices(const flinch_bone *bones, int32_t count, const mat3x4 *joints,
                              mat3x4 *skinning) {
    for (int32_t i = 0; i < count; i++) {
        const mat3x4 *bind = &bones[i].inverse_bind;
        float32x4_t x = vld1q_f32(bind->m[0]), y = vld1q_f32(bind->m[1]), z = vld1q_f32(bind->m[2]);
        for (int row = 0; row < 3; row++) {
            float32x4_t left = vld1q_f32(joints[bones[i].joint].m[row]);
            float32x4_t sum = vaddq_f32(vmulq_laneq_f32(x, left, 0), vmulq_laneq_f32(y, left, 1));
            sum = vaddq_f32(sum, vmulq_laneq_f32(z, left, 2));
            vst1q_f32(skinning[i].m[row], vaddq_f32(sum, vcopyq_laneq_f32(vdupq_n_f32(0), 3, left, 3)));
        }
    }
}

skin_kernels flinch_skin_kernels_neon(void) {
    return (skin_kernels){multiply_matrices, run_skin_job, dent_in_place};
}
