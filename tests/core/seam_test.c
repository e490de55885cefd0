/* Seams keep position and velocity, and change nothing but the pose. */
#include "doll.h"

#include "asset/clip.h"

#define TICK 0.001

typedef struct smoothness {
    float step, kick; /* the greatest change in a tick, of the angle and of its speed */
} smoothness;

/* At `jump_at` it jumps to section "b". */
static smoothness watch(const doll *who, const flinch_montage_def *def, int32_t joint, double rate,
                        double jump_at) {
    stage *on = stage_open(doll_set(who, def, 1));
    flinch_instance id = stage_play(on, 0, rate);
    smoothness worst = {0, 0};
    float angle = doll_angle(who, on, joint), speed = 0;
    for (int32_t tick = 1; tick < 1500; tick++) {
        stage_run(on, tick * TICK, 1);
        if (fabs(tick * TICK - jump_at) < TICK / 2)
            check_ok(flinch_player_jump(&on->playback, id, "b", FLINCH_DEFAULT_BLEND));
        float step = doll_angle(who, on, joint) - angle;
        worst.step = max_f(worst.step, fabsf(step));
        worst.kick = max_f(worst.kick, tick > 1 ? fabsf(step / (float)TICK - speed) : 0);
        angle += step;
        speed = step / (float)TICK;
    }
    stage_close(on);
    return worst;
}

static void check_smooth(const doll *who, flinch_montage_def def, double jump_at) {
    static const char *const slots[] = {"default", "half", "added"};
    int32_t last = flinch_skeleton_data(who->skeleton)->joint_count - 1;
    for (int32_t variant = 0; variant < 6; variant++) {
        def.slot = slots[variant / 2];
        def.blend_in = variant == 2 ? 1 : 0.25; /* so that a seam comes at part weight */
        flinch_montage_def cut = def;
        cut.seam_blend = 0;
        double rate = variant % 2 && jump_at == 0 ? -1 : 1;
        int32_t joint = last >= DOLL_JOINTS ? last : DOLL_ARM_L;
        smoothness smoothed = watch(who, &def, joint, rate, jump_at);
        check_above(watch(who, &cut, joint, rate, jump_at).step, 0.1);
        check_below(smoothed.step, 0.02);
        check_below(smoothed.kick, 0.3); /* a step from the one clip's speed to the other's is 2.5 */
    }
}

static flinch_montage_def held_montage(void) {
    flinch_montage_def def = flinch_default_montage_def("m");
    def.auto_blend_out = false;
    return def;
}

TEST(every_kind_of_seam_keeps_position_and_velocity) {
    doll who = doll_make(DOLL_JOINTS, true);
    flinch_montage_def joined = held_montage(), looped = joined, linked = joined, jumped = joined;
    SET_SEGMENTS(joined, {"rise", 0, -1, 1, 1}, {"fall", 0, -1, 1, 1});
    SET_SEGMENTS(looped, {"fall", 0.1, 0.7, 1, 3});
    SET_SEGMENTS(linked, {"rise", 0, -1, 1, 1}, {"wave", 0, -1, 1, 1}, {"fall", 0, -1, 1, 1});
    SET_SECTIONS(linked, {"a", 0, "c"}, {"skipped", 1, NULL, true}, {"c", 2});
    SET_SEGMENTS(jumped, {"rise", 0, -1, 1, 1}, {"fall", 0, -1, 0.5, 1});
    SET_SECTIONS(jumped, {"a", 0}, {"b", 1});
    check_smooth(&who, joined, 0);
    check_smooth(&who, looped, 0);
    check_smooth(&who, linked, 0);
    check_smooth(&who, jumped, 0.6);
    check_smooth(&who, jumped, 1.1); /* inside another seam */
    doll_free(&who);
}

TEST(a_notify_on_a_join_hides_no_seam) {
    doll who = doll_make(DOLL_JOINTS, true);
    for (int32_t i = 1; i < 20; i++) {
        flinch_montage_def def = held_montage();
        SET_SEGMENTS(def, {"rise", 0, 0.3 + 0.031 * i, 1, 1}, {"fall", 0, -1, 0.5, 1});
        SET_NOTIFIES(def, {"n", 0.3 + 0.031 * i});
        check_below(watch(&who, &def, DOLL_ARM_L, 0.7 + 0.013 * i, 0).step, 0.02);
    }
    doll_free(&who);
}

TEST(the_joints_of_a_large_skeleton_are_smoothed_too) {
    doll who = doll_make(290, true);
    flinch_montage_def def = held_montage();
    SET_SEGMENTS(def, {"rise", 0, -1, 1, 1}, {"fall", 0, -1, 1, 1});
    check_smooth(&who, def, 0);
    doll_free(&who);
}

static float angle_at(const doll *who, const flinch_montage_def *def, double time, double step) {
    stage *on = stage_open(doll_set(who, def, 1));
    stage_play(on, 0, 1);
    stage_run(on, time, step);
    float angle = doll_angle(who, on, DOLL_ARM_L);
    stage_close(on);
    return angle;
}

