/* What montages do to a pose, and their root motion. */
#include "montage_stage.h"

enum {
    ARMATURE,
    HIPS,
    ARM,
    FOOT,
    JOINTS
};
#define KEYS 61

/* Z up and in centimetres. Over 2 s the hips, and a foot that does not hang from them, walk a quarter circle
 * of radius 1 m, while the arm turns through 2 radians. */
typedef struct walker {
    flinch_skeleton *skeleton;
    flinch_clip *clip;
    flinch_pose *poses[3];
} walker;

static int make_walker(void **state) {
    static walker made;
    flinch_transform rest[JOINTS];
    for (int joint = 0; joint < JOINTS; joint++)
        rest[joint] = transform_identity();
    rest[HIPS].translation = v3(0, 0, 100);
    rest[ARM].translation = rest[FOOT].translation = v3(20, 0, 0);
    flinch_skeleton_def bones = flinch_default_skeleton_def();
    bones.joint_count = JOINTS;
    bones.names = (const char *const[]){"armature", "hips", "arm", "foot"};
    bones.parents = (const int32_t[]){FLINCH_NONE, ARMATURE, HIPS, ARMATURE};
    bones.rest = rest;
    bones.up = FLINCH_UP_Z;
    bones.units_per_meter = 100;
    check_ok(flinch_skeleton_create(&bones, &made.skeleton, NULL));
    float times[KEYS];
    vec3 hips[KEYS], foot[KEYS];
    quat turn[KEYS], arm[KEYS];
    for (int key = 0; key < KEYS; key++) {
        times[key] = (float)key / 30;
        turn[key] = quat_about(v3(0, 0, 1), times[key] * PI_F / 4);
        arm[key] = quat_about(v3(1, 0, 0), times[key]);
        hips[key] = v3_add(v3(100, 0, 100), quat_rotate(turn[key], v3(-100, 0, 0)));
        foot[key] = v3_add(v3(100, 0, 0), quat_rotate(turn[key], v3(-80, 0, 0)));
    }
    flinch_clip_def clip = flinch_default_clip_def(made.skeleton);
    clip.name = "clip";
    SET_ARRAY(clip, tracks, track_count, flinch_track,
              {HIPS, FLINCH_CHANNEL_TRANSLATION, 0, KEYS, times, &hips->x},
              {HIPS, FLINCH_CHANNEL_ROTATION, 0, KEYS, times, &turn->x},
              {ARM, FLINCH_CHANNEL_ROTATION, 0, KEYS, times, &arm->x},
              {FOOT, FLINCH_CHANNEL_TRANSLATION, 0, KEYS, times, &foot->x});
    check_ok(flinch_clip_create(&clip, &made.clip, NULL));
    for (int i = 0; i < 3; i++)
        made.poses[i] = flinch_pose_init(made.skeleton, malloc(flinch_pose_size(made.skeleton)));
    *state = &made;
    return 0;
}

static int free_walker(void **state) {
    walker *made = *state;
    for (int i = 0; i < 3; i++)
        free(made->poses[i]);
    flinch_clip_destroy(made->clip);
    flinch_skeleton_destroy(made->skeleton);
    return 0;
}

static flinch_montage_set_def posed_set(walker *who, const flinch_montage_def *montages, int32_t count) {
    static const flinch_mask_def half_arm = {"arm", 0.5f};
    static const flinch_slot_def slots[] = {{"half", NULL, &half_arm, 1}, {"added", "added", NULL, 0, true}};
    flinch_montage_set_def def = timeline_set(montages, count);
    def.skeleton = who->skeleton;
    def.clips = (const flinch_clip *const *)&who->clip;
    def.slots = slots;
    def.slot_count = COUNT_OF(slots);
    return def;
}

static const flinch_pose *show(const walker *who, const stage *on) {
    flinch_pose_init(who->skeleton, who->poses[0]);
    check_ok(flinch_player_apply(on->set, on->player, who->poses[0], who->poses[1], who->poses[2]));
    return who->poses[0];
}

static float arm_angle(const walker *who, const stage *on) {
    return quat_log(flinch_pose_joint(show(who, on), ARM).rotation).x;
}

static void give_command(stage *on, int command) {
    flinch_instance id = flinch_player_find(on->set, on->player, FLINCH_NONE);
    if (command < 2)
        stage_play(on, 0, command ? -1 : 1);
    else if (command == 2)
        flinch_player_stop_all(&on->playback, 0.3 - flinch_player_time(on->player) / 10);
    else if (command == 3)
        flinch_player_jump(&on->playback, id, "b", FLINCH_DEFAULT_BLEND);
    else if (command == 4)
        flinch_player_set_position(&on->playback, id, 0.3, FLINCH_SEEK_SILENT, FLINCH_DEFAULT_BLEND);
    else if (command == 5)
        flinch_player_set_rate(&on->playback, id, -0.1);
    else
        flinch_player_pause(&on->playback, id);
}

