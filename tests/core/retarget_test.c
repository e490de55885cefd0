#include "figures.h"
#include "flinch/pose.h"
#include "flinch/retarget.h"
#include "mannequin/mannequin.h"

#define X v3(1, 0, 0)
#define Y v3(0, 1, 0)

typedef struct frame {
    mat3x4 joints[FIGURE_MAX_JOINTS];
} frame;

static frame pose_at(const flinch_clip *clip, float time) {
    const flinch_skeleton *skeleton = flinch_clip_skeleton(clip);
    flinch_pose *pose = flinch_pose_init(skeleton, malloc(flinch_pose_size(skeleton)));
    frame posed;
    check_ok(flinch_pose_sample(pose, clip, time));
    check_ok(flinch_pose_to_model(pose, skeleton, posed.joints));
    free(pose);
    return posed;
}

/* In the axes of a character that faces +Z. */
static vec3 role_at(const flinch_rig *rig, const frame *posed, int32_t role) {
    vec3 forward = flinch_rig_data(rig)->forward;
    vec3 at = mat_origin(&posed->joints[flinch_rig_role_joint(rig, (flinch_role)role)]);
    return v3(v3_dot(at, v3_cross(Y, forward)), at.y, v3_dot(at, forward));
}

static vec3 bone_of(const flinch_rig *rig, const frame *posed, int32_t role) {
    return v3_sub(role_at(rig, posed, role + 1), role_at(rig, posed, role));
}

static float degrees_between(vec3 a, vec3 b) {
    return atan2f(v3_length(v3_cross(a, b)), v3_dot(a, b)) / radians(1);
}

static flinch_clip *fit_with(flinch_retargeter_def def, const flinch_clip *clip, flinch_fit expected) {
    flinch_retargeter *retargeter = NULL;
    flinch_error error = {0};
    check(flinch_retargeter_create(&def, &retargeter, &error) == FLINCH_OK, "%s", error.message);
    assert_int_equal(flinch_retargeter_data(retargeter)->fit, expected);
    flinch_clip *fitted = NULL;
    check_ok(flinch_retargeter_fit(retargeter, clip, NULL, &fitted, NULL));
    flinch_retargeter_destroy(retargeter);
    check_near(flinch_clip_duration(fitted), flinch_clip_duration(clip), 0);
    return fitted;
}

static flinch_clip *fit(const flinch_model *source, const flinch_model *target, const flinch_clip *clip) {
    return fit_with(flinch_default_retargeter_def(source, target), clip, FLINCH_FIT_BY_ROLE);
}

static const flinch_clip *own_clip(const flinch_rig *rig, const char *name) {
    int32_t index = flinch_rig_find_clip(rig, name);
    check(index != FLINCH_NONE, "no clip %s", name);
    return flinch_rig_data(rig)->clips[index];
}

static void check_limbs_alike(const flinch_rig *from, const flinch_clip *given, const flinch_rig *to,
                              const flinch_clip *fitted, float arm_degrees, float leg_degrees) {
    frame rest;
    memcpy(rest.joints, flinch_skeleton_rest_matrices(flinch_clip_skeleton(fitted)),
           (size_t)to->joint_count * sizeof(mat3x4));
    for (int32_t step = 0; step <= 23; step++) {
        float time = flinch_clip_duration(given) * (float)step / 23;
        frame wanted = pose_at(given, time), got = pose_at(fitted, time);
        for (int32_t role = FLINCH_ROLE_UPPER_ARM_L; role < FLINCH_ROLE_COUNT; role++) {
            if ((role - FLINCH_ROLE_UPPER_ARM_L) % 3 == 2)
                continue;
            check_below(degrees_between(bone_of(from, &wanted, role), bone_of(to, &got, role)),
                        role < FLINCH_ROLE_UPPER_LEG_L ? arm_degrees : leg_degrees);
            check_near(v3_length(bone_of(to, &got, role)) / v3_length(bone_of(to, &rest, role)), 1, 0.01);
        }
    }
}

