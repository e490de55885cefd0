/* Skinning a packet at a time: the twin of skin_scalar.c, compiled for AVX2 and for NEON. */
#ifndef FLINCH_SKIN_WIDE_SKIN_H
#define FLINCH_SKIN_WIDE_SKIN_H

#include "skin/wide_maths.h"

/* Bones that several packets share are spread across the lanes once for all of them, up to this many. */
#define TABLED_BONES 4
#define SHORTEST_RUN 3
/* How far a normal's squared length may be from 1. */
#define EVEN_ENOUGH 1e-5f

typedef struct wide_matrix {
    lanes3 columns[4];
} wide_matrix;

/* A skinned packet that is kept back for dents. Its directions are not yet of unit length. */
typedef struct held_packet {
    lanes3 position, normal, tangent;
    float shrink; /* see even_shrink */
} held_packet;

/* Packets to skin. Those whose bits are set in `hold` go to `held`, and the others to `out`. */
typedef struct skin_span {
    const mesh_packet *packets;
    const packet_row *tangent_rows;
    int32_t count;
    const mat3x4 *skinning;
    vertex_streams out;
    uint32_t hold;
    held_packet *held;
} skin_span;

static inline wide_matrix spread_matrix(const mat3x4 *bone) {
    return (wide_matrix){{all3(mat_column(bone, 0)), all3(mat_column(bone, 1)), all3(mat_column(bone, 2)),
                          all3(mat_column(bone, 3))}};
}

/* The translation starts from +0, for the reason that `combination` does. */
static inline wide_matrix weighted(const wide_matrix *bone, const packet_row *weights) {
    lanes weight = load(weights->lane);
    return (wide_matrix){{scale3(bone->columns[0], weight), scale3(bone->columns[1], weight),
                          scale3(bone->columns[2], weight),
                          plus_scaled(all3(v3(0, 0, 0)), bone->columns[3], weight)}};
}

static inline void add_weighted(wide_matrix *sum, const wide_matrix *bone, const packet_row *weights) {
    for (int column = 0; column < 4; column++)
        sum->columns[column] = plus_scaled(sum->columns[column], bone->columns[column], load(weights->lane));
}

static ALWAYS_INLINE wide_matrix blend_bones(const mesh_packet *packet, const mat3x4 *skinning) {
    wide_matrix bone = spread_matrix(&skinning[packet->bones[0]]),
                blend = weighted(&bone, &packet->rows[ROW_WEIGHTS]);
    for (int32_t i = 1; i < packet->bone_count; i++) {
        bone = spread_matrix(&skinning[packet->bones[i]]);
        add_weighted(&blend, &bone, &packet->rows[ROW_WEIGHTS + i]);
    }
    return blend;
}

/* The same bits, from a table of the packet's bones. */
static inline wide_matrix blend_table(const packet_row *weights, const wide_matrix *table, int32_t count) {
    wide_matrix blend = weighted(table, weights);
    for (const wide_matrix *bone = table + 1; bone < table + count; bone++)
        add_weighted(&blend, bone, ++weights);
    return blend;
}

/* For a bone that scales every direction alike, the inverse of that scale; else 0. The normals that it alone
 * moves need no square root, and in most meshes they are about half. */
static inline float even_shrink(const mat3x4 *bone) {
    vec3 x = mat_column(bone, 0), y = mat_column(bone, 1), z = mat_column(bone, 2);
    float square = (v3_dot(x, x) + v3_dot(y, y) + v3_dot(z, z)) / 3;
    float uneven = max_f(max_f(fabsf(v3_dot(x, x) - square), fabsf(v3_dot(y, y) - square)),
                         fabsf(v3_dot(z, z) - square));
    float sheared = fabsf(v3_dot(x, y)) + fabsf(v3_dot(y, z)) + fabsf(v3_dot(z, x));
    return uneven + sheared < EVEN_ENOUGH * square && square > 1e-20f ? 1 / sqrtf(square) : 0;
}

static inline void store_tangents(const skin_span *span, size_t i, lanes3 tangent) {
    store_quadruples(span->out.tangents + i * 4 * PACKET_LANES, unit3(tangent),
                     load(span->tangent_rows[i * TANGENT_ROWS + 3].lane));
}

static ALWAYS_INLINE void skin_packet(const skin_span *span, size_t i, const packet_row *rows,
                                      const wide_matrix *blend, float shrink) {
    lanes3 position = plus_combination(blend->columns[3], blend->columns, load_rows(rows + ROW_POSITION));
    if (span->hold >> i % BATCH_PACKETS & 1) {
        held_packet *held = &span->held[i];
        held->position = position;
        held->normal = combination(blend->columns, load_rows(rows + ROW_NORMAL));
        if (span->out.tangents)
            held->tangent = combination(blend->columns, load_rows(span->tangent_rows + i * TANGENT_ROWS));
        held->shrink = shrink;
        /* Its place in the output is a gap in the stream of stores, which the processor will not fetch. */
        prefetch(span->out.positions + i * 3 * PACKET_LANES, sizeof(lanes3));
        if (span->out.normals)
            prefetch(span->out.normals + i * 3 * PACKET_LANES, sizeof(lanes3));
        return;
    }
    store_triples(span->out.positions + i * 3 * PACKET_LANES, position);
    if (span->out.tangents)
        store_tangents(span, i,
                       combination(blend->columns, load_rows(span->tangent_rows + i * TANGENT_ROWS)));
    lanes3 normal = combination(blend->columns, load_rows(rows + ROW_NORMAL));
    if (span->out.normals)
        store_triples(span->out.normals + i * 3 * PACKET_LANES,
                      shrink > 0 ? scale3(normal, all(shrink)) : unit3(normal));
}

