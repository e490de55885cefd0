#ifndef FLINCH_RIGGING_PROFILE_H
#define FLINCH_RIGGING_PROFILE_H

#include "flinch/dent.h"
#include "flinch/model.h"
#include "flinch/montage.h"
#include "flinch/profile.h"

/* The one that is `given`, else the one that the model was cooked with, else the default. */
flinch_profile flinch_profile_for(const flinch_model *model, const flinch_profile *given);

/* The def that gives all of this body. */
flinch_body_def flinch_body_def_of(const flinch_physics_body *shape, const char *joint);

/* Checks all that does not depend on the model, but for what the region and montage sets check. */
flinch_status flinch_profile_check(const flinch_profile *profile, flinch_error *error);

#endif
