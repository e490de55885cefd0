/* Whoever is killed or knocked down falls, and every corpse answers to the world, whatever the engine can
 * spare. */
#include "world/stage.h"

#define CROWD 100

/* The ways in which a character comes to have simple bodies. */
typedef enum shortage {
    NO_BUDGET,
    NO_DETAIL,
    NO_POOL,
    ENGINE_FULL,
    NO_PHYSICS,
    SHORTAGES
} shortage;

static stage_def plain_stage(void) {
    stage_def def = default_stage();
    def.engine = flinch_default_engine_def();
    def.world = flinch_default_world_def();
    return def;
}

static void remake_world(stage *on, stage_def def, const flinch_physics *physics) {
    flinch_world_destroy(on->world);
    def.world.physics = physics;
    check_ok(flinch_world_create(&def.world, &on->world, NULL));
    check_ok(flinch_character_create(on->world, &def.character, &on->actor));
}

static stage *open_short(shortage kind, double height) {
    stage_def def = plain_stage();
    def.character.position.y = height;
    def.world.max_ragdolls = kind == NO_POOL ? 0 : kind == ENGINE_FULL ? 1 : -1;
    def.engine.max_bodies = kind == ENGINE_FULL ? 2 : def.engine.max_bodies;
    stage *on = stage_open(&def);
    if (kind == NO_PHYSICS)
        remake_world(on, def, NULL);
    if (kind == NO_BUDGET)
        check_ok(flinch_world_set_ragdoll_budget(on->world, 0));
    flinch_detail detail = flinch_default_detail();
    detail.bodies = kind != NO_DETAIL;
    check_ok(flinch_character_set_detail(on->world, on->actor, &detail));
    return on;
}

static void add_crowd(stage *on, flinch_character_id *ids, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        div_t place = div(i, 10);
        ids[i] =
            stage_add_character(on, v3(4.0f * (float)(place.rem + 1), 0, 4.0f * (float)place.quot), (float)i);
    }
    stage_step(on, FRAME);
}

static float head_height(stage *on, flinch_character_id id) {
    on->actor = id;
    return place_of(on, FLINCH_ROLE_HEAD).y;
}

static float lowest_joint(const stage *on) {
    float lowest = INFINITY;
    for (flinch_role role = FLINCH_ROLE_PELVIS; role <= FLINCH_ROLE_FOOT_R; role++)
        lowest = min_f(lowest, place_of(on, role).y);
    return lowest;
}

static void check_lying(stage *on, flinch_character_id id, float floor) {
    check_below(head_height(on, id), floor + 0.75);
    check_below(place_of(on, FLINCH_ROLE_PELVIS).y, floor + 0.45);
    check_above(lowest_joint(on), floor - 0.03);
}

/* Returns how many have simple bodies. */
static int32_t kill_all(stage *on, const flinch_character_id *ids, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        check_ok(flinch_kill(on->world, ids[i], NULL));
    stage_step(on, FRAME);
    int32_t simple = 0;
    for (int32_t i = 0; i < count; i++) {
        on->actor = ids[i];
        check_below(mean_velocity(on).y, -0.01);
        simple += info_of(on, ids[i]).simple_bodies;
    }
    stage_run(on, 2);
    for (int32_t i = 0; i < count; i++)
        check_lying(on, ids[i], 0);
    return simple;
}

TEST(a_hundred_killed_at_once_all_fall_in_the_engine) {
    stage_def def = plain_stage();
    stage *on = stage_open(&def);
    flinch_character_id ids[CROWD];
    add_crowd(on, ids, CROWD);
    assert_int_equal(kill_all(on, ids, CROWD), 0);
    stage_close(on);
}

TEST(those_past_the_engines_room_fall_too) {
    for (int grows = 0; grows < 2; grows++) {
        stage_def def = plain_stage();
        def.engine.max_bodies = 20 * flinch_rig_data(plain_rig())->body_count;
        stage *on = stage_open(&def);
        flinch_physics physics = on->physics;
        if (!grows) { /* as one written for the first release */
            physics.grow = NULL;
            physics.clear = NULL;
            physics.gravity = NULL;
        }
        remake_world(on, def, &physics);
        flinch_character_id ids[30];
        add_crowd(on, ids, 30);
        assert_int_equal(kill_all(on, ids, 30), grows ? 10 : 14);
        assert_int_equal(count_events(on, FLINCH_EVENT_PHYSICS_FAILED), 0);
        stage_close(on);
    }
}

