#include "figures.h"

#include "flinch/dent.h"
#include "flinch/montage.h"

#include <stdio.h>

/* Compares a run of fields that has no padding in it, bit for bit. */
#define check_same_bits(a, b, first, last)                                                                   \
    assert_memory_equal(&(a)->first, &(b)->first,                                                            \
                        (size_t)((const char *)(&(a)->last + 1) - (const char *)&(a)->first))

static void check_same_body(const rig_body *a, const rig_body *b) {
    check_same_bits(a, b, joint, height);
    check_same_bits(a, b, shape.parent, shape.ignores);
    check_same_bits(a, b, shape.limit.kind, shape.limit.swing_z);
}

static void check_same_rig(const flinch_rig *a, const flinch_rig *b) {
    check_same_bits(a, b, info.clip_count, info.body_count);
    check_same_bits(a, b, info.height, info.forward);
    check_same_bits(a, b, profile.role_count, profile.reaction_count);
    check_same_bits(a, b, role_joints, torso_body);
    assert_memory_equal(a->joint_bodies, b->joint_bodies, (size_t)a->joint_count);
    assert_memory_equal(a->reactions, b->reactions, (size_t)a->reaction_count * sizeof *a->reactions);
    for (int32_t i = 0; i < a->info.body_count; i++)
        check_same_body(&a->bodies[i], &b->bodies[i]);
    for (int32_t i = 0; i < a->profile.region_count; i++) {
        check_same_bits(&a->profile.regions[i], &b->profile.regions[i], joint_count, focal_radius);
        check_same_bits(&a->profile.regions[i], &b->profile.regions[i], dent.impact, dent.composition);
    }
    for (int32_t i = 0; i < a->profile.montage_count; i++) {
        assert_string_equal(a->profile.montages[i].name, b->profile.montages[i].name);
        assert_true(flinch_montage_length(a->montages, i) == flinch_montage_length(b->montages, i));
    }
}

static void check_round_trip(figure *made, const flinch_profile *profile) {
    flinch_rig_def def = flinch_default_rig_def(&made->model);
    def.profile = flinch_rig_profile(figure_rig(made, profile));
    flinch_rig *again;
    check_ok(flinch_rig_create(&def, &again, NULL));
    check_same_rig(made->rig, again);
    check_ok(flinch_rig_destroy(again));
}

static void add_turning_get_up(figure *made) {
    int32_t pelvis = made->roles[FLINCH_ROLE_PELVIS];
    const figure_key keys[] = {{pelvis, 0, quat_about(made->forward, PI_F / 2), {0, -0.8f, 0}},
                               {pelvis, 1, quat_about(v3(0, 1, 0), 1), {0, 0, 0}}};
    figure_add_clip(made, "get up", keys, COUNT_OF(keys));
}

TEST(a_rigs_own_profile_gives_the_same_rig) {
    for (int32_t i = 0; i < 32; i++) {
        figure made;
        figure_make(&made, (figure_def){.naming = (figure_naming)(i % NAMING_COUNT),
                                        .axes_seed = (uint64_t)i,
                                        .yaw = (float)i,
                                        .mirrored = i & 1,
                                        .bare = i & 2,
                                        .horse = i & 4});
        if (i & 8)
            add_turning_get_up(&made);
        flinch_profile profile = flinch_default_profile();
        profile.tuning.mass = i & 16 ? 91.3f : 0;
        check_round_trip(&made, &profile);
        figure_free(&made);
    }
}

