/* One hit, its tiers and options, and the queries that find it. */
#include "stage.h"

static const char *started_montage(const stage *on) {
    for (int32_t i = on->event_count - 1; i >= 0; i--)
        if (on->events[i].kind == FLINCH_EVENT_MONTAGE &&
            on->events[i].as.montage.kind == FLINCH_MONTAGE_STARTED)
            return flinch_montage_data(flinch_rig_montages(on->rig), on->events[i].as.montage.montage)->name;
    return "";
}

static bool is_dented(const stage *on) {
    return flinch_character_draw_data(on->world, on->actor).dented;
}

static flinch_hit_result land(stage *on, const flinch_hit_def *blow) {
    flinch_hit_result result;
    check_ok(flinch_hit(on->world, on->actor, blow, &result));
    return result;
}

TEST(the_tier_follows_impulse_per_kilogram_at_any_scale) {
    static const struct {
        float speed;
        flinch_tier tier;
    } cases[] = {{0.001f, FLINCH_TIER_FLINCH},
                 {0.59f, FLINCH_TIER_FLINCH},
                 {0.61f, FLINCH_TIER_STAGGER},
                 {1.99f, FLINCH_TIER_STAGGER},
                 {2.01f, FLINCH_TIER_KNOCK_DOWN}};
    for (size_t i = 0; i < 2 * sizeof cases / sizeof *cases; i++) {
        stage_def def = default_stage();
        float scale = i % 2 ? 2.0f : 1.0f;
        def.character.scale = v3(scale, scale, scale);
        stage *on = stage_open(&def);
        check_near(info_of(on, on->actor).mass / flinch_rig_data(on->rig)->mass, scale * scale * scale, 1e-5);
        float pace = info_of(on, on->actor).pace;
        check_near(pace, sqrtf(place_of(on, FLINCH_ROLE_UPPER_LEG_L).y / 0.92f), 0.01);
        flinch_hit_result result = strike(on, FLINCH_ROLE_CHEST, BACKWARD, cases[i / 2].speed * pace);
        stage_run(on, 0.05);
        assert_int_equal(result.tier, cases[i / 2].tier);
        assert_int_equal(last_event(on, FLINCH_EVENT_HIT)->as.hit.tier, result.tier);
        assert_true(result.dented && is_dented(on));
        stage_close(on);
    }
}

TEST(hits_add_up_and_wear_off) {
    /* 0.4 + 0.4 exp(-t / 0.5) falls below 0.6 at t = 0.347. */
    for (int late = 0; late < 2; late++) {
        stage *on = stage_open(NULL);
        float pace = info_of(on, on->actor).pace;
        strike(on, FLINCH_ROLE_CHEST, BACKWARD, 0.4f * pace);
        stage_step(on, (late ? 0.35 : 0.34) * pace);
        assert_int_equal(strike(on, FLINCH_ROLE_CHEST, BACKWARD, 0.4f * pace).tier,
                         late ? FLINCH_TIER_FLINCH : FLINCH_TIER_STAGGER);
        stage_close(on);
    }
}

TEST(a_capped_or_dent_only_hit_does_not_make_the_next_tap_heavy) {
    for (int capped = 0; capped < 2; capped++) {
        stage *on = stage_open(NULL);
        flinch_hit_def blow = blow_to(on, FLINCH_ROLE_CHEST, BACKWARD, 4);
        blow.animation = blow.physics = capped;
        blow.max_tier = capped ? FLINCH_TIER_FLINCH : FLINCH_TIER_KNOCK_DOWN;
        land(on, &blow);
        assert_int_equal(strike(on, FLINCH_ROLE_CHEST, BACKWARD, 0.1f).tier, FLINCH_TIER_FLINCH);
        stage_close(on);
    }
}

TEST(a_profiles_flinch_is_chosen_by_side_and_height) {
    static const struct {
        flinch_role role;
        vec3 direction;
        const char *montage;
    } cases[] = {{FLINCH_ROLE_HEAD, {0, 0, -1}, "flinch_front_high"},
                 {FLINCH_ROLE_CHEST, {0, 0, 1}, "flinch_back_middle"},
                 {FLINCH_ROLE_LOWER_LEG_L, {-1, 0, 0}, "flinch_left_low"},
                 {FLINCH_ROLE_HEAD, {1, 0, 0}, "flinch_right_high"}};
    const flinch_reaction_def reactions[] = {{.side = FLINCH_SIDE_FRONT, .montage = "flinch_front_high"},
                                             {.side = FLINCH_SIDE_BACK, .montage = "flinch_back_middle"},
                                             {.height = FLINCH_HEIGHT_LOW, .montage = "flinch_left_low"},
                                             {.height = FLINCH_HEIGHT_HIGH, .montage = "flinch_right_high"}};
    flinch_profile profile = flinch_default_profile();
    profile.reactions = reactions;
    profile.reaction_count = 4;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        stage_def def = default_stage();
        def.profile = &profile;
        def.character.heading = 2;
        stage *on = stage_open(&def);
        flinch_hit_def blow =
            blow_to(on, cases[i].role, quat_rotate(quat_about(v3(0, 1, 0), 2), cases[i].direction), 0.3f);
        blow.point = to_doubles(place_of(on, cases[i].role));
        land(on, &blow);
        stage_run(on, 0.15);
        assert_string_equal(started_montage(on), cases[i].montage);
        stage_close(on);
    }
}

