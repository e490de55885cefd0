/* Builds the bounds that the surface queries cull by: a tree over the triangles that each bone leads. */
#include "asset/mesh_order.h"

#define LEAF_TRIANGLES 6

typedef struct tree_builder {
    const flinch_mesh_def *data;
    const uint32_t *places; /* of the vertices */
    const uint32_t *triangles;
    bone_set set;
    mesh_node *nodes; /* NULL while only counting */
    uint16_t *bones;
    int32_t node_count;
    size_t bone_count;
} tree_builder;

static uint16_t leading_bone(const flinch_mesh_def *data, uint32_t triangle) {
    return data->bone_indices[data->indices[3 * triangle] * (size_t)data->influences];
}

static uint32_t triangle_place(const tree_builder *builder, uint32_t triangle) {
    return builder->places[builder->data->indices[3 * triangle]];
}

static bool triangle_before(const void *context, uint32_t a, uint32_t b) {
    const tree_builder *builder = context;
    uint16_t first = leading_bone(builder->data, a), second = leading_bone(builder->data, b);
    return first != second ? first < second : triangle_place(builder, a) < triangle_place(builder, b);
}

/* Leaves the node's bones in the builder's set. */
static mesh_node bound(tree_builder *builder, int32_t first, int32_t count) {
    const flinch_mesh_def *data = builder->data;
    vec3 low = v3(INFINITY, INFINITY, INFINITY), high = v3_scale(low, -1);
    flinch_bone_set_clear(&builder->set);
    for (int32_t i = first; i < first + count; i++)
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t vertex = data->indices[3 * builder->triangles[i] + corner];
            low = v3_min(low, v3_at(data->positions, vertex));
            high = v3_max(high, v3_at(data->positions, vertex));
            flinch_bone_set_add(&builder->set, data, vertex);
        }
    return (mesh_node){.center = v3_lerp(low, high, 0.5f),
                       .half_size = v3_scale(v3_sub(high, low), 0.5f),
                       .bone_count = builder->set.count,
                       .first = first,
                       .count = count};
}

/* Near the middle, where the curve makes its longest jump. */
static int32_t left_count(const tree_builder *builder, int32_t first, int32_t count) {
    int32_t best = count / 2;
    uint32_t longest = 0;
    for (int32_t i = count / 4; i <= count - count / 4; i++) {
        uint32_t jump = triangle_place(builder, builder->triangles[first + i - 1]) ^
                        triangle_place(builder, builder->triangles[first + i]);
        if (jump > longest) {
            longest = jump;
            best = i;
        }
    }
    return best;
}

static void add_tree(tree_builder *builder, int32_t first, int32_t count) {
    int32_t index = builder->node_count++;
    mesh_node node = bound(builder, first, count);
    if (builder->nodes)
        node.bones = memcpy(builder->bones + builder->bone_count, builder->set.bones,
                            (size_t)node.bone_count * sizeof *node.bones);
    builder->bone_count += (size_t)node.bone_count;
    if (count > LEAF_TRIANGLES) {
        int32_t left = left_count(builder, first, count);
        add_tree(builder, first, left);
        add_tree(builder, first + left, count - left);
    }
    node.size = builder->node_count - index;
    if (builder->nodes)
        builder->nodes[index] = node;
}

static void add_trees(tree_builder *builder) {
    int32_t count = builder->data->index_count / 3;
    builder->node_count = 0;
    builder->bone_count = 0;
    for (int32_t first = 0, end = 0; first < count; first = end) {
        uint16_t bone = leading_bone(builder->data, builder->triangles[first]);
        while (end < count && leading_bone(builder->data, builder->triangles[end]) == bone)
            end++;
        add_tree(builder, first, end - first);
    }
}

bool flinch_mesh_build_trees(flinch_mesh *mesh, arena *scratch) {
    const flinch_mesh_def *data = &mesh->data;
    size_t count = (size_t)data->index_count / 3;
    tree_builder builder = {.data = data, .set = flinch_bone_set_new(scratch, data)};
    builder.places = flinch_curve_places(scratch, data->positions, (size_t)data->vertex_count);
    if (scratch->failed)
        return false;
    builder.triangles = ARENA_COPY(&mesh->memory, uint32_t,
                                   flinch_sorted_indices(scratch, count, triangle_before, &builder), count);
    if (!builder.triangles)
        return false;
    add_trees(&builder);
    builder.nodes = ARENA_NEW(&mesh->memory, mesh_node, builder.node_count);
    builder.bones = ARENA_NEW(&mesh->memory, uint16_t, builder.bone_count);
    if (mesh->memory.failed)
        return false;
    add_trees(&builder);
    mesh->nodes = builder.nodes;
    mesh->node_count = builder.node_count;
    mesh->sorted_triangles = builder.triangles;
    return true;
}
