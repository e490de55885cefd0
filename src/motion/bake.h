/* From postures to a clip on the skeleton itself, whatever its axes, scale and hierarchy. */
#ifndef FLINCH_MOTION_BAKE_H
#define FLINCH_MOTION_BAKE_H

#include "motion/posture.h"

#define MAX_FRAMES 128
#define MAX_TRACKS (2 * MAX_PARTS + MAX_KNUCKLES)

/* How body space looks from a joint's parent, at rest. */
typedef struct joint_link {
    int32_t carrier; /* the part that carries the parent, or FLINCH_NONE */
    quat to_parent;
    mat3x4 shift_to_parent;
    flinch_transform rest;
} joint_link;

typedef struct baker {
    const motion_def *def;
    proportions body;
    joint_link part_links[MAX_PARTS], knuckle_links[MAX_KNUCKLES];
    int8_t joint_parts[FLINCH_MAX_JOINTS];
    posture frames[MAX_FRAMES];
    float times[MAX_FRAMES];
    flinch_track tracks[MAX_TRACKS];
    float values[MAX_TRACKS][4 * MAX_FRAMES];
    int32_t frame_count, track_count;
} baker;

/* `self` starts zeroed, and borrows `def`. */
void flinch_baker_prepare(baker *self, const motion_def *def);
flinch_status flinch_baker_bake(baker *self, const motion_info *info, const keyframes *keys,
                                flinch_clip **clip, flinch_error *error);

#endif
