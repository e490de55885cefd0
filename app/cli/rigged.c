#include "cli/rigged.h"

#include "flinch/profile_file.h"
#include "scene/inputs.h"

flinch_status rigged_load(const cli_arguments *arguments, rigged *loaded, flinch_error *error) {
    const char *profile = cli_value(arguments, "profile"), *clips[CLI_MAX_GIVEN];
    int32_t clip_count = cli_values(arguments, "clips-from", clips);
    *loaded = (rigged){.name = arguments->operand ? arguments->operand : "mannequin"};
    if (profile)
        TRY(inputs_load_profile(profile, &loaded->profile, error));
    TRY(model_file_load(arguments->operand, clips, clip_count, &loaded->file, error));
    flinch_rig_def def = flinch_default_rig_def(loaded->file.model);
    def.profile = loaded->profile;
    flinch_status status = flinch_rig_create(&def, &loaded->rig, error);
    return status == FLINCH_OK
               ? FLINCH_OK
               : FAIL(error, status, "%s: %s", profile ? profile : loaded->name, error->message);
}

void rigged_free(rigged *loaded) {
    (void)flinch_rig_destroy(loaded->rig);
    flinch_profile_destroy(loaded->profile);
    model_file_free(loaded->file);
}
