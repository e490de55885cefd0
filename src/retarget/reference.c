/* How each joint of a humanoid is turned to reach the reference pose, and where its floor is. */
#include "retarget/habits.h"

#define LEFT v3(1, 0, 0)
#define FORWARD v3(0, 0, 1)
/* A neutral rest's limbs mirror each other to within this. */
#define MIRRORED_COSINE 0.99f
/* In leg lengths: an ankle's usual height, and the greatest at which y = 0 is taken for the floor. */
#define USUAL_ANKLE 0.09f
#define HIGHEST_ANKLE 0.45f

static quat frame_of(vec3 along, vec3 across) {
    vec3 x = v3_unit_or(along, UP), y = v3_unit_or(v3_flatten(across, x), v3_perpendicular(x));
    return quat_from_axes(x, y, v3_cross(x, y));
}

/* Takes `along` to `new_along`, and `across` as near to `new_across` as that allows. */
static quat align(vec3 along, vec3 across, vec3 new_along, vec3 new_across) {
    return quat_mul(frame_of(new_along, new_across), quat_inverse(frame_of(along, across)));
}

/* `carried`, then the least turn that points the bone along `wanted`. */
static quat swing(quat carried, vec3 bone, vec3 wanted) {
    wanted = v3_unit_or(wanted, UP);
    return quat_mul(quat_between(v3_unit_or(quat_rotate(carried, bone), wanted), wanted), carried);
}

/* Riggers line a joint's axes up with the body's, so one that is near a guess is better than the guess. */
static vec3 snap_to_joint(const survey *body, int32_t joint, vec3 guess) {
    for (int axis = 0; axis < 3; axis++) {
        vec3 own = v3_unit_or(mat_column(&body->rest[joint], axis), guess);
        float cosine = v3_dot(own, guess);
        if (fabsf(cosine) > 0.85f)
            return v3_scale(own, copysignf(1, cosine));
    }
    return guess;
}

/* A direction of the reference, as the joint has it at rest, supposing that it is usually in line with
 * `carrier`. */
static vec3 guess_axis(const humanoid *self, int32_t joint, int32_t carrier, vec3 direction) {
    direction = quat_rotate(quat_inverse(self->to_reference[carrier]), direction);
    return snap_to_joint(self->body, joint, flinch_usual_direction(self, joint, carrier, direction));
}

/* Gives the joint, and all below it, this turn to the reference. */
static void refer(humanoid *self, int32_t joint, quat turn) {
    for (int32_t j = joint; joint != FLINCH_NONE && j < self->body->joint_count; j++)
        if (hangs_from(self->body, j, joint))
            self->to_reference[j] = turn;
}

/* A NULL `hinge` leaves the limb's twist as `carried` has it. */
static void refer_limb(humanoid *self, const humanoid_limb *limb, quat carried, vec3 along, vec3 bends_to,
                       const limb_hinge *hinge) {
    const survey *body = self->body;
    vec3 upper = bone_at_rest(body, limb->upper, limb->lower), axis = v3_cross(along, bends_to);
    carried = hinge ? align(upper, hinge->in_upper, along, axis) : swing(carried, upper, along);
    refer(self, limb->upper, carried);
    if (limb->tip != FLINCH_NONE) {
        vec3 lower = bone_at_rest(body, limb->lower, limb->tip);
        carried = hinge ? align(lower, hinge->in_lower, along, axis) : swing(carried, lower, along);
    }
    refer(self, limb->lower, carried);
    refer(self, limb->end, carried);
}

/* The knuckles show how a hand lies. In a neutral rest they only overrule a palm that is far from down. */
static void refer_hand(humanoid *self, const humanoid_side *side, vec3 out) {
    int32_t hand = side->arm.end, first = FLINCH_NONE, last = FLINCH_NONE;
    for (const joint_chain *finger = side->fingers + 1; finger < side->fingers + FINGER_COUNT; finger++)
        if (finger->count) {
            last = finger->joints[0];
            first = first == FLINCH_NONE ? last : first;
        }
    if (hand == FLINCH_NONE || first == last)
        return;
    const survey *body = self->body;
    quat flat = align(v3_add(bone_at_rest(body, hand, first), bone_at_rest(body, hand, last)),
                      bone_at_rest(body, last, first), out, FORWARD);
    if (!self->rests_neutral || fabsf(quat_dot(flat, self->to_reference[hand])) < cos_f(radians(50) / 2))
        refer(self, hand, flat);
}

static void refer_fingers(humanoid *self, const humanoid_side *side, vec3 out) {
    for (int32_t f = 0; f < FINGER_COUNT; f++) {
        const int32_t *joints = side->fingers[f].joints;
        for (int32_t i = 0; i + 1 < side->fingers[f].count; i++)
            refer(self, joints[i],
                  swing(self->to_reference[joints[i]], bone_at_rest(self->body, joints[i], joints[i + 1]),
                        f == THUMB ? v3_add(out, v3(0, -0.4f, 0.8f)) : out));
    }
}

