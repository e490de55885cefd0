/* Finding a humanoid's parts in its skeleton, and measuring them. */
#include "motion/proportions.h"

#define TALL_REFERENCE 1.9f /* metres: the tallest that a realistic person is on the reference legs */

typedef struct survey {
    const motion_def *def;
    const int32_t *parents;
    int32_t joint_count;
    proportions *body;
    int8_t *joint_parts; /* until the last step, only of the parts' own joints */
} survey;

static bool hangs_from(const survey *s, int32_t joint, int32_t ancestor) {
    while (joint > ancestor)
        joint = s->parents[joint];
    return joint == ancestor;
}

static int32_t add_point(const survey *s, vec3 rest, int32_t parent) {
    body_part *part = &s->body->parts[s->body->part_count];
    part->joint = FLINCH_NONE;
    part->parent = parent;
    part->rest = rest;
    return s->body->part_count++;
}

/* A joint that is given two roles moves with the first. */
static int32_t add_joint(const survey *s, int32_t joint, int32_t parent) {
    int32_t index = add_point(s, joint_rest(s->def, s->body, joint), parent);
    if (s->joint_parts[joint] == FLINCH_NONE) {
        s->body->parts[index].joint = joint;
        s->joint_parts[joint] = (int8_t)index;
    }
    return index;
}

static void add_spine(const survey *s) {
    const int32_t *roles = s->def->role_joints;
    proportions *body = s->body;
    int32_t chain[MAX_SPINE] = {roles[FLINCH_ROLE_HEAD]}, count = 1;
    for (int32_t joint = s->parents[chain[0]];
         joint != FLINCH_NONE && count < MAX_SPINE && !hangs_from(s, roles[FLINCH_ROLE_PELVIS], joint);
         joint = s->parents[joint])
        chain[count++] = joint;
    body->head = add_joint(s, roles[FLINCH_ROLE_PELVIS], FLINCH_NONE);
    while (count--) {
        int32_t joint = chain[count];
        body->head = add_joint(s, joint, body->head);
        bool under_neck = count > 0 && joint != roles[FLINCH_ROLE_NECK];
        if (under_neck && hangs_from(s, roles[FLINCH_ROLE_UPPER_ARM_L], joint))
            body->chest = body->head;
    }
    for (int32_t i = 0; i <= body->head; i++) {
        body->parts[i].chest_share = i < body->chest ? (float)i / (float)body->chest : 1;
        body->parts[i].head_share = (float)max_i(i - body->chest, 0) / (float)(body->head - body->chest);
    }
}

/* The child that is furthest from a joint along a direction, if any is more than `least` from it. */
static int32_t child_toward(const survey *s, int32_t joint, vec3 direction, float least) {
    int32_t best = FLINCH_NONE;
    for (int32_t child = joint + 1; joint != FLINCH_NONE && child < s->joint_count; child++) {
        if (s->parents[child] != joint || s->joint_parts[child] != FLINCH_NONE)
            continue;
        vec3 offset = v3_sub(joint_rest(s->def, s->body, child), joint_rest(s->def, s->body, joint));
        if (v3_dot(offset, direction) > least) {
            least = v3_dot(offset, direction);
            best = child;
        }
    }
    return best;
}

/* With no hand or foot, the limb ends at the furthest joint that hangs from it, or carries on as far again.
 */
static int32_t add_missing_end(const survey *s, const body_limb *limb, bool is_leg) {
    const body_part *lower = &s->body->parts[limb->lower];
    vec3 bone = v3_sub(lower->rest, s->body->parts[limb->upper].rest), end = v3_add(lower->rest, bone);
    if (is_leg && lower->rest.y > 0.3f * v3_length(bone))
        end = v3(lower->rest.x, 0.15f * lower->rest.y, lower->rest.z);
    float furthest = 0.6f * v3_length(bone);
    for (int32_t joint = lower->joint + 1; lower->joint != FLINCH_NONE && joint < s->joint_count; joint++) {
        vec3 at = joint_rest(s->def, s->body, joint);
        bool counts = is_leg ? s->parents[joint] == lower->joint : hangs_from(s, joint, lower->joint);
        if (counts && v3_distance(at, lower->rest) > furthest) {
            furthest = v3_distance(at, lower->rest);
            end = at;
        }
    }
    return add_point(s, end, limb->lower);
}

