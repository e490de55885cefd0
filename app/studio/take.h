/* A script as one rig plays it, in fixed frames, of which the last ten seconds are kept. The same script
 * and rig always give the same take, and so does `flinch run`. */
#ifndef FLINCH_APP_STUDIO_TAKE_H
#define FLINCH_APP_STUDIO_TAKE_H

#include "studio/script.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TAKE_KEPT_SECONDS 10

/* The newest montage to have started on a tuned character. Times are the take's. */
typedef struct take_play {
    int32_t character, montage; /* FLINCH_NONE before the first */
    flinch_instance instance;
    flinch_timing timing;  /* as predicted at its start */
    double started, ended; /* `ended` is negative until it has */
    bool interrupted;
} take_play;

/* What had happened by a frame. */
typedef struct take_notes {
    int64_t hit_frame;  /* of the last hit, or -1 */
    int64_t busy_frame; /* the last in which a character was reacting or being acted on */
    int32_t hit_character;
    flinch_hit_event hit;
    take_play play;
    int32_t pulled; /* the character that is being pulled, or FLINCH_NONE */
} take_notes;

typedef struct take_frame {
    runner_state *state;
    take_notes notes;
} take_frame;

typedef struct take_listener {
    void (*hear)(void *user, runner *from, const runner_event *event);
    void *user;
} take_listener;

/* Read its fields freely, and change them only through the functions. */
typedef struct take {
    script plan;
    tuned_rig *tuned;
    runner *run;
    int64_t frame; /* the one that is shown */
    take_notes notes;
    int64_t first, last; /* the frames that are kept */
    int64_t first_shown; /* those before it only led up to what the user saw */

    take_frame origin, *kept;
    int32_t capacity;
    bool between; /* the runner is part of the way to the next frame */
    take_listener listener;
} take;

/* Takes over `plan`, even if it fails, and keeps `tuned`. It stands at frame 0. */
flinch_status take_create(script plan, tuned_rig *tuned, const char *physics, take **made,
                          flinch_error *error);
void take_destroy(take *self);

double take_step_seconds(const take *self);
int64_t take_frames_in(const take *self, double seconds);
/* The notes of its last frame. */
const take_notes *take_outcome(const take *self);
/* Whether nothing has stirred for so long, and its scene file has played out. */
bool take_settled(const take *self, double seconds);

/* Plays one frame. */
flinch_status take_step(take *self, take_listener listener, flinch_error *error);
/* Goes to any frame, in silence. One that is not kept is played up to. */
flinch_status take_seek(take *self, int64_t frame, flinch_error *error);
/* Shows a fraction of the next frame, for slow motion. It changes nothing that follows. */
flinch_status take_peek(take *self, double fraction, flinch_error *error);
/* Forgets the frames and cues after this frame. */
void take_cut(take *self);
/* Forgets what came after this frame, and does the action now. Its refusal is an event, not a failure. */
flinch_status take_act(take *self, scene_action action, take_listener listener, flinch_error *error);

#ifdef __cplusplus
}
#endif
#endif
