/* Going back to a saved world, and replaying from there. */
#include "fight.h"
#include "saved.h"

#define FRAMES 700
#define SAVE_PERIOD 35
#define SAVES (FRAMES / SAVE_PERIOD)

typedef struct moment {
    fight game;
    saved world;
    uint64_t hash;
} moment;

static moment remember(fight *game) {
    return (moment){*game, save_world(game->on->world), fight_hash(game)};
}

static fight go_back(const moment *to) {
    fight game = to->game;
    check_ok(flinch_world_restore(game.on->world, to->world.bytes, to->world.size));
    assert_true(fight_hash(&game) == to->hash);
    return game;
}

static void replay_from_anywhere(uint64_t seed, const flinch_rig *second_rig) {
    stage_def def = fight_stage();
    fight game = fight_begin(&def, second_rig, seed);
    moment moments[SAVES];
    uint64_t hashes[FRAMES];
    for (int32_t frame = 0; frame < FRAMES; frame++) {
        if (frame % SAVE_PERIOD == 0)
            moments[frame / SAVE_PERIOD] = remember(&game);
        hashes[frame] = fight_frame(&game);
    }
    check_eventful(&game);
    for (int32_t i = 0; i < SAVES; i++) {
        int32_t chosen = i * 7 % SAVES; /* forward in time as well as back */
        game = go_back(&moments[chosen]);
        for (int32_t frame = chosen * SAVE_PERIOD; frame < min_i(FRAMES, (chosen + 2) * SAVE_PERIOD); frame++)
            check(fight_frame(&game) == hashes[frame], "seed %d from frame %d parts at frame %d", (int)seed,
                  chosen * SAVE_PERIOD, frame);
        game.seed = ~game.seed; /* and then a future that never was */
        for (int32_t frame = 0; frame < 20; frame++)
            fight_frame(&game);
        free(moments[chosen].world.bytes);
    }
    stage_close(game.on);
}

TEST(a_fight_replays_bit_for_bit) {
    flinch_rig *second_rig = rig_without_hands(plain_rig());
    for (uint64_t seed = 1; seed <= 2; seed++)
        replay_from_anywhere(seed, second_rig);
    check_ok(flinch_rig_destroy(second_rig));
}

TEST(mispredicting_every_frame_changes_nothing) {
    stage_def def = fight_stage();
    fight plain = fight_begin(&def, NULL, 3), guessing = fight_begin(&def, NULL, 3);
    for (int32_t frame = 0; frame < 400; frame++) {
        moment confirmed = remember(&guessing);
        guessing.seed += 12345;
        fight_frame(&guessing);
        fight_frame(&guessing);
        guessing = go_back(&confirmed);
        free(confirmed.world.bytes);
        check(fight_frame(&guessing) == fight_frame(&plain), "they part at frame %d", frame);
    }
    check_eventful(&plain);
    stage_close(plain.on);
    stage_close(guessing.on);
}

TEST(the_destroyed_come_back_and_the_new_are_gone) {
    stage *on = stage_open(NULL);
    flinch_character_id kept = stage_add_character(on, v3(2, 0, 0), 0);
    const flinch_mat3x4 *kept_joints = flinch_character_draw_data(on->world, kept).joints;
    strike(on, FLINCH_ROLE_CHEST, BACKWARD, 3);
    stage_run(on, 0.3);
    figure_points falling = points_of(on, on->actor);
    saved before = save_world(on->world);
    check_ok(flinch_character_destroy(on->world, on->actor));
    flinch_character_id successor = stage_add_character(on, v3(4, 0, 0), 0),
                        extra = stage_add_character(on, v3(6, 0, 0), 0);
    stage_run(on, 0.1);

    check_ok(flinch_world_restore(on->world, before.bytes, before.size));
    flinch_character_info info;
    check_status(flinch_character_query(on->world, successor, &info), FLINCH_STALE_ID);
    check_status(flinch_character_query(on->world, extra, &info), FLINCH_STALE_ID);
    figure_points back = points_of(on, on->actor);
    check_near(widest_gap(&back, &falling), 0, 0);
    assert_ptr_equal(flinch_character_draw_data(on->world, kept).joints, kept_joints);
    flinch_character_id again = stage_add_character(on, v3(6, 0, 0), 0);
    assert_memory_equal(&again, &extra, sizeof extra);
    stage_run_until(on, FLINCH_STATE_ANIMATED, 12);
    free(before.bytes);
    stage_close(on);
}

