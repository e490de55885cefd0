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

/* A limp ragdoll gets no `control`, so none is given. */
static void check_stays_above(const flinch_physics *physics, dummy *doll, float tick, float seconds,
                              float rise, int trial) {
    dummy_enter(physics, 0, doll);
    for (int i = 1; (float)i * tick < seconds; i++) {
        check_ok(physics->step(physics->context, tick));
        physics->read(physics->context, 0, doll->states);
        for (int32_t b = 0; b < doll->count; b++)
            check(dummy_center(doll, b).y > rise * (float)i * tick - 0.01f,
                  "trial %d: body %d is through at tick %d", trial, b, i);
    }
    check_below(dummy_worst_gap(doll), 0.1 * doll->scale);
    physics->destroy(physics->context);
}

static flinch_physics engine_with_a_sheet(float rise) {
    flinch_engine_def def = flinch_default_engine_def();
    def.ground = false;
    flinch_physics physics = engine_with(def);
    flinch_box sheet = box_at(dv3(0, -0.005, 0), v3(400, 0.01f, 400));
    sheet.velocity.y = rise;
    add_or_skip(&physics, sheet);
    return physics;
}

TEST(a_thin_slab_stops_a_long_fall) {
    for (int trial = 0; trial < 4; trial++) {
        flinch_physics physics = engine_with_a_sheet(0);
        dummy doll = dummy_person(1, dv3(0, 100 + 0.2 * trial, 0));
        check_stays_above(&physics, &doll, TICK, 6, 0, trial);
    }
}

TEST(a_thin_slab_stops_every_limb_at_any_speed_and_tick) {
    static const float ticks[] = {TICK, TICK / 2, 2 * TICK, 0.1f};
    uint64_t seed = 7;
    for (int trial = 0; trial < 420; trial++) {
        float speed = random_between(&seed, 10, 100), rise = trial % 5 == 4 ? 0.3f * speed : 0;
        flinch_physics physics = engine_with_a_sheet(rise);
        float scale = trial % 7 == 6 ? 0.3f : 1;
        dummy doll = dummy_person(scale, dv3(0, scale * random_between(&seed, 0.3f, 1.5f), 0));
        dummy_bend(&doll, PELVIS, quat_about(random_direction(&seed), random_between(&seed, 0, 3)));
        vec3 velocity = v3_along(v3(0, -speed, 0), random_direction(&seed), 0.3f * speed);
        if (trial % 3 == 2) /* the limbs are still, until the joints snatch them */
            doll.states[CHEST].velocity = doll.states[PELVIS].velocity = velocity;
        else if (rise == 0)
            dummy_throw(&doll, velocity);
        check_stays_above(&physics, &doll, ticks[trial % 4], 1, rise, trial);
    }
}

TEST(a_long_tick_is_taken_in_sixtieths) {
    dummy dolls[2];
    for (int i = 0; i < 2; i++) {
        flinch_physics physics = engine_on_earth();
        dolls[i] = dummy_person(1, dv3(0, 0, 0));
        dummy_throw(&dolls[i], v3(1, 0, 3));
        dummy_enter(&physics, 0, &dolls[i]);
        for (int tick = 0; tick < (i ? 15 : 60); tick++)
            check_ok(physics.step(physics.context, i ? 4 * TICK : TICK));
        physics.read(physics.context, 0, dolls[i].states);
        check_status(physics.step(physics.context, 11), FLINCH_BAD_ARGUMENT);
        physics.destroy(physics.context);
    }
    for (int32_t b = 0; b < dolls[0].count; b++)
        check_below(v3_length(dv3_sub(dummy_center(&dolls[0], b), dummy_center(&dolls[1], b))), 0.01);
}

TEST(a_paused_world_takes_any_number_of_changes) {
    flinch_engine_def def = flinch_default_engine_def();
    def.max_bodies = 16;
    def.max_boxes = 1;
    flinch_physics physics = engine_with(def);
    dummy doll = dummy_person(1, dv3(0, 0, 0));
    dummy_enter(&physics, 0, &doll);
    for (int i = 0; i < 3000; i++) {
        physics.enter(physics.context, 0, doll.states, 0);
        check_ok(
            physics.remove_box(physics.context, add_or_skip(&physics, box_at(dv3(i, 0, 5), v3(1, 1, 1)))));
    }
    dummies_run(&physics, &doll, 1, 120);
    check_near(dummy_lowest(&doll), 0, 0.02);
    physics.destroy(physics.context);
}

TEST(bad_boxes_and_too_many_are_refused) {
    flinch_engine_def def = flinch_default_engine_def();
    def.max_boxes = 1;
    flinch_physics physics = engine_with(def);
    flinch_box box = box_at(dv3(0, 0, 0), v3(1, 1, 1));
    uint32_t id = add_or_skip(&physics, box);
    check_status(physics.add_box(physics.context, &box, &id), FLINCH_PHYSICS_FULL);
    box.size.y = 1e20f;
    check_status(physics.add_box(physics.context, &box, &id), FLINCH_OUT_OF_RANGE);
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
                                       cmocka_unit_test(a_thin_slab_stops_a_long_fall),
                                       cmocka_unit_test(a_thin_slab_stops_every_limb_at_any_speed_and_tick),
                                       cmocka_unit_test(a_long_tick_is_taken_in_sixtieths),
                                       cmocka_unit_test(a_paused_world_takes_any_number_of_changes),
                                       cmocka_unit_test(bad_boxes_and_too_many_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
