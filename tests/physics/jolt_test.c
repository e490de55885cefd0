#include "conformance/dummy.h"
#include "flinch/jolt.h"

TEST(too_many_contacts_are_reported) {
    flinch_engine_def def = flinch_default_engine_def();
    def.max_contacts = 2;
    flinch_physics physics = engine_with(def);
    dummy doll = dummy_person(1, dv3(0, -1, 0));
    dummy_enter(&physics, 0, &doll);
    check_status(physics.step(physics.context, TICK), FLINCH_PHYSICS_FULL);
    physics.leave(physics.context, 0);
    check_ok(physics.step(physics.context, TICK));
    physics.destroy(physics.context);
}

TEST(lost_contacts_let_nothing_through_the_floor) {
    flinch_engine_def def = flinch_default_engine_def();
    def.max_contacts = 8;
    def.ground = false;
    flinch_physics physics = engine_with(def);
    flinch_box floor = box_at(dv3(0, -0.05, 0), v3(20, 0.1f, 20));
    uint32_t id;
    check_ok(physics.add_box(physics.context, &floor, &id));
    dummy doll = dummy_person(1, dv3(0, 0, 0));
    for (int32_t slot = 0; slot < DUMMY_SLOTS; slot++)
        dummy_enter(&physics, slot, &doll);
    int full = 0;
    for (int tick = 0; tick < 180; tick++)
        full += physics.step(physics.context, TICK) == FLINCH_PHYSICS_FULL;
    check_above(full, 100);
    for (int32_t slot = 0; slot < DUMMY_SLOTS; slot++) {
        physics.read(physics.context, slot, doll.states);
        for (int32_t b = 0; b < doll.count; b++)
            check_above(dummy_center(&doll, b).y, -0.01);
    }
    physics.destroy(physics.context);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(too_many_contacts_are_reported),
                                       cmocka_unit_test(lost_contacts_let_nothing_through_the_floor)};
    int failed = run_conformance(flinch_jolt_create);
    return failed + cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
