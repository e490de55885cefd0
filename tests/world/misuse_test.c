/* Bad values, stale ids, odd scales and failing engines. */
#include "stage.h"

static void check_refused(const stage *on, flinch_status got, flinch_status wanted, const char *word) {
    check_status(got, wanted);
    check_mentions(flinch_world_error(on->world)->message, word);
}

TEST(a_bad_hit_is_refused_by_name_and_changes_nothing) {
    stage *on = stage_open(NULL);
    flinch_hit_def good = blow_to(on, FLINCH_ROLE_CHEST, BACKWARD, 3),
                   bad[] = {good, good, good, good, good, good};
    static const struct {
        flinch_status status;
        const char *word;
    } refusals[] = {{FLINCH_NOT_FINITE, "impulse"}, {FLINCH_NOT_FINITE, "direction"},
                    {FLINCH_NOT_FINITE, "point"},   {FLINCH_OUT_OF_RANGE, "direction"},
                    {FLINCH_UNKNOWN_JOINT, "999"},  {FLINCH_NO_MONTAGE, "999"}};
    bad[0].impulse = NAN;
    bad[1].direction.x = INFINITY;
    bad[2].point.y = 1;
    bad[3].direction = v3(0, 0, 0);
    bad[4].joint = bad[5].montage = 999;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        check_refused(on, flinch_hit(on->world, on->actor, &bad[i], NULL), refusals[i].status,
                      refusals[i].word);
    stage_step(on, FRAME);
    assert_int_equal(on->event_count, 0);
    check_standing(on, on->actor);
    stage_close(on);
}

TEST(a_bad_ragdoll_command_is_refused_by_name) {
    stage *on = stage_open(NULL);
    flinch_world *world = on->world;
    flinch_drive drive = flinch_default_drive();
    drive.strength = NAN;
    check_refused(on, flinch_ragdoll_set_drive(world, on->actor, flinch_all_bodies(), &drive),
                  FLINCH_NOT_FINITE, "strength");
    check_refused(on, flinch_ragdoll_set_weight(world, on->actor, flinch_all_bodies(), 1.5f, 5),
                  FLINCH_OUT_OF_RANGE, "weight");
    check_refused(on, flinch_ragdoll_set_simulate(world, on->actor, flinch_one_body(999), true),
                  FLINCH_UNKNOWN_JOINT, "999");
    check_refused(on, flinch_character_set_root(world, on->actor, &(flinch_root){.heading = NAN}),
                  FLINCH_NOT_FINITE, "heading");
    check_refused(on, flinch_character_set_root(world, on->actor, &(flinch_root){.reserved = {1}}),
                  FLINCH_BAD_ARGUMENT, "reserved");
    check_refused(on, flinch_ragdoll_pull(world, on->actor, 1, dv3((double)NAN, 0, 0)), FLINCH_NOT_FINITE,
                  "target");
    check_standing(on, on->actor);
    stage_close(on);
}

TEST(a_destroyed_characters_id_stays_stale) {
    stage *on = stage_open(NULL);
    flinch_hit_def blow = blow_to(on, FLINCH_ROLE_CHEST, BACKWARD, 3);
    check_ok(flinch_character_destroy(on->world, on->actor));
    flinch_character_id next = stage_add_character(on, v3(0, 0, 0), 0);
    assert_int_equal(next.index, on->actor.index);
    check_refused(on, flinch_hit(on->world, on->actor, &blow, NULL), FLINCH_STALE_ID, "no longer");
    check_status(flinch_kill(on->world, on->actor, NULL), FLINCH_STALE_ID);
    assert_null(flinch_character_draw_data(on->world, on->actor).joints);
    check_standing(on, next);
    stage_close(on);
}

TEST(a_step_of_zero_changes_nothing_and_a_bad_one_is_refused) {
    stage *on = stage_open(NULL), *plain = stage_open(NULL);
    strike(on, FLINCH_ROLE_CHEST, BACKWARD, 3);
    strike(plain, FLINCH_ROLE_CHEST, BACKWARD, 3);
    for (int frame = 0; frame < 400; frame++) {
        stage_step(on, 0.017);
        stage_step(plain, 0.017);
        stage_step(on, 0);
        check_refused(on, flinch_world_update(on->world, -0.01), FLINCH_OUT_OF_RANGE, "frame time");
        check_refused(on, flinch_world_update(on->world, (double)NAN), FLINCH_NOT_FINITE, "frame time");
        figure_points paused = points_of(on, on->actor), unpaused = points_of(plain, plain->actor);
        check_below(widest_gap(&paused, &unpaused), 1e-5f);
    }
    assert_int_equal(on->event_count, plain->event_count);
    stage_close(on);
    stage_close(plain);
}