TEST(a_profile_overrides_adds_and_removes_bodies) {
    figure person;
    figure_make(&person, (figure_def){0});
    flinch_body_def bodies[] = {flinch_default_body_def("head"), flinch_default_body_def("neck"),
                                flinch_default_body_def("lower_arm_r")};
    bodies[0].has_mass = bodies[0].has_capsule = bodies[0].has_limit = true;
    bodies[0].mass = 9;
    bodies[0].radius = 0.2f;
    bodies[0].limit.swing_y = 0.25f;
    bodies[0].limit.child_frame.w = 2;
    bodies[1].pin = FLINCH_PIN_KINEMATIC;
    bodies[2].removed = true;
    flinch_profile profile = flinch_default_profile();
    profile.bodies = bodies;
    profile.body_count = COUNT_OF(bodies);
    check_round_trip(&person, &profile);

    const flinch_rig *rig = person.rig;
    const flinch_physics_body *head = flinch_rig_body(rig, rig->role_bodies[FLINCH_ROLE_HEAD]);
    assert_true(head->mass == 9 && head->radius == 0.2f && head->limit.swing_y == 0.25f &&
                head->limit.child_frame.w == 1);
    assert_int_equal(head->parent, rig->role_bodies[FLINCH_ROLE_NECK]);
    assert_int_equal(rig->bodies[head->parent].pin, FLINCH_PIN_KINEMATIC);
    assert_int_equal(rig->role_bodies[FLINCH_ROLE_LOWER_ARM_R], FLINCH_NONE);
    assert_int_equal(flinch_rig_body_parent(rig, rig->role_bodies[FLINCH_ROLE_HAND_R]),
                     rig->role_bodies[FLINCH_ROLE_UPPER_ARM_R]);

    float share = head->mass / rig->info.mass;
    profile.tuning.mass = 120;
    rig = figure_rig(&person, &profile);
    check_near(rig->bodies[rig->role_bodies[FLINCH_ROLE_HEAD]].shape.mass, 120 * share, 1e-4);
    figure_free(&person);
}

TEST(any_bodies_may_be_removed_or_added) {
    figure person;
    figure_make(&person, (figure_def){.loose_feet = true});
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(person.skeleton);
    uint64_t seed = 1;
    for (int32_t round = 0; round < 40; round++) {
        flinch_body_def bodies[FIGURE_MAX_JOINTS];
        int32_t kept = 0;
        for (int32_t j = 0; j < skeleton->joint_count; j++) {
            bodies[j] = flinch_default_body_def(skeleton->names[j]);
            bodies[j].removed = random_below(&seed, 40) >= round;
            kept += !bodies[j].removed;
        }
        flinch_profile profile = flinch_default_profile();
        profile.bodies = bodies;
        profile.body_count = skeleton->joint_count;
        check_round_trip(&person, &profile);
        assert_int_equal(person.rig->info.body_count, kept);
    }
    figure_free(&person);
}

static void check_refused(const flinch_profile *profile, flinch_status status, const char *word) {
    figure person;
    figure_make(&person, (figure_def){.helpers = true});
    flinch_error error;
    check_status(figure_try_rig(&person, profile, &error), status);
    check_mentions(error.message, word);
    assert_null(person.rig);
    figure_free(&person);
}

TEST(bad_tuning_is_refused_by_name) {
    flinch_profile profile = flinch_default_profile();
    profile.tuning.flinch_weight = 1.5f;
    check_refused(&profile, FLINCH_OUT_OF_RANGE,
                  "flinch_weight is 1.5, and must be at least 0 and at most 1");
    profile = flinch_default_profile();
    profile.tuning.knock_down_speed = 0.5f;
    check_refused(&profile, FLINCH_OUT_OF_RANGE, "knock_down_speed");
    profile.tuning.intensity = NAN;
    check_refused(&profile, FLINCH_NOT_FINITE, "intensity");
}

TEST(a_bad_body_is_refused_by_name) {
    flinch_profile profile = flinch_default_profile();
    flinch_body_def bodies[FIGURE_MAX_JOINTS] = {flinch_default_body_def("hed"),
                                                 flinch_default_body_def("spine_03")};
    profile.bodies = bodies;
    profile.body_count = 2;
    check_refused(&profile, FLINCH_UNKNOWN_JOINT, "the nearest is \"head\"");
    bodies[0].joint = "chest";
    check_refused(&profile, FLINCH_BAD_ARGUMENT, "same joint");
    bodies[0].has_limit = true;
    bodies[0].limit.min = 1;
    check_refused(&profile, FLINCH_OUT_OF_RANGE, "min");
    bodies[0].has_capsule = true;
    check_refused(&profile, FLINCH_DEGENERATE_BODY, "body \"chest\": radius");
    bodies[0].has_mass = true;
    check_refused(&profile, FLINCH_DEGENERATE_BODY, "body \"chest\": mass");

    figure person;
    figure_make(&person, (figure_def){.beast = BEAST_CENTIPEDE});
    profile.body_count = FLINCH_MAX_BODIES + 1;
    for (int32_t j = 0; j < profile.body_count; j++)
        bodies[j] = flinch_default_body_def(flinch_skeleton_data(person.skeleton)->names[j]);
    flinch_error error;
    check_status(figure_try_rig(&person, &profile, &error), FLINCH_OVER_LIMIT);
    check_mentions(error.message, "64");
    figure_free(&person);
}

