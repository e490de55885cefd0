/* The clips that a rig has, and which of them are reactions. */
#include "base/spelling.h"
#include "motion/motion.h"
#include "rigging/reactions.h"

/* A get-up that ends turned by less than this is left to its blend-out. */
#define NOTICED_YAW radians(25)

static bool mentions_idle(const char *name) {
    for (; *name; name++) {
        int32_t matched = 0;
        while (matched < 4 && spelling_fold(name[matched]) == "idle"[matched])
            matched++;
        if (matched == 4)
            return true;
    }
    return false;
}

static int32_t find_idle(const flinch_rig *rig, const survey *body) {
    const flinch_model *model = body->model;
    int32_t idle = FLINCH_NONE;
    for (int32_t c = 0; c < model->clip_count; c++) {
        const char *name = flinch_clip_name(model->clips[c]);
        if (mentions_idle(name) &&
            (idle == FLINCH_NONE || strlen(name) < strlen(flinch_clip_name(model->clips[idle]))) &&
            flinch_clip_stands(rig, body, model->clips[c]))
            idle = c;
    }
    return idle;
}

static char *joined(arena *memory, const char *first, const char *second) {
    size_t size = strlen(first) + strlen(second) + 1;
    char *text = ARENA_NEW(memory, char, size);
    if (text)
        (void)snprintf(text, size, "%s%s", first, second);
    return text;
}

static bool is_offered(const offer *offers, int32_t count, const flinch_reaction_def *wanted) {
    for (int32_t i = 0; i < count; i++) {
        const flinch_reaction_def *other = &offers[i].use.reaction;
        if (other->kind == wanted->kind && other->side == wanted->side && other->height == wanted->height)
            return true;
    }
    return false;
}

/* A humanoid's flinch of no stated height goes to the torso, and a second one to the head. */
static bool settle_case(const flinch_rig *rig, const offer *offers, int32_t count,
                        flinch_reaction_def *reaction) {
    if (reaction->kind == FLINCH_REACTION_FLINCH && reaction->height == FLINCH_HEIGHT_ANY &&
        rig->info.humanoid) {
        reaction->height = FLINCH_HEIGHT_MIDDLE;
        if (is_offered(offers, count, reaction))
            reaction->height = FLINCH_HEIGHT_HIGH;
    }
    return reaction->kind == FLINCH_REACTION_GET_UP || !is_offered(offers, count, reaction);
}

static flinch_status offer_models(flinch_rig *rig, const survey *body, offer *offers, int32_t *count,
                                  flinch_error *error) {
    for (int32_t c = 0; c < body->model->clip_count && *count < MAX_OWN_REACTIONS; c++) {
        offer *next = &offers[*count];
        *next = (offer){.clip = body->model->clips[c]};
        const char *name = flinch_clip_name(next->clip);
        /* A montage names its clip, so it can reach only the first of a name. That is asked last, since it
         * searches every clip. */
        if (!flinch_clip_read(rig, body, next->clip, &next->use) ||
            !settle_case(rig, offers, *count, &next->use.reaction) || flinch_rig_find_clip(rig, name) != c)
            continue;
        next->use.reaction.montage = joined(body->scratch, "flinch_", name);
        TRY(check_arena(body->scratch, error));
        if (fabsf(next->use.end_yaw) > NOTICED_YAW) {
            flinch_clip **turned = &rig->made_clips[rig->made_clip_count];
            TRY(flinch_clip_turn(rig, body, next->clip, -next->use.end_yaw, next->use.reaction.montage,
                                 turned, error));
            rig->made_clip_count++;
            next->clip = *turned;
        }
        ++*count;
    }
    return FLINCH_OK;
}

