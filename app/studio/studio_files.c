/* Opening, saving and reloading. */
#include "flinch/profile_file.h"
#include "scene/inputs.h"
#include "studio/studio.h"

/* What must be made before anything is given up. */
typedef struct opening {
    source *from;
    flinch_profile *read;
    char *text;
    tuned_rig *tuned;
    take *first;
    stage set;
} opening;

static void opening_free(opening *self) {
    take_destroy(self->first);
    tuned_rig_release(self->tuned);
    flinch_profile_text_free(self->text);
    flinch_profile_destroy(self->read);
    source_destroy(self->from);
}

static const scene_character *subject_of(const source *from) {
    return &from->shown.characters[from->subject];
}

/* The scene's, or else the one that its model was cooked with. May be NULL. */
static const flinch_profile *profile_of(const scene_character *character) {
    return character->profile ? character->profile : character->model->profile;
}

/* `path` names the profile in an error. */
static flinch_status make_rig(opening *next, const source *from, const flinch_profile *profile,
                              const char *path, flinch_error *error) {
    flinch_profile empty = flinch_default_profile();
    TRY(flinch_profile_text(profile ? profile : &empty, FLINCH_PROFILE_SPARSE, &next->text, error));
    flinch_status status = tuned_rig_create(subject_of(from)->model, next->text, &next->tuned, error);
    return status == FLINCH_OK ? status : FAIL(error, status, "%s: %s", path, error->message);
}

static flinch_status make_take(const studio *self, opening *next, stage_kind kind, flinch_error *error) {
    stage_set(&next->set, next->from, kind);
    return take_create(script_of(&next->set.shown), next->tuned, self->physics, &next->first, error);
}

static void swap_in(studio *self, opening *next) {
    rebuild_cancel(self->job);
    self->job = NULL;
    next_take_discard(&self->next);
    history_clear(&self->past);
    history_push(&self->past, next->first);
    next->first = NULL;
    tuned_rig_release(self->tuned);
    self->tuned = tuned_rig_keep(next->tuned);
    self->tuned_revision = self->edited.revision;
    source *old = self->from;
    self->from = next->from;
    next->from = old;
    stage_set(&self->set, self->from, next->set.kind);
    self->set_revision++;
    self->files.source = source_fingerprint(self->from);
    self->invalid.status = self->problem.status = FLINCH_OK;
    self->repeating = false;
}

static void know_profile(studio *self, const char *path, file_stamp stamp) {
    if (path != self->profile_path)
        (void)snprintf(self->profile_path, sizeof self->profile_path, "%s", path);
    self->files.seen = file_stamp_of(self->profile_path);
    self->files.known = stamp;
}

static flinch_status start_with(studio *self, opening *next, const char *given, flinch_error *error) {
    const scene_character *subject = subject_of(next->from);
    const char *path = given ? given : next->from->profile_path;
    /* A scene shows the profile that it names, and no file that only happens to lie beside it. */
    bool on_disk = file_stamp_of(path).inode && (given || subject->profile_path || !next->from->loaded);
    file_stamp stamp = on_disk ? file_stamp_of(path) : (file_stamp){0};
    if (on_disk)
        TRY(inputs_load_profile(path, &next->read, error));
    const flinch_profile *profile = on_disk ? next->read : profile_of(subject);
    TRY(make_rig(next, next->from, profile, path, error));
    TRY(make_take(self, next, STAGE_SCENE, error));
    TRY(document_reset(&self->edited, profile, error));
    know_profile(self, path, stamp);
    swap_in(self, next);
    self->paused = false;
    event_log_add(&self->log, LOG_FILE, "opened %s%s%s", self->from->name, on_disk ? " with " : "",
                  on_disk ? self->profile_path : "");
    return FLINCH_OK;
}

flinch_status studio_open(studio *self, const source_def *def, const char *profile_path,
                          flinch_error *error) {
    opening next = {0};
    flinch_status status = source_open(def, profile_path, &next.from, error);
    if (status == FLINCH_OK)
        status = start_with(self, &next, profile_path, error);
    opening_free(&next);
    return status;
}

static bool is_inline(const studio *self, const source *from) {
    return from->loaded && !subject_of(from)->profile_path && !self->files.known.inode;
}

static bool names_another_profile(const source *old, const source *now) {
    const char *before = subject_of(old)->profile_path, *after = subject_of(now)->profile_path;
    return before && after ? strcmp(before, after) != 0 : before != after;
}

