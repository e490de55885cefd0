/* Finds the joints that swing: a file's own springs, and tails, ears, cloth and hair. */
#ifndef FLINCH_RIGGING_LOOSE_PARTS_H
#define FLINCH_RIGGING_LOOSE_PARTS_H

#include "rigging/rig.h"
#include "rigging/survey.h"

/* For a rig that has its limbs and bodies. */
flinch_status flinch_loose_parts_make(flinch_rig *rig, const survey *body, flinch_error *error);

#endif
