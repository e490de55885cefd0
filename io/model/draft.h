/* What a file holds, in terms that all formats share. A reader fills one in from scratch memory, with every
 * index in range; the builders make a model of it. */
#ifndef FLINCH_IO_DRAFT_H
#define FLINCH_IO_DRAFT_H

#include "flinch/profile.h"
#include "model/loader.h"

typedef struct draft_node {
    const char *name; /* may be empty or repeated, as may every name here */
    int32_t parent;
    flinch_transform local;
    int32_t joint; /* in the model's skeleton, or FLINCH_NONE; a builder sets it */
    int32_t first_morph, morph_count;
} draft_node;

typedef struct draft_skin {
    int32_t count;
    int32_t *nodes;
    mat3x4 *inverse_binds;
} draft_skin;

typedef struct draft_target {
    flinch_offsets positions, normals; /* by the file's vertex numbers */
} draft_target;

/* The arrays are laid out as in flinch_mesh_def, and all but the positions may be NULL. */
typedef struct draft_vertices {
    int32_t count;
    int32_t node;
    int32_t skin; /* FLINCH_NONE: rigid, following `node` */
    int32_t influences;
    float *positions, *normals, *tangents, *uvs, *colors, *weights;
    uint16_t *joints;      /* places in the skin */
    draft_target *targets; /* one for each morph of the node */
    mat3x4 to_model;       /* with `first`, where the mesh builder put them */
    int32_t first;
} draft_vertices;

typedef struct draft_part {
    const char *name;
    int32_t vertices; /* parts that share vertices are neighbours */
    int32_t index_count;
    uint32_t *indices;
    float color[4];
    int32_t image;
} draft_part;

typedef struct draft_clip {
    const char *name;
    float duration;
    int32_t track_count;
    flinch_track *tracks; /* `joint` is a node */
} draft_clip;

typedef struct draft {
    int32_t node_count, skin_count, vertices_count, part_count, image_count, clip_count;
    draft_node *nodes;
    int32_t *order; /* the nodes, depth first */
    draft_skin *skins;
    draft_vertices *vertices;
    draft_part *parts;
    bytes *images;
    draft_clip *clips;
    int32_t morph_count, morph_track_count;
    flinch_morph *morphs; /* names and weights only */
    flinch_morph_track *morph_tracks;
    bool has_roles;
    int32_t role_nodes[FLINCH_ROLE_COUNT];
} draft;

/* The model comes first, so that a pointer to it is a pointer to this. */
typedef struct owned_model {
    flinch_model model;
    arena memory;
} owned_model;

/* With `clips_only`, a reader may leave out the meshes. */
bool flinch_io_read_gltf(loader *load, bytes content, bool clips_only, draft *file);
bool flinch_io_read_fbx(loader *load, bytes content, bool clips_only, draft *file);

/* Sets `order` from the parents, and refuses a cycle. */
bool flinch_io_order_nodes(loader *load, draft *file);
/* Hangs the file's top nodes from a new one at `offset`, unless that is zero. */
bool flinch_io_offset_nodes(loader *load, draft *file, vec3 offset);
/* Numbers and names the nodes that belong in a skeleton. Gives how many, or 0 on failure. */
int32_t flinch_io_choose_joints(loader *load, draft *file);

bool flinch_io_build_skeleton(loader *load, draft *file, owned_model *owned);
bool flinch_io_build_mesh(loader *load, const draft *file, owned_model *owned);
bool flinch_io_build_morphs(loader *load, const draft *file, owned_model *owned);
bool flinch_io_build_clips(loader *load, const draft *file, owned_model *owned);
/* For a file of clips: finds its nodes in the skeleton, and puts its tracks in the skeleton's axes and unit.
 */
bool flinch_io_match_skeleton(loader *load, draft *file, const flinch_skeleton *skeleton);

/* A copy in scratch memory, as UTF-8; never NULL. */
const char *flinch_io_copy_name(loader *load, const char *name);
/* Numbers each name that an earlier one already has. NULLs are passed over. */
bool flinch_io_make_unique(loader *load, const char **names, int32_t count);

static inline bool is_near_identity(const mat3x4 *m) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            if (!(fabsf(m->m[row][column] - (row == column ? 1.0f : 0.0f)) < 1e-4f))
                return false;
    return true;
}

#endif
