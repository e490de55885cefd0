/* flinch init: writes a model's derived profile. */
#include "cli/rigged.h"
#include "flinch/profile_file.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>

static flinch_status print_profile(const flinch_profile *profile, flinch_error *error) {
    char *text;
    TRY(flinch_profile_text(profile, FLINCH_PROFILE_FULL, &text, error));
    (void)fputs(text, stdout);
    flinch_profile_text_free(text);
    return FLINCH_OK;
}

static flinch_status write_profile(const cli_arguments *arguments, rigged *loaded, flinch_error *error) {
    TRY(rigged_load(arguments, loaded, error));
    char usual[PATH_MAX];
    rigged_name_output(loaded, ".profile.json", usual, sizeof usual);
    const char *path = cli_value(arguments, "output") ? cli_value(arguments, "output") : usual;
    if (strcmp(path, "-") == 0)
        return print_profile(flinch_rig_profile(loaded->rig), error);
    TRY(cli_check_output(path, error));
    struct stat old;
    if (!cli_value(arguments, "force") && lstat(path, &old) == 0)
        return FAIL(error, FLINCH_CANNOT_WRITE,
                    "%s: it exists already; use --force to replace it, or --output", path);
    TRY(flinch_profile_save(flinch_rig_profile(loaded->rig), FLINCH_PROFILE_FULL, path, error));
    printf("Wrote %s. Edit it, and delete what you do not change: that is derived again.\n"
           "Use it with --profile, or as a character's \"profile\" in a scene.\n",
           path);
    return FLINCH_OK;
}

static int init(const cli_arguments *arguments) {
    flinch_error error;
    rigged loaded;
    flinch_status status = write_profile(arguments, &loaded, &error);
    rigged_free(&loaded);
    return status == FLINCH_OK ? CLI_DONE : cli_bad_input(&error);
}

const cli_command init_command = {.name = "init",
                                  .operand = "[MODEL]",
                                  .summary = "Write a model's derived profile, to be edited",
                                  .details = "For hero.glb this writes hero.profile.json in the working "
                                             "directory. Used unedited, it changes nothing.\n"
                                             "With no MODEL, the built-in mannequin is used.",
                                  .options = {{"output", "FILE", "where to write; - is standard output"},
                                              {"force", NULL, "replace an existing file"},
                                              RIGGED_PROFILE_OPTION,
                                              RIGGED_CLIPS_OPTION,
                                              CLI_ASSET_FOLDER_OPTION},
                                  .run = init};
