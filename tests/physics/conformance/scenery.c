#include "dummy.h"

static uint32_t add_or_skip(const flinch_physics *physics, flinch_box box) {
    uint32_t id = 0;
    if (physics->add_box) {
        check_ok(physics->add_box(physics->context, &box, &id));
        return id;
    }
    physics->destroy(physics->context);
    skip();
    abort();
}

static flinch_physics_contact sweep(const flinch_physics *physics, dvec3 from, vec3 axis, float radius,
                                    vec3 travel) {
    flinch_physics_query query = {.position = from, .axis = axis, .radius = radius};
    flinch_physics_contact contact;
    return physics->sweep(physics->context, &query, travel, &contact)
               ? contact
               : (flinch_physics_contact){.fraction = -1};
}

static bool overlaps(const flinch_physics *physics, dvec3 from, vec3 axis, float radius) {
    flinch_physics_query query = {.position = from, .axis = axis, .radius = radius};
    return physics->overlaps(physics->context, &query);
}

static const vec3 none = {0, 0, 0}, down = {0, -4, 0};

TEST(queries_find_the_ground_and_no_ragdoll) {
    flinch_physics physics = engine_on_earth();
    dummy doll = dummy_person(1, dv3(0, 0, 0));
    dummy_enter(&physics, 0, &doll);
    flinch_physics_contact contact = sweep(&physics, dv3(0, 3, 0), none, 0, down);
    check_near(contact.fraction, 0.75, 1e-4);
    check_near(contact.point.y, 0, 1e-3);
    check_near(contact.normal.y, 1, 1e-4);
    check_near(sweep(&physics, dv3(0, 3, 0), none, 0.2f, down).fraction, 0.7, 1e-3);
    check_near(sweep(&physics, dv3(0, 3, 0), v3(1, -1, 0), 0.2f, down).fraction, 0.45, 1e-3);
    check_near(sweep(&physics, dv3(0, 5, 0), none, 0.2f, down).fraction, -1, 0);
    check_near(sweep(&physics, dv3(0, 1, 0), none, 0.2f, none).fraction, -1, 0);
    check_near(sweep(&physics, dv3(0, -1, 0), none, 0, v3(0, 2, 0)).fraction, -1, 0);
    assert_false(overlaps(&physics, dv3(0, 0.31, 0), v3(0, 1, 0), 0.3f));
    assert_true(overlaps(&physics, dv3(0, 0.29, 0), v3(0, 1, 0), 0.3f));
    assert_true(overlaps(&physics, dv3(0, -5, 0), none, 0));
    physics.destroy(physics.context);
}

TEST(the_ground_may_slope_and_lie_anywhere) {
    flinch_engine_def def = flinch_default_engine_def();
    def.origin = dv3(1e5, 10, 0);
    def.ground_point = dv3(1e5, 7, 0);
    def.ground_normal = v3(-3, 4, 0);
    flinch_physics physics = engine_with(def);
    flinch_physics_contact contact = sweep(&physics, dv3(1e5 + 4, 12, 1), none, 0, down);
    check_below(v3_length(dv3_sub(contact.point, dv3(1e5 + 4, 10, 1))), 1e-3);
    check_below(v3_distance(contact.normal, v3(-0.6f, 0.8f, 0)), 1e-4);
    physics.destroy(physics.context);
}

TEST(queries_find_boxes_but_not_one_that_they_start_in) {
    flinch_physics physics = engine_on_earth();
    flinch_box diamond = box_at(dv3(0, 2, 0), v3(1, 1, 4));
    diamond.rotation = quat_about(v3(0, 0, 1), radians(45));
    diamond.velocity = v3(0, 0, 2);
    add_or_skip(&physics, diamond);
    flinch_physics_contact contact = sweep(&physics, dv3(0.2, 4, 0), none, 0, down);
    check_near(contact.point.y, 1.8 + sqrt(0.5), 1e-3);
    check_near(contact.normal.x, sqrt(0.5), 1e-3);
    check_near(contact.velocity.z, 2, 1e-5);
    check_near(sweep(&physics, dv3(-1, 4, 0), v3(3, 0, 0), 0.1f, down).point.y, 2 + sqrt(0.5), 2e-3);
    check_near(sweep(&physics, dv3(0, 2, 0), none, 0, down).fraction, 0.5, 1e-3);
    check_near(sweep(&physics, dv3(0, 2.8, 0), none, 0.2f, down).fraction, 0.65, 1e-3);
    assert_true(overlaps(&physics, dv3(-1, 2.8, 0), v3(3, 0, 0), 0.1f));
    assert_false(overlaps(&physics, dv3(-1, 2.82, 0), v3(3, 0, 0), 0.1f));
    physics.destroy(physics.context);
}

