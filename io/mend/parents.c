/* The search for loose parts, on a mesh that a game's own importer has read. */
#include "flinch/skin.h"
#include "mend/mend.h"

/* A node for each joint, and one skin for all. */
static bool describe(loader *load, const flinch_mesh_def *mesh, draft *file) {
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(mesh->skeleton);
    *file = (draft){.node_count = skeleton->joint_count,
                    .skin_count = 1,
                    .vertices_count = 1,
                    .nodes = TAKE(load, draft_node, skeleton->joint_count),
                    .order = TAKE(load, int32_t, skeleton->joint_count),
                    .skins = TAKE(load, draft_skin, 1),
                    .vertices = TAKE(load, draft_vertices, 1)};
    int32_t *bone_nodes = TAKE(load, int32_t, mesh->bone_count);
    if (!file->nodes || !file->order || !file->skins || !file->vertices || !bone_nodes)
        return false;
    for (int32_t j = 0; j < skeleton->joint_count; j++) {
        int32_t parent = skeleton->parents[j];
        flinch_transform local = parent == FLINCH_NONE
                                     ? mat_to_transform(&flinch_skeleton_rest_matrices(mesh->skeleton)[j])
                                     : skeleton->rest[j];
        file->nodes[j] =
            (draft_node){.name = skeleton->names[j], .parent = parent, .local = local, .joint = j};
        file->order[j] = j;
    }
    for (int32_t b = 0; b < mesh->bone_count; b++)
        bone_nodes[b] = mesh->bones[b].joint;
    *file->skins = (draft_skin){.count = mesh->bone_count, .nodes = bone_nodes};
    *file->vertices = (draft_vertices){.count = mesh->vertex_count,
                                       .influences = mesh->influences,
                                       .weights = (float *)mesh->bone_weights,
                                       .joints = (uint16_t *)mesh->bone_indices};
    return true;
}

static bool search(loader *load, const flinch_mesh *mesh, rehanging *plan) {
    flinch_mesh_def at_rest = *flinch_mesh_data(mesh);
    flinch_skin_def skin = flinch_default_skin_def(mesh);
    mat3x4 *skinning = TAKE(load, mat3x4, at_rest.bone_count);
    skin.skinning = skinning;
    at_rest.positions = skin.positions = TAKE(load, float, 3 * (int64_t)at_rest.vertex_count);
    draft file;
    if (!skinning || !skin.positions || !describe(load, &at_rest, &file))
        return false;
    flinch_mesh_matrices(mesh, flinch_skeleton_rest_matrices(at_rest.skeleton), skinning);
    assert_ok(flinch_skin(&skin));
    return flinch_io_start_rehanging(load, &file, plan) && flinch_io_find_seams(load, &file, &at_rest, plan);
}

flinch_status flinch_mesh_find_parents(const flinch_mesh *mesh, int32_t *parents, flinch_error *error) {
    if (!mesh || !parents)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "finding parents needs a mesh, and a place for the result");
    const flinch_mesh_def *data = flinch_mesh_data(mesh);
    loader load = {.scratch.allocator = data->allocator,
                   .bytes_read = (uint64_t)data->vertex_count * sizeof(vec3)};
    rehanging plan;
    if (search(&load, mesh, &plan))
        memcpy(parents, plan.parents,
               (size_t)flinch_skeleton_data(data->skeleton)->joint_count * sizeof *parents);
    arena_free(load.scratch);
    return failed(&load) ? FAIL(error, load.error.status, "%s", load.error.message) : FLINCH_OK;
}
