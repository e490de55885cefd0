/* The mesh as skinning and the surface queries read it. */
#ifndef FLINCH_ASSET_MESH_H
#define FLINCH_ASSET_MESH_H

#include "base/cpu.h"
#include "base/maths.h"
#include "base/memory.h"
#include "flinch/mesh.h"

#define PACKET_LANES 8

/* One value for each vertex of a packet. */
typedef struct packet_row {
    float lane[PACKET_LANES];
} packet_row;

/* A packet's rows: x, y and z of the position and of the normal, then the weights of each of its bones. */
enum {
    ROW_POSITION = 0,
    ROW_NORMAL = 3,
    ROW_WEIGHTS = 6,
    TANGENT_ROWS = 4
};

/* Eight consecutive vertices, skinned together by all the bones that any of them has. Vertices are sorted by
 * their bones, so most packets have no more bones than each of their vertices. */
typedef struct mesh_packet {
    const packet_row *rows;
    const uint16_t *bones; /* ascending, so that a vertex's result does not depend on its neighbours */
    int32_t bone_count;
    int32_t run; /* how many packets, from this one on, have the same bones */
} mesh_packet;

#define GROUP_PACKETS 4
#define BATCH_PACKETS (GROUP_PACKETS * PACKET_LANES)

typedef struct batch_bone {
    packet_row absence; /* for each group: 0 if it has this bone, else minus infinity */
    uint32_t packets;   /* bit i: packet i has it */
    uint16_t bone;
} batch_bone;

/* Bounds consecutive packets, a group of them in each lane, in the way of mesh_node below. */
typedef struct mesh_batch {
    packet_row center[3], half_size[3];
    const batch_bone *bones;
    int32_t bone_count;
    uint32_t rigid; /* bit i: packet i has one bone */
} mesh_batch;

/* Bounds some triangles: however they are posed, they lie in the hull of this box as each bone moves it. */
typedef struct mesh_node {
    vec3 center, half_size; /* in the mesh's coordinates */
    const uint16_t *bones;
    int32_t bone_count;
    int32_t first, count; /* in flinch_mesh::sorted_triangles */
    int32_t size; /* of the subtree, which follows the node: 1 for a leaf, else there are two children */
} mesh_node;

struct flinch_mesh {
    flinch_mesh_def data;
    const uint32_t *source_vertices;
    cpu_kernels kernels;
    const mesh_packet *packets; /* the last is filled up with copies of the last vertex */
    const packet_row *tangent_rows;
    const mesh_batch *batches;
    const mesh_node *nodes; /* one tree after another */
    int32_t node_count;
    const uint32_t *sorted_triangles;
    arena memory;
};

static inline vec3 v3_at(const float *triples, size_t index) {
    return v3(triples[3 * index], triples[3 * index + 1], triples[3 * index + 2]);
}

static inline void v3_put(float *triples, size_t index, vec3 v) {
    triples[3 * index] = v.x;
    triples[3 * index + 1] = v.y;
    triples[3 * index + 2] = v.z;
}

/* As v3_unit_or, for a vector so short or so long that its square would underflow or overflow. */
static inline vec3 direction_or(vec3 v, vec3 fallback) {
    float largest = max_f(fabsf(v.x), max_f(fabsf(v.y), fabsf(v.z)));
    if (!v3_finite(v) || largest == 0)
        return fallback;
    return v3_unit_or(v3(v.x / largest, v.y / largest, v.z / largest), fallback);
}

/* The blend of a vertex's skinning matrices. */
static inline mat3x4 mesh_vertex_matrix(const flinch_mesh_def *data, const mat3x4 *skinning, size_t vertex) {
    mat3x4 blend = {{{0}}};
    size_t first = vertex * (size_t)data->influences;
    for (size_t i = first; i < first + (size_t)data->influences && data->bone_weights[i] > 0; i++)
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                blend.m[row][column] +=
                    data->bone_weights[i] * skinning[data->bone_indices[i]].m[row][column];
    return blend;
}

static inline vec3 mesh_vertex_position(const flinch_mesh_def *data, const mat3x4 *skinning, size_t vertex) {
    vec3 rest = v3_at(data->positions, vertex), sum = v3(0, 0, 0);
    size_t first = vertex * (size_t)data->influences;
    for (size_t i = first; i < first + (size_t)data->influences && data->bone_weights[i] > 0; i++)
        sum = v3_along(sum, mat_point(&skinning[data->bone_indices[i]], rest), data->bone_weights[i]);
    return sum;
}

/* The steps of making a mesh. Those that return false ran out of memory. */
flinch_status flinch_mesh_check(const flinch_mesh_def *def, flinch_error *error);
bool flinch_mesh_take_vertices(flinch_mesh *mesh, const flinch_mesh_def *def, arena *scratch);
bool flinch_mesh_build_packets(flinch_mesh *mesh, arena *scratch);
/* For packets whose `run` is 1. */
void flinch_mesh_count_runs(mesh_packet *packets, int32_t count);
bool flinch_mesh_build_batches(flinch_mesh *mesh, arena *scratch);
bool flinch_mesh_build_trees(flinch_mesh *mesh, arena *scratch);

/* A unit normal for each of the def's vertices: its own, or where it has none, a smooth one. */
float *flinch_mesh_unit_normals(const flinch_mesh_def *def, arena *scratch);

#endif
