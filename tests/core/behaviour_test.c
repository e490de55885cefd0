/* Behaviours and phases, with no world: senses go in, and intents come out. */
#include "behaviour/behaviour.h"
#include "character/world.h"
#include "figures.h"

typedef struct subject {
    figure made;
    const flinch_rig *rig;
    body_pose rest;
    senses sensed;
} subject;

/* Half a second into a fall, still upright and in the air. */
static void fall_toward(subject *one, figure_def def, float ahead) {
    figure_make(&one->made, def);
    one->rig = figure_rig(&one->made, NULL);
    flinch_bodies_from_joints(one->rig, flinch_skeleton_rest_matrices(one->made.skeleton), &one->rest);
    one->sensed = (senses){.phase = PHASE_FALLING,
                           .height = 1.8f,
                           .mass = 75,
                           .pace = 1,
                           .animated = &one->rest,
                           .age = 0.5f,
                           .landed = -1,
                           .torso = quat_identity(),
                           .thrown = v3_scale(one->made.forward, ahead)};
}

static intent ask(const subject *one, behaviour_function *behaviour) {
    intent wanted = {.share = 1};
    behaviour(one->rig, &one->sensed, &wanted);
    return wanted;
}

/* How far ahead the goal turns the bone from `body` to `child`. */
static float bone_ahead(const subject *one, const intent *wanted, int32_t body, int32_t child) {
    assert_true(has_body(wanted->bodies, body));
    vec3 bone = v3_unit_or(v3_sub(one->rig->bodies[child].origin, one->rig->bodies[body].origin), MODEL_UP);
    return v3_dot(quat_rotate(wanted->muscles[body].goal, bone), one->made.forward);
}

TEST(the_limb_table_has_a_humanoids_legs_and_then_its_arms) {
    subject one;
    fall_toward(&one, (figure_def){.axes_seed = 3, .yaw = 1}, 1);
    const flinch_role ends[] = {FLINCH_ROLE_FOOT_L, FLINCH_ROLE_FOOT_R, FLINCH_ROLE_HAND_L,
                                FLINCH_ROLE_HAND_R};
    assert_int_equal(one.rig->limb_count, 4);
    assert_int_equal(one.rig->leg_count, 2);
    for (int32_t i = 0; i < 4; i++) {
        const rig_limb *limb = &one.rig->limbs[i];
        assert_int_equal(limb->kind, i < 2 ? LIMB_LEG : LIMB_ARM);
        assert_int_equal(limb->side, i % 2 ? FLINCH_SIDE_RIGHT : FLINCH_SIDE_LEFT);
        assert_int_equal(one.rig->bodies[limb->end].joint, one.made.roles[ends[i]]);
        if (i < 2)
            check_above(v3_dot(v3_sub(limb->sole.toe, limb->sole.heel), one.made.forward), 0.1f);
    }
    figure_free(&one.made);
}

TEST(arms_reach_the_way_of_the_fall_and_the_head_leans_the_other) {
    for (int ahead = -1; ahead <= 1; ahead += 2) {
        subject one;
        fall_toward(&one, (figure_def){.yaw = 2}, (float)ahead);
        intent arms = ask(&one, flinch_behaviour_reach), head = ask(&one, flinch_behaviour_guard);
        for (const rig_limb *arm = one.rig->limbs + 2; arm < one.rig->limbs + 4; arm++)
            check_above((float)ahead * bone_ahead(&one, &arms, arm->upper, arm->lower), 0.5f);
        quat tuck = head.muscles[one.rig->role_bodies[FLINCH_ROLE_HEAD]].goal;
        check_below((float)ahead * v3_dot(quat_rotate(tuck, MODEL_UP), one.made.forward), -0.4f);
        assert_int_equal(arms.bodies & head.bodies, 0);
        figure_free(&one.made);
    }
}

TEST(the_knees_give_with_time) {
    subject one;
    fall_toward(&one, (figure_def){0}, -1);
    int32_t knee = one.rig->limbs[0].lower;
    one.sensed.age = 0.2f;
    float early = ask(&one, flinch_behaviour_crumple).muscles[knee].max_torque;
    one.sensed.age = 1;
    check_below(ask(&one, flinch_behaviour_crumple).muscles[knee].max_torque, 0.1f * early);
    figure_free(&one.made);
}

TEST(behaviours_act_in_their_phases_alone_and_on_any_creature) {
    subject one;
    fall_toward(&one, (figure_def){.horse = true}, 1);
    for (phase now = 0; now < PHASE_COUNT; now++) {
        muscle muscles[FLINCH_MAX_BODIES];
        for (int32_t b = 0; b < FLINCH_MAX_BODIES; b++)
            muscles[b] = (muscle){.goal = quat_identity()};
        one.sensed.phase = now;
        flinch_behaviours_run(one.rig, &one.sensed, muscles);
        for (int32_t b = 1; b < one.rig->info.body_count; b++)
            assert_int_equal(muscles[b].max_torque > 0, now == PHASE_FALLING || now == PHASE_SLUMPING);
    }
    figure_free(&one.made);
}

static phase_set reachable_from(phase start) {
    phase_set reached = 1u << start;
    for (int round = 0; round < PHASE_COUNT; round++)
        for (phase from = 0; from < PHASE_COUNT; from++)
            for (phase to = 0; to < PHASE_COUNT; to++)
                if (phase_in(from, reached) && flinch_phase_may_follow(from, to))
                    reached |= 1u << to;
    return reached;
}

TEST(the_living_can_always_stand_again_and_the_dead_never) {
    assert_int_equal(reachable_from(PHASE_STANDING), (1u << PHASE_COUNT) - 1);
    for (phase from = 0; from < PHASE_COUNT; from++) {
        if (phase_in(from, DEAD_PHASES))
            assert_int_equal(reachable_from(from) & ~DEAD_PHASES, 0);
        else if (from != PHASE_LOST)
            assert_true(phase_in(PHASE_STANDING, reachable_from(from)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_limb_table_has_a_humanoids_legs_and_then_its_arms),
        cmocka_unit_test(arms_reach_the_way_of_the_fall_and_the_head_leans_the_other),
        cmocka_unit_test(the_knees_give_with_time),
        cmocka_unit_test(behaviours_act_in_their_phases_alone_and_on_any_creature),
        cmocka_unit_test(the_living_can_always_stand_again_and_the_dead_never)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
