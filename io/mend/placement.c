/* Stands a humanoid on the origin, if it was saved lying down or with its origin elsewhere than at its feet.
 */
#include "flinch/pose.h"
#include "mend/mend.h"

/* Soles within this share of the height from the origin are meant to stand there. */
#define NEAR_THE_FLOOR 0.1f
#define FRAMES_JUDGED 8

/* Most models plainly stand, which spares them the search for their limbs. */
static bool plainly_stands(const flinch_mesh_def *mesh) {
    vec3 low = v3(INFINITY, INFINITY, INFINITY), high = v3_scale(low, -1);
    for (int32_t i = 0; i < mesh->vertex_count; i++) {
        low = v3_min(low, ((const vec3 *)mesh->positions)[i]);
        high = v3_max(high, ((const vec3 *)mesh->positions)[i]);
    }
    vec3 size = v3_sub(high, low);
    return fabsf(low.y) < 0.02f * size.y && size.y > 1.1f * size.z && size.y > 0.6f * size.x;
}

bool flinch_io_find_placement(loader *load, const flinch_model *model, flinch_transform *placement) {
    *placement = transform_identity();
    flinch_anatomy anatomy = {.humanoid = false};
    if (!model->mesh || plainly_stands(flinch_mesh_data(model->mesh)) ||
        !flinch_io_read_anatomy(load, model, &anatomy, NULL) || !anatomy.humanoid)
        return !failed(load);
    vec3 soles = anatomy.soles;
    if (anatomy.up.y < 0.5f) {
        placement->rotation =
            quat_inverse(quat_from_axes(v3_cross(anatomy.up, anatomy.forward), anatomy.up, anatomy.forward));
        placement->translation = v3_scale(quat_rotate(placement->rotation, soles), -1);
    } else if (fabsf(soles.y) > NEAR_THE_FLOOR * anatomy.height) {
        placement->translation.y = -soles.y;
    }
    return true;
}

static bool stands(const mat3x4 *move, const mat3x4 *joints, const int32_t *roles, float height) {
    float lowest = INFINITY;
    for (int32_t knee = FLINCH_ROLE_LOWER_LEG_L; knee < FLINCH_ROLE_COUNT; knee += 3)
        lowest = min_f(lowest, mat_point(move, mat_origin(&joints[roles[knee]])).y);
    float head = mat_point(move, mat_origin(&joints[roles[FLINCH_ROLE_HEAD]])).y;
    return lowest > 0.05f * height && lowest < 0.45f * height && head > lowest + 0.25f * height;
}

/* How many more frames stand without the top joint's move than with it. */
static int32_t count_misplaced(loader *load, const flinch_model *model) {
    flinch_anatomy anatomy = {.humanoid = false};
    int32_t roles[FLINCH_ROLE_COUNT], count = 0;
    void *memory = flinch_io_take(load, 1, flinch_pose_size(model->skeleton), true);
    mat3x4 *joints = TAKE(load, mat3x4, flinch_skeleton_data(model->skeleton)->joint_count);
    if (!memory || !joints || !flinch_io_read_anatomy(load, model, &anatomy, roles) || !anatomy.humanoid)
        return 0;
    flinch_pose *pose = flinch_pose_init(model->skeleton, memory);
    mat3x4 placed = mat_identity(), unplaced = mat_inverse(flinch_skeleton_rest_matrices(model->skeleton));
    for (int32_t i = 0; i < model->clip_count * FRAMES_JUDGED; i++) {
        const flinch_clip *clip = model->clips[i / FRAMES_JUDGED];
        assert_ok(flinch_pose_sample(
            pose, clip, flinch_clip_duration(clip) * (float)(i % FRAMES_JUDGED) / FRAMES_JUDGED));
        assert_ok(flinch_pose_to_model(pose, model->skeleton, joints));
        count +=
            stands(&unplaced, joints, roles, anatomy.height) - stands(&placed, joints, roles, anatomy.height);
    }
    return count;
}

bool flinch_io_spare_standing_clips(loader *load, draft *file, owned_model *owned) {
    static const float zeros[3] = {0, 0, 0}, no_turn[4] = {0, 0, 0, 1};
    if (count_misplaced(load, &owned->model) <= 0)
        return !failed(load);
    for (draft_clip *clip = file->clips; clip < file->clips + file->clip_count; clip++) {
        flinch_track *tracks = flinch_io_add_tracks(load, clip, 2);
        if (!tracks)
            return false;
        tracks[0] = tracks[1] =
            (flinch_track){.joint = file->order[0], .key_count = 1, .times = zeros, .values = zeros};
        tracks[1].channel = FLINCH_CHANNEL_ROTATION;
        tracks[1].values = no_turn;
    }
    while (owned->model.clip_count > 0)
        flinch_clip_destroy((flinch_clip *)owned->model.clips[--owned->model.clip_count]);
    return flinch_io_build_clips(load, file, owned);
}
