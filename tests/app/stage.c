#include "app/stage.h"

#include "flinch/bake.h"
#include "flinch/pose.h"
#include "mannequin/mannequin.h"
#include "scene/report.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#define MOST_JOINTS 128

extern char **environ;

static void write_figure(const flinch_model *model, const char *path, int frames) {
    mat3x4 joints[MOST_JOINTS];
    void *memory = malloc(flinch_pose_size(model->skeleton));
    check_ok(flinch_pose_to_model(flinch_pose_init(model->skeleton, memory), model->skeleton, joints));
    flinch_bake_def def = flinch_default_bake_def(model);
    def.clip_name = "moves";
    flinch_bake *bake = NULL;
    check_ok(flinch_bake_create(&def, &bake, NULL));
    for (int i = 0; i < frames; i++) { /* a metre forward in each second */
        flinch_bake_frame frame = flinch_default_bake_frame(i, joints);
        frame.root = mat_from_columns(v3(1, 0, 0), v3(0, 1, 0), v3(0, 0, 1), v3(0, 0, (float)i));
        check_ok(flinch_bake_add_frame(bake, &frame, NULL));
    }
    const void *bytes;
    size_t size;
    check_ok(flinch_bake_glb(bake, &bytes, &size, NULL));
    write_file(path, bytes, size);
    flinch_bake_destroy(bake);
    free(memory);
}

int set_stage(void **state) {
    flinch_model *model = NULL;
    if (enter_scratch_folder(state) != 0 ||
        flinch_mannequin_create(FLINCH_MANNEQUIN_COARSE, &model, NULL) != FLINCH_OK)
        return -1;
    write_figure(model, "figure.glb", 0);
    write_figure(model, "moves.glb", 3);
    flinch_mannequin_destroy(model);
    return 0;
}

PRINTF_LIKE(2, 0) static void write_json_from(const char *path, const char *format, va_list values) {
    char text[8192];
    int length = vsnprintf(text, sizeof text, format, values);
    check_below(length, (int)sizeof text);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    write_file(path, text, (size_t)length);
}

void write_json(const char *path, const char *format, ...) {
    va_list values;
    va_start(values, format);
    write_json_from(path, format, values);
    va_end(values);
}

char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    check(file && fseek(file, 0, SEEK_END) == 0, "cannot read %s", path);
    size_t length = (size_t)ftell(file);
    char *text = calloc(length + 1, 1);
    check(text && fseek(file, 0, SEEK_SET) == 0 && fread(text, 1, length, file) == length &&
              fclose(file) == 0,
          "cannot read %s", path);
    if (size)
        *size = length;
    return text;
}

PRINTF_LIKE(1, 0) static scene *scene_from(const char *format, va_list values) {
    write_json_from("scene.json", format, values);
    scene *loaded = NULL;
    flinch_error error;
    check(scene_load("scene.json", &loaded, &error) == FLINCH_OK, "%s", error.message);
    return loaded;
}

scene *scene_of(const char *format, ...) {
    va_list values;
    va_start(values, format);
    scene *loaded = scene_from(format, values);
    va_end(values);
    return loaded;
}

json_t *json_lines(const char *text) {
    json_t *list = json_array();
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        json_t *line = json_loadb(text, (size_t)(end - text), JSON_REJECT_DUPLICATES, NULL);
        check(json_is_object(line), "not a JSON object: %.200s", text);
        json_array_append_new(list, line);
    }
    check(!*text, "the last line has no end: %.200s", text);
    return list;
}

static void print_event(void *stream, runner *run, const runner_event *event) {
    assert_true(report_json(stream, run, event));
}

json_t *play_scene(const scene *played) {
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    runner *run = NULL;
    check_ok(runner_create(&(runner_def){played, NULL, print_event, stream}, &run, NULL));
    for (int64_t frame = 1; frame <= scene_frame_count(played); frame++)
        check_ok(runner_advance_to(run, scene_frame_time(played, frame), NULL));
    runner_destroy(run);
    assert_int_equal(fclose(stream), 0);
    json_t *events = json_lines(text);
    free(text);
    return events;
}

json_t *events_of(const char *format, ...) {
    va_list values;
    va_start(values, format);
    scene *played = scene_from(format, values);
    va_end(values);
    json_t *events = play_scene(played);
    scene_destroy(played);
    return events;
}

json_t *nth_event(json_t *events, const char *kind, int index) {
    json_t *found = NULL;
    for (size_t i = 0, seen = 0; !found && i < json_array_size(events); i++)
        if (strcmp(text_in(json_array_get(events, i), "event"), kind) == 0 && (int)seen++ == index)
            found = json_array_get(events, i);
    check(found, "there is no %s event number %d", kind, index);
    return found;
}

int count_events(json_t *events, const char *kind) {
    int count = 0;
    for (size_t i = 0; i < json_array_size(events); i++)
        count += strcmp(text_in(json_array_get(events, i), "event"), kind) == 0;
    return count;
}

const char *text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    check(text, "\"%s\" is not a string", key);
    return text;
}

double number_in(const json_t *object, const char *key) {
    check(json_is_number(json_object_get(object, key)), "\"%s\" is not a number", key);
    return json_number_value(json_object_get(object, key));
}

vec3 vector_of(const json_t *list) {
    double x, y, z;
    check(json_unpack((json_t *)list, "[FFF!]", &x, &y, &z) == 0, "not three numbers");
    return v3((float)x, (float)y, (float)z);
}

outcome flinch_with(const char *const *arguments) {
    static char *out, *err;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, 1, ".out", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&files, 2, ".err", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child;
    int status;
    check(posix_spawn(&child, FLINCH_COMMAND, &files, NULL, (char *const *)arguments, environ) == 0 &&
              waitpid(child, &status, 0) == child,
          "cannot run " FLINCH_COMMAND);
    posix_spawn_file_actions_destroy(&files);
    free(out);
    free(err);
    out = read_file(".out", NULL);
    err = read_file(".err", NULL);
    check(WIFEXITED(status), "the command died of signal %d: %s", WTERMSIG(status), err);
    return (outcome){WEXITSTATUS(status), out, err};
}

const char *done(outcome result) {
    check(result.status == 0, "exit status %d: %s", result.status, result.err);
    return result.out;
}

void check_complaint(outcome result, int status, const char *words) {
    static const char notice[] = "flinch: this build has no Jolt";
    const char *line =
        strncmp(result.err, notice, strlen(notice)) == 0 ? strchr(result.err, '\n') + 1 : result.err;
    check(result.status == status, "exit status %d, not %d: %s", result.status, status, line);
    check_mentions(line, words);
    check(strchr(line, '\n') == line + strlen(line) - 1, "not one line: %s", line);
}