TEST(limp_arms_keep_nobody_on_their_feet) {
    for (int32_t pool = -1; pool <= 16; pool += 17) {
        stage_def def = plain_stage();
        def.world.max_ragdolls = pool;
        stage *on = stage_open(&def);
        flinch_character_id victim = on->actor, ids[18];
        add_crowd(on, ids, 18);
        for (int32_t i = 0; i < 18; i++) {
            on->actor = ids[i];
            go_limp(on, flinch_bodies_below(joint_of(on, FLINCH_ROLE_UPPER_ARM_L), true), 1);
        }
        assert_int_equal(kill_all(on, &victim, 1), pool > 0);
        on->actor = ids[17];
        check_below(place_of(on, FLINCH_ROLE_HAND_L).y, place_of(on, FLINCH_ROLE_UPPER_ARM_L).y - 0.4);
        stage_close(on);
    }
}

TEST(corpses_on_a_moving_platform_keep_nobody_on_their_feet) {
    for (int32_t pool = -1; pool <= 16; pool += 17) {
        stage_def def = plain_stage();
        def.world.max_ragdolls = pool;
        def.engine.ground_point.y = -0.02;
        stage *on = stage_open(&def);
        flinch_character_id victim = on->actor, ids[16];
        flinch_box platform = {dv3(25, -0.1, 2), quat_identity(), v3(46, 0.2f, 20), v3(0, 0, 0.5f), {0}};
        uint32_t box;
        check_ok(on->physics.add_box(on->physics.context, &platform, &box));
        add_crowd(on, ids, 16);
        kill_all(on, ids, 16);
        stage_run(on, 1);
        assert_false(info_of(on, ids[0]).asleep);
        assert_int_equal(kill_all(on, &victim, 1), pool > 0);
        stage_close(on);
    }
}

TEST(a_simple_fall_is_smooth_and_takes_a_falls_time) {
    for (shortage kind = 0; kind < SHORTAGES; kind++) {
        stage *on = open_short(kind, 0);
        stage_run(on, 0.1);
        check_ok(flinch_kill(on->world, on->actor, NULL));
        figure_points before = points_of(on, on->actor);
        for (int frame = 0; frame < 120; frame++) {
            stage_step(on, FRAME);
            figure_points now = points_of(on, on->actor);
            check_below(widest_gap(&before, &now), frame < 6 ? 0.03 : 0.15);
            check_above(lowest_joint(on), -0.03);
            before = now;
        }
        assert_true(info_of(on, on->actor).simple_bodies);
        check_lying(on, on->actor, 0);
        stage_run(on, 4);
        assert_true(info_of(on, on->actor).asleep);
        stage_close(on);
    }
}

TEST(a_knock_down_falls_and_gets_up_on_simple_bodies) {
    for (shortage kind = 0; kind < SHORTAGES; kind++) {
        stage *on = open_short(kind, 0);
        flinch_hit_result result = strike(on, FLINCH_ROLE_CHEST, BACKWARD, 3);
        check(result.tier == FLINCH_TIER_KNOCK_DOWN && !result.no_bodies, "it was not knocked down");
        stage_run(on, 1.2);
        check_lying(on, on->actor, 0);
        check_below(place_of(on, FLINCH_ROLE_PELVIS).z, -0.5);
        stage_run_until(on, FLINCH_STATE_ANIMATED, 10);
        stage_run(on, 1);
        check_standing(on, on->actor);
        stage_close(on);
    }
}

TEST(a_hit_reports_the_tier_that_happened) {
    stage *on = stage_open(NULL);
    flinch_hit_def blow = blow_to(on, FLINCH_ROLE_CHEST, BACKWARD, 3);
    blow.physics = false;
    flinch_hit_result result;
    check_ok(flinch_hit(on->world, on->actor, &blow, &result));
    stage_step(on, FRAME);
    assert_int_equal(info_of(on, on->actor).state, FLINCH_STATE_ANIMATED);
    assert_int_equal(result.tier, FLINCH_TIER_STAGGER);
    assert_int_equal(last_event(on, FLINCH_EVENT_HIT)->as.hit.tier, FLINCH_TIER_STAGGER);
    strike(on, FLINCH_ROLE_CHEST, BACKWARD, 3);
    stage_run_until(on, FLINCH_STATE_GETTING_UP, 6);
    check_ok(flinch_hit(on->world, on->actor, &blow, &result));
    assert_int_equal(result.tier, FLINCH_TIER_FLINCH);
    stage_close(on);
}

