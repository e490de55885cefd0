#include "studio/export.h"

#include "record/recorder.h"
#include "render/whole_file.h"
#include "scene/baker.h"
#include "scene/inputs.h"

#define SECONDS_BEFORE 0.3
#define SECONDS_SETTLED 0.5
#define MOST_SECONDS_AFTER 12.0

struct hit_export {
    export_def def;
    take *replayed;
    scene played;
    runner *run;
    recorder *pictures;
    baker *clip;
    int64_t frames_done, frame_count;
};

/* Plays the take again with the newest rig, as far as the hit takes to die down. */
static flinch_status replay(hit_export *self, const studio *from, const take *hit, flinch_error *error) {
    int64_t hit_frame = take_outcome(hit)->hit_frame;
    TRY(take_create(script_copy(&hit->plan), from->tuned, from->physics, &self->replayed, error));
    take *again = self->replayed;
    TRY(take_seek(again, hit_frame + 1, error));
    while (!take_settled(again, SECONDS_SETTLED) &&
           again->frame < hit_frame + take_frames_in(again, MOST_SECONDS_AFTER))
        TRY(take_step(again, (take_listener){0}, error));
    self->played = *runner_scene(again->run);
    return script_merge(&again->plan, runner_time(again->run), &self->played, error);
}

static void hear(void *user, runner *run, const runner_event *event) {
    const hit_export *self = user;
    if (self->pictures)
        recorder_hear(self->pictures, run, event);
}

static flinch_status start_pictures(hit_export *self, int32_t character, double from, flinch_error *error) {
    recorder_def def = recorder_default_def(&self->played);
    def.film.gif_path = self->def.path;
    def.film.painter = self->def.painter;
    def.from = from;
    def.character = self->played.characters[character].name;
    def.yaw = self->def.yaw - character_front(&self->played.characters[character]);
    def.pitch = self->def.pitch;
    return recorder_create(&def, &self->pictures, error);
}

static flinch_status start(hit_export *self, studio *from, flinch_error *error) {
    studio_settle(from);
    const take *hit = history_last_hit(&from->past);
    if (!hit)
        return FAIL(error, FLINCH_WRONG_STATE, "there has been no hit to export");
    if (inputs_include(self->def.path))
        return FAIL(error, FLINCH_CANNOT_WRITE, "%s: will not overwrite an input", self->def.path);
    TRY(whole_file_check(self->def.path, error));
    TRY(replay(self, from, hit, error));
    if (self->def.kind == EXPORT_SCENE)
        return FLINCH_OK;
    const take_notes *notes = take_outcome(hit);
    double first = fmax((double)notes->hit_frame * take_step_seconds(hit) - SECONDS_BEFORE, 0);
    baker_def clip = {&self->played, self->def.path, notes->hit_character, first, self->played.duration};
    TRY(self->def.kind == EXPORT_GIF ? start_pictures(self, notes->hit_character, first, error)
                                     : baker_create(&clip, &self->clip, error));
    self->frame_count = scene_frame_count(&self->played);
    return runner_create(
        &(runner_def){.played = &self->played, .physics = from->physics, .listen = hear, .user = self},
        &self->run, error);
}

flinch_status export_create(studio *from, const export_def *def, hit_export **made, flinch_error *error) {
    size_t path_size = strlen(def->path) + 1;
    hit_export *self = calloc(1, sizeof *self + path_size);
    if (!self)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory");
    self->def = *def;
    self->def.path = memcpy(self + 1, def->path, path_size);
    flinch_status status = start(self, from, error);
    if (status == FLINCH_OK)
        *made = self;
    else
        export_destroy(self);
    return status;
}

void export_destroy(hit_export *self) {
    if (!self)
        return;
    runner_destroy(self->run);
    recorder_destroy(self->pictures);
    baker_destroy(self->clip);
    take_destroy(self->replayed);
    free(self);
}

flinch_status export_step(hit_export *self, flinch_error *error) {
    int64_t frame = self->frames_done++;
    if (!self->run)
        return scene_write(&self->played, self->def.path, error);
    if (frame > 0)
        TRY(runner_advance_to(self->run, scene_frame_time(&self->played, frame), error));
    TRY(self->pictures ? recorder_watch(self->pictures, self->run, error)
                       : baker_watch(self->clip, self->run, error));
    if (frame < self->frame_count)
        return FLINCH_OK;
    return self->pictures ? recorder_write(self->pictures, error) : baker_write(self->clip, error);
}

double export_progress(const hit_export *self) {
    return (double)self->frames_done / (double)(self->frame_count + 1);
}
