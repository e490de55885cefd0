#include "dummy.h"

static float angle_between(quat a, quat b) {
    return v3_length(quat_log(quat_mul(quat_inverse(a), b)));
}

/* Only `body` and those below it are simulated, and they touch nothing. */
static dummy held_above(int32_t body) {
    dummy doll = dummy_person(1, dv3(0, 1, 0));
    for (int32_t i = 0; i < doll.count; i++) {
        doll.controls[i].simulated =
            i == body || (i > body && doll.controls[doll.bodies[i].parent].simulated);
        doll.bodies[i].ignores = UINT32_MAX;
    }
    return doll;
}

/* The furthest that a body gets when set spinning about `axis` of its limit's frame. */
static float furthest_turn(int32_t body, vec3 axis) {
    flinch_physics physics = engine_in_space();
    dummy doll = held_above(body);
    doll.count = body + 1;
    doll.states[body].spin = quat_rotate(doll.bodies[body].limit.parent_frame, v3_scale(axis, 12));
    dummy_enter(&physics, 0, &doll);
    float furthest = 0;
    for (int tick = 0; tick < 60; tick++) {
        dummies_run(&physics, &doll, 1, 1);
        furthest = max_f(furthest, angle_between(quat_identity(), dummy_turn(&doll, body)));
    }
    physics.destroy(physics.context);
    return furthest;
}

TEST(a_hinge_turns_one_way_about_z) {
    check_near(furthest_turn(LOWER_LEG, v3(0, 0, 1)), 2.4, 0.1);
    check_below(furthest_turn(LOWER_LEG, v3(0, 0, -1)), 0.1);
    check_below(furthest_turn(LOWER_LEG, v3(0, 1, 0)), 0.1);
    check_below(furthest_turn(LOWER_LEG, v3(1, 0, 0)), 0.1);
}

TEST(a_cone_has_a_bound_for_each_axis) {
    check_near(furthest_turn(UPPER_LEG, v3(-1, 0, 0)), 0.5, 0.1);
    check_near(furthest_turn(UPPER_LEG, v3(0, 1, 0)), 1.2, 0.1);
    check_near(furthest_turn(UPPER_LEG, v3(0, 0, -1)), 0.6, 0.1);
}

TEST(a_pose_outside_the_limits_eases_in) {
    uint64_t seed = 3;
    for (int round = 0; round < 6; round++) {
        flinch_physics physics = engine_in_space();
        dummy doll = dummy_person(1, dv3(0, 0, 0));
        for (int32_t i = 0; i < doll.count; i++) {
            dummy_bend(&doll, i, quat_about(random_direction(&seed), 1.5f));
            doll.bodies[i].ignores = UINT32_MAX;
        }
        dummy_enter(&physics, 0, &doll);
        for (int tick = 0; tick < 150; tick++) {
            dummy before = doll;
            dummies_run(&physics, &doll, 1, 1);
            check_below(dummy_top_speed(&doll), 5);
            for (int32_t i = 1; i < doll.count; i++)
                check_below(angle_between(dummy_turn(&before, i), dummy_turn(&doll, i)), 0.2);
        }
        check_below(v3_length(dummy_velocity(&doll)), 0.01);
        check_below(dummy_worst_excess(&doll), 0.03);
        physics.destroy(physics.context);
    }
}

TEST(a_body_that_starts_off_its_joint_eases_in) {
    flinch_physics physics = engine_in_space();
    dummy doll = dummy_person(1, dv3(0, 0, 0));
    for (int32_t i = UPPER_ARM; i <= HAND; i++)
        doll.states[i].position = dv3_add(doll.states[i].position, v3(0, 0.06f, 0.08f));
    dummy_enter(&physics, 0, &doll);
    for (int tick = 0; tick < 60; tick++) {
        dummies_run(&physics, &doll, 1, 1);
        check_below(dummy_top_speed(&doll), 0.5);
    }
    check_below(dummy_worst_gap(&doll), 0.002);
    physics.destroy(physics.context);
}