TEST(a_sleeper_falls_when_its_floor_is_removed) {
    flinch_physics physics = engine_on_earth();
    uint32_t floor = add_or_skip(&physics, box_at(dv3(0, 1.9, 0), v3(10, 0.2f, 10)));
    dummy doll = dummy_person(1, dv3(0, 2, 0));
    dummy_throw(&doll, v3(0, 0, -2));
    dummy_enter(&physics, 0, &doll);
    dummies_settle(&physics, &doll, 1);
    check_near(dummy_lowest(&doll), 2, 0.01);
    check_ok(physics.remove_box(physics.context, floor));
    dummies_settle(&physics, &doll, 1);
    check_near(dummy_lowest(&doll), 0, 0.01);
    add_or_skip(&physics, box_at(dv3(9, 9, 9), v3(1, 1, 1)));
    check_status(physics.remove_box(physics.context, floor), FLINCH_STALE_ID);
    physics.destroy(physics.context);
}

TEST(a_moving_box_carries_a_body) {
    vec3 velocities[] = {{1, 0.5f, 0}, {0, -0.01f, 0.01f}};
    for (int i = 0; i < 2; i++) {
        flinch_physics physics = engine_on_earth();
        flinch_box lift = box_at(dv3(0, 1.9, 0), v3(10, 0.2f, 10));
        lift.velocity = velocities[i];
        add_or_skip(&physics, lift);
        dummy doll = dummy_person(1, dv3(0, 2, 0));
        dummy_throw(&doll, v3(0, 0, -2));
        dummy_enter(&physics, 0, &doll);
        dummies_run(&physics, &doll, 1, 360);
        check_below(v3_distance(dummy_velocity(&doll), lift.velocity), 0.03);
        check_near(dummy_lowest(&doll), 2 + 6 * lift.velocity.y, 0.01);
        physics.destroy(physics.context);
    }
}

TEST(a_thin_wall_stops_a_fast_body) {
    flinch_physics physics = engine_on_earth();
    add_or_skip(&physics, box_at(dv3(0, 5, -3), v3(30, 10, 0.1f)));
    dummy doll = dummy_person(1, dv3(0, 0.5, 0));
    dummy_throw(&doll, v3(0, 0, -30));
    dummy_enter(&physics, 0, &doll);
    dummies_run(&physics, &doll, 1, 90);
    for (int32_t i = 0; i < doll.count; i++)
        check_above(doll.states[i].position.z, -3);
    physics.destroy(physics.context);
}

TEST(bad_boxes_and_too_many_are_refused) {
    flinch_engine_def def = flinch_default_engine_def();
    def.max_boxes = 1;
    flinch_physics physics = engine_with(def);
    flinch_box box = box_at(dv3(0, 0, 0), v3(1, 1, 1));
    uint32_t id = add_or_skip(&physics, box);
    check_status(physics.add_box(physics.context, &box, &id), FLINCH_PHYSICS_FULL);
    box.size.y = 0;
    check_status(physics.add_box(physics.context, &box, &id), FLINCH_OUT_OF_RANGE);
    box.center.x = NAN;
    check_status(physics.add_box(physics.context, &box, &id), FLINCH_NOT_FINITE);
    check_status(physics.remove_box(physics.context, 0), FLINCH_STALE_ID);
    physics.destroy(physics.context);
}

int run_scenery_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(queries_find_the_ground_and_no_ragdoll),
                                       cmocka_unit_test(the_ground_may_slope_and_lie_anywhere),
                                       cmocka_unit_test(queries_find_boxes_but_not_one_that_they_start_in),
                                       cmocka_unit_test(a_sleeper_falls_when_its_floor_is_removed),
                                       cmocka_unit_test(a_moving_box_carries_a_body),
                                       cmocka_unit_test(a_thin_wall_stops_a_fast_body),
                                       cmocka_unit_test(bad_boxes_and_too_many_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
