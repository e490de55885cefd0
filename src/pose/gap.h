/* Inertialization: the gap between two motions where one gives way to the other, added to the second. */
#ifndef FLINCH_POSE_GAP_H
#define FLINCH_POSE_GAP_H

#include "flinch/pose.h"

/* Each side has a frame at the seam and one next to it, which give its velocity. */
typedef enum gap_frame {
    GAP_BEFORE_FROM,
    GAP_FROM,
    GAP_TO,
    GAP_AFTER_TO,
    GAP_FROM_REFERENCE,
    GAP_TO_REFERENCE
} gap_frame;

typedef struct gap {
    /* The pose that it gives is used before the next call. */
    const flinch_pose *(*read)(const void *user, gap_frame which);
    const void *user;
    float from_reach, to_reach; /* how far each side has coasted, in steps between its two frames */
    float weight;
    bool rebased; /* the two sides are additive, to different references */
} gap;

void flinch_gap_add(const gap *between, flinch_pose *pose);

#endif
