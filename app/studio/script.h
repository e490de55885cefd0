/* A scene that grows: where its characters start, and what has been done to them. It plays with any rig. */
#ifndef FLINCH_APP_STUDIO_SCRIPT_H
#define FLINCH_APP_STUDIO_SCRIPT_H

#include "base/memory.h"
#include "scene/runner.h"
#include "studio/tuned_rig.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct script {
    scene staged; /* a tuned character has a NULL rig; the actions, which are a scene file's, are borrowed */
    scene_action *cues; /* the user's actions, in time order, each at the end of a frame */
    int32_t cue_count, cue_capacity;
    arena memory;
} script;

/* If memory runs out in one of these three, it is script_cast that fails. */
script script_of(const scene *staged);
script script_copy(const script *from);
/* Starts where the runner's characters stand, with the ragdoll settings that they hold, and no other actions.
 */
script script_continue(const script *from, const runner *run);
/* For two from script_continue, on one stage. */
bool scripts_continue_alike(const script *a, const script *b);
void script_free(script *self);

/* Drops the cues after `action`, and adds it. A joint's name is borrowed; the other names are copied. */
flinch_status script_add(script *self, const scene_action *action, flinch_error *error);
void script_cut_after(script *self, double time);
/* When its last action or cue happens, or its scene file ends. */
double script_end(const script *self);

/* The staged scene with `tuned` in its parts, and without the cues. It lasts as long as the script. */
flinch_status script_cast(script *self, const tuned_rig *tuned, scene *cast, flinch_error *error);
/* Puts the cues among the actions of a cast scene, and ends it at `duration`. */
flinch_status script_merge(script *self, double duration, scene *cast, flinch_error *error);

#ifdef __cplusplus
}
#endif
#endif
