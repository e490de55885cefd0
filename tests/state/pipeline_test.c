/* Seams, plain clips, warps, gaits, mirroring and planted feet, through rollback and snapshots. */
#include "phases.h"
#include "world/athlete.h"

#define FRAMES 200

static void plant_feet(const stage *on) {
    flinch_detail detail = flinch_default_detail();
    detail.plant_feet = true;
    check_ok(flinch_character_set_detail(on->world, on->actor, &detail));
}

/* The game's commands in that frame, and then the frame. */
static void play_frame(stage *on, int32_t frame) {
    flinch_base_def base =
        base_of(on, frame < 20 ? "walk" : "run", frame < 20 ? "run" : NULL, frame < 5 ? 0 : 0.8f);
    base.mirror = frame >= 20;
    base.blend = frame < 20 ? 0.6f : 0.3f;
    if (frame == 0 || frame == 5 || frame == 20)
        check_ok(flinch_character_set_base(on->world, on->actor, &base));
    flinch_play_def play = flinch_default_clip_play_def(flinch_rig_find_clip(on->rig, "cross"));
    if (frame == 10) {
        play.slot = "upper_body";
        play.loops = 2;
        play.rate = 2;
        play.blend_out = 0.1;
        play.mirror = true;
    } else if (frame == 60 || frame == 130) {
        play = flinch_default_play_def(flinch_rig_find_montage(on->rig, frame == 60 ? "flurry" : "combo"));
        play.mirror = frame == 60;
    }
    if (frame == 10 || frame == 60 || frame == 130)
        check_ok(flinch_character_play(on->world, on->actor, &play, NULL));
    if (frame == 100)
        check_ok(flinch_character_set_warp(on->world, on->actor, "strike", &(flinch_root){{1, 0, 4}, 1}));
    stage_step(on, FRAME);
}

static float gap_between(const stage *a, const stage *b) {
    figure_points first = points_of(a, a->actor), second = points_of(b, b->actor);
    return widest_gap(&first, &second);
}

TEST(a_rollback_from_any_frame_replays_to_the_byte) {
    stage_def def = with_athlete(default_stage());
    stage *on = stage_open(&def);
    plant_feet(on);
    for (int32_t frame = 0; frame < FRAMES; frame += 8) {
        saved before = save_world(on->world);
        for (int32_t i = 0; i < 8; i++)
            play_frame(on, frame + i);
        saved after = save_world(on->world);
        stage_run(on, 0.3);
        check_ok(flinch_world_restore(on->world, before.bytes, before.size));
        for (int32_t i = 0; i < 8; i++)
            play_frame(on, frame + i);
        check_unchanged(on->world, after);
        free(before.bytes);
        free(after.bytes);
    }
    stage_close(on);
}

TEST(a_snapshot_from_any_frame_shows_the_same_and_goes_on_alike) {
    for (int32_t planted = 0; planted < 2; planted++) {
        stage_def def = with_athlete(default_stage());
        stage *host = stage_open(&def), *joiner = late_stage(&def);
        if (planted) {
            plant_feet(host);
            plant_feet(joiner);
        }
        for (int32_t frame = 0; frame < FRAMES; frame++) {
            if (frame % 7 == 0) {
                saved snapshot = save_character(host->world, host->actor);
                check_ok(flinch_character_reset(joiner->world, joiner->actor, &(flinch_root){.heading = 0}));
                check_ok(flinch_character_set_clip(joiner->world, joiner->actor, FLINCH_NONE, 1, 0));
                load_actor(joiner, snapshot);
                free(snapshot.bytes);
            }
            float gap = gap_between(host, joiner);
            check(gap < 1e-4f, "%g m apart in frame %d", (double)gap, frame);
            play_frame(host, frame);
            play_frame(joiner, frame);
        }
        assert_int_equal(count_events(joiner, FLINCH_EVENT_CLIP_NOTIFY),
                         count_events(host, FLINCH_EVENT_CLIP_NOTIFY));
        assert_int_equal(count_events(joiner, FLINCH_EVENT_NOT_RESTORED), 0);
        stage_close(host);
        stage_close(joiner);
    }
}

TEST(a_rig_without_those_clips_loads_the_rest_and_names_them) {
    stage_def def = with_athlete(default_stage());
    stage *host = stage_open(&def), *joiner = stage_open(NULL);
    for (int32_t frame = 0; frame < 15; frame++)
        play_frame(host, frame);
    stage_run(host, 0.45);
    saved snapshot = save_character(host->world, host->actor);
    load_actor(joiner, snapshot);
    stage_run(joiner, 1);
    const char *const lost[] = {"walk", "run", "cross"};
    assert_int_equal(joiner->event_count, 3);
    for (int32_t i = 0; i < 3; i++)
        assert_string_equal(joiner->events[i].as.not_restored.name, lost[i]);
    check_standing(joiner, joiner->actor);
    free(snapshot.bytes);
    stage_close(host);
    stage_close(joiner);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rollback_from_any_frame_replays_to_the_byte),
        cmocka_unit_test(a_snapshot_from_any_frame_shows_the_same_and_goes_on_alike),
        cmocka_unit_test(a_rig_without_those_clips_loads_the_rest_and_names_them)};
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
