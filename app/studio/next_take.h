/* The take that the next action will start, made ready on another thread so that a click costs little. */
#ifndef FLINCH_APP_STUDIO_NEXT_TAKE_H
#define FLINCH_APP_STUDIO_NEXT_TAKE_H

#include "studio/rebuild.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Start it as zeros. */
typedef struct next_take {
    rebuild *job;
    take *ready;
} next_take;

/* Call it now and then while `playing` is settled. */
void next_take_prepare(next_take *self, const take *playing, tuned_rig *tuned, const char *physics);
/* The take that carries on from `playing`: the one that is ready if it still fits, else a new one. */
flinch_status next_take_start(next_take *self, const take *playing, tuned_rig *tuned, const char *physics,
                              take **made, flinch_error *error);
/* Call it before the stage or its models change. */
void next_take_discard(next_take *self);

#ifdef __cplusplus
}
#endif
#endif
