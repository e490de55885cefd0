/* Dents on any material. While a mesh is dented, its instance draws a copy in which the vertices have been
 * moved before skinning, so that Godot's own skinning puts them where Flinch's does. */
#ifndef FLINCH_GODOT_DENTS_H
#define FLINCH_GODOT_DENTS_H

#include "flinch/character.h"
#include "import/rig_asset.h"

typedef struct mesh_copy mesh_copy;

/* A character's use of one of its rig's parts. */
typedef struct shown_part {
    uint64_t instance; /* the MeshInstance3D */
    mesh_copy *copy;   /* while it is dented */
    double drawn_at;   /* the world's time */
    float drawn_depth; /* of all its dents together, then; 0 with none */
} shown_part;

/* `parts` has an entry for each of the asset's. */
void dents_show(rig_asset *asset, shown_part *parts, const flinch_world *world, flinch_character_id id);
void dents_hide(rig_asset *asset, shown_part *parts);
/* Frees a list of them. */
void mesh_copies_free(mesh_copy *first);

#endif
