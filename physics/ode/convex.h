/* The distance between two convex hulls, which ODE cannot give: it finds only those that overlap. */
#ifndef FLINCH_ODE_CONVEX_H
#define FLINCH_ODE_CONVEX_H

#include "base/maths.h"

/* Three points are a triangle, solid from the side on which they run counter-clockwise. */
typedef struct convex {
    const dvec3 *points;
    int32_t count;
} convex;

typedef struct separation {
    float distance; /* negative where they overlap */
    vec3 normal;    /* from `b` toward `a` */
    dvec3 on_a, on_b;
} separation;

separation flinch_ode_separation(convex a, convex b);

static inline vec3 triangle_normal(const dvec3 *corners) {
    return v3_unit_or(v3_cross(dv3_sub(corners[1], corners[0]), dv3_sub(corners[2], corners[0])),
                      v3(0, 1, 0));
}

#endif
