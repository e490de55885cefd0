/* Grabs, what a character holds, and casts through a crowd. */
#include "stage.h"

static float weight_of(const stage *on) {
    return 9.81f * info_of(on, on->actor).mass;
}

static void pin_by(stage *on, flinch_role role, vec3 point, float weights) {
    flinch_grab_def grab = flinch_default_grab_def(joint_of(on, role), to_doubles(point));
    grab.strength = weights * weight_of(on);
    check_ok(flinch_ragdoll_grab(on->world, on->actor, &grab));
}

static stage *open_in_the_air(void) {
    stage_def def = default_stage();
    def.character.position.y = 3;
    stage *on = stage_open(&def);
    go_limp(on, flinch_all_bodies(), 1);
    return on;
}

TEST(a_pin_bears_the_body_up_to_its_strength) {
    static const flinch_role held[] = {FLINCH_ROLE_HAND_R, FLINCH_ROLE_HEAD, FLINCH_ROLE_CHEST,
                                       FLINCH_ROLE_FOOT_L};
    for (int i = 0; i < 8; i++) {
        stage *on = open_in_the_air();
        vec3 point = place_of(on, held[i / 2]);
        pin_by(on, held[i / 2], point, i % 2 ? 0.5f : 6);
        stage_run(on, 8);
        assert_int_equal(count_events(on, FLINCH_EVENT_GRAB_BROKE), i % 2);
        if (i % 2) {
            assert_int_equal(last_event(on, FLINCH_EVENT_GRAB_BROKE)->as.grab_broke.joint,
                             joint_of(on, held[i / 2]));
            check_below(place_of(on, held[i / 2]).y, 0.4f);
        } else {
            check_below(v3_distance(place_of(on, held[i / 2]), point), 0.2f);
            check_below(v3_length(mean_velocity(on)), 0.6f);
        }
        stage_close(on);
    }
}

TEST(a_blow_tears_it_loose_and_a_pull_keeps_the_strength) {
    stage *on = open_in_the_air();
    vec3 point = place_of(on, FLINCH_ROLE_CHEST);
    pin_by(on, FLINCH_ROLE_CHEST, point, 2);
    for (int frame = 0; frame < 120; frame++) {
        point.y += 0.01f;
        check_ok(
            flinch_ragdoll_pull(on->world, on->actor, joint_of(on, FLINCH_ROLE_CHEST), to_doubles(point)));
        stage_step(on, FRAME);
    }
    check_below(v3_distance(place_of(on, FLINCH_ROLE_CHEST), point), 0.25f);
    assert_int_equal(count_events(on, FLINCH_EVENT_GRAB_BROKE), 0);
    strike(on, FLINCH_ROLE_CHEST, BACKWARD, 8);
    stage_run(on, 0.5);
    assert_int_equal(count_events(on, FLINCH_EVENT_GRAB_BROKE), 1);
    stage_close(on);
}

TEST(one_that_walks_off_breaks_a_grab_but_not_a_pull) {
    for (int grabs = 0; grabs < 2; grabs++) {
        stage *on = stage_open(NULL);
        vec3 point = place_of(on, FLINCH_ROLE_HAND_R);
        if (grabs)
            pin_by(on, FLINCH_ROLE_HAND_R, point, 3);
        else
            check_ok(flinch_ragdoll_pull(on->world, on->actor, joint_of(on, FLINCH_ROLE_HAND_R),
                                         to_doubles(point)));
        for (int frame = 0; frame < 120; frame++) {
            drive_root(on, FORWARD, FRAME);
            stage_step(on, FRAME);
        }
        assert_int_equal(count_events(on, FLINCH_EVENT_GRAB_BROKE), grabs);
        flinch_grab_def bad = flinch_default_grab_def(0, dv3(0, 0, 0));
        bad.strength = -1;
        check_status(flinch_ragdoll_grab(on->world, on->actor, &bad), FLINCH_OUT_OF_RANGE);
        stage_close(on);
    }
}

/* A finger stands in for a socket. */
static int32_t socket_of(const stage *on) {
    return joint_of(on, FLINCH_ROLE_HAND_R) + 1;
}

static flinch_placement socket_place(const stage *on) {
    flinch_placement place;
    check_ok(flinch_character_joint(on->world, on->actor, socket_of(on), &place));
    return place;
}

TEST(a_socket_follows_the_hand_until_its_prop_is_dropped) {
    for (int drops = 0; drops < 2; drops++) {
        stage *on = stage_open(NULL);
        float span = v3_distance(to_floats(socket_place(on).position), place_of(on, FLINCH_ROLE_HAND_R));
        flinch_drop shield = {socket_of(on), .size = {0.5f, 0.6f, 0.06f}};
        flinch_kill_def kill = flinch_default_kill_def();
        kill.drops = &shield;
        kill.drop_count = drops;
        check_ok(flinch_kill(on->world, on->actor, &kill));
        stage_step(on, FRAME);
        check_near(v3_distance(to_floats(socket_place(on).position), place_of(on, FLINCH_ROLE_HAND_R)), span,
                   0.02f);
        strike(on, FLINCH_ROLE_CHEST, BACKWARD, 4);
        stage_run(on, 5);
        flinch_placement end = socket_place(on);
        float apart = v3_distance(to_floats(end.position), place_of(on, FLINCH_ROLE_HAND_R));
        if (drops) {
            check_above(apart, 1);
            check_near(end.position.y, 0.03, 0.003);
            check_near(fabsf(quat_rotate(end.rotation, v3(0, 0, 1)).y), 1, 1e-3);
            check_ok(flinch_world_shift_origin(on->world, dv3(100, 5, 0)));
            stage_run(on, 0.5);
            check_below(v3_distance(dv3_sub(socket_place(on).position, end.position), v3(100, 5, 0)), 1e-3f);
            check_ok(flinch_character_reset(on->world, on->actor, &(flinch_root){.heading = 0}));
            apart = v3_distance(to_floats(socket_place(on).position), place_of(on, FLINCH_ROLE_HAND_R));
        }
        check_near(apart, span, 1e-3);
        stage_close(on);
    }
}

