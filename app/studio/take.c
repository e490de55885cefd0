#include "studio/take.h"

#include "base/error.h"
#include "base/maths.h"

#define STEADY_WEIGHT 0.005f

double take_step_seconds(const take *self) {
    return self->plan.staged.step;
}

int64_t take_frames_in(const take *self, double seconds) {
    return llround(seconds / take_step_seconds(self));
}

static double time_of(const take *self, int64_t frame) {
    return (double)frame * take_step_seconds(self);
}

static take_frame *kept_frame(const take *self, int64_t frame) {
    return &self->kept[frame % self->capacity];
}

const take_notes *take_outcome(const take *self) {
    return &kept_frame(self, self->last)->notes;
}

bool take_settled(const take *self, double seconds) {
    return self->frame - self->notes.busy_frame >= take_frames_in(self, seconds) &&
           time_of(self, self->frame) >= self->plan.staged.duration;
}

static void note_montage(take_play *play, const runner_event *event) {
    const flinch_montage_event *news = &event->world->as.montage;
    if (news->kind == FLINCH_MONTAGE_STARTED)
        *play = (take_play){
            event->character, news->montage, news->instance, news->timing, event->time, -1, false};
    if (event->character != play->character || news->instance != play->instance)
        return;
    play->interrupted |= news->kind == FLINCH_MONTAGE_INTERRUPTED;
    if (news->kind == FLINCH_MONTAGE_ENDED)
        play->ended = event->time;
}

static void hear(void *user, runner *from, const runner_event *event) {
    take *self = user;
    const flinch_event *news = event->kind == RUNNER_WORLD ? event->world : NULL;
    if (news && news->kind == FLINCH_EVENT_HIT) {
        self->notes.hit_frame = self->frame;
        self->notes.hit_character = event->character;
        self->notes.hit = news->as.hit;
    }
    if (news && news->kind == FLINCH_EVENT_MONTAGE && !self->plan.staged.characters[event->character].rig)
        note_montage(&self->notes.play, event);
    if (self->listener.hear)
        self->listener.hear(self->listener.user, from, event);
}

static bool is_steady(const runner *run, int32_t character) {
    flinch_world *world = runner_world(run);
    flinch_character_id id = runner_character(run, character);
    flinch_character_info info;
    flinch_playback playback;
    if (flinch_character_query(world, id, &info) != FLINCH_OK || info.state != FLINCH_STATE_ANIMATED ||
        flinch_character_draw_data(world, id).dented ||
        flinch_character_playback(world, id, &playback) != FLINCH_OK || !flinch_player_idle(playback.player))
        return false;
    flinch_body_info body;
    for (int32_t i = 0; info.has_bodies && i < flinch_rig_data(info.rig)->body_count; i++)
        if (flinch_ragdoll_query_body(world, id, i, &body) == FLINCH_OK && body.simulated &&
            fabsf(body.weight - body.target_weight) > STEADY_WEIGHT)
            return false;
    return true;
}

static bool is_busy(const take *self) {
    const scene *staged = &self->plan.staged;
    for (int32_t i = 0; i < staged->character_count; i++)
        if (!is_steady(self->run, i))
            return true;
    return self->notes.pulled != FLINCH_NONE;
}

static flinch_status save_into(take *self, take_frame *slot, flinch_error *error) {
    runner_state *state;
    TRY(runner_save(self->run, &state, error));
    free(slot->state);
    *slot = (take_frame){state, self->notes};
    return FLINCH_OK;
}

static flinch_status keep_frame(take *self, flinch_error *error) {
    if (is_busy(self))
        self->notes.busy_frame = self->frame;
    TRY(save_into(self, kept_frame(self, self->frame), error));
    if (self->frame > self->last)
        self->last = self->frame;
    if (self->last - self->first >= self->capacity)
        self->first = self->last - self->capacity + 1;
    return FLINCH_OK;
}

static flinch_status restore(take *self, const take_frame *from, int64_t frame, flinch_error *error) {
    TRY(runner_restore(self->run, from->state, error));
    self->notes = from->notes;
    self->frame = frame;
    self->between = false;
    return FLINCH_OK;
}

static flinch_status return_to_frame(take *self, flinch_error *error) {
    return self->between ? restore(self, kept_frame(self, self->frame), self->frame, error) : FLINCH_OK;
}

