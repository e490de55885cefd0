/* The cooked form of dent regions. Loading makes the set again from the defs in the rig's profile, which
 * checks them, and reads what was measured on the skin. */
#include "cook/table.h"
#include "dent/regions.h"

#define OWNER flinch_dent_settings
static const cook_field dent_fields[] = {
    ONE(impact, FINITE),
    ONE(reach, FINITE),
    ONE(focus, FINITE),
    ONE(rebound, FINITE),
    ONE(effect_radius, FINITE),
    ONE(dent_radius, FINITE),
    ONE(ring_start, FINITE),
    ONE(ring_end, FINITE),
    ONE(normal_depth, FINITE),
    ONE(max_dent_depth, FINITE),
    ONE(max_ring_height, FINITE),
    ONE(dent_falloff, FINITE),
    ONE(ring_falloff, FINITE),
    ONE(max_contacts, INTEGER(INT32_MIN, INT32_MAX)),
    ONE(order, INTEGER(INT32_MIN, INT32_MAX)),
    ONE(composition, ENUM(FLINCH_COMPOSITION_ADDITIVE)),
    ONE(enabled, BOOL),
    ONE(spare_far_side, BOOL),
    UNSTORED(reserved),
};
TABLE(dent, NULL);
#undef OWNER

#define OWNER flinch_region_def
static const cook_field region_def_fields[] = {
    ONE(name, TEXT),
    LIST_OF(joints, joint_count, TEXT),
    ONE(focal_radius, FINITE),
    ONE(dent, STRUCT(dent)),
    UNSTORED(reserved),
};
TABLE(region_def, NULL);
#undef OWNER

#define OWNER flinch_region_info
static const cook_field region_info_fields[] = {
    ONE(center, LENGTHS),
    ONE(radius, FLOATS(0, 1e7)),
    ONE(vertex_count, INTEGER(0, FLINCH_MAX_VERTICES)),
    ONE(edge_length, FLOATS(0, 1e7)),
    ONE(wanted_edge_length, NOT_NEGATIVE),
    ONE(coarse, BOOL),
    UNSTORED(reserved),
};
TABLE(region_info, NULL);
#undef OWNER

#define OWNER dent_region
static const cook_field region_fields[] = {
    ONE(info, STRUCT(region_info)),
    ONE(radius, FLOATS(0, 1e7)),
    DERIVED(overlaps),
    UNSTORED(joints),
};
TABLE(region, NULL);
#undef OWNER

#define OWNER region_border
static const cook_field border_fields[] = {
    ONE(regions, BITS(ALL_REGIONS)),
    ONE(joint, INDEX(ALL_JOINTS)),
    ONE(center, FINITE),
    ONE(radius, FLOATS(0, 1e7)),
};
TABLE(border, NULL);
#undef OWNER

#define OWNER skin_patch
static const cook_field patch_fields[] = {
    LIST_OF(probes, count, FINITE),
    ONE(center, FINITE),
    ONE(radius, NOT_NEGATIVE),
};
TABLE(patch, NULL);
#undef OWNER

#define OWNER flinch_region_set
static const cook_field region_set_fields[] = {
    ARRAY_FOR(regions, ALL_REGIONS, STRUCT(region)),
    LIST_FOR(patches, ALL_JOINTS, STRUCT(patch)),
    LIST_OF(borders, border_count, STRUCT(border)),
    DERIVED(in_order),
    DERIVED(contact_capacity),
    DERIVED(joint_count),
    UNSTORED(data),
    UNSTORED(joint_regions),
    UNSTORED(bone_regions),
    UNSTORED(rest_inverses),
    UNSTORED(memory),
};
TABLE(region_set, NULL);
#undef OWNER