/* `points` is the way that a human's knee or elbow points. A limb that is clearly bent shows its own. */
static void measure_bones(const proportions *body, body_limb *limb, vec3 points) {
    vec3 upper = v3_sub(body->parts[limb->lower].rest, body->parts[limb->upper].rest);
    vec3 lower = v3_sub(body->parts[limb->end].rest, body->parts[limb->lower].rest);
    limb->upper_length = max_f(v3_length(upper), 1e-6f);
    limb->lower_length = max_f(v3_length(lower), 1e-6f);
    upper = v3_unit_or(upper, v3(0, -1, 0));
    lower = v3_unit_or(lower, upper);
    vec3 hinge = v3_cross(upper, points), bend = v3_cross(lower, upper);
    if (v3_length(bend) > 0.4f && v3_dot(bend, hinge) >= 0)
        hinge = bend;
    limb->upper_frame = bone_frame(upper, hinge);
    limb->lower_frame = bone_frame(lower, quat_rotate(limb->upper_frame, v3(0, 1, 0)));
}

static void add_bones(const survey *s, body_limb *limb, const int32_t joints[3], int32_t parent,
                      bool is_leg) {
    limb->upper = add_joint(s, joints[0], parent);
    limb->lower = add_joint(s, joints[1], limb->upper);
    limb->end =
        joints[2] == FLINCH_NONE ? add_missing_end(s, limb, is_leg) : add_joint(s, joints[2], limb->lower);
    measure_bones(s->body, limb, v3(0, 0, is_leg ? 1.0f : -1.0f));
}

static void add_arm(const survey *s, body_limb *arm, const int32_t joints[3]) {
    int32_t above = s->parents[joints[0]];
    float shoulder = joint_rest(s->def, s->body, joints[0]).x;
    bool has_clavicle = above != FLINCH_NONE && s->joint_parts[above] == FLINCH_NONE &&
                        !hangs_from(s, s->def->role_joints[FLINCH_ROLE_HEAD], above) &&
                        joint_rest(s->def, s->body, above).x * shoulder > 0;
    arm->extra = has_clavicle ? add_joint(s, above, s->body->chest) : FLINCH_NONE;
    add_bones(s, arm, joints, has_clavicle ? arm->extra : s->body->chest, false);
}

/* The toes are the foot's foremost child. */
static void add_leg(const survey *s, body_limb *leg, const int32_t joints[3]) {
    add_bones(s, leg, joints, 0, true);
    int32_t toes = child_toward(s, joints[2], v3(0, 0, 1), 0.05f * limb_length(leg));
    leg->extra = toes == FLINCH_NONE ? FLINCH_NONE : add_joint(s, toes, leg->end);
}

/* The pitch, within a radian, that lays the longest stretch of the foot on the floor. */
static float sole_pitch(const body_part *foot) {
    float best = 0, longest = 0;
    for (int32_t degrees = -56; degrees <= 56; degrees += 2) {
        float pitch = radians((float)degrees);
        vec3 ahead = hull_support(foot, v3(0, -cos_f(pitch + 0.03f), sin_f(pitch + 0.03f)));
        vec3 behind = hull_support(foot, v3(0, -cos_f(pitch - 0.03f), sin_f(pitch - 0.03f)));
        float length = v3_length(v3(0, ahead.y - behind.y, ahead.z - behind.z));
        best = length > longest ? atan2_f(ahead.y - behind.y, ahead.z - behind.z) : best;
        longest = max_f(longest, length);
    }
    return best;
}

/* Feet are taken to be flat at rest, unless the rest pose is caught in mid-stride. */
static void measure_foot(const proportions *body, body_limb *leg) {
    const body_part *foot = &body->parts[leg->end];
    float step = body->parts[body->legs[LEFT].end].rest.y - body->parts[body->legs[RIGHT].end].rest.y;
    leg->level = fabsf(step) > 0.05f * limb_length(leg) ? sole_pitch(foot) : 0;
    quat tilt = quat_about(v3(-1, 0, 0), leg->level);
    vec3 down = quat_rotate(tilt, v3(0, -1, 0));
    leg->sole = hull_extent(foot, down);
    leg->ball = hull_support(foot, quat_rotate(tilt, v3(0, -1, 0.6f)));
    if (leg->extra != FLINCH_NONE) {
        const body_part *toes = &body->parts[leg->extra];
        leg->ball = v3_sub(toes->rest, foot->rest);
        leg->sole = max_f(leg->sole, hull_extent(toes, down) + v3_dot(leg->ball, down));
    }
    leg->heel = hull_support(foot, quat_rotate(tilt, v3(0, -1, -0.2f)));
    float hip = fabsf(body->parts[leg->upper].rest.x), inner = hull_extent(foot, v3(-leg->outward, 0, 0));
    leg->spread = max_f(hip, inner + 0.03f * body->leg_scale) - REFERENCE_HIP * body->leg_scale;
}

