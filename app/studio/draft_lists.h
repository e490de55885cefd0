/* What the files of a montage's draft share. */
#ifndef FLINCH_APP_STUDIO_DRAFT_LISTS_H
#define FLINCH_APP_STUDIO_DRAFT_LISTS_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#define LEAST_SPAN 0.01

static inline double clamp(double x, double low, double high) {
    return fmax(low, fmin(x, high));
}

static inline void remove_item(void *items, int32_t *count, int32_t at, size_t size) {
    char *gap = (char *)items + (size_t)at * size;
    memmove(gap, gap + size, (size_t)(--*count - at) * size);
}

#endif
