/* A file's triangles, where its nodes put them, as one shape. */
#include "model/draft.h"

#include <meshoptimizer.h>

/* The shape comes first, so that a pointer to it is a pointer to this. */
typedef struct owned_level {
    flinch_shape_def shape;
    arena memory;
} owned_level;

static const mat3x4 *place_nodes(loader *load, const draft *file) {
    mat3x4 *places = TAKE(load, mat3x4, file->node_count);
    for (int32_t i = 0; places && i < file->node_count; i++) {
        const draft_node *node = &file->nodes[file->order[i]];
        mat3x4 local = mat_from_transform(&node->local);
        places[file->order[i]] = node->parent == FLINCH_NONE ? local : mat_mul(&places[node->parent], &local);
    }
    return places;
}

/* What is skinned is a character that was left in the level, and no part of it. */
static bool is_fixed(const draft *file, const draft_part *part) {
    return file->vertices[part->vertices].skin == FLINCH_NONE;
}

static bool count_all(loader *load, draft *file, flinch_shape_def *shape) {
    int64_t points = 0, indices = 0;
    for (draft_vertices *run = file->vertices; run < file->vertices + file->vertices_count; run++) {
        run->first = (int32_t)points;
        points += run->skin == FLINCH_NONE ? run->count : 0;
    }
    for (int32_t i = 0; i < file->part_count; i++)
        indices += is_fixed(file, &file->parts[i]) ? file->parts[i].index_count : 0;
    if (points > FLINCH_MAX_SHAPE_TRIANGLES || indices / 3 > FLINCH_MAX_SHAPE_TRIANGLES)
        return REFUSE(load, FLINCH_OVER_LIMIT,
                      "it has %lld vertices and %lld triangles; a level's limit is %d of each",
                      (long long)points, (long long)indices / 3, FLINCH_MAX_SHAPE_TRIANGLES);
    shape->point_count = (int32_t)points;
    shape->index_count = (int32_t)indices;
    return indices > 0 || DAMAGED(load, "it holds no level: it has no triangles but skinned ones");
}

/* Exporters split a vertex at each seam and crease, and an engine takes a triangle with no neighbour for a
 * ledge. */
static bool weld(loader *load, const flinch_shape_def *shape, uint32_t *indices) {
    uint32_t *first = TAKE_UNSET(load, uint32_t, shape->index_count);
    if (!first)
        return false;
    meshopt_generateShadowIndexBuffer(first, indices, (size_t)shape->index_count, shape->points,
                                      (size_t)shape->point_count, sizeof(vec3), sizeof(vec3));
    memcpy(indices, first, (size_t)shape->index_count * sizeof *indices);
    return true;
}

static bool gather(loader *load, draft *file, owned_level *level) {
    flinch_shape_def *shape = &level->shape;
    const mat3x4 *places = place_nodes(load, file);
    if (!places || !count_all(load, file, shape))
        return false;
    vec3 *points = ARENA_NEW(&level->memory, vec3, shape->point_count);
    uint32_t *indices = ARENA_NEW(&level->memory, uint32_t, shape->index_count), *next = indices;
    if (!points || !indices)
        return out_of_memory(load);
    shape->points = points;
    shape->indices = indices;
    for (const draft_vertices *run = file->vertices; run < file->vertices + file->vertices_count; run++)
        for (int32_t i = 0; run->skin == FLINCH_NONE && i < run->count; i++)
            points[run->first + i] =
                v3_add(mat_point(&places[run->node], ((const vec3 *)run->positions)[i]), load->def->offset);
    for (int32_t p = 0; p < file->part_count; p++) {
        const draft_part *part = &file->parts[p];
        const draft_vertices *run = &file->vertices[part->vertices];
        bool mirrored = mat_determinant(&places[run->node]) < 0;
        for (int32_t i = 0; is_fixed(file, part) && i < part->index_count; i++)
            *next++ = (uint32_t)run->first + part->indices[mirrored ? i - i % 3 + (3 - i % 3) % 3 : i];
    }
    return weld(load, shape, indices);
}

flinch_status flinch_level_load(const flinch_load_def *def, flinch_shape_def **shape, flinch_error *error) {
    const flinch_load_def defaults = flinch_default_load_def(NULL);
    def = def ? def : &defaults;
    if (!shape)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "there is nowhere to put the level");
    loader load = {.def = def, .path = def->file.path, .scratch.allocator = def->allocator};
    arena memory = {.allocator = def->allocator};
    owned_level *level = ARENA_NEW(&memory, owned_level, 1);
    if (level)
        *level = (owned_level){flinch_default_shape_def(FLINCH_SHAPE_MESH), memory};
    draft file = {.vertices = &(draft_vertices){0}, .clips = &(draft_clip){0}};
    bytes content;
    bool loaded = level
                      ? flinch_io_read_file(&load, &def->file, &content) &&
                            flinch_io_read_draft(&load, content, false, &file) && gather(&load, &file, level)
                      : out_of_memory(&load);
    arena_free(load.scratch);
    if (loaded) {
        *shape = &level->shape;
        return FLINCH_OK;
    }
    flinch_level_destroy((flinch_shape_def *)level);
    return FAIL(error, load.error.status, "%s: %s", load.path ? load.path : "level in memory",
                load.error.message);
}

void flinch_level_destroy(flinch_shape_def *shape) {
    if (shape)
        arena_free(((owned_level *)shape)->memory);
}
