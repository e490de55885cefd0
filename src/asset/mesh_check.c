#include "asset/mesh.h"
#include "base/error.h"

/* Exporters leave rounding errors of this size, which count as 0. */
#define LEAST_WEIGHT (-1e-3f)

static flinch_status check_count(const char *what, int32_t count, int32_t least, int32_t most,
                                 flinch_error *error) {
    if (count < least || count > most)
        return FAIL(error, count > most ? FLINCH_OVER_LIMIT : FLINCH_BAD_ARGUMENT,
                    "the mesh has %d %s, and needs %d to %d", count, what, least, most);
    return FLINCH_OK;
}

static flinch_status check_sizes(const flinch_mesh_def *def, flinch_error *error) {
    TRY(check_count("vertices", def->vertex_count, 1, FLINCH_MAX_VERTICES, error));
    TRY(check_count("bones", def->bone_count, 1, FLINCH_MAX_BONES, error));
    TRY(check_count("influences a vertex", def->influences, 1, FLINCH_MAX_INFLUENCES, error));
    TRY(check_count("indices", def->index_count, 0, 6 * FLINCH_MAX_VERTICES, error));
    if (def->index_count % 3)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "the mesh's %d indices are not whole triangles",
                    def->index_count);
    if (!def->skeleton || !def->bones || !def->positions || !def->bone_indices || !def->bone_weights ||
        (def->index_count && !def->indices))
        return FAIL(error, FLINCH_BAD_ARGUMENT,
                    "a mesh needs a skeleton, bones, positions, bone indices, bone weights and its indices");
    return FLINCH_OK;
}

static flinch_status check_bones(const flinch_mesh_def *def, flinch_error *error) {
    int32_t joint_count = flinch_skeleton_data(def->skeleton)->joint_count;
    for (int32_t i = 0; i < def->bone_count; i++) {
        const flinch_bone *bone = &def->bones[i];
        if (bone->joint < 0 || bone->joint >= joint_count)
            return FAIL(error, FLINCH_UNKNOWN_JOINT, "bone %d is on joint %d, and the skeleton has %d", i,
                        bone->joint, joint_count);
        for (int column = 0; column < 4; column++)
            if (!v3_finite(mat_column(&bone->inverse_bind, column)))
                return FAIL(error, FLINCH_NOT_FINITE, "bone %d has an inverse bind matrix that is not finite",
                            i);
    }
    return FLINCH_OK;
}

static flinch_status check_finite(const flinch_mesh_def *def, const char *what, const float *values,
                                  int32_t width, flinch_error *error) {
    for (int32_t vertex = 0; values && vertex < def->vertex_count; vertex++)
        for (int32_t i = 0; i < width; i++)
            if (!isfinite(*values++))
                return FAIL(error, FLINCH_NOT_FINITE, "vertex %d has a %s that is not finite", vertex, what);
    return FLINCH_OK;
}

static flinch_status check_influences(const flinch_mesh_def *def, int32_t vertex, flinch_error *error) {
    const uint16_t *bones = def->bone_indices + (size_t)vertex * (size_t)def->influences;
    const float *weights = def->bone_weights + (size_t)vertex * (size_t)def->influences;
    int32_t highest = FLINCH_NONE;
    for (int32_t i = 0; i < def->influences; i++) {
        if (weights[i] < LEAST_WEIGHT)
            return FAIL(error, FLINCH_OUT_OF_RANGE, "vertex %d has a negative weight, %g", vertex,
                        (double)weights[i]);
        if (weights[i] > 0)
            highest = max_i(highest, bones[i]);
    }
    highest = highest == FLINCH_NONE ? bones[0] : highest;
    if (highest >= def->bone_count)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "vertex %d follows bone %d, and the mesh has %d", vertex,
                    highest, def->bone_count);
    return FLINCH_OK;
}

flinch_status flinch_mesh_check(const flinch_mesh_def *def, flinch_error *error) {
    TRY(check_sizes(def, error));
    TRY(check_bones(def, error));
    TRY(check_finite(def, "position", def->positions, 3, error));
    TRY(check_finite(def, "normal", def->normals, 3, error));
    TRY(check_finite(def, "tangent", def->tangents, 4, error));
    TRY(check_finite(def, "texture coordinate", def->uvs, 2, error));
    TRY(check_finite(def, "colour", def->colors, 4, error));
    TRY(check_finite(def, "weight", def->bone_weights, def->influences, error));
    for (int32_t vertex = 0; vertex < def->vertex_count; vertex++)
        TRY(check_influences(def, vertex, error));
    for (int32_t i = 0; i < def->index_count; i++)
        if (def->indices[i] >= (uint32_t)def->vertex_count)
            return FAIL(error, FLINCH_OUT_OF_RANGE, "triangle %d uses vertex %u, and the mesh has %d", i / 3,
                        (unsigned)def->indices[i], def->vertex_count);
    return FLINCH_OK;
}
