/* Every get-up carries its weight. It prints each figure. */
#include "bearing.h"
#include "core/figures.h"

#include <stdio.h>

#define WAYS 8

static vec3 way_number(int i, int count) {
    return quat_rotate(quat_about(v3(0, 1, 0), 2 * PI_F * ((float)i + 0.2f) / (float)count), BACKWARD);
}

static stage *open_with(const flinch_profile *profile, const figure *made) {
    stage_def def = default_stage();
    def.profile = profile;
    def.model = made ? &made->model : NULL;
    return stage_open(&def);
}

static void fell(stage *on, vec3 from, vec3 way, float speed) {
    check_ok(flinch_character_reset(on->world, on->actor, &(flinch_root){.position = to_doubles(from)}));
    on->event_count = 0;
    stage_run(on, 0.1);
    flinch_hit_def blow = blow_to(on, FLINCH_ROLE_CHEST, way, speed);
    blow.joint = blow.joint == FLINCH_NONE ? flinch_rig_body_joint(on->rig, on->rig->torso_body) : blow.joint;
    blow.tier = FLINCH_TIER_KNOCK_DOWN;
    check_ok(flinch_hit(on->world, on->actor, &blow, NULL));
}

/* `most` leaves out the sink, the gap, the slide and the shake, which are the same for all. */
static void check_borne(const char *who, const bearing *worst, bearing most) {
    printf("%s: skin sinks %.1f cm and floats %.1f cm, an end slides %.1f cm as it gathers and %.1f cm then, "
           "the weight overhangs %.1f cm, a step grows %.1f cm, a joint shakes %.1f cm; %.1f s\n",
           who, 100 * (double)worst->sink, 100 * (double)worst->gap, 100 * (double)worst->scuff,
           100 * (double)worst->slide, 100 * (double)worst->overhang, 100 * (double)worst->pop,
           100 * (double)worst->shake, (double)worst->seconds);
    check_below(worst->sink, 0.015f);
    check_below(worst->gap, 0.02f);
    check_below(worst->slide, 0.02f);
    check_below(worst->scuff, most.scuff);
    check_below(worst->overhang, most.overhang);
    check_below(worst->pop, most.pop);
    check_below(worst->shake, 0.03f);
    check_below(worst->seconds, most.seconds);
}

static void rise_from_all_sides(const char *who, const flinch_profile *profile, const figure *made, int ways,
                                bearing most) {
    stage *on = open_with(profile, made);
    bearing worst = {0};
    for (int i = 0; i < ways; i++) {
        fell(on, v3(0, 0, 0), way_number(i, ways), made && is_creature(on->rig) ? 4 : 3);
        bearing_watch(on, 0, &worst);
        stage_run(on, 1);
        check_standing(on, on->actor);
    }
    check_borne(who, &worst, most);
    stage_close(on);
}

TEST(a_person_rises_on_its_skin) {
    flinch_profile profile = flinch_default_profile();
    rise_from_all_sides("laboured", NULL, NULL, WAYS,
                        (bearing){.scuff = 0.02f, .overhang = 0.15f, .pop = 0.03f, .seconds = 3.7f});
    profile.tuning.quick_get_up = true;
    rise_from_all_sides("quick", &profile, NULL, WAYS,
                        (bearing){.scuff = 0.02f, .overhang = 0.15f, .pop = 0.036f, .seconds = 2.2f});
    figure made;
    figure_make(&made, (figure_def){.big_head = true, .loose_feet = true, .axes_seed = 2});
    rise_from_all_sides("big head and loose feet", NULL, &made, WAYS,
                        (bearing){.scuff = 0.02f, .overhang = 0.15f, .pop = 0.036f, .seconds = 3.7f});
    figure_free(&made);
}

