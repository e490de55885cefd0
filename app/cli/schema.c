/* flinch schema: prints a file format's JSON Schema. */
#include "cli/command.h"
#include "flinch/profile_file.h"
#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>

static flinch_status print_scene_schema(flinch_error *error) {
    char *text = scene_schema();
    if (!text)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory");
    (void)fputs(text, stdout);
    free(text);
    return FLINCH_OK;
}

static flinch_status print_profile_schema(flinch_error *error) {
    char *text;
    TRY(flinch_profile_schema(&text, error));
    (void)fputs(text, stdout);
    flinch_profile_text_free(text);
    return FLINCH_OK;
}

static int print_schema(const cli_arguments *arguments) {
    bool of_scene = strcmp(arguments->operand, "scene") == 0;
    if (!of_scene && strcmp(arguments->operand, "profile") != 0)
        return cli_bad_usage(arguments->command, "FORMAT is scene or profile, not \"%s\"",
                             arguments->operand);
    flinch_error error;
    flinch_status status = of_scene ? print_scene_schema(&error) : print_profile_schema(&error);
    return status == FLINCH_OK ? CLI_DONE : cli_bad_input(&error);
}

const cli_command schema_command = {
    .name = "schema",
    .operand = "FORMAT",
    .summary = "Print the JSON Schema of a scene or a profile, for editors",
    .details =
        "FORMAT is scene or profile. The scene's refers to the profile's as profile.schema.json, beside it.",
    .run = print_schema};
