/* Commands on top of each other: momentum and pose carry over, and the later command wins. */
#include "stage.h"

#define RUN 6.0f

static stage *open_settled(const stage_def *def) {
    stage *on = stage_open(def);
    stage_run(on, 0.2);
    return on;
}

static void run_for(stage *on, int frames) {
    for (int i = 0; i < frames; i++) {
        drive_root(on, v3(0, 0, RUN), FRAME);
        stage_step(on, FRAME);
    }
}

static void kill_now(stage *on) {
    check_ok(flinch_kill(on->world, on->actor, NULL));
}

TEST(the_killing_shot_keeps_its_impulse) {
    for (int order = 0; order < 4; order++) {
        stage *on = open_settled(NULL);
        if (order == 0)
            kill_now(on);
        else if (order == 1)
            go_limp(on, flinch_all_bodies(), 1);
        strike(on, FLINCH_ROLE_CHEST, BACKWARD, 1.5f);
        if (order == 3)
            go_limp(on, flinch_all_bodies(), 1);
        else
            kill_now(on);
        check_near(mean_velocity(on).z, -1.5, 0.075);
        stage_close(on);
    }
}

TEST(pellets_throw_a_body_as_one_slug_would) {
    stage *on = open_settled(NULL);
    for (int i = 0; i < 12; i++)
        strike(on, FLINCH_ROLE_CHEST, BACKWARD, 0.3f);
    check_near(mean_velocity(on).z, -3.6, 0.12);
    stage_close(on);
}

TEST(a_run_is_inherited_once) {
    stage *on = open_settled(NULL);
    run_for(on, 20);
    check_ok(flinch_ragdoll_start(on->world, on->actor, NULL));
    stage_run(on, 0.3);
    float before = mean_velocity(on).z;
    kill_now(on);
    check_near(mean_velocity(on).z, before, 0.1);
    stage_close(on);
}

TEST(a_run_is_over_once_a_death_clip_has_played) {
    stage *on = open_settled(NULL);
    run_for(on, 20);
    flinch_kill_def death = flinch_default_kill_def();
    death.montage = flinch_rig_find_montage(on->rig, "flinch_front_high");
    death.delay = 0.5f;
    check_ok(flinch_kill(on->world, on->actor, &death));
    stage_run(on, 0.6);
    assert_true(info_of(on, on->actor).has_bodies);
    check_near(mean_velocity(on).z, 0, 0.2);
    stage_close(on);
}

/* 0: between frames; 1: before the ticks; 2: after them. */
static void check_runner_dies_in_stride(int when, bool flinching, float pose_rate, int frames) {
    stage *on = open_settled(NULL);
    flinch_detail detail = flinch_default_detail();
    detail.pose_rate = pose_rate;
    check_ok(flinch_character_set_detail(on->world, on->actor, &detail));
    run_for(on, frames);
    if (flinching)
        strike(on, FLINCH_ROLE_CHEST, BACKWARD, 0.05f);
    run_for(on, 3);
    for (int frame = 0; frame < 3; frame++) {
        float was = place_of(on, FLINCH_ROLE_PELVIS).z;
        if (info_of(on, on->actor).movement)
            drive_root(on, v3(0, 0, RUN), FRAME);
        if (when == 0)
            kill_now(on);
        check_ok(flinch_world_before_physics(on->world, FRAME));
        if (when == 1)
            kill_now(on);
        check_ok(flinch_world_step_physics(on->world));
        kill_now(on);
        check_ok(flinch_world_after_physics(on->world));
        check_near(place_of(on, FLINCH_ROLE_PELVIS).z - was, (double)RUN * FRAME, 0.025);
    }
    stage_close(on);
}

TEST(a_runner_dies_in_stride_at_any_point_of_the_frame) {
    for (int i = 0; i < 6; i++)
        check_runner_dies_in_stride(i / 2, i % 2, 0, 20);
    for (int frames = 20; frames < 32; frames++)
        check_runner_dies_in_stride(0, false, 5, frames);
}

TEST(a_death_hands_over_to_simple_bodies) {
    stage_def def = default_stage();
    def.world.max_ragdolls = 0;
    stage *on = open_settled(&def);
    flinch_kill_def death = flinch_default_kill_def();
    death.montage = flinch_rig_find_montage(on->rig, "flinch_stagger_front");
    death.delay = 0.1f;
    check_ok(flinch_kill(on->world, on->actor, &death));
    stage_run(on, 2.2);
    assert_true(info_of(on, on->actor).simple_bodies);
    check_below(place_of(on, FLINCH_ROLE_HEAD).y, 0.6);
    stage_close(on);
}

TEST(a_hit_or_a_weight_takes_back_a_recovery) {
    for (int by_hit = 0; by_hit < 2; by_hit++) {
        stage *on = open_settled(NULL);
        go_limp(on, flinch_all_bodies(), 1);
        stage_run(on, 3);
        check_ok(flinch_ragdoll_recover(on->world, on->actor, flinch_all_bodies(), 5));
        if (by_hit)
            strike(on, FLINCH_ROLE_CHEST, BACKWARD, 5);
        else
            check_ok(flinch_ragdoll_set_weight(on->world, on->actor, flinch_all_bodies(), 1, 0));
        stage_run(on, 0.2);
        assert_int_equal(info_of(on, on->actor).state, FLINCH_STATE_RAGDOLL);
        stage_close(on);
    }
}

