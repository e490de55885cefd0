/* Finds legs, arms, wings, tails and necks by the skeleton's shape. A name only settles which a branch is. */
#include "rigging/chains.h"
#include "rigging/words.h"

/* Of the height. */
#define FLOOR_MARGIN 0.07f
#define HIGHEST_TOES 0.25f   /* a fork below this is a foot's, */
#define LONGEST_TOE 0.6f     /* unless its branches are longer than this */
#define LEAST_LEG_DROP 0.15f /* or it lies along the ground */
/* Of the longest path through the skeleton. */
#define SHORTEST_PAIR 0.2f
#define SHORTEST_END 0.12f

#define WING_SKIN 0.12f  /* of all the skin; an arm has less */
#define OFF_MIDDLE 0.05f /* of a limb's length */

#define TAIL_WORDS "tail "
#define WING_WORDS "wing wings "
#define HEAD_PART_WORDS "ear ears horn antler antenna tusk fang teeth mandible whisker eye "

typedef struct search {
    flinch_rig *rig;
    const survey *body;
    const branch *branches;
    vec3 left;
    float length, skin; /* of the whole */
} search;

static bool is_flesh(const survey *body, int32_t joint) {
    const surveyed_joint *own = &body->joints[joint];
    int32_t parent = body->parents[joint];
    /* A joint with no skin may mark where the one above it ends. */
    return !own->accessory && (own->carried > 0 || (parent != FLINCH_NONE && body->joints[parent].own > 0 &&
                                                    !flinch_name_is_helper(body->names[joint])));
}

static float bone_length(const survey *body, int32_t joint) {
    return v3_distance(joint_at(body, joint), joint_at(body, body->parents[joint]));
}

static bool is_leggy(const survey *body, const branch *own, int32_t joint) {
    float fork = joint_at(body, body->parents[joint]).y - body->floor;
    return own->grounded && (own->feet > 1 || max_f(own->top, fork) > HIGHEST_TOES * body->height ||
                             own->reach > LONGEST_TOE * body->height);
}

static void finish_branch(const survey *body, branch *branches, int32_t j) {
    const surveyed_joint *joint = &body->joints[j];
    branch *own = &branches[j];
    float low = own->next == FLINCH_NONE ? min_f(joint->at.y, joint->skin_low) : joint->skin_low;
    own->grounded |= low < body->floor + FLOOR_MARGIN * body->height;
    own->tip = own->next == FLINCH_NONE ? j : branches[own->next].tip;
    own->top = max_f(joint->at.y - body->floor, own->next == FLINCH_NONE ? 0 : branches[own->next].top);
    own->reach = own->next == FLINCH_NONE ? joint->skin_reach : own->reach;
}

branch *flinch_branches_measure(const survey *body) {
    branch *branches = ARENA_NEW(body->scratch, branch, body->joint_count);
    for (int32_t j = 0; branches && j < body->joint_count; j++)
        branches[j] = (branch){.is_flesh = is_flesh(body, j), .next = FLINCH_NONE};
    for (int32_t j = body->joint_count - 1; branches && j >= 0; j--) {
        const branch *own = &branches[j];
        finish_branch(body, branches, j);
        if (!own->is_flesh || body->parents[j] == FLINCH_NONE)
            continue;
        branch *above = &branches[body->parents[j]];
        float reach = own->reach + bone_length(body, j);
        if (above->next == FLINCH_NONE ||
            (own->grounded == above->grounded ? reach > above->reach : own->grounded)) {
            above->next = j;
            above->reach = reach;
        }
        above->grounded |= own->grounded;
        above->feet += is_leggy(body, own, j) ? max_i(own->feet, 1) : 0;
    }
    return branches;
}

static bool is_named(const search *at, int32_t first, const char *phrases) {
    int32_t named = 0, count = 0;
    for (int32_t j = first; j != FLINCH_NONE; j = at->branches[j].next, count++) {
        words name = flinch_words_read(at->body->names[j]);
        named += flinch_words_have(&name, phrases);
    }
    return 2 * named >= count;
}

