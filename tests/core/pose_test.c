/* Skeletons, clips and poses, against the curves of glTF worked out the long way. */
#include "base/memory.h"
#include "flinch/pose.h"
#include "support/check.h"

#include <stdio.h>

#define JOINTS 37
#define KEYS 9
#define LENGTH 2.0f
#define ANY_INTERPOLATION (-1)

typedef struct figure {
    char text[JOINTS][16];
    const char *names[JOINTS];
    int32_t parents[JOINTS];
    flinch_transform rest[JOINTS];
    flinch_skeleton_def def;
} figure;

typedef struct keys {
    flinch_track tracks[3 * JOINTS];
    float times[3 * JOINTS][KEYS];
    float values[3 * JOINTS][12 * KEYS];
    int32_t count;
} keys;

typedef struct pose_memory {
    _Alignas(16) char bytes[2048];
} pose_memory;

static void make_figure(figure *f, uint64_t *seed, int32_t count) {
    for (int32_t joint = 0; joint < count; joint++) {
        (void)snprintf(f->text[joint], sizeof f->text[joint], "j%d", joint);
        f->names[joint] = f->text[joint];
        f->parents[joint] = random_below(seed, joint + 1) - 1;
        f->rest[joint] = (flinch_transform){v3_scale(random_direction(seed), 0.3f), random_rotation(seed),
                                            joint == 9 ? v3(1.2f, -0.8f, 1) : v3(1, 1, 1)};
    }
    f->def = flinch_default_skeleton_def();
    f->def.joint_count = count;
    f->def.names = f->names;
    f->def.parents = f->parents;
    f->def.rest = f->rest;
}

static flinch_skeleton *skeleton_of(const figure *f) {
    flinch_skeleton *skeleton = NULL;
    check_ok(flinch_skeleton_create(&f->def, &skeleton, NULL));
    return skeleton;
}

static void make_values(const flinch_track *track, float *values, uint64_t *seed) {
    bool cubic = track->interpolation == FLINCH_INTERPOLATION_CUBIC;
    int width = track->channel == FLINCH_CHANNEL_ROTATION ? 4 : 3;
    for (int i = 0; i < 12 * KEYS; i++)
        values[i] = random_between(seed, -0.3f, 0.3f);
    quat q = random_rotation(seed);
    for (int key = 0; key < KEYS; key++) {
        float *value = &values[(cubic ? 3 * key + 1 : key) * width];
        q = quat_mul(q, quat_about(random_direction(seed), random_between(seed, 0, cubic ? 0.7f : 3)));
        if (track->channel == FLINCH_CHANNEL_ROTATION)
            memcpy(value, &(quat[]){q, quat_negate(q)}[!cubic && key % 3 == 0], sizeof q);
        for (int c = 0; c < 3 && track->channel == FLINCH_CHANNEL_SCALE; c++)
            value[c] = 1 + value[c] / 3;
    }
}

static void make_keys(keys *k, uint64_t *seed, int32_t joints, int interpolation, bool shared_times) {
    k->count = 0;
    for (int32_t i = 0; i < 3 * joints; i++) {
        if (random_below(seed, 10) >= (i % 3 == FLINCH_CHANNEL_ROTATION ? 8 : 1))
            continue;
        for (int key = 0; key < KEYS; key++)
            k->times[i][key] =
                LENGTH * ((float)key + (shared_times ? 0 : random_between(seed, -0.4f, 0.4f))) / (KEYS - 1);
        int chosen = interpolation == ANY_INTERPOLATION ? random_below(seed, 3) : interpolation;
        k->tracks[k->count] = (flinch_track){
            i / 3, (flinch_channel)(i % 3), (flinch_interpolation)chosen, KEYS, k->times[i], k->values[i],
            {0}};
        make_values(&k->tracks[k->count++], k->values[i], seed);
    }
}

static flinch_clip_def clip_def(const flinch_skeleton *skeleton, const flinch_track *tracks, int32_t count) {
    flinch_clip_def def = flinch_default_clip_def(skeleton);
    def.name = "sway";
    def.tracks = tracks;
    def.track_count = count;
    def.duration = LENGTH;
    return def;
}

static flinch_clip *clip_of(flinch_clip_def def) {
    flinch_clip *clip = NULL;
    check_ok(flinch_clip_create(&def, &clip, NULL));
    return clip;
}

