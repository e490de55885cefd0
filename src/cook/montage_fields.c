/* The cooked form of montages. Loading makes the set again from the defs in the rig's profile, which checks
 * them. Only root motion's tables, which are slow to make, are stored beside them. */
#include "cook/table.h"
#include "montage/set.h"

#define SECONDS DOUBLES(-DBL_MAX, DBL_MAX)

#define OWNER flinch_mask_def
static const cook_field mask_def_fields[] = {
    ONE(joint, TEXT),
    ONE(weight, FINITE),
    UNSTORED(reserved),
};
TABLE(mask_def, NULL);
#undef OWNER

#define OWNER flinch_slot_def
static const cook_field slot_def_fields[] = {
    ONE(name, TEXT),
    ONE(group, TEXT_OR_NULL),
    LIST_OF(mask, mask_count, STRUCT(mask_def)),
    ONE(additive, BOOL),
    UNSTORED(reserved),
};
TABLE(slot_def, NULL);
#undef OWNER

#define OWNER flinch_segment_def
static const cook_field segment_def_fields[] = {
    ONE(clip, TEXT),
    ONE(start, SECONDS),
    ONE(end, SECONDS),
    ONE(rate, SECONDS),
    ONE(loops, INTEGER(1, INT32_MAX)),
    ONE(cut, BOOL),
    UNSTORED(reserved),
};
TABLE(segment_def, NULL);
#undef OWNER

#define OWNER flinch_section_def
static const cook_field section_def_fields[] = {
    ONE(name, TEXT),
    ONE(start, SECONDS),
    ONE(next, TEXT_OR_NULL),
    ONE(ends, BOOL),
    UNSTORED(reserved),
};
TABLE(section_def, NULL);
#undef OWNER

#define OWNER flinch_notify_def
static const cook_field notify_def_fields[] = {
    ONE(name, TEXT),
    ONE(time, SECONDS),
    ONE(duration, SECONDS),
    ONE(branching, BOOL),
    UNSTORED(reserved),
};
TABLE(notify_def, NULL);
#undef OWNER

#define OWNER flinch_curve_key
static const cook_field curve_key_fields[] = {
    ONE(time, SECONDS),
    ONE(value, FINITE),
};
TABLE(curve_key, NULL);
#undef OWNER

#define OWNER flinch_curve_def
static const cook_field curve_def_fields[] = {
    ONE(name, TEXT),
    LIST_OF(keys, key_count, STRUCT(curve_key)),
    UNSTORED(reserved),
};
TABLE(curve_def, NULL);
#undef OWNER

#define OWNER flinch_warp_def
static const cook_field warp_def_fields[] = {
    ONE(name, TEXT),
    ONE(start, SECONDS),
    ONE(end, SECONDS),
    ONE(reaches, ENUM(FLINCH_WARP_HEADING)),
    UNSTORED(reserved),
};
TABLE(warp_def, NULL);
#undef OWNER

#define OWNER flinch_clip_settings
static const cook_field clip_settings_fields[] = {
    ONE(clip, TEXT),
    LIST_OF(notifies, notify_count, STRUCT(notify_def)),
    ONE(root_motion, BOOL),
    ONE(root_turns, BOOL),
    ONE(gait, BOOL),
    ONE(root_joint, TEXT_OR_NULL),
    ONE(stride_start, SECONDS),
    ONE(strides, INTEGER(0, INT32_MAX)),
    UNSTORED(reserved),
};
TABLE(clip_settings, NULL);
#undef OWNER

#define OWNER flinch_montage_def
static const cook_field montage_def_fields[] = {
    ONE(name, TEXT),
    ONE(slot, TEXT_OR_NULL),
    LIST_OF(segments, segment_count, STRUCT(segment_def)),
    LIST_OF(sections, section_count, STRUCT(section_def)),
    LIST_OF(notifies, notify_count, STRUCT(notify_def)),
    LIST_OF(curves, curve_count, STRUCT(curve_def)),
    ONE(rate_scale, SECONDS),
    ONE(blend_in, SECONDS),
    ONE(blend_out, SECONDS),
    ONE(blend_in_curve, ENUM(FLINCH_BLEND_INERTIAL)),
    ONE(blend_out_curve, ENUM(FLINCH_BLEND_INERTIAL)),
    ONE(blend_out_trigger, SECONDS),
    ONE(auto_blend_out, BOOL),
    ONE(root_motion, BOOL),
    ONE(root_turns, BOOL),
    ONE(root_joint, TEXT_OR_NULL),
    ONE(seam_blend, SECONDS),
    LIST_OF(warps, warp_count, STRUCT(warp_def)),
    UNSTORED(reserved),
};
TABLE(montage_def, NULL);
#undef OWNER

static uint64_t count_path_points(const void *laid) {
    return (uint64_t)((const segment *)laid)->path_steps + 1;
}

#define OWNER segment
static const cook_field segment_fields[] = {
    ONE(path_steps, INTEGER(0, INT32_MAX - 1)),
    LIST_BY(path, count_path_points, DOUBLES(-1e15, 1e15), OPTIONAL),
    ONE(before, DOUBLES(-1e25, 1e25)),
    DERIVED(clip),
    DERIVED(closes),
    DERIVED(position),
    DERIVED(lap),
};
TABLE(segment, NULL);
#undef OWNER

static void transfer_segments(coder *self, void *owner) {
    montage *built = owner;
    for (segment *laid = built->segments; laid < built->segments + built->def.segment_count; laid++) {
        flinch_cook_struct(self, &TABLE_OF(segment), laid);
        flinch_cook_require(self, !built->carried_count || (laid->path && laid->path_steps), "root motion");
    }
}

/* Of a montage that has root motion: this is read in place of flinch_root_build. */
#define OWNER montage
static const cook_field montage_fields[] = {
    LIST_OF(carried, carried_count, INDEX(ALL_JOINTS)),
    CUSTOM(segments, transfer_segments, &TABLE_OF(segment)),
    DERIVED(length),
    DERIVED(slot),
    DERIVED(state_count),
    UNSTORED(def),
    UNSTORED(tracks),
    UNSTORED(links),
    UNSTORED(states),
    UNSTORED(warps),
    UNSTORED(kept),
    DERIVED(kept_count),
    DERIVED(has_joins),
    UNSTORED(cycle),
};
TABLE(montage, NULL);
#undef OWNER
