/* Collisions with upright characters, and the impacts of falling ones. */
#include "flinch/snapshot.h"
#include "stage.h"

#include <stdlib.h>

#define CRATE_DATA 42

static uint32_t throw_crate(stage *on, vec3 from, vec3 velocity, float mass) {
    return stage_add_prop(on, (flinch_shape_def){FLINCH_SHAPE_BOX, .size = {0.4f, 0.4f, 0.4f}}, from,
                          velocity, mass, CRATE_DATA);
}

static uint32_t throw_at_chest(stage *on, float mass, float speed) {
    return throw_crate(on, v3(0, 1.3f, 0.7f), v3(0, 0, -speed), mass);
}

static flinch_body_state object_state(const stage *on, uint32_t id) {
    flinch_body_state state;
    check_ok(on->physics.read_object(on->physics.context, id, &state));
    return state;
}

static const flinch_event *first_event(const stage *on, flinch_event_kind kind, flinch_character_id id) {
    for (int32_t i = 0; i < on->event_count; i++)
        if (on->events[i].kind == kind && on->events[i].character.index == id.index)
            return &on->events[i];
    return NULL;
}

static void run_until_hit(stage *on) {
    for (int frame = 0; !count_events(on, FLINCH_EVENT_HIT); frame++) {
        check(frame < 60, "nothing hits it");
        stage_step(on, FRAME);
    }
}

TEST(a_prop_is_a_hit_and_loses_what_the_character_gains) {
    static const struct {
        float mass, speed;
        flinch_tier tier;
    } throws[] = {{2, 6, FLINCH_TIER_FLINCH},
                  {14, 7, FLINCH_TIER_STAGGER},
                  {50, 10, FLINCH_TIER_KNOCK_DOWN},
                  {5, 120, FLINCH_TIER_KNOCK_DOWN}};
    for (size_t i = 0; i < sizeof throws / sizeof *throws; i++) {
        stage *on = stage_open(NULL);
        uint32_t crate = throw_at_chest(on, throws[i].mass, throws[i].speed);
        run_until_hit(on);
        const flinch_hit_event *hit = &last_event(on, FLINCH_EVENT_HIT)->as.hit;
        assert_int_equal(hit->tier, throws[i].tier);
        assert_true(hit->collision && hit->by.user_data == CRATE_DATA && hit->by.character.generation == 0);
        check_near(hit->point.y, 1.3, 0.25);
        float lost = throws[i].mass * (throws[i].speed + object_state(on, crate).velocity.z);
        float mass = info_of(on, on->actor).mass, shared = throws[i].mass * mass / (throws[i].mass + mass);
        if (throws[i].tier != FLINCH_TIER_KNOCK_DOWN) /* or the engine has had its say too */
            check_near(lost, -hit->impulse * hit->direction.z, 0.01f * lost);
        check_near(hit->impulse, shared * throws[i].speed, 0.35f * shared * throws[i].speed);
        assert_true(flinch_character_draw_data(on->world, on->actor).dented);
        stage_run(on, 1);
        if (throws[i].tier == FLINCH_TIER_FLINCH)
            check_above(object_state(on, crate).position.z, 0.1);
        check_below(count_events(on, FLINCH_EVENT_HIT), 5);
        stage_close(on);
    }
}

TEST(what_rests_brushes_or_is_walked_into_is_no_hit) {
    stage *on = stage_open(NULL);
    throw_crate(on, v3(0, 0.2f, -0.4f), v3(0, 0, 0), 20);
    stage_add_prop(on, (flinch_shape_def){FLINCH_SHAPE_BOX, .size = {1, 2, 0.2f}}, v3(0, 1, 1.2f),
                   v3(0, 0, -0.2f), 0, 0);
    stage_run(on, 0.5);
    for (int frame = 0; frame < 30; frame++) {
        drive_root(on, v3(0, 0, 3), FRAME);
        stage_step(on, FRAME);
    }
    assert_int_equal(count_events(on, FLINCH_EVENT_HIT), 0);
    stage_close(on);

    stage_def def = default_stage();
    def.engine.gravity = v3(0, 0, 0);
    on = stage_open(&def);
    uint32_t drifting = throw_at_chest(on, 10, 0.6f);
    stage_run(on, 3);
    assert_int_equal(count_events(on, FLINCH_EVENT_HIT), 0);
    check_above(object_state(on, drifting).position.z, 0.1);
    stage_close(on);
}