static void apply_track(const flinch_track *track, float time, flinch_transform *local) {
    int width = track->channel == FLINCH_CHANNEL_ROTATION ? 4 : 3, key = 0;
    while (key + 2 < track->key_count && track->times[key + 1] <= time)
        key++;
    float span = track->times[key + 1] - track->times[key], v[4] = {0};
    float t = clamp_f((time - track->times[key]) / span, 0, 1);
    t = track->interpolation == FLINCH_INTERPOLATION_STEP ? time >= track->times[key + 1] : t;
    bool cubic = track->interpolation == FLINCH_INTERPOLATION_CUBIC;
    const float *a = &track->values[(cubic ? 3 * key + 1 : key) * width], *b = a + (cubic ? 3 : 1) * width;
    for (int c = 0; c < width; c++)
        v[c] = cubic ? lerp_f(a[c], b[c], ease(t)) +
                           span * t * (1 - t) * ((1 - t) * a[c + width] - t * b[c - width])
                     : lerp_f(a[c], b[c], t);
    if (width == 3)
        *(track->channel == FLINCH_CHANNEL_SCALE ? &local->scale : &local->translation) =
            v3(v[0], v[1], v[2]);
    else
        local->rotation =
            cubic ? quat_unit(quat_of(v[0], v[1], v[2], v[3]))
                  : quat_slerp(quat_of(a[0], a[1], a[2], a[3]), quat_of(b[0], b[1], b[2], b[3]), t);
}

static float size_of(const flinch_skeleton *skeleton) {
    const mat3x4 *rest = flinch_skeleton_rest_matrices(skeleton);
    vec3 low = mat_origin(rest), high = low;
    for (int32_t joint = 0; joint < flinch_skeleton_data(skeleton)->joint_count; joint++) {
        low = v3_min(low, mat_origin(&rest[joint]));
        high = v3_max(high, mat_origin(&rest[joint]));
    }
    return max_f(high.x - low.x, max_f(high.y - low.y, high.z - low.z));
}

static float largest_error(const figure *f, const keys *k, const flinch_clip *clip, flinch_pose *pose,
                           float time) {
    flinch_transform locals[JOINTS];
    mat3x4 got[JOINTS], wanted[JOINTS];
    memcpy(locals, f->rest, sizeof locals);
    for (int32_t i = 0; i < k->count; i++)
        apply_track(&k->tracks[i], clamp_f(time, 0, LENGTH), &locals[k->tracks[i].joint]);
    check_ok(flinch_pose_sample(pose, clip, time));
    check_ok(flinch_pose_to_model(pose, flinch_clip_skeleton(clip), got));
    float worst = 0;
    for (int32_t joint = 0; joint < JOINTS; joint++) {
        mat3x4 local = mat_from_transform(&locals[joint]);
        wanted[joint] = f->parents[joint] < 0 ? local : mat_mul(&wanted[f->parents[joint]], &local);
        vec3 near = v3(0.02f, 0.02f, 0.02f);
        worst = max_f(worst, v3_distance(mat_point(&got[joint], near), mat_point(&wanted[joint], near)));
    }
    return worst;
}

TEST(every_kind_of_curve_is_followed_within_the_tolerance) {
    static keys k;
    for (uint64_t round = 0; round < 48; round++) {
        uint64_t seed = round + 1;
        figure f;
        make_figure(&f, &seed, JOINTS);
        make_keys(&k, &seed, JOINTS, (int)(round % 4) - 1, round / 4 % 2);
        flinch_skeleton *skeleton = skeleton_of(&f);
        flinch_clip_def def = clip_def(skeleton, k.tracks, k.count);
        def.tolerance = (const float[]){0.0005f, 0.005f, 0.00001f}[round / 8 % 3];
        flinch_clip *clip = clip_of(def);
        pose_memory memory;
        flinch_pose *pose = flinch_pose_init(skeleton, &memory);
        for (int i = 0; i < 200; i++) {
            float key_time = k.tracks[random_below(&seed, k.count)].times[i % KEYS];
            float times[] = {random_between(&seed, -0.1f, LENGTH + 0.1f), key_time, nextafterf(key_time, -1)};
            check_below(largest_error(&f, &k, clip, pose, times[i % 4 % 3]),
                        def.tolerance * size_of(skeleton));
        }
        flinch_clip_destroy(clip);
        flinch_skeleton_destroy(skeleton);
    }
}

