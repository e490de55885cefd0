/* Which of the source's joints each of the target's follows, and what carries it. */
#include "retarget/retargeter.h"

static void pair(flinch_retargeter *self, int32_t joint, int32_t source) {
    if (joint != FLINCH_NONE && source != FLINCH_NONE)
        self->sources[joint] = source;
}

/* How far along the chain each bone ends, from 0 to 1. */
static void measure_chain(const survey *body, const joint_chain *chain, int32_t next, float *ends) {
    float length = 0;
    for (int32_t i = 0; i < chain->count; i++)
        ends[i] = length += v3_length(
            bone_at_rest(body, chain->joints[i], i + 1 < chain->count ? chain->joints[i + 1] : next));
    for (int32_t i = 0; i < chain->count; i++)
        ends[i] /= max_f(length, 1e-12f);
}

/* Each bone follows the one beside its middle. The last, which carries the arms or head, follows the last. */
static void pair_chains(flinch_retargeter *self, const joint_chain *to, int32_t after_to,
                        const joint_chain *from, int32_t after_from) {
    float to_ends[MAX_CHAIN_JOINTS], from_ends[MAX_CHAIN_JOINTS];
    measure_chain(&self->target, to, after_to, to_ends);
    measure_chain(&self->source, from, after_from, from_ends);
    for (int32_t i = 0, beside = 0; i < to->count && from->count; i++) {
        float middle = (to_ends[i] + (i ? to_ends[i - 1] : 0)) / 2;
        while (beside + 1 < from->count && (from_ends[beside] < middle || i + 1 == to->count))
            beside++;
        pair(self, to->joints[i], from->joints[to->count == from->count ? i : beside]);
    }
}

static int32_t after_back(const humanoid *self) {
    return self->neck.count ? self->neck.joints[0] : self->roles[FLINCH_ROLE_HEAD];
}

static void pair_limbs(flinch_retargeter *self, const humanoid_limb *to, const humanoid_limb *from) {
    pair(self, to->upper, from->upper);
    pair(self, to->lower, from->lower);
    pair(self, to->end, from->end);
}

static void pair_sides(flinch_retargeter *self, const humanoid_side *to, const humanoid_side *from) {
    if (from->arm.top != from->arm.upper)
        pair(self, to->arm.top, from->arm.top);
    pair_limbs(self, &to->arm, &from->arm);
    pair_limbs(self, &to->leg, &from->leg);
    pair(self, to->toe, from->toe);
    for (int32_t f = 0; f < FINGER_COUNT; f++) {
        int32_t like = f; /* a mitten's one finger leads them all */
        while (like > THUMB + 1 && !from->fingers[like].count)
            like--;
        for (int32_t i = 0; i < min_i(3, min_i(to->fingers[f].count, from->fingers[like].count)); i++)
            pair(self, to->fingers[f].joints[i], from->fingers[like].joints[i]);
    }
}

static bool is_near_floor(const humanoid *self, int32_t joint) {
    return quat_rotate(self->to_body, joint_at(self->body, joint)).y < self->floor + 0.3f * self->leg_length;
}

/* The pelvis's nearest ancestor on the floor, which is where a game looks for root motion. */
static int32_t find_root(const humanoid *self) {
    int32_t joint = self->body->parents[self->roles[FLINCH_ROLE_PELVIS]];
    while (joint != FLINCH_NONE && !is_near_floor(self, joint))
        joint = self->body->parents[joint];
    return joint;
}

/* Tails, capes, sockets and twist joints follow a namesake that hangs from the same place. */
static void pair_namesakes(flinch_retargeter *self) {
    for (int32_t j = 0; j < self->target.joint_count; j++) {
        int32_t parent = self->target.parents[j];
        if (self->sources[j] != FLINCH_NONE || parent == FLINCH_NONE || self->sources[parent] == FLINCH_NONE)
            continue;
        int32_t source = flinch_find_namesake(&self->source, self->target.names[j]);
        if (source != FLINCH_NONE && self->source.parents[source] == self->sources[parent])
            pair(self, j, source);
    }
}

static void carry(flinch_retargeter *self, int32_t joint, int32_t carrier) {
    if (joint != FLINCH_NONE && !rides_on(self, carrier, joint))
        self->carriers[joint] = carrier;
}

