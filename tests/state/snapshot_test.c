/* A late joiner sees what everyone else does, and the character carries on from there. */
#include "fight.h"
#include "phases.h"

#define MILLIMETER 1e-3
#define SAME_PLACE 1e-5

static float gap_between(const stage *a, place a_is, const stage *b, place b_is) {
    figure_points first = points_at(a, a_is), second = points_at(b, b_is);
    return widest_gap(&first, &second);
}

static void check_handover(const test_phase *moment, place from, place to) {
    stage_def def = stage_at(to);
    stage *host = stage_in_phase(moment->name, from), *joiner = late_stage(&def);
    saved snapshot = save_character(host->world, host->actor);
    check_below(snapshot.size, moment->most_bytes);
    load_actor(joiner, snapshot);
    flinch_character_info was = info_of(host, host->actor), is = info_of(joiner, joiner->actor);
    assert_true(is.state == moment->state && is.dead == moment->dead && is.has_bodies == was.has_bodies &&
                is.asleep == was.asleep);
    float gap = gap_between(host, from, joiner, to);
    check(gap < SAME_PLACE, "%s: %g m apart on loading", moment->name, (double)gap);
    stage_step(joiner, 0);
    gap = gap_between(host, from, joiner, to);
    check(gap < SAME_PLACE, "%s: %g m apart after a frame of no time", moment->name, (double)gap);
    assert_int_equal(count_events(joiner, FLINCH_EVENT_STATE), !was.movement);

    stage_run(host, 0.1);
    stage_run(joiner, 0.1);
    float drift = gap_between(host, from, joiner, to);
    print_message("%-14s %4zu bytes, %.3f mm apart, and %.3f mm after 0.1 s\n", moment->name, snapshot.size,
                  1e3 * gap, 1e3 * drift);
    check_below(drift, moment->drift);
    check_carries_on(joiner, to);
    free(snapshot.bytes);
    stage_close(host);
    stage_close(joiner);
}

TEST(every_phase_moves_to_a_fresh_world) {
    for (int32_t i = 0; i < phase_count; i++)
        check_handover(&phases[i], at_home, at_home);
}

TEST(every_phase_moves_between_axes_and_units) {
    place far_z_up = {FLINCH_UP_Z, 100, far_away.origin};
    for (int32_t i = 0; i < phase_count; i++)
        check_handover(&phases[i], i % 2 ? far_away : far_z_up, i % 2 ? far_z_up : far_away);
}

TEST(a_knocked_down_character_gets_up_unasked) {
    stage_def def = stage_at(at_home);
    stage *host = stage_in_phase("falling", at_home), *joiner = late_stage(&def);
    saved snapshot = save_character(host->world, host->actor);
    load_actor(joiner, snapshot);
    check_below(v3_distance(mean_velocity(joiner), mean_velocity(host)), 1e-3);
    stage_run_until(joiner, FLINCH_STATE_ANIMATED, 12);
    assert_int_equal(count_events(joiner, FLINCH_EVENT_GET_UP), 1);
    free(snapshot.bytes);
    stage_close(host);
    stage_close(joiner);
}

TEST(a_montage_keeps_its_place_links_and_open_states) {
    stage_def def = stage_at(at_home);
    stage *host = stage_in_phase("montage", at_home), *joiner = late_stage(&def);
    saved snapshot = save_character(host->world, host->actor);
    double apart = flinch_world_time(joiner->world) - flinch_world_time(host->world);
    load_actor(joiner, snapshot);
    stage_run(host, 2);
    stage_run(joiner, 2);
    static const flinch_montage_event_kind once[] = {FLINCH_MONTAGE_STARTED, FLINCH_MONTAGE_NOTIFY_BEGIN,
                                                     FLINCH_MONTAGE_NOTIFY_END, FLINCH_MONTAGE_COMPLETED};
    for (int i = 0; i < 4; i++)
        assert_int_equal(count_montage_events(joiner, once[i]), 1);
    check_near(last_event(joiner, FLINCH_EVENT_MONTAGE)->time - apart,
               last_event(host, FLINCH_EVENT_MONTAGE)->time, 1e-9);
    free(snapshot.bytes);
    stage_close(host);
    stage_close(joiner);
}

TEST(any_phase_loads_over_any_other) {
    saved snapshots[32] = {{0}};
    figure_points poses[32];
    for (int32_t i = 0; i < phase_count; i++) {
        stage *host = stage_in_phase(phases[i].name, at_home);
        snapshots[i] = save_character(host->world, host->actor);
        poses[i] = points_of(host, host->actor);
        stage_close(host);
    }
    stage_def def = stage_at(at_home);
    def.world.max_ragdolls = 1;
    stage *on = stage_open(&def);
    for (int32_t pair = 0; pair < 2 * phase_count * phase_count; pair++) {
        int32_t i = pair % 2 ? pair / 2 % phase_count : pair / 2 / phase_count;
        load_actor(on, snapshots[i]);
        figure_points shown = points_of(on, on->actor);
        check_below(widest_gap(&shown, &poses[i]), MILLIMETER);
        assert_false(flinch_character_draw_data(on->world, on->actor).dented);
        stage_step(on, FRAME);
    }
    check_carries_on(on, at_home);
    assert_int_equal(count_montage_events(on, FLINCH_MONTAGE_STARTED),
                     count_montage_events(on, FLINCH_MONTAGE_ENDED));
    for (int32_t i = 0; i < phase_count; i++)
        free(snapshots[i].bytes);
    stage_close(on);
}

