/* Left for right. Each joint takes the reflection of how its twin has moved from its rest, so the two may
 * have any bone axes. */
#include "base/maths.h"
#include "montage/set.h"
#include "pose/pose.h"

#define LONGEST_NAME 200
#define SAME_PLACE 0.1f /* of a bone's length */

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

/* Whether a word starts here: "Left" in "mixamorigLeftArm", "l" in "hand_l", "L" in "LHipJoint". */
static bool starts_word(const char *name, const char *at) {
    return at == name || is_upper(*at) || (!is_upper(at[-1]) && !is_lower(at[-1]));
}

/* The joint whose name differs from this one's by a word for a side; FLINCH_NONE if there is none. */
static int32_t twin_by_name(const flinch_skeleton *skeleton, const char *name) {
    static const char *const sides[][2] = {
        {"Left", "Right"}, {"left", "right"}, {"LEFT", "RIGHT"}, {"L", "R"}, {"l", "r"}};
    for (const char *at = name; *at && at - name < LONGEST_NAME; at++) {
        if (!strchr("LlRr", *at) || !starts_word(name, at))
            continue;
        for (int32_t i = 0; i < 2 * COUNT_OF(sides); i++) {
            const char *side = sides[i / 2][i % 2];
            size_t length = strlen(side);
            if (strncmp(at, side, length) != 0 || (length == 1 && is_lower(at[1])))
                continue;
            char other[2 * LONGEST_NAME];
            (void)snprintf(other, sizeof other, "%.*s%s%s", (int)(at - name), name, sides[i / 2][!(i % 2)],
                           at + length);
            int32_t twin = flinch_skeleton_find(skeleton, other);
            if (twin != FLINCH_NONE)
                return twin;
        }
    }
    return FLINCH_NONE;
}

static vec3 reflected(vec3 v, vec3 normal) {
    return v3_along(v, normal, -2 * v3_dot(v, normal));
}

static mat3x4 parent_rest(const flinch_skeleton *skeleton, int32_t joint) {
    int32_t parent = flinch_skeleton_data(skeleton)->parents[joint];
    return parent < 0 ? flinch_skeleton_base(skeleton) : flinch_skeleton_rest_matrices(skeleton)[parent];
}

static vec3 bone_of(const flinch_skeleton *skeleton, int32_t joint) {
    mat3x4 parent = parent_rest(skeleton, joint);
    return v3_sub(mat_origin(&flinch_skeleton_rest_matrices(skeleton)[joint]), mat_origin(&parent));
}

/* For a joint that its name gives no twin: the one that lies where its image does, under its parent's twin.
 */
static int32_t twin_by_place(const flinch_montage_set *set, int32_t joint) {
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(set->def.skeleton);
    int32_t parent = skeleton->parents[joint], other_parent = parent < 0 ? parent : set->mirror[parent].twin;
    if (parent >= 0 && other_parent == FLINCH_NONE)
        return FLINCH_NONE;
    vec3 bone = bone_of(set->def.skeleton, joint), image = reflected(bone, set->left);
    float nearest = SAME_PLACE * v3_length(bone) + 1e-6f;
    int32_t twin = parent == other_parent ? joint : FLINCH_NONE;
    if (twin == joint && v3_distance(bone, image) <= nearest)
        return joint;
    for (int32_t other = joint + 1; other < skeleton->joint_count; other++) {
        if (skeleton->parents[other] != other_parent || set->mirror[other].twin != FLINCH_NONE)
            continue;
        float miss = v3_distance(bone_of(set->def.skeleton, other), image);
        twin = miss < nearest ? other : twin;
        nearest = min_f(nearest, miss);
    }
    return twin;
}

static void find_twins(flinch_montage_set *set) {
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(set->def.skeleton);
    mirror_joint *all = set->mirror;
    for (int32_t joint = 0; joint < skeleton->joint_count; joint++)
        all[joint].twin = FLINCH_NONE;
    for (int32_t pass = 0; pass < 2; pass++)
        for (int32_t joint = 0; joint < skeleton->joint_count; joint++) {
            if (all[joint].twin != FLINCH_NONE)
                continue;
            int32_t twin =
                pass ? twin_by_place(set, joint) : twin_by_name(set->def.skeleton, skeleton->names[joint]);
            if (twin != FLINCH_NONE && all[twin].twin == FLINCH_NONE) {
                all[joint].twin = twin;
                all[twin].twin = joint;
            }
        }
}

/* The rotation as a mirror across X shows it. */
static quat flipped(quat q) {
    return quat_of(q.x, -q.y, -q.z, q.w);
}

static uint8_t nearest_axis(vec3 v) {
    return fabsf(v.x) >= max_f(fabsf(v.y), fabsf(v.z)) ? 0 : fabsf(v.y) >= fabsf(v.z) ? 1 : 2;
}

