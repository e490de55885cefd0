/* Finds what a scene names in a rig. A failure says which name is nearest. */
#ifndef FLINCH_APP_NAMES_H
#define FLINCH_APP_NAMES_H

#include "flinch/rig.h"

typedef enum name_kind {
    NAME_JOINT,
    NAME_CLIP,
    NAME_MONTAGE,
    NAME_REGION
} name_kind;

/* A NULL name gives FLINCH_NONE. */
flinch_status name_find(const flinch_rig *rig, name_kind kind, const char *name, int32_t *index,
                        flinch_error *error);

#endif
