/* Each list is stored as plain records, and then all that they point to, end to end. */
#include "cook/mesh_layout.h"
#include "cook/table.h"

/* Searches recurse. A tree splits once for each bit of a place, and then by halves. */
#define DEEPEST_TREE 64

typedef struct stored_node {
    float box[6]; /* the centre, and half the size */
    int32_t bone_count, first, count, size;
} stored_node;

_Static_assert(sizeof(mesh_packet) == 2 * sizeof(void *) + 2 * sizeof(int32_t),
               "cook the packet's new field");
_Static_assert(sizeof(mesh_node) == sizeof(void *) + sizeof(stored_node), "cook the node's new field");

/* An empty block aligns those that follow it. */
static void begin_block(coder *self, size_t item_size) {
    (void)flinch_cook_block(self, NULL, 0, item_size);
}

static const uint16_t *read_bones(coder *self, uint64_t count) {
    const uint16_t *bones = flinch_cook_block(self, NULL, count, sizeof *bones);
    bool known =
        bones && flinch_integers_within(bones, (size_t)count, sizeof *bones, 0, self->totals[ALL_BONES] - 1);
    return flinch_cook_require(self, known, "bone in the mesh's layout") ? bones : NULL;
}

static void write_packets(coder *self, const mesh_packet *packets, int32_t count) {
    size_t rows = 0, bones = 0;
    begin_block(self, sizeof(int32_t));
    for (int32_t i = 0; i < count; i++) {
        assert(packets[i].rows == packets->rows + rows && packets[i].bones == packets->bones + bones);
        flinch_cook_bytes(self, &(int32_t){packets[i].bone_count}, sizeof(int32_t));
        bones += (size_t)packets[i].bone_count;
        rows += ROW_WEIGHTS + (size_t)packets[i].bone_count;
    }
    (void)flinch_cook_block(self, packets->bones, bones, sizeof(uint16_t));
    (void)flinch_cook_block(self, packets->rows, rows, sizeof(packet_row));
}

static const mesh_packet *read_packets(coder *self, int32_t count) {
    const int32_t *bone_counts = flinch_cook_block(self, NULL, (uint64_t)count, sizeof *bone_counts);
    if (!bone_counts || !flinch_cook_require(
                            self,
                            flinch_integers_within(bone_counts, (size_t)count, 4, 1, self->totals[ALL_BONES]),
                            "packet"))
        return NULL;
    uint64_t bone_total = 0;
    for (int32_t i = 0; i < count; i++)
        bone_total += (uint64_t)bone_counts[i];
    uint64_t row_total = bone_total + (uint64_t)count * ROW_WEIGHTS;
    const uint16_t *bones = read_bones(self, bone_total);
    const packet_row *rows = flinch_cook_block(self, NULL, row_total, sizeof *rows);
    mesh_packet *packets = flinch_cook_new(self, (size_t)count, sizeof *packets);
    if (!bones || !rows || !packets)
        return NULL;
    bool sound = flinch_floats_within(
        (const float *)rows, (size_t)row_total * PACKET_LANES, -LARGEST_VALUE_STORED, LARGEST_VALUE_STORED);
    for (int32_t i = 0; i < count; i++) {
        packets[i] = (mesh_packet){rows, bones, bone_counts[i], 1};
        for (int32_t k = 1; k < bone_counts[i]; k++)
            sound &= bones[k - 1] < bones[k];
        bones += bone_counts[i];
        rows += ROW_WEIGHTS + bone_counts[i];
    }
    flinch_mesh_count_runs(packets, count);
    flinch_cook_require(self, sound, "packet");
    return packets;
}

void flinch_cook_packets(coder *self, void *owner) {
    flinch_mesh *mesh = owner;
    if (self->reading)
        mesh->packets = read_packets(self, packets_in(&mesh->data));
    else
        write_packets(self, mesh->packets, packets_in(&mesh->data));
}

static void write_nodes(coder *self, const mesh_node *nodes, int32_t count) {
    begin_block(self, sizeof(stored_node));
    for (const mesh_node *node = nodes; node < nodes + count; node++) {
        vec3 center = node->center, half = node->half_size;
        stored_node stored = {{center.x, center.y, center.z, half.x, half.y, half.z},
                              node->bone_count,
                              node->first,
                              node->count,
                              node->size};
        flinch_cook_bytes(self, &stored, sizeof stored);
    }
    begin_block(self, sizeof(uint16_t));
    for (const mesh_node *node = nodes; node < nodes + count; node++)
        flinch_cook_bytes(self, (void *)node->bones, (size_t)node->bone_count * sizeof *node->bones);
}

/* Whether the first of the `room` nodes heads a tree: a leaf, or itself and then exactly two trees. */
static bool is_tree(const stored_node *node, int32_t room, int32_t depth) {
    if (room < 1 || node->size < 1 || node->size > room || depth > DEEPEST_TREE)
        return false;
    if (node->size == 1)
        return true;
    if (!is_tree(node + 1, node->size - 1, depth + 1))
        return false;
    int32_t rest = node->size - 1 - node[1].size;
    const stored_node *second = node + 1 + node[1].size;
    return is_tree(second, rest, depth + 1) && second->size == rest;
}

static bool fits_mesh(const stored_node *node, int32_t triangles) {
    bool sound = node->bone_count > 0 && node->first >= 0 && node->count >= 0 &&
                 node->count <= triangles - node->first;
    for (int i = 0; i < 6; i++)
        sound &= fabsf(node->box[i]) <= LARGEST_VALUE_STORED;
    return sound;
}

static const mesh_node *read_nodes(coder *self, int32_t count) {
    const stored_node *stored = flinch_cook_block(self, NULL, (uint64_t)count, sizeof *stored);
    if (!stored)
        return NULL;
    bool sound = true;
    for (int32_t i = 0; i < count && sound; i += sound ? stored[i].size : 0)
        sound = is_tree(&stored[i], count - i, 0);
    uint64_t bone_total = 0;
    for (int32_t i = 0; i < count; i++) {
        sound &= fits_mesh(&stored[i], self->totals[ALL_TRIANGLES]);
        bone_total += (uint32_t)stored[i].bone_count;
    }
    flinch_cook_require(self, sound, "tree of triangles");
    const uint16_t *bones = read_bones(self, bone_total);
    mesh_node *nodes = flinch_cook_new(self, (size_t)count, sizeof *nodes);
    for (int32_t i = 0; bones && nodes && i < count; bones += stored[i++].bone_count) {
        const stored_node *from = &stored[i];
        nodes[i] = (mesh_node){v3_at(from->box, 0),
                               v3_at(from->box, 1),
                               bones,
                               from->bone_count,
                               from->first,
                               from->count,
                               from->size};
    }
    return nodes;
}

void flinch_cook_nodes(coder *self, void *owner) {
    flinch_mesh *mesh = owner;
    if (self->reading)
        mesh->nodes = read_nodes(self, mesh->node_count);
    else
        write_nodes(self, mesh->nodes, mesh->node_count);
}
