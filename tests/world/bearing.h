/* Watches a get-up's skin against level ground. Lengths are as on a character whose extent is 1.8 m. */
#ifndef FLINCH_TESTS_BEARING_H
#define FLINCH_TESTS_BEARING_H

#include "stage.h"

/* The worst of each so far. */
typedef struct bearing {
    float sink, gap; /* of the lowest skin */
    float scuff;     /* as `slide`, while it gathers itself */
    float slide;     /* of a hand or a foot, while its skin stays on the ground */
    float overhang;  /* of the centre of mass past what touches, now and as it is moving, once it has gathered
                        itself and its hips are off the ground */
    float pop;       /* how much a joint's step grows from one frame to the next */
    float shake;     /* the lesser of a step and the next, where a joint turns straight back */
    float seconds;
} bearing;

/* The actor's skin in the world, which the caller frees. */
vec3 *skin_of(const stage *on, int32_t *count);
/* Steps the stage from before a get-up until it is over. */
void bearing_watch(stage *on, float ground, bearing *worst);

#endif
