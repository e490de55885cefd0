/* The newest lines of what has happened in the studio. */
#ifndef FLINCH_APP_STUDIO_EVENT_LOG_H
#define FLINCH_APP_STUDIO_EVENT_LOG_H

#include "base/error.h"
#include "scene/runner.h"

#ifdef __cplusplus
extern "C" {
#endif

#define EVENT_LOG_LINES 512

typedef enum log_kind {
    LOG_MONTAGE,
    LOG_STATE,
    LOG_HIT,
    LOG_FILE,
    LOG_PROBLEM
} log_kind;

typedef struct log_line {
    double time;
    log_kind kind;
    flinch_error said;
} log_line;

/* Start it as zeros. */
typedef struct event_log {
    log_line lines[EVENT_LOG_LINES];
    int64_t total;
    double clock; /* the seconds that have been played, which going back does not lessen */
    FILE *echo;   /* or NULL */
} event_log;

PRINTF_LIKE(3, 4) void event_log_add(event_log *self, log_kind kind, const char *format, ...);
/* A take's listener, whose `user` is the log. The clock stands at the end of the event's frame. */
void event_log_hear(void *user, runner *from, const runner_event *event);

int32_t event_log_count(const event_log *self);
/* 0 is the oldest. */
const log_line *event_log_line(const event_log *self, int32_t line);

#ifdef __cplusplus
}
#endif
#endif
