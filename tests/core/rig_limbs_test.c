/* The table of limbs, and a creature's legs. */
#include "figures.h"
#include "ragdoll/legs.h"

static int32_t count_kind(const flinch_rig *rig, flinch_limb_kind kind) {
    int32_t count = 0;
    for (int32_t i = 0; flinch_rig_limb(rig, i); i++)
        count += flinch_rig_limb(rig, i)->kind == kind;
    return count;
}

static const flinch_limb_info *first_of(const flinch_rig *rig, flinch_limb_kind kind) {
    int32_t i = 0;
    while (flinch_rig_limb(rig, i) && flinch_rig_limb(rig, i)->kind != kind)
        i++;
    check(flinch_rig_limb(rig, i), "it has no %s", flinch_limb_kind_name(kind));
    return flinch_rig_limb(rig, i);
}

static const char *name_of(const figure *made, int32_t joint) {
    return flinch_skeleton_data(made->skeleton)->names[joint];
}

TEST(limbs_are_found_by_shape_whatever_the_axes_and_scale) {
    static const int32_t wanted[BEAST_COUNT][FLINCH_LIMB_NECK + 1] = {[BEAST_BIRD] = {0, 2, 0, 2, 1, 1},
                                                                      [BEAST_DOG] = {0, 4, 0, 0, 1, 1},
                                                                      [BEAST_SPIDER] = {0, 8, 0, 0, 1, 0},
                                                                      [BEAST_CENTIPEDE] = {0, 16, 0, 0, 0, 0},
                                                                      [BEAST_SNAKE] = {0, 0, 0, 0, 1, 0}};
    for (figure_beast beast = BEAST_BIRD; beast < BEAST_COUNT; beast++)
        for (uint64_t seed = 0; seed < 3; seed++) {
            figure made;
            figure_make(&made, (figure_def){.beast = beast,
                                            .axes_seed = seed,
                                            .scale = seed ? 0.1f : 20,
                                            .mirrored = seed == 2});
            const flinch_rig *rig = figure_rig(&made, NULL);
            for (flinch_limb_kind kind = FLINCH_LIMB_LEG; kind <= FLINCH_LIMB_NECK; kind++)
                check(count_kind(rig, kind) == wanted[beast][kind], "beast %d has %d of kind %s", (int)beast,
                      count_kind(rig, kind), flinch_limb_kind_name(kind));
            assert_int_equal(rig->creature.leg_count, wanted[beast][FLINCH_LIMB_LEG]);
            for (const flinch_limb_info *limb = rig->chains; limb < rig->chains + rig->chain_count; limb++)
                if (limb->kind == FLINCH_LIMB_LEG) {
                    assert_int_equal(limb->side, limb->sole.x > 0 ? FLINCH_SIDE_LEFT : FLINCH_SIDE_RIGHT);
                    check_near(limb->sole.y, 0, 0.02 * (double)rig->info.height);
                }
            figure_free(&made);
        }
}

TEST(a_humanoids_limbs_are_its_roles) {
    figure made;
    figure_make(&made, (figure_def){0});
    const flinch_rig *rig = figure_rig(&made, NULL);
    assert_int_equal(rig->chain_count, 5);
    assert_int_equal(first_of(rig, FLINCH_LIMB_ARM)->last, made.roles[FLINCH_ROLE_HAND_L]);
    assert_int_equal(first_of(rig, FLINCH_LIMB_LEG)->first, made.roles[FLINCH_ROLE_UPPER_LEG_L]);
    assert_null(flinch_rig_limb(rig, 5));
    assert_null(flinch_rig_limb(NULL, 0));
    figure_free(&made);
}

TEST(a_long_body_has_more_than_32_bodies) {
    for (figure_beast beast = BEAST_CENTIPEDE; beast <= BEAST_SNAKE; beast++) {
        figure made;
        figure_make(&made, (figure_def){.beast = beast});
        check_above(figure_rig(&made, NULL)->info.body_count, 32);
        figure_free(&made);
    }
}

TEST(either_team_of_legs_holds_the_body_up) {
    for (figure_beast beast = BEAST_DOG; beast <= BEAST_CENTIPEDE; beast++) {
        figure made;
        figure_make(&made, (figure_def){.beast = beast});
        const rig_creature *creature = &figure_rig(&made, NULL)->creature;
        vec3 low[2] = {v3(9, 9, 9), v3(9, 9, 9)}, high[2] = {v3(-9, -9, -9), v3(-9, -9, -9)};
        for (const rig_leg *leg = creature->legs; leg < creature->legs + creature->leg_count; leg++) {
            assert_int_not_equal(leg->team, creature->legs[leg->twin].team);
            low[leg->team] = v3_min(low[leg->team], v3_sub(leg->rest_tip, creature->centre));
            high[leg->team] = v3_max(high[leg->team], v3_sub(leg->rest_tip, creature->centre));
        }
        for (int team = 0; team < 2; team++)
            assert_true(low[team].x < 0 && low[team].z < 0 && high[team].x > 0 && high[team].z > 0);
        figure_free(&made);
    }
}

