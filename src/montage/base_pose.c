/* Sampling the base pose. With U the layers beneath, L the new one and C its first frame, an inertial change
 * is L + (1 - k)(U - C), while U and C coast to rest. */
#include "montage/base_pose.h"

#include "base/maths.h"
#include "montage/state.h"

static void sample_clip(const flinch_montage_set *set, int32_t clip, double time, flinch_pose *pose) {
    const montage *looped = &set->clip_montages[clip];
    flinch_frame_sample(set, looped, (frame){0, 0, wrapped(time, looped->length)}, pose);
}

static void sample_layer(const flinch_montage_set *set, const base_layer *layer, double time,
                         const flinch_pose *own, flinch_pose *pose, flinch_pose *scratch) {
    if (layer->clip >= 0)
        sample_clip(set, layer->clip, time, pose);
    else if (layer->clip == OWN_POSE && own)
        memcpy(pose, own, flinch_pose_size(set->def.skeleton));
    else
        flinch_pose_init(set->def.skeleton, pose);
    if (layer->mix > 0) {
        sample_clip(set, layer->second, flinch_base_second_time(set, layer, time), scratch);
        assert_ok(flinch_pose_blend(pose, scratch, layer->mix, NULL));
    }
    if (layer->mirrored)
        flinch_mirror_pose(set, pose);
}

void flinch_base_sample(const flinch_montage_set *set, const base_state *base, const flinch_pose *own,
                        flinch_pose *const *poses) {
    sample_layer(set, &base->layers[0], base->layers[0].time, own, poses[0], poses[3]);
    for (const base_layer *layer = base->layers + 1; layer < base->layers + base->count; layer++) {
        sample_layer(set, layer, layer->time, own, poses[1], poses[3]);
        if (layer->inertial) {
            float left = 1 - flinch_fade_curve(FLINCH_BLEND_INERTIAL, (double)layer->fade, 1);
            sample_layer(set, layer, layer->time - (double)layer->lead, own, poses[2], poses[3]);
            assert_ok(flinch_pose_add(poses[1], poses[0], poses[2], left, NULL));
        }
        assert_ok(flinch_pose_blend(poses[0], poses[1], layer->inertial ? 1 : ease(layer->fade), NULL));
    }
}