static figure_def random_figure(uint64_t *seed, figure_naming naming) {
    return (figure_def){.naming = naming,
                        .axes_seed = random_bits(seed) + 1ull,
                        .scale = powf(10, random_between(seed, -2, 2)),
                        .yaw = (float)random_below(seed, 4) * PI_F / 2,
                        .arm_drop = random_between(seed, 0, 0.9f),
                        .mirrored = random_below(seed, 4) == 0,
                        .helpers = random_below(seed, 2),
                        .loose_feet = naming != NAMES_NONE && random_below(seed, 4) == 0};
}

TEST(limbs_point_alike_whatever_the_names_axes_unit_facing_and_rest) {
    uint64_t seed = 5;
    for (int32_t i = 0; i < 3 * NAMING_COUNT; i++) {
        figure source, target;
        figure_make(&source, random_figure(&seed, (figure_naming)(i % NAMING_COUNT)));
        figure_make(&target,
                    random_figure(&seed, (figure_naming)((i + 1 + i / NAMING_COUNT) % NAMING_COUNT)));
        const flinch_clip *walk = own_clip(figure_rig(&source, NULL), "flinch_walk");
        flinch_model bare = {.skeleton = source.skeleton, .clips = &walk, .clip_count = 1};
        flinch_clip *fitted = fit(&bare, &target.model, walk);
        check_limbs_alike(source.rig, walk, figure_rig(&target, NULL), fitted, 1.5f, 1.5f);
        flinch_clip_destroy(fitted);
        figure_free(&source);
        figure_free(&target);
    }
}

/* A copy of the figure's skeleton, with other locals. */
static flinch_skeleton *with_rest(const figure *like, const flinch_transform *rest) {
    flinch_skeleton_def def = *flinch_skeleton_data(like->skeleton);
    def.rest = rest;
    flinch_skeleton *skeleton = NULL;
    check_ok(flinch_skeleton_create(&def, &skeleton, NULL));
    return skeleton;
}

/* The clip's locals, for another skeleton of the same joints. */
static flinch_clip *copy_clip(const flinch_clip *clip, const flinch_skeleton *skeleton) {
    enum {
        KEYS = 61
    };
    static float times[KEYS];
    static vec3 translations[FIGURE_MAX_JOINTS][KEYS];
    static quat rotations[FIGURE_MAX_JOINTS][KEYS];
    flinch_track tracks[2 * FIGURE_MAX_JOINTS];
    flinch_clip_def def = flinch_default_clip_def(skeleton);
    def.tracks = tracks;
    flinch_pose *pose = flinch_pose_init(skeleton, malloc(flinch_pose_size(skeleton)));
    for (int32_t j = 0; j < flinch_skeleton_data(skeleton)->joint_count; j++) {
        for (int32_t key = 0; key < KEYS; key++) {
            times[key] = flinch_clip_duration(clip) * (float)key / (KEYS - 1);
            check_ok(flinch_pose_sample(pose, clip, times[key]));
            translations[j][key] = flinch_pose_joint(pose, j).translation;
            rotations[j][key] = flinch_pose_joint(pose, j).rotation;
        }
        flinch_track track = {
            .joint = j, .key_count = KEYS, .times = times, .values = (float *)translations[j]};
        tracks[def.track_count++] = track;
        track.channel = FLINCH_CHANNEL_ROTATION;
        track.values = (float *)rotations[j];
        tracks[def.track_count++] = track;
    }
    free(pose);
    flinch_clip *copy = NULL;
    check_ok(flinch_clip_create(&def, &copy, NULL));
    return copy;
}