static void check_copy(const fight *game, flinch_character_id id, stage *joiner) {
    flinch_draw_data draw = flinch_character_draw_data(game->on->world, id);
    if (!draw.joints)
        return;
    flinch_character_def twin = flinch_default_character_def(joiner->rig);
    float size = draw.to_world.m[1][1];
    twin.scale = v3(draw.mirrored ? -size : size, size, size);
    check_ok(flinch_character_destroy(joiner->world, joiner->actor));
    check_ok(flinch_character_create(joiner->world, &twin, &joiner->actor));
    saved snapshot = save_character(game->on->world, id);
    load_actor(joiner, snapshot);
    free(snapshot.bytes);
    figure_points wanted = points_of(game->on, id), got = points_of(joiner, joiner->actor);
    /* A standing character's pose may be some frames old, by its level of detail. */
    if (info_of(game->on, id).has_bodies || info_of(game->on, id).state != FLINCH_STATE_ANIMATED)
        check_below(widest_gap(&got, &wanted), MILLIMETER);
    check_ok(flinch_world_update(joiner->world, 0.011));
}

/* Scaled, mirrored, between ticks, straight after a command, and in whatever state the fight has left them.
 */
TEST(anyone_in_a_fight_can_be_copied_and_saving_leaves_no_trace) {
    stage_def def = fight_stage();
    fight game = fight_begin(&def, NULL, 5), unwatched = fight_begin(&def, NULL, 5);
    stage *joiner = late_stage(&def);
    for (int32_t frame = 0; frame < 900; frame++) {
        double dt = fight_command(&game);
        check_copy(&game, game.fighters[game.chosen], joiner);
        check_ok(flinch_world_update(game.on->world, dt));
        check_copy(&game, game.fighters[game.chosen], joiner);
        assert_true(fight_hash(&game) == fight_frame(&unwatched));
    }
    check_eventful(&game);
    stage_close(game.on);
    stage_close(unwatched.on);
    stage_close(joiner);
}

TEST(every_phase_loads_with_the_engine_taken) {
    stage_def def = stage_at(at_home);
    def.world.max_ragdolls = 1;
    for (int32_t i = 0; i < phase_count; i++) {
        stage *host = stage_in_phase(phases[i].name, at_home), *joiner = late_stage(&def);
        check_ok(flinch_ragdoll_start(joiner->world, stage_add_character(joiner, v3(-5, 0, 0), 0), NULL));
        saved snapshot = save_character(host->world, host->actor);
        load_actor(joiner, snapshot);
        check_below(gap_between(host, at_home, joiner, at_home), MILLIMETER);
        if (info_of(host, host->actor).asleep) {
            stage_run(joiner, 1);
            check_below(gap_between(host, at_home, joiner, at_home), MILLIMETER);
        } else
            check_carries_on(joiner, at_home);
        free(snapshot.bytes);
        stage_close(host);
        stage_close(joiner);
    }
}

TEST(one_that_fell_out_of_the_world_stays_out) {
    stage_def def = stage_at(at_home);
    def.engine.ground = false;
    stage *host = stage_open(&def), *joiner = late_stage(&def);
    go_limp(host, flinch_all_bodies(), 1);
    stage_run(host, 3);
    assert_int_equal(count_events(host, FLINCH_EVENT_OUT_OF_WORLD), 1);
    saved snapshot = save_character(host->world, host->actor);
    load_actor(joiner, snapshot);
    stage_run(joiner, 0.5);
    check_below(gap_between(host, at_home, joiner, at_home), MILLIMETER);
    check_status(flinch_get_up(joiner->world, joiner->actor), FLINCH_WRONG_STATE);
    free(snapshot.bytes);
    stage_close(host);
    stage_close(joiner);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_phase_moves_to_a_fresh_world),
        cmocka_unit_test(every_phase_moves_between_axes_and_units),
        cmocka_unit_test(a_knocked_down_character_gets_up_unasked),
        cmocka_unit_test(a_montage_keeps_its_place_links_and_open_states),
        cmocka_unit_test(any_phase_loads_over_any_other),
        cmocka_unit_test(anyone_in_a_fight_can_be_copied_and_saving_leaves_no_trace),
        cmocka_unit_test(every_phase_loads_with_the_engine_taken),
        cmocka_unit_test(one_that_fell_out_of_the_world_stays_out)};
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
