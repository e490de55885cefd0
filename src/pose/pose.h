/* The layout of a pose: blocks of eight joints, one row of eight floats for each component. */
#ifndef FLINCH_POSE_POSE_H
#define FLINCH_POSE_POSE_H

#include "base/cpu.h"
#include "flinch/pose.h"

#define POSE_LANES 8

typedef struct pose_row {
    float lane[POSE_LANES];
} pose_row;

/* Lanes past the last joint hold the identity. */
struct flinch_pose {
    int32_t joint_count;
    int32_t block_count;
    int32_t scaled_blocks; /* every scale in the later blocks is exactly 1, so they are skipped */
    int32_t kernels;       /* a cpu_kernels */
    int32_t padding[4];
    pose_row rows[]; /* every block's rotation, then every block's translation, then every block's scale */
};

static inline int32_t channel_width(flinch_channel channel) {
    return channel == FLINCH_CHANNEL_ROTATION ? 4 : 3;
}

/* The row of a channel's first component in a block. */
static inline int32_t pose_row_of(const flinch_pose *pose, flinch_channel channel, int32_t block) {
    if (channel == FLINCH_CHANNEL_ROTATION)
        return 4 * block;
    return (channel == FLINCH_CHANNEL_TRANSLATION ? 4 : 7) * pose->block_count + 3 * block;
}

static inline size_t pose_bytes(int32_t joint_count) {
    return sizeof(flinch_pose) +
           (size_t)((joint_count + POSE_LANES - 1) / POSE_LANES) * 10 * sizeof(pose_row);
}

/* Makes a pose of identities. */
flinch_pose *flinch_pose_format(void *memory, int32_t joint_count, cpu_kernels kernels);
/* Sets one channel of one joint, unchecked. */
void flinch_pose_write(flinch_pose *pose, int32_t joint, flinch_channel channel, const float *value);

/* flinch_pose_blend, unchecked. A weight over 1 goes on past the target. */
void flinch_pose_extrapolate(flinch_pose *pose, const flinch_pose *target, float weight);
/* Gives `target` a share of `weight` in the pose, given that later calls will take a share of `covered`. */
void flinch_pose_lay(flinch_pose *pose, const flinch_pose *target, float weight, float covered,
                     const float *mask);

#endif
