/* Draws a montage in the terminal: once along its own timeline, and once in real time. */
#include "base/maths.h"
#include "base/memory.h"
#include "cli/montage.h"

#define COLUMNS DRY_RUN_WEIGHTS
#define LABEL_COLUMNS 14
#define CELL_BYTES 5 /* one UTF-8 character, and its end */

/* One line of a chart, whose columns run from 0 to `span` seconds. */
typedef struct row {
    double span;
    char cells[COLUMNS][CELL_BYTES];
} row;

/* Writes as many characters as fit before column `end`. */
static void write_text(row *line, int32_t column, int32_t end, const char *text) {
    for (; *text && column < end; column++) {
        char *cell = memset(line->cells[column], 0, CELL_BYTES);
        for (int32_t i = 0; i == 0 || (i < CELL_BYTES - 1 && (*text & 0xc0) == 0x80); i++)
            cell[i] = *text++;
    }
}

static int32_t column_of(const row *line, double time) {
    return line->span > 0 ? (int32_t)lround(fmin(time / line->span, 1) * (COLUMNS - 1)) : 0;
}

static void put(row *line, int32_t column, const char *mark) {
    write_text(line, column, column + 1, mark);
}

static void fill(row *line, double from, double to, const char *first, const char *between,
                 const char *last) {
    int32_t start = column_of(line, from), end = column_of(line, to);
    for (int32_t column = start; column < end; column++)
        put(line, column, between);
    put(line, end, last);
    put(line, start, first);
}

static void box(row *line, double from, double to, const char *name) {
    fill(line, from, to, "|", "-", "|");
    write_text(line, column_of(line, from) + 1, column_of(line, to), name);
}

static void join(const row *line, int32_t count, char *text) {
    for (int32_t column = 0; column < count; column++)
        text = stpcpy(text, *line->cells[column] ? line->cells[column] : " ");
    *text = 0;
}

static void print_row(const char *label, const row *line) {
    row heading = {0};
    char left[LABEL_COLUMNS * CELL_BYTES], right[COLUMNS * CELL_BYTES];
    int32_t used = COLUMNS;
    while (used > 0 && !*line->cells[used - 1])
        used--;
    write_text(&heading, 0, LABEL_COLUMNS - 1, label);
    join(&heading, LABEL_COLUMNS, left);
    join(line, used, right);
    if (used > 0)
        cli_say("  %s%s", left, right);
}

/* Ticks fall on round numbers, at least eight columns apart. */
static void draw_ruler(double span) {
    row numbers = {.span = span};
    double least = span * 8 / (COLUMNS - 1), step = pow(10, floor(log10(least)));
    step *= step >= least ? 1 : 2 * step >= least ? 2 : 5 * step >= least ? 5 : 10;
    for (int32_t tick = 0; span > 0 && tick * step <= span; tick++) {
        char text[32];
        int32_t column = column_of(&numbers, tick * step);
        if (column + snprintf(text, sizeof text, "%g", tick * step) <= COLUMNS)
            write_text(&numbers, column, COLUMNS, text);
    }
    print_row("seconds", &numbers);
}

static void draw_segments(const dry_run *played) {
    row line = {.span = played->timing.length};
    double start = 0;
    for (int32_t i = 0; i < played->montage->segment_count; i++) {
        const flinch_segment_def *segment = &played->montage->segments[i];
        double end = start + (segment->end - segment->start) * segment->loops / segment->rate;
        char name[COLUMNS * CELL_BYTES];
        (void)snprintf(name, sizeof name, segment->loops > 1 ? "%.200s x%d" : "%.200s", segment->clip,
                       segment->loops);
        box(&line, start, end, name);
        start = end;
    }
    print_row("segments", &line);
}

static void draw_sections(const dry_run *played) {
    row names = {.span = played->timing.length}, links = names;
    for (int32_t i = 0; i < played->montage->section_count; i++) {
        const flinch_section_def *section = &played->montage->sections[i];
        double end = dry_run_section_end(played, i);
        char link[COLUMNS * CELL_BYTES];
        bool loops = !section->ends && strcmp(section->next, section->name) == 0;
        (void)snprintf(link, sizeof link,
                       section->ends ? "(ends)"
                       : loops       ? "(loops)"
                                     : "> %.200s",
                       section->next);
        box(&names, section->start, end, section->name);
        write_text(&links, column_of(&links, section->start) + 1, column_of(&links, end), link);
    }
    print_row("sections", &names);
    print_row("links", &links);
}