TEST(a_flinch_spares_an_attack_and_a_stagger_does_not) {
    stage *on = stage_open(NULL);
    flinch_play_def attack =
        flinch_default_play_def(flinch_rig_find_montage(on->rig, "flinch_get_up_face_up"));
    check_ok(flinch_character_play(on->world, on->actor, &attack, NULL));
    strike(on, FLINCH_ROLE_CHEST, BACKWARD, 0.2f);
    stage_run(on, 1);
    assert_int_equal(count_montage_events(on, FLINCH_MONTAGE_INTERRUPTED), 0);
    strike(on, FLINCH_ROLE_CHEST, BACKWARD, 1);
    stage_run(on, 1);
    assert_int_equal(count_montage_events(on, FLINCH_MONTAGE_INTERRUPTED), 1);
    stage_close(on);
}

TEST(each_system_can_be_switched_off) {
    for (int off = 0; off < 3; off++) {
        stage *on = stage_open(NULL);
        flinch_hit_def blow = blow_to(on, FLINCH_ROLE_CHEST, BACKWARD, 1);
        float stood = place_of(on, FLINCH_ROLE_CHEST).z;
        blow.dent = off != 0;
        blow.animation = off != 1;
        blow.physics = off != 2;
        land(on, &blow);
        stage_run(on, 0.05);
        assert_int_equal(is_dented(on), blow.dent);
        assert_int_equal(info_of(on, on->actor).movement, !blow.animation);
        check_below(place_of(on, FLINCH_ROLE_CHEST).z, stood - 0.02f);
        blow.impulse *= 5;
        assert_int_equal(land(on, &blow).tier, blow.physics ? FLINCH_TIER_KNOCK_DOWN : FLINCH_TIER_STAGGER);
        stage_close(on);
    }
}

TEST(a_hit_may_force_or_cap_its_tier_and_name_its_montage) {
    stage *on = stage_open(NULL);
    flinch_hit_def blow = blow_to(on, FLINCH_ROLE_CHEST, BACKWARD, 9);
    blow.max_tier = FLINCH_TIER_FLINCH;
    blow.montage = flinch_rig_find_montage(on->rig, "flinch_back_low");
    assert_int_equal(land(on, &blow).tier, FLINCH_TIER_FLINCH);
    stage_run(on, 5);
    assert_string_equal(started_montage(on), "flinch_back_low");
    blow = blow_to(on, FLINCH_ROLE_CHEST, BACKWARD, 0.01f);
    blow.tier = FLINCH_TIER_KNOCK_DOWN;
    land(on, &blow);
    assert_int_equal(info_of(on, on->actor).state, FLINCH_STATE_RAGDOLL);
    stage_close(on);
}

TEST(a_corpse_takes_the_dent_and_the_impulse_and_no_montage) {
    stage *on = stage_open(NULL);
    check_ok(flinch_kill(on->world, on->actor, NULL));
    stage_run(on, 6);
    float lay = place_of(on, FLINCH_ROLE_PELVIS).x;
    flinch_hit_result result = strike(on, FLINCH_ROLE_PELVIS, v3(1, 0.5f, 0), 3);
    assert_true(result.dented && !result.instance);
    stage_run(on, 6);
    check_above(place_of(on, FLINCH_ROLE_PELVIS).x, lay + 0.3f);
    assert_true(info_of(on, on->actor).asleep);
    stage_close(on);
}

TEST(hit_stop_holds_the_body_and_shows_the_dent) {
    for (int whole_world = 0; whole_world < 2; whole_world++) {
        stage_def def = default_stage();
        def.engine.ground = false;
        def.engine.gravity = v3(0, 0, 0);
        stage *on = stage_open(&def);
        stage_run(on, 0.1);
        figure_points before = points_of(on, on->actor);
        flinch_hit_def blow = blow_to(on, FLINCH_ROLE_CHEST, BACKWARD, 3);
        blow.hit_stop = whole_world ? 0 : 0.21f;
        check_ok(flinch_world_set_time_scale(on->world, whole_world ? 0 : 1));
        land(on, &blow);
        stage_run(on, 0.2);
        figure_points held = points_of(on, on->actor);
        check_below(widest_gap(&before, &held), 1e-3f);
        assert_true(is_dented(on));
        check_ok(flinch_world_set_time_scale(on->world, 1));
        stage_run(on, 0.1);
        check_below(v3_distance(mean_velocity(on), v3(0, 0, -3)), 0.15f);
        stage_close(on);
    }
}

