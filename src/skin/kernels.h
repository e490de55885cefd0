/* The inner loops of skinning and denting, once for each kind of processor. */
#ifndef FLINCH_SKIN_KERNELS_H
#define FLINCH_SKIN_KERNELS_H

#include "asset/mesh.h"
#include "dent/bone_table.h"
#include "skin/dent_plan.h"

/* Added to a squared length, so that a zero vector is normalised to zero. */
#define LEAST_SQUARE 1e-36f

/* Where some vertices are. `normals` may be NULL, and so may `tangents`, which needs them. */
typedef struct vertex_streams {
    float *positions, *normals, *tangents;
} vertex_streams;

static inline vertex_streams streams_from(vertex_streams all, size_t vertex) {
    return (vertex_streams){all.positions + 3 * vertex, all.normals ? all.normals + 3 * vertex : NULL,
                            all.tangents ? all.tangents + 4 * vertex : NULL};
}

/* Some consecutive packets of a mesh. `out` starts at the first of them. */
typedef struct skin_job {
    const flinch_mesh *mesh;
    int32_t first, count;
    const mat3x4 *skinning;
    vertex_streams out;
    const dent_plan *dents; /* NULL with none */
    bone_table bone_regions;
} skin_job;

/* Packets to dent. Only their bones and weights are read. */
typedef struct dent_job {
    const dent_plan *plan;
    bone_table bone_regions;
    const mesh_packet *packets;
} dent_job;

static inline uint32_t job_bone_regions(const dent_job *job, uint16_t bone) {
    return regions_of_bone(job->bone_regions, bone);
}

typedef struct skin_kernels {
    void (*matrices)(const flinch_bone *bones, int32_t count, const mat3x4 *joints, mat3x4 *skinning);
    void (*skin)(const skin_job *job);
    /* Changes the vertices of the job's first packet in place. */
    void (*dent)(const dent_job *job, vertex_streams vertices);
} skin_kernels;

skin_kernels flinch_skin_kernels_scalar(void);
skin_kernels flinch_skin_kernels_avx2(void);
skin_kernels flinch_skin_kernels_neon(void);
skin_kernels flinch_skin_kernels_wasm(void);

void flinch_dent_packet_scalar(const dent_job *job, vertex_streams vertices);

#endif
