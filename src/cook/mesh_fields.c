/* The cooked form of a mesh. */
#include "cook/mesh_layout.h"
#include "cook/table.h"

#define OWNER flinch_bone
static const cook_field bone_fields[] = {
    ONE(joint, INDEX(ALL_JOINTS)),
    ONE(inverse_bind, MODERATE),
};
TABLE(bone, NULL);
#undef OWNER

static uint64_t two_a_vertex(const void *def) {
    return 2 * (uint64_t)((const flinch_mesh_def *)def)->vertex_count;
}

static uint64_t three_a_vertex(const void *def) {
    return 3 * (uint64_t)((const flinch_mesh_def *)def)->vertex_count;
}

static uint64_t four_a_vertex(const void *def) {
    return 2 * two_a_vertex(def);
}

static uint64_t count_influences(const void *owner) {
    const flinch_mesh_def *def = owner;
    return (uint64_t)def->vertex_count * (uint64_t)def->influences;
}

static void finish_mesh_def(coder *self, void *owner) {
    flinch_mesh_def *def = owner;
    def->skeleton = self->model->skeleton;
    def->simd = self->simd;
    def->allocator = self->memory->allocator;
    bool weighted = true;
    for (size_t vertex = 0; vertex < (size_t)def->vertex_count; vertex++)
        weighted &= def->bone_weights[vertex * (size_t)def->influences] > 0;
    flinch_cook_require(self, weighted, "vertex: it has no weight");
    flinch_cook_require(self, def->index_count % 3 == 0, "count of indices");
    self->totals[ALL_TRIANGLES] = def->index_count / 3;
}

#define OWNER flinch_mesh_def
static const cook_field mesh_def_fields[] = {
    COUNT(bone_count, ALL_BONES, 1, FLINCH_MAX_BONES),
    COUNT(vertex_count, ALL_VERTICES, 1, FLINCH_MAX_VERTICES),
    ONE(influences, INTEGER(1, FLINCH_MAX_INFLUENCES)),
    LIST_FOR(bones, ALL_BONES, STRUCT(bone)),
    LIST_BY(positions, three_a_vertex, MODERATE),
    LIST_BY(normals, three_a_vertex, FLOATS(-1.001, 1.001)),
    LIST_BY(tangents, four_a_vertex, FINITE, OPTIONAL),
    LIST_BY(uvs, two_a_vertex, FINITE, OPTIONAL),
    LIST_BY(colors, four_a_vertex, FINITE, OPTIONAL),
    LIST_BY(bone_indices, count_influences, INDEX(ALL_BONES)),
    LIST_BY(bone_weights, count_influences, FLOATS(0, 1.001)),
    LIST_OF(indices, index_count, INDEX(ALL_VERTICES)),
    UNSTORED(skeleton),
    UNSTORED(simd),
    UNSTORED(allocator),
    UNSTORED(reserved),
};
TABLE(mesh_def, finish_mesh_def);
#undef OWNER

static uint64_t count_tangent_rows(const void *mesh) {
    return TANGENT_ROWS * (uint64_t)packets_in(&((const flinch_mesh *)mesh)->data);
}

static uint64_t count_triangles(const void *mesh) {
    return (uint64_t)((const flinch_mesh *)mesh)->data.index_count / 3;
}

static void finish_mesh(coder *self, void *owner) {
    flinch_mesh *mesh = owner;
    mesh->kernels = flinch_cpu_kernels(self->simd);
    arena scratch = mesh->memory = (arena){.allocator = self->memory->allocator};
    if (flinch_cook_require(self, !mesh->tangent_rows == !mesh->data.tangents, "tangents"))
        flinch_cook_accept(self,
                           flinch_mesh_build_batches(mesh, &scratch) ? FLINCH_OK : FLINCH_OUT_OF_MEMORY);
    arena_free(scratch);
}

#define OWNER flinch_mesh
static const cook_field mesh_fields[] = {
    ONE(data, STRUCT(mesh_def)),
    LIST_FOR(source_vertices, ALL_VERTICES, INDEX(ALL_VERTICES)),
    CUSTOM(packets, flinch_cook_packets, NULL),
    LIST_BY(tangent_rows, count_tangent_rows, FINITE, OPTIONAL),
    LIST_BY(sorted_triangles, count_triangles, INDEX(ALL_TRIANGLES)),
    ONE(node_count, INTEGER(0, INT32_MAX)),
    CUSTOM(nodes, flinch_cook_nodes, NULL),
    UNSTORED(batches),
    UNSTORED(kernels),
    UNSTORED(memory),
};
TABLE(mesh, finish_mesh);
#undef OWNER
