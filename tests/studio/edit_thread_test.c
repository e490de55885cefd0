/* Edits, undo, and the rig that another thread makes of them. */
#include "base/memory.h"
#include "studio/helpers.h"
#include "studio/montage_draft.h"

TEST(an_edit_changes_the_dent_that_is_on_show) {
    studio *self = open_studio("figure.glb");
    hit_chest(self, FLINCH_SPEED);
    play_for(self, 0.5);
    studio_scrub(self, 27);
    float depth = dent_depth(studio_take(self)->run);
    dvec3 head = place_of(studio_take(self)->run, "head");
    check_above(depth, 0.01f);
    set_impact(self, 2);
    studio_settle(self);
    check_near(dent_depth(studio_take(self)->run), depth * 2, 1e-6);
    check_same_place(place_of(studio_take(self)->run, "head"), head);
    assert_int_equal(history_back(&self->past), 27);
    studio_destroy(self);
}

TEST(edits_made_while_it_falls_all_arrive_and_the_fall_goes_on) {
    dvec3 ends[2];
    for (int edits = 0; edits < 2; edits++) {
        studio *self = open_studio("figure.glb");
        hit_chest(self, KNOCK_DOWN_SPEED);
        for (int frame = 1; frame <= 60; frame++) {
            if (edits)
                set_impact(self, (float)frame / 20);
            if (frame == 30)
                studio_order(self, SCENE_KILL, 0);
            play_for(self, 1.0 / 60);
        }
        studio_settle(self);
        check_near(impact_of(studio_rig(self)), edits ? 3 : 1, 0);
        ends[edits] = place_of(studio_take(self)->run, "head");
        studio_destroy(self);
    }
    check_same_place(ends[1], ends[0]);
}

TEST(an_edit_long_after_the_last_action_replays_little) {
    studio *self = open_studio("figure.glb");
    play_for(self, 61);
    dvec3 head = place_of(studio_take(self)->run, "head");
    set_impact(self, 2);
    studio_settle(self);
    check_below(studio_take(self)->frame, 20 * 60);
    check_below(v3_length(dv3_sub(place_of(studio_take(self)->run, "head"), head)), 1e-3f);
    assert_int_equal(history_length(&self->past), 600);
    studio_destroy(self);
}

TEST(a_take_that_was_made_ready_plays_as_one_made_on_the_spot) {
    dvec3 ends[2];
    for (int ready = 0; ready < 2; ready++) {
        studio *self = open_studio("figure.glb");
        studio_apply_preset(self, PRESET_LIMP_ARM);
        play_for(self, 3);
        next_take_discard(&self->next);
        while (ready && !self->next.ready)
            studio_prepare_next_take(self);
        const take *prepared = self->next.ready;
        hit_chest(self, KNOCK_DOWN_SPEED);
        assert_int_equal(studio_take(self) == prepared, ready);
        play_for(self, 1);
        ends[ready] = place_of(studio_take(self)->run, "hand_r");
        studio_destroy(self);
    }
    check_same_place(ends[1], ends[0]);
}

TEST(a_drag_is_one_step_of_undo) {
    studio *self = open_studio("figure.glb");
    for (int i = 1; i <= 10; i++)
        check_ok(edit_dent_setting(&self->edited, studio_rig(self), self->from->bare, 0, IMPACT,
                                   1 + (float)i / 10, NULL));
    studio_end_gesture(self);
    set_impact(self, 4);
    const float steps[][2] = {{-1, 2}, {-1, 1}, {-1, 1}, {1, 2}, {1, 4}, {1, 4}, {-1, 2}};
    for (int i = 0; i < COUNT_OF(steps); i++) {
        studio_undo(self, (int32_t)steps[i][0]);
        studio_settle(self);
        check_near(impact_of(studio_rig(self)), steps[i][1], 0);
        assert_int_equal(document_unsaved(&self->edited), steps[i][1] != 1);
    }
    set_impact(self, 3);
    assert_null(document_step_label(&self->edited, 1));
    studio_destroy(self);
}

TEST(undo_keeps_the_newest_versions) {
    document edited = {0};
    check_ok(document_reset(&edited, NULL, NULL));
    for (int i = 1; i <= DOCUMENT_MAX_VERSIONS + 10; i++) {
        flinch_tuning tuning = edited.profile->tuning;
        tuning.mass = (float)i;
        check_ok(edit_tuning(&edited, &tuning, "mass", NULL));
        document_end_gesture(&edited);
    }
    while (document_step(&edited, -1, NULL) == FLINCH_OK)
        continue;
    check_near(edited.profile->tuning.mass, 11, 0);
    document_free(&edited);
}

