/* One Flinch mesh from all of a character's surfaces. */
#include "import/import.h"

#include <stdlib.h>

#define INFLUENCES 8

/* The arrays are for free(). */
typedef struct mesh_draft {
    flinch_bone *bones;
    vec3 *positions, *normals;
    uint16_t (*bone_indices)[INFLUENCES];
    float (*weights)[INFLUENCES];
    uint32_t *indices;
    int32_t bone_count, vertex_count, index_count;
} mesh_draft;

static void add_bone(mesh_draft *draft, const rig_asset *asset, int64_t bone, mat3x4 inverse_bind) {
    draft->bones = gd_grow(draft->bones, draft->bone_count, sizeof *draft->bones);
    /* Godot too puts a bind that it cannot find on the first bone. */
    draft->bones[draft->bone_count++] = (flinch_bone){
        asset->joint_of_bone[bone >= 0 && bone < asset->joint_count - 1 ? bone : 0], inverse_bind};
}

static void add_bones(mesh_draft *draft, import_job *job, gd_object instance) {
    gd_object skeleton = job->source->skeleton, reference = MeshInstance3D_get_skin_reference(instance);
    gd_object skin = reference ? SkinReference_get_skin(reference) : NULL;
    if (!skin || !Skin_get_bind_count(skin) ||
        !(ArrayMesh_surface_get_format(MeshInstance3D_get_mesh(instance), 0) & Mesh_ARRAY_FORMAT_BONES)) {
        mat3x4 on_bone = mat_identity();
        int32_t bone = source_attachment(skeleton, instance, &on_bone);
        add_bone(draft, job->asset, bone, on_bone);
        job->has_rigid_parts = true;
        return;
    }
    for (int64_t i = 0; i < Skin_get_bind_count(skin); i++) {
        const char *name = Skin_get_bind_name(skin, i);
        add_bone(draft, job->asset,
                 *name ? Skeleton3D_find_bone(skeleton, name) : Skin_get_bind_bone(skin, i),
                 Skin_get_bind_pose(skin, i));
    }
}

/* Each of these gives NULL for an array that the surface lacks. */
static const vec3 *vectors_of(gd_container *arrays, int32_t which, int32_t *count) {
    gd_container *array = gd_unwrap(GD(PACKED_VECTOR3_ARRAY), gd_item(arrays, which));
    *count = (int32_t)PackedVector3Array_size(array);
    return *count ? gd.packed_vector3_array_operator_index_const(array, 0) : NULL;
}

static const int32_t *integers_of(gd_container *arrays, int32_t which, int32_t *count) {
    gd_container *array = gd_unwrap(GD(PACKED_INT32_ARRAY), gd_item(arrays, which));
    *count = (int32_t)PackedInt32Array_size(array);
    return *count ? gd.packed_int32_array_operator_index_const(array, 0) : NULL;
}

static const float *floats_of(gd_container *arrays, int32_t which) {
    gd_container *array = gd_unwrap(GD(PACKED_FLOAT32_ARRAY), gd_item(arrays, which));
    return PackedFloat32Array_size(array) ? gd.packed_float32_array_operator_index_const(array, 0) : NULL;
}

