/* Falling, settling and getting up, wherever the body ends up. */
#include "behaviour/get_up_choice.h"
#include "ragdoll/pose_intent.h"
#include "stage.h"

#define STAIR_RISE 0.17f
#define STAIR_RUN 0.28f

static stage *knocked_down(const stage_def *def, vec3 way) {
    stage *on = stage_open(def);
    stage_run(on, 0.1);
    assert_int_equal(strike(on, FLINCH_ROLE_CHEST, way, 3).tier, FLINCH_TIER_KNOCK_DOWN);
    return on;
}

static void run_until_up(stage *on) {
    stage_run_until(on, FLINCH_STATE_GETTING_UP, 8);
    stage_run_until(on, FLINCH_STATE_ANIMATED, 5);
    stage_run(on, 1);
    check_standing(on, on->actor);
}

static bool capsule_is_clear(const stage *on) {
    flinch_character_info info = info_of(on, on->actor);
    float low = info.capsule_radius + 0.12f * info.height;
    flinch_physics_query capsule = {.position = dv3_add(info.root.position, v3(0, low, 0)),
                                    .axis = v3(0, info.height - low - info.capsule_radius, 0),
                                    .radius = info.capsule_radius};
    return !on->physics.overlaps(on->physics.context, &capsule);
}

static float ground_under(const stage *on, vec3 point) {
    flinch_physics_query ray = {.position = to_doubles(v3_add(point, v3(0, 0.5f, 0)))};
    flinch_physics_contact contact;
    assert_true(on->physics.sweep(on->physics.context, &ray, v3(0, -5, 0), &contact));
    return (float)contact.point.y;
}

TEST(a_knock_down_goes_through_each_state_once) {
    for (int face_down = 0; face_down < 2; face_down++) {
        stage *on = knocked_down(NULL, face_down ? FORWARD : BACKWARD);
        flinch_character_info down = info_of(on, on->actor);
        assert_true(down.state == FLINCH_STATE_RAGDOLL && !down.capsule && !down.movement);
        run_until_up(on);
        assert_int_equal(count_events(on, FLINCH_EVENT_STATE), 3);
        assert_int_equal(last_event(on, FLINCH_EVENT_GET_UP)->as.get_up.facing,
                         face_down ? FLINCH_FACING_DOWN : FLINCH_FACING_UP);
        assert_int_equal(count_montage_events(on, FLINCH_MONTAGE_ENDED), 1);
        stage_close(on);
    }
}

TEST(control_returns_at_the_notify) {
    stage *on = knocked_down(NULL, BACKWARD);
    run_until_up(on);
    int32_t notifies = 0;
    for (int32_t i = 0; i < on->event_count; i++) {
        const flinch_event *event = &on->events[i];
        if (event->kind == FLINCH_EVENT_MONTAGE && event->as.montage.kind == FLINCH_MONTAGE_NOTIFY) {
            assert_string_equal(event->as.montage.name, "get_up_done");
            check_near(last_event(on, FLINCH_EVENT_STATE)->time, event->time, 1e-9);
            notifies++;
        }
    }
    assert_int_equal(notifies, 1);
    stage_close(on);
}

TEST(a_body_on_its_side_changes_its_facing_at_most_once) {
    for (uint64_t seed = 1; seed < 200; seed++) {
        uint64_t draws = seed;
        float roll = random_between(&draws, -40, 40);
        flinch_facing facing = FLINCH_FACING_ANY;
        int changes = -1;
        for (int i = 0; i < 200; i++) {
            flinch_facing next =
                flinch_lying_facing(facing, sinf(radians(roll + random_between(&draws, -10, 10))));
            changes += next != facing;
            facing = next;
        }
        assert_in_range(changes, 0, 1);
        if (fabsf(roll) > 15)
            assert_int_equal(facing, roll > 0 ? FLINCH_FACING_UP : FLINCH_FACING_DOWN);
    }
}

static stage *lying_still(vec3 way) {
    static flinch_profile profile;
    profile = flinch_default_profile();
    profile.tuning.auto_get_up = false;
    stage_def def = default_stage();
    def.profile = &profile;
    stage *on = knocked_down(&def, way);
    stage_run(on, 5);
    assert_true(info_of(on, on->actor).asleep);
    return on;
}

