/* Finding a point on a shown character: on its skin, or on its bodies' capsules where there is no mesh. */
#ifndef FLINCH_COMMAND_SKIN_SEARCH_H
#define FLINCH_COMMAND_SKIN_SEARCH_H

#include "flinch/surface.h"
#include "ragdoll/placed_rig.h"

typedef struct skin_point {
    vec3 point, normal; /* in model space */
    int32_t joint;
    float fraction;
} skin_point;

bool flinch_skin_swept(const placed_rig *placed, const flinch_sweep *sweep, skin_point *found);
skin_point flinch_skin_nearest(const placed_rig *placed, vec3 point);
/* A sphere around the character, in model space; returns its radius. */
float flinch_skin_bounds(const placed_rig *placed, vec3 *center);

#endif
