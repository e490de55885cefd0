/* Two-bone IK for the game, on a local pose. Unlike ik.c, which eases a behaviour's limb toward straight, it
 * lands exactly on any target in reach. */
#include "flinch/ik.h"

#include "base/error.h"
#include "ragdoll/body_pose.h"

#define NEARLY_STRAIGHT 0.02f /* the sine of a bend */

static int32_t parent_of(const flinch_skeleton_def *skeleton, int32_t joint) {
    return joint >= 0 && joint < skeleton->joint_count ? skeleton->parents[joint] : FLINCH_NONE;
}

flinch_ik_def flinch_default_ik_def(const flinch_rig *rig, int32_t end) {
    flinch_ik_def def = {
        .upper = FLINCH_NONE, .lower = FLINCH_NONE, .end = end, .rotation = quat_identity(), .weight = 1};
    if (!rig)
        return def;
    def.skeleton = rig->info.skeleton;
    def.lower = parent_of(flinch_skeleton_data(def.skeleton), end);
    def.upper = parent_of(flinch_skeleton_data(def.skeleton), def.lower);
    for (const rig_limb *limb = rig->limbs; limb < rig->limbs + rig->limb_count; limb++)
        if (limb->end >= 0 && rig->bodies[limb->end].joint == end) {
            const mat3x4 *to_joint = &rig->bodies[limb->lower].joint_to_body;
            def.upper = rig->bodies[limb->upper].joint;
            def.lower = rig->bodies[limb->lower].joint;
            def.hinge = v3_scale(v3_unit_or(mat_vector(to_joint, limb->bend_axis), v3(0, 0, 0)),
                                 copysignf(1, mat_determinant(to_joint)));
        }
    return def;
}

static bool hangs_below(const flinch_skeleton_def *skeleton, int32_t joint, int32_t above) {
    for (joint = parent_of(skeleton, joint); joint > above;)
        joint = parent_of(skeleton, joint);
    return above >= 0 && joint == above;
}

static flinch_status check(const flinch_ik_def *def, const flinch_transform *locals, int32_t count,
                           flinch_error *error) {
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(def->skeleton);
    if (!skeleton || !locals || count != skeleton->joint_count)
        return FAIL(error, FLINCH_BAD_ARGUMENT,
                    "IK needs a skeleton, and a transform for each of its joints");
    if (!hangs_below(skeleton, def->end, def->lower) || !hangs_below(skeleton, def->lower, def->upper))
        return FAIL(error, FLINCH_UNKNOWN_JOINT,
                    "joints %d, %d and %d are no limb: each must hang from the one before", def->upper,
                    def->lower, def->end);
    bool finite = v3_finite(def->hinge) && isfinite(v3_dot(def->target, def->target)) &&
                  isfinite(def->weight) && (!def->has_pole || isfinite(v3_dot(def->pole, def->pole))) &&
                  (!def->has_rotation || quat_finite(def->rotation));
    if (!finite)
        return FAIL(error, FLINCH_NOT_FINITE,
                    "the IK's target, pole, hinge, rotation or weight is not finite");
    for (int32_t joint = def->end; joint >= 0; joint = skeleton->parents[joint])
        if (!v3_finite(locals[joint].translation) || !quat_finite(locals[joint].rotation) ||
            !v3_finite(locals[joint].scale))
            return FAIL(error, FLINCH_NOT_FINITE, "the transform of joint \"%.100s\" is not finite",
                        skeleton->names[joint]);
    if (def->weight < 0 || def->weight > 1)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "the IK's weight is %g; it must be from 0 to 1",
                    (double)def->weight);
    return FLINCH_OK;
}

typedef struct posed {
    const flinch_skeleton *skeleton;
    flinch_transform *locals;
} posed;

static mat3x4 matrix_of(const posed *pose, int32_t joint) {
    const int32_t *parents = flinch_skeleton_data(pose->skeleton)->parents;
    mat3x4 chain = mat_identity(), base = flinch_skeleton_base(pose->skeleton);
    for (; joint != FLINCH_NONE; joint = parents[joint]) {
        flinch_transform local = pose->locals[joint];
        local.rotation = quat_unit(local.rotation);
        mat3x4 matrix = mat_from_transform(&local);
        chain = mat_mul(&matrix, &chain);
    }
    return mat_mul(&base, &chain);
}

static vec3 place_of(const posed *pose, int32_t joint) {
    mat3x4 matrix = matrix_of(pose, joint);
    return mat_origin(&matrix);
}

static quat rotation_of(const posed *pose, int32_t joint) {
    mat3x4 matrix = matrix_of(pose, joint);
    return mat_rotation(&matrix);
}

