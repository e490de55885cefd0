/* flinch cook: writes a finished character as one file. */
#include "flinch/cook.h"
#include "cli/rigged.h"
#include "render/whole_file.h"

#include <limits.h>

typedef struct destination {
    const char *path;
    const void *bytes;
    size_t size;
    flinch_error error;
} destination;

static bool fill(FILE *stream, const void *contents) {
    const destination *to = contents;
    return fwrite(to->bytes, 1, to->size, stream) == to->size;
}

static bool save(void *user, const void *bytes, size_t size) {
    destination *to = user;
    to->bytes = bytes;
    to->size = size;
    return whole_file_write(to->path, fill, to, &to->error) == FLINCH_OK;
}

static flinch_status write_cooked(const cli_arguments *arguments, rigged *loaded, flinch_error *error) {
    TRY(rigged_load(arguments, loaded, error));
    char usual[PATH_MAX];
    rigged_name_output(loaded, ".flinch", usual, sizeof usual);
    destination to = {.path = cli_value(arguments, "output") ? cli_value(arguments, "output") : usual};
    TRY(cli_check_output(to.path, error));
    flinch_rig_def def = flinch_default_rig_def(loaded->file.model);
    def.profile = loaded->profile;
    flinch_status status = flinch_cook(&def, save, &to, error);
    if (status == FLINCH_CANNOT_WRITE)
        return FAIL(error, status, "%s", to.error.message);
    if (status != FLINCH_OK)
        return FAIL(error, status, "%s: %s", loaded->name, error->message);
    const flinch_rig_info *info = flinch_rig_data(loaded->rig);
    cli_say("Wrote %s: %d joints, %d bodies, %d clips and %d montages in %zu bytes", to.path,
            flinch_skeleton_data(info->skeleton)->joint_count, info->body_count, info->clip_count,
            flinch_rig_profile(loaded->rig)->montage_count, to.size);
    return FLINCH_OK;
}

static int cook(const cli_arguments *arguments) {
    flinch_error error;
    rigged loaded;
    flinch_status status = write_cooked(arguments, &loaded, &error);
    rigged_free(&loaded);
    return status == FLINCH_OK ? CLI_DONE : cli_bad_input(&error);
}

const cli_command cook_command = {
    .name = "cook",
    .operand = "[MODEL]",
    .summary = "Write the finished character as one file, for a game to ship",
    .details = "The file holds the mesh, textures, clips, profile and rig. The core library alone loads it,\n"
               "and every command takes it as a model. For hero.glb this writes hero.flinch in the working\n"
               "directory. With no MODEL, the built-in mannequin is used.",
    .options = {{"output", "FILE", "where to write; also -o"},
                RIGGED_PROFILE_OPTION,
                RIGGED_CLIPS_OPTION,
                CLI_ASSET_FOLDER_OPTION},
    .run = cook};
