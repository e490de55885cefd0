/* Roles from the skeleton's shape: limbs are pairs of chains that mirror each other. */
#include "rigging/roles.h"

#define MAX_CHAIN 24

/* For each joint, the longest chain of bones that runs down from it. */
typedef struct branch {
    float length;
    int32_t next, tip;
    int32_t first_child, next_sibling;
    bool fingered; /* the chain passes a joint that forks three ways or more */
} branch;

typedef struct chain {
    int32_t joints[MAX_CHAIN];
    int32_t count;
} chain;

typedef struct chain_pair {
    int32_t starts[2];
    float score, mismatch;
} chain_pair;

static bool has_skin(const survey *body, int32_t joint) {
    return body->joints[joint].carried > 0 && !body->joints[joint].accessory;
}

static branch *measure_branches(const survey *body) {
    branch *branches = ARENA_NEW(body->scratch, branch, body->joint_count);
    for (int32_t j = 0; branches && j < body->joint_count; j++)
        branches[j] = (branch){0, FLINCH_NONE, j, FLINCH_NONE, FLINCH_NONE, false};
    for (int32_t j = body->joint_count - 1; branches && j >= 0; j--) {
        int32_t children = 0;
        for (int32_t c = branches[j].first_child; c != FLINCH_NONE; c = branches[c].next_sibling)
            children++;
        branches[j].fingered |= children >= 3;
        if (body->parents[j] == FLINCH_NONE || !has_skin(body, j))
            continue;
        branch *parent = &branches[body->parents[j]];
        branches[j].next_sibling = parent->first_child;
        parent->first_child = j;
        float length = branches[j].length + v3_distance(joint_at(body, j), joint_at(body, body->parents[j]));
        if (length >= parent->length)
            *parent = (branch){length, j, branches[j].tip, j, FLINCH_NONE, branches[j].fingered};
    }
    return branches;
}

/* How far two chains are from mirroring each other, as a fraction of their length. */
static float mismatch(const survey *body, const branch *branches, int32_t a, int32_t b) {
    vec3 starts = v3_sub(joint_at(body, a), joint_at(body, b));
    vec3 tips = v3_sub(joint_at(body, branches[a].tip), joint_at(body, branches[b].tip));
    float length = min_f(branches[a].length, branches[b].length);
    if (length < 0.08f * body->height || v3_length(v3_flatten(tips, UP)) < 0.05f * length)
        return INFINITY;
    return (fabsf(branches[a].length - branches[b].length) + fabsf(starts.y) + 0.3f * fabsf(tips.y)) / length;
}

/* Legs reach down to the floor. Arms start well above `hips` and, unlike wings and ears, often have fingers.
 */
static float limb_score(const survey *body, const branch *branches, int32_t start, const vec3 *hips) {
    const branch *limb = &branches[start];
    float top = joint_at(body, start).y - body->floor, bottom = joint_at(body, limb->tip).y - body->floor;
    if (!hips)
        return bottom < 0.45f * top ? top - 2 * bottom + 0.1f * limb->length : 0;
    bool above = joint_at(body, start).y > hips->y + 0.08f * body->height;
    return above ? limb->length * (limb->fingered ? 2.0f : 1.0f) : 0;
}

static chain_pair find_pair(const survey *body, const branch *branches, const vec3 *hips) {
    chain_pair best = {{FLINCH_NONE, FLINCH_NONE}, 0, 0};
    for (int32_t a = 0; a < body->joint_count; a++) {
        float own_score = limb_score(body, branches, a, hips);
        for (int32_t b = branches[a].next_sibling; own_score > best.score && b != FLINCH_NONE;
             b = branches[b].next_sibling) {
            float off = mismatch(body, branches, a, b);
            float score = min_f(own_score, limb_score(body, branches, b, hips)) * (1 - off);
            if (off < 0.35f && score > best.score)
                best = (chain_pair){{a, b}, score, off};
        }
    }
    return best;
}

/* Of joints that share a place, the first stands for all. */
static chain follow(const survey *body, const branch *branches, int32_t start) {
    chain run = {{start}, 1};
    for (int32_t j = branches[start].next; j != FLINCH_NONE && run.count < MAX_CHAIN; j = branches[j].next)
        if (v3_distance(joint_at(body, j), joint_at(body, run.joints[run.count - 1])) > 0.002f * body->height)
            run.joints[run.count++] = j;
    return run;
}

static vec3 bone_direction(const survey *body, const chain *run, int32_t index) {
    return v3_unit_or(v3_sub(joint_at(body, run->joints[index + 1]), joint_at(body, run->joints[index])), UP);
}

/* The hip is where the chain, clear of the midline, starts down; the ankle where, near the floor, it turns.
 */
