/* Playing, scrubbing and repeating, and where one take gives way to the next. */
#include "studio/studio.h"

#include "base/maths.h"

#define LONGEST_UPDATE 0.25
/* An action starts a new take once the characters have been still for this long. */
#define SETTLED_SECONDS 1.0
#define SHORTEST_LEAD_IN 0.5
#define LONGEST_LEAD_IN 12.0
#define REPEAT_BEFORE 0.3
#define REPEAT_AFTER 0.3
#define LONGEST_REPEAT 9.0

static take_listener logger(studio *self) {
    return (take_listener){event_log_hear, &self->log};
}

static flinch_status push_take(studio *self, script plan, int64_t frame, flinch_error *error) {
    take *next;
    TRY(take_create(plan, self->tuned, self->physics, &next, error));
    flinch_status status = take_seek(next, frame, error);
    if (status == FLINCH_OK)
        history_push(&self->past, next);
    else
        take_destroy(next);
    self->cue_revision++;
    return status;
}

/* As far into its base clip as the old take is, so that the change does not show. */
static int64_t lead_in(const take *old) {
    int64_t loop = take_loop_frames(old), frames = old->frame % loop;
    while (frames < take_frames_in(old, SHORTEST_LEAD_IN))
        frames += loop;
    return frames < take_frames_in(old, LONGEST_LEAD_IN) ? frames : take_frames_in(old, SHORTEST_LEAD_IN);
}

static bool scenery_moves(const scene *staged) {
    for (const flinch_box *box = staged->obstacles; box && box < staged->obstacles + staged->obstacle_count;
         box++)
        if (box->velocity.x != 0 || box->velocity.y != 0 || box->velocity.z != 0)
            return true;
    return false;
}

/* Short takes keep it quick to play one again after an edit. */
static flinch_status act(studio *self, scene_action action, flinch_error *error) {
    take *old = studio_take(self);
    if (take_settled(old, SETTLED_SECONDS) && !scenery_moves(&old->plan.staged))
        TRY(push_take(self, script_continue(&old->plan, old->run), lead_in(old), error));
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
    (void)flinch_character_joint(runner_world(repeated->run), id, joint, &after);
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
    self->owed += fmin(seconds, LONGEST_UPDATE) * self->speed;
    /* At full speed the nearest frame is shown, so that a display of the same rate gets one each time. */
    while (self->owed >= (self->speed < 1 ? frame : frame / 2)) {
        self->owed -= frame;
        TRY(step(self, error));
    }
    return self->speed < 1 && self->owed > 0 ? take_peek(studio_take(self), self->owed / frame, error)
                                             : FLINCH_OK;
}

void studio_scrub(studio *self, int64_t back) {
    flinch_error error;
    self->paused = true;
    self->owed = 0;
    (void)studio_check(self, history_seek(&self->past, back, &error), &error);
}

void studio_step(studio *self, int32_t frames) {
    flinch_error error;
    studio_scrub(self, history_back(&self->past) + (frames < 0 ? -frames : 0));
    for (int32_t i = 0; i < frames && studio_check(self, step(self, &error), &error);)
        i++;
}

void studio_repeat(studio *self, bool repeating) {
    const take *hit = history_last_hit(&self->past);
    self->repeating = false;
    if (!repeating || !hit)
        return;
    flinch_error error;
    script plan = script_copy(&hit->plan);
    int64_t hit_frame = take_outcome(hit)->hit_frame, start = repeat_start(hit);
    script_cut_after(&plan, (double)hit_frame * take_step_seconds(hit));
    if (!studio_check(self, push_take(self, plan, hit_frame, &error), &error))
        return;
    studio_take(self)->first_shown = start;
    self->repeating = studio_check(self, take_seek(studio_take(self), start, &error), &error);
    self->paused = false;
}