/* Its arms are too long for the clip, and would drag their fingers. */
TEST(a_cartoon_with_no_bodies_for_its_hands_does_not_drag_them) {
    figure made;
    figure_make(&made, (figure_def){.big_head = true, .squat = true, .loose_feet = true});
    flinch_body_def hands[] = {flinch_default_body_def("hand_l"), flinch_default_body_def("hand_r")};
    hands[0].removed = hands[1].removed = true;
    flinch_profile profile = flinch_default_profile();
    profile.bodies = hands;
    profile.body_count = COUNT_OF(hands);
    rise_from_all_sides("a cartoon", &profile, &made, WAYS,
                        (bearing){.scuff = 0.02f, .overhang = 0.42f, .pop = 0.036f, .seconds = 3.7f});
    figure_free(&made);
}

TEST(a_creature_rolls_over_and_pushes_up) {
    static const char *const names[BEAST_COUNT] = {NULL,         "two legs",     "four legs",
                                                   "eight legs", "sixteen legs", "no legs"};
    for (figure_beast kind = BEAST_BIRD; kind < BEAST_COUNT; kind++) {
        figure made;
        figure_make(&made, (figure_def){.beast = kind, .axes_seed = 3});
        rise_from_all_sides(names[kind], NULL, &made, 3,
                            (bearing){.scuff = kind == BEAST_CENTIPEDE ? 0.12f : 0.02f,
                                      .overhang = 0.02f,
                                      .pop = 0.04f,
                                      .seconds = 3.8f});
        figure_free(&made);
    }
}

/* A limp body that is kicked in the foot lies with its limbs anywhere. */
TEST(no_sprawl_pops) {
    flinch_profile profile = flinch_default_profile();
    profile.tuning.fall_tension = 0;
    stage *on = open_with(&profile, NULL);
    bearing worst = {0};
    for (int i = 0; i < 32; i++) {
        check_ok(flinch_character_reset(on->world, on->actor, &(flinch_root){0}));
        on->event_count = 0;
        go_limp(on, flinch_all_bodies(), 1);
        strike(on, i % 2 ? FLINCH_ROLE_FOOT_L : FLINCH_ROLE_HAND_R, way_number(i, 32), 4);
        check_ok(flinch_get_up(on->world, on->actor));
        bearing_watch(on, 0, &worst);
    }
    check_borne("sprawls", &worst,
                (bearing){.scuff = 0.02f, .overhang = 0.15f, .pop = 0.06f, .seconds = 5.2f});
    stage_close(on);
}

/* It may be left in a squat, with its heels at its hips, or propped on its hands and feet. */
TEST(a_body_slumped_against_a_wall_does_not_shake) {
    stage *on = open_with(NULL, NULL);
    stage_add_box(on, v3(0, 1.5f, -0.9f), v3(20, 3, 0.2f));
    bearing worst = {0};
    for (int i = 0; i < 24; i++) {
        fell(on, v3(0, 0, 0), v3(0.6f * (float)i / 24 - 0.3f, 0, -1), 3);
        bearing_watch(on, 0, &worst);
    }
    check_borne("against a wall", &worst,
                (bearing){.scuff = 0.09f, .overhang = 0.15f, .pop = 0.07f, .seconds = 5.2f});
    stage_close(on);
}

static double seconds_down(const flinch_profile *profile, vec3 way) {
    stage *on = open_with(profile, NULL);
    fell(on, v3(0, 0, 0), way, 3);
    double hit = flinch_world_time(on->world);
    stage_step(on, FRAME);
    stage_run_until(on, FLINCH_STATE_ANIMATED, 20);
    double seconds = flinch_world_time(on->world) - hit;
    stage_close(on);
    return seconds;
}

