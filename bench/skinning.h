/* Skinning positions and normals. The unit of each workload is a vertex. */
#ifndef FLINCH_BENCH_SKINNING_H
#define FLINCH_BENCH_SKINNING_H

#include "base/memory.h"
#include "measure.h"
#include "subject.h"

typedef struct skinning {
    flinch_skin_def plain, dented;
    flinch_skin_def signalled; /* a contact for each of `dented`'s hits, which spreads to no other region */
    /* A part of the mesh that fits in the second-level cache, with four weights on every vertex. */
    flinch_skin_def small;
    flinch_mesh *small_mesh;
    flinch_dent_block dents, signals;
    /* Each aligned as its source is: on some processors, a misaligned memcpy is five times as slow. */
    float *copied_positions, *copied_normals;
    arena memory;
} skinning;

/* Poses the subject, and hits it four times. Call skinning_free afterwards, whatever the result. */
flinch_status skinning_create(const subject *who, skinning *made, flinch_error *error);
void skinning_free(skinning *made);

workload skin_workload(flinch_skin_def *def);
/* A memcpy of what `plain` writes. */
workload copy_workload(skinning *made);

#endif
