#include "studio/rebuild.h"

#include "base/error.h"

#include <pthread.h>
#include <stdatomic.h>

/* After its last action a take has nothing new to show, so only this much more is played again. */
#define QUIET_SECONDS (TAKE_KEPT_SECONDS + 5)

struct rebuild {
    const flinch_model *model;
    const char *physics, *text;
    script plan;
    int64_t until;
    rebuild_result result;
    pthread_t thread;
    atomic_bool ready, cancelled;
};

int64_t take_loop_frames(const take *of) {
    const scene_character *first = &runner_scene(of->run)->characters[0];
    const flinch_rig_info *rig = flinch_rig_data(first->rig);
    int32_t clip = first->clip == SCENE_IDLE ? rig->idle_clip : first->clip;
    int64_t frames =
        clip == FLINCH_NONE ? 1 : take_frames_in(of, (double)flinch_clip_duration(rig->clips[clip]));
    return frames > 1 ? frames : 1;
}

/* Whole loops of the base clip, so that the pose does not jump. */
static int64_t frames_to_skip(const take *old) {
    int64_t quiet = old->frame - take_frames_in(old, script_end(&old->plan) + QUIET_SECONDS),
            loop = take_loop_frames(old);
    return quiet > 0 ? quiet / loop * loop : 0;
}

static flinch_status replay(rebuild *self, flinch_error *error) {
    tuned_rig *tuned;
    TRY(tuned_rig_create(self->model, self->text, &tuned, error));
    flinch_status status = take_create(self->plan, tuned, self->physics, &self->result.replayed, error);
    self->plan = (script){0};
    tuned_rig_release(tuned);
    while (status == FLINCH_OK && self->result.replayed->frame < self->until &&
           !atomic_load(&self->cancelled))
        status = take_step(self->result.replayed, (take_listener){0}, error);
    return status;
}

static void *work(void *user) {
    rebuild *self = user;
    self->result.error.status = replay(self, &self->result.error);
    if (self->result.error.status != FLINCH_OK) {
        take_destroy(self->result.replayed);
        self->result.replayed = NULL;
    }
    atomic_store(&self->ready, true);
    return NULL;
}

static flinch_status launch(rebuild *self, const char *profile_text, const take *old, flinch_error *error) {
    self->plan = script_copy(&old->plan);
    self->text = arena_string(&self->plan.memory, profile_text);
    if (!self->text)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory");
    self->result.skipped = frames_to_skip(old);
    self->until = old->last - self->result.skipped;
    int cause = pthread_create(&self->thread, NULL, work, self);
    return cause ? FAIL(error, FLINCH_OUT_OF_MEMORY, "cannot start a thread: %s", strerror(cause))
                 : FLINCH_OK;
}

flinch_status rebuild_start(const flinch_model *model, const char *profile_text, const take *old,
                            const char *physics, rebuild **made, flinch_error *error) {
    rebuild *self = calloc(1, sizeof *self);
    if (!self)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory");
    self->model = model;
    self->physics = physics;
    flinch_status status = launch(self, profile_text, old, error);
    if (status == FLINCH_OK) {
        *made = self;
    } else {
        script_free(&self->plan);
        free(self);
    }
    return status;
}

bool rebuild_ready(rebuild *self) {
    return atomic_load(&self->ready);
}

rebuild_result rebuild_finish(rebuild *self) {
    pthread_join(self->thread, NULL);
    rebuild_result result = self->result;
    script_free(&self->plan);
    free(self);
    return result;
}

void rebuild_cancel(rebuild *self) {
    if (!self)
        return;
    atomic_store(&self->cancelled, true);
    take_destroy(rebuild_finish(self).replayed);
}
