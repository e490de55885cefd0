/* A blast that knocks down a part of a crowd at once. */
#ifndef FLINCH_BENCH_BLAST_H
#define FLINCH_BENCH_BLAST_H

#include "stage.h"

#define BLASTED 100

typedef struct blasted {
    stage set;
    flinch_physics bare;                            /* the same bodies, limp, with no Flinch world */
    flinch_body_state (*starts)[FLINCH_MAX_BODIES]; /* of each ragdoll, after the blast's first frame */
} blasted;

/* Call blast_free afterwards, whatever the result. */
flinch_status blast_create(const subject *who, int32_t count, blasted *made, flinch_error *error);
void blast_free(blasted *made);

/* Stands everyone up, sets off a blast among them, and writes the seconds of the longest frame of the fall.
 * The first frame has the blast itself in it. */
flinch_status blast_worst_frame(blasted *made, double *seconds);
/* After that: the bare engine's longest step for the same fall, and a frame in which everyone stands. */
flinch_status blast_bare_frame(const blasted *made, double *seconds);

#endif
