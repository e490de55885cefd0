/* Back ends that are made, run and destroyed on different threads do not touch each other. */
#include "conformance/dummy.h"
#include "flinch/jolt.h"
#include "flinch/ode.h"

#include <pthread.h>

typedef struct fall {
    engine_maker *make;
    dummy doll;
    bool failed; /* cmocka's checks work only on the main thread */
} fall;

static void *run_fall(void *argument) {
    fall *run = argument;
    flinch_engine_def def = flinch_default_engine_def();
    flinch_physics physics;
    run->doll = dummy_person(1, dv3(0, 0, 0));
    dummy_throw(&run->doll, v3(1, 0, -3));
    run->failed = run->make(&def, &physics, NULL) || physics.reserve(physics.context, 1) ||
                  physics.build(physics.context, 0, run->doll.bodies, run->doll.count);
    if (run->failed)
        return NULL;
    physics.enter(physics.context, 0, run->doll.states, 0);
    for (int tick = 0; tick < 120; tick++)
        run->failed |= physics.step(physics.context, TICK) != FLINCH_OK;
    physics.read(physics.context, 0, run->doll.states);
    physics.destroy(physics.context);
    return NULL;
}

static void check_threads(engine_maker *make) {
    enum {
        THREADS = 3
    };
    fall alone = {.make = make}, runs[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        runs[i] = alone;
        assert_int_equal(pthread_create(&threads[i], NULL, run_fall, &runs[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    run_fall(&alone);
    check_below(alone.doll.states[HEAD].position.y, 0.5);
    for (int i = 0; i < THREADS; i++) {
        assert_false(runs[i].failed);
        assert_memory_equal(runs[i].doll.states, alone.doll.states, sizeof alone.doll.states);
    }
}

TEST(threads_give_the_result_of_one) {
#ifdef FLINCH_HAS_JOLT
    check_threads(flinch_jolt_create);
#endif
#ifdef FLINCH_HAS_ODE
    check_threads(flinch_ode_create);
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_give_the_result_of_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
