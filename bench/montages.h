/* Characters that each play a montage with notifies and root motion. */
#ifndef FLINCH_BENCH_MONTAGES_H
#define FLINCH_BENCH_MONTAGES_H

#include "measure.h"
#include "stage.h"

/* Free `set` afterwards, whatever the result. */
flinch_status montages_create(const subject *who, int32_t count, stage *set, flinch_error *error);
/* A frame with no posing: clocks, playheads, events and root motion. Its unit is one of `count` characters.
 */
workload montages_workload(stage *set, int32_t count);

#endif