/* How far to the left of where it leaves the trunk its tip is, over its length. */
static float leftness(const search *at, int32_t first) {
    vec3 span =
        v3_sub(joint_at(at->body, at->branches[first].tip), joint_at(at->body, at->body->parents[first]));
    return v3_dot(span, at->left) / max_f(at->branches[first].reach, 1e-12f);
}

static void add(const search *at, flinch_limb_kind kind, int32_t first) {
    flinch_rig *rig = at->rig;
    /* Joints that only anchor it are left to the trunk. */
    while (at->body->joints[first].own == 0 && at->branches[first].next != FLINCH_NONE &&
           at->body->joints[at->branches[first].next].carried == at->body->joints[first].carried)
        first = at->branches[first].next;
    if (rig->chain_count < FLINCH_MAX_LIMBS)
        rig->chains[rig->chain_count++] =
            (flinch_limb_info){.kind = kind, .first = first, .last = at->branches[first].tip};
}

static bool is_free(const search *at, int32_t joint) {
    return at->branches[joint].is_flesh && at->body->joints[joint].carried > 0 &&
           at->body->parents[joint] != FLINCH_NONE &&
           flinch_chain_of(at->rig, at->body, joint) == FLINCH_NONE;
}

static bool carries_a_limb(const search *at, int32_t joint) {
    for (int32_t i = 0; i < at->rig->chain_count; i++)
        if (hangs_from(at->body, at->rig->chains[i].first, joint))
            return true;
    return false;
}

static bool may_be_leg(const search *at, int32_t j) {
    const survey *body = at->body;
    const branch *own = &at->branches[j];
    if (!own->is_flesh || body->parents[j] == FLINCH_NONE || own->feet > 1 ||
        at->branches[body->parents[j]].feet < 2 || !is_leggy(body, own, j))
        return false;
    float sole = own->tip == j ? 0 : joint_at(body, own->tip).y - body->floor;
    return own->top - min_f(sole, FLOOR_MARGIN * body->height) > LEAST_LEG_DROP * body->height;
}

static bool are_alike(const search *at, int32_t a, int32_t b, float share) {
    float reach = at->branches[a].reach, other = at->branches[b].reach;
    float skin = at->body->joints[a].carried, others = at->body->joints[b].carried;
    return fabsf(reach - other) <= share * max_f(reach, other) &&
           fabsf(skin - others) <= 2 * share * max_f(skin, others);
}

/* A tail or a belly may reach the floor too, but has no twin. A leg in the middle has two. */
static void find_legs(const search *at) {
    int32_t found[2 * FLINCH_MAX_LIMBS], count = 0;
    for (int32_t j = 0; j < at->body->joint_count && count < COUNT_OF(found); j++)
        if (may_be_leg(at, j) && !is_named(at, j, TAIL_WORDS WING_WORDS HEAD_PART_WORDS "neck head "))
            found[count++] = j;
    float longest = 0;
    for (int32_t i = 0; i < count; i++)
        longest =
            max_f(longest, fabsf(leftness(at, found[i])) > OFF_MIDDLE ? at->branches[found[i]].reach : 0);
    for (int32_t i = 0; i < count; i++) {
        float side = leftness(at, found[i]);
        bool twinned = false;
        for (int32_t k = 0; k < count; k++) {
            float other = leftness(at, found[k]);
            twinned |=
                fabsf(other) > OFF_MIDDLE &&
                (fabsf(side) > OFF_MIDDLE ? side * other < 0 && are_alike(at, found[i], found[k], 0.25f)
                                          : are_alike(at, found[i], found[k], 0.08f));
        }
        if (twinned && at->branches[found[i]].reach > 0.35f * longest && is_free(at, found[i]))
            add(at, FLINCH_LIMB_LEG, found[i]);
    }
}

static bool may_be_paired(const search *at, int32_t j) {
    return at->branches[j].reach > SHORTEST_PAIR * at->length && is_free(at, j) &&
           fabsf(leftness(at, j)) > 2 * OFF_MIDDLE && !carries_a_limb(at, j);
}

