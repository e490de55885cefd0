/* Local poses out, the game's edit in, its IK, and planted feet. */
#include "stage.h"

#include "base/memory.h"

typedef struct local_pose {
    flinch_transform joints[STAGE_MAX_JOINTS];
    int32_t count;
} local_pose;

static local_pose animated_pose(const stage *on) {
    local_pose pose = {.count = flinch_skeleton_data(flinch_rig_data(on->rig)->skeleton)->joint_count};
    check_ok(flinch_character_get_animated_pose(on->world, on->actor, pose.joints, pose.count, 0));
    return pose;
}

static mat3x4 matrix_in(const stage *on, const local_pose *pose, int32_t joint) {
    const flinch_skeleton *skeleton = flinch_rig_data(on->rig)->skeleton;
    int32_t parent = flinch_skeleton_data(skeleton)->parents[joint];
    mat3x4 above = parent < 0 ? flinch_skeleton_base(skeleton) : matrix_in(on, pose, parent);
    mat3x4 own = mat_from_transform(&pose->joints[joint]);
    return mat_mul(&above, &own);
}

static vec3 place_in(const stage *on, const local_pose *pose, int32_t joint) {
    mat3x4 matrix = matrix_in(on, pose, joint);
    return mat_origin(&matrix);
}

static float gap_to_shown(const stage *on, const local_pose *pose) {
    const mat3x4 *shown = flinch_character_draw_data(on->world, on->actor).joints;
    float widest = 0;
    for (int32_t j = 0; j < pose->count; j++) {
        mat3x4 matrix = matrix_in(on, pose, j);
        widest = max_f(widest, v3_distance(mat_point(&matrix, v3(0.1f, 0.1f, 0)),
                                           mat_point(&shown[j], v3(0.1f, 0.1f, 0))));
    }
    return widest;
}

TEST(the_shown_pose_has_physics_in_it_and_the_animated_one_has_not) {
    stage *on = stage_open(NULL);
    flinch_play_def walk = flinch_default_clip_play_def(flinch_rig_find_clip(on->rig, "flinch_walk"));
    check_ok(flinch_character_play(on->world, on->actor, &walk, NULL));
    stage_run(on, 0.4);
    local_pose pose = animated_pose(on);
    check_below(gap_to_shown(on, &pose), 1e-5);
    go_limp(on, flinch_all_bodies(), 1);
    stage_run(on, 0.6);
    pose = animated_pose(on);
    check_above(gap_to_shown(on, &pose), 0.3);
    check_ok(flinch_character_get_shown_pose(on->world, on->actor, pose.joints, pose.count));
    check_below(gap_to_shown(on, &pose), 1e-5);
    stage_close(on);
}

static void reach_for(stage *on, dvec3 point, double seconds) {
    for (int32_t frame = 0; frame < (int32_t)(seconds / FRAME); frame++) {
        check_ok(flinch_world_begin_frame(on->world, FRAME));
        local_pose pose = animated_pose(on);
        flinch_ik_def ik = flinch_default_ik_def(on->rig, joint_of(on, FLINCH_ROLE_HAND_R));
        check_ok(flinch_character_to_model(on->world, on->actor, point, &ik.target));
        check_ok(flinch_ik_solve(&ik, pose.joints, pose.count, NULL));
        check_ok(flinch_character_set_animated_pose(on->world, on->actor, pose.joints, pose.count, 0));
        check_ok(flinch_world_animate_range(on->world, 0, flinch_world_range_size(on->world), 0));
        check_ok(flinch_world_step_physics(on->world));
        check_ok(flinch_world_after_physics(on->world));
    }
}

TEST(an_edit_shows_and_flinches_and_motors_go_on_top_of_it) {
    stage_def def = default_stage();
    def.character.position = dv3(5, 0, 2);
    def.character.heading = PI_F / 2;
    stage *on = stage_open(&def);
    vec3 point = v3(5.35f, 1.5f, 2.25f);
    reach_for(on, to_doubles(point), 0.1);
    check_below(v3_distance(place_of(on, FLINCH_ROLE_HAND_R), point), 1e-4);
    assert_int_equal(strike(on, FLINCH_ROLE_CHEST, v3(-1, 0, 0), 0.4f).tier, FLINCH_TIER_FLINCH);
    reach_for(on, to_doubles(point), 0.12);
    check_above(v3_distance(place_of(on, FLINCH_ROLE_HAND_R), point), 0.01);
    flinch_ragdoll_def arm = flinch_default_ragdoll_def();
    arm.bodies = flinch_bodies_below(joint_of(on, FLINCH_ROLE_UPPER_ARM_R), true);
    arm.drive.strength = 1;
    check_ok(flinch_ragdoll_start(on->world, on->actor, &arm));
    reach_for(on, to_doubles(point), 3);
    assert_true(info_of(on, on->actor).has_bodies);
    check_below(v3_distance(place_of(on, FLINCH_ROLE_HAND_R), point), 0.05);
    stage_run(on, 1); /* an edit lasts for its frame alone */
    check_above(v3_distance(place_of(on, FLINCH_ROLE_HAND_R), point), 0.4);
    stage_close(on);
}

