#include "cli/rigged.h"

#include "flinch/profile_file.h"

flinch_status rigged_load(const cli_arguments *arguments, rigged *loaded, flinch_error *error) {
    const char *profile = cli_value(arguments, "profile"), *clips = cli_value(arguments, "clips-from");
    *loaded = (rigged){.name = arguments->operand ? arguments->operand : "mannequin"};
    if (profile)
        TRY(flinch_profile_load(&(flinch_file){.path = profile}, NULL, &loaded->profile, error));
    TRY(model_file_load(arguments->operand, &clips, clips != NULL, &loaded->file, error));
    flinch_rig_def def = flinch_default_rig_def(loaded->file.model);
    def.profile = loaded->profile;
    flinch_status status = flinch_rig_create(&def, &loaded->rig, error);
    return status == FLINCH_OK ? FLINCH_OK : FAIL(error, status, "%s: %s", profile ? profile : loaded->name, error->message);
}

void rigged_free(rigged *loaded) {
    (void)flinch_rig_destroy(loaded->rig);
    flinch_profile_destroy(loaded->profile);
    model_file_free(loaded->file);
}

flinch_status rigged_check_output(const cli_arguments *arguments, const char *output, flinch_error *error) {
    TRY(cli_check_output(output, arguments->operand, error));
    TRY(cli_check_output(output, cli_value(arguments, "profile"), error));
    return cli_check_output(output, cli_value(arguments, "clips-from"), error);
}