TEST(a_source_that_rests_in_mid_stride_or_lying_down_fits_as_one_in_a_t_pose) {
    figure source, target;
    figure_make(&source, (figure_def){.naming = NAMES_MIXAMO});
    figure_make(&target, (figure_def){.axes_seed = 3, .arm_drop = 0.7f});
    const flinch_clip *walk = own_clip(figure_rig(&source, NULL), "flinch_walk");
    flinch_clip *neutral = fit(&source.model, &target.model, walk);
    const flinch_clip *saved_in[] = {walk, own_clip(source.rig, "flinch_get_up_face_down"), walk};
    for (int32_t i = 0; i < 3; i++) { /* the last has another axis up, clips and all */
        flinch_transform rest[FIGURE_MAX_JOINTS];
        flinch_pose *pose = flinch_pose_init(source.skeleton, malloc(flinch_pose_size(source.skeleton)));
        check_ok(flinch_pose_sample(pose, saved_in[i], 0.1f));
        check_ok(flinch_pose_get(pose, rest, source.rig->joint_count));
        free(pose);
        rest[source.roles[FLINCH_ROLE_FOOT_L] + 1].rotation = quat_about(X, radians(-40)); /* the toes */
        flinch_skeleton_def def = *flinch_skeleton_data(source.skeleton);
        def.rest = rest;
        def.up = i == 2 ? FLINCH_UP_Z : FLINCH_UP_Y;
        flinch_skeleton *skeleton;
        check_ok(flinch_skeleton_create(&def, &skeleton, NULL));
        flinch_clip *copy = copy_clip(walk, skeleton);
        flinch_model posed = {
            .skeleton = skeleton, .clips = (const flinch_clip *const *)&copy, .clip_count = 1};
        flinch_clip *fitted = fit(&posed, &target.model, copy);
        const flinch_rig *rig = figure_rig(&target, NULL);
        for (int32_t step = 0; step < 10; step++) {
            frame wanted = pose_at(neutral, 0.11f * (float)step), got = pose_at(fitted, 0.11f * (float)step);
            for (int32_t role = 0; role < FLINCH_ROLE_COUNT; role++) {
                const mat3x4 *a = &wanted.joints[rig->role_joints[role]],
                             *b = &got.joints[rig->role_joints[role]];
                check_below(v3_distance(mat_origin(a), mat_origin(b)), 0.04f);
                check_below(v3_length(quat_log(quat_mul(mat_rotation(a), quat_inverse(mat_rotation(b))))),
                            radians(20));
            }
            int32_t toe = target.roles[FLINCH_ROLE_FOOT_L] + 1;
            quat off =
                quat_mul(mat_rotation(&wanted.joints[toe]), quat_inverse(mat_rotation(&got.joints[toe])));
            check_below(v3_length(quat_log(off)), radians(10));
        }
        flinch_clip_destroy(fitted);
        flinch_clip_destroy(copy);
        flinch_skeleton_destroy(skeleton);
    }
    flinch_clip_destroy(neutral);
    figure_free(&source);
    figure_free(&target);
}

/* Half the legs, with a short shin, and hips twice as wide. */
static flinch_skeleton *stocky(const figure *like) {
    const flinch_skeleton_def *data = flinch_skeleton_data(like->skeleton);
    flinch_transform rest[FIGURE_MAX_JOINTS];
    memcpy(rest, data->rest, (size_t)data->joint_count * sizeof *rest);
    for (int32_t hip = FLINCH_ROLE_UPPER_LEG_L; hip < FLINCH_ROLE_COUNT; hip += 3) {
        rest[like->roles[hip]].translation.x *= 2;
        rest[like->roles[hip + 1]].translation.y = -0.25f;
        rest[like->roles[hip + 2]].translation.y = -0.165f;
    }
    rest[like->roles[FLINCH_ROLE_PELVIS]].translation.y -= 0.415f;
    return with_rest(like, rest);
}

