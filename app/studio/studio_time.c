/* Playing, scrubbing and repeating, and where one take gives way to the next. */
#include "studio/studio.h"

#include "base/error.h"
#include "base/maths.h"

#define LONGEST_UPDATE 0.25
/* An action starts a new take once the characters have been still for this long. */
#define SETTLED_SECONDS 1.0
#define REPEAT_BEFORE 0.3
#define REPEAT_AFTER 0.3
#define LONGEST_REPEAT 9.0

static take_listener logger(studio *self) {
    return (take_listener){event_log_hear, &self->log};
}

static bool scenery_moves(const scene *staged) {
    for (int32_t i = 0; i < staged->obstacle_count; i++)
        if (scene_obstacle_moves(&staged->obstacles[i]))
            return true;
    return false;
}

/* Short takes keep it quick to play one again after an edit. */
static bool may_end(const take *playing) {
    return take_settled(playing, SETTLED_SECONDS) && !scenery_moves(&playing->plan.staged);
}

void studio_prepare_next_take(studio *self) {
    if (!self->job && may_end(studio_take(self)))
        next_take_prepare(&self->next, studio_take(self), self->tuned, self->physics);
}

static flinch_status act(studio *self, scene_action action, flinch_error *error) {
    if (may_end(studio_take(self))) {
        take *next;
        TRY(next_take_start(&self->next, studio_take(self), self->tuned, self->physics, &next, error));
        history_push(&self->past, next);
    }
    history_cut(&self->past);
    self->cue_revision++;
    self->repeating &= action.verb == SCENE_HIT;
    /* Going back into a pull and acting there forgets that it was let go. */
    scene_action let_go = scene_default_action(SCENE_LET_GO, 0);
    let_go.character = studio_take(self)->notes.pulled;
    bool goes_on =
        (action.verb == SCENE_PULL || action.verb == SCENE_LET_GO) && action.character == let_go.character;
    if (let_go.character != FLINCH_NONE && !goes_on)
        TRY(take_act(studio_take(self), let_go, logger(self), error));
    return take_act(studio_take(self), action, logger(self), error);
}

static int64_t repeat_start(const take *of) {
    int64_t frame = take_outcome(of)->hit_frame - take_frames_in(of, REPEAT_BEFORE);
    return frame > 0 ? frame : 0;
}

/* A new hit replaces the one that is being repeated, so the character is first put back as it was. */
static flinch_status drop_repeated_hit(studio *self, scene_action *next, flinch_error *error) {
    take *repeated = studio_take(self);
    flinch_placement before, after;
    flinch_character_id id = runner_character(repeated->run, next->character);
    int32_t joint =
        flinch_rig_find_joint(runner_scene(repeated->run)->characters[next->character].rig, next->joint);
    if (take_outcome(repeated)->hit_frame < 1 ||
        flinch_character_joint(runner_world(repeated->run), id, joint, &before) != FLINCH_OK)
        return FLINCH_OK;
    TRY(take_seek(repeated, take_outcome(repeated)->hit_frame - 1, error));
    assert_ok(flinch_character_joint(runner_world(repeated->run), id, joint, &after));
    quat turn = quat_mul(after.rotation, quat_inverse(before.rotation));
    flinch_hit_def *hit = &next->as.hit;
    hit->point = dv3_add(after.position, quat_rotate(turn, dv3_sub(hit->point, before.position)));
    hit->normal = quat_rotate(turn, hit->normal);
    return FLINCH_OK;
}

void studio_act(studio *self, scene_action action) {
    flinch_error error;
    bool replaces = self->repeating && action.verb == SCENE_HIT;
    if (!replaces || studio_check(self, drop_repeated_hit(self, &action, &error), &error))
        (void)studio_check(self, act(self, action, &error), &error);
}

static bool repeat_is_over(const take *of) {
    int64_t since = of->frame - take_outcome(of)->hit_frame;
    return since > take_frames_in(of, LONGEST_REPEAT) ||
           (since > 0 && of->frame - of->notes.busy_frame >= take_frames_in(of, REPEAT_AFTER));
}

static flinch_status step(studio *self, flinch_error *error) {
    take *now = studio_take(self);
    self->log.clock += take_step_seconds(now);
    if (self->repeating && take_outcome(now)->hit_frame >= 0 && repeat_is_over(now))
        return take_seek(now, repeat_start(now), error);
    return history_step(&self->past, logger(self), error);
}

flinch_status studio_play(studio *self, double seconds, flinch_error *error) {
    if (seconds <= 0)
        return FLINCH_OK;
    double frame = take_step_seconds(studio_take(self));
    self->leftover += fmin(seconds, LONGEST_UPDATE) * self->speed;
    /* At full speed the nearest frame is shown, so that a display of the same rate gets one each time. */
    while (self->leftover >= (self->speed < 1 ? frame : frame / 2)) {
        self->leftover -= frame;
        TRY(step(self, error));
    }
    return self->speed < 1 && self->leftover > 0 ? take_peek(studio_take(self), self->leftover / frame, error)
                                                 : FLINCH_OK;
}

void studio_scrub(studio *self, int64_t back) {
    flinch_error error;
    self->paused = true;
    self->leftover = 0;
    (void)studio_check(self, history_seek(&self->past, back, &error), &error);
}

void studio_step(studio *self, int32_t frames) {
    flinch_error error;
    studio_scrub(self, history_back(&self->past) + (frames < 0 ? -frames : 0));
    for (int32_t i = 0; i < frames && studio_check(self, step(self, &error), &error);)
        i++;
}

/* A hit that is no longer among the kept frames is played again, as a new take. */
static flinch_status go_before(studio *self, const take *hit, flinch_error *error) {
    int64_t hit_frame = take_outcome(hit)->hit_frame, start = repeat_start(hit);
    self->cue_revision++;
    if (hit != studio_take(self) || start < hit->first) {
        take *again;
        TRY(take_create(script_copy(&hit->plan), self->tuned, self->physics, &again, error));
        history_push(&self->past, again);
        again->first_shown = start;
    }
    take *now = studio_take(self);
    history_cut(&self->past);
    TRY(take_seek(now, hit_frame, error));
    take_cut(now);
    now->first_shown = start < now->first_shown ? start : now->first_shown;
    return take_seek(now, start, error);
}

void studio_repeat(studio *self, bool repeating) {
    flinch_error error;
    const take *hit = history_last_hit(&self->past);
    self->repeating = repeating && hit && studio_check(self, go_before(self, hit, &error), &error);
    self->paused &= !self->repeating;
}
