/* Posing inside the tick, as a game does that steps its engine on one thread and poses on the others. */
#include "world/stage.h"

#define PEOPLE 4

static stage *open_fight(flinch_character_id ids[PEOPLE]) {
    stage *on = stage_open(NULL);
    for (int32_t i = 0; i < PEOPLE; i++) {
        on->actor = ids[i] = stage_add_character(on, v3(4.0f * (float)(i + 1), 0, 0), 0);
        if (i)
            strike(on, FLINCH_ROLE_CHEST, BACKWARD, 0.3f * (float)(i * i)); /* one of each tier */
    }
    return on;
}

static void step_overlapped(stage *on, double dt) {
    check_ok(flinch_world_begin_frame(on->world, dt));
    bool animated = false;
    for (; flinch_world_tick_due(on->world); animated = true) {
        check_ok(flinch_world_begin_tick(on->world, FRAME));
        check_ok(on->physics.step(on->physics.context, (float)FRAME));
        if (!animated)
            check_ok(flinch_world_animate_range(on->world, 0, flinch_world_range_size(on->world), 0));
        check_status(flinch_world_present_range(on->world, 0, 1, 0), FLINCH_WRONG_STATE);
        check_ok(flinch_world_end_tick(on->world));
    }
    if (!animated)
        check_ok(flinch_world_animate_range(on->world, 0, flinch_world_range_size(on->world), 0));
    check_ok(flinch_world_after_physics(on->world));
}

TEST(posing_inside_the_first_tick_gives_the_same_bits) {
    flinch_character_id ids[PEOPLE];
    stage *plain = open_fight(ids), *overlapped = open_fight(ids);
    uint64_t seed = 2;
    for (int32_t frame = 0; frame < 500; frame++) {
        double dt = (double)random_between(&seed, 0.004f, 0.04f);
        stage_step(plain, dt);
        step_overlapped(overlapped, dt);
        for (int32_t i = 0; i < PEOPLE; i++) {
            flinch_draw_data a = flinch_character_draw_data(plain->world, ids[i]),
                             b = flinch_character_draw_data(overlapped->world, ids[i]);
            assert_memory_equal(a.skinning, b.skinning, (size_t)a.bone_count * sizeof *a.skinning);
        }
    }
    assert_int_equal(count_events(plain, FLINCH_EVENT_GET_UP), 1);
    stage_close(plain);
    stage_close(overlapped);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(posing_inside_the_first_tick_gives_the_same_bits)};
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
