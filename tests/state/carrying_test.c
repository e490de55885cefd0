/* Teleports, and shifts of the origin, at every moment of a character's life. */
#include "phases.h"

static const vec3 far_off = {40, 0, -25};

static flinch_status set_root(stage *on, dvec3 position, float heading) {
    flinch_root root = {.position = position, .heading = heading};
    return flinch_character_set_root(on->world, on->actor, &root);
}

static void teleport(stage *on, vec3 by, float turn) {
    flinch_root root = info_of(on, on->actor).root;
    check_ok(set_root(on, dv3_add(root.position, by), root.heading + turn));
}

/* The widest gap between the actor of `moved`, and that of `stayed` moved in the same way. */
static float gap_after(const stage *stayed, const stage *moved, place where, vec3 pivot, vec3 by,
                       float turn) {
    figure_points wanted = points_at(stayed, where), got = points_at(moved, where);
    for (int32_t j = 0; j < wanted.count; j++)
        wanted.at[j] = v3_add(v3_add(pivot, by),
                              quat_rotate(quat_about(v3(0, 1, 0), turn), v3_sub(wanted.at[j], pivot)));
    return widest_gap(&wanted, &got);
}

TEST(a_teleported_body_carries_on_as_it_would_have) {
    for (int32_t i = 0; i < phase_count; i++) {
        if (phases[i].state == FLINCH_STATE_ANIMATED)
            continue;
        stage *stayed = stage_in_phase(phases[i].name, at_home),
              *moved = stage_in_phase(phases[i].name, at_home);
        vec3 pivot = to_floats(info_of(moved, moved->actor).root.position);
        teleport(stayed, v3(1e-5f, 0, 0), 0); /* which wakes it too */
        teleport(moved, far_off, 2);
        check_below(gap_after(stayed, moved, at_home, pivot, far_off, 2), 1e-4);
        stage_run(stayed, 0.1);
        stage_run(moved, 0.1);
        float gap = gap_after(stayed, moved, at_home, pivot, far_off, 2);
        check(gap < 0.01f, "%s: %g m apart", phases[i].name, (double)gap);
        assert_int_equal(info_of(moved, moved->actor).state, info_of(stayed, stayed->actor).state);
        check_carries_on(moved, at_home);
        check_below(v3_distance(place_of(moved, FLINCH_ROLE_PELVIS), v3_add(pivot, far_off)), 3);
        stage_close(stayed);
        stage_close(moved);
    }
}

TEST(a_body_teleported_into_the_air_falls) {
    static const char *const names[] = {"dead", "lying", "fading_up", "rising"};
    for (int i = 0; i < 4; i++) {
        stage *on = stage_in_phase(names[i], at_home);
        teleport(on, v3(5, 3, 0), 0);
        stage_run(on, 1.2);
        check_below(place_of(on, FLINCH_ROLE_PELVIS).y, 1);
        check_carries_on(on, at_home);
        check_above(place_of(on, FLINCH_ROLE_PELVIS).x, 5);
        stage_close(on);
    }
}

TEST(a_rising_body_teleported_under_a_ceiling_waits_for_room) {
    stage *on = stage_in_phase("fading_up", at_home);
    uint32_t ceiling = stage_add_box(on, v3(far_off.x, 1.1f, far_off.z), v3(20, 0.2f, 20));
    teleport(on, far_off, 0);
    stage_run(on, 6);
    assert_int_equal(info_of(on, on->actor).state, FLINCH_STATE_RAGDOLL);
    assert_int_equal(count_events(on, FLINCH_EVENT_GET_UP_BLOCKED), 1);
    check_ok(on->physics.remove_box(on->physics.context, ceiling));
    stage_run_until(on, FLINCH_STATE_ANIMATED, 8);
    stage_close(on);
}

TEST(a_controller_that_repeats_where_it_stopped_moves_nothing) {
    stage *quiet = stage_open(NULL), *repeating = stage_open(NULL);
    check_ok(set_root(repeating, dv3(0, 0, 0), 0));
    strike(quiet, FLINCH_ROLE_CHEST, BACKWARD, 3);
    strike(repeating, FLINCH_ROLE_CHEST, BACKWARD, 3);
    for (int frame = 1; !info_of(quiet, quiet->actor).movement; frame++) {
        check_ok(set_root(repeating, dv3(0, 0, 0), 0));
        stage_step(quiet, frame % 50 ? FRAME : 0.4);
        stage_step(repeating, frame % 50 ? FRAME : 0.4);
        check_near(v3_distance(place_of(quiet, FLINCH_ROLE_HEAD), place_of(repeating, FLINCH_ROLE_HEAD)), 0,
                   0);
    }
    stage_close(quiet);
    stage_close(repeating);
}

TEST(the_root_that_was_read_wakes_no_corpse) {
    stage *on = stage_in_phase("dead", in_z_up_centimeters);
    teleport(on, v3(0, 0, 0), 0);
    assert_true(info_of(on, on->actor).asleep);
    stage_close(on);
}

TEST(a_controller_written_from_the_guide_follows_root_motion_once) {
    stage *left = stage_open(NULL), *swept = stage_open(NULL);
    strike(left, FLINCH_ROLE_CHEST, BACKWARD, 1.5f);
    strike(swept, FLINCH_ROLE_CHEST, BACKWARD, 1.5f);
    for (int frame = 0; frame < 180; frame++) {
        if (info_of(swept, swept->actor).movement)
            drive_root(swept, v3(0, 0, 0), FRAME);
        stage_step(left, FRAME);
        stage_step(swept, FRAME);
    }
    check_below(info_of(left, left->actor).root.position.z, -0.2);
    check_near(info_of(swept, swept->actor).root.position.z, info_of(left, left->actor).root.position.z,
               1e-6);
    stage_close(left);
    stage_close(swept);
}