TEST(a_lift_or_a_wagon_does_not_hit_its_passenger) {
    static const vec3 velocities[] = {{0, 3, 0}, {0, 0, 8}};
    for (int i = 0; i < 4; i++) {
        stage_def def = default_stage();
        def.character.position.y = 1;
        stage *on = stage_open(&def);
        vec3 velocity = velocities[i / 2];
        stage_add_prop(on, (flinch_shape_def){FLINCH_SHAPE_BOX, .size = {3, 0.2f, 3}}, v3(0, 0.9f, 0),
                       velocity, 0, 0);
        stage_add_prop(on, (flinch_shape_def){FLINCH_SHAPE_BOX, .size = {3, 2, 0.2f}}, v3(0, 2, -0.35f),
                       velocity, 0, 0);
        for (int frame = 0; frame < 60; frame++) {
            flinch_root root = info_of(on, on->actor).root;
            root.position = dv3_add(root.position, v3_scale(velocity, (float)FRAME));
            root.velocity = i % 2 ? velocity : v3(0, 0, 0); /* games do either */
            check_ok(flinch_character_set_root(on->world, on->actor, &root));
            stage_step(on, FRAME);
        }
        assert_int_equal(count_events(on, FLINCH_EVENT_HIT), 0);
        stage_close(on);
    }
}

TEST(a_vehicle_throws_it_ahead) {
    stage *on = stage_open(NULL);
    uint32_t car = stage_add_prop(on, (flinch_shape_def){FLINCH_SHAPE_BOX, .size = {2, 1.4f, 4}},
                                  v3(0, 0.9f, 3), v3(0, 0, -9), 0, 0);
    run_until_hit(on);
    assert_int_equal(info_of(on, on->actor).state, FLINCH_STATE_RAGDOLL);
    stage_run(on, 0.2);
    check_below(mean_velocity(on).z, -8.5f);
    check_near(object_state(on, car).velocity.z, -9, 0);
    stage_close(on);
}

TEST(a_row_goes_down_like_skittles) {
    for (int32_t budget = 0; budget <= 8; budget += 8) {
        stage *on = stage_open(NULL);
        check_ok(flinch_world_set_ragdoll_budget(on->world, budget));
        flinch_character_id row[] = {on->actor, stage_add_character(on, v3(0, 0, -0.8f), 0),
                                     stage_add_character(on, v3(0, 0, -1.6f), 0)};
        strike(on, FLINCH_ROLE_CHEST, BACKWARD, 7);
        stage_run(on, 1.5);
        for (int i = 1; i < 3; i++) {
            const flinch_event *hit = first_event(on, FLINCH_EVENT_HIT, row[i]);
            assert_non_null(hit);
            assert_int_equal(hit->as.hit.by.character.index, row[i - 1].index);
            assert_int_equal(info_of(on, row[i]).state, FLINCH_STATE_RAGDOLL);
        }
        assert_int_equal(first_event(on, FLINCH_EVENT_IMPACT, row[0])->as.impact.other.character.index,
                         row[1].index);
        check_above(place_of(on, FLINCH_ROLE_PELVIS).z, -3);
        stage_close(on);
    }
}

TEST(a_stagger_is_passed_on_and_goes_through_nobody) {
    for (int i = 0; i < 2; i++) {
        stage *on = stage_open(NULL);
        flinch_character_id behind = stage_add_character(on, v3(0, 0, i ? -1.1f : -0.5f), 0);
        shove(on, v3(0, 0, -1.9f));
        stage_run(on, 4);
        if (i == 0)
            assert_non_null(first_event(on, FLINCH_EVENT_STAGGER_BEGAN, behind));
        check_above(info_of(on, on->actor).root.position.z - info_of(on, behind).root.position.z, 0.15);
        check_standing(on, on->actor);
        check_standing(on, behind);
        stage_close(on);
    }
}

TEST(masks_say_who_can_hit_whom) {
    stage_def def = default_stage();
    def.character.mask = 2;
    stage *on = stage_open(&def);
    uint32_t crate = throw_at_chest(on, 50, 10);
    stage_run(on, 0.2);
    check_below(object_state(on, crate).position.z, -1);
    flinch_character_id friend = stage_add_character(on, v3(0, 0, -0.8f), 0);
    check_ok(flinch_character_set_layers(on->world, on->actor, 4, 0));
    check_ok(flinch_character_set_layers(on->world, friend, 4, ~4u));
    strike(on, FLINCH_ROLE_CHEST, BACKWARD, 7);
    stage_run(on, 1);
    assert_int_equal(count_events(on, FLINCH_EVENT_HIT), 1);
    stage_close(on);
}

typedef struct judge {
    stage *on;
    float scale;
    bool destroys;
    int32_t calls;
    float impulse;
} judge;

