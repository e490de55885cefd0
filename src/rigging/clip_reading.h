/* Recognises get-ups and hit reactions among a model's own clips. */
#ifndef FLINCH_RIGGING_CLIP_READING_H
#define FLINCH_RIGGING_CLIP_READING_H

#include "rigging/rig.h"
#include "rigging/survey.h"

/* What a clip is good for. */
typedef struct clip_use {
    flinch_reaction_def reaction; /* with no montage yet */
    float standing_time;          /* of a get-up: from then on it stands */
    float end_yaw;                /* of a get-up: how far it ends turned from the idle, about +Y */
} clip_use;

/* False if the clip is no reaction. A flinch's height is ANY if its name does not say. */
bool flinch_clip_read(const flinch_rig *rig, const survey *body, const flinch_clip *clip, clip_use *use);

/* Whether the clip starts on its feet, and is on them halfway. */
bool flinch_clip_stands(const flinch_rig *rig, const survey *body, const flinch_clip *clip);

/* How `body->posed` lies: ANY if on its side. */
flinch_facing flinch_posed_facing(const flinch_rig *rig, const survey *body);

/* A copy of the clip, named `name`, with the whole body turned by `yaw` about +Y. */
flinch_status flinch_clip_turn(const flinch_rig *rig, const survey *body, const flinch_clip *clip, float yaw,
                               const char *name, flinch_clip **turned, flinch_error *error);

#endif