/* Runs every kernel, with the game's memory only as aligned as malloc's. */
static void exercise(uint64_t seed, int32_t joints, flinch_simd simd, mat3x4 *out) {
    static keys k;
    figure f;
    make_figure(&f, &seed, joints);
    f.def.simd = simd;
    flinch_skeleton *skeleton = skeleton_of(&f);
    flinch_pose *poses[3];
    for (int i = 0; i < 3; i++) {
        make_keys(&k, &seed, joints, FLINCH_INTERPOLATION_LINEAR, true);
        flinch_clip *clip = clip_of(clip_def(skeleton, k.tracks, k.count));
        poses[i] = flinch_pose_init(skeleton, malloc(flinch_pose_size(skeleton)));
        check_ok(flinch_pose_sample(poses[i], clip, random_between(&seed, 0, LENGTH)));
        flinch_clip_destroy(clip);
    }
    float mask[JOINTS];
    for (int32_t joint = 0; joint < joints; joint++)
        mask[joint] = clamp_f(random_between(&seed, -1, 2), 0, 1);
    check_ok(flinch_pose_blend(poses[0], poses[1], 0.37f, NULL));
    check_ok(flinch_pose_blend(poses[0], poses[2], 0.8f, mask));
    check_ok(flinch_pose_add(poses[0], poses[1], poses[2], 0.6f, mask));
    check_ok(flinch_pose_to_model(poses[0], skeleton, out));
    for (int i = 0; i < 3; i++)
        free(poses[i]);
    flinch_skeleton_destroy(skeleton);
}

TEST(the_simd_kernels_give_the_bits_of_the_scalar_ones) {
    for (int32_t joints = 1; joints <= JOINTS; joints++) {
        mat3x4 plain[JOINTS + 1] = {0}, wide[JOINTS + 1] = {0};
        exercise((uint64_t)joints, joints, FLINCH_SIMD_SCALAR, plain);
        exercise((uint64_t)joints, joints, FLINCH_SIMD_AUTO, wide);
        assert_memory_equal(plain, wide, sizeof plain);
        check_above(fabsf(mat_determinant(&wide[joints - 1])), 0);
    }
}

static void check_same(flinch_transform got, flinch_transform wanted) {
    check_below(v3_distance(got.translation, wanted.translation), 1e-5);
    check_below(v3_distance(got.scale, wanted.scale), 1e-5);
    check_below(v3_length(quat_log(quat_mul(got.rotation, quat_inverse(wanted.rotation)))), 1e-5);
}

static flinch_transform mix(flinch_transform a, flinch_transform b, float t) {
    return (flinch_transform){v3_lerp(a.translation, b.translation, t), quat_nlerp(a.rotation, b.rotation, t),
                              v3_lerp(a.scale, b.scale, t)};
}

TEST(blends_and_layers_follow_their_weights) {
    uint64_t seed = 7;
    figure f, other;
    make_figure(&f, &seed, JOINTS);
    make_figure(&other, &seed, JOINTS);
    other.rest[JOINTS - 1].scale = v3(2, 3, 4);
    flinch_skeleton *skeleton = skeleton_of(&f);
    pose_memory memory[3];
    flinch_pose *target = flinch_pose_init(skeleton, &memory[0]),
                *rest = flinch_pose_init(skeleton, &memory[1]);
    check_ok(flinch_pose_set(target, other.rest, JOINTS));
    float mask[JOINTS];
    for (int32_t joint = 0; joint < JOINTS; joint++)
        mask[joint] = joint < 8 ? 0 : (float)(joint % 4 + 1) / 4;
    for (int round = 0; round < 12; round++) {
        float weight = (const float[]){0, 0.3f, 1}[round % 3];
        const float *chosen = round / 3 % 2 ? mask : NULL;
        flinch_pose *pose = flinch_pose_init(skeleton, &memory[2]);
        check_ok(round < 6 ? flinch_pose_blend(pose, target, weight, chosen)
                           : flinch_pose_add(pose, target, rest, weight, chosen));
        for (int32_t joint = 0; joint < JOINTS; joint++)
            check_same(flinch_pose_joint(pose, joint),
                       mix(f.rest[joint], other.rest[joint], weight * (chosen ? mask[joint] : 1)));
    }
    flinch_clip *still = clip_of(clip_def(skeleton, NULL, 0));
    check_ok(flinch_pose_sample(target, still, 1));
    assert_memory_equal(target, rest, flinch_pose_size(skeleton));
    flinch_clip_destroy(still);
    flinch_skeleton_destroy(skeleton);
}

