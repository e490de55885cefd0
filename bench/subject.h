/* The character that the workloads use. */
#ifndef FLINCH_BENCH_SUBJECT_H
#define FLINCH_BENCH_SUBJECT_H

#include "flinch/flinch.h"

#define BENCH_STEP (1.0 / 60)

/* The rig's first montages. Each is its walk in a loop, with two notifies. The second has root motion, and
 * the third stops short of the walk's end, so that its loop has a seam. */
enum {
    MONTAGE_IN_PLACE,
    MONTAGE_TRAVELLING,
    MONTAGE_LIMPING
};

typedef struct subject {
    flinch_rig *rig;
    const flinch_rig_info *info;
    int32_t joint_count;
    int32_t clips[2]; /* its idle and its walk */
} subject;

/* Refuses a model with no mesh, no bodies or no clip. Call subject_free afterwards, whatever the result. */
flinch_status subject_create(const flinch_model *model, subject *made, flinch_error *error);
void subject_free(subject *made);

/* From 0 to 1, and evenly spread over any run of indices. */
static inline double scatter(int32_t index) {
    return fmod(index * 0.6180339887498949, 1);
}

#endif
