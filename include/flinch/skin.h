/* Skinning and denting on the CPU. Nothing here allocates, and threads may work on different ranges at once.
 * Normals and tangents come out at unit length. They are turned by the skinning matrices themselves, which is
 * exact where a joint's scale is uniform. A vertex that no dent reaches is, bit for bit, as without dents. */
#ifndef FLINCH_SKIN_H
#define FLINCH_SKIN_H

#include "flinch/dent.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The outputs are in the library's vertex order, hold the whole mesh, and need no special alignment. */
typedef struct flinch_skin_def {
    const flinch_mesh *mesh;
    const flinch_mat3x4 *skinning;  /**< one for each bone, from flinch_mesh_matrices */
    const flinch_dent_block *dents; /**< may be NULL */
    float *positions;               /**< 3 a vertex */
    float *normals;                 /**< 3 a vertex; may be NULL */
    float *tangents;                /**< 4 a vertex; may be NULL; needs `normals`, and a mesh with tangents */
    uint64_t reserved[4];
} flinch_skin_def;

FLINCH_API flinch_skin_def flinch_default_skin_def(const flinch_mesh *mesh);
FLINCH_API flinch_status flinch_skin(const flinch_skin_def *def);
/** Writes `count` vertices from `first` on, and touches no others. However a mesh is split into ranges, the
 * result is the same, bit for bit. */
FLINCH_API flinch_status flinch_skin_range(const flinch_skin_def *def, int32_t first, int32_t count);

/** Vertices that a game has skinned itself, in any order, in model space. They are changed in place. */
typedef struct flinch_dent_vertices_def {
    const flinch_dent_block *dents;
    int32_t vertex_count;
    int32_t influences; /**< default 4 */
    const uint16_t
        *bone_indices;         /**< `influences` a vertex: bones of the mesh that the regions were made on */
    const float *bone_weights; /**< `influences` a vertex, summing to 1 */
    float *positions;          /**< 3 a vertex */
    float *normals;            /**< 3 a vertex; may be NULL */
    float *tangents;           /**< 4 a vertex; may be NULL; needs `normals` */
    flinch_simd simd;
    uint64_t reserved[4];
} flinch_dent_vertices_def;

FLINCH_API flinch_dent_vertices_def flinch_default_dent_vertices_def(const flinch_dent_block *dents);
FLINCH_API flinch_status flinch_dent_vertices(const flinch_dent_vertices_def *def);

#ifdef __cplusplus
}
#endif
#endif
