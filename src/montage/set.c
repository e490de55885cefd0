/* Making a montage set: its own copy of the defs, and its slots. */
#include "montage/state.h"

#define DEFAULT_NAME "default"

flinch_slot_def flinch_default_slot_def(const char *name) {
    return (flinch_slot_def){.name = name};
}

flinch_segment_def flinch_default_segment_def(const char *clip) {
    return (flinch_segment_def){.clip = clip, .end = -1, .rate = 1, .loops = 1};
}

flinch_montage_def flinch_default_montage_def(const char *name) {
    return (flinch_montage_def){.name = name,
                                .rate_scale = 1,
                                .blend_in = 0.25,
                                .blend_out = 0.25,
                                .blend_out_trigger = -1,
                                .auto_blend_out = true,
                                .root_turns = true,
                                .seam_blend = 0.2};
}

flinch_clip_settings flinch_default_clip_settings(const char *clip) {
    return (flinch_clip_settings){.clip = clip, .root_turns = true, .stride_start = -1};
}

flinch_montage_set_def flinch_default_montage_set_def(void) {
    return (flinch_montage_set_def){.instance_capacity = 8, .forward = {0, 0, 1}};
}

static flinch_status no_memory(flinch_error *error) {
    return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory for a montage set");
}

static const flinch_notify_def *own_notifies(arena *memory, const flinch_notify_def *given, int32_t count) {
    flinch_notify_def *notifies = ARENA_COPY(memory, flinch_notify_def, given, count);
    for (int32_t i = 0; notifies && i < count; i++)
        notifies[i].name = arena_string(memory, notifies[i].name);
    return notifies;
}

static void own_montage(arena *memory, flinch_montage_def *def) {
    flinch_segment_def *segments = ARENA_COPY(memory, flinch_segment_def, def->segments, def->segment_count);
    flinch_section_def *sections = ARENA_COPY(memory, flinch_section_def, def->sections, def->section_count);
    flinch_warp_def *warps = ARENA_COPY(memory, flinch_warp_def, def->warps, def->warp_count);
    flinch_curve_def *curves = ARENA_COPY(memory, flinch_curve_def, def->curves, def->curve_count);
    for (int32_t i = 0; segments && i < def->segment_count; i++)
        segments[i].clip = arena_string(memory, segments[i].clip);
    for (int32_t i = 0; sections && i < def->section_count; i++) {
        sections[i].name = arena_string(memory, sections[i].name);
        sections[i].next = arena_string(memory, sections[i].next);
    }
    for (int32_t i = 0; warps && i < def->warp_count; i++)
        warps[i].name = arena_string(memory, warps[i].name);
    for (int32_t i = 0; curves && i < def->curve_count; i++) {
        curves[i].name = arena_string(memory, curves[i].name);
        curves[i].keys = ARENA_COPY(memory, flinch_curve_key, curves[i].keys, curves[i].key_count);
    }
    def->name = arena_string(memory, def->name);
    def->slot = arena_string(memory, def->slot);
    def->root_joint = arena_string(memory, def->root_joint);
    def->segments = segments;
    def->sections = sections;
    def->notifies = own_notifies(memory, def->notifies, def->notify_count);
    def->warps = warps;
    def->curves = curves;
}

static void own_slot(arena *memory, flinch_slot_def *def) {
    flinch_mask_def *mask = ARENA_COPY(memory, flinch_mask_def, def->mask, def->mask_count);
    for (int32_t i = 0; mask && i < def->mask_count; i++)
        mask[i].joint = arena_string(memory, mask[i].joint);
    def->name = arena_string(memory, def->name);
    def->group = arena_string(memory, def->group);
    def->mask = mask;
}

static void own_clip_settings(arena *memory, flinch_montage_set_def *def) {
    flinch_clip_settings *all =
        ARENA_COPY(memory, flinch_clip_settings, def->clip_settings, def->clip_settings_count);
    for (int32_t i = 0; all && i < def->clip_settings_count; i++) {
        all[i].clip = arena_string(memory, all[i].clip);
        all[i].root_joint = arena_string(memory, all[i].root_joint);
        all[i].notifies = own_notifies(memory, all[i].notifies, all[i].notify_count);
    }
    def->clip_settings = all;
}

