/* Ragdolls on the Open Dynamics Engine. Link flinch::ode, which defines FLINCH_HAS_ODE. */
#ifndef FLINCH_ODE_H
#define FLINCH_ODE_H

#include "flinch/engine.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Makes an ODE world, which steps on the calling thread. Free it with `physics->destroy(physics->context)`.
 */
FLINCH_API flinch_status flinch_ode_create(const flinch_engine_def *def, flinch_physics *physics,
                                           flinch_error *error);

#ifdef __cplusplus
}
#endif
#endif
