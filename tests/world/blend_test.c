/* Blend weights, and how bodies take over from the animation. */
#include "stage.h"

static const flinch_role limbs[][2] = {{FLINCH_ROLE_UPPER_ARM_L, FLINCH_ROLE_LOWER_ARM_L},
                                       {FLINCH_ROLE_LOWER_ARM_R, FLINCH_ROLE_HAND_R},
                                       {FLINCH_ROLE_UPPER_LEG_L, FLINCH_ROLE_LOWER_LEG_L},
                                       {FLINCH_ROLE_LOWER_LEG_R, FLINCH_ROLE_FOOT_R},
                                       {FLINCH_ROLE_PELVIS, FLINCH_ROLE_UPPER_LEG_R}};
#define LIMB_COUNT (sizeof limbs / sizeof *limbs)

static float bone_length(const stage *on, size_t limb) {
    return v3_distance(place_of(on, limbs[limb][0]), place_of(on, limbs[limb][1]));
}

static flinch_selection below(const stage *on, flinch_role role) {
    return flinch_bodies_below(joint_of(on, role), true);
}

static stage *open_walking(void) {
    stage_def def = default_stage();
    def.character.clip = flinch_rig_find_clip(plain_rig(), "flinch_walk");
    return stage_open(&def);
}

static stage *open_weightless(void) {
    stage_def def = default_stage();
    def.engine.gravity = v3(0, 0, 0);
    def.engine.ground = false;
    def.character.clip = FLINCH_NONE;
    def.character.own_pose = true;
    return stage_open(&def);
}

static float fastest_body(const stage *on) {
    float fastest = 0;
    for (int32_t b = 0; b < flinch_rig_data(on->rig)->body_count; b++) {
        flinch_body_info body;
        check_ok(flinch_ragdoll_query_body(on->world, on->actor, b, &body));
        check(v3_finite(body.velocity), "body %d's velocity is not finite", b);
        fastest = max_f(fastest, v3_length(body.velocity));
    }
    return fastest;
}

TEST(a_transition_takes_the_same_time_at_any_frame_rate) {
    static const double rates[] = {10, 30, 60, 144, 1000};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        stage *on = stage_open(NULL);
        check_ok(flinch_ragdoll_start(on->world, on->actor, NULL));
        while (body_at(on, FLINCH_ROLE_PELVIS).weight < 1) {
            check_near(body_at(on, FLINCH_ROLE_HEAD).weight, 1 - exp(-5 * flinch_world_time(on->world)),
                       1e-4);
            stage_step(on, 1 / rates[i]);
        }
        check_near(flinch_world_time(on->world), 0.921 + 0.5 / rates[i], 0.5 / rates[i] + 1e-3);
        stage_close(on);
    }
}

TEST(selections_set_one_body_a_chain_or_all) {
    stage *on = stage_open(NULL);
    int32_t elbow = joint_of(on, FLINCH_ROLE_LOWER_ARM_L), shoulder = joint_of(on, FLINCH_ROLE_UPPER_ARM_L);
    go_limp(on, flinch_bodies_below(shoulder, false), 0.5f);
    check_ok(flinch_ragdoll_add_weight(on->world, on->actor, flinch_one_body(elbow), 0.25f, 0));
    stage_step(on, FRAME);
    assert_false(body_at(on, FLINCH_ROLE_UPPER_ARM_L).simulated);
    check_near(body_at(on, FLINCH_ROLE_LOWER_ARM_L).weight, 0.75, 1e-6);
    check_near(body_at(on, FLINCH_ROLE_HAND_L).weight, 0.5, 1e-6);
    check_ok(flinch_ragdoll_add_weight(on->world, on->actor, flinch_one_body(elbow), 0.5f, 0));
    check_near(body_at(on, FLINCH_ROLE_LOWER_ARM_L).weight, 1, 0);
    assert_int_equal(info_of(on, on->actor).state, FLINCH_STATE_ANIMATED);
    check_ok(flinch_ragdoll_set_simulate(on->world, on->actor, flinch_all_bodies(), false));
    stage_step(on, FRAME);
    check_standing(on, on->actor);
    stage_close(on);
}

