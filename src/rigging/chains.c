/* The table of limbs: a humanoid's from its roles, the rest as they are found, and the profile's over them.
 */
#include "rigging/chains.h"

#define SOLE_THICKNESS 0.03f /* of the height */

int32_t flinch_chain_of(const flinch_rig *rig, const survey *body, int32_t joint) {
    int32_t found = FLINCH_NONE;
    for (int32_t i = 0; i < rig->chain_count; i++)
        if (hangs_from(body, joint, rig->chains[i].first) &&
            (found < 0 || rig->chains[i].first > rig->chains[found].first))
            found = i;
    return found;
}

/* From the first of the roles that it has to the last that hangs from that. */
static void add_by_roles(flinch_rig *rig, const survey *body, flinch_limb_kind kind, flinch_side side,
                         int32_t role, int32_t count) {
    flinch_limb_info limb = {.kind = kind, .side = side, .first = FLINCH_NONE};
    for (const int32_t *joint = &rig->role_joints[role]; joint < &rig->role_joints[role] + count; joint++) {
        limb.first = limb.first == FLINCH_NONE ? *joint : limb.first;
        limb.last = hangs_from(body, *joint, limb.first) ? *joint : limb.last;
    }
    if (limb.first != FLINCH_NONE)
        rig->chains[rig->chain_count++] = limb;
}

static void add_humanoids(flinch_rig *rig, const survey *body) {
    add_by_roles(rig, body, FLINCH_LIMB_LEG, FLINCH_SIDE_LEFT, FLINCH_ROLE_UPPER_LEG_L, 3);
    add_by_roles(rig, body, FLINCH_LIMB_LEG, FLINCH_SIDE_RIGHT, FLINCH_ROLE_UPPER_LEG_R, 3);
    add_by_roles(rig, body, FLINCH_LIMB_ARM, FLINCH_SIDE_LEFT, FLINCH_ROLE_UPPER_ARM_L, 3);
    add_by_roles(rig, body, FLINCH_LIMB_ARM, FLINCH_SIDE_RIGHT, FLINCH_ROLE_UPPER_ARM_R, 3);
    add_by_roles(rig, body, FLINCH_LIMB_NECK, FLINCH_SIDE_ANY, FLINCH_ROLE_NECK, 2);
}

static bool follows_from_roles(const flinch_rig *rig, flinch_limb_kind kind) {
    return rig->info.humanoid && kind != FLINCH_LIMB_NONE && kind != FLINCH_LIMB_TAIL &&
           kind != FLINCH_LIMB_WING;
}

static flinch_status resolve(const flinch_rig *rig, const survey *body, const branch *branches,
                             const flinch_limb_def *def, flinch_limb_info *limb, flinch_error *error) {
    *limb = (flinch_limb_info){.kind = def->kind};
    TRY(flinch_survey_find(body, rig->role_joints, def->joint, "limbs", &limb->first, error));
    if (!flinch_limb_kind_name(def->kind))
        return FAIL(error, FLINCH_OUT_OF_RANGE, "limb \"%s\": there is no kind number %d", def->joint,
                    (int)def->kind);
    if (follows_from_roles(rig, def->kind))
        return FAIL(error, FLINCH_BAD_ARGUMENT, "limb \"%s\": a humanoid's %s is set by its roles",
                    def->joint, flinch_limb_kind_name(def->kind));
    limb->last = branches[limb->first].tip;
    if (def->end)
        TRY(flinch_survey_find(body, rig->role_joints, def->end, "limbs", &limb->last, error));
    if (!hangs_from(body, limb->last, limb->first))
        return FAIL(error, FLINCH_BAD_ARGUMENT, "limb \"%s\": its end, \"%s\", does not hang from it",
                    def->joint, def->end);
    return FLINCH_OK;
}

/* "None" clears all that is below it. */
static bool share_a_joint(const survey *body, const flinch_limb_info *given, const flinch_limb_info *other) {
    if (hangs_from(body, given->first, other->first) && hangs_from(body, other->last, given->first))
        return true;
    return hangs_from(body, other->first, given->first) &&
           (given->kind == FLINCH_LIMB_NONE || hangs_from(body, given->last, other->first));
}