TEST(a_planted_foot_stays_planted_and_travel_scales_with_the_legs) {
    figure source, like;
    figure_make(&source, (figure_def){.naming = NAMES_MIXAMO});
    figure_make(&like, (figure_def){.bare = true});
    flinch_model target = {.skeleton = stocky(&like)};
    const flinch_clip *given = own_clip(figure_rig(&source, NULL), "flinch_get_up_face_up");
    flinch_clip *fitted = fit(&source.model, &target, given);
    float duration = flinch_clip_duration(given), slip = 0;
    int32_t planted = 0;
    for (int32_t step = 0; (float)(step + 1) / 30 < duration; step++) {
        frame from[2] = {pose_at(given, (float)step / 30), pose_at(given, (float)(step + 1) / 30)};
        frame to[2] = {pose_at(fitted, (float)step / 30), pose_at(fitted, (float)(step + 1) / 30)};
        for (int32_t role = FLINCH_ROLE_FOOT_L; role < FLINCH_ROLE_COUNT; role += 3) {
            vec3 was = mat_origin(&from[0].joints[source.roles[role]]);
            float moved = v3_distance(was, mat_origin(&from[1].joints[source.roles[role]]));
            if (moved > 5e-4f || was.y > 0.095f || role_at(source.rig, &from[0], FLINCH_ROLE_PELVIS).y < 0.5f)
                continue;
            planted++;
            vec3 ankle = mat_origin(&to[0].joints[like.roles[role]]);
            slip += v3_distance(ankle, mat_origin(&to[1].joints[like.roles[role]]));
            check_near(ankle.y, 0.09, 0.005);
        }
    }
    check_above(planted, 20);
    check_below(slip, 0.01f);
    flinch_clip_destroy(fitted);

    int32_t pelvis = source.roles[FLINCH_ROLE_PELVIS];
    figure_add_clip(
        &source, "slide",
        (figure_key[]){{pelvis, 0, quat_identity(), {0, 0, 0}}, {pelvis, 1, quat_identity(), {1, 0, 4}}}, 2);
    fitted = fit(&source.model, &target, source.clips[0]);
    frame end = pose_at(fitted, 1);
    check_below(v3_distance(mat_origin(&end.joints[like.roles[FLINCH_ROLE_PELVIS]]), v3(0.5f, 0.535f, 2)),
                2e-3f);
    flinch_clip_destroy(fitted);
    flinch_skeleton_destroy((flinch_skeleton *)target.skeleton);
    figure_free(&source);
    figure_free(&like);
}

TEST(a_model_that_rests_in_mid_stride_stands_as_its_own_clips_do) {
    figure source, like;
    figure_make(&source, (figure_def){.naming = NAMES_MIXAMO});
    figure_make(&like, (figure_def){.bare = true});
    flinch_transform rest[FIGURE_MAX_JOINTS];
    memcpy(rest, flinch_skeleton_data(like.skeleton)->rest,
           (size_t)flinch_skeleton_data(like.skeleton)->joint_count * sizeof *rest);
    rest[like.roles[FLINCH_ROLE_LOWER_LEG_L]].rotation = quat_about(X, 1.2f);
    flinch_skeleton *skeleton = with_rest(&like, rest);
    flinch_clip *own = copy_clip(own_clip(figure_rig(&like, NULL), "flinch_idle"), skeleton);
    flinch_model target = {.skeleton = skeleton, .clips = (const flinch_clip *const *)&own, .clip_count = 1};
    flinch_clip *fitted = fit(&source.model, &target, own_clip(figure_rig(&source, NULL), "flinch_idle"));
    frame standing = pose_at(fitted, 0);
    for (int32_t foot = FLINCH_ROLE_FOOT_L; foot < FLINCH_ROLE_COUNT; foot += 3) {
        check_near(mat_origin(&standing.joints[like.roles[foot]]).y, 0.09, 0.01);
        check_above(mat_column(&standing.joints[like.roles[foot]], 1).y, 0.98f);
    }
    flinch_clip_destroy(fitted);
    flinch_clip_destroy(own);
    flinch_skeleton_destroy(skeleton);
    figure_free(&source);
    figure_free(&like);
}

