/* The cooked form of a profile. flinch_profile_check holds its numbers to their ranges. */
#include "cook/table.h"
#include "rigging/profile.h"

#define OWNER flinch_role_def
static const cook_field role_def_fields[] = {
    ONE(role, ENUM(FLINCH_ROLE_COUNT - 1)),
    ONE(joint, TEXT_OR_NULL),
    UNSTORED(reserved),
};
TABLE(role_def, NULL);
#undef OWNER

#define OWNER flinch_limit
static const cook_field limit_fields[] = {
    ONE(kind, ENUM(FLINCH_LIMIT_HINGE)),
    ONE(parent_frame, FINITE),
    ONE(child_frame, FINITE),
    ONE(min, FINITE),
    ONE(max, FINITE),
    ONE(swing_y, FINITE),
    ONE(swing_z, FINITE),
    UNSTORED(reserved),
};
TABLE(limit, NULL);
#undef OWNER

#define OWNER flinch_body_def
static const cook_field body_def_fields[] = {
    ONE(joint, TEXT),
    ONE(removed, BOOL),
    ONE(has_mass, BOOL),
    ONE(has_capsule, BOOL),
    ONE(has_limit, BOOL),
    ONE(mass, FINITE),
    ONE(from, FINITE),
    ONE(to, FINITE),
    ONE(radius, FINITE),
    ONE(limit, STRUCT(limit)),
    ONE(pin, ENUM(FLINCH_PIN_SIMULATED)),
    UNSTORED(reserved),
};
TABLE(body_def, NULL);
#undef OWNER

#define OWNER flinch_limb_def
static const cook_field limb_def_fields[] = {
    ONE(joint, TEXT),
    ONE(end, TEXT_OR_NULL),
    ONE(kind, ENUM(FLINCH_LIMB_NECK)),
    UNSTORED(reserved),
};
TABLE(limb_def, NULL);
#undef OWNER

#define OWNER flinch_reaction_def
static const cook_field reaction_def_fields[] = {
    ONE(kind, ENUM(FLINCH_REACTION_GET_UP)),
    ONE(side, ENUM(FLINCH_SIDE_RIGHT)),
    ONE(height, ENUM(FLINCH_HEIGHT_LOW)),
    ONE(facing, ENUM(FLINCH_FACING_DOWN)),
    ONE(montage, TEXT),
    UNSTORED(reserved),
};
TABLE(reaction_def, NULL);
#undef OWNER

#define OWNER flinch_tuning
static const cook_field tuning_fields[] = {
    ONE(mass, FINITE),
    ONE(intensity, FINITE),
    ONE(stagger_speed, FINITE),
    ONE(knock_down_speed, FINITE),
    ONE(wear_off, FINITE),
    ONE(flinch_weight, FINITE),
    ONE(stagger_weight, FINITE),
    ONE(fall_tension, FINITE),
    ONE(settle_timeout, FINITE),
    ONE(get_up_fade, FINITE),
    ONE(capsule_radius, FINITE),
    ONE(auto_get_up, BOOL),
    ONE(flinch_strength, FINITE),
    ONE(stagger_travel, FINITE),
    ONE(step_time, FINITE),
    ONE(arm_swing, FINITE),
    ONE(poise, FINITE),
    ONE(wound_hold, FINITE),
    ONE(fight_range, FINITE),
    ONE(busy_hand_l, BOOL),
    ONE(busy_hand_r, BOOL),
    ONE(quick_get_up, BOOL),
    ONE(lying_time, FINITE),
    ONE(get_up_rate, FINITE),
    ONE(sway, FINITE),
    UNSTORED(reserved),
};
TABLE(tuning, NULL);
#undef OWNER

#define OWNER flinch_joint_pair
static const cook_field joint_pair_fields[] = {
    ONE(joint, TEXT),
    ONE(source, TEXT_OR_NULL),
    UNSTORED(reserved),
};
TABLE(joint_pair, NULL);
#undef OWNER

#define OWNER flinch_clip_file_def
static const cook_field clip_file_def_fields[] = {
    ONE(name, TEXT),
    LIST_OF(pairs, pair_count, STRUCT(joint_pair)),
    UNSTORED(reserved),
};
TABLE(clip_file_def, NULL);
#undef OWNER

static void finish_profile(coder *self, void *profile) {
    flinch_cook_accept(self, flinch_profile_check(profile, &self->error));
}

#define OWNER flinch_profile
static const cook_field profile_fields[] = {
    LIST_OF(roles, role_count, STRUCT(role_def)),
    LIST_OF(bodies, body_count, STRUCT(body_def)),
    LIST_OF(limbs, limb_count, STRUCT(limb_def)),
    LIST_OF(regions, region_count, STRUCT(region_def)),
    LIST_OF(slots, slot_count, STRUCT(slot_def)),
    LIST_OF(montages, montage_count, STRUCT(montage_def)),
    LIST_OF(reactions, reaction_count, STRUCT(reaction_def)),
    ONE(tuning, STRUCT(tuning)),
    LIST_OF(clip_files, clip_file_count, STRUCT(clip_file_def)),
    LIST_OF(clip_settings, clip_settings_count, STRUCT(clip_settings)),
    UNSTORED(reserved),
};
TABLE(profile, finish_profile);
#undef OWNER
