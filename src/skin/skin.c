#include "flinch/skin.h"
#include "base/error.h"
#include "skin/kernels.h"

static skin_kernels choose_kernels(cpu_kernels kernels) {
    switch (kernels) {
#if defined(FLINCH_HAS_AVX2)
    case CPU_AVX2:
        return flinch_skin_kernels_avx2();
#elif defined(FLINCH_HAS_NEON)
    case CPU_NEON:
        return flinch_skin_kernels_neon();
#elif defined(FLINCH_HAS_WASM)
    case CPU_WASM:
        return flinch_skin_kernels_wasm();
#endif
    default:
        return flinch_skin_kernels_scalar();
    }
}

void flinch_mesh_matrices(const flinch_mesh *mesh, const flinch_mat3x4 *joints, flinch_mat3x4 *skinning) {
    if (mesh && joints && skinning)
        choose_kernels(mesh->kernels).matrices(mesh->data.bones, mesh->data.bone_count, joints, skinning);
}

/* Room for a packet of which only some vertices belong to the caller. */
typedef struct spare_packet {
    float positions[3 * PACKET_LANES], normals[3 * PACKET_LANES], tangents[4 * PACKET_LANES];
} spare_packet;

static vertex_streams spare_streams(spare_packet *spare, vertex_streams like) {
    return (vertex_streams){spare->positions, like.normals ? spare->normals : NULL,
                            like.tangents ? spare->tangents : NULL};
}

static void copy_vertices(vertex_streams to, vertex_streams from, int32_t count) {
    memcpy(to.positions, from.positions, (size_t)count * 3 * sizeof(float));
    if (to.normals && from.normals)
        memcpy(to.normals, from.normals, (size_t)count * 3 * sizeof(float));
    if (to.tangents && from.tangents)
        memcpy(to.tangents, from.tangents, (size_t)count * 4 * sizeof(float));
}

static flinch_status check_outputs(vertex_streams out, const flinch_dent_block *dents) {
    if (!out.positions || (out.tangents && !out.normals))
        return FLINCH_BAD_ARGUMENT;
    if (dents && (dents->shape_count < 0 || dents->shape_count > FLINCH_DENT_BLOCK_CONTACTS ||
                  dents->bone_shift > MAX_BONE_SHIFT))
        return FLINCH_BAD_ARGUMENT;
    return FLINCH_OK;
}

static void skin_packets(const flinch_skin_def *def, const dent_plan *dents, int32_t first, int32_t count,
                         vertex_streams out) {
    choose_kernels(def->mesh->kernels)
        .skin(&(skin_job){def->mesh, first, count, def->skinning, out, dents,
                          dents ? block_bones(def->dents) : (bone_table){0}});
}

flinch_skin_def flinch_default_skin_def(const flinch_mesh *mesh) {
    return (flinch_skin_def){.mesh = mesh};
}

flinch_status flinch_skin_range(const flinch_skin_def *def, int32_t first, int32_t count) {
    if (!def || !def->mesh || !def->skinning || (def->tangents && !def->mesh->tangent_rows))
        return FLINCH_BAD_ARGUMENT;
    vertex_streams out = {def->positions, def->normals, def->tangents};
    TRY(check_outputs(out, def->dents));
    if (first < 0 || count < 0 || count > def->mesh->data.vertex_count - first)
        return FLINCH_OUT_OF_RANGE;
    dent_plan plan, *dents = def->dents && def->dents->shape_count ? &plan : NULL;
    if (dents)
        flinch_dent_plan(def->dents, dents);
    for (int32_t end = first + count; first < end; first += count) {
        int32_t lane = first % PACKET_LANES;
        if (lane == 0 && end - first >= PACKET_LANES) {
            count = (end - first) / PACKET_LANES * PACKET_LANES;
            skin_packets(def, dents, first / PACKET_LANES, count / PACKET_LANES,
                         streams_from(out, (size_t)first));
        } else {
            spare_packet spare;
            vertex_streams whole = spare_streams(&spare, out);
            count = min_i(end - first, PACKET_LANES - lane);
            skin_packets(def, dents, first / PACKET_LANES, 1, whole);
            copy_vertices(streams_from(out, (size_t)first), streams_from(whole, (size_t)lane), count);
        }
    }
    return FLINCH_OK;
}

