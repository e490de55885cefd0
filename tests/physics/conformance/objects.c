/* Shapes, props and movers, for a back end that has them. */
#include "dummy.h"

#include <stdlib.h>
#include <string.h>

#define FLOOR_CELLS 20
#define FLOOR_HEIGHT 1.0

static const vec3 wedge[] = {{-0.3f, 0, -0.2f}, {0.3f, 0, -0.2f}, {-0.3f, 0, 0.2f},
                             {0.3f, 0, 0.2f},   {-0.3f, 0.2f, 0}, {0.3f, 0.2f, 0}};
static const vec3 square[] = {{-5, 0, -5}, {-5, 0, 5}, {5, 0, -5}, {5, 0, 5}};
static const uint32_t square_faces[] = {0, 1, 2, 3, 2, 1};

static flinch_physics open_engine(flinch_physics physics) {
    if (!physics.add_shape) {
        physics.destroy(physics.context);
        skip();
    }
    return physics;
}

static flinch_shape_def crate(void) {
    return (flinch_shape_def){FLINCH_SHAPE_BOX, .size = {0.4f, 0.4f, 0.4f}};
}

static flinch_shape_def ball(void) {
    return (flinch_shape_def){FLINCH_SHAPE_CAPSULE, .radius = 0.2f};
}

static flinch_shape_def hull(void) {
    return (flinch_shape_def){FLINCH_SHAPE_CONVEX, .points = wedge, .point_count = 6};
}

static flinch_shape_def sheet(void) {
    return (flinch_shape_def){FLINCH_SHAPE_MESH, .points = square, .indices = square_faces, .point_count = 4,
                              .index_count = 6};
}

/* Level, of cells that are half a metre wide. */
static flinch_shape_def field(void) {
    static const float heights[(FLOOR_CELLS + 1) * (FLOOR_CELLS + 1)] = {0};
    return (flinch_shape_def){FLINCH_SHAPE_HEIGHT_FIELD, .size = {10, 0, 10}, .heights = heights,
                              .columns = FLOOR_CELLS + 1, .rows = FLOOR_CELLS + 1};
}

static uint32_t add_def(const flinch_physics *physics, flinch_shape_def shape, flinch_object_def def) {
    uint32_t id;
    check_ok(physics->add_shape(physics->context, &shape, &def.shape, NULL));
    check_ok(physics->add_object(physics->context, &def, &id, NULL));
    return id;
}

static uint32_t add(const flinch_physics *physics, flinch_shape_def shape, dvec3 position, float mass,
                    vec3 velocity) {
    flinch_object_def def = flinch_default_object_def(0);
    def.position = position;
    def.mass = mass;
    def.velocity = velocity;
    def.user_data = 77;
    return add_def(physics, shape, def);
}

static flinch_body_state state_of(const flinch_physics *physics, uint32_t id) {
    flinch_body_state state;
    check_ok(physics->read_object(physics->context, id, &state));
    return state;
}

static void run(const flinch_physics *physics, int32_t ticks) {
    dummies_run(physics, NULL, 0, ticks);
}

static int32_t count_movers(const flinch_physics *physics) {
    int32_t count = 0;
    flinch_mover mover;
    for (int32_t cursor = 0; physics->next_mover(physics->context, &cursor, &mover);)
        count++;
    return count;
}

static double lowest_of(flinch_shape_def shape, flinch_body_state state) {
    float lowest = shape.kind == FLINCH_SHAPE_CAPSULE ? -shape.radius : INFINITY;
    for (int i = 0; i < (shape.kind == FLINCH_SHAPE_BOX ? 8 : shape.point_count); i++) {
        vec3 corner =
            shape.points
                ? shape.points[i]
                : v3_mul(shape.size, v3(i & 1 ? 0.5f : -0.5f, i & 2 ? 0.5f : -0.5f, i & 4 ? 0.5f : -0.5f));
        lowest = min_f(lowest, quat_rotate(state.rotation, corner).y);
    }
    return state.position.y + (double)lowest;
}

