/* The cooked form of a rig. A humanoid's limbs and gait follow from its bodies in microseconds, so loading
 * finds them again, and they need no checks. */
#include "asset/clip.h"
#include "cook/rig_check.h"
#include "cook/table.h"
#include "dent/regions.h"
#include "montage/set.h"
#include "rigging/limbs.h"
#include "rigging/profile.h"
#include "rigging/reactions.h"
#include "rigging/users.h"

#define MOST_RIG_CLIPS 65536

/* Each is the model's of that index, or else follows. */
static void transfer_rig_clips(coder *self, void *owner) {
    flinch_rig_info *info = owner;
    const flinch_model *model = self->model;
    if (self->reading) {
        const flinch_clip **list = flinch_cook_new(self, (size_t)info->clip_count, sizeof(flinch_clip *));
        info->clips = list;
    }
    flinch_cook_require(self, info->clip_count >= model->clip_count, "count of clips");
    for (int32_t i = 0; i < info->clip_count && is_sound(self); i++) {
        const flinch_clip *models = i < model->clip_count ? model->clips[i] : NULL;
        uint8_t follows = info->clips[i] != models;
        flinch_cook_bytes(self, &follows, 1);
        if (flinch_cook_require(self, follows == 1 || (!follows && models), "clip of the rig") &&
            self->reading)
            ((const flinch_clip **)info->clips)[i] =
                follows ? flinch_cook_new(self, 1, sizeof(flinch_clip)) : models;
        if (follows)
            flinch_cook_struct(self, &TABLE_OF(clip), (void *)info->clips[i]);
    }
}

static void finish_rig_info(coder *self, void *owner) {
    flinch_rig_info *info = owner;
    info->skeleton = self->model->skeleton;
    info->mesh = self->model->mesh;
    flinch_cook_require(
        self, fabsf(v3_length(info->forward) - 1) < 1e-4f && fabsf(info->forward.y) < 1e-4f, "forward axis");
}

#define OWNER flinch_rig_info
static const cook_field rig_info_fields[] = {
    COUNT(clip_count, ALL_CLIPS, 0, MOST_RIG_CLIPS),
    CUSTOM(clips, transfer_rig_clips, &TABLE_OF(clip)),
    ONE(idle_clip, INDEX_OR_NONE(ALL_CLIPS)),
    COUNT(body_count, ALL_BODIES, 0, FLINCH_MAX_BODIES),
    ONE(humanoid, BOOL),
    ONE(height, FLOATS(0, 1e7)),
    ONE(mass, FLOATS(0, 1e23)),
    ONE(forward, FINITE),
    ONE(mesh_height, FLOATS(0, 1e7)),
    ONE(likely_scale, FLOATS(1e-9, 1e9)),
    DERIVED(pace),
    UNSTORED(skeleton),
    UNSTORED(mesh),
    UNSTORED(reserved),
};
TABLE(rig_info, finish_rig_info);
#undef OWNER

#define OWNER flinch_role_info
static const cook_field role_info_fields[] = {
    ONE(joint, INDEX_OR_NONE(ALL_JOINTS)),
    ONE(source, ENUM(FLINCH_ROLE_SOURCE_SHAPE)),
    ONE(confidence, FLOATS(0, 1)),
    UNSTORED(reserved),
};
TABLE(role_info, NULL);
#undef OWNER

/* An engine is given no body that a profile could not have asked for. */
static void finish_shape(coder *self, void *owner) {
    const flinch_physics_body *shape = owner;
    const flinch_body_def def = flinch_body_def_of(shape, "of the rig");
    flinch_profile profile = flinch_default_profile();
    profile.bodies = &def;
    profile.body_count = 1;
    flinch_cook_accept(self, flinch_profile_check(&profile, &self->error));
    flinch_cook_require(self,
                        flinch_rotations_are_unit(&shape->limit.parent_frame, 1) &&
                            flinch_rotations_are_unit(&shape->limit.child_frame, 1),
                        "frame of a limit");
}