/* Arms and wings: long twins that leave one joint to either side. */
static void find_pairs(const search *at) {
    const survey *body = at->body;
    for (int32_t a = 0; a < body->joint_count && at->rig->chain_count < FLINCH_MAX_LIMBS; a++) {
        if (!may_be_paired(at, a) || is_named(at, a, TAIL_WORDS HEAD_PART_WORDS))
            continue;
        int32_t b = a + 1;
        while (b < body->joint_count &&
               !(body->parents[b] == body->parents[a] && are_alike(at, a, b, 0.15f) && may_be_paired(at, b) &&
                 leftness(at, a) * leftness(at, b) < 0))
            b++;
        if (b == body->joint_count)
            continue;
        bool wings = is_named(at, a, WING_WORDS) || (body->joints[a].carried > WING_SKIN * at->skin &&
                                                     !is_named(at, a, "arm hand claw leg "));
        add(at, wings ? FLINCH_LIMB_WING : FLINCH_LIMB_ARM, a);
        add(at, wings ? FLINCH_LIMB_WING : FLINCH_LIMB_ARM, b);
    }
}

/* The highest joint that has skin, or that forks. */
static int32_t find_hub(const search *at) {
    const survey *body = at->body;
    int32_t hub = 0;
    for (int32_t j = 1; j < body->joint_count; j++)
        if (body->joints[hub].own == 0 && body->joints[j].carried >= body->joints[hub].carried)
            hub = j;
    return hub;
}

/* What else leaves the trunk is a neck if it leads, and a tail if it trails. */
static void find_ends(const search *at) {
    const survey *body = at->body;
    int32_t hub = find_hub(at);
    for (int32_t j = hub + 1; j < body->joint_count && at->rig->chain_count < FLINCH_MAX_LIMBS; j++) {
        int32_t parent = body->parents[j];
        if (at->branches[j].reach < SHORTEST_END * at->length / 2 || !is_free(at, j) ||
            !hangs_from(body, j, hub) || carries_a_limb(at, j) ||
            (parent != hub && !carries_a_limb(at, parent)))
            continue;
        vec3 way = v3_unit_or(v3_sub(joint_at(body, at->branches[j].tip), joint_at(body, parent)), UP);
        float ahead = v3_dot(way, at->rig->info.forward);
        bool is_long = at->branches[j].reach > SHORTEST_END * at->length;
        if (is_named(at, j, TAIL_WORDS) || (is_long && ahead < -0.5f))
            add(at, FLINCH_LIMB_TAIL, j);
        else if (is_named(at, j, WING_WORDS))
            add(at, FLINCH_LIMB_WING, j);
        else if (is_long && ahead + way.y > 0.7f && !is_named(at, j, HEAD_PART_WORDS))
            add(at, FLINCH_LIMB_NECK, j);
    }
}

static void find_by_name(const search *at) {
    for (int32_t j = 0; j < at->body->joint_count; j++) {
        words name = flinch_words_read(at->body->names[j]);
        bool tail = flinch_words_have(&name, TAIL_WORDS);
        if ((tail || flinch_words_have(&name, WING_WORDS)) && is_free(at, j) && !carries_a_limb(at, j))
            add(at, tail ? FLINCH_LIMB_TAIL : FLINCH_LIMB_WING, j);
    }
}

void flinch_limbs_search(flinch_rig *rig, const survey *body, const branch *branches) {
    search at = {rig, body, branches, v3_cross(UP, rig->info.forward), body->height, 0};
    if (rig->info.humanoid) {
        find_by_name(&at);
        return;
    }
    for (int32_t j = 0; j < body->joint_count; j++) {
        at.skin += body->joints[j].own;
        at.length = max_f(at.length, body->joints[j].own > 0 ? branches[j].reach : 0);
    }
    find_legs(&at);
    find_pairs(&at);
    find_ends(&at);
}
