/* The studio's frame, its stage, and keeping the rig up with the document. */
#include "studio/studio.h"

#define CHORE_SECONDS 0.4

bool studio_check(studio *self, flinch_status status, const flinch_error *error) {
    if (status == FLINCH_OK)
        return true;
    error_write(&self->problem, status, "%s", error->message);
    event_log_add(&self->log, LOG_PROBLEM, "%s", error->message);
    return false;
}

take *studio_take(const studio *self) {
    return history_take(&self->past);
}

const flinch_rig *studio_rig(const studio *self) {
    return studio_take(self)->tuned->rig;
}

flinch_status studio_create(const studio_def *def, studio **made, flinch_error *error) {
    studio *self = calloc(1, sizeof *self);
    if (!self)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory");
    self->physics = def->physics;
    self->log.echo = def->echo;
    self->speed = 1;
    flinch_status status = studio_open(self, &def->opened, def->profile_path, error);
    if (status == FLINCH_OK)
        *made = self;
    else
        studio_destroy(self);
    return status;
}

void studio_destroy(studio *self) {
    if (!self)
        return;
    rebuild_cancel(self->job);
    next_take_discard(&self->next);
    history_clear(&self->past);
    tuned_rig_release(self->tuned);
    document_free(&self->edited);
    source_destroy(self->from);
    free(self);
}

/* An old take that is scrubbed through shows what happened then; the newest follows the document. */
static bool is_behind(const studio *self) {
    bool newest = self->past.current == self->past.count - 1;
    return self->tuned_revision != self->edited.revision ||
           (newest && self->invalid.status == FLINCH_OK && studio_take(self)->tuned != self->tuned);
}

static void start_job(studio *self) {
    flinch_error error;
    self->job_take = studio_take(self);
    self->job_revision = self->edited.revision;
    self->job_cues = self->cue_revision;
    const flinch_model *model = self->set.characters[self->set.subject].model;
    if (rebuild_start(model, document_text(&self->edited), self->job_take, self->physics, &self->job,
                      &error) != FLINCH_OK) {
        self->tuned_revision = self->job_revision;
        self->invalid = error;
    }
}

/* The old take has played on meanwhile, so the new one catches up. */
static void adopt(studio *self, rebuild_result result) {
    flinch_error error;
    tuned_rig_release(self->tuned);
    self->tuned = tuned_rig_keep(result.replayed->tuned);
    int64_t frame = studio_take(self)->frame - result.skipped;
    bool current = self->job_take == studio_take(self) && self->job_cues == self->cue_revision && frame >= 0;
    if (current && studio_check(self, take_seek(result.replayed, frame, &error), &error))
        history_replace(&self->past, result.replayed);
    else
        take_destroy(result.replayed);
}

static void finish_job(studio *self) {
    rebuild_result result = rebuild_finish(self->job);
    self->job = NULL;
    self->tuned_revision = self->job_revision;
    self->invalid = result.error;
    if (result.replayed)
        adopt(self, result);
}

void studio_settle(studio *self) {
    if (self->job)
        finish_job(self);
    if (is_behind(self))
        start_job(self);
    if (self->job)
        finish_job(self);
}

void studio_update(studio *self, double seconds) {
    self->until_chores -= seconds;
    if (self->until_chores <= 0) {
        self->until_chores = CHORE_SECONDS;
        studio_check_files(self);
        studio_prepare_next_take(self);
    }
    if (self->job &&
        rebuild_ready(self->job, self->job_take == studio_take(self) ? studio_take(self)->frame : 0))
        finish_job(self);
    flinch_error error;
    if (!studio_check(self, studio_play(self, self->paused ? 0 : seconds, &error), &error))
        self->paused = true;
    if (!self->job && is_behind(self))
        start_job(self);
}

void studio_end_gesture(studio *self) {
    if (self->edited.in_gesture)
        event_log_add(&self->log, LOG_FILE, "edit: %s", self->edited.versions[self->edited.present].label);
    document_end_gesture(&self->edited);
}

void studio_undo(studio *self, int32_t direction) {
    flinch_error error;
    studio_end_gesture(self);
    const char *label = document_step_label(&self->edited, direction);
    if (label && studio_check(self, document_step(&self->edited, direction, &error), &error))
        event_log_add(&self->log, LOG_FILE, "%s: %s", direction < 0 ? "undo" : "redo", label);
}

static bool start_take(studio *self, bool forget) {
    flinch_error error;
    take *next;
    if (!studio_check(self,
                      take_create(script_of(&self->set.shown), self->tuned, self->physics, &next, &error),
                      &error))
        return false;
    if (forget)
        history_clear(&self->past);
    history_push(&self->past, next);
    self->cue_revision++;
    self->repeating = false;
    return true;
}

void studio_restart(studio *self) {
    (void)start_take(self, false);
}

static void give_clip(stage *set, int32_t clip) {
    for (int32_t i = 0; i < set->shown.character_count; i++)
        if (!set->characters[i].rig)
            set->characters[i].clip = clip;
}

void studio_set_clip(studio *self, int32_t clip) {
    give_clip(&self->set, clip);
    studio_restart(self);
}

void studio_set_stage(studio *self, stage_kind kind) {
    stage_kind old = self->set.kind;
    int32_t clip = self->set.characters[self->set.subject].clip;
    next_take_discard(&self->next);
    stage_set(&self->set, self->from, kind);
    if (kind != STAGE_SCENE)
        give_clip(&self->set, clip);
    if (start_take(self, true))
        self->set_revision++;
    else
        stage_set(&self->set, self->from, old);
}
