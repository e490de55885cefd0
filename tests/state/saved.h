/* Saved bytes on the heap, at their exact size, so that a sanitizer sees any read past them. */
#ifndef FLINCH_TESTS_SAVED_H
#define FLINCH_TESTS_SAVED_H

#include "world/stage.h"

typedef struct saved {
    unsigned char *bytes; /* for free */
    size_t size;
} saved;

saved save_world(flinch_world *world);
saved save_character(flinch_world *world, flinch_character_id id);
/* The first `size` bytes, padded with zeros. */
saved saved_copy(saved source, size_t size);
/* Fails unless the world is, to the byte, as it was saved. */
void check_unchanged(flinch_world *world, saved before);

#endif