static bool weigh(void *user, const flinch_collision *collision, flinch_hit_def *hit) {
    judge *game = user;
    game->impulse = game->calls++ ? game->impulse : hit->impulse;
    check_above(collision->speed, 0.9f);
    check_status(flinch_world_end_frame(game->on->world), FLINCH_WRONG_STATE);
    hit->impulse *= game->scale;
    hit->tag = 9;
    if (game->destroys) {
        check_ok(flinch_character_destroy(game->on->world, collision->struck.character));
        if (collision->by.character.generation)
            check_ok(flinch_character_destroy(game->on->world, collision->by.character));
    }
    return game->scale > 0;
}

TEST(the_game_scales_or_refuses_a_collision) {
    judge games[] = {{.scale = 0.1f}, {.scale = 0}, {.scale = 1, .destroys = true}};
    for (judge *game = games; game < games + 3; game++) {
        stage_def def = default_stage();
        def.world.on_collision = weigh;
        def.world.user = game;
        stage *on = game->on = stage_open(&def);
        uint32_t crate = throw_at_chest(on, 50, 10);
        stage_run(on, 0.15);
        check_above(game->calls, 0);
        if (game == games) {
            const flinch_hit_event *hit = &first_event(on, FLINCH_EVENT_HIT, on->actor)->as.hit;
            check_near(hit->impulse, 0.1f * game->impulse, 1e-3);
            assert_int_equal(hit->tag, 9);
        } else if (!game->destroys) {
            assert_int_equal(count_events(on, FLINCH_EVENT_HIT), 0);
            check_above(object_state(on, crate).position.z, 0.1);
        } else {
            on->actor = stage_add_character(on, v3(5, 0, 0), 0);
            stage_add_character(on, v3(5, 0, -0.8f), 0);
            strike(on, FLINCH_ROLE_CHEST, BACKWARD, 7);
            stage_run(on, 0.5);
            check_status(flinch_hit_stop(on->world, on->actor, 0), FLINCH_STALE_ID);
        }
        stage_close(on);
    }
}

TEST(a_landing_is_a_few_impacts_that_add_up_and_dent) {
    for (int32_t budget = 0; budget < 2; budget++) {
        stage_def def = default_stage();
        def.character.position.y = 10;
        stage *on = stage_open(&def);
        check_ok(flinch_world_set_ragdoll_budget(on->world, budget));
        check_ok(flinch_kill(on->world, on->actor, NULL));
        stage_run(on, 1.6);
        assert_true(flinch_character_draw_data(on->world, on->actor).dented);
        const flinch_event *first = first_event(on, FLINCH_EVENT_IMPACT, on->actor);
        check_near(first->time, 1.43, 0.06);
        check_near(first->as.impact.speed, 14, 1);
        check_near(first->as.impact.point.y, 0, 0.01);
        check_near(first->as.impact.normal.y, 1, 1e-3);
        stage_run(on, 4);
        float impulse = 0;
        for (int32_t i = 0; i < on->event_count; i++)
            impulse += on->events[i].kind == FLINCH_EVENT_IMPACT ? on->events[i].as.impact.impulse : 0;
        check_near(impulse / (14 * info_of(on, on->actor).mass), 1, 0.25);
        check_below(count_events(on, FLINCH_EVENT_IMPACT), 25);
        on->event_count = 0;
        stage_run(on, 2);
        assert_int_equal(count_events(on, FLINCH_EVENT_IMPACT), 0);
        stage_close(on);
    }
}

TEST(impacts_can_be_switched_off) {
    stage_def def = default_stage();
    def.world.impact_speed = INFINITY;
    stage *on = stage_open(&def);
    strike(on, FLINCH_ROLE_CHEST, BACKWARD, 5);
    stage_run(on, 2);
    assert_int_equal(count_events(on, FLINCH_EVENT_IMPACT), 0);
    stage_close(on);
}

TEST(a_back_end_with_no_movers_still_runs) {
    stage *on = stage_open(NULL);
    flinch_world_destroy(on->world);
    flinch_physics old = on->physics;
    memset(&old.next_mover, 0, sizeof old - offsetof(flinch_physics, next_mover));
    flinch_world_def def = flinch_default_world_def();
    def.physics = &old;
    check_ok(flinch_world_create(&def, &on->world, NULL));
    on->actor = stage_add_character(on, v3(0, 0, 0), 0);
    throw_at_chest(on, 50, 10);
    stage_run(on, 0.5);
    assert_int_equal(count_events(on, FLINCH_EVENT_HIT), 0);
    strike(on, FLINCH_ROLE_CHEST, FORWARD, 3);
    stage_run_until(on, FLINCH_STATE_GETTING_UP, 8);
    check_above(count_events(on, FLINCH_EVENT_IMPACT), 0);
    stage_close(on);
}