static void pick_leg(const survey *body, const chain *run, vec3 middle, int32_t *picked) {
    int32_t hip = 0;
    while (hip + 3 < run->count &&
           (bone_direction(body, run, hip).y > -0.7f ||
            v3_distance(joint_at(body, run->joints[hip]), middle) < 0.005f * body->height))
        hip++;
    float top = joint_at(body, run->joints[hip]).y;
    int32_t ankle = min_i(hip + 2, run->count - 1);
    while (ankle + 1 < run->count &&
           (joint_at(body, run->joints[ankle]).y > lerp_f(body->floor, top, 0.35f) ||
            v3_dot(bone_direction(body, run, ankle - 1), bone_direction(body, run, ankle)) > 0.94f))
        ankle++;
    float halfway = (top + joint_at(body, run->joints[ankle]).y) / 2;
    int32_t knee = hip + 1;
    for (int32_t i = knee; i < ankle; i++)
        if (fabsf(joint_at(body, run->joints[i]).y - halfway) <
            fabsf(joint_at(body, run->joints[knee]).y - halfway))
            knee = i;
    picked[0] = run->joints[hip];
    picked[1] = run->joints[knee];
    picked[2] = knee < ankle ? run->joints[ankle] : FLINCH_NONE;
}

/* From the midline to the fingertips, shoulder, elbow and wrist lie near these fractions of the way. */
static void pick_arm(const survey *body, chain *run, vec3 middle, int32_t *picked) {
    /* A sharp turn past the wrist leads to what the hand holds. */
    for (int32_t i = 3; i + 1 < run->count; i++)
        if (v3_dot(bone_direction(body, run, i - 1), bone_direction(body, run, i)) < 0.5f)
            run->count = i + 1;
    static const float usual[LIMB_ROLES] = {0.2f, 0.48f, 0.76f};
    float along[MAX_CHAIN], length = 0, least = INFINITY;
    for (int32_t i = 0; i < run->count; i++) {
        length +=
            v3_distance(joint_at(body, run->joints[i]), i ? joint_at(body, run->joints[i - 1]) : middle);
        along[i] = length;
    }
    length += min_f(body->joints[run->joints[run->count - 1]].skin_reach, 0.35f * length);
    picked[0] = run->joints[0];
    picked[1] = run->joints[1];
    picked[2] = FLINCH_NONE;
    for (int32_t a = 0; a < run->count; a++)
        for (int32_t b = a + 1; b < run->count; b++)
            for (int32_t c = b + 1; c < run->count; c++) {
                vec3 off = v3(along[a] / length - usual[0], along[b] / length - usual[1],
                              along[c] / length - usual[2]);
                /* Upper arm and forearm are alike, in length and in how many joints they have. */
                float cost = v3_length(off) + 0.05f * (float)abs(c - 2 * b + a) +
                             0.5f * fabsf(along[c] - 2 * along[b] + along[a]) / length;
                if (cost < least) {
                    least = cost;
                    picked[0] = run->joints[a];
                    picked[1] = run->joints[b];
                    picked[2] = run->joints[c];
                }
            }
}

/* Fills two limbs' roles in `joints`, which side is which still undecided. */
static bool pick_pair(const survey *body, const branch *branches, chain_pair pair, flinch_role upper,
                      int32_t *joints) {
    if (pair.starts[0] == FLINCH_NONE)
        return false;
    vec3 middle = v3_lerp(joint_at(body, pair.starts[0]), joint_at(body, pair.starts[1]), 0.5f);
    for (int32_t side = 0; side < 2; side++) {
        chain run = follow(body, branches, pair.starts[side]);
        if (run.count < 2)
            return false;
        int32_t *picked = &joints[(int32_t)upper + side * LIMB_ROLES];
        if (upper == FLINCH_ROLE_UPPER_LEG_L)
            pick_leg(body, &run, middle, picked);
        else
            pick_arm(body, &run, middle, picked);
    }
    return true;
}

/* Left as the roles found so far have it; else as the toes do; else as for a model that faces +Z or +X. */
static vec3 find_left(const survey *body, const role_map *roles, const int32_t *joints) {
    vec3 across = v3_unit_or(v3_flatten(pair_span(body, joints, FLINCH_ROLE_UPPER_LEG_L), UP), v3(1, 0, 0));
    vec3 middle = pair_middle(body, joints, FLINCH_ROLE_UPPER_LEG_L);
    float vote = 0;
    for (int32_t role = FLINCH_ROLE_UPPER_ARM_L; role < FLINCH_ROLE_COUNT; role++) {
        bool right = (role - FLINCH_ROLE_UPPER_ARM_L) / LIMB_ROLES % 2;
        if (roles->joints[role] != FLINCH_NONE)
            vote +=
                v3_dot(v3_sub(joint_at(body, roles->joints[role]), middle), across) * (right ? -1.0f : 1.0f);
    }
    vec3 forward = v3_cross(across, UP);
    if (vote == 0)
        vote = flinch_toe_lead(body, joints, forward) + 0.01f * forward.z + 0.005f * forward.x;
    return v3_scale(across, vote < 0 ? -1.0f : 1.0f);
}

