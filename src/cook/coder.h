/* One walk over a character's structs both writes a cooked file and reads it. docs/cooking.md has the format.
 */
#ifndef FLINCH_COOK_CODER_H
#define FLINCH_COOK_CODER_H

#include "base/error.h"
#include "base/memory.h"
#include "flinch/cook.h"

/* The counts that arrays are sized by, and that indices are checked against. */
typedef enum cook_total {
    NO_TOTAL,
    ALL_JOINTS,
    ALL_BONES,
    ALL_VERTICES,
    ALL_TRIANGLES,
    ALL_IMAGES,
    ALL_MODEL_CLIPS,
    ALL_CLIPS, /* the rig's */
    ALL_BODIES,
    ALL_CHAINS,
    ALL_LEGS, /* a creature's */
    ALL_SPRINGS,
    ALL_OUTLINE_POINTS,
    ALL_MONTAGES,
    ALL_REGIONS,
    TOTAL_KINDS
} cook_total;

/* While it writes, it changes nothing that it walks. After a failure every step does nothing. */
typedef struct coder {
    bool reading;
    bool with_derived; /* for tests: writes the DERIVED fields too, to show that loading derives them */
    const unsigned char *in;
    unsigned char *out; /* zeroed; NULL only measures */
    size_t at, size;
    int32_t totals[TOTAL_KINDS];
    flinch_model *model;
    flinch_error error;

    /* Only in reading. */
    arena *memory;
    char *spare; /* the rest of the arena's newest block */
    size_t spare_size;
    flinch_simd simd;
} coder;

typedef struct cook_table cook_table;

static inline bool is_sound(const coder *self) {
    return self->error.status == FLINCH_OK;
}

/* Unless `holds`, fails the file because of `what`. Says whether all is still well. */
bool flinch_cook_require(coder *self, bool holds, const char *what);
/* The same for a call that was given `&self->error`. */
bool flinch_cook_accept(coder *self, flinch_status status);
/* Zeroed memory for the model's lifetime. NULL after any failure. */
void *flinch_cook_new(coder *self, size_t count, size_t item_size);

/* Each writes what it is given, or reads into it. */
void flinch_cook_bytes(coder *self, void *bytes, size_t size);
void flinch_cook_text(coder *self, const char **text);
void flinch_cook_struct(coder *self, const cook_table *table, void *owner);
/* Items that are used where they lie in the file. Writing gives `items` back; a failure gives NULL. */
const void *flinch_cook_block(coder *self, const void *items, uint64_t count, size_t item_size);

/* values.c. Integers are signed, and `width` bytes each. A NaN is within nothing. */
bool flinch_floats_within(const float *values, size_t count, float low, float high);
bool flinch_doubles_within(const double *values, size_t count, double low, double high);
bool flinch_integers_within(const void *values, size_t count, size_t width, int32_t low, int32_t high);
bool flinch_rotations_are_unit(const flinch_quat *rotations, size_t count);

#endif
