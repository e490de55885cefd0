#include "dummy.h"

engine_maker *engine_under_test;

int run_conformance(engine_maker *make) {
    engine_under_test = make;
    return run_body_tests() + run_joint_tests() + run_scenery_tests() + run_object_tests() +
           run_state_tests();
}

flinch_physics engine_with(flinch_engine_def def) {
    flinch_physics physics;
    check_ok(engine_under_test(&def, &physics, NULL));
    check_ok(physics.reserve(physics.context, DUMMY_SLOTS));
    return physics;
}

flinch_physics engine_on_earth(void) {
    return engine_with(flinch_default_engine_def());
}

flinch_physics engine_in_space(void) {
    flinch_engine_def def = flinch_default_engine_def();
    def.gravity = v3(0, 0, 0);
    def.ground = false;
    return engine_with(def);
}

void dummy_enter(const flinch_physics *physics, int32_t slot, const dummy *doll) {
    check_ok(physics->build(physics->context, slot, doll->bodies, doll->count));
    physics->enter(physics->context, slot, doll->states, 0);
}

void dummies_run(const flinch_physics *physics, dummy *dolls, int32_t count, int32_t ticks) {
    for (int32_t tick = 0; tick < ticks; tick++) {
        for (int32_t i = 0; i < count; i++)
            if (physics->awake(physics->context, i))
                physics->control(physics->context, i, dolls[i].controls, TICK);
        check_ok(physics->step(physics->context, TICK));
    }
    for (int32_t i = 0; i < count; i++)
        physics->read(physics->context, i, dolls[i].states);
}

void dummies_settle(const flinch_physics *physics, dummy *dolls, int32_t count) {
    bool awake = true;
    for (int32_t tick = 0; awake; tick++) {
        check(tick < 600, "still awake after 10 s, at up to %g m/s", (double)dummy_top_speed(dolls));
        dummies_run(physics, dolls, count, 1);
        awake = false;
        for (int32_t i = 0; i < count; i++)
            awake |= physics->awake(physics->context, i);
    }
}

flinch_box box_at(dvec3 center, vec3 size) {
    return (flinch_box){.center = center, .rotation = quat_identity(), .size = size};
}
