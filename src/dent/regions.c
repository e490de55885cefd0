#include "dent/regions.h"
#include "base/error.h"
#include "base/spelling.h"
#include "dent/settings.h"

#define MAX_FOCAL_RADIUS 1e6f

flinch_region_def flinch_default_region_def(const char *name) {
    return (flinch_region_def){.name = name, .dent = flinch_default_dent_settings()};
}

flinch_region_set_def flinch_default_region_set_def(const flinch_mesh *mesh) {
    return (flinch_region_set_def){.mesh = mesh};
}

static flinch_status check_joint(const flinch_skeleton *skeleton, const char *name, flinch_error *error) {
    if (!name)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "a joint has no name");
    if (flinch_skeleton_find(skeleton, name) != FLINCH_NONE)
        return FLINCH_OK;
    const flinch_skeleton_def *data = flinch_skeleton_data(skeleton);
    spelling search = {.wanted = name};
    for (int32_t i = 0; i < data->joint_count; i++)
        spelling_offer(&search, data->names[i]);
    return FAIL(error, FLINCH_UNKNOWN_JOINT, "there is no joint \"%.128s\"; the nearest is \"%s\"", name,
                search.nearest);
}

static flinch_status check_region(const flinch_region_def *region, const flinch_skeleton *skeleton,
                                  flinch_error *error) {
    if (!region->joints || region->joint_count < 1 || region->joint_count > FLINCH_MAX_JOINTS)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "it needs 1 to %d joints", FLINCH_MAX_JOINTS);
    for (int32_t i = 0; i < region->joint_count; i++)
        TRY(check_joint(skeleton, region->joints[i], error));
    if (!(region->focal_radius >= 0 && region->focal_radius <= MAX_FOCAL_RADIUS))
        return FAIL(error, FLINCH_OUT_OF_RANGE, "focal_radius is %g, and must be from 0 to %.0f",
                    (double)region->focal_radius, (double)MAX_FOCAL_RADIUS);
    return flinch_dent_check_settings(&region->dent, error);
}

static int32_t find_region(const flinch_region_def *regions, int32_t count, const char *name) {
    for (int32_t i = 0; i < count; i++)
        if (!strcmp(regions[i].name, name))
            return i;
    return FLINCH_NONE;
}

static flinch_status check_regions(const flinch_region_set_def *def, flinch_error *error) {
    if (!def->mesh)
        return FAIL(error, FLINCH_NO_MESH, "regions need a skinned mesh");
    if (def->region_count > FLINCH_MAX_REGIONS)
        return FAIL(error, FLINCH_OVER_LIMIT, "there are %d regions, and the limit is %d", def->region_count,
                    FLINCH_MAX_REGIONS);
    if (def->region_count < 0 || (def->region_count && !def->regions))
        return FAIL(error, FLINCH_BAD_ARGUMENT, "%d regions are missing", def->region_count);
    for (int32_t i = 0; i < def->region_count; i++) {
        const char *name = def->regions[i].name;
        if (!name || !*name)
            return FAIL(error, FLINCH_BAD_ARGUMENT, "region %d has no name", i);
        if (find_region(def->regions, i, name) != FLINCH_NONE)
            return FAIL(error, FLINCH_BAD_ARGUMENT, "two regions are named \"%s\"", name);
        flinch_error cause;
        flinch_status status = check_region(&def->regions[i], def->mesh->data.skeleton, &cause);
        if (status != FLINCH_OK)
            return FAIL(error, status, "region \"%.128s\": %s", name, cause.message);
    }
    return FLINCH_OK;
}

static bool take_region(flinch_region_set *set, flinch_region_def *def, int32_t index) {
    const flinch_skeleton *skeleton = set->data.mesh->data.skeleton;
    const char **names = ARENA_NEW(&set->memory, const char *, def->joint_count);
    int32_t *joints = ARENA_NEW(&set->memory, int32_t, def->joint_count);
    def->name = arena_string(&set->memory, def->name);
    if (set->memory.failed)
        return false;
    for (int32_t i = 0; i < def->joint_count; i++) {
        joints[i] = flinch_skeleton_find(skeleton, def->joints[i]);
        names[i] = flinch_skeleton_data(skeleton)->names[joints[i]];
        set->joint_regions[joints[i]] |= region_bit(index);
    }
    def->joints = names;
    set->regions[index].joints = joints;
    set->contact_capacity += def->dent.max_contacts;
    return true;
}

