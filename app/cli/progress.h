/* A line that shows how far long work has come. It appears only on a terminal, and only after a moment. */
#ifndef FLINCH_APP_PROGRESS_H
#define FLINCH_APP_PROGRESS_H

#include <stdbool.h>

typedef struct progress {
    const char *label;
    bool wanted, shown;
    double started, next; /* seconds */
} progress;

progress progress_start(const char *label);
/* `done` is 0 to 1. Cheap enough for every frame. */
void progress_show(progress *line, double done);
/* Call before printing anything else, and at the end. */
void progress_clear(progress *line);

#endif