TEST(the_largest_skeleton_reaches_model_space) {
    static char text[FLINCH_MAX_JOINTS][16];
    static const char *names[FLINCH_MAX_JOINTS];
    static int32_t parents[FLINCH_MAX_JOINTS];
    static flinch_transform rest[FLINCH_MAX_JOINTS];
    uint64_t seed = 5;
    for (int32_t joint = 0; joint < FLINCH_MAX_JOINTS; joint++) {
        (void)snprintf(text[joint], sizeof text[joint], "%d", joint);
        names[joint] = text[joint];
        parents[joint] = joint - 1 - random_below(&seed, min_i(joint + 1, joint % 2 ? 3 : 300));
        rest[joint] = (flinch_transform){random_direction(&seed), random_rotation(&seed), v3(1, 1, 1)};
    }
    flinch_skeleton_def def = {FLINCH_MAX_JOINTS, names, parents, rest, .units_per_meter = 1};
    flinch_skeleton *skeleton = NULL;
    check_ok(flinch_skeleton_create(&def, &skeleton, NULL));
    const mat3x4 *got = flinch_skeleton_rest_matrices(skeleton);
    for (int32_t joint = 0; joint < FLINCH_MAX_JOINTS; joint++) {
        mat3x4 local = mat_from_transform(&rest[joint]);
        mat3x4 wanted = parents[joint] < 0 ? local : mat_mul(&got[parents[joint]], &local);
        check_below(v3_distance(mat_point(&got[joint], v3(1, 2, 3)), mat_point(&wanted, v3(1, 2, 3))), 1e-4);
    }
    flinch_skeleton_destroy(skeleton);
    def.joint_count++;
    check_status(flinch_skeleton_create(&def, &skeleton, NULL), FLINCH_OVER_LIMIT);
}

TEST(axes_and_units_are_undone_in_model_space) {
    uint64_t seed = 1;
    figure f;
    make_figure(&f, &seed, JOINTS);
    f.rest[0].translation = v3(10, -20, 150);
    f.def.up = FLINCH_UP_Z;
    f.def.units_per_meter = 100;
    flinch_skeleton *skeleton = skeleton_of(&f);
    check_below(v3_distance(mat_origin(flinch_skeleton_rest_matrices(skeleton)), v3(0.1f, 1.5f, 0.2f)), 1e-6);
    for (int32_t joint = 0; joint < JOINTS; joint++)
        assert_int_equal(flinch_skeleton_find(skeleton, f.names[joint]), joint);
    assert_int_equal(flinch_skeleton_find(skeleton, "tail"), FLINCH_NONE);
    flinch_skeleton_destroy(skeleton);
}

TEST(a_bad_skeleton_is_refused_by_name) {
    const flinch_status wanted[] = {FLINCH_BAD_ASSET, FLINCH_BAD_ASSET, FLINCH_NOT_FINITE,
                                    FLINCH_OUT_OF_RANGE};
    for (int fault = 0; fault < COUNT_OF(wanted); fault++) {
        uint64_t seed = 1;
        figure f;
        make_figure(&f, &seed, JOINTS);
        f.parents[5] = fault == 0 ? 5 : 0;
        f.names[6] = fault == 1 ? "j5" : "j6";
        f.rest[5].scale.y = fault == 2 ? NAN : 1;
        f.rest[5].rotation = quat_of(0, 0, 0, fault != 3);
        flinch_skeleton *skeleton = NULL;
        flinch_error error;
        check_status(flinch_skeleton_create(&f.def, &skeleton, &error), wanted[fault]);
        check_mentions(error.message, "j5");
        assert_null(skeleton);
    }
}