static void fit_joint(const flinch_montage_set *set, int32_t joint, mirror_joint *made) {
    const flinch_transform *rest = flinch_skeleton_data(set->def.skeleton)->rest;
    mat3x4 own = parent_rest(set->def.skeleton, joint), other = parent_rest(set->def.skeleton, made->twin);
    mat3x4 back = mat_inverse(&own);
    vec3 axes[3];
    for (int axis = 0; axis < 3; axis++)
        axes[axis] = mat_vector(&back, reflected(mat_column(&other, axis), set->left));
    made->place = mat_from_columns(axes[0], axes[1], axes[2], v3(0, 0, 0));
    made->place = mat_from_columns(
        axes[0], axes[1], axes[2],
        v3_sub(rest[joint].translation, mat_vector(&made->place, rest[made->twin].translation)));
    /* Under a parent that is itself scaled into a mirror image, the reflection is a rotation already. */
    float sign = mat_determinant(&made->place) < 0 ? 1.0f : -1.0f;
    mat3x4 turn = mat_from_columns(v3_scale(axes[0], -sign), v3_scale(axes[1], sign), v3_scale(axes[2], sign),
                                   v3(0, 0, 0));
    made->before = mat_rotation(&turn);
    made->after = quat_unit(quat_mul(quat_inverse(quat_mul(made->before, flipped(rest[made->twin].rotation))),
                                     rest[joint].rotation));
    mat3x4 own_axes = mat_rigid(made->after, v3(0, 0, 0));
    for (int axis = 0; axis < 3; axis++)
        made->axes[axis] = nearest_axis(mat_column(&own_axes, axis));
}

flinch_status flinch_mirror_build(flinch_montage_set *set) {
    set->left = v3_unit_or(v3_cross(v3(0, 1, 0), set->def.forward), v3(1, 0, 0));
    if (!set->def.skeleton)
        return FLINCH_OK;
    int32_t count = flinch_skeleton_data(set->def.skeleton)->joint_count;
    set->mirror = ARENA_NEW(&set->memory, mirror_joint, count);
    if (!set->mirror)
        return FLINCH_OUT_OF_MEMORY;
    find_twins(set);
    for (int32_t joint = 0; joint < count; joint++)
        if (set->mirror[joint].twin != FLINCH_NONE)
            fit_joint(set, joint, &set->mirror[joint]);
    return FLINCH_OK;
}

int32_t flinch_montage_set_twin(const flinch_montage_set *set, int32_t joint) {
    if (!set || !set->mirror || joint < 0 || joint >= flinch_skeleton_data(set->def.skeleton)->joint_count)
        return FLINCH_NONE;
    return set->mirror[joint].twin == FLINCH_NONE ? joint : set->mirror[joint].twin;
}

static void take_scale(const mirror_joint *how, const flinch_transform *rest, int32_t joint, vec3 given,
                       flinch_pose *pose) {
    vec3 own = rest[joint].scale, other = rest[how->twin].scale;
    const float now[] = {given.x, given.y, given.z}, was[] = {other.x, other.y, other.z};
    float scale[] = {own.x, own.y, own.z};
    for (int axis = 0; axis < 3; axis++) {
        uint8_t from = how->axes[axis];
        scale[axis] = was[from] != 0 ? scale[axis] * (now[from] / was[from]) : now[from];
    }
    flinch_pose_write(pose, joint, FLINCH_CHANNEL_SCALE, scale);
}

static void take(const flinch_montage_set *set, int32_t joint, const flinch_transform *twin,
                 flinch_pose *pose) {
    const mirror_joint *how = &set->mirror[joint];
    quat turn = quat_mul(quat_mul(how->before, flipped(twin->rotation)), how->after);
    vec3 place = mat_point(&how->place, twin->translation);
    flinch_pose_write(pose, joint, FLINCH_CHANNEL_ROTATION, (const float[]){turn.x, turn.y, turn.z, turn.w});
    flinch_pose_write(pose, joint, FLINCH_CHANNEL_TRANSLATION, (const float[]){place.x, place.y, place.z});
    if (pose->scaled_blocks)
        take_scale(how, flinch_skeleton_data(set->def.skeleton)->rest, joint, twin->scale, pose);
}

void flinch_mirror_pose(const flinch_montage_set *set, flinch_pose *pose) {
    for (int32_t joint = 0; joint < pose->joint_count; joint++) {
        int32_t twin = set->mirror[joint].twin;
        if (twin < joint)
            continue;
        flinch_transform own = flinch_pose_joint(pose, joint), other = flinch_pose_joint(pose, twin);
        take(set, joint, &other, pose);
        if (twin != joint)
            take(set, twin, &own, pose);
    }
}

planar flinch_mirror_motion(const flinch_montage_set *set, planar motion) {
    double x = (double)set->left.x, z = (double)set->left.z;
    double across = 2 * (motion.x * x + motion.z * z) / (x * x + z * z);
    return (planar){motion.x - across * x, motion.z - across * z, 0 - motion.yaw};
}