TEST(a_joint_scaled_to_nothing_is_refused_by_name) {
    figure person, shrunk = {0};
    figure_make(&person, (figure_def){0});
    flinch_skeleton_def def = *flinch_skeleton_data(person.skeleton);
    flinch_transform rest[FIGURE_MAX_JOINTS];
    memcpy(rest, def.rest, (size_t)def.joint_count * sizeof *rest);
    rest[person.roles[FLINCH_ROLE_HEAD]].scale = v3(0, 0, 0);
    def.rest = rest;
    check_ok(flinch_skeleton_create(&def, &shrunk.skeleton, NULL));
    shrunk.model.skeleton = shrunk.skeleton;
    flinch_error error;
    check_status(figure_try_rig(&shrunk, NULL, &error), FLINCH_DEGENERATE_BODY);
    check_mentions(error.message, "\"head\"");
    figure_free(&shrunk);
    figure_free(&person);
}

TEST(a_model_too_large_for_floats_is_refused) {
    figure giant;
    figure_make(&giant, (figure_def){.scale = 1e6f, .horse = true});
    flinch_error error;
    check_status(figure_try_rig(&giant, NULL, &error), FLINCH_BAD_SCALE);
    check_mentions(error.message, "unit");
    figure_free(&giant);
}

TEST(misnamed_roles_regions_and_reactions_get_the_nearest_name) {
    flinch_profile profile = flinch_default_profile();
    profile.reactions = &(flinch_reaction_def){.montage = "flinch_get_up_face_dwn"};
    profile.reaction_count = 1;
    check_refused(&profile, FLINCH_NO_MONTAGE, "the nearest is \"flinch_get_up_face_down\"");
    flinch_region_def region = flinch_default_region_def("belly");
    region.joints = (const char *const[]){"spine", "chset"};
    region.joint_count = 2;
    profile.regions = &region;
    profile.region_count = 1;
    check_refused(&profile, FLINCH_UNKNOWN_JOINT,
                  "region \"belly\": unknown joint \"chset\"; the nearest is \"chest\"");
    profile.roles = &(flinch_role_def){.role = FLINCH_ROLE_CHEST, .joint = "spine_2"};
    profile.role_count = 1;
    check_refused(&profile, FLINCH_UNKNOWN_JOINT, "the nearest is \"spine_02\"");
}

TEST(each_allocation_may_fail) {
    figure person;
    figure_make(&person, (figure_def){.naming = NAMES_NONE});
    add_turning_get_up(&person);
    flinch_rig_def def = flinch_default_rig_def(&person.model);
    flinch_rig *rig = NULL;
    counting_allocator counts = {0};
    def.allocator = counting(&counts);
    for (int64_t fail_at = 1; !rig; fail_at++) {
        counts = (counting_allocator){.fail_at = fail_at};
        flinch_status status = flinch_rig_create(&def, &rig, NULL);
        check_status(status, counts.calls >= fail_at ? FLINCH_OUT_OF_MEMORY : FLINCH_OK);
        assert_true(rig || counts.live == 0);
    }
    check_ok(flinch_rig_destroy(rig));
    assert_int_equal(counts.live, 0);
    figure_free(&person);
}

static flinch_region_def region_on(const char *name, const char *const *joint) {
    flinch_region_def region = flinch_default_region_def(name);
    region.joints = joint;
    region.joint_count = 1;
    region.dent.impact = 2;
    return region;
}

/* The depth of a default dent in the joint's region. */
static float dent_depth(const flinch_rig *rig, int32_t joint) {
    int32_t region = flinch_region_set_joint_region(rig->regions, joint);
    if (region == FLINCH_NONE)
        return 0;
    const flinch_region_def *def = &rig->profile.regions[region];
    return max_f(flinch_region_set_info(rig->regions, region)->radius, def->focal_radius) *
           def->dent.effect_radius * def->dent.max_dent_depth * def->dent.impact;
}

