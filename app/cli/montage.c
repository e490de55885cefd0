/* flinch montage: a montage's timeline and its three lengths. */
#include "cli/montage.h"

#include "base/spelling.h"
#include "cli/rigged.h"
#include "scene/scene.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

/* Where the montages come from, and all that has to be freed. */
typedef struct source {
    const flinch_montage_set *set;
    rigged model;
    scene *played;
    flinch_montage_set *made; /* the example, or a lone clip's */
} source;

static bool is_scene(const char *path) {
    const char *suffix = path ? strrchr(path, '.') : NULL;
    return suffix && strcasecmp(suffix, ".json") == 0;
}

static flinch_status open_scene(const cli_arguments *arguments, source *from, flinch_error *error) {
    TRY(scene_load(arguments->operand, &from->played, error));
    int32_t character;
    TRY(scene_find_character(from->played, cli_value(arguments, "character"), &character, error));
    from->set = flinch_rig_montages(from->played->characters[character].rig);
    return FLINCH_OK;
}

static bool wants_example(const cli_arguments *arguments) {
    return !arguments->operand && !cli_value(arguments, "name") && !cli_value(arguments, "list") &&
           !cli_value(arguments, "profile") && !cli_value(arguments, "clips-from");
}

static flinch_status open_source(const cli_arguments *arguments, source *from, flinch_error *error) {
    if (is_scene(arguments->operand))
        return open_scene(arguments, from, error);
    TRY(wants_example(arguments) ? montage_example(&from->made, error)
                                 : rigged_load(arguments, &from->model, error));
    from->set = from->made ? from->made : flinch_rig_montages(from->model.rig);
    return FLINCH_OK;
}

/* Makes the source a montage of one whole clip, with every default. */
static flinch_status wrap_clip(source *from, int32_t clip, flinch_error *error) {
    const flinch_montage_set_def *all = flinch_montage_set_data(from->set);
    flinch_segment_def segment = flinch_default_segment_def(all->clip_names[clip]);
    flinch_montage_def montage = flinch_default_montage_def(segment.clip);
    montage.segments = &segment;
    montage.segment_count = 1;
    flinch_montage_set_def def = flinch_default_montage_set_def();
    def.montages = &montage;
    def.clip_names = &all->clip_names[clip];
    def.clip_durations = &all->clip_durations[clip];
    def.montage_count = def.clip_count = 1;
    TRY(flinch_montage_set_create(&def, &from->made, error));
    from->set = from->made;
    return FLINCH_OK;
}

static flinch_status choose(source *from, const char *name, int32_t *montage, flinch_error *error) {
    const flinch_montage_set_def *all = flinch_montage_set_data(from->set);
    *montage = 0;
    if (!name)
        return all->montage_count
                   ? FLINCH_OK
                   : FAIL(error, FLINCH_NO_MONTAGE, "there are no montages; --name also takes a clip");
    spelling search = {.wanted = name};
    for (int32_t i = 0; i < all->montage_count; i++) {
        if (strcmp(all->montages[i].name, name) == 0) {
            *montage = i;
            return FLINCH_OK;
        }
        spelling_offer(&search, all->montages[i].name);
    }
    for (int32_t i = 0; i < all->clip_count; i++) {
        if (strcmp(all->clip_names[i], name) == 0)
            return wrap_clip(from, i, error);
        spelling_offer(&search, all->clip_names[i]);
    }
    if (!search.nearest)
        return FAIL(error, FLINCH_NO_MONTAGE, "there are no montages or clips");
    return FAIL(error, FLINCH_NO_MONTAGE, "no montage or clip \"%s\"; the nearest is \"%s\"", name,
                search.nearest);
}

static flinch_status show(const cli_arguments *arguments, const flinch_montage_set *set,
                          const flinch_play_def *play, flinch_error *error) {
    dry_run played;
    flinch_status status = dry_run_make(set, play, &played, error);
    if (status == FLINCH_OK && cli_value(arguments, "json")) {
        if (!montage_print_json(&played))
            status = FAIL(error, FLINCH_CANNOT_WRITE, "cannot write the output: %s", strerror(errno));
    } else if (status == FLINCH_OK && cli_value(arguments, "list")) {
        if (play->montage == 0)
            montage_list_heading();
        montage_list_row(&played);
    } else if (status == FLINCH_OK) {
        montage_draw(&played);
        montage_explain(&played);
    }
    dry_run_free(&played);
    return status;
}

