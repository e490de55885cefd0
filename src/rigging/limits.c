/* Joint limits: anatomy's for a humanoid, cones for the rest, each widened to hold the model's ordinary
 * poses. */
#include "rigging/bodies.h"
#include "rigging/words.h"

/* How many poses of the model's clips are read, for hinge axes and for ordinary ranges each. */
#define POSES_READ 64
#define MARGIN radians(4)
#define WIDEST_SWING radians(135)

/* A cone's angles, in degrees. Its middle is turned from the neutral pose by `flex` about Z, and by `spread`
 * about Y on the left side. */
typedef struct cone {
    float flex, spread, swing_y, swing_z, twist;
} cone;

/* Neutral is upright with the arms out. Z is the axis about which the part, or the joint below it, bends. */
static const cone cones[FLINCH_ROLE_COUNT] = {
    [FLINCH_ROLE_PELVIS] = {0, 0, 45, 45, 45}, [FLINCH_ROLE_SPINE] = {10, 0, 22, 32, 20},
    [FLINCH_ROLE_CHEST] = {6, 0, 20, 28, 25},  [FLINCH_ROLE_NECK] = {3, 0, 20, 25, 25},
    [FLINCH_ROLE_HEAD] = {4, 0, 35, 45, 55},   [FLINCH_ROLE_UPPER_ARM_L] = {35, -20, 100, 100, 85},
    [FLINCH_ROLE_HAND_L] = {0, 0, 55, 40, 70}, [FLINCH_ROLE_UPPER_LEG_L] = {-42, -12, 42, 78, 35},
    [FLINCH_ROLE_FOOT_L] = {8, 0, 22, 38, 20}};
static const cone any_cone = {0, 0, 35, 35, 15};
static const cone trunk_cone = {0, 0, 16, 16, 10};

typedef struct body_rotations {
    quat of[FLINCH_MAX_BODIES];
} body_rotations;

typedef struct limit_plan {
    const body_plan *plan;
    vec3 forward, left;
    vec3 hinges[FLINCH_MAX_BODIES]; /* of knees and elbows; positive turns bend them */
} limit_plan;

static bool is_hinge(const body_plan *plan, int32_t b) {
    int32_t role = left_role(plan->roles[b]), parent = plan->rig->bodies[b].shape.parent;
    return (role == FLINCH_ROLE_LOWER_ARM_L || role == FLINCH_ROLE_LOWER_LEG_L) && parent != FLINCH_NONE;
}

static quat frame_of(vec3 x, vec3 z) {
    z = v3_unit_or(v3_flatten(z, x), v3_perpendicular(x));
    return quat_from_axes(x, v3_cross(z, x), z);
}

/* The posed body's rotation in its parent's frame. */
static quat posed_rotation(const body_plan *plan, int32_t b) {
    const rig_body *bodies = plan->rig->bodies;
    return quat_mul(quat_inverse(flinch_survey_turn(plan->body, bodies[bodies[b].shape.parent].joint)),
                    flinch_survey_turn(plan->body, bodies[b].joint));
}

static vec3 upper_direction(const body_plan *plan, int32_t b) {
    return v3_unit_or(plan->rig->bodies[b].shape.anchor, UP);
}

/* Elbows bend forward and knees back, unless the rest pose is clearly bent another way. */
static vec3 rest_hinge(const limit_plan *limits, int32_t b) {
    vec3 upper = upper_direction(limits->plan, b), bent = v3_cross(upper, body_direction(limits->plan, b));
    bool knee = left_role(limits->plan->roles[b]) == FLINCH_ROLE_LOWER_LEG_L;
    vec3 usual = v3_cross(upper, v3_scale(limits->forward, knee ? -1.0f : 1.0f));
    return v3_unit_or(v3_length(bent) > 0.42f ? bent : usual, v3_scale(limits->left, -1));
}

/* The axis about which the posed limb is bent, times a weight from 0 when straight to 1 at a right angle. */
static vec3 posed_bend(const body_plan *plan, int32_t b) {
    vec3 upper = upper_direction(plan, b),
         lower = quat_rotate(posed_rotation(plan, b), body_direction(plan, b));
    return v3_scale(v3_cross(upper, lower), 1 - v3_dot(upper, lower));
}

/* The model's clips know best, and their deep bends most of all. */
static void find_hinges(limit_plan *limits) {
    const body_plan *plan = limits->plan;
    const flinch_model *model = plan->body->model;
    for (int32_t i = 0; i < POSES_READ && model->clip_count && plan->rig->info.humanoid; i++) {
        const flinch_clip *clip = model->clips[(int64_t)i * model->clip_count / POSES_READ];
        flinch_survey_pose(plan->body, clip, flinch_clip_duration(clip) * (float)(i * 5 % 16) / 16);
        for (int32_t b = 0; b < plan->rig->info.body_count; b++)
            if (is_hinge(plan, b))
                limits->hinges[b] = v3_add(limits->hinges[b], posed_bend(plan, b));
    }
    for (int32_t b = 0; b < plan->rig->info.body_count; b++)
        if (is_hinge(plan, b))
            limits->hinges[b] = v3_length(limits->hinges[b]) > 0.05f * POSES_READ
                                    ? v3_unit_or(limits->hinges[b], UP)
                                    : rest_hinge(limits, b);
}

