#include "measure.h"

#include "base/error.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

double bench_seconds(bench_clock clock) {
    struct timespec time;
    clock_gettime(clock == BENCH_WALL_CLOCK ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, &time);
    struct rusage children = {0};
    if (clock == BENCH_FAMILY_CLOCK)
        getrusage(RUSAGE_CHILDREN, &children);
    return (double)(time.tv_sec + children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
           (double)time.tv_nsec * 1e-9 +
           (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec) * 1e-6;
}

static int ascending(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

spread bench_spread(double *samples, int32_t count) {
    qsort(samples, (size_t)count, sizeof *samples, ascending);
    return (spread){(samples[(count - 1) / 2] + samples[count / 2]) / 2, samples[count / 4],
                    samples[count - 1 - count / 4]};
}

static flinch_status take_sample(const workload *work, bench_clock clock, double *seconds) {
    if (work->prepare)
        TRY(work->prepare(work->context));
    for (int32_t i = 0; i < work->warm_ups; i++)
        TRY(work->run(work->context));
    double start = bench_seconds(clock);
    for (int32_t i = 0; i < work->runs; i++)
        TRY(work->run(work->context));
    *seconds = (bench_seconds(clock) - start) / (work->runs * work->units);
    return FLINCH_OK;
}

flinch_status bench_compare(const workload *workloads, int32_t count, int32_t rounds, bench_clock clock,
                            spread *seconds) {
    if (count > MAX_COMPARED || rounds < 1 || rounds > MAX_ROUNDS)
        return FLINCH_OUT_OF_RANGE;
    double samples[MAX_COMPARED][MAX_ROUNDS];
    for (int32_t round = 0; round < rounds; round++)
        for (int32_t i = 0; i < count; i++)
            TRY(take_sample(&workloads[i], clock, &samples[i][round]));
    for (int32_t i = 0; i < count; i++)
        seconds[i] = bench_spread(samples[i], rounds);
    return FLINCH_OK;
}

void bench_consume(float result) {
    volatile float kept = result;
    (void)kept;
}