TEST(commands_that_wait_for_a_frame_are_saved_too) {
    stage *on = stage_open(NULL);
    strike(on, FLINCH_ROLE_CHEST, BACKWARD, 3);
    saved before = save_world(on->world);
    figure_points ends[2];
    for (int i = 0; i < 2; i++) {
        check_ok(flinch_world_restore(on->world, before.bytes, before.size));
        stage_run(on, 0.5);
        ends[i] = points_of(on, on->actor);
        assert_int_equal(count_events(on, FLINCH_EVENT_HIT), i + 1);
    }
    check_near(widest_gap(&ends[0], &ends[1]), 0, 0);
    free(before.bytes);
    stage_close(on);
}

TEST(damaged_or_foreign_state_is_refused) {
    stage_def def = fight_stage();
    fight game = fight_begin(&def, NULL, 4), other = fight_begin(&def, NULL, 4);
    flinch_world *world = game.on->world;
    saved early = save_world(world), foreign = save_world(other.on->world);
    for (int32_t frame = 0; frame < 60; frame++)
        fight_frame(&game);
    saved now = save_world(world);
    uint64_t seed = 1;
    for (int32_t i = 0; i < 100; i++) {
        size_t at = (size_t)random_below(&seed, (int32_t)early.size);
        saved broken = saved_copy(early, i % 2 ? early.size : i < 20 ? (size_t)i : at);
        if (i % 2)
            broken.bytes[at] ^= 1 << i / 2 % 8;
        check_status(flinch_world_restore(world, broken.bytes, broken.size), FLINCH_BAD_SNAPSHOT);
        free(broken.bytes);
    }
    check_status(flinch_world_restore(world, foreign.bytes, foreign.size), FLINCH_BAD_SNAPSHOT);
    check_mentions(flinch_world_error(world)->message, "another world");
    check_status(flinch_world_restore(world, NULL, 0), FLINCH_BAD_ARGUMENT);
    check_unchanged(world, now);

    size_t size = 0;
    check_status(flinch_world_save(world, now.bytes, now.size - 1, &size), FLINCH_OVER_LIMIT);
    assert_int_equal(size, now.size);
    check_ok(flinch_world_before_physics(world, FRAME));
    check_status(flinch_world_save(world, NULL, 0, &size), FLINCH_WRONG_STATE);
    check_status(flinch_world_restore(world, early.bytes, early.size), FLINCH_WRONG_STATE);
    free(early.bytes);
    free(foreign.bytes);
    free(now.bytes);
    stage_close(game.on);
    stage_close(other.on);
}

/* Puts a new world, on `physics`, in place of the stage's. */
static void change_back_end(stage *on, const flinch_physics *physics) {
    flinch_world_def def = default_stage().world;
    def.physics = physics;
    def.max_ragdolls = 1;
    flinch_world_destroy(on->world);
    check_ok(flinch_world_create(&def, &on->world, NULL));
    on->actor = stage_add_character(on, v3(0, 0, 0), 0);
}

