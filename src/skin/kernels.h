/* The inner loops of skinning and denting, once for each kind of processor. */
#ifndef FLINCH_SKIN_KERNELS_H
#define FLINCH_SKIN_KERNELS_H

#include "asset/mesh.h"
#include "flinch/dent.h"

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

typedef struct skin_job {
    const mesh_packet *packets;
    const packet_row *tangent_rows;
    int32_t packet_count;
    const mat3x4 *skinning;
    vertex_streams out;
} skin_job;

/* Changes the vertices of some packets of one batch in place. It reads only the packets' bones and weights.
 */
typedef struct dent_job {
    const mesh_packet *packets;
    int32_t packet_count;
    const flinch_dent_shape *shapes;
    int32_t shape_count;
    const uint16_t *bone_regions;
    vertex_streams vertices;
    const mesh_batch *batch; /* NULL with no bounds to cull by */
    int32_t skipped;         /* how many of its packets come before these */
    const mat3x4 *skinning;
} dent_job;

static inline uint32_t job_bone_regions(const dent_job *job, uint16_t bone) {
    return bone < FLINCH_DENT_BLOCK_BONES ? job->bone_regions[bone] : 0;
}

/* One past the last shape of the region that starts at `first`. */
static inline int32_t job_region_end(const dent_job *job, int32_t first) {
    int32_t end = first + 1;
    while (end < min_i(job->shape_count, first + FLINCH_MAX_REGION_CONTACTS) &&
           job->shapes[end].region_bit == job->shapes[first].region_bit)
        end++;
    return end;
}

typedef struct skin_kernels {
    void (*matrices)(const flinch_bone *bones, int32_t count, const mat3x4 *joints, mat3x4 *skinning);
    void (*skin)(const skin_job *job);
    void (*dent)(const dent_job *job);
} skin_kernels;

skin_kernels flinch_skin_kernels_scalar(void);
skin_kernels flinch_skin_kernels_avx2(void);
skin_kernels flinch_skin_kernels_neon(void);

void flinch_dent_packets_scalar(const dent_job *job);

#endif
