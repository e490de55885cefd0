/* Root motion. The root's path is tabled when the set is made; the same table is handed to the game and taken
 * out of the pose, so the two always add up to the clip. */
#include "base/maths.h"
#include "montage/set.h"

#define PATH_RATE 120
#define MAX_PATH_STEPS 8192
#define MOVEMENT_PROBES 17
#define LEAST_MOVE 1e-4f /* metres */
#define LEAST_TURN 1e-3f /* radians */
#define FULL_TURN 6.283185307179586

typedef struct joint_facts {
    bool moves, above_root, carried;
    int32_t descendants;
} joint_facts;

typedef struct probe_poses {
    const flinch_montage_set *set;
    const flinch_skeleton_def *skeleton;
    flinch_pose *pose;
    mat3x4 *first, *model;
    joint_facts *facts;
} probe_poses;

static void sample(const probe_poses *poses, const montage *built, int32_t index, double fraction) {
    const flinch_segment_def *def = &built->def.segments[index];
    assert_ok(flinch_pose_sample(poses->pose, poses->set->def.clips[built->segments[index].clip],
                                 (float)(def->start + (def->end - def->start) * fraction)));
}

mat3x4 flinch_joint_matrix(const flinch_skeleton *skeleton, const flinch_pose *pose, int32_t joint) {
    const int32_t *parents = flinch_skeleton_data(skeleton)->parents;
    mat3x4 chain = mat_identity(), base = flinch_skeleton_base(skeleton);
    for (; joint != FLINCH_NONE; joint = parents[joint]) {
        flinch_transform local = flinch_pose_joint(pose, joint);
        mat3x4 matrix = mat_from_transform(&local);
        chain = mat_mul(&matrix, &chain);
    }
    return mat_mul(&base, &chain);
}

static bool differs(const mat3x4 *a, const mat3x4 *b) {
    for (int axis = 0; axis < 2; axis++)
        if (v3_distance(mat_column(a, axis), mat_column(b, axis)) >
            LEAST_TURN * v3_length(mat_column(a, axis)))
            return true;
    return v3_distance(mat_origin(a), mat_origin(b)) > LEAST_MOVE;
}

static void find_moving_joints(const probe_poses *poses, const montage *built) {
    for (int32_t index = 0; index < built->def.segment_count; index++)
        for (int probe = 0; probe <= MOVEMENT_PROBES; probe++) {
            sample(poses, built, index, (double)probe / MOVEMENT_PROBES);
            assert_ok(flinch_pose_to_model(poses->pose, poses->set->def.skeleton,
                                           probe ? poses->model : poses->first));
            for (int32_t joint = 0; probe && joint < poses->skeleton->joint_count; joint++)
                poses->facts[joint].moves =
                    poses->facts[joint].moves || differs(&poses->first[joint], &poses->model[joint]);
        }
}

static int32_t highest_moving_joint(const probe_poses *poses) {
    joint_facts *facts = poses->facts;
    int32_t best = FLINCH_NONE;
    for (int32_t joint = poses->skeleton->joint_count - 1; joint >= 0; joint--) {
        int32_t parent = poses->skeleton->parents[joint];
        if (parent != FLINCH_NONE)
            facts[parent].descendants += facts[joint].descendants + 1;
        if (facts[joint].moves &&
            (best == FLINCH_NONE || facts[joint].descendants >= facts[best].descendants))
            best = joint;
    }
    return best;
}

/* Joints beside the root that travel too, such as feet driven by IK, must be held back with it. */
static void list_carried(const probe_poses *poses, int32_t root, montage *built) {
    const int32_t *parents = poses->skeleton->parents;
    joint_facts *facts = poses->facts;
    for (int32_t joint = parents[root]; joint != FLINCH_NONE; joint = parents[joint])
        facts[joint].above_root = true;
    for (int32_t joint = 0; joint < poses->skeleton->joint_count; joint++) {
        bool inherits = parents[joint] != FLINCH_NONE && facts[parents[joint]].carried;
        facts[joint].carried = inherits || joint == root || (facts[joint].moves && !facts[joint].above_root);
        if (facts[joint].carried && !inherits)
            built->carried[built->carried_count++] = joint;
    }
}

/* The move that takes the root joint from its rest to where `now` has it. */
static planar level_offset(const mat3x4 *rest, const mat3x4 *now, bool turns, double last_yaw) {
    quat turn = quat_mul(mat_rotation(now), quat_inverse(mat_rotation(rest)));
    double yaw =
        turns ? last_yaw + remainder(2 * atan2_d((double)turn.y, (double)turn.w) - last_yaw, FULL_TURN) : 0;
    return planar_then((planar){mat_origin(now).x, mat_origin(now).z, yaw},
                       (planar){-mat_origin(rest).x, -mat_origin(rest).z, 0});
}

static planar lap_motion(const segment *laid) {
    return planar_between(laid->path[0], laid->path[laid->path_steps]);
}

