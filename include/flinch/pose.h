/* Local poses: sampling, blending, and the way to model space. Nothing here allocates. */
#ifndef FLINCH_POSE_H
#define FLINCH_POSE_H

#include "flinch/clip.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Every joint's transform relative to its parent, in a layout of the library's own. It lives in the caller's
 * memory and holds no pointers, so memcpy copies it. */
typedef struct flinch_pose flinch_pose;

FLINCH_API size_t flinch_pose_size(const flinch_skeleton *skeleton);
/** Makes the rest pose in flinch_pose_size bytes, aligned as malloc aligns. */
FLINCH_API flinch_pose *flinch_pose_init(const flinch_skeleton *skeleton, void *memory);

/** The identity if there is no such joint. */
FLINCH_API flinch_transform flinch_pose_joint(const flinch_pose *pose, int32_t joint);
FLINCH_API flinch_status flinch_pose_set_joint(flinch_pose *pose, int32_t joint,
                                               const flinch_transform *local);
/** Sets every joint. A value that is not finite, or a zero rotation, is refused. */
FLINCH_API flinch_status flinch_pose_set(flinch_pose *pose, const flinch_transform *locals, int32_t count);
FLINCH_API flinch_status flinch_pose_get(const flinch_pose *pose, flinch_transform *locals, int32_t count);

/** Writes the clip's pose at `time`, which is clamped to the clip. */
FLINCH_API flinch_status flinch_pose_sample(flinch_pose *pose, const flinch_clip *clip, float time);

/** Moves `pose` toward `target` by `weight`, 0 to 1, times each joint's `mask` value if `mask` is not NULL.
 * Mask values are 0 to 1 too. Rotations take the short way, by normalised linear interpolation. */
FLINCH_API flinch_status flinch_pose_blend(flinch_pose *pose, const flinch_pose *target, float weight,
                                           const float *mask);
/** Adds to `pose` how `layer` differs from `reference`, in each joint's own frame, weighted as in
 * flinch_pose_blend. */
FLINCH_API flinch_status flinch_pose_add(flinch_pose *pose, const flinch_pose *layer,
                                         const flinch_pose *reference, float weight, const float *mask);

/** Writes one model-space matrix for each joint. */
FLINCH_API flinch_status flinch_pose_to_model(const flinch_pose *pose, const flinch_skeleton *skeleton,
                                              flinch_mat3x4 *joints);

#ifdef __cplusplus
}
#endif
#endif
