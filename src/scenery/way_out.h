/* Finding the shortest crawl out from under something. All of it is in physics space. */
#ifndef FLINCH_SCENERY_WAY_OUT_H
#define FLINCH_SCENERY_WAY_OUT_H

#include "scenery/scenery.h"

typedef struct way_out {
    float turn;    /* about up, before it sets off */
    bool backward; /* feet first */
    vec3 travel;   /* level */
} way_out;

/* For a person whose hips lie over `ground`, with the head along `ahead`, which is a level unit vector. */
bool flinch_way_out_find(const scenery *around, dvec3 ground, vec3 ahead, float height, way_out *found);

#endif