static flinch_status table_paths(const probe_poses *poses, arena *memory, int32_t root, montage *built) {
    const mat3x4 *rest = &flinch_skeleton_rest_matrices(poses->set->def.skeleton)[root];
    planar before = {0, 0, 0};
    for (int32_t index = 0; index < built->def.segment_count; index++) {
        const flinch_segment_def *def = &built->def.segments[index];
        segment *laid = &built->segments[index];
        int32_t steps = (int32_t)clamp_d(round((def->end - def->start) * PATH_RATE), 1, MAX_PATH_STEPS);
        planar *path = ARENA_NEW(memory, planar, steps + 1);
        if (!path)
            return FLINCH_OUT_OF_MEMORY;
        for (int32_t i = 0; i <= steps; i++) {
            sample(poses, built, index, (double)i / steps);
            mat3x4 now = flinch_joint_matrix(poses->set->def.skeleton, poses->pose, root);
            path[i] = level_offset(rest, &now, built->def.root_turns, i ? path[i - 1].yaw : 0);
        }
        laid->path = path;
        laid->path_steps = steps;
        laid->before = before;
        before = planar_then(before, planar_repeat(lap_motion(laid), (uint64_t)def->loops));
    }
    return FLINCH_OK;
}

static flinch_status build_on(const probe_poses *poses, flinch_montage_set *set, montage *built,
                              flinch_error *error) {
    find_moving_joints(poses, built);
    int32_t root = highest_moving_joint(poses);
    if (built->def.root_joint)
        TRY(flinch_montage_find_joint(set, built->def.root_joint, "montage", built->def.name, &root, error));
    if (root == FLINCH_NONE)
        return FLINCH_OK;
    built->carried = ARENA_NEW(&set->memory, int32_t, poses->skeleton->joint_count);
    if (!built->carried)
        return FLINCH_OUT_OF_MEMORY;
    list_carried(poses, root, built);
    return table_paths(poses, &set->memory, root, built);
}

flinch_status flinch_root_build(flinch_montage_set *set, montage *built, flinch_error *error) {
    arena scratch = {.allocator = set->def.allocator};
    probe_poses poses = {.set = set, .skeleton = flinch_skeleton_data(set->def.skeleton)};
    void *pose_memory = arena_new(&scratch, 1, flinch_pose_size(set->def.skeleton));
    poses.first = ARENA_NEW(&scratch, mat3x4, poses.skeleton->joint_count);
    poses.model = ARENA_NEW(&scratch, mat3x4, poses.skeleton->joint_count);
    poses.facts = ARENA_NEW(&scratch, joint_facts, poses.skeleton->joint_count);
    flinch_status status = FLINCH_OUT_OF_MEMORY;
    if (!scratch.failed) {
        poses.pose = flinch_pose_init(set->def.skeleton, pose_memory);
        status = build_on(&poses, set, built, error);
    }
    arena_free(scratch);
    return status;
}

static planar path_at(const montage *played, frame at) {
    const segment *laid = &played->segments[at.segment];
    assert(laid->path && laid->path_steps > 0);
    const flinch_segment_def *def = &played->def.segments[at.segment];
    double steps = clamp_d((at.time - def->start) / (def->end - def->start), 0, 1) * laid->path_steps;
    int32_t step = min_i((int32_t)steps, laid->path_steps - 1);
    planar a = laid->path[step], b = laid->path[step + 1];
    double t = steps - step;
    return (planar){a.x + (b.x - a.x) * t, a.z + (b.z - a.z) * t, a.yaw + (b.yaw - a.yaw) * t};
}

/* All the motion from the montage's start to `at`. */
static planar travelled(const montage *played, frame at) {
    const segment *laid = &played->segments[at.segment];
    planar laps = at.lap > 0 ? planar_then(laid->before, planar_repeat(lap_motion(laid), (uint64_t)at.lap))
                             : laid->before;
    return planar_then(laps, planar_between(laid->path[0], path_at(played, at)));
}

planar flinch_root_between(const montage *played, double from, double to) {
    if (!played->carried_count)
        return (planar){0, 0, 0};
    frame a = flinch_timeline_frame(played, from, from), b = flinch_timeline_frame(played, to, to);
    if (a.segment == b.segment && a.lap == b.lap) /* all that came before cancels out */
        return planar_between(path_at(played, a), path_at(played, b));
    return planar_between(travelled(played, a), travelled(played, b));
}

static void remove_motion(const flinch_montage_set *set, const montage *played, frame at, flinch_pose *pose) {
    const int32_t *parents = flinch_skeleton_data(set->def.skeleton)->parents;
    planar offset = path_at(played, at);
    float back = (float)-offset.yaw;
    for (int32_t i = 0; i < played->carried_count; i++) {
        mat3x4 parent = flinch_joint_matrix(set->def.skeleton, pose, parents[played->carried[i]]);
        mat3x4 inverse = mat_inverse(&parent);
        flinch_transform local = flinch_pose_joint(pose, played->carried[i]);
        vec3 shifted = v3_sub(mat_point(&parent, local.translation), v3((float)offset.x, 0, (float)offset.z));
        vec3 up = v3_unit_or(mat_vector(&inverse, v3(0, 1, 0)), v3(0, 1, 0));
        local.translation = mat_point(&inverse, quat_rotate(quat_about(v3(0, 1, 0), back), shifted));
        local.rotation =
            quat_mul(quat_about(up, mat_determinant(&parent) < 0 ? -back : back), local.rotation);
        /* Under a parent scaled to nothing there is no motion to take out. */
        if (v3_finite(local.translation) && v3_finite(local.scale) && quat_finite(local.rotation))
            assert_ok(flinch_pose_set_joint(pose, played->carried[i], &local));
    }
}

void flinch_frame_sample(const flinch_montage_set *set, const montage *played, frame at, flinch_pose *pose) {
    assert_ok(flinch_pose_sample(pose, set->def.clips[played->segments[at.segment].clip], (float)at.time));
    if (played->carried_count)
        remove_motion(set, played, at, pose);
}