TEST(a_blast_throws_those_in_reach_and_not_the_sheltered) {
    stage *on = stage_open(NULL);
    flinch_character_id edge = stage_add_character(on, v3(0, 0, 6.6f), 0),
                        far = stage_add_character(on, v3(0, 0, 9), 0),
                        sheltered = stage_add_character(on, v3(2, 0, 1), 0);
    stage_add_box(on, v3(1, 1.5f, 1), v3(0.2f, 3, 1));
    flinch_blast_def blast = flinch_default_blast_def();
    blast.center = dv3(0, 0.5, 1);
    blast.radius = 6;
    blast.impulse = 400;
    blast.tag = 77;
    blast.ignore = stage_add_character(on, v3(-1, 0, 1), 0);
    int32_t count = 0;
    check_ok(flinch_blast(on->world, &blast, &count));
    stage_run(on, 0.3);
    assert_int_equal(count, 2);
    assert_int_equal(last_event(on, FLINCH_EVENT_HIT)->as.hit.tag, 77);
    check_near(last_event(on, FLINCH_EVENT_HIT)->as.hit.impulse, 400 * (1 - 5.65 / 6), 4);
    check_below(mean_velocity(on).z, -1.5f);
    assert_true(flinch_character_draw_data(on->world, edge).dented && info_of(on, edge).movement);
    check_standing(on, far);
    check_standing(on, sheltered);
    stage_close(on);
}

static flinch_cast_result cast(stage *on, vec3 from, vec3 axis, float radius) {
    flinch_cast_def def = flinch_default_cast_def(to_doubles(from), v3(0, 0, -20));
    def.axis = axis;
    def.radius = radius;
    flinch_cast_result result;
    check_ok(flinch_cast(on->world, &def, &result));
    return result;
}

TEST(rays_spheres_and_capsules_find_the_nearest_skin) {
    stage *on = stage_open(NULL);
    vec3 none = v3(0, 0, 0), head = v3_add(place_of(on, FLINCH_ROLE_HEAD), v3(0, 0.08f, 10));
    flinch_character_id behind = stage_add_character(on, v3(0, 0, -2), 0);
    flinch_cast_result ray = cast(on, head, none, 0);
    assert_true(ray.found && ray.character.index == on->actor.index);
    assert_int_equal(ray.joint, joint_of(on, FLINCH_ROLE_HEAD));
    assert_int_equal(ray.region, flinch_rig_find_region(on->rig, "head"));
    check_near(ray.point.z, head.z - 20 * ray.fraction, 1e-3);
    check_near(ray.point.z, 0.1, 0.05);
    check_above(ray.normal.z, 0.5f);
    vec3 over = v3(0, 2, 10);
    assert_false(cast(on, over, none, 0.1f).found);
    check_near(cast(on, over, none, 0.3f).point.y, 1.77, 0.05);
    assert_true(cast(on, v3(-2, 1.3f, 10), v3(4, 0, 0), 0.01f).found);
    check_ok(flinch_kill(on->world, on->actor, NULL));
    stage_run(on, 3);
    assert_int_equal(cast(on, head, none, 0).character.index, behind.index);
    stage_close(on);
}

TEST(with_the_engine_taken_a_hit_still_does_its_work) {
    stage_def def = default_stage();
    def.world.max_ragdolls = 1;
    stage *on = stage_open(&def);
    check_ok(flinch_ragdoll_start(on->world, stage_add_character(on, v3(5, 0, 0), 0), NULL));
    flinch_hit_result result = strike(on, FLINCH_ROLE_CHEST, BACKWARD, 1);
    assert_true(result.dented && !info_of(on, on->actor).movement);
    stage_run(on, 0.2);
    assert_int_equal(strike(on, FLINCH_ROLE_CHEST, BACKWARD, 3).tier, FLINCH_TIER_KNOCK_DOWN);
    stage_run(on, 1.2);
    check_below(place_of(on, FLINCH_ROLE_HEAD).y, 0.75);
    stage_close(on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tier_follows_impulse_per_kilogram_at_any_scale),
        cmocka_unit_test(hits_add_up_and_wear_off),
        cmocka_unit_test(a_capped_or_dent_only_hit_does_not_make_the_next_tap_heavy),
        cmocka_unit_test(a_profiles_flinch_is_chosen_by_side_and_height),
        cmocka_unit_test(a_flinch_spares_an_attack_and_a_stagger_does_not),
        cmocka_unit_test(each_system_can_be_switched_off),
        cmocka_unit_test(a_hit_may_force_or_cap_its_tier_and_name_its_montage),
        cmocka_unit_test(a_corpse_takes_the_dent_and_the_impulse_and_no_montage),
        cmocka_unit_test(hit_stop_holds_the_body_and_shows_the_dent),
        cmocka_unit_test(a_blast_throws_those_in_reach_and_not_the_sheltered),
        cmocka_unit_test(rays_spheres_and_capsules_find_the_nearest_skin),
        cmocka_unit_test(with_the_engine_taken_a_hit_still_does_its_work),
    };
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
