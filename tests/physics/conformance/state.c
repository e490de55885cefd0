#include "dummy.h"

/* Ragdolls that pile up while being rebuilt, struck, driven and put to sleep at random. */
typedef struct brawl {
    dummy dolls[DUMMY_SLOTS];
    bool inside[DUMMY_SLOTS];
    uint32_t box;
    uint64_t seed;
} brawl;

static void toggle_box(const flinch_physics *physics, brawl *fight) {
    flinch_box box = box_at(dv3(0, 0.1, 0), v3(1, 0.2f, 1));
    box.velocity.x = 0.2f * (float)random_below(&fight->seed, 2);
    if (fight->box)
        check_ok(physics->remove_box(physics->context, fight->box));
    if (physics->add_box)
        check_ok(physics->add_box(physics->context, &box, &fight->box));
}

static void act(const flinch_physics *physics, brawl *fight) {
    int32_t slot = random_below(&fight->seed, DUMMY_SLOTS), action = random_below(&fight->seed, 6);
    dummy *doll = &fight->dolls[slot];
    if (!fight->inside[slot]) {
        float scale = action < 3 ? doll->scale : random_between(&fight->seed, 0.7f, 1.2f);
        *doll = dummy_person(scale, dv3_add(dv3(0, 1, 0), v3_scale(random_direction(&fight->seed), 0.7f)));
        action < 3 ? physics->enter(physics->context, slot, doll->states, 0)
                   : dummy_enter(physics, slot, doll);
        fight->inside[slot] = true;
    } else if (action == 0) {
        physics->leave(physics->context, slot);
        fight->inside[slot] = false;
    } else if (action == 1) {
        doll->states[CHEST].velocity = v3_scale(random_direction(&fight->seed), 15);
        physics->write(physics->context, slot, doll->states);
    } else if (action == 2) {
        physics->sleep(physics->context, slot);
    } else if (action == 3) {
        toggle_box(physics, fight);
    } else {
        doll->controls[PELVIS].simulated ^= true;
        doll->controls[PELVIS].position = doll->states[PELVIS].position;
        doll->controls[PELVIS].rotation = doll->states[PELVIS].rotation;
        doll->controls[SPINE].frequency = random_between(&fight->seed, 0, 10);
        doll->controls[HAND].drag = random_between(&fight->seed, 0, 3);
        physics->control(physics->context, slot, doll->controls, TICK);
    }
}

/* `control` is called only on a change, so that what it set has to be in the saved state. */
static void play(const flinch_physics *physics, brawl *fight, int rounds) {
    for (int round = 0; round < rounds; round++) {
        for (int tick = 0; tick < 3; tick++)
            check_ok(physics->step(physics->context, TICK));
        for (int32_t slot = 0; slot < DUMMY_SLOTS; slot++)
            if (fight->inside[slot])
                physics->read(physics->context, slot, fight->dolls[slot].states);
        act(physics, fight);
    }
}

static void build_all(const flinch_physics *physics, const brawl *fight) {
    for (int32_t slot = DUMMY_SLOTS; slot--;)
        check_ok(physics->build(physics->context, slot, fight->dolls[slot].bodies, fight->dolls[slot].count));
}

static brawl start_brawl(const flinch_physics *physics, uint64_t seed) {
    brawl fight = {.seed = seed};
    for (int32_t slot = 0; slot < DUMMY_SLOTS; slot++)
        fight.dolls[slot] = dummy_person(1, dv3(0, 0, 0));
    build_all(physics, &fight);
    return fight;
}

static void check_same(const dummy *a, const dummy *b, int32_t count) {
    for (int32_t slot = 0; slot < count; slot++)
        check(memcmp((const void *)a[slot].states, (const void *)b[slot].states, sizeof a->states) == 0,
              "ragdoll %d differs", slot);
}

static flinch_physics engine_that_saves(void) {
    flinch_physics physics = engine_on_earth();
    if (physics.save)
        return physics;
    physics.destroy(physics.context);
    skip();
    abort();
}

static unsigned char *saved(const flinch_physics *physics, size_t *size) {
    *size = physics->save(physics->context, NULL, 0);
    unsigned char *bytes = malloc(*size);
    assert_int_equal(physics->save(physics->context, bytes, *size / 2), *size);
    assert_int_equal(physics->save(physics->context, bytes, *size), *size);
    return bytes;
}

