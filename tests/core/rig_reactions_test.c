#include "figures.h"

#include "flinch/montage.h"
#include "flinch/pose.h"

static const flinch_montage_def *chosen(const flinch_rig *rig, flinch_reaction_kind kind, flinch_side side,
                                        flinch_height height) {
    for (const rig_reaction *r = rig->reactions; r < rig->reactions + rig->reaction_count; r++)
        if (r->kind == kind && (!r->side || r->side == side) && (!r->height || r->height == height))
            return flinch_montage_data(rig->montages, r->montage);
    return NULL;
}

static const flinch_montage_def *named(const flinch_rig *rig, const char *name) {
    const flinch_montage_def *montage =
        flinch_montage_data(rig->montages, flinch_rig_find_montage(rig, name));
    check(montage, "no montage %s", name);
    return montage;
}

/* The one get-up that serves the facing. */
static const rig_reaction *get_up(const flinch_rig *rig, flinch_facing facing) {
    const rig_reaction *found = NULL;
    for (const rig_reaction *r = rig->reactions; r < rig->reactions + rig->reaction_count; r++)
        if (r->kind == FLINCH_REACTION_GET_UP && (!r->facing || r->facing == facing)) {
            assert_null(found);
            found = r;
        }
    check(found, "no get-up for facing %d", facing);
    return found;
}

static const char *get_up_clip(const flinch_rig *rig, flinch_facing facing) {
    return flinch_montage_data(rig->montages, get_up(rig, facing)->montage)->segments[0].clip;
}

static void add_rise(figure *made, const char *name, quat lying, float end_yaw) {
    int32_t pelvis = made->roles[FLINCH_ROLE_PELVIS];
    quat standing = quat_about(v3(0, 1, 0), end_yaw);
    const figure_key keys[] = {{pelvis, 0, quat_mul(standing, lying), {0.2f, -0.8f, -0.5f}},
                               {pelvis, 2, standing, {0, 0, 0.3f}},
                               {pelvis, 5, standing, {0, 0, 0.3f}}};
    figure_add_clip(made, name, keys, COUNT_OF(keys));
}

static void add_shove(figure *made, const char *name, vec3 travel) {
    int32_t pelvis = made->roles[FLINCH_ROLE_PELVIS];
    const figure_key keys[] = {{pelvis, 0, quat_identity(), {0, 0, 0}},
                               {pelvis, 0.5f, quat_identity(), travel}};
    figure_add_clip(made, name, keys, COUNT_OF(keys));
}

TEST(a_person_with_no_clips_has_get_ups_and_computes_the_rest) {
    figure person;
    figure_make(&person, (figure_def){.axes_seed = 1, .yaw = 2});
    const flinch_rig *rig = figure_rig(&person, NULL);
    check_mentions(flinch_clip_name(rig->info.clips[rig->info.idle_clip]), "idle");
    assert_int_equal(rig->reaction_count, 2);
    const flinch_montage_def *flinch = named(rig, "flinch_left_low"),
                             *stagger = named(rig, "flinch_stagger_back");
    assert_string_equal(flinch->slot, "flinch");
    assert_string_equal(stagger->slot, "default");
    assert_true(stagger->root_motion && !flinch->root_motion);
    assert_true(flinch->blend_in == 0.04 && stagger->blend_out == 0.35);
    assert_true(rig->profile.slots[0].additive);
    assert_string_equal(rig->profile.slots[0].group, "flinch");
    for (flinch_facing facing = FLINCH_FACING_UP; facing <= FLINCH_FACING_DOWN; facing++) {
        const rig_reaction *rise = get_up(rig, facing);
        float up = quat_rotate(rise->first_rotations[rig->torso_body], rig->info.forward).y;
        check_above(facing == FLINCH_FACING_UP ? up : -up, 0.8f);
        check_below(v3_length(rise->first_positions[0]), 0.25f);
        assert_string_equal(flinch_montage_data(rig->montages, rise->montage)->notifies[0].name,
                            "get_up_done");
    }
    figure_free(&person);
}

