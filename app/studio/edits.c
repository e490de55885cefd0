#include "studio/edits.h"

#include "base/error.h"
#include "base/memory.h"

#include <math.h>

typedef struct list {
    const void *items;
    int32_t count;
} list;

/* A copy with item `at` replaced, or with a NULL `item` removed. An `at` of the count appends. */
static list spliced(arena *scratch, list old, size_t size, int32_t at, const void *item) {
    char *items = arena_new(scratch, (size_t)old.count + 1, size);
    list made = {items, 0};
    for (int32_t i = 0; items && i <= old.count; i++) {
        const void *next = i == at ? item : i < old.count ? (const char *)old.items + (size_t)i * size : NULL;
        if (next)
            memcpy(items + (size_t)made.count++ * size, next, size);
    }
    return made;
}

static flinch_status commit(document *edited, const flinch_profile *profile, arena scratch, const char *label,
                            flinch_error *error) {
    flinch_status status = scratch.failed ? FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory")
                                          : document_commit(edited, profile, label, error);
    arena_free(scratch);
    return status;
}

flinch_status edit_tuning(document *edited, const flinch_tuning *tuning, const char *label,
                          flinch_error *error) {
    flinch_profile profile = *edited->profile;
    profile.tuning = *tuning;
    return document_commit(edited, &profile, label, error);
}

region_list edited_regions(const document *edited, const flinch_rig *rig) {
    const flinch_profile *from = edited->profile->region_count ? edited->profile : flinch_rig_profile(rig);
    return (region_list){from->regions, from->region_count};
}

flinch_region_def dent_default(const flinch_rig *bare, const char *region) {
    int32_t found = flinch_rig_find_region(bare, region);
    return found == FLINCH_NONE ? flinch_default_region_def(region)
                                : flinch_rig_profile(bare)->regions[found];
}

const char *dent_objection(const flinch_dent_settings *settings, flinch_status status) {
    if (status == FLINCH_OK)
        return NULL;
    if (status == FLINCH_ZERO_RADIUS)
        return settings->reach < 0.01f ? "Reach is 0, so the shape has no size."
                                       : "This region has no skin, and no focal radius.";
    if (status != FLINCH_INVALID_SHAPE)
        return flinch_status_name(status);
    return settings->ring_end <= settings->ring_start
               ? "The ring ends before it starts: raise Ring end, or lower Ring start."
               : "The dent is wider than the whole shape: raise Focus, or lower Dent radius.";
}

/* Any regions replace all the derived ones, so the first change to one writes them all. */
static flinch_status copy_regions(const document *edited, const flinch_rig *rig, int32_t region,
                                  flinch_profile *profile, flinch_region_def copies[FLINCH_MAX_REGIONS],
                                  flinch_error *error) {
    region_list now = edited_regions(edited, rig);
    if (now.count < 1 || now.count > FLINCH_MAX_REGIONS || region >= now.count)
        return FAIL(error, FLINCH_UNKNOWN_REGION, "the character has no such region");
    *profile = *edited->profile;
    profile->regions = memcpy(copies, now.regions, sizeof *copies * (size_t)now.count);
    profile->region_count = now.count;
    return FLINCH_OK;
}

flinch_status edit_dent_setting(document *edited, const flinch_rig *rig, const flinch_rig *bare,
                                int32_t region, int32_t setting, float value, flinch_error *error) {
    flinch_profile profile;
    flinch_region_def regions[FLINCH_MAX_REGIONS];
    TRY(copy_regions(edited, rig, region, &profile, regions, error));
    for (int32_t i = 0; i < profile.region_count; i++) {
        flinch_region_def usual = dent_default(bare, regions[i].name);
        float wanted = isnan(value) ? flinch_dent_setting_get(&usual.dent, setting) : value;
        if (region == i || region == EVERY_REGION)
            TRY(flinch_dent_setting_set(&regions[i].dent, setting, wanted, error));
    }
    return document_commit(edited, &profile, flinch_dent_setting_at(setting)->key, error);
}

flinch_status edit_region(document *edited, const flinch_rig *rig, int32_t region,
                          const flinch_region_def *def, const char *label, flinch_error *error) {
    flinch_profile profile;
    flinch_region_def regions[FLINCH_MAX_REGIONS];
    TRY(copy_regions(edited, rig, region, &profile, regions, error));
    regions[region] = *def;
    return document_commit(edited, &profile, label, error);
}

/* The profile may name the joint by its role. */
static int32_t find_body(const flinch_profile *profile, const flinch_rig *rig, const char *joint) {
    int32_t at = 0, wanted = flinch_rig_find_joint(rig, joint);
    while (at < profile->body_count && flinch_rig_find_joint(rig, profile->bodies[at].joint) != wanted)
        at++;
    return at;
}

flinch_body_def edited_body(const document *edited, const flinch_rig *rig, int32_t body) {
    const flinch_body_def *built = &flinch_rig_profile(rig)->bodies[body];
    int32_t at = find_body(edited->profile, rig, built->joint);
    flinch_body_def def = at < edited->profile->body_count ? edited->profile->bodies[at]
                                                           : flinch_default_body_def(built->joint);
    if (!def.has_mass)
        def.mass = built->mass;
    if (!def.has_limit)
        def.limit = built->limit;
    if (!def.has_capsule) {
        def.from = built->from;
        def.to = built->to;
        def.radius = built->radius;
    }
    return def;
}

flinch_status edit_body(document *edited, const flinch_rig *rig, const flinch_body_def *def,
                        const char *label, flinch_error *error) {
    flinch_profile profile = *edited->profile;
    arena scratch = {0};
    list bodies = spliced(&scratch, (list){profile.bodies, profile.body_count}, sizeof *def,
                          find_body(&profile, rig, def->joint), def);
    profile.bodies = bodies.items;
    profile.body_count = bodies.count;
    return commit(edited, &profile, scratch, label, error);
}

const flinch_role_def *authored_role(const document *edited, flinch_role role) {
    for (int32_t i = 0; i < edited->profile->role_count; i++)
        if (edited->profile->roles[i].role == role)
            return &edited->profile->roles[i];
    return NULL;
}

flinch_status edit_role(document *edited, flinch_role role, const flinch_role_def *def, flinch_error *error) {
    flinch_profile profile = *edited->profile;
    const flinch_role_def *old = authored_role(edited, role);
    arena scratch = {0};
    list roles = spliced(&scratch, (list){profile.roles, profile.role_count}, sizeof *def,
                         old ? (int32_t)(old - profile.roles) : profile.role_count, def);
    profile.roles = roles.items;
    profile.role_count = roles.count;
    return commit(edited, &profile, scratch, flinch_role_name(role), error);
}

const flinch_montage_def *authored_montage(const document *edited, const char *name) {
    for (int32_t i = 0; i < edited->profile->montage_count; i++)
        if (strcmp(edited->profile->montages[i].name, name) == 0)
            return &edited->profile->montages[i];
    return NULL;
}

flinch_status edit_montage(document *edited, const char *name, const flinch_montage_def *def,
                           const char *label, flinch_error *error) {
    flinch_profile profile = *edited->profile;
    const flinch_montage_def *old = authored_montage(edited, name);
    arena scratch = {0};
    list montages = spliced(&scratch, (list){profile.montages, profile.montage_count}, sizeof *def,
                            old ? (int32_t)(old - profile.montages) : profile.montage_count, def);
    profile.montages = montages.items;
    profile.montage_count = montages.count;
    return commit(edited, &profile, scratch, label, error);
}
