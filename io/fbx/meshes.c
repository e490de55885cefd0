/* The meshes, skins and materials that Assimp found in an FBX file. */
#include "fbx/fbx.h"

#include <assimp/material.h>

static float *copy_floats(loader *load, const void *values, unsigned count, int32_t width) {
    float *copy = values ? TAKE(load, float, (uint64_t)count *width) : NULL;
    return copy ? memcpy(copy, values, sizeof(float) * count * width) : NULL;
}

/* FBX has V upward; glTF, and so Flinch, downward. */
static float *read_uvs(loader *load, const struct aiMesh *mesh) {
    float *uvs = mesh->mTextureCoords[0] ? TAKE(load, float, 2 * (uint64_t)mesh->mNumVertices) : NULL;
    for (size_t i = 0; uvs && i < mesh->mNumVertices; i++) {
        uvs[2 * i] = mesh->mTextureCoords[0][i].x;
        uvs[2 * i + 1] = 1 - mesh->mTextureCoords[0][i].y;
    }
    return uvs;
}

static bool read_skin(fbx *doc, const struct aiMesh *mesh, draft_vertices *to) {
    if (mesh->mNumBones > FLINCH_MAX_BONES)
        return REFUSE(doc->load, FLINCH_OVER_LIMIT, "a skin has %u joints; the limit is %d", mesh->mNumBones,
                      FLINCH_MAX_BONES);
    to->skin = doc->file->skin_count++;
    draft_skin *skin = &doc->file->skins[to->skin];
    *skin = (draft_skin){(int32_t)mesh->mNumBones, TAKE(doc->load, int32_t, mesh->mNumBones),
                         TAKE(doc->load, mat3x4, mesh->mNumBones)};
    for (int32_t i = 0; i < skin->count && !failed(doc->load); i++) {
        skin->nodes[i] = fbx_find_node(doc, &mesh->mBones[i]->mName);
        skin->inverse_binds[i] = mat_from_assimp(&mesh->mBones[i]->mOffsetMatrix);
        if (skin->nodes[i] == FLINCH_NONE)
            return DAMAGED(doc->load, "a skin uses \"%.100s\", which is not a node",
                           mesh->mBones[i]->mName.data);
    }
    return !failed(doc->load);
}

/* Counts each vertex's weights into `used`, and stores them if there is room for them yet. */
static bool gather_weights(fbx *doc, const struct aiMesh *mesh, uint8_t *used, draft_vertices *to) {
    memset(used, 0, mesh->mNumVertices);
    for (unsigned bone = 0; bone < mesh->mNumBones; bone++)
        for (unsigned i = 0; i < mesh->mBones[bone]->mNumWeights; i++) {
            struct aiVertexWeight weight = mesh->mBones[bone]->mWeights[i];
            if (weight.mVertexId >= mesh->mNumVertices || !(weight.mWeight > 0))
                continue;
            size_t at = (size_t)weight.mVertexId * to->influences + used[weight.mVertexId]++;
            if (used[weight.mVertexId] > FLINCH_MAX_FILE_WEIGHTS)
                return REFUSE(doc->load, FLINCH_OVER_LIMIT, "a vertex has over %d weights, the limit",
                              FLINCH_MAX_FILE_WEIGHTS);
            to->influences = max_i(to->influences, used[weight.mVertexId]);
            if (to->weights) {
                to->joints[at] = (uint16_t)bone;
                to->weights[at] = weight.mWeight;
            }
        }
    return true;
}

static bool read_weights(fbx *doc, const struct aiMesh *mesh, draft_vertices *to) {
    uint8_t *used = TAKE(doc->load, uint8_t, to->count);
    if (!used || !gather_weights(doc, mesh, used, to))
        return false;
    to->joints = TAKE(doc->load, uint16_t, (int64_t)to->count * to->influences);
    to->weights = TAKE(doc->load, float, (int64_t)to->count * to->influences);
    return !failed(doc->load) && gather_weights(doc, mesh, used, to);
}

static const char *last_name(const char *path) {
    for (const char *c = path; *c; c++)
        if (*c == '/' || *c == '\\')
            path = c + 1;
    return path;
}

