/* Finds a gait's strides. How far the left foot is ahead of the right is close to a wave, whose frequency is
 * the number of strides in the clip and whose crest is where each starts. */
#include "base/maths.h"
#include "montage/set.h"

#define SAMPLE_RATE 30
#define LEAST_SAMPLES 32
#define MOST_SAMPLES 512
#define FULL_TURN 6.283185307179586
#define LEAST_SWING 0.01 /* of the distance between the feet */

static int32_t role_joint(const flinch_montage_set *set, const char *role) {
    return set->def.find_joint ? set->def.find_joint(set->def.user, role) : FLINCH_NONE;
}

/* A humanoid's feet, or else the lowest joint on the left that has a twin, and that twin. */
static bool find_feet(const flinch_montage_set *set, int32_t feet[2]) {
    int32_t count = flinch_skeleton_data(set->def.skeleton)->joint_count;
    feet[0] = role_joint(set, "foot_l");
    feet[1] = role_joint(set, "foot_r");
    if (min_i(feet[0], feet[1]) >= 0 && max_i(feet[0], feet[1]) < count)
        return true;
    const mat3x4 *rest = flinch_skeleton_rest_matrices(set->def.skeleton);
    feet[0] = FLINCH_NONE;
    for (int32_t joint = 0; joint < count; joint++) {
        int32_t twin = set->mirror[joint].twin;
        if (twin >= 0 && v3_dot(v3_sub(mat_origin(&rest[joint]), mat_origin(&rest[twin])), set->left) > 0 &&
            (feet[0] < 0 || mat_origin(&rest[joint]).y < mat_origin(&rest[feet[0]]).y)) {
            feet[0] = joint;
            feet[1] = twin;
        }
    }
    return feet[0] >= 0;
}

typedef struct wave {
    double size, crest; /* the crest is a share of a stride */
} wave;

static wave wave_of(const float *leads, int32_t count, int32_t strides) {
    double in_phase = 0, across = 0;
    for (int32_t i = 0; i < count; i++) {
        in_phase += (double)leads[i] * cos_d(FULL_TURN * strides * i / count);
        across += (double)leads[i] * sin_d(FULL_TURN * strides * i / count);
    }
    double crest = atan2_d(across, in_phase) / FULL_TURN;
    return (wave){2 * sqrt(in_phase * in_phase + across * across) / count, crest - floor(crest)};
}

/* Returns the mean distance between the feet, as a scale for the leads. */
static double read_leads(const flinch_montage_set *set, const montage *built, const int32_t feet[2],
                         flinch_pose *pose, float *leads, int32_t count) {
    vec3 forward = v3_cross(set->left, v3(0, 1, 0));
    double apart = 0;
    for (int32_t i = 0; i < count; i++) {
        flinch_frame_sample(set, built, (frame){0, 0, built->length * i / count}, pose);
        mat3x4 left = flinch_joint_matrix(set->def.skeleton, pose, feet[0]);
        mat3x4 right = flinch_joint_matrix(set->def.skeleton, pose, feet[1]);
        leads[i] = v3_dot(v3_sub(mat_origin(&left), mat_origin(&right)), forward);
        apart += (double)v3_distance(mat_origin(&left), mat_origin(&right)) / count;
    }
    return apart;
}

/* Fills in the count, if it is 0, and gives the wave of that many strides; one of no size if there is none.
 */
static flinch_status find_wave(const flinch_montage_set *set, const montage *built, int32_t *strides,
                               wave *best) {
    int32_t feet[2], count = (int32_t)clamp_d(built->length * SAMPLE_RATE, LEAST_SAMPLES, MOST_SAMPLES);
    *best = (wave){0, 0};
    if (!set->def.skeleton || !find_feet(set, feet))
        return FLINCH_OK;
    void *memory = memory_new(&set->def.allocator, 1, flinch_pose_size(set->def.skeleton));
    if (!memory)
        return FLINCH_OUT_OF_MEMORY;
    float leads[MOST_SAMPLES];
    double apart = read_leads(set, built, feet, flinch_pose_init(set->def.skeleton, memory), leads, count);
    memory_free(&set->def.allocator, memory);
    for (int32_t tried = *strides ? *strides : 1, last = *strides ? *strides : count / 8; tried <= last;
         tried++) {
        wave found = wave_of(leads, count, tried);
        if (found.size > fmax(best->size, LEAST_SWING * apart)) {
            *best = found;
            *strides = tried;
        }
    }
    return FLINCH_OK;
}

flinch_status flinch_gait_measure(const flinch_montage_set *set, const flinch_clip_settings *settings,
                                  montage *built, flinch_error *error) {
    int32_t strides = settings->strides;
    wave found;
    TRY(find_wave(set, built, &strides, &found));
    if (found.size == 0 && settings->stride_start < 0)
        return FAIL(
            error, FLINCH_BAD_ASSET,
            "clip \"%.100s\": no foot swings ahead of the other, so as a gait it needs a stride_start",
            settings->clip);
    double length = built->length / max_i(strides, 1);
    built->cycle =
        (cycle){settings->stride_start < 0 ? found.crest * length : settings->stride_start, length, true};
    return FLINCH_OK;
}
