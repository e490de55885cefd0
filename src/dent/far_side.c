/* Finds the far side of the part that a hit lands on. One slab depth cannot suit both a shoulder and a wrist.
 */
#include "dent/regions.h"
#include "dent/shape.h"

#define PROBES_PER_JOINT 64
/* Skin is on the far side if its normal is within about 50 degrees of the blow's way. */
#define FACING_AWAY (-0.65f)
/* A slab any thinner, against the depth or height of its shape, would fold the skin over. */
#define LEAST_SLAB 2

static const flinch_bone *heaviest_bone(const flinch_mesh_def *mesh, size_t vertex) {
    return &mesh->bones[mesh->bone_indices[vertex * (size_t)mesh->influences]];
}

static void bound_patch(skin_patch *patch) {
    for (int32_t i = 0; i < patch->count; i++)
        patch->center = v3_along(patch->center, patch->probes[i].point, 1 / (float)patch->count);
    for (int32_t i = 0; i < patch->count; i++)
        patch->radius = max_f(patch->radius, v3_distance(patch->probes[i].point, patch->center));
}

/* Neighbours in the mesh's order are near each other, so even steps through it cover the skin. */
static void fill_patches(const flinch_mesh_def *mesh, const int64_t *owned, int64_t *seen,
                         skin_patch *patches) {
    for (size_t vertex = 0; vertex < (size_t)mesh->vertex_count; vertex++) {
        const flinch_bone *bone = heaviest_bone(mesh, vertex);
        skin_patch *patch = &patches[bone->joint];
        if (seen[bone->joint]++ * PROBES_PER_JOINT >= patch->count * owned[bone->joint] &&
            patch->count < PROBES_PER_JOINT)
            patch->probes[patch->count++] =
                (skin_probe){mat_point(&bone->inverse_bind, v3_at(mesh->positions, vertex)),
                             mat_vector(&bone->inverse_bind, v3_at(mesh->normals, vertex))};
    }
}

bool flinch_regions_probe_skin(flinch_region_set *set, arena *scratch) {
    const flinch_mesh_def *mesh = &set->data.mesh->data;
    int64_t *owned = ARENA_NEW(scratch, int64_t, set->joint_count), total = 0;
    int64_t *seen = ARENA_NEW(scratch, int64_t, set->joint_count);
    if (scratch->failed)
        return false;
    for (size_t vertex = 0; vertex < (size_t)mesh->vertex_count; vertex++)
        total += owned[heaviest_bone(mesh, vertex)->joint]++ < PROBES_PER_JOINT;
    skin_probe *probes = ARENA_NEW(&set->memory, skin_probe, total);
    skin_patch *patches = ARENA_NEW(&set->memory, skin_patch, set->joint_count);
    if (set->memory.failed)
        return false;
    for (int32_t joint = 0; joint < set->joint_count; joint++) {
        patches[joint].probes = probes;
        probes += min_i((int32_t)owned[joint], PROBES_PER_JOINT);
    }
    fill_patches(mesh, owned, seen, patches);
    for (int32_t joint = 0; joint < set->joint_count; joint++)
        bound_patch(&patches[joint]);
    set->patches = patches;
    return true;
}

/* The least depth of the patch's far side under the shape, if that is less than `depth`. */
static float far_side_depth(const skin_patch *patch, const mat3x4 *joint, const flinch_dent_shape *shape,
                            float depth) {
    float radius = shape_radius(shape), hidden = max_f(shape->depth, shape->height);
    if (v3_distance(mat_point(joint, patch->center), shape->point) >
        patch->radius * v3_length(mat_column(joint, 0)) + sqrtf(radius * radius + depth * depth))
        return depth;
    for (const skin_probe *probe = patch->probes; probe < patch->probes + patch->count; probe++) {
        vec3 inward = v3_sub(shape->point, mat_point(joint, probe->point));
        float below = v3_dot(inward, shape->normal);
        /* What lies within the dent's own depth is the lining of a plate or a sleeve, and goes with it. */
        if (below <= hidden || below >= depth || v3_dot(inward, inward) - below * below >= radius * radius)
            continue;
        vec3 normal = mat_vector(joint, probe->normal);
        if (v3_dot(normal, shape->normal) < FACING_AWAY * v3_length(normal))
            depth = below;
    }
    return depth;
}

float flinch_regions_slab_share(const flinch_region_set *set, const mat3x4 *joints, uint32_t regions,
                                const flinch_dent_shape *shape) {
    float whole = 1 / shape->inverse_slab_depth, depth = whole;
    for (int32_t joint = 0; joint < set->joint_count; joint++)
        if (set->joint_regions[joint] & regions)
            depth = far_side_depth(&set->patches[joint], &joints[joint], shape, depth);
    return min_f(max_f(depth, LEAST_SLAB * max_f(shape->depth, shape->height)) / whole, 1);
}
