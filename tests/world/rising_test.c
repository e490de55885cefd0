/* The finer points of leaving the ground, each of which a get-up would finish without. */
#include "stage.h"

static flinch_profile staying_down(void) {
    flinch_profile profile = flinch_default_profile();
    profile.tuning.auto_get_up = false;
    return profile;
}

static stage *open_on_ground(const flinch_profile *profile, vec3 normal) {
    stage_def def = default_stage();
    def.profile = profile;
    def.engine.ground_normal = normal;
    return stage_open(&def);
}

static void begin_to_rise(stage *on) {
    check_ok(flinch_get_up(on->world, on->actor));
    stage_run_until(on, FLINCH_STATE_GETTING_UP, 6);
}

static void fall_and_begin_to_rise(stage *on, flinch_role struck, vec3 way, float speed) {
    stage_run(on, 0.1);
    if (struck == FLINCH_ROLE_FOOT_L) /* so that the blow alone moves it, and does not sweep both legs */
        go_limp(on, flinch_all_bodies(), 1);
    strike(on, struck, way, speed);
    stage_run(on, 4);
    begin_to_rise(on);
}

TEST(a_head_that_lies_downhill_follows_the_slope) {
    flinch_profile profile = staying_down();
    profile.tuning.get_up_fade = 0.05f; /* so that the clip shows while it still lies */
    vec3 normal = v3_unit_or(v3(0, 1, -0.36f), v3(0, 1, 0));
    stage *on = open_on_ground(&profile, normal);
    fall_and_begin_to_rise(on, FLINCH_ROLE_CHEST, BACKWARD, 3);
    stage_run(on, 0.1);
    check_below(v3_dot(normal, place_of(on, FLINCH_ROLE_HEAD)), 0.28f);
    stage_close(on);
}

/* A swept foot leaves the limbs far from the clip's. They swing out of the floor, rather than prop the body
 * up, and keep to one way round. Only sweeps to the side and forward are tried. */
TEST(a_sprawled_body_neither_floats_nor_pops) {
    flinch_profile profile = staying_down();
    profile.tuning.fall_tension = 0;
    for (int i = 3; i <= 13; i++) {
        stage *on = open_on_ground(&profile, v3(0, 1, 0));
        vec3 way = quat_rotate(quat_about(v3(0, 1, 0), (float)i * PI_F / 8), BACKWARD);
        fall_and_begin_to_rise(on, FLINCH_ROLE_FOOT_L, way, 4);
        float lying = place_of(on, FLINCH_ROLE_PELVIS).y, last_move = INFINITY;
        figure_points before = points_of(on, on->actor);
        for (int frame = 0; frame < 40; frame++) {
            stage_step(on, FRAME);
            figure_points now = points_of(on, on->actor);
            float move = widest_gap(&before, &now);
            check_below(move - last_move, 0.06f);
            if (frame < 20)
                check_below(place_of(on, FLINCH_ROLE_PELVIS).y - lying, 0.1f);
            last_move = move;
            before = now;
        }
        stage_close(on);
    }
}

static double seconds_to_rise_from_sitting(bool under_a_table) {
    flinch_profile profile = staying_down();
    stage *on = open_on_ground(&profile, v3(0, 1, 0));
    fall_and_begin_to_rise(on, FLINCH_ROLE_CHEST, BACKWARD, 3);
    stage_run(on, 1.2); /* until it sits */
    go_limp(on, flinch_all_bodies(), 1);
    stage_step(on, FRAME);
    on->physics.sleep(on->physics.context, 0);
    stage_run(on, 0.1);
    vec3 pelvis = place_of(on, FLINCH_ROLE_PELVIS);
    if (under_a_table)
        stage_add_box(on, v3(pelvis.x, 1.1f, pelvis.z), v3(0.6f, 0.05f, 0.6f));
    begin_to_rise(on);
    check_above(place_of(on, FLINCH_ROLE_HEAD).y, 0.5f);
    double began = flinch_world_time(on->world);
    stage_run_until(on, FLINCH_STATE_ANIMATED, 8);
    double seconds = flinch_world_time(on->world) - began;
    stage_close(on);
    return seconds;
}

TEST(a_sitting_body_joins_the_clip_late_only_with_room_overhead) {
    check_below(seconds_to_rise_from_sitting(false), 2.0);
    check_above(seconds_to_rise_from_sitting(true), 2.5);
}

TEST(a_body_that_the_engine_leaves_asleep_in_the_air_falls) {
    stage_def def = default_stage();
    def.character.position.y = 3;
    stage *on = stage_open(&def);
    uint32_t deck = stage_add_box(on, v3(0, 2.9f, 0), v3(8, 0.2f, 8));
    check_ok(flinch_kill(on->world, on->actor, NULL));
    stage_run(on, 6);
    check_ok(on->physics.remove_box(on->physics.context, deck));
    on->physics.sleep(on->physics.context, 0); /* as a game's own engine would leave it */
    stage_run(on, 2);
    check_below(place_of(on, FLINCH_ROLE_PELVIS).y, 0.5f);
    stage_close(on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_head_that_lies_downhill_follows_the_slope),
        cmocka_unit_test(a_sprawled_body_neither_floats_nor_pops),
        cmocka_unit_test(a_sitting_body_joins_the_clip_late_only_with_room_overhead),
        cmocka_unit_test(a_body_that_the_engine_leaves_asleep_in_the_air_falls),
    };
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