/* How far the elbow ends from its target, with the upper body driven under gravity. */
static float elbow_error(quat target, float max_torque) {
    flinch_physics physics = engine_on_earth();
    dummy doll = held_above(SPINE);
    for (int32_t i = 0; i < doll.count; i++)
        doll.controls[i].frequency = 20;
    doll.controls[LOWER_ARM].target = target;
    doll.controls[LOWER_ARM].max_torque = max_torque;
    dummy_enter(&physics, 0, &doll);
    dummies_run(&physics, &doll, 1, 90);
    check_below(angle_between(dummy_turn(&doll, CHEST), quat_identity()), radians(2));
    physics.destroy(physics.context);
    return angle_between(dummy_turn(&doll, LOWER_ARM), target);
}

TEST(motors_reach_their_targets_even_past_the_limits) {
    check_below(elbow_error(quat_about(v3(0, -1, 0), 1.5f), 1e3f), radians(2));
    check_below(elbow_error(quat_negate(quat_about(v3(0, -1, 0), 1.5f)), 1e3f), radians(2));
    check_below(elbow_error(quat_about(v3(1, 0, 0), 1), 1e3f), radians(2));
}

TEST(a_motor_keeps_to_its_torque) {
    check_above(elbow_error(quat_about(v3(0, 0, 1), 1), 0.5f), 0.8);
}

TEST(a_motor_swings_at_its_frequency) {
    flinch_physics physics = engine_in_space();
    dummy doll = held_above(HEAD);
    doll.controls[HEAD].frequency = 1;
    doll.controls[HEAD].damping_ratio = 0;
    doll.controls[HEAD].target = quat_about(v3(0, 1, 0), 0.3f);
    dummy_enter(&physics, 0, &doll);
    dummies_run(&physics, &doll, 1, 15);
    check_near(quat_log(dummy_turn(&doll, HEAD)).y, 0.3, 0.04);
    physics.destroy(physics.context);
}

TEST(friction_holds_a_joint) {
    for (int sticky = 0; sticky < 2; sticky++) {
        flinch_physics physics = engine_on_earth();
        dummy doll = held_above(HAND);
        doll.bodies[HAND].joint_friction = sticky ? 1 : 0;
        dummy_enter(&physics, 0, &doll);
        dummies_run(&physics, &doll, 1, 20);
        float droop = angle_between(dummy_turn(&doll, HAND), quat_identity());
        check(sticky ? droop < 0.02f : droop > 0.3f, "the hand droops by %g", (double)droop);
        physics.destroy(physics.context);
    }
}

TEST(bodies_of_one_ragdoll_collide_unless_ignored) {
    for (int ignored = 0; ignored < 2; ignored++) {
        flinch_physics physics = engine_in_space();
        dummy doll = dummy_person(1, dv3(0, 0, 0));
        for (int32_t i = 0; i < doll.count; i++) {
            doll.controls[i].frequency = 10;
            doll.bodies[i].ignores |= ignored ? UINT32_MAX : 0;
        }
        doll.controls[UPPER_LEG].target = quat_about(v3(0, 0, 1), -0.24f);
        dummy_enter(&physics, 0, &doll);
        dummies_run(&physics, &doll, 1, 90);
        float apart = v3_length(dv3_sub(doll.states[FOOT].position, doll.states[doll.count - 1].position));
        check(ignored ? apart < 0.03f : apart > 0.07f, "the feet are %g apart", (double)apart);
        physics.destroy(physics.context);
    }
}

int run_joint_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_hinge_turns_one_way_about_z),
                                       cmocka_unit_test(a_cone_has_a_bound_for_each_axis),
                                       cmocka_unit_test(a_pose_outside_the_limits_eases_in),
                                       cmocka_unit_test(a_body_that_starts_off_its_joint_eases_in),
                                       cmocka_unit_test(motors_reach_their_targets_even_past_the_limits),
                                       cmocka_unit_test(a_motor_keeps_to_its_torque),
                                       cmocka_unit_test(a_motor_swings_at_its_frequency),
                                       cmocka_unit_test(friction_holds_a_joint),
                                       cmocka_unit_test(bodies_of_one_ragdoll_collide_unless_ignored)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
