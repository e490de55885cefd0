#include "asset/mesh.h"
#include "base/error.h"

flinch_mesh_def flinch_default_mesh_def(const flinch_skeleton *skeleton) {
    return (flinch_mesh_def){.skeleton = skeleton, .influences = 4};
}

flinch_status flinch_mesh_create(const flinch_mesh_def *def, flinch_mesh **mesh, flinch_error *error) {
    const flinch_mesh_def defaults = flinch_default_mesh_def(NULL);
    def = def ? def : &defaults;
    if (!mesh)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "flinch_mesh_create needs a place for the mesh");
    TRY(flinch_mesh_check(def, error));
    flinch_mesh made = {.kernels = flinch_cpu_kernels(def->simd), .memory = {.allocator = def->allocator}};
    arena scratch = {.allocator = def->allocator};
    bool built = flinch_mesh_take_vertices(&made, def, &scratch) &&
                 flinch_mesh_build_packets(&made, &scratch) && flinch_mesh_build_batches(&made, &scratch) &&
                 flinch_mesh_build_trees(&made, &scratch);
    arena_free(scratch);
    flinch_mesh *kept = built ? ARENA_NEW(&made.memory, flinch_mesh, 1) : NULL;
    if (!kept) {
        arena_free(made.memory);
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory for a mesh of %d vertices",
                    def->vertex_count);
    }
    *kept = made;
    *mesh = kept;
    return FLINCH_OK;
}

void flinch_mesh_destroy(flinch_mesh *mesh) {
    if (mesh)
        arena_free(mesh->memory);
}

const flinch_mesh_def *flinch_mesh_data(const flinch_mesh *mesh) {
    return mesh ? &mesh->data : NULL;
}

const uint32_t *flinch_mesh_source_vertices(const flinch_mesh *mesh) {
    return mesh ? mesh->source_vertices : NULL;
}
