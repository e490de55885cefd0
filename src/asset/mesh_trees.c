/* Builds the bounds that the surface queries cull by: a tree over the triangles that each bone leads. */
#include "asset/mesh_order.h"

#define LEAF_TRIANGLES 12
#define BONES_AT_A_TIME 4096

typedef struct tree_builder {
    const flinch_mesh_def *data;
    const uint32_t *places; /* of the vertices */
    const uint32_t *triangles;
    bone_set set;
    arena *memory;
    uint16_t *spare_bones; /* room for the nodes' lists */
    int32_t spare_count;
} tree_builder;

static uint16_t leading_bone(const flinch_mesh_def *data, uint32_t triangle) {
    return data->bone_indices[data->indices[3 * triangle] * (size_t)data->influences];
}

static uint32_t place_of(const tree_builder *builder, int32_t sorted) {
    return builder->places[builder->data->indices[3 * builder->triangles[sorted]]];
}

/* Splits where the curve makes its longest jump: at the highest bit in which the places differ. */
static int32_t left_count(const tree_builder *builder, int32_t first, int32_t count) {
    int32_t left = first, right = first + count - 1;
    uint32_t start = place_of(builder, left), last = place_of(builder, right);
    if (start == last)
        return count / 2;
    while (right - left > 1) {
        int32_t middle = left + (right - left) / 2;
        uint32_t place = place_of(builder, middle);
        *((place ^ start) < (place ^ last) ? &left : &right) = middle;
    }
    return right - first;
}

static int32_t tree_size(const tree_builder *builder, int32_t first, int32_t count) {
    if (count <= LEAF_TRIANGLES)
        return 1;
    int32_t left = left_count(builder, first, count);
    return 1 + tree_size(builder, first, left) + tree_size(builder, first + left, count - left);
}

/* Gives the node its box, and the bones that are in the builder's set. */
static bool finish_node(tree_builder *builder, mesh_node *node, vec3 low, vec3 high) {
    node->center = v3_lerp(low, high, 0.5f);
    node->half_size = v3_scale(v3_sub(high, low), 0.5f);
    node->bone_count = builder->set.count;
    if (node->bone_count > builder->spare_count) {
        builder->spare_count = max_i(node->bone_count, BONES_AT_A_TIME);
        builder->spare_bones = ARENA_NEW(builder->memory, uint16_t, builder->spare_count);
    }
    if (!builder->spare_bones)
        return false;
    node->bones =
        memcpy(builder->spare_bones, builder->set.bones, (size_t)node->bone_count * sizeof *node->bones);
    builder->spare_bones += node->bone_count;
    builder->spare_count -= node->bone_count;
    bone_set_clear(&builder->set);
    return true;
}

static bool build_leaf(tree_builder *builder, mesh_node *node) {
    const flinch_mesh_def *data = builder->data;
    vec3 low = v3(INFINITY, INFINITY, INFINITY), high = v3_scale(low, -1);
    for (int32_t i = node->first; i < node->first + node->count; i++)
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t vertex = data->indices[3 * builder->triangles[i] + corner];
            low = v3_min(low, v3_at(data->positions, vertex));
            high = v3_max(high, v3_at(data->positions, vertex));
            bone_set_add_vertex(&builder->set, data, vertex);
        }
    return finish_node(builder, node, low, high);
}

static bool build_tree(tree_builder *builder, mesh_node *node, int32_t first, int32_t count) {
    *node = (mesh_node){.first = first, .count = count, .size = 1};
    if (count <= LEAF_TRIANGLES)
        return build_leaf(builder, node);
    int32_t left = left_count(builder, first, count);
    vec3 low = v3(INFINITY, INFINITY, INFINITY), high = v3_scale(low, -1);
    if (!build_tree(builder, node + 1, first, left) ||
        !build_tree(builder, node + 1 + node[1].size, first + left, count - left))
        return false;
    for (int i = 0; i < 2; i++) {
        const mesh_node *child = node + node->size;
        low = v3_min(low, v3_sub(child->center, child->half_size));
        high = v3_max(high, v3_add(child->center, child->half_size));
        for (int32_t bone = 0; bone < child->bone_count; bone++)
            bone_set_add(&builder->set, child->bones[bone]);
        node->size += child->size;
    }
    return finish_node(builder, node, low, high);
}

static void sort_triangles(const tree_builder *builder, ordering *order) {
    for (size_t i = 0; i < order->count; i++)
        order->keys[i] = builder->places[builder->data->indices[3 * i]];
    flinch_ordering_sort(order);
    for (size_t i = 0; i < order->count; i++)
        order->keys[i] = leading_bone(builder->data, (uint32_t)i);
    flinch_ordering_sort(order);
}

/* How many of the sorted triangles, from `first` on, one bone leads. */
static int32_t run_length(const ordering *order, int32_t first) {
    size_t end = (size_t)first + 1;
    while (end < order->count && order->keys[order->items[end]] == order->keys[order->items[first]])
        end++;
    return (int32_t)end - first;
}

bool flinch_mesh_build_trees(flinch_mesh *mesh, arena *scratch) {
    const flinch_mesh_def *data = &mesh->data;
    int32_t total = data->index_count / 3;
    tree_builder builder = {.data = data, .set = flinch_bone_set_new(scratch, data), .memory = &mesh->memory};
    builder.places = flinch_curve_places(scratch, data->positions, (size_t)data->vertex_count);
    ordering order = flinch_ordering_new(scratch, (size_t)total);
    if (scratch->failed)
        return false;
    sort_triangles(&builder, &order);
    builder.triangles = order.items;
    for (int32_t first = 0, count; first < total; first += count) {
        count = run_length(&order, first);
        mesh->node_count += tree_size(&builder, first, count);
    }
    mesh_node *node = ARENA_NEW(&mesh->memory, mesh_node, mesh->node_count);
    mesh->nodes = node;
    mesh->sorted_triangles = ARENA_COPY(&mesh->memory, uint32_t, order.items, total);
    if (mesh->memory.failed)
        return false;
    for (int32_t first = 0; first < total; first += node->count, node += node->size)
        if (!build_tree(&builder, node, first, run_length(&order, first)))
            return false;
    return true;
}
