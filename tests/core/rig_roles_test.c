#include "figures.h"

static void check_roles(figure_def def) {
    figure person;
    figure_make(&person, def);
    const flinch_rig *rig = figure_rig(&person, NULL);
    const char *const *names = flinch_skeleton_data(person.skeleton)->names;
    check(rig->info.humanoid, "naming %d, bare %d: no humanoid", (int)def.naming, def.bare);
    for (flinch_role role = 0; role < FLINCH_ROLE_COUNT; role++) {
        int32_t joint = flinch_rig_role_joint(rig, role);
        check(joint == person.roles[role], "naming %d, bare %d: %s is %s, not %s", (int)def.naming, def.bare,
              flinch_role_name(role), joint < 0 ? "missing" : names[joint], names[person.roles[role]]);
    }
    check_above(v3_dot(rig->info.forward, person.forward), 0.979f);
    assert_int_equal(flinch_rig_role(rig, FLINCH_ROLE_HAND_L)->source,
                     def.naming == NAMES_NONE ? FLINCH_ROLE_SOURCE_SHAPE : FLINCH_ROLE_SOURCE_NAME);
    figure_free(&person);
}

TEST(roles_are_found_whatever_the_names_axes_scale_facing_and_pose) {
    uint64_t seed = 1;
    for (int32_t i = 0; i < 16 * NAMING_COUNT; i++)
        check_roles((figure_def){.naming = (figure_naming)(i % NAMING_COUNT),
                                 .axes_seed = random_bits(&seed),
                                 .scale = powf(10, random_between(&seed, -2, 2)),
                                 .yaw = random_between(&seed, -PI_F, PI_F),
                                 .arm_drop = random_between(&seed, 0, radians(80)),
                                 .mirrored = i / NAMING_COUNT & 1,
                                 .bare = i / NAMING_COUNT & 2,
                                 .helpers = i / NAMING_COUNT & 4});
}

TEST(feet_may_hang_from_the_root) {
    check_roles((figure_def){.loose_feet = true});
}

TEST(a_quadruped_is_no_humanoid_even_with_a_humanoids_names) {
    for (int32_t i = 0; i < 2 * NAMING_COUNT; i++) {
        figure horse;
        figure_make(&horse, (figure_def){.naming = (figure_naming)(i / 2), .bare = i & 1, .horse = true});
        const flinch_rig *rig = figure_rig(&horse, NULL);
        assert_false(rig->info.humanoid);
        assert_int_equal(flinch_rig_role_joint(rig, FLINCH_ROLE_HAND_L), FLINCH_NONE);
        figure_free(&horse);
    }
}

TEST(a_quadruped_faces_the_way_that_its_head_lies) {
    figure horse;
    figure_make(&horse, (figure_def){.horse = true, .yaw = PI_F / 2});
    check_near(figure_rig(&horse, NULL)->info.forward.x, 1, 0);
    figure_free(&horse);
}

TEST(the_profile_wins_over_the_model_and_the_model_over_names) {
    figure person;
    figure_make(&person, (figure_def){0});
    int32_t given[FLINCH_ROLE_COUNT];
    memcpy(given, person.roles, sizeof given);
    given[FLINCH_ROLE_CHEST] = flinch_skeleton_find(person.skeleton, "spine_02");
    given[FLINCH_ROLE_HEAD] = FLINCH_NONE;
    person.model.role_joints = given;
    person.model.role_count = FLINCH_ROLE_COUNT;
    const flinch_role_def roles[] = {{.role = FLINCH_ROLE_HAND_L, .joint = "index_01_l"},
                                     {.role = FLINCH_ROLE_NECK}};
    flinch_profile profile = flinch_default_profile();
    profile.roles = roles;
    profile.role_count = COUNT_OF(roles);

    const flinch_rig *rig = figure_rig(&person, &profile);
    assert_int_equal(flinch_rig_find_joint(rig, "chest"), given[FLINCH_ROLE_CHEST]);
    assert_int_equal(flinch_rig_role(rig, FLINCH_ROLE_CHEST)->source, FLINCH_ROLE_SOURCE_MODEL);
    assert_int_equal(flinch_rig_role(rig, FLINCH_ROLE_HEAD)->source, FLINCH_ROLE_SOURCE_NAME);
    assert_int_equal(flinch_rig_find_joint(rig, "neck"), FLINCH_NONE);
    assert_int_equal(flinch_rig_role_joint(rig, FLINCH_ROLE_HAND_L),
                     flinch_rig_find_joint(rig, "index_01_l"));
    /* The joint's own name wins over the role's. */
    assert_int_equal(flinch_rig_find_joint(rig, "hand_l"), person.roles[FLINCH_ROLE_HAND_L]);
    figure_free(&person);
}

TEST(all_below_the_spine_spares_the_pelvis_and_legs) {
    for (figure_naming naming = 0; naming < NAMING_COUNT; naming++) {
        figure person;
        figure_make(&person, (figure_def){.naming = naming});
        const flinch_rig *rig = figure_rig(&person, NULL);
        uint32_t below = rig->bodies[rig->role_bodies[FLINCH_ROLE_SPINE]].below;
        for (int32_t role = 0; role < FLINCH_ROLE_COUNT; role++)
            assert_int_equal(below >> flinch_rig_joint_body(rig, rig->role_joints[role]) & 1,
                             role != FLINCH_ROLE_PELVIS && role < FLINCH_ROLE_UPPER_LEG_L);
        figure_free(&person);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(roles_are_found_whatever_the_names_axes_scale_facing_and_pose),
        cmocka_unit_test(feet_may_hang_from_the_root),
        cmocka_unit_test(a_quadruped_is_no_humanoid_even_with_a_humanoids_names),
        cmocka_unit_test(a_quadruped_faces_the_way_that_its_head_lies),
        cmocka_unit_test(the_profile_wins_over_the_model_and_the_model_over_names),
        cmocka_unit_test(all_below_the_spine_spares_the_pelvis_and_legs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