/* Turns the joint about itself by a rotation in model space. */
static void turn_joint(const posed *pose, int32_t joint, quat turn) {
    mat3x4 above = matrix_of(pose, flinch_skeleton_data(pose->skeleton)->parents[joint]);
    mat3x4 back = mat_inverse(&above);
    vec3 axis = v3(turn.x, turn.y, turn.z);
    axis = v3_scale(v3_unit_or(mat_vector(&back, axis), v3(0, 0, 0)),
                    copysignf(v3_length(axis), mat_determinant(&above)));
    quat *own = &pose->locals[joint].rotation;
    *own = quat_unit(quat_mul(quat_unit(quat_of(axis.x, axis.y, axis.z, turn.w)), *own));
}

/* The turn about a unit axis that takes one direction across it to another. */
static quat turn_about(vec3 axis, vec3 from, vec3 to) {
    from = v3_unit_or(v3_flatten(from, axis), v3(0, 0, 0));
    to = v3_unit_or(v3_flatten(to, axis), v3(0, 0, 0));
    if (v3_dot(from, from) == 0 || v3_dot(to, to) == 0)
        return quat_identity();
    float cosine = v3_dot(from, to), sine = v3_dot(v3_cross(from, to), axis);
    /* Two forms of the half angle, each exact where the other is not. */
    float along = cosine > 0 ? sine : 1 - cosine;
    return quat_unit(quat_of(axis.x * along, axis.y * along, axis.z * along, cosine > 0 ? 1 + cosine : sine));
}

static vec3 find_hinge(const flinch_ik_def *def, const posed *pose, vec3 upper, vec3 lower) {
    mat3x4 joint = matrix_of(pose, def->lower);
    vec3 along = v3_unit_or(upper, MODEL_UP), bent = v3_cross(along, v3_unit_or(lower, along));
    if (v3_dot(def->hinge, def->hinge) > 0)
        return v3_scale(v3_unit_or(mat_vector(&joint, def->hinge), v3_perpendicular(along)),
                        copysignf(1, mat_determinant(&joint)));
    if (v3_length(bent) < NEARLY_STRAIGHT && def->has_pole)
        bent = v3_cross(v3_sub(def->pole, mat_origin(&joint)), along);
    return v3_unit_or(bent, v3_perpendicular(along));
}

/* Turns the middle joint until the limb spans `distance`, or as near as it can. Returns its hinge. */
static vec3 bend(const flinch_ik_def *def, const posed *pose, float distance) {
    vec3 middle = place_of(pose, def->lower);
    vec3 upper = v3_sub(middle, place_of(pose, def->upper)), lower = v3_sub(place_of(pose, def->end), middle);
    vec3 hinge = find_hinge(def, pose, upper, lower);
    /* Only the parts across the hinge change the span as it turns. */
    vec3 upper_across = v3_flatten(upper, hinge), lower_across = v3_flatten(lower, hinge);
    float a = v3_length(upper_across), b = v3_length(lower_across),
          along = v3_dot(v3_add(upper, lower), hinge);
    if (a * b < 1e-18f)
        return hinge;
    float cosine = clamp_f((distance * distance - along * along - a * a - b * b) / (2 * a * b), -1, 1);
    vec3 wanted =
        v3_along(v3_scale(upper_across, cosine), v3_cross(hinge, upper_across), sqrtf(1 - cosine * cosine));
    turn_joint(pose, def->lower, turn_about(hinge, lower_across, wanted));
    return hinge;
}

static void solve(const flinch_ik_def *def, const posed *pose) {
    quat end = def->has_rotation ? quat_unit(def->rotation) : rotation_of(pose, def->end);
    vec3 root = place_of(pose, def->upper), wanted = v3_sub(def->target, root);
    vec3 hinge = bend(def, pose, v3_length(wanted));
    vec3 span = v3_unit_or(v3_sub(place_of(pose, def->end), root), MODEL_UP), way = v3_unit_or(wanted, span);
    quat swing = quat_between(span, way);
    if (def->has_pole) /* by the hinge, since the elbow of a straight arm points nowhere */
        swing = quat_mul(turn_about(way, v3_cross(way, quat_rotate(swing, hinge)), v3_sub(def->pole, root)),
                         swing);
    turn_joint(pose, def->upper, swing);
    turn_joint(pose, def->end, quat_mul(end, quat_inverse(rotation_of(pose, def->end))));
}

flinch_status flinch_ik_solve(const flinch_ik_def *def, flinch_transform *locals, int32_t count,
                              flinch_error *error) {
    const flinch_ik_def defaults = flinch_default_ik_def(NULL, FLINCH_NONE);
    def = def ? def : &defaults;
    TRY(check(def, locals, count, error));
    if (def->weight == 0)
        return FLINCH_OK;
    const int32_t joints[] = {def->upper, def->lower, def->end};
    const quat before[] = {locals[def->upper].rotation, locals[def->lower].rotation,
                           locals[def->end].rotation};
    solve(def, &(posed){def->skeleton, locals});
    for (int32_t i = 0; i < 3 && def->weight < 1; i++)
        locals[joints[i]].rotation =
            quat_nlerp(quat_unit(before[i]), locals[joints[i]].rotation, def->weight);
    return FLINCH_OK;
}
