/* Queries against a posed mesh, without its dents. They skin only the triangles that they come near, and
 * allocate nothing. All is in model space; `skinning` is from flinch_mesh_matrices. */
#ifndef FLINCH_SURFACE_H
#define FLINCH_SURFACE_H

#include "flinch/mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct flinch_surface_hit {
    bool found;         /**< if false, the rest says nothing */
    flinch_vec3 point;  /**< on the skin */
    flinch_vec3 normal; /**< the smooth, outward, unit normal there */
    float distance;     /**< how far the shape moved, or how far the nearest point is */
    float fraction;     /**< of `motion`; 0 for the nearest point */
    int32_t joint;      /**< the heaviest there; flinch_region_set_joint_region gives its region */
    int32_t triangle;
    uint64_t reserved[2];
} flinch_surface_hit;

/** A capsule that moves in a straight line. With `from` equal to `to` it is a sphere, and with no radius as
 * well, a ray. */
typedef struct flinch_sweep {
    flinch_vec3 from, to; /**< the centres of its ends, at the start */
    float radius;
    flinch_vec3 motion;
    uint64_t reserved[2];
} flinch_sweep;

/** A ray from `origin` to `origin + motion`. */
FLINCH_API flinch_sweep flinch_default_sweep(flinch_vec3 origin, flinch_vec3 motion);

/** Finds the first touch, on either side of a triangle. A shape that starts in touch has a fraction of 0. */
FLINCH_API flinch_status flinch_surface_sweep(const flinch_mesh *mesh, const flinch_mat3x4 *skinning,
                                              const flinch_sweep *sweep, flinch_surface_hit *hit);
/** Finds the skin nearest to `point`. Only a mesh with no triangles has none. */
FLINCH_API flinch_status flinch_surface_nearest(const flinch_mesh *mesh, const flinch_mat3x4 *skinning,
                                                flinch_vec3 point, flinch_surface_hit *hit);

#ifdef __cplusplus
}
#endif
#endif
