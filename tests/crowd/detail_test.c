/* Levels of detail. Each test plays one story on two stages, of which one stays at full detail. */
#include "world/stage.h"

#define SLOW_RATE 10

static void set_detail(stage *on, float pose_rate, bool dents, bool bodies) {
    flinch_detail detail = flinch_default_detail();
    detail.pose_rate = pose_rate;
    detail.dents = dents;
    detail.bodies = bodies;
    check_ok(flinch_character_set_detail(on->world, on->actor, &detail));
}

static void set_any_detail(stage *on, uint64_t *seed) {
    static const float rates[] = {0, 30, 7.5f, 1, 0.01f};
    float rate = rates[random_below(seed, sizeof rates / sizeof *rates)];
    bool dents = random_below(seed, 2);
    set_detail(on, rate, dents, random_below(seed, 2));
}

/* Its first montage has sections, notifies and root motion. */
static stage *open_with_montage(void) {
    flinch_segment_def segments[] = {flinch_default_segment_def("flinch_walk"),
                                     flinch_default_segment_def("flinch_stagger_front")};
    flinch_section_def sections[] = {{.name = "first"}, {.name = "second", .start = 1.1}};
    flinch_notify_def notifies[] = {{.name = "step", .time = 0.31},
                                    {.name = "window", .time = 0.9, .duration = 0.77}};
    flinch_montage_def montage = flinch_default_montage_def("combo");
    montage.segments = segments;
    montage.sections = sections;
    montage.notifies = notifies;
    montage.segment_count = montage.section_count = montage.notify_count = 2;
    montage.root_motion = true;
    flinch_profile profile = flinch_default_profile();
    profile.montages = &montage;
    profile.montage_count = 1;
    stage_def def = default_stage();
    def.profile = &profile;
    return stage_open(&def);
}

static void play(stage *on, double rate) {
    flinch_play_def def = flinch_default_play_def(0);
    def.rate = rate;
    check_ok(flinch_character_play(on->world, on->actor, &def, NULL));
}

static void check_same_events(const stage *a, const stage *b) {
    assert_int_equal(a->event_count, b->event_count);
    for (int32_t i = 0; i < a->event_count; i++) {
        assert_int_equal(a->events[i].kind, b->events[i].kind);
        check_near(a->events[i].time, b->events[i].time, 0);
        if (a->events[i].kind == FLINCH_EVENT_MONTAGE)
            assert_int_equal(a->events[i].as.montage.kind, b->events[i].as.montage.kind);
    }
}

TEST(a_notify_keeps_its_time_at_a_rate_that_never_poses) {
    stage *on = open_with_montage();
    set_detail(on, 0.01f, false, false);
    play(on, 2);
    stage_run(on, 2);
    assert_int_equal(count_montage_events(on, FLINCH_MONTAGE_NOTIFY), 1);
    for (const flinch_event *event = on->events; event < on->events + on->event_count; event++)
        if (event->as.montage.kind == FLINCH_MONTAGE_NOTIFY)
            check_near(event->time, 0.31 / 2, 1e-12);
    stage_close(on);
}

TEST(events_and_root_motion_are_the_same_at_every_level) {
    stage *both[] = {open_with_montage(), open_with_montage()};
    uint64_t seed = 9;
    for (int32_t frame = 0; frame < 900; frame++) {
        if (random_below(&seed, 20) == 0)
            set_any_detail(both[1], &seed);
        double dt = (double)random_between(&seed, 0.002f, 0.04f),
               rate = (double)random_between(&seed, 0.7f, 2);
        for (int i = 0; i < 2; i++) {
            if (frame % 130 == 0)
                play(both[i], rate);
            if (frame % 97 == 50)
                strike(both[i], FLINCH_ROLE_CHEST, BACKWARD, 0.2f);
            stage_step(both[i], dt);
        }
        flinch_root full = info_of(both[0], both[0]->actor).root,
                    reduced = info_of(both[1], both[1]->actor).root;
        check_near(v3_length(dv3_sub(full.position, reduced.position)), 0, 0);
        check_near(full.heading, reduced.heading, 0);
    }
    check_above(count_montage_events(both[0], FLINCH_MONTAGE_NOTIFY_END), 4);
    check_above(v3_length(to_floats(info_of(both[0], both[0]->actor).root.position)), 1);
    check_same_events(both[0], both[1]);
    stage_close(both[0]);
    stage_close(both[1]);
}

static stage *open_walking(void) {
    stage_def def = default_stage();
    def.character.clip = flinch_rig_find_clip(plain_rig(), "flinch_walk");
    return stage_open(&def);
}

/* The farthest that any joint moves in the next frame. */
static float step_and_measure(stage *on) {
    figure_points before = points_of(on, on->actor);
    stage_step(on, FRAME);
    figure_points after = points_of(on, on->actor);
    return widest_gap(&before, &after);
}

static float gap_between(const stage *a, const stage *b) {
    figure_points one = points_of(a, a->actor), other = points_of(b, b->actor);
    return widest_gap(&one, &other);
}

TEST(a_change_of_rate_shows_only_true_poses_and_never_holds_one_longer) {
    stage *full = open_walking(), *changing = open_walking();
    uint64_t seed = 4;
    int32_t held = 0, longest = 0;
    bool slow = false;
    for (int32_t frame = 0; frame < 600; frame++) {
        if (random_below(&seed, 15) == 0) {
            slow = !slow;
            set_detail(changing, slow ? SLOW_RATE : 0, true, true);
        }
        stage_step(full, FRAME);
        held = step_and_measure(changing) > 0 ? 0 : held + 1;
        longest = max_i(longest, held);
        check(slow || !held, "frame %d was not posed at full detail", frame);
        if (!held)
            check_near(gap_between(full, changing), 0, 0);
    }
    assert_int_equal(longest, 60 / SLOW_RATE - 1);
    stage_close(full);
    stage_close(changing);
}

