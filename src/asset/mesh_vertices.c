/* Cleans the vertices that a mesh is made from, and puts them in the library's order. */
#include "asset/mesh_order.h"

typedef struct influence {
    uint16_t bone;
    double weight;
} influence;

/* Each bone that has weight, once, heaviest first. */
static int32_t merge_influences(const uint16_t *bones, const float *weights, int32_t given,
                                influence *merged) {
    int32_t count = 0;
    for (int32_t i = 0; i < given; i++) {
        if (weights[i] <= 0)
            continue;
        int32_t at = 0;
        while (at < count && merged[at].bone != bones[i])
            at++;
        influence sum = {bones[i], weights[i] + (at < count ? merged[at].weight : 0)};
        count = max_i(count, at + 1);
        for (; at > 0 && merged[at - 1].weight < sum.weight; at--)
            merged[at] = merged[at - 1];
        merged[at] = sum;
    }
    if (!count)
        merged[count++] = (influence){bones[0], 1};
    return count;
}

static void clean_influences(uint16_t *bones, float *weights, int32_t given) {
    influence merged[FLINCH_MAX_INFLUENCES];
    int32_t count = merge_influences(bones, weights, given, merged);
    double total = 0;
    for (int32_t i = 0; i < count; i++)
        total += merged[i].weight;
    /* Clean weights are left alone, so that a mesh made from a mesh's data is the same mesh. */
    if (count > 1 && fabs(total - 1) < 2e-7)
        total = 1;
    for (int32_t i = 0; i < given; i++) {
        bones[i] = merged[i < count ? i : 0].bone;
        weights[i] = i < count ? (float)(merged[i].weight / total) : 0;
    }
}

/* By bones, so that a packet has few; then by place, so that a dent reaches few packets. */
static const uint32_t *order_vertices(const flinch_mesh_def *clean, arena *scratch) {
    size_t count = (size_t)clean->vertex_count, width = (size_t)clean->influences + 1, widest = 0;
    uint16_t *sets = arena_new(scratch, count, width * sizeof *sets); /* how many bones, then those bones */
    const uint32_t *places = flinch_curve_places(scratch, clean->positions, count);
    ordering order = flinch_ordering_new(scratch, count);
    bone_set set = flinch_bone_set_new(scratch, clean);
    if (scratch->failed)
        return NULL;
    for (size_t vertex = 0; vertex < count; vertex++) {
        bone_set_add_vertex(&set, clean, vertex);
        widest = (size_t)max_i((int32_t)widest, set.count);
        sets[vertex * width] = (uint16_t)set.count;
        for (int32_t i = 0; i < set.count; i++)
            sets[vertex * width + 1 + (size_t)i] = set.bones[i];
        bone_set_clear(&set);
    }
    memcpy(order.keys, places, count * sizeof *places);
    flinch_ordering_sort(&order);
    for (size_t column = widest + 1; column--;) {
        for (size_t vertex = 0; vertex < count; vertex++)
            order.keys[vertex] = sets[vertex * width + column];
        flinch_ordering_sort(&order);
    }
    return order.items;
}

static const void *reordered(flinch_mesh *mesh, const void *items, size_t item_size) {
    size_t count = (size_t)mesh->data.vertex_count;
    char *copy = items ? arena_take(&mesh->memory, count, item_size, false) : NULL;
    for (size_t i = 0; copy && i < count; i++)
        memcpy(copy + i * item_size, (const char *)items + mesh->source_vertices[i] * item_size, item_size);
    return copy;
}

static const uint32_t *renumbered_indices(flinch_mesh *mesh, const uint32_t *indices, arena *scratch) {
    uint32_t *places = ARENA_NEW(scratch, uint32_t, mesh->data.vertex_count);
    uint32_t *copy = ARENA_NEW(&mesh->memory, uint32_t, mesh->data.index_count);
    if (!places || !copy)
        return NULL;
    for (int32_t i = 0; i < mesh->data.vertex_count; i++)
        places[mesh->source_vertices[i]] = (uint32_t)i;
    for (int32_t i = 0; i < mesh->data.index_count; i++)
        copy[i] = places[indices[i]];
    return copy;
}

static bool clean_vertices(flinch_mesh_def *def, arena *scratch) {
    size_t count = (size_t)def->vertex_count, influences = (size_t)def->influences;
    uint16_t *bones = arena_copy(scratch, def->bone_indices, count, influences * sizeof *bones);
    float *weights = arena_copy(scratch, def->bone_weights, count, influences * sizeof *weights);
    def->normals = flinch_mesh_unit_normals(def, scratch);
    if (!bones || !weights || !def->normals)
        return false;
    for (size_t vertex = 0; vertex < count; vertex++)
        clean_influences(bones + vertex * influences, weights + vertex * influences, def->influences);
    def->bone_indices = bones;
    def->bone_weights = weights;
    return true;
}

bool flinch_mesh_take_vertices(flinch_mesh *mesh, const flinch_mesh_def *def, arena *scratch) {
    flinch_mesh_def clean = *def;
    if (!clean_vertices(&clean, scratch))
        return false;
    mesh->source_vertices =
        ARENA_COPY(&mesh->memory, uint32_t, order_vertices(&clean, scratch), def->vertex_count);
    if (!mesh->source_vertices)
        return false;
    flinch_mesh_def *data = &mesh->data;
    *data = clean;
    data->bones = ARENA_COPY(&mesh->memory, flinch_bone, def->bones, def->bone_count);
    data->positions = reordered(mesh, clean.positions, 3 * sizeof(float));
    data->normals = reordered(mesh, clean.normals, 3 * sizeof(float));
    data->tangents = reordered(mesh, clean.tangents, 4 * sizeof(float));
    data->uvs = reordered(mesh, clean.uvs, 2 * sizeof(float));
    data->colors = reordered(mesh, clean.colors, 4 * sizeof(float));
    data->bone_indices = reordered(mesh, clean.bone_indices, (size_t)def->influences * sizeof(uint16_t));
    data->bone_weights = reordered(mesh, clean.bone_weights, (size_t)def->influences * sizeof(float));
    data->indices = renumbered_indices(mesh, def->indices, scratch);
    return !mesh->memory.failed && !scratch->failed;
}