static flinch_status take_profiles(flinch_rig *rig, const survey *body, const flinch_limb_info *given,
                                   int32_t count, flinch_error *error) {
    int32_t kept = 0;
    for (int32_t i = 0; i < rig->chain_count; i++) {
        bool stays = true;
        for (int32_t k = 0; k < count && stays && !follows_from_roles(rig, rig->chains[i].kind); k++)
            stays = !share_a_joint(body, &given[k], &rig->chains[i]);
        if (stays)
            rig->chains[kept++] = rig->chains[i];
    }
    rig->chain_count = kept;
    for (const flinch_limb_info *limb = given; limb < given + count; limb++) {
        if (limb->kind == FLINCH_LIMB_NONE)
            continue;
        if (rig->chain_count == FLINCH_MAX_LIMBS)
            return FAIL(error, FLINCH_OVER_LIMIT, "more than %d limbs, with the derived ones",
                        FLINCH_MAX_LIMBS);
        for (int32_t i = 0; i < rig->chain_count; i++)
            if (share_a_joint(body, limb, &rig->chains[i]))
                return FAIL(error, FLINCH_BAD_ARGUMENT, "limbs \"%s\" and \"%s\" share a joint",
                            body->names[rig->chains[i].first], body->names[limb->first]);
        rig->chains[rig->chain_count++] = *limb;
    }
    return FLINCH_OK;
}

static void sort_chains(flinch_rig *rig) {
    for (int32_t i = 1; i < rig->chain_count; i++)
        for (int32_t k = i; k > 0 && rig->chains[k].first < rig->chains[k - 1].first; k--) {
            flinch_limb_info held = rig->chains[k];
            rig->chains[k] = rig->chains[k - 1];
            rig->chains[k - 1] = held;
        }
}

/* The middle of its skin that is on the floor, or else under its last joint. */
static vec3 find_sole(const survey *body, const flinch_limb_info *leg) {
    vec3 sum = v3(0, 0, 0);
    int32_t count = 0;
    for (const skin_sample *s = body->samples; s && s < body->samples + body->sample_count; s++)
        if (s->at.y < body->floor + SOLE_THICKNESS * body->height && hangs_from(body, s->joint, leg->first)) {
            sum = v3_add(sum, s->at);
            count++;
        }
    vec3 sole = count ? v3_scale(sum, 1 / (float)count) : joint_at(body, leg->last);
    return v3(sole.x, body->floor, sole.z);
}

static flinch_side find_side(const flinch_rig *rig, const survey *body, const flinch_limb_info *limb) {
    int32_t above = body->parents[limb->first];
    vec3 span = v3_sub(joint_at(body, limb->last), joint_at(body, above < 0 ? limb->first : above));
    float left = v3_dot(span, v3_cross(UP, rig->info.forward));
    if (limb->kind == FLINCH_LIMB_TAIL || limb->kind == FLINCH_LIMB_NECK ||
        fabsf(left) <= 0.02f * v3_length(span))
        return FLINCH_SIDE_ANY;
    return left > 0 ? FLINCH_SIDE_LEFT : FLINCH_SIDE_RIGHT;
}

static flinch_status write_profile(flinch_rig *rig, const survey *body, const flinch_limb_info *given,
                                   int32_t given_count, flinch_error *error) {
    flinch_limb_def *defs = ARENA_NEW(&rig->memory, flinch_limb_def, rig->chain_count + given_count);
    TRY(check_arena(&rig->memory, error));
    int32_t count = 0;
    for (const flinch_limb_info *limb = rig->chains; limb < rig->chains + rig->chain_count; limb++)
        if (!follows_from_roles(rig, limb->kind))
            defs[count++] = (flinch_limb_def){
                .joint = body->names[limb->first], .end = body->names[limb->last], .kind = limb->kind};
    for (const flinch_limb_info *limb = given; limb < given + given_count; limb++)
        if (limb->kind == FLINCH_LIMB_NONE)
            defs[count++] = (flinch_limb_def){.joint = body->names[limb->first]};
    rig->profile.limbs = defs;
    rig->profile.limb_count = count;
    return FLINCH_OK;
}

flinch_status flinch_chains_make(flinch_rig *rig, const survey *body, const flinch_profile *profile,
                                 flinch_error *error) {
    const branch *branches = flinch_branches_measure(body);
    flinch_limb_info *given = ARENA_NEW(body->scratch, flinch_limb_info, profile->limb_count);
    TRY(check_arena(body->scratch, error));
    for (int32_t i = 0; i < profile->limb_count; i++) {
        TRY(resolve(rig, body, branches, &profile->limbs[i], &given[i], error));
        for (int32_t k = 0; k < i; k++)
            if (given[k].first == given[i].first)
                return FAIL(error, FLINCH_BAD_ARGUMENT, "limbs \"%s\" and \"%s\" start at the same joint",
                            profile->limbs[k].joint, profile->limbs[i].joint);
    }
    if (rig->info.humanoid)
        add_humanoids(rig, body);
    flinch_limbs_search(rig, body, branches);
    TRY(take_profiles(rig, body, given, profile->limb_count, error));
    sort_chains(rig);
    for (flinch_limb_info *limb = rig->chains; limb < rig->chains + rig->chain_count; limb++) {
        if (!follows_from_roles(rig, limb->kind))
            limb->side = find_side(rig, body, limb);
        if (limb->kind == FLINCH_LIMB_LEG)
            limb->sole = find_sole(body, limb);
    }
    return write_profile(rig, body, given, profile->limb_count, error);
}
