#include "rigging/reactions.h"

#include "base/spelling.h"
#include "flinch/player.h"
#include "motion/motion.h"

#define MAX_OFFERS (MAX_OWN_REACTIONS + MOTION_COUNT)
#define HIT_BLEND_IN 0.04
#define HIT_BLEND_OUT 0.12
/* A stagger starts and ends in a stance that may be far from the game's. */
#define STAGGER_BLEND_IN 0.12
#define STAGGER_BLEND_OUT 0.35
#define GET_UP_BLEND_OUT 0.3
#define CRAWL_LOOPS 16 /* more than the longest crawl takes */

typedef struct derived_parts {
    flinch_segment_def segment;
    flinch_notify_def notify;
} derived_parts;

/* A get-up ends soon after it stands, however long its clip idles on. */
static void shape_get_up(const offer *source, derived_parts *parts, flinch_montage_def *def) {
    double standing = (double)source->use.standing_time,
           duration = (double)flinch_clip_duration(source->clip);
    if (standing + 3 * GET_UP_BLEND_OUT < duration)
        parts->segment.end = standing + 2 * GET_UP_BLEND_OUT;
    parts->notify = (flinch_notify_def){.name = "get_up_done", .time = fmin(standing, duration)};
    def->notifies = &parts->notify;
    def->notify_count = 1;
    def->blend_in = 0;
    def->blend_out = GET_UP_BLEND_OUT;
}

static flinch_montage_def derive_montage(const flinch_rig *rig, const survey *body, const offer *source,
                                         derived_parts *parts) {
    flinch_montage_def def = flinch_default_montage_def(source->use.reaction.montage);
    parts->segment = flinch_default_segment_def(flinch_clip_name(source->clip));
    def.segments = &parts->segment;
    def.segment_count = 1;
    def.blend_in = HIT_BLEND_IN;
    def.blend_out = HIT_BLEND_OUT;
    if (source->use.reaction.kind == FLINCH_REACTION_FLINCH) {
        def.slot = FLINCH_SLOT;
        return def;
    }
    if (source->crawls) {
        parts->segment.loops = CRAWL_LOOPS;
        return def;
    }
    def.blend_in = STAGGER_BLEND_IN;
    def.blend_out = STAGGER_BLEND_OUT;
    def.root_motion = true;
    def.root_turns = false;
    def.root_joint =
        body->names[rig->info.humanoid ? rig->role_joints[FLINCH_ROLE_PELVIS] : rig->bodies[0].joint];
    if (source->use.reaction.kind == FLINCH_REACTION_GET_UP)
        shape_get_up(source, parts, &def);
    return def;
}

static int32_t find_joint(void *rig, const char *name) {
    return flinch_rig_find_joint(rig, name);
}

flinch_montage_set_def flinch_rig_montage_set_def(flinch_rig *rig, const flinch_profile *profile) {
    flinch_montage_set_def set = flinch_default_montage_set_def();
    set.montages = profile->montages;
    set.montage_count = profile->montage_count;
    set.slots = profile->slots;
    set.slot_count = profile->slot_count;
    set.skeleton = rig->info.skeleton;
    set.clips = rig->info.clips;
    set.clip_count = rig->info.clip_count;
    set.clip_settings = profile->clip_settings;
    set.clip_settings_count = profile->clip_settings_count;
    set.forward = rig->info.forward;
    set.find_joint = find_joint;
    set.user = rig;
    set.allocator = rig->allocator;
    return set;
}

