/* Distances and sweeps against one triangle. */
#ifndef FLINCH_SKIN_TRIANGLE_H
#define FLINCH_SKIN_TRIANGLE_H

#include "base/maths.h"
#include "flinch/surface.h"

typedef struct triangle {
    vec3 corners[3];
} triangle;

/* A point of a triangle, as the share of each corner. */
typedef struct corner_shares {
    float of[3];
} corner_shares;

static inline vec3 triangle_point(const triangle *face, corner_shares shares) {
    return v3_along(v3_along(face->corners[0], v3_sub(face->corners[1], face->corners[0]), shares.of[1]),
                    v3_sub(face->corners[2], face->corners[0]), shares.of[2]);
}

corner_shares flinch_triangle_nearest(const triangle *face, vec3 point);

/* The fraction of the motion at which the shape first touches, and where; INFINITY if that is past `limit`.
 */
float flinch_triangle_sweep(const triangle *face, const flinch_sweep *sweep, float limit,
                            corner_shares *touch);

#endif
