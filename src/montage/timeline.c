/* Lays a montage out as two tracks, one for each direction, so that playing never asks which way it goes. */
#include "montage/set.h"

/* Sums such as 0.1 + 0.2 miss the boundary that they mean by less than this. */
#define ROUNDING 1e-9

#define BAD(built, error, format, ...)                                                                       \
    FAIL(error, FLINCH_BAD_ASSET, "montage \"%.100s\": " format, (built)->def.name, __VA_ARGS__)

static flinch_status lay_segment(const flinch_montage_set *set, montage *built, flinch_segment_def *def,
                                 segment *laid, flinch_error *error) {
    name_list clips = NAMES_OF(set->def.clip_names, set->def.clip_count);
    laid->clip = flinch_names_find(clips, def->clip);
    built->has_joins |= built->length > 0 || def->loops > 1;
    if (laid->clip == FLINCH_NONE) {
        flinch_names_explain(clips, "clip", def->clip, "montage", built->def.name, FLINCH_UNKNOWN_CLIP,
                             error);
        return FLINCH_UNKNOWN_CLIP;
    }
    double duration = set->def.clip_durations[laid->clip];
    def->end = def->end < 0 ? duration : def->end;
    if (def->end > duration + AUTHORING_SLACK)
        return BAD(built, error, "segment \"%.100s\" ends at %g s, past the clip's end at %g s", def->clip,
                   def->end, duration);
    laid->position = built->length;
    laid->lap = (def->end - def->start) / def->rate;
    if (laid->lap < FLINCH_MIN_SPAN)
        return BAD(built, error, "segment \"%.100s\" has no length: it runs from %g s to %g s", def->clip,
                   def->start, def->end);
    built->length += laid->lap * def->loops;
    if (built->length > FLINCH_MAX_SPAN)
        return BAD(built, error, "it is longer than the limit of %g s", FLINCH_MAX_SPAN);
    return FLINCH_OK;
}

static flinch_status lay_section(montage *built, flinch_section_def *sections, int32_t index,
                                 flinch_error *error) {
    flinch_section_def *section = &sections[index];
    bool last = index + 1 == built->def.section_count;
    double end = last ? built->length : sections[index + 1].start;
    if (index == 0 && section->start != 0)
        return BAD(built, error, "the first section, \"%.100s\", must start at 0", section->name);
    if (end - section->start < FLINCH_MIN_SPAN - ROUNDING)
        return BAD(built, error, "section \"%.100s\" has no length: it starts at %g s, and %s at %g s",
                   section->name, section->start, last ? "the montage ends" : "the one after it", end);
    if (!section->next && !section->ends && !last)
        section->next = sections[index + 1].name;
    section->ends = !section->next;
    name_list names = NAMES_OF(sections, built->def.section_count);
    int32_t next = flinch_names_find(names, section->next);
    if (section->next && next == FLINCH_NONE) {
        flinch_names_explain(names, "section to link to named", section->next, "montage", built->def.name,
                             FLINCH_UNKNOWN_SECTION, error);
        return FLINCH_UNKNOWN_SECTION;
    }
    built->links[index] = section->ends ? NO_SECTION : (uint8_t)next;
    built->tracks[0].legs[index] = (leg){.entry = section->start, .exit = end};
    built->tracks[1].legs[index] = (leg){.entry = -end, .exit = -section->start};
    return FLINCH_OK;
}

int32_t flinch_timeline_section_at(const montage *played, double position) {
    int32_t section = played->def.section_count - 1;
    while (section > 0 && position < played->tracks[0].legs[section].entry)
        section--;
    return section;
}

static double snap(const montage *built, double position) {
    for (int32_t i = 0; i < built->def.section_count; i++)
        if (fabs(position - built->tracks[0].legs[i].exit) < ROUNDING)
            return built->tracks[0].legs[i].exit;
    return fmin(position, built->length);
}

static void add_mark(montage *built, int32_t *count, mark forward) {
    built->tracks[0].marks[*count] = forward;
    forward.place = -forward.place;
    forward.kind = forward.kind == MARK_OPEN    ? MARK_CLOSE
                   : forward.kind == MARK_CLOSE ? MARK_OPEN
                                                : MARK_POINT;
    built->tracks[1].marks[(*count)++] = forward;
}

