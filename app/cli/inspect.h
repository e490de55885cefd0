#ifndef FLINCH_APP_INSPECT_H
#define FLINCH_APP_INSPECT_H

#include "cli/rigged.h"

/* Prints what `flinch inspect --json` does. Returns false if it could not. */
bool inspect_print_json(const rigged *loaded);

static inline const char *limb_side_name(const flinch_limb_info *limb) {
    return limb->side == FLINCH_SIDE_LEFT ? "left" : limb->side == FLINCH_SIDE_RIGHT ? "right" : "middle";
}

#endif