TEST(moving_the_root_under_the_body_moves_no_joint) {
    for (int when = 0; when < 3; when++) {
        stage *on = lying_still(v3(0.6f, 0, -0.8f));
        figure_points lying = points_of(on, on->actor);
        if (when == 0)
            check_ok(flinch_get_up(on->world, on->actor));
        check_ok(flinch_world_before_physics(on->world, 1e-4));
        if (when == 1)
            check_ok(flinch_get_up(on->world, on->actor));
        check_ok(flinch_world_step_physics(on->world));
        if (when == 2)
            check_ok(flinch_get_up(on->world, on->actor));
        check_ok(flinch_world_after_physics(on->world));
        for (int frame = 0; frame < 2; frame++) {
            figure_points shown = points_of(on, on->actor);
            check_below(widest_gap(&lying, &shown), 1e-3f);
            stage_step(on, 1e-4);
        }
        assert_int_equal(info_of(on, on->actor).state, FLINCH_STATE_GETTING_UP);
        check_above(v3_length(to_floats(info_of(on, on->actor).root.position)), 0.5f);
        stage_close(on);
    }
}

TEST(it_stands_clear_of_a_wall_and_on_its_own_side) {
    for (int i = -4; i <= 4; i++) {
        stage *on = stage_open(NULL);
        stage_add_box(on, v3(0, 1.5f, -0.55f), v3(20, 3, 0.1f));
        strike(on, FLINCH_ROLE_CHEST, v3(0.3f * (float)i, 0, -1), 4);
        stage_run_until(on, FLINCH_STATE_GETTING_UP, 8);
        for (int frame = 0; frame < 300; frame++) {
            stage_step(on, FRAME);
            for (int role = 0; role < FLINCH_ROLE_COUNT; role++)
                check_above(place_of(on, (flinch_role)role).z,
                            -0.5f - (role > FLINCH_ROLE_HEAD ? 0.15f : 0.02f));
        }
        check_standing(on, on->actor);
        assert_true(capsule_is_clear(on));
        check_above(info_of(on, on->actor).root.position.z, -0.5);
        stage_close(on);
    }
}

TEST(it_comes_out_from_under_a_table) {
    stage *on = lying_still(BACKWARD);
    vec3 pelvis = place_of(on, FLINCH_ROLE_PELVIS);
    stage_add_box(on, v3(pelvis.x, 0.8f, pelvis.z), v3(0.9f, 0.05f, 1.6f));
    check_ok(flinch_get_up(on->world, on->actor));
    stage_run_until(on, FLINCH_STATE_GETTING_UP, 1);
    stage_run_until(on, FLINCH_STATE_ANIMATED, 9); /* with the crawl */
    stage_run(on, 1);
    check_standing(on, on->actor);
    assert_true(capsule_is_clear(on));
    check_near(info_of(on, on->actor).root.position.y, 0, 0.01);
    stage_close(on);
}

TEST(under_a_low_ceiling_it_waits_until_there_is_room) {
    stage *on = lying_still(BACKWARD);
    uint32_t ceiling = stage_add_box(on, v3(0, 1.1f, 0), v3(30, 0.2f, 30));
    check_ok(flinch_get_up(on->world, on->actor));
    stage_run(on, 4);
    assert_int_equal(count_events(on, FLINCH_EVENT_GET_UP_BLOCKED), 1);
    assert_int_equal(info_of(on, on->actor).state, FLINCH_STATE_RAGDOLL);
    check_ok(on->physics.remove_box(on->physics.context, ceiling));
    run_until_up(on);
    stage_close(on);
}

TEST(it_does_not_stand_up_through_the_walls_of_a_pen) {
    stage *on = lying_still(BACKWARD);
    vec3 pelvis = place_of(on, FLINCH_ROLE_PELVIS);
    stage_add_box(on, v3(pelvis.x, 1, pelvis.z), v3(2.4f, 0.1f, 2.8f));
    for (int side = -1; side <= 1; side += 2) {
        stage_add_box(on, v3(pelvis.x + 1.2f * (float)side, 0.5f, pelvis.z), v3(0.05f, 1, 2.8f));
        stage_add_box(on, v3(pelvis.x, 0.5f, pelvis.z + 1.4f * (float)side), v3(2.4f, 1, 0.05f));
    }
    check_ok(flinch_get_up(on->world, on->actor));
    stage_run(on, 3);
    assert_int_equal(count_events(on, FLINCH_EVENT_GET_UP_BLOCKED), 1);
    assert_int_equal(count_events(on, FLINCH_EVENT_GET_UP), 0);
    stage_close(on);
}

