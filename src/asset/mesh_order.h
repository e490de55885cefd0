/* Putting vertices, triangles and bones in order. */
#ifndef FLINCH_ASSET_MESH_ORDER_H
#define FLINCH_ASSET_MESH_ORDER_H

#include "asset/mesh.h"

/* Some items, numbered from 0, on their way into an order. To sort by several keys, take the least
 * significant first: fill in `keys`, call flinch_ordering_sort, and go on to the next. */
typedef struct ordering {
    uint32_t *items;
    uint32_t *keys; /* indexed by item */
    uint32_t *spare;
    size_t count;
} ordering;

/* Its arrays are NULL if `memory` ran out. */
ordering flinch_ordering_new(arena *memory, size_t count);
/* Items with equal keys stay in their order. */
void flinch_ordering_sort(ordering *order);

/* The vertices, sorted so that those at one position are adjacent. */
uint32_t *flinch_sorted_by_position(arena *memory, const float *positions, size_t count);
/* In that order, one past the last vertex that is where vertex `first` is. */
size_t flinch_position_run_end(const float *positions, const uint32_t *order, size_t count, size_t first);

/* Each point's place along a Z-order curve through them all: near points mostly get near numbers. */
uint32_t *flinch_curve_places(arena *memory, const float *points, size_t count);

/* Collects the bones of some vertices, each once, in ascending order. */
typedef struct bone_set {
    uint16_t *bones;
    bool *taken;
    int32_t count;
} bone_set;

bone_set flinch_bone_set_new(arena *memory, const flinch_mesh_def *data);

static inline void bone_set_clear(bone_set *set) {
    while (set->count)
        set->taken[set->bones[--set->count]] = false;
}

static inline void bone_set_add(bone_set *set, uint16_t bone) {
    if (set->taken[bone])
        return;
    set->taken[bone] = true;
    int32_t at = set->count++;
    for (; at > 0 && set->bones[at - 1] > bone; at--)
        set->bones[at] = set->bones[at - 1];
    set->bones[at] = bone;
}

/* Unused influences repeat the vertex's first bone, so their weights need no test. */
static inline void bone_set_add_vertex(bone_set *set, const flinch_mesh_def *data, size_t vertex) {
    const uint16_t *bones = data->bone_indices + vertex * (size_t)data->influences;
    for (int32_t i = 0; i < data->influences; i++)
        bone_set_add(set, bones[i]);
}

#endif
