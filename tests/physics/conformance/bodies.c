#include "dummy.h"

static const dvec3 zero = {0, 0, 0};

TEST(gives_back_the_states_that_it_was_given) {
    flinch_physics physics = engine_in_space();
    dummy doll = dummy_person(1, dv3(3, 4, 5)), read = doll;
    uint64_t seed = 1;
    for (int round = 0; round < 2; round++) {
        for (int32_t i = 0; i < doll.count; i++) {
            dummy_bend(&doll, i, random_rotation(&seed));
            doll.states[i].velocity = v3_scale(random_direction(&seed), 900);
            doll.states[i].spin = v3_scale(random_direction(&seed), 100);
        }
        round ? physics.write(physics.context, 0, doll.states) : dummy_enter(&physics, 0, &doll);
        dummies_run(&physics, &read, 1, 0);
        for (int32_t i = 0; i < doll.count; i++) {
            check_below(v3_length(dv3_sub(read.states[i].position, doll.states[i].position)), 1e-5);
            check_above(fabsf(quat_dot(read.states[i].rotation, doll.states[i].rotation)), 1 - 1e-6);
            check_below(v3_distance(read.states[i].velocity, doll.states[i].velocity), 1e-3);
            check_below(v3_distance(read.states[i].spin, doll.states[i].spin), 1e-3);
        }
    }
    physics.destroy(physics.context);
}

TEST(stays_still_without_gravity) {
    flinch_physics physics = engine_in_space();
    dummy doll = dummy_person(1, zero), start = doll;
    dummy_enter(&physics, 0, &doll);
    dummies_settle(&physics, &doll, 1);
    for (int32_t i = 0; i < doll.count; i++)
        check_below(v3_length(dv3_sub(doll.states[i].position, start.states[i].position)), 1e-4);
    physics.destroy(physics.context);
}

TEST(falls_by_gravity_and_slows_by_drag) {
    flinch_physics physics = engine_on_earth();
    dummy dolls[] = {dummy_person(1, dv3(0, 50, 0)), dummy_person(1, dv3(9, 50, 0))};
    for (int32_t i = 0; i < dolls[1].count; i++)
        dolls[1].controls[i].drag = 1;
    for (int32_t i = 0; i < 2; i++) {
        dummy_throw(&dolls[i], v3(0, 0, 2));
        dummy_enter(&physics, i, &dolls[i]);
    }
    dummies_run(&physics, dolls, 2, 60);
    check_below(v3_distance(dummy_velocity(&dolls[0]), v3(0, -9.81f, 2)), 0.01);
    check_near(dummy_velocity(&dolls[1]).z, 2 * expf(-1), 0.02);
    physics.destroy(physics.context);
}

TEST(keeps_the_momentum_of_a_blow) {
    flinch_physics physics = engine_in_space();
    dummy doll = dummy_person(1, zero);
    doll.states[CHEST].velocity.z = 300 / doll.bodies[CHEST].mass;
    dummy_enter(&physics, 0, &doll);
    for (int tick = 0; tick < 60; tick++) {
        dummies_run(&physics, &doll, 1, 1);
        check_near(dummy_velocity(&doll).z * doll.mass, 300, 3);
        check_below(dummy_worst_gap(&doll), 0.07);
    }
    physics.destroy(physics.context);
}

static void check_fall(flinch_engine_def def, dummy doll, vec3 velocity) {
    flinch_physics physics = engine_with(def);
    dummy_throw(&doll, velocity);
    dummy_enter(&physics, 0, &doll);
    float size = max_f(doll.scale, 0.5f);
    for (int tick = 0; tick < 120; tick++) {
        dummies_run(&physics, &doll, 1, 1);
        check_above(dummy_lowest(&doll), -0.08 * size);
        check_below(dummy_worst_gap(&doll), 0.08 * size);
        check_below(dummy_worst_excess(&doll), 0.45);
    }
    dummies_settle(&physics, &doll, 1);
    check_near(dummy_lowest(&doll), 0, 0.01 * size);
    check_below(dummy_worst_gap(&doll), 0.01 * size);
    check_below(dummy_worst_excess(&doll), 0.08);
    check_below(doll.states[HEAD].position.y, 0.9 * doll.scale);
    dummy asleep = doll;
    dummies_run(&physics, &doll, 1, 30);
    assert_memory_equal(asleep.states, doll.states, sizeof doll.states);
    physics.destroy(physics.context);
}

TEST(falls_whole_and_sleeps_at_every_scale) {
    uint64_t seed = 2;
    for (int i = 0; i < 15; i++) {
        float scale = 0.25f * (float)(1 << i % 5), angle = random_between(&seed, 0, 6.28f);
        check_fall(flinch_default_engine_def(), dummy_person(scale, zero),
                   v3_scale(v3(sinf(angle), 0, cosf(angle)), 3 * sqrtf(scale)));
    }
}

TEST(holds_the_longest_chain) {
    check_fall(flinch_default_engine_def(), dummy_snake(dv3(0, 0.5, 0)), v3(0, 0, 1));
}

TEST(works_far_from_zero) {
    flinch_engine_def def = flinch_default_engine_def();
    def.origin = dv3(1e5, 0, -1e5);
    check_fall(def, dummy_person(1, dv3(1e5 + 3, 0, -1e5)), v3(0, 0, -3));
}

