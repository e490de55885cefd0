/* Scenery and props for a physics world that a bundled back end owns: see `add_shape` and `add_object` in
 * physics.h. All of it is in the world's axes and in metres, whatever the world's unit. */
#ifndef FLINCH_SCENERY_H
#define FLINCH_SCENERY_H

#include "flinch/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The most triangles in a mesh or a height field, and the most points. */
#define FLINCH_MAX_SHAPE_TRIANGLES (1 << 22)

typedef enum flinch_shape_kind {
    FLINCH_SHAPE_BOX = 0,         /**< `size` */
    FLINCH_SHAPE_CAPSULE = 1,     /**< `radius`, and `size.y` between its ends' centres: 0 for a ball */
    FLINCH_SHAPE_CONVEX = 2,      /**< the hull of `points`; of over 98, the outermost 98 or fewer */
    FLINCH_SHAPE_MESH = 3,        /**< `points` and `indices` */
    FLINCH_SHAPE_HEIGHT_FIELD = 4 /**< `heights` along Y, spread over `size.x` and `size.z` */
} flinch_shape_kind;

/** In the shape's own frame; all but hulls and meshes are centred on its origin. The arrays are copied. */
typedef struct flinch_shape_def {
    flinch_shape_kind kind;
    flinch_vec3 size; /**< whole lengths, up to 1e7 */
    float radius;
    /** A mesh or a height field is solid only from the side on which its corners run counter-clockwise, or
     * from above, unless this is set. */
    bool two_sided;
    const flinch_vec3 *points;
    const uint32_t *indices; /**< three for a triangle */
    const float *heights;    /**< `rows` along Z, each of `columns` along X; NaN makes a hole */
    int32_t point_count, index_count, columns, rows;
    uint64_t reserved[4];
} flinch_shape_def;

/** A shape in the world: fixed, or moving steadily if it has a velocity or a spin, or with a mass a prop. */
typedef struct flinch_object_def {
    uint32_t shape;
    flinch_dvec3 position; /**< of the shape's origin */
    flinch_quat rotation;
    flinch_vec3 velocity; /**< up to 1e4 */
    flinch_vec3 spin;     /**< up to 100 */
    float mass;           /**< 0, the default, or 1e-4 to 1e9; a mesh or a height field has none */
    uint32_t layers;      /**< bits, for a character's `mask`; default 1 */
    uint64_t user_data;   /**< yours; it comes back in hits and impacts */
    uint64_t reserved[4];
} flinch_object_def;

FLINCH_API flinch_shape_def flinch_default_shape_def(flinch_shape_kind kind);
FLINCH_API flinch_object_def flinch_default_object_def(uint32_t shape);

#ifdef __cplusplus
}
#endif
#endif
