/* A jump in the pose or the root is not a velocity. */
#include "base/memory.h"
#include "stage.h"

#define WALK 1.3f

static float fastest_body(const stage *on) {
    float fastest = 0;
    for (int32_t b = 0; b < flinch_rig_data(on->rig)->body_count; b++) {
        flinch_body_info body;
        check_ok(flinch_ragdoll_query_body(on->world, on->actor, b, &body));
        fastest = max_f(fastest, v3_length(body.velocity));
    }
    return fastest;
}

static stage *open_posed(bool limp_arm) {
    stage_def def = default_stage();
    def.character.own_pose = true;
    def.character.clip = FLINCH_NONE;
    stage *on = stage_open(&def);
    if (limp_arm)
        go_limp(on, flinch_bodies_below(joint_of(on, FLINCH_ROLE_UPPER_ARM_L), true), 1);
    stage_run(on, limp_arm ? 8 : 0.2);
    return on;
}

/* The rest pose, with the pelvis moved forward and the spine and the head turned. */
static void set_pose(stage *on, float ahead, float bend, float nod) {
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(flinch_rig_data(on->rig)->skeleton);
    flinch_transform locals[STAGE_MAX_JOINTS];
    memcpy(locals, skeleton->rest, (size_t)skeleton->joint_count * sizeof *locals);
    locals[joint_of(on, FLINCH_ROLE_PELVIS)].translation.z += ahead;
    quat *spine = &locals[joint_of(on, FLINCH_ROLE_SPINE)].rotation;
    *spine = quat_mul(quat_about(v3(0, 1, 0), bend), *spine);
    quat *head = &locals[joint_of(on, FLINCH_ROLE_HEAD)].rotation;
    *head = quat_mul(quat_about(v3(1, 0, 0), nod), *head);
    check_ok(flinch_character_set_pose(on->world, on->actor, locals, skeleton->joint_count));
}

typedef struct jump {
    float shift, turn;      /* of the root */
    float ahead, bend, nod; /* in the pose */
} jump;

static void check_jump(jump by, bool limp_arm, int frames_later) {
    stage *on = open_posed(limp_arm);
    flinch_root root = {.position = {by.shift, 0, 0}, .heading = by.turn};
    check_ok(flinch_character_set_root(on->world, on->actor, &root));
    set_pose(on, by.ahead, by.bend, by.nod);
    stage_run(on, frames_later * FRAME);
    check_ok(flinch_kill(on->world, on->actor, NULL));
    check_below(fastest_body(on), 0.5);
    stage_close(on);
}

TEST(a_body_that_stood_still_falls_from_rest_after_any_jump) {
    static const jump jumps[] = {{.shift = 0.15f}, {.shift = 0.8f},     {.shift = 500},   {.turn = 0.4f},
                                 {.turn = 3},      {.ahead = 0.1f},     {.ahead = -1.3f}, {.bend = 0.4f},
                                 {.nod = 0.4f},    {40, -2, 0.5f, 1, 0}};
    for (int32_t i = 0; i < COUNT_OF(jumps); i++)
        for (int frames_later = 0; frames_later < 3; frames_later++) {
            check_jump(jumps[i], false, frames_later);
            check_jump(jumps[i], true, frames_later);
        }
}

TEST(a_travelling_loop_hands_over_its_own_speed_at_the_wrap) {
    static const double steps[] = {0.004, FRAME, 0.1};
    for (int i = 0; i < 2 * COUNT_OF(steps); i++)
        for (int past = -1; past < 2; past++) {
            stage *on = open_posed(i % 2);
            double step = steps[i / 2];
            int lap = (int)lround(1 / step);
            for (int frame = 0; frame <= lap + past; frame++) {
                set_pose(on, WALK * (float)(step * (frame % lap)), 0, 0);
                stage_step(on, step);
            }
            check_ok(flinch_kill(on->world, on->actor, NULL));
            check_near(body_at(on, FLINCH_ROLE_PELVIS).velocity.z, WALK, 0.05f * WALK);
            stage_close(on);
        }
}

TEST(a_dash_that_starts_at_once_is_a_motion) {
    stage *on = open_posed(true);
    drive_root(on, v3(0, 0, 8), FRAME);
    stage_step(on, FRAME);
    check_near(body_at(on, FLINCH_ROLE_PELVIS).velocity.z, 8, 0.1);
    stage_close(on);
}

TEST(a_sudden_spin_that_goes_on_is_a_motion) {
    for (int limp_arm = 0; limp_arm < 2; limp_arm++) {
        stage *on = open_posed(limp_arm);
        for (int frame = 1; frame < 4; frame++) {
            set_pose(on, 0, 15 * (float)(frame * FRAME), 0);
            stage_step(on, FRAME);
        }
        check_ok(flinch_kill(on->world, on->actor, NULL));
        check_above(v3_length(body_at(on, FLINCH_ROLE_HAND_R).velocity), 3);
        stage_close(on);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_that_stood_still_falls_from_rest_after_any_jump),
        cmocka_unit_test(a_travelling_loop_hands_over_its_own_speed_at_the_wrap),
        cmocka_unit_test(a_dash_that_starts_at_once_is_a_motion),
        cmocka_unit_test(a_sudden_spin_that_goes_on_is_a_motion),
    };
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
