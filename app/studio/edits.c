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

static int32_t find_region(const flinch_region_def *regions, int32_t count, const char *name) {
    int32_t at = 0;
    while (at < count && strcmp(regions[at].name, name) != 0)
        at++;
    return at;
}

region_list edited_regions(const document *edited, const flinch_rig *rig) {
    const flinch_profile *built = flinch_rig_profile(rig), *written = edited->profile;
    region_list all = {.count = built->region_count};
    memcpy(all.regions, built->regions, (size_t)all.count * sizeof *all.regions);
    for (int32_t i = 0; i < written->region_count; i++) {
        int32_t at = find_region(all.regions, all.count, written->regions[i].name);
        if (at < FLINCH_MAX_REGIONS) {
            all.regions[at] = written->regions[i];
            all.count += at == all.count;
        }
    }
    return all;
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

static flinch_status check_region(const region_list *all, int32_t region, flinch_error *error) {
    return all->count < 1 || region >= all->count
               ? FAIL(error, FLINCH_UNKNOWN_REGION, "the character has no such region")
               : FLINCH_OK;
}

/* Writes the `changed` region, and those that the profile has already. The others stay derived. */
static flinch_status commit_regions(document *edited, region_list *all, int32_t changed, const char *label,
                                    flinch_error *error) {
    flinch_profile profile = *edited->profile;
    int32_t kept = 0;
    for (int32_t i = 0; i < all->count; i++)
        if (changed == i || changed == EVERY_REGION ||
            find_region(profile.regions, profile.region_count, all->regions[i].name) < profile.region_count)
            all->regions[kept++] = all->regions[i];
    profile.regions = all->regions;
    profile.region_count = kept;
    return document_commit(edited, &profile, label, error);
}

flinch_status edit_dent_setting(document *edited, const flinch_rig *rig, const flinch_rig *bare,
                                int32_t region, int32_t setting, float value, flinch_error *error) {
    region_list all = edited_regions(edited, rig);
    TRY(check_region(&all, region, error));
    for (int32_t i = 0; i < all.count; i++) {
        flinch_region_def usual = dent_default(bare, all.regions[i].name);
        float wanted = isnan(value) ? flinch_dent_setting_get(&usual.dent, setting) : value;
        if (region == i || region == EVERY_REGION)
            TRY(flinch_dent_setting_set(&all.regions[i].dent, setting, wanted, error));
    }
    return commit_regions(edited, &all, region, flinch_dent_setting_at(setting)->key, error);
}

flinch_status edit_region(document *edited, const flinch_rig *rig, int32_t region,
                          const flinch_region_def *def, const char *label, flinch_error *error) {
    region_list all = edited_regions(edited, rig);
    TRY(check_region(&all, region, error));
    all.regions[region] = *def;
    return commit_regions(edited, &all, region, label, error);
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

const flinch_slot_def *authored_slot(const document *edited, const char *name) {
    for (int32_t i = 0; i < edited->profile->slot_count; i++)
        if (strcmp(edited->profile->slots[i].name, name) == 0)
            return &edited->profile->slots[i];
    return NULL;
}

/* Those that every rig has, whether or not the profile lists them. */
static bool is_standing_slot(const char *name) {
    return strcmp(name, "default") == 0 || strcmp(name, "flinch") == 0;
}

flinch_status edit_slot(document *edited, const char *name, const flinch_slot_def *def, const char *label,
                        flinch_error *error) {
    flinch_profile profile = *edited->profile;
    const flinch_slot_def *old = authored_slot(edited, name);
    if (def && strcmp(def->name, name) != 0 &&
        (authored_slot(edited, def->name) || is_standing_slot(def->name)))
        return FAIL(error, FLINCH_BAD_ARGUMENT, "there is a slot named \"%.100s\" already", def->name);
    arena scratch = {0};
    list slots = spliced(&scratch, (list){profile.slots, profile.slot_count}, sizeof *def,
                         old ? (int32_t)(old - profile.slots) : profile.slot_count, def);
    flinch_montage_def *montages =
        ARENA_COPY(&scratch, flinch_montage_def, profile.montages, profile.montage_count);
    for (int32_t i = 0; montages && i < profile.montage_count && !is_standing_slot(name); i++)
        if (montages[i].slot && strcmp(montages[i].slot, name) == 0)
            montages[i].slot = def ? def->name : NULL;
    profile.slots = slots.items;
    profile.slot_count = slots.count;
    profile.montages = montages;
    return commit(edited, &profile, scratch, label, error);
}

const flinch_clip_settings *authored_clip(const document *edited, const char *name) {
    for (int32_t i = 0; i < edited->profile->clip_settings_count; i++)
        if (strcmp(edited->profile->clip_settings[i].clip, name) == 0)
            return &edited->profile->clip_settings[i];
    return NULL;
}

flinch_status edit_clip(document *edited, const char *name, const flinch_clip_settings *def,
                        const char *label, flinch_error *error) {
    flinch_profile profile = *edited->profile;
    const flinch_clip_settings *old = authored_clip(edited, name);
    arena scratch = {0};
    list clips = spliced(&scratch, (list){profile.clip_settings, profile.clip_settings_count}, sizeof *def,
                         old ? (int32_t)(old - profile.clip_settings) : profile.clip_settings_count, def);
    profile.clip_settings = clips.items;
    profile.clip_settings_count = clips.count;
    return commit(edited, &profile, scratch, label, error);
}

flinch_status edit_reactions(document *edited, const flinch_reaction_def *all, int32_t count,
                             const char *label, flinch_error *error) {
    flinch_profile profile = *edited->profile;
    profile.reactions = all;
    profile.reaction_count = count;
    return document_commit(edited, &profile, label, error);
}
