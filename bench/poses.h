/* Two clips sampled, blended and taken to model space, for each of a crowd. */
#ifndef FLINCH_BENCH_POSES_H
#define FLINCH_BENCH_POSES_H

#include "base/memory.h"
#include "measure.h"
#include "subject.h"

#define POSED_CHARACTERS 1000

typedef struct poser {
    float times[2], weight;
} poser;

typedef struct poses {
    const subject *who;
    poser posers[POSED_CHARACTERS];
    flinch_pose *scratch[2];
    flinch_mat3x4 *joints; /* each character's own */
} poses;

/* Its unit is a character. It lives in `memory`. */
flinch_status poses_workload(const subject *who, arena *memory, workload *work);

#endif
