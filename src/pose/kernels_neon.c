/* The pose kernels for NEON: a row is two registers, each starting at lane `at`. */
#include "pose/kernels.h"

#include "base/maths.h"

#include <arm_neon.h>

#define NEON_LANES 4

static inline float32x4x4_t load_quat(const pose_row *rows, int at) {
    return (float32x4x4_t){{vld1q_f32(rows[0].lane + at), vld1q_f32(rows[1].lane + at),
                            vld1q_f32(rows[2].lane + at), vld1q_f32(rows[3].lane + at)}};
}

static inline float32x4_t lerp(float32x4_t a, float32x4_t b, float32x4_t t) {
    return vaddq_f32(a, vmulq_f32(vsubq_f32(b, a), t));
}

static inline float32x4_t two_products(float32x4_t a, float32x4_t b, float32x4_t c, float32x4_t d) {
    return vaddq_f32(vmulq_f32(a, b), vmulq_f32(c, d));
}

static inline float32x4_t dot(float32x4x4_t a, float32x4x4_t b) {
    return vaddq_f32(two_products(a.val[0], b.val[0], a.val[1], b.val[1]),
                     two_products(a.val[2], b.val[2], a.val[3], b.val[3]));
}

static inline void store_unit(pose_row *rows, int at, float32x4x4_t q) {
    float32x4_t scale = vdivq_f32(vdupq_n_f32(1), vsqrtq_f32(dot(q, q)));
    for (int c = 0; c < 4; c++)
        vst1q_f32(rows[c].lane + at, vmulq_f32(q.val[c], scale));
}

static inline float32x4_t unpack(const int16_t *packed) {
    return vcvtq_f32_s32(vmovl_s16(vld1_s16(packed)));
}

static void sample(pose_row *rows, const frame_pair *frames) {
    float32x4_t t = vdupq_n_f32(frames->fraction);
    for (int at = 0; at < POSE_LANES; at += NEON_LANES) {
        for (int32_t b = 0; b < frames->block_count; b++) {
            float32x4x4_t q = load_quat(&frames->still[4 * b], at);
            for (int c = 0; c < 4; c++)
                q.val[c] = vaddq_f32(lerp(unpack(frames->from_blocks[b].component[c] + at),
                                          unpack(frames->to_blocks[b].component[c] + at), t),
                                     q.val[c]);
            store_unit(&rows[4 * frames->blocks[b]], at, q);
        }
        for (int32_t r = 0; r < frames->row_count; r++)
            vst1q_f32(rows[frames->rows[r]].lane + at, lerp(vld1q_f32(frames->from_rows[r].lane + at),
                                                            vld1q_f32(frames->to_rows[r].lane + at), t));
    }
}

static void blend_rotations(pose_row *rows, const pose_row *target, const pose_row *weight, int32_t blocks) {
    for (int at = 0; at < POSE_LANES; at += NEON_LANES) {
        float32x4_t take = vld1q_f32(weight->lane + at);
        float32x4_t keep = vsubq_f32(vdupq_n_f32(1), take);
        for (int32_t block = 0; block < blocks; block++) {
            float32x4x4_t a = load_quat(&rows[4 * block], at), b = load_quat(&target[4 * block], at);
            float32x4_t side = vbslq_f32(vdupq_n_u32(0x80000000u), dot(a, b), take);
            for (int c = 0; c < 4; c++)
                a.val[c] = two_products(a.val[c], keep, b.val[c], side);
            store_unit(&rows[4 * block], at, a);
        }
    }
}

static void blend_rows(pose_row *rows, const pose_row *target, const pose_row *weight, int32_t count) {
    for (int32_t r = 0; r < count; r++)
        for (int at = 0; at < POSE_LANES; at += NEON_LANES)
            vst1q_f32(rows[r].lane + at, lerp(vld1q_f32(rows[r].lane + at), vld1q_f32(target[r].lane + at),
                                              vld1q_f32(weight->lane + at)));
}

