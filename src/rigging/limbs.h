/* Fills in a rig's limb table. */
#ifndef FLINCH_RIGGING_LIMBS_H
#define FLINCH_RIGGING_LIMBS_H

#include "rigging/rig.h"

/* For a rig that has its roles and bodies. */
flinch_status flinch_limbs_make(flinch_rig *rig, flinch_error *error);

#endif
