/* The take that the next action will start, made ready on another thread so that a click costs little. */
#ifndef FLINCH_APP_STUDIO_UNDERSTUDY_H
#define FLINCH_APP_STUDIO_UNDERSTUDY_H

#include "studio/rebuild.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Start it as zeros. */
typedef struct understudy {
    rebuild *job;
    take *ready;
} understudy;

/* Call it now and then while `playing` is settled. */
void understudy_rehearse(understudy *self, const take *playing, tuned_rig *tuned, const char *physics);
/* The take that carries on from `playing`: the one that is ready if it still fits, else a new one. */
flinch_status understudy_step_in(understudy *self, const take *playing, tuned_rig *tuned, const char *physics,
                                 take **made, flinch_error *error);
/* Call it before the stage or its models change. */
void understudy_dismiss(understudy *self);

#ifdef __cplusplus
}
#endif
#endif
