/* Every file that this process has read, so that no output replaces one: a glTF's buffers and textures too.
 */
#ifndef FLINCH_APP_INPUTS_H
#define FLINCH_APP_INPUTS_H

#include "flinch/profile.h"

#ifdef __cplusplus
extern "C" {
#endif

void inputs_note(const char *path);
/* Whether `path` is one of them, under any name. */
bool inputs_include(const char *path);

/* flinch_profile_load, noting the file. */
flinch_status inputs_load_profile(const char *path, flinch_profile **profile, flinch_error *error);

#ifdef __cplusplus
}
#endif
#endif
