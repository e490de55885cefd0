#include "studio/next_take.h"

#include "base/error.h"

#define SHORTEST_LEAD_IN 0.5
#define LONGEST_LEAD_IN 9.0

/* As far into its base clip as the old take is, so that the change does not show. */
static int64_t lead_in(const take *old, int64_t frame) {
    int64_t loop = take_loop_frames(old), frames = frame % loop,
            least = take_frames_in(old, SHORTEST_LEAD_IN);
    while (frames < least)
        frames += loop;
    return frames < take_frames_in(old, LONGEST_LEAD_IN) ? frames : least;
}

static void collect(next_take *self) {
    if (self->job && rebuild_ready(self->job, 0)) {
        self->ready = rebuild_finish(self->job).replayed;
        self->job = NULL;
    }
}

static bool fits(const next_take *self, const script *plan, const tuned_rig *tuned) {
    return self->ready && self->ready->tuned == tuned && scripts_continue_alike(&self->ready->plan, plan);
}

void next_take_discard(next_take *self) {
    rebuild_cancel(self->job);
    take_destroy(self->ready);
    *self = (next_take){0};
}

void next_take_prepare(next_take *self, const take *playing, tuned_rig *tuned, const char *physics) {
    collect(self);
    script plan = script_continue(&playing->plan, playing->run);
    if (self->job || fits(self, &plan, tuned)) {
        script_free(&plan);
        return;
    }
    next_take_discard(self);
    int64_t longest = lead_in(playing, take_frames_in(playing, SHORTEST_LEAD_IN) - 1);
    if (rebuild_start_take(plan, tuned, longest, physics, &self->job, NULL) != FLINCH_OK)
        self->job = NULL; /* without it, a click is only slower */
}

flinch_status next_take_start(next_take *self, const take *playing, tuned_rig *tuned, const char *physics,
                              take **made, flinch_error *error) {
    collect(self);
    script plan = script_continue(&playing->plan, playing->run);
    take *next = self->ready;
    if (fits(self, &plan, tuned)) {
        script_free(&plan);
        self->ready = NULL;
    } else {
        TRY(take_create(plan, tuned, physics, &next, error));
    }
    flinch_status status = take_seek(next, lead_in(playing, playing->frame), error);
    if (status == FLINCH_OK)
        *made = next;
    else
        take_destroy(next);
    return status;
}