TEST(a_seam_is_the_same_at_any_step_and_ends_on_the_clip) {
    doll who = doll_make(DOLL_JOINTS, true);
    flinch_montage_def def = held_montage();
    SET_SEGMENTS(def, {"rise", 0, 0.5, 1, 2}, {"fall", 0, -1, 1, 1});
    float amid = angle_at(&who, &def, 1.07, 10);
    check_below(amid, 1.5); /* the clip is at 1.9 */
    check_near(angle_at(&who, &def, 1.07, 1.0 / 60), amid, 1e-6);
    check_near(angle_at(&who, &def, 1.07, 0.001), amid, 1e-6);
    check_near(angle_at(&who, &def, 1.2, 0.01), 2 - 1.5 * 0.2, 1e-3);
    doll_free(&who);
}

TEST(a_cut_stays_a_cut_and_a_clean_loop_is_left_alone) {
    doll who = doll_make(DOLL_JOINTS, true);
    flinch_montage_def def = held_montage();
    SET_SEGMENTS(def, {"rise", 0, -1, 1, 1}, {"fall", 0, -1, 1, 1, .cut = true}, {"rise", 0, -1, 1, 1});
    check_near(angle_at(&who, &def, 1.01, 0.01), 2 - 1.5 * 0.01, 1e-3);
    check_near(angle_at(&who, &def, 2.01, 0.01), 0.5, 0.02);
    SET_SEGMENTS(def, {"wave", 0, -1, 1, 2});
    def.blend_in = 0;
    check_near(angle_at(&who, &def, 1.05, 0.01), angle_at(&who, &def, 0.05, 1), 1e-6);
    doll_free(&who);
}

TEST(a_seam_of_the_timeline_samples_one_clip) {
    doll who = doll_make(DOLL_JOINTS, true);
    flinch_montage_def def = held_montage();
    SET_SEGMENTS(def, {"rise", 0, 0.8, 1, 1}, {"fall", 0, -1, 1, 1});
    SET_SECTIONS(def, {"a", 0, "c"}, {"b", 0.4, "a"}, {"c", 1.1});
    for (int32_t linked = 0; linked < 2; linked++) {
        stage *on = stage_open(doll_set(&who, &def, 1));
        flinch_instance id = stage_play(on, 0, 1);
        check_ok(flinch_player_set_next(&on->playback, id, "a", linked ? "c" : "b"));
        stage_run(on, linked ? 0.45 : 0.85, 0.01);
        float angle = doll_angle(&who, on, DOLL_ARM_L);
        check_below(angle, 1.2); /* it is still near the outgoing clip, */
        flinch_clip kept = *who.clips[CLIP_RISE];
        *who.clips[CLIP_RISE] = *who.clips[CLIP_WAVE]; /* and yet never reads it */
        check_near(doll_angle(&who, on, DOLL_ARM_L), angle, 0);
        *who.clips[CLIP_RISE] = kept;
        stage_close(on);
    }
    doll_free(&who);
}

TEST(seams_change_no_event_and_no_root_motion) {
    doll who = doll_make(DOLL_JOINTS, true);
    flinch_montage_def def = flinch_default_montage_def("m");
    SET_SEGMENTS(def, {"lunge", 0.1, 0.47, 1.3, 3}, {"lunge", 0.2, -1, 1, 1});
    SET_SECTIONS(def, {"a", 0, "c"}, {"b", 0.7}, {"c", 0.9});
    SET_NOTIFIES(def, {"n", 0.3, 0.2}, {"m", 1.2});
    def.root_motion = true;
    stage *on[2];
    flinch_root_motion moved[2];
    for (int32_t i = 0; i < 2; i++) {
        def.seam_blend = 0.2 * i;
        on[i] = stage_open(doll_set(&who, &def, 1));
        stage_play(on[i], 0, 1.1);
        stage_run(on[i], 3, 1.0 / 60);
        moved[i] = flinch_player_take_root_motion(on[i]->set, on[i]->player);
    }
    assert_int_equal(on[0]->queue.count, on[1]->queue.count);
    for (int32_t i = 0; i < on[0]->queue.count; i++)
        check_near(on[0]->events[i].time, on[1]->events[i].time, 0);
    check_near(on[1]->events[on[1]->queue.count - 1].time, on[1]->events[0].timing.ends_in, 1e-9);
    check_above(v3_length(moved[0].translation), 0.5);
    check_near(v3_distance(moved[0].translation, moved[1].translation), 0, 0);
    stage_close(on[0]);
    stage_close(on[1]);
    doll_free(&who);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_kind_of_seam_keeps_position_and_velocity),
                                       cmocka_unit_test(a_notify_on_a_join_hides_no_seam),
                                       cmocka_unit_test(the_joints_of_a_large_skeleton_are_smoothed_too),
                                       cmocka_unit_test(a_seam_is_the_same_at_any_step_and_ends_on_the_clip),
                                       cmocka_unit_test(a_cut_stays_a_cut_and_a_clean_loop_is_left_alone),
                                       cmocka_unit_test(a_seam_of_the_timeline_samples_one_clip),
                                       cmocka_unit_test(seams_change_no_event_and_no_root_motion)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
