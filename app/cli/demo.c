/* flinch demo */
#include "cli/picture_options.h"
#include "cli/rigged.h"
#include "record/story.h"

#include "base/memory.h"

static flinch_status tell(const cli_arguments *arguments, const rigged *loaded, const film_def *pictures,
                          flinch_error *error) {
    const flinch_rig_info *info = flinch_rig_data(loaded->rig);
    const char *name = arguments->operand ? arguments->operand : "The mannequin";
    if (!info->mesh)
        return FAIL(error, FLINCH_NO_MESH, "%s: it has no skinned mesh to hit", name);
    TRY(cli_check_output(pictures->gif_path, error));
    TRY(cli_check_output(pictures->png_path, error));
    story told;
    story_cast(&told, loaded->file.model, loaded->rig);
    printf("%s: %d joints, %d bodies, %.2f m tall", name, flinch_skeleton_data(info->skeleton)->joint_count,
           info->body_count, (double)info->height);
    if (told.hero.scale.y != 1)
        printf(", scaled to %.2f m", (double)character_height(&told.hero));
    if (loaded->lift != 0)
        printf(", moved %s to the floor", loaded->lift > 0 ? "up" : "down");
    printf("\n\n");
    TRY(story_dry_run(&told, cli_value(arguments, "physics"), stdout, error));
    (void)fflush(stdout);
    return story_film(&told, cli_value(arguments, "physics"), *pictures, error);
}

static flinch_status play(const cli_arguments *arguments, const film_def *pictures, flinch_error *error) {
    rigged loaded;
    flinch_status status = rigged_load_standing(arguments, &loaded, error);
    if (status == FLINCH_OK)
        status = tell(arguments, &loaded, pictures, error);
    rigged_free(&loaded);
    return status;
}

static int run_demo(const cli_arguments *arguments) {
    film_def pictures = {.cell_count = 20};
    if (!cli_film_options(arguments, &pictures))
        return CLI_BAD_USAGE;
    if (!pictures.gif_path && !pictures.png_path)
        pictures.gif_path = "demo.gif";
    const char *outputs[] = {pictures.gif_path, pictures.png_path};
    flinch_error error;
    if (play(arguments, &pictures, &error) != FLINCH_OK)
        return cli_bad_input(&error);
    printf("\n");
    for (int i = 0; i < COUNT_OF(outputs); i++)
        if (outputs[i])
            printf("Wrote %s\n", outputs[i]);
    return CLI_DONE;
}

const cli_command demo_command = {
    .name = "demo",
    .operand = "[MODEL]",
    .summary = "Hit a character three times, print the timeline and write a picture",
    .options = {{"gif", "FILE", "write the animated picture here (demo.gif, unless --png is given)"},
                FILM_OPTIONS,
                RIGGED_PROFILE_OPTION,
                RIGGED_CLIPS_OPTION,
                CLI_ASSET_FOLDER_OPTION,
                {"physics", "ENGINE", "jolt or ode; the default is jolt where it was built"}},
    .run = run_demo,
};