TEST(a_tuned_region_leaves_the_others_as_they_were) {
    figure person;
    figure_make(&person, (figure_def){0});
    const flinch_rig *rig = figure_rig(&person, NULL);
    float before[FIGURE_MAX_JOINTS] = {0};
    for (int32_t j = 0; j < rig->joint_count; j++)
        before[j] = dent_depth(rig, j);
    check_above(before[person.roles[FLINCH_ROLE_UPPER_LEG_L]], 0.01);
    const char *const names[] = {"belly", "torso"}, *const joint = "pelvis";
    for (int32_t i = 0; i < COUNT_OF(names); i++) {
        flinch_region_def region = region_on(names[i], &joint);
        flinch_profile profile = flinch_default_profile();
        profile.regions = &region;
        profile.region_count = 1;
        check_round_trip(&person, &profile);
        rig = person.rig;
        assert_int_equal(rig->profile.region_count, 7);
        assert_int_equal(flinch_rig_find_region(rig, names[i]), 0);
        assert_int_equal(flinch_region_set_joint_region(rig->regions, person.roles[FLINCH_ROLE_PELVIS]), 0);
        assert_int_equal(flinch_region_set_joint_region(rig->regions, person.roles[FLINCH_ROLE_CHEST]),
                         flinch_rig_find_region(rig, i ? "torso_rest" : "torso"));
        for (int32_t j = 0; j < rig->joint_count; j++)
            if (j != person.roles[FLINCH_ROLE_PELVIS])
                check_near(dent_depth(rig, j), before[j], 0);
    }
    figure_free(&person);
}

TEST(every_joint_keeps_a_region_near_the_limit) {
    figure person;
    figure_make(&person, (figure_def){0});
    char names[30][4];
    flinch_region_def regions[30];
    const char *const joint = "head";
    for (int i = 0; i < 30; i++) {
        (void)snprintf(names[i], sizeof names[i], "%d", i);
        regions[i] = region_on(names[i], &joint);
    }
    flinch_profile profile = flinch_default_profile();
    profile.regions = regions;
    profile.region_count = 30;
    check_round_trip(&person, &profile);
    assert_int_equal(person.rig->profile.region_count, FLINCH_MAX_REGIONS);
    for (int32_t role = 0; role < FLINCH_ROLE_COUNT; role++)
        check_above(dent_depth(person.rig, person.roles[role]), 0.005);
    figure_free(&person);
}

TEST(a_limit_with_no_frames_keeps_the_derived_axes) {
    figure person;
    figure_make(&person, (figure_def){0});
    const flinch_rig *rig = figure_rig(&person, NULL);
    int32_t knee = rig->role_bodies[FLINCH_ROLE_LOWER_LEG_L];
    flinch_limit wanted = rig->bodies[knee].shape.limit;
    wanted.min = 0;
    wanted.max = 1.5f;
    flinch_body_def body = flinch_default_body_def("lower_leg_l");
    body.has_limit = true;
    body.limit.kind = FLINCH_LIMIT_HINGE;
    body.limit.max = wanted.max;
    flinch_profile profile = flinch_default_profile();
    profile.bodies = &body;
    profile.body_count = 1;
    rig = figure_rig(&person, &profile);
    check_same_bits(&rig->bodies[knee].shape.limit, &wanted, kind, max);
    body.limit.parent_frame.w = -1;
    rig = figure_rig(&person, &profile);
    check_same_bits(&rig->bodies[knee].shape.limit, &body.limit, kind, max);
    figure_free(&person);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rigs_own_profile_gives_the_same_rig),
        cmocka_unit_test(a_profile_overrides_adds_and_removes_bodies),
        cmocka_unit_test(any_bodies_may_be_removed_or_added),
        cmocka_unit_test(bad_tuning_is_refused_by_name),
        cmocka_unit_test(a_bad_body_is_refused_by_name),
        cmocka_unit_test(a_joint_scaled_to_nothing_is_refused_by_name),
        cmocka_unit_test(a_model_too_large_for_floats_is_refused),
        cmocka_unit_test(misnamed_roles_regions_and_reactions_get_the_nearest_name),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(a_tuned_region_leaves_the_others_as_they_were),
        cmocka_unit_test(every_joint_keeps_a_region_near_the_limit),
        cmocka_unit_test(a_limit_with_no_frames_keeps_the_derived_axes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
