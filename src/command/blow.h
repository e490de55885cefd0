/* What a hit and a push have in common: the tier that they come to, and the reaction to it. */
#ifndef FLINCH_COMMAND_BLOW_H
#define FLINCH_COMMAND_BLOW_H

#include "character/world.h"

/* Anything faster is a mistake in units, and would only carry the body out of the world within a tick. */
#define TOP_BLOW_SPEED 200.0f

/* In model space. */
typedef struct blow {
    bool touches; /* false for a push, which has no place */
    int32_t body; /* FLINCH_NONE for a push, or in a rig with no bodies */
    vec3 point, normal;
    vec3 direction; /* of unit length */
    float speed;    /* its impulse for each kilogram */
    flinch_tier forced_tier, max_tier;
    int32_t montage;
    bool animation, physics;
} blow;

typedef struct blow_outcome {
    flinch_tier tier;
    float total; /* the speed that it and those before it add up to */
    flinch_instance instance;
    bool no_bodies;
} blow_outcome;

flinch_status flinch_tiers_check(flinch_tier forced, flinch_tier most, const char *owner,
                                 flinch_error *error);
/* Adds it to those before it, and says what the character will really do about it. */
blow_outcome flinch_blow_weigh(character *self, const blow *hit);
void flinch_blow_react(character *self, const blow *hit, blow_outcome *outcome);

#endif
