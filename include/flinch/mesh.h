/* A skinned mesh. The library owns the vertex order, since skinning is fastest in that order. */
#ifndef FLINCH_MESH_H
#define FLINCH_MESH_H

#include "flinch/skeleton.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FLINCH_MAX_VERTICES (1 << 24)
#define FLINCH_MAX_BONES 16384
#define FLINCH_MAX_INFLUENCES 256

typedef struct flinch_mesh flinch_mesh;

/** A joint as a skin binds it. One joint may have several bones, when several skins or rigid parts use it. */
typedef struct flinch_bone {
    int32_t joint;
    flinch_mat3x4 inverse_bind; /**< from the mesh's coordinates to the joint's */
} flinch_bone;

typedef struct flinch_mesh_def {
    const flinch_skeleton *skeleton; /**< borrowed for the mesh's lifetime */
    const flinch_bone *bones;
    int32_t bone_count;
    int32_t vertex_count;
    const float *positions; /**< 3 a vertex */
    const float *normals;   /**< 3 a vertex; NULL makes smooth ones from the triangles */
    const float *tangents;  /**< 4 a vertex, the last being the sign; may be NULL */
    const float *uvs;       /**< 2 a vertex; may be NULL */
    const float *colors;    /**< 4 a vertex, linear RGBA; may be NULL */
    /** `influences` bones and weights a vertex. Weights are normalised; a vertex with none follows its
     * first bone. */
    const uint16_t *bone_indices;
    const float *bone_weights;
    int32_t influences; /**< default 4 */
    int32_t index_count;
    const uint32_t *indices; /**< triangles, counter-clockwise */
    flinch_simd simd;
    flinch_allocator allocator;
    uint64_t reserved[4];
} flinch_mesh_def;

FLINCH_API flinch_mesh_def flinch_default_mesh_def(const flinch_skeleton *skeleton);
FLINCH_API flinch_status flinch_mesh_create(const flinch_mesh_def *def, flinch_mesh **mesh,
                                            flinch_error *error);
FLINCH_API void flinch_mesh_destroy(flinch_mesh *mesh);

/** The mesh in the library's vertex order, ready to upload: normals always there, weights normalised and
 * heaviest first, triangles in the order given. The arrays live as long as the mesh does. */
FLINCH_API const flinch_mesh_def *flinch_mesh_data(const flinch_mesh *mesh);
/** For each vertex in the library's order, its index in the arrays that the mesh was made from. */
FLINCH_API const uint32_t *flinch_mesh_source_vertices(const flinch_mesh *mesh);

/** From each joint's model-space matrix, writes each bone's skinning matrix. */
FLINCH_API void flinch_mesh_matrices(const flinch_mesh *mesh, const flinch_mat3x4 *joints,
                                     flinch_mat3x4 *skinning);

#ifdef __cplusplus
}
#endif
#endif