TEST(legs_in_the_air_point_as_the_sources_do_though_the_body_lies_higher) {
    figure source, like;
    figure_make(&source, (figure_def){.naming = NAMES_MIXAMO});
    figure_make(&like, (figure_def){.bare = true});
    flinch_model target = {.skeleton = stocky(&like)};
    /* On its head, with its knees tucked. */
    figure_key keys[] = {{source.roles[FLINCH_ROLE_PELVIS], 1, quat_about(X, -2.3f), {0, -0.4f, 0}},
                         {source.roles[FLINCH_ROLE_UPPER_LEG_L], 1, quat_about(X, -1), {0, 0, 0}},
                         {source.roles[FLINCH_ROLE_LOWER_LEG_L], 1, quat_about(X, 2.4f), {0, 0, 0}}};
    figure_add_clip(&source, "roll", keys, 3);
    flinch_clip *fitted = fit(&source.model, &target, source.clips[0]);
    flinch_rig_def def = flinch_default_rig_def(&target);
    flinch_rig *rig = NULL;
    check_ok(flinch_rig_create(&def, &rig, NULL));
    check_limbs_alike(figure_rig(&source, NULL), source.clips[0], rig, fitted, 1.5f, 1.5f);
    check_ok(flinch_rig_destroy(rig));
    flinch_clip_destroy(fitted);
    flinch_skeleton_destroy((flinch_skeleton *)target.skeleton);
    figure_free(&source);
    figure_free(&like);
}

TEST(root_motion_stays_on_the_root_joint) {
    figure source, target;
    figure_make(&source, (figure_def){.naming = NAMES_MIXAMO, .scale = 100});
    figure_make(&target, (figure_def){.yaw = PI_F / 2});
    flinch_clip_def def = flinch_default_clip_def(source.skeleton);
    def.tracks =
        &(flinch_track){.key_count = 2, .times = (float[]){0, 1}, .values = (float[]){0, 0, 0, 0, 0, 300}};
    def.track_count = 1;
    flinch_clip *glide = NULL;
    check_ok(flinch_clip_create(&def, &glide, NULL));
    flinch_clip *fitted = fit(&source.model, &target.model, glide);
    frame end = pose_at(fitted, 1);
    check_below(v3_distance(mat_origin(&end.joints[0]), v3(3, 0, 0)), 2e-3f);
    check_below(v3_distance(mat_origin(&end.joints[target.roles[FLINCH_ROLE_PELVIS]]), v3(3, 0.95f, 0)),
                2e-3f);
    flinch_clip_destroy(fitted);
    flinch_clip_destroy(glide);
    figure_free(&source);
    figure_free(&target);
}

TEST(a_lying_body_rests_on_its_own_skin) {
    figure source, target;
    figure_make(&source, (figure_def){.naming = NAMES_MIXAMO});
    figure_make(&target, (figure_def){.axes_seed = 9});
    /* The target's trunk has a radius of 0.13. The last swims, well below the floor. */
    const float heights[] = {0.02f, 0.1f, -0.5f};
    for (int32_t i = 0; i < COUNT_OF(heights); i++) {
        figure_key key = {source.roles[FLINCH_ROLE_PELVIS], 1, quat_about(X, -PI_F / 2),
                          v3(0, heights[i] - 0.95f, 0)};
        figure_add_clip(&source, "lie", &key, 1);
        flinch_clip *fitted = fit(&source.model, &target.model, source.clips[i]);
        frame lying = pose_at(fitted, 0.5f);
        check_near(mat_origin(&lying.joints[target.roles[FLINCH_ROLE_PELVIS]]).y,
                   heights[i] < 0 ? heights[i] : 0.13f, 0.01);
        flinch_clip_destroy(fitted);
    }
    figure_free(&source);
    figure_free(&target);
}

TEST(a_head_stays_out_of_the_floor_while_the_feet_stay_on_it) {
    figure source, like;
    figure_make(&source, (figure_def){.naming = NAMES_MIXAMO});
    figure_make(&like, (figure_def){.bare = true});
    flinch_model target = {.skeleton = stocky(&like)};
    figure_key bow = {source.roles[FLINCH_ROLE_SPINE], 1, quat_about(X, 2.7f), {0, 0, 0}};
    figure_add_clip(&source, "bow", &bow, 1);
    flinch_clip *fitted = fit(&source.model, &target, source.clips[0]);
    frame bowed = pose_at(fitted, 1);
    check_near(mat_origin(&bowed.joints[flinch_skeleton_find(target.skeleton, "head_end")]).y, 0, 0.01);
    check_near(mat_origin(&bowed.joints[like.roles[FLINCH_ROLE_FOOT_L]]).y, 0.09, 0.005);
    flinch_clip_destroy(fitted);
    flinch_skeleton_destroy((flinch_skeleton *)target.skeleton);
    figure_free(&source);
    figure_free(&like);
}

