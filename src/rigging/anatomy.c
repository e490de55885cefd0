/* What an importer needs to know of a model before it is rigged. */
#include "rigging/profile.h"
#include "rigging/upright.h"

static flinch_status find(const flinch_model *model, const flinch_profile *profile, arena *scratch,
                          flinch_anatomy *anatomy, role_map *roles, flinch_error *error) {
    survey body;
    TRY(flinch_survey_make(&body, model, scratch, error));
    TRY(flinch_roles_find(&body, profile, roles, error));
    vec3 up = UP;
    TRY(flinch_roles_find_lying(&body, profile, roles, &up, error));
    quat stand = quat_between(up, UP);
    if (up.y < 1) {
        mat3x4 turn = mat_rigid(stand, v3(0, 0, 0));
        for (int32_t j = 0; j < body.joint_count; j++)
            body.posed[j] = mat_mul(&turn, &body.rest[j]);
        TRY(flinch_survey_make_posed(&body, model, body.posed, scratch, error));
    }
    flinch_measure_stature(&body, roles);
    vec3 soles = roles->humanoid ? pair_middle(&body, roles->joints, FLINCH_ROLE_UPPER_LEG_L) : v3(0, 0, 0);
    soles.y = body.floor;
    *anatomy = (flinch_anatomy){.humanoid = roles->humanoid,
                                .height = body.height,
                                .up = up,
                                .forward = quat_rotate(quat_inverse(stand), roles->forward),
                                .soles = quat_rotate(quat_inverse(stand), soles)};
    return FLINCH_OK;
}

flinch_status flinch_anatomy_find(const flinch_rig_def *def, flinch_anatomy *anatomy, int32_t *role_joints,
                                  int32_t role_count, flinch_error *error) {
    const flinch_rig_def defaults = flinch_default_rig_def(NULL);
    def = def ? def : &defaults;
    if (!anatomy || (role_count > 0 && !role_joints))
        return FAIL(error, FLINCH_BAD_ARGUMENT, "flinch_anatomy_find needs a place for what it finds");
    TRY(flinch_model_check(def->model, error));
    const flinch_profile profile = flinch_profile_for(def->model, def->profile);
    TRY(flinch_profile_check(&profile, error));
    arena scratch = {.allocator = def->allocator};
    role_map roles;
    flinch_status status = find(def->model, &profile, &scratch, anatomy, &roles, error);
    arena_free(scratch);
    for (int32_t role = 0; status == FLINCH_OK && role < role_count; role++)
        role_joints[role] = role < FLINCH_ROLE_COUNT ? roles.joints[role] : FLINCH_NONE;
    return status;
}