static flinch_status do_cue(take *self, const scene_action *cue, flinch_error *error) {
    TRY(runner_do(self->run, cue, error));
    self->notes.busy_frame = self->frame;
    if (cue->verb == SCENE_PULL || cue->verb == SCENE_LET_GO)
        self->notes.pulled = cue->verb == SCENE_PULL ? cue->character : FLINCH_NONE;
    return FLINCH_OK;
}

static flinch_status play_frame(take *self, flinch_error *error) {
    const script *plan = &self->plan;
    double now = time_of(self, self->frame);
    TRY(runner_advance_to(self->run, now, error));
    int32_t first = plan->cue_count;
    while (first > 0 && plan->cues[first - 1].at >= now)
        first--;
    for (int32_t i = first; i < plan->cue_count && plan->cues[i].at == now; i++)
        TRY(do_cue(self, &plan->cues[i], error));
    return keep_frame(self, error);
}

flinch_status take_step(take *self, take_listener listener, flinch_error *error) {
    TRY(return_to_frame(self, error));
    self->frame++;
    self->listener = listener;
    flinch_status status = play_frame(self, error);
    self->listener = (take_listener){0};
    return status;
}

static flinch_status start_over(take *self, flinch_error *error) {
    TRY(restore(self, &self->origin, 0, error));
    self->first = self->last = 0;
    return play_frame(self, error);
}

flinch_status take_seek(take *self, int64_t frame, flinch_error *error) {
    int64_t nearest = frame < self->last ? frame : self->last;
    if (frame < self->first)
        TRY(start_over(self, error));
    else if (self->between || nearest != self->frame)
        TRY(restore(self, kept_frame(self, nearest), nearest, error));
    while (self->frame < frame)
        TRY(take_step(self, (take_listener){0}, error));
    return FLINCH_OK;
}

flinch_status take_peek(take *self, double fraction, flinch_error *error) {
    TRY(return_to_frame(self, error));
    self->between = true;
    return runner_advance_to(self->run, time_of(self, self->frame) + fraction * take_step_seconds(self),
                             error);
}

void take_cut(take *self) {
    self->last = self->frame;
    script_cut_after(&self->plan, time_of(self, self->frame));
}

flinch_status take_act(take *self, scene_action action, take_listener listener, flinch_error *error) {
    TRY(return_to_frame(self, error));
    action.at = time_of(self, self->frame);
    TRY(script_add(&self->plan, &action, error));
    take_cut(self);
    self->listener = listener;
    flinch_status status = do_cue(self, &self->plan.cues[self->plan.cue_count - 1], error);
    self->listener = (take_listener){0};
    return status == FLINCH_OK ? keep_frame(self, error) : status;
}

static flinch_status start(take *self, const char *physics, flinch_error *error) {
    self->capacity = (int32_t)take_frames_in(self, TAKE_KEPT_SECONDS) + 1;
    self->kept = calloc((size_t)self->capacity, sizeof *self->kept);
    if (!self->kept)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory");
    scene cast;
    TRY(script_cast(&self->plan, self->tuned, &cast, error));
    TRY(runner_create(&(runner_def){.played = &cast, .physics = physics, .listen = hear, .user = self},
                      &self->run, error));
    TRY(save_into(self, &self->origin, error));
    return play_frame(self, error);
}

flinch_status take_create(script plan, tuned_rig *tuned, const char *physics, take **made,
                          flinch_error *error) {
    take *self = calloc(1, sizeof *self);
    if (!self) {
        script_free(&plan);
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory");
    }
    *self = (take){.plan = plan,
                   .tuned = tuned_rig_keep(tuned),
                   .notes = {.hit_frame = -1,
                             .pulled = FLINCH_NONE,
                             .busy_frame = INT32_MIN,
                             .play = {.character = FLINCH_NONE, .montage = FLINCH_NONE}}};
    flinch_status status = start(self, physics, error);
    if (status == FLINCH_OK)
        *made = self;
    else
        take_destroy(self);
    return status;
}

void take_destroy(take *self) {
    if (!self)
        return;
    for (int32_t i = 0; self->kept && i < self->capacity; i++)
        free(self->kept[i].state);
    free(self->kept);
    free(self->origin.state);
    runner_destroy(self->run);
    tuned_rig_release(self->tuned);
    script_free(&self->plan);
    free(self);
}