TEST(a_drive_given_during_a_get_up_is_kept) {
    stage *on = open_settled(NULL);
    strike(on, FLINCH_ROLE_CHEST, BACKWARD, 3);
    stage_run_until(on, FLINCH_STATE_GETTING_UP, 8);
    flinch_ragdoll_def powered = flinch_default_ragdoll_def();
    powered.drive.strength = 1;
    check_ok(flinch_ragdoll_start(on->world, on->actor, &powered));
    stage_run(on, 0.2);
    check_near(body_at(on, FLINCH_ROLE_CHEST).drive.strength, 1, 0);
    stage_close(on);
}

TEST(changing_one_weight_of_a_lying_body_pops_nothing) {
    stage_def def = default_stage();
    def.character.clip = flinch_rig_find_clip(plain_rig(), "flinch_walk");
    stage *on = open_settled(&def);
    go_limp(on, flinch_all_bodies(), 1);
    stage_run(on, 6);
    figure_points before = points_of(on, on->actor);
    check_ok(flinch_ragdoll_set_weight(on->world, on->actor,
                                       flinch_one_body(joint_of(on, FLINCH_ROLE_HAND_L)), 0.9f, 5));
    stage_step(on, FRAME);
    figure_points after = points_of(on, on->actor);
    check_below(widest_gap(&before, &after), 0.002f);
    stage_close(on);
}

static flinch_profile pinning(flinch_body_def *body, const char *joint) {
    *body = flinch_default_body_def(joint);
    body->pin = FLINCH_PIN_SIMULATED;
    flinch_profile profile = flinch_default_profile();
    profile.bodies = body;
    profile.body_count = 1;
    return profile;
}

TEST(pinned_bodies_give_their_slot_to_a_knock_down) {
    flinch_body_def body;
    flinch_profile profile = pinning(&body, "hand_l");
    stage_def def = default_stage();
    def.profile = &profile;
    def.world.max_ragdolls = 1;
    stage *on = open_settled(&def);
    flinch_character_id holder = on->actor;
    on->actor = stage_add_character(on, v3(5, 0, 0), 0);
    stage_run(on, 0.2);
    assert_true(info_of(on, holder).has_bodies);
    assert_false(strike(on, FLINCH_ROLE_CHEST, BACKWARD, 3).no_bodies);
    stage_run_until(on, FLINCH_STATE_ANIMATED, 9);
    stage_run(on, 1);
    assert_true(info_of(on, holder).has_bodies || info_of(on, on->actor).has_bodies);
    stage_close(on);
}

TEST(the_root_body_cannot_be_pinned_as_simulated) {
    flinch_body_def body;
    flinch_profile profile = pinning(&body, "pelvis");
    check_profile_refused(&profile, FLINCH_BAD_ARGUMENT, "pelvis");
}

static void respawn_far_away(void *user, flinch_world *world, const flinch_event *event) {
    (void)user;
    check_ok(flinch_character_reset(world, event->character,
                                    &(flinch_root){.position = {50, 0, 0}, .heading = 1}));
}

TEST(a_respawn_in_a_callback_is_not_root_motion) {
    flinch_segment_def segment = flinch_default_segment_def("flinch_idle");
    flinch_notify_def notify = {.name = "branch", .time = 0.1, .branching = true};
    flinch_montage_def montage = flinch_default_montage_def("wait");
    montage.segments = &segment;
    montage.notifies = &notify;
    montage.segment_count = montage.notify_count = 1;
    flinch_profile profile = flinch_default_profile();
    profile.montages = &montage;
    profile.montage_count = 1;
    stage_def def = default_stage();
    def.profile = &profile;
    def.world.on_branch = respawn_far_away;
    stage *on = stage_open(&def);
    flinch_play_def play = flinch_default_play_def(0);
    check_ok(flinch_character_play(on->world, on->actor, &play, NULL));
    stage_step(on, 0.12);
    flinch_character_info info = info_of(on, on->actor);
    check_near(info.root.position.x, 50, 0);
    check_near(v3_length(info.root_shift) + fabsf(info.root_turn), 0, 0);
    stage_close(on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_killing_shot_keeps_its_impulse),
        cmocka_unit_test(pellets_throw_a_body_as_one_slug_would),
        cmocka_unit_test(a_run_is_inherited_once),
        cmocka_unit_test(a_run_is_over_once_a_death_clip_has_played),
        cmocka_unit_test(a_runner_dies_in_stride_at_any_point_of_the_frame),
        cmocka_unit_test(a_death_hands_over_to_simple_bodies),
        cmocka_unit_test(a_hit_or_a_weight_takes_back_a_recovery),
        cmocka_unit_test(a_drive_given_during_a_get_up_is_kept),
        cmocka_unit_test(changing_one_weight_of_a_lying_body_pops_nothing),
        cmocka_unit_test(pinned_bodies_give_their_slot_to_a_knock_down),
        cmocka_unit_test(the_root_body_cannot_be_pinned_as_simulated),
        cmocka_unit_test(a_respawn_in_a_callback_is_not_root_motion),
    };
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
