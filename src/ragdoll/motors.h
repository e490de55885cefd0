/* From the game's drives and the behaviours' intents to the engine's orders. */
#ifndef FLINCH_RAGDOLL_MOTORS_H
#define FLINCH_RAGDOLL_MOTORS_H

#include "ragdoll/intent.h"
#include "ragdoll/placed_rig.h"
#include "ragdoll/ragdoll.h"
#include "ragdoll/weights.h"

/* Each body's muscle as the game's drives and a pull's weights have it, toward the `animated` pose.
 * `pulled_body` may be FLINCH_NONE. */
void flinch_motors_drive(const flinch_rig *rig, const body_pose *animated, const weight_sets *sets,
                         const body_weight *weights, int32_t pulled_body, muscle *muscles);
/* The same for the dead, who have `strength` of a weak drive left, from 1 to 0. */
void flinch_motors_slacken(const flinch_rig *rig, const body_pose *animated, float strength, muscle *muscles);
/* Lays an intent over `muscles`, which hold all that has less priority. */
void flinch_motors_merge(const intent *wanted, int32_t body_count, muscle *muscles);
/* Fills in the motors of `controls`, whose `simulated` flags are set, and says whether any is on. */
bool flinch_motors_order(const placed_rig *placed, const ragdoll_build *build, const muscle *muscles,
                         flinch_body_control *controls);

#endif