bool flinch_reactions_cover(const flinch_reaction_def *defs, int32_t count,
                            const flinch_reaction_def *wanted) {
    bool up = wanted->facing == FLINCH_FACING_DOWN, down = wanted->facing == FLINCH_FACING_UP;
    for (const flinch_reaction_def *r = defs; r < defs + count; r++) {
        if (r->kind != wanted->kind)
            continue;
        if (r->kind == FLINCH_REACTION_GET_UP) {
            up |= r->facing != FLINCH_FACING_DOWN;
            down |= r->facing != FLINCH_FACING_UP;
        } else if ((r->side == FLINCH_SIDE_ANY || r->side == wanted->side) &&
                   (r->height == FLINCH_HEIGHT_ANY || r->height == wanted->height)) {
            return true;
        }
    }
    return wanted->kind == FLINCH_REACTION_GET_UP && up && down;
}

/* False for the idle and the walk. */
static bool built_in_use(int32_t index, clip_use *use) {
    const motion_info *info = flinch_motion_info(index);
    flinch_reaction_kind kind = info->kind == MOTION_FLINCH    ? FLINCH_REACTION_FLINCH
                                : info->kind == MOTION_STAGGER ? FLINCH_REACTION_STAGGER
                                                               : FLINCH_REACTION_GET_UP;
    *use = (clip_use){.reaction = {.kind = kind,
                                   .side = info->side,
                                   .height = info->height,
                                   .facing = info->facing,
                                   .montage = info->name},
                      .standing_time = info->standing_time};
    return info->kind != MOTION_IDLE && info->kind != MOTION_WALK;
}

/* Makes Flinch's own clips, but for the cases that the model's already serve. */
static flinch_status offer_built_in(flinch_rig *rig, offer *offers, int32_t *count, flinch_error *error) {
    flinch_reaction_def served[MAX_OWN_REACTIONS];
    for (int32_t i = 0; i < *count; i++)
        served[i] = offers[i].use.reaction;
    motion_def def = {.skeleton = rig->info.skeleton,
                      .mesh = rig->info.mesh,
                      .role_joints = rig->role_joints,
                      .forward = rig->info.forward,
                      .allocator = rig->allocator};
    clip_use use;
    for (int32_t i = 0; i < MOTION_COUNT; i++)
        if (flinch_motion_info(i)->kind <= MOTION_GET_UP && built_in_use(i, &use) &&
            flinch_reactions_cover(served, *count, &use.reaction))
            def.skipped |= 1u << i;
    flinch_clip *clips[MOTION_COUNT];
    TRY(flinch_motion_create_clips(&def, clips, error));
    if (rig->info.idle_clip == FLINCH_NONE)
        rig->info.idle_clip = rig->info.clip_count + rig->made_clip_count;
    for (int32_t i = 0; i < MOTION_COUNT; i++) {
        if (!clips[i])
            continue;
        rig->made_clips[rig->made_clip_count++] = clips[i];
        if (built_in_use(i, &use))
            offers[(*count)++] =
                (offer){use, clips[i], true, flinch_motion_info(i)->kind == MOTION_QUICK_GET_UP,
                        flinch_motion_info(i)->kind == MOTION_CRAWL};
    }
    return FLINCH_OK;
}

flinch_status flinch_offers_gather(flinch_rig *rig, const survey *body, offer *offers, int32_t *count,
                                   flinch_error *error) {
    const flinch_model *model = body->model;
    const int32_t most_made = MOTION_COUNT + MAX_OWN_REACTIONS;
    const flinch_clip **clips =
        ARENA_NEW(&rig->memory, const flinch_clip *, (size_t)model->clip_count + most_made);
    rig->made_clips = ARENA_NEW(&rig->memory, flinch_clip *, most_made);
    TRY(check_arena(&rig->memory, error));
    for (int32_t c = 0; c < model->clip_count; c++)
        clips[c] = model->clips[c];
    rig->info.clips = clips;
    rig->info.clip_count = model->clip_count;
    rig->info.idle_clip = find_idle(rig, body);

    *count = 0;
    TRY(offer_models(rig, body, offers, count, error));
    if (rig->info.humanoid)
        TRY(offer_built_in(rig, offers, count, error));
    for (int32_t c = 0; c < rig->made_clip_count; c++)
        clips[rig->info.clip_count++] = rig->made_clips[c];
    return FLINCH_OK;
}
