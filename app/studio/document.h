/* The profile being edited, with its undo history. Each version is kept as the text that would be saved. */
#ifndef FLINCH_APP_STUDIO_DOCUMENT_H
#define FLINCH_APP_STUDIO_DOCUMENT_H

#include "flinch/profile.h"

#ifdef __cplusplus
extern "C" {
#endif

#define DOCUMENT_MAX_VERSIONS 256

typedef struct document_version {
    char *text;
    char label[96]; /* the change that made it */
} document_version;

/* Start it as zeros. */
typedef struct document {
    flinch_profile *profile; /* the present version; any change frees it */
    document_version versions[DOCUMENT_MAX_VERSIONS];
    int32_t count, present;
    char *saved;       /* the text that the file stands for */
    uint64_t revision; /* grows with each change, undo and redo */
    bool in_gesture;
} document;

/* Makes `profile`, or with NULL an empty one, the only version, and counts it as saved. */
flinch_status document_reset(document *self, const flinch_profile *profile, flinch_error *error);
void document_free(document *self);

/* Copies `profile` as the next version. Changes with one label, such as a slider's, are one step until
 * document_end_gesture. */
flinch_status document_commit(document *self, const flinch_profile *profile, const char *label,
                              flinch_error *error);
void document_end_gesture(document *self);

/* The label of the step that a `direction` of -1 would undo, or of 1 redo; NULL if there is none. */
const char *document_step_label(const document *self, int32_t direction);
flinch_status document_step(document *self, int32_t direction, flinch_error *error);

const char *document_text(const document *self);
bool document_unsaved(const document *self);
flinch_status document_mark_saved(document *self, flinch_error *error);

flinch_status profile_from_text(const char *text, flinch_profile **profile, flinch_error *error);

#ifdef __cplusplus
}
#endif
#endif
