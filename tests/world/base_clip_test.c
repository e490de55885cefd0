/* The base pose: its changes, its gaits, its notifies and its root motion; and a character's warp targets. */
#include "athlete.h"

#include "base/memory.h"

#define WALK_SECONDS 1.1
#define RUN_SECONDS 0.7

static stage *open_with(const char *clip, const char *second, float weight) {
    stage_def def = with_athlete(default_stage());
    stage *on = stage_open(&def);
    flinch_base_def base = base_of(on, clip, second, weight);
    base.blend = 0;
    check_ok(flinch_character_set_base(on->world, on->actor, &base));
    stage_step(on, 0);
    return on;
}

static vec3 root_place(const stage *on) {
    return to_floats(info_of(on, on->actor).root.position);
}

static float left_foot_lead(const stage *on) {
    return place_of(on, FLINCH_ROLE_FOOT_L).z - place_of(on, FLINCH_ROLE_FOOT_R).z;
}

TEST(a_walk_drives_the_root_and_tells_its_steps_alike_at_any_step) {
    const int32_t frames[] = {1, 7, 300};
    vec3 first = v3(0, 0, 0);
    for (int32_t i = 0; i < COUNT_OF(frames); i++) {
        stage *on = open_with("walk", NULL, 0);
        for (int32_t frame = 0; frame < frames[i]; frame++)
            stage_step(on, 3.0 / frames[i]);
        first = i ? first : root_place(on);
        check_near(first.z, 3 / WALK_SECONDS * 1.35, 0.25);
        check_below(v3_distance(root_place(on), first), 1e-4);
        check_near(place_of(on, FLINCH_ROLE_PELVIS).z, first.z, 0.05);
        assert_int_equal(on->event_count, 6);
        for (int32_t step = 0; step < 6; step++) {
            assert_int_equal(on->events[step].kind, FLINCH_EVENT_CLIP_NOTIFY);
            assert_string_equal(on->events[step].as.montage.name, step % 2 ? "step_r" : "step_l");
            check_near(on->events[step].time, step * WALK_SECONDS / 2, 1e-4);
        }
        check_ok(flinch_character_set_clip(on->world, on->actor, info_of(on, on->actor).clip, -1, 0));
        stage_step(on, 2.99);
        check_below(v3_length(root_place(on)), 0.02);
        assert_int_equal(on->event_count, 11);
        stage_close(on);
    }
}

TEST(a_hidden_or_fallen_walk_neither_steps_nor_moves) {
    stage *on = open_with("walk", NULL, 0);
    flinch_play_def jab = flinch_default_clip_play_def(flinch_rig_find_clip(on->rig, "jab"));
    jab.loops = FLINCH_ENDLESS;
    jab.slot = "upper_body";
    check_ok(flinch_character_play(on->world, on->actor, &jab, NULL));
    stage_run(on, 1);
    assert_true(count_events(on, FLINCH_EVENT_CLIP_NOTIFY) == 2 && root_place(on).z > 1);
    for (int32_t fallen = 0; fallen < 2; fallen++) {
        jab.slot = NULL;
        jab.blend_in = 0;
        jab.loops = 2;
        check_ok(fallen ? flinch_kill(on->world, on->actor, NULL)
                        : flinch_character_play(on->world, on->actor, &jab, NULL));
        vec3 was = root_place(on);
        stage_run(on, 0.9);
        assert_int_equal(count_events(on, FLINCH_EVENT_CLIP_NOTIFY), 2);
        check_below(v3_distance(root_place(on), was), 1e-6);
    }
    stage_close(on);
}

typedef struct strides {
    float reach;              /* the least, over the strides, of how far a foot got ahead of the other */
    double shortest, longest; /* from one passing of the feet to the next */
} strides;

static strides watch_feet(stage *on, double seconds) {
    strides seen = {INFINITY, HUGE_VAL, 0};
    float lead = left_foot_lead(on), reach = 0;
    double since = -1;
    for (int32_t frame = 0; frame < (int32_t)(seconds * 240); frame++) {
        stage_step(on, 1.0 / 240);
        float now = left_foot_lead(on);
        if ((now > 0) != (lead > 0)) {
            double time = flinch_world_time(on->world);
            if (since >= 0)
                seen = (strides){min_f(seen.reach, reach), fmin(seen.shortest, time - since),
                                 fmax(seen.longest, time - since)};
            since = time;
            reach = 0;
        }
        reach = max_f(reach, fabsf(lead = now));
    }
    return seen;
}

/* The run starts a third of a stride after the walk does, so a mix that ignored that would shuffle. */
TEST(a_walk_and_a_run_mix_with_their_feet_in_phase) {
    float reaches[3];
    for (int32_t i = 0; i < 3; i++) {
        stage *on = open_with("walk", "run", (float)i / 2);
        double period = WALK_SECONDS + (RUN_SECONDS - WALK_SECONDS) * i / 2;
        strides seen = watch_feet(on, 4 * period - 0.01);
        reaches[i] = seen.reach;
        check_near(seen.shortest, period / 2, 0.02);
        check_near(seen.longest, period / 2, 0.02);
        check_near(root_place(on).z, 4 * lerp_f(1.35f, 2.4f, (float)i / 2), 0.6);
        assert_in_range(count_events(on, FLINCH_EVENT_CLIP_NOTIFY), 7, 8);
        stage_close(on);
    }
    check_above(reaches[1], 0.95f * (reaches[0] + reaches[2]) / 2);
}

