#include "flinch/bake.h"
#include "flinch/profile_file.h"
#include "flinch/rig.h"
#include "io/capture.h"
#include "io/sample.h"
#include "mannequin/mannequin.h"

static flinch_file text_file(const char *text) {
    return (flinch_file){.path = "takes/wave.bvh", .bytes = text, .size = strlen(text)};
}

static flinch_status load_alone(const char *text, flinch_model **model, flinch_error *error) {
    flinch_load_def def = flinch_default_load_def(NULL);
    def.file = text_file(text);
    return flinch_model_load(&def, model, error);
}

/* The capture with the first `old` replaced. The text lasts until the next call. */
static const char *edited(const char *old, const char *new) {
    static char text[sizeof sample_capture + 64];
    const char *at = strstr(sample_capture, old);
    check(at, "no \"%s\"", old);
    (void)snprintf(text, sizeof text, "%.*s%s%s", (int)(at - sample_capture), sample_capture, new,
                   at + strlen(old));
    return text;
}

static flinch_bake *baked;
static flinch_load_def mannequin;

static int export_mannequin(void **state) {
    flinch_model *model = NULL;
    check_ok(flinch_mannequin_create(FLINCH_MANNEQUIN_COARSE, &model, NULL));
    flinch_bake_def def = flinch_default_bake_def(model);
    check_ok(flinch_bake_create(&def, &baked, NULL));
    mannequin = flinch_default_load_def(NULL);
    check_ok(flinch_bake_glb(baked, &mannequin.file.bytes, &mannequin.file.size, NULL));
    *state = model;
    return 0;
}

static int free_mannequin(void **state) {
    flinch_bake_destroy(baked);
    flinch_mannequin_destroy(*state);
    return 0;
}

static flinch_status load_on_mannequin(const char *text, const flinch_profile *profile, flinch_model **model,
                                       flinch_error *error) {
    flinch_load_def def = mannequin;
    flinch_file clips = text_file(text);
    def.clip_files = &clips;
    def.clip_file_count = 1;
    def.profile = profile;
    return flinch_model_load(&def, model, error);
}

TEST(channels_apply_in_the_order_listed_whatever_the_layout) {
    static const char text[] = "\xef\xbb\xbfHIERARCHY\r\nROOT Bip01 Pelvis {\r\n OFFSET 7 7 7\r\n"
                               " CHANNELS 5 Yrotation Xposition Xrotation Yposition Zposition\r"
                               " JOINT tip\n{ OFFSET 0 +1.0e0 0 CHANNELS 3 Xposition Yposition Zposition\n"
                               "  End Site { OFFSET 0 .5 0 }}}\nMOTION\nFrames:2\nFrame Time:\t2.5E-1\n"
                               "0 0 0 0 0 0 0 0\n90 1 90 2 3 0 0 0";
    flinch_model *model = NULL;
    check_ok(load_alone(text, &model, NULL));
    assert_string_equal(flinch_clip_name(model->clips[0]), "wave");
    check_near(flinch_clip_duration(model->clips[0]), 0.25, 1e-7);
    check_at(joint_at(model, FLINCH_NONE, 0, "tip_end"), 7, 8.5f, 7);
    check_at(joint_at(model, 0, 0.25f, "Bip01 Pelvis"), 1, 2, 3);
    check_at(joint_at(model, 0, 0.25f, "tip_end"), 2.5f, 2, 3);
    flinch_model_destroy(model);
}

TEST(a_damaged_capture_is_refused_with_its_line) {
    static const char *const cases[][3] = {
        {"OFFSET 0 0 0", "OFFSET 0 0,5 0", "line 4: \"0,5\" is where a number"},
        {"Xposition", "Wposition", "line 5: \"Wposition\""},
        {"CHANNELS 6", "CHANNELS 60", "no count of channels"},
        {"}\nMOTION", "MOTION", "\"MOTION\" is where OFFSET"},
        {"Frames: 2", "Frames: 3", "cut short"},
        {"Frames: 2", "Frames: 60000000", "cut short"},
        {"Time: 0.5", "Time: 0", "must be above 0"},
        {"0 98 85", "0 nan 85", "\"nan\""}};
    flinch_model *model = NULL;
    flinch_error error;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        check_status(load_alone(edited(cases[i][0], cases[i][1]), &model, &error), FLINCH_BAD_FILE);
        check_mentions(error.message, "wave.bvh");
        check_mentions(error.message, cases[i][2]);
    }
    flinch_load_def def = flinch_default_load_def(NULL);
    def.file = text_file(sample_capture);
    for (def.file.size -= 3; def.file.size > 0; def.file.size--)
        check_status(flinch_model_load(&def, &model, NULL), FLINCH_BAD_FILE);
    check_status(load_on_mannequin(edited("Time: 0.5", "Time: 500000"), NULL, &model, NULL),
                 FLINCH_OVER_LIMIT);
}