TEST(an_animal_takes_its_own_rigs_clips_in_other_axes_and_units) {
    figure source, target;
    figure_make(&source, (figure_def){.horse = true, .axes_seed = 1, .scale = 100});
    figure_make(&target, (figure_def){.horse = true, .axes_seed = 2});
    int32_t pelvis = source.roles[FLINCH_ROLE_PELVIS], knee = source.roles[FLINCH_ROLE_LOWER_LEG_L];
    figure_add_clip(
        &source, "kick",
        (figure_key[]){{pelvis, 1, quat_about(Y, 1), {0, 20, 50}}, {knee, 1, quat_about(X, 1), {0, 0, 0}}},
        2);
    flinch_clip *fitted = fit_with(flinch_default_retargeter_def(&source.model, &target.model),
                                   source.clips[0], FLINCH_FIT_BY_NAME);
    frame wanted = pose_at(source.clips[0], 1), got = pose_at(fitted, 1);
    for (int32_t j = 0; j < flinch_skeleton_data(target.skeleton)->joint_count; j++)
        check_below(v3_distance(v3_scale(mat_origin(&wanted.joints[j]), 0.01f), mat_origin(&got.joints[j])),
                    2e-3f);
    flinch_clip_destroy(fitted);
    figure_free(&source);
    figure_free(&target);
}

TEST(an_animals_clips_and_a_persons_are_refused_each_other) {
    for (figure_naming naming = NAMES_UNREAL; naming < NAMING_COUNT; naming++) {
        figure horse, person;
        figure_make(&horse, (figure_def){.naming = naming, .horse = true});
        figure_make(&person, (figure_def){.naming = NAMES_UNREAL});
        figure_key rear = {horse.roles[FLINCH_ROLE_PELVIS], 1, quat_about(X, -1.2f), {0, 0, 0}};
        figure_add_clip(&horse, "rear", &rear, 1);
        flinch_retargeter *retargeter = NULL;
        flinch_error error;
        flinch_retargeter_def def = flinch_default_retargeter_def(&horse.model, &person.model);
        check_status(flinch_retargeter_create(&def, &retargeter, &error), FLINCH_UNKNOWN_JOINT);
        check_mentions(error.message, "not a humanoid's");
        def = flinch_default_retargeter_def(&person.model, &horse.model);
        check_status(flinch_retargeter_create(&def, &retargeter, &error), FLINCH_UNKNOWN_JOINT);
        check_mentions(error.message, "the model is not a humanoid");
        assert_null(retargeter);
        figure_free(&horse);
        figure_free(&person);
    }
}

static const char *followed(const flinch_retargeter *retargeter, const flinch_retargeter_def *def,
                            const char *joint) {
    int32_t source =
        flinch_retargeter_data(retargeter)->source_joints[flinch_skeleton_find(def->target->skeleton, joint)];
    return source == FLINCH_NONE ? "" : flinch_skeleton_data(def->source->skeleton)->names[source];
}

