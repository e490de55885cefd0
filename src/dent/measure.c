/* Measures each region in the bind pose. */
#include "dent/regions.h"
#include "dent/settings.h"

/* A slope of the dent or of the ring needs about this many edges to read as a curve. */
#define EDGES_PER_SLOPE 2

typedef struct region_skin {
    const flinch_mesh_def *mesh;
    vec3 *positions;
    bool *owned; /* by half or more */
} region_skin;

static void mark_owned(const flinch_region_set *set, int32_t region, region_skin *skin) {
    const flinch_mesh_def *mesh = skin->mesh;
    for (size_t vertex = 0, at = 0; vertex < (size_t)mesh->vertex_count; vertex++) {
        float mask = 0;
        for (int32_t i = 0; i < mesh->influences; i++, at++)
            mask +=
                has_region(set->bone_regions[mesh->bone_indices[at]], region) ? mesh->bone_weights[at] : 0;
        skin->owned[vertex] = mask >= 0.5f;
    }
}

static void measure_bounds(const region_skin *skin, flinch_region_info *info) {
    vec3 low = v3(INFINITY, INFINITY, INFINITY), high = v3_scale(low, -1);
    for (int32_t i = 0; i < skin->mesh->vertex_count; i++)
        if (skin->owned[i]) {
            low = v3_min(low, skin->positions[i]);
            high = v3_max(high, skin->positions[i]);
            info->vertex_count++;
        }
    if (info->vertex_count)
        info->center = v3_lerp(low, high, 0.5f);
    for (int32_t i = 0; i < skin->mesh->vertex_count; i++)
        if (skin->owned[i])
            info->radius = max_f(info->radius, v3_distance(skin->positions[i], info->center));
}

/* Weighted by area, as hits are, so that fine fingers do not hide a coarse forearm. */
static float typical_edge(const region_skin *skin) {
    double lengths = 0, areas = 0;
    for (int32_t i = 0; i < skin->mesh->index_count; i += 3) {
        const uint32_t *corners = skin->mesh->indices + i;
        if (!skin->owned[corners[0]] && !skin->owned[corners[1]] && !skin->owned[corners[2]])
            continue;
        vec3 a = skin->positions[corners[0]], b = skin->positions[corners[1]],
             c = skin->positions[corners[2]];
        double area = v3_length(v3_cross(v3_sub(b, a), v3_sub(c, a)));
        lengths += area * (v3_distance(a, b) + v3_distance(b, c) + v3_distance(c, a)) / 3;
        areas += area;
    }
    return areas > 0 ? (float)(lengths / areas) : 0;
}

static float wanted_edge(const flinch_dent_settings *settings, float radius) {
    flinch_dent_response response = flinch_default_dent_response();
    if (flinch_dent_check_radius(effect_radius_of(settings, &response, radius), NULL) != FLINCH_OK ||
        flinch_dent_check_shape(settings, NULL) != FLINCH_OK)
        return 0;
    flinch_dent_shape shape = flinch_dent_resolve(settings, &response, radius);
    return 1 / (EDGES_PER_SLOPE * max_f(shape.inverse_dent_radius, shape.inverse_ring_half_width));
}

static void measure_region(flinch_region_set *set, int32_t index, region_skin *skin) {
    const flinch_region_def *def = &set->data.regions[index];
    dent_region *region = &set->regions[index];
    flinch_region_info *info = &region->info;
    info->center = mat_origin(&flinch_skeleton_rest_matrices(skin->mesh->skeleton)[region->joints[0]]);
    mark_owned(set, index, skin);
    measure_bounds(skin, info);
    region->radius = max_f(info->radius, def->focal_radius);
    info->edge_length = typical_edge(skin);
    info->wanted_edge_length = wanted_edge(&def->dent, region->radius);
    info->coarse = info->wanted_edge_length > 0 && info->edge_length > info->wanted_edge_length;
}

bool flinch_regions_measure(flinch_region_set *set, arena *scratch) {
    const flinch_mesh_def *mesh = &set->data.mesh->data;
    region_skin skin = {.mesh = mesh, .positions = ARENA_NEW(scratch, vec3, mesh->vertex_count)};
    skin.owned = ARENA_NEW(scratch, bool, mesh->vertex_count);
    mat3x4 *skinning = ARENA_NEW(scratch, mat3x4, mesh->bone_count);
    if (scratch->failed)
        return false;
    flinch_mesh_matrices(set->data.mesh, flinch_skeleton_rest_matrices(mesh->skeleton), skinning);
    for (size_t vertex = 0; vertex < (size_t)mesh->vertex_count; vertex++)
        skin.positions[vertex] = mesh_vertex_position(mesh, skinning, vertex);
    for (int32_t i = 0; i < set->data.region_count; i++)
        measure_region(set, i, &skin);
    return flinch_regions_find_borders(set, skin.positions, scratch);
}