TEST(a_knock_down_cuts_a_deaths_montage_short) {
    stage *on = stage_open(NULL);
    flinch_kill_def death = flinch_default_kill_def();
    death.montage = flinch_rig_find_montage(on->rig, "flinch_stagger_front");
    death.delay = 5;
    check_ok(flinch_kill(on->world, on->actor, &death));
    strike(on, FLINCH_ROLE_CHEST, FORWARD, 0.3f);
    stage_run(on, 0.1);
    assert_false(info_of(on, on->actor).has_bodies);
    assert_false(strike(on, FLINCH_ROLE_CHEST, FORWARD, 4).no_bodies);
    stage_step(on, FRAME);
    check_above(mean_velocity(on).z, 2);
    stage_run(on, 2);
    check_lying(on, on->actor, 0);
    stage_close(on);
}

TEST(with_no_physics_nothing_shields_from_a_blast) {
    stage *on = open_short(NO_PHYSICS, 3);
    flinch_blast_def blast = flinch_default_blast_def();
    blast.radius = 10;
    blast.impulse = 100;
    int32_t struck;
    check_ok(flinch_blast(on->world, &blast, &struck));
    assert_int_equal(struck, 1);
    stage_close(on);
}

/* It lies asleep on a box 2 m up, and has given the engine's one ragdoll to a later corpse. */
static stage *open_with_evicted_corpse(uint32_t *box) {
    stage_def def = plain_stage();
    def.world.max_ragdolls = 1;
    def.character.position.y = 2;
    stage *on = stage_open(&def);
    *box = stage_add_box(on, v3(0, 1.95f, 0), v3(12, 0.1f, 12));
    flinch_character_id later = stage_add_character(on, v3(20, 0, 0), 0);
    check_ok(flinch_kill(on->world, on->actor, NULL));
    stage_run(on, 7);
    figure_points before = points_of(on, on->actor);
    check_ok(flinch_kill(on->world, later, NULL));
    stage_run(on, 1);
    figure_points after = points_of(on, on->actor);
    check_near(widest_gap(&before, &after), 0, 0);
    check(info_of(on, on->actor).simple_bodies && info_of(on, on->actor).asleep,
          "it kept the engine's bodies");
    assert_false(info_of(on, later).simple_bodies);
    return on;
}

TEST(an_evicted_corpse_answers_to_hits_and_blasts) {
    uint32_t box;
    stage *on = open_with_evicted_corpse(&box);
    vec3 start = place_of(on, FLINCH_ROLE_PELVIS);
    assert_false(strike(on, FLINCH_ROLE_PELVIS, v3(1, 0.5f, 0), 3).no_bodies);
    stage_run(on, 5);
    vec3 struck = place_of(on, FLINCH_ROLE_PELVIS);
    check_above(struck.x - start.x, 0.3);
    assert_true(info_of(on, on->actor).asleep);
    flinch_blast_def blast = flinch_default_blast_def();
    blast.center = to_doubles(v3_add(struck, v3(2, 0.1f, 0)));
    blast.radius = 6;
    blast.impulse = 400;
    check_ok(flinch_blast(on->world, &blast, NULL));
    stage_run(on, 3);
    check_below(place_of(on, FLINCH_ROLE_PELVIS).x - struck.x, -0.3);
    check_lying(on, on->actor, 2);
    stage_close(on);
}

TEST(an_evicted_corpse_falls_with_its_floor_and_rides_a_lift) {
    static const vec3 velocities[] = {{0, 2, 0}, {0, -0.5f, 0}, {1, 0, 0}, {0, 0, 0}};
    for (int i = 0; i < 4; i++) {
        uint32_t box;
        stage *on = open_with_evicted_corpse(&box);
        check_ok(on->physics.remove_box(on->physics.context, box));
        flinch_box lift = {dv3(0, 1.95, 0), quat_identity(), v3(12, 0.1f, 12), velocities[i], {0}};
        if (i < 3)
            check_ok(on->physics.add_box(on->physics.context, &lift, &box));
        stage_run(on, 3);
        check_lying(on, on->actor, i < 3 ? 2 + 3 * velocities[i].y : 0);
        check_below(v3_distance(mean_velocity(on), velocities[i]), 0.1);
        stage_close(on);
    }
}