TEST(dials_leave_the_detailed_values_and_a_reset_restores_the_derived_one) {
    studio *self = open_studio("figure.glb");
    const flinch_profile *derived = flinch_rig_profile(self->from->bare);
    for (int32_t i = 0; flinch_dent_setting_at(i); i++) {
        check_ok(edit_dent_setting(&self->edited, studio_rig(self), self->from->bare, EVERY_REGION, i,
                                   flinch_dent_setting_at(i)->high, NULL));
        if (!flinch_dent_setting_at(i)->simple)
            check_ok(edit_dent_setting(&self->edited, studio_rig(self), self->from->bare, EVERY_REGION, i,
                                       NAN, NULL));
    }
    for (int32_t region = 0; region < derived->region_count; region++)
        for (int32_t i = 0; flinch_dent_setting_at(i); i++)
            check_near(flinch_dent_setting_get(&self->edited.profile->regions[region].dent, i),
                       flinch_dent_setting_at(i)->simple
                           ? 5
                           : flinch_dent_setting_get(&derived->regions[region].dent, i),
                       0);
    studio_destroy(self);
}

static const char *objection_to(flinch_dent_settings settings) {
    float heights[2];
    return dent_objection(&settings, flinch_dent_cross_section(&settings, NULL, 1, heights, 2, NULL));
}

TEST(an_invalid_shape_says_why) {
    flinch_dent_settings usual = flinch_default_dent_settings(), ring = usual, wide = usual, none = usual;
    ring.ring_end = 0.2f;
    wide.focus = 0.1f;
    none.reach = 0;
    assert_null(objection_to(usual));
    check_mentions(objection_to(ring), "Ring end");
    check_mentions(objection_to(wide), "Focus");
    check_mentions(objection_to(none), "Reach");
}

TEST(a_body_is_changed_under_whichever_name_the_profile_has_for_it) {
    write_json("roles.json", "{'version': 1, 'bodies': {'chest': {'mass': 30}}}");
    studio *self = open_studio("figure.glb");
    studio_open_path(self, "roles.json");
    play_for(self, 0);
    studio_settle(self);
    int32_t chest = flinch_rig_joint_body(studio_rig(self), flinch_rig_find_joint(studio_rig(self), "chest"));
    flinch_body_def body = edited_body(&self->edited, studio_rig(self), chest);
    body.radius = 0.2f;
    body.has_capsule = true;
    check_ok(edit_body(&self->edited, studio_rig(self), &body, "radius", NULL));
    studio_settle(self);
    assert_int_equal(self->edited.profile->body_count, 1);
    check_near(flinch_rig_body(studio_rig(self), chest)->radius, 0.2f, 0);
    check_near(flinch_rig_body(studio_rig(self), chest)->mass, 30, 0);
    studio_destroy(self);
}

TEST(a_profile_that_makes_no_rig_says_why_and_is_not_saved) {
    studio *self = open_studio("figure.glb");
    const flinch_rig *good = studio_rig(self);
    check_ok(edit_role(&self->edited, FLINCH_ROLE_HEAD, &(flinch_role_def){FLINCH_ROLE_HEAD, "no_such_joint"},
                       NULL));
    assert_false(studio_save(self, self->profile_path));
    check_mentions(self->invalid.message, "no_such_joint");
    assert_int_equal(file_stamp_of(self->profile_path).inode, 0);
    assert_ptr_equal(studio_rig(self), good);

    const char *middle = joint_name(good, flinch_rig_role_joint(good, FLINCH_ROLE_CHEST) - 1);
    check_ok(edit_role(&self->edited, FLINCH_ROLE_HEAD, NULL, NULL));
    check_ok(
        edit_role(&self->edited, FLINCH_ROLE_CHEST, &(flinch_role_def){FLINCH_ROLE_CHEST, middle}, NULL));
    studio_settle(self);
    check_ok(self->invalid.status);
    assert_string_equal(
        joint_name(studio_rig(self), flinch_rig_role_joint(studio_rig(self), FLINCH_ROLE_CHEST)), middle);
    studio_destroy(self);
}