static void refer_side(humanoid *self, int32_t index, const limb_hinge *elbow, const limb_hinge *knee) {
    const humanoid_side *side = &self->sides[index];
    vec3 out = v3(index ? -1.0f : 1.0f, 0, 0);
    refer_limb(self, &side->arm, self->to_reference[side->arm.top], out, FORWARD, elbow);
    refer_limb(self, &side->leg, self->to_reference[self->roles[FLINCH_ROLE_PELVIS]], v3(0, -1, 0),
               v3(0, 0, -1), knee);
    refer_hand(self, side, out);
    refer_fingers(self, side, out);
}

/* The trunk stays as it was modelled, and so do feet that were modelled on the floor. */
static void refer_neutral(humanoid *self, quat facing, bool on_floor) {
    for (int32_t j = 0; j < self->body->joint_count; j++)
        self->to_reference[j] = facing;
    for (int32_t s = 0; s < 2; s++) {
        refer_side(self, s, NULL, NULL);
        if (on_floor)
            refer(self, self->sides[s].leg.end, facing);
    }
}

/* Stacks the chain's bones along `wanted`, and gives its last joint, or `carrier` if it has none. */
static int32_t refer_chain(humanoid *self, const joint_chain *chain, int32_t carrier, int32_t next,
                           vec3 wanted) {
    for (int32_t i = 0; i < chain->count; carrier = chain->joints[i++]) {
        int32_t joint = chain->joints[i];
        vec3 bone = bone_at_rest(self->body, joint, i + 1 < chain->count ? chain->joints[i + 1] : next);
        if (v3_length(bone) < 0.01f * self->leg_length)
            bone = guess_axis(self, joint, carrier, wanted);
        refer(self, joint, align(bone, guess_axis(self, joint, carrier, LEFT), wanted, LEFT));
    }
    return carrier;
}

static void refer_posed_trunk(humanoid *self) {
    const survey *body = self->body;
    int32_t pelvis = self->roles[FLINCH_ROLE_PELVIS], head = self->roles[FLINCH_ROLE_HEAD];
    int32_t above_back = self->neck.count ? self->neck.joints[0] : head;
    vec3 hips = pair_middle(body, self->roles, FLINCH_ROLE_UPPER_LEG_L),
         up = v3_sub(joint_at(body, head), hips);
    for (int32_t i = self->back.count - 1; i >= 0; i--)
        if (v3_distance(joint_at(body, self->back.joints[i]), hips) > 0.2f * self->leg_length)
            up = v3_sub(joint_at(body, self->back.joints[i]), hips);
    quat carried = align(pair_span(body, self->roles, FLINCH_ROLE_UPPER_LEG_L),
                         snap_to_joint(body, pelvis, v3_unit_or(up, UP)), LEFT, UP);
    for (int32_t j = 0; j < body->joint_count; j++)
        self->to_reference[j] = carried;
    int32_t chest = refer_chain(self, &self->back, pelvis, above_back, UP);
    int32_t neck = refer_chain(self, &self->neck, chest, head, v3(0, 1, 0.2f));
    refer(self, head, align(guess_axis(self, head, neck, UP), guess_axis(self, head, neck, LEFT), UP, LEFT));
    for (int32_t s = 0; s < 2; s++)
        refer(self, self->sides[s].arm.top, self->to_reference[chest]);
}

static vec3 bone_in_reference(const humanoid *self, int32_t from, int32_t to) {
    return quat_rotate(self->to_reference[from], bone_at_rest(self->body, from, to));
}

static void refer_posed_foot(humanoid *self, const humanoid_side *side, const habits *seen) {
    if (side->toe == FLINCH_NONE)
        return;
    int32_t foot = side->leg.end;
    vec3 bone = bone_at_rest(self->body, foot, side->toe);
    float drop = seen->stands ? (seen->ankle_level - seen->toe_level) / v3_length(bone) : 0.45f;
    drop = clamp_f(drop, -0.85f, 0.85f);
    refer(self, foot,
          align(bone, guess_axis(self, foot, side->leg.lower, LEFT), v3(0, -drop, sqrtf(1 - drop * drop)),
                LEFT));
    /* In mid-stride the toes are bent, and most of the time they are not. */
    quat undo = quat_inverse(self->to_reference[foot]);
    refer(self, side->toe,
          align(flinch_usual_direction(self, side->toe, foot, quat_rotate(undo, FORWARD)),
                flinch_usual_direction(self, side->toe, foot, quat_rotate(undo, LEFT)), FORWARD, LEFT));
}

/* The rest says nothing of how it stands, so the bones and the way that its clips bend them must. */
static void refer_posed(humanoid *self, const habits *seen, const humanoid *character) {
    refer_posed_trunk(self);
    for (int32_t s = 0; s < 2; s++) {
        const humanoid_limb *arm = &self->sides[s].arm, *other = &character->sides[s].arm;
        if (arm->top != arm->upper && other->top != other->upper)
            refer(self, arm->top,
                  swing(self->to_reference[arm->top], bone_at_rest(self->body, arm->top, arm->upper),
                        bone_in_reference(character, other->top, other->upper)));
        refer_side(self, s, seen->elbows[s].bend > 0 ? &seen->elbows[s] : NULL,
                   seen->knees[s].bend > 0 ? &seen->knees[s] : NULL);
        refer_posed_foot(self, &self->sides[s], seen);
    }
}