/* With `overlapped`, the poses are made inside the tick. */
static void play_brawl(stage *on, bool overlapped, figure_points *ends) {
    for (int frame = 0; frame < 100; frame++) {
        if (!overlapped) {
            stage_step(on, FRAME);
            continue;
        }
        check_ok(flinch_world_begin_frame(on->world, FRAME));
        check_ok(flinch_world_begin_tick(on->world, FRAME));
        check_ok(flinch_world_animate_range(on->world, 0, flinch_world_range_size(on->world), 0));
        check_ok(on->physics.step(on->physics.context, (float)FRAME));
        check_ok(flinch_world_end_tick(on->world));
        check_ok(flinch_world_after_physics(on->world));
    }
    for (uint32_t i = 0; i < 9; i++)
        ends[i] = points_of(on, (flinch_character_id){i, 1});
}

TEST(a_brawl_replays_bit_for_bit) {
    stage *on = stage_open(NULL);
    for (int i = 1; i < 9; i++) {
        int row = i / 3;
        stage_add_character(on, v3(0.7f * (float)(i % 3), 0, -0.7f * (float)row), (float)i);
    }
    throw_at_chest(on, 60, 11);
    throw_crate(on, v3(3, 1.2f, -0.7f), v3(-8, 1, 0), 20);
    stage_run(on, 10 * FRAME);
    size_t size;
    check_ok(flinch_world_save(on->world, NULL, 0, &size));
    void *saved = malloc(size);
    check_ok(flinch_world_save(on->world, saved, size, &size));
    static figure_points ends[3][9];
    int32_t hits[3];
    for (int pass = 0; pass < 3; pass++) {
        on->event_count = 0;
        play_brawl(on, pass == 2, ends[pass]);
        hits[pass] = count_events(on, FLINCH_EVENT_HIT);
        check_ok(flinch_world_restore(on->world, saved, size));
        for (int i = 0; i < 9; i++)
            check_near(widest_gap(&ends[0][i], &ends[pass][i]), 0, 0);
    }
    check_above(hits[0], 2);
    assert_int_equal(hits[1], hits[0]);
    free(saved);
    stage_close(on);
}

/* How far a limp forearm gets into the trunk, as the character lies on its other side. */
TEST(a_limp_arm_lies_on_the_chest) {
    stage_def def = default_stage();
    def.engine.gravity = v3(-7, -6, 3.5f);
    stage *on = stage_open(&def);
    go_limp(on, flinch_bodies_below(joint_of(on, FLINCH_ROLE_UPPER_ARM_L), true), 1);
    float nearest = INFINITY;
    for (int frame = 0; frame < 180; frame++) {
        drive_root(on, v3(0, 0, 1.5f * sinf(0.12f * (float)frame)), FRAME);
        stage_step(on, FRAME);
        vec3 elbow = place_of(on, FLINCH_ROLE_LOWER_ARM_L), wrist = place_of(on, FLINCH_ROLE_HAND_L);
        vec3 middle = v3_lerp(elbow, wrist, 0.5f);
        nearest =
            min_f(nearest, v3_distance(middle, nearest_on_segment(middle, place_of(on, FLINCH_ROLE_PELVIS),
                                                                  place_of(on, FLINCH_ROLE_NECK))));
    }
    check_near(nearest, 0.16f, 0.05f);
    stage_close(on);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prop_is_a_hit_and_loses_what_the_character_gains),
        cmocka_unit_test(what_rests_brushes_or_is_walked_into_is_no_hit),
        cmocka_unit_test(a_lift_or_a_wagon_does_not_hit_its_passenger),
        cmocka_unit_test(a_vehicle_throws_it_ahead),
        cmocka_unit_test(a_row_goes_down_like_skittles),
        cmocka_unit_test(a_stagger_is_passed_on_and_goes_through_nobody),
        cmocka_unit_test(masks_say_who_can_hit_whom),
        cmocka_unit_test(the_game_scales_or_refuses_a_collision),
        cmocka_unit_test(a_landing_is_a_few_impacts_that_add_up_and_dent),
        cmocka_unit_test(impacts_can_be_switched_off),
        cmocka_unit_test(a_back_end_with_no_movers_still_runs),
        cmocka_unit_test(a_brawl_replays_bit_for_bit),
        cmocka_unit_test(a_limp_arm_lies_on_the_chest),
    };
    return RUN_ON_EACH_ENGINE(tests, count > 1 ? arguments[1] : NULL);
}
