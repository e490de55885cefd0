/* A cooked file's header, which the model's fields follow. */
#ifndef FLINCH_COOK_FILE_H
#define FLINCH_COOK_FILE_H

#include "cook/coder.h"

/* As PNG's does, it shows a file that was copied as text. */
#define COOKED_MAGIC "\211FLINCH\n"
/* The whole file is a multiple of this. */
#define COOKED_UNIT 32

typedef struct cooked_header {
    char magic[8];
    uint32_t version;
    uint32_t size;     /* of the whole file */
    uint64_t checksum; /* of all that follows the header */
    uint64_t zero;
} cooked_header;

_Static_assert(sizeof(cooked_header) == COOKED_UNIT, "the header has no padding");

/* Of a whole file of `size` bytes, which lies on a multiple of 8. */
uint64_t flinch_cooked_checksum(const void *file, size_t size);

/* Writes the model, which has its rig, into memory from `allocator`. */
flinch_status flinch_cooked_write(const flinch_model *model, bool with_derived,
                                  const flinch_allocator *allocator, void **bytes, size_t *size,
                                  flinch_error *error);

#endif
