/* The hot loops of pose work. Every set does the same operations in the same order, with no fused
 * multiply-add and no estimated root, so all give the same bits. */
#ifndef FLINCH_POSE_KERNELS_H
#define FLINCH_POSE_KERNELS_H

#include "pose/pose.h"

/* The rotations of one block in one frame of a clip, as multiples of 1 / PACKED_ONE. */
typedef struct packed_block {
    int16_t component[4][POSE_LANES];
} packed_block;

#define PACKED_ONE 32767.0f

/* What to write between two neighbouring frames. */
typedef struct frame_pair {
    float fraction;
    int32_t block_count;
    const int32_t *blocks;
    const packed_block *from_blocks, *to_blocks;
    /* Four rows a block. A joint that does not turn has its rotation here, unrounded, and zeros in the
     * frames. */
    const pose_row *still;
    int32_t row_count;
    const int32_t *rows;
    const pose_row *from_rows, *to_rows;
} frame_pair;

/* The way to model space is taken in runs of this many joints, whose local matrices fit on the stack. */
#define RUN_JOINTS 128

/* Within a run, steps go by depth, so that one seldom has to wait for the result of the one before. */
typedef struct model_step {
    int16_t joint;
    int16_t parent; /* or FLINCH_NONE */
    int32_t place;  /* in the run's local matrices, in floats */
} model_step;

/* A run's local matrices lie as `[block][row][joint % 4][joint / 4 % 2][column]`. */
#define BLOCK_FLOATS (12 * POSE_LANES)
#define ROW_FLOATS (4 * POSE_LANES)

static inline int32_t local_place(int32_t joint) {
    return joint % RUN_JOINTS / POSE_LANES * BLOCK_FLOATS + joint % 4 * 8 + joint / 4 % 2 * 4;
}

typedef struct pose_kernels {
    void (*sample)(pose_row *rows, const frame_pair *frames);
    void (*blend_rotations)(pose_row *rows, const pose_row *target, const pose_row *weight, int32_t blocks);
    void (*blend_rows)(pose_row *rows, const pose_row *target, const pose_row *weight, int32_t count);
    void (*to_model)(const flinch_pose *pose, const model_step *steps, const flinch_mat3x4 *base,
                     flinch_mat3x4 *joints);
} pose_kernels;

extern const pose_kernels flinch_pose_scalar;
extern const pose_kernels flinch_pose_avx2;
extern const pose_kernels flinch_pose_neon;
extern const pose_kernels flinch_pose_wasm;

static inline const pose_kernels *kernels_of(const flinch_pose *pose) {
#if defined(FLINCH_HAS_AVX2)
    return pose->kernels == CPU_AVX2 ? &flinch_pose_avx2 : &flinch_pose_scalar;
#elif defined(FLINCH_HAS_NEON)
    return pose->kernels == CPU_NEON ? &flinch_pose_neon : &flinch_pose_scalar;
#elif defined(FLINCH_HAS_WASM)
    return pose->kernels == CPU_WASM ? &flinch_pose_wasm : &flinch_pose_scalar;
#else
    (void)pose;
    return &flinch_pose_scalar;
#endif
}

#endif