/* The document stays, unless it is a profile inside the scene that has itself changed. */
static flinch_status reload_source(studio *self, opening *next, flinch_error *error) {
    TRY(source_open(&self->from->def, self->profile_path, &next->from, error));
    if (names_another_profile(self->from, next->from) && !document_unsaved(&self->edited))
        return start_with(self, next, NULL, error);
    const flinch_profile *profile =
        self->invalid.status == FLINCH_OK ? self->edited.profile : self->tuned->profile;
    bool follows = is_inline(self, next->from) && !document_unsaved(&self->edited);
    TRY(make_rig(next, next->from, follows ? profile_of(subject_of(next->from)) : profile, next->from->name,
                 error));
    TRY(make_take(self, next, self->set.kind, error));
    if (follows) {
        TRY(document_commit(&self->edited, next->tuned->profile, "the reload", error));
        TRY(document_mark_saved(&self->edited, error));
    }
    bool was_valid = self->invalid.status == FLINCH_OK;
    swap_in(self, next);
    self->tuned_revision -= !was_valid; /* so that it is tried on the new model */
    event_log_add(&self->log, LOG_FILE, "reloaded %s", self->from->name);
    return FLINCH_OK;
}

/* It is a step of undo, so unsaved changes are not lost. */
static flinch_status load_profile(studio *self, opening *next, const char *path, flinch_error *error) {
    file_stamp stamp = file_stamp_of(path);
    TRY(inputs_load_profile(path, &next->read, error));
    TRY(make_rig(next, self->from, next->read, path, error));
    bool unsaved = document_unsaved(&self->edited), again = path == self->profile_path;
    document_end_gesture(&self->edited);
    TRY(document_commit(&self->edited, next->read, again ? "the reload" : "opening a profile", error));
    TRY(document_mark_saved(&self->edited, error));
    know_profile(self, path, stamp);
    self->problem.status = FLINCH_OK;
    event_log_add(&self->log, LOG_FILE, "%s %s%s", again ? "reloaded" : "opened", path,
                  unsaved ? "; Undo brings back your changes" : "");
    return FLINCH_OK;
}

static void open_profile(studio *self, const char *path) {
    flinch_error error;
    opening next = {0};
    (void)studio_check(self, load_profile(self, &next, path, &error), &error);
    opening_free(&next);
}

void studio_open_path(studio *self, const char *path) {
    flinch_error error;
    if (file_is_profile(path))
        open_profile(self, path);
    else
        (void)studio_check(self, studio_open(self, &(source_def){.path = path}, NULL, &error), &error);
}

void studio_check_files(studio *self) {
    uint64_t fingerprint = source_fingerprint(self->from);
    if (fingerprint != self->files.source) {
        flinch_error error;
        opening next = {0};
        (void)studio_check(self, reload_source(self, &next, &error), &error);
        opening_free(&next);
        self->files.source = self->problem.status == FLINCH_OK ? self->files.source : fingerprint;
    }
    file_stamp stamp = file_stamp_of(self->profile_path);
    if (file_stamps_equal(stamp, self->files.seen))
        return;
    self->files.seen = stamp;
    if (stamp.inode && !is_inline(self, self->from))
        open_profile(self, self->profile_path);
}

bool studio_save_overwrites(const studio *self, const char *path) {
    file_stamp there = file_stamp_of(path);
    return there.inode && !file_stamps_equal(there, self->files.known);
}

static flinch_status save(studio *self, const char *path, flinch_error *error) {
    studio_end_gesture(self);
    studio_settle(self);
    if (self->invalid.status != FLINCH_OK)
        return FAIL(error, self->invalid.status, "not saved, since a game could not load it: %s",
                    self->invalid.message);
    bool own = file_stamp_of(path).inode == file_stamp_of(self->profile_path).inode;
    if (!own && inputs_include(path) && !file_is_profile(path))
        return FAIL(error, FLINCH_CANNOT_WRITE, "%s: will not overwrite an input", path);
    TRY(flinch_profile_save(self->edited.profile, FLINCH_PROFILE_SPARSE, path, error));
    TRY(document_mark_saved(&self->edited, error));
    inputs_note(path);
    know_profile(self, path, file_stamp_of(path));
    self->problem.status = FLINCH_OK;
    const char *named = subject_of(self->from)->profile_path;
    bool unused = self->from->loaded && file_stamp_of(named).inode != self->files.known.inode;
    event_log_add(&self->log, LOG_FILE, "saved %s%s", self->profile_path,
                  unused ? "; name it as the scene's \"profile\" to use it there" : "");
    return FLINCH_OK;
}

bool studio_save(studio *self, const char *path) {
    flinch_error error;
    return studio_check(self, save(self, path, &error), &error);
}
