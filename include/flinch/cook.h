/* Cooked characters: a model with its finished rig, in one block of bytes that the core alone loads. */
#ifndef FLINCH_COOK_H
#define FLINCH_COOK_H

#include "flinch/rig.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The version of the format that is written. */
#define FLINCH_COOKED_VERSION 1
#define FLINCH_MAX_COOKED_BYTES (1 << 30)

/** Is given the whole file, which lasts for the call. False fails the cooking with FLINCH_CANNOT_WRITE. */
typedef bool flinch_cook_output(void *user, const void *bytes, size_t size);

/** Makes the rig that `def` describes, and hands `output` a file of the model, the profile and the rig. */
FLINCH_API flinch_status flinch_cook(const flinch_rig_def *def, flinch_cook_output *output, void *user,
                                     flinch_error *error);

/** Whether the bytes start as a cooked file does. */
FLINCH_API bool flinch_is_cooked(const void *bytes, size_t size);

typedef struct flinch_cooked_def {
    /** BORROWED for the model's lifetime, and never written: the mesh and the clips are used where they lie.
     * They may be a mapped file. Bytes that are not on a multiple of 8 are copied. */
    const void *bytes;
    size_t size;
    bool copy; /**< keeps a copy, so that `bytes` need last only for the call. Default false. */
    flinch_simd simd;
    flinch_allocator allocator;
    uint64_t reserved[4];
} flinch_cooked_def;

FLINCH_API flinch_cooked_def flinch_default_cooked_def(const void *bytes, size_t size);

/** Checks the whole file, and gives its model, whose `rig` is ready for characters. A file that is damaged is
 * refused with FLINCH_BAD_FILE, and one of a later version with FLINCH_UNSUPPORTED. Any thread may call it.
 */
FLINCH_API flinch_status flinch_cooked_load(const flinch_cooked_def *def, flinch_model **model,
                                            flinch_error *error);
/** Frees a model from flinch_cooked_load. Destroy its characters and rigs first. */
FLINCH_API void flinch_cooked_destroy(flinch_model *model);

#ifdef __cplusplus
}
#endif
#endif
