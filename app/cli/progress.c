#include "cli/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

progress progress_start(const char *label) {
    double time = now();
    return (progress){.label = label, .wanted = isatty(STDERR_FILENO), .started = time, .next = time + 0.5};
}

void progress_show(progress *line, double done) {
    if (!line->wanted || now() < line->next || done <= 0)
        return;
    double time = now();
    (void)fflush(stdout);
    (void)fprintf(stderr, "\r%s: %.0f%%, about %.0f s left\033[K", line->label, 100 * done,
                  (time - line->started) * (1 - done) / done);
    line->shown = true;
    line->next = time + 0.1;
}

void progress_clear(progress *line) {
    if (line->shown)
        (void)fputs("\r\033[K", stderr);
    line->shown = false;
}
