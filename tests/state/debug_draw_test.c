/* Debug lines lie where the things that they show are. */
#include "phases.h"

#define MAX_LINES 8192

typedef struct drawing {
    int32_t count;
    dvec3 ends[MAX_LINES][2];
    uint32_t colors[MAX_LINES];
    vec3 low, high;
} drawing;

static drawing drawn;

static void keep_line(void *user, flinch_dvec3 from, flinch_dvec3 to, uint32_t color) {
    drawing *into = user;
    check(into->count < MAX_LINES && dv3_finite(from) && dv3_finite(to),
          "line %d is one too many, or not finite", into->count);
    into->ends[into->count][0] = from;
    into->ends[into->count][1] = to;
    into->colors[into->count++] = color;
    into->low = v3_min(into->low, v3_min(to_floats(from), to_floats(to)));
    into->high = v3_max(into->high, v3_max(to_floats(from), to_floats(to)));
}

static flinch_status try_draw(const stage *on, flinch_debug_draw_def def) {
    drawn.count = 0;
    drawn.low = v3(INFINITY, INFINITY, INFINITY);
    drawn.high = v3_scale(drawn.low, -1);
    def.line = keep_line;
    def.user = &drawn;
    return flinch_debug_draw(on->world, &def);
}

#define DRAW(on, part) check_ok(try_draw(on, (flinch_debug_draw_def){.part = true}))

static float distance_to_an_end(vec3 point) {
    float nearest = INFINITY;
    for (int32_t i = 0; i < 2 * drawn.count; i++)
        nearest = min_f(nearest, v3_distance(point, to_floats(drawn.ends[i / 2][i % 2])));
    return nearest;
}

static int32_t count_color(uint32_t mask, uint32_t color) {
    int32_t count = 0;
    for (int32_t i = 0; i < drawn.count; i++)
        count += (drawn.colors[i] & mask) == color;
    return count;
}

TEST(bones_and_limits_start_at_the_joints) {
    stage *on = stage_in_phase("falling", at_home);
    figure_points joints = points_of(on, on->actor);
    DRAW(on, skeleton);
    assert_int_equal(drawn.count, joints.count - 1);
    for (int32_t j = 0; j < joints.count; j++)
        check_below(distance_to_an_end(joints.at[j]), 1e-5);
    DRAW(on, limits);
    for (int32_t b = 1; b < flinch_rig_data(on->rig)->body_count; b++)
        check_below(distance_to_an_end(joints.at[flinch_rig_body_joint(on->rig, b)]), 1e-5);
    stage_close(on);
}

TEST(bodies_fill_the_figure_and_show_their_weights) {
    stage *on = stage_open(NULL);
    DRAW(on, bodies);
    check_near(drawn.low.y, 0, 0.05);
    check_near(drawn.high.y, 1.8, 0.06);
    assert_int_equal(count_color(0xff00ff, 0x0000ff), drawn.count);
    go_limp(on, flinch_bodies_below(joint_of(on, FLINCH_ROLE_UPPER_ARM_L), true), 1);
    DRAW(on, bodies);
    assert_int_equal(count_color(0xff00ff, 0xff0000), 3 * drawn.count / flinch_rig_data(on->rig)->body_count);
    stage_close(on);
}

TEST(a_contact_shows_while_its_dent_lasts) {
    stage *on = stage_open(NULL);
    flinch_hit_def blow = blow_to(on, FLINCH_ROLE_CHEST, BACKWARD, 0.3f);
    blow.animation = blow.physics = false;
    flinch_hit_result result;
    check_ok(flinch_hit(on->world, on->actor, &blow, &result));
    stage_run(on, 0.05);
    DRAW(on, contacts);
    check_below(distance_to_an_end(to_floats(result.point)), 0.005);
    check_below(v3_distance(drawn.low, drawn.high), 1);
    stage_run(on, 1);
    DRAW(on, contacts);
    assert_int_equal(drawn.count, 0);
    stage_close(on);
}

static void check_capsule_stands_at(dvec3 root, float height) {
    check_near(drawn.low.y, root.y, 1e-3);
    check_near(drawn.high.y, root.y + height, 1e-3);
    check_near((drawn.low.x + drawn.high.x) / 2, root.x, 0.02);
    check_near((drawn.low.z + drawn.high.z) / 2, root.z, 0.02);
}

