/* Chooses how one skeleton's clips are fitted to another, or says why they cannot be. */
#include "retarget/retargeter.h"

#include "base/spelling.h"
#include "rigging/profile.h"

/* Under the first misfit two skeletons are one rig. Under the second, a creature's clip still reads. */
#define SAME_SHAPE 0.01f
#define LIKE_SHAPE 0.35f
#define MOST_NAMES 0.6f

flinch_retargeter_def flinch_default_retargeter_def(const flinch_model *source, const flinch_model *target) {
    return (flinch_retargeter_def){.source = source, .target = target};
}

/* The role that a pair's joint has or names; FLINCH_NONE if neither. */
static int32_t role_of(const flinch_retargeter *self, const role_map *roles, const char *name) {
    int32_t joint = flinch_skeleton_find(self->target.model->skeleton, name);
    flinch_role named;
    if (joint == FLINCH_NONE)
        return flinch_role_find(name, &named) ? (int32_t)named : FLINCH_NONE;
    for (int32_t role = 0; role < FLINCH_ROLE_COUNT; role++)
        if (roles->joints[role] == joint)
            return role;
    return FLINCH_NONE;
}

/* Checks the pairs' names. One for a joint with a role gives the source's joint that role, if it has no
 * other.
 */
static flinch_status read_pairs(const flinch_retargeter *self, const flinch_retargeter_def *def,
                                const role_map *target_roles, flinch_role_def *roles, int32_t *count,
                                flinch_error *error) {
    for (int32_t index = 0; index < def->pair_count; index++) {
        const flinch_joint_pair *pair = &def->pairs[index];
        int32_t role = pair->joint ? role_of(self, target_roles, pair->joint) : FLINCH_NONE, joint;
        if (role == FLINCH_NONE)
            TRY(flinch_survey_find(&self->target, target_roles->joints, pair->joint, "the model's joints",
                                   &joint, error));
        if (!pair->source)
            continue;
        joint = flinch_find_namesake(&self->source, pair->source);
        if (joint == FLINCH_NONE)
            return flinch_survey_find(&self->source, NULL, pair->source, "the clip's joints", &joint, error);
        for (int32_t i = 0; i < *count; i++)
            if ((int32_t)roles[i].role == role || roles[i].joint == self->source.names[joint])
                role = FLINCH_NONE;
        if (role != FLINCH_NONE)
            roles[(*count)++] =
                (flinch_role_def){.role = (flinch_role)role, .joint = self->source.names[joint]};
    }
    return FLINCH_OK;
}

static flinch_status refuse_names(const flinch_retargeter *self, const char *cause, flinch_error *error) {
    spelling search = {0};
    for (int32_t j = self->source.joint_count - 1; j >= 0 && !search.wanted; j--)
        if (flinch_find_namesake(&self->target, self->source.names[j]) == FLINCH_NONE)
            search.wanted = self->source.names[j];
    if (!search.wanted)
        return FAIL(error, FLINCH_UNKNOWN_JOINT, "%s, and joints of the same names rest in another shape",
                    cause);
    for (int32_t j = 0; j < self->target.joint_count; j++)
        spelling_offer(&search, self->target.names[j]);
    return FAIL(error, FLINCH_UNKNOWN_JOINT, "%s, and the rigs differ: the nearest to \"%.60s\" is \"%.60s\"",
                cause, search.wanted, search.nearest);
}

static flinch_status refuse(const flinch_retargeter *self, const role_map *source, const role_map *target,
                            flinch_error *error) {
    if (!target->humanoid)
        return refuse_names(self, "the model is not a humanoid", error);
    for (int32_t role = FLINCH_ROLE_HEAD; role < FLINCH_ROLE_COUNT; role++)
        if (source->joints[role] == FLINCH_NONE &&
            (role == FLINCH_ROLE_HEAD || (role - FLINCH_ROLE_UPPER_ARM_L) % LIMB_ROLES < 2))
            return FAIL(error, FLINCH_UNKNOWN_JOINT,
                        "its skeleton is not a humanoid's: no joint was found for \"%s\"; a profile's "
                        "\"clip_files\" can name one",
                        flinch_role_name((flinch_role)role));
    return FAIL(error, FLINCH_UNKNOWN_JOINT,
                "its skeleton is not a humanoid's: it does not stand on two legs");
}

