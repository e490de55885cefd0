/* Skinning a packet at a time: the twin of skin_scalar.c, compiled for AVX2 and for NEON. */
#ifndef FLINCH_SKIN_WIDE_SKIN_H
#define FLINCH_SKIN_WIDE_SKIN_H

#include "skin/wide_maths.h"

typedef struct wide_matrix {
    lanes3 columns[4];
} wide_matrix;

static inline wide_matrix blend_matrices(const mesh_packet *packet, const mat3x4 *skinning) {
    wide_matrix blend;
    const mat3x4 *bone = &skinning[packet->bones[0]];
    for (int column = 0; column < 4; column++)
        blend.columns[column] = all3(mat_column(bone, column));
    if (packet->bone_count == 1)
        return blend;
    lanes weight = load(packet->rows[ROW_WEIGHTS].lane);
    for (int column = 0; column < 4; column++)
        blend.columns[column] = scale3(blend.columns[column], weight);
    for (int32_t i = 1; i < packet->bone_count; i++) {
        bone = &skinning[packet->bones[i]];
        weight = load(packet->rows[ROW_WEIGHTS + i].lane);
        for (int column = 0; column < 4; column++)
            blend.columns[column] =
                plus_scaled(blend.columns[column], all3(mat_column(bone, column)), weight);
    }
    return blend;
}

static void skin_packets(const skin_job *given) {
    const skin_job job = *given; /* a copy, which the stores below cannot be taken to change */
    for (size_t i = 0; i < (size_t)job.packet_count; i++) {
        const packet_row *rows = job.packets[i].rows;
        wide_matrix blend = blend_matrices(&job.packets[i], job.skinning);
        store_triples(job.out.positions + i * 3 * PACKET_LANES,
                      plus_combination(blend.columns[3], blend.columns, load_rows(rows + ROW_POSITION)));
        if (job.out.tangents) {
            const packet_row *tangent = job.tangent_rows + i * TANGENT_ROWS;
            store_quadruples(job.out.tangents + i * 4 * PACKET_LANES,
                             unit3(combination(blend.columns, load_rows(tangent))), load(tangent[3].lane));
        }
        if (job.out.normals)
            store_triples(job.out.normals + i * 3 * PACKET_LANES,
                          unit3(combination(blend.columns, load_rows(rows + ROW_NORMAL))));
    }
}

#endif