static void carry_limb(flinch_retargeter *self, const humanoid_limb *limb, int32_t trunk) {
    carry(self, limb->top, trunk);
    carry(self, limb->lower, limb->upper);
    carry(self, limb->end, limb->lower);
}

static int32_t nearest_role_joint(const humanoid *to, int32_t joint) {
    int32_t nearest = to->roles[FLINCH_ROLE_PELVIS];
    for (int32_t role = 0; role < FLINCH_ROLE_COUNT; role++)
        if (to->roles[role] != FLINCH_NONE && v3_length(bone_at_rest(to->body, joint, to->roles[role])) <
                                                  v3_length(bone_at_rest(to->body, joint, nearest)))
            nearest = to->roles[role];
    return nearest;
}

/* A Biped's thighs hang from its spine and its clavicles from its neck; an IK rig's feet from its root. */
static void choose_carriers(flinch_retargeter *self) {
    const humanoid *to = &self->to;
    int32_t pelvis = to->roles[FLINCH_ROLE_PELVIS];
    self->carriers[pelvis] = FLINCH_NONE;
    carry(self, to->back.count ? to->back.joints[0] : after_back(to), pelvis);
    for (const humanoid_side *side = to->sides; side < to->sides + 2; side++) {
        int32_t chest = top_of_back(to);
        for (int32_t i = 0; i < to->back.count; i++)
            chest = to->back.joints[i] == self->target.parents[side->arm.top] ? to->back.joints[i] : chest;
        carry_limb(self, &side->arm, chest);
        carry_limb(self, &side->leg, pelvis);
    }
    for (int32_t j = 0; j < self->target.joint_count && self->target.sample_count; j++)
        if (self->target.joints[j].own > 0 && !rides_on(self, j, pelvis) &&
            !(hangs_from(&self->target, pelvis, j) && is_near_floor(to, j)))
            carry(self, j, nearest_role_joint(to, j));
}

static void order_by_carrier(flinch_retargeter *self) {
    int32_t count = 0;
    for (int32_t done = -1; done < count; done++)
        for (int32_t j = 0; j < self->target.joint_count; j++)
            if (self->carriers[j] == (done < 0 ? FLINCH_NONE : self->order[done]))
                self->order[count++] = j;
    assert(count == self->target.joint_count);
}

void flinch_pair_by_role(flinch_retargeter *self) {
    const humanoid *from = &self->from, *to = &self->to;
    for (int32_t j = 0; j < self->target.joint_count; j++)
        self->sources[j] = FLINCH_NONE;
    pair_chains(self, &to->back, after_back(to), &from->back, after_back(from));
    pair_chains(self, &to->neck, to->roles[FLINCH_ROLE_HEAD], &from->neck, from->roles[FLINCH_ROLE_HEAD]);
    pair(self, to->roles[FLINCH_ROLE_PELVIS], from->roles[FLINCH_ROLE_PELVIS]);
    pair(self, to->roles[FLINCH_ROLE_HEAD], from->roles[FLINCH_ROLE_HEAD]);
    pair_sides(self, &to->sides[0], &from->sides[0]);
    pair_sides(self, &to->sides[1], &from->sides[1]);
    if (from->rests_neutral)
        pair_namesakes(self);
    self->root = from->rests_neutral && find_root(from) != FLINCH_NONE ? find_root(to) : FLINCH_NONE;
    pair(self, self->root, find_root(from));
    choose_carriers(self);
    order_by_carrier(self);
    self->info.scale = to->leg_length / from->leg_length;
}

void flinch_pair_as_given(flinch_retargeter *self, const flinch_retargeter_def *def) {
    for (int32_t index = 0; index < def->pair_count; index++) {
        const flinch_joint_pair *given = &def->pairs[index];
        int32_t joint = flinch_skeleton_find(def->target->skeleton, given->joint);
        flinch_role role;
        if (joint == FLINCH_NONE && self->to.body && flinch_role_find(given->joint, &role))
            joint = self->to.roles[role];
        if (joint != FLINCH_NONE)
            self->sources[joint] =
                given->source ? flinch_find_namesake(&self->source, given->source) : FLINCH_NONE;
    }
}