TEST(every_prop_comes_to_rest_on_every_floor) {
    const flinch_shape_def props[] = {crate(), ball(), hull()};
    const flinch_shape_def floors[] = {sheet(), field(), {FLINCH_SHAPE_BOX, .size = {10, 1, 10}}};
    uint64_t seed = 5;
    for (int i = 0; i < 24; i++) {
        flinch_physics physics = open_engine(engine_on_earth());
        double level = i % 4 == 3 ? 0 : FLOOR_HEIGHT;
        if (level > 0)
            add(&physics, floors[i % 4], dv3(0, level - (double)floors[i % 4].size.y / 2, 0), 0, v3(0, 0, 0));
        flinch_object_def def = flinch_default_object_def(0);
        def.position = dv3(0.1, 2.5, -0.2);
        def.rotation = quat_about(random_direction(&seed), 1);
        def.velocity = v3_scale(random_direction(&seed), 0.3f);
        def.mass = 10;
        uint32_t id = add_def(&physics, props[i / 4 % 3], def);
        run(&physics, 1200);
        flinch_body_state state = state_of(&physics, id);
        check_near(lowest_of(props[i / 4 % 3], state), level, 0.008);
        if (props[i / 4 % 3].kind == FLINCH_SHAPE_BOX)
            check_near(state.position.y, level + 0.2, 0.008);
        check(count_movers(&physics) == 0, "case %d still moves, at %g m/s", i,
              (double)v3_length(state.velocity));
        physics.destroy(physics.context);
    }
}

TEST(a_stack_stands_and_falls_when_its_foot_goes) {
    flinch_physics physics = open_engine(engine_on_earth());
    uint32_t ids[3];
    for (int i = 0; i < 3; i++) {
        flinch_object_def def = flinch_default_object_def(0);
        def.position = dv3(0.03 * i, 0.2 + 0.41 * i, 0);
        def.rotation = quat_about(v3(0, 1, 0), 0.7f * (float)i);
        def.mass = 10;
        ids[i] = add_def(&physics, crate(), def);
    }
    run(&physics, 240);
    check_below(v3_length(dv3_sub(state_of(&physics, ids[2]).position, dv3(0.06, 1, 0))), 0.02f);
    assert_int_equal(count_movers(&physics), 0);
    check_ok(physics.remove_box(physics.context, ids[0]));
    run(&physics, 120);
    check_near(state_of(&physics, ids[2]).position.y, 0.6, 0.02);
    physics.destroy(physics.context);
}

TEST(nothing_catches_on_the_edges_within_a_floor) {
    dummy flat = dummy_person(1, dv3(0, 0, 0));
    flat.count = 1;
    double travels[2][2];
    for (int meshed = 0; meshed < 2; meshed++) {
        flinch_physics physics = open_engine(engine_on_earth());
        add(&physics, meshed ? field() : (flinch_shape_def){FLINCH_SHAPE_BOX, .size = {10, 1, 10}},
            dv3(0, FLOOR_HEIGHT - (meshed ? 0 : 0.5), 0), 0, v3(0, 0, 0));
        uint32_t id = add(&physics, crate(), dv3(-4, FLOOR_HEIGHT + 0.2, 2.1), 10, v3(6, 0, 0.5f));
        dummy body = flat;
        body.states[0].position =
            dv3(-4, FLOOR_HEIGHT + body.states[0].position.y - dummy_lowest(&body), -2.1);
        dummy_throw(&body, v3(6, 0, 0));
        dummy_enter(&physics, 0, &body);
        dummies_run(&physics, &body, 1, 50);
        travels[meshed][0] = state_of(&physics, id).position.x + 4;
        travels[meshed][1] = body.states[0].position.x + 4;
        physics.destroy(physics.context);
    }
    check_above(travels[0][0], 2);
    check_near(travels[1][0], travels[0][0], 0.15);
    check_near(travels[1][1], travels[0][1], 0.15);
}

TEST(nothing_fast_goes_through_triangles) {
    flinch_physics physics = open_engine(engine_on_earth());
    add(&physics, sheet(), dv3(0, 5, 0), 0, v3(0, 0, 0));
    uint32_t id = add(&physics, crate(), dv3(2, 9, 0), 10, v3(0, -60, 0));
    dummy doll = dummy_person(1, dv3(0, 9, 0));
    dummy_throw(&doll, v3(0, -60, 0));
    dummy_enter(&physics, 0, &doll);
    dummies_settle(&physics, &doll, 1);
    check_near(dummy_lowest(&doll), 5, 0.02);
    check_near(state_of(&physics, id).position.y, 5.2, 0.02);
    physics.destroy(physics.context);
}