TEST(a_models_get_up_is_known_by_its_poses_and_the_other_facing_gets_ours) {
    figure person;
    figure_make(&person, (figure_def){.axes_seed = 2});
    add_rise(&person, "Sit_Floor_StandUp", quat_identity(), 0);
    add_rise(&person, "Take 001", quat_about(v3(1, 0, 0), -PI_F / 2), 0);
    const flinch_rig *rig = figure_rig(&person, NULL);
    assert_string_equal(get_up_clip(rig, FLINCH_FACING_UP), "Take 001");
    check_mentions(get_up_clip(rig, FLINCH_FACING_DOWN), "flinch_");
    const rig_reaction *rise = get_up(rig, FLINCH_FACING_UP);
    check_below(v3_distance(rise->first_positions[0], v3(0, 0.15f, 0)), 0.002f);
    check_near(flinch_montage_data(rig->montages, rise->montage)->notifies[0].time, 1.9, 0.2);
    check_below(flinch_montage_length(rig->montages, rise->montage), 3);
    figure_free(&person);
}

TEST(a_get_up_from_the_side_serves_both_facings_for_an_animal_too) {
    for (int horse = 0; horse < 2; horse++) {
        figure made;
        figure_make(&made, (figure_def){.horse = horse});
        add_rise(&made, "rise", quat_about(v3(0, 0, 1), PI_F / 2), 0);
        const flinch_rig *rig = figure_rig(&made, NULL);
        assert_string_equal(get_up_clip(rig, FLINCH_FACING_UP), "rise");
        assert_string_equal(get_up_clip(rig, FLINCH_FACING_DOWN), "rise");
        figure_free(&made);
    }
}

TEST(a_get_up_that_ends_facing_away_is_turned) {
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        figure person;
        figure_make(&person, (figure_def){.axes_seed = 3, .mirrored = mirrored});
        add_rise(&person, "rise", quat_about(v3(1, 0, 0), PI_F / 2), 2);
        const flinch_rig *rig = figure_rig(&person, NULL);
        const flinch_clip *clip =
            rig->info.clips[flinch_rig_find_clip(rig, get_up_clip(rig, FLINCH_FACING_DOWN))];
        flinch_pose *pose = flinch_pose_init(person.skeleton, malloc(flinch_pose_size(person.skeleton)));
        mat3x4 joints[FIGURE_MAX_JOINTS];
        check_ok(flinch_pose_sample(pose, clip, 5));
        check_ok(flinch_pose_to_model(pose, person.skeleton, joints));
        vec3 left = v3_sub(mat_origin(&joints[person.roles[FLINCH_ROLE_HAND_L]]),
                           mat_origin(&joints[person.roles[FLINCH_ROLE_HAND_R]]));
        check_below(v3_distance(left, v3(1.46f, 0, 0)), 0.01f);
        free(pose);
        figure_free(&person);
    }
}

TEST(a_models_hit_clips_are_montages_that_a_profile_can_choose) {
    figure person;
    figure_make(&person, (figure_def){0});
    add_shove(&person, "Block_Hit", v3(0, 0, 0));
    add_shove(&person, "WhiteFlag", v3(0, 0, 0));
    add_shove(&person, "HitHead", v3(0, 0, 0));
    add_shove(&person, "hurt_left", v3(0, 0, 0));
    add_shove(&person, "Hit_Heavy", v3(0, 0, 0.6f));
    add_shove(&person, "Sword Idle", v3(0, 0, 0));
    add_shove(&person, "IDLE", v3(0, 0, 0));
    const flinch_rig *rig = figure_rig(&person, NULL);
    assert_int_equal(rig->reaction_count, 2);
    assert_string_equal(named(rig, "flinch_hurt_left")->slot, "flinch");
    assert_true(named(rig, "flinch_Hit_Heavy")->root_motion);
    assert_int_equal(flinch_rig_find_montage(rig, "flinch_Block_Hit"), FLINCH_NONE);
    assert_int_equal(flinch_rig_find_montage(rig, "flinch_WhiteFlag"), FLINCH_NONE);
    assert_int_equal(rig->info.idle_clip, flinch_rig_find_clip(rig, "IDLE"));
    figure_free(&person);
}