TEST(a_back_end_that_cannot_save_gets_its_bodies_back) {
    stage *on = stage_open(NULL);
    flinch_physics forgetful = on->physics;
    forgetful.save = NULL;
    forgetful.restore = NULL;
    change_back_end(on, &forgetful);
    strike(on, FLINCH_ROLE_CHEST, BACKWARD, 3);
    stage_run(on, 0.2);
    saved falling = save_world(on->world);
    stage_run(on, 0.1);
    figure_points first = points_of(on, on->actor);
    for (int i = 0; i < 2; i++) { /* with the bodies in the engine, and then out of it */
        check_ok(flinch_world_restore(on->world, falling.bytes, falling.size));
        stage_run(on, 0.1);
        figure_points again = points_of(on, on->actor);
        check_below(widest_gap(&again, &first), 0.02);
        stage_run_until(on, FLINCH_STATE_ANIMATED, 12);
    }
    free(falling.bytes);
    stage_close(on);
}

TEST(a_world_with_no_physics_rolls_back) {
    stage *on = stage_open(NULL);
    change_back_end(on, NULL);
    strike(on, FLINCH_ROLE_CHEST, BACKWARD, 1);
    saved before = save_world(on->world);
    stage_run(on, 0.5);
    check_ok(flinch_world_restore(on->world, before.bytes, before.size));
    check_unchanged(on->world, before);
    free(before.bytes);
    stage_close(on);
}

static flinch_physics real_back_end;
static int32_t builds_to_refuse;

static flinch_status grudging_build(void *context, int32_t slot, const flinch_physics_body *bodies,
                                    int32_t count) {
    /* A ragdoll of no bodies is refused, and empties the slot as any failure does. */
    bool refuses = builds_to_refuse-- > 0;
    flinch_status status = real_back_end.build(context, slot, bodies, refuses ? 0 : count);
    return refuses ? FLINCH_PHYSICS_FULL : status;
}

TEST(a_rebuild_that_the_engine_refuses_leaves_the_world_usable) {
    for (int32_t refusals = 1; refusals <= 2; refusals++) {
        stage *on = stage_open(NULL);
        flinch_physics grudging = real_back_end = on->physics;
        grudging.build = grudging_build;
        builds_to_refuse = 0;
        change_back_end(on, &grudging);
        strike(on, FLINCH_ROLE_CHEST, BACKWARD, 3);
        saved small_falls = save_world(on->world);
        check_ok(flinch_character_destroy(on->world, on->actor));
        flinch_character_def giant = flinch_default_character_def(on->rig);
        giant.scale = v3(1.2f, 1.2f, 1.2f);
        check_ok(flinch_character_create(on->world, &giant, &on->actor));
        strike(on, FLINCH_ROLE_CHEST, BACKWARD, 3);
        stage_run(on, 0.1);

        builds_to_refuse = refusals; /* the second is of the giant's own ragdoll, so it gets simple bodies */
        check_status(flinch_world_restore(on->world, small_falls.bytes, small_falls.size),
                     FLINCH_PHYSICS_FULL);
        stage_run(on, 1.5);
        check_below(place_of(on, FLINCH_ROLE_HEAD).y, 1);
        assert_int_equal(info_of(on, on->actor).simple_bodies, refusals == 2);
        stage_run_until(on, FLINCH_STATE_ANIMATED, 12);
        check_ok(flinch_world_restore(on->world, small_falls.bytes, small_falls.size));
        free(small_falls.bytes);
        stage_close(on);
    }
}

static flinch_rig *another_rig(void) {
    flinch_model model = {.skeleton = flinch_rig_data(plain_rig())->skeleton};
    flinch_rig_def def = flinch_default_rig_def(&model);
    flinch_rig *rig = NULL;
    check_ok(flinch_rig_create(&def, &rig, NULL));
    return rig;
}

static flinch_character_id add_with(stage *on, const flinch_rig *rig) {
    flinch_character_def def = flinch_default_character_def(rig);
    flinch_character_id id;
    check_ok(flinch_character_create(on->world, &def, &id));
    return id;
}