static bool same_name(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

static void add_flinch_slot(flinch_slot_def *slots, int32_t *count) {
    for (int32_t i = 0; i < *count; i++)
        if (same_name(slots[i].name, FLINCH_SLOT))
            return;
    flinch_slot_def *slot = &slots[(*count)++];
    *slot = flinch_default_slot_def(FLINCH_SLOT);
    slot->group = FLINCH_SLOT;
    slot->additive = true;
}

static flinch_status make_montages(flinch_rig *rig, const survey *body, const flinch_profile *profile,
                                   const offer *offers, int32_t offer_count, flinch_error *error) {
    flinch_montage_def *defs =
        ARENA_NEW(body->scratch, flinch_montage_def, profile->montage_count + offer_count);
    flinch_slot_def *slots = ARENA_NEW(body->scratch, flinch_slot_def, profile->slot_count + 1);
    derived_parts *parts = ARENA_NEW(body->scratch, derived_parts, offer_count);
    TRY(check_arena(body->scratch, error));
    flinch_montage_set_def set = flinch_rig_montage_set_def(rig, profile);
    for (int32_t i = 0; i < profile->slot_count; i++)
        slots[i] = profile->slots[i];
    add_flinch_slot(slots, &set.slot_count);
    for (int32_t i = 0; i < profile->montage_count; i++)
        defs[i] = profile->montages[i];
    for (int32_t i = 0; i < offer_count; i++) {
        int32_t same = 0;
        while (same < set.montage_count && !same_name(defs[same].name, offers[i].use.reaction.montage))
            same++;
        if (same == set.montage_count)
            defs[set.montage_count++] = derive_montage(rig, body, &offers[i], &parts[i]);
    }
    set.montages = defs;
    set.slots = slots;
    TRY(flinch_montage_set_create(&set, &rig->montages, error));

    const flinch_montage_set_def *kept = flinch_montage_set_data(rig->montages);
    rig->profile.slots = kept->slots;
    rig->profile.slot_count = kept->slot_count;
    rig->profile.montages = kept->montages;
    rig->profile.montage_count = kept->montage_count;
    rig->profile.clip_settings = kept->clip_settings;
    rig->profile.clip_settings_count = kept->clip_settings_count;
    return FLINCH_OK;
}

/* Room for playing a montage. */
typedef struct stage {
    void *player, *poses[2];
} stage;

/* Plays the montage as a character would, so that its first frame is the one that will be shown. */
static flinch_status read_first_frame(const flinch_rig *rig, const survey *body, const stage *room,
                                      rig_reaction *get_up, flinch_error *error) {
    const flinch_skeleton *skeleton = rig->info.skeleton;
    flinch_playback playback = {
        .set = rig->montages, .player = flinch_player_init(rig->montages, room->player), .error = error};
    flinch_play_def play = flinch_default_play_def(get_up->montage);
    play.blend_in = 0;
    TRY(flinch_player_play(&playback, &play, NULL));
    TRY(flinch_player_apply(rig->montages, playback.player, flinch_pose_init(skeleton, body->pose),
                            flinch_pose_init(skeleton, room->poses[0]),
                            flinch_pose_init(skeleton, room->poses[1])));
    TRY(flinch_pose_to_model(body->pose, skeleton, body->posed));
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        get_up->first_rotations[b] = flinch_survey_turn(body, rig->bodies[b].joint);
        get_up->first_positions[b] = mat_origin(&body->posed[rig->bodies[b].joint]);
    }
    if (get_up->facing == FLINCH_FACING_ANY && rig->info.body_count)
        get_up->facing = flinch_posed_facing(rig, body);
    return FLINCH_OK;
}

static flinch_status add_reaction(flinch_rig *rig, const survey *body, const stage *room,
                                  const flinch_reaction_def *def, flinch_reaction_def *kept,
                                  flinch_error *error) {
    int32_t montage = flinch_montage_find(rig->montages, def->montage);
    if (montage == FLINCH_NONE) {
        spelling search = {.wanted = def->montage};
        for (int32_t i = 0; i < rig->profile.montage_count; i++)
            spelling_offer(&search, rig->profile.montages[i].name);
        if (!search.nearest)
            return FAIL(error, FLINCH_NO_MONTAGE, "reactions: unknown montage \"%s\"; the rig has none",
                        def->montage);
        return FAIL(error, FLINCH_NO_MONTAGE, "reactions: unknown montage \"%s\"; the nearest is \"%s\"",
                    def->montage, search.nearest);
    }
    rig_reaction *reaction = &rig->reactions[rig->reaction_count];
    *reaction = (rig_reaction){.kind = def->kind,
                               .side = def->side,
                               .height = def->height,
                               .facing = def->facing,
                               .montage = montage};
    if (def->kind == FLINCH_REACTION_GET_UP)
        TRY(read_first_frame(rig, body, room, reaction, error));
    kept += rig->reaction_count++;
    *kept = *def;
    kept->facing = reaction->facing;
    kept->montage = rig->profile.montages[montage].name;
    return FLINCH_OK;
}

