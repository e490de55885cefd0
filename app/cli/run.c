/* flinch run: plays a scene. */
#include "base/memory.h"
#include "cli/picture_options.h"
#include "cli/progress.h"
#include "scene/baker.h"
#include "scene/report.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

static const char *const outputs[] = {"bake", "gif", "png"};

typedef struct performance {
    const cli_arguments *arguments;
    const scene *played;
    bool json, trace;
    bool failed; /* to print */
    progress line;
    flinch_event previous;
    recorder *pictures; /* or NULL */
    baker *clip;        /* or NULL */
} performance;

static void print_event(void *user, runner *run, const runner_event *event) {
    performance *show = user;
    progress_clear(&show->line);
    if (show->pictures)
        recorder_hear(show->pictures, run, event);
    if (show->json) {
        show->failed |= !report_json(stdout, run, event);
    } else if (!event->world || report_is_news(run, event->world, &show->previous)) {
        report_line line = report_text(run, event);
        report_print(stdout, run, event->time, event->character, &line);
    }
    show->previous = event->world ? *event->world : (flinch_event){0};
}

static void print_frame(performance *show, runner *run, bool last) {
    progress_clear(&show->line);
    for (int32_t i = 0; i < show->played->character_count; i++)
        if (show->json) {
            show->failed |= !report_frame_json(stdout, run, i);
        } else {
            report_line line = report_frame_text(run, i, last ? "the end: " : "");
            line.tone = last ? REPORT_PLAIN : REPORT_DETAIL;
            report_print(stdout, run, runner_time(run), i, &line);
        }
}

static flinch_status watch(performance *show, const runner *run, flinch_error *error) {
    if (show->pictures)
        TRY(recorder_watch(show->pictures, run, error));
    return show->clip ? baker_watch(show->clip, run, error) : FLINCH_OK;
}

static flinch_status play_frames(performance *show, runner *run, flinch_error *error) {
    int64_t count = scene_frame_count(show->played);
    TRY(watch(show, run, error));
    for (int64_t frame = 1; frame <= count; frame++) {
        flinch_status status = runner_advance_to(run, scene_frame_time(show->played, frame), error);
        if (status != FLINCH_OK)
            return FAIL(error, status, "%s: at %g s: %s", show->arguments->operand, runner_time(run),
                        error->message);
        TRY(watch(show, run, error));
        if (show->trace || (frame == count && !show->json))
            print_frame(show, run, frame == count);
        if (show->failed || ferror(stdout))
            return FAIL(error, FLINCH_CANNOT_WRITE, "cannot write the output: %s", strerror(errno));
        progress_show(&show->line, (double)frame / (double)count);
    }
    if (show->clip)
        TRY(baker_write(show->clip, error));
    return show->pictures ? recorder_write(show->pictures, error) : FLINCH_OK;
}

static void note_what_is_left_out(const performance *show, const char *physics) {
    if (!physics && strcmp(runner_default_physics(), "jolt") != 0)
        (void)fprintf(stderr, "flinch: this build has no Jolt; using %s\n", runner_default_physics());
    int32_t late = 0;
    for (int32_t i = 0; i < show->played->action_count; i++)
        late += show->played->actions[i].at > show->played->duration;
    if (late > 0)
        (void)fprintf(stderr, "flinch: the scene ends at %g s, before %d of its actions\n",
                      show->played->duration, late);
}

static flinch_status perform(performance *show, flinch_error *error) {
    runner_def def = {show->played, cli_value(show->arguments, "physics"), print_event, show};
    runner *run;
    flinch_status status = runner_create(&def, &run, error);
    if (status != FLINCH_OK)
        return FAIL(error, status, "%s: %s", show->arguments->operand, error->message);
    note_what_is_left_out(show, def.physics);
    if (!show->json)
        printf("%s\n\n", report_title(show->played, show->arguments->operand,
                                      def.physics ? def.physics : runner_default_physics())
                             .text);
    status = play_frames(show, run, error);
    progress_clear(&show->line);
    runner_destroy(run);
    return status;
}