#define OWNER flinch_physics_body
static const cook_field shape_fields[] = {
    ONE(parent, INDEX_OR_NONE(ALL_BODIES)),
    ONE(anchor, LENGTHS),
    ONE(from, LENGTHS),
    ONE(to, LENGTHS),
    ONE(radius, POSITIVE),
    ONE(mass, POSITIVE),
    ONE(min_inertia, POSITIVE),
    ONE(friction, FLOATS(0, 100)),
    ONE(joint_friction, NOT_NEGATIVE),
    ONE(ignores, BITS(ALL_BODIES)),
    ONE(more_ignores, BYTES), /* checked with the tree */
    ONE(limit, STRUCT(limit)),
    UNSTORED(reserved),
};
TABLE(shape, finish_shape);
#undef OWNER

#define OWNER rig_body
static const cook_field body_fields[] = {
    ONE(joint, INDEX(ALL_JOINTS)),
    ONE(origin, LENGTHS),
    ONE(joint_to_body, MODERATE),
    ONE(below, BITS(ALL_BODIES)),
    ONE(pin, ENUM(FLINCH_PIN_SIMULATED)),
    ONE(height, ENUM(FLINCH_HEIGHT_LOW)),
    ONE(chain, INDEX_OR_NONE(ALL_CHAINS)),
    ONE(outline, STRUCT(outline_run)),
    ONE(skin_reach, MODERATE),
    ONE(inertia, NOT_NEGATIVE),
    ONE(shape, STRUCT(shape)),
};
TABLE(body, NULL);
#undef OWNER

static void finish_reaction(coder *self, void *owner) {
    const rig_reaction *reaction = owner;
    size_t count = reaction->kind == FLINCH_REACTION_GET_UP ? (size_t)self->totals[ALL_BODIES] : 0;
    flinch_cook_require(
        self, flinch_rotations_are_unit(reaction->first_rotations, count), "pose of a get-up");
}

#define OWNER rig_reaction
static const cook_field reaction_fields[] = {
    ONE(kind, ENUM(FLINCH_REACTION_GET_UP)),
    ONE(side, ENUM(FLINCH_SIDE_RIGHT)),
    ONE(height, ENUM(FLINCH_HEIGHT_LOW)),
    ONE(facing, ENUM(FLINCH_FACING_DOWN)),
    ONE(montage, INDEX(ALL_MONTAGES)),
    ARRAY_FOR(first_rotations, ALL_BODIES, FINITE),
    ARRAY_FOR(first_positions, ALL_BODIES, MODERATE),
};
TABLE(reaction, finish_reaction);
#undef OWNER

/* First, so that the steps after it can allocate, and a failure can destroy the rig. */
static void start_rig(coder *self, void *owner) {
    flinch_rig *rig = owner;
    if (!self->reading)
        return;
    rig->allocator = rig->memory.allocator = self->memory->allocator;
    rig->joint_count = self->totals[ALL_JOINTS];
    rig->model_clip_count = self->totals[ALL_MODEL_CLIPS];
    rig->users = flinch_cook_new(self, 1, sizeof *rig->users);
}

static flinch_status read_root_motion(void *user, montage *built) {
    coder *self = user;
    flinch_cook_struct(self, &TABLE_OF(montage), built);
    return self->error.status;
}

static void transfer_montages(coder *self, void *owner) {
    flinch_rig *rig = owner;
    self->totals[ALL_MONTAGES] = rig->profile.montage_count;
    if (self->reading) {
        flinch_montage_set_def def = flinch_rig_montage_set_def(rig, &rig->profile);
        const root_tables stored = {read_root_motion, self};
        flinch_cook_accept(self, flinch_montage_set_make(&def, &stored, &rig->montages, &self->error));
        return;
    }
    for (int32_t i = 0; i < rig->profile.montage_count; i++)
        if (rig->montages->montages[i].def.root_motion)
            flinch_cook_struct(self, &TABLE_OF(montage), &rig->montages->montages[i]);
    const flinch_clip_settings *clips = rig->profile.clip_settings;
    for (int32_t i = 0; i < rig->profile.clip_settings_count; i++)
        if (clips[i].root_motion)
            flinch_cook_struct(self,
                               &TABLE_OF(montage),
                               &rig->montages->clip_montages[flinch_rig_find_clip(rig, clips[i].clip)]);
}

