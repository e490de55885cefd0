/* Scrubbing, slow motion, repeating, stages, presets and the pointer. */
#include "studio/helpers.h"
#include "studio/viewport.h"

static dvec3 head(const studio *self) {
    return place_of(studio_take(self)->run, "head");
}

static flinch_body_info body_of(const studio *self, const char *joint) {
    const runner *run = studio_take(self)->run;
    flinch_body_info info;
    int32_t body = flinch_rig_joint_body(studio_rig(self), flinch_rig_find_joint(studio_rig(self), joint));
    check_ok(flinch_ragdoll_query_body(runner_world(run), runner_character(run, 0), body, &info));
    return info;
}

TEST(scrubbing_shows_each_of_the_last_ten_seconds_as_it_was) {
    enum {
        FRAMES = 900
    };
    static dvec3 seen[FRAMES];
    studio *self = open_studio("figure.glb");
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame == 330 || frame == 560)
            hit_chest(self, frame == 330 ? FLINCH_SPEED : KNOCK_DOWN_SPEED);
        play_for(self, 1.0 / 60);
        seen[frame] = head(self);
    }
    assert_int_equal(self->past.count, 3);
    assert_int_equal(history_length(&self->past), 600);
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        int32_t back = random_below(&seed, 601), frame = FRAMES - 1 - back;
        studio_scrub(self, back);
        assert_int_equal(history_back(&self->past), back);
        /* Where two takes meet, the frame is the later one's. */
        check_near(v3_length(dv3_sub(head(self), seen[frame])), 0, frame == 329 || frame == 559 ? 0.005 : 0);
    }
    studio_scrub(self, 5000);
    assert_int_equal(history_back(&self->past), 600);
    studio_step(self, 600);
    assert_int_equal(history_back(&self->past), 0);
    check_same_place(head(self), seen[FRAMES - 1]);
    studio_destroy(self);
}

TEST(an_action_after_going_back_replaces_what_came_next) {
    studio *self = open_studio("figure.glb");
    play_for(self, 1);
    hit_chest(self, KNOCK_DOWN_SPEED);
    play_for(self, 1);
    studio_scrub(self, 90);
    hit_chest(self, FLINCH_SPEED);
    assert_int_equal(history_back(&self->past), 0);
    self->paused = false;
    play_for(self, 1.5);
    assert_int_equal(studio_character(self, 0).state, FLINCH_STATE_ANIMATED);
    studio_destroy(self);
}

TEST(slow_motion_moves_between_frames_and_changes_nothing) {
    dvec3 ends[2];
    for (int slow = 0; slow < 2; slow++) {
        studio *self = open_studio("figure.glb");
        hit_chest(self, KNOCK_DOWN_SPEED);
        int64_t last = studio_take(self)->frame + 40;
        self->speed = slow ? 0.1 : 1;
        int32_t still = 0;
        while (studio_take(self)->frame < last) {
            dvec3 before = head(self);
            play_for(self, 1.0 / 60);
            still += v3_length(dv3_sub(head(self), before)) == 0;
        }
        assert_int_equal(still, 0);
        studio_step(self, 1);
        ends[slow] = head(self);
        assert_int_equal(lines_with(self, "hit on"), 1);
        studio_destroy(self);
    }
    check_same_place(ends[1], ends[0]);
}

TEST(the_last_hit_repeats_however_long_ago_it_was) {
    studio *self = open_studio("figure.glb");
    studio_repeat(self, true);
    assert_false(self->repeating);
    hit_chest(self, FLINCH_SPEED);
    play_for(self, 3);
    studio_order(self, SCENE_GET_UP, 0);
    play_for(self, 12);
    studio_repeat(self, true);
    play_for(self, 8);
    check_above(lines_with(self, ": flinch"), 3);

    hit_chest(self, 1); /* it takes the other's place */
    int32_t flinches = lines_with(self, ": flinch");
    play_for(self, 10);
    assert_int_equal(lines_with(self, ": flinch"), flinches);
    check_above(lines_with(self, ": stagger"), 2);
    studio_destroy(self);
}

TEST(on_every_stage_the_character_stands_until_it_is_hit) {
    studio *self = open_studio("figure.glb");
    for (stage_kind kind = 0; kind < STAGE_SCENE; kind++) {
        studio_set_stage(self, kind);
        dvec3 start = studio_character(self, 0).root.position;
        play_for(self, 0.5);
        check_below(v3_length(dv3_sub(studio_character(self, 0).root.position, start)), 0.05f);
        hit_chest(self, KNOCK_DOWN_SPEED);
        play_for(self, 1.5);
        float drop = (float)(start.y - place_of(studio_take(self)->run, "pelvis").y);
        if (kind == STAGE_STAIRS || kind == STAGE_SLOPE)
            check_above(drop, 0);
        if (kind == STAGE_WALL)
            check_above(head(self).z, -0.9);
        assert_int_equal(runner_scene(studio_take(self)->run)->character_count > 1, kind == STAGE_CROWD);
    }
    studio_destroy(self);
}