TEST(a_prop_lies_on_a_ragdoll_and_both_sleep) {
    flinch_physics physics = open_engine(engine_on_earth());
    dummy doll = dummy_person(1, dv3(0, 0, 0));
    dummy_bend(&doll, PELVIS, quat_about(v3(1, 0, 0), PI_F / 2));
    dummy_enter(&physics, 0, &doll);
    dummies_settle(&physics, &doll, 1);
    dvec3 over = dummy_center(&doll, SPINE);
    uint32_t id = add(&physics, (flinch_shape_def){FLINCH_SHAPE_BOX, .size = {1.2f, 0.1f, 1.2f}},
                      dv3(over.x, 0.5, over.z), 15, v3(0, 0, 0));
    dummies_run(&physics, &doll, 1, 600);
    check_above(state_of(&physics, id).position.y, 0.15);
    assert_false(physics.awake(physics.context, 0));
    assert_int_equal(count_movers(&physics), 0);
    physics.destroy(physics.context);
}

static bool drop_ray(const flinch_physics *physics, dvec3 from, float radius, float travel,
                     flinch_physics_contact *contact) {
    return physics->sweep(physics->context, &(flinch_physics_query){.position = from, .radius = radius},
                          v3(0, travel, 0), contact);
}

TEST(queries_find_heights_holes_hulls_and_sides) {
    flinch_physics physics = open_engine(engine_in_space());
    const float heights[] = {0, 1, 2, 0, 1, NAN};
    flinch_shape_def slope = {FLINCH_SHAPE_HEIGHT_FIELD, .size = {4, 0, 2}, .heights = heights, .columns = 3,
                              .rows = 2};
    add(&physics, slope, dv3(0, 0, 0), 0, v3(0, 0, 0));
    slope.two_sided = true;
    add(&physics, slope, dv3(0, 0, 10), 0, v3(0, 0, 0));
    add(&physics, hull(), dv3(0, 0, 20), 0, v3(0, 0, 0));
    flinch_physics_contact met;
    assert_true(drop_ray(&physics, dv3(-1, 5, 0.3), 0, -10, &met));
    check_near(met.point.y, 0.5, 1e-3);
    check_below(v3_distance(met.normal, v3_scale(v3(-1, 2, 0), 1 / sqrtf(5))), 1e-3f);
    assert_int_equal(met.user_data, 77);
    assert_true(drop_ray(&physics, dv3(-1, 5, 0.3), 0.2f, -10, &met));
    check_near(5 - 10 * met.fraction, 0.5 + 0.1 * sqrt(5), 2e-3);
    assert_false(drop_ray(&physics, dv3(1.8, 5, 0.8), 0, -10, &met));
    assert_false(drop_ray(&physics, dv3(-1, -5, 0.3), 0, 10, &met));
    assert_true(drop_ray(&physics, dv3(-1, -5, 10.3), 0, 10, &met));
    check_below(met.normal.y, 0);
    assert_true(drop_ray(&physics, dv3(0, 5, 20.1), 0, -10, &met));
    check_near(met.point.y, 0.1, 8e-3);
    check_near(met.normal.z, sqrt(0.5), 0.02);
    assert_true(
        physics.overlaps(physics.context, &(flinch_physics_query){.position = {-1, 0.6, 0}, .radius = 0.2f}));
    assert_false(
        physics.overlaps(physics.context, &(flinch_physics_query){.position = {-1, 0.8, 0}, .radius = 0.2f}));
    physics.destroy(physics.context);
}

TEST(a_query_can_pass_over_light_props_that_move) {
    flinch_physics physics = open_engine(engine_in_space());
    uint32_t id = add(&physics, crate(), dv3(0, 0, 0), 10, v3(1, 0, 0));
    flinch_physics_query ray = {.position = {0, 1, 0}, .ignored_mass = 5};
    flinch_physics_contact met;
    assert_true(physics.sweep(physics.context, &ray, v3(0, -2, 0), &met));
    ray.ignored_mass = 20;
    assert_false(physics.sweep(physics.context, &ray, v3(0, -2, 0), &met));
    check_ok(physics.write_object(physics.context, id, &(flinch_body_state){.rotation = quat_identity()}));
    assert_true(physics.sweep(physics.context, &ray, v3(0, -2, 0), &met));
    physics.destroy(physics.context);
}

