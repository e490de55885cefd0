#include "actor.h"

#include "flinch/pose.h"
#include "flinch/rig.h"
#include "flinch/skin.h"
#include "mannequin/mannequin.h"

#define ACTORS 40
#define STEP (1.0f / 60)

static actor actors[ACTORS];

typedef void clip_check(actor *a, int32_t clip, const motion_info *info);

static void check_each_clip(clip_check *checker) {
    for (int32_t i = 0; i < ACTORS; i++)
        for (int32_t clip = 0; clip < MOTION_COUNT; clip++)
            checker(&actors[i], clip, flinch_motion_info(clip));
}

/* Fails unless a length is below a fraction of the actor's height. */
static void check_small(const actor *a, const motion_info *info, float time, const char *what, int32_t joint,
                        float length, float bound) {
    check(length < bound * a->height, "actor %d, %s at %.3f s: joint %d %s by %.4f of the height",
          (int)(a - actors), info->name, time, (int)joint, what, length / a->height);
}

static bool is_get_up(const motion_info *info) {
    return info->kind == MOTION_GET_UP || info->kind == MOTION_QUICK_GET_UP;
}

static bool travels_in_place(const motion_info *info) {
    return info->kind == MOTION_WALK || info->kind == MOTION_CRAWL;
}

static int32_t frames_of(const motion_info *info) {
    return (int32_t)(info->duration / STEP + 0.5f) + 1;
}

static int32_t joints_of(const actor *a) {
    return flinch_skeleton_data(a->skeleton)->joint_count;
}

static vec3 role_at(const actor *a, int32_t role) {
    return actor_joint(a, a->roles[role]);
}

static void stays_above_ground_and_smooth(actor *a, int32_t clip, const motion_info *info) {
    vec3 was[ACTOR_JOINTS] = {0};
    float moved[ACTOR_JOINTS] = {0};
    for (int32_t frame = 0; frame < frames_of(info); frame++) {
        float time = (float)frame * STEP;
        actor_pose(a, clip, time);
        for (int32_t joint = 0; joint < joints_of(a); joint++) {
            vec3 at = actor_joint(a, joint);
            float move = frame ? v3_distance(at, was[joint]) : 0;
            check_small(a, info, time, "sinks", joint, -at.y, 0.005f);
            if (frame > 1 || !travels_in_place(info))
                check_small(a, info, time, "pops", joint, move - moved[joint], 0.02f);
            was[joint] = at;
            moved[joint] = move;
        }
    }
}

/* The lower bone swings from the upper one's line toward the back for a knee, and the front for an elbow. */
static void bends_the_right_way(actor *a, int32_t clip, const motion_info *info) {
    for (int32_t frame = 0; frame < frames_of(info); frame += 2) {
        float time = (float)frame * STEP;
        actor_pose(a, clip, time);
        for (int32_t role = FLINCH_ROLE_UPPER_ARM_L; role < FLINCH_ROLE_COUNT; role += 3) {
            if (a->roles[role + 2] == FLINCH_NONE)
                continue;
            vec3 fold =
                actor_direction(a, a->roles[role], v3(0, 0, role < FLINCH_ROLE_UPPER_LEG_L ? 1.0f : -1.0f));
            vec3 upper = v3_unit_or(v3_sub(role_at(a, role + 1), role_at(a, role)), fold);
            vec3 lower = v3_sub(role_at(a, role + 2), role_at(a, role + 1));
            check_small(a, info, time, "bends backwards", a->roles[role + 1], -v3_dot(lower, fold), 0);
            check_small(a, info, time, "bends sideways", a->roles[role + 1],
                        fabsf(v3_dot(lower, v3_cross(upper, fold))), 0.01f);
        }
    }
}

static void starts_and_ends_in_the_stance(actor *a, int32_t clip, const motion_info *info) {
    actor stance = *a;
    actor_pose(&stance, travels_in_place(info) ? clip : 0, 0);
    for (int32_t end = is_get_up(info); end < 2; end++) {
        float time = (float)end * info->duration;
        actor_pose(a, clip, time);
        vec3 travel = v3_sub(role_at(a, FLINCH_ROLE_PELVIS), role_at(&stance, FLINCH_ROLE_PELVIS));
        bool travels = end && (info->kind == MOTION_STAGGER || is_get_up(info));
        travel = travels ? v3(travel.x, 0, travel.z) : v3(0, 0, 0);
        for (int32_t joint = 1; joint < joints_of(a); joint++)
            check_small(a, info, time, "is off", joint,
                        v3_distance(actor_joint(a, joint), v3_add(actor_joint(&stance, joint), travel)),
                        0.002f);
    }
}

/* While the ball of a foot is on the floor it stays where it came down; in the walk the floor itself moves.
 */
