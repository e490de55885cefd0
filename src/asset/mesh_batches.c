/* Builds the bounds that dents cull by, from the finished packets. */
#include "asset/mesh_order.h"

#define GROUP_VERTICES (GROUP_PACKETS * PACKET_LANES)
#define BATCH_VERTICES (BATCH_PACKETS * PACKET_LANES)

static int32_t packets_in_batch(const flinch_mesh *mesh, int32_t batch) {
    return min_i(BATCH_PACKETS,
                 (mesh->data.vertex_count + PACKET_LANES - 1) / PACKET_LANES - batch * BATCH_PACKETS);
}

static void collect_bones(bone_set *set, const flinch_mesh *mesh, int32_t batch) {
    const mesh_packet *packets = mesh->packets + batch * BATCH_PACKETS;
    bone_set_clear(set);
    for (int32_t packet = 0; packet < packets_in_batch(mesh, batch); packet++)
        for (int32_t i = 0; i < packets[packet].bone_count; i++)
            bone_set_add(set, packets[packet].bones[i]);
}

/* Both lists of bones ascend, and the batch's has all of the packet's. */
static void mark_bones(batch_bone *bone, const mesh_packet *packet, uint32_t packet_bit) {
    for (int32_t i = 0; i < packet->bone_count; i++) {
        while (bone->bone != packet->bones[i])
            bone++;
        bone->packets |= packet_bit;
    }
}

static void bound_group(mesh_batch *batch, int32_t group, const flinch_mesh_def *data, int32_t first) {
    for (int32_t axis = 0; axis < 3 && first < data->vertex_count; axis++) {
        float low = INFINITY, high = -INFINITY;
        for (int32_t vertex = first; vertex < min_i(first + GROUP_VERTICES, data->vertex_count); vertex++) {
            low = min_f(low, data->positions[3 * vertex + axis]);
            high = max_f(high, data->positions[3 * vertex + axis]);
        }
        batch->center[axis].lane[group] = (low + high) / 2;
        batch->half_size[axis].lane[group] = (high - low) / 2;
    }
}

static void fill_batch(mesh_batch *batch, batch_bone *bones, bone_set *set, const flinch_mesh *mesh,
                       int32_t index) {
    collect_bones(set, mesh, index);
    batch->bones = bones;
    batch->bone_count = set->count;
    for (int32_t i = 0; i < batch->bone_count; i++)
        bones[i].bone = set->bones[i];
    for (int32_t i = 0; i < packets_in_batch(mesh, index); i++) {
        const mesh_packet *packet = &mesh->packets[index * BATCH_PACKETS + i];
        batch->rigid |= (uint32_t)(packet->bone_count == 1) << i;
        mark_bones(bones, packet, 1u << i);
    }
    for (int32_t group = 0; group < PACKET_LANES; group++) {
        bound_group(batch, group, &mesh->data, index * BATCH_VERTICES + group * GROUP_VERTICES);
        for (int32_t i = 0; i < batch->bone_count; i++) {
            bool present = (bones[i].packets >> group * GROUP_PACKETS) % (1u << GROUP_PACKETS);
            bones[i].absence.lane[group] = present ? 0 : -INFINITY;
        }
    }
}

bool flinch_mesh_build_batches(flinch_mesh *mesh, arena *scratch) {
    const flinch_mesh_def *data = &mesh->data;
    int32_t count = (data->vertex_count + BATCH_VERTICES - 1) / BATCH_VERTICES;
    bone_set set = flinch_bone_set_new(scratch, data);
    if (scratch->failed)
        return false;
    size_t bone_total = 0;
    for (int32_t i = 0; i < count; i++) {
        collect_bones(&set, mesh, i);
        bone_total += (size_t)set.count;
    }
    mesh_batch *batches = ARENA_NEW(&mesh->memory, mesh_batch, count);
    batch_bone *bones = ARENA_NEW(&mesh->memory, batch_bone, bone_total);
    if (mesh->memory.failed)
        return false;
    for (int32_t i = 0; i < count; bones += batches[i++].bone_count)
        fill_batch(&batches[i], bones, &set, mesh, i);
    mesh->batches = batches;
    return true;
}
