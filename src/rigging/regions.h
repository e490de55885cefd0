#ifndef FLINCH_RIGGING_REGIONS_H
#define FLINCH_RIGGING_REGIONS_H

#include "rigging/rig.h"
#include "rigging/survey.h"

/* Makes the region set of a rig that has its bodies, and writes the regions into its profile. */
flinch_status flinch_regions_make(flinch_rig *rig, const survey *body, const flinch_profile *profile,
                                  flinch_error *error);

#endif
