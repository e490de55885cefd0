#include "asset/mesh_order.h"

static void add_faces(const flinch_mesh_def *def, vec3 *sums) {
    for (int32_t i = 0; i < def->index_count; i += 3) {
        const uint32_t *corners = def->indices + i;
        vec3 origin = v3_at(def->positions, corners[0]);
        vec3 face = v3_cross(v3_sub(v3_at(def->positions, corners[1]), origin),
                             v3_sub(v3_at(def->positions, corners[2]), origin));
        for (int corner = 0; corner < 3; corner++)
            sums[corners[corner]] = v3_add(sums[corners[corner]], face);
    }
}

/* Vertices at one position share a normal, so that a seam does not show. */
static vec3 *smooth_normals(const flinch_mesh_def *def, arena *scratch) {
    size_t count = (size_t)def->vertex_count;
    vec3 *normals = ARENA_NEW(scratch, vec3, count);
    const uint32_t *order = flinch_sorted_by_position(scratch, def->positions, count);
    if (!normals || !order)
        return NULL;
    add_faces(def, normals);
    for (size_t first = 0, end; first < count; first = end) {
        vec3 sum = v3(0, 0, 0);
        end = flinch_position_run_end(def->positions, order, count, first);
        for (size_t i = first; i < end; i++)
            sum = v3_add(sum, normals[order[i]]);
        for (size_t i = first; i < end; i++)
            normals[order[i]] = direction_or(sum, direction_or(normals[order[i]], v3(0, 1, 0)));
    }
    return normals;
}

float *flinch_mesh_unit_normals(const flinch_mesh_def *def, arena *scratch) {
    float *normals = ARENA_NEW(scratch, float, 3 * def->vertex_count);
    const vec3 *smooth = NULL;
    for (size_t i = 0; normals && i < (size_t)def->vertex_count; i++) {
        vec3 normal = def->normals ? v3_at(def->normals, i) : v3(0, 0, 0);
        /* A unit normal is left alone, so that a mesh made from a mesh's data is the same mesh. */
        if (fabsf(v3_dot(normal, normal) - 1) > 1e-6f)
            normal = direction_or(normal, v3(0, 0, 0));
        if (v3_dot(normal, normal) == 0) {
            smooth = smooth ? smooth : smooth_normals(def, scratch);
            if (!smooth)
                return NULL;
            normal = smooth[i];
        }
        v3_put(normals, i, normal);
    }
    return normals;
}