TEST(a_drop_of_a_limb_is_refused_and_kills_nobody) {
    stage *on = stage_open(NULL);
    flinch_kill_def kill = flinch_default_kill_def();
    kill.drops = &(flinch_drop){.joint = joint_of(on, FLINCH_ROLE_HAND_L)};
    kill.drop_count = 1;
    check_status(flinch_kill(on->world, on->actor, &kill), FLINCH_BAD_ARGUMENT);
    assert_false(info_of(on, on->actor).dead);
    stage_close(on);
}

static flinch_cast_result cast(stage *on, flinch_cast_def def) {
    flinch_cast_result result;
    check_ok(flinch_cast(on->world, &def, &result));
    return result;
}

TEST(what_is_hidden_is_not_struck) {
    stage *on = stage_open(NULL);
    int32_t forearm = joint_of(on, FLINCH_ROLE_LOWER_ARM_L);
    vec3 aim = v3_lerp(place_of(on, FLINCH_ROLE_LOWER_ARM_L), place_of(on, FLINCH_ROLE_HAND_L), 0.8f);
    flinch_cast_def ray = flinch_default_cast_def(to_doubles(v3_add(aim, FORWARD)), v3(0, 0, -2));
    for (int i = 0; i < 4; i++) {
        assert_int_equal(cast(on, ray).found, i % 3 == 0);
        check_ok(flinch_character_hide(on->world, on->actor, forearm, i < 2));
        stage_step(on, i ? FRAME : 0);
    }
    check_status(flinch_character_hide(on->world, on->actor, -1, true), FLINCH_UNKNOWN_JOINT);
    stage_close(on);
}

TEST(a_cast_gives_every_hit_in_order_and_spares_a_team) {
    stage *on = stage_open(NULL);
    flinch_character_id far = stage_add_character(on, v3(0, 0, -4), 0),
                        near = stage_add_character(on, v3(0, 0, 2), 0);
    check_ok(flinch_character_set_layers(on->world, near, 2, UINT32_MAX));
    flinch_cast_def ray = flinch_default_cast_def(dv3(0, 1.3, 5), v3(0, 0, -20));
    flinch_cast_result found[4];
    int32_t count;
    check_ok(flinch_cast_all(on->world, &ray, found, 4, &count));
    assert_int_equal(count, 3);
    assert_true(found[0].character.index == near.index && found[1].character.index == 0 &&
                found[2].character.index == far.index);
    check_ok(flinch_cast_all(on->world, &ray, found, 2, &count));
    assert_true(count == 2 && found[0].character.index == near.index && found[1].character.index == 0);
    ray.mask = 1;
    assert_int_equal(cast(on, ray).character.index, 0);
    flinch_blast_def blast = flinch_default_blast_def();
    blast.center.y = 1;
    blast.radius = 20;
    blast.impulse = 10;
    blast.mask = 2;
    check_ok(flinch_blast(on->world, &blast, &count));
    assert_int_equal(count, 1);
    stage_close(on);
}

/* A blade that goes most of the way round in one frame passes nowhere near the line between its two tips. */
TEST(a_swing_meets_what_is_on_its_arc) {
    stage *on = stage_open(NULL);
    flinch_cast_def swing = flinch_default_cast_def(dv3(0, 1.3, 1), v3(0, 0, 0));
    swing.axis = v3(1.2f, 0, -0.2f);
    swing.end_axis = v3(-1.2f, 0, -0.2f);
    swing.radius = 0.02f;
    flinch_cast_result met = cast(on, swing);
    assert_true(met.found);
    check_below(met.direction.x, -0.9f);
    /* Where the blade is by then, it touches, and a little sooner it does not. */
    for (int early = 0; early < 2; early++) {
        float turn = 2 * atan2f(1.2f, 0.2f) * (met.fraction + (early ? -0.01f : 0.01f));
        flinch_cast_def still = flinch_default_cast_def(swing.origin, v3(0, 0, 0));
        still.axis = quat_rotate(quat_about(v3(0, 1, 0), turn), swing.axis);
        still.radius = swing.radius;
        assert_int_equal(cast(on, still).found, !early);
    }
    swing.axis.z = swing.end_axis.z = 0.2f;
    assert_false(cast(on, swing).found);
    stage_close(on);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pin_bears_the_body_up_to_its_strength),
        cmocka_unit_test(a_blow_tears_it_loose_and_a_pull_keeps_the_strength),
        cmocka_unit_test(one_that_walks_off_breaks_a_grab_but_not_a_pull),
        cmocka_unit_test(a_socket_follows_the_hand_until_its_prop_is_dropped),
        cmocka_unit_test(a_drop_of_a_limb_is_refused_and_kills_nobody),
        cmocka_unit_test(what_is_hidden_is_not_struck),
        cmocka_unit_test(a_cast_gives_every_hit_in_order_and_spares_a_team),
        cmocka_unit_test(a_swing_meets_what_is_on_its_arc),
    };
    return RUN_ON_EACH_ENGINE(tests, count > 1 ? arguments[1] : NULL);
}
