/* No montage stands a lying body up at once. */
#include "base/memory.h"
#include "stage.h"

enum {
    JAB,     /* the whole body, in the get-up's group */
    TAUNT,   /* the whole body, in another */
    GESTURE, /* an arm, in another */
    RELOAD   /* an arm, in the get-up's */
};

static stage *open_knocked_down(void) {
    static const flinch_mask_def arm = {.joint = "upper_arm_l", .weight = 1};
    static const flinch_slot_def slots[] = {
        {.name = "taunt", .group = "taunts"},
        {.name = "gesture", .group = "arms", .mask = &arm, .mask_count = 1},
        {.name = "reload", .mask = &arm, .mask_count = 1}};
    flinch_segment_def segment = flinch_default_segment_def("flinch_idle");
    segment.loops = 10;
    flinch_montage_def montages[4];
    for (int32_t i = 0; i < COUNT_OF(montages); i++) {
        montages[i] = flinch_default_montage_def(i ? slots[i - 1].name : "jab");
        montages[i].slot = i ? slots[i - 1].name : NULL;
        montages[i].segments = &segment;
        montages[i].segment_count = 1;
    }
    flinch_profile profile = flinch_default_profile();
    profile.slots = slots;
    profile.slot_count = COUNT_OF(slots);
    profile.montages = montages;
    profile.montage_count = COUNT_OF(montages);
    stage_def def = default_stage();
    def.profile = &profile;
    stage *on = stage_open(&def);
    strike(on, FLINCH_ROLE_CHEST, BACKWARD, 3);
    return on;
}

static stage *open_rising(void) {
    stage *on = open_knocked_down();
    stage_run_until(on, FLINCH_STATE_GETTING_UP, 8);
    stage_run(on, 0.3);
    return on;
}

static flinch_status play(stage *on, int32_t montage) {
    flinch_play_def def = flinch_default_play_def(montage);
    return flinch_character_play(on->world, on->actor, &def, NULL);
}

/* The most that the head rises in a quarter of a second, over the next six. */
static float fastest_rise(stage *on) {
    float heights[360], fastest = 0;
    for (int32_t i = 0; i < COUNT_OF(heights); i++) {
        heights[i] = place_of(on, FLINCH_ROLE_HEAD).y;
        fastest = max_f(fastest, heights[i] - heights[max_i(i - 15, 0)]);
        stage_step(on, FRAME);
    }
    return fastest;
}

static void check_rises_calmly(stage *on) {
    check_below(fastest_rise(on), 0.7);
    check_standing(on, on->actor);
    stage_close(on);
}

TEST(a_montage_that_would_take_over_is_refused_by_name) {
    stage *on = open_rising();
    flinch_playback playback;
    check_ok(flinch_character_playback(on->world, on->actor, &playback));
    flinch_play_def beside = flinch_default_play_def(JAB);
    beside.stop_group = false;
    check_status(flinch_player_play(&playback, &beside, NULL), FLINCH_WRONG_STATE);
    check_status(play(on, JAB), FLINCH_WRONG_STATE);
    check_status(play(on, TAUNT), FLINCH_WRONG_STATE);
    check_status(play(on, RELOAD), FLINCH_WRONG_STATE);
    check_mentions(flinch_world_error(on->world)->message, "\"reload\": the character is getting up");
    check_ok(play(on, GESTURE));
    check_rises_calmly(on);
}

TEST(a_montage_that_began_while_it_lay_ends_with_the_get_up) {
    stage *on = open_knocked_down();
    stage_run(on, 0.5);
    check_ok(play(on, TAUNT));
    stage_run_until(on, FLINCH_STATE_GETTING_UP, 8);
    stage_run(on, 0.7);
    check_below(place_of(on, FLINCH_ROLE_HEAD).y, 0.9);
    check_rises_calmly(on);
}

TEST(a_get_up_that_is_stopped_fades_up) {
    for (int i = 0; i < 2; i++) {
        stage *on = open_rising();
        flinch_playback playback;
        check_ok(flinch_character_playback(on->world, on->actor, &playback));
        check_ok(flinch_player_stop_all(&playback, i ? 0 : FLINCH_DEFAULT_BLEND));
        check_rises_calmly(on);
    }
}

TEST(a_get_up_that_is_stopped_can_be_replaced) {
    stage *on = open_rising();
    flinch_playback playback;
    check_ok(flinch_character_playback(on->world, on->actor, &playback));
    check_ok(flinch_player_stop_all(&playback, FLINCH_DEFAULT_BLEND));
    check_ok(play(on, JAB));
    stage_run(on, 0.45);
    check_standing(on, on->actor);
    check_above(place_of(on, FLINCH_ROLE_HEAD).y, 1.5);
    stage_close(on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_montage_that_would_take_over_is_refused_by_name),
        cmocka_unit_test(a_montage_that_began_while_it_lay_ends_with_the_get_up),
        cmocka_unit_test(a_get_up_that_is_stopped_fades_up),
        cmocka_unit_test(a_get_up_that_is_stopped_can_be_replaced),
    };
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
