/* Keeping balance, and losing it. */
#include "stage.h"

static vec3 root_of(const stage *on) {
    return to_floats(info_of(on, on->actor).root.position);
}

static vec3 way_at(float angle) {
    return v3(sinf(angle), 0, cosf(angle));
}

/* Runs until it has control again, or is a ragdoll. Returns whether it stayed up. */
static bool ride_out(stage *on, double dt) {
    for (double left = 5; !info_of(on, on->actor).movement; left -= dt) {
        check(left > 0, "the stagger does not end");
        if (info_of(on, on->actor).state != FLINCH_STATE_ANIMATED)
            return false;
        stage_step(on, dt);
    }
    return true;
}

static vec3 travel_of(const stage_def *def, vec3 velocity, double dt) {
    stage *on = stage_open(def);
    assert_int_equal(shove(on, velocity), FLINCH_TIER_STAGGER);
    assert_true(ride_out(on, dt));
    assert_false(info_of(on, on->actor).has_bodies);
    vec3 travel = root_of(on);
    stage_close(on);
    return travel;
}

TEST(harder_is_further_in_every_direction) {
    for (int i = 0; i < 9; i++) {
        vec3 way = way_at(0.7f * (float)i);
        float last = 0.1f;
        for (int strength = 0; strength < 4; strength++) {
            vec3 travel = travel_of(NULL, v3_scale(way, 0.65f + 0.44f * (float)strength), FRAME);
            check_above(v3_dot(travel, way), last + 0.1f);
            check_below(v3_length(v3_flatten(travel, way)), 0.15f);
            last = v3_dot(travel, way);
        }
    }
}

TEST(the_frame_rate_makes_no_difference) {
    vec3 velocity = v3_scale(way_at(2), 1.6f), usual = travel_of(NULL, velocity, FRAME);
    check_below(v3_distance(travel_of(NULL, velocity, 1.0 / 240), usual), 1e-3f);
    check_below(v3_distance(travel_of(NULL, velocity, 0.4), usual), 1e-3f);
}

TEST(the_dials_change_its_travel) {
    flinch_profile profile = flinch_default_profile();
    stage_def def = default_stage();
    def.profile = &profile;
    float usual = v3_length(travel_of(&def, v3(0, 0, -1.5f), FRAME));
    profile.tuning.stagger_travel = 0.4f;
    check_below(v3_length(travel_of(&def, v3(0, 0, -1.5f), FRAME)), 0.75f * usual);
    profile.tuning.stagger_travel = 2;
    profile.tuning.step_time = 1.5f;
    check_above(v3_length(travel_of(&def, v3(0, 0, -1.5f), FRAME)), 1.25f * usual);
}

TEST(movement_is_off_between_its_two_events_and_the_pose_ends_as_the_animations) {
    stage *on = stage_open(NULL), *plain = stage_open(NULL);
    shove(on, v3(1, 0, -1));
    flinch_character_info info = info_of(on, on->actor);
    assert_true(info.state == FLINCH_STATE_ANIMATED && info.capsule && !info.movement);
    stage_run(on, 3);
    static const flinch_event_kind kinds[] = {FLINCH_EVENT_STATE, FLINCH_EVENT_STAGGER_BEGAN,
                                              FLINCH_EVENT_STAGGER_ENDED, FLINCH_EVENT_STATE};
    assert_int_equal(on->event_count, 4);
    for (int i = 0; i < 4; i++)
        assert_int_equal(on->events[i].kind, kinds[i]);
    assert_true(!on->events[0].as.state.movement && on->events[3].as.state.movement);
    flinch_root root = info_of(on, on->actor).root;
    check_ok(flinch_character_set_root(plain->world, plain->actor, &root));
    stage_run(plain, 3);
    figure_points a = points_of(on, on->actor), b = points_of(plain, plain->actor);
    check_below(widest_gap(&a, &b), 1e-5f);
    stage_close(on);
    stage_close(plain);
}

