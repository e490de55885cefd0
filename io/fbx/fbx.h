/* An FBX file that Assimp has imported, being turned into a draft. */
#ifndef FLINCH_IO_FBX_H
#define FLINCH_IO_FBX_H

#include "model/draft.h"

#include <assimp/scene.h>
#include <jansson.h>

typedef struct fbx {
    loader *load;
    draft *file;
    const struct aiScene *scene;
    const struct aiNode **nodes; /* in the draft's order */
    json_t *nodes_by_name;       /* Assimp refers to nodes by name */
} fbx;

/* FLINCH_NONE if there is none. */
static inline int32_t fbx_find_node(const fbx *doc, const struct aiString *name) {
    const json_t *index = json_object_get(doc->nodes_by_name, name->data);
    return index ? (int32_t)json_integer_value(index) : FLINCH_NONE;
}

static inline mat3x4 mat_from_assimp(const struct aiMatrix4x4 *m) {
    return mat_from_columns(v3(m->a1, m->b1, m->c1), v3(m->a2, m->b2, m->c2), v3(m->a3, m->b3, m->c3),
                            v3(m->a4, m->b4, m->c4));
}

bool flinch_fbx_read_meshes(fbx *doc);

#endif
