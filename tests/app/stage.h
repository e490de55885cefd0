/* What the command's tests share: a scratch folder with a model in it, and ways to play a scene. JSON here is
 * written with single quotes. */
#ifndef FLINCH_TESTS_STAGE_H
#define FLINCH_TESTS_STAGE_H

#include "io/sample.h"
#include "scene/runner.h"

/* A scene's start, with one character of figure.glb; the character's further keys follow. */
#define FIGURE "'characters': [{'name': 'a', 'model': 'figure.glb'"
#define KNOCK_DOWN "'do': 'hit', 'joint': 'chest', 'direction': [0, 0, -1], 'impulse': 220"

/* A group's set-up: enters a scratch folder, and writes the coarse mannequin there as figure.glb, and again
 * with one clip, "moves", as moves.glb. */
int set_stage(void **state);

PRINTF_LIKE(2, 3) void write_json(const char *path, const char *format, ...);
/* For free(); a zero follows it. `size` may be NULL. */
char *read_file(const char *path, size_t *size);

/* Writes scene.json and loads it. */
PRINTF_LIKE(1, 2) scene *scene_of(const char *format, ...);
/* The list of what `run --json` prints. */
json_t *play_scene(const scene *played);
PRINTF_LIKE(1, 2) json_t *events_of(const char *format, ...);

/* Borrowed: the event of this kind with this index, which must exist. */
json_t *nth_event(json_t *events, const char *kind, int index);
int count_events(json_t *events, const char *kind);
const char *text_in(const json_t *object, const char *key);
double number_in(const json_t *object, const char *key);
vec3 vector_of(const json_t *list);
#define vector_in(object, key) vector_of(json_object_get(object, key))

/* What the built command did. The texts last until it is called again. */
typedef struct outcome {
    int status;
    const char *out, *err;
} outcome;

outcome flinch_with(const char *const *arguments);
#define flinch(...) flinch_with((const char *const[]){"flinch", __VA_ARGS__, NULL})
/* Checks that it succeeded, and gives its standard output. */
const char *done(outcome result);
/* Checks the exit status, and that standard error is one line with `words` in it. */
void check_complaint(outcome result, int status, const char *words);
/* The list of the JSON objects in `text`, one a line. */
json_t *json_lines(const char *text);

#endif
