#include "skin/kernels.h"

static void multiply_matrices(const flinch_bone *bones, int32_t count, const mat3x4 *joints,
                              mat3x4 *skinning) {
    for (int32_t i = 0; i < count; i++)
        skinning[i] = mat_mul(&joints[bones[i].joint], &bones[i].inverse_bind);
}

static vec3 lane_of(const packet_row *rows, size_t lane) {
    return v3(rows[0].lane[lane], rows[1].lane[lane], rows[2].lane[lane]);
}

static mat3x4 blend_matrices(const mesh_packet *packet, size_t lane, const mat3x4 *skinning) {
    mat3x4 blend = {{{0}}};
    for (int32_t i = 0; i < packet->bone_count; i++) {
        float weight = packet->rows[ROW_WEIGHTS + i].lane[lane];
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                blend.m[row][column] += weight * skinning[packet->bones[i]].m[row][column];
    }
    return blend;
}

static vec3 turn(const mat3x4 *blend, vec3 direction) {
    vec3 turned = mat_vector(blend, direction);
    return v3_scale(turned, 1 / sqrtf(v3_dot(turned, turned) + LEAST_SQUARE));
}

static void skin_packet(const skin_job *job, int32_t index, vertex_streams out) {
    const mesh_packet *packet = &job->mesh->packets[index];
    for (size_t lane = 0; lane < PACKET_LANES; lane++) {
        mat3x4 blend = blend_matrices(packet, lane, job->skinning);
        v3_put(out.positions, lane, mat_point(&blend, lane_of(packet->rows + ROW_POSITION, lane)));
        if (out.normals)
            v3_put(out.normals, lane, turn(&blend, lane_of(packet->rows + ROW_NORMAL, lane)));
        if (out.tangents) {
            const packet_row *rows = job->mesh->tangent_rows + index * TANGENT_ROWS;
            v3_put(out.tangents + 4 * lane, 0, turn(&blend, lane_of(rows, lane)));
            out.tangents[4 * lane + 3] = rows[3].lane[lane];
        }
    }
    if (job->dents)
        flinch_dent_packet_scalar(&(dent_job){job->dents, job->bone_regions, packet}, out);
}

static void skin_packets(const skin_job *job) {
    for (int32_t i = 0; i < job->count; i++)
        skin_packet(job, job->first + i, streams_from(job->out, (size_t)i * PACKET_LANES));
}

skin_kernels flinch_skin_kernels_scalar(void) {
    return (skin_kernels){multiply_matrices, skin_packets, flinch_dent_packet_scalar};
}
