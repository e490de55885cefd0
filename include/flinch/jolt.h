/* Ragdolls on Jolt Physics. Link flinch::jolt, which defines FLINCH_HAS_JOLT.
 * To use a PhysicsSystem that the game already has, see jolt_attach.hpp. */
#ifndef FLINCH_JOLT_H
#define FLINCH_JOLT_H

#include "flinch/engine.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Makes a Jolt world, which steps on the calling thread. Free it with `physics->destroy(physics->context)`.
 *
 * Jolt's allocator and type registry are process-wide. If the game has not set them up, this does, and
 * leaves them in place; a game that sets up Jolt itself does so before calling this. */
FLINCH_API flinch_status flinch_jolt_create(const flinch_engine_def *def, flinch_physics *physics,
                                            flinch_error *error);

#ifdef __cplusplus
}
#endif
#endif
