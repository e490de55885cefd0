/* What the profile's writer shares with its schema. */
#ifndef FLINCH_PROFILE_WRITE_H
#define FLINCH_PROFILE_WRITE_H

#include "profile/fields.h"

#include <jansson.h>

/* The value that the field has when it is left out; NULL if that is no one value. */
json_t *flinch_field_default(const field *about, const any_item *blank);
/* Frees `document`, and gives its text. */
flinch_status flinch_json_hand_over(json_t *document, char **text, flinch_error *error);

#endif