TEST(a_mover_is_listed_met_and_pushed) {
    flinch_physics physics = open_engine(engine_in_space());
    add(&physics, crate(), dv3(9, 0, 0), 0, v3(0, 0, 0));
    uint32_t id = add(&physics, crate(), dv3(0, 0, 0), 10, v3(0, 0, 3));
    flinch_mover mover;
    int32_t cursor = 0;
    assert_true(physics.next_mover(physics.context, &cursor, &mover));
    assert_int_equal(count_movers(&physics), 1);
    assert_int_equal(mover.user_data, 77);
    check_near(mover.high.x, 0.2, 1e-3);
    flinch_physics_query probe = {.position = {0.15, 0, 1}, .radius = 0.1f};
    flinch_physics_contact met;
    assert_true(physics.sweep_mover(physics.context, mover.id, &probe, v3(0, 0, -1), &met));
    check_near(met.fraction, 0.7, 2e-3);
    check_near(met.velocity.z, 3, 1e-4);
    check_near(met.inverse_mass, 0.1 + 0.15 * 0.15 / (10 * 0.16 / 6), 2e-3);
    probe.position.z = 0.25;
    assert_true(physics.sweep_mover(physics.context, mover.id, &probe, v3(0, 0, -0.01f), &met));
    check_near(met.fraction, 0, 0);
    check_near(met.normal.z, 1, 1e-3);
    physics.push(physics.context, mover.id, dv3(0.15, 0, 0.2), v3(0, 0, -10));
    check_near(state_of(&physics, id).velocity.z, 2, 1e-4);
    check_near(state_of(&physics, id).spin.y, 1.5 / (10 * 0.16 / 6), 0.02);
    physics.destroy(physics.context);
}

TEST(a_kinematic_body_that_blocks_stops_only_its_own_limbs) {
    for (int blocks = 0; blocks < 2; blocks++) {
        flinch_physics physics = open_engine(engine_in_space());
        dummy doll = dummy_person(1, dv3(0, 0, 0));
        doll.count = 2;
        doll.bodies[1] = doll.bodies[0];
        doll.bodies[0].ignores = doll.bodies[1].ignores = 0;
        doll.states[1] = doll.states[0];
        doll.states[1].position.z = 1;
        doll.states[1].velocity.z = -2;
        doll.controls[0] = (flinch_body_control){
            .position = doll.states[0].position, .rotation = doll.states[0].rotation, .blocks = blocks};
        dummy_enter(&physics, 0, &doll);
        dvec3 center = dummy_center(&doll, 0);
        uint32_t id = add(&physics, ball(), dv3(center.x, center.y + 1, center.z), 1, v3(0, -10, 0));
        dummies_run(&physics, &doll, 1, 60);
        check(blocks ? doll.states[1].position.z > 0.1 : doll.states[1].position.z < -0.9, "it ends at %g",
              doll.states[1].position.z);
        check_near(state_of(&physics, id).velocity.y, -10, 1e-3);
        physics.destroy(physics.context);
    }
}

static uint32_t add_a_pile(const flinch_physics *physics, uint32_t shape, uint64_t seed) {
    uint32_t id = 0;
    for (int i = 0; i < 6; i++) {
        flinch_object_def def = flinch_default_object_def(shape);
        def.position = dv3_add(dv3(0, 3 + 0.7 * i, 0), v3_scale(random_direction(&seed), 0.1f));
        def.spin = random_direction(&seed);
        def.mass = 5;
        check_ok(physics->add_object(physics->context, &def, &id, NULL));
    }
    return id;
}

TEST(props_go_back_exactly_unless_their_shape_is_gone) {
    flinch_physics physics = open_engine(engine_on_earth());
    add(&physics, field(), dv3(0, FLOOR_HEIGHT, 0), 0, v3(0, 0, 0));
    flinch_shape_def wedge_def = hull();
    uint32_t shape;
    check_ok(physics.add_shape(physics.context, &wedge_def, &shape, NULL));
    uint32_t top = add_a_pile(&physics, shape, 3);
    dummy doll = dummy_person(1, dv3(0, FLOOR_HEIGHT, 0)), start;
    dummy_enter(&physics, 0, &doll);
    dummies_run(&physics, &doll, 1, 50);
    size_t size = physics.save(physics.context, NULL, 0);
    void *saved = malloc(size);
    physics.save(physics.context, saved, size);
    start = doll;
    dvec3 ends[2][2];
    for (int pass = 0; pass < 2; pass++) {
        doll = start;
        dummies_run(&physics, &doll, 1, 100);
        ends[pass][0] = state_of(&physics, top).position;
        ends[pass][1] = doll.states[HAND].position;
        check_ok(physics.remove_box(physics.context, top));
        add_a_pile(&physics, shape, 4);
        dummies_run(&physics, &doll, 1, 10);
        check_ok(physics.restore(physics.context, saved, size));
    }
    assert_memory_equal(ends[0], ends[1], sizeof ends[0]);
    check_status(physics.remove_shape(physics.context, shape), FLINCH_IN_USE);
    for (uint32_t i = 0; i < 6; i++)
        check_ok(physics.remove_box(physics.context, top - i));
    check_ok(physics.remove_shape(physics.context, shape));
    check_status(physics.restore(physics.context, saved, size), FLINCH_STALE_ID);
    free(saved);
    physics.destroy(physics.context);
}

