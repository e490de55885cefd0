/* Changes to a document. What the profile leaves out is read from `rig`, and stays out unless it is changed.
 */
#ifndef FLINCH_APP_STUDIO_EDITS_H
#define FLINCH_APP_STUDIO_EDITS_H

#include "flinch/dent.h"
#include "flinch/montage.h"
#include "flinch/rig.h"
#include "studio/document.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As a region: all of them. */
#define EVERY_REGION (-1)

typedef struct region_list {
    flinch_region_def regions[FLINCH_MAX_REGIONS];
    int32_t count;
} region_list;

/* The pointers in what these give last until the next change. */
region_list edited_regions(const document *edited, const flinch_rig *rig);
/* Every value is filled in; the flags say which the profile gives. */
flinch_body_def edited_body(const document *edited, const flinch_rig *rig, int32_t body);
const flinch_role_def *authored_role(const document *edited, flinch_role role);
const flinch_montage_def *authored_montage(const document *edited, const char *name);
const flinch_slot_def *authored_slot(const document *edited, const char *name);
const flinch_clip_settings *authored_clip(const document *edited, const char *name);

flinch_status edit_tuning(document *edited, const flinch_tuning *tuning, const char *label,
                          flinch_error *error);
/* A NaN `value` gives each region its default: see dent_default. */
flinch_status edit_dent_setting(document *edited, const flinch_rig *rig, const flinch_rig *bare,
                                int32_t region, int32_t setting, float value, flinch_error *error);
flinch_status edit_region(document *edited, const flinch_rig *rig, int32_t region,
                          const flinch_region_def *def, const char *label, flinch_error *error);
flinch_status edit_body(document *edited, const flinch_rig *rig, const flinch_body_def *def,
                        const char *label, flinch_error *error);
/* A NULL `def` leaves the role to be guessed again. */
flinch_status edit_role(document *edited, flinch_role role, const flinch_role_def *def, flinch_error *error);
/* Adds or replaces the montage of that name, or with a NULL `def` takes it out of the profile. */
flinch_status edit_montage(document *edited, const char *name, const flinch_montage_def *def,
                           const char *label, flinch_error *error);
/* Adds or replaces the slot of that name, or with a NULL `def` takes it out. Its montages follow a new name,
 * and go to "default" once it is gone. */
flinch_status edit_slot(document *edited, const char *name, const flinch_slot_def *def, const char *label,
                        flinch_error *error);
/* The same for a clip's settings. */
flinch_status edit_clip(document *edited, const char *name, const flinch_clip_settings *def,
                        const char *label, flinch_error *error);
flinch_status edit_reactions(document *edited, const flinch_reaction_def *all, int32_t count,
                             const char *label, flinch_error *error);

/* What a rig with no profile, `bare`, derives for the region of that name; else the plain defaults. */
flinch_region_def dent_default(const flinch_rig *bare, const char *region);
/* Why these settings can make no dent, from flinch_dent_cross_section's status; NULL if they can. */
const char *dent_objection(const flinch_dent_settings *settings, flinch_status status);

#ifdef __cplusplus
}
#endif
#endif
