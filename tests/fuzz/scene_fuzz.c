/* The scene reader. What it accepts must write back, read again unchanged, and play. */
#include "base/error.h"
#include "base/memory.h"
#include "io/sample.h"
#include "mannequin/mannequin.h"
#include "scene/model_file.h"
#include "scene/report.h"

#include <unistd.h>

#define MOST_PLAYED 16 /* characters and obstacles */
#define SECONDS_PLAYED 3.0

/* These three take the place of the command's. Models have a fuzz target of their own, and one that is loaded
 * once, with two joints unless the figure is asked for, leaves the time to scenes. */
flinch_status model_file_load(const char *path, const char *const *clip_paths, int32_t clip_path_count,
                              const flinch_profile *profile, model_file *loaded, flinch_error *error) {
    static flinch_model *limb, *figure;
    (void)clip_paths, (void)clip_path_count, (void)profile;
    if (!limb) {
        sample file = sample_limb();
        limb = sample_load(&file);
        TRY(flinch_mannequin_create(FLINCH_MANNEQUIN_COARSE, &figure, error));
    }
    *loaded = (model_file){.model = path && strcmp(path, "figure.glb") == 0 ? figure : limb};
    return FLINCH_OK;
}

flinch_status level_file_load(const char *path, flinch_shape_def **level, flinch_error *error) {
    *level = NULL;
    return FAIL(error, FLINCH_UNSUPPORTED, "%s: no level is read here", path);
}

void model_file_free(model_file loaded) {
    (void)loaded;
}

static void require(bool holds, const char *complaint) {
    if (holds)
        return;
    (void)fprintf(stderr, "%s\n", complaint);
    abort();
}

static json_t *written(const scene *played, const char *path) {
    flinch_error error;
    require(scene_write(played, path, &error) == FLINCH_OK, error.message);
    return json_load_file(path, 0, NULL);
}

static void check_round_trip(const scene *played) {
    char path[32];
    (void)snprintf(path, sizeof path, "%ld.scene", (long)getpid());
    json_t *first = written(played, path);
    scene *again = NULL;
    flinch_error error;
    require(scene_load(path, &again, &error) == FLINCH_OK, error.message);
    json_t *second = written(again, path);
    require(json_equal(first, second), "the scene changed when it was written and read");
    (void)remove(path);
    json_decref(first);
    json_decref(second);
    scene_destroy(again);
}

static void report(void *sink, runner *run, const runner_event *event) {
    report_line line = report_text(run, event);
    report_print(sink, run, event->time, event->character, &line);
    require(report_json(sink, run, event), "an event could not be written as JSON");
}

static void play(const scene *played) {
    static FILE *sink;
    sink = sink ? sink : fopen("/dev/null", "w");
    runner *run = NULL;
    flinch_error error;
    if (runner_create(&(runner_def){played, NULL, report, sink}, &run, &error) != FLINCH_OK)
        return;
    for (int frame = 1; frame <= 3; frame++)
        require(runner_advance_to(run, fmin(played->duration, SECONDS_PLAYED) * frame / 3, &error) ==
                    FLINCH_OK,
                error.message);
    flinch_placement joint;
    for (int32_t i = 0;
         flinch_character_joint(runner_world(run), runner_character(run, 0), i, &joint) == FLINCH_OK; i++)
        require(dv3_finite(joint.position), "a joint is not finite");
    runner_destroy(run);
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static bool in_number(uint8_t c) {
    return c && strchr("0123456789-+.e", c);
}

/* Most changes to bytes only break the JSON, so every other one puts an awkward value in a number's place. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned int seed) {
    static const char *const values[] = {"0",     "-0",    "1",    "-1",   "0.5",   "2",      "3",    "16",
                                         "1000",  "-1000", "1e4",  "1e5",  "1e9",   "-1e9",   "1e12", "1e38",
                                         "1e300", "1e-3",  "1e-4", "1e-9", "1e-40", "1e-320", "null"};
    uint64_t random = seed;
    size_t start = size ? random_bits(&random) % size : 0;
    while (start < size && !(start > 0 && strchr(":,[", data[start - 1]) && in_number(data[start])))
        start++;
    const char *value = values[random_below(&random, COUNT_OF(values))];
    size_t end = start, length = strlen(value);
    while (end < size && in_number(data[end]))
        end++;
    if (seed % 2 || start == size || size + length > room)
        return LLVMFuzzerMutate(data, size, room);
    memmove(data + start + length, data + end, size - end);
    for (size_t i = 0; i < length; i++)
        data[start + i] = (uint8_t)value[i];
    return size - (end - start) + length;
}

/* A path stays in the working folder. */
static bool has_separator(const uint8_t *data, size_t size) {
    return memchr(data, '/', size) || memchr(data, '\\', size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    scene *played = NULL;
    flinch_error error;
    if (has_separator(data, size))
        return 0;
    if (scene_parse((const char *)data, size, "fuzzed.json", &played, &error) != FLINCH_OK) {
        require(strstr(error.message, "fuzzed.json: ") == error.message, error.message);
        return 0;
    }
    check_round_trip(played);
    if (played->character_count + played->obstacle_count <= MOST_PLAYED)
        play(played);
    scene_destroy(played);
    return 0;
}
