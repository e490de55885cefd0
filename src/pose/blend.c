/* Blending one pose toward another, and adding a layer. */
#include "base/error.h"
#include "base/maths.h"
#include "pose/kernels.h"

static flinch_status check_weight(float weight) {
    if (weight >= 0 && weight <= 1)
        return FLINCH_OK;
    return isfinite(weight) ? FLINCH_OUT_OF_RANGE : FLINCH_NOT_FINITE;
}

static flinch_status check_blend(const flinch_pose *pose, const flinch_pose *other, float weight,
                                 const float *mask) {
    if (!pose || !other || pose->joint_count != other->joint_count)
        return FLINCH_BAD_ARGUMENT;
    for (int32_t joint = 0; mask && joint < pose->joint_count; joint++)
        TRY(check_weight(mask[joint]));
    return check_weight(weight);
}

/* Returns whether any joint of the block has weight. */
static bool block_weights(const flinch_pose *pose, int32_t block, float weight, const float *mask,
                          pose_row *out) {
    bool any = false;
    for (int32_t i = 0, joint = block * POSE_LANES; i < POSE_LANES; i++, joint++) {
        out->lane[i] = mask && joint < pose->joint_count ? weight * mask[joint] : mask ? 0 : weight;
        any |= out->lane[i] > 0;
    }
    return any;
}

static void blend_blocks(flinch_pose *pose, const flinch_pose *target, const pose_row *weight, int32_t first,
                         int32_t count) {
    const pose_kernels *kernels = kernels_of(pose);
    assert(first >= 0 && first + count <= pose->block_count);
    int32_t row = pose_row_of(pose, FLINCH_CHANNEL_ROTATION, first);
    kernels->blend_rotations(&pose->rows[row], &target->rows[row], weight, count);
    row = pose_row_of(pose, FLINCH_CHANNEL_TRANSLATION, first);
    kernels->blend_rows(&pose->rows[row], &target->rows[row], weight, 3 * count);
    row = pose_row_of(pose, FLINCH_CHANNEL_SCALE, first);
    if (first < pose->scaled_blocks)
        kernels->blend_rows(&pose->rows[row], &target->rows[row], weight,
                            3 * min_i(count, pose->scaled_blocks - first));
}

flinch_status flinch_pose_blend(flinch_pose *pose, const flinch_pose *target, float weight,
                                const float *mask) {
    TRY(check_blend(pose, target, weight, mask));
    if (weight == 0)
        return FLINCH_OK;
    pose->scaled_blocks = max_i(pose->scaled_blocks, target->scaled_blocks);
    pose_row weights;
    if (mask) {
        for (int32_t block = 0; block < pose->block_count; block++)
            if (block_weights(pose, block, weight, mask, &weights))
                blend_blocks(pose, target, &weights, block, 1);
    } else if (weight == 1) {
        for (int32_t row = 0; row < pose_row_of(pose, FLINCH_CHANNEL_SCALE, pose->scaled_blocks); row++)
            pose->rows[row] = target->rows[row];
    } else {
        flinch_pose_extrapolate(pose, target, weight);
    }
    return FLINCH_OK;
}

void flinch_pose_extrapolate(flinch_pose *pose, const flinch_pose *target, float weight) {
    assert(weight >= 0 && pose->joint_count == target->joint_count);
    pose->scaled_blocks = max_i(pose->scaled_blocks, target->scaled_blocks);
    pose_row weights;
    for (int i = 0; i < POSE_LANES; i++)
        weights.lane[i] = weight;
    blend_blocks(pose, target, &weights, 0, pose->block_count);
}

static float share_beneath(float weight, float covered) {
    return weight > 0 ? weight / max_f(1 - covered, weight) : 0;
}

void flinch_pose_lay(flinch_pose *pose, const flinch_pose *target, float weight, float covered,
                     const float *mask) {
    if (!mask || covered == 0) {
        assert_ok(flinch_pose_blend(pose, target, share_beneath(weight, covered), mask));
        return;
    }
    pose->scaled_blocks = max_i(pose->scaled_blocks, target->scaled_blocks);
    for (int32_t block = 0; block < pose->block_count; block++) {
        pose_row weights;
        if (!block_weights(pose, block, 1, mask, &weights))
            continue;
        for (int i = 0; i < POSE_LANES; i++)
            weights.lane[i] = share_beneath(weight * weights.lane[i], covered * weights.lane[i]);
        blend_blocks(pose, target, &weights, block, 1);
    }
}

/* `out` is `b`, then `a`; a `sign` of -1 inverts `a`. Written by lanes, for the compiler to vectorise. */
static void multiply_rotations(pose_row *restrict out, const pose_row *a, float sign, const pose_row *b) {
    for (int i = 0; i < POSE_LANES; i++) {
        quat q =
            quat_mul(quat_of(sign * a[0].lane[i], sign * a[1].lane[i], sign * a[2].lane[i], a[3].lane[i]),
                     quat_of(b[0].lane[i], b[1].lane[i], b[2].lane[i], b[3].lane[i]));
        out[0].lane[i] = q.x;
        out[1].lane[i] = q.y;
        out[2].lane[i] = q.z;
        out[3].lane[i] = q.w;
    }
}

static void add_block(flinch_pose *pose, const flinch_pose *layer, const flinch_pose *reference,
                      const pose_row *weight, int32_t block) {
    const pose_kernels *kernels = kernels_of(pose);
    pose_row difference[4], full[4];
    int32_t row = pose_row_of(pose, FLINCH_CHANNEL_ROTATION, block);
    multiply_rotations(difference, &reference->rows[row], -1, &layer->rows[row]);
    multiply_rotations(full, &pose->rows[row], 1, difference);
    kernels->blend_rotations(&pose->rows[row], full, weight, 1);

    row = pose_row_of(pose, FLINCH_CHANNEL_TRANSLATION, block);
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < POSE_LANES; i++)
            full[c].lane[i] = pose->rows[row + c].lane[i] +
                              (layer->rows[row + c].lane[i] - reference->rows[row + c].lane[i]);
    kernels->blend_rows(&pose->rows[row], full, weight, 3);

    if (block >= pose->scaled_blocks)
        return;
    row = pose_row_of(pose, FLINCH_CHANNEL_SCALE, block);
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < POSE_LANES; i++) {
            float from = reference->rows[row + c].lane[i];
            float ratio = fabsf(from) > 1e-12f ? layer->rows[row + c].lane[i] / from : 1;
            full[c].lane[i] = pose->rows[row + c].lane[i] * ratio;
        }
    kernels->blend_rows(&pose->rows[row], full, weight, 3);
}

flinch_status flinch_pose_add(flinch_pose *pose, const flinch_pose *layer, const flinch_pose *reference,
                              float weight, const float *mask) {
    TRY(check_blend(pose, layer, weight, mask));
    TRY(check_blend(pose, reference, weight, NULL));
    pose->scaled_blocks = max_i(pose->scaled_blocks, max_i(layer->scaled_blocks, reference->scaled_blocks));
    for (int32_t block = 0; block < pose->block_count; block++) {
        pose_row weights;
        if (block_weights(pose, block, weight, mask, &weights))
            add_block(pose, layer, reference, &weights, block);
    }
    return FLINCH_OK;
}
