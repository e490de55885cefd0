/* Dent regions: one for each chain of bodies, and over those the profile's, with their roles resolved. */
#include "rigging/regions.h"

#include "flinch/dent.h"
#include "rigging/region_merge.h"

/* A derived dent's effect radius is this many of its part's radii, within these shares of the height. */
#define EFFECT_RADII 1.8f
#define LEAST_EFFECT 0.075f
#define MOST_EFFECT 0.14f
/* Its slab is at most this many radii deep, which spares the far side. */
#define SLAB_RADII 1.4f
#define MOST_DERIVED_REGIONS (FLINCH_MAX_REGIONS - 3) /* which leaves the profile room for some */

typedef struct region_plan {
    const flinch_rig *rig;
    const survey *body;
    int32_t heads[FLINCH_MAX_BODIES]; /* for each body, the first body of its chain */
} region_plan;

static const char *humanoid_region(const flinch_rig *rig, int32_t b) {
    static const char *const names[FLINCH_ROLE_COUNT] = {[FLINCH_ROLE_HEAD] = "head",
                                                         [FLINCH_ROLE_UPPER_ARM_L] = "arm_l",
                                                         [FLINCH_ROLE_UPPER_ARM_R] = "arm_r",
                                                         [FLINCH_ROLE_UPPER_LEG_L] = "leg_l",
                                                         [FLINCH_ROLE_UPPER_LEG_R] = "leg_r"};
    for (int32_t role = 0; role < FLINCH_ROLE_COUNT; role++)
        if (names[role] && rig->role_bodies[role] == b)
            return names[role];
    return b == 0 ? "torso" : NULL;
}

/* A creature's chain runs from fork to fork, but a trunk runs on through the forks where its legs leave it.
 */
static bool starts_chain(const flinch_rig *rig, int32_t b) {
    if (rig->info.humanoid || b == 0)
        return humanoid_region(rig, b) != NULL;
    const flinch_physics_body *shape = &rig->bodies[b].shape;
    bool forks = false, thickest = shape->radius > 0.75f * rig->bodies[shape->parent].shape.radius;
    for (int32_t other = 1; other < rig->info.body_count; other++)
        if (other != b && rig->bodies[other].shape.parent == shape->parent) {
            forks = true;
            thickest &= shape->radius > 1.2f * rig->bodies[other].shape.radius;
        }
    return forks && !thickest;
}

/* Skin that no body carries goes with the first region. */
static int32_t joint_chain(const region_plan *plan, int32_t joint) {
    int32_t b = (int32_t)plan->rig->joint_bodies[joint];
    return b != FLINCH_NONE ? plan->heads[b] : plan->body->joints[joint].own > 0 ? 0 : FLINCH_NONE;
}

/* Close to the bounds radius that the region set will measure. */
static float chain_bounds(const region_plan *plan, int32_t head) {
    const skin_sample *samples = plan->body->samples;
    vec3 low = v3(INFINITY, INFINITY, INFINITY), high = v3_scale(low, -1);
    for (int32_t i = 0; i < plan->body->sample_count; i++)
        if (joint_chain(plan, samples[i].joint) == head) {
            low = v3_min(low, samples[i].at);
            high = v3_max(high, samples[i].at);
        }
    float radius = 0;
    for (int32_t i = 0; i < plan->body->sample_count; i++)
        if (joint_chain(plan, samples[i].joint) == head)
            radius = max_f(radius, v3_distance(samples[i].at, v3_lerp(low, high, 0.5f)));
    return radius;
}

/* The defaults go by a region's length: a dent would swallow an arm, and barely show on a head. */
static void size_dent(const region_plan *plan, int32_t head, float bounds, flinch_region_def *def) {
    float radius = 0, count = 0;
    for (int32_t b = 0; b < plan->rig->info.body_count; b++)
        if (plan->heads[b] == head) {
            radius += plan->rig->bodies[b].shape.radius;
            count++;
        }
    radius /= count;
    float effect = clamp_f(EFFECT_RADII * radius, LEAST_EFFECT * plan->body->height,
                           MOST_EFFECT * max_f(plan->body->height, bounds));
    if (effect > def->dent.effect_radius * bounds)
        def->focal_radius = effect / def->dent.effect_radius;
    else
        def->dent.effect_radius = max_f(effect / bounds, 0.05f);
    def->dent.spare_far_side = true;
    def->dent.normal_depth = clamp_f(SLAB_RADII * radius / effect, 0.05f, def->dent.normal_depth);
}