static flinch_status lay_notify(montage *built, int32_t index, int32_t *count, flinch_error *error) {
    const flinch_notify_def *def = &built->def.notifies[index];
    if (def->time + def->duration > built->length + AUTHORING_SLACK)
        return BAD(built, error, "notify \"%.100s\" reaches %g s, past the end at %g s", def->name,
                   def->time + def->duration, built->length);
    double begin = snap(built, def->time), end = snap(built, def->time + def->duration);
    mark made = {
        begin,         MARK_POINT, index, built->state_count, flinch_timeline_section_at(built, begin),
        def->branching};
    if (def->duration > 0) {
        if (end <= begin)
            return BAD(built, error, "notify state \"%.100s\" has no length", def->name);
        if (built->state_count == FLINCH_MAX_NOTIFY_STATES)
            return FAIL(error, FLINCH_OVER_LIMIT, "montage \"%.100s\": more than %d notify states",
                        built->def.name, FLINCH_MAX_NOTIFY_STATES);
        built->states[built->state_count++] = (notify_state){begin, end, index};
        made.kind = MARK_OPEN;
        add_mark(built, count, made);
        made.kind = MARK_CLOSE;
        made.place = end;
        made.section = flinch_timeline_section_at(built, nextafter(end, 0)); /* the one that ends there */
    }
    add_mark(built, count, made);
    return FLINCH_OK;
}

/* At one place, states end first, and branching points come last, since they may lead the playhead away. */
static int32_t mark_rank(const mark *ranked) {
    return ((ranked->kind != MARK_CLOSE) * 2 + ranked->branching) * FLINCH_MAX_NOTIFIES + ranked->notify;
}

static int compare_marks(const void *left, const void *right) {
    const mark *a = left, *b = right;
    if (a->section != b->section)
        return a->section - b->section;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    return mark_rank(a) - mark_rank(b);
}

static void index_marks(track *way, int32_t count, int32_t section_count) {
    qsort(way->marks, (size_t)count, sizeof *way->marks, compare_marks);
    for (int32_t section = 0, at = 0; section < section_count; section++) {
        way->legs[section].first_mark = at;
        while (at < count && way->marks[at].section == section)
            at++;
        way->legs[section].end_mark = at;
    }
}

flinch_status flinch_timeline_build(flinch_montage_set *set, montage *built, flinch_error *error) {
    static const flinch_section_def whole = {.name = "default"};
    arena *memory = &set->memory;
    flinch_montage_def *def = &built->def;
    if (!def->section_count) {
        def->sections = &whole;
        def->section_count = 1;
    }
    flinch_segment_def *segments = ARENA_COPY(memory, flinch_segment_def, def->segments, def->segment_count);
    flinch_section_def *sections = ARENA_COPY(memory, flinch_section_def, def->sections, def->section_count);
    built->segments = ARENA_NEW(memory, segment, def->segment_count);
    built->links = ARENA_NEW(memory, uint8_t, def->section_count);
    built->states = ARENA_NEW(memory, notify_state, def->notify_count);
    for (int way = 0; way < 2; way++)
        built->tracks[way] = (track){ARENA_NEW(memory, leg, def->section_count),
                                     ARENA_NEW(memory, mark, 2 * def->notify_count)};
    if (memory->failed || !built->tracks[0].legs || !built->tracks[0].marks)
        return FLINCH_OUT_OF_MEMORY;
    def->segments = segments;
    def->sections = sections;
    int32_t mark_count = 0;
    for (int32_t i = 0; i < def->segment_count; i++)
        TRY(lay_segment(set, built, &segments[i], &built->segments[i], error));
    for (int32_t i = 0; i < def->section_count; i++)
        TRY(lay_section(built, sections, i, error));
    for (int32_t i = 0; i < def->notify_count; i++)
        TRY(lay_notify(built, i, &mark_count, error));
    for (int way = 0; way < 2; way++)
        index_marks(&built->tracks[way], mark_count, def->section_count);
    return FLINCH_OK;
}

frame flinch_timeline_frame(const montage *played, double position, double near) {
    int32_t index = played->def.segment_count - 1;
    while (index > 0 && near < played->segments[index].position)
        index--;
    const segment *laid = &played->segments[index];
    const flinch_segment_def *def = &played->def.segments[index];
    double lap = clamp_d(floor((near - laid->position) / laid->lap), 0, def->loops - 1);
    double time = def->start + (position - laid->position - lap * laid->lap) * def->rate;
    return (frame){index, lap, clamp_d(time, def->start, def->end)};
}
