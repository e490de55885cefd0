/* Timing workloads against each other. */
#ifndef FLINCH_BENCH_MEASURE_H
#define FLINCH_BENCH_MEASURE_H

#include "flinch/base.h"

#define MAX_ROUNDS 999
#define MAX_COMPARED 8

typedef enum bench_clock {
    BENCH_THREAD_CLOCK, /* the calling thread's processor time, which other programs disturb least */
    BENCH_FAMILY_CLOCK, /* the same, and that of the child processes that have ended */
    BENCH_WALL_CLOCK
} bench_clock;

/* Its functions leave a message in the error that the workload was made with. */
typedef struct workload {
    void *context;
    flinch_status (*prepare)(void *context); /* before each sample, untimed; may be NULL */
    flinch_status (*run)(void *context);
    int32_t warm_ups, runs; /* in a sample: untimed, then timed */
    double units;           /* in a run: characters, vertices or frames */
} workload;

typedef struct spread {
    double median, low, high; /* the last two are the quartiles */
} spread;

double bench_seconds(bench_clock clock);
/* Sorts `samples`. */
spread bench_spread(double *samples, int32_t count);
/* Takes a sample of each workload in turn, `rounds` times, so that a slow spell of the machine falls on all
 * alike. Writes the seconds that a unit of each takes. */
flinch_status bench_compare(const workload *workloads, int32_t count, int32_t rounds, bench_clock clock,
                            spread *seconds);
/* Keeps the work behind `result` from being optimised away. */
void bench_consume(float result);

#endif