static void keeps_its_footing(actor *a, int32_t clip, const motion_info *info) {
    for (int32_t side = 0; side < 2 && a->toes[side] != FLINCH_NONE && info->kind != MOTION_CRAWL; side++) {
        vec3 landed = {0};
        int32_t frames_down = 0, most_down = 0;
        for (int32_t frame = 0; frame < frames_of(info); frame++) {
            float time = (float)frame * STEP;
            actor_pose(a, clip, time);
            vec3 ball = v3_add(actor_joint(a, a->toes[side]), v3(0, 0, info->speed * a->leg * time));
            bool lying = is_get_up(info) && time < 0.5f * info->duration;
            frames_down = !lying && ball.y < 0.001f * a->height ? frames_down + 1 : 0;
            most_down = max_i(most_down, frames_down);
            landed = frames_down <= 1 ? ball : landed;
            check_small(a, info, time, "slides", a->toes[side], v3_distance(ball, landed), 0.01f);
        }
        check_above(most_down, 15);
    }
}

static void staggers_away_from_the_blow(actor *a, int32_t clip, const motion_info *info) {
    static const vec3 away[] = {{0, 0, 0}, {0, 0, -1}, {0, 0, 1}, {-1, 0, 0}, {1, 0, 0}};
    if (info->kind != MOTION_STAGGER)
        return;
    actor_pose(a, clip, 0);
    vec3 start = role_at(a, FLINCH_ROLE_PELVIS);
    actor_pose(a, clip, info->duration);
    vec3 travel = v3_scale(v3_sub(role_at(a, FLINCH_ROLE_PELVIS), start), 1 / a->leg);
    check_near(v3_dot(travel, away[info->side]), 0.88, 0.1);
    check_below(v3_length(v3_flatten(travel, away[info->side])), 0.01);
}

static void flinches_visibly(actor *a, int32_t clip, const motion_info *info) {
    if (info->kind != MOTION_FLINCH)
        return;
    actor_pose(a, clip, 0);
    vec3 head = role_at(a, FLINCH_ROLE_HEAD), pelvis = role_at(a, FLINCH_ROLE_PELVIS);
    actor_pose(a, clip, 0.12f);
    check_above(v3_distance(role_at(a, FLINCH_ROLE_HEAD), head) +
                    v3_distance(role_at(a, FLINCH_ROLE_PELVIS), pelvis),
                0.03f * a->height);
}

/* It starts flat and the right way up, and the left hand then stays on one spot of the floor while the head
 * rises. */
static void gets_up_on_a_hand(actor *a, int32_t clip, const motion_info *info) {
    if (info->kind != MOTION_GET_UP)
        return;
    actor_pose(a, clip, 0);
    float facing = actor_direction(a, a->roles[FLINCH_ROLE_PELVIS], v3(0, 0, 1)).y;
    check_above(info->facing == FLINCH_FACING_UP ? facing : -facing, 0.95);
    check_small(a, info, 0, "is raised", a->roles[FLINCH_ROLE_HEAD], role_at(a, FLINCH_ROLE_HEAD).y, 0.12f);
    if (a->roles[FLINCH_ROLE_HAND_L] == FLINCH_NONE)
        return;
    float from = info->facing == FLINCH_FACING_UP ? 0.9f : 0.5f;
    actor_pose(a, clip, from);
    vec3 spot = role_at(a, FLINCH_ROLE_HAND_L);
    check_small(a, info, from, "floats", a->roles[FLINCH_ROLE_HAND_L], spot.y, 0.025f);
    for (int32_t frame = 0; frame < 30; frame++) {
        float time = from + (float)frame * STEP;
        actor_pose(a, clip, time);
        check_small(a, info, time, "slides", a->roles[FLINCH_ROLE_HAND_L],
                    v3_distance(role_at(a, FLINCH_ROLE_HAND_L), spot), 0.01f);
    }
}

TEST(nothing_sinks_or_pops) {
    check_each_clip(stays_above_ground_and_smooth);
}

TEST(knees_and_elbows_are_hinges) {
    check_each_clip(bends_the_right_way);
}

TEST(loops_close_and_reactions_return_to_the_stance) {
    check_each_clip(starts_and_ends_in_the_stance);
}

TEST(planted_feet_do_not_slide) {
    check_each_clip(keeps_its_footing);
}

TEST(reactions_answer_their_blows) {
    check_each_clip(staggers_away_from_the_blow);
    check_each_clip(flinches_visibly);
}

TEST(a_planted_hand_carries_each_get_up) {
    check_each_clip(gets_up_on_a_hand);
}

TEST(a_skeletons_conventions_do_not_show) {
    for (int32_t i = 0; i < ACTORS; i++) {
        actor twin, *a = &actors[i];
        actor_create(&twin, (uint64_t)i, (uint64_t)i + 77777);
        for (int32_t clip = 0; clip < MOTION_COUNT; clip++) {
            const motion_info *info = flinch_motion_info(clip);
            actor_pose(a, clip, info->duration / 2);
            actor_pose(&twin, clip, info->duration / 2);
            for (int32_t joint = 0; joint < joints_of(a); joint++)
                check_small(a, info, info->duration / 2, "differs", joint,
                            v3_distance(actor_joint(a, joint), actor_joint(&twin, joint)), 0.003f);
        }
        actor_destroy(&twin);
    }
}

