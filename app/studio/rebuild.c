#include "studio/rebuild.h"

#include "base/error.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

/* After its last action a take has nothing new to show, so only this much more is played again. */
#define QUIET_SECONDS (TAKE_KEPT_SECONDS + 5)

struct rebuild {
    const flinch_model *model;
    const char *physics, *text;
    tuned_rig *tuned; /* NULL until it is made from the text */
    script plan;
    _Atomic int64_t until;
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
    if (!self->tuned)
        TRY(tuned_rig_create(self->model, self->text, &self->tuned, error));
    flinch_status status = take_create(self->plan, self->tuned, self->physics, &self->result.replayed, error);
    self->plan = (script){0};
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

static void release(rebuild *self) {
    script_free(&self->plan);
    tuned_rig_release(self->tuned);
}

static flinch_status launch(rebuild *def, rebuild **made, flinch_error *error) {
    rebuild *self = def->plan.memory.failed ? NULL : malloc(sizeof *self);
    int cause = self ? pthread_create(&self->thread, NULL, work, memcpy(self, def, sizeof *self)) : ENOMEM;
    if (cause) {
        release(def);
        free(self);
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "cannot start a thread: %s", strerror(cause));
    }
    *made = self;
    return FLINCH_OK;
}

flinch_status rebuild_start(const flinch_model *model, const char *profile_text, const take *old,
                            const char *physics, rebuild **made, flinch_error *error) {
    int64_t skipped = frames_to_skip(old);
    rebuild def = {.model = model,
                   .physics = physics,
                   .plan = script_copy(&old->plan),
                   .until = old->last - skipped,
                   .result = {.skipped = skipped}};
    def.text = arena_string(&def.plan.memory, profile_text);
    return launch(&def, made, error);
}

flinch_status rebuild_start_take(script plan, tuned_rig *tuned, int64_t until, const char *physics,
                                 rebuild **made, flinch_error *error) {
    return launch(
        &(rebuild){.physics = physics, .tuned = tuned_rig_keep(tuned), .plan = plan, .until = until}, made,
        error);
}

bool rebuild_ready(rebuild *self, int64_t frame) {
    if (frame - self->result.skipped > self->until)
        self->until = frame - self->result.skipped;
    return atomic_load(&self->ready);
}

rebuild_result rebuild_finish(rebuild *self) {
    pthread_join(self->thread, NULL);
    rebuild_result result = self->result;
    release(self);
    free(self);
    return result;
}

void rebuild_cancel(rebuild *self) {
    if (!self)
        return;
    atomic_store(&self->cancelled, true);
    take_destroy(rebuild_finish(self).replayed);
}