TEST(an_edit_out_of_turn_or_out_of_shape_is_refused) {
    stage *on = stage_open(NULL);
    local_pose pose = animated_pose(on), bad = pose;
    bad.joints[3].translation.x = NAN;
    check_status(flinch_character_set_animated_pose(on->world, on->actor, pose.joints, pose.count, 0),
                 FLINCH_WRONG_STATE);
    check_ok(flinch_world_begin_frame(on->world, FRAME));
    check_status(flinch_character_set_animated_pose(on->world, on->actor, bad.joints, pose.count, 0),
                 FLINCH_NOT_FINITE);
    check_status(flinch_character_set_animated_pose(on->world, on->actor, pose.joints, 3, 0),
                 FLINCH_BAD_ARGUMENT);
    check_status(flinch_character_get_animated_pose(on->world, on->actor, pose.joints, pose.count, 1),
                 FLINCH_OUT_OF_RANGE);
    check_status(
        flinch_character_get_shown_pose(on->world, (flinch_character_id){0}, pose.joints, pose.count),
        FLINCH_STALE_ID);
    check_ok(flinch_world_animate_range(on->world, 0, 1, 0));
    check_status(flinch_character_set_animated_pose(on->world, on->actor, pose.joints, pose.count, 0),
                 FLINCH_WRONG_STATE);
    check_ok(flinch_world_after_physics(on->world));

    flinch_detail rare = flinch_default_detail();
    rare.pose_rate = 7;
    check_ok(flinch_character_set_detail(on->world, on->actor, &rare));
    reach_for(on, dv3(-0.25, 1.5, 0.35), 0.5); /* a frame that is skipped is no error */
    check_below(v3_distance(place_of(on, FLINCH_ROLE_HAND_R), v3(-0.25f, 1.5f, 0.35f)), 1e-4);
    stage_close(on);
}

TEST(ik_lands_on_any_target_in_reach_and_bends_toward_its_pole) {
    static const flinch_role ends[] = {FLINCH_ROLE_HAND_L, FLINCH_ROLE_HAND_R, FLINCH_ROLE_FOOT_L,
                                       FLINCH_ROLE_FOOT_R};
    stage *on = stage_open(NULL);
    uint64_t seed = 5;
    for (int32_t round = 0; round < 400; round++) {
        if (round == 200) /* whose limbs are straight */
            check_ok(flinch_character_set_clip(on->world, on->actor, FLINCH_NONE, 1, 0));
        local_pose pose = animated_pose(on);
        flinch_ik_def ik = flinch_default_ik_def(on->rig, joint_of(on, ends[round % 4]));
        vec3 root = place_in(on, &pose, ik.upper), middle = place_in(on, &pose, ik.lower);
        float length = v3_distance(root, middle) + v3_distance(middle, place_in(on, &pose, ik.end));
        float share = round % 7 ? random_between(&seed, 0.3f, 0.95f) : 1.5f;
        vec3 way = random_direction(&seed), side = v3_unit_or(v3_flatten(random_direction(&seed), way), way);
        mat3x4 before = matrix_in(on, &pose, ik.end);
        ik.hinge = round % 3 ? ik.hinge : v3(0, 0, 0);
        ik.target = v3_along(root, way, share * length);
        ik.pole = v3_add(root, side);
        ik.has_pole = round % 5;
        ik.has_rotation = round % 2;
        ik.rotation = ik.has_rotation ? random_rotation(&seed) : mat_rotation(&before);
        check_ok(flinch_ik_solve(&ik, pose.joints, pose.count, NULL));
        mat3x4 after = matrix_in(on, &pose, ik.end);
        check_below(v3_distance(mat_origin(&after), v3_along(root, way, min_f(share, 1) * length)),
                    share < 1 ? 1e-4 : 5e-3);
        check_above(fabsf(quat_dot(mat_rotation(&after), ik.rotation)), 0.99999);
        vec3 elbow = v3_flatten(v3_sub(place_in(on, &pose, ik.lower), root), way);
        if (ik.has_pole && share < 1)
            check_above(v3_dot(v3_unit_or(elbow, way), side), 0.95);
    }
    stage_close(on);
}

TEST(ik_bends_a_straight_knee_forward_and_refuses_what_is_no_limb) {
    stage_def def = default_stage();
    def.character.clip = FLINCH_NONE;
    stage *on = stage_open(&def);
    local_pose pose = animated_pose(on), half = pose;
    flinch_ik_def ik = flinch_default_ik_def(on->rig, joint_of(on, FLINCH_ROLE_FOOT_L));
    vec3 knee = place_in(on, &pose, ik.lower), ankle = place_in(on, &pose, ik.end);
    ik.target = v3_add(ankle, v3(0, 0.3f, 0));
    check_ok(flinch_ik_solve(&ik, pose.joints, pose.count, NULL));
    check_above(place_in(on, &pose, ik.lower).z - knee.z, 0.2);
    ik.weight = 0.5f;
    check_ok(flinch_ik_solve(&ik, half.joints, half.count, NULL));
    check_near(place_in(on, &half, ik.end).y - ankle.y, 0.12, 0.06);
    flinch_error error;
    ik.target.x = NAN;
    check_status(flinch_ik_solve(&ik, pose.joints, pose.count, &error), FLINCH_NOT_FINITE);
    ik.lower = joint_of(on, FLINCH_ROLE_HEAD);
    check_status(flinch_ik_solve(&ik, pose.joints, pose.count, &error), FLINCH_UNKNOWN_JOINT);
    check_mentions(error.message, "no limb");
    check_status(flinch_ik_solve(NULL, pose.joints, pose.count, &error), FLINCH_BAD_ARGUMENT);
    stage_close(on);
}

