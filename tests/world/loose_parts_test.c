/* Tails, ears, capes and hair swing, and stay out of the floor and the body. */
#include "bearing.h"
#include "core/figures.h"
#include "flinch/snapshot.h"
#include "ragdoll/pose_intent.h"

static stage *open_figure(figure *made, float sway) {
    flinch_profile profile = flinch_default_profile();
    profile.tuning.sway = sway;
    stage_def def = default_stage();
    def.profile = &profile;
    def.model = &made->model;
    stage *on = stage_open(&def);
    check_ok(flinch_character_reset(on->world, on->actor, &(flinch_root){0}));
    return on;
}

/* How far the joint is from where it would be if it were rigid on `carrier`. */
static vec3 stray_of(const stage *on, int32_t joint, int32_t carrier) {
    const mat3x4 *rest = flinch_skeleton_rest_matrices(on->rig->info.skeleton);
    const mat3x4 *joints = flinch_character_draw_data(on->world, on->actor).joints;
    mat3x4 to_carrier = mat_inverse(&rest[carrier]);
    return v3_sub(mat_origin(&joints[joint]),
                  mat_point(&joints[carrier], mat_point(&to_carrier, mat_origin(&rest[joint]))));
}

static vec3 cape_stray(const stage *on) {
    return stray_of(on, flinch_rig_find_joint(on->rig, "cape_3"), joint_of(on, FLINCH_ROLE_CHEST));
}

static void run_forward(stage *on, double seconds) {
    for (long frames = lround(seconds / FRAME); frames > 0; frames--) {
        drive_root(on, v3(0, 0, 3), FRAME);
        stage_step(on, FRAME);
    }
}

TEST(a_cape_trails_a_runner_and_comes_back_to_the_animation) {
    figure made;
    figure_make(&made, (figure_def){.cloaked = true, .axes_seed = 4});
    for (int swings = 0; swings < 2; swings++) {
        stage *on = open_figure(&made, (float)swings);
        assert_int_equal(on->rig->spring_count, swings ? 7 : 0);
        stage_run(on, 1);
        check_below(v3_length(cape_stray(on)), 1e-5f);
        run_forward(on, 2);
        check_near(cape_stray(on).z, swings ? -0.3 : 0, swings ? 0.2 : 1e-5);
        drive_root(on, v3(0, 0, 0), FRAME);
        for (int frame = 0; frame < 120; frame++) { /* it swings on, but not through the legs */
            stage_step(on, FRAME);
            check_below(cape_stray(on).z, 0.16f);
        }
        check_below(v3_length(cape_stray(on)), 1e-5f);
        stage_close(on);
    }
    figure_free(&made);
}

TEST(a_teleport_swings_nothing_and_rollback_is_exact) {
    figure made;
    figure_make(&made, (figure_def){.cloaked = true});
    stage *on = open_figure(&made, 1);
    stage_step(on, FRAME);
    check_ok(flinch_character_set_root(on->world, on->actor,
                                       &(flinch_root){.position = {50, 0, 0}, .heading = 2}));
    stage_run(on, 0.1);
    check_below(v3_length(cape_stray(on)), 1e-5f);
    run_forward(on, 0.2);
    static unsigned char bytes[1 << 18];
    size_t size;
    check_ok(flinch_world_save(on->world, bytes, sizeof bytes, &size));
    run_forward(on, 0.2);
    vec3 first = cape_stray(on);
    check_ok(flinch_world_restore(on->world, bytes, size));
    run_forward(on, 0.2);
    vec3 again = cape_stray(on);
    assert_memory_equal(&first, &again, sizeof first);
    stage_close(on);
    figure_free(&made);
}

TEST(a_tail_swings_after_a_blow) {
    figure made;
    figure_make(&made, (figure_def){.beast = BEAST_DOG});
    stage *rigid = open_figure(&made, 0), *loose = open_figure(&made, 1);
    float most = 0, last = 0;
    shove(rigid, v3(1, 0, 0));
    shove(loose, v3(1, 0, 0));
    for (int frame = 0; frame < 300; frame++) {
        stage_step(rigid, FRAME);
        stage_step(loose, FRAME);
        figure_points a = points_of(rigid, rigid->actor), b = points_of(loose, loose->actor);
        most = max_f(most, last = widest_gap(&a, &b));
    }
    check_near(most, 0.15, 0.13);
    check_below(last, 1e-5f);
    stage_close(rigid);
    stage_close(loose);
    figure_free(&made);
}

TEST(a_cape_stays_out_of_the_floor_and_bears_nothing) {
    figure made;
    figure_make(&made, (figure_def){.cloaked = true, .axes_seed = 4});
    stage *on = open_figure(&made, 1);
    bearing worst = {0};
    for (int i = 0; i < 4; i++) {
        check_ok(flinch_character_reset(on->world, on->actor, &(flinch_root){0}));
        strike(on, FLINCH_ROLE_CHEST, quat_rotate(quat_about(MODEL_UP, (float)i * PI_F / 2), BACKWARD), 3);
        bearing_watch(on, 0, &worst);
    }
    check_below(worst.sink, 0.015f);
    check_below(worst.gap, 0.02f);
    stage_close(on);
    figure_free(&made);
}

TEST(a_models_own_springs_are_used_alone_and_always) {
    figure made;
    figure_make(&made, (figure_def){.cloaked = true});
    int32_t hair = flinch_skeleton_find(made.skeleton, "hair_1");
    flinch_spring_def spring = {.joint = hair, .stiffness = 1, .drag = 0.4f, .gravity = {1, 0, 0}};
    made.model.springs = &spring;
    made.model.spring_count = 1;
    stage *on = open_figure(&made, 1);
    assert_int_equal(on->rig->spring_count, 1);
    stage_run(on, 3);
    /* Two equal pulls at right angles hold it half way, which is 0.149 m times the sine of 45 degrees out. */
    check_near(stray_of(on, hair + 2, joint_of(on, FLINCH_ROLE_HEAD)).x, 0.105, 0.01);
    stage_close(on);
    flinch_error error;
    spring.drag = 2;
    check_status(figure_try_rig(&made, NULL, &error), FLINCH_OUT_OF_RANGE);
    check_mentions(error.message, "hair_1");
    spring.joint = 999;
    check_status(figure_try_rig(&made, NULL, &error), FLINCH_UNKNOWN_JOINT);
    figure_free(&made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cape_trails_a_runner_and_comes_back_to_the_animation),
        cmocka_unit_test(a_teleport_swings_nothing_and_rollback_is_exact),
        cmocka_unit_test(a_tail_swings_after_a_blow),
        cmocka_unit_test(a_cape_stays_out_of_the_floor_and_bears_nothing),
        cmocka_unit_test(a_models_own_springs_are_used_alone_and_always),
    };
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
