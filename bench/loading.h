/* Getting a character ready to play, from its source file and from its cooked one. */
#ifndef FLINCH_BENCH_LOADING_H
#define FLINCH_BENCH_LOADING_H

#include "base/memory.h"
#include "flinch/io.h"
#include "measure.h"

typedef struct loading {
    flinch_load_def source; /* its file is in memory */
    flinch_file cooked;
    arena memory;
    flinch_error *error;
} loading;

/* A model with no `path` is written as a GLB first. Call loading_free afterwards, whatever the result. */
flinch_status loading_create(const flinch_model *model, const char *path, const char *asset_folder,
                             loading *made, flinch_error *error);
void loading_free(loading *made);

/* Each loads, rigs and frees. */
workload import_workload(loading *made);
workload cooked_workload(loading *made);

#endif
