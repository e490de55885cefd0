/* Opening, saving, reloading and exporting. */
#include "studio/export.h"
#include "studio/helpers.h"

#define PROFILE "figure.profile.json"

static float mass_of(studio *self) {
    studio_settle(self);
    return studio_character(self, self->set.subject).mass;
}

static void copy_file(const char *from, const char *to) {
    size_t size;
    char *bytes = read_file(from, &size);
    write_file(to, bytes, size);
    free(bytes);
}

TEST(a_saved_profile_opens_with_its_model) {
    studio *self = open_studio("figure.glb");
    set_impact(self, 2.5f);
    assert_true(studio_save(self, self->profile_path));
    assert_false(document_unsaved(&self->edited));
    assert_false(studio_save_overwrites(self, PROFILE));
    play_for(self, 1);
    assert_int_equal(lines_with(self, "reloaded"), 0);
    studio_open_path(self, "moves.glb");
    check_near(impact_of(studio_rig(self)), 1, 0);
    assert_null(document_step_label(&self->edited, -1));
    studio_open_path(self, "figure.glb");
    check_near(impact_of(studio_rig(self)), 2.5, 0);
    studio_destroy(self);
}

TEST(a_cooked_model_opens_with_the_profile_that_it_was_cooked_with) {
    write_json("heavy.json", "{'version': 1, 'mass': 123}");
    done(flinch("cook", "figure.glb", "--profile", "heavy.json", "-o", "heavy.flinch"));
    studio *self = open_studio("heavy.flinch");
    check_near(mass_of(self), 123, 1e-3);
    set_impact(self, 2);
    check_near(mass_of(self), 123, 1e-3);
    check_near(impact_of(studio_rig(self)), 2, 0);
    studio_destroy(self);
}

TEST(a_failed_save_keeps_the_changes_and_the_model) {
    studio *self = open_studio("figure.glb");
    set_impact(self, 2);
    assert_false(studio_save(self, "nowhere/figure.json"));
    assert_false(studio_save(self, "./figure.glb"));
    check_mentions(self->problem.message, "will not overwrite an input");
    assert_true(document_unsaved(&self->edited));
    assert_string_equal(self->profile_path, PROFILE);
    studio_destroy(self);
}

TEST(a_profile_that_changes_on_disk_is_reloaded_and_undo_brings_back_unsaved_work) {
    studio *self = open_studio("figure.glb");
    set_impact(self, 2);
    write_json(PROFILE, "\xef\xbb\xbf{'version': 1, 'mass': 100}\r\n");
    play_for(self, 0.5);
    check_near(mass_of(self), 100, 1e-3);
    assert_false(document_unsaved(&self->edited));
    studio_undo(self, -1);
    studio_settle(self);
    check_near(impact_of(studio_rig(self)), 2, 0);
    studio_destroy(self);
}

TEST(a_broken_profile_shows_its_error_keeps_what_was_loaded_and_is_not_saved_over_unasked) {
    static const char *const broken[][2] = {{"{'version': 1, 'mas", PROFILE},
                                            {"{'version': 1, 'roles': {'head': 'haed'}}", "haed"}};
    studio *self = open_studio("figure.glb");
    for (int i = 0; i < 2; i++) {
        write_json(PROFILE, "{'version': 1, 'mass': 100}");
        studio_check_files(self);
        check_ok(self->problem.status);
        write_json(PROFILE, "%s", broken[i][0]);
        studio_check_files(self);
        assert_int_not_equal(self->problem.status, FLINCH_OK);
        check_mentions(self->problem.message, broken[i][1]);
        check_near(mass_of(self), 100, 1e-3);
        assert_true(studio_save_overwrites(self, PROFILE));
    }
    studio_destroy(self);
}

TEST(a_model_that_changes_on_disk_is_reloaded_with_the_edits_and_a_broken_one_is_not) {
    copy_file("figure.glb", "work.glb");
    studio *self = open_studio("work.glb");
    set_impact(self, 2);
    write_file("work.glb", "glTF", 4);
    studio_check_files(self);
    studio_check_files(self);
    assert_int_equal(lines_with(self, "work.glb:"), 1);
    hit_chest(self, FLINCH_SPEED);
    copy_file("moves.glb", "work.glb");
    studio_check_files(self);
    play_for(self, 0.1);
    assert_int_equal(flinch_rig_find_clip(studio_rig(self), "moves"), 0);
    check_near(impact_of(studio_rig(self)), 2, 0);
    assert_true(document_unsaved(&self->edited));
    studio_destroy(self);
}

TEST(a_file_that_cannot_be_opened_leaves_the_open_one) {
    studio *self = open_studio("figure.glb");
    set_impact(self, 2);
    write_json("bad.json", "{'version': 1, 'duration': 1, 'characters': [{'model': 'gone.glb'}]}");
    studio_open_path(self, "bad.json");
    check_mentions(self->problem.message, "gone.glb");
    assert_string_equal(self->from->name, "figure.glb");
    assert_true(document_unsaved(&self->edited));
    studio_destroy(self);
}

