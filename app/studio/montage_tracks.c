/* A draft's warp windows and curves. Each change keeps them in order. */
#include "studio/draft_lists.h"
#include "studio/montage_draft.h"

#include <stdio.h>

#define NEW_WARP_SPAN 0.3

/* The ends of the stretch that lies before window `at`. */
static double free_from(const montage_draft *self, int32_t at) {
    return at > 0 ? self->warps[at - 1].end : 0;
}

static double free_until(const montage_draft *self, int32_t at) {
    return at < self->def.warp_count ? self->warps[at].start : draft_length(self);
}

bool draft_add_warp(montage_draft *self, double position) {
    int32_t count = self->def.warp_count, at = 0;
    while (at <= count && free_until(self, at) - fmax(position, free_from(self, at)) < LEAST_SPAN)
        at++;
    if (at > count || count == FLINCH_MAX_WARPS)
        return false;
    double start = fmax(position, free_from(self, at));
    flinch_warp_def made = {count ? self->warps[0].name : "target", start,
                            .end = fmin(start + NEW_WARP_SPAN, free_until(self, at))};
    memmove(&self->warps[at + 1], &self->warps[at], sizeof made * (size_t)(self->def.warp_count++ - at));
    self->warps[at] = made;
    return true;
}

void draft_remove_warp(montage_draft *self, int32_t warp) {
    remove_item(self->warps, &self->def.warp_count, warp, sizeof *self->warps);
}

void draft_move_warp(montage_draft *self, int32_t warp, double start, double end) {
    flinch_warp_def *moved = &self->warps[warp];
    moved->start = clamp(start, free_from(self, warp), moved->end - LEAST_SPAN);
    moved->end = fmin(fmax(end, moved->start + LEAST_SPAN), free_until(self, warp + 1));
}

static bool has_curve(const montage_draft *self, const char *name) {
    int32_t at = 0;
    while (at < self->def.curve_count && strcmp(self->curves[at].name, name) != 0)
        at++;
    return at < self->def.curve_count;
}

bool draft_add_curve(montage_draft *self) {
    int32_t number = self->def.curve_count;
    if (number == FLINCH_MAX_CURVES)
        return false;
    do
        (void)snprintf(self->new_name, sizeof self->new_name, "curve_%d", ++number);
    while (has_curve(self, self->new_name));
    self->keys[0] = (flinch_curve_key){0, 0};
    self->keys[1] = (flinch_curve_key){round(draft_length(self) * 100) / 100, 1};
    self->curves[self->def.curve_count++] = (flinch_curve_def){self->new_name, self->keys, .key_count = 2};
    return true;
}

bool draft_rename_curve(montage_draft *self, int32_t curve, const char *name) {
    if (!*name || has_curve(self, name))
        return false;
    self->curves[curve].name = name;
    return true;
}

void draft_remove_curve(montage_draft *self, int32_t curve) {
    remove_item(self->curves, &self->def.curve_count, curve, sizeof *self->curves);
}

static flinch_curve_def *take_keys(montage_draft *self, int32_t curve) {
    flinch_curve_def *taken = &self->curves[curve];
    memmove(self->keys, taken->keys, sizeof *self->keys * (size_t)taken->key_count);
    taken->keys = self->keys;
    return taken;
}

bool draft_add_key(montage_draft *self, int32_t curve, double position) {
    if (self->curves[curve].key_count == FLINCH_MAX_CURVE_KEYS)
        return false;
    flinch_curve_def *changed = take_keys(self, curve);
    position = clamp(position, 0, draft_length(self));
    int32_t at = 0;
    while (at < changed->key_count && self->keys[at].time <= position)
        at++;
    flinch_curve_key before = self->keys[at > 0 ? at - 1 : at],
                     after = self->keys[at < changed->key_count ? at : at - 1];
    double share = after.time > before.time ? (position - before.time) / (after.time - before.time) : 0;
    memmove(&self->keys[at + 1], &self->keys[at], sizeof before * (size_t)(changed->key_count++ - at));
    self->keys[at] = (flinch_curve_key){position, before.value + (after.value - before.value) * (float)share};
    return true;
}

void draft_remove_key(montage_draft *self, int32_t curve, int32_t key) {
    if (self->curves[curve].key_count > 1)
        remove_item(self->keys, &take_keys(self, curve)->key_count, key, sizeof *self->keys);
}

void draft_move_key(montage_draft *self, int32_t curve, int32_t key, double position, float value) {
    const flinch_curve_def *changed = take_keys(self, curve);
    double latest = key + 1 < changed->key_count ? self->keys[key + 1].time
                                                 : fmax(draft_length(self), self->keys[key].time);
    self->keys[key] =
        (flinch_curve_key){clamp(position, key > 0 ? self->keys[key - 1].time : 0, latest), value};
}
