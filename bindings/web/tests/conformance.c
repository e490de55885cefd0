/* The physics conformance suite's tests of bodies and joints, on the back end that conformance.test.mjs
 * makes. */
#include "physics/conformance/dummy.h"

#define IMPORT(name) __attribute__((import_module("test"), import_name(#name)))

IMPORT(create) const flinch_physics *test_create(float gravity, bool ground);
IMPORT(step) flinch_status test_step(void *context, float seconds);
IMPORT(destroy) void test_destroy(void *context);

static flinch_status create(const flinch_engine_def *def, flinch_physics *physics,
                            flinch_error *error __attribute__((unused))) {
    *physics = *test_create(-def->gravity.y, def->ground);
    physics->step = test_step;
    physics->destroy = test_destroy;
    return FLINCH_OK;
}

__attribute__((export_name("run"))) int run(void) {
    engine_under_test = create;
    return run_body_tests() + run_joint_tests();
}
