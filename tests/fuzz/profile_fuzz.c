/* The profile reader. What it accepts must write back, and read again, unchanged. */
#include "flinch/profile_file.h"
#include "flinch/rig.h"
#include "mannequin/mannequin.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(flinch_status status, const flinch_error *error) {
    if (status == FLINCH_OK)
        return;
    (void)fprintf(stderr, "%s\n", error->message);
    abort();
}

static void check_round_trip(const flinch_profile *profile, flinch_profile_detail detail) {
    char *text = NULL, *text_again = NULL;
    flinch_profile *again = NULL;
    flinch_error error;
    require(flinch_profile_text(profile, detail, &text, &error), &error);
    require(flinch_profile_load(&(flinch_file){.bytes = text, .size = strlen(text)}, NULL, &again, &error),
            &error);
    require(flinch_profile_text(again, detail, &text_again, &error), &error);
    if (strcmp(text, text_again) != 0)
        abort();
    flinch_profile_text_free(text);
    flinch_profile_text_free(text_again);
    flinch_profile_destroy(again);
}

static void rig_mannequin(const flinch_profile *profile) {
    static flinch_model *model;
    flinch_error error;
    if (!model)
        require(flinch_mannequin_create(FLINCH_MANNEQUIN_COARSE, &model, &error), &error);
    flinch_rig_def def = flinch_default_rig_def(model);
    def.profile = profile;
    flinch_rig *rig = NULL;
    flinch_rig_create(&def, &rig, &error);
    flinch_rig_destroy(rig);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    flinch_profile *profile = NULL;
    if (flinch_profile_load(&(flinch_file){.bytes = data, .size = size}, NULL, &profile, NULL) != FLINCH_OK)
        return 0;
    check_round_trip(profile, size % 2 ? FLINCH_PROFILE_FULL : FLINCH_PROFILE_SPARSE);
    if (size % 4 == 0) /* rigging takes far longer than reading */
        rig_mannequin(profile);
    flinch_profile_destroy(profile);
    return 0;
}
