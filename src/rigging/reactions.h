/* Gives a rig its clips, its montages, and the table from a hit's case to a montage. */
#ifndef FLINCH_RIGGING_REACTIONS_H
#define FLINCH_RIGGING_REACTIONS_H

#include "flinch/montage.h"
#include "rigging/clip_reading.h"

/* The additive slot of the derived flinches, and its group. */
#define FLINCH_SLOT "flinch"
/* Of a model's own clips, no more than this many become reactions. */
#define MAX_OWN_REACTIONS 24

/* A montage that Flinch derives, and the case that it serves. */
typedef struct offer {
    clip_use use;
    const flinch_clip *clip;
    bool built_in;
    bool quick, crawls; /* it is no reaction: the get-up picks it by itself */
} offer;

/* Fills the rig's clips. `offers` has room for MAX_OWN_REACTIONS and for Flinch's own; the model's come
 * first. */
flinch_status flinch_offers_gather(flinch_rig *rig, const survey *body, offer *offers, int32_t *count,
                                   flinch_error *error);

/* Whether `defs` leave no case for `wanted` to serve. A get-up's facing is ANY only if it serves both. */
bool flinch_reactions_cover(const flinch_reaction_def *defs, int32_t count,
                            const flinch_reaction_def *wanted);

/* The set of the profile's slots and montages, on a rig that has its roles and clips. */
flinch_montage_set_def flinch_rig_montage_set_def(flinch_rig *rig, const flinch_profile *profile);

/* For a rig that has its bodies. Writes the slots, montages and reactions into its profile too. */
flinch_status flinch_reactions_make(flinch_rig *rig, const survey *body, const flinch_profile *profile,
                                    flinch_error *error);

#endif
