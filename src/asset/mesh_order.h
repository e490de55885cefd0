/* Putting vertices, triangles and bones in order. */
#ifndef FLINCH_ASSET_MESH_ORDER_H
#define FLINCH_ASSET_MESH_ORDER_H

#include "asset/mesh.h"

typedef bool (*comes_before)(const void *context, uint32_t a, uint32_t b);

/* The numbers below `count`, stably sorted, in `memory`; NULL if that ran out. */
uint32_t *flinch_sorted_indices(arena *memory, size_t count, comes_before before, const void *context);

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
void flinch_bone_set_clear(bone_set *set);
void flinch_bone_set_add(bone_set *set, const flinch_mesh_def *data, size_t vertex);

#endif
