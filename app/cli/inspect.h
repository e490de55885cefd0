#ifndef FLINCH_APP_INSPECT_H
#define FLINCH_APP_INSPECT_H

#include "cli/rigged.h"

/* Prints what `flinch inspect --json` does. Returns false if it could not. */
bool inspect_print_json(const rigged *loaded);

#endif