static void add_vertices(mesh_draft *draft, gd_container *arrays, int32_t first_bone) {
    int32_t count, normal_count, bone_count;
    const vec3 *positions = vectors_of(arrays, Mesh_ARRAY_VERTEX, &count),
               *normals = vectors_of(arrays, Mesh_ARRAY_NORMAL, &normal_count);
    const int32_t *bones = integers_of(arrays, Mesh_ARRAY_BONES, &bone_count);
    const float *weights = floats_of(arrays, Mesh_ARRAY_WEIGHTS);
    int32_t influences = bones && weights && count ? bone_count / count : 0;
    for (int32_t v = 0; v < count; v++) {
        int32_t at = draft->vertex_count++;
        draft->positions = gd_grow(draft->positions, at, sizeof *draft->positions);
        draft->normals = gd_grow(draft->normals, at, sizeof *draft->normals);
        draft->bone_indices = gd_grow(draft->bone_indices, at, sizeof *draft->bone_indices);
        draft->weights = gd_grow(draft->weights, at, sizeof *draft->weights);
        draft->positions[at] = positions[v];
        draft->normals[at] = normals ? normals[v] : v3(0, 1, 0);
        for (int32_t i = 0; i < INFLUENCES; i++) {
            bool used = i < influences && bones[v * influences + i] < draft->bone_count - first_bone;
            draft->bone_indices[at][i] = (uint16_t)(first_bone + (used ? bones[v * influences + i] : 0));
            draft->weights[at][i] = used ? weights[v * influences + i] : 0;
        }
    }
}

/* Godot's triangles run clockwise. */
static void add_triangles(mesh_draft *draft, gd_container *arrays, mesh_surface surface) {
    int32_t count;
    const int32_t *indices = integers_of(arrays, Mesh_ARRAY_INDEX, &count);
    count = (indices ? count : surface.vertex_count) / 3 * 3;
    for (int32_t i = 0; i < count; i++) {
        int32_t corner = i / 3 * 3 + 2 - i % 3;
        draft->indices = gd_grow(draft->indices, draft->index_count, sizeof *draft->indices);
        draft->indices[draft->index_count++] =
            (uint32_t)(surface.first_vertex + (indices ? indices[corner] : corner));
    }
}

static void add_part(mesh_draft *draft, import_job *job, gd_object instance, mesh_part *part) {
    gd_object mesh = MeshInstance3D_get_mesh(instance);
    int32_t first_bone = draft->bone_count;
    add_bones(draft, job, instance);
    free(part->surfaces);
    part->mesh = gd_id(mesh);
    part->surface_count = (int32_t)Mesh_get_surface_count(mesh);
    part->surfaces = gd_allocate((size_t)part->surface_count, sizeof(mesh_surface));
    for (int32_t s = 0; s < part->surface_count; s++) {
        gd_container *arrays = Mesh_surface_get_arrays(mesh, s);
        if (ArrayMesh_surface_get_primitive_type(mesh, s) != Mesh_PRIMITIVE_TRIANGLES ||
            gd_count(arrays) != Mesh_ARRAY_MAX)
            continue;
        int32_t first = draft->vertex_count;
        add_vertices(draft, arrays, first_bone);
        part->surfaces[s] = (mesh_surface){first, draft->vertex_count - first};
        add_triangles(draft, arrays, part->surfaces[s]);
    }
}

flinch_status import_mesh(import_job *job) {
    rig_asset *asset = job->asset;
    asset->part_count = job->source->mesh_count;
    if (!asset->parts)
        asset->parts = gd_allocate((size_t)asset->part_count, sizeof(mesh_part));
    mesh_draft draft = {0};
    for (int32_t p = 0; p < asset->part_count; p++)
        add_part(&draft, job, job->source->meshes[p], &asset->parts[p]);
    flinch_mesh_def def = flinch_default_mesh_def(asset->skeleton);
    def.bones = draft.bones;
    def.bone_count = draft.bone_count;
    def.vertex_count = draft.vertex_count;
    def.positions = (const float *)draft.positions;
    def.normals = (const float *)draft.normals;
    def.bone_indices = (const uint16_t *)draft.bone_indices;
    def.bone_weights = (const float *)draft.weights;
    def.influences = INFLUENCES;
    def.index_count = draft.index_count;
    def.indices = draft.indices;
    flinch_status status = draft.index_count ? flinch_mesh_create(&def, &asset->mesh, job->error) : FLINCH_OK;
    void *arrays[] = {draft.bones,        draft.positions, draft.normals,
                      draft.bone_indices, draft.weights,   draft.indices};
    for (int32_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    return status;
}