static flinch_limit hinge_limit(const limit_plan *limits, int32_t b) {
    vec3 axis = limits->hinges[b], upper = upper_direction(limits->plan, b);
    vec3 lower = v3_unit_or(v3_flatten(body_direction(limits->plan, b), axis), upper);
    float bent = atan2_f(v3_dot(v3_cross(upper, lower), axis), v3_dot(upper, lower));
    quat frame = frame_of(lower, axis);
    return (flinch_limit){.kind = FLINCH_LIMIT_HINGE,
                          .parent_frame = frame,
                          .child_frame = frame,
                          .min = max_f(min_f(-bent, 0) - radians(1), -PI_F),
                          .max = clamp_f(radians(145) - bent, MARGIN, PI_F)};
}

static flinch_limit cone_limit(const cone *range, quat neutral, quat child, float side) {
    quat middle = quat_exp(v3(0, side * radians(range->spread), radians(range->flex)));
    return (flinch_limit){.kind = FLINCH_LIMIT_CONE,
                          .parent_frame = quat_unit(quat_mul(neutral, middle)),
                          .child_frame = child,
                          .min = -radians(range->twist),
                          .max = radians(range->twist),
                          .swing_y = radians(range->swing_y),
                          .swing_z = radians(range->swing_z)};
}

/* The hinge of a limb's middle joint, or `otherwise` if the profile has removed it. */
static vec3 limb_hinge(const limit_plan *limits, int32_t lower_role, vec3 otherwise) {
    int32_t b = limits->plan->rig->role_bodies[lower_role];
    return b != FLINCH_NONE && is_hinge(limits->plan, b) ? limits->hinges[b] : otherwise;
}

/* A body between the legs is part of a trunk, as is one at least as thick as it is long, with more below it.
 */
static flinch_limit creature_limit(const limit_plan *limits, int32_t b) {
    const body_plan *plan = limits->plan;
    float length = v3_length(plan->bones[b]);
    bool trunk = length > 0 && length < 1.5f * plan->rig->bodies[b].shape.radius;
    for (int32_t i = 0; i < plan->rig->chain_count; i++)
        trunk |= plan->rig->chains[i].kind == FLINCH_LIMB_LEG && plan->rig->bodies[b].chain < 0 &&
                 !plan->rig->info.humanoid;
    quat frame = frame_of(body_direction(plan, b), limits->left);
    return cone_limit(trunk ? &trunk_cone : &any_cone, frame, frame, 1);
}

static flinch_limit derive_limit(const limit_plan *limits, int32_t b) {
    const body_plan *plan = limits->plan;
    int32_t role = plan->roles[b], part = left_role(role);
    if (is_hinge(plan, b))
        return hinge_limit(limits, b);
    if (role == FLINCH_NONE || cones[part].twist == 0)
        return creature_limit(limits, b);
    float side = part == role ? 1.0f : -1.0f;
    vec3 bone = body_direction(plan, b), out = v3_scale(limits->left, side);
    quat neutral = frame_of(UP, limits->left), child = neutral;
    if (part == FLINCH_ROLE_UPPER_ARM_L) {
        neutral = frame_of(out, v3_cross(out, limits->forward));
        child = frame_of(bone, limb_hinge(limits, role + 1, v3_cross(bone, limits->forward)));
    } else if (part == FLINCH_ROLE_UPPER_LEG_L) {
        /* A knee that bends backward, like a bird's, does not turn the thigh round. */
        vec3 hinge = limb_hinge(limits, role + 1, limits->left);
        neutral = frame_of(v3_scale(UP, -1), limits->left);
        child = frame_of(bone, v3_dot(hinge, limits->left) > 0.5f ? hinge : limits->left);
    } else if (part == FLINCH_ROLE_HAND_L) {
        neutral = child = frame_of(bone, limb_hinge(limits, role - 1, UP));
    } else if (part == FLINCH_ROLE_FOOT_L) {
        neutral = child = frame_of(limits->forward, limits->left);
    }
    return cone_limit(&cones[part], neutral, child, side);
}

/* The rotation that the limit bounds. */
static quat in_limit(const flinch_limit *limit, quat rotation) {
    quat q = quat_mul(quat_inverse(limit->parent_frame), quat_mul(rotation, limit->child_frame));
    return q.w < 0 ? quat_negate(q) : q;
}

