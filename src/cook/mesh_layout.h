/* A mesh's packets and trees are thousands of small structs, too many to walk by a table. */
#ifndef FLINCH_COOK_MESH_LAYOUT_H
#define FLINCH_COOK_MESH_LAYOUT_H

#include "asset/mesh.h"
#include "cook/coder.h"

static inline int32_t packets_in(const flinch_mesh_def *def) {
    return (def->vertex_count + PACKET_LANES - 1) / PACKET_LANES;
}

/* Each is given the flinch_mesh. */
void flinch_cook_packets(coder *self, void *owner);
void flinch_cook_nodes(coder *self, void *owner);

#endif
