/* A runner's events, as lines of JSON for scripts and as text for people. */
#ifndef FLINCH_APP_REPORT_H
#define FLINCH_APP_REPORT_H

#include "scene/runner.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each writes one line, and returns false if it could not. */
bool report_json(FILE *stream, runner *run, const runner_event *event);
bool report_frame_json(FILE *stream, runner *run, int32_t character);

typedef struct report_line {
    char text[508];
} report_line;

/* What happened, without the time or the character: "hit on spine_03: knock-down". */
report_line report_text(runner *run, const runner_event *event);
/* The character's state and place. */
report_line report_frame_text(runner *run, int32_t character);
/* Writes the time, the character's name if there are several, and `line`. */
void report_print(FILE *stream, runner *run, double time, int32_t character, const report_line *line);

#ifdef __cplusplus
}
#endif
#endif
