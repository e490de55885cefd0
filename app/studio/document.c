#include "studio/document.h"

#include "base/error.h"
#include "flinch/profile_file.h"

#include <stdlib.h>
#include <string.h>

flinch_status profile_from_text(const char *text, flinch_profile **profile, flinch_error *error) {
    flinch_file file = {.path = "profile", .bytes = text, .size = strlen(text)};
    return flinch_profile_load(&file, NULL, profile, error);
}

static flinch_status show(document *self, const char *text, flinch_error *error) {
    flinch_profile *read;
    TRY(profile_from_text(text, &read, error));
    flinch_profile_destroy(self->profile);
    self->profile = read;
    self->revision++;
    return FLINCH_OK;
}

static void drop_from(document *self, int32_t first) {
    while (self->count > first)
        flinch_profile_text_free(self->versions[--self->count].text);
}

static void append(document *self, document_version version) {
    if (self->count == DOCUMENT_MAX_VERSIONS) {
        flinch_profile_text_free(self->versions[0].text);
        memmove(self->versions, self->versions + 1, sizeof *self->versions * (size_t)--self->count);
    }
    self->present = self->count;
    self->versions[self->count++] = version;
}

/* Takes the version's text. */
static flinch_status take_version(document *self, document_version version, flinch_error *error) {
    bool same = self->count && strcmp(version.text, document_text(self)) == 0;
    flinch_status status = same ? FLINCH_OK : show(self, version.text, error);
    if (same || status != FLINCH_OK) {
        flinch_profile_text_free(version.text);
        return status;
    }
    bool merges = self->in_gesture && strcmp(self->versions[self->present].label, version.label) == 0;
    drop_from(self, merges ? self->present : self->present + 1);
    append(self, version);
    self->in_gesture = true;
    return FLINCH_OK;
}

flinch_status document_commit(document *self, const flinch_profile *profile, const char *label,
                              flinch_error *error) {
    document_version version = {0};
    (void)snprintf(version.label, sizeof version.label, "%s", label);
    TRY(flinch_profile_text(profile, FLINCH_PROFILE_SPARSE, &version.text, error));
    return take_version(self, version, error);
}

flinch_status document_reset(document *self, const flinch_profile *profile, flinch_error *error) {
    flinch_profile empty = flinch_default_profile();
    TRY(document_commit(self, profile ? profile : &empty, "", error));
    document_version only = self->versions[self->present];
    self->versions[self->present].text = NULL;
    drop_from(self, 0);
    append(self, only);
    return document_mark_saved(self, error);
}

void document_free(document *self) {
    drop_from(self, 0);
    flinch_profile_destroy(self->profile);
    free(self->saved);
}

void document_end_gesture(document *self) {
    self->in_gesture = false;
}

const char *document_step_label(const document *self, int32_t direction) {
    int32_t later = direction < 0 ? self->present : self->present + 1;
    return later > 0 && later < self->count ? self->versions[later].label : NULL;
}

flinch_status document_step(document *self, int32_t direction, flinch_error *error) {
    if (!document_step_label(self, direction))
        return FAIL(error, FLINCH_WRONG_STATE, "there is nothing to %s", direction < 0 ? "undo" : "redo");
    TRY(show(self, self->versions[self->present + direction].text, error));
    self->present += direction;
    document_end_gesture(self);
    return FLINCH_OK;
}

const char *document_text(const document *self) {
    return self->versions[self->present].text;
}

bool document_unsaved(const document *self) {
    return strcmp(document_text(self), self->saved) != 0;
}

flinch_status document_mark_saved(document *self, flinch_error *error) {
    char *copy = strdup(document_text(self));
    if (!copy)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory");
    free(self->saved);
    self->saved = copy;
    document_end_gesture(self);
    return FLINCH_OK;
}