static const char *role_name(const flinch_rig *rig, flinch_role role) {
    return flinch_skeleton_data(flinch_rig_data(rig)->skeleton)->names[flinch_rig_role_joint(rig, role)];
}

static flinch_rig *rig_of(const flinch_model *model, const flinch_profile *profile) {
    flinch_rig_def def = flinch_default_rig_def(model);
    def.profile = profile;
    flinch_rig *rig = NULL;
    check_ok(flinch_rig_create(&def, &rig, NULL));
    return rig;
}

TEST(a_capture_in_centimetres_plays_on_a_character_in_metres) {
    flinch_model *model = NULL;
    check_ok(load_on_mannequin(sample_capture, NULL, &model, NULL));
    flinch_rig *rig = rig_of(model, NULL);
    const flinch_clip_source *source = model->clip_sources;
    assert_true(model->clip_source_count == 1 && source->fit == FLINCH_FIT_BY_ROLE &&
                source->clip_count == 1);
    assert_string_equal(source->path, "takes/wave.bvh");
    assert_string_equal(source->joints[flinch_rig_role_joint(rig, FLINCH_ROLE_LOWER_LEG_R)], "RightLeg");

    const char *foot = role_name(rig, FLINCH_ROLE_FOOT_L);
    vec3 hip = joint_at(model, FLINCH_NONE, 0, role_name(rig, FLINCH_ROLE_UPPER_LEG_L));
    vec3 ankle = joint_at(model, FLINCH_NONE, 0, foot), moved = joint_at(model, 0, 0.5f, foot);
    check_near(moved.y, ankle.y, 2e-3);
    check_near(moved.z - joint_at(model, 0, 0, foot).z, v3_distance(hip, ankle), 0.01);
    vec3 arm = v3_sub(joint_at(model, 0, 0.5f, role_name(rig, FLINCH_ROLE_HAND_L)),
                      joint_at(model, 0, 0.5f, role_name(rig, FLINCH_ROLE_UPPER_ARM_L)));
    check_at(v3_unit_or(arm, arm), 0, 1, 0);
    check_ok(flinch_rig_destroy(rig));
    flinch_model_destroy(model);
}

TEST(a_capture_of_the_models_own_rig_stands_though_it_rests_at_the_origin) {
    flinch_load_def def = flinch_default_load_def(NULL);
    flinch_file clips = text_file(sample_capture);
    def.file = text_file(edited("OFFSET 0 0 0", "OFFSET 0 98 0"));
    def.clip_files = &clips;
    def.clip_file_count = 1;
    flinch_model *model = NULL;
    check_ok(flinch_model_load(&def, &model, NULL));
    check_below(v3_distance(joint_at(model, 1, 0.5f, "LeftFoot"), v3(9, 8, 85)), 0.1f);
    flinch_model_destroy(model);
}

TEST(a_capture_with_z_up_stands) {
    /* The same capture, with its Y made Z. */
    static char text[2 * sizeof sample_capture];
    size_t size = 0;
    for (const char *line = sample_capture; *line; line = strchr(line, '\n') + 1) {
        char *rest = (char *)line + strlen("OFFSET");
        if (strncmp(line, "OFFSET", strlen("OFFSET")) == 0) {
            double x = strtod(rest, &rest), y = strtod(rest, &rest), z = strtod(rest, &rest);
            size += (size_t)snprintf(text + size, sizeof text - size, "OFFSET %g %g %g\n", x, -z, y);
        } else {
            size +=
                (size_t)snprintf(text + size, sizeof text - size, "%.*s\n", (int)strcspn(line, "\n"), line);
        }
    }
    char *channels = strstr(text, "Yposition Z");
    channels[0] = 'Z';
    channels[strlen("Yposition ")] = 'Y';
    flinch_model *upright = NULL, *model = NULL;
    check_ok(load_on_mannequin(sample_capture, NULL, &upright, NULL));
    check_ok(load_on_mannequin(text, NULL, &model, NULL));
    const flinch_skeleton_def *joints = flinch_skeleton_data(model->skeleton);
    for (int32_t j = 0; j < joints->joint_count; j++)
        check_below(
            v3_distance(joint_at(model, 0, 0, joints->names[j]), joint_at(upright, 0, 0, joints->names[j])),
            2e-3f);
    flinch_model_destroy(upright);
    flinch_model_destroy(model);
}

