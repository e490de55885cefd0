/* Times loading and rigging each file given, in turns with Assimp's bare import of it. Every run has a
 * process of its own, so that neither finds the heap as the other left it. */
#include "flinch/io.h"
#include "flinch/rig.h"

#include <assimp/cimport.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define ROUNDS 51

typedef bool job(const char *path);

static bool load_and_rig(const char *path) {
    flinch_load_def load = flinch_default_load_def(path);
    flinch_model *model = NULL;
    flinch_rig *rig = NULL;
    flinch_error error;
    bool done = flinch_model_load(&load, &model, &error) == FLINCH_OK;
    flinch_rig_def def = flinch_default_rig_def(model);
    done = done && flinch_rig_create(&def, &rig, &error) == FLINCH_OK;
    if (!done)
        (void)fprintf(stderr, "%s\n", error.message);
    return done;
}

static bool import_with_assimp(const char *path) {
    bool done = aiImportFile(path, 0) != NULL;
    if (!done)
        (void)fprintf(stderr, "%s: %s\n", path, aiGetErrorString());
    return done;
}

typedef struct cost {
    double ms; /* of the process's own time, so that other work on the machine counts for little */
    double mb; /* the peak of resident memory */
} cost;

static cost cost_so_far(void) {
    struct timespec now;
    struct rusage used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    getrusage(RUSAGE_SELF, &used);
    return (cost){(double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6, (double)used.ru_maxrss * 1024 / 1e6};
}

static bool run_alone(job *work, const char *path, cost *spent) {
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    if (fork() == 0) {
        cost before = cost_so_far();
        bool done = work(path);
        cost after = cost_so_far();
        _exit(!done || write(ends[1], &(cost){after.ms - before.ms, after.mb - before.mb}, sizeof(cost)) < 0);
    }
    close(ends[1]);
    bool done = read(ends[0], spent, sizeof *spent) == sizeof *spent;
    close(ends[0]);
    wait(NULL);
    return done;
}

/* Other work on the machine can only slow a run down. */
static void print_fastest(const cost *costs) {
    cost best = costs[0];
    for (int i = 1; i < ROUNDS; i++)
        best = costs[i].ms < best.ms ? costs[i] : best;
    printf("%7.1f ms %6.1f MB  ", best.ms, best.mb);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        (void)fputs("usage: load_bench MODEL...\n", stderr);
        return 2;
    }
    printf("%20s  %20s\n", "Flinch, load and rig", "Assimp, import");
    for (int i = 1; i < argc; i++) {
        cost ours[ROUNDS], assimp[ROUNDS];
        for (int round = 0; round < ROUNDS; round++)
            if (!run_alone(load_and_rig, argv[i], &ours[round]) ||
                !run_alone(import_with_assimp, argv[i], &assimp[round]))
                return 1;
        print_fastest(ours);
        print_fastest(assimp);
        puts(argv[i]);
    }
    return 0;
}
