#ifndef FLINCH_RIGGING_REGION_MERGE_H
#define FLINCH_RIGGING_REGION_MERGE_H

#include "flinch/dent.h"
#include "rigging/rig.h"
#include "rigging/survey.h"

/* `regions` has room for FLINCH_MAX_REGIONS. It holds the derived ones, and is left with the rig's. The
 * authored ones name joints, not roles. */
flinch_status flinch_regions_merge(flinch_rig *rig, const survey *body, const flinch_region_def *authored,
                                   int32_t authored_count, flinch_region_def *regions, int32_t *count,
                                   flinch_error *error);

#endif
