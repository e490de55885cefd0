#include "studio/history.h"

#include "base/error.h"

static int64_t first_frame(const take *of) {
    int64_t first = of->first > of->first_shown ? of->first : of->first_shown;
    return first < of->last ? first : of->last;
}

/* A take's first frame shows what the one before it ended on, so each adds one fewer than it has. */
static int64_t frames_from(const history *self, int32_t first_take) {
    int64_t frames = 0;
    for (int32_t i = first_take; i < self->count; i++)
        frames += self->takes[i]->last - first_frame(self->takes[i]);
    return frames;
}

static bool has_hit(const take *of) {
    return take_outcome(of)->hit_frame >= 0;
}

static void drop_oldest(history *self) {
    take *dropped = self->takes[0];
    if (has_hit(dropped)) {
        take_destroy(self->old_hit);
        self->old_hit = dropped;
    } else {
        take_destroy(dropped);
    }
    self->count--;
    self->current--;
    for (int32_t i = 0; i < self->count; i++)
        self->takes[i] = self->takes[i + 1];
}

void history_clear(history *self) {
    for (int32_t i = 0; i < self->count; i++)
        take_destroy(self->takes[i]);
    take_destroy(self->old_hit);
    *self = (history){0};
}

take *history_take(const history *self) {
    return self->takes[self->current];
}

void history_cut(history *self) {
    while (self->count > self->current + 1)
        take_destroy(self->takes[--self->count]);
}

void history_push(history *self, take *next) {
    history_cut(self);
    if (self->count > 0)
        take_cut(history_take(self));
    if (self->count == HISTORY_MAX_TAKES)
        drop_oldest(self);
    next->first_shown = next->frame;
    self->current = self->count;
    self->takes[self->count++] = next;
}

void history_replace(history *self, take *next) {
    history_cut(self);
    next->first_shown = history_take(self)->first_shown;
    take_destroy(history_take(self));
    self->takes[self->current] = next;
}

int64_t history_length(const history *self) {
    int64_t frames = frames_from(self, 0), most = history_take(self)->capacity - 1;
    return frames < most ? frames : most;
}

int64_t history_back(const history *self) {
    return history_take(self)->last - history_take(self)->frame + frames_from(self, self->current + 1);
}

flinch_status history_seek(history *self, int64_t back, flinch_error *error) {
    back = back < 0 ? 0 : back > history_length(self) ? history_length(self) : back;
    self->current = self->count - 1;
    while (self->current > 0 && back > frames_from(self, self->current))
        self->current--;
    take *found = history_take(self);
    return take_seek(found, found->last - (back - frames_from(self, self->current + 1)), error);
}

flinch_status history_step(history *self, take_listener listener, flinch_error *error) {
    while (history_take(self)->frame == history_take(self)->last && self->current + 1 < self->count) {
        self->current++;
        TRY(take_seek(history_take(self), first_frame(history_take(self)), error));
    }
    TRY(take_step(history_take(self), listener, error));
    while (self->current > 0 && frames_from(self, 1) >= history_take(self)->capacity)
        drop_oldest(self);
    return FLINCH_OK;
}

int64_t history_hit_back(const history *self, int32_t index) {
    const take *of = self->takes[index];
    int64_t frame = take_outcome(of)->hit_frame, back = of->last - frame + frames_from(self, index + 1);
    return frame >= first_frame(of) && back <= history_length(self) ? back : -1;
}

take *history_last_hit(const history *self) {
    for (int32_t i = self->count - 1; i >= 0; i--)
        if (has_hit(self->takes[i]))
            return self->takes[i];
    return self->old_hit;
}
