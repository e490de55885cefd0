#include "studio/montage_draft.h"

#include "base/maths.h"
#include "studio/draft_lists.h"

#include <stdio.h>
#include <string.h>

static int32_t copy_list(void *into, const void *from, int32_t count, int32_t most, size_t size) {
    if (count > 0)
        memcpy(into, from, (size_t)min_i(count, most) * size);
    return min_i(count, most);
}

void draft_open(montage_draft *self, const flinch_rig *rig, const flinch_montage_def *from) {
    flinch_montage_def *def = &self->def;
    *def = *from;
    self->rig = rig;
    def->segments = self->segments;
    def->sections = self->sections;
    def->notifies = self->notifies;
    def->segment_count = copy_list(self->segments, from->segments, from->segment_count, FLINCH_MAX_SEGMENTS,
                                   sizeof *self->segments);
    def->section_count = copy_list(self->sections, from->sections, from->section_count, FLINCH_MAX_SECTIONS,
                                   sizeof *self->sections);
    def->notify_count = copy_list(self->notifies, from->notifies, from->notify_count, FLINCH_MAX_NOTIFIES,
                                  sizeof *self->notifies);
    def->warps = self->warps;
    def->curves = self->curves;
    def->warp_count =
        copy_list(self->warps, from->warps, from->warp_count, FLINCH_MAX_WARPS, sizeof *self->warps);
    def->curve_count =
        copy_list(self->curves, from->curves, from->curve_count, FLINCH_MAX_CURVES, sizeof *self->curves);
    if (!def->section_count)
        self->sections[def->section_count++] = (flinch_section_def){.name = "default"};
}

double draft_clip_duration(const montage_draft *self, int32_t segment) {
    int32_t clip = flinch_rig_find_clip(self->rig, self->segments[segment].clip);
    return clip == FLINCH_NONE ? 0 : (double)flinch_clip_duration(flinch_rig_data(self->rig)->clips[clip]);
}

double draft_segment_end(const montage_draft *self, int32_t segment) {
    return self->segments[segment].end < 0 ? draft_clip_duration(self, segment) : self->segments[segment].end;
}

double draft_segment_position(const montage_draft *self, int32_t segment) {
    double position = 0;
    for (int32_t i = 0; i < segment; i++)
        position += (draft_segment_end(self, i) - self->segments[i].start) * self->segments[i].loops /
                    self->segments[i].rate;
    return position;
}

double draft_length(const montage_draft *self) {
    return draft_segment_position(self, self->def.segment_count);
}

static int32_t find_section(const montage_draft *self, const char *name) {
    for (int32_t i = 0; i < self->def.section_count; i++)
        if (strcmp(self->sections[i].name, name) == 0)
            return i;
    return FLINCH_NONE;
}

int32_t draft_next_section(const montage_draft *self, int32_t section) {
    const flinch_section_def *from = &self->sections[section];
    if (from->next)
        return find_section(self, from->next);
    return from->ends || section + 1 == self->def.section_count ? FLINCH_NONE : section + 1;
}

bool draft_add_segment(montage_draft *self, const char *clip) {
    if (self->def.segment_count == FLINCH_MAX_SEGMENTS)
        return false;
    self->segments[self->def.segment_count++] = flinch_default_segment_def(clip);
    return true;
}

double draft_section_end(const montage_draft *self, int32_t section) {
    return section + 1 < self->def.section_count ? self->sections[section + 1].start : draft_length(self);
}

/* It splits a section, and the second half inherits the link, so the montage plays as it did. */
bool draft_add_section(montage_draft *self, double position) {
    int32_t count = self->def.section_count, at = 0;
    while (at + 1 < count && self->sections[at + 1].start <= position)
        at++;
    flinch_section_def *split = &self->sections[at];
    if (count == FLINCH_MAX_SECTIONS || position < split->start + LEAST_SPAN ||
        position > draft_section_end(self, at) - LEAST_SPAN)
        return false;
    int32_t number = count;
    do
        (void)snprintf(self->new_name, sizeof self->new_name, "section_%d", ++number);
    while (find_section(self, self->new_name) != FLINCH_NONE);
    memmove(split + 1, split, sizeof *split * (size_t)(self->def.section_count++ - at));
    split[1].name = self->new_name;
    split[1].start = position;
    *split = (flinch_section_def){.name = split->name, .start = split->start};
    return true;
}

bool draft_add_notify(montage_draft *self, double position) {
    if (self->def.notify_count == FLINCH_MAX_NOTIFIES)
        return false;
    self->notifies[self->def.notify_count] = (flinch_notify_def){.name = "notify"};
    draft_move_notify(self, self->def.notify_count++, position, 0);
    return true;
}

static void relink(montage_draft *self, const char *from, const char *to) {
    for (int32_t i = 0; i < self->def.section_count; i++)
        if (self->sections[i].next && strcmp(self->sections[i].next, from) == 0)
            self->sections[i].next = to;
}

bool draft_rename_section(montage_draft *self, int32_t section, const char *name) {
    if (!*name || find_section(self, name) != FLINCH_NONE)
        return false;
    relink(self, self->sections[section].name, name);
    self->sections[section].name = name;
    return true;
}

void draft_remove_segment(montage_draft *self, int32_t segment) {
    if (self->def.segment_count > 1)
        remove_item(self->segments, &self->def.segment_count, segment, sizeof *self->segments);
}

void draft_remove_section(montage_draft *self, int32_t section) {
    if (self->def.section_count < 2)
        return;
    relink(self, self->sections[section].name, NULL);
    remove_item(self->sections, &self->def.section_count, section, sizeof *self->sections);
    self->sections[0].start = 0;
}

void draft_remove_notify(montage_draft *self, int32_t notify) {
    remove_item(self->notifies, &self->def.notify_count, notify, sizeof *self->notifies);
}

void draft_move_section(montage_draft *self, int32_t section, double position) {
    if (section > 0)
        self->sections[section].start = clamp(position, self->sections[section - 1].start + LEAST_SPAN,
                                              draft_section_end(self, section) - LEAST_SPAN);
}

void draft_move_notify(montage_draft *self, int32_t notify, double position, double duration) {
    flinch_notify_def *moved = &self->notifies[notify];
    double length = draft_length(self);
    bool stretches = duration != moved->duration;
    moved->time = clamp(position, 0, stretches ? length : length - duration);
    moved->duration = clamp(duration, 0, length - moved->time);
}

void draft_trim_segment(montage_draft *self, int32_t segment, double start, double end) {
    flinch_segment_def *trimmed = &self->segments[segment];
    double whole = draft_clip_duration(self, segment);
    end = clamp(end, fmin(trimmed->start + LEAST_SPAN, whole), whole);
    trimmed->start = clamp(start, 0, end - LEAST_SPAN);
    trimmed->end = end < whole ? end : -1;
}
