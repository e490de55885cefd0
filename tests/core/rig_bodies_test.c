#include "base/capsule.h"
#include "figures.h"

#include "flinch/dent.h"
#include "mannequin/mannequin.h"

#include <stdio.h>

static const flinch_physics_body *role_body(const flinch_rig *rig, flinch_role role) {
    return flinch_rig_body(rig, rig->role_bodies[role]);
}

/* Whether the limit allows the body this rotation in its parent's frame. */
static bool allows(const flinch_limit *limit, quat rotation) {
    quat q = quat_mul(quat_inverse(limit->parent_frame), quat_mul(rotation, limit->child_frame));
    q = q.w < 0 ? quat_negate(q) : q;
    float angle = 2 * atan2f(limit->kind == FLINCH_LIMIT_HINGE ? q.z : q.x, q.w);
    if (angle < limit->min || angle > limit->max)
        return false;
    if (limit->kind == FLINCH_LIMIT_HINGE)
        return hypotf(q.x, q.y) < 0.03f;
    vec3 swing = quat_log(quat_mul(q, quat_about(v3(1, 0, 0), -angle)));
    return hypotf(swing.y / limit->swing_y, swing.z / limit->swing_z) <= 1;
}

/* Whether the role's bone may be swung from its rest to point along `to`. */
static bool may_point(const flinch_rig *rig, flinch_role role, vec3 to) {
    vec3 bone = v3_unit_or(role_body(rig, role + 1)->anchor, to);
    return allows(&role_body(rig, role)->limit, quat_between(bone, v3_unit_or(to, to)));
}

static void check_sound(const flinch_rig *rig) {
    const mat3x4 *rest = flinch_skeleton_rest_matrices(rig->info.skeleton);
    float mass = 0, gyration = 0.2f * rig->info.height / 1.8f;
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        const rig_body *body = &rig->bodies[b];
        int32_t parent = body->shape.parent;
        mat3x4 frame = mat_mul(&rest[body->joint], &body->joint_to_body),
               wanted = mat_rigid(quat_identity(), body->origin);
        for (int column = 0; column < 4; column++)
            check_below(v3_distance(mat_column(&frame, column), mat_column(&wanted, column)), 1e-4f);
        assert_true(b ? parent >= 0 && parent < b : parent == FLINCH_NONE);
        assert_true(allows(&body->shape.limit, quat_identity()));
        check_above(body->shape.min_inertia, 0.999f * body->shape.mass * gyration * gyration);
        for (int32_t other = 0; other < rig->info.body_count; other++)
            assert_int_equal(ignored_bodies(&body->shape) >> other & 1,
                             ignored_bodies(&rig->bodies[other].shape) >> b & 1);
        if (b) {
            assert_true(ignored_bodies(&body->shape) >> parent & 1);
            check_below(rig->bodies[parent].shape.mass / body->shape.mass, 8.01f);
        }
        mass += body->shape.mass;
    }
    check_near(mass / rig->info.mass, 1, 1e-5);
}

TEST(a_person_gets_the_same_bodies_whatever_the_axes_scale_and_facing) {
    figure plain, other;
    figure_make(&plain, (figure_def){0});
    const flinch_rig *wanted = figure_rig(&plain, NULL);
    uint64_t seed = 2;
    for (int i = 0; i < 12; i++) {
        float scale = powf(10, random_between(&seed, -2, 2));
        figure_make(&other, (figure_def){.axes_seed = random_bits(&seed),
                                         .scale = scale,
                                         .yaw = (float)i * PI_F / 2,
                                         .mirrored = i & 4});
        const flinch_rig *rig = figure_rig(&other, NULL);
        check_sound(rig);
        assert_int_equal(rig->info.body_count, 16);
        check_near(rig->info.mass / powf(scale, 3) / wanted->info.mass, 1, 0.05);
        for (int32_t b = 0; b < rig->info.body_count; b++)
            check_near(rig->bodies[b].shape.radius / scale / wanted->bodies[b].shape.radius, 1, 0.05);
        figure_free(&other);
    }
    figure_free(&plain);
}

