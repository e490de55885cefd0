/* Lays a profile's regions over the derived ones, which keep the joints that those do not cover. */
#include "rigging/region_merge.h"

typedef struct merge {
    flinch_rig *rig;
    const flinch_region_def *authored;
    int32_t authored_count;
    bool *covered, *weighted; /* by joint */
    const char **next_name;   /* the remainders' joints lie one after another */
} merge;

static int32_t joint_named(const merge *plan, const char *name) {
    return flinch_skeleton_find(plan->rig->info.skeleton, name);
}

static void mark_joints(const merge *plan) {
    for (int32_t i = 0; i < plan->authored_count; i++)
        for (int32_t k = 0; k < plan->authored[i].joint_count; k++)
            plan->covered[joint_named(plan, plan->authored[i].joints[k])] = true;
    const flinch_mesh_def *mesh = flinch_mesh_data(plan->rig->info.mesh);
    for (size_t i = 0; mesh && i < (size_t)mesh->vertex_count * (size_t)mesh->influences; i++)
        plan->weighted[mesh->bones[mesh->bone_indices[i]].joint] |= mesh->bone_weights[i] > 0;
}

/* With no joints if none that moves skin is left. */
static flinch_region_def remainder_of(merge *plan, const flinch_region_def *derived) {
    flinch_region_def rest = *derived;
    rest.joints = plan->next_name;
    rest.joint_count = 0;
    bool moves_skin = false;
    for (int32_t i = 0; i < derived->joint_count; i++) {
        int32_t joint = joint_named(plan, derived->joints[i]);
        if (!plan->covered[joint]) {
            plan->next_name[rest.joint_count++] = derived->joints[i];
            moves_skin |= plan->weighted[joint];
        }
    }
    rest.joint_count = moves_skin ? rest.joint_count : 0;
    plan->next_name += rest.joint_count;
    return rest;
}

/* A dent's size goes by its region's, so a region that has lost joints keeps the whole one's as a floor. */
static flinch_status keep_radii(const merge *plan, const flinch_region_def *derived, flinch_region_def *rests,
                                int32_t count, flinch_error *error) {
    flinch_region_set_def def = flinch_default_region_set_def(plan->rig->info.mesh);
    def.regions = derived;
    def.region_count = count;
    def.allocator = plan->rig->allocator;
    flinch_region_set *whole = NULL;
    for (int32_t i = 0; i < count; i++)
        if (rests[i].joint_count > 0 && rests[i].joint_count < derived[i].joint_count) {
            if (!whole)
                TRY(flinch_region_set_create(&def, &whole, error));
            rests[i].focal_radius = max_f(rests[i].focal_radius, flinch_region_set_info(whole, i)->radius);
        }
    flinch_region_set_destroy(whole);
    return FLINCH_OK;
}

static int32_t find_authored(const merge *plan, const char *name) {
    for (int32_t i = 0; i < plan->authored_count; i++)
        if (strcmp(plan->authored[i].name, name) == 0)
            return i;
    return FLINCH_NONE;
}

static const char *rest_name(const merge *plan, const char *name) {
    size_t size = strlen(name) + sizeof "_rest";
    char *longer = ARENA_NEW(&plan->rig->memory, char, size);
    if (longer)
        (void)snprintf(longer, size, "%s_rest", name);
    return longer;
}

/* Past the limit on regions, the last remainder that fits takes the joints of those after it. */
static int32_t fit_remainders(flinch_region_def *rests, int32_t count, int32_t room) {
    int32_t kept = 0, last = FLINCH_NONE;
    for (int32_t i = 0; i < count; i++) {
        if (rests[i].joint_count > 0 && kept < room) {
            kept++;
            last = i;
            continue;
        }
        if (last != FLINCH_NONE)
            rests[last].joint_count += rests[i].joint_count;
        rests[i].joint_count = 0;
    }
    return kept;
}

/* An authored region with a derived one's name takes its place, so that tuning it renumbers nothing. The
 * other authored ones come first. */
static int32_t interleave(const merge *plan, flinch_region_def *rests, int32_t rest_count,
                          flinch_region_def *regions) {
    flinch_region_def tail[FLINCH_MAX_REGIONS];
    bool placed[FLINCH_MAX_REGIONS] = {0};
    int32_t tail_count = 0, count = 0;
    for (flinch_region_def *rest = rests; rest < rests + rest_count; rest++) {
        for (int32_t i; rest->name && (i = find_authored(plan, rest->name)) != FLINCH_NONE;) {
            if (!placed[i])
                tail[tail_count++] = plan->authored[i];
            placed[i] = true;
            rest->name = rest_name(plan, rest->name);
        }
        if (rest->joint_count > 0)
            tail[tail_count++] = *rest;
    }
    for (int32_t i = 0; i < plan->authored_count; i++)
        if (!placed[i])
            regions[count++] = plan->authored[i];
    assert(count + tail_count <= FLINCH_MAX_REGIONS);
    memcpy(regions + count, tail, (size_t)tail_count * sizeof *tail);
    return count + tail_count;
}

flinch_status flinch_regions_merge(flinch_rig *rig, const survey *body, const flinch_region_def *authored,
                                   int32_t authored_count, flinch_region_def *regions, int32_t *count,
                                   flinch_error *error) {
    merge plan = {.rig = rig,
                  .authored = authored,
                  .authored_count = authored_count,
                  .covered = ARENA_NEW(body->scratch, bool, body->joint_count),
                  .weighted = ARENA_NEW(body->scratch, bool, body->joint_count),
                  .next_name = ARENA_NEW(&rig->memory, const char *, body->joint_count)};
    TRY(check_arena(body->scratch, error));
    TRY(check_arena(&rig->memory, error));
    mark_joints(&plan);
    flinch_region_def rests[FLINCH_MAX_REGIONS];
    for (int32_t i = 0; i < *count; i++)
        rests[i] = remainder_of(&plan, &regions[i]);
    TRY(keep_radii(&plan, regions, rests, *count, error));
    /* A profile that covers everything keeps its own order. */
    bool any_left = fit_remainders(rests, *count, FLINCH_MAX_REGIONS - authored_count) > 0;
    *count = interleave(&plan, rests, any_left ? *count : 0, regions);
    return check_arena(&rig->memory, error);
}
