#include "phases.h"

static void idle(stage *on, place where) {
    (void)where;
    stage_run(on, 0.4);
}

static void change_clip(stage *on, place where) {
    check_ok(flinch_character_set_clip(on->world, on->actor, flinch_rig_find_clip(on->rig, "flinch_walk"),
                                       1.3f, 1));
    idle(on, where);
}

static void swing(stage *on, place where) {
    flinch_play_def def = flinch_default_play_def(flinch_rig_find_montage(on->rig, "combo"));
    flinch_instance combo;
    flinch_playback playback;
    check_ok(flinch_character_play(on->world, on->actor, &def, &combo));
    check_ok(flinch_character_playback(on->world, on->actor, &playback));
    check_ok(flinch_player_set_next(&playback, combo, "swing", "recover"));
    idle(on, where);
}

static flinch_hit_result strike_chest(stage *on, place where, float speed, double seconds) {
    flinch_hit_result result = strike(on, FLINCH_ROLE_CHEST, direction_at(where, v3(-0.3f, 0, -1)), speed);
    stage_run(on, seconds);
    return result;
}

static void dent(stage *on, place where) {
    assert_true(strike_chest(on, where, 0.4f, 0.1).dented);
}

static void stagger(stage *on, place where) {
    assert_int_equal(strike_chest(on, where, 1.2f, 0.45).tier, FLINCH_TIER_STAGGER);
}

static void hang_arm(stage *on, place where) {
    go_limp(on, flinch_bodies_below(joint_of(on, FLINCH_ROLE_UPPER_ARM_L), true), 0.7f);
    change_clip(on, where);
}

static void fall(stage *on, place where) {
    strike_chest(on, where, 3, 0.25);
}

static void stumble(stage *on, place where) {
    strike_chest(on, where, 2.1f, 0.2);
}

static void slump(stage *on, place where) {
    fall(on, where);
    check_ok(flinch_kill(on->world, on->actor, NULL));
    stage_step(on, FRAME);
}

static void freeze_in_fall(stage *on, place where) {
    fall(on, where);
    check_ok(flinch_hit_stop(on->world, on->actor, 0.08f));
    stage_step(on, FRAME);
}

static void come_to_rest(stage *on) {
    for (int32_t frame = 0; !info_of(on, on->actor).asleep; frame++) {
        check(frame < 900, "it does not come to rest");
        stage_step(on, FRAME);
    }
    stage_run(on, 0.2);
}

static void lie(stage *on, place where) {
    (void)where;
    go_limp(on, flinch_all_bodies(), 1);
    come_to_rest(on);
}

static void begin_to_rise(stage *on, place where) {
    fall(on, where);
    stage_run_until(on, FLINCH_STATE_GETTING_UP, 10);
    stage_run(on, 0.2);
}

static void rise(stage *on, place where) {
    begin_to_rise(on, where);
    stage_run(on, 1.3);
}

static void act_death(stage *on, place where) {
    flinch_kill_def def = flinch_default_kill_def();
    def.montage = flinch_rig_find_montage(on->rig, "flinch_stagger_front");
    def.delay = 0.7f;
    check_ok(flinch_kill(on->world, on->actor, &def));
    idle(on, where);
}

static void die(stage *on, place where) {
    fall(on, where);
    check_ok(flinch_kill(on->world, on->actor, NULL));
    come_to_rest(on);
}

const test_phase phases[] = {{"idle", idle, FLINCH_STATE_ANIMATED, false, 1e-5f, 190},
                             {"changing_clip", change_clip, FLINCH_STATE_ANIMATED, false, 1e-5f, 240},
                             {"montage", swing, FLINCH_STATE_ANIMATED, false, 1e-5f, 300},
                             {"dented", dent, FLINCH_STATE_ANIMATED, false, 3e-4f, 2000},
                             {"staggering", stagger, FLINCH_STATE_ANIMATED, false, 3e-4f, 2150},
                             {"limp_arm", hang_arm, FLINCH_STATE_ANIMATED, false, 3e-4f, 1800},
                             {"falling", fall, FLINCH_STATE_RAGDOLL, false, 1.5e-3f, 2200},
                             {"stumbling", stumble, FLINCH_STATE_RAGDOLL, false, 3e-4f, 2150},
                             {"slumping", slump, FLINCH_STATE_RAGDOLL, true, 1.5e-3f, 2200},
                             {"hit_stop", freeze_in_fall, FLINCH_STATE_RAGDOLL, false, 1e-5f, 2200},
                             {"lying", lie, FLINCH_STATE_RAGDOLL, false, 1e-5f, 1900},
                             {"fading_up", begin_to_rise, FLINCH_STATE_GETTING_UP, false, 1e-5f, 2800},
                             {"rising", rise, FLINCH_STATE_GETTING_UP, false, 1e-5f, 1320},
                             {"dying", act_death, FLINCH_STATE_RAGDOLL, true, 1e-5f, 1000},
                             {"dead", die, FLINCH_STATE_RAGDOLL, true, 1e-5f, 1720}};
const int32_t phase_count = sizeof phases / sizeof *phases;

stage *stage_in_phase(const char *name, place where) {
    const test_phase *wanted = phases;
    while (strcmp(wanted->name, name) != 0)
        wanted++;
    stage_def def = stage_at(where);
    def.character.position = point_at(where, v3(3, 0, -2));
    def.character.heading = 0.4f;
    stage *on = stage_open(&def);
    stage_run(on, 0.2);
    wanted->reach(on, where);
    assert_int_equal(info_of(on, on->actor).state, wanted->state);
    return on;
}

stage *late_stage(const stage_def *def) {
    stage *on = stage_open(def);
    stage_step(on, 100);
    return on;
}

void load_actor(stage *on, saved snapshot) {
    check(flinch_character_load(on->world, on->actor, snapshot.bytes, snapshot.size) == FLINCH_OK, "%s",
          flinch_world_error(on->world)->message);
}

void check_carries_on(stage *on, place where) {
    bool dead = info_of(on, on->actor).dead;
    if (dead)
        come_to_rest(on);
    else {
        check_ok(flinch_get_up(on->world, on->actor));
        stage_run_until(on, FLINCH_STATE_ANIMATED, 12);
        stage_run(on, 2);
        assert_false(info_of(on, on->actor).has_bodies);
    }
    float head = points_at(on, where).at[joint_of(on, FLINCH_ROLE_HEAD)].y;
    check(dead ? head > 0 && head < 0.6f : head > 1.4f && head < 1.8f, "its head ends %g m up", (double)head);
}
