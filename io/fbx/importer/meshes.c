/* The meshes, skins and materials that Assimp found in an FBX file. */
#include "fbx/importer/importer.h"

#include <assimp/material.h>

/* FBX has V upward; glTF, and so Flinch, downward. */
static float *read_uvs(loader *load, const struct aiVector3D *from, const fbx_welding *weld) {
    float *uvs = from ? TAKE(load, float, 2 * (uint64_t)weld->count) : NULL;
    for (size_t i = 0; uvs && i < (size_t)weld->count; i++) {
        uvs[2 * i] = from[weld->corners[i]].x;
        uvs[2 * i + 1] = 1 - from[weld->corners[i]].y;
    }
    return uvs;
}

static float *read_vectors(loader *load, const struct aiVector3D *from, const fbx_welding *weld,
                           float scale) {
    vec3 *vectors = from ? TAKE_UNSET(load, vec3, weld->count) : NULL;
    for (int32_t i = 0; vectors && i < weld->count; i++)
        vectors[i] = v3_scale(((const vec3 *)from)[weld->corners[i]], scale);
    return (float *)vectors;
}

/* FBX does not say which colour space it uses. Blender writes sRGB. */
static float *read_colors(loader *load, const struct aiColor4D *from, const fbx_welding *weld) {
    float *colors = from ? TAKE_UNSET(load, float, 4 * (uint64_t)weld->count) : NULL;
    for (size_t i = 0; colors && i < 4 * (size_t)weld->count; i++) {
        float value = clamp_f(((const float *)&from[weld->corners[i / 4]])[i % 4], 0, 1);
        colors[i] = i % 4 == 3          ? value
                    : value <= 0.04045f ? value / 12.92f
                                        : powf((value + 0.055f) / 1.055f, 2.4f);
    }
    return colors;
}

/* A cluster's "Transform" is from the mesh's node to the bone, as they were bound. */
static bool read_cluster(fbx *doc, const fbx_object *geometry, const char *bone, int32_t *joint,
                         mat3x4 *inverse_bind) {
    FOR_EACH_LINK (skin, geometry ? geometry->children : NULL, "Deformer", "Skin")
        FOR_EACH_LINK (cluster, skin->object->children, "Deformer", "Cluster") {
            const fbx_link *linked = fbx_next(cluster->object->children, "Model", NULL);
            *joint = linked ? linked->object->node : FLINCH_NONE;
            if (*joint == FLINCH_NONE || strcmp(doc->file->nodes[*joint].name, bone) != 0)
                continue;
            int32_t count;
            const double *m = flinch_fbx_array(&doc->records, cluster->object->record, "Transform", &count);
            for (int i = 0; m && count == 16 && i < 12; i++)
                inverse_bind->m[i / 4][i % 4] = (float)m[i % 4 * 4 + i / 4] * (i % 4 == 3 ? doc->unit : 1);
            return count == 16 || DAMAGED(doc->load, "the skin's binding to \"%.100s\" is missing", bone);
        }
    return DAMAGED(doc->load, "a skin uses \"%.100s\", which is not a node", bone);
}

/* The mesh's own node is there after the bones, uncounted until a vertex has no other to follow. */
static bool read_skin(fbx *doc, const struct aiMesh *mesh, const fbx_object *geometry,
                      const mat3x4 *geometric, draft_vertices *to) {
    if (mesh->mNumBones >= FLINCH_MAX_BONES)
        return REFUSE(doc->load, FLINCH_OVER_LIMIT, "a skin has %u joints; the limit is %d", mesh->mNumBones,
                      FLINCH_MAX_BONES);
    to->skin = doc->file->skin_count++;
    draft_skin *skin = &doc->file->skins[to->skin];
    *skin = (draft_skin){(int32_t)mesh->mNumBones, TAKE(doc->load, int32_t, mesh->mNumBones + 1),
                         TAKE(doc->load, mat3x4, mesh->mNumBones + 1)};
    if (!skin->nodes || !skin->inverse_binds)
        return false;
    skin->nodes[skin->count] = to->node;
    skin->inverse_binds[skin->count] = *geometric;
    for (int32_t i = 0; i < skin->count; i++) {
        if (!read_cluster(doc, geometry, mesh->mBones[i]->mName.data, &skin->nodes[i],
                          &skin->inverse_binds[i]))
            return false;
        skin->inverse_binds[i] = mat_mul(&skin->inverse_binds[i], geometric);
    }
    return true;
}

/* Counts each vertex's weights into `used`, and stores them if there is room for them yet. */
static bool gather_weights(fbx *doc, const struct aiMesh *mesh, const fbx_welding *weld, uint8_t *used,
                           draft_vertices *to) {
    memset(used, 0, (size_t)to->count);
    for (unsigned bone = 0; bone < mesh->mNumBones; bone++)
        for (unsigned i = 0; i < mesh->mBones[bone]->mNumWeights; i++) {
            struct aiVertexWeight weight = mesh->mBones[bone]->mWeights[i];
            if (weight.mVertexId >= mesh->mNumVertices || !(weight.mWeight > 0) ||
                weld->corners[weld->places[weight.mVertexId]] != weight.mVertexId)
                continue;
            uint32_t vertex = weld->places[weight.mVertexId];
            size_t at = (size_t)vertex * to->influences + used[vertex]++;
            if (used[vertex] > FLINCH_MAX_FILE_WEIGHTS)
                return REFUSE(doc->load, FLINCH_OVER_LIMIT, "a vertex has over %d weights, the limit",
                              FLINCH_MAX_FILE_WEIGHTS);
            to->influences = max_i(to->influences, used[vertex]);
            if (to->weights) {
                to->joints[at] = (uint16_t)bone;
                to->weights[at] = weight.mWeight;
            }
        }
    return true;
}

