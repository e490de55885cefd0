/* Whether a clip loops with no seam. */
#include "asset/clip.h"
#include "asset/skeleton.h"
#include "base/maths.h"

#define SAME_TURN 0.004f  /* between two unit quaternions: about half a degree */
#define SAME_PLACE 0.002f /* of the skeleton's size, or of a scale */

static bool is_skipped(int32_t joint, const int32_t *skipped, int32_t count) {
    while (count > 0 && skipped[count - 1] != joint)
        count--;
    return count > 0;
}

static bool is_same_turn(const packed_block *first, const packed_block *last, int32_t lane) {
    float same = 0, opposite = 0;
    for (int c = 0; c < 4; c++) {
        float a = first->component[c][lane] / PACKED_ONE, b = last->component[c][lane] / PACKED_ONE;
        same += (a - b) * (a - b);
        opposite += (a + b) * (a + b);
    }
    return min_f(same, opposite) <= SAME_TURN * SAME_TURN;
}

/* How far the joint's translation may stray, in its parent's unit. */
static float place_allowance(const flinch_skeleton *skeleton, int32_t joint) {
    int32_t parent = skeleton->def.parents[joint];
    float unit = v3_length(mat_column(parent < 0 ? &skeleton->base : &skeleton->rest_matrices[parent], 0));
    return SAME_PLACE * skeleton->size / max_f(unit, 1e-12f);
}

bool flinch_clip_closes(const flinch_clip *clip, const int32_t *skipped, int32_t skipped_count) {
    const clip_frames *frames = &clip->frames;
    const flinch_pose *layout = clip->constants;
    if (frames->count == 0)
        return clip->track_count == 0;
    size_t last = (size_t)frames->count - 1;
    for (int32_t b = 0; b < frames->block_count; b++)
        for (int32_t i = 0; i < POSE_LANES; i++)
            if (!is_same_turn(&frames->packed[b], &frames->packed[last * frames->block_count + b], i) &&
                !is_skipped(frames->blocks[b] * POSE_LANES + i, skipped, skipped_count))
                return false;
    for (int32_t r = 0; r < frames->row_count; r++) {
        bool scales = frames->rows[r] >= pose_row_of(layout, FLINCH_CHANNEL_SCALE, 0);
        flinch_channel channel = scales ? FLINCH_CHANNEL_SCALE : FLINCH_CHANNEL_TRANSLATION;
        int32_t joint = (frames->rows[r] - pose_row_of(layout, channel, 0)) / 3 * POSE_LANES;
        for (int32_t i = 0; i < POSE_LANES && joint < layout->joint_count; i++, joint++)
            if (fabsf(frames->values[r].lane[i] - frames->values[last * frames->row_count + r].lane[i]) >
                    (scales ? SAME_PLACE : place_allowance(clip->skeleton, joint)) &&
                !is_skipped(joint, skipped, skipped_count))
                return false;
    }
    return true;
}
