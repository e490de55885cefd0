/* A rig's outline: the few vertices that can be the first to touch the ground, in any pose. */
#ifndef FLINCH_RIGGING_OUTLINE_H
#define FLINCH_RIGGING_OUTLINE_H

#include "rigging/rig.h"
#include "rigging/survey.h"

/* For a rig that has its bodies and its springs. */
flinch_status flinch_outline_make(flinch_rig *rig, const survey *body, flinch_error *error);

#endif