/* Packets `i` to `end`, which have the same one bone. */
static ALWAYS_INLINE void skin_rigid_run(const skin_span *span, size_t i, size_t end) {
    const packet_row *rows = span->packets[i].rows;
    const mat3x4 *bone = &span->skinning[span->packets[i].bones[0]];
    float shrink = even_shrink(bone);
    wide_matrix matrix = spread_matrix(bone);
    matrix.columns[3] = add3(matrix.columns[3], all3(v3(0, 0, 0))); /* as in `weighted` */
    for (; i < end; i++, rows += ROW_WEIGHTS + 1)
        skin_packet(span, i, rows, &matrix, shrink);
}

/* Packets `i` to `end`, which have the same `bones` bones. That is a constant wherever this is inlined. */
static ALWAYS_INLINE void skin_run(const skin_span *span, size_t i, size_t end, int32_t bones) {
    const packet_row *rows = span->packets[i].rows;
    wide_matrix table[TABLED_BONES];
    for (int32_t bone = 0; bone < bones; bone++)
        table[bone] = spread_matrix(&span->skinning[span->packets[i].bones[bone]]);
    for (; i < end; i++, rows += ROW_WEIGHTS + bones) {
        wide_matrix blend = blend_table(rows + ROW_WEIGHTS, table, bones);
        skin_packet(span, i, rows, &blend, 0);
    }
}

static ALWAYS_INLINE void skin_runs(const skin_span *span) {
    for (size_t i = 0, end; i < (size_t)span->count; i = end) {
        int32_t bones = span->packets[i].bone_count;
        end = i + (size_t)min_i(span->packets[i].run, span->count - (int32_t)i);
        if (bones == 1)
            skin_rigid_run(span, i, end);
        else if (end - i < SHORTEST_RUN || bones > TABLED_BONES)
            for (; i < end; i++) {
                wide_matrix blend = blend_bones(&span->packets[i], span->skinning);
                skin_packet(span, i, span->packets[i].rows, &blend, 0);
            }
        else if (bones == 2)
            skin_run(span, i, end, 2);
        else if (bones == 3)
            skin_run(span, i, end, 3);
        else
            skin_run(span, i, end, TABLED_BONES);
    }
}

static void skin_packets(const skin_span *given) {
    const skin_span span = *given; /* a copy, which the stores below cannot be taken to change */
    /* The usual case gets loops of its own, with the tests for the others compiled out. */
    if (!span.hold && span.out.normals && !span.out.tangents)
        skin_runs(&(skin_span){span.packets, NULL, span.count, span.skinning,
                               .out = {span.out.positions, span.out.normals, NULL}});
    else if (span.out.normals && !span.out.tangents)
        skin_runs(&(skin_span){span.packets,
                               NULL,
                               span.count,
                               span.skinning,
                               {span.out.positions, span.out.normals, NULL},
                               span.hold,
                               span.held});
    else
        skin_runs(&span);
}

/* Of unit length. Where no dent has turned it, it has the bits that skin_packet would have written. */
static inline lanes3 rigid_normal(const held_packet *packet) {
    lanes square = square3(packet->normal), shrink = all(packet->shrink);
    lanes fits = below(absolute(minus_product(all(1), square, mul(shrink, shrink))), all(1.2f * EVEN_ENOUGH));
    return scale3(packet->normal, choose(fits, shrink, inverse_root(square)));
}

static ALWAYS_INLINE void release_each(const skin_span *span, uint32_t packets, bool rigid) {
    for (; packets; packets &= packets - 1) {
        size_t i = lowest_bit(packets);
        const held_packet packet = span->held[i];
        lanes3 normal = rigid ? rigid_normal(&packet) : unit3(packet.normal);
        store_triples(span->out.positions + i * 3 * PACKET_LANES, packet.position);
        store_triples(span->out.normals + i * 3 * PACKET_LANES, normal);
    }
}

/* Writes out the packets that were held. The `rigid` have one bone. */
static inline void release_packets(const skin_span *given, uint32_t rigid) {
    const skin_span span = *given;
    if (span.out.normals) {
        release_each(&span, span.hold & rigid, true);
        release_each(&span, span.hold & ~rigid, false);
    }
    for (uint32_t left = span.out.normals ? 0 : span.hold; left; left &= left - 1)
        store_triples(span.out.positions + lowest_bit(left) * 3 * PACKET_LANES,
                      span.held[lowest_bit(left)].position);
    for (uint32_t left = span.out.tangents ? span.hold : 0; left; left &= left - 1)
        store_tangents(&span, lowest_bit(left), span.held[lowest_bit(left)].tangent);
}

#endif
