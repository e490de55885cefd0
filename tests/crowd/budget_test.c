/* What a crowd may spend: live ragdolls, and memory. */
#include "world/stage.h"

#define PEOPLE 8
#define BUDGET 3

/* Character `i` has an importance of `i`. */
static stage *open_crowd(int32_t budget, flinch_character_id ids[PEOPLE]) {
    stage *on = stage_open(NULL);
    check_ok(flinch_world_set_ragdoll_budget(on->world, budget));
    for (int32_t i = 0; i < PEOPLE; i++) {
        ids[i] = stage_add_character(on, v3(4.0f * (float)(i + 1), 0, 0), 0);
        flinch_detail detail = flinch_default_detail();
        detail.importance = (float)i;
        check_ok(flinch_character_set_detail(on->world, ids[i], &detail));
    }
    return on;
}

static flinch_hit_result hit(stage *on, flinch_character_id id, float speed) {
    on->actor = id;
    return strike(on, FLINCH_ROLE_CHEST, BACKWARD, speed);
}

TEST(the_most_important_keep_their_bodies_in_whatever_order_they_are_hit) {
    for (uint64_t seed = 0, round = 0; round < 12; round++) {
        flinch_character_id ids[PEOPLE];
        stage *on = open_crowd(BUDGET, ids);
        int32_t order[PEOPLE] = {0};
        for (int32_t i = 1; i < PEOPLE; i++) {
            int32_t at = random_below(&seed, i + 1);
            order[i] = order[at];
            order[at] = i;
        }
        for (int32_t i = 0; i < PEOPLE; i++) {
            flinch_hit_result result = hit(on, ids[order[i]], 3);
            check(!result.no_bodies && result.dented, "the budget cost a hit its fall or its dent");
            stage_step(on, FRAME);
        }
        for (int32_t i = 0; i < PEOPLE; i++)
            assert_int_equal(!info_of(on, ids[i]).simple_bodies, i >= PEOPLE - BUDGET);
        stage_close(on);
    }
}

TEST(a_knock_down_is_past_the_budget_and_is_never_cut_short) {
    flinch_character_id ids[PEOPLE];
    stage *on = open_crowd(1, ids);
    check(!hit(on, ids[0], 3).no_bodies && !hit(on, ids[1], 3).no_bodies, "a knock-down had no bodies");
    stage_run(on, 0.2);
    check(info_of(on, ids[0]).has_bodies && info_of(on, ids[1]).has_bodies, "a fall lost its bodies");
    stage_close(on);
}

TEST(sleepers_leave_the_budget_to_others) {
    flinch_character_id ids[PEOPLE];
    stage *on = open_crowd(1, ids);
    check_ok(flinch_kill(on->world, ids[PEOPLE - 1], NULL));
    stage_run(on, 7);
    check(info_of(on, ids[PEOPLE - 1]).asleep, "the body is not asleep");
    hit(on, ids[0], 3);
    check(!info_of(on, ids[0]).simple_bodies, "a sleeper took up the budget");
    stage_close(on);
}

TEST(a_character_of_65_joints_takes_under_12_kilobytes) {
    assert_int_equal(flinch_skeleton_data(flinch_rig_data(plain_rig())->skeleton)->joint_count, 65);
    counting_allocator counts = {0};
    stage_def def = default_stage();
    def.world.allocator = counting(&counts);
    stage *on = stage_open(&def);
    int64_t before = counts.bytes;
    stage_add_character(on, v3(4, 0, 0), 0);
    check_above(counts.bytes - before, 65 * (int64_t)sizeof(mat3x4));
    check_below(counts.bytes - before, 12000);
    stage_close(on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_most_important_keep_their_bodies_in_whatever_order_they_are_hit),
        cmocka_unit_test(a_knock_down_is_past_the_budget_and_is_never_cut_short),
        cmocka_unit_test(sleepers_leave_the_budget_to_others),
        cmocka_unit_test(a_character_of_65_joints_takes_under_12_kilobytes),
    };
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
