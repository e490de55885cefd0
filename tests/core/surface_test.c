#include "skin/triangle.h"
#include "support/ball.h"

/* How far the ball's flat triangles lie inside its sphere. */
#define FACETS 3e-3

static flinch_surface_hit swept(const ball *subject, flinch_sweep sweep) {
    flinch_surface_hit hit;
    check_ok(flinch_surface_sweep(subject->mesh, subject->skinning, &sweep, &hit));
    return hit;
}

static flinch_surface_hit nearest(const ball *subject, vec3 point) {
    flinch_surface_hit hit;
    check_ok(flinch_surface_nearest(subject->mesh, subject->skinning, point, &hit));
    assert_true(hit.found);
    return hit;
}

static ball *still_ball(void) {
    ball *subject = ball_create(NULL, 0, FLINCH_SIMD_AUTO);
    ball_update(subject);
    return subject;
}

TEST(every_shape_touches_a_ball_where_it_should) {
    ball *subject = still_ball();
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        vec3 out = random_direction(&seed), axis = v3_scale(v3_perpendicular(out), i & 1 ? 0.7f : 0);
        flinch_sweep sweep = flinch_default_sweep(v3_along(axis, out, 3), v3_scale(out, -10));
        sweep.to = v3_along(sweep.from, axis, -3);
        sweep.radius = i & 2 ? 0.25f : 0;
        flinch_surface_hit hit = swept(subject, sweep);
        assert_true(hit.found);
        check_near(hit.distance, 2 - sweep.radius, FACETS);
        check_near(hit.fraction, hit.distance / 10, 1e-6);
        check_below(v3_distance(hit.point, out), i & 3 ? 0.1 : FACETS);
        check_below(v3_distance(hit.normal, hit.point), FACETS);
        if (fabsf(hit.point.y) > 0.05f)
            assert_int_equal(hit.joint, hit.point.y > 0 ? BALL_HIGH : BALL_LOW);
        sweep.motion = v3_scale(out, sweep.radius - 1.99f);
        assert_false(swept(subject, sweep).found);
        sweep.motion = out;
        assert_false(swept(subject, sweep).found);
        check_near(nearest(subject, v3_scale(out, 0.7f)).distance, 0.3, FACETS);
    }
    ball_destroy(subject);
}

TEST(no_ray_slips_through_a_vertex) {
    ball *subject = still_ball();
    for (int32_t i = 0; i < BALL_VERTICES; i++) {
        vec3 vertex = subject->plain.positions[i];
        check_near(
            swept(subject, flinch_default_sweep(v3_scale(vertex, 5), v3_scale(vertex, -1000))).distance, 4,
            1e-3);
    }
    ball_destroy(subject);
}

static triangle triangle_at(const ball *subject, int32_t first_index) {
    const uint32_t *corners = flinch_mesh_data(subject->mesh)->indices + first_index;
    const vec3 *positions = subject->plain.positions;
    return (triangle){{positions[corners[0]], positions[corners[1]], positions[corners[2]]}};
}

TEST(culling_loses_nothing_in_any_pose) {
    ball *subject = still_ball();
    uint64_t seed = 2;
    int32_t hits = 0;
    for (int i = 0; i < 60; i++) {
        flinch_transform pose = {random_direction(&seed), random_rotation(&seed),
                                 v3(1, 0.6f, i % 2 ? 1.5f : -1)};
        subject->joints[BALL_HIGH] = mat_from_transform(&pose);
        ball_update(subject);
        vec3 start = v3_scale(random_direction(&seed), 3);
        flinch_sweep sweep =
            flinch_default_sweep(start, v3_along(v3_scale(start, -2), random_direction(&seed), 2.5f));
        sweep.to = v3_along(start, random_direction(&seed), i % 3 == 2 ? 0.8f : 0);
        sweep.radius = i % 3 ? 0.1f : 0;
        float first = INFINITY, least = INFINITY;
        for (int32_t index = 0; index < flinch_mesh_data(subject->mesh)->index_count; index += 3) {
            triangle face = triangle_at(subject, index);
            corner_shares shares;
            first = min_f(flinch_triangle_sweep(&face, &sweep, min_f(first, 1), &shares), first);
            least = min_f(v3_distance(start, triangle_point(&face, flinch_triangle_nearest(&face, start))),
                          least);
        }
        flinch_surface_hit hit = swept(subject, sweep);
        check_near(hit.found ? hit.fraction : INFINITY, first, 1e-4);
        check_near(nearest(subject, start).distance, least, 1e-5);
        hits += hit.found;
    }
    check(hits > 20 && hits < 60, "%d of 60 sweeps hit", hits);
    ball_destroy(subject);
}

TEST(a_shape_that_starts_in_touch_has_not_moved) {
    ball *subject = still_ball();
    flinch_sweep sweep = flinch_default_sweep(v3(0.5f, 0.1f, 0.1f), v3(0, 0, 0));
    assert_false(swept(subject, sweep).found);
    sweep.to = v3(2, 0.1f, 0.1f);
    flinch_surface_hit hit = swept(subject, sweep);
    assert_true(hit.found);
    check_near(hit.fraction, 0, 0);
    check_near(hit.point.x, 0.99, FACETS);
    sweep.radius = -1;
    check_status(flinch_surface_sweep(subject->mesh, subject->skinning, &sweep, &hit), FLINCH_OUT_OF_RANGE);
    check_status(flinch_surface_nearest(subject->mesh, subject->skinning, v3(NAN, 0, 0), &hit),
                 FLINCH_NOT_FINITE);
    ball_destroy(subject);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_touches_a_ball_where_it_should),
        cmocka_unit_test(no_ray_slips_through_a_vertex),
        cmocka_unit_test(culling_loses_nothing_in_any_pose),
        cmocka_unit_test(a_shape_that_starts_in_touch_has_not_moved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