TEST(a_controller_that_walks_on_is_ignored_and_a_teleport_is_not) {
    stage *on = stage_open(NULL);
    flinch_root root = info_of(on, on->actor).root;
    shove(on, v3(0, 0, -1.5f));
    for (int frame = 0; frame < 30; frame++) {
        root.position.x += 0.02;
        check_ok(flinch_character_set_root(on->world, on->actor, &root));
        stage_step(on, FRAME);
    }
    check_near(root_of(on).x, 0, 0.1);
    root.position.x = 20;
    check_ok(flinch_character_set_root(on->world, on->actor, &root));
    assert_true(ride_out(on, FRAME));
    check_near(root_of(on).x, 20, 0.1);
    stage_close(on);
}

TEST(the_arms_swing_against_the_fall) {
    stage *on = stage_open(NULL);
    shove(on, v3(0, 0, -1.7f));
    stage_run(on, 0.35);
    check_above(place_of(on, FLINCH_ROLE_HAND_L).z + place_of(on, FLINCH_ROLE_HAND_R).z -
                    2 * place_of(on, FLINCH_ROLE_CHEST).z,
                0.6f);
    stage_close(on);
}

TEST(a_runner_stumbles_on) {
    stage *on = stage_open(NULL);
    check_ok(
        flinch_character_set_clip(on->world, on->actor, flinch_rig_find_clip(on->rig, "flinch_walk"), 2, 0));
    for (int frame = 0; frame < 37; frame++) {
        drive_root(on, v3(0, 0, 3), FRAME);
        stage_step(on, FRAME);
    }
    float from = root_of(on).z;
    strike(on, FLINCH_ROLE_CHEST, BACKWARD, 0.8f);
    stage_run(on, 0.1);
    check_near(root_of(on).z - from, 0.21, 0.03);
    assert_true(ride_out(on, FRAME));
    check_above(root_of(on).z - from, 1.2f);
    stage_close(on);
}

TEST(a_wall_holds_it_up_and_a_hand_meets_it) {
    stage *on = stage_open(NULL);
    stage_add_box(on, v3(0, 1.5f, 0.9f), v3(6, 3, 0.4f));
    shove(on, v3(0, 0, 1.7f));
    float hand = 0;
    for (int frame = 0; frame < 150; frame++) {
        stage_step(on, FRAME);
        hand = max_f(hand, place_of(on, FLINCH_ROLE_HAND_L).z);
        check_below(place_of(on, FLINCH_ROLE_HEAD).z, 0.62f);
    }
    check_near(hand, 0.65, 0.03);
    check_below(root_of(on).z, 0.7f - info_of(on, on->actor).capsule_radius);
    check_standing(on, on->actor);
    stage_close(on);
}

TEST(against_a_table_of_triangles_it_neither_goes_through_nor_bounces_off) {
    static const uint32_t faces[] = {0, 4, 2, 6, 2, 4, 1, 3, 5, 7, 5, 3, 0, 1, 4, 5, 4, 1,
                                     2, 6, 3, 7, 3, 6, 0, 2, 1, 3, 1, 2, 4, 5, 6, 7, 6, 5};
    for (int i = 0; i < 40; i++) {
        vec3 corners[8];
        for (int k = 0; k < 8; k++)
            corners[k] =
                v3(k & 1 ? 2 : -2, 0.47f + 0.015f * (float)i + (k & 2 ? 0.1f : 0), k & 4 ? 2 : 0.32f);
        stage *on = stage_open(NULL);
        stage_add_prop(on,
                       (flinch_shape_def){FLINCH_SHAPE_MESH, .points = corners, .point_count = 8,
                                          .indices = faces, .index_count = 36},
                       v3(0, 0, 0), v3(0, 0, 0), 0, 0);
        shove(on, v3(0.2f * (float)(i % 4), 0, 1.1f));
        stage_run(on, 2);
        check_near(root_of(on).z, -0.07, 0.08);
        stage_close(on);
    }
}

