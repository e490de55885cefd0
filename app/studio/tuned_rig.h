/* A rig made from one version of the document, shared by the takes that play it. */
#ifndef FLINCH_APP_STUDIO_TUNED_RIG_H
#define FLINCH_APP_STUDIO_TUNED_RIG_H

#include "flinch/rig.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tuned_rig {
    flinch_profile *profile;
    flinch_rig *rig;
} tuned_rig;

/* It starts with one user. Any thread may keep or release it. */
flinch_status tuned_rig_create(const flinch_model *model, const char *profile_text, tuned_rig **made,
                               flinch_error *error);
tuned_rig *tuned_rig_keep(tuned_rig *self);
/* NULL is allowed. */
void tuned_rig_release(tuned_rig *self);

#ifdef __cplusplus
}
#endif
#endif
