/* The pool's and the engine's slots in a world's saved state. */
#ifndef FLINCH_SNAPSHOT_ROLLBACK_SLOTS_H
#define FLINCH_SNAPSHOT_ROLLBACK_SLOTS_H

#include "character/world.h"

typedef struct writer {
    unsigned char *bytes; /* NULL only measures */
    size_t size;
} writer;

typedef const unsigned char *cursor;

static inline void put(writer *out, const void *data, size_t size) {
    if (out->bytes)
        memcpy(out->bytes + out->size, data, size);
    out->size += size;
}

static inline void take(cursor *at, void *data, size_t size) {
    memcpy(data, *at, size);
    *at += size;
}

static inline bool back_end_saves(const flinch_world *world) {
    return world->physics.save && world->physics.restore;
}

void flinch_rollback_put_slots(writer *out, const flinch_world *world);
/* Whether the world has ever had as many slots as those saved at `at`, as it has if they are its own. */
bool flinch_rollback_slots_fit(const flinch_world *world, cursor at);
/* Takes the engine back to the saved slots and to its own `state`. A failure leaves the world as it was. */
flinch_status flinch_rollback_engine(flinch_world *world, cursor at, const void *state, size_t size);
/* After that, and once the characters are back. */
void flinch_rollback_take_slots(flinch_world *world, cursor *at);

#endif