TEST(a_scene_plays_and_only_its_subject_is_tuned) {
    write_json("two.json",
               "{'version': 1, 'duration': 2, " FIGURE
               ", 'profile': {'mass': 80}}, {'name': 'b', 'model': 'figure.glb', 'position': [2, 0, 0]}],"
               "'actions': [{'at': 0.5, " KNOCK_DOWN "}]}");
    write_json("two.profile.json", "{'version': 1, 'mass': 5}");
    studio *self = open_studio("two.json");
    check_near(mass_of(self), 80, 1e-3);
    assert_true(studio_save_overwrites(self, self->profile_path));
    play_for(self, 1);
    assert_int_equal(lines_with(self, "a: hit on"), 1);
    set_impact(self, 2);
    studio_settle(self);
    assert_int_equal(studio_character(self, 0).state, FLINCH_STATE_RAGDOLL);
    check_near(impact_of(studio_character(self, 0).rig), 2, 0);
    check_near(impact_of(studio_character(self, 1).rig), 1, 0);
    check_ok(studio_open(self, &(source_def){.path = "two.json", .character = "b"}, NULL, NULL));
    assert_int_equal(self->set.subject, 1);
    studio_destroy(self);
}

static flinch_status export_to(studio *self, export_kind kind, const char *path) {
    hit_export *job = NULL;
    flinch_error error;
    flinch_status status = export_create(self, &(export_def){.kind = kind, .path = path}, &job, &error);
    while (status == FLINCH_OK && export_progress(job) < 1)
        status = export_step(job, &error);
    export_destroy(job);
    return status;
}

TEST(an_exported_scene_plays_exactly_what_the_studio_showed) {
    studio *self = open_studio("figure.glb");
    studio_set_stage(self, STAGE_STAIRS);
    studio_apply_preset(self, PRESET_LIMP_ARM);
    play_for(self, 5.3);
    set_impact(self, 2);
    studio_settle(self);
    hit_chest(self, KNOCK_DOWN_SPEED);
    play_for(self, 1.5);
    check_ok(export_to(self, EXPORT_SCENE, "hit.json"));

    scene *exported;
    runner *run;
    check_ok(scene_load("hit.json", &exported, NULL));
    check_ok(runner_create(&(runner_def){.played = exported}, &run, NULL));
    for (int64_t frame = 1; frame <= studio_take(self)->frame; frame++)
        check_ok(runner_advance_to(run, scene_frame_time(exported, frame), NULL));
    check_same_place(place_of(run, "hand_r"), place_of(studio_take(self)->run, "hand_r"));
    check_near(impact_of(exported->characters[0].rig), 2, 0);
    check_above(exported->duration, runner_time(run) + 2);
    runner_destroy(run);
    scene_destroy(exported);
    studio_destroy(self);
}

TEST(the_last_hit_exports_as_a_clip_and_a_gif) {
    studio *self = open_studio("figure.glb");
    check_status(export_to(self, EXPORT_CLIP, "hit.glb"), FLINCH_WRONG_STATE);
    play_for(self, 3);
    hit_chest(self, FLINCH_SPEED);
    check_status(export_to(self, EXPORT_CLIP, "figure.glb"), FLINCH_CANNOT_WRITE);
    check_ok(export_to(self, EXPORT_CLIP, "hit.glb"));
    check_ok(export_to(self, EXPORT_GIF, "hit.gif"));
    model_file baked;
    check_ok(model_file_load("hit.glb", NULL, 0, NULL, &baked, NULL));
    check_near(flinch_clip_duration(baked.model->clips[0]), 2,
               1.2); /* the hit, and not the idling before it */
    check_above(baked.model->morph_count, 0);
    model_file_free(baked);
    char *gif = read_file("hit.gif", NULL);
    assert_memory_equal(gif, "GIF89a", 6);
    free(gif);
    studio_destroy(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_saved_profile_opens_with_its_model),
        cmocka_unit_test(a_cooked_model_opens_with_the_profile_that_it_was_cooked_with),
        cmocka_unit_test(a_failed_save_keeps_the_changes_and_the_model),
        cmocka_unit_test(a_profile_that_changes_on_disk_is_reloaded_and_undo_brings_back_unsaved_work),
        cmocka_unit_test(
            a_broken_profile_shows_its_error_keeps_what_was_loaded_and_is_not_saved_over_unasked),
        cmocka_unit_test(a_model_that_changes_on_disk_is_reloaded_with_the_edits_and_a_broken_one_is_not),
        cmocka_unit_test(a_file_that_cannot_be_opened_leaves_the_open_one),
        cmocka_unit_test(a_scene_plays_and_only_its_subject_is_tuned),
        cmocka_unit_test(an_exported_scene_plays_exactly_what_the_studio_showed),
        cmocka_unit_test(the_last_hit_exports_as_a_clip_and_a_gif)};
    return cmocka_run_group_tests(tests, set_stage, leave_scratch_folder);
}