/* Embedded, else beside the file: the path in an FBX is usually one on the artist's machine. */
static bytes find_texture(fbx *doc, const char *path) {
    bytes content = {0};
    for (unsigned i = 0; i < doc->scene->mNumTextures; i++) {
        const struct aiTexture *texture = doc->scene->mTextures[i];
        bool named = path[0] == '*' ? strtoul(path + 1, NULL, 10) == i
                                    : strcmp(last_name(texture->mFilename.data), last_name(path)) == 0;
        uint8_t *copy = named && texture->mHeight == 0 ? TAKE(doc->load, uint8_t, texture->mWidth) : NULL;
        if (copy)
            return (bytes){memcpy(copy, texture->pcData, texture->mWidth), texture->mWidth};
    }
    const char *tries[] = {path[0] == '/' || strstr(path, "..") ? NULL : path, last_name(path)};
    for (int32_t i = 0; i < COUNT_OF(tries) && !content.data && !failed(doc->load); i++)
        if (tries[i] && !flinch_io_read_relative(doc->load, tries[i], &content))
            forgive_missing_file(doc->load);
    return content;
}

static draft_part read_material(fbx *doc, const struct aiMaterial *material) {
    struct aiColor4D color = {1, 1, 1, 1};
    struct aiString path;
    bytes image = {0};
    if (aiGetMaterialString(material, AI_MATKEY_TEXTURE_DIFFUSE(0), &path) == aiReturn_SUCCESS)
        image = find_texture(doc, path.data);
    if (!is_png_or_jpeg(image)) {
        aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color);
        return (draft_part){
            .color = {clamp_f(color.r, 0, 1), clamp_f(color.g, 0, 1), clamp_f(color.b, 0, 1), 1},
            .image = FLINCH_NONE};
    }
    doc->file->images[doc->file->image_count] = image; /* in FBX a texture replaces the colour */
    return (draft_part){.color = {1, 1, 1, 1}, .image = doc->file->image_count++};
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

static bool read_mesh(fbx *doc, int32_t node, const struct aiMesh *mesh, const draft_part *looks) {
    draft *file = doc->file;
    if (mesh->mNumVertices > FLINCH_MAX_VERTICES || mesh->mNumFaces > 2 * FLINCH_MAX_VERTICES)
        return REFUSE(doc->load, FLINCH_OVER_LIMIT, "a mesh is over the limit of %d vertices or %d triangles",
                      FLINCH_MAX_VERTICES, 2 * FLINCH_MAX_VERTICES);
    draft_part part = looks[mesh->mMaterialIndex];
    part.name = file->nodes[node].name;
    part.vertices = file->vertices_count;
    if (!read_triangles(doc->load, mesh, &part) || part.index_count == 0)
        return !failed(doc->load);
    file->parts[file->part_count++] = part;
    draft_vertices *to = &file->vertices[file->vertices_count++];
    *to = (draft_vertices){.count = (int32_t)mesh->mNumVertices, .node = node, .skin = FLINCH_NONE};
    to->positions = copy_floats(doc->load, mesh->mVertices, mesh->mNumVertices, 3);
    to->normals = copy_floats(doc->load, mesh->mNormals, mesh->mNumVertices, 3);
    to->uvs = read_uvs(doc->load, mesh);
    return mesh->mNumBones == 0 || (read_skin(doc, mesh, to) && read_weights(doc, mesh, to));
}

bool flinch_fbx_read_meshes(fbx *doc) {
    const struct aiScene *scene = doc->scene;
    draft *file = doc->file;
    uint64_t count = 0;
    for (int32_t i = 0; i < file->node_count; i++)
        count += doc->nodes[i]->mNumMeshes;
    file->skins = TAKE(doc->load, draft_skin, count);
    file->vertices = TAKE(doc->load, draft_vertices, count);
    file->parts = TAKE(doc->load, draft_part, count);
    file->images = TAKE(doc->load, bytes, scene->mNumMaterials);
    draft_part *looks = TAKE(doc->load, draft_part, scene->mNumMaterials);
    for (unsigned i = 0; i < scene->mNumMaterials && !failed(doc->load); i++)
        looks[i] = read_material(doc, scene->mMaterials[i]);
    for (int32_t i = 0; i < file->node_count; i++)
        for (unsigned k = 0; k < doc->nodes[i]->mNumMeshes && !failed(doc->load); k++)
            read_mesh(doc, i, scene->mMeshes[doc->nodes[i]->mMeshes[k]], looks);
    return !failed(doc->load);
}