TEST(pinned_bodies_are_spared_unless_asked_for) {
    flinch_body_def pins[] = {flinch_default_body_def("hand_l"), flinch_default_body_def("hand_r")};
    pins[0].pin = FLINCH_PIN_KINEMATIC;
    pins[1].pin = FLINCH_PIN_SIMULATED;
    flinch_profile profile = flinch_default_profile();
    profile.bodies = pins;
    profile.body_count = 2;
    stage_def def = default_stage();
    def.profile = &profile;
    stage *on = stage_open(&def);
    flinch_selection upper = below(on, FLINCH_ROLE_SPINE);
    go_limp(on, upper, 0.5f);
    stage_step(on, FRAME);
    check_near(body_at(on, FLINCH_ROLE_HAND_L).weight, 0, 0);
    check_near(body_at(on, FLINCH_ROLE_HAND_R).weight, 1, 0);
    upper.skip_custom = false;
    go_limp(on, upper, 0.5f);
    check_near(body_at(on, FLINCH_ROLE_HAND_L).weight, 0.5, 0);
    check_near(body_at(on, FLINCH_ROLE_HAND_R).weight, 0.5, 0);
    stage_close(on);
}

TEST(an_upper_body_ragdoll_leaves_the_legs_walking) {
    stage *on = open_walking(), *plain = open_walking();
    go_limp(on, below(on, FLINCH_ROLE_SPINE), 0.8f);
    float strayed = 0;
    for (int frame = 0; frame < 120; frame++) {
        stage_step(on, FRAME);
        stage_step(plain, FRAME);
        check_below(v3_distance(place_of(on, FLINCH_ROLE_FOOT_L), place_of(plain, FLINCH_ROLE_FOOT_L)),
                    1e-5f);
        strayed =
            max_f(strayed, v3_distance(place_of(on, FLINCH_ROLE_HEAD), place_of(plain, FLINCH_ROLE_HEAD)));
    }
    check_above(strayed, 0.1f);
    assert_true(info_of(on, on->actor).movement);
    stage_close(on);
    stage_close(plain);
}

static float error_under_drive(float strength, float max_torque) {
    stage *on = open_walking(), *plain = open_walking();
    flinch_drive drive = flinch_default_drive();
    drive.strength = strength;
    drive.max_torque = max_torque;
    go_limp(on, below(on, FLINCH_ROLE_SPINE), 1);
    check_ok(flinch_ragdoll_set_drive(on->world, on->actor, flinch_all_bodies(), &drive));
    stage_run(on, 3);
    stage_run(plain, 3);
    float error = v3_distance(place_of(on, FLINCH_ROLE_HEAD), place_of(plain, FLINCH_ROLE_HEAD));
    stage_close(on);
    stage_close(plain);
    return error;
}

TEST(a_drive_holds_the_pose_up_to_its_torque) {
    check_below(error_under_drive(1, INFINITY), 0.04f);
    check_above(error_under_drive(0, INFINITY), 0.2f);
    check_above(error_under_drive(1, 0.1f), 0.2f);
}

TEST(a_driven_ragdoll_sleeps_while_its_animation_is_still) {
    stage *on = open_walking();
    flinch_drive drive = flinch_default_drive();
    drive.strength = 1;
    go_limp(on, flinch_all_bodies(), 1);
    check_ok(flinch_ragdoll_set_drive(on->world, on->actor, flinch_all_bodies(), &drive));
    stage_run(on, 6);
    assert_false(info_of(on, on->actor).asleep);
    check_ok(
        flinch_character_set_clip(on->world, on->actor, flinch_rig_find_clip(on->rig, "flinch_walk"), 0, 0));
    stage_run(on, 8);
    assert_true(info_of(on, on->actor).asleep);
    figure_points before = points_of(on, on->actor);
    check_ok(
        flinch_character_set_clip(on->world, on->actor, flinch_rig_find_clip(on->rig, "flinch_walk"), 1, 0));
    stage_run(on, 0.4);
    assert_false(info_of(on, on->actor).asleep);
    figure_points after = points_of(on, on->actor);
    check_above(widest_gap(&before, &after), 0.05f);
    stage_close(on);
}

TEST(an_animated_character_has_no_bodies) {
    stage *on = stage_open(NULL);
    stage_run(on, 0.2);
    assert_false(info_of(on, on->actor).has_bodies);
    go_limp(on, flinch_bodies_below(joint_of(on, FLINCH_ROLE_SPINE), true), 0.5f);
    assert_true(info_of(on, on->actor).has_bodies);
    check_ok(flinch_get_up(on->world, on->actor));
    stage_run(on, 1.5);
    check_standing(on, on->actor);
    for (int32_t slot = 0; slot < default_stage().world.max_ragdolls; slot++)
        assert_false(on->physics.awake(on->physics.context, slot));
    stage_close(on);
}

