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

/* A character's name; NULL for scenery or a prop. */
const char *report_party(const runner *run, flinch_party party);

typedef enum report_tone {
    REPORT_PLAIN,
    REPORT_DETAIL, /* indented, and faint on a terminal */
    REPORT_BLOW,
    REPORT_TROUBLE
} report_tone;

typedef struct report_line {
    char text[508];
    report_tone tone;
} report_line;

/* What happened, without the time or the character: "hit on spine_03: knock-down". */
report_line report_text(runner *run, const runner_event *event);
/* Whether a person would miss the event, which follows `previous`; that may be all zeros. */
bool report_is_news(runner *run, const flinch_event *event, const flinch_event *previous);
/* `label`, then the character's state and place. */
report_line report_frame_text(runner *run, int32_t character, const char *label);
/* The line above a timeline: who plays, for how long and on what. */
report_line report_title(const scene *played, const char *path, const char *physics);
/* Writes the time, the character's name if there are several, and `line`. A terminal gets colours, unless
 * NO_COLOR is set. */
void report_print(FILE *stream, runner *run, double time, int32_t character, const report_line *line);

#ifdef __cplusplus
}
#endif
#endif