TEST(bad_shapes_and_objects_are_refused_by_name) {
    flinch_physics physics = open_engine(engine_on_earth());
    const float holes[] = {NAN, 0, 0, NAN}, endless[] = {0, 0, 0, INFINITY};
    const struct {
        flinch_shape_def def;
        flinch_status status;
        const char *word;
    } cases[] = {
        {{FLINCH_SHAPE_BOX, .size = {1, 0, 1}}, FLINCH_OUT_OF_RANGE, "size.y"},
        {{FLINCH_SHAPE_CAPSULE, .radius = NAN}, FLINCH_NOT_FINITE, "radius"},
        {{FLINCH_SHAPE_CONVEX, .points = square, .point_count = 4}, FLINCH_DEGENERATE_BODY, "flat"},
        {{FLINCH_SHAPE_CONVEX, .point_count = 4}, FLINCH_BAD_ARGUMENT, "points"},
        {{FLINCH_SHAPE_MESH, .points = square, .indices = square_faces, .point_count = 3, .index_count = 6},
         FLINCH_OUT_OF_RANGE,
         "index 3"},
        {{FLINCH_SHAPE_MESH, .points = square, .indices = square_faces, .point_count = 4,
          .index_count = INT32_MAX},
         FLINCH_OVER_LIMIT,
         "triangles"},
        {{FLINCH_SHAPE_HEIGHT_FIELD, .size = {1, 0, 1}, .heights = holes, .columns = 2, .rows = 2},
         FLINCH_DEGENERATE_BODY,
         "area"},
        {{FLINCH_SHAPE_HEIGHT_FIELD, .size = {1, 0, 1}, .heights = endless, .columns = 2, .rows = 2},
         FLINCH_NOT_FINITE,
         "height"},
        {{FLINCH_SHAPE_HEIGHT_FIELD, .heights = holes, .columns = 1 << 20, .rows = 1 << 20},
         FLINCH_OVER_LIMIT,
         "triangles"}};
    flinch_error error;
    flinch_object_def def = flinch_default_object_def(0);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        check_status(physics.add_shape(physics.context, &cases[i].def, &def.shape, &error), cases[i].status);
        check(strstr(error.message, cases[i].word), "%s", error.message);
    }
    uint32_t id;
    check_status(physics.add_object(physics.context, &def, &id, &error), FLINCH_STALE_ID);
    flinch_shape_def mesh = sheet();
    check_ok(physics.add_shape(physics.context, &mesh, &def.shape, NULL));
    def.mass = 1;
    check_status(physics.add_object(physics.context, &def, &id, &error), FLINCH_UNSUPPORTED);
    check_status(physics.read_object(physics.context, 1 << 16, &(flinch_body_state){.spin = {0, 0, 0}}),
                 FLINCH_STALE_ID);
    physics.destroy(physics.context);
}

int run_object_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_prop_comes_to_rest_on_every_floor),
        cmocka_unit_test(a_stack_stands_and_falls_when_its_foot_goes),
        cmocka_unit_test(nothing_catches_on_the_edges_within_a_floor),
        cmocka_unit_test(nothing_fast_goes_through_triangles),
        cmocka_unit_test(a_prop_lies_on_a_ragdoll_and_both_sleep),
        cmocka_unit_test(queries_find_heights_holes_hulls_and_sides),
        cmocka_unit_test(a_query_can_pass_over_light_props_that_move),
        cmocka_unit_test(a_mover_is_listed_met_and_pushed),
        cmocka_unit_test(a_kinematic_body_that_blocks_stops_only_its_own_limbs),
        cmocka_unit_test(props_go_back_exactly_unless_their_shape_is_gone),
        cmocka_unit_test(bad_shapes_and_objects_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