static int ticks_in_frame(stage *on, double dt) {
    int ticks = 0;
    check_ok(flinch_world_before_physics(on->world, dt));
    for (; flinch_world_tick_due(on->world); ticks++) {
        check_ok(flinch_world_begin_tick(on->world, FRAME));
        check_ok(on->physics.step(on->physics.context, (float)FRAME));
        check_ok(flinch_world_end_tick(on->world));
    }
    check_ok(flinch_world_after_physics(on->world));
    return ticks;
}

TEST(a_long_frame_costs_a_bounded_number_of_ticks) {
    stage *on = stage_open(NULL);
    strike(on, FLINCH_ROLE_CHEST, BACKWARD, 3);
    assert_int_equal(ticks_in_frame(on, 3600), default_stage().world.max_ticks);
    assert_int_equal(ticks_in_frame(on, FRAME), 1);
    stage_close(on);
}

TEST(physics_is_interpolated_between_ticks) {
    stage_def def = default_stage();
    def.engine.ground = false;
    def.engine.gravity = v3(0, 0, 0);
    def.character.clip = FLINCH_NONE;
    stage *on = stage_open(&def);
    drive_root(on, v3(6, 0, 0), 0);
    go_limp(on, flinch_all_bodies(), 1);
    for (int frame = 0; frame < 100; frame++) {
        stage_step(on, 0.003);
        check_near(place_of(on, FLINCH_ROLE_PELVIS).x, 6 * flinch_world_time(on->world), 1e-3);
    }
    stage_close(on);
}

TEST(a_scale_that_cannot_work_is_refused_by_name) {
    static const struct {
        vec3 scale;
        const char *word;
    } cases[] = {
        {{0, 0, 0}, "0.0001"}, {{1, 0, 1}, "0.0001"}, {{1, 2, 1}, "uneven"}, {{1, -1, 1}, "mirror it in X"}};
    stage *on = stage_open(NULL);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        flinch_character_def def = flinch_default_character_def(on->rig);
        flinch_character_id id;
        def.scale = cases[i].scale;
        check_refused(on, flinch_character_create(on->world, &def, &id), FLINCH_BAD_SCALE, cases[i].word);
    }
    stage_close(on);
}

TEST(a_degenerate_body_is_refused_by_name) {
    flinch_body_def body = flinch_default_body_def("hand_l");
    body.has_capsule = true;
    flinch_profile profile = flinch_default_profile();
    profile.bodies = &body;
    profile.body_count = 1;
    check_profile_refused(&profile, FLINCH_DEGENERATE_BODY, "hand_l");
}

TEST(a_mirrored_character_falls_as_the_mirror_image) {
    stage_def def = default_stage();
    def.character.scale.x = -1;
    stage *mirrored = stage_open(&def), *plain = stage_open(NULL);
    strike(mirrored, FLINCH_ROLE_CHEST, v3(-0.5f, 0, -1), 3);
    strike(plain, FLINCH_ROLE_CHEST, v3(0.5f, 0, -1), 3);
    stage_run(mirrored, 0.35);
    stage_run(plain, 0.35);
    figure_points image = points_of(mirrored, mirrored->actor), original = points_of(plain, plain->actor);
    for (int32_t j = 0; j < image.count; j++)
        image.at[j].x = -image.at[j].x;
    check_below(widest_gap(&image, &original), 0.03f);
    stage_close(mirrored);
    stage_close(plain);
}

TEST(mirrored_and_slightly_uneven_characters_get_up) {
    static const vec3 scales[] = {{-1, 1, 1}, {1, 1, -1}, {1.1f, 0.95f, 1}, {-0.9f, 1.1f, 0.9f}};
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++) {
        stage_def def = default_stage();
        def.character.scale = scales[i];
        stage *on = stage_open(&def);
        strike(on, FLINCH_ROLE_CHEST, v3(0.5f, 0, -1), 3);
        stage_run_until(on, FLINCH_STATE_GETTING_UP, 6);
        vec3 head = place_of(on, FLINCH_ROLE_HEAD);
        stage_run(on, 0.3);
        check_below(v3_distance(head, place_of(on, FLINCH_ROLE_HEAD)), 0.25f);
        stage_run(on, 5);
        check_standing(on, on->actor);
        stage_close(on);
    }
}

static void destroy_at_branch(void *user, flinch_world *world, const flinch_event *event) {
    ++*(int *)user;
    check_ok(flinch_character_destroy(world, event->character));
}