static float lowest_skin(const flinch_model *model, const flinch_clip *clip, float time, float *positions) {
    mat3x4 joints[65], skinning[65];
    flinch_pose *pose = flinch_pose_init(model->skeleton, malloc(flinch_pose_size(model->skeleton)));
    check_ok(flinch_pose_sample(pose, clip, time));
    check_ok(flinch_pose_to_model(pose, model->skeleton, joints));
    free(pose);
    flinch_mesh_matrices(model->mesh, joints, skinning);
    flinch_skin_def skin = flinch_default_skin_def(model->mesh);
    skin.skinning = skinning;
    skin.positions = positions;
    check_ok(flinch_skin(&skin));
    float lowest = INFINITY;
    for (int32_t vertex = 0; vertex < flinch_mesh_data(model->mesh)->vertex_count; vertex++)
        lowest = min_f(lowest, positions[3 * vertex + 1]);
    return lowest;
}

TEST(the_mannequins_skin_rests_on_the_floor) {
    flinch_model *model;
    flinch_rig *rig;
    check_ok(flinch_mannequin_create(FLINCH_MANNEQUIN_COARSE, &model, NULL));
    flinch_rig_def def = flinch_default_rig_def(model);
    check_ok(flinch_rig_create(&def, &rig, NULL));
    float *positions = calloc((size_t)flinch_mesh_data(model->mesh)->vertex_count, 3 * sizeof *positions);
    for (int32_t i = 0; i < MOTION_COUNT; i++) {
        const motion_info *info = flinch_motion_info(i);
        const flinch_clip *clip = flinch_rig_data(rig)->clips[flinch_rig_find_clip(rig, info->name)];
        check_near(flinch_clip_duration(clip), info->duration, 1e-5);
        for (int32_t frame = 0; frame < frames_of(info); frame++) {
            float lowest = lowest_skin(model, clip, (float)frame * STEP, positions);
            check(fabsf(lowest) < 0.015f, "%s, frame %d: the skin is at %g", info->name, (int)frame, lowest);
        }
    }
    free(positions);
    check_ok(flinch_rig_destroy(rig));
    flinch_mannequin_destroy(model);
}

TEST(running_out_of_memory_leaves_nothing) {
    flinch_status status = FLINCH_OUT_OF_MEMORY;
    for (int64_t fail_at = 1; status != FLINCH_OK; fail_at += 1 + fail_at / 8) {
        counting_allocator counts = {.fail_at = fail_at};
        motion_def def = actor_motion_def(&actors[0]);
        def.allocator = counting(&counts);
        flinch_clip *clips[MOTION_COUNT];
        status = flinch_motion_create_clips(&def, clips, NULL);
        check_status(status, counts.calls < fail_at ? FLINCH_OK : FLINCH_OUT_OF_MEMORY);
        for (int32_t i = 0; i < MOTION_COUNT && status == FLINCH_OK; i++)
            flinch_clip_destroy(clips[i]);
        assert_int_equal(counts.live, 0);
    }
}

TEST(skipped_clips_are_not_made) {
    motion_def def = actor_motion_def(&actors[0]);
    def.skipped = 0xa0005;
    flinch_clip *clips[MOTION_COUNT];
    check_ok(flinch_motion_create_clips(&def, clips, NULL));
    for (int32_t i = 0; i < MOTION_COUNT; i++) {
        assert_int_equal(clips[i] == NULL, def.skipped >> i & 1);
        flinch_clip_destroy(clips[i]);
    }
}

/* A profile can give roles to any joints at all. */
TEST(senseless_roles_still_give_clips) {
    uint64_t seed = 5;
    for (int32_t i = 0; i < ACTORS; i++) {
        actor muddled = actors[i];
        for (int32_t role = 0; role < FLINCH_ROLE_COUNT; role++)
            muddled.roles[role] = random_below(&seed, joints_of(&muddled));
        motion_def def = actor_motion_def(&muddled);
        flinch_error error = {0};
        check(flinch_motion_create_clips(&def, muddled.clips, &error) == FLINCH_OK, "actor %d: %s", (int)i,
              error.message);
        for (int32_t clip = 0; clip < MOTION_COUNT; clip++)
            flinch_clip_destroy(muddled.clips[clip]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(nothing_sinks_or_pops),
                                       cmocka_unit_test(knees_and_elbows_are_hinges),
                                       cmocka_unit_test(loops_close_and_reactions_return_to_the_stance),
                                       cmocka_unit_test(planted_feet_do_not_slide),
                                       cmocka_unit_test(reactions_answer_their_blows),
                                       cmocka_unit_test(a_planted_hand_carries_each_get_up),
                                       cmocka_unit_test(a_skeletons_conventions_do_not_show),
                                       cmocka_unit_test(the_mannequins_skin_rests_on_the_floor),
                                       cmocka_unit_test(running_out_of_memory_leaves_nothing),
                                       cmocka_unit_test(skipped_clips_are_not_made),
                                       cmocka_unit_test(senseless_roles_still_give_clips)};
    for (int32_t i = 0; i < ACTORS; i++)
        actor_create(&actors[i], (uint64_t)i, (uint64_t)i + 1000);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    for (int32_t i = 0; i < ACTORS; i++)
        actor_destroy(&actors[i]);
    return failed;
}
