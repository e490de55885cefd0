/* The pose kernels in plain C: the definition that the SIMD sets are tested against. */
#include "pose/kernels.h"

#include "base/maths.h"

static float dot(const pose_row *a, const pose_row *b, int i) {
    return (a[0].lane[i] * b[0].lane[i] + a[1].lane[i] * b[1].lane[i]) +
           (a[2].lane[i] * b[2].lane[i] + a[3].lane[i] * b[3].lane[i]);
}

static void store_unit(pose_row *rows, const pose_row q[4]) {
    pose_row scale;
    for (int i = 0; i < POSE_LANES; i++)
        scale.lane[i] = 1 / sqrtf(dot(q, q, i));
    for (int c = 0; c < 4; c++)
        for (int i = 0; i < POSE_LANES; i++)
            rows[c].lane[i] = q[c].lane[i] * scale.lane[i];
}

static void sample(pose_row *rows, const frame_pair *frames) {
    float t = frames->fraction;
    for (int32_t b = 0; b < frames->block_count; b++) {
        pose_row q[4];
        for (int c = 0; c < 4; c++)
            for (int i = 0; i < POSE_LANES; i++)
                q[c].lane[i] =
                    lerp_f(frames->from_blocks[b].component[c][i], frames->to_blocks[b].component[c][i], t) +
                    frames->still[4 * b + c].lane[i];
        store_unit(&rows[4 * frames->blocks[b]], q);
    }
    for (int32_t r = 0; r < frames->row_count; r++) {
        pose_row mixed;
        for (int i = 0; i < POSE_LANES; i++)
            mixed.lane[i] = lerp_f(frames->from_rows[r].lane[i], frames->to_rows[r].lane[i], t);
        rows[frames->rows[r]] = mixed;
    }
}

static void blend_rotations(pose_row *rows, const pose_row *target, const pose_row *weight, int32_t blocks) {
    for (int32_t b = 0; b < blocks; b++, rows += 4, target += 4) {
        pose_row side, q[4];
        for (int i = 0; i < POSE_LANES; i++)
            side.lane[i] = copysignf(weight->lane[i], dot(rows, target, i));
        for (int c = 0; c < 4; c++)
            for (int i = 0; i < POSE_LANES; i++)
                q[c].lane[i] = rows[c].lane[i] * (1 - weight->lane[i]) + target[c].lane[i] * side.lane[i];
        store_unit(rows, q);
    }
}

static void blend_rows(pose_row *rows, const pose_row *target, const pose_row *weight, int32_t count) {
    for (int32_t r = 0; r < count; r++) {
        pose_row mixed;
        for (int i = 0; i < POSE_LANES; i++)
            mixed.lane[i] = lerp_f(rows[r].lane[i], target[r].lane[i], weight->lane[i]);
        rows[r] = mixed;
    }
}

static void to_model(const flinch_pose *pose, const model_step *steps, const mat3x4 *base, mat3x4 *joints) {
    for (const model_step *step = steps; step < steps + pose->joint_count; step++) {
        flinch_transform transform = flinch_pose_joint(pose, step->joint);
        mat3x4 local = mat_from_transform(&transform);
        joints[step->joint] = mat_mul(step->parent < 0 ? base : &joints[step->parent], &local);
    }
}

const pose_kernels flinch_pose_scalar = {sample, blend_rotations, blend_rows, to_model};