TEST(a_character_can_be_destroyed_in_a_callback) {
    flinch_segment_def segment = flinch_default_segment_def("flinch_walk");
    flinch_notify_def notifies[] = {{.name = "guard", .time = 0.1, .duration = 0.5},
                                    {.name = "branch", .time = 0.2, .branching = true},
                                    {.name = "late", .time = 0.21, .branching = true}};
    flinch_montage_def montage = flinch_default_montage_def("attack");
    montage.segments = &segment;
    montage.segment_count = 1;
    montage.notifies = notifies;
    montage.notify_count = 3;
    flinch_profile profile = flinch_default_profile();
    profile.montages = &montage;
    profile.montage_count = 1;
    int calls = 0;
    stage_def def = default_stage();
    def.profile = &profile;
    def.world.on_branch = destroy_at_branch;
    def.world.user = &calls;
    stage *on = stage_open(&def);
    flinch_play_def play = flinch_default_play_def(0);
    check_ok(flinch_character_play(on->world, on->actor, &play, NULL));
    play.montage = flinch_rig_find_montage(on->rig, "flinch_front_high");
    check_ok(flinch_character_play(on->world, on->actor, &play, NULL));
    stage_step(on, 0.3);
    stage_run(on, 1);
    assert_int_equal(calls, 1);
    assert_int_equal(count_montage_events(on, FLINCH_MONTAGE_ENDED), 2);
    assert_int_equal(count_montage_events(on, FLINCH_MONTAGE_NOTIFY_END), 1);
    stage_close(on);
}

TEST(a_character_can_be_destroyed_as_it_gets_up) {
    flinch_profile profile = flinch_default_profile();
    stage_def def = default_stage();
    def.profile = &profile;
    def.world.max_ragdolls = 1;
    stage *on = stage_open(&def);
    strike(on, FLINCH_ROLE_CHEST, BACKWARD, 3);
    stage_run_until(on, FLINCH_STATE_GETTING_UP, 6);
    check_status(flinch_rig_destroy(on->rig), FLINCH_IN_USE);
    check_ok(flinch_character_destroy(on->world, on->actor));
    stage_run(on, 4);
    assert_int_equal(count_montage_events(on, FLINCH_MONTAGE_ENDED), 1);
    check_ok(flinch_ragdoll_start(on->world, stage_add_character(on, v3(0, 0, 0), 0), NULL));
    stage_close(on);
}

TEST(events_outlive_the_rig_of_a_destroyed_character) {
    flinch_profile profile = flinch_default_profile();
    stage_def def = default_stage();
    def.profile = &profile;
    stage *on = stage_open(&def);
    flinch_play_def play = flinch_default_play_def(flinch_rig_find_montage(on->rig, "flinch_stagger_front"));
    check_ok(flinch_character_play(on->world, on->actor, &play, NULL));
    const char *in_rig = flinch_montage_data(flinch_rig_montages(on->rig),
                                             flinch_rig_find_montage(on->rig, "flinch_stagger_front"))
                             ->sections[0]
                             .name;
    check_ok(flinch_character_destroy(on->world, on->actor));
    stage_step(on, FRAME);
    const flinch_montage_event *section = &on->events[1].as.montage;
    assert_int_equal(section->kind, FLINCH_MONTAGE_SECTION);
    assert_ptr_not_equal(section->name, in_rig);
    check_ok(flinch_rig_destroy(on->rig));
    on->owns_rig = false;
    assert_string_equal(section->name, "default");
    stage_close(on);
}

TEST(a_playback_can_be_kept_across_idle_frames) {
    stage *on = stage_open(NULL);
    flinch_playback playback;
    check_ok(flinch_character_playback(on->world, on->actor, &playback));
    stage_run(on, 2);
    flinch_play_def play = flinch_default_play_def(flinch_rig_find_montage(on->rig, "flinch_front_high"));
    check_ok(flinch_player_play(&playback, &play, NULL));
    stage_run(on, 1);
    check_near(on->events[0].time, 2, 1e-9);
    check_near(last_event(on, FLINCH_EVENT_MONTAGE)->time, 2 + on->events[0].as.montage.timing.ends_in, 1e-9);
    stage_close(on);
}

TEST(a_time_scale_of_zero_holds_bodies_through_a_games_own_ticks) {
    stage *on = stage_open(NULL), *plain = stage_open(NULL);
    strike(on, FLINCH_ROLE_CHEST, BACKWARD, 3);
    strike(plain, FLINCH_ROLE_CHEST, BACKWARD, 3);
    check_ok(flinch_world_set_time_scale(on->world, 0));
    for (int frame = 0; frame < 20; frame++) {
        check_ok(flinch_world_before_physics(on->world, FRAME));
        check_ok(flinch_world_begin_tick(on->world, FRAME));
        check_ok(on->physics.step(on->physics.context, (float)FRAME));
        check_ok(flinch_world_end_tick(on->world));
        check_ok(flinch_world_after_physics(on->world));
    }
    check_ok(flinch_world_set_time_scale(on->world, 1));
    stage_run(on, 0.1);
    stage_run(plain, 0.1);
    check_below(v3_distance(place_of(on, FLINCH_ROLE_PELVIS), place_of(plain, FLINCH_ROLE_PELVIS)), 0.01f);
    stage_close(on);
    stage_close(plain);
}

