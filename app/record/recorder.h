/* Films a scene as it plays, with a camera that follows and captions from its events. */
#ifndef FLINCH_APP_RECORDER_H
#define FLINCH_APP_RECORDER_H

#include "record/film.h"

#ifdef __cplusplus
extern "C" {
#endif

#define RECORDER_MAX_GIF_SECONDS 60

typedef struct recorder recorder;

typedef struct recorder_def {
    film_def film;
    double from, to;  /* on the scene's clock; `to` is cut to its duration */
    double slowness;  /* how many times slower the animated picture plays */
    float yaw, pitch; /* yaw is from the front of the character, toward its left */
    float zoom;
    const char *character; /* NULL frames them all */
    const char *focus;     /* a joint or role for a close-up, or NULL */
} recorder_def;

recorder_def recorder_default_def(const scene *shown);
flinch_status recorder_create(const recorder_def *def, recorder **made, flinch_error *error);
void recorder_destroy(recorder *self);

void recorder_hear(recorder *self, runner *run, const runner_event *event);
/* Call it at time 0 and after each frame. */
flinch_status recorder_watch(recorder *self, const runner *run, flinch_error *error);
flinch_status recorder_write(recorder *self, flinch_error *error);

#ifdef __cplusplus
}
#endif
#endif
