/* What a character is doing. It is in exactly one phase; character/phase.c alone changes it. */
#ifndef FLINCH_BEHAVIOUR_PHASE_H
#define FLINCH_BEHAVIOUR_PHASE_H

#include "flinch/world.h"

typedef enum phase {
    PHASE_STANDING,   /* a partial ragdoll too */
    PHASE_STAGGERING, /* on its feet, and Flinch moves it */
    PHASE_STUMBLING,  /* knocked down, and still on its feet for a step or two */
    PHASE_POWERED,    /* a full ragdoll that the animation still shows through, or drives */
    PHASE_FALLING,    /* knocked down, and fighting the fall */
    PHASE_LIMP,       /* alive, with physics alone in charge */
    PHASE_RISING,     /* from the lying pose back to the game's control */
    PHASE_DYING,      /* dead and still animated: it plays its death, or waits for bodies */
    PHASE_COLLAPSING, /* dead, and its drive toward the animation dies away */
    PHASE_SLUMPING,   /* dead, and its strength goes */
    PHASE_DEAD,
    PHASE_LOST, /* it has fallen out of the world, and stopped */
    PHASE_LOST_DEAD,
    PHASE_COUNT
} phase;

/* A set of phases, such as IN(FALLING) | IN(LIMP). */
typedef uint32_t phase_set;
#define IN(name) ((phase_set)1 << PHASE_##name)

#define ON_FEET_PHASES (IN(STANDING) | IN(STAGGERING) | IN(STUMBLING))
#define UPRIGHT_PHASES (ON_FEET_PHASES | IN(RISING))
#define DEAD_PHASES (IN(DYING) | IN(COLLAPSING) | IN(SLUMPING) | IN(DEAD) | IN(LOST_DEAD))
#define LOST_PHASES (IN(LOST) | IN(LOST_DEAD))
/* The animation has no more say: the pose that it last had is held under the ragdoll. */
#define HELD_PHASES (IN(FALLING) | IN(LIMP) | IN(SLUMPING) | IN(DEAD))

static inline bool phase_in(phase now, phase_set set) {
    return (set >> now & 1) != 0;
}

static inline bool phase_is_down(phase now) {
    return !phase_in(now, UPRIGHT_PHASES);
}

/* What the game is told. */
static inline flinch_state phase_state(phase now) {
    return phase_is_down(now) || now == PHASE_STUMBLING ? FLINCH_STATE_RAGDOLL
           : now == PHASE_RISING                        ? FLINCH_STATE_GETTING_UP
                                                        : FLINCH_STATE_ANIMATED;
}

#endif
