/* Mends what exporters do to a rig: a pose saved in place of the bind pose, chains that copy others, parts
 * that hang apart though the skin joins them, and a figure that does not stand on its origin. Every clip
 * plays as it did. */
#ifndef FLINCH_IO_MEND_H
#define FLINCH_IO_MEND_H

#include "model/draft.h"

/* A change of hierarchy, for each of the draft's nodes. */
typedef struct rehanging {
    int32_t *parents;
    int32_t *leaders; /* the node that it copies in any clip that leaves it still, or FLINCH_NONE */
    bool changes;
} rehanging;

/* What flinch_io_find_seams has learnt. The arrays are by node, but for `bone_nodes`. */
typedef struct joined_skin {
    const flinch_mesh_def *mesh;
    const int32_t *bone_nodes;
    const mat3x4 *worlds;
    const bool *joined; /* it moves skin, and is the trunk or will hang from it */
    int32_t trunk;
    float size;
} joined_skin;

/* Each node's matrix at rest; the identity is at FLINCH_NONE. In scratch memory. */
mat3x4 *flinch_io_node_matrices(loader *load, const draft *file);
/* Whether the track takes its node far from its rest. */
bool flinch_io_track_moves(const draft *file, const flinch_track *track);
/* Lengthens a clip's list of tracks by `count`, and gives the first new one. */
flinch_track *flinch_io_add_tracks(loader *load, draft_clip *clip, int32_t count);

/* These are for a draft whose joints have been chosen. */
bool flinch_io_rest_in_bind_pose(loader *load, draft *file);
bool flinch_io_start_rehanging(loader *load, const draft *file, rehanging *plan);
bool flinch_io_find_twins(loader *load, const draft *file, rehanging *plan);
/* `mesh` was built from the draft as it is. */
bool flinch_io_find_seams(loader *load, const draft *file, const flinch_mesh_def *mesh, rehanging *plan);
bool flinch_io_find_attachments(loader *load, const draft *file, const joined_skin *skin, rehanging *plan);
/* Leaves the joints to be chosen again. */
bool flinch_io_rehang(loader *load, draft *file, const rehanging *plan);

/* How to move a humanoid so that it stands on the origin; the identity if it does, or is no humanoid. */
bool flinch_io_find_placement(loader *load, const flinch_model *model, flinch_transform *placement);
/* For a model under a top joint at its placement: keeps that from clips that stand well without it. */
bool flinch_io_spare_standing_clips(loader *load, draft *file, owned_model *owned);

static inline bool would_hang_from(const rehanging *plan, int32_t node, int32_t ancestor) {
    while (node != FLINCH_NONE && node != ancestor)
        node = plan->parents[node];
    return node != FLINCH_NONE;
}

#endif