TEST(a_person_weighs_what_people_do_with_or_without_a_mesh) {
    flinch_model *model;
    check_ok(flinch_mannequin_create(FLINCH_MANNEQUIN_COARSE, &model, NULL));
    for (int bare = 0; bare < 2; bare++) {
        flinch_model view = *model;
        view.mesh = bare ? NULL : model->mesh;
        flinch_rig_def def = flinch_default_rig_def(&view);
        flinch_rig *rig;
        check_ok(flinch_rig_create(&def, &rig, NULL));
        check_sound(rig);
        check_near(rig->info.mass, 75, 15);
        check_ok(flinch_rig_destroy(rig));
    }
    flinch_mannequin_destroy(model);
}

TEST(capsules_match_the_skin_whatever_it_wears) {
    for (int dressed = 0; dressed < 2; dressed++) {
        figure person;
        figure_make(&person, (figure_def){.dressed = dressed});
        const flinch_rig *rig = figure_rig(&person, NULL);
        check_near(role_body(rig, FLINCH_ROLE_CHEST)->radius, 0.13, 0.02);
        check_near(role_body(rig, FLINCH_ROLE_HEAD)->radius, 0.095, 0.01);
        check_near(role_body(rig, FLINCH_ROLE_UPPER_LEG_R)->radius, 0.08, 0.012);
        check_near(role_body(rig, FLINCH_ROLE_HAND_L)->radius, 0.035, 0.012);
        const flinch_physics_body *chest = role_body(rig, FLINCH_ROLE_CHEST),
                                  *foot = role_body(rig, FLINCH_ROLE_FOOT_L);
        check_above(fabsf(chest->to.x - chest->from.x), 0.1f);
        check_above(foot->to.z - foot->from.z + 2 * foot->radius, 0.18f);
        check_near(rig->bodies[rig->role_bodies[FLINCH_ROLE_FOOT_L]].origin.y + foot->from.y - foot->radius,
                   0, 0.01);
        figure_free(&person);
    }
}

TEST(limits_are_anatomical_from_a_t_pose_or_an_a_pose) {
    for (int i = 0; i < 12; i++) {
        figure person;
        figure_make(&person, (figure_def){.axes_seed = 3,
                                          .arm_drop = radians(35) * (float)(i % 3),
                                          .yaw = (float)i,
                                          .mirrored = i & 1});
        const flinch_rig *rig = figure_rig(&person, NULL);
        vec3 ahead = rig->info.forward, back = v3_scale(ahead, -1), down = v3(0, -1, 0);
        for (int side = 0; side < 2; side++) {
            flinch_role arm = side ? FLINCH_ROLE_UPPER_ARM_R : FLINCH_ROLE_UPPER_ARM_L;
            flinch_role leg = side ? FLINCH_ROLE_UPPER_LEG_R : FLINCH_ROLE_UPPER_LEG_L;
            vec3 out = v3_scale(v3_cross(ahead, down), side ? -1.0f : 1.0f);
            assert_int_equal(role_body(rig, leg + 1)->limit.kind, FLINCH_LIMIT_HINGE);
            assert_int_equal(role_body(rig, arm + 1)->limit.kind, FLINCH_LIMIT_HINGE);
            assert_true(may_point(rig, leg + 1, v3_scale(ahead, -1)) &&
                        !may_point(rig, leg + 1, v3_along(down, ahead, 0.2f)));
            assert_true(may_point(rig, arm + 1, ahead) && !may_point(rig, arm + 1, back));
            assert_true(may_point(rig, leg, ahead) && may_point(rig, leg, v3_along(down, back, 0.4f)));
            assert_true(may_point(rig, leg, v3_along(down, out, 0.6f)) &&
                        !may_point(rig, leg, v3_along(down, out, -1)));
            assert_false(may_point(rig, leg, back));
            assert_true(may_point(rig, arm, down) && may_point(rig, arm, ahead) &&
                        may_point(rig, arm, v3_sub(ahead, down)));
            assert_true(may_point(rig, arm, v3_along(v3_add(down, back), out, 0.3f)));
            assert_false(may_point(rig, arm, v3_sub(back, out)));
        }
        figure_free(&person);
    }
}