static void transfer_regions(coder *self, void *owner) {
    flinch_rig *rig = owner;
    if (!rig->info.mesh)
        return;
    self->totals[ALL_REGIONS] = rig->profile.region_count;
    flinch_region_set_def def = flinch_default_region_set_def(rig->info.mesh);
    def.regions = rig->profile.regions;
    def.region_count = rig->profile.region_count;
    def.allocator = rig->allocator;
    if (self->reading)
        flinch_cook_accept(self, flinch_region_set_make(&def, false, &rig->regions, &self->error));
    flinch_cook_struct(self, &TABLE_OF(region_set), rig->regions);
}

static void finish_rig(coder *self, void *owner) {
    flinch_rig *rig = owner;
    rig_gait stored = rig->gait;
    rig->saved_skeleton = self->model->saved_skeleton;
    if (!flinch_cook_check_rig(self, rig) ||
        !flinch_cook_accept(self, flinch_limbs_make(rig, &self->error)) || !is_creature(rig))
        return;
    rig->gait = stored; /* it was measured on the skin */
    rig->info.pace = sqrtf(stored.size);
}

#define OWNER flinch_rig
static const cook_field rig_fields[] = {
    CUSTOM(users, start_rig, NULL),
    ONE(info, STRUCT(rig_info)),
    ONE(profile, STRUCT(profile)),
    ARRAY(roles, STRUCT(role_info)),
    ARRAY(role_joints, INDEX_OR_NONE(ALL_JOINTS)),
    ARRAY(role_bodies, INDEX_OR_NONE(ALL_BODIES)),
    ONE(torso_body, INDEX_OR_NONE(ALL_BODIES)),
    COUNT(chain_count, ALL_CHAINS, 0, FLINCH_MAX_LIMBS),
    ARRAY_FOR(chains, ALL_CHAINS, STRUCT(chain)),
    ONE(creature, STRUCT(creature)),
    ONE(gait, STRUCT(gait)),
    COUNT(outline_count, ALL_OUTLINE_POINTS, 0, INT32_MAX),
    LIST_FOR(outline, ALL_OUTLINE_POINTS, STRUCT(outline_point)),
    COUNT(spring_count, ALL_SPRINGS, 0, FLINCH_MAX_SPRINGS),
    LIST_FOR(springs, ALL_SPRINGS, STRUCT(spring)),
    LIST_FOR(joint_springs, ALL_JOINTS, INDEX_OR_NONE(ALL_SPRINGS)),
    ONE(always_swings, BOOL),
    ARRAY_FOR(bodies, ALL_BODIES, STRUCT(body)),
    LIST_FOR(joint_bodies, ALL_JOINTS, INDEX_OR_NONE(ALL_BODIES)),
    CUSTOM(montages, transfer_montages, &TABLE_OF(montage)),
    LIST_OF(reactions, reaction_count, STRUCT(reaction)),
    LIST_OF(spare_get_ups, spare_get_up_count, STRUCT(reaction)),
    CUSTOM(regions, transfer_regions, &TABLE_OF(region_set)),
    DERIVED(saved_skeleton),
    DERIVED(joint_count),
    DERIVED(model_clip_count),
    DERIVED(limbs),
    DERIVED(limb_count),
    DERIVED(leg_count),
    UNSTORED(joint_parts),
    UNSTORED(allocator),
    UNSTORED(memory),
    UNSTORED(made_clips),
    UNSTORED(made_clip_count),
    UNSTORED(borrows),
};
TABLE(rig, finish_rig);
#undef OWNER
