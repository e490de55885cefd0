/* Times loading and rigging each file given, in turns with Assimp's bare import of it. */
#include "flinch/io.h"
#include "flinch/rig.h"

#include <assimp/cimport.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define ROUNDS 31
/* Room before each block for its size. It keeps any alignment that Flinch asks for. */
#define HEADER 64

typedef struct usage {
    size_t live, peak;
} usage;

static void *allocate_counted(void *user, size_t size, size_t alignment) {
    (void)alignment;
    usage *used = user;
    char *block = aligned_alloc(HEADER, (size + HEADER - 1) / HEADER * HEADER + HEADER);
    if (!block)
        return NULL;
    memcpy(block, &size, sizeof size);
    used->live += size;
    used->peak = used->live > used->peak ? used->live : used->peak;
    return block + HEADER;
}

static void release_counted(void *user, void *memory) {
    char *block = (char *)memory - HEADER;
    size_t size;
    memcpy(&size, block, sizeof size);
    ((usage *)user)->live -= size;
    free(block);
}

/* The process's own time, so that other work on the machine counts for little. */
static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

typedef struct timings {
    double load[ROUNDS], both[ROUNDS], assimp[ROUNDS];
    size_t peak, kept;
} timings;

static flinch_status time_flinch(const char *path, int round, timings *taken, flinch_error *error) {
    usage used = {0};
    flinch_load_def load = flinch_default_load_def(path);
    load.allocator = (flinch_allocator){allocate_counted, release_counted, &used};
    flinch_model *model = NULL;
    flinch_rig *rig = NULL;
    double start = now_ms();
    flinch_status status = flinch_model_load(&load, &model, error);
    taken->load[round] = now_ms() - start;
    flinch_rig_def def = flinch_default_rig_def(model);
    def.allocator = load.allocator;
    if (status == FLINCH_OK)
        status = flinch_rig_create(&def, &rig, error);
    taken->both[round] = now_ms() - start;
    taken->peak = used.peak;
    taken->kept = used.live;
    (void)flinch_rig_destroy(rig);
    flinch_model_destroy(model);
    return status;
}

static bool time_assimp(const char *path, int round, timings *taken) {
    double start = now_ms();
    const struct aiScene *scene = aiImportFile(path, 0);
    taken->assimp[round] = now_ms() - start;
    aiReleaseImport(scene);
    return scene != NULL;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *times) {
    qsort(times, ROUNDS, sizeof *times, ascending);
    return times[ROUNDS / 2];
}

static bool measure(const char *path) {
    timings taken;
    flinch_error error;
    /* Each runs twice, and the second time stands, so that neither pays to tidy the other's heap. */
    for (int turn = 0; turn < 4 * ROUNDS; turn++) {
        bool ours = turn % 4 < 2;
        if (ours ? time_flinch(path, turn / 4, &taken, &error) != FLINCH_OK
                 : !time_assimp(path, turn / 4, &taken)) {
            (void)fprintf(stderr, "%s\n", ours ? error.message : aiGetErrorString());
            return false;
        }
    }
    printf("%8.1f %13.1f %10.1f %8.1f %8.1f  %s\n", median(taken.load), median(taken.both),
           median(taken.assimp), (double)taken.peak / 1e6, (double)taken.kept / 1e6, path);
    return true;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        (void)fputs("usage: load_bench MODEL...\n", stderr);
        return 2;
    }
    puts(" load ms  with rig, ms  Assimp ms  peak MB  kept MB");
    for (int i = 1; i < argc; i++)
        if (!measure(argv[i]))
            return 1;
    return 0;
}
