/* Makes a rig, step by step, and frees it. */
#include "rigging/bodies.h"
#include "rigging/profile.h"
#include "rigging/reactions.h"
#include "rigging/regions.h"

#ifdef _MSC_VER
#include <intrin.h>
#else
#include <stdatomic.h>
#endif

/* A person's head joint is at about this share of their height. */
#define HEAD_JOINT_RISE 0.88f

/* Apart from the rig, which its users see as const. */
struct rig_users {
#ifdef _MSC_VER
    volatile long count;
#else
    atomic_long count;
#endif
};

static long add_users(const flinch_rig *rig, long change) {
#ifdef _MSC_VER
    return _InterlockedExchangeAdd(&rig->users->count, change);
#else
    return atomic_fetch_add(&rig->users->count, change);
#endif
}

void flinch_rig_count_user(const flinch_rig *rig, int32_t change) {
    (void)add_users(rig, change);
}

flinch_rig_def flinch_default_rig_def(const flinch_model *model) {
    return (flinch_rig_def){.model = model};
}

static flinch_status check_model(const flinch_model *model, flinch_error *error) {
    if (!model || !model->skeleton)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "a rig needs a model with a skeleton");
    if (model->clip_count < 0 || (model->clip_count && !model->clips) ||
        (model->role_count > 0 && !model->role_joints))
        return FAIL(error, FLINCH_BAD_ARGUMENT,
                    "the model's clips or roles are NULL, or a count is negative");
    if (model->mesh && flinch_mesh_data(model->mesh)->skeleton != model->skeleton)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "the model's mesh is for another skeleton");
    for (int32_t c = 0; c < model->clip_count; c++)
        if (!model->clips[c] || flinch_clip_skeleton(model->clips[c]) != model->skeleton)
            return FAIL(error, FLINCH_BAD_ARGUMENT, "the model's clip %d is NULL or for another skeleton",
                        (int)c);
    return FLINCH_OK;
}

/* A humanoid's profile lists the roles that it lacks too, or they would be looked for again. */
static flinch_status take_roles(flinch_rig *rig, survey *body, const flinch_profile *profile,
                                flinch_error *error) {
    role_map roles;
    TRY(flinch_roles_find(body, profile, &roles, error));
    flinch_role_def *defs = ARENA_NEW(&rig->memory, flinch_role_def, FLINCH_ROLE_COUNT);
    TRY(check_arena(&rig->memory, error));
    if (roles.humanoid && !rig->info.mesh)
        body->height = max_f(body->height, (joint_at(body, roles.joints[FLINCH_ROLE_HEAD]).y - body->floor) /
                                               HEAD_JOINT_RISE);
    rig->info.height = body->height;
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
    rig->joint_count = body.joint_count;
    rig->info = (flinch_rig_info){.skeleton = model->skeleton, .mesh = model->mesh};
    rig->profile.tuning = profile->tuning;
    rig->users = ARENA_NEW(&rig->memory, struct rig_users, 1);
    TRY(take_roles(rig, &body, profile, error));
    TRY(flinch_bodies_make(rig, &body, profile, error));
    TRY(flinch_regions_make(rig, &body, profile, error));
    TRY(flinch_reactions_make(rig, &body, profile, error));
    return FLINCH_OK;
}

static void release(flinch_rig *rig) {
    flinch_montage_set_destroy(rig->montages);
    flinch_region_set_destroy(rig->regions);
    for (int32_t c = 0; c < rig->made_clip_count; c++)
        flinch_clip_destroy(rig->made_clips[c]);
    arena_free(rig->memory);
}

flinch_status flinch_rig_create(const flinch_rig_def *def, flinch_rig **rig, flinch_error *error) {
    if (!def || !rig)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "flinch_rig_create needs a def and a place for the rig");
    const flinch_profile profile = def->profile ? *def->profile : flinch_default_profile();
    TRY(check_model(def->model, error));
    TRY(flinch_profile_check(&profile, error));

    arena memory = {.allocator = def->allocator}, scratch = memory;
    flinch_rig *made = ARENA_NEW(&memory, flinch_rig, 1);
    TRY(check_arena(&memory, error));
    made->memory = memory;
    made->allocator = def->allocator;
    flinch_status status = build(made, def->model, &profile, &scratch, error);
    arena_free(scratch);
    if (status == FLINCH_OK)
        *rig = made;
    else
        release(made);
    return status;
}

flinch_status flinch_rig_destroy(flinch_rig *rig) {
    if (rig && add_users(rig, 0) > 0)
        return FLINCH_IN_USE;
    if (rig)
        release(rig);
    return FLINCH_OK;
}
