#include "studio/tuned_rig.h"

#include "base/error.h"
#include "flinch/profile_file.h"
#include "studio/document.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct counted_rig {
    tuned_rig shared;
    atomic_int users;
} counted_rig;

static atomic_int *users_of(tuned_rig *self) {
    return &((counted_rig *)self)->users;
}

flinch_status tuned_rig_create(const flinch_model *model, const char *profile_text, tuned_rig **made,
                               flinch_error *error) {
    counted_rig *counted = calloc(1, sizeof *counted);
    if (!counted)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory");
    atomic_init(&counted->users, 1);
    tuned_rig *self = &counted->shared;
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
    atomic_fetch_add(users_of(self), 1);
    return self;
}

void tuned_rig_release(tuned_rig *self) {
    if (!self || atomic_fetch_sub(users_of(self), 1) > 1)
        return;
    assert_ok(flinch_rig_destroy(self->rig));
    flinch_profile_destroy(self->profile);
    free(self);
}