TEST(a_back_end_serves_one_world_at_a_time) {
    stage *on = stage_open(NULL);
    flinch_world_def def = flinch_default_world_def();
    def.physics = &on->physics;
    flinch_world *second = NULL;
    flinch_error error;
    check_status(flinch_world_create(&def, &second, &error), FLINCH_IN_USE);
    check_mentions(error.message, "another world");
    assert_false(strike(on, FLINCH_ROLE_CHEST, BACKWARD, 3).no_bodies);
    stage_close(on);
}

TEST(the_floor_limit_is_in_metres_in_any_world) {
    stage_def def = default_stage();
    def.world.up = FLINCH_UP_Z;
    def.world.units_per_meter = 100;
    def.engine = flinch_default_engine_def_for(FLINCH_UP_Z);
    def.engine.ground_point.z = -15;
    def.character.position.z = -1500;
    stage *on = stage_open(&def);
    strike(on, FLINCH_ROLE_CHEST, v3(0, 1, 0), 3);
    stage_run_until(on, FLINCH_STATE_ANIMATED, 9);
    check_near(info_of(on, on->actor).root.position.z, -1500, 1);
    stage_close(on);
}

TEST(an_engine_out_of_bodies_is_no_error) {
    stage_def def = default_stage();
    def.engine.max_bodies = flinch_rig_data(plain_rig())->body_count + 1;
    stage *on = stage_open(&def);
    flinch_character_id second = stage_add_character(on, v3(5, 0, 0), 0);
    check_ok(flinch_kill(on->world, second, NULL));
    assert_false(strike(on, FLINCH_ROLE_CHEST, BACKWARD, 3).no_bodies);
    stage_step(on, FRAME);
    assert_true(info_of(on, on->actor).simple_bodies && !info_of(on, second).simple_bodies);
    assert_int_equal(count_events(on, FLINCH_EVENT_PHYSICS_FAILED), 0);
    stage_close(on);
}

TEST(a_full_contact_buffer_is_an_event) {
    stage_def def = default_stage();
    def.engine.max_contacts = 4;
    stage *on = stage_open(&def);
    check_ok(flinch_kill(on->world, on->actor, NULL));
    stage_run(on, 2);
    if (strcmp(on->physics.name, "jolt") == 0)
        check_status(last_event(on, FLINCH_EVENT_PHYSICS_FAILED)->as.failure, FLINCH_PHYSICS_FULL);
    else
        check_above(place_of(on, FLINCH_ROLE_PELVIS).y, 0.0f);
    stage_close(on);
}

TEST(only_its_world_advances_a_characters_player) {
    stage *on = stage_open(NULL);
    flinch_playback playback;
    check_ok(flinch_character_playback(on->world, on->actor, &playback));
    check_refused(on, flinch_player_advance(&playback, 5), FLINCH_WRONG_STATE, "its world");
    check_refused(on, flinch_player_advance_to(&playback, 5), FLINCH_WRONG_STATE, "its world");
    check_near(flinch_player_time(playback.player), 0, 0);
    stage_close(on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_hit_is_refused_by_name_and_changes_nothing),
        cmocka_unit_test(a_bad_ragdoll_command_is_refused_by_name),
        cmocka_unit_test(a_destroyed_characters_id_stays_stale),
        cmocka_unit_test(a_step_of_zero_changes_nothing_and_a_bad_one_is_refused),
        cmocka_unit_test(a_long_frame_costs_a_bounded_number_of_ticks),
        cmocka_unit_test(physics_is_interpolated_between_ticks),
        cmocka_unit_test(a_scale_that_cannot_work_is_refused_by_name),
        cmocka_unit_test(a_degenerate_body_is_refused_by_name),
        cmocka_unit_test(a_mirrored_character_falls_as_the_mirror_image),
        cmocka_unit_test(mirrored_and_slightly_uneven_characters_get_up),
        cmocka_unit_test(a_character_can_be_destroyed_in_a_callback),
        cmocka_unit_test(a_character_can_be_destroyed_as_it_gets_up),
        cmocka_unit_test(events_outlive_the_rig_of_a_destroyed_character),
        cmocka_unit_test(a_playback_can_be_kept_across_idle_frames),
        cmocka_unit_test(a_time_scale_of_zero_holds_bodies_through_a_games_own_ticks),
        cmocka_unit_test(a_back_end_serves_one_world_at_a_time),
        cmocka_unit_test(the_floor_limit_is_in_metres_in_any_world),
        cmocka_unit_test(an_engine_out_of_bodies_is_no_error),
        cmocka_unit_test(a_full_contact_buffer_is_an_event),
        cmocka_unit_test(only_its_world_advances_a_characters_player),
    };
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
