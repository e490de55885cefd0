/* Measures each region in the bind pose. */
#include "dent/regions.h"
#include "dent/settings.h"

/* A slope of the dent or of the ring needs about this many edges to read as a curve. */
#define EDGES_PER_SLOPE 2

typedef struct region_skin {
    const flinch_mesh_def *mesh;
    vec3 *positions;
    uint32_t *owners; /* for each vertex, the regions that have half of it or more */
} region_skin;

/* Sums over a region's triangles. They are weighted by area, as hits are, so that fine fingers do not hide a
 * coarse forearm. */
typedef struct edge_sums {
    double lengths, areas;
} edge_sums;

static uint32_t find_owners(const flinch_region_set *set, const flinch_mesh_def *mesh, size_t vertex) {
    const uint16_t *bones = mesh->bone_indices + vertex * (size_t)mesh->influences;
    const float *weights = mesh->bone_weights + vertex * (size_t)mesh->influences;
    uint32_t some = 0, owners = UINT32_MAX;
    for (int32_t i = 0; i < mesh->influences; i++) {
        some |= set->bone_regions[bones[i]];
        owners &= set->bone_regions[bones[i]];
    }
    for (int32_t region = 0; some != owners && region < set->data.region_count; region++) {
        float share = 0;
        for (int32_t i = 0; i < mesh->influences; i++)
            share += has_region(set->bone_regions[bones[i]], region) ? weights[i] : 0;
        owners |= share >= 0.5f ? region_bit(region) : 0;
    }
    return owners;
}

static void measure_bounds(const region_skin *skin, int32_t region, flinch_region_info *info) {
    vec3 low = v3(INFINITY, INFINITY, INFINITY), high = v3_scale(low, -1);
    for (int32_t i = 0; i < skin->mesh->vertex_count; i++)
        if (has_region(skin->owners[i], region)) {
            low = v3_min(low, skin->positions[i]);
            high = v3_max(high, skin->positions[i]);
            info->vertex_count++;
        }
    if (info->vertex_count)
        info->center = v3_lerp(low, high, 0.5f);
    for (int32_t i = 0; i < skin->mesh->vertex_count; i++)
        if (has_region(skin->owners[i], region))
            info->radius = max_f(info->radius, v3_distance(skin->positions[i], info->center));
}

static void sum_edges(const region_skin *skin, edge_sums *sums) {
    for (int32_t i = 0; i < skin->mesh->index_count; i += 3) {
        const uint32_t *corners = skin->mesh->indices + i;
        uint32_t owners = skin->owners[corners[0]] | skin->owners[corners[1]] | skin->owners[corners[2]];
        vec3 a = skin->positions[corners[0]], b = skin->positions[corners[1]],
             c = skin->positions[corners[2]];
        double area = v3_length(v3_cross(v3_sub(b, a), v3_sub(c, a)));
        double length = area * (v3_distance(a, b) + v3_distance(b, c) + v3_distance(c, a)) / 3;
        for (edge_sums *sum = sums; owners; owners >>= 1, sum++)
            if (owners & 1)
                *sum = (edge_sums){sum->lengths + length, sum->areas + area};
    }
}

static float wanted_edge(const flinch_dent_settings *settings, float radius) {
    flinch_dent_response response = flinch_default_dent_response();
    if (flinch_dent_check_radius(effect_radius_of(settings, &response, radius), NULL) != FLINCH_OK ||
        flinch_dent_check_shape(settings, NULL) != FLINCH_OK)
        return 0;
    flinch_dent_shape shape = flinch_dent_resolve(settings, &response, radius);
    return 1 / (EDGES_PER_SLOPE * max_f(shape.inverse_dent_radius, shape.inverse_ring_half_width));
}

static void measure_region(flinch_region_set *set, int32_t index, const region_skin *skin, edge_sums edges) {
    const flinch_region_def *def = &set->data.regions[index];
    dent_region *region = &set->regions[index];
    flinch_region_info *info = &region->info;
    info->center = mat_origin(&flinch_skeleton_rest_matrices(skin->mesh->skeleton)[region->joints[0]]);
    measure_bounds(skin, index, info);
    region->radius = max_f(info->radius, def->focal_radius);
    info->edge_length = edges.areas > 0 ? (float)(edges.lengths / edges.areas) : 0;
    info->wanted_edge_length = wanted_edge(&def->dent, region->radius);
    info->coarse = info->wanted_edge_length > 0 && info->edge_length > info->wanted_edge_length;
}

bool flinch_regions_measure(flinch_region_set *set, arena *scratch) {
    const flinch_mesh_def *mesh = &set->data.mesh->data;
    region_skin skin = {.mesh = mesh, .positions = ARENA_NEW(scratch, vec3, mesh->vertex_count)};
    skin.owners = ARENA_NEW(scratch, uint32_t, mesh->vertex_count);
    mat3x4 *skinning = ARENA_NEW(scratch, mat3x4, mesh->bone_count);
    if (!skin.positions || !skin.owners || !skinning)
        return false;
    const mat3x4 *rest = flinch_skeleton_rest_matrices(mesh->skeleton);
    for (int32_t i = 0; i < mesh->bone_count; i++)
        skinning[i] = mat_mul(&rest[mesh->bones[i].joint], &mesh->bones[i].inverse_bind);
    for (size_t vertex = 0; vertex < (size_t)mesh->vertex_count; vertex++) {
        skin.positions[vertex] = mesh_vertex_position(mesh, skinning, vertex);
        skin.owners[vertex] = find_owners(set, mesh, vertex);
    }
    edge_sums edges[FLINCH_MAX_REGIONS] = {0};
    sum_edges(&skin, edges);
    for (int32_t i = 0; i < set->data.region_count; i++)
        measure_region(set, i, &skin, edges[i]);
    return flinch_regions_find_borders(set, skin.positions, scratch);
}