/* Over the ground, at a share of the way from the heel to the toe. */
static float sole_gap(const stage *on, const rig_limb *leg, float share) {
    flinch_draw_data draw = flinch_character_draw_data(on->world, on->actor);
    vec3 at = body_place(on->rig, draw.joints, leg->end, v3_lerp(leg->sole.heel, leg->sole.toe, share));
    at = v3_add(to_floats(draw.position), mat_vector(&draw.to_world, at));
    return at.y - ground_under(on, at);
}

static void check_feet_meet_the_ground(stage *on) {
    strike(on, FLINCH_ROLE_CHEST, BACKWARD, 3);
    stage_run_until(on, FLINCH_STATE_GETTING_UP, 8);
    stage_run_until(on, FLINCH_STATE_ANIMATED, 6);
    /* Each sole rests on the highest ground that is under it. Its very tip may be in a riser. */
    for (const rig_limb *leg = on->rig->limbs; leg < on->rig->limbs + on->rig->leg_count; leg++) {
        check_below(min_f(sole_gap(on, leg, 0), sole_gap(on, leg, 1)), 0.015f);
        check_above(min_f(sole_gap(on, leg, 0.2f), sole_gap(on, leg, 0.8f)), -0.015f);
    }
    vec3 root = to_floats(info_of(on, on->actor).root.position);
    check_near(root.y, ground_under(on, root), 0.01);
    assert_true(capsule_is_clear(on));
}

TEST(it_gets_up_on_a_slope) {
    for (int i = 0; i < 4; i++) {
        stage_def def = default_stage();
        def.engine.ground_normal = quat_rotate(quat_about(v3(0, 1, 0), (float)i * PI_F / 2), v3(0, 1, 0.36f));
        stage *on = stage_open(&def);
        check_feet_meet_the_ground(on);
        stage_close(on);
    }
}

/* From places all along a tread, since a foot that ends near a riser is the hard case. */
TEST(it_gets_up_on_stairs) {
    for (int start = 0; start < 12; start++) {
        stage_def def = default_stage();
        def.character.position = dv3(0, 20 * STAIR_RISE, 0.037 * (start % 8) - 0.1);
        def.character.heading = 0.4f * (float)(start / 2 % 5 - 2) + (start % 2 ? PI_F : 0);
        stage *on = stage_open(&def);
        for (int i = 0; i < 20; i++)
            stage_add_box(on, v3(0, STAIR_RISE * (19.5f - (float)i), 4.7f - STAIR_RUN * (float)i),
                          v3(10, STAIR_RISE, 10));
        check_feet_meet_the_ground(on);
        check_below(info_of(on, on->actor).root.position.y, 19.5 * STAIR_RISE);
        stage_close(on);
    }
}

TEST(a_spot_is_never_inside_a_step) {
    stage *on = stage_open(NULL);
    stage_add_box(on, v3(0, 0.1f, 0), v3(1, 0.2f, 1));
    vec3 no_path[HEAD_PATH_POINTS] = {{0}};
    dvec3 spot;
    /* From this low, the search for the ground starts inside the step. */
    spot_search search = {.around = {.physics = &on->physics, .up = {0, 1, 0}},
                          .pelvis = {0, 0.3, 0},
                          .wanted = {0, -0.1, 0},
                          .height = 1.8f,
                          .radius = 0.3f};
    assert_true(flinch_spot_search_run(&search, no_path, &spot));
    check_near(spot.y, ground_under(on, to_floats(spot)), 1e-3);
    stage_close(on);
}