flinch_status flinch_skin(const flinch_skin_def *def) {
    return def && def->mesh ? flinch_skin_range(def, 0, def->mesh->data.vertex_count) : FLINCH_BAD_ARGUMENT;
}

/* A game's vertices are made to look like a packet with one bone for each region. */
typedef struct region_packet {
    packet_row rows[ROW_WEIGHTS + FLINCH_DENT_BLOCK_REGIONS];
    uint16_t bones[FLINCH_DENT_BLOCK_REGIONS];
    uint16_t bone_regions[FLINCH_DENT_BLOCK_REGIONS];
    int32_t count;
} region_packet;

static void add_weight(region_packet *packet, uint32_t regions, int32_t lane, float weight) {
    for (; regions; regions &= regions - 1) {
        uint16_t bit = (uint16_t)(regions & (~regions + 1));
        int32_t row = 0;
        while (row < packet->count && packet->bone_regions[row] != bit)
            row++;
        if (row == packet->count) {
            assert(row < FLINCH_DENT_BLOCK_REGIONS);
            packet->rows[ROW_WEIGHTS + row] = (packet_row){{0}};
            packet->bones[row] = (uint16_t)row;
            packet->bone_regions[packet->count++] = bit;
        }
        packet->rows[ROW_WEIGHTS + row].lane[lane] += weight;
    }
}

static void gather_masks(region_packet *packet, const flinch_dent_vertices_def *def, int32_t first,
                         int32_t count) {
    size_t at = (size_t)first * (size_t)def->influences;
    packet->count = 0;
    for (int32_t lane = 0; lane < count; lane++)
        for (int32_t i = 0; i < def->influences; i++, at++)
            add_weight(packet, regions_of_bone(block_bones(def->dents), def->bone_indices[at]), lane,
                       def->bone_weights[at]);
}

static void dent_some(const flinch_dent_vertices_def *def, const skin_kernels *kernels, const dent_plan *plan,
                      int32_t first, int32_t count, vertex_streams vertices) {
    region_packet masks;
    gather_masks(&masks, def, first, count);
    mesh_packet packet = {masks.rows, masks.bones, masks.count, 1};
    if (masks.count)
        kernels->dent(&(dent_job){plan, {masks.bone_regions, 0}, &packet}, vertices);
}

flinch_dent_vertices_def flinch_default_dent_vertices_def(const flinch_dent_block *dents) {
    return (flinch_dent_vertices_def){.dents = dents, .influences = 4};
}

flinch_status flinch_dent_vertices(const flinch_dent_vertices_def *def) {
    if (!def || !def->dents || !def->bone_indices || !def->bone_weights || def->vertex_count < 0 ||
        def->influences < 1)
        return FLINCH_BAD_ARGUMENT;
    vertex_streams all = {def->positions, def->normals, def->tangents};
    TRY(check_outputs(all, def->dents));
    if (!def->dents->shape_count)
        return FLINCH_OK;
    skin_kernels kernels = choose_kernels(flinch_cpu_kernels(def->simd));
    dent_plan plan;
    flinch_dent_plan(def->dents, &plan);
    int32_t left_over = def->vertex_count % PACKET_LANES, whole = def->vertex_count - left_over;
    for (int32_t first = 0; first < whole; first += PACKET_LANES)
        dent_some(def, &kernels, &plan, first, PACKET_LANES, streams_from(all, (size_t)first));
    spare_packet spare = {0};
    vertex_streams last = streams_from(all, (size_t)whole), padded = spare_streams(&spare, all);
    copy_vertices(padded, last, left_over);
    dent_some(def, &kernels, &plan, whole, left_over, padded);
    copy_vertices(last, padded, left_over);
    return FLINCH_OK;
}
