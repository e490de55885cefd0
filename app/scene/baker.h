/* Records one character of a scene as it plays, and writes it as a GLB with one clip. The clip is relative to
 * the position and heading that the scene gives the character. */
#ifndef FLINCH_APP_BAKER_H
#define FLINCH_APP_BAKER_H

#include "scene/runner.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct baker baker;

typedef struct baker_def {
    const scene *played; /* borrowed, as is the path */
    const char *path;
    int32_t character;
    double from, to; /* on the scene's clock; `to` is cut to its duration */
} baker_def;

/* Refuses at once a clip that would be over the limit. */
flinch_status baker_create(const baker_def *def, baker **made, flinch_error *error);
void baker_destroy(baker *self);

/* Call it at time 0 and after each frame. */
flinch_status baker_watch(baker *self, const runner *run, flinch_error *error);
/* Writes the whole file or nothing. */
flinch_status baker_write(baker *self, flinch_error *error);

#ifdef __cplusplus
}
#endif
#endif
