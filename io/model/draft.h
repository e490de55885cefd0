/* What a file holds, in terms that all formats share. A reader fills one in from scratch memory, with every
 * index in range; the builders make a model of it. */
#ifndef FLINCH_IO_DRAFT_H
#define FLINCH_IO_DRAFT_H

#include "flinch/rig.h"
#include "model/loader.h"

typedef struct draft_node {
    const char *name; /* may be empty or repeated, as may every name here */
    int32_t parent;
    flinch_transform local;
    int32_t joint; /* in the model's skeleton, or FLINCH_NONE; a builder sets it */
    int32_t first_morph, morph_count;
    int32_t copied; /* the node, plus one, that a constraint makes it turn as one with */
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
    int32_t spring_count;
    flinch_spring_def *springs; /* each `joint` is a node */
    bool has_roles;
    int32_t role_nodes[FLINCH_ROLE_COUNT];
} draft;

/* The model comes first, so that a pointer to it is a pointer to this. */
typedef struct owned_model {
    flinch_model model;
    arena memory;
    flinch_model *cooked; /* owns the skeleton, the mesh and the first clips; or NULL */
    bool placed;          /* it was stood on the origin, unasked */
} owned_model;

/* With `clips_only`, a reader may leave out the meshes. */
bool flinch_io_read_draft(loader *load, bytes content, bool clips_only, draft *file);
bool flinch_io_read_gltf(loader *load, bytes content, bool clips_only, draft *file);
bool flinch_io_read_fbx(loader *load, bytes content, bool clips_only, draft *file);
bool flinch_io_read_bvh(loader *load, bytes content, draft *file);

/* Sets `order` from the parents, and refuses a cycle. */
bool flinch_io_order_nodes(loader *load, draft *file);
/* Hangs the file's top nodes from a new one at `placement`, unless that is no move. */
bool flinch_io_place_nodes(loader *load, draft *file, flinch_transform placement);
/* Numbers and names the nodes that belong in a skeleton. Gives how many, or 0 on failure. */
int32_t flinch_io_choose_joints(loader *load, draft *file);

/* All of the following, in order. */
bool flinch_io_build_model(loader *load, draft *file, owned_model *owned);
bool flinch_io_build_skeleton(loader *load, draft *file, owned_model *owned);
bool flinch_io_build_mesh(loader *load, const draft *file, owned_model *owned);
bool flinch_io_build_looks(loader *load, const draft *file, owned_model *owned);
bool flinch_io_build_morphs(loader *load, const draft *file, owned_model *owned);
bool flinch_io_build_clips(loader *load, const draft *file, owned_model *owned);
/* Lengthens the model's list by the file's clips, and gives their names. NULL on failure. */
const char **flinch_io_make_room_for_clips(loader *load, const draft *file, owned_model *owned);
/* Leaves `anatomy` as it was if the model cannot be rigged. `roles` may be NULL. */
bool flinch_io_read_anatomy(loader *load, const flinch_model *model, flinch_anatomy *anatomy, int32_t *roles);
/* Frees all that the model holds, itself too if it lives in its own memory. */
void flinch_io_free_model(owned_model *owned);

bool flinch_io_add_clip_file(loader *load, draft *file, owned_model *owned);
/* Whether its tracks would play on the skeleton as they are: the same names, bones and bone axes. */
bool flinch_io_is_same_rig(loader *load, draft *file, const flinch_skeleton *skeleton);
/* For such a file: finds its nodes in the skeleton, and puts its tracks in the skeleton's axes and unit.
 */
bool flinch_io_match_skeleton(loader *load, draft *file, const flinch_skeleton *skeleton);

/* A copy in scratch memory, as UTF-8; never NULL. */
const char *flinch_io_copy_name(loader *load, const char *name);
/* Numbers each name that an earlier one already has. NULLs are passed over. */
bool flinch_io_make_unique(loader *load, const char **names, int32_t count);

static inline bool is_unmoved(const flinch_transform *placement) {
    return v3_dot(placement->translation, placement->translation) == 0 && placement->rotation.w == 1;
}

/* Of a track of translations or scales. */
static inline vec3 vector_key(const flinch_track *track, int32_t key) {
    return (
        (const vec3 *)track->values)[track->interpolation == FLINCH_INTERPOLATION_CUBIC ? 3 * key + 1 : key];
}

/* How far such a track gets from its first key. */
static inline float key_spread(const flinch_track *track) {
    float spread = 0;
    for (int32_t key = 1; key < track->key_count; key++)
        spread = max_f(spread, v3_distance(vector_key(track, key), vector_key(track, 0)));
    return spread;
}

static inline bool is_near_identity(const mat3x4 *m) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            if (!(fabsf(m->m[row][column] - (row == column ? 1.0f : 0.0f)) < 1e-4f))
                return false;
    return true;
}

#endif