TEST(one_gait_follows_another_in_step) {
    for (int32_t variant = 0; variant < 16; variant++) {
        stage *on = open_with("walk", NULL, 0);
        stage_step(on, variant * 0.137);
        strides before = watch_feet(on, 1.2);
        flinch_base_def run = base_of(on, "run", NULL, 0);
        run.blend = variant % 2 ? 1.5f : 0.2f;
        run.mirror = variant % 4 > 1;
        float lead = left_foot_lead(on);
        check_ok(flinch_character_set_base(on->world, on->actor, &run));
        stage_step(on, 0);
        check_near(left_foot_lead(on), lead, 1e-4);
        strides seen = watch_feet(on, 2.5);
        check_above(seen.reach, 0.85f * before.reach);
        check_above(seen.shortest, RUN_SECONDS / 2 - 0.06);
        check_below(seen.longest, WALK_SECONDS / 2 + 0.02);
        stage_close(on);
    }
}

/* Of the left hand, from the root. */
static vec3 hand_after(stage *on, double step) {
    stage_step(on, step);
    return v3_sub(place_of(on, FLINCH_ROLE_HAND_L), root_place(on));
}

TEST(a_change_of_clip_keeps_position_and_velocity) {
    const float tick = 0.001f;
    stage *on = open_with("run", NULL, 0);
    const char *const clips[] = {"hook", "walk", "jab"};
    stage_step(on, 0.1);
    for (int32_t i = 0; i < COUNT_OF(clips); i++) { /* each comes before the last is over */
        vec3 earlier = hand_after(on, 0.11), before = hand_after(on, (double)tick);
        flinch_base_def next = base_of(on, clips[i], NULL, 0);
        check_ok(flinch_character_set_base(on->world, on->actor, &next));
        check_below(v3_distance(hand_after(on, 0), before), 1e-5);
        vec3 velocity = v3_scale(v3_sub(before, earlier), 1 / tick);
        check_above(v3_length(velocity), 0.5);
        check_below(v3_distance(v3_scale(v3_sub(hand_after(on, (double)tick), before), 1 / tick), velocity),
                    0.2);
    }
    stage *plain = open_with("jab", NULL, 0);
    check_below(v3_distance(hand_after(on, 0.2), hand_after(plain, 0.2 + (double)tick)), 1e-4);
    stage_close(plain);
    stage_close(on);
}

TEST(a_bad_base_is_refused_and_changes_nothing) {
    stage *on = open_with("walk", NULL, 0);
    flinch_base_def heavy = base_of(on, "run", "walk", 1.5f), unknown = base_of(on, "run", NULL, 0),
                    lone = base_of(on, "", "run", 1);
    unknown.second_clip = 999;
    check_status(flinch_character_set_base(on->world, on->actor, &heavy), FLINCH_OUT_OF_RANGE);
    check_status(flinch_character_set_base(on->world, on->actor, &unknown), FLINCH_UNKNOWN_CLIP);
    check_status(flinch_character_set_base(on->world, on->actor, &lone), FLINCH_BAD_ARGUMENT);
    assert_int_equal(info_of(on, on->actor).clip, flinch_rig_find_clip(on->rig, "walk"));
    stage_close(on);
}

TEST(a_warp_lands_whatever_the_scale_and_however_the_game_moves_the_root) {
    const vec3 scales[] = {{1, 1, 1}, {-1, 1, 1}, {2, 2.2f, 2.4f}};
    for (int32_t i = 0; i < 2 * COUNT_OF(scales); i++) {
        stage_def def = with_athlete(default_stage());
        def.character.scale = scales[i / 2];
        def.character.heading = 2;
        stage *on = stage_open(&def);
        flinch_base_def walk = base_of(on, "walk", NULL, 0);
        flinch_play_def combo = flinch_default_play_def(flinch_rig_find_montage(on->rig, "combo"));
        flinch_root target = {.position = {1, 0, -1.5}, .heading = -2.5f};
        check_ok(flinch_character_set_base(on->world, on->actor, &walk));
        check_ok(flinch_character_set_warp(on->world, on->actor, "strike", &target));
        check_ok(flinch_character_play(on->world, on->actor, &combo, NULL));
        int32_t frames = i % 2 ? 125 : 21;
        for (int32_t frame = 0; frame < frames; frame++) {
            drive_root(on, v3(0.5f, 0, 0), 0.87 / frames);
            if (frame == frames - 3) {
                check_ok(flinch_world_shift_origin(on->world, dv3(40, 0, 0)));
                target.position.x += 40;
            }
            stage_step(on, 0.87 / frames);
        }
        flinch_root there = info_of(on, on->actor).root;
        check_below(v3_length(dv3_sub(there.position, target.position)), 1e-4);
        check_below(fabsf(remainderf(there.heading - target.heading, 2 * PI_F)), 1e-4);
        check_status(flinch_character_set_warp(on->world, on->actor, "stirke", &target), FLINCH_BAD_ARGUMENT);
        check_mentions(flinch_world_error(on->world)->message, "\"strike\"");
        stage_close(on);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walk_drives_the_root_and_tells_its_steps_alike_at_any_step),
        cmocka_unit_test(a_hidden_or_fallen_walk_neither_steps_nor_moves),
        cmocka_unit_test(a_walk_and_a_run_mix_with_their_feet_in_phase),
        cmocka_unit_test(one_gait_follows_another_in_step),
        cmocka_unit_test(a_change_of_clip_keeps_position_and_velocity),
        cmocka_unit_test(a_bad_base_is_refused_and_changes_nothing),
        cmocka_unit_test(a_warp_lands_whatever_the_scale_and_however_the_game_moves_the_root)};
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
