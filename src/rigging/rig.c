/* Makes a rig, step by step, and frees it. */
#include "rigging/bodies.h"
#include "rigging/chains.h"
#include "rigging/limbs.h"
#include "rigging/loose_parts.h"
#include "rigging/outline.h"
#include "rigging/profile.h"
#include "rigging/reactions.h"
#include "rigging/regions.h"
#include "rigging/users.h"

flinch_rig_def flinch_default_rig_def(const flinch_model *model) {
    return (flinch_rig_def){.model = model};
}

/* A rig has no use for them, but its profile must lose nothing. */
static flinch_status keep_clip_files(flinch_rig *rig, const flinch_profile *profile, flinch_error *error) {
    arena *memory = &rig->memory;
    flinch_clip_file_def *files =
        ARENA_COPY(memory, flinch_clip_file_def, profile->clip_files, profile->clip_file_count);
    for (int32_t i = 0; files && i < profile->clip_file_count; i++) {
        flinch_joint_pair *pairs = ARENA_COPY(memory, flinch_joint_pair, files[i].pairs, files[i].pair_count);
        for (int32_t k = 0; pairs && k < files[i].pair_count; k++) {
            pairs[k].joint = arena_string(memory, pairs[k].joint);
            pairs[k].source = arena_string(memory, pairs[k].source);
        }
        files[i].name = arena_string(memory, files[i].name);
        files[i].pairs = pairs;
    }
    rig->profile.clip_files = files;
    rig->profile.clip_file_count = profile->clip_file_count;
    return check_arena(memory, error);
}

/* A humanoid's profile lists the roles that it lacks too, or they would be looked for again. */
static flinch_status take_roles(flinch_rig *rig, survey *body, const flinch_profile *profile,
                                flinch_error *error) {
    role_map roles;
    TRY(flinch_roles_find(body, profile, &roles, error));
    flinch_role_def *defs = ARENA_NEW(&rig->memory, flinch_role_def, FLINCH_ROLE_COUNT);
    TRY(check_arena(&rig->memory, error));
    rig->info.mesh_height = body->height;
    flinch_measure_stature(body, &roles);
    rig->info.height = body->height;
    rig->info.mesh_height = rig->info.mesh ? rig->info.mesh_height : body->height;
    rig->info.likely_scale = roles.humanoid ? flinch_likely_scale(body->height) : 1;
    rig->info.humanoid = roles.humanoid;
    rig->info.forward = roles.forward;
    rig->profile.roles = defs;
    for (int32_t role = 0; role < FLINCH_ROLE_COUNT; role++) {
        int32_t joint = rig->role_joints[role] = roles.joints[role];
        rig->roles[role] = (flinch_role_info){
            .joint = joint, .source = roles.sources[role], .confidence = roles.confidences[role]};
        if (roles.humanoid || roles.sources[role] != FLINCH_ROLE_SOURCE_NONE)
            defs[rig->profile.role_count++] = (flinch_role_def){
                .role = (flinch_role)role, .joint = joint == FLINCH_NONE ? NULL : body->names[joint]};
    }
    return FLINCH_OK;
}

static flinch_status build(flinch_rig *rig, const flinch_model *model, const flinch_profile *profile,
                           arena *scratch, flinch_error *error) {
    survey body;
    TRY(flinch_survey_make(&body, model, scratch, error));
    rig->saved_skeleton = model->saved_skeleton;
    rig->joint_count = body.joint_count;
    rig->model_clip_count = model->clip_count;
    rig->info = (flinch_rig_info){.skeleton = body.model->skeleton, .mesh = body.model->mesh};
    rig->profile.tuning = profile->tuning;
    rig->users = ARENA_NEW(&rig->memory, struct rig_users, 1);
    TRY(keep_clip_files(rig, profile, error));
    TRY(take_roles(rig, &body, profile, error));
    TRY(flinch_chains_make(rig, &body, profile, error));
    TRY(flinch_bodies_make(rig, &body, profile, error));
    TRY(flinch_limbs_make(rig, error));
    flinch_creature_measure(rig, &body);
    TRY(flinch_loose_parts_make(rig, &body, error));
    TRY(flinch_outline_make(rig, &body, error));
    TRY(flinch_regions_make(rig, &body, profile, error));
    TRY(flinch_reactions_make(rig, &body, profile, error));
    return FLINCH_OK;
}

/* A game, or the loader, may have given a cooked model more clips or another mesh. */
static bool is_as_cooked(const flinch_model *model) {
    const flinch_rig *rig = model->rig;
    bool same = rig && rig->info.skeleton == model->skeleton && rig->info.mesh == model->mesh &&
                rig->model_clip_count == model->clip_count;
    for (int32_t c = 0; same && c < model->clip_count; c++)
        same = rig->info.clips[c] == model->clips[c];
    return same;
}

static flinch_status borrow(flinch_rig *rig, const flinch_rig *cooked, flinch_error *error) {
    arena memory = rig->memory;
    *rig = *cooked;
    rig->memory = memory;
    rig->allocator = memory.allocator;
    rig->borrows = true;
    rig->users = ARENA_NEW(&rig->memory, struct rig_users, 1);
    return check_arena(&rig->memory, error);
}

static void release(flinch_rig *rig) {
    if (!rig->borrows) {
        flinch_montage_set_destroy(rig->montages);
        flinch_region_set_destroy(rig->regions);
        for (int32_t c = 0; c < rig->made_clip_count; c++)
            flinch_clip_destroy(rig->made_clips[c]);
    }
    arena_free(rig->memory);
}

flinch_status flinch_rig_create(const flinch_rig_def *def, flinch_rig **rig, flinch_error *error) {
    const flinch_rig_def defaults = flinch_default_rig_def(NULL);
    def = def ? def : &defaults;
    if (!rig)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "flinch_rig_create needs a place for the rig");
    TRY(flinch_model_check(def->model, error));
    assert(def->model);
    const flinch_profile profile = flinch_profile_for(def->model, def->profile);
    TRY(flinch_profile_check(&profile, error));

    arena memory = {.allocator = def->allocator}, scratch = memory;
    flinch_rig *made = ARENA_NEW(&memory, flinch_rig, 1);
    TRY(check_arena(&memory, error));
    made->memory = memory;
    made->allocator = def->allocator;
    flinch_status status = !def->profile && is_as_cooked(def->model)
                               ? borrow(made, def->model->rig, error)
                               : build(made, def->model, &profile, &scratch, error);
    arena_free(scratch);
    if (status == FLINCH_OK)
        *rig = made;
    else
        release(made);
    return status;
}

flinch_status flinch_rig_destroy(flinch_rig *rig) {
    if (!rig)
        return FLINCH_OK;
    if (flinch_rig_count_user(rig, 0) > 0)
        return FLINCH_IN_USE;
    flinch_rig_end_watches(rig);
    release(rig);
    return FLINCH_OK;
}