TEST(bad_keys_and_bad_calls_are_refused) {
    uint64_t seed = 1;
    figure f;
    make_figure(&f, &seed, JOINTS);
    flinch_skeleton *skeleton = skeleton_of(&f);
    const flinch_status wanted[] = {FLINCH_BAD_ASSET,    FLINCH_NOT_FINITE, FLINCH_OVER_LIMIT,
                                    FLINCH_BAD_ASSET,    FLINCH_NOT_FINITE, FLINCH_BAD_ASSET,
                                    FLINCH_UNKNOWN_JOINT};
    for (int fault = 0; fault < COUNT_OF(wanted); fault++) {
        float times[] = {0, (const float[]){-1, NAN, 1e9f, 1}[min_i(fault, 3)]};
        float values[] = {0, 0, 0, 1, 0, 0, 0, fault == 3 ? 0 : fault == 4 ? INFINITY : 1};
        flinch_track track = {fault == 6 ? JOINTS : 3, FLINCH_CHANNEL_ROTATION, 0, 2, times, values, {0}};
        flinch_track twice[] = {track, track};
        flinch_clip_def def = clip_def(skeleton, twice, fault == 5 ? 2 : 1);
        flinch_clip *clip = NULL;
        flinch_error error;
        check_status(flinch_clip_create(&def, &clip, &error), wanted[fault]);
        check_mentions(error.message, "sway");
    }
    pose_memory memory[2];
    flinch_pose *pose = flinch_pose_init(skeleton, &memory[0]),
                *rest = flinch_pose_init(skeleton, &memory[1]);
    f.rest[0].translation.x = 5;
    f.rest[JOINTS - 1].translation.x = NAN;
    check_status(flinch_pose_set(pose, f.rest, JOINTS), FLINCH_NOT_FINITE);
    check_status(flinch_pose_set_joint(pose, JOINTS, f.rest), FLINCH_UNKNOWN_JOINT);
    check_status(flinch_pose_blend(pose, rest, NAN, NULL), FLINCH_NOT_FINITE);
    check_status(flinch_pose_blend(pose, rest, 1, (const float[JOINTS]){[JOINTS - 1] = 2}),
                 FLINCH_OUT_OF_RANGE);
    assert_memory_equal(pose, rest, flinch_pose_size(skeleton));
    flinch_skeleton_destroy(skeleton);
}

TEST(two_keys_at_one_time_make_a_jump) {
    uint64_t seed = 1;
    figure f;
    make_figure(&f, &seed, JOINTS);
    flinch_skeleton *skeleton = skeleton_of(&f);
    const float times[] = {0, 1, 1, 2}, values[] = {0, 0, 0, 1, 0, 0, 5, 0, 0, 6, 0, 0};
    flinch_track track = {0, FLINCH_CHANNEL_TRANSLATION, FLINCH_INTERPOLATION_LINEAR, 4, times, values, {0}};
    flinch_clip *clip = clip_of(clip_def(skeleton, &track, 1));
    pose_memory memory;
    flinch_pose *pose = flinch_pose_init(skeleton, &memory);
    for (int i = 0; i <= 8; i++) {
        check_ok(flinch_pose_sample(pose, clip, 0.25f * (float)i));
        check_near(flinch_pose_joint(pose, 0).translation.x, 0.25 * i + (i >= 4 ? 4 : 0), 1e-6);
    }
    flinch_clip_destroy(clip);
    flinch_skeleton_destroy(skeleton);
}

TEST(any_allocation_may_fail) {
    static keys k;
    uint64_t seed = 3;
    figure f;
    make_figure(&f, &seed, JOINTS);
    make_keys(&k, &seed, JOINTS, FLINCH_INTERPOLATION_LINEAR, true);
    for (int exact = 0; exact < 2; exact++)
        for (int64_t at = 1, made = 0; !made; at++) {
            counting_allocator counts = {.fail_at = at};
            f.def.allocator = counting(&counts);
            flinch_skeleton *skeleton = NULL;
            flinch_clip *clip = NULL;
            flinch_status status = flinch_skeleton_create(&f.def, &skeleton, NULL);
            flinch_clip_def def = clip_def(skeleton, k.tracks, k.count);
            def.allocator = f.def.allocator;
            def.tolerance = exact ? 0 : def.tolerance;
            status = status == FLINCH_OK ? flinch_clip_create(&def, &clip, NULL) : status;
            made = counts.calls < at;
            check_status(status, made ? FLINCH_OK : FLINCH_OUT_OF_MEMORY);
            flinch_clip_destroy(clip);
            flinch_skeleton_destroy(skeleton);
            assert_int_equal(counts.live, 0);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_curve_is_followed_within_the_tolerance),
        cmocka_unit_test(the_simd_kernels_give_the_bits_of_the_scalar_ones),
        cmocka_unit_test(blends_and_layers_follow_their_weights),
        cmocka_unit_test(the_largest_skeleton_reaches_model_space),
        cmocka_unit_test(axes_and_units_are_undone_in_model_space),
        cmocka_unit_test(a_bad_skeleton_is_refused_by_name),
        cmocka_unit_test(bad_keys_and_bad_calls_are_refused),
        cmocka_unit_test(two_keys_at_one_time_make_a_jump),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
