/* What a staggering body finds around it: ground for a foot, and walls. Points are in `frame`, whose Y is up
 * and whose lengths are those of a person of reference size. */
#ifndef FLINCH_RAGDOLL_FOOTHOLD_H
#define FLINCH_RAGDOLL_FOOTHOLD_H

#include "ragdoll/pose_intent.h"
#include "ragdoll/root_frame.h"
#include "scenery/scenery.h"

#define HURDLE_HEIGHT 0.2f

typedef struct surroundings {
    scenery around;
    root_frame frame;
} surroundings;

typedef struct foothold_query {
    vec3 from;                 /* the ground under the ankle */
    vec3 to;                   /* where it should go, at the height of the ground under the other foot */
    vec3 was_forward, forward; /* the way that the foot points now; and will then, level */
    float heel, toe;           /* how far they are from the ankle */
    bool may_hurdle;           /* the step has not begun, so it can still be made a high one */
} foothold_query;

typedef struct foothold {
    bool found;
    bool blocked; /* it falls short, at a drop or at something in the way */
    bool hurdles; /* the foot has to go HURDLE_HEIGHT up to get there */
    vec3 point, normal;
    vec3 velocity; /* of the ground, in physics space */
} foothold;

/* The ground from `above` the point to `below` it. */
foothold flinch_foothold_under(const surroundings *place, vec3 point, float above, float below);
/* The nearest place to `to`, on the way there, where the foot fits. With none, it is `from`. */
foothold flinch_foothold_find(const surroundings *place, const foothold_query *query);
/* Looks ahead of a body of this `girth` that stands at `centre`, and forgets the walls that it has left. */
void flinch_walls_find(const surroundings *place, vec3 centre, vec3 velocity, float girth, wall *walls);

#endif