static void change_at_random(montage_draft *draft, uint64_t *seed) {
    static const char *const names[] = {"a", "b", "c", ""};
    double position = random_between(seed, -1, 3);
    int32_t section = random_below(seed, draft->def.section_count), change = random_below(seed, 8);
    if (change < 2)
        (void)draft_add_section(draft, position);
    else if (change == 2)
        draft_remove_section(draft, section);
    else if (change == 3)
        draft_move_section(draft, section, position);
    else if (change == 4)
        (void)draft_rename_section(draft, section, names[random_below(seed, 4)]);
    else if (change == 5)
        draft->sections[section].next = draft->sections[random_below(seed, draft->def.section_count)].name;
    else if (draft->def.notify_count < 8)
        (void)draft_add_notify(draft, position);
    else
        draft_move_notify(draft, random_below(seed, 8), position, random_between(seed, -1, 3));
}

TEST(changes_to_sections_and_notifies_always_leave_a_montage_that_plays) {
    static montage_draft draft;
    studio *self = open_studio("moves.glb");
    flinch_segment_def segment = flinch_default_segment_def("moves");
    flinch_montage_def first = flinch_default_montage_def("mine");
    first.segments = &segment;
    first.segment_count = 1;
    check_ok(edit_montage(&self->edited, "mine", &first, "new", NULL));
    uint64_t seed = 7;
    for (int i = 0; i < 400; i++) {
        draft_open(&draft, self->from->bare, authored_montage(&self->edited, "mine"));
        change_at_random(&draft, &seed);
        flinch_error error;
        check(edit_montage(&self->edited, "mine", &draft.def, "change", &error) == FLINCH_OK, "%s",
              error.message);
        if (i % 40 == 39)
            studio_settle(self);
        check(self->invalid.status == FLINCH_OK, "%s", self->invalid.message);
    }
    draft_open(&draft, self->from->bare, authored_montage(&self->edited, "mine"));
    check_above(draft.def.section_count, 1);
    assert_true(draft_add_segment(&draft, "moves"));
    draft_trim_segment(&draft, 1, 0.5, 99);
    check_near(draft_length(&draft), 3.5, 1e-6);
    check_ok(edit_montage(&self->edited, "mine", &draft.def, "change", NULL));
    studio_settle(self);
    check_near(flinch_montage_length(flinch_rig_montages(studio_rig(self)), 0), 3.5, 1e-6);
    studio_destroy(self);
}

TEST(changing_one_region_writes_only_it_and_renumbers_none) {
    studio *self = open_studio("figure.glb");
    const flinch_profile *derived = flinch_rig_profile(self->from->bare);
    for (int32_t region = derived->region_count - 1; region >= 0; region--) {
        check_ok(edit_dent_setting(&self->edited, self->from->bare, self->from->bare, region, 0, 2, NULL));
        assert_int_equal(self->edited.profile->region_count, derived->region_count - region);
        flinch_rig_def def = flinch_default_rig_def(self->from->file.model);
        def.profile = self->edited.profile;
        flinch_rig *rig;
        check_ok(flinch_rig_create(&def, &rig, NULL));
        const flinch_profile *built = flinch_rig_profile(rig);
        assert_int_equal(built->region_count, derived->region_count);
        for (int32_t i = 0; i < built->region_count; i++) {
            assert_string_equal(built->regions[i].name, derived->regions[i].name);
            check_near(flinch_dent_setting_get(&built->regions[i].dent, 0), i >= region ? 2 : 1, 0);
        }
        check_ok(flinch_rig_destroy(rig));
    }
    studio_destroy(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_changes_the_dent_that_is_on_show),
        cmocka_unit_test(edits_made_while_it_falls_all_arrive_and_the_fall_goes_on),
        cmocka_unit_test(an_edit_long_after_the_last_action_replays_little),
        cmocka_unit_test(a_take_that_was_made_ready_plays_as_one_made_on_the_spot),
        cmocka_unit_test(a_drag_is_one_step_of_undo),
        cmocka_unit_test(undo_keeps_the_newest_versions),
        cmocka_unit_test(dials_leave_the_detailed_values_and_a_reset_restores_the_derived_one),
        cmocka_unit_test(an_invalid_shape_says_why),
        cmocka_unit_test(a_body_is_changed_under_whichever_name_the_profile_has_for_it),
        cmocka_unit_test(a_profile_that_makes_no_rig_says_why_and_is_not_saved),
        cmocka_unit_test(changes_to_sections_and_notifies_always_leave_a_montage_that_plays)};
    return cmocka_run_group_tests(tests, set_stage, leave_scratch_folder);
}