/* A hanging arm must clear the belly and the hips. */
static void measure_arm(const proportions *body, body_limb *arm) {
    vec3 shoulder = body->parts[arm->upper].rest, out = v3(arm->outward, 0, 0);
    vec3 palm = v3_scale(quat_rotate(arm->lower_frame, v3(0, -1, 0)), arm->outward);
    float thickness = 0.5f * hull_extent(&body->parts[arm->lower], palm), needed = 0;
    for (int32_t i = 0; i <= body->chest; i++)
        for (int32_t p = 0; p < body->parts[i].hull_count; p++) {
            vec3 skin = v3_sub(v3_add(body->parts[i].rest, body->parts[i].hull[p]), shoulder);
            if (-skin.y > 0.7f * arm->upper_length)
                needed = max_f(needed, atan2_f(v3_dot(skin, out) + thickness, -skin.y));
        }
    arm->clearing = quat_about(v3(0, 0, arm->outward), clamp_f(needed - radians(5), 0, radians(35)));
}

/* In a mirrored model the roles of the left are on the right. */
static void add_limbs(const survey *s) {
    const int32_t *roles = s->def->role_joints;
    const int32_t *arms[2] = {roles + FLINCH_ROLE_UPPER_ARM_L, roles + FLINCH_ROLE_UPPER_ARM_R};
    const int32_t *legs[2] = {roles + FLINCH_ROLE_UPPER_LEG_L, roles + FLINCH_ROLE_UPPER_LEG_R};
    int32_t swap = joint_rest(s->def, s->body, legs[LEFT][0]).x < 0;
    for (int32_t side = LEFT; side <= RIGHT; side++) {
        s->body->arms[side].outward = s->body->legs[side].outward = side == LEFT ? 1.0f : -1.0f;
        add_arm(s, &s->body->arms[side], arms[side ^ swap]);
        add_leg(s, &s->body->legs[side], legs[side ^ swap]);
    }
}

static void measure_girths(proportions *body, const body_limb *limb) {
    const int32_t joints[3] = {limb->upper, limb->lower, limb->end};
    for (int32_t i = 0; i < 2; i++) {
        body_part *part = &body->parts[joints[i]];
        vec3 bone = v3_sub(body->parts[joints[i + 1]].rest, part->rest);
        for (int32_t p = 0; p < part->hull_count; p++)
            part->girth =
                max_f(part->girth,
                      v3_distance(part->hull[p], nearest_on_segment(part->hull[p], v3(0, 0, 0), bone)));
    }
}

void flinch_proportions_measure(const motion_def *def, proportions *body, int8_t *joint_parts) {
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(def->skeleton);
    const flinch_mat3x4 *rest = flinch_skeleton_rest_matrices(def->skeleton);
    survey s = {def, skeleton->parents, skeleton->joint_count, body, joint_parts};
    vec3 hips = v3_lerp(mat_origin(&rest[def->role_joints[FLINCH_ROLE_UPPER_LEG_L]]),
                        mat_origin(&rest[def->role_joints[FLINCH_ROLE_UPPER_LEG_R]]), 0.5f);
    body->facing = quat_about(v3(0, 1, 0), atan2_f(def->forward.x, def->forward.z));
    body->origin = v3(hips.x, 0, hips.z);
    body->hips = v3(0, hips.y, 0);

    memset(joint_parts, FLINCH_NONE, (size_t)s.joint_count);
    add_spine(&s);
    add_limbs(&s);
    for (int32_t joint = 0; joint < s.joint_count; joint++)
        if (joint_parts[joint] == FLINCH_NONE && s.parents[joint] != FLINCH_NONE)
            joint_parts[joint] = joint_parts[s.parents[joint]];
    body->leg_scale = min_f(limb_length(&body->legs[LEFT]), limb_length(&body->legs[RIGHT])) / REFERENCE_LEG;

    flinch_proportions_add_hulls(def, body, joint_parts);
    const body_part *head = &body->parts[body->head];
    body->lift_scale =
        max_f(body->leg_scale, (head->rest.y + hull_extent(head, v3(0, 1, 0))) / TALL_REFERENCE);
    for (int32_t side = LEFT; side <= RIGHT; side++) {
        measure_girths(body, &body->legs[side]);
        measure_girths(body, &body->arms[side]);
        measure_foot(body, &body->legs[side]);
        measure_arm(body, &body->arms[side]);
        flinch_proportions_add_fingers(def, body, side);
    }
}
