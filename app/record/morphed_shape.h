/* A character's mesh before skinning, as its morph targets have moved it. */
#ifndef FLINCH_APP_MORPHED_SHAPE_H
#define FLINCH_APP_MORPHED_SHAPE_H

#include "base/memory.h"
#include "render/render.h"
#include "scene/runner.h"

/* Start it as zeros. */
typedef struct morphed_shape {
    float *weights;
    flinch_vec3 *positions, *normals;
} morphed_shape;

/* Gives `drawn` the shape, unless every weight is its default, or there is no memory for it. */
void morphed_shape_show(morphed_shape *self, arena *memory, const runner *run, int32_t character,
                        render_character *drawn);

#endif