TEST(a_hard_hit_while_rising_knocks_it_down_again) {
    for (int tenths = 0; tenths < 25; tenths += 4) {
        stage *on = knocked_down(NULL, FORWARD);
        stage_run_until(on, FLINCH_STATE_GETTING_UP, 8);
        stage_run(on, tenths / 10.0);
        assert_int_equal(strike(on, FLINCH_ROLE_HEAD, BACKWARD, 0.3f).tier, FLINCH_TIER_FLINCH);
        assert_int_equal(info_of(on, on->actor).state, FLINCH_STATE_GETTING_UP);
        strike(on, FLINCH_ROLE_CHEST, v3(1, 0, 0), 3);
        assert_int_equal(info_of(on, on->actor).state, FLINCH_STATE_RAGDOLL);
        run_until_up(on);
        assert_int_equal(count_events(on, FLINCH_EVENT_GET_UP), 2);
        assert_int_equal(count_montage_events(on, FLINCH_MONTAGE_ENDED),
                         count_montage_events(on, FLINCH_MONTAGE_STARTED));
        stage_close(on);
    }
}

TEST(an_interrupted_get_up_gives_control_back) {
    stage *on = knocked_down(NULL, BACKWARD);
    stage_run_until(on, FLINCH_STATE_GETTING_UP, 8);
    stage_run(on, 0.5);
    flinch_playback playback;
    check_ok(flinch_character_playback(on->world, on->actor, &playback));
    check_ok(flinch_player_stop_all(&playback, 0.2));
    stage_run(on, 1);
    check_standing(on, on->actor);
    stage_close(on);
}

TEST(the_killed_stay_down_and_sleep) {
    stage *on = stage_open(NULL);
    check_ok(flinch_kill(on->world, on->actor, NULL));
    stage_run(on, 6);
    figure_points lying = points_of(on, on->actor);
    check_status(flinch_get_up(on->world, on->actor), FLINCH_WRONG_STATE);
    stage_run(on, 4);
    figure_points later = points_of(on, on->actor);
    check_near(widest_gap(&lying, &later), 0, 0);
    assert_true(info_of(on, on->actor).asleep);
    check_below(place_of(on, FLINCH_ROLE_HEAD).y, 0.5f);
    check_ok(flinch_character_reset(on->world, on->actor, &(flinch_root){0}));
    check_standing(on, on->actor);
    stage_close(on);
}

TEST(a_death_passes_smoothly_from_its_clip_to_the_ragdoll) {
    stage *on = stage_open(NULL);
    flinch_kill_def death = flinch_default_kill_def();
    death.montage = flinch_rig_find_montage(on->rig, "flinch_stagger_front");
    death.delay = 0.4f;
    check_ok(flinch_kill(on->world, on->actor, &death));
    vec3 was = place_of(on, FLINCH_ROLE_PELVIS), moved = v3(0, 0, 0);
    for (int frame = 0; frame < 36; frame++) {
        stage_step(on, FRAME);
        vec3 now = place_of(on, FLINCH_ROLE_PELVIS);
        if (frame < 22 || frame > 26)
            assert_int_equal(info_of(on, on->actor).has_bodies, frame > 24);
        if (frame > 20)
            check_below(v3_distance(v3_sub(now, was), moved), 0.006f);
        moved = v3_sub(now, was);
        was = now;
    }
    stage_run(on, 3);
    check_below(place_of(on, FLINCH_ROLE_HEAD).y, 0.5f);
    stage_close(on);
}

TEST(off_the_map_it_is_reported_once) {
    stage_def def = default_stage();
    def.engine.ground = false;
    def.world.floor_limit = -200; /* farther than it falls in the longest wait to settle */
    stage *on = knocked_down(&def, BACKWARD);
    stage_run(on, 12);
    assert_int_equal(count_events(on, FLINCH_EVENT_OUT_OF_WORLD), 1);
    assert_int_equal(count_events(on, FLINCH_EVENT_GET_UP) + count_events(on, FLINCH_EVENT_GET_UP_BLOCKED),
                     0);
    check_near(points_of(on, on->actor).at[0].y, -200, 3);
    assert_false(info_of(on, on->actor).has_bodies);
    stage_close(on);
}