static bool mirror_each_other(const humanoid *self, const humanoid_limb *left, const humanoid_limb *right) {
    const survey *body = self->body;
    vec3 across = v3_unit_or(pair_span(body, self->roles, FLINCH_ROLE_UPPER_LEG_L), LEFT);
    const int32_t ends[2][3] = {{left->upper, left->lower, limb_end(left)},
                                {right->upper, right->lower, limb_end(right)}};
    for (int i = 0; i < 2; i++) {
        vec3 a = v3_unit_or(bone_at_rest(body, ends[0][i], ends[0][i + 1]), across);
        vec3 b = v3_unit_or(bone_at_rest(body, ends[1][i], ends[1][i + 1]), v3_scale(across, -1));
        if (v3_dot(v3_along(a, across, -2 * v3_dot(a, across)), b) < MIRRORED_COSINE)
            return false;
    }
    return true;
}

static bool is_neutral(const humanoid *self, vec3 up) {
    const humanoid_side *left = &self->sides[0], *right = &self->sides[1];
    vec3 leg = bone_at_rest(self->body, left->leg.upper, limb_end(&left->leg));
    return v3_dot(trunk_direction(self->body, self->roles), up) > 0.95f &&
           v3_dot(v3_unit_or(leg, up), up) < -0.9f && mirror_each_other(self, &left->arm, &right->arm) &&
           mirror_each_other(self, &left->leg, &right->leg);
}

static float ankle_level_at_rest(const humanoid *self) {
    vec3 ankles = v3_lerp(joint_at(self->body, limb_end(&self->sides[0].leg)),
                          joint_at(self->body, limb_end(&self->sides[1].leg)), 0.5f);
    return quat_rotate(self->to_body, ankles).y;
}

static vec3 under_hips(const humanoid *self) {
    return v3_flatten(
        quat_rotate(self->to_body, pair_middle(self->body, self->roles, FLINCH_ROLE_UPPER_LEG_L)), UP);
}

void flinch_humanoid_measure_character(humanoid *self, vec3 forward) {
    self->to_body = align(UP, forward, UP, FORWARD);
    self->rests_neutral = true;
    refer_neutral(self, self->to_body, true);
    self->ankle_level = ankle_level_at_rest(self);
    self->floor = self->body->sample_count ? self->body->floor : max_f(self->body->floor, 0);
    self->floor = min_f(self->floor, self->ankle_level);
    self->origin = under_hips(self);
    if (is_neutral(self, UP))
        return;
    /* It was saved in mid-stride, so its own clips say how its feet stand. */
    habits seen = flinch_habits_watch(self);
    for (int32_t s = 0; s < 2 && seen.stands; s++)
        refer_posed_foot(self, &self->sides[s], &seen);
    self->ankle_level = seen.stands ? min_f(seen.ankle_level, self->ankle_level) : self->ankle_level;
    self->floor = min_f(self->floor, self->ankle_level);
}

/* Tells a file with another axis up from a Y-up one that was saved lying straight: its clips stand on that
 * axis's floor. So may a corpse's feet, so unless its rest is neutral they must also go well under y = 0. */
static bool stands_sideways(humanoid *self) {
    if (flinch_clips_stand_along(self, UP))
        return false;
    habits seen = flinch_habits_watch(self);
    return seen.stands && fabsf(seen.ankle_level) < HIGHEST_ANKLE * self->leg_length &&
           (self->rests_neutral || seen.lowest_ankle < -2 * USUAL_ANKLE * self->leg_length);
}

void flinch_humanoid_measure_source(humanoid *self, const humanoid *character) {
    vec3 up = nearest_axis(trunk_direction(self->body, self->roles));
    vec3 left = v3_unit_or(pair_span(self->body, self->roles, FLINCH_ROLE_UPPER_LEG_L), LEFT);
    self->rests_neutral = is_neutral(self, up);
    if (!self->rests_neutral || v3_dot(left, nearest_axis(left)) > 0.98f)
        left = nearest_axis(left);
    quat facing = align(up, left, UP, LEFT);
    self->to_body = facing;
    if (up.y <= 0 && !stands_sideways(self)) {
        self->to_body = quat_identity();
        self->rests_neutral = false;
    }

    habits seen = flinch_habits_watch(self);
    float leg = self->leg_length, ankle = ankle_level_at_rest(self);
    bool on_floor = self->rests_neutral && ankle > 0 && ankle < HIGHEST_ANKLE * leg;
    if (self->rests_neutral)
        refer_neutral(self, facing, on_floor);
    else
        refer_posed(self, &seen, character);
    self->ankle_level = on_floor ? ankle : seen.stands ? seen.ankle_level : USUAL_ANKLE * leg;
    bool floor_at_zero = on_floor || (self->ankle_level > 0 && self->ankle_level < 2 * USUAL_ANKLE * leg);
    self->floor = floor_at_zero ? 0 : self->ankle_level - USUAL_ANKLE * leg;
    self->origin = on_floor ? under_hips(self) : v3(0, 0, 0);
}