TEST(simple_bodies_stop_at_thin_floors_and_walls) {
    for (int i = 0; i < 6; i++) {
        stage *on = open_short(NO_BUDGET, 101 + 0.13 * i);
        stage_add_box(on, v3(0, 0.99f, 0), v3(200, 0.02f, 200));
        check_ok(flinch_kill(on->world, on->actor, NULL));
        stage_run(on, 8);
        check_lying(on, on->actor, 1);
        stage_close(on);

        on = open_short(NO_BUDGET, 0);
        stage_add_box(on, v3(0, 5, -1.525f), v3(80, 20, 0.05f));
        strike(on, FLINCH_ROLE_CHEST, v3(0.1f * (float)i, 0, -1), 4 + 8 * (float)i);
        check_ok(flinch_kill(on->world, on->actor, NULL));
        stage_run(on, 4);
        for (flinch_role role = FLINCH_ROLE_PELVIS; role <= FLINCH_ROLE_FOOT_R; role++)
            check_above(place_of(on, role).z, -1.55);
        stage_close(on);
    }
}

static unsigned char *save(stage *on, size_t *size) {
    check_ok(flinch_world_save(on->world, NULL, 0, size));
    unsigned char *bytes = malloc(*size);
    check_ok(flinch_world_save(on->world, bytes, *size, size));
    return bytes;
}

static void kill_in_turn(stage *on, const flinch_character_id *ids, int32_t first, int32_t end) {
    for (int32_t i = first; i < end; i++) {
        check_ok(flinch_kill(on->world, ids[i], NULL));
        stage_run(on, 0.05);
    }
}

TEST(rollback_is_exact_across_growth_in_both_directions) {
    stage_def def = plain_stage();
    def.engine.max_bodies = 20 * flinch_rig_data(plain_rig())->body_count;
    stage *on = stage_open(&def);
    flinch_character_id ids[40];
    add_crowd(on, ids, 40);
    static const int32_t marks[] = {12, 18, 25};
    unsigned char *saves[3];
    size_t sizes[3];
    for (int i = 0; i < 3; i++) {
        kill_in_turn(on, ids, i ? marks[i - 1] : 0, marks[i]);
        saves[i] = save(on, &sizes[i]);
    }
    kill_in_turn(on, ids, 25, 40);
    static figure_points first[40];
    for (int32_t i = 0; i < 40; i++)
        first[i] = points_of(on, ids[i]);
    for (int i = 0; i < 3; i++) {
        check_ok(flinch_world_restore(on->world, saves[0], sizes[0]));
        check_ok(flinch_world_restore(on->world, saves[i], sizes[i]));
        kill_in_turn(on, ids, marks[i], 40);
        for (int32_t c = 0; c < 40; c++) {
            figure_points again = points_of(on, ids[c]);
            check_near(widest_gap(&first[c], &again), 0, 0);
        }
    }
    for (int i = 0; i < 3; i++)
        free(saves[i]);
    stage_close(on);
}

TEST(only_a_frame_with_more_ragdolls_than_ever_allocates) {
    counting_allocator counts = {0};
    stage_def def = plain_stage();
    def.world.allocator = counting(&counts);
    stage *on = stage_open(&def);
    check_ok(flinch_world_set_ragdoll_budget(on->world, 20));
    flinch_character_id ids[30];
    add_crowd(on, ids, 30);
    kill_in_turn(on, ids, 0, 30);
    int64_t calls = counts.calls;
    stage_run(on, 1);
    flinch_root root = flinch_default_root();
    for (int32_t i = 0; i < 30; i++) {
        root.position.x = 4 * i;
        check_ok(flinch_character_reset(on->world, ids[i], &root));
    }
    kill_in_turn(on, ids, 0, 30);
    assert_int_equal(counts.calls, calls);
    stage_close(on);
    assert_int_equal(counts.live, 0);
}

TEST(without_memory_a_knock_down_staggers_and_a_death_waits_a_frame) {
    for (int64_t failing = 1; failing <= 3; failing++)
        for (int kills = 0; kills < 2; kills++) {
            counting_allocator counts = {0};
            stage_def def = plain_stage();
            def.world.max_ragdolls = 0;
            def.world.allocator = counting(&counts);
            stage *on = stage_open(&def);
            counts.fail_at = counts.calls + failing;
            if (kills) {
                check_ok(flinch_kill(on->world, on->actor, NULL));
                stage_run(on, 2);
                check_lying(on, on->actor, 0);
            } else {
                flinch_hit_result result = strike(on, FLINCH_ROLE_CHEST, BACKWARD, 3);
                assert_true(result.tier == FLINCH_TIER_STAGGER && result.no_bodies);
            }
            assert_true(counts.calls >= counts.fail_at);
            stage_close(on);
            assert_int_equal(counts.live, 0);
        }
}