TEST(it_settles_and_gets_up_on_a_moving_platform) {
    static const vec3 velocities[] = {{0, 1, 0}, {0, -1, 0}, {1.5f, 0, 0.5f}};
    for (size_t i = 0; i < sizeof velocities / sizeof *velocities; i++) {
        stage_def def = default_stage();
        def.engine.ground = false;
        stage *on = stage_open(&def);
        flinch_box lift = {.center = {0, -0.5, 0},
                           .rotation = quat_identity(),
                           .size = {12, 1, 12},
                           .velocity = velocities[i]};
        uint32_t id;
        check_ok(on->physics.add_box(on->physics.context, &lift, &id));
        drive_root(on, velocities[i], 0);
        strike(on, FLINCH_ROLE_CHEST, BACKWARD, 3);
        stage_run_until(on, FLINCH_STATE_GETTING_UP, 3.5);
        vec3 lay =
            v3_along(place_of(on, FLINCH_ROLE_PELVIS), velocities[i], -(float)flinch_world_time(on->world));
        stage_run_until(on, FLINCH_STATE_ANIMATED, 5);
        vec3 stands = v3_along(to_floats(info_of(on, on->actor).root.position), velocities[i],
                               -(float)flinch_world_time(on->world));
        check_near(stands.y, 0, 0.03);
        check_below(v3_distance(lay, stands), 1.0f);
        stage_close(on);
    }
}

TEST(a_sleeping_body_falls_when_its_floor_goes) {
    stage_def def = default_stage();
    def.character.position.y = 3;
    stage *on = stage_open(&def);
    uint32_t deck = stage_add_box(on, v3(0, 2.9f, 0), v3(8, 0.2f, 8));
    check_ok(flinch_kill(on->world, on->actor, NULL));
    stage_run(on, 6);
    assert_true(info_of(on, on->actor).asleep);
    check_ok(on->physics.remove_box(on->physics.context, deck));
    stage_run(on, 2);
    check_below(place_of(on, FLINCH_ROLE_PELVIS).y, 0.5f);
    stage_close(on);
}

TEST(two_on_one_spot_never_rise_into_each_other) {
    stage *on = stage_open(NULL);
    flinch_character_id other = stage_add_character(on, v3(0, 0, 0), 0);
    flinch_hit_def blow = blow_to(on, FLINCH_ROLE_CHEST, BACKWARD, 2.5f);
    check_ok(flinch_hit(on->world, on->actor, &blow, NULL));
    check_ok(flinch_hit(on->world, other, &blow, NULL));
    stage_run(on, 12);
    check_standing(on, on->actor);
    check_standing(on, other);
    flinch_character_info first = info_of(on, on->actor), second = info_of(on, other);
    check_above(v3_length(dv3_sub(first.root.position, second.root.position)), 2 * first.capsule_radius);
    stage_close(on);
}

TEST(recovering_from_a_full_ragdoll_needs_no_clip) {
    stage *on = lying_still(FORWARD);
    check_ok(flinch_ragdoll_recover(on->world, on->actor, flinch_all_bodies(), 5));
    run_until_up(on);
    assert_int_equal(count_events(on, FLINCH_EVENT_GET_UP), 1);
    assert_int_equal(count_montage_events(on, FLINCH_MONTAGE_STARTED), 0);
    stage_close(on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_knock_down_goes_through_each_state_once),
        cmocka_unit_test(control_returns_at_the_notify),
        cmocka_unit_test(a_body_on_its_side_changes_its_facing_at_most_once),
        cmocka_unit_test(moving_the_root_under_the_body_moves_no_joint),
        cmocka_unit_test(it_stands_clear_of_a_wall_and_on_its_own_side),
        cmocka_unit_test(it_comes_out_from_under_a_table),
        cmocka_unit_test(under_a_low_ceiling_it_waits_until_there_is_room),
        cmocka_unit_test(it_does_not_stand_up_through_the_walls_of_a_pen),
        cmocka_unit_test(it_gets_up_on_a_slope),
        cmocka_unit_test(it_gets_up_on_stairs),
        cmocka_unit_test(a_spot_is_never_inside_a_step),
        cmocka_unit_test(a_hard_hit_while_rising_knocks_it_down_again),
        cmocka_unit_test(an_interrupted_get_up_gives_control_back),
        cmocka_unit_test(the_killed_stay_down_and_sleep),
        cmocka_unit_test(a_death_passes_smoothly_from_its_clip_to_the_ragdoll),
        cmocka_unit_test(off_the_map_it_is_reported_once),
        cmocka_unit_test(it_settles_and_gets_up_on_a_moving_platform),
        cmocka_unit_test(a_sleeping_body_falls_when_its_floor_goes),
        cmocka_unit_test(two_on_one_spot_never_rise_into_each_other),
        cmocka_unit_test(recovering_from_a_full_ragdoll_needs_no_clip),
    };
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