/* Gives two commands in a row, and then checks that the arm never moves faster than a blend can move it. */
static void check_no_jump(const walker *who, stage *on, double at, int first, int second) {
    stage_play(on, 0, 1);
    for (int i = 0; i < 2; i++) {
        stage_run(on, at + 0.07 * i, 1);
        float before = arm_angle(who, on);
        give_command(on, i ? second : first);
        check_near(arm_angle(who, on), before, 1e-5);
    }
    for (int frame = 0; frame < 100; frame++) {
        float before = arm_angle(who, on);
        check_ok(flinch_player_advance(&on->playback, 0.003));
        check_near(arm_angle(who, on), before, 0.12);
    }
}

TEST(no_command_in_any_phase_makes_the_pose_jump) {
    const char *const slots[] = {"default", "half", "added"};
    const double moments[] = {0.1, 0.9, 1.7, 1.85};
    for (int variant = 0; variant < 6; variant++)
        for (int order = 0; order < 7 * 7 * COUNT_OF(moments); order++) {
            flinch_montage_def def = plain_montage("m");
            SET_SECTIONS(def, {"a", 0}, {"b", 1.2});
            def.slot = slots[variant / 2];
            def.blend_in_curve = def.blend_out_curve =
                variant % 2 ? FLINCH_BLEND_INERTIAL : FLINCH_BLEND_SMOOTH;
            stage *on = stage_open(posed_set(*state, &def, 1));
            check_no_jump(*state, on, moments[order / 49], order % 7, order / 7 % 7);
            stage_close(on);
        }
}

TEST(masks_and_additive_slots_layer_and_a_crossfade_hides_the_base) {
    flinch_montage_def defs[] = {plain_montage("whole"), plain_montage("half"), plain_montage("added")};
    defs[1].slot = "half";
    defs[2].slot = "added";
    stage *on = stage_open(posed_set(*state, defs, 3));
    stage_play(on, 1, 1);
    stage_run(on, 1, 1);
    check_near(arm_angle(*state, on), 0.5, 1e-3);
    check_near(flinch_pose_joint(show(*state, on), HIPS).translation.y, 0, 1e-4);
    stage_play(on, 2, 1);
    stage_run(on, 1.4, 1);
    check_near(arm_angle(*state, on), 0.7 + 0.4, 1e-3);
    check_ok(flinch_player_stop_all(&on->playback, 0));
    stage_play(on, 0, 1);
    stage_run(on, 2.4, 1);
    stage_play(on, 0, 1);
    stage_run(on, 2.525, 1);
    check_near(arm_angle(*state, on), (1.125 + 0.125) / 2, 1e-3);
    stage_close(on);
}

TEST(an_inertial_blend_keeps_the_velocity_and_leads_a_crossfade) {
    flinch_montage_def def = plain_montage("m");
    def.blend_in_curve = FLINCH_BLEND_INERTIAL;
    def.blend_in = 0.8;
    stage *on = stage_open(posed_set(*state, &def, 1));
    stage_play(on, 0, 1);
    stage_run(on, 0.4, 1);
    check_near(arm_angle(*state, on), 0.4 - 0.5 * 0.2 * (1 - exp(-2)),
               2e-3); /* a crossfade would be at 0.2 */
    stage_run(on, 1, 1);
    stage_play(on, 0, -1);
    float before = arm_angle(*state, on);
    stage_run(on, 1.01, 1);
    check_near((arm_angle(*state, on) - before) / 0.01, 1, 0.1);
    stage_close(on);
}

/* Runs to `until`, and returns where the root has gone as (x, yaw in degrees, z). A step of 0 is random. */
static dvec3 walk(stage *on, double until, double step) {
    dvec3 root = {0, 0, 0};
    for (uint64_t seed = 7; flinch_player_time(on->player) < until;) {
        stage_run(
            on, fmin(until, flinch_player_time(on->player) + (step ? step : random_between(&seed, 0, 0.3f))),
            until);
        flinch_root_motion move = flinch_player_take_root_motion(on->set, on->player);
        root.x += cos(root.y) * move.translation.x + sin(root.y) * move.translation.z;
        root.z += cos(root.y) * move.translation.z - sin(root.y) * move.translation.x;
        root.y += move.yaw;
    }
    return dv3(root.x, root.y * 180 / acos(-1), root.z);
}