/* Without memory for its bodies, it loads as the evicted corpses of the first release were saved. */
TEST(a_corpse_that_loads_with_no_bodies_gets_them_as_it_lies) {
    stage *host = open_short(NO_POOL, 0);
    check_ok(flinch_kill(host->world, host->actor, NULL));
    stage_run(host, 7);
    static unsigned char bytes[1 << 14];
    size_t size;
    check_ok(flinch_character_save(host->world, host->actor, bytes, sizeof bytes, &size));
    counting_allocator counts = {0};
    stage_def def = plain_stage();
    def.world.max_ragdolls = 0;
    def.world.allocator = counting(&counts);
    stage *on = stage_open(&def);
    counts.fail_at = counts.calls + 1;
    check_ok(flinch_character_load(on->world, on->actor, bytes, size));
    assert_false(info_of(on, on->actor).has_bodies);
    stage_run(on, 1);
    figure_points saved = points_of(host, host->actor), loaded = points_of(on, on->actor);
    check_below(widest_gap(&saved, &loaded), 0.03);
    strike(on, FLINCH_ROLE_PELVIS, v3(1, 0.5f, 0), 3);
    stage_run(on, 2);
    check_above(place_of(on, FLINCH_ROLE_PELVIS).x - place_of(host, FLINCH_ROLE_PELVIS).x, 0.3);
    stage_close(host);
    stage_close(on);
}

TEST(gravity_that_is_not_down_is_refused_by_name) {
    stage *on = stage_open(NULL);
    flinch_world_destroy(on->world);
    on->world = NULL;
    flinch_world_def def = flinch_default_world_def();
    def.physics = &on->physics;
    def.up = FLINCH_UP_Z;
    flinch_error error;
    check_status(flinch_world_create(&def, &on->world, &error), FLINCH_BAD_ARGUMENT);
    check_mentions(error.message, "gravity");
    stage_close(on);

    flinch_engine_def engine = flinch_default_engine_def();
    engine.gravity = v3(0, 0, -9.81f);
    check_status(flinch_engine_def_check(&engine, &error), FLINCH_BAD_ARGUMENT);
    check_mentions(error.message, "ground_normal");

    stage_def heavy = default_stage();
    heavy.engine.gravity.y = -981;
    on = stage_open(&heavy);
    flinch_world_destroy(on->world);
    on->world = NULL;
    def = flinch_default_world_def();
    def.physics = &on->physics;
    def.units_per_meter = 100;
    check_status(flinch_world_create(&def, &on->world, &error), FLINCH_OUT_OF_RANGE);
    check_mentions(error.message, "metres");
    stage_close(on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hundred_killed_at_once_all_fall_in_the_engine),
        cmocka_unit_test(those_past_the_engines_room_fall_too),
        cmocka_unit_test(limp_arms_keep_nobody_on_their_feet),
        cmocka_unit_test(corpses_on_a_moving_platform_keep_nobody_on_their_feet),
        cmocka_unit_test(a_simple_fall_is_smooth_and_takes_a_falls_time),
        cmocka_unit_test(a_knock_down_falls_and_gets_up_on_simple_bodies),
        cmocka_unit_test(a_hit_reports_the_tier_that_happened),
        cmocka_unit_test(a_knock_down_cuts_a_deaths_montage_short),
        cmocka_unit_test(with_no_physics_nothing_shields_from_a_blast),
        cmocka_unit_test(an_evicted_corpse_answers_to_hits_and_blasts),
        cmocka_unit_test(an_evicted_corpse_falls_with_its_floor_and_rides_a_lift),
        cmocka_unit_test(simple_bodies_stop_at_thin_floors_and_walls),
        cmocka_unit_test(rollback_is_exact_across_growth_in_both_directions),
        cmocka_unit_test(only_a_frame_with_more_ragdolls_than_ever_allocates),
        cmocka_unit_test(without_memory_a_knock_down_staggers_and_a_death_waits_a_frame),
        cmocka_unit_test(a_corpse_that_loads_with_no_bodies_gets_them_as_it_lies),
        cmocka_unit_test(gravity_that_is_not_down_is_refused_by_name),
    };
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
