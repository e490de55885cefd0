/* The studio's changes to warp windows, curves, slots, clips and reactions. */
#include "helpers.h"

#include "studio/montage_draft.h"

static montage_draft draft;

static studio *open_with_montage(void) {
    studio *self = open_studio("moves.glb");
    flinch_segment_def segment = flinch_default_segment_def("moves");
    flinch_montage_def first = flinch_default_montage_def("mine");
    first.segments = &segment;
    first.segment_count = 1;
    check_ok(edit_montage(&self->edited, "mine", &first, "new", NULL));
    return self;
}

static void reopen(const studio *self) {
    draft_open(&draft, self->from->bare, authored_montage(&self->edited, "mine"));
}

static void keep(studio *self) {
    flinch_error error;
    check(edit_montage(&self->edited, "mine", &draft.def, "change", &error) == FLINCH_OK, "%s",
          error.message);
    reopen(self);
}

static const flinch_profile *built_profile(studio *self) {
    studio_settle(self);
    check(self->invalid.status == FLINCH_OK, "%s", self->invalid.message);
    return flinch_rig_profile(studio_rig(self));
}

static void change_warps(uint64_t *seed) {
    double position = random_between(seed, -1, 3);
    int32_t count = draft.def.warp_count, change = random_below(seed, 6);
    if (change < 2 || !count)
        (void)draft_add_warp(&draft, position);
    else if (change == 2)
        draft_remove_warp(&draft, random_below(seed, count));
    else
        draft_move_warp(&draft, random_below(seed, count), position, random_between(seed, -1, 3));
}

static void change_curves(uint64_t *seed) {
    if (draft.def.curve_count < 2) {
        assert_true(draft_add_curve(&draft));
        return;
    }
    int32_t curve = random_below(seed, 2), key = random_below(seed, draft.curves[curve].key_count),
            change = random_below(seed, 20);
    double position = random_between(seed, -1, 3);
    if (change == 0)
        draft_remove_curve(&draft, curve);
    else if (change < 3)
        (void)draft_rename_curve(&draft, curve, change % 2 ? "a" : "curve_2");
    else if (change < 7)
        draft_remove_key(&draft, curve, key);
    else if (change < 13)
        assert_true(draft_add_key(&draft, curve, position));
    else
        draft_move_key(&draft, curve, key, position, random_between(seed, -2, 2));
}

TEST(changes_to_warps_and_curves_always_leave_a_montage_that_plays) {
    studio *self = open_with_montage();
    uint64_t seed = 11;
    reopen(self);
    for (int i = 0; i < 400; i++) {
        (i % 2 ? change_warps : change_curves)(&seed);
        keep(self);
        flinch_montage_set_def def = *flinch_montage_set_data(flinch_rig_montages(self->from->bare));
        flinch_montage_set *set = NULL;
        flinch_error error;
        def.montages = &draft.def;
        def.montage_count = 1;
        check(flinch_montage_set_create(&def, &set, &error) == FLINCH_OK, "%s", error.message);
        flinch_montage_set_destroy(set);
    }
    assert_true(built_profile(self)->montages[0].warp_count > 1 && draft.def.curve_count > 0);
    studio_destroy(self);
}

TEST(a_new_key_lies_on_its_curve_and_a_window_reaches_the_trial_target) {
    studio *self = open_with_montage();
    reopen(self);
    assert_true(draft_add_curve(&draft) && draft_add_key(&draft, 0, 0.5) && draft_add_warp(&draft, 0.1));
    keep(self);
    check_near(draft.curves[0].keys[1].value, 0.5 / draft_length(&draft), 1e-6);
    play_for(self, 3);
    studio_aim_warp(self, "target", 2, PI_F / 2);
    studio_play_montage(self, "mine", NULL, 1, true);
    play_for(self, 0.5);
    flinch_root root = studio_character(self, 0).root;
    check_near(root.position.x, 2, 1e-3);
    check_near(root.heading, PI_F / 2, 1e-3);
    studio_destroy(self);
}

TEST(a_slots_montages_follow_its_name_and_outlive_it) {
    studio *self = open_with_montage();
    flinch_slot_def slot = flinch_default_slot_def("upper");
    slot.mask = &(flinch_mask_def){"spine", 0.5f};
    slot.mask_count = 1;
    check_ok(edit_slot(&self->edited, "upper", &slot, "new", NULL));
    reopen(self);
    draft.def.slot = "upper";
    keep(self);
    slot.name = "flinch";
    check_status(edit_slot(&self->edited, "upper", &slot, "name", NULL), FLINCH_BAD_ARGUMENT);
    slot.name = "arms";
    check_ok(edit_slot(&self->edited, "upper", &slot, "name", NULL));
    assert_string_equal(built_profile(self)->montages[0].slot, "arms");
    check_near(built_profile(self)->slots[0].mask[0].weight, 0.5, 0);
    check_ok(edit_slot(&self->edited, "arms", NULL, "remove", NULL));
    assert_null(built_profile(self)->montages[0].slot);
    studio_destroy(self);
}

TEST(a_clips_notifies_and_a_reaction_take_effect) {
    studio *self = open_with_montage();
    studio_set_clip(self, flinch_rig_find_clip(studio_rig(self), "moves"));
    flinch_clip_settings clip = flinch_default_clip_settings("moves");
    clip.notifies = &(flinch_notify_def){"thud", 0.2};
    clip.notify_count = 1;
    check_ok(edit_clip(&self->edited, "moves", &clip, "clip", NULL));
    check_ok(edit_reactions(&self->edited, &(flinch_reaction_def){.montage = "mine"}, 1, "reaction", NULL));
    assert_string_equal(built_profile(self)->reactions[0].montage, "mine");
    play_for(self, 0.3);
    assert_int_equal(lines_with(self, "notify thud"), 1);
    hit_chest(self, FLINCH_SPEED);
    play_for(self, 0.1);
    assert_int_equal(lines_with(self, "montage mine: started"), 1);
    check_ok(edit_clip(&self->edited, "moves", NULL, "plain", NULL));
    assert_int_equal(built_profile(self)->clip_settings_count, 0);
    studio_destroy(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changes_to_warps_and_curves_always_leave_a_montage_that_plays),
        cmocka_unit_test(a_new_key_lies_on_its_curve_and_a_window_reaches_the_trial_target),
        cmocka_unit_test(a_slots_montages_follow_its_name_and_outlive_it),
        cmocka_unit_test(a_clips_notifies_and_a_reaction_take_effect)};
    return cmocka_run_group_tests(tests, set_stage, leave_scratch_folder);
}
