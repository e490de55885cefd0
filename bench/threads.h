/* A crowd's frame on two threads, as a game's job system would run it. */
#ifndef FLINCH_BENCH_THREADS_H
#define FLINCH_BENCH_THREADS_H

#include "fight.h"

/* Its unit is a frame. Time it on the wall clock. */
workload two_thread_workload(fight *people);

#endif
