/* The takes that make up the last ten seconds, end to end, and a cursor in them. */
#ifndef FLINCH_APP_STUDIO_HISTORY_H
#define FLINCH_APP_STUDIO_HISTORY_H

#include "studio/take.h"

#ifdef __cplusplus
extern "C" {
#endif

#define HISTORY_MAX_TAKES 16

/* Start it as zeros. */
typedef struct history {
    take *takes[HISTORY_MAX_TAKES];
    int32_t count, current;
    take *old_hit; /* the newest take with a hit that has dropped out, or NULL */
} history;

void history_clear(history *self);
take *history_take(const history *self);
/* Each takes over `next`, and forgets what came after the cursor. It follows the current take, or replaces
 * it. */
void history_push(history *self, take *next);
void history_replace(history *self, take *next);
/* Forgets the takes after the current one. */
void history_cut(history *self);

/* In frames: how far back it reaches, and how far the cursor is from the newest frame. */
int64_t history_length(const history *self);
int64_t history_back(const history *self);
flinch_status history_seek(history *self, int64_t back, flinch_error *error);
/* One frame on: through what was recorded, and then into new time. */
flinch_status history_step(history *self, take_listener listener, flinch_error *error);

/* How far back the last hit of take `index` is, or -1 if it is out of reach. */
int64_t history_hit_back(const history *self, int32_t index);
/* The newest take that has a hit, or NULL. */
take *history_last_hit(const history *self);

#ifdef __cplusplus
}
#endif
#endif