static void widen(flinch_limit *limit, quat rotation) {
    quat q = in_limit(limit, rotation);
    if (limit->kind == FLINCH_LIMIT_HINGE) {
        float angle = 2 * atan2_f(q.z, q.w);
        limit->min = min_f(limit->min, max_f(angle, limit->min - radians(10)));
        limit->max = max_f(limit->max, angle);
        return;
    }
    float twist = 2 * atan2_f(q.x, q.w);
    limit->min = max_f(min_f(limit->min, twist - MARGIN), -PI_F);
    limit->max = min_f(max_f(limit->max, twist + MARGIN), PI_F);
    /* Each axis grows by its own part in the overshoot, until the ellipse holds the swing. */
    vec3 swing = quat_log(quat_mul(q, quat_about(v3(1, 0, 0), -twist)));
    for (int round = 0; round < 64; round++) {
        float y = swing.y / (limit->swing_y - MARGIN), z = swing.z / (limit->swing_z - MARGIN);
        if (y * y + z * z <= 1)
            break;
        float widest = max_f(WIDEST_SWING, min_f(v3_length(swing) + MARGIN, PI_F));
        limit->swing_y =
            max_f(limit->swing_y, min_f(limit->swing_y * (1 + 0.05f * y * y / (y * y + z * z)), widest));
        limit->swing_z =
            max_f(limit->swing_z, min_f(limit->swing_z * (1 + 0.05f * z * z / (y * y + z * z)), widest));
    }
}

static bool is_ordinary(const flinch_clip *clip) {
    words name = flinch_words_read(flinch_clip_name(clip));
    return flinch_words_have(&name, "idle walk walking trot ") &&
           !flinch_words_have(&name, "sit lie lay jump crouch swim ");
}

/* The rest pose, then poses of the ordinary clips: each body's rotation in its parent's frame. */
static int32_t read_ordinary_poses(const body_plan *plan, body_rotations *poses) {
    const flinch_model *model = plan->body->model;
    const int32_t per_clip = 8;
    int32_t count = 1;
    for (int32_t b = 0; b < plan->rig->info.body_count; b++)
        poses[0].of[b] = quat_identity();
    for (int32_t c = 0; c < model->clip_count && count + per_clip <= POSES_READ; c++) {
        bool ordinary = is_ordinary(model->clips[c]);
        for (int32_t i = 0; ordinary && i < per_clip; i++, count++) {
            flinch_survey_pose(plan->body, model->clips[c],
                               flinch_clip_duration(model->clips[c]) * (float)i / (float)per_clip);
            for (int32_t b = 0; b < plan->rig->info.body_count; b++)
                poses[count].of[b] = b ? posed_rotation(plan, b) : quat_identity();
        }
    }
    return count;
}

/* A creature's joint that bends only one way gets its cone's middle there. */
static void center(flinch_limit *limit, const body_rotations *poses, int32_t count, int32_t b) {
    vec3 low = v3(0, 0, 0), high = low;
    for (int32_t i = 0; i < count; i++) {
        vec3 bone = quat_rotate(in_limit(limit, poses[i].of[b]), v3(1, 0, 0));
        vec3 swing = quat_log(quat_between(v3(1, 0, 0), bone));
        low = v3_min(low, swing);
        high = v3_max(high, swing);
    }
    limit->parent_frame = quat_unit(quat_mul(limit->parent_frame, quat_exp(v3_lerp(low, high, 0.5f))));
}

/* One that is unit already keeps its bits. */
static quat made_unit(quat q) {
    return fabsf(quat_dot(q, q) - 1) > 1e-5f ? quat_unit(q) : q;
}

/* Angles with no frames are about the bone. About model space's axes, a knee would bend sideways. */
static flinch_limit authored_limit(flinch_limit given, const flinch_limit *derived) {
    bool framed = has_frames(&given);
    given.parent_frame = framed ? made_unit(given.parent_frame) : derived->parent_frame;
    given.child_frame = framed ? made_unit(given.child_frame) : derived->child_frame;
    if (framed && !has_frames(&given)) /* the rig's own profile must still have them */
        given.parent_frame.w = -1;
    return given;
}

flinch_status flinch_bodies_limit(body_plan *plan, flinch_error *error) {
    flinch_rig *rig = plan->rig;
    body_rotations *poses = ARENA_NEW(plan->body->scratch, body_rotations, POSES_READ);
    TRY(check_arena(plan->body->scratch, error));
    int32_t pose_count = read_ordinary_poses(plan, poses);
    limit_plan limits = {.plan = plan, .forward = rig->info.forward, .left = v3_cross(UP, rig->info.forward)};
    find_hinges(&limits);
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        flinch_limit *limit = &rig->bodies[b].shape.limit;
        *limit = derive_limit(&limits, b);
        if (plan->roles[b] == FLINCH_NONE)
            center(limit, poses, pose_count, b);
        for (int32_t i = 0; i < pose_count; i++)
            widen(limit, poses[i].of[b]);
        if (plan->given[b] && plan->given[b]->has_limit)
            *limit = authored_limit(plan->given[b]->limit, limit);
    }
    return FLINCH_OK;
}
