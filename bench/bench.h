/* The benchmarks, in groups whose workloads are timed against each other. */
#ifndef FLINCH_BENCH_BENCH_H
#define FLINCH_BENCH_BENCH_H

#include "measure.h"
#include "subject.h"

#define MAX_FIGURES 48

typedef struct figure {
    const char *key; /* in JSON */
    const char *label, *unit;
    spread value;
    const char *compared_with; /* the label of the figure that `ratio` is to, or NULL */
    double ratio;
} figure;

typedef struct bench_run {
    const subject *who;
    const flinch_model *model;
    const char *path, *asset_folder; /* what it was loaded with; each may be NULL */
    int32_t rounds;
    figure figures[MAX_FIGURES];
    int32_t figure_count;
    const char *physics; /* the engine's name, once a group has used one */
    flinch_error error;  /* not written for a failure that its status says all about */
} bench_run;

typedef struct bench_group {
    const char *name;
    flinch_status (*measure)(bench_run *run); /* adds its figures */
} bench_group;

/* NULL past the last. */
const bench_group *bench_group_at(int32_t index);

#endif
