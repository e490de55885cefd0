/* Brings a file's morph targets into the merged mesh's coordinates and vertex order. */
#include "model/draft.h"

typedef struct offset {
    uint32_t vertex;
    vec3 value;
} offset;

typedef struct morph_builder {
    loader *load;
    owned_model *owned;
    const uint32_t *places;            /* each merged vertex's index in the library's order */
    const draft_vertices *first, *end; /* those of one node */
} morph_builder;

static int by_vertex(const void *a, const void *b) {
    uint32_t left = ((const offset *)a)->vertex, right = ((const offset *)b)->vertex;
    return (left > right) - (left < right);
}

/* Turns an offset of a unit normal as `m` turns the normal. */
static mat3x4 normal_matrix(const mat3x4 *m) {
    mat3x4 inverse = mat_inverse(m), turned = {0};
    float scale = cbrtf(fabsf(mat_determinant(m)));
    for (int i = 0; i < 9; i++)
        turned.m[i / 3][i % 3] = inverse.m[i % 3][i / 3] * scale;
    return turned;
}

static flinch_offsets merge_offsets(const morph_builder *build, int32_t target, bool normals) {
    size_t count = 0, kept = 0;
    for (const draft_vertices *v = build->first; v < build->end; v++)
        count += (size_t)(normals ? v->targets[target].normals : v->targets[target].positions).count;
    offset *all = count > 0 ? TAKE(build->load, offset, count) : NULL;
    uint32_t *vertices = all ? ARENA_NEW(&build->owned->memory, uint32_t, count) : NULL;
    vec3 *values = all ? ARENA_NEW(&build->owned->memory, vec3, count) : NULL;
    if (!vertices || !values)
        return (flinch_offsets){0};
    offset *next = all;
    for (const draft_vertices *v = build->first; v < build->end; v++) {
        flinch_offsets from = normals ? v->targets[target].normals : v->targets[target].positions;
        mat3x4 m = normals ? normal_matrix(&v->to_model) : v->to_model;
        for (int32_t i = 0; i < from.count; i++)
            *next++ = (offset){build->places[v->first + from.vertices[i]], mat_vector(&m, from.values[i])};
    }
    qsort(all, count, sizeof *all, by_vertex);
    for (size_t i = 0; i < count; i++) {
        kept += i == 0 || all[i].vertex != all[i - 1].vertex;
        vertices[kept - 1] = all[i].vertex;
        values[kept - 1] = all[i].value;
    }
    return (flinch_offsets){(int32_t)kept, vertices, values};
}

static void keep_tracks(const draft *file, owned_model *owned) {
    arena *memory = &owned->memory;
    flinch_morph_track *tracks =
        ARENA_COPY(memory, flinch_morph_track, file->morph_tracks, file->morph_track_count);
    for (int32_t i = 0; tracks && i < file->morph_track_count; i++) {
        size_t per_key =
            (size_t)tracks[i].morph_count * (tracks[i].interpolation == FLINCH_INTERPOLATION_CUBIC ? 3 : 1);
        tracks[i].times = ARENA_COPY(memory, float, tracks[i].times, tracks[i].key_count);
        tracks[i].values = ARENA_COPY(memory, float, tracks[i].values, (size_t)tracks[i].key_count *per_key);
    }
    owned->model.morph_tracks = tracks;
    owned->model.morph_track_count = file->morph_track_count;
}

bool flinch_io_build_morphs(loader *load, const draft *file, owned_model *owned) {
    if (file->morph_count == 0)
        return true;
    int32_t vertex_count = flinch_mesh_data(owned->model.mesh)->vertex_count;
    uint32_t *places = TAKE(load, uint32_t, vertex_count);
    flinch_morph *morphs = ARENA_COPY(&owned->memory, flinch_morph, file->morphs, file->morph_count);
    if (!places || !morphs)
        return out_of_memory(load);
    const uint32_t *sources = flinch_mesh_source_vertices(owned->model.mesh);
    for (int32_t i = 0; i < vertex_count; i++)
        places[sources[i]] = (uint32_t)i;
    for (int32_t i = 0; i < file->morph_count; i++)
        morphs[i].name = arena_string(&owned->memory, morphs[i].name);

    morph_builder build = {load, owned, places, file->vertices, file->vertices};
    for (const draft_vertices *last = file->vertices + file->vertices_count; build.end < last;
         build.first = build.end) {
        while (build.end < last && build.end->node == build.first->node)
            build.end++;
        const draft_node *node = &file->nodes[build.first->node];
        for (int32_t i = 0; i < node->morph_count; i++) {
            morphs[node->first_morph + i].positions = merge_offsets(&build, i, false);
            morphs[node->first_morph + i].normals = merge_offsets(&build, i, true);
        }
    }
    owned->model.morphs = morphs;
    owned->model.morph_count = file->morph_count;
    keep_tracks(file, owned);
    return owned->memory.failed ? out_of_memory(load) : !failed(load);
}
