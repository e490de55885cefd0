/* Finds the joints of a humanoid that have no role: its back, clavicles, toes and fingers. Nothing here
 * depends on the pose that it rests in. */
#include "retarget/humanoid.h"
#include "rigging/words.h"

/* A finger's three bones and its tip. */
#define FINGER_JOINTS 4

static bool is_body_part(const survey *body, int32_t joint) {
    return !body->joints[joint].accessory && !flinch_name_is_helper(body->names[joint]);
}

/* The ancestors of `top`, lowest first, up to the first that `base` hangs from. */
static joint_chain chain_between(const survey *body, int32_t base, int32_t top) {
    joint_chain chain = {{0}, 0};
    for (int32_t j = body->parents[top];
         j != FLINCH_NONE && !hangs_from(body, base, j) && chain.count < MAX_CHAIN_JOINTS;
         j = body->parents[j]) {
        memmove(chain.joints + 1, chain.joints, (size_t)chain.count++ * sizeof *chain.joints);
        chain.joints[0] = j;
    }
    return chain;
}

static int32_t farthest_below(const survey *body, int32_t joint) {
    int32_t farthest = FLINCH_NONE;
    float most = 0;
    for (int32_t j = joint + 1; j < body->joint_count; j++) {
        float distance = v3_length(bone_at_rest(body, joint, j));
        if (distance > most && hangs_from(body, j, joint) && is_body_part(body, j)) {
            most = distance;
            farthest = j;
        }
    }
    return farthest;
}

static humanoid_limb find_limb(const humanoid *self, int32_t role, int32_t twin_role) {
    const survey *body = self->body;
    const int32_t *roles = self->roles;
    humanoid_limb limb = {roles[role], roles[role], roles[role + 1], roles[role + 2], roles[role + 2]};
    for (int32_t j = body->parents[limb.upper];
         j != FLINCH_NONE && !hangs_from(body, roles[twin_role], j) &&
         !hangs_from(body, roles[FLINCH_ROLE_HEAD], j) && !hangs_from(body, roles[FLINCH_ROLE_PELVIS], j);
         j = body->parents[j])
        limb.top = j;
    if (limb.tip == FLINCH_NONE)
        limb.tip = farthest_below(body, limb.lower);
    return limb;
}

/* The first joint on the way to the foot's far end that is well clear of the ankle. */
static int32_t find_toe(const survey *body, int32_t foot) {
    int32_t end = foot == FLINCH_NONE ? FLINCH_NONE : farthest_below(body, foot), toe = end;
    for (int32_t j = end; j != FLINCH_NONE && j != foot; j = body->parents[j])
        if (v3_length(bone_at_rest(body, foot, j)) > 0.4f * v3_length(bone_at_rest(body, foot, end)))
            toe = j;
    return toe;
}

static void extend_finger(joint_chain *finger, const survey *body, int32_t joint) {
    if (finger->count < FINGER_JOINTS &&
        (finger->count == 0 || body->parents[joint] == finger->joints[finger->count - 1]))
        finger->joints[finger->count++] = joint;
}

static bool find_named_fingers(const survey *body, int32_t hand, joint_chain *fingers) {
    static const char *const names[FINGER_COUNT] = {"thumb ", "index ", "middle mid ", "ring ",
                                                    "pinky little pinkie "};
    bool found = false;
    for (int32_t j = hand + 1; j < body->joint_count; j++) {
        if (!hangs_from(body, j, hand) || !is_body_part(body, j))
            continue;
        words name = flinch_words_read(body->names[j]);
        int32_t finger = FINGER_COUNT - 1;
        while (finger >= 0 && !flinch_words_have(&name, names[finger]))
            finger--;
        if (finger < 0 || (finger != THUMB && flinch_words_have(&name, "metacarpal palm carpal ")))
            continue;
        extend_finger(&fingers[finger], body, j);
        found = true;
    }
    return found;
}

/* Of five chains on a hand, the thumb starts nearest to the wrist, and the others follow in order from it. */
static void find_unnamed_fingers(const survey *body, int32_t hand, joint_chain *fingers) {
    int32_t bases[FINGER_COUNT], count = 0;
    for (int32_t j = hand + 1; j < body->joint_count; j++)
        if (body->parents[j] == hand && is_body_part(body, j) && count++ < FINGER_COUNT)
            bases[count - 1] = j;
    for (int32_t f = 0; count == FINGER_COUNT && f < FINGER_COUNT; f++) {
        int32_t from = f == THUMB ? hand : bases[f - 1];
        for (int32_t other = f + 1; other < FINGER_COUNT; other++) {
            int32_t base = bases[other];
            if (v3_length(bone_at_rest(body, from, base)) < v3_length(bone_at_rest(body, from, bases[f]))) {
                bases[other] = bases[f];
                bases[f] = base;
            }
        }
        for (int32_t j = bases[f]; j < body->joint_count; j++)
            extend_finger(&fingers[f], body, j);
    }
}

static void find_side(humanoid *self, int32_t index) {
    const survey *body = self->body;
    humanoid_side *side = &self->sides[index];
    int32_t own = index * LIMB_ROLES, other = LIMB_ROLES - own;
    side->arm = find_limb(self, FLINCH_ROLE_UPPER_ARM_L + own, FLINCH_ROLE_UPPER_ARM_L + other);
    side->leg = find_limb(self, FLINCH_ROLE_UPPER_LEG_L + own, FLINCH_ROLE_UPPER_LEG_L + other);
    side->toe = find_toe(body, side->leg.end);
    int32_t hand = side->arm.end != FLINCH_NONE ? side->arm.end : side->arm.lower;
    if (!find_named_fingers(body, hand, side->fingers))
        find_unnamed_fingers(body, hand, side->fingers);

    const humanoid_limb *leg = &side->leg;
    float thigh = v3_length(bone_at_rest(body, leg->upper, leg->lower));
    self->leg_length +=
        (thigh + (leg->tip == FLINCH_NONE ? thigh : v3_length(bone_at_rest(body, leg->lower, leg->tip)))) / 2;
}

void flinch_humanoid_find_parts(humanoid *self, const survey *body, const role_map *roles) {
    assert(roles->humanoid);
    *self = (humanoid){.body = body};
    memcpy(self->roles, roles->joints, sizeof self->roles);
    int32_t head = self->roles[FLINCH_ROLE_HEAD], neck = self->roles[FLINCH_ROLE_NECK];
    bool has_neck = hangs_from(body, head, neck);
    self->back = chain_between(body, self->roles[FLINCH_ROLE_PELVIS], has_neck ? neck : head);
    if (has_neck && body->parents[neck] != FLINCH_NONE)
        self->neck = chain_between(body, body->parents[neck], head);
    find_side(self, 0);
    find_side(self, 1);
}