TEST(two_engines_side_by_side_give_one_result) {
    flinch_physics first = engine_on_earth(), second = engine_on_earth();
    brawl a = start_brawl(&first, 4), b = start_brawl(&second, 4);
    play(&first, &a, 10);
    play(&second, &b, 30);
    second.destroy(second.context);
    play(&first, &a, 20);
    check_same(a.dolls, b.dolls, DUMMY_SLOTS);
    first.destroy(first.context);
}

TEST(a_rollback_replays_bit_for_bit) {
    flinch_physics physics = engine_that_saves();
    brawl fight = start_brawl(&physics, 5);
    for (int round = 0; round < 8; round++) {
        size_t size;
        unsigned char *bytes = saved(&physics, &size);
        brawl first = fight;
        play(&physics, &first, 12);
        for (int32_t slot = DUMMY_SLOTS; slot--;)
            if (round % 2 || first.dolls[slot].scale != fight.dolls[slot].scale)
                check_ok(
                    physics.build(physics.context, slot, fight.dolls[slot].bodies, fight.dolls[slot].count));
        check_ok(physics.restore(physics.context, bytes, size));
        play(&physics, &fight, 12);
        check_same(first.dolls, fight.dolls, DUMMY_SLOTS);
        free(bytes);
    }
    physics.destroy(physics.context);
}

TEST(damaged_state_is_refused_and_changes_nothing) {
    flinch_physics physics = engine_that_saves();
    brawl fight = start_brawl(&physics, 6);
    play(&physics, &fight, 6);
    size_t size, size_before, size_after;
    unsigned char *bytes = saved(&physics, &size);
    play(&physics, &fight, 2);
    unsigned char *before = saved(&physics, &size_before);
    for (int i = 0; i < 100; i++) {
        size_t at = (size_t)random_below(&fight.seed, (int32_t)size);
        check_status(physics.restore(physics.context, bytes, i ? at : 0), FLINCH_BAD_SNAPSHOT);
        bytes[at] ^= 16;
        check_status(physics.restore(physics.context, bytes, size), FLINCH_BAD_SNAPSHOT);
        bytes[at] ^= 16;
    }
    unsigned char *after = saved(&physics, &size_after);
    assert_int_equal(size_before, size_after);
    assert_memory_equal(before, after, size_after);
    check_status(physics.reserve(physics.context, DUMMY_SLOTS), FLINCH_IN_USE);
    check_ok(physics.reserve(physics.context, 0));
    check_ok(physics.reserve(physics.context, DUMMY_SLOTS));
    check_status(physics.restore(physics.context, bytes, size), FLINCH_BAD_SNAPSHOT);
    free(bytes);
    free(before);
    free(after);
    physics.destroy(physics.context);
}

TEST(entering_forgets_earlier_use) {
    flinch_physics physics = engine_on_earth();
    dummy start = dummy_person(1, dv3(0, 0, 0));
    dummy_throw(&start, v3(1, 0, 2));
    dummy runs[] = {start, start}, used = start;
    dummy_enter(&physics, 0, &start);
    for (int run = 0; run < 2; run++) {
        for (int tick = 0; tick < 60; tick++)
            check_ok(physics.step(physics.context, TICK));
        physics.read(physics.context, 0, runs[run].states);
        for (int32_t i = 0; i < used.count; i++) {
            used.controls[i].simulated = i != HEAD;
            used.controls[i].frequency = used.controls[i].drag = used.controls[i].spin_drag = 5;
        }
        dummies_run(&physics, &used, 1, 5);
        physics.leave(physics.context, 0);
        physics.enter(physics.context, 0, start.states, 0);
    }
    check_same(&runs[0], &runs[1], 1);
    physics.destroy(physics.context);
}

TEST(running_out_of_bodies_is_reported_and_recovered_from) {
    flinch_engine_def def = flinch_default_engine_def();
    def.max_bodies = 40;
    flinch_physics physics = engine_with(def);
    dummy doll = dummy_person(1, dv3(0, 0, 0));
    for (int32_t slot = 0; slot < 3; slot++)
        check_status(physics.build(physics.context, slot, doll.bodies, doll.count),
                     slot < 2 ? FLINCH_OK : FLINCH_PHYSICS_FULL);
    doll.bodies[HAND].radius = 0;
    check_status(physics.build(physics.context, 1, doll.bodies, doll.count), FLINCH_DEGENERATE_BODY);
    doll = dummy_person(1, dv3(0, 0, 0));
    dummy_enter(&physics, 2, &doll);
    check_ok(physics.step(physics.context, TICK));
    check_ok(physics.reserve(physics.context, 0));
    check_ok(physics.step(physics.context, TICK));
    physics.destroy(physics.context);
}

