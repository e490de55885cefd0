/* A fight at default settings, on a triangle mesh. Of each hundred, ten flinch with dents, three stagger, one
 * falls, one rises, ten lie asleep, and the rest idle or walk. A frame is all that a game that skins on the
 * GPU asks of Flinch: hits, roots, the update, and each character's draw data and dent block. */
#ifndef FLINCH_BENCH_FIGHT_H
#define FLINCH_BENCH_FIGHT_H

#include "measure.h"
#include "stage.h"

typedef struct fight {
    stage set;
    int32_t frame;
} fight;

/* `count` is a multiple of 100. Free `set` afterwards, whatever the result. */
flinch_status fight_create(const subject *who, int32_t count, fight *made, flinch_error *error);

/* The unit of each is a frame. */
workload fight_workload(fight *people);

/* The parts of a frame, apart from the update. */
flinch_status fight_hit(fight *people);
flinch_status fight_set_roots(const fight *people);
flinch_status fight_draw(const fight *people, int32_t first, int32_t count);

#endif
