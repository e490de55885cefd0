/* A free box, for a prop that a character has dropped. As simple bodies do, it finds the scenery with rays
 * and pushes nothing. All of it is in physics space. */
#ifndef FLINCH_SOLVER_BOX_H
#define FLINCH_SOLVER_BOX_H

#include "scenery/scenery.h"

typedef struct free_box {
    flinch_body_state state; /* of its centre */
    vec3 half_size;
    bool touches; /* the ground bears it */
    float still;  /* for how long it has been */
    float height; /* of its centre over the ground, as it came to rest */
} free_box;

/* False if it lies as it did. */
bool flinch_box_step(free_box *box, const scenery *around, vec3 gravity, float seconds);

#endif