TEST(a_slow_crowd_is_posed_evenly_over_the_frames) {
    stage_def def = default_stage();
    def.world.max_characters = 60;
    stage *on = stage_open(&def);
    flinch_character_id ids[60] = {on->actor};
    for (int32_t i = 0; i < 60; i++) {
        on->actor = ids[i] = i ? stage_add_character(on, v3((float)i, 0, 0), 0) : ids[0];
        set_detail(on, SLOW_RATE, true, true);
    }
    for (int32_t frame = 0; frame < 12; frame++) {
        static figure_points before[60];
        int32_t posed = 0;
        for (int32_t i = 0; i < 60; i++)
            before[i] = points_of(on, ids[i]);
        stage_step(on, FRAME);
        for (int32_t i = 0; i < 60; i++) {
            figure_points after = points_of(on, ids[i]);
            posed += widest_gap(&before[i], &after) > 0;
        }
        check_near(posed, SLOW_RATE, 2);
    }
    stage_close(on);
}

/* It moves no faster than one that keeps its bodies or one that never had any. Returns the gap between those
 * two at the change, in its own fastest steps. */
static float check_losing_bodies(float speed, int32_t when) {
    flinch_body_def arm = flinch_default_body_def("upper_arm_l");
    arm.pin = FLINCH_PIN_SIMULATED;
    flinch_profile profile = flinch_default_profile();
    profile.bodies = &arm;
    profile.body_count = 1;
    stage_def def = default_stage();
    def.profile = &profile;
    stage *with = stage_open(&def), *without = stage_open(&def), *losing = stage_open(&def);
    set_detail(without, 0, true, false);
    stage *all[] = {with, without, losing};
    float fastest[3] = {0}, gap = 0;
    for (int i = 0; i < 3; i++)
        strike(all[i], FLINCH_ROLE_CHEST, BACKWARD, speed);
    for (int32_t frame = 0; frame < when + 15; frame++) {
        if (frame == when) {
            set_detail(losing, 0, true, false);
            check_near(gap_between(with, losing), 0, 0);
            gap = gap_between(with, without);
        }
        for (int i = 0; i < 3; i++)
            fastest[i] = max_f(fastest[i], step_and_measure(all[i]));
    }
    check(!info_of(losing, losing->actor).has_bodies, "it kept its bodies");
    check_below(fastest[2], 1.25f * max_f(fastest[0], fastest[1]));
    for (int i = 0; i < 3; i++)
        stage_close(all[i]);
    return gap / fastest[2];
}

TEST(taking_the_bodies_from_a_pinned_limb_does_not_pop) {
    float widest = 0;
    for (int32_t when = 1; when < 30; when += 4)
        widest = max_f(widest, max_f(check_losing_bodies(0.5f, when), check_losing_bodies(1.5f, when)));
    check_above(widest, 2); /* or a cut would have passed too */
}

TEST(a_fall_runs_its_course_at_any_level) {
    stage *full = open_walking(), *far = open_walking();
    strike(full, FLINCH_ROLE_CHEST, BACKWARD, 3);
    strike(far, FLINCH_ROLE_CHEST, BACKWARD, 3);
    set_detail(far, 1, false, false);
    for (int32_t frame = 0; frame < 1200 && (frame == 0 || !info_of(full, full->actor).movement); frame++) {
        check_near(gap_between(full, far), 0, 0);
        stage_step(full, FRAME);
        stage_step(far, FRAME);
    }
    assert_int_equal(count_events(far, FLINCH_EVENT_GET_UP), 1);
    check_same_events(full, far);
    stage_close(full);
    stage_close(far);
}

static flinch_dent_block block_of(const stage *on) {
    flinch_dent_block block;
    check_ok(flinch_character_dent_block(on->world, on->actor, &block));
    return block;
}

TEST(a_live_dent_finishes_when_dents_are_turned_off_and_no_other_starts) {
    stage *full = stage_open(NULL), *plain = stage_open(NULL);
    strike(full, FLINCH_ROLE_CHEST, BACKWARD, 0.3f);
    strike(plain, FLINCH_ROLE_CHEST, BACKWARD, 0.3f);
    set_detail(plain, SLOW_RATE, false, true);
    int32_t shown = 0;
    for (int32_t frame = 0; frame < 30; frame++) {
        stage_step(full, FRAME);
        stage_step(plain, FRAME);
        check_near(block_of(plain).shapes[0].depth, block_of(full).shapes[0].depth, 0);
        shown += block_of(plain).shape_count > 0;
    }
    check_above(shown, 15);
    check(!strike(plain, FLINCH_ROLE_CHEST, BACKWARD, 0.3f).dented, "a hit dented it");
    stage_close(full);
    stage_close(plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_notify_keeps_its_time_at_a_rate_that_never_poses),
        cmocka_unit_test(events_and_root_motion_are_the_same_at_every_level),
        cmocka_unit_test(a_change_of_rate_shows_only_true_poses_and_never_holds_one_longer),
        cmocka_unit_test(a_slow_crowd_is_posed_evenly_over_the_frames),
        cmocka_unit_test(taking_the_bodies_from_a_pinned_limb_does_not_pop),
        cmocka_unit_test(a_fall_runs_its_course_at_any_level),
        cmocka_unit_test(a_live_dent_finishes_when_dents_are_turned_off_and_no_other_starts),
    };
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
