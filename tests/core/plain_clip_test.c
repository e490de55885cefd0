/* Playing a clip with no montage declared, and playing anything left for right. */
#include "doll.h"

static flinch_instance play(stage *on, const flinch_play_def *def) {
    flinch_instance id = 0;
    check(flinch_player_play(&on->playback, def, &id) == FLINCH_OK, "%s", on->error.message);
    return id;
}

TEST(a_clip_plays_with_its_rate_blends_and_loops) {
    flinch_clip_settings settings = flinch_default_clip_settings("clip");
    SET_NOTIFIES(settings, {"step", 0.5});
    flinch_montage_set_def set = timeline_set(NULL, 0);
    set.clip_settings = &settings;
    set.clip_settings_count = 1;
    const double steps[] = {10, 0.3, 0.001};
    for (int32_t i = 0; i < COUNT_OF(steps); i++) {
        stage *on = stage_open(set);
        flinch_play_def def = flinch_default_clip_play_def(0);
        def.rate = 2;
        def.loops = 3;
        def.blend_out = 0.5;
        double ends_in = 0;
        check_ok(flinch_montage_predict(on->set, &def, FLINCH_MONTAGE_ENDED, NULL, &ends_in, NULL));
        check_near(ends_in, 3, 1e-9);
        flinch_instance_info info = stage_query(on, play(on, &def));
        assert_true(info.timing.length == 6 && info.timing.duration == 3 && info.timing.blend_out_in == 2.5);
        assert_string_equal(flinch_montage_data(on->set, info.montage)->name, "clip");
        stage_run(on, 4, steps[i]);
        stage_expect(on, "started@0 section:default@0 notify:step@0.25 section:default@1 notify:step@1.25 "
                         "section:default@2 notify:step@2.25 blend_out@2.5 completed@3 ended@3");
        def.loops = FLINCH_ENDLESS;
        flinch_instance endless = play(on, &def);
        stage_run(on, 20, 1);
        assert_true(stage_query(on, endless).timing.ends_in == FLINCH_NEVER);
        check_ok(flinch_player_stop(&on->playback, endless, FLINCH_DEFAULT_BLEND));
        check_near(stage_query(on, endless).timing.ends_in, 0.5, 1e-6);
        stage_close(on);
    }
}

TEST(a_play_picks_its_slot_and_is_saved_with_it) {
    doll who = doll_make(DOLL_JOINTS, true);
    stage *on = stage_open(doll_set(&who, NULL, 0)), *copy = stage_open(doll_set(&who, NULL, 0));
    flinch_play_def def = flinch_default_clip_play_def(CLIP_RISE);
    def.slot = "half";
    def.loops = 2;
    def.blend_out = 0.1;
    flinch_instance masked = play(on, &def);
    stage_run(on, 0.6, 1);
    check_near(doll_angle(&who, on, DOLL_ARM_L), 0.3, 1e-3);
    def.slot = "added";
    def.mirror = true;
    play(on, &def);
    assert_true(stage_query(on, masked).playing); /* the two are of different groups */
    stage_run(on, 0.9, 1);
    flinch_saved_instance saved[2];
    check_ok(flinch_player_load(&copy->playback, saved, flinch_player_save(on->set, on->player, saved, 2)));
    stage_run(on, 1.95, 1);
    stage_run(copy, 1.05, 1);
    for (int32_t joint = 0; joint < DOLL_JOINTS; joint++)
        check_near(doll_angle(&who, copy, joint), doll_angle(&who, on, joint), 1e-5);
    check_near(stage_query(copy, 2).timing.ends_in, 0.65, 1e-6);
    stage_close(on);
    stage_close(copy);
    doll_free(&who);
}

static void check_refused(stage *on, flinch_play_def def, flinch_status status, const char *word) {
    check_status(flinch_player_play(&on->playback, &def, NULL), status);
    check_mentions(on->error.message, word);
    assert_true(flinch_player_idle(on->player));
}