static flinch_status add_unlisted(flinch_rig *rig, const survey *body, const stage *room, const offer *source,
                                  flinch_error *error) {
    const flinch_reaction_def *def = &source->use.reaction;
    if (!rig->spare_get_ups)
        rig->spare_get_ups = ARENA_NEW(&rig->memory, rig_reaction, SPARE_GET_UPS);
    TRY(check_arena(&rig->memory, error));
    assert(rig->spare_get_ups && (rig->spare_get_up_count == CRAWL) == source->crawls);
    rig_reaction *get_up = &rig->spare_get_ups[rig->spare_get_up_count++];
    *get_up = (rig_reaction){.kind = def->kind,
                             .facing = def->facing,
                             .montage = flinch_montage_find(rig->montages, def->montage)};
    return read_first_frame(rig, body, room, get_up, error);
}

/* The derived flinch or stagger that this is, unchanged, where the rig can compute a better one; else NULL.
 */
static const offer *computed_instead(const flinch_rig *rig, const flinch_reaction_def *def,
                                     const offer *offers, int32_t offer_count) {
    if (def->kind == FLINCH_REACTION_GET_UP || !rig->gait.steps)
        return NULL;
    const flinch_montage_def *montage =
        flinch_montage_data(rig->montages, flinch_montage_find(rig->montages, def->montage));
    for (const offer *one = offers; montage && one < offers + offer_count; one++) {
        const flinch_reaction_def *derived = &one->use.reaction;
        if (derived->kind == def->kind && derived->side == def->side && derived->height == def->height &&
            same_name(derived->montage, def->montage) && montage->segment_count == 1 &&
            same_name(montage->segments[0].clip, flinch_clip_name(one->clip)))
            return one;
    }
    return NULL;
}

/* Whether it lists what was derived, which nobody chose: Flinch's own flinches and staggers show that. */
static bool lists_derived(const flinch_rig *rig, const flinch_profile *profile, const offer *offers,
                          int32_t offer_count) {
    for (int32_t i = 0; i < profile->reaction_count; i++) {
        const offer *derived = computed_instead(rig, &profile->reactions[i], offers, offer_count);
        if (derived && derived->built_in)
            return true;
    }
    return false;
}

static flinch_status list_reactions(flinch_rig *rig, const survey *body, const flinch_profile *profile,
                                    const offer *offers, int32_t offer_count, flinch_error *error) {
    size_t pose_size = flinch_pose_size(rig->info.skeleton);
    stage room = {arena_new(body->scratch, 1, flinch_player_size(rig->montages)),
                  {arena_new(body->scratch, 1, pose_size), arena_new(body->scratch, 1, pose_size)}};
    int32_t most = profile->reaction_count + offer_count;
    flinch_reaction_def *kept = ARENA_NEW(&rig->memory, flinch_reaction_def, most);
    rig->reactions = ARENA_NEW(&rig->memory, rig_reaction, most);
    TRY(check_arena(body->scratch, error));
    if (!kept || rig->memory.failed)
        return check_arena(&rig->memory, error);
    bool sifted = lists_derived(rig, profile, offers, offer_count);
    for (int32_t i = 0; i < profile->reaction_count; i++)
        if (!sifted || !computed_instead(rig, &profile->reactions[i], offers, offer_count))
            TRY(add_reaction(rig, body, &room, &profile->reactions[i], kept, error));
    int32_t chosen = rig->reaction_count;
    for (int32_t i = 0; i < offer_count; i++)
        if (offers[i].quick || offers[i].crawls)
            TRY(add_unlisted(rig, body, &room, &offers[i], error));
        else if (!flinch_reactions_cover(kept, chosen, &offers[i].use.reaction) &&
                 !computed_instead(rig, &offers[i].use.reaction, offers, offer_count))
            TRY(add_reaction(rig, body, &room, &offers[i].use.reaction, kept, error));
    rig->profile.reactions = kept;
    rig->profile.reaction_count = rig->reaction_count;
    return FLINCH_OK;
}

flinch_status flinch_reactions_make(flinch_rig *rig, const survey *body, const flinch_profile *profile,
                                    flinch_error *error) {
    offer offers[MAX_OFFERS];
    int32_t count;
    TRY(flinch_offers_gather(rig, body, offers, &count, error));
    TRY(make_montages(rig, body, profile, offers, count, error));
    return list_reactions(rig, body, profile, offers, count, error);
}