static void offer_pair(const survey *body, role_map *roles, const int32_t *joints, flinch_role upper,
                       vec3 left, float mismatched) {
    bool swapped = v3_dot(pair_span(body, joints, upper), left) < 0;
    for (int32_t i = 0; i < 2 * LIMB_ROLES; i++)
        role_offer(roles, (int32_t)upper + (swapped ? (i + LIMB_ROLES) % (2 * LIMB_ROLES) : i),
                   joints[(int32_t)upper + i], FLINCH_ROLE_SOURCE_SHAPE, 0.8f - mismatched);
}

void flinch_limbs_by_shape(const survey *body, role_map *roles) {
    const branch *branches = measure_branches(body);
    if (!branches)
        return;
    int32_t joints[FLINCH_ROLE_COUNT] = {0};
    chain_pair legs = find_pair(body, branches, NULL);
    if (!pick_pair(body, branches, legs, FLINCH_ROLE_UPPER_LEG_L, joints))
        return;
    vec3 hips = pair_middle(body, joints, FLINCH_ROLE_UPPER_LEG_L);
    vec3 left = find_left(body, roles, joints);
    offer_pair(body, roles, joints, FLINCH_ROLE_UPPER_LEG_L, left, legs.mismatch);
    chain_pair arms = find_pair(body, branches, &hips);
    if (pick_pair(body, branches, arms, FLINCH_ROLE_UPPER_ARM_L, joints))
        offer_pair(body, roles, joints, FLINCH_ROLE_UPPER_ARM_L, left, arms.mismatch);
}

/* The highest joint over the shoulders that is no part of an arm. */
static int32_t find_crown(const survey *body, const int32_t *joints) {
    vec3 shoulders = pair_middle(body, joints, FLINCH_ROLE_UPPER_ARM_L);
    float width = v3_length(pair_span(body, joints, FLINCH_ROLE_UPPER_ARM_L)), best = -0.1f * width;
    int32_t crown = FLINCH_NONE;
    for (int32_t j = 0; j < body->joint_count; j++) {
        vec3 offset = v3_sub(joint_at(body, j), shoulders);
        float score = offset.y - 0.5f * v3_length(v3_flatten(offset, UP));
        if (score > best && has_skin(body, j) && !hangs_from(body, j, joints[FLINCH_ROLE_UPPER_ARM_L]) &&
            !hangs_from(body, j, joints[FLINCH_ROLE_UPPER_ARM_R]) &&
            !hangs_from(body, joints[FLINCH_ROLE_UPPER_ARM_L], j) &&
            !hangs_from(body, joints[FLINCH_ROLE_UPPER_ARM_R], j)) {
            best = score;
            crown = j;
        }
    }
    return crown;
}

/* From the shoulders up to the crown, the head is the first joint after the neck that owns much of the skin.
 */
void flinch_head_by_shape(const survey *body, role_map *roles) {
    chain run = {{0}, 0};
    float shoulders = pair_middle(body, roles->joints, FLINCH_ROLE_UPPER_ARM_L).y, most = 0;
    for (int32_t j = find_crown(body, roles->joints); j != FLINCH_NONE && run.count < MAX_CHAIN;
         j = body->parents[j]) {
        if (joint_at(body, j).y < shoulders - 0.05f * body->height ||
            hangs_from(body, roles->joints[FLINCH_ROLE_UPPER_ARM_L], j))
            break;
        run.joints[run.count++] = j;
        most = max_f(most, body->sample_count ? body->joints[j].own : 0);
    }
    int32_t head = run.count - 1;
    while (head > 0 && body->joints[run.joints[head]].own < (head == run.count - 1 ? 1 : 0.35f) * most)
        head--;
    /* With no skin: the second joint up, unless that only marks the top of the head. */
    if (!body->sample_count && head > 0 &&
        (head > 1 ||
         joint_at(body, run.joints[0]).y - joint_at(body, run.joints[1]).y < 0.09f * body->height))
        head--;
    if (run.count)
        role_offer(roles, FLINCH_ROLE_HEAD, run.joints[head], FLINCH_ROLE_SOURCE_SHAPE, 0.7f);
}