TEST(the_capsule_shows_where_it_stands_will_stand_or_did_not_fit) {
    stage *on = stage_in_phase("rising", at_home);
    DRAW(on, capsule);
    stage_run_until(on, FLINCH_STATE_ANIMATED, 5);
    check_capsule_stands_at(info_of(on, on->actor).root.position, info_of(on, on->actor).height);
    DRAW(on, capsule);
    check_capsule_stands_at(info_of(on, on->actor).root.position, info_of(on, on->actor).height);
    assert_int_equal(count_color(0xffffff, 0xff0000), 0);

    go_limp(on, flinch_all_bodies(), 1);
    stage_run(on, 3);
    DRAW(on, capsule);
    assert_int_equal(drawn.count, 0);
    stage_add_box(on, v3(0, 1.2f, 0), v3(40, 0.2f, 40));
    check_ok(flinch_get_up(on->world, on->actor));
    stage_run(on, 3);
    DRAW(on, capsule);
    assert_true(drawn.count > 0 && count_color(0xffffff, 0xff0000) == drawn.count);
    stage_close(on);
}

TEST(lines_are_in_the_worlds_axes_and_unit) {
    static drawing at_origin;
    stage *plain = stage_in_phase("changing_clip", at_home),
          *other = stage_in_phase("changing_clip", in_z_up_centimeters);
    check_ok(try_draw(plain, flinch_default_debug_draw_def()));
    at_origin = drawn;
    check_ok(try_draw(other, flinch_default_debug_draw_def()));
    assert_int_equal(drawn.count, at_origin.count);
    for (int32_t i = 0; i < drawn.count; i++)
        check_below(v3_length(dv3_sub(drawn.ends[i][1],
                                      point_at(in_z_up_centimeters, to_floats(at_origin.ends[i][1])))),
                    0.01);
    stage_close(plain);
    stage_close(other);
}

TEST(one_character_can_be_picked_and_drawing_changes_nothing) {
    stage *on = stage_open(NULL);
    flinch_debug_draw_def def = flinch_default_debug_draw_def();
    flinch_character_id second = stage_add_character(on, v3(10, 0, 0), 0);
    stage_run(on, 0.1);
    saved before = save_world(on->world);
    check_ok(try_draw(on, def));
    int32_t both = drawn.count;
    def.only = second;
    check_ok(try_draw(on, def));
    assert_int_equal(2 * drawn.count, both);
    check_above(drawn.low.x, 9);
    check_unchanged(on->world, before);
    check_status(flinch_debug_draw(on->world, &def), FLINCH_BAD_ARGUMENT);
    check_ok(flinch_character_destroy(on->world, second));
    check_status(try_draw(on, def), FLINCH_STALE_ID);
    free(before.bytes);
    stage_close(on);
}

TEST(a_step_shows_where_the_foot_will_land) {
    stage *on = stage_in_phase("idle", at_home);
    DRAW(on, steps);
    assert_int_equal(drawn.count, 0);
    flinch_push_def shove = flinch_default_push_def();
    shove.velocity = v3(0, 0, -1.2f);
    check_ok(flinch_push(on->world, on->actor, &shove, NULL));
    vec3 spot = v3(0, 0, 0);
    for (int32_t frame = 0; frame < 300; frame++) {
        check_ok(flinch_world_update(on->world, 1.0 / 60));
        DRAW(on, steps);
        spot = drawn.count ? to_floats(drawn.ends[0][1]) : spot;
    }
    assert_int_equal(drawn.count, 0);
    figure_points joints = points_of(on, on->actor);
    vec3 left = joints.at[flinch_rig_role_joint(on->rig, FLINCH_ROLE_FOOT_L)];
    vec3 right = joints.at[flinch_rig_role_joint(on->rig, FLINCH_ROLE_FOOT_R)];
    left.y = right.y = 0;
    check_below(spot.z, -0.2);
    check_below(min_f(v3_distance(spot, left), v3_distance(spot, right)), 0.03);
    stage_close(on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bones_and_limits_start_at_the_joints),
        cmocka_unit_test(bodies_fill_the_figure_and_show_their_weights),
        cmocka_unit_test(a_contact_shows_while_its_dent_lasts),
        cmocka_unit_test(the_capsule_shows_where_it_stands_will_stand_or_did_not_fit),
        cmocka_unit_test(a_step_shows_where_the_foot_will_land),
        cmocka_unit_test(lines_are_in_the_worlds_axes_and_unit),
        cmocka_unit_test(one_character_can_be_picked_and_drawing_changes_nothing)};
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