TEST(bones_keep_their_lengths_at_any_scale) {
    static const float scales[] = {0.01f, 0.25f, 4};
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++) {
        stage_def def = default_stage();
        def.character.scale = v3(scales[i], scales[i], scales[i]);
        stage *on = stage_open(&def);
        float lengths[LIMB_COUNT];
        for (size_t limb = 0; limb < LIMB_COUNT; limb++)
            lengths[limb] = bone_length(on, limb);
        check_near(lengths[2], 0.43 * (double)scales[i], 0.05 * (double)scales[i]);
        go_limp(on, flinch_all_bodies(), 1);
        for (int frame = 0; frame < 150; frame++) {
            stage_step(on, FRAME);
            for (size_t limb = 0; limb < LIMB_COUNT; limb++)
                check_near(bone_length(on, limb) / lengths[limb], 1, 1e-3);
        }
        stage_close(on);
    }
}

TEST(a_spawn_half_inside_the_floor_stays_slow) {
    stage_def def = default_stage();
    def.character.position.y = -0.9;
    stage *on = stage_open(&def);
    go_limp(on, flinch_all_bodies(), 1);
    for (int frame = 0; frame < 240; frame++) {
        stage_step(on, FRAME);
        check_below(fastest_body(on), 6.0f);
        check_below(place_of(on, FLINCH_ROLE_PELVIS).y, 1.2f);
    }
    stage_close(on);
}

TEST(a_weightless_bind_pose_stays_still) {
    stage *on = open_weightless();
    figure_points before = points_of(on, on->actor);
    go_limp(on, flinch_all_bodies(), 1);
    stage_run(on, 3);
    figure_points after = points_of(on, on->actor);
    check_below(widest_gap(&before, &after), 1e-3f);
    stage_close(on);
}

static void set_turned_pose(stage *on, uint64_t *seed, float most) {
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(flinch_rig_data(on->rig)->skeleton);
    flinch_transform locals[STAGE_MAX_JOINTS];
    for (int32_t j = 0; j < skeleton->joint_count; j++) {
        locals[j] = skeleton->rest[j];
        locals[j].rotation =
            quat_mul(locals[j].rotation, quat_about(random_direction(seed), random_between(seed, 0, most)));
    }
    check_ok(flinch_character_set_pose(on->world, on->actor, locals, skeleton->joint_count));
    stage_run(on, 2 * FRAME);
}

TEST(a_pose_outside_the_limits_does_not_launch_the_body) {
    for (uint64_t run = 1; run <= 8; run++) {
        uint64_t seed = run;
        stage *on = open_weightless();
        set_turned_pose(on, &seed, 2);
        go_limp(on, flinch_all_bodies(), 1);
        for (int frame = 0; frame < 120; frame++) {
            stage_step(on, FRAME);
            check_below(v3_length(mean_velocity(on)), 0.02f);
            check_below(fastest_body(on), 3.0f);
        }
        stage_close(on);
    }
}

TEST(the_first_physics_pose_is_the_games_own) {
    uint64_t seed = 15;
    stage *on = open_weightless();
    set_turned_pose(on, &seed, 0.15f);
    figure_points shown = points_of(on, on->actor);
    go_limp(on, flinch_all_bodies(), 1);
    stage_step(on, 1e-5);
    figure_points first = points_of(on, on->actor);
    check_near(body_at(on, FLINCH_ROLE_HAND_L).weight, 1, 0);
    check_below(widest_gap(&shown, &first), 1e-3f);
    stage_close(on);
}

TEST(a_jump_is_inherited_at_any_frame_time) {
    static const double steps[] = {0.004, 0.011, FRAME, 0.033, 0.1};
    vec3 jump = v3(4, 3, 0);
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        stage *on = open_weightless();
        for (int frame = 0; frame < 5; frame++) {
            drive_root(on, jump, steps[i]);
            stage_step(on, steps[i]);
        }
        go_limp(on, flinch_all_bodies(), 1);
        vec3 from = place_of(on, FLINCH_ROLE_PELVIS);
        long frames = lround(0.5 / steps[i]);
        for (long frame = 0; frame < frames; frame++)
            stage_step(on, steps[i]);
        vec3 flown = v3_scale(v3_sub(place_of(on, FLINCH_ROLE_PELVIS), from),
                              (float)(1 / (steps[i] * (double)frames)));
        check_below(v3_distance(flown, jump), 0.05f * v3_length(jump));
        stage_close(on);
    }
}

TEST(an_impulse_in_the_first_frame_counts_in_full) {
    static const flinch_role struck[] = {FLINCH_ROLE_CHEST, FLINCH_ROLE_HAND_L, FLINCH_ROLE_FOOT_R,
                                         FLINCH_ROLE_HEAD};
    for (size_t i = 0; i < 2 * sizeof struck / sizeof *struck; i++) {
        stage *on = open_weightless();
        if (i % 2)
            go_limp(on, flinch_all_bodies(), 1);
        strike(on, struck[i / 2], BACKWARD, 5);
        stage_run(on, 3 * FRAME);
        check_below(v3_distance(mean_velocity(on), v3(0, 0, -5)), 0.05f * 5);
        stage_close(on);
    }
}

