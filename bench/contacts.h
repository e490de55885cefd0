/* A standing crowd, with props flying where none of them comes near it. */
#ifndef FLINCH_BENCH_CONTACTS_H
#define FLINCH_BENCH_CONTACTS_H

#include "measure.h"
#include "stage.h"

/* Without `contacts`, the world is not told what moves, as by a back end that cannot say. Free `set`
 * afterwards, whatever the result. */
flinch_status bystanders_create(const subject *who, int32_t count, bool contacts, stage *set,
                                flinch_error *error);
/* The unit is a frame. */
workload bystanders_workload(stage *set);

#endif
