/* A reacting crowd, at full detail: of each hundred, ten flinch with dents, ten lie asleep, one falls, and
 * the rest idle or walk. The ragdoll budget is 0, so the flinches have no bodies. A frame is all that a game
 * that skins on the GPU asks of Flinch: hits, roots, the update, and each character's draw data and dent
 * block. */
#ifndef FLINCH_BENCH_CROWD_H
#define FLINCH_BENCH_CROWD_H

#include "measure.h"
#include "stage.h"

typedef struct crowd {
    stage set;
    int32_t frame;
} crowd;

/* `count` is a multiple of 100. Free `set` afterwards, whatever the result. */
flinch_status crowd_create(const subject *who, int32_t count, crowd *made, flinch_error *error);

/* The unit of each is a frame. */
workload crowd_workload(crowd *people);

/* The parts of a frame, apart from the update. */
flinch_status crowd_hit(crowd *people);
flinch_status crowd_set_roots(const crowd *people);
flinch_status crowd_draw(const crowd *people, int32_t first, int32_t count);

#endif
