/* The cooked form of a rig's limbs, outline and springs, and of a creature's legs and gait. */
#include "base/maths.h"
#include "cook/table.h"
#include "rigging/rig.h"

#define SIZE FLOATS(0, 1e7)

#define OWNER flinch_limb_info
static const cook_field chain_fields[] = {
    ONE(kind, INTEGER(FLINCH_LIMB_LEG, FLINCH_LIMB_NECK)),
    ONE(side, ENUM(FLINCH_SIDE_RIGHT)),
    ONE(first, INDEX(ALL_JOINTS)),
    ONE(last, INDEX(ALL_JOINTS)),
    ONE(sole, LENGTHS),
    UNSTORED(reserved),
};
TABLE(chain, NULL);
#undef OWNER

static void finish_leg(coder *self, void *owner) {
    const rig_leg *leg = owner;
    bool sound = leg->bone_count > 0 && leg->foot != 0;
    for (int32_t i = 0; i < leg->bone_count; i++)
        sound &= leg->bones[i] > 0 && (i == 0 || fabsf(v3_length(leg->hinges[i]) - 1) < 1e-4f);
    flinch_cook_require(self, sound, "leg");
}

#define OWNER rig_leg
static const cook_field leg_fields[] = {
    ARRAY_OF(bones, bone_count, INDEX(ALL_BODIES)),
    ONE(foot, INDEX_OR_NONE(ALL_BODIES)),
    ARRAY(hinges, FLOATS(-1.001, 1.001)),
    ONE(tip, LENGTHS),
    ONE(rest_tip, LENGTHS),
    ONE(outward, FLOATS(-1.001, 1.001)),
    ONE(length, FLOATS(1e-12, 1e7)),
    ONE(tightest, FLOATS(0, 1)),
    ONE(twin, INDEX_OR_NONE(ALL_LEGS)),
    ONE(team, INTEGER(0, 1)),
};
TABLE(leg, finish_leg);
#undef OWNER

#define OWNER rig_creature
static const cook_field creature_fields[] = {
    COUNT(leg_count, ALL_LEGS, 0, MAX_CREATURE_LEGS),
    ARRAY_FOR(legs, ALL_LEGS, STRUCT(leg)),
    ONE(centre, LENGTHS),
    ONE(gyration, SIZE),
    ONE(half_length, SIZE),
    ONE(clearance, SIZE),
};
TABLE(creature, NULL);
#undef OWNER

/* What is stored is used only for a creature. */
#define OWNER rig_gait
static const cook_field gait_fields[] = {
    ONE(stability, FLOATS(1, 10)),
    ONE(size, FLOATS(1e-9, 1e7)),
    ONE(girth, FLOATS(0, 1e9)),
    DERIVED(steps),
    DERIVED(leg),
    DERIVED(half_stance),
    DERIVED(heel),
    DERIVED(toe),
    DERIVED(ankles),
};
TABLE(gait, NULL);
#undef OWNER

#define OWNER outline_point
static const cook_field outline_point_fields[] = {
    ONE(at, MODERATE),
    ARRAY(weights, FLOATS(0, 1.001)),
    ARRAY(bones, INDEX(ALL_BONES)),
};
TABLE(outline_point, NULL);
#undef OWNER

static void finish_run(coder *self, void *owner) {
    const outline_run *run = owner;
    flinch_cook_require(
        self, run->count <= self->totals[ALL_OUTLINE_POINTS] - run->first, "run of the outline");
}

#define OWNER outline_run
static const cook_field outline_run_fields[] = {
    ONE(first, INTEGER(0, INT32_MAX)),
    ONE(count, INTEGER(0, INT32_MAX)),
};
TABLE(outline_run, finish_run);
#undef OWNER

#define OWNER rig_spring
static const cook_field spring_fields[] = {
    ONE(joint, INDEX(ALL_JOINTS)),
    ONE(parent, INDEX_OR_NONE(ALL_SPRINGS)),
    ONE(body, INDEX(ALL_BODIES)),
    ONE(pivot, MODERATE),
    ONE(tip, MODERATE),
    ONE(down, MODERATE),
    ONE(pull, FLOATS(0, 1e8)),
    ONE(weight, FLOATS(0, 100)),
    ONE(gravity, FLOATS(-1e8, 1e8)),
    ONE(damping, FLOATS(0, 1e4)),
    ONE(drag, FLOATS(0, 1e4)),
    ONE(limit, FLOATS(-1, 1)),
    ONE(radius, SIZE),
    ONE(always, BOOL),
    ONE(physical, BOOL),
    ARRAY(colliders, INDEX_OR_NONE(ALL_BODIES)),
    ARRAY(clearances, SIZE),
    ONE(outline, STRUCT(outline_run)),
};
TABLE(spring, NULL);
#undef OWNER