static void own_def(arena *memory, flinch_montage_set_def *def) {
    own_clip_settings(memory, def);
    flinch_montage_def *montages = ARENA_COPY(memory, flinch_montage_def, def->montages, def->montage_count);
    flinch_slot_def *slots = ARENA_COPY(memory, flinch_slot_def, def->slots, def->slot_count);
    const char **names = ARENA_NEW(memory, const char *, def->clip_count);
    float *durations = ARENA_NEW(memory, float, def->clip_count);
    for (int32_t i = 0; montages && i < def->montage_count; i++)
        own_montage(memory, &montages[i]);
    for (int32_t i = 0; slots && i < def->slot_count; i++)
        own_slot(memory, &slots[i]);
    for (int32_t i = 0; names && durations && i < def->clip_count; i++) {
        names[i] = def->skeleton ? flinch_clip_name(def->clips[i]) : arena_string(memory, def->clip_names[i]);
        durations[i] = def->skeleton ? flinch_clip_duration(def->clips[i]) : def->clip_durations[i];
    }
    def->clips = def->skeleton ? ARENA_COPY(memory, const flinch_clip *, def->clips, def->clip_count) : NULL;
    def->montages = montages;
    def->slots = slots;
    def->clip_names = names;
    def->clip_durations = durations;
}

static flinch_status build_mask(flinch_montage_set *set, const flinch_slot_def *def, slot *built,
                                flinch_error *error) {
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(set->def.skeleton);
    float *mask = built->mask = ARENA_NEW(&set->memory, float, skeleton->joint_count);
    if (!mask)
        return FLINCH_OUT_OF_MEMORY;
    for (int32_t joint = 0; joint < skeleton->joint_count; joint++)
        mask[joint] = -1;
    for (int32_t i = 0; i < def->mask_count; i++) {
        int32_t joint;
        TRY(flinch_montage_find_joint(set, def->mask[i].joint, "slot", def->name, &joint, error));
        mask[joint] = def->mask[i].weight;
    }
    for (int32_t joint = 0; joint < skeleton->joint_count; joint++)
        if (mask[joint] < 0)
            mask[joint] = skeleton->parents[joint] == FLINCH_NONE ? 0 : mask[skeleton->parents[joint]];
    return FLINCH_OK;
}

static flinch_status build_slots(flinch_montage_set *set, flinch_error *error) {
    const char *groups[FLINCH_MAX_SLOTS + 1] = {DEFAULT_NAME};
    set->slots[0] = (slot){.name = DEFAULT_NAME, .def = FLINCH_NONE};
    set->slot_count = 1;
    for (int32_t i = 0; i < set->def.slot_count; i++) {
        const flinch_slot_def *def = &set->def.slots[i];
        int32_t at = strcmp(def->name, DEFAULT_NAME) == 0 ? 0 : set->slot_count++;
        groups[at] = def->group ? def->group : DEFAULT_NAME;
        set->slots[at] = (slot){.name = def->name, .def = i, .additive = def->additive};
        if (def->mask_count && set->def.skeleton)
            TRY(build_mask(set, def, &set->slots[at], error));
    }
    for (int32_t i = 0; i < set->slot_count; i++)
        set->slots[i].group = flinch_names_find(NAMES_OF(groups, set->slot_count), groups[i]);
    return FLINCH_OK;
}

flinch_status flinch_montage_build(flinch_montage_set *set, const root_tables *stored, montage *built,
                                   flinch_error *error) {
    name_list slots = NAMES_OF(set->slots, set->slot_count);
    if (!built->def.slot)
        built->def.slot = DEFAULT_NAME;
    built->slot = flinch_names_find(slots, built->def.slot);
    if (built->slot == FLINCH_NONE) {
        flinch_names_explain(slots, "slot", built->def.slot, "montage", built->def.name, FLINCH_BAD_ASSET,
                             error);
        return FLINCH_BAD_ASSET;
    }
    TRY(flinch_timeline_build(set, built, error));
    if (built->def.root_motion && set->def.skeleton)
        TRY(stored ? stored->read(stored->user, built) : flinch_root_build(set, built, error));
    TRY(flinch_warps_build(set, built, error));
    flinch_seams_find_loops(set, built);
    return flinch_seam_frames_keep(set, built);
}

