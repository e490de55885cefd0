/* What ties a rig's fields together, and the frame relies on. */
#ifndef FLINCH_COOK_RIG_CHECK_H
#define FLINCH_COOK_RIG_CHECK_H

#include "cook/coder.h"

/* For a rig whose fields are each in range. */
bool flinch_cook_check_rig(coder *self, const flinch_rig *rig);

#endif