/* The joint that a region's centre follows: of its bodies', the one nearest to their middle. */
static int32_t leading_joint(const region_plan *plan, int32_t head) {
    int32_t members[FLINCH_MAX_BODIES] = {0}, count = 0;
    for (int32_t b = 0; b < plan->rig->info.body_count; b++)
        if (plan->heads[b] == head)
            members[count++] = b;
    return plan->rig->bodies[members[count / 2]].joint;
}

static int32_t derive_regions(const flinch_rig *rig, const survey *body, flinch_region_def *defs,
                              const char **names) {
    region_plan plan = {rig, body, {0}};
    for (int32_t b = 0, chains = 0; b < rig->info.body_count; b++) {
        bool starts = chains < MOST_DERIVED_REGIONS && starts_chain(rig, b);
        plan.heads[b] = starts ? b : plan.heads[rig->bodies[b].shape.parent];
        chains += starts;
    }
    int32_t count = 0;
    for (int32_t head = 0; head < rig->info.body_count; head++) {
        float bounds = plan.heads[head] == head ? chain_bounds(&plan, head) : 0;
        if (bounds == 0)
            continue;
        flinch_region_def *def = &defs[count++];
        *def = flinch_default_region_def(rig->info.humanoid ? humanoid_region(rig, head)
                                                            : body->names[rig->bodies[head].joint]);
        size_dent(&plan, head, bounds, def);
        int32_t leader = leading_joint(&plan, head);
        names[def->joint_count++] = body->names[leader];
        for (int32_t j = 0; j < body->joint_count; j++)
            if (j != leader && joint_chain(&plan, j) == head)
                names[def->joint_count++] = body->names[j];
        def->joints = names;
        names += def->joint_count;
    }
    return count;
}

static flinch_status resolve_region(flinch_rig *rig, const survey *body, flinch_region_def *def,
                                    flinch_error *error) {
    if (!def->name)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "a region has no name");
    char purpose[160];
    (void)snprintf(purpose, sizeof purpose, "region \"%.140s\"", def->name);
    if (!def->joints || def->joint_count < 1 || def->joint_count > FLINCH_MAX_JOINTS)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "%s needs from 1 to %d joints", purpose, FLINCH_MAX_JOINTS);
    const char **names = ARENA_NEW(&rig->memory, const char *, def->joint_count);
    def->name = arena_string(&rig->memory, def->name);
    TRY(check_arena(&rig->memory, error));
    for (int32_t i = 0; i < def->joint_count; i++) {
        int32_t joint;
        TRY(flinch_survey_find(body, rig->role_joints, def->joints[i], purpose, &joint, error));
        names[i] = body->names[joint];
    }
    def->joints = names;
    return FLINCH_OK;
}

flinch_status flinch_regions_make(flinch_rig *rig, const survey *body, const flinch_profile *profile,
                                  flinch_error *error) {
    flinch_region_def *defs = ARENA_NEW(&rig->memory, flinch_region_def, FLINCH_MAX_REGIONS);
    const char **names = ARENA_NEW(&rig->memory, const char *, body->joint_count);
    TRY(check_arena(&rig->memory, error));
    flinch_region_def authored[FLINCH_MAX_REGIONS];
    for (int32_t i = 0; i < profile->region_count; i++) {
        authored[i] = profile->regions[i];
        TRY(resolve_region(rig, body, &authored[i], error));
    }
    rig->profile.regions = defs;
    rig->profile.region_count = derive_regions(rig, body, defs, names);
    if (profile->region_count > 0)
        TRY(flinch_regions_merge(rig, body, authored, profile->region_count, defs, &rig->profile.region_count,
                                 error));
    if (!rig->info.mesh)
        return FLINCH_OK;
    flinch_region_set_def set = flinch_default_region_set_def(rig->info.mesh);
    set.regions = defs;
    set.region_count = rig->profile.region_count;
    set.allocator = rig->allocator;
    return flinch_region_set_create(&set, &rig->regions, error);
}
