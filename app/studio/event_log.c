#include "studio/event_log.h"

#include "scene/report.h"

static void add_at(event_log *self, double time, log_kind kind, const char *who, const char *text) {
    log_line *line = &self->lines[self->total++ % EVENT_LOG_LINES];
    *line = (log_line){.time = time, .kind = kind};
    error_write(&line->said, FLINCH_OK, "%s%s%s", who ? who : "", who ? ": " : "", text);
    if (self->echo) {
        (void)fprintf(self->echo, "%8.3f s  %s\n", time, line->said.message);
        (void)fflush(self->echo);
    }
}

void event_log_add(event_log *self, log_kind kind, const char *format, ...) {
    report_line line;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(line.text, sizeof line.text, format, values);
    va_end(values);
    add_at(self, self->clock, kind, NULL, line.text);
}

static log_kind kind_of(const runner_event *event) {
    if (event->kind != RUNNER_WORLD)
        return event->kind == RUNNER_PROBE ? LOG_STATE : LOG_PROBLEM;
    switch (event->world->kind) {
    case FLINCH_EVENT_MONTAGE:
        return LOG_MONTAGE;
    case FLINCH_EVENT_HIT:
        return LOG_HIT;
    case FLINCH_EVENT_STATE:
    case FLINCH_EVENT_GET_UP:
    case FLINCH_EVENT_STAGGER_BEGAN:
    case FLINCH_EVENT_STAGGER_ENDED:
    case FLINCH_EVENT_IMPACT:
    case FLINCH_EVENT_GRAB_BROKE:
        return LOG_STATE;
    default:
        return LOG_PROBLEM;
    }
}

void event_log_hear(void *user, runner *from, const runner_event *event) {
    event_log *self = user;
    const scene *played = runner_scene(from);
    bool named = played->character_count > 1 && event->character != FLINCH_NONE;
    add_at(self, self->clock + event->time - runner_time(from), kind_of(event),
           named ? played->characters[event->character].name : NULL, report_text(from, event).text);
}

int32_t event_log_count(const event_log *self) {
    return self->total < EVENT_LOG_LINES ? (int32_t)self->total : EVENT_LOG_LINES;
}

const log_line *event_log_line(const event_log *self, int32_t line) {
    return &self->lines[(self->total - event_log_count(self) + line) % EVENT_LOG_LINES];
}