/* ---- The origin ---- */

static const vec3 new_origin = {-300, -30, 200}; /* past the floor limit */

static void shift(stage *on, place where, vec3 by) {
    check_ok(flinch_world_shift_origin(on->world, point_at(where, by)));
}

TEST(a_shift_of_the_origin_changes_nothing_else) {
    for (int32_t i = 0; i < phase_count; i++) {
        place where = i % 2 ? at_home : in_z_up_centimeters;
        stage *stayed = stage_in_phase(phases[i].name, where), *moved = stage_in_phase(phases[i].name, where);
        shift(moved, where, new_origin);
        stage_run(stayed, 0.1);
        stage_run(moved, 0.1);
        float gap = gap_after(stayed, moved, where, v3(0, 0, 0), new_origin, 0);
        check(gap < 0.002f, "%s: %g m apart", phases[i].name, (double)gap);
        assert_int_equal(info_of(moved, moved->actor).asleep, info_of(stayed, stayed->actor).asleep);
        where.origin = to_doubles(new_origin);
        check_carries_on(moved, where);
        stage_close(stayed);
        stage_close(moved);
    }
}

TEST(boxes_pulls_and_waiting_events_shift_too_and_rollback_undoes_it) {
    stage *on = stage_open(NULL);
    flinch_box lift = {
        .center = {0, 0.5, 0}, .rotation = quat_identity(), .size = {9, 1, 9}, .velocity = {0, 0.1f, 0}};
    uint32_t id;
    check_ok(on->physics.add_box(on->physics.context, &lift, &id));
    stage_add_box(on, v3(20, 1, 0), v3(9, 2, 9));
    flinch_character_id corpses[] = {stage_add_character(on, v3(0, 1, 0), 0),
                                     stage_add_character(on, v3(20, 2, 0), 0),
                                     stage_add_character(on, v3(40, 0, 0), 0)};
    for (int i = 0; i < 3; i++)
        check_ok(flinch_kill(on->world, corpses[i], NULL));
    check_ok(set_root(on, dv3(-20, 0, 0), 0));
    go_limp(on, flinch_all_bodies(), 1);
    check_ok(flinch_ragdoll_pull(on->world, on->actor, joint_of(on, FLINCH_ROLE_HAND_L), dv3(-20, 1, 0)));
    stage_run(on, 3);
    saved before = save_world(on->world);
    for (int shifts = 1; shifts >= 0; shifts--) {
        vec3 origin = v3_scale(new_origin, (float)shifts);
        strike(on, FLINCH_ROLE_CHEST, BACKWARD, 0.01f);
        if (shifts)
            shift(on, at_home, origin);
        stage_run(on, 1);
        check_near(last_event(on, FLINCH_EVENT_HIT)->as.hit.point.x, origin.x - 20, 1.5);
        check_near(place_of(on, FLINCH_ROLE_HAND_L).x, origin.x - 20, 0.3);
        static const float floors[] = {1.4f, 2, 0};
        for (int i = 0; i < 3; i++) {
            flinch_hit_def nudge = blow_to(on, FLINCH_ROLE_CHEST, BACKWARD, 0.1f);
            check_ok(flinch_hit(on->world, corpses[i], &nudge, NULL));
        }
        stage_run(on, 0.5);
        for (int i = 0; i < 3; i++)
            check_near(points_of(on, corpses[i]).at[0].y - origin.y, floors[i] + 0.2f, 0.2);
        check_ok(flinch_world_restore(on->world, before.bytes, before.size));
    }
    free(before.bytes);
    stage_close(on);
}

TEST(what_cannot_be_moved_is_refused_by_name) {
    stage_def def = stage_at(at_home);
    def.engine.ground = false;
    stage *on = stage_open(&def);
    go_limp(on, flinch_all_bodies(), 1);
    stage_run(on, 3);
    saved before = save_world(on->world);
    check_status(set_root(on, dv3(5, 0, 0), 0), FLINCH_WRONG_STATE);
    check_mentions(flinch_world_error(on->world)->message, "out of the world");
    check_status(flinch_world_shift_origin(on->world, dv3(0, NAN, 0)), FLINCH_NOT_FINITE);
    check_status(flinch_world_shift_origin(on->world, dv3(2e12, 0, 0)), FLINCH_OUT_OF_RANGE);
    check_unchanged(on->world, before);
    check_ok(flinch_world_before_physics(on->world, FRAME));
    check_status(flinch_world_shift_origin(on->world, dv3(1, 0, 0)), FLINCH_WRONG_STATE);
    free(before.bytes);
    stage_close(on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_teleported_body_carries_on_as_it_would_have),
        cmocka_unit_test(a_body_teleported_into_the_air_falls),
        cmocka_unit_test(a_rising_body_teleported_under_a_ceiling_waits_for_room),
        cmocka_unit_test(a_controller_that_repeats_where_it_stopped_moves_nothing),
        cmocka_unit_test(the_root_that_was_read_wakes_no_corpse),
        cmocka_unit_test(a_controller_written_from_the_guide_follows_root_motion_once),
        cmocka_unit_test(a_shift_of_the_origin_changes_nothing_else),
        cmocka_unit_test(boxes_pulls_and_waiting_events_shift_too_and_rollback_undoes_it),
        cmocka_unit_test(what_cannot_be_moved_is_refused_by_name),
    };
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