TEST(it_steps_up_a_stair_and_stays_on_it) {
    stage *on = stage_open(NULL);
    stage_add_box(on, v3(0, 0.085f, 2.35f), v3(4, 0.17f, 4));
    float ankle = place_of(on, FLINCH_ROLE_FOOT_L).y;
    shove(on, v3(0, 0, 1.5f));
    stage_run(on, 4);
    check_near(root_of(on).y, 0.17, 1e-3);
    check_near(place_of(on, FLINCH_ROLE_FOOT_L).y, ankle + 0.17f, 0.01);
    stage_close(on);
}

TEST(a_platform_carries_it) {
    stage_def def = default_stage();
    def.character.position.y = 1;
    stage *on = stage_open(&def);
    flinch_box deck = {.center = dv3(0, 0.9, 0),
                       .rotation = quat_identity(),
                       .size = {20, 0.2f, 20},
                       .velocity = {1, 0.3f, 0}};
    uint32_t id;
    check_ok(on->physics.add_box(on->physics.context, &deck, &id));
    shove(on, v3(0, 0, -1.5f));
    stage_run(on, 1);
    check_near(root_of(on).x, 1, 0.15);
    check_near(root_of(on).y, 1.3, 0.03);
    stage_close(on);
}

/* On a ledge that ends 0.45 m behind it, or before a bar there. */
static bool stays_up(bool ledge, float speed, flinch_tier max_tier) {
    stage_def def = default_stage();
    def.character.position.y = ledge ? 2 : 0;
    stage *on = stage_open(&def);
    stage_add_box(on, ledge ? v3(0, 1, 1.55f) : v3(0, 0.15f, -0.5f), ledge ? v3(4, 2, 4) : v3(4, 0.3f, 0.1f));
    flinch_push_def push = flinch_default_push_def();
    push.velocity = v3(0, 0, -speed);
    push.max_tier = max_tier;
    check_ok(flinch_push(on->world, on->actor, &push, NULL));
    bool up = ride_out(on, FRAME);
    stage_run(on, 1.5);
    assert_int_equal(place_of(on, FLINCH_ROLE_HEAD).z < -0.6f, !up);
    stage_close(on);
    return up;
}

TEST(a_ledge_or_a_bar_fells_it_unless_it_is_slow_or_capped) {
    for (int ledge = 0; ledge < 2; ledge++) {
        assert_true(stays_up(ledge, 0.65f, FLINCH_TIER_KNOCK_DOWN));
        assert_false(stays_up(ledge, 1.8f, FLINCH_TIER_KNOCK_DOWN));
        assert_true(stays_up(ledge, 6, FLINCH_TIER_STAGGER));
    }
}

TEST(in_the_air_it_falls_or_only_flinches) {
    for (int capped = 0; capped < 2; capped++) {
        stage_def def = default_stage();
        def.character.position.y = 1.5;
        stage *on = stage_open(&def);
        flinch_hit_def blow = blow_to(on, FLINCH_ROLE_CHEST, BACKWARD, 1);
        blow.max_tier = capped ? FLINCH_TIER_STAGGER : FLINCH_TIER_KNOCK_DOWN;
        flinch_hit_result result;
        check_ok(flinch_hit(on->world, on->actor, &blow, &result));
        assert_int_equal(result.tier, capped ? FLINCH_TIER_FLINCH : FLINCH_TIER_KNOCK_DOWN);
        assert_int_equal(info_of(on, on->actor).has_bodies, !capped);
        stage_close(on);
    }
}

static float share_held_by_light_fire(float poise) {
    flinch_profile profile = flinch_default_profile();
    profile.tuning.poise = poise;
    stage_def def = default_stage();
    def.profile = &profile;
    stage *on = stage_open(&def);
    int held = 0;
    for (int shot = 0; shot < 200; shot++) {
        strike(on, FLINCH_ROLE_CHEST, BACKWARD, 0.2f);
        stage_run(on, 0.1);
        held += !info_of(on, on->actor).movement;
    }
    stage_close(on);
    return (float)held / 200;
}

