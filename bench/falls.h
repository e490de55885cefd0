/* Ragdolls in the first second of a fall. The unit of each workload is one ragdoll's step. */
#ifndef FLINCH_BENCH_FALLS_H
#define FLINCH_BENCH_FALLS_H

#include "measure.h"
#include "stage.h"

#define FALLING_RAGDOLLS 10

typedef struct falls {
    stage set;
    flinch_physics bare;
    flinch_body_state starts[FALLING_RAGDOLLS][FLINCH_MAX_BODIES];
    bool entered; /* the bare ragdolls are in their engine */
} falls;

/* Call falls_free afterwards, whatever the result. */
flinch_status falls_create(const subject *who, falls *made, flinch_error *error);
void falls_free(falls *made);

/* Flinch's whole frame, with the engine's step in it. */
workload falls_workload(falls *made);
/* The engine alone: the same bodies from the same start, limp, with no Flinch world. Compare it after the
 * workload above, whose last falls it repeats. */
workload bare_falls_workload(falls *made);

#endif
