/* A blast that knocks down a part of a crowd at once. */
#ifndef FLINCH_BENCH_BLAST_H
#define FLINCH_BENCH_BLAST_H

#include "stage.h"

#define BLASTED 100

/* Stands everyone up, sets off a blast among them, and writes the seconds of the longest frame of the fall.
 * The first frame has the blast itself in it. The stage's pool has BLASTED ragdolls. */
flinch_status blast_worst_frame(const stage *set, double *seconds);

#endif