static void index_regions(flinch_region_set *set) {
    const flinch_mesh_def *mesh = &set->data.mesh->data;
    const flinch_region_def *defs = set->data.regions;
    for (int32_t bone = 0; bone < mesh->bone_count; bone++)
        set->bone_regions[bone] = set->joint_regions[mesh->bones[bone].joint];
    for (int32_t index = 0; index < set->data.region_count; index++) {
        dent_region *region = &set->regions[index];
        for (int32_t i = 0; i < defs[index].joint_count; i++)
            region->overlaps |= set->joint_regions[region->joints[i]];
        int32_t at = index;
        for (; at > 0 && defs[set->in_order[at - 1]].dent.order > defs[index].dent.order; at--)
            set->in_order[at] = set->in_order[at - 1];
        set->in_order[at] = (uint8_t)index;
    }
}

static bool take_regions(flinch_region_set *set) {
    const flinch_mesh_def *mesh = &set->data.mesh->data;
    set->joint_count = flinch_skeleton_data(mesh->skeleton)->joint_count;
    flinch_region_def *defs = ARENA_NEW(&set->memory, flinch_region_def, set->data.region_count);
    mat3x4 *inverses = ARENA_NEW(&set->memory, mat3x4, set->joint_count);
    set->joint_regions = ARENA_NEW(&set->memory, uint32_t, set->joint_count);
    set->bone_regions = ARENA_NEW(&set->memory, uint32_t, mesh->bone_count);
    if (set->memory.failed)
        return false;
    for (int32_t i = 0; i < set->data.region_count; i++) {
        defs[i] = set->data.regions[i];
        if (!take_region(set, &defs[i], i))
            return false;
    }
    for (int32_t joint = 0; joint < set->joint_count; joint++)
        inverses[joint] = mat_inverse(&flinch_skeleton_rest_matrices(mesh->skeleton)[joint]);
    set->data.regions = defs;
    set->rest_inverses = inverses;
    index_regions(set);
    return true;
}

flinch_status flinch_region_set_create(const flinch_region_set_def *def, flinch_region_set **set,
                                       flinch_error *error) {
    return flinch_region_set_make(def, true, set, error);
}

flinch_status flinch_region_set_make(const flinch_region_set_def *def, bool measures, flinch_region_set **set,
                                     flinch_error *error) {
    const flinch_region_set_def defaults = flinch_default_region_set_def(NULL);
    def = def ? def : &defaults;
    if (!set)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "flinch_region_set_create needs a place for the set");
    TRY(check_regions(def, error));
    flinch_region_set made = {.data = *def, .memory = {.allocator = def->allocator}};
    arena scratch = {.allocator = def->allocator};
    bool built = take_regions(&made) && (!measures || (flinch_regions_measure(&made, &scratch) &&
                                                       flinch_regions_probe_skin(&made, &scratch)));
    arena_free(scratch);
    flinch_region_set *kept = built ? ARENA_NEW(&made.memory, flinch_region_set, 1) : NULL;
    if (!kept) {
        arena_free(made.memory);
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory for %d regions", def->region_count);
    }
    *kept = made;
    *set = kept;
    return FLINCH_OK;
}

void flinch_region_set_destroy(flinch_region_set *set) {
    if (set)
        arena_free(set->memory);
}

const flinch_region_set_def *flinch_region_set_data(const flinch_region_set *set) {
    return set ? &set->data : NULL;
}

const flinch_region_info *flinch_region_set_info(const flinch_region_set *set, int32_t region) {
    return set && region >= 0 && region < set->data.region_count ? &set->regions[region].info : NULL;
}

int32_t flinch_region_set_find(const flinch_region_set *set, const char *name) {
    return set && name ? find_region(set->data.regions, set->data.region_count, name) : FLINCH_NONE;
}

int32_t flinch_region_set_joint_region(const flinch_region_set *set, int32_t joint) {
    if (!set || joint < 0 || joint >= set->joint_count)
        return FLINCH_NONE;
    for (int32_t region = 0; region < set->data.region_count; region++)
        if (has_region(set->joint_regions[joint], region))
            return region;
    return FLINCH_NONE;
}

float flinch_region_scale_for(const flinch_region_set *set, int32_t region, float radius, float growth) {
    flinch_dent_response plain = flinch_default_dent_response();
    const dent_region *struck = &set->regions[region];
    float usual =
        1 / flinch_dent_resolve(&set->data.regions[region].dent, &plain, struck->radius).inverse_dent_radius;
    if (!(usual > 0 && isfinite(usual)))
        return growth;
    /* The skin around what strikes is drawn in with it. */
    float scale = radius > 0 ? growth * (radius / usual + 0.25f) : growth;
    return max_f(scale, min_f(struck->info.edge_length / usual, 1));
}
