#include "threads.h"

#include "base/error.h"
#include "base/maths.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#define CHUNK 25  /* characters that a thread takes at a time */
#define FRAMES 30 /* for each start of the second thread */

typedef flinch_status (*range_job)(const fight *people, int32_t first, int32_t count, int32_t worker);

/* The first thread posts a job by raising `posted`, and the second answers by raising `finished`. */
typedef struct team {
    fight *people;
    range_job job; /* NULL sends the second thread home */
    atomic_int posted, finished, taken;
    flinch_status second_status;
} team;

static flinch_status animate(const fight *people, int32_t first, int32_t count, int32_t worker) {
    return flinch_world_animate_range(people->set.world, first, count, worker);
}

static flinch_status present(const fight *people, int32_t first, int32_t count, int32_t worker) {
    return flinch_world_present_range(people->set.world, first, count, worker);
}

static flinch_status draw(const fight *people, int32_t first, int32_t count, int32_t worker) {
    (void)worker;
    return fight_draw(people, first, count);
}

/* The threads start at opposite ends, so that most characters stay in one core's cache from frame to frame.
 */
static flinch_status take_chunks(team *both, int32_t worker) {
    int32_t chunks = both->people->set.count / CHUNK;
    for (int32_t own = 0; atomic_fetch_add(&both->taken, 1) < chunks; own++)
        TRY(both->job(both->people, CHUNK * (worker ? chunks - 1 - own : own), CHUNK, worker));
    return FLINCH_OK;
}

static void wait_for(const atomic_int *counter, int value) {
    while (atomic_load(counter) != value)
        sched_yield();
}

static void *second_thread(void *context) {
    team *both = context;
    for (int turn = 1;; turn++) {
        wait_for(&both->posted, turn);
        if (!both->job)
            return NULL;
        both->second_status = take_chunks(both, 1);
        atomic_store(&both->finished, turn);
    }
}

static void post(team *both, range_job job) {
    both->job = job;
    atomic_store(&both->taken, 0);
    atomic_fetch_add(&both->posted, 1);
}

static flinch_status join_in(team *both) {
    flinch_status status = take_chunks(both, 0);
    wait_for(&both->finished, atomic_load(&both->posted));
    return status == FLINCH_OK ? both->second_status : status;
}

/* The second thread starts on the poses while the first steps the engine. */
static flinch_status run_frame(team *both) {
    const stage *set = &both->people->set;
    TRY(fight_hit(both->people));
    TRY(fight_set_roots(both->people));
    TRY(stage_check(set, flinch_world_begin_frame(set->world, BENCH_STEP)));
    TRY(stage_check(set, flinch_world_begin_tick(set->world, BENCH_STEP)));
    post(both, animate);
    flinch_status stepped = set->physics.step(set->physics.context, (float)BENCH_STEP);
    TRY(join_in(both));
    TRY(stepped);
    TRY(stage_check(set, flinch_world_end_tick(set->world)));
    post(both, present);
    TRY(join_in(both));
    TRY(stage_check(set, flinch_world_end_frame(set->world)));
    post(both, draw);
    return join_in(both);
}

static flinch_status run_frames(void *context) {
    team both = {.people = context};
    pthread_t thread;
    if (pthread_create(&thread, NULL, second_thread, &both) != 0)
        return FAIL(both.people->set.error, FLINCH_UNSUPPORTED, "cannot start a second thread");
    flinch_status status = FLINCH_OK;
    for (int32_t frame = 0; frame < FRAMES && status == FLINCH_OK; frame++)
        status = run_frame(&both);
    post(&both, NULL);
    pthread_join(thread, NULL);
    return status;
}

workload two_thread_workload(fight *people) {
    workload work = fight_workload(people);
    return (workload){people, work.prepare, run_frames, .runs = 1, .units = FRAMES};
}
