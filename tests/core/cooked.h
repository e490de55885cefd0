/* Cooked characters, for the tests and the fuzzer. */
#ifndef FLINCH_TESTS_COOKED_H
#define FLINCH_TESTS_COOKED_H

#include "flinch/flinch.h"

#define COOKED_FIXTURE FLINCH_SOURCE_DIR "/tests/core/cooked_version_1.flinch"

/* For free(). */
typedef struct cooked_file {
    unsigned char *bytes;
    size_t size;
} cooked_file;

/* A flinch_cook_output for a cooked_file. */
bool cooked_keep(void *file, const void *bytes, size_t size);
/* No bytes if it cannot be read. */
cooked_file cooked_read(const char *path);
/* Makes its header's size and checksum right again. */
void cooked_seal(cooked_file file);

/* Puts a character of the model through all that reads its data: clips, montages, morphs, hits, dents, casts,
 * a fall and a get-up. Gives a hash of all that it showed, or 0 if some of that was not finite, or no
 * character could be made. `physics` may be NULL. */
uint64_t cooked_play(const flinch_model *model, const flinch_rig *rig, const flinch_physics *physics);

#endif
