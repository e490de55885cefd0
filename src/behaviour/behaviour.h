/* Behaviours: each reads the senses, and says what it wants of the body. None sees the world, the character
 * or another behaviour, so each can be tested with a rig alone. */
#ifndef FLINCH_BEHAVIOUR_BEHAVIOUR_H
#define FLINCH_BEHAVIOUR_BEHAVIOUR_H

#include "behaviour/senses.h"
#include "ragdoll/intent.h"

/* The behaviours of a body on its feet, which change its pose. Each is behaviour/NAME.c, and adds to what
 * those before it have asked. */
#define UPRIGHT_BEHAVIOURS(X) X(stumble) X(scramble) X(swing) X(recoil) X(clutch) X(brace)

/* Those of a ragdoll, which work its motors, and the phases that each acts in. A later one has priority. */
#define BEHAVIOURS(X)                                                                                        \
    X(tense, IN(FALLING))                                                                                    \
    X(guard, IN(FALLING))                                                                                    \
    X(crumple, IN(FALLING))                                                                                  \
    X(reach, IN(FALLING))                                                                                    \
    X(flail, IN(FALLING))                                                                                    \
    X(slump, IN(SLUMPING))

typedef void upright_behaviour(const flinch_rig *rig, const upright_senses *sensed, pose_intent *wanted);

#define DECLARE_UPRIGHT(name) upright_behaviour flinch_behaviour_##name;
UPRIGHT_BEHAVIOURS(DECLARE_UPRIGHT)

/* Asks them all. */
void flinch_behaviours_pose(const flinch_rig *rig, const upright_senses *sensed, pose_intent *wanted);

/* `wanted` comes in asking for nothing. */
typedef void behaviour_function(const flinch_rig *rig, const senses *sensed, intent *wanted);

#define DECLARE_BEHAVIOUR(name, phases) behaviour_function flinch_behaviour_##name;
BEHAVIOURS(DECLARE_BEHAVIOUR)

/* Whether any behaviour acts in the phase. */
bool flinch_behaviours_act_in(phase now);
/* Asks those that do, and lays their intents over `muscles` in order of priority. */
void flinch_behaviours_run(const flinch_rig *rig, const senses *sensed, muscle *muscles);

#endif
