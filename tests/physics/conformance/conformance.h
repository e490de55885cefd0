/* What a physics back end must do. To try yours, compile this folder and ../../support/check.c with a main
 * that calls run_conformance; docs/physics.md has the command. */
#ifndef FLINCH_TESTS_CONFORMANCE_H
#define FLINCH_TESTS_CONFORMANCE_H

#include "flinch/engine.h"

typedef flinch_status engine_maker(const flinch_engine_def *def, flinch_physics *physics,
                                   flinch_error *error);

/* Returns how many tests failed. The back end needs `step`; tests of `save` and of boxes are skipped where
 * those are NULL. */
int run_conformance(engine_maker *make);

#endif
