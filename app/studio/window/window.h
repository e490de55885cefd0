/* The studio's window. */
#ifndef FLINCH_APP_STUDIO_WINDOW_H
#define FLINCH_APP_STUDIO_WINDOW_H

#include "studio/studio.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct window_def {
    studio_def opened;
    int32_t width, height; /* before scaling; 0 chooses */
    float scale;           /* of text and controls; 0 follows the display */
    FILE *timings;         /* gets a summary of the frames' times at the end, or is NULL */
} window_def;

/* Returns when the window is closed. */
flinch_status window_run(const window_def *def, flinch_error *error);

#ifdef __cplusplus
}
#endif
#endif
