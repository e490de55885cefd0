/* Finds what a misspelt name meant. Header-only, so that every target can use it. */
#ifndef FLINCH_BASE_SPELLING_H
#define FLINCH_BASE_SPELLING_H

#include "base/maths.h"

#define SPELLING_MAX_LENGTH 96

/* Start it as `{.wanted = name}`, offer it each known name, and read `nearest`: NULL if none was offered. */
typedef struct spelling {
    const char *wanted;
    const char *nearest;
    int32_t distance;
} spelling;

static inline int spelling_fold(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static inline int32_t spelling_distance(const char *a, const char *b) {
    int32_t row[SPELLING_MAX_LENGTH + 1] = {0};
    int32_t width = 0;
    for (; width < SPELLING_MAX_LENGTH && b[width]; width++)
        row[width + 1] = width + 1;
    for (int32_t i = 0; i < SPELLING_MAX_LENGTH && a[i]; i++) {
        int32_t diagonal = row[0]++;
        for (int32_t j = 0; j < width; j++) {
            int32_t replaced = diagonal + (spelling_fold(a[i]) != spelling_fold(b[j]));
            diagonal = row[j + 1];
            row[j + 1] = min_i(replaced, min_i(row[j], diagonal) + 1);
        }
    }
    return row[width];
}

static inline void spelling_offer(spelling *search, const char *name) {
    int32_t distance = spelling_distance(search->wanted, name);
    if (!search->nearest || distance < search->distance) {
        search->nearest = name;
        search->distance = distance;
    }
}

#endif