/* An instance ends with its links, and is followed by two coasts if any blend is inertial. */
static void lay_out_instances(flinch_montage_set *set) {
    size_t links = 0;
    bool inertial = false;
    for (int32_t i = 0; i < set->def.montage_count; i++) {
        const flinch_montage_def *def = &set->montages[i].def;
        links = (size_t)def->section_count > links ? (size_t)def->section_count : links;
        inertial |=
            def->blend_in_curve == FLINCH_BLEND_INERTIAL || def->blend_out_curve == FLINCH_BLEND_INERTIAL;
    }
    size_t plain = (offsetof(instance, links) + links + 7) / 8 * 8;
    plain = plain > sizeof(instance) ? plain : sizeof(instance);
    set->coast_offset = inertial ? plain : 0;
    set->instance_size = plain + (inertial ? sizeof(coasts) : 0);
}

static flinch_status build(flinch_montage_set *set, const root_tables *stored, flinch_error *error) {
    own_def(&set->memory, &set->def);
    set->slots = ARENA_NEW(&set->memory, slot, set->def.slot_count + 1);
    set->montages = ARENA_NEW(&set->memory, montage, set->def.montage_count);
    if (set->memory.failed || !set->slots || !set->montages)
        return FLINCH_OUT_OF_MEMORY;
    TRY(build_slots(set, error));
    TRY(flinch_mirror_build(set));
    for (int32_t i = 0; i < set->def.montage_count; i++) {
        set->montages[i].def = set->def.montages[i];
        TRY(flinch_montage_build(set, stored, &set->montages[i], error));
    }
    TRY(flinch_clip_montages_build(set, stored, error));
    lay_out_instances(set);
    set->def.find_joint = NULL;
    set->def.user = NULL;
    return FLINCH_OK;
}

flinch_status flinch_montage_set_create(const flinch_montage_set_def *def, flinch_montage_set **set,
                                        flinch_error *error) {
    return flinch_montage_set_make(def, NULL, set, error);
}

flinch_status flinch_montage_set_make(const flinch_montage_set_def *def, const root_tables *stored,
                                      flinch_montage_set **set, flinch_error *error) {
    const flinch_montage_set_def defaults = flinch_default_montage_set_def();
    def = def ? def : &defaults;
    if (!set)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "a montage set needs a place for the result");
    TRY(flinch_montage_check_def(def, error));
    arena memory = {.allocator = def->allocator};
    flinch_montage_set *made = ARENA_NEW(&memory, flinch_montage_set, 1);
    if (!made)
        return no_memory(error);
    made->memory = memory;
    made->def = *def;
    flinch_status status = build(made, stored, error);
    if (status == FLINCH_OK)
        *set = made;
    else
        flinch_montage_set_destroy(made);
    return status == FLINCH_OUT_OF_MEMORY ? no_memory(error) : status;
}

void flinch_montage_set_destroy(flinch_montage_set *set) {
    if (set)
        arena_free(set->memory);
}

const flinch_montage_set_def *flinch_montage_set_data(const flinch_montage_set *set) {
    return set ? &set->def : NULL;
}

int32_t flinch_montage_find(const flinch_montage_set *set, const char *name) {
    return set ? flinch_names_find(NAMES_OF(set->def.montages, set->def.montage_count), name) : FLINCH_NONE;
}

const flinch_montage_def *flinch_montage_data(const flinch_montage_set *set, int32_t index) {
    return has_montage(set, index) ? &montage_at(set, index)->def : NULL;
}

double flinch_montage_length(const flinch_montage_set *set, int32_t index) {
    return has_montage(set, index) ? montage_at(set, index)->length : 0;
}