TEST(a_bad_play_or_setting_is_refused_by_name) {
    flinch_montage_def montage = plain_montage("m");
    flinch_montage_set_def set = timeline_set(&montage, 1);
    stage *on = stage_open(set);
    check_refused(on, flinch_default_clip_play_def(1), FLINCH_UNKNOWN_CLIP, "no clip 1");
    check_refused(on, flinch_default_clip_play_def(FLINCH_NONE), FLINCH_NO_MONTAGE, "no montage");
    flinch_play_def def = flinch_default_clip_play_def(0), looped = flinch_default_play_def(0);
    def.slot = "defualt";
    check_refused(on, def, FLINCH_BAD_ARGUMENT, "the nearest is \"default\"");
    def.slot = NULL;
    def.loops = 0;
    check_refused(on, def, FLINCH_OUT_OF_RANGE, "loops is 0");
    looped.loops = 2;
    check_refused(on, looped, FLINCH_BAD_ARGUMENT, "only a plain clip");

    flinch_montage_set *none = NULL;
    flinch_clip_settings settings = flinch_default_clip_settings("clap");
    set.clip_settings = &settings;
    set.clip_settings_count = 1;
    check_status(flinch_montage_set_create(&set, &none, &on->error), FLINCH_UNKNOWN_CLIP);
    check_mentions(on->error.message, "the nearest is \"clip\"");
    settings.clip = "clip";
    settings.gait = true;
    check_status(flinch_montage_set_create(&set, &none, &on->error), FLINCH_BAD_ASSET);
    check_mentions(on->error.message, "stride_start");
    SET_NOTIFIES(settings, {"state", 0.5, 0.2});
    check_status(flinch_montage_set_create(&set, &none, &on->error), FLINCH_BAD_ASSET);
    check_mentions(on->error.message, "only a montage has states");
    stage_close(on);
}

static flinch_root_motion lunge(const doll *who, bool root_motion, bool mirror, mat3x4 *joints) {
    flinch_clip_settings settings = flinch_default_clip_settings("lunge");
    settings.root_motion = root_motion;
    flinch_montage_set_def set = doll_set(who, NULL, 0);
    set.clip_settings = &settings;
    set.clip_settings_count = 1;
    stage *on = stage_open(set);
    assert_int_equal(flinch_montage_set_twin(on->set, DOLL_HAND_L), DOLL_HAND_R);
    assert_int_equal(flinch_montage_set_twin(on->set, DOLL_HIPS), DOLL_HIPS);
    flinch_play_def def = flinch_default_clip_play_def(CLIP_LUNGE);
    def.mirror = mirror;
    play(on, &def);
    stage_run(on, 0.7, 1);
    assert_true(on->events[0].mirrored == mirror);
    check_ok(flinch_pose_to_model(doll_show(who, on), who->skeleton, joints));
    flinch_root_motion moved = flinch_player_take_root_motion(on->set, on->player);
    stage_close(on);
    return moved;
}

static float gap_to_image(vec3 a, vec3 b) {
    return v3_distance(a, v3(-b.x, b.y, b.z));
}

TEST(a_mirrored_play_is_the_image_whatever_the_names_and_bone_axes) {
    static const int32_t twins[] = {DOLL_HIPS, DOLL_ARM_R, DOLL_HAND_R, DOLL_ARM_L, DOLL_HAND_L};
    for (int32_t variant = 0; variant < 4; variant++) {
        doll who = doll_make(DOLL_JOINTS, variant % 2);
        mat3x4 plain[DOLL_JOINTS], image[DOLL_JOINTS];
        flinch_root_motion moved = lunge(&who, variant / 2, false, plain),
                           other = lunge(&who, variant / 2, true, image);
        check_above(gap_to_image(mat_origin(&plain[DOLL_HAND_L]), mat_origin(&plain[DOLL_HAND_R])), 0.2);
        for (int32_t joint = 0; joint < DOLL_JOINTS; joint++)
            check_below(gap_to_image(mat_origin(&plain[joint]), mat_origin(&image[twins[joint]])), 1e-5);
        assert_true((moved.yaw > 1) == (variant / 2) && other.yaw == -moved.yaw);
        check_below(gap_to_image(moved.translation, other.translation), 1e-6);
        doll_free(&who);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clip_plays_with_its_rate_blends_and_loops),
        cmocka_unit_test(a_play_picks_its_slot_and_is_saved_with_it),
        cmocka_unit_test(a_bad_play_or_setting_is_refused_by_name),
        cmocka_unit_test(a_mirrored_play_is_the_image_whatever_the_names_and_bone_axes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