TEST(a_leg_reaches_its_target_and_keeps_its_bones) {
    uint64_t seed = 7;
    for (figure_beast beast = BEAST_BIRD; beast < BEAST_SNAKE; beast++) {
        figure made;
        figure_make(&made, (figure_def){.beast = beast, .axes_seed = 3});
        const flinch_rig *rig = figure_rig(&made, NULL);
        for (int i = 0; i < 200; i++) {
            const rig_leg *leg = &rig->creature.legs[random_below(&seed, rig->creature.leg_count)];
            body_pose pose;
            flinch_bodies_from_joints(rig, flinch_skeleton_rest_matrices(made.skeleton), &pose);
            vec3 hip = pose.body[leg->bones[0]].position,
                 down = v3_unit_or(v3_sub(leg->rest_tip, hip), MODEL_UP);
            vec3 way = v3_unit_or(v3_along(down, random_direction(&seed), 0.6f), down);
            vec3 target = v3_along(hip, way, leg->length * random_between(&seed, i ? 0.5f : 0.9f, 0.97f));
            flinch_leg_reach(rig, &pose, leg, target);
            check_below(v3_distance(leg_tip(&pose, leg), target), 1e-3f * leg->length);
            for (int32_t b = 1; b < rig->info.body_count; b++)
                check_below(
                    v3_distance(flinch_body_local(rig, &pose, b).position, rig->bodies[b].shape.anchor),
                    1e-4f);
        }
        figure_free(&made);
    }
}

TEST(a_profile_corrects_the_table_and_gives_it_back) {
    figure made, again;
    figure_make(&made, (figure_def){.beast = BEAST_BIRD});
    figure_make(&again, (figure_def){.beast = BEAST_BIRD});
    const flinch_rig *rig = figure_rig(&made, NULL);
    flinch_limb_def limbs[] = {
        {.joint = name_of(&made, first_of(rig, FLINCH_LIMB_WING)->first + 1), .kind = FLINCH_LIMB_ARM},
        {.joint = name_of(&made, first_of(rig, FLINCH_LIMB_TAIL)->first)}};
    flinch_profile profile = flinch_default_profile();
    profile.limbs = limbs;
    profile.limb_count = 2;
    rig = figure_rig(&made, &profile);
    assert_true(count_kind(rig, FLINCH_LIMB_WING) == 1 && count_kind(rig, FLINCH_LIMB_ARM) == 1);
    assert_int_equal(count_kind(rig, FLINCH_LIMB_TAIL), 0);
    const flinch_rig *same = figure_rig(&again, flinch_rig_profile(rig));
    assert_int_equal(same->chain_count, rig->chain_count);
    assert_memory_equal(same->chains, rig->chains, (size_t)rig->chain_count * sizeof *rig->chains);
    figure_free(&again);
    figure_free(&made);
}

static void check_refused(figure_def shape, const flinch_limb_def *limbs, int32_t count, flinch_status status,
                          const char *words) {
    figure made;
    figure_make(&made, shape);
    flinch_profile profile = flinch_default_profile();
    profile.limbs = limbs;
    profile.limb_count = count;
    flinch_error error;
    check_status(figure_try_rig(&made, &profile, &error), status);
    check_mentions(error.message, words);
    figure_free(&made);
}

TEST(a_wrong_limb_is_refused_by_name) {
    figure_def dog = {.beast = BEAST_DOG};
    check_refused(dog, &(flinch_limb_def){.joint = "bone_x"}, 1, FLINCH_UNKNOWN_JOINT, "bone_x");
    check_refused(dog, &(flinch_limb_def){.joint = "bone_4", .kind = 9}, 1, FLINCH_OUT_OF_RANGE, "kind");
    check_refused(dog, &(flinch_limb_def){.joint = "bone_4", .end = "bone_7", .kind = FLINCH_LIMB_TAIL}, 1,
                  FLINCH_BAD_ARGUMENT, "does not hang");
    flinch_limb_def both[] = {{.joint = "bone_6", .kind = FLINCH_LIMB_TAIL},
                              {.joint = "bone_7", .kind = FLINCH_LIMB_LEG}};
    check_refused(dog, both, 2, FLINCH_BAD_ARGUMENT, "share a joint");
    check_refused(dog, NULL, 1, FLINCH_BAD_ARGUMENT, "limbs");
    check_refused((figure_def){0}, &(flinch_limb_def){.joint = "head", .kind = FLINCH_LIMB_LEG}, 1,
                  FLINCH_BAD_ARGUMENT, "roles");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limbs_are_found_by_shape_whatever_the_axes_and_scale),
        cmocka_unit_test(a_humanoids_limbs_are_its_roles),
        cmocka_unit_test(a_long_body_has_more_than_32_bodies),
        cmocka_unit_test(either_team_of_legs_holds_the_body_up),
        cmocka_unit_test(a_leg_reaches_its_target_and_keeps_its_bones),
        cmocka_unit_test(a_profile_corrects_the_table_and_gives_it_back),
        cmocka_unit_test(a_wrong_limb_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