TEST(joints_with_no_role_are_paired_too_and_pairs_can_be_corrected) {
    figure source, target;
    figure_make(&source, (figure_def){.naming = NAMES_MIXAMO});
    figure_make(&target, (figure_def){.naming = NAMES_UNREAL});
    flinch_joint_pair pairs[] = {{.joint = "hand_r"},
                                 {.joint = "upperarm_twist_01_l", .source = "LeftArmRoll"}};
    flinch_retargeter_def def = flinch_default_retargeter_def(&source.model, &target.model);
    def.pairs = pairs;
    def.pair_count = COUNT_OF(pairs);
    flinch_retargeter *retargeter = NULL;
    check_ok(flinch_retargeter_create(&def, &retargeter, NULL));
    static const char *const expected[][2] = {{"spine_02", "mixamorig:Spine1"},
                                              {"clavicle_r", "mixamorig:RightShoulder"},
                                              {"pinky_01_l", "mixamorig:LeftHandPinky1"},
                                              {"ball_r", "mixamorig:RightToeBase"},
                                              {"upperarm_twist_01_r", ""},
                                              {"upperarm_twist_01_l", "mixamorig:LeftArmRoll"},
                                              {"hand_r", ""}};
    for (int32_t i = 0; i < COUNT_OF(expected); i++)
        assert_string_equal(followed(retargeter, &def, expected[i][0]), expected[i][1]);
    flinch_retargeter_destroy(retargeter);

    flinch_error error;
    pairs[1].source = "mixamorig:LeftArmRol";
    check_status(flinch_retargeter_create(&def, &retargeter, &error), FLINCH_UNKNOWN_JOINT);
    check_mentions(error.message, "the nearest is \"mixamorig:LeftArmRoll\"");
    pairs[0].joint = "hnad_r";
    check_status(flinch_retargeter_create(&def, &retargeter, &error), FLINCH_UNKNOWN_JOINT);
    check_mentions(error.message, "the nearest is \"hand_r\"");
    figure_free(&source);
    figure_free(&target);
}

TEST(each_allocation_may_fail_and_misuse_is_refused) {
    figure source;
    flinch_model *target = NULL;
    figure_make(&source, (figure_def){.naming = NAMES_BIPED});
    check_ok(flinch_mannequin_create(FLINCH_MANNEQUIN_COARSE, &target, NULL));
    const flinch_clip *walk = own_clip(figure_rig(&source, NULL), "flinch_walk");
    flinch_retargeter_def def = flinch_default_retargeter_def(&source.model, target);
    flinch_status status = FLINCH_OUT_OF_MEMORY;
    for (int64_t fail_at = 1; status != FLINCH_OK; fail_at++) {
        counting_allocator counts = {.fail_at = fail_at};
        def.allocator = counting(&counts);
        flinch_retargeter *retargeter = NULL;
        flinch_clip *fitted = NULL, *again = NULL;
        status = flinch_retargeter_create(&def, &retargeter, NULL);
        if (status == FLINCH_OK)
            status = flinch_retargeter_fit(retargeter, walk, "stroll", &fitted, NULL);
        check_status(status, counts.calls >= fail_at ? FLINCH_OUT_OF_MEMORY : FLINCH_OK);
        check_status(flinch_retargeter_fit(retargeter, fitted, NULL, &again, NULL), FLINCH_BAD_ARGUMENT);
        flinch_clip_destroy(fitted);
        flinch_retargeter_destroy(retargeter);
        assert_int_equal(counts.live, 0);
    }
    check_status(flinch_retargeter_create(NULL, &(flinch_retargeter *){0}, NULL), FLINCH_BAD_ARGUMENT);
    flinch_mannequin_destroy(target);
    figure_free(&source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limbs_point_alike_whatever_the_names_axes_unit_facing_and_rest),
        cmocka_unit_test(a_source_that_rests_in_mid_stride_or_lying_down_fits_as_one_in_a_t_pose),
        cmocka_unit_test(a_planted_foot_stays_planted_and_travel_scales_with_the_legs),
        cmocka_unit_test(a_model_that_rests_in_mid_stride_stands_as_its_own_clips_do),
        cmocka_unit_test(legs_in_the_air_point_as_the_sources_do_though_the_body_lies_higher),
        cmocka_unit_test(root_motion_stays_on_the_root_joint),
        cmocka_unit_test(a_lying_body_rests_on_its_own_skin),
        cmocka_unit_test(a_head_stays_out_of_the_floor_while_the_feet_stay_on_it),
        cmocka_unit_test(an_animal_takes_its_own_rigs_clips_in_other_axes_and_units),
        cmocka_unit_test(an_animals_clips_and_a_persons_are_refused_each_other),
        cmocka_unit_test(joints_with_no_role_are_paired_too_and_pairs_can_be_corrected),
        cmocka_unit_test(each_allocation_may_fail_and_misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
