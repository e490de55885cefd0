/* Makes the rig for a changed profile and plays a take again with it, on another thread, so that the
 * window goes on while a slider is dragged. */
#ifndef FLINCH_APP_STUDIO_REBUILD_H
#define FLINCH_APP_STUDIO_REBUILD_H

#include "studio/take.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rebuild rebuild;

typedef struct rebuild_result {
    flinch_error error; /* its status is FLINCH_OK if the rest is filled in */
    take *replayed;     /* the caller's to destroy */
    int64_t skipped;    /* frames of the old take's quiet end that were left out */
} rebuild_result;

/* Copies what it needs from the text and the take, and borrows the model and the source's scene. */
flinch_status rebuild_start(const flinch_model *model, const char *profile_text, const take *old,
                            const char *physics, rebuild **made, flinch_error *error);
/* The same for a rig that is made already: plays `plan`, which it takes over, up to a frame. */
flinch_status rebuild_start_take(script plan, tuned_rig *tuned, int64_t until, const char *physics,
                                 rebuild **made, flinch_error *error);
/* `frame` is where the old take has got to, which the new one should reach too. */
bool rebuild_ready(rebuild *self, int64_t frame);
/* Waits for it, and frees it. */
rebuild_result rebuild_finish(rebuild *self);
/* The same, for one whose result is not wanted. NULL is allowed. */
void rebuild_cancel(rebuild *self);

/* How many frames the first character's base clip takes to loop; at least 1. */
int64_t take_loop_frames(const take *of);

#ifdef __cplusplus
}
#endif
#endif
