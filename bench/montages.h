/* Characters that each play one of the subject's montages. */
#ifndef FLINCH_BENCH_MONTAGES_H
#define FLINCH_BENCH_MONTAGES_H

#include "measure.h"
#include "stage.h"

/* Free `set` afterwards, whatever the result. */
flinch_status montages_create(const subject *who, int32_t count, int32_t montage, stage *set,
                              flinch_error *error);
/* A frame with no posing: clocks, playheads, events and root motion. Its unit is a character. */
workload montages_workload(stage *set);

#endif