static flinch_status start_baker(performance *show, const recorder_def *span, flinch_error *error) {
    baker_def def = {show->played, cli_value(show->arguments, "bake"), .from = span->from, .to = span->to};
    if (!def.path)
        return FLINCH_OK;
    TRY(cli_check_output(def.path, error));
    TRY(scene_find_character(show->played, cli_value(show->arguments, "character"), &def.character, error));
    return baker_create(&def, &show->clip, error);
}

static void print_outputs(const cli_arguments *arguments) {
    bool first = true;
    for (int i = 0; i < COUNT_OF(outputs); i++) {
        if (!cli_value(arguments, outputs[i]))
            continue;
        if (first)
            putchar('\n');
        first = false;
        cli_say("Wrote %s", cli_value(arguments, outputs[i]));
    }
}

/* False means bad usage, which has been reported. */
static bool check_usage(const cli_arguments *arguments) {
    const char *physics = cli_value(arguments, "physics"), *bake = cli_value(arguments, "bake");
    if (physics && strcmp(physics, "jolt") != 0 && strcmp(physics, "ode") != 0)
        return !cli_bad_usage(arguments->command, "--physics is jolt or ode, not \"%s\"", physics);
    if (!bake && cli_value(arguments, "character"))
        return !cli_bad_usage(arguments->command,
                              "--character chooses whom to --bake; for a picture, use --follow");
    const char *suffix = bake ? strrchr(bake, '.') : NULL;
    if (bake && (!suffix || strcasecmp(suffix, ".glb") != 0))
        return !cli_bad_usage(arguments->command,
                              "--bake writes a GLB, so its file must end in .glb, not \"%s\"", bake);
    for (int i = 1; bake && i < COUNT_OF(outputs); i++)
        if (cli_value(arguments, outputs[i]) && strcmp(cli_value(arguments, outputs[i]), bake) == 0)
            return !cli_bad_usage(arguments->command, "--bake and --%s name the same file", outputs[i]);
    return true;
}

static int run_scene(const cli_arguments *arguments) {
    recorder_def pictures = recorder_default_def(NULL);
    if (!check_usage(arguments) || !cli_recorder_options(arguments, &pictures))
        return CLI_BAD_USAGE;
    flinch_error error;
    scene *played;
    if (scene_load(arguments->operand, &played, &error) != FLINCH_OK)
        return cli_bad_input(&error);
    performance show = {arguments, played, cli_value(arguments, "json"), cli_value(arguments, "trace"),
                        .line = progress_start("playing")};
    flinch_status status = start_baker(&show, &pictures, &error);
    if (status == FLINCH_OK)
        status = cli_start_recorder(pictures, played, &show.pictures, &error);
    if (status == FLINCH_OK)
        status = perform(&show, &error);
    if (status == FLINCH_OK && !show.json)
        print_outputs(arguments);
    recorder_destroy(show.pictures);
    baker_destroy(show.clip);
    scene_destroy(played);
    return status == FLINCH_OK ? CLI_DONE : cli_bad_input(&error);
}

const cli_command run_command = {
    .name = "run",
    .operand = "SCENE",
    .summary = "Play a scene and print its timeline",
    .details = "A scene is a JSON file; docs/cli.md has its keys. With no \"model\", the mannequin plays:\n"
               "  {\"version\": 1, \"duration\": 8, \"characters\": [{\"name\": \"a\"}], \"actions\": [\n"
               "    {\"at\": 1, \"do\": \"hit\", \"joint\": \"chest\", \"direction\": [0, 0, -1], "
               "\"impulse\": 220}]}",
    .options = {{"json", NULL, "print one JSON object for each event"},
                {"trace", NULL, "also print each character after every frame"},
                {"physics", "ENGINE", "jolt or ode; the default is jolt where it was built"},
                {"bake", "FILE", "write a character and what it did as a GLB with one clip"},
                {"character", "NAME", "the one to bake (the first)"},
                CLI_ASSET_FOLDER_OPTION,
                RECORDER_OPTIONS},
    .run = run_scene};