TEST(the_dials_set_how_long_it_is_down) {
    flinch_profile profile = flinch_default_profile();
    double usual = seconds_down(&profile, BACKWARD), longest = 0;
    profile.tuning.lying_time = 5.3f;
    check_near(seconds_down(&profile, BACKWARD), usual + 5.4, 0.5); /* a twitch starts the wait again */
    profile = flinch_default_profile();
    profile.tuning.get_up_rate = 2;
    check_near(seconds_down(&profile, BACKWARD), usual - 1.7, 0.25);
    profile.tuning.lying_time = 0;
    profile.tuning.quick_get_up = true;
    for (int i = 0; i < WAYS; i++)
        longest = fmax(longest, seconds_down(&profile, way_number(i, WAYS)));
    printf("down for %.1f s; quick, with no lying and at twice the rate, for %.1f s at most\n", usual,
           longest);
    check_below(usual, 5.2);
    check_below(longest, 3.0);
}

TEST(it_stays_on_a_table_that_it_fell_on) {
    stage *on = open_with(NULL, NULL);
    stage_add_box(on, v3(0, 0.4f, -1.1f), v3(1.8f, 0.8f, 2.8f));
    for (int i = -1; i <= 1; i++) {
        fell(on, v3(0, 0.8f, 0), v3(0.15f * (float)i, -0.7f, -1), 2.8f);
        stage_run_until(on, FLINCH_STATE_GETTING_UP, 8);
        stage_run_until(on, FLINCH_STATE_ANIMATED, 8);
        for (flinch_role foot = FLINCH_ROLE_FOOT_L; foot <= FLINCH_ROLE_FOOT_R; foot += 3) {
            vec3 at = place_of(on, foot);
            check(at.y > 0.8f && fabsf(at.x) < 0.9f && fabsf(at.z + 1.1f) < 1.4f, "a foot is at %g, %g, %g",
                  (double)at.x, (double)at.y, (double)at.z);
        }
    }
    stage_close(on);
}

TEST(it_crawls_out_from_under_a_table) {
    flinch_profile profile = flinch_default_profile();
    profile.tuning.auto_get_up = false;
    for (int i = 0; i < 4; i++) {
        figure made;
        figure_make(&made, (figure_def){.beast = BEAST_DOG});
        stage *on = open_with(&profile, i == 3 ? &made : NULL);
        fell(on, v3(0, 0, 0), way_number(i, 3), 3);
        stage_run(on, 5);
        vec3 hips = points_of(on, on->actor).at[flinch_rig_body_joint(on->rig, 0)];
        stage_add_box(on, v3(hips.x, 0.85f, hips.z), v3(1.4f, 0.1f, 1.4f));
        check_ok(flinch_get_up(on->world, on->actor));
        stage_run_until(on, FLINCH_STATE_GETTING_UP, 1);
        for (int frame = 0; info_of(on, on->actor).state != FLINCH_STATE_ANIMATED; frame++) {
            check_below(frame, 600);
            stage_step(on, FRAME);
            figure_points points = points_of(on, on->actor);
            for (int32_t j = 0; j < points.count && i < 3; j++) {
                vec3 at = v3_sub(points.at[j], hips);
                check(points.at[j].y < 0.8f || max_f(fabsf(at.x), fabsf(at.z)) > 0.7f,
                      "joint %d is in the table at frame %d of way %d: %g %g %g", j, frame, i, (double)at.x,
                      (double)points.at[j].y, (double)at.z);
            }
        }
        assert_int_equal(count_montage_events(on, FLINCH_MONTAGE_STARTED), i < 3 ? 2 : 0);
        assert_int_equal(count_events(on, FLINCH_EVENT_GET_UP), 1);
        stage_run(on, 1);
        check_standing(on, on->actor);
        stage_close(on);
        figure_free(&made);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_person_rises_on_its_skin),
        cmocka_unit_test(a_cartoon_with_no_bodies_for_its_hands_does_not_drag_them),
        cmocka_unit_test(a_creature_rolls_over_and_pushes_up),
        cmocka_unit_test(no_sprawl_pops),
        cmocka_unit_test(a_body_slumped_against_a_wall_does_not_shake),
        cmocka_unit_test(the_dials_set_how_long_it_is_down),
        cmocka_unit_test(it_stays_on_a_table_that_it_fell_on),
        cmocka_unit_test(it_crawls_out_from_under_a_table),
    };
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
