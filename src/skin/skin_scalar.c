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

static void skin_packets(const skin_job *job) {
    for (size_t vertex = 0; vertex < (size_t)job->packet_count * PACKET_LANES; vertex++) {
        size_t index = vertex / PACKET_LANES, lane = vertex % PACKET_LANES;
        const mesh_packet *packet = &job->packets[index];
        mat3x4 blend = blend_matrices(packet, lane, job->skinning);
        v3_put(job->out.positions, vertex, mat_point(&blend, lane_of(packet->rows + ROW_POSITION, lane)));
        if (job->out.normals)
            v3_put(job->out.normals, vertex, turn(&blend, lane_of(packet->rows + ROW_NORMAL, lane)));
        if (job->out.tangents) {
            const packet_row *rows = job->tangent_rows + index * TANGENT_ROWS;
            v3_put(job->out.tangents + 4 * vertex, 0, turn(&blend, lane_of(rows, lane)));
            job->out.tangents[4 * vertex + 3] = rows[3].lane[lane];
        }
    }
}

skin_kernels flinch_skin_kernels_scalar(void) {
    return (skin_kernels){multiply_matrices, skin_packets, flinch_dent_packets_scalar};
}