TEST(poise_leaves_it_free_half_of_the_time) {
    check_near(share_held_by_light_fire(flinch_default_profile().tuning.poise), 0.35, 0.15);
    check_above(share_held_by_light_fire(0), 0.8f);
}

TEST(an_action_that_the_game_starts_ends_it) {
    stage *on = stage_open(NULL);
    shove(on, v3(0, 0, -1.5f));
    stage_run(on, 0.3);
    flinch_play_def dodge = flinch_default_play_def(flinch_rig_find_montage(on->rig, "flinch_stagger_left"));
    check_ok(flinch_character_play(on->world, on->actor, &dodge, NULL));
    stage_step(on, FRAME);
    assert_true(info_of(on, on->actor).movement);
    stage_close(on);
}

TEST(the_games_own_montage_staggers_it_up_to_a_wall) {
    for (int walled = 0; walled < 2; walled++) {
        stage *on = stage_open(NULL);
        stage_add_box(on, v3(0, 1.5f, walled ? -0.8f : -5), v3(6, 3, 0.4f));
        flinch_hit_def blow = blow_to(on, FLINCH_ROLE_CHEST, BACKWARD, 1.9f);
        blow.montage = flinch_rig_find_montage(on->rig, "flinch_stagger_front");
        check_ok(flinch_hit(on->world, on->actor, &blow, NULL));
        assert_false(info_of(on, on->actor).movement);
        assert_true(ride_out(on, FRAME));
        check_near(root_of(on).z, walled ? -0.6f + info_of(on, on->actor).capsule_radius : -0.79f, 0.03);
        stage_close(on);
    }
}

TEST(a_weak_knock_down_is_fought_on_its_feet_and_a_hard_one_is_not) {
    for (int hard = 0; hard < 2; hard++) {
        stage *on = stage_open(NULL);
        assert_int_equal(strike(on, FLINCH_ROLE_CHEST, BACKWARD, hard ? 3 : 2.1f).tier,
                         FLINCH_TIER_KNOCK_DOWN);
        assert_int_equal(info_of(on, on->actor).state, FLINCH_STATE_RAGDOLL);
        stage_run(on, 0.45);
        assert_int_equal(info_of(on, on->actor).has_bodies, hard);
        if (!hard)
            check_below(max_f(place_of(on, FLINCH_ROLE_FOOT_L).z, place_of(on, FLINCH_ROLE_FOOT_R).z), -0.4f);
        stage_run(on, 1.3);
        check_below(place_of(on, FLINCH_ROLE_PELVIS).y, 0.3f);
        stage_run_until(on, FLINCH_STATE_ANIMATED, 10);
        assert_int_equal(count_events(on, FLINCH_EVENT_STAGGER_BEGAN), 0);
        stage_close(on);
    }
}

TEST(a_sweep_takes_the_feet_one_way_and_the_head_the_other) {
    stage *on = stage_open(NULL);
    strike(on, FLINCH_ROLE_LOWER_LEG_L, BACKWARD, 2.5f);
    stage_run(on, 1.2);
    check_above(place_of(on, FLINCH_ROLE_HEAD).z - place_of(on, FLINCH_ROLE_PELVIS).z, 0.3f);
    stage_close(on);
}

/* How far its hand travels about its chest, in a second of a drop. */
static float hand_travel_in_a_drop(void) {
    stage_def def = default_stage();
    def.character.position.y = 30;
    stage *on = stage_open(&def);
    shove(on, v3(0, 0, -1));
    stage_run(on, 0.7);
    float travel = 0;
    vec3 last = v3_sub(place_of(on, FLINCH_ROLE_HAND_L), place_of(on, FLINCH_ROLE_CHEST));
    for (int frame = 0; frame < 60; frame++) {
        stage_step(on, FRAME);
        vec3 now = v3_sub(place_of(on, FLINCH_ROLE_HAND_L), place_of(on, FLINCH_ROLE_CHEST));
        travel += v3_distance(now, last);
        last = now;
    }
    stage_close(on);
    return travel;
}

