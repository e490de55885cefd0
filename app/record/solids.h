/* The triangles that a shape is drawn with. */
#ifndef FLINCH_APP_SOLIDS_H
#define FLINCH_APP_SOLIDS_H

#include "flinch/scenery.h"

/* Writes three corners for each, unless `corners` is NULL, and returns how many corners. A hull that has
 * `indices` is drawn by those, and a capsule as a ball. */
int32_t solid_corners(const flinch_shape_def *shape, flinch_vec3 *corners);

#endif
