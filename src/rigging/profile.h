#ifndef FLINCH_RIGGING_PROFILE_H
#define FLINCH_RIGGING_PROFILE_H

#include "flinch/dent.h"
#include "flinch/montage.h"
#include "flinch/profile.h"

/* Checks all that does not depend on the model, but for what the region and montage sets check. */
flinch_status flinch_profile_check(const flinch_profile *profile, flinch_error *error);

#endif
