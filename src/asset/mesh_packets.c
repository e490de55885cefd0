/* Lays the vertices out for the skinning kernels. */
#include "asset/mesh_order.h"

static size_t lane_vertex(const flinch_mesh_def *data, int32_t packet, int32_t lane) {
    return (size_t)min_i(packet * PACKET_LANES + lane, data->vertex_count - 1);
}

static void collect_bones(bone_set *set, const flinch_mesh_def *data, int32_t packet) {
    bone_set_clear(set);
    for (int32_t lane = 0; lane < PACKET_LANES; lane++)
        bone_set_add_vertex(set, data, lane_vertex(data, packet, lane));
}

static void fill_rows(packet_row *rows, const flinch_mesh_def *data, int32_t packet, const float *values,
                      size_t width) {
    for (int32_t lane = 0; lane < PACKET_LANES; lane++)
        for (size_t i = 0; i < width; i++)
            rows[i].lane[lane] = values[lane_vertex(data, packet, lane) * width + i];
}

static void fill_weights(packet_row *rows, const flinch_mesh_def *data, int32_t packet, const bone_set *set) {
    for (int32_t lane = 0; lane < PACKET_LANES; lane++) {
        size_t first = lane_vertex(data, packet, lane) * (size_t)data->influences;
        for (size_t i = first; i < first + (size_t)data->influences && data->bone_weights[i] > 0; i++) {
            int32_t row = 0;
            while (set->bones[row] != data->bone_indices[i])
                row++;
            rows[row].lane[lane] = data->bone_weights[i];
        }
    }
}

void flinch_mesh_count_runs(mesh_packet *packets, int32_t count) {
    for (mesh_packet *next = packets + count - 1; next > packets; next--)
        if (next[-1].bone_count == next->bone_count &&
            memcmp(next[-1].bones, next->bones, (size_t)next->bone_count * sizeof *next->bones) == 0)
            next[-1].run += next->run;
}

bool flinch_mesh_build_packets(flinch_mesh *mesh, arena *scratch) {
    const flinch_mesh_def *data = &mesh->data;
    int32_t count = (data->vertex_count + PACKET_LANES - 1) / PACKET_LANES;
    bone_set set = flinch_bone_set_new(scratch, data);
    if (scratch->failed)
        return false;
    size_t bone_total = 0;
    for (int32_t i = 0; i < count; i++) {
        collect_bones(&set, data, i);
        bone_total += (size_t)set.count;
    }
    mesh_packet *packets = ARENA_NEW(&mesh->memory, mesh_packet, count);
    uint16_t *bones = ARENA_NEW(&mesh->memory, uint16_t, bone_total);
    packet_row *rows = ARENA_NEW(&mesh->memory, packet_row, bone_total + (size_t)count * ROW_WEIGHTS);
    packet_row *tangents = data->tangents ? ARENA_NEW(&mesh->memory, packet_row, count * TANGENT_ROWS) : NULL;
    if (mesh->memory.failed)
        return false;
    for (int32_t i = 0; i < count; i++) {
        collect_bones(&set, data, i);
        packets[i] = (mesh_packet){rows, bones, set.count, 1};
        memcpy(bones, set.bones, (size_t)set.count * sizeof *bones);
        fill_rows(rows + ROW_POSITION, data, i, data->positions, 3);
        fill_rows(rows + ROW_NORMAL, data, i, data->normals, 3);
        fill_weights(rows + ROW_WEIGHTS, data, i, &set);
        if (tangents)
            fill_rows(tangents + i * TANGENT_ROWS, data, i, data->tangents, TANGENT_ROWS);
        bones += set.count;
        rows += ROW_WEIGHTS + set.count;
    }
    flinch_mesh_count_runs(packets, count);
    mesh->packets = packets;
    mesh->tangent_rows = tangents;
    return true;
}