static const char *point_mark(const flinch_notify_def *notify) {
    return notify->branching ? "!" : "*";
}

static row authored_notifies(const dry_run *played, const char *name) {
    row line = {.span = played->timing.length};
    for (int32_t i = 0; i < played->montage->notify_count; i++) {
        const flinch_notify_def *notify = &played->montage->notifies[i];
        if (strcmp(notify->name, name) != 0)
            continue;
        if (notify->duration > 0)
            fill(&line, notify->time, notify->time + notify->duration, "[", "=", "]");
        else
            put(&line, column_of(&line, notify->time), point_mark(notify));
    }
    return line;
}

/* The time of the first event of a kind after event `after`; `index` may be FLINCH_NONE for any. */
static double time_of_next(const dry_run *played, int32_t after, flinch_montage_event_kind kind,
                           int32_t index) {
    for (int32_t i = after + 1; i < played->event_count; i++)
        if (played->events[i].kind == kind && (index == FLINCH_NONE || played->events[i].index == index))
            return played->events[i].time;
    return played->span;
}

static row played_notifies(const dry_run *played, const char *name) {
    row line = {.span = played->span};
    for (int32_t i = 0; i < played->event_count; i++) {
        const flinch_montage_event *event = &played->events[i];
        if (!event->name || strcmp(event->name, name) != 0)
            continue;
        if (event->kind == FLINCH_MONTAGE_NOTIFY_BEGIN)
            fill(&line, event->time, time_of_next(played, i, FLINCH_MONTAGE_NOTIFY_END, event->index), "[",
                 "=", "]");
        if (event->kind == FLINCH_MONTAGE_NOTIFY)
            put(&line, column_of(&line, event->time), point_mark(&played->montage->notifies[event->index]));
    }
    return line;
}

/* Notifies of one name share a row. */
static void draw_notifies(const dry_run *played, row (*row_of)(const dry_run *, const char *)) {
    const flinch_notify_def *notifies = played->montage->notifies;
    for (int32_t i = 0; i < played->montage->notify_count; i++) {
        int32_t first = 0;
        while (strcmp(notifies[first].name, notifies[i].name) != 0)
            first++;
        if (first < i)
            continue;
        row line = row_of(played, notifies[i].name);
        print_row(notifies[i].name, &line);
    }
}

static void draw_route(const dry_run *played) {
    row line = {.span = played->span};
    for (int32_t i = 0; i < played->event_count; i++)
        if (played->events[i].kind == FLINCH_MONTAGE_SECTION)
            box(&line, played->events[i].time, time_of_next(played, i, FLINCH_MONTAGE_SECTION, FLINCH_NONE),
                played->events[i].name);
    if (played->timing.ends_in == FLINCH_NEVER)
        put(&line, COLUMNS - 1, ">");
    print_row("sections", &line);
}

static void draw_weight(const dry_run *played) {
    static const char *const bars[] = {"_", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    row line = {.span = played->span};
    for (int32_t column = 0; column < COLUMNS; column++)
        put(&line, column, bars[lroundf(played->weights[column] * (float)(COUNT_OF(bars) - 1))]);
    print_row("weight", &line);
}

void montage_draw(const dry_run *played) {
    const flinch_montage_def *montage = played->montage;
    cli_say("\"%s\" in slot \"%s\": blends in over %g s (%s) and out over %g s (%s)", montage->name,
            montage->slot, montage->blend_in, flinch_blend_curve_name(montage->blend_in_curve),
            montage->blend_out, flinch_blend_curve_name(montage->blend_out_curve));
    puts("\nAs authored");
    draw_ruler(played->timing.length);
    draw_segments(played);
    draw_sections(played);
    draw_notifies(played, authored_notifies);
    putchar('\n');
    cli_say("As played at rate %g from \"%s\"", played->play.rate,
            montage->sections[played->first_section].name);
    draw_ruler(played->span);
    draw_route(played);
    draw_notifies(played, played_notifies);
    draw_weight(played);
}