TEST(growing_keeps_the_ragdolls_and_earlier_states) {
    flinch_engine_def def = flinch_default_engine_def();
    def.max_bodies = 40;
    flinch_physics physics = engine_with(def);
    if (!physics.grow || !physics.save) {
        physics.destroy(physics.context);
        skip();
    }
    dummy start = dummy_person(1, dv3(0, 0, 0)), runs[] = {start, start},
          other = dummy_person(1, dv3(9, 1, 0));
    dummy_enter(&physics, 0, &start);
    size_t size;
    unsigned char *bytes = saved(&physics, &size);
    dummies_run(&physics, &runs[0], 1, 30);
    check_ok(physics.restore(physics.context, bytes, size));
    check_status(physics.grow(physics.context, 41), FLINCH_PHYSICS_FULL);
    check_ok(physics.grow(physics.context, 20));
    dummies_run(&physics, &runs[1], 1, 30);
    check_same(&runs[0], &runs[1], 1);
    dummy_enter(&physics, 19, &other);
    dummies_run(&physics, &runs[1], 1, 30);
    physics.read(physics.context, 19, other.states);
    check_near(dummy_lowest(&other), 0, 0.05);
    check_ok(physics.restore(physics.context, bytes, size));
    assert_false(physics.awake(physics.context, 19));
    check_status(physics.build(physics.context, 18, other.bodies, other.count), FLINCH_PHYSICS_FULL);
    physics.clear(physics.context, 19);
    check_ok(physics.build(physics.context, 18, other.bodies, other.count));
    free(bytes);
    physics.destroy(physics.context);
}

TEST(tells_its_gravity) {
    flinch_physics physics = engine_with(flinch_default_engine_def_for(FLINCH_UP_Z));
    if (physics.gravity)
        check_near(v3_distance(physics.gravity(physics.context), v3(0, 0, -9.81f)), 0, 0);
    physics.destroy(physics.context);
}

TEST(the_largest_speeds_leave_it_finite) {
    flinch_physics physics = engine_on_earth();
    dummy doll = dummy_person(1, dv3(0, 0, 0));
    doll.states[HAND].velocity = doll.states[FOOT].spin = v3(3e38f, -3e38f, 1e30f);
    dummy_enter(&physics, 0, &doll);
    dummies_run(&physics, &doll, 1, 10);
    check_below(dummy_top_speed(&doll), 2e5);
    doll.bodies[HAND].mass = 3e38f;
    doll.bodies[HAND].radius = 100;
    check_status(physics.build(physics.context, 1, doll.bodies, doll.count), FLINCH_DEGENERATE_BODY);
    physics.destroy(physics.context);
}

TEST(a_bad_def_is_refused_by_name) {
    flinch_engine_def def = flinch_default_engine_def();
    flinch_physics physics;
    flinch_error error;
    def.max_bodies = 0;
    check_status(engine_under_test(&def, &physics, &error), FLINCH_OUT_OF_RANGE);
    check_mentions(error.message, "max_bodies");
    def.gravity.x = NAN;
    check_status(engine_under_test(&def, &physics, &error), FLINCH_NOT_FINITE);
    check_mentions(error.message, "gravity");
}

int run_state_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(two_engines_side_by_side_give_one_result),
                                       cmocka_unit_test(a_rollback_replays_bit_for_bit),
                                       cmocka_unit_test(damaged_state_is_refused_and_changes_nothing),
                                       cmocka_unit_test(entering_forgets_earlier_use),
                                       cmocka_unit_test(running_out_of_bodies_is_reported_and_recovered_from),
                                       cmocka_unit_test(growing_keeps_the_ragdolls_and_earlier_states),
                                       cmocka_unit_test(tells_its_gravity),
                                       cmocka_unit_test(the_largest_speeds_leave_it_finite),
                                       cmocka_unit_test(a_bad_def_is_refused_by_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