static stage *open_planted(bool planted, const char *clip) {
    stage_def def = default_stage();
    def.character.clip = flinch_rig_find_clip(plain_rig(), clip);
    stage *on = stage_open(&def);
    flinch_detail detail = flinch_default_detail();
    detail.plant_feet = planted;
    check_ok(flinch_character_set_detail(on->world, on->actor, &detail));
    return on;
}

static quat turn_of_left_foot(const stage *on) {
    return mat_rotation(
        &flinch_character_draw_data(on->world, on->actor).joints[joint_of(on, FLINCH_ROLE_FOOT_L)]);
}

/* How far the left ankle moves while its foot is flat on the ground, as the root goes slower than the walk.
 */
static float slide_of(bool planted) {
    stage *on = open_planted(planted, "flinch_walk");
    float slide = 0,
          flat = mat_origin(&flinch_skeleton_rest_matrices(
                                flinch_rig_data(on->rig)->skeleton)[joint_of(on, FLINCH_ROLE_FOOT_L)])
                     .y;
    for (int32_t frame = 0; frame < 240; frame++) {
        vec3 was = place_of(on, FLINCH_ROLE_FOOT_L);
        quat was_turned = turn_of_left_foot(on);
        drive_root(on, v3(0, 0, 0.9f), FRAME);
        stage_step(on, FRAME);
        vec3 is = place_of(on, FLINCH_ROLE_FOOT_L);
        bool rolls =
            v3_length(quat_log(quat_mul(turn_of_left_foot(on), quat_inverse(was_turned)))) > radians(0.2f);
        slide += frame > 30 && !rolls && max_f(was.y, is.y) < flat + 0.003f ? v3_distance(was, is) : 0;
    }
    stage_close(on);
    return slide;
}

TEST(planted_feet_do_not_slide_under_a_walk) {
    float loose = slide_of(false), planted = slide_of(true);
    print_message("A foot slides %.3f m, and planted %.3f m\n", (double)loose, (double)planted);
    check_above(loose, 0.2);
    check_below(planted, 0.02);
}

TEST(planted_feet_rest_on_a_step_and_let_go_when_told) {
    stage *on = open_planted(true, "flinch_idle");
    vec3 left = place_of(on, FLINCH_ROLE_FOOT_L), right = place_of(on, FLINCH_ROLE_FOOT_R);
    stage_add_box(on, v3(0.53f, 0.075f, 0), v3(1, 0.15f, 1));
    stage_run(on, 1);
    check_near(place_of(on, FLINCH_ROLE_FOOT_L).y, left.y + 0.15f, 0.01);
    check_near(place_of(on, FLINCH_ROLE_FOOT_R).y, right.y, 0.01);
    check_ok(flinch_character_set_detail(on->world, on->actor, NULL));
    stage_run(on, 1.5);
    check_below(v3_distance(place_of(on, FLINCH_ROLE_FOOT_L), left), 0.005);
    stage_close(on);
}

TEST(one_that_plants_its_feet_still_staggers_falls_and_stands) {
    stage *on = open_planted(true, "flinch_idle");
    stage_run(on, 0.5);
    const float speeds[] = {1.2f, 3};
    for (int32_t i = 0; i < COUNT_OF(speeds); i++) {
        assert_int_equal(strike(on, FLINCH_ROLE_CHEST, BACKWARD, speeds[i]).tier, FLINCH_TIER_STAGGER + i);
        for (int32_t frame = 0; frame < 720; frame++) {
            figure_points was = points_of(on, on->actor);
            stage_step(on, FRAME);
            figure_points is = points_of(on, on->actor);
            check_below(widest_gap(&was, &is), 0.25);
        }
        check_standing(on, on->actor);
    }
    stage_close(on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shown_pose_has_physics_in_it_and_the_animated_one_has_not),
        cmocka_unit_test(an_edit_shows_and_flinches_and_motors_go_on_top_of_it),
        cmocka_unit_test(an_edit_out_of_turn_or_out_of_shape_is_refused),
        cmocka_unit_test(ik_lands_on_any_target_in_reach_and_bends_toward_its_pole),
        cmocka_unit_test(ik_bends_a_straight_knee_forward_and_refuses_what_is_no_limb),
        cmocka_unit_test(planted_feet_do_not_slide_under_a_walk),
        cmocka_unit_test(planted_feet_rest_on_a_step_and_let_go_when_told),
        cmocka_unit_test(one_that_plants_its_feet_still_staggers_falls_and_stands)};
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
