/* Reactions on rigs that are not the mannequin, and with a profile's own montages. */
#include "core/figures.h"
#include "stage.h"

static stage *open_figure(figure *made, figure_def shape) {
    figure_make(made, shape);
    stage_def def = default_stage();
    def.model = &made->model;
    return stage_open(&def);
}

static void knock_down_and_wait(stage *on, vec3 way) {
    flinch_hit_def blow = blow_to(on, FLINCH_ROLE_CHEST, way, 3);
    if (blow.joint == FLINCH_NONE)
        blow.joint = flinch_rig_body_joint(on->rig, 0);
    check_ok(flinch_hit(on->world, on->actor, &blow, NULL));
    stage_run_until(on, FLINCH_STATE_GETTING_UP, 6);
    stage_run_until(on, FLINCH_STATE_ANIMATED, 5);
    stage_run(on, 1.5);
    check_standing(on, on->actor);
    assert_int_equal(count_events(on, FLINCH_EVENT_STATE), 3);
}

static const char *first_montage(const stage *on) {
    int32_t at = 0;
    while (at < on->event_count && on->events[at].kind != FLINCH_EVENT_MONTAGE)
        at++;
    check(at < on->event_count, "no montage played");
    return flinch_montage_data(flinch_rig_montages(on->rig), on->events[at].as.montage.montage)->name;
}

TEST(facing_does_not_depend_on_bone_axes_or_the_models_heading) {
    for (uint64_t seed = 1; seed <= 6; seed++) {
        figure made;
        stage *on = open_figure(
            &made, (figure_def){.axes_seed = seed, .yaw = (float)seed * PI_F / 2, .mirrored = seed > 4});
        bool backward = seed % 2;
        knock_down_and_wait(on, v3_scale(made.forward, backward ? -1.0f : 1.0f));
        assert_int_equal(last_event(on, FLINCH_EVENT_GET_UP)->as.get_up.facing,
                         backward ? FLINCH_FACING_UP : FLINCH_FACING_DOWN);
        stage_close(on);
        figure_free(&made);
    }
}

TEST(a_creature_with_no_get_up_clip_rises_without_one) {
    figure made;
    stage *on = open_figure(&made, (figure_def){.horse = true});
    float stood = points_of(on, on->actor).at[flinch_rig_body_joint(on->rig, 0)].y;
    knock_down_and_wait(on, v3(1, 0, 0));
    assert_int_equal(count_events(on, FLINCH_EVENT_GET_UP), 1);
    assert_int_equal(count_events(on, FLINCH_EVENT_MONTAGE), 0);
    check_near(points_of(on, on->actor).at[flinch_rig_body_joint(on->rig, 0)].y, stood, 1e-3);
    stage_close(on);
    figure_free(&made);
}

TEST(a_creatures_clip_plays_only_from_the_side_that_it_starts_on) {
    int32_t played = 0;
    for (int side = -1; side <= 1; side += 2) {
        figure made;
        figure_make(&made, (figure_def){.beast = BEAST_DOG});
        const figure_key keys[] = {{1, 0, quat_about(FORWARD, PI_F / 2), v3(0, -0.55f, 0)},
                                   {1, 1.5f, quat_identity(), v3(0, 0, 0)}};
        figure_add_clip(&made, "rise", keys, 2);
        stage_def def = default_stage();
        def.model = &made.model;
        stage *on = stage_open(&def);
        check_ok(flinch_ragdoll_start(on->world, on->actor, NULL));
        flinch_hit_def blow = flinch_default_hit_def();
        blow.point = dv3(-0.1 * side, 0.85, 0);
        blow.direction = v3((float)side, 0, 0);
        blow.impulse = 2 * info_of(on, on->actor).mass;
        check_ok(flinch_hit(on->world, on->actor, &blow, NULL));
        check_ok(flinch_get_up(on->world, on->actor));
        stage_run_until(on, FLINCH_STATE_GETTING_UP, 8);
        stage_run_until(on, FLINCH_STATE_ANIMATED, 8);
        played += count_montage_events(on, FLINCH_MONTAGE_STARTED);
        stage_close(on);
        figure_free(&made);
    }
    assert_int_equal(played, 1);
}