TEST(lands_from_ten_metres) {
    flinch_physics physics = engine_on_earth();
    dummy doll = dummy_person(1, dv3(0, 10, 0));
    dummy_bend(&doll, PELVIS, quat_about(v3(1, 0, 0), 1.2f));
    dummy_enter(&physics, 0, &doll);
    for (int tick = 0; tick < 150; tick++) {
        dummies_run(&physics, &doll, 1, 1);
        check_above(dummy_lowest(&doll), -0.1);
        check_below(dummy_velocity(&doll).y, 2);
    }
    physics.destroy(physics.context);
}

TEST(eases_out_of_the_floor) {
    flinch_physics physics = engine_on_earth();
    dummy doll = dummy_person(1, dv3(0, -0.9, 0));
    dummy_enter(&physics, 0, &doll);
    for (int tick = 0; tick < 240; tick++) {
        dummies_run(&physics, &doll, 1, 1);
        check_below(dummy_velocity(&doll).y, 1.5);
        check_below(dummy_top_speed(&doll), 6);
    }
    check_near(dummy_lowest(&doll), 0, 0.02);
    physics.destroy(physics.context);
}

static dummy lying_at(dvec3 pelvis, float heading) {
    dummy doll = dummy_person(1, dv3(pelvis.x, pelvis.y - 0.95, pelvis.z));
    dummy_bend(&doll, PELVIS, quat_mul(quat_about(v3(0, 1, 0), heading), quat_about(v3(1, 0, 0), -1.57f)));
    return doll;
}

TEST(lies_on_another_and_drops_when_that_leaves) {
    flinch_physics physics = engine_on_earth();
    dummy dolls[] = {lying_at(dv3(0, 0.45, -0.15), 1.57f), lying_at(dv3(0, 0.14, 0), 0)};
    dummy_enter(&physics, 0, &dolls[0]);
    dummy_enter(&physics, 1, &dolls[1]);
    dummies_settle(&physics, dolls, 2);
    check_above(dolls[0].states[PELVIS].position.y, 0.25);
    physics.leave(physics.context, 1);
    assert_false(physics.awake(physics.context, 1));
    dummies_settle(&physics, dolls, 1);
    check_below(dolls[0].states[PELVIS].position.y, 0.15);
    physics.destroy(physics.context);
}

TEST(sleeps_when_told_and_wakes_when_struck) {
    flinch_physics physics = engine_in_space();
    dummy dolls[] = {dummy_person(1, zero), dummy_person(1, dv3(0, 0, -2))};
    dummy_throw(&dolls[0], v3(5, 0, 0));
    dummy_throw(&dolls[1], v3(0, 0, 3));
    dummy_enter(&physics, 0, &dolls[0]);
    dummy_enter(&physics, 1, &dolls[1]);
    physics.sleep(physics.context, 0);
    dummies_run(&physics, dolls, 2, 10);
    assert_false(physics.awake(physics.context, 0));
    check_near(dolls[0].states[PELVIS].position.x, 0, 1e-6);
    dummies_run(&physics, dolls, 2, 50);
    check_above(dummy_velocity(&dolls[0]).z, 1);
    physics.sleep(physics.context, 0);
    physics.control(physics.context, 0, dolls[0].controls, TICK);
    assert_true(physics.awake(physics.context, 0));
    physics.destroy(physics.context);
}

TEST(kinematic_bodies_arrive_touch_nothing_and_keep_their_speed) {
    flinch_physics physics = engine_in_space();
    dummy dolls[] = {dummy_person(1, dv3(0, 0, -1)), dummy_person(1, zero)}, goal = dolls[0];
    dummy_enter(&physics, 0, &dolls[0]);
    dummy_enter(&physics, 1, &dolls[1]);
    for (int tick = 0; tick < 60; tick++) {
        dummy_bend(&goal, PELVIS, quat_about(v3(0, 1, 0), 0.05f));
        for (int32_t i = 0; i < goal.count; i++) {
            goal.states[i].position.z += 3 * TICK;
            dolls[0].controls[i] = (flinch_body_control){.position = goal.states[i].position,
                                                         .rotation = goal.states[i].rotation};
        }
        dummies_run(&physics, dolls, 2, 1);
        check_below(v3_length(dv3_sub(dolls[0].states[HAND].position, goal.states[HAND].position)), 1e-4);
        check_below(dummy_top_speed(&dolls[1]), 1e-4);
    }
    for (int32_t i = 0; i < goal.count; i++)
        dolls[0].controls[i].simulated = true;
    dummies_run(&physics, dolls, 2, 1);
    check_near(dummy_velocity(&dolls[0]).z, 3, 0.05);
    physics.destroy(physics.context);
}

int run_body_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_back_the_states_that_it_was_given),
        cmocka_unit_test(stays_still_without_gravity),
        cmocka_unit_test(falls_by_gravity_and_slows_by_drag),
        cmocka_unit_test(keeps_the_momentum_of_a_blow),
        cmocka_unit_test(falls_whole_and_sleeps_at_every_scale),
        cmocka_unit_test(holds_the_longest_chain),
        cmocka_unit_test(works_far_from_zero),
        cmocka_unit_test(lands_from_ten_metres),
        cmocka_unit_test(eases_out_of_the_floor),
        cmocka_unit_test(lies_on_another_and_drops_when_that_leaves),
        cmocka_unit_test(sleeps_when_told_and_wakes_when_struck),
        cmocka_unit_test(kinematic_bodies_arrive_touch_nothing_and_keep_their_speed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