TEST(a_limb_never_trails_its_parent) {
    stage_def def = default_stage();
    def.world.tick = 1.0 / 30;
    stage *on = stage_open(&def), *plain = stage_open(&def);
    go_limp(on, below(on, FLINCH_ROLE_UPPER_ARM_L), 1);
    for (int frame = 0; frame < 200; frame++) {
        drive_root(on, v3(0, 0, 10), 1.0 / 144);
        drive_root(plain, v3(0, 0, 10), 1.0 / 144);
        stage_step(on, 1.0 / 144);
        stage_step(plain, 1.0 / 144);
        check_below(
            v3_distance(place_of(on, FLINCH_ROLE_UPPER_ARM_L), place_of(plain, FLINCH_ROLE_UPPER_ARM_L)),
            1e-3f);
    }
    check_above(v3_distance(place_of(on, FLINCH_ROLE_HAND_L), place_of(plain, FLINCH_ROLE_HAND_L)), 0.02f);
    stage_close(on);
    stage_close(plain);
}

TEST(fading_one_arm_out_leaves_the_other_alone) {
    stage *both[] = {open_walking(), open_walking()};
    for (int i = 0; i < 2; i++) {
        go_limp(both[i], below(both[i], FLINCH_ROLE_UPPER_ARM_L), 1);
        go_limp(both[i], below(both[i], FLINCH_ROLE_UPPER_ARM_R), 1);
        stage_run(both[i], 0.4);
    }
    check_ok(
        flinch_ragdoll_recover(both[0]->world, both[0]->actor, below(both[0], FLINCH_ROLE_UPPER_ARM_L), 10));
    for (int frame = 0; frame < 90; frame++) {
        stage_step(both[0], FRAME);
        stage_step(both[1], FRAME);
        check_below(v3_distance(place_of(both[0], FLINCH_ROLE_HAND_R), place_of(both[1], FLINCH_ROLE_HAND_R)),
                    1e-3f);
        check_below(v3_distance(body_at(both[0], FLINCH_ROLE_HAND_R).velocity,
                                body_at(both[1], FLINCH_ROLE_HAND_R).velocity),
                    0.02f);
    }
    assert_false(body_at(both[0], FLINCH_ROLE_HAND_L).simulated);
    stage_close(both[0]);
    stage_close(both[1]);
}

TEST(a_pulled_hand_comes_along_and_returns) {
    stage *on = stage_open(NULL), *plain = stage_open(NULL);
    vec3 target = v3_add(place_of(on, FLINCH_ROLE_HAND_L), v3(0.2f, 0.3f, 0.3f));
    check_ok(flinch_ragdoll_pull(on->world, on->actor, joint_of(on, FLINCH_ROLE_HAND_L), to_doubles(target)));
    stage_run(on, 1);
    check_below(v3_distance(place_of(on, FLINCH_ROLE_HAND_L), target), 0.2f);
    check_ok(flinch_ragdoll_let_go(on->world, on->actor));
    stage_run(on, 2);
    stage_run(plain, 3);
    check_below(v3_distance(place_of(on, FLINCH_ROLE_HAND_L), place_of(plain, FLINCH_ROLE_HAND_L)), 1e-4f);
    stage_close(on);
    stage_close(plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_transition_takes_the_same_time_at_any_frame_rate),
        cmocka_unit_test(selections_set_one_body_a_chain_or_all),
        cmocka_unit_test(pinned_bodies_are_spared_unless_asked_for),
        cmocka_unit_test(an_upper_body_ragdoll_leaves_the_legs_walking),
        cmocka_unit_test(a_drive_holds_the_pose_up_to_its_torque),
        cmocka_unit_test(a_driven_ragdoll_sleeps_while_its_animation_is_still),
        cmocka_unit_test(an_animated_character_has_no_bodies),
        cmocka_unit_test(bones_keep_their_lengths_at_any_scale),
        cmocka_unit_test(a_spawn_half_inside_the_floor_stays_slow),
        cmocka_unit_test(a_weightless_bind_pose_stays_still),
        cmocka_unit_test(a_pose_outside_the_limits_does_not_launch_the_body),
        cmocka_unit_test(the_first_physics_pose_is_the_games_own),
        cmocka_unit_test(a_jump_is_inherited_at_any_frame_time),
        cmocka_unit_test(an_impulse_in_the_first_frame_counts_in_full),
        cmocka_unit_test(a_limb_never_trails_its_parent),
        cmocka_unit_test(fading_one_arm_out_leaves_the_other_alone),
        cmocka_unit_test(a_pulled_hand_comes_along_and_returns),
    };
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