TEST(a_skeleton_with_no_skin_reacts_too) {
    figure made;
    stage *on = open_figure(&made, (figure_def){.bare = true});
    knock_down_and_wait(on, BACKWARD);
    stage_close(on);
    figure_free(&made);
}

static flinch_montage_def montage_of(const char *name, const flinch_segment_def *segment) {
    flinch_montage_def montage = flinch_default_montage_def(name);
    montage.segments = segment;
    montage.segment_count = 1;
    montage.root_motion = true;
    montage.root_turns = false;
    montage.root_joint = "pelvis";
    return montage;
}

TEST(the_get_up_that_starts_nearest_is_played_to_its_completion) {
    flinch_segment_def whole = flinch_default_segment_def("flinch_get_up_face_up"), late = whole;
    late.start = 0.9;
    flinch_montage_def montages[] = {montage_of("from_lying", &whole), montage_of("from_sitting", &late)};
    for (int first = 0; first < 2; first++) {
        flinch_reaction_def reactions[] = {
            {.kind = FLINCH_REACTION_GET_UP, .facing = FLINCH_FACING_UP, .montage = montages[first].name},
            {.kind = FLINCH_REACTION_GET_UP,
             .facing = FLINCH_FACING_UP,
             .montage = montages[1 - first].name}};
        flinch_profile profile = flinch_default_profile();
        profile.montages = montages;
        profile.reactions = reactions;
        profile.montage_count = profile.reaction_count = 2;
        stage_def def = default_stage();
        def.profile = &profile;
        stage *on = stage_open(&def);
        knock_down_and_wait(on, BACKWARD);
        assert_string_equal(first_montage(on), "from_lying");
        int32_t completed = 0;
        while (on->events[completed].kind != FLINCH_EVENT_MONTAGE ||
               on->events[completed].as.montage.kind != FLINCH_MONTAGE_COMPLETED)
            check_below(++completed, on->event_count);
        check_near(last_event(on, FLINCH_EVENT_STATE)->time, on->events[completed].time, 1e-6);
        check_above(on->events[completed].time - last_event(on, FLINCH_EVENT_GET_UP)->time,
                    flinch_montage_length(flinch_rig_montages(on->rig), 0));
        stage_close(on);
    }
}

TEST(a_profiles_montage_takes_the_place_of_a_computed_stagger) {
    flinch_segment_def segment = flinch_default_segment_def("flinch_walk");
    flinch_montage_def montage = montage_of("reel", &segment);
    flinch_reaction_def reaction = {
        .kind = FLINCH_REACTION_STAGGER, .side = FLINCH_SIDE_FRONT, .montage = "reel"};
    flinch_profile profile = flinch_default_profile();
    profile.montages = &montage;
    profile.reactions = &reaction;
    profile.montage_count = profile.reaction_count = 1;
    stage_def def = default_stage();
    def.profile = &profile;
    for (int from_front = 0; from_front < 2; from_front++) {
        stage *on = stage_open(&def);
        strike(on, FLINCH_ROLE_CHEST, from_front ? BACKWARD : FORWARD, 1);
        stage_step(on, FRAME);
        assert_int_equal(count_montage_events(on, FLINCH_MONTAGE_STARTED), from_front);
        assert_int_equal(count_events(on, FLINCH_EVENT_STAGGER_BEGAN), 1);
        if (from_front)
            assert_string_equal(first_montage(on), "reel");
        stage_close(on);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(facing_does_not_depend_on_bone_axes_or_the_models_heading),
        cmocka_unit_test(a_creature_with_no_get_up_clip_rises_without_one),
        cmocka_unit_test(a_creatures_clip_plays_only_from_the_side_that_it_starts_on),
        cmocka_unit_test(a_skeleton_with_no_skin_reacts_too),
        cmocka_unit_test(the_get_up_that_starts_nearest_is_played_to_its_completion),
        cmocka_unit_test(a_profiles_montage_takes_the_place_of_a_computed_stagger),
    };
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