TEST(hinges_and_ranges_follow_the_models_own_clips) {
    figure person;
    figure_make(&person, (figure_def){.axes_seed = 4});
    quat curl = quat_about(v3(0, 0, 1), radians(90)), stoop = quat_about(v3(1, 0, 0), radians(60));
    int32_t elbow = person.roles[FLINCH_ROLE_LOWER_ARM_L], spine = person.roles[FLINCH_ROLE_SPINE];
    const figure_key keys[] = {
        {elbow, 0, quat_identity(), {0, 0, 0}}, {elbow, 1, curl, {0, 0, 0}}, {spine, 0, stoop, {0, 0, 0}}};
    assert_false(allows(&role_body(figure_rig(&person, NULL), FLINCH_ROLE_SPINE)->limit, stoop));
    figure_add_clip(&person, "Walk", keys, COUNT_OF(keys));
    const flinch_rig *rig = figure_rig(&person, NULL);
    assert_true(allows(&role_body(rig, FLINCH_ROLE_LOWER_ARM_L)->limit, curl));
    assert_true(allows(&role_body(rig, FLINCH_ROLE_SPINE)->limit, stoop));
    figure_free(&person);
}

TEST(the_body_tree_is_anatomical_and_helpers_have_no_body) {
    figure person;
    figure_make(&person, (figure_def){.loose_feet = true, .helpers = true});
    const flinch_rig *rig = figure_rig(&person, NULL);
    check_sound(rig);
    assert_int_equal(role_body(rig, FLINCH_ROLE_FOOT_R)->parent, rig->role_bodies[FLINCH_ROLE_LOWER_LEG_R]);
    assert_int_equal(flinch_rig_joint_body(rig, flinch_rig_find_joint(rig, "ball_r")),
                     rig->role_bodies[FLINCH_ROLE_FOOT_R]);
    assert_int_equal(flinch_rig_joint_body(rig, flinch_rig_find_joint(rig, "ik_foot_l")), FLINCH_NONE);
    assert_int_equal(flinch_rig_joint_body(rig, 0), FLINCH_NONE);
    figure_free(&person);
}

TEST(a_quadruped_gets_cones_on_every_leg_and_a_region_for_each_chain) {
    for (int bare = 0; bare < 2; bare++) {
        figure horse;
        figure_make(&horse, (figure_def){.naming = NAMES_NONE, .axes_seed = 5, .horse = true, .bare = bare});
        const flinch_rig *rig = figure_rig(&horse, NULL);
        check_sound(rig);
        assert_int_equal(rig->bodies[0].joint, horse.roles[FLINCH_ROLE_PELVIS]);
        for (int32_t b = 0; b < rig->info.body_count; b++)
            assert_int_equal(rig->bodies[b].shape.limit.kind, FLINCH_LIMIT_CONE);
        uint32_t regions = 0;
        for (int32_t role = FLINCH_ROLE_LOWER_ARM_L; role < FLINCH_ROLE_COUNT; role += 3) {
            assert_int_equal(flinch_rig_body_joint(rig, flinch_rig_joint_body(rig, horse.roles[role])),
                             horse.roles[role]);
            int32_t region = bare ? role : flinch_region_set_joint_region(rig->regions, horse.roles[role]);
            assert_true(region > 0 && !(regions >> region & 1));
            regions |= 1u << region;
        }
        figure_free(&horse);
    }
}

TEST(regions_cover_the_skin_once_with_dents_that_show_and_spare_the_far_side) {
    figure person;
    figure_make(&person, (figure_def){0});
    const flinch_rig *rig = figure_rig(&person, NULL);
    const char *const names[] = {"torso", "head", "arm_l", "arm_r", "leg_l", "leg_r"};
    const flinch_role parts[] = {FLINCH_ROLE_CHEST,       FLINCH_ROLE_HEAD,        FLINCH_ROLE_LOWER_ARM_L,
                                 FLINCH_ROLE_LOWER_ARM_R, FLINCH_ROLE_LOWER_LEG_L, FLINCH_ROLE_LOWER_LEG_R};
    int32_t vertices = 0;
    for (int32_t i = 0; i < COUNT_OF(names); i++) {
        int32_t region = flinch_rig_find_region(rig, names[i]);
        assert_int_equal(flinch_region_set_joint_region(rig->regions, person.roles[parts[i]]), region);
        const flinch_region_def *def = &rig->profile.regions[region];
        const flinch_region_info *info = flinch_region_set_info(rig->regions, region);
        float heights[2], effect;
        check_ok(flinch_dent_cross_section(&def->dent, NULL, max_f(info->radius, def->focal_radius), heights,
                                           2, &effect));
        check_above(-heights[0], 0.018f);
        check_below(effect * def->dent.normal_depth, 2 * role_body(rig, parts[i])->radius);
        vertices += info->vertex_count;
    }
    assert_int_equal(vertices, flinch_mesh_data(person.mesh)->vertex_count);
    figure_free(&person);
}

