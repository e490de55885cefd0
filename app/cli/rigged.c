#include "cli/rigged.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "flinch/pose.h"
#include "flinch/profile_file.h"
#include "flinch/skin.h"
#include "scene/inputs.h"

/* A model whose soles are within this share of its height from the origin is meant to stand there. */
#define NEAR_THE_FLOOR 0.1f

static flinch_status load_raised(const cli_arguments *arguments, float lift, rigged *loaded,
                                 flinch_error *error) {
    const char *profile = cli_value(arguments, "profile"), *clips[CLI_MAX_GIVEN];
    int32_t clip_count = cli_values(arguments, "clips-from", clips);
    *loaded = (rigged){.name = arguments->operand ? arguments->operand : "mannequin", .lift = lift};
    if (profile)
        TRY(inputs_load_profile(profile, &loaded->profile, error));
    TRY(model_file_load_raised(arguments->operand, clips, clip_count, loaded->profile, lift, &loaded->file,
                               error));
    flinch_rig_def def = flinch_default_rig_def(loaded->file.model);
    def.profile = loaded->profile;
    flinch_status status = flinch_rig_create(&def, &loaded->rig, error);
    return status == FLINCH_OK
               ? FLINCH_OK
               : FAIL(error, status, "%s: %s", profile ? profile : loaded->name, error->message);
}

flinch_status rigged_load(const cli_arguments *arguments, rigged *loaded, flinch_error *error) {
    return load_raised(arguments, 0, loaded, error);
}

/* The height of the lowest vertex as the idle starts, or with no idle, at rest. */
static flinch_status find_soles(const flinch_rig_info *info, arena *scratch, float *lowest) {
    const flinch_mesh_def *mesh = flinch_mesh_data(info->mesh);
    void *memory = arena_new(scratch, 1, flinch_pose_size(info->skeleton));
    mat3x4 *joints = ARENA_NEW(scratch, mat3x4, flinch_skeleton_data(info->skeleton)->joint_count);
    mat3x4 *skinning = ARENA_NEW(scratch, mat3x4, mesh->bone_count);
    flinch_skin_def skin = flinch_default_skin_def(info->mesh);
    skin.skinning = skinning;
    skin.positions = ARENA_NEW(scratch, float, 3 * mesh->vertex_count);
    if (scratch->failed)
        return FLINCH_OUT_OF_MEMORY;
    flinch_pose *pose = flinch_pose_init(info->skeleton, memory);
    if (info->idle_clip != FLINCH_NONE)
        TRY(flinch_pose_sample(pose, info->clips[info->idle_clip], 0));
    TRY(flinch_pose_to_model(pose, info->skeleton, joints));
    flinch_mesh_matrices(info->mesh, joints, skinning);
    TRY(flinch_skin(&skin));
    *lowest = INFINITY;
    for (int32_t i = 0; i < mesh->vertex_count; i++)
        *lowest = min_f(*lowest, skin.positions[3 * i + 1]);
    return FLINCH_OK;
}

flinch_status rigged_load_standing(const cli_arguments *arguments, rigged *loaded, flinch_error *error) {
    TRY(rigged_load(arguments, loaded, error));
    const flinch_rig_info *info = flinch_rig_data(loaded->rig);
    arena scratch = {0};
    float soles = 0;
    flinch_status status = info->mesh ? find_soles(info, &scratch, &soles) : FLINCH_OK;
    arena_free(scratch);
    if (status != FLINCH_OK)
        return FAIL(error, status, "%s: cannot pose it: %s", loaded->name, flinch_status_name(status));
    if (fabsf(soles) <= NEAR_THE_FLOOR * info->height || loaded->file.model->rig)
        return FLINCH_OK;
    rigged_free(loaded);
    return load_raised(arguments, -soles, loaded, error);
}

void rigged_name_output(const rigged *loaded, const char *ending, char *path, size_t size) {
    const char *slash = strrchr(loaded->name, '/'), *name = slash ? slash + 1 : loaded->name;
    const char *dot = strrchr(name, '.');
    (void)snprintf(path, size, "%.*s%s", (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)), name,
                   ending);
}

void rigged_free(rigged *loaded) {
    assert_ok(flinch_rig_destroy(loaded->rig));
    flinch_profile_destroy(loaded->profile);
    model_file_free(loaded->file);
}