static bool read_weights(fbx *doc, const struct aiMesh *mesh, const fbx_welding *weld, draft_vertices *to) {
    uint8_t *used = TAKE(doc->load, uint8_t, to->count);
    if (!used || !gather_weights(doc, mesh, weld, used, to))
        return false;
    to->influences = max_i(to->influences, 1);
    to->joints = TAKE(doc->load, uint16_t, (int64_t)to->count * to->influences);
    to->weights = TAKE(doc->load, float, (int64_t)to->count * to->influences);
    if (!to->joints || !to->weights || !gather_weights(doc, mesh, weld, used, to))
        return false;
    for (size_t i = 0; i < (size_t)to->count; i++)
        if (!used[i]) {
            to->joints[i * to->influences] = (uint16_t)mesh->mNumBones;
            doc->file->skins[to->skin].count = (int32_t)mesh->mNumBones + 1;
        }
    return true;
}

static bytes find_embedded(const struct aiScene *scene, const char *path) {
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        const struct aiTexture *texture = scene->mTextures[i];
        bool named = path[0] == '*' ? strtoul(path + 1, NULL, 10) == i
                                    : strcmp(last_name(texture->mFilename.data), last_name(path)) == 0;
        if (named && texture->mHeight == 0)
            return (bytes){(const uint8_t *)texture->pcData, texture->mWidth};
    }
    return (bytes){0};
}

static fbx_material read_material(fbx *doc, const struct aiMaterial *material) {
    struct aiColor4D color = {1, 1, 1, 1};
    aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color);
    fbx_material read = {.color = {color.r, color.g, color.b}, .texture = ""};
    struct aiString *path = TAKE(doc->load, struct aiString, 1);
    if (path && aiGetMaterialString(material, AI_MATKEY_TEXTURE_DIFFUSE(0), path) == aiReturn_SUCCESS) {
        read.texture = path->data;
        read.embedded = find_embedded(doc->scene, path->data);
    }
    return read;
}

static bool read_triangles(loader *load, const struct aiMesh *mesh, draft_part *part) {
    part->indices = TAKE(load, uint32_t, 3 * (uint64_t)mesh->mNumFaces);
    for (unsigned i = 0; part->indices && i < mesh->mNumFaces; i++)
        for (int k = 0; mesh->mFaces[i].mNumIndices == 3 && k < 3; k++) {
            if (mesh->mFaces[i].mIndices[k] >= mesh->mNumVertices)
                return DAMAGED(load, "a triangle of \"%.100s\" uses a vertex that is not there", part->name);
            part->indices[part->index_count++] = mesh->mFaces[i].mIndices[k];
        }
    return !failed(load);
}

static bool read_mesh(fbx *doc, int32_t node, const struct aiMesh *mesh) {
    draft *file = doc->file;
    if (mesh->mNumVertices > 6 * FLINCH_MAX_VERTICES || mesh->mNumFaces > 2 * FLINCH_MAX_VERTICES)
        return REFUSE(doc->load, FLINCH_OVER_LIMIT, "a mesh is over the limit of %d vertices or %d triangles",
                      FLINCH_MAX_VERTICES, 2 * FLINCH_MAX_VERTICES);
    draft_part part = {.name = file->nodes[node].name, .image = (int32_t)mesh->mMaterialIndex};
    if (!read_triangles(doc->load, mesh, &part) || part.index_count == 0)
        return !failed(doc->load);
    fbx_welding weld;
    if (!flinch_fbx_weld(doc, node, mesh, &weld))
        return false;
    for (int32_t i = 0; i < part.index_count; i++)
        part.indices[i] = weld.places[part.indices[i]];
    file->parts[file->part_count++] = part;
    draft_vertices *to = &file->vertices[file->vertices_count++];
    *to = (draft_vertices){.count = weld.count, .node = node, .skin = FLINCH_NONE};
    to->positions = read_vectors(doc->load, mesh->mVertices, &weld, doc->unit);
    to->normals = read_vectors(doc->load, mesh->mNormals, &weld, 1);
    to->uvs = read_uvs(doc->load, mesh->mTextureCoords[0], &weld);
    to->colors = read_colors(doc->load, mesh->mColors[0], &weld);
    mat3x4 geometric = flinch_fbx_geometric(doc, node);
    bool is_rigid = mesh->mNumBones == 0 && is_near_identity(&geometric);
    return flinch_fbx_read_targets(doc, &weld, to) &&
           (is_rigid ||
            (read_skin(doc, mesh, weld.geometry, &geometric, to) && read_weights(doc, mesh, &weld, to)));
}

bool flinch_fbx_read_meshes(fbx *doc, fbx_import *import) {
    const struct aiScene *scene = doc->scene;
    draft *file = doc->file;
    uint64_t count = 0;
    for (int32_t i = 0; i < file->node_count; i++)
        count += doc->nodes[i].imported->mNumMeshes;
    file->skins = TAKE(doc->load, draft_skin, count);
    file->vertices = TAKE(doc->load, draft_vertices, count);
    file->parts = TAKE(doc->load, draft_part, count);
    import->material_count = (int32_t)scene->mNumMaterials;
    import->materials = TAKE(doc->load, fbx_material, scene->mNumMaterials);
    for (unsigned i = 0; i < scene->mNumMaterials && !failed(doc->load); i++)
        import->materials[i] = read_material(doc, scene->mMaterials[i]);
    for (int32_t i = 0; i < file->node_count; i++)
        for (unsigned k = 0; k < doc->nodes[i].imported->mNumMeshes && !failed(doc->load); k++)
            read_mesh(doc, i, scene->mMeshes[doc->nodes[i].imported->mMeshes[k]]);
    return !failed(doc->load);
}