TEST(a_state_that_needs_a_destroyed_rig_is_refused) {
    stage *on = stage_open(NULL);
    saved without = save_world(on->world);
    flinch_rig *rig = another_rig();
    flinch_character_id guest = add_with(on, rig);
    saved with = save_world(on->world);
    /* In the first round a new rig has the guest's index, and perhaps the old rig's address. */
    for (int round = 0; round < 2; round++) {
        check_ok(flinch_character_destroy(on->world, guest));
        check_ok(flinch_rig_destroy(rig));
        rig = another_rig();
        guest = round ? guest : add_with(on, rig);
        saved before = save_world(on->world);
        check_status(flinch_world_restore(on->world, with.bytes, with.size), FLINCH_STALE_ID);
        check_mentions(flinch_world_error(on->world)->message, "character 1.1 cannot come back: its rig");
        check_unchanged(on->world, before);
        free(before.bytes);
    }
    check_ok(flinch_world_restore(on->world, without.bytes, without.size));
    add_with(on, rig);
    stage_close(on);
    check_ok(flinch_rig_destroy(rig));
    free(with.bytes);
    free(without.bytes);
}

static void check_stale(const stage *on, const flinch_playback *playback) {
    flinch_play_def play = flinch_default_play_def(0);
    double seconds;
    check_status(flinch_playback_check(playback), FLINCH_STALE_ID);
    check_status(flinch_player_play(playback, &play, NULL), FLINCH_STALE_ID);
    check_status(flinch_player_stop_all(playback, 0), FLINCH_STALE_ID);
    check_status(flinch_player_advance(playback, 1), FLINCH_STALE_ID);
    check_status(flinch_player_advance_to(playback, 1), FLINCH_STALE_ID);
    check_status(flinch_player_load(playback, NULL, 0), FLINCH_STALE_ID);
    check_status(flinch_player_predict(playback, 1, FLINCH_MONTAGE_ENDED, NULL, &seconds), FLINCH_STALE_ID);
    check_status(flinch_player_pause(playback, 1), FLINCH_STALE_ID);
    check_mentions(flinch_world_error(on->world)->message, "the playback's character");
}

TEST(a_playback_kept_past_its_character_is_refused) {
    stage *on = stage_open(NULL);
    flinch_character_id doomed = stage_add_character(on, v3(2, 0, 0), 0);
    saved before = save_world(on->world);
    flinch_playback kept, destroyed, replaced, undone;
    check_ok(flinch_character_playback(on->world, on->actor, &kept));
    check_ok(flinch_character_playback(on->world, doomed, &destroyed));
    check_ok(flinch_character_destroy(on->world, doomed));
    check_stale(on, &destroyed);
    check_ok(flinch_character_playback(on->world, stage_add_character(on, v3(2, 0, 0), 0), &replaced));
    check_ok(flinch_character_playback(on->world, stage_add_character(on, v3(4, 0, 0), 0), &undone));
    check_stale(on, &destroyed);

    check_ok(flinch_world_restore(on->world, before.bytes, before.size));
    stage_add_character(on, v3(4, 0, 0), 0); /* under the id that `undone` was for */
    check_stale(on, &destroyed);
    check_stale(on, &replaced);
    check_stale(on, &undone);
    flinch_play_def play = flinch_default_play_def(0);
    check_ok(flinch_player_play(&kept, &play, NULL));
    free(before.bytes);
    stage_close(on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fight_replays_bit_for_bit),
        cmocka_unit_test(mispredicting_every_frame_changes_nothing),
        cmocka_unit_test(the_destroyed_come_back_and_the_new_are_gone),
        cmocka_unit_test(commands_that_wait_for_a_frame_are_saved_too),
        cmocka_unit_test(damaged_or_foreign_state_is_refused),
        cmocka_unit_test(a_back_end_that_cannot_save_gets_its_bodies_back),
        cmocka_unit_test(a_world_with_no_physics_rolls_back),
        cmocka_unit_test(a_rebuild_that_the_engine_refuses_leaves_the_world_usable),
        cmocka_unit_test(a_state_that_needs_a_destroyed_rig_is_refused),
        cmocka_unit_test(a_playback_kept_past_its_character_is_refused)};
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