/* Trees of any shape, down to one joint and up to the most, with joints that share places. */
TEST(any_skeleton_gets_a_sound_rig) {
    static char text[FLINCH_MAX_JOINTS][8];
    static const char *names[FLINCH_MAX_JOINTS];
    static int32_t parents[FLINCH_MAX_JOINTS];
    static flinch_transform rest[FLINCH_MAX_JOINTS];
    uint64_t seed = 6;
    for (int32_t round = 0; round < 300; round++) {
        flinch_skeleton_def skeleton = flinch_default_skeleton_def();
        skeleton.joint_count = round < 3 ? FLINCH_MAX_JOINTS : 1 + random_below(&seed, 60);
        for (int32_t j = 0; j < skeleton.joint_count; j++) {
            (void)snprintf(text[j], sizeof text[j], "j%d", (int)(j % 10000));
            names[j] = text[j];
            parents[j] = round % 3 == 0   ? j - 1
                         : round % 3 == 1 ? random_below(&seed, j + 1) - 1
                                          : min_i(j - 1, 0);
            rest[j] = transform_identity();
            rest[j].translation = v3_scale(random_direction(&seed), random_below(&seed, 5) ? 0.3f : 0);
        }
        skeleton.names = names;
        skeleton.parents = parents;
        skeleton.rest = rest;
        figure tree = {0};
        check_ok(flinch_skeleton_create(&skeleton, &tree.skeleton, NULL));
        tree.model.skeleton = tree.skeleton;
        if (figure_rig(&tree, NULL)->info.body_count)
            check_sound(tree.rig);
        figure_free(&tree);
    }
}

/* Capsules this thick are what a cartoon's mesh gives. */
static float mass_with_radius(figure *made, float radius, float body_mass) {
    flinch_body_def bodies[FLINCH_MAX_BODIES];
    flinch_profile profile = flinch_default_profile();
    const flinch_rig *rig = figure_rig(made, NULL);
    for (; profile.body_count < rig->info.body_count; profile.body_count++) {
        int32_t b = profile.body_count;
        bodies[b] = rig->profile.bodies[b];
        bodies[b].radius = radius;
        bodies[b].has_mass = body_mass > 0;
        bodies[b].mass = body_mass;
    }
    profile.bodies = bodies;
    return figure_rig(made, &profile)->info.mass;
}

TEST(a_stout_or_spindly_mesh_weighs_what_its_height_does) {
    figure made;
    figure_make(&made, (figure_def){0});
    /* The capsules' axes span about 1.65 m, and each end adds a radius. */
    check_near(mass_with_radius(&made, 0.3f, 0) / (90 * powf(2.25f / 1.8f, 3)), 1, 0.1);
    check_near(mass_with_radius(&made, 0.01f, 0) / (60 * powf(1.67f / 1.8f, 3)), 1, 0.1);
    check_near(mass_with_radius(&made, 0.3f, 50), 16 * 50, 0);
    figure_free(&made);
    figure_make(&made, (figure_def){.horse = true});
    check_below(mass_with_radius(&made, 2, 0), 60 * powf(7, 3));
    figure_free(&made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_person_gets_the_same_bodies_whatever_the_axes_scale_and_facing),
        cmocka_unit_test(a_person_weighs_what_people_do_with_or_without_a_mesh),
        cmocka_unit_test(capsules_match_the_skin_whatever_it_wears),
        cmocka_unit_test(limits_are_anatomical_from_a_t_pose_or_an_a_pose),
        cmocka_unit_test(hinges_and_ranges_follow_the_models_own_clips),
        cmocka_unit_test(the_body_tree_is_anatomical_and_helpers_have_no_body),
        cmocka_unit_test(a_quadruped_gets_cones_on_every_leg_and_a_region_for_each_chain),
        cmocka_unit_test(regions_cover_the_skin_once_with_dents_that_show_and_spare_the_far_side),
        cmocka_unit_test(any_skeleton_gets_a_sound_rig),
        cmocka_unit_test(a_stout_or_spindly_mesh_weighs_what_its_height_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