TEST(in_a_long_drop_it_flails) {
    check_above(hand_travel_in_a_drop(), 1.5f);
}

static figure_points dying_pose(uint32_t seed) {
    stage_def def = default_stage();
    def.character.seed = seed;
    stage *on = stage_open(&def);
    strike(on, FLINCH_ROLE_CHEST, BACKWARD, 0.3f);
    check_ok(flinch_kill(on->world, on->actor, NULL));
    stage_run(on, 0.7);
    figure_points points = points_of(on, on->actor);
    stage_close(on);
    return points;
}

TEST(deaths_differ_by_their_seeds_alone) {
    figure_points first = dying_pose(1), again = dying_pose(1);
    check_near(widest_gap(&first, &again), 0, 0);
    for (uint32_t seed = 2; seed < 8; seed++) {
        figure_points other = dying_pose(seed);
        check_above(widest_gap(&first, &other), 0.1f);
    }
}

TEST(a_push_is_checked_and_leaves_no_mark) {
    stage *on = stage_open(NULL);
    flinch_push_def push = flinch_default_push_def();
    flinch_tier tier;
    check_ok(flinch_push(on->world, on->actor, NULL, &tier));
    assert_int_equal(tier, FLINCH_TIER_NONE);
    push.velocity.x = NAN;
    check_status(flinch_push(on->world, on->actor, &push, NULL), FLINCH_NOT_FINITE);
    check_mentions(flinch_world_error(on->world)->message, "velocity");
    push = (flinch_push_def){.velocity = {1, 0, 0}};
    check_status(flinch_push(on->world, on->actor, &push, NULL), FLINCH_OUT_OF_RANGE);
    vec3 stood = place_of(on, FLINCH_ROLE_PELVIS);
    assert_int_equal(shove(on, v3(0.4f, 0, 0)), FLINCH_TIER_FLINCH);
    stage_run(on, 0.15);
    check_near(place_of(on, FLINCH_ROLE_PELVIS).x - stood.x, 0.03, 0.015);
    assert_true(on->event_count == 0 && !flinch_character_draw_data(on->world, on->actor).dented);
    stage_close(on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(harder_is_further_in_every_direction),
        cmocka_unit_test(the_frame_rate_makes_no_difference),
        cmocka_unit_test(the_dials_change_its_travel),
        cmocka_unit_test(movement_is_off_between_its_two_events_and_the_pose_ends_as_the_animations),
        cmocka_unit_test(a_controller_that_walks_on_is_ignored_and_a_teleport_is_not),
        cmocka_unit_test(the_arms_swing_against_the_fall),
        cmocka_unit_test(a_runner_stumbles_on),
        cmocka_unit_test(a_wall_holds_it_up_and_a_hand_meets_it),
        cmocka_unit_test(against_a_table_of_triangles_it_neither_goes_through_nor_bounces_off),
        cmocka_unit_test(it_steps_up_a_stair_and_stays_on_it),
        cmocka_unit_test(a_platform_carries_it),
        cmocka_unit_test(a_ledge_or_a_bar_fells_it_unless_it_is_slow_or_capped),
        cmocka_unit_test(in_the_air_it_falls_or_only_flinches),
        cmocka_unit_test(poise_leaves_it_free_half_of_the_time),
        cmocka_unit_test(an_action_that_the_game_starts_ends_it),
        cmocka_unit_test(the_games_own_montage_staggers_it_up_to_a_wall),
        cmocka_unit_test(a_weak_knock_down_is_fought_on_its_feet_and_a_hard_one_is_not),
        cmocka_unit_test(a_sweep_takes_the_feet_one_way_and_the_head_the_other),
        cmocka_unit_test(in_a_long_drop_it_flails),
        cmocka_unit_test(deaths_differ_by_their_seeds_alone),
        cmocka_unit_test(a_push_is_checked_and_leaves_no_mark),
    };
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
