#include "studio/tuned_rig.h"

#include "base/error.h"
#include "flinch/profile_file.h"
#include "studio/document.h"

#include <stdlib.h>

flinch_status tuned_rig_create(const flinch_model *model, const char *profile_text, tuned_rig **made,
                               flinch_error *error) {
    tuned_rig *self = calloc(1, sizeof *self);
    if (!self)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory");
    self->users = 1;
    flinch_status status = profile_from_text(profile_text, &self->profile, error);
    flinch_rig_def def = flinch_default_rig_def(model);
    def.profile = self->profile;
    if (status == FLINCH_OK)
        status = flinch_rig_create(&def, &self->rig, error);
    if (status == FLINCH_OK)
        *made = self;
    else
        tuned_rig_release(self);
    return status;
}

tuned_rig *tuned_rig_keep(tuned_rig *self) {
    self->users++;
    return self;
}

void tuned_rig_release(tuned_rig *self) {
    if (!self || --self->users > 0)
        return;
    (void)flinch_rig_destroy(self->rig);
    flinch_profile_destroy(self->profile);
    free(self);
}