/* Warns of the other montages too, since nobody would think to ask after each. */
static flinch_status mention_others(const flinch_montage_set *set, flinch_error *error) {
    int32_t count = flinch_montage_set_data(set)->montage_count;
    if (count > 1)
        printf("\nThis is the first of %d montages. --list shows them all, and --name picks one.\n", count);
    for (int32_t i = 1; i < count; i++) {
        dry_run played;
        flinch_play_def play = flinch_default_play_def(i);
        flinch_status status = dry_run_make(set, &play, &played, error);
        if (status == FLINCH_OK && dry_run_is_faint(&played))
            cli_say("Warning: \"%s\" never reaches full weight.", played.montage->name);
        dry_run_free(&played);
        TRY(status);
    }
    return FLINCH_OK;
}

static flinch_status show_chosen(const cli_arguments *arguments, source *from, flinch_play_def play,
                                 flinch_error *error) {
    const char *name = cli_value(arguments, "name");
    TRY(choose(from, name, &play.montage, error));
    TRY(show(arguments, from->set, &play, error));
    if (cli_value(arguments, "list")) {
        while (flinch_montage_data(from->set, ++play.montage))
            TRY(show(arguments, from->set, &play, error));
    } else if (!name && !cli_value(arguments, "json")) {
        TRY(mention_others(from->set, error));
        if (wants_example(arguments))
            puts("\nThis is a built-in example. Try --rate 2, --section gloat, or a MODEL or SCENE of your "
                 "own.");
    }
    return FLINCH_OK;
}

static const char *clash(const cli_arguments *arguments) {
    bool scene_given = is_scene(arguments->operand);
    if (cli_value(arguments, "list") && (cli_value(arguments, "name") || cli_value(arguments, "section")))
        return "--list shows every montage, so it takes no --name or --section";
    if (scene_given && (cli_value(arguments, "profile") || cli_value(arguments, "clips-from")))
        return "a scene names its own profile and clips";
    return !scene_given && cli_value(arguments, "character") ? "--character needs a SCENE" : NULL;
}

static int run_montage(const cli_arguments *arguments) {
    flinch_play_def play = flinch_default_play_def(0);
    play.section = cli_value(arguments, "section");
    if (!cli_number(arguments, "rate", -FLINCH_MAX_RATE, FLINCH_MAX_RATE, &play.rate))
        return CLI_BAD_USAGE;
    if (clash(arguments))
        return cli_bad_usage(arguments->command, "%s", clash(arguments));
    flinch_error error;
    source from = {0};
    flinch_status status = open_source(arguments, &from, &error);
    if (status == FLINCH_OK) {
        status = show_chosen(arguments, &from, play, &error);
        if (status != FLINCH_OK && arguments->operand)
            error_write(&error, status, "%s: %s", arguments->operand, error.message);
    }
    flinch_montage_set_destroy(from.made);
    scene_destroy(from.played);
    rigged_free(&from.model);
    return status == FLINCH_OK ? CLI_DONE : cli_bad_input(&error);
}

const cli_command montage_command = {
    .name = "montage",
    .operand = "[MODEL|SCENE]",
    .summary = "Draw a montage's timeline, and say when it will end",
    .details =
        "A SCENE is a .json file. With no file, --name, --list and --profile use the mannequin, and\n"
        "otherwise an example is shown. In the chart * is a notify, ! a branching point, and [==] a state.\n"
        "  flinch montage hero.glb --profile hero.json --name combo --rate 1.5 --section cross",
    .options = {{"name", "NAME", "a montage, or a clip to try as one; the default is the first montage"},
                {"rate", "RATE", "the play rate; default 1, and negative plays backwards"},
                {"section", "NAME", "the section to start in"},
                {"list", NULL, "print every montage's lengths, and no chart"},
                {"json", NULL, "print one JSON object for each montage"},
                {"character", "NAME", "whose montages, in a scene; the default is the first"},
                RIGGED_PROFILE_OPTION,
                RIGGED_CLIPS_OPTION,
                CLI_ASSET_FOLDER_OPTION},
    .run = run_montage};
