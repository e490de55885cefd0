/* flinch studio */
#include "cli/picture_options.h"
#include "cli/rigged.h"
#include "studio/window/window.h"

static flinch_status open_studio(const window_def *def, flinch_error *error) {
#ifdef FLINCH_HAS_STUDIO
    return window_run(def, error);
#else
    (void)def;
    return FAIL(error, FLINCH_UNSUPPORTED,
                "this build has no studio; `make studio` builds it, and `flinch demo` needs none");
#endif
}

static int run_studio(const cli_arguments *arguments) {
    double scale = 0;
    const char *clips[CLI_MAX_GIVEN];
    int32_t clip_count = cli_values(arguments, "clips-from", clips);
    window_def def = {
        .opened = {.opened = {arguments->operand, cli_value(arguments, "character"), clips, clip_count},
                   .profile_path = cli_value(arguments, "profile"),
                   .physics = cli_value(arguments, "physics"),
                   .echo = cli_value(arguments, "log") ? stdout : NULL},
        .timings = cli_value(arguments, "timings") ? stdout : NULL};
    if (!cli_size(arguments, &def.width, &def.height) || !cli_number(arguments, "scale", 0.5, 4, &scale))
        return CLI_BAD_USAGE;
    def.scale = (float)scale;
    flinch_error error;
    return open_studio(&def, &error) == FLINCH_OK ? CLI_DONE : cli_bad_input(&error);
}

const cli_command studio_command = {
    .name = "studio",
    .operand = "[MODEL or SCENE]",
    .summary = "Hit a character in a window, and tune it while it reacts",
    .details = "For hero.glb it edits hero.profile.json, beside it. With no file, the mannequin is opened.\n"
               "docs/studio.md is a tour.",
    .options = {{"profile", "FILE", "edit this profile, which need not exist yet"},
                RIGGED_CLIPS_OPTION,
                CLI_ASSET_FOLDER_OPTION,
                {"character", "NAME", "which of a scene's characters to tune (the first)"},
                {"physics", "ENGINE", "jolt or ode; the default is jolt where it was built"},
                {"size", "WxH", "of the window"},
                {"scale", "TIMES", "of text and controls; the default follows the display"},
                {"log", NULL, "print the event log as it grows"},
                {"timings", NULL, "print the frames' times on closing"}},
    .run = run_studio};