/* Writes the local matrices of four joints in their places among a run's. */
static inline void local_matrices(const flinch_pose *pose, int32_t first, float *locals) {
    int32_t block = first / POSE_LANES, at = first % POSE_LANES;
    float32x4x4_t q = load_quat(&pose->rows[pose_row_of(pose, FLINCH_CHANNEL_ROTATION, block)], at);
    const pose_row *origin = &pose->rows[pose_row_of(pose, FLINCH_CHANNEL_TRANSLATION, block)];
    const pose_row *scale = &pose->rows[pose_row_of(pose, FLINCH_CHANNEL_SCALE, block)];
    float32x4_t one = vdupq_n_f32(1);
    float32x4_t x = vmulq_n_f32(q.val[0], 2), y = vmulq_n_f32(q.val[1], 2), z = vmulq_n_f32(q.val[2], 2);
    float32x4_t xx = vmulq_f32(x, q.val[0]), xy = vmulq_f32(x, q.val[1]), xz = vmulq_f32(x, q.val[2]);
    float32x4_t yy = vmulq_f32(y, q.val[1]), yz = vmulq_f32(y, q.val[2]), zz = vmulq_f32(z, q.val[2]);
    float32x4_t xw = vmulq_f32(x, q.val[3]), yw = vmulq_f32(y, q.val[3]), zw = vmulq_f32(z, q.val[3]);
    float32x4x4_t rows[3] = {{{vsubq_f32(vsubq_f32(one, yy), zz), vsubq_f32(xy, zw), vaddq_f32(xz, yw),
                               vld1q_f32(origin[0].lane + at)}},
                             {{vaddq_f32(xy, zw), vsubq_f32(vsubq_f32(one, xx), zz), vsubq_f32(yz, xw),
                               vld1q_f32(origin[1].lane + at)}},
                             {{vsubq_f32(xz, yw), vaddq_f32(yz, xw), vsubq_f32(vsubq_f32(one, xx), yy),
                               vld1q_f32(origin[2].lane + at)}}};
    for (int row = 0; row < 3; row++) {
        for (int c = 0; c < 3 && block < pose->scaled_blocks; c++)
            rows[row].val[c] = vmulq_f32(rows[row].val[c], vld1q_f32(scale[c].lane + at));
        float32x4x2_t even = vzipq_f32(rows[row].val[0], rows[row].val[2]);
        float32x4x2_t yo = vzipq_f32(rows[row].val[1], rows[row].val[3]);
        for (int i = 0; i < NEON_LANES; i++)
            vst1q_f32(&locals[local_place(first + i) + row * ROW_FLOATS],
                      vzipq_f32(even.val[i / 2], yo.val[i / 2]).val[i % 2]);
    }
}

static inline void multiply(mat3x4 *out, const mat3x4 *parent, const float *local) {
    float32x4_t x = vld1q_f32(local), y = vld1q_f32(local + ROW_FLOATS),
                z = vld1q_f32(local + 2 * ROW_FLOATS);
    for (int row = 0; row < 3; row++) {
        float32x4_t left = vld1q_f32(parent->m[row]);
        float32x4_t sum = vaddq_f32(vmulq_laneq_f32(x, left, 0), vmulq_laneq_f32(y, left, 1));
        sum = vaddq_f32(sum, vmulq_laneq_f32(z, left, 2));
        vst1q_f32(out->m[row], vaddq_f32(sum, vcopyq_laneq_f32(vdupq_n_f32(0), 3, left, 3)));
    }
}

static void to_model(const flinch_pose *pose, const model_step *steps, const mat3x4 *base, mat3x4 *joints) {
    float locals[RUN_JOINTS * 12];
    for (int32_t first = 0; first < pose->joint_count; first += RUN_JOINTS) {
        int32_t end = min_i(pose->joint_count, first + RUN_JOINTS);
        for (int32_t joint = first; joint < end; joint += NEON_LANES)
            local_matrices(pose, joint, locals);
        for (const model_step *step = steps + first; step < steps + end; step++)
            multiply(&joints[step->joint], step->parent < 0 ? base : &joints[step->parent],
                     &locals[step->place]);
    }
}

const pose_kernels flinch_pose_neon = {sample, blend_rotations, blend_rows, to_model};