TEST(a_profile_corrects_the_file_that_it_names_and_its_rig_keeps_the_correction) {
    static const char text[] = "{\"clip_files\": {\"*\": {\"joints\": {\"head\": \"none such\"}},"
                               "\"wave.bvh\": {\"joints\": {\"hand_l\": null, \"head\": \"Head_end\"}}}}";
    flinch_profile *profile = NULL;
    check_ok(
        flinch_profile_load(&(flinch_file){.bytes = text, .size = sizeof text - 1}, NULL, &profile, NULL));
    flinch_model *model = NULL;
    check_ok(load_on_mannequin(sample_capture, profile, &model, NULL));
    flinch_rig *rig = rig_of(model, profile);
    assert_null(model->clip_sources->joints[flinch_rig_role_joint(rig, FLINCH_ROLE_HAND_L)]);
    assert_string_equal(model->clip_sources->joints[flinch_rig_role_joint(rig, FLINCH_ROLE_HEAD)],
                        "Head_end");

    flinch_error error;
    profile->clip_file_count = 1;
    check_status(load_on_mannequin(sample_capture, profile, &(flinch_model *){0}, &error),
                 FLINCH_UNKNOWN_JOINT);
    check_mentions(error.message, "takes/wave.bvh: cannot fit clip \"wave\"");
    check_mentions(error.message, "\"none such\"");
    flinch_profile_destroy(profile);
    assert_string_equal(flinch_rig_profile(rig)->clip_files[1].pairs[1].source, "Head_end");
    check_ok(flinch_rig_destroy(rig));
    flinch_model_destroy(model);
}

TEST(a_clip_that_is_no_humanoids_is_refused_by_name) {
    static const char text[] = "HIERARCHY\nROOT pelvis\n{\nCHANNELS 1 Xrotation\n" BVH_END(
        "0 1 0") "}\n"
                 "MOTION\nFrames: 1\nFrame Time: 1\n45\n";
    flinch_error error;
    check_status(load_on_mannequin(text, NULL, &(flinch_model *){0}, &error), FLINCH_UNKNOWN_JOINT);
    check_mentions(error.message, "cannot fit clip \"wave\": its skeleton is not a humanoid's");
}

TEST(each_allocation_may_fail) {
    flinch_load_def def = flinch_default_load_def(NULL);
    flinch_file clips = text_file(edited("0 -43 0", "0 -63 0"));
    def.file = text_file(sample_capture);
    def.clip_files = &clips;
    def.clip_file_count = 1;
    flinch_model *model = NULL;
    for (int64_t fail_at = 1; !model; fail_at++) {
        counting_allocator counts = {.fail_at = fail_at};
        def.allocator = counting(&counts);
        flinch_status status = flinch_model_load(&def, &model, NULL);
        check_status(status, counts.calls >= fail_at ? FLINCH_OUT_OF_MEMORY : FLINCH_OK);
        assert_true(!model || model->clip_sources->fit == FLINCH_FIT_BY_ROLE);
        flinch_model_destroy(model);
        assert_int_equal(counts.live, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(channels_apply_in_the_order_listed_whatever_the_layout),
        cmocka_unit_test(a_damaged_capture_is_refused_with_its_line),
        cmocka_unit_test(a_capture_in_centimetres_plays_on_a_character_in_metres),
        cmocka_unit_test(a_capture_of_the_models_own_rig_stands_though_it_rests_at_the_origin),
        cmocka_unit_test(a_capture_with_z_up_stands),
        cmocka_unit_test(a_profile_corrects_the_file_that_it_names_and_its_rig_keeps_the_correction),
        cmocka_unit_test(a_clip_that_is_no_humanoids_is_refused_by_name),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, export_mannequin, free_mannequin);
}
