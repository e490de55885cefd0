/* Finding room for a fallen character to stand. All of it is in physics space. */
#ifndef FLINCH_SCENERY_STANDING_SPOT_H
#define FLINCH_SCENERY_STANDING_SPOT_H

#include "scenery/scenery.h"

#define HEAD_PATH_POINTS 4
#define MAX_NEIGHBOURS 48

/* Another character's capsule, where it stands or will stand. */
typedef struct neighbour {
    vec3 offset; /* from the pelvis */
    float radius, height;
} neighbour;

typedef struct spot_search {
    scenery around;
    dvec3 pelvis, wanted;
    float height, radius; /* of the standing capsule */
    neighbour neighbours[MAX_NEIGHBOURS];
    int32_t neighbour_count;
} spot_search;

/* Keeps it if it may be in the way. */
void flinch_spot_search_add(spot_search *search, neighbour other);
/* Finds the place nearest to `wanted` where the capsule fits, and that can be reached from `pelvis`. It
 * prefers one with ground under both feet, where the head has room at each of `head_path`, which are offsets
 * from the place. */
bool flinch_spot_search_run(const spot_search *search, const vec3 head_path[HEAD_PATH_POINTS], dvec3 *spot);

#endif
