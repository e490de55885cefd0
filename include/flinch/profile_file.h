/* Profiles as JSON. Link flinch::io. */
#ifndef FLINCH_PROFILE_FILE_H
#define FLINCH_PROFILE_FILE_H

#include "flinch/io.h"
#include "flinch/profile.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The version that is written. Every earlier one is read. */
#define FLINCH_PROFILE_VERSION 1
#define FLINCH_MAX_PROFILE_BYTES (16 << 20)

typedef enum flinch_profile_detail {
    FLINCH_PROFILE_SPARSE = 0, /**< leaves out each value that equals its default */
    FLINCH_PROFILE_FULL = 1    /**< writes them all, for a person to edit */
} flinch_profile_detail;

/** Reads a profile from disk or from memory. An error names the file, the key or line, and the cause. Names
 * of joints and clips are checked later, by flinch_rig_create. `allocator` may be NULL; jansson uses its own
 * while the call lasts. */
FLINCH_API flinch_status flinch_profile_load(const flinch_file *file, const flinch_allocator *allocator,
                                             flinch_profile **profile, flinch_error *error);
/** Frees a profile from flinch_profile_load, with all that it pointed to when it was read. */
FLINCH_API void flinch_profile_destroy(flinch_profile *profile);

/** Writes the whole file or nothing. It loads as an equal profile; one that would not is refused. */
FLINCH_API flinch_status flinch_profile_save(const flinch_profile *profile, flinch_profile_detail detail,
                                             const char *path, flinch_error *error);
/** The same, as a string for flinch_profile_text_free. */
FLINCH_API flinch_status flinch_profile_text(const flinch_profile *profile, flinch_profile_detail detail,
                                             char **text, flinch_error *error);
/** The JSON Schema of what flinch_profile_load reads, as a string for flinch_profile_text_free. */
FLINCH_API flinch_status flinch_profile_schema(char **text, flinch_error *error);
FLINCH_API void flinch_profile_text_free(char *text);

#ifdef __cplusplus
}
#endif
#endif
