/* A Flinch rig, made from what Godot has imported. Characters that are made of the same things share one. */
#ifndef FLINCH_GODOT_RIG_ASSET_H
#define FLINCH_GODOT_RIG_ASSET_H

#include "api.h"
#include "flinch/rig.h"

/* Its pointers are temporaries. */
typedef struct rig_source {
    gd_object skeleton;
    gd_object model; /* the node that stands for the whole figure */
    mat3x4 base;     /* from the skeleton's space to an upright one that moves with `model` */
    gd_object *meshes;
    int32_t mesh_count;
    gd_object mixer, profile; /* either may be NULL */
    gd_container *montages;
    flinch_tuning tuning; /* what is not the inspector's default replaces the profile's */
} rig_source;

/* A run of the Flinch mesh's source vertices. Only surfaces of triangles have any. */
typedef struct mesh_surface {
    int32_t first_vertex, vertex_count;
} mesh_surface;

/* One of the source's meshes. */
typedef struct mesh_part {
    uint64_t mesh; /* the ArrayMesh */
    mesh_surface *surfaces;
    int32_t surface_count;
    struct mesh_copy *spare_copies;
    const struct mesh_copy *first_copy; /* spare or in use; others are made from it */
} mesh_part;

typedef struct rig_asset {
    flinch_rig *rig;
    flinch_skeleton *skeleton;
    flinch_mesh *mesh;
    flinch_clip **clips;
    char **animation_names; /* of each clip, as Godot spells it */
    mesh_part *parts;
    int32_t clip_count, part_count;
    /* Joint 0 is no bone: it holds `base`. The others are in an order that puts parents first. */
    int32_t joint_count;
    int32_t *bone_of_joint, *joint_of_bone;
    /* Each joint's parent in Godot. It is another in Flinch where a limb had to be hung from the trunk. */
    int32_t *imported_parents;
    mat3x4 base; /* from the skeleton's space to model space */
    bool lies_down;
    void *dent_scratch, *pose_scratch; /* for free(); whoever needs one first makes it */
    uint64_t key;                      /* of all that it was made from; 0 keeps it from later characters */
    int32_t users;
    struct rig_asset *next;
} rig_asset;

/* Fills in all up to the mixer, which is the first one in the model. */
rig_source rig_source_find(gd_object skeleton);

/* Adds one to its `users`, for the caller to take off again. */
flinch_status rig_asset_acquire(const rig_source *source, rig_asset **asset, flinch_error *error);
/* Frees the rigs that have no users, but for a few that the next wave of enemies may want. Events point into
 * rigs, so it waits until those have been read. */
void rig_assets_trim(void);
void rig_assets_free(void);

static inline bool is_rehung(const rig_asset *asset, const int32_t *parents, int32_t joint) {
    return asset->imported_parents[joint] != parents[joint];
}

/* `joint` as seen from `parent`. */
static inline flinch_transform transform_between(mat3x4 parent, mat3x4 joint) {
    mat3x4 back = mat_inverse(&parent), local = mat_mul(&back, &joint);
    return mat_to_transform(&local);
}

/* By Godot's names, or Flinch's. Each gives FLINCH_NONE for one that it lacks. */
int32_t rig_asset_joint(const rig_asset *asset, gd_object skeleton, const char *bone_or_role);
int32_t rig_asset_montage(const rig_asset *asset, const char *name);
const char *rig_asset_montage_name(const rig_asset *asset, int32_t montage);

#endif
