/* The studio without its window: what is open, the profile being edited, and the character reacting.
 *
 * Functions that return no status leave a failure in `problem`. */
#ifndef FLINCH_APP_STUDIO_STUDIO_H
#define FLINCH_APP_STUDIO_STUDIO_H

#include "studio/document.h"
#include "studio/event_log.h"
#include "studio/history.h"
#include "studio/next_take.h"
#include "studio/stage.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct studio_def {
    source_def opened;
    const char *profile_path; /* NULL: the source's */
    const char *physics;      /* borrowed */
    FILE *echo;               /* gets the log, or is NULL */
} studio_def;

typedef struct watched_files {
    uint64_t source;
    file_stamp seen;  /* the profile's, when it was last looked at */
    file_stamp known; /* and when it was last read or written */
} watched_files;

typedef struct studio {
    source *from;
    char profile_path[SOURCE_PATH_SIZE];
    document edited;
    stage set;
    history past;
    event_log log;
    uint64_t set_revision; /* grows when the models or the obstacles change */

    flinch_error problem; /* the last failure, until its status is set to FLINCH_OK */
    flinch_error invalid; /* why the document makes no rig, while it does not; the last good one plays on */

    bool paused, repeating;
    double speed;
    double leftover; /* time that is short of a whole frame */

    const char *physics;
    tuned_rig *tuned;        /* the newest good rig */
    uint64_t tuned_revision; /* the document's that it, or `invalid`, was made from */
    double until_chores;
    rebuild *job;
    uint64_t job_revision, job_cues; /* the document's revision, and `cue_revision`, at its start */
    uint64_t cue_revision;           /* grows when what is being played changes */
    const take *job_take;
    next_take next;
    watched_files files;
} studio;

/* ---- studio.c ---- */

flinch_status studio_create(const studio_def *def, studio **made, flinch_error *error);
void studio_destroy(studio *self);
/* Once a frame, with the real seconds since the last. */
void studio_update(studio *self, double seconds);
/* Waits until the last edit has taken effect, or has been found invalid. */
void studio_settle(studio *self);
/* Logs and keeps a failure, and says whether there was none. */
bool studio_check(studio *self, flinch_status status, const flinch_error *error);

take *studio_take(const studio *self);
/* The rig that is on show. */
const flinch_rig *studio_rig(const studio *self);
void studio_undo(studio *self, int32_t direction);
/* Ends one step of undo, as when a slider is let go. */
void studio_end_gesture(studio *self);

void studio_set_stage(studio *self, stage_kind kind);
/* The tuned characters' base clip: one of the rig's, SCENE_IDLE or FLINCH_NONE. */
void studio_set_clip(studio *self, int32_t clip);
/* Everyone back to their marks. A scene plays again. */
void studio_restart(studio *self);

/* ---- studio_time.c ---- */

void studio_act(studio *self, scene_action action);
/* Each pauses. `frames` may be negative, and `back` is from the newest frame. */
void studio_step(studio *self, int32_t frames);
void studio_scrub(studio *self, int64_t back);
/* Does nothing while there has been no hit. */
void studio_repeat(studio *self, bool repeating);
/* Gets ready for the next action, if the characters are still. */
void studio_prepare_next_take(studio *self);
/* Plays `seconds` at the studio's speed. */
flinch_status studio_play(studio *self, double seconds, flinch_error *error);

/* ---- studio_files.c. A failure keeps all that was loaded. ---- */

flinch_status studio_open(studio *self, const source_def *def, const char *profile_path, flinch_error *error);
/* A model, a scene, or a profile for what is open. */
void studio_open_path(studio *self, const char *path);
/* Whether saving there would replace something that the studio has not read. */
bool studio_save_overwrites(const studio *self, const char *path);
bool studio_save(studio *self, const char *path);
/* Reloads what has changed on disk. */
void studio_check_files(studio *self);

#ifdef __cplusplus
}
#endif
#endif