/* Profiles of version 1 were written out with every derived reaction. */
TEST(only_the_reactions_that_somebody_chose_are_kept) {
    const flinch_reaction_def reactions[] = {
        {.side = FLINCH_SIDE_FRONT, .height = FLINCH_HEIGHT_HIGH, .montage = "flinch_HitHead"},
        {.side = FLINCH_SIDE_BACK, .height = FLINCH_HEIGHT_LOW, .montage = "flinch_back_low"},
        {.kind = FLINCH_REACTION_STAGGER, .side = FLINCH_SIDE_LEFT, .montage = "flinch_stagger_left"}};
    flinch_segment_def segment = flinch_default_segment_def("HitHead");
    flinch_montage_def replaced = flinch_default_montage_def("flinch_stagger_left");
    replaced.segments = &segment;
    replaced.segment_count = 1;
    for (int written_out = 0; written_out < 2; written_out++) {
        figure person;
        figure_make(&person, (figure_def){0});
        add_shove(&person, "HitHead", v3(0, 0, 0));
        flinch_profile profile = flinch_default_profile();
        profile.reactions = reactions;
        profile.reaction_count = written_out ? 3 : 1;
        profile.montages = &replaced;
        profile.montage_count = 1;
        const flinch_rig *rig = figure_rig(&person, &profile);
        assert_int_equal(!chosen(rig, FLINCH_REACTION_FLINCH, FLINCH_SIDE_FRONT, FLINCH_HEIGHT_HIGH),
                         written_out);
        assert_null(chosen(rig, FLINCH_REACTION_FLINCH, FLINCH_SIDE_BACK, FLINCH_HEIGHT_LOW));
        assert_non_null(chosen(rig, FLINCH_REACTION_STAGGER, FLINCH_SIDE_LEFT, FLINCH_HEIGHT_LOW));
        figure_free(&person);
    }
}

TEST(a_rig_that_cannot_step_keeps_its_own_hit_clips) {
    figure horse;
    figure_make(&horse, (figure_def){.horse = true});
    add_shove(&horse, "hurt_left", v3(0, 0, 0));
    const flinch_rig *rig = figure_rig(&horse, NULL);
    assert_ptr_equal(chosen(rig, FLINCH_REACTION_FLINCH, FLINCH_SIDE_LEFT, FLINCH_HEIGHT_LOW),
                     named(rig, "flinch_hurt_left"));
    assert_null(chosen(rig, FLINCH_REACTION_FLINCH, FLINCH_SIDE_RIGHT, FLINCH_HEIGHT_LOW));
    figure_free(&horse);
}

TEST(a_profiles_montage_needs_no_slots_and_its_reaction_comes_first) {
    figure person;
    figure_make(&person, (figure_def){0});
    add_shove(&person, "Shrug", v3(0, 0, 0));
    flinch_segment_def segment = flinch_default_segment_def("Shrug");
    flinch_montage_def montage = flinch_default_montage_def("shrug");
    montage.segments = &segment;
    montage.segment_count = 1;
    montage.root_motion = true;
    montage.root_joint = "spine";
    flinch_reaction_def reaction = {
        .kind = FLINCH_REACTION_STAGGER, .side = FLINCH_SIDE_LEFT, .montage = "shrug"};
    flinch_profile profile = flinch_default_profile();
    profile.montages = &montage;
    profile.reactions = &reaction;
    profile.montage_count = profile.reaction_count = 1;
    const flinch_rig *rig = figure_rig(&person, &profile);
    assert_int_equal(flinch_rig_find_montage(rig, "shrug"), 0);
    assert_string_equal(chosen(rig, FLINCH_REACTION_STAGGER, FLINCH_SIDE_LEFT, FLINCH_HEIGHT_LOW)->name,
                        "shrug");
    assert_null(chosen(rig, FLINCH_REACTION_STAGGER, FLINCH_SIDE_RIGHT, FLINCH_HEIGHT_LOW));
    figure_free(&person);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_person_with_no_clips_has_get_ups_and_computes_the_rest),
        cmocka_unit_test(a_models_get_up_is_known_by_its_poses_and_the_other_facing_gets_ours),
        cmocka_unit_test(a_get_up_from_the_side_serves_both_facings_for_an_animal_too),
        cmocka_unit_test(a_get_up_that_ends_facing_away_is_turned),
        cmocka_unit_test(a_models_hit_clips_are_montages_that_a_profile_can_choose),
        cmocka_unit_test(only_the_reactions_that_somebody_chose_are_kept),
        cmocka_unit_test(a_rig_that_cannot_step_keeps_its_own_hit_clips),
        cmocka_unit_test(a_profiles_montage_needs_no_slots_and_its_reaction_comes_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