static flinch_status map_by_role(flinch_retargeter *self, const flinch_retargeter_def *def,
                                 const role_map *source, const role_map *target, flinch_error *error) {
    flinch_humanoid_find_parts(&self->from, &self->source, source);
    flinch_humanoid_find_parts(&self->to, &self->target, target);
    if (!(self->from.leg_length > 1e-9f && self->to.leg_length > 1e-9f))
        return FAIL(error, FLINCH_BAD_SCALE, "the legs of the %s have no length",
                    self->to.leg_length > 1e-9f ? "clip's skeleton" : "model");
    self->from.to_reference = ARENA_NEW(&self->memory, quat, self->source.joint_count);
    self->to.to_reference = ARENA_NEW(&self->memory, quat, self->target.joint_count);
    TRY(check_arena(&self->memory, error));
    flinch_humanoid_measure_character(&self->to, target->forward);
    flinch_humanoid_measure_source(&self->from, &self->to);
    flinch_pair_by_role(self);
    flinch_pair_as_given(self, def);
    flinch_floor_gather_skin(self);
    self->info.fit = FLINCH_FIT_BY_ROLE;
    return check_arena(&self->memory, error);
}

static flinch_status make_room(flinch_retargeter *self, flinch_error *error) {
    int32_t given = self->source.joint_count, made = self->target.joint_count;
    self->info.source_joints = self->sources = ARENA_NEW(&self->memory, int32_t, made);
    self->carriers = ARENA_COPY(&self->memory, int32_t, self->target.parents, made);
    self->order = ARENA_NEW(&self->memory, int32_t, made);
    self->given = (world_pose){ARENA_NEW(&self->memory, quat, given), ARENA_NEW(&self->memory, vec3, given)};
    self->made = (world_pose){ARENA_NEW(&self->memory, quat, made), ARENA_NEW(&self->memory, vec3, made)};
    return check_arena(&self->memory, error);
}

static bool pairs_every_role(const flinch_retargeter *self, const role_map *target) {
    for (int32_t role = 0; role < FLINCH_ROLE_COUNT; role++)
        if (target->joints[role] != FLINCH_NONE && self->sources[target->joints[role]] == FLINCH_NONE)
            return false;
    return true;
}

static flinch_status build(flinch_retargeter *self, const flinch_retargeter_def *def,
                           const flinch_profile *profile, flinch_error *error) {
    TRY(flinch_survey_make(&self->source, def->source, &self->memory, error));
    TRY(flinch_survey_make(&self->target, def->target, &self->memory, error));
    TRY(make_room(self, error));
    role_map source, target;
    flinch_role_def given[FLINCH_ROLE_COUNT];
    flinch_profile told = {.roles = given};
    TRY(flinch_roles_find(&self->target, profile, &target, error));
    flinch_measure_stature(&self->target, &target);
    TRY(read_pairs(self, def, &target, given, &told.role_count, error));

    self->info.fit = FLINCH_FIT_BY_NAME;
    likeness names = flinch_pair_by_name(self, def);
    bool named = names.paired >= MOST_NAMES;
    /* A capture rests with its hips at the origin, so it moves from its rest by more than the model should.
     */
    if (named && names.misfit < SAME_SHAPE && names.shift < SAME_SHAPE && told.role_count == 0 &&
        pairs_every_role(self, &target))
        return FLINCH_OK;
    TRY(flinch_roles_find_in_any_pose(&self->source, &told, &source, error));
    if (source.humanoid && target.humanoid)
        return map_by_role(self, def, &source, &target, error);
    return named && names.misfit < LIKE_SHAPE ? FLINCH_OK : refuse(self, &source, &target, error);
}

flinch_status flinch_retargeter_create(const flinch_retargeter_def *def, flinch_retargeter **retargeter,
                                       flinch_error *error) {
    const flinch_retargeter_def defaults = flinch_default_retargeter_def(NULL, NULL);
    def = def ? def : &defaults;
    if (!retargeter || def->pair_count < 0 || (def->pair_count && !def->pairs))
        return FAIL(error, FLINCH_BAD_ARGUMENT, "a retargeter needs its pairs and a place for the result");
    const flinch_profile profile = flinch_profile_for(def->target, def->profile);
    TRY(flinch_model_check(def->source, error));
    TRY(flinch_model_check(def->target, error));
    TRY(flinch_profile_check(&profile, error));

    arena memory = {.allocator = def->allocator};
    flinch_retargeter *made = ARENA_NEW(&memory, flinch_retargeter, 1);
    TRY(check_arena(&memory, error));
    made->memory = memory;
    flinch_status status = build(made, def, &profile, error);
    if (status == FLINCH_OK)
        *retargeter = made;
    else
        flinch_retargeter_destroy(made);
    return status;
}

void flinch_retargeter_destroy(flinch_retargeter *retargeter) {
    if (retargeter)
        arena_free(retargeter->memory);
}

const flinch_retargeter_info *flinch_retargeter_data(const flinch_retargeter *retargeter) {
    return retargeter ? &retargeter->info : NULL;
}
