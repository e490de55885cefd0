/* FBX through Assimp: the import, its axes, and which of the file's models each of its nodes is. */
#include "fbx/importer/importer.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>

static int32_t header_number(const struct aiScene *scene, const char *key, int32_t absent) {
    const struct aiMetadata *header = scene->mMetaData;
    for (unsigned i = 0; header && i < header->mNumProperties; i++)
        if (strcmp(header->mKeys[i].data, key) == 0 && header->mValues[i].mType == AI_INT32)
            return *(const int32_t *)header->mValues[i].mData;
    return absent;
}

/* From the axes that the header gives to Y up and Z forward. Assimp 5.2 ignores them and later versions do
 * not, so this replaces the root's transform. */
static flinch_transform header_axes(const struct aiScene *scene) {
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    mat3x4 m = {0};
    for (int32_t row = 0; row < 3; row++) {
        int32_t axis = header_number(scene, keys[row][0], row);
        if (axis >= 0 && axis < 3)
            m.m[row][axis] = header_number(scene, keys[row][1], 1) < 0 ? -1 : 1;
    }
    return mat_determinant(&m) != 0 ? mat_to_transform(&m) : transform_identity();
}

static float header_unit(const fbx *doc) {
    fbx_object settings = {.record = flinch_fbx_child(&doc->records.root, "GlobalSettings")};
    return (float)(fbx_number(&settings, "UnitScaleFactor", 1) / 100);
}

/* Assimp keeps a model's children in the file's order, and may leave some out. */
static const fbx_link *find_model(const fbx_link *from, const struct aiNode *imported) {
    FOR_EACH_LINK (link, from, "Model", NULL)
        if (link->property.size == 0 &&
            (link->object->name.size == 0 || is_text(link->object->name, imported->mName.data)))
            return link;
    return fbx_next(from, "Model", NULL); /* one whose name it has changed */
}

static bool add_children(fbx *doc, int32_t parent, int32_t most) {
    draft *file = doc->file;
    const struct aiNode *imported = doc->nodes[parent].imported;
    const fbx_link *rest = doc->nodes[parent].model->children;
    for (unsigned k = 0; k < imported->mNumChildren; k++) {
        const struct aiNode *child = imported->mChildren[k];
        const fbx_link *link = find_model(rest, child);
        if (!link || file->node_count == most)
            return REFUSE(doc->load, FLINCH_UNSUPPORTED, "the FBX's nodes are not a tree, at \"%.100s\"",
                          child->mName.data);
        rest = link->next;
        link->object->node = link->object->node == FLINCH_NONE ? file->node_count : link->object->node;
        doc->nodes[file->node_count] = (fbx_node){.imported = child, .model = link->object, .parent = parent};
        flinch_fbx_describe_node(&doc->nodes[file->node_count]);
        file->nodes[file->node_count++] = (draft_node){.name = child->mName.data, .parent = parent};
    }
    return true;
}

/* Breadth first, with the list as its own queue. Each may yet get a helper. */
static bool read_nodes(fbx *doc) {
    draft *file = doc->file;
    int32_t most = min_i(doc->records.object_count, FLINCH_MAX_FILE_NODES);
    doc->nodes = TAKE(doc->load, fbx_node, most);
    file->nodes = TAKE(doc->load, draft_node, 2 * most);
    if (!doc->nodes || !file->nodes)
        return false;
    doc->nodes[0] =
        (fbx_node){.imported = doc->scene->mRootNode, .model = doc->records.objects, .parent = FLINCH_NONE};
    file->nodes[file->node_count++] = (draft_node){
        .name = doc->scene->mRootNode->mName.data, .parent = FLINCH_NONE, .local = header_axes(doc->scene)};
    for (int32_t i = 0; i < file->node_count; i++)
        if (!add_children(doc, i, most))
            return false;
    doc->model_count = file->node_count;
    return true;
}

/* From memory, so that Assimp opens no file of its own. */
static const struct aiScene *run_assimp(bytes content, bool clips_only) {
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_CAMERAS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_LIGHTS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    unsigned steps = clips_only ? 0 : aiProcess_Triangulate;
    const struct aiScene *scene = aiImportFileFromMemoryWithProperties(
        (const char *)content.data, (unsigned)content.size, steps, "fbx", settings);
    aiReleasePropertyStore(settings);
    return scene;
}

bool flinch_fbx_import(loader *load, bytes content, bool clips_only, fbx_import *import) {
    fbx doc = {.load = load, .file = import->file, .scene = run_assimp(content, clips_only)};
    if (!doc.scene && strstr(aiGetErrorString(), "bad_alloc"))
        return REFUSE(load, FLINCH_OVER_LIMIT,
                      "the FBX is damaged or too intricate: its import needs over the limit of %llu MiB",
                      (unsigned long long)(fbx_memory_allowance(content.size) >> 20));
    if (!doc.scene)
        return DAMAGED(load, "the FBX is damaged, cut short or older than FBX 2011: %s", aiGetErrorString());
    if (!doc.scene->mRootNode)
        return DAMAGED(load, "the FBX has no nodes");
    doc.records.load = load;
    if (!flinch_fbx_parse(&doc.records, content) || !flinch_fbx_connect(&doc.records))
        return false;
    doc.unit = header_unit(&doc);
    return read_nodes(&doc) &&
           (clips_only || (flinch_fbx_list_shapes(&doc) && flinch_fbx_read_meshes(&doc, import))) &&
           flinch_fbx_read_takes(&doc);
}
