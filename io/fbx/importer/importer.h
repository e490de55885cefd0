/* An FBX file being turned into a draft. Assimp gives its tree, triangles, weights and materials; transforms,
 * bindings and animation are read from its records. */
#ifndef FLINCH_IO_FBX_IMPORTER_H
#define FLINCH_IO_FBX_IMPORTER_H

#include "fbx/fbx.h"
#include "fbx/importer/curves.h"

#include <assimp/scene.h>

/* How a model takes up its parent's scale. */
typedef enum fbx_inheritance {
    INHERITS_ALONG_OWN_AXES = 0,
    INHERITS_AS_MATRIX = 1,
    INHERITS_ALL_BUT_PARENTS = 2 /* Maya's segment scale compensation */
} fbx_inheritance;

typedef struct fbx_node {
    const struct aiNode *imported;
    const fbx_object *model;
    int32_t parent; /* its model's, whatever helper comes between */
    /* A node between it and its parent that undoes an uneven scale, which no one transform could; or 0. */
    int32_t helper;
    vec3 properties[PROPERTY_DEFORM_PERCENT];
    int32_t rotation_order;
    bool uses_pre_rotation;
    fbx_inheritance inheritance;
} fbx_node;

/* One shape of a blend shape's channel, in percent. It is whole at `full`, and gone at each neighbour:
 * another shape, or the plain mesh at 0. */
typedef struct fbx_shape {
    const fbx_object *channel, *geometry, *plain; /* `plain` is the geometry that it changes */
    float rest, full;
    float neighbours[2]; /* below and above; `full` itself where there is none */
    bool runs_on[2];     /* that neighbour is the channel's last, so the blend goes on past it */
    bool is_masked;
} fbx_shape;

/* A mesh's vertices: one for each set of corners that are the same point of the file's and look alike. */
typedef struct fbx_welding {
    const fbx_object *geometry; /* which of its model's it came from; NULL if that could not be told */
    int32_t count, point_count;
    uint32_t *places;  /* each corner's vertex */
    uint32_t *corners; /* each vertex's first corner */
    int32_t *points;   /* each corner's point of that geometry */
} fbx_welding;

typedef struct fbx {
    loader *load;
    draft *file;
    fbx_document records;
    float unit; /* in metres */
    const struct aiScene *scene;
    fbx_node *nodes; /* in the draft's order, in which the helpers follow them */
    int32_t model_count;
    fbx_shape *shapes; /* one for each of the draft's morphs */
} fbx;

/* The result points into Assimp's scene, which is never freed. */
bool flinch_fbx_import(loader *load, bytes content, bool clips_only, fbx_import *import);
bool flinch_fbx_read_meshes(fbx *doc, fbx_import *import);
bool flinch_fbx_read_takes(fbx *doc);

/* Reads what the node's model says of its transform. */
void flinch_fbx_describe_node(fbx_node *node);
/* Whether the node needs a helper at this time of the take in hand. */
bool flinch_fbx_needs_helper(const fbx *doc, int32_t node, double time);
/* The node's transform, and its helper's if it has one. */
flinch_transform flinch_fbx_local_at(const fbx *doc, int32_t node, double time, flinch_transform *helper);
/* From a mesh's own coordinates to its node's, in metres. */
mat3x4 flinch_fbx_geometric(const fbx *doc, int32_t node);

bool flinch_fbx_weld(fbx *doc, int32_t node, const struct aiMesh *mesh, fbx_welding *weld);
bool flinch_fbx_list_shapes(fbx *doc);
/* Reads the mesh's shapes, and applies their default weights. */
bool flinch_fbx_read_targets(fbx *doc, const fbx_welding *weld, draft_vertices *to);
float flinch_fbx_shape_weight(const fbx_shape *shape, float percent);

/* In scratch memory; never NULL. */
static inline const char *fbx_string(loader *load, bytes text) {
    char *copy = text.size ? TAKE(load, char, text.size + 1) : NULL;
    return copy ? memcpy(copy, text.data, text.size) : "";
}

#endif
