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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(too_many_contacts_are_reported)};
    int failed = run_conformance(flinch_jolt_create);
    return failed + cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