TEST(body_settings_reach_what_they_name_and_outlast_a_hit) {
    studio *self = open_studio("figure.glb");
    studio_apply_preset(self, PRESET_UPPER_BODY);
    play_for(self, 2);
    check_near(body_of(self, "hand_l").weight, 0.8, 1e-6);
    check_near(body_of(self, "foot_l").weight, 0, 0);
    studio_apply_preset(self, PRESET_LIMP_ARM);
    int32_t thigh =
        flinch_rig_joint_body(studio_rig(self), flinch_rig_find_joint(studio_rig(self), "upper_leg_l"));
    studio_set_body(self, thigh, false, (body_setting){true, 0.5f, 1});
    play_for(self, 3);
    const take *before = studio_take(self);
    hit_chest(self, FLINCH_SPEED);
    assert_ptr_not_equal(studio_take(self), before);
    play_for(self, 3);
    check_near(body_of(self, "hand_r").weight, 1, 0);
    check_near(body_of(self, "hand_l").weight, 0, 0);
    check_near(body_of(self, "upper_leg_l").weight, 0.5, 0);
    check_near(body_of(self, "upper_leg_l").drive.strength, 1, 0);
    check_near(body_of(self, "lower_leg_l").weight, 0, 0);
    studio_apply_preset(self, PRESET_DEATH);
    assert_int_equal(studio_character(self, 0).state, FLINCH_STATE_RAGDOLL);
    studio_destroy(self);
}

TEST(a_montage_ends_when_it_was_predicted_to) {
    studio *self = open_studio("figure.glb");
    studio_play_montage(self, flinch_rig_profile(studio_rig(self))->montages[0].name, NULL, 0.7, false);
    play_for(self, 6);
    take_play play = studio_take(self)->notes.play;
    check_above(play.timing.ends_in, 0.1);
    check_near(play.ended - play.started, play.timing.ends_in, 1e-4);
    studio_destroy(self);
}

static view_point point_of(const viewport *view, dvec3 place) {
    view_point at;
    assert_true(camera_project(&view->dolly.now, place, &at.x, &at.y));
    return at;
}

TEST(a_click_hits_a_drag_pulls_and_a_miss_orbits) {
    studio *self = open_studio("figure.glb");
    viewport view = {.dolly = {.now = {.target = {0, 1, 0}, .radius = 1.2f}}, .strength = FLINCH_SPEED};
    viewport_press(&view, self, DRAG_PRESS, point_of(&view, head(self)));
    viewport_release(&view, self);
    assert_int_equal(lines_with(self, "hit on head: flinch"), 1);
    play_for(self, 2);

    dvec3 elbow = place_of(studio_take(self)->run, "lower_arm_l");
    viewport_press(&view, self, DRAG_PRESS, point_of(&view, dv3_add(elbow, v3(0, -0.03f, 0))));
    viewport_move(&view, self, point_of(&view, dv3_add(elbow, v3(0.5f, 0.4f, 0))));
    play_for(self, 1.5);
    check_above(place_of(studio_take(self)->run, "lower_arm_l").y, elbow.y + 0.1);
    viewport_release(&view, self);
    play_for(self, 3);
    check_near(place_of(studio_take(self)->run, "lower_arm_l").y, elbow.y, 0.05);

    studio_scrub(self, 200); /* into the pull */
    studio_order(self, SCENE_GET_UP, 0);
    studio_step(self, 180);
    check_near(place_of(studio_take(self)->run, "lower_arm_l").y, elbow.y, 0.05);

    viewport_press(&view, self, DRAG_PRESS, (view_point){-0.9f, 0});
    viewport_move(&view, self, (view_point){-0.7f, 0});
    viewport_release(&view, self);
    check_below(view.dolly.now.yaw, -0.1f);
    dvec3 target = view.dolly.now.target;
    viewport_press(&view, self, DRAG_PAN, (view_point){0, 0});
    viewport_move(&view, self, (view_point){0.3f, 0.2f});
    check_near(point_of(&view, target).x, 0.3, 1e-4); /* the scene stays under the pointer */
    assert_int_equal(lines_with(self, "hit on"), 1);
    studio_destroy(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scrubbing_shows_each_of_the_last_ten_seconds_as_it_was),
        cmocka_unit_test(an_action_after_going_back_replaces_what_came_next),
        cmocka_unit_test(slow_motion_moves_between_frames_and_changes_nothing),
        cmocka_unit_test(the_last_hit_repeats_however_long_ago_it_was),
        cmocka_unit_test(on_every_stage_the_character_stands_until_it_is_hit),
        cmocka_unit_test(body_settings_reach_what_they_name_and_outlast_a_hit),
        cmocka_unit_test(a_montage_ends_when_it_was_predicted_to),
        cmocka_unit_test(a_click_hits_a_drag_pulls_and_a_miss_orbits)};
    return cmocka_run_group_tests(tests, set_stage, leave_scratch_folder);
}
