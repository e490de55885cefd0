/* A small figure whose clips turn its joints at known speeds, for the tests of seams, mirroring and warping.
 */
#ifndef FLINCH_TESTS_DOLL_H
#define FLINCH_TESTS_DOLL_H

#include "montage_stage.h"

/* Any more joints hang from the hips, and turn as the left arm does. */
enum {
    DOLL_HIPS,
    DOLL_ARM_L,
    DOLL_HAND_L,
    DOLL_ARM_R,
    DOLL_HAND_R,
    DOLL_JOINTS
};

/* Each lasts 1 s. The left arm's angle about Z is: "rise", t; "fall", 2 - 1.5 t; "wave", sin(2 pi t). In
 * "lunge" it rises while the hips go 1 m along a quarter circle to the left. */
enum {
    CLIP_RISE,
    CLIP_FALL,
    CLIP_WAVE,
    CLIP_LUNGE,
    DOLL_CLIPS
};

typedef struct doll {
    flinch_skeleton *skeleton;
    flinch_clip *clips[DOLL_CLIPS];
    flinch_pose *poses[3];
} doll;

/* The right arm has other bone axes than the left. Without `sided_names`, no name tells a side. */
doll doll_make(int32_t joint_count, bool sided_names);
void doll_free(doll *made);
/* Its slots are "half", at half weight from the hips down, and "added". */
flinch_montage_set_def doll_set(const doll *who, const flinch_montage_def *montages, int32_t count);
const flinch_pose *doll_show(const doll *who, const stage *on);
float doll_angle(const doll *who, const stage *on, int32_t joint);

#endif