static void check_walk(dvec3 root, double x, double degrees, double z) {
    check_near(root.x, x, 1e-4);
    check_near(root.y, degrees, 0.01);
    check_near(root.z, z, 1e-4);
}

TEST(root_motion_sums_alike_at_any_step) {
    flinch_montage_def defs[] = {plain_montage("once"), plain_montage("twice"), plain_montage("loop")};
    SET_SEGMENTS(defs[1], {"clip", 0, 1, 2, 2}, {"clip", 0, -1, 1, 1});
    SET_SECTIONS(defs[2], {"loop", 0, "loop"});
    defs[0].root_motion = defs[1].root_motion = defs[2].root_motion = true;
    const double steps[] = {7, 1, 0.1, 1.0 / 60, 0.001, 0};
    for (int i = 0; i < COUNT_OF(steps); i++) {
        stage *on = stage_open(posed_set(*state, defs, 3));
        stage_play(on, 0, 1);
        check_walk(walk(on, 3, steps[i]), 1, 90, 1);
        stage_play(on, 0, -2);
        check_walk(walk(on, 5, steps[i]), 1, -90, -1);
        stage_play(on, 1, 1);
        check_walk(walk(on, 9, steps[i]), 2, 180, 0);
        stage_play(on, 2, 1);
        check_walk(walk(on, 15, steps[i]), 1, 270, -1);
        check_ok(flinch_player_stop_all(&on->playback, 1));
        check_walk(walk(on, 17, steps[i]), 0, 0, 0);
        stage_close(on);
    }
}

TEST(skipped_laps_keep_their_root_motion_and_a_jump_adds_none) {
    flinch_montage_def def = plain_montage("loop");
    SET_SECTIONS(def, {"loop", 0, "loop"});
    def.root_motion = true;
    def.root_turns = false;
    stage *on = stage_open(posed_set(*state, &def, 1));
    flinch_instance id = stage_play(on, 0, 1);
    check_near(walk(on, 2e6, 2e6).z, 1e6, 100);
    check_ok(flinch_player_set_position(&on->playback, id, 1, FLINCH_SEEK_FIRING, 0));
    check_walk(walk(on, 2e6 + 1, 1), sqrt(0.5), 0, 1 - sqrt(0.5));
    stage_close(on);
}

TEST(root_motion_leaves_the_pose_in_place) {
    const walker *who = *state;
    flinch_montage_def def = plain_montage("m");
    def.root_motion = true;
    stage *on = stage_open(posed_set(*state, &def, 1));
    stage_play(on, 0, 1);
    stage_run(on, 1.31, 1);
    mat3x4 model[JOINTS];
    check_ok(flinch_pose_to_model(show(who, on), who->skeleton, model));
    const mat3x4 *rest = flinch_skeleton_rest_matrices(who->skeleton);
    for (int joint = 0; joint < JOINTS; joint++)
        check_below(v3_distance(mat_origin(&model[joint]), mat_origin(&rest[joint])), 2e-4);
    stage_close(on);
}

TEST(a_failed_allocation_leaks_nothing) {
    flinch_montage_def montage = plain_montage("m");
    SET_SECTIONS(montage, {"a", 0, "a"});
    SET_NOTIFIES(montage, {"n", 1, 0.5});
    montage.root_motion = true;
    flinch_montage_set_def def = posed_set(*state, &montage, 1);
    flinch_montage_set *set = NULL;
    for (int64_t at = 1; !set; at++) {
        counting_allocator counts = {.fail_at = at};
        def.allocator = counting(&counts);
        flinch_status status = flinch_montage_set_create(&def, &set, NULL);
        check_status(status, counts.calls < at ? FLINCH_OK : FLINCH_OUT_OF_MEMORY);
        flinch_montage_set_destroy(set);
        assert_int_equal(counts.live, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_command_in_any_phase_makes_the_pose_jump),
        cmocka_unit_test(masks_and_additive_slots_layer_and_a_crossfade_hides_the_base),
        cmocka_unit_test(an_inertial_blend_keeps_the_velocity_and_leads_a_crossfade),
        cmocka_unit_test(root_motion_sums_alike_at_any_step),
        cmocka_unit_test(skipped_laps_keep_their_root_motion_and_a_jump_adds_none),
        cmocka_unit_test(root_motion_leaves_the_pose_in_place),
        cmocka_unit_test(a_failed_allocation_leaks_nothing)};
    return cmocka_run_group_tests(tests, make_walker, free_walker);
}
