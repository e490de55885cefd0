/* FBX through Assimp: the import, nodes, axes and animations. */
#include "fbx/fbx.h"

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

/* Breadth first, with the list as its own queue. */
static bool list_nodes(fbx *doc) {
    int32_t count = 1, capacity = 256;
    doc->nodes = TAKE(doc->load, const struct aiNode *, capacity);
    if (!doc->nodes)
        return false;
    doc->nodes[0] = doc->scene->mRootNode;
    for (int32_t i = 0; i < count; i++)
        for (unsigned k = 0; k < doc->nodes[i]->mNumChildren; k++) {
            if (count == FLINCH_MAX_FILE_NODES)
                return REFUSE(doc->load, FLINCH_OVER_LIMIT, "it has over %d nodes, the limit", count);
            if (count == capacity) {
                const struct aiNode **more = TAKE(doc->load, const struct aiNode *, capacity *= 2);
                if (!more)
                    return false;
                doc->nodes = memcpy(more, doc->nodes, (size_t)count * sizeof(void *));
            }
            doc->nodes[count++] = doc->nodes[i]->mChildren[k];
        }
    doc->file->node_count = count;
    return true;
}

static bool read_nodes(fbx *doc) {
    draft *file = doc->file;
    file->nodes = list_nodes(doc) ? TAKE(doc->load, draft_node, file->node_count) : NULL;
    if (!file->nodes)
        return false;
    file->nodes[0].parent = FLINCH_NONE;
    for (int32_t i = 0, child = 1; i < file->node_count; i++) {
        const struct aiNode *node = doc->nodes[i];
        mat3x4 local = mat_from_assimp(&node->mTransformation);
        file->nodes[i].name = flinch_io_copy_name(doc->load, node->mName.data);
        file->nodes[i].local = i == 0 ? header_axes(doc->scene) : mat_to_transform(&local);
        for (unsigned k = 0; k < node->mNumChildren; k++)
            file->nodes[child++].parent = i;
        int32_t namesake = fbx_find_node(doc, &node->mName); /* a mesh is often named as a bone is */
        if ((namesake == FLINCH_NONE || doc->nodes[namesake]->mNumMeshes > 0) &&
            json_object_set_new_nocheck(doc->nodes_by_name, node->mName.data, json_integer(i)) != 0)
            return out_of_memory(doc->load);
    }
    return flinch_io_order_nodes(doc->load, file);
}

static void read_track(fbx *doc, const struct aiNodeAnim *from, flinch_channel channel, double ticks_a_second,
                       draft_clip *clip) {
    bool turns = channel == FLINCH_CHANNEL_ROTATION, moves = channel == FLINCH_CHANNEL_TRANSLATION;
    unsigned count = turns ? from->mNumRotationKeys : moves ? from->mNumPositionKeys : from->mNumScalingKeys;
    const struct aiVectorKey *vectors = moves ? from->mPositionKeys : from->mScalingKeys;
    float *times = TAKE(doc->load, float, count), *values = TAKE(doc->load, float, 4 * (uint64_t)count);
    flinch_track track = {
        .joint = fbx_find_node(doc, &from->mNodeName), .channel = channel, .times = times, .values = values};
    for (unsigned i = 0; times && values && i < count; i++) {
        float time = (float)((turns ? from->mRotationKeys[i].mTime : vectors[i].mTime) / ticks_a_second);
        time = max_f(time, 0); /* of the keys before the take's start, the last is kept */
        int32_t key = track.key_count > 0 && time <= times[track.key_count - 1] ? track.key_count - 1
                                                                                : track.key_count++;
        times[key] = max_f(time, times[key]);
        if (turns) {
            struct aiQuaternion q = from->mRotationKeys[i].mValue;
            ((quat *)values)[key] = quat_of(q.x, q.y, q.z, q.w);
        } else
            ((vec3 *)values)[key] = v3(vectors[i].mValue.x, vectors[i].mValue.y, vectors[i].mValue.z);
        clip->duration = max_f(clip->duration, time);
    }
    if (track.key_count > 0 && track.joint != FLINCH_NONE)
        clip->tracks[clip->track_count++] = track;
}

static bool read_animations(fbx *doc) {
    draft *file = doc->file;
    file->clip_count = (int32_t)doc->scene->mNumAnimations;
    file->clips = TAKE(doc->load, draft_clip, file->clip_count);
    for (int32_t i = 0; i < file->clip_count && !failed(doc->load); i++) {
        const struct aiAnimation *animation = doc->scene->mAnimations[i];
        double ticks_a_second = animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 1;
        draft_clip *clip = &file->clips[i];
        clip->name = flinch_io_copy_name(doc->load, animation->mName.data);
        clip->tracks = TAKE(doc->load, flinch_track, 3 * (uint64_t)animation->mNumChannels);
        for (unsigned k = 0; k < 3 * animation->mNumChannels && !failed(doc->load); k++)
            read_track(doc, animation->mChannels[k / 3], (flinch_channel)(k % 3), ticks_a_second, clip);
    }
    return !failed(doc->load);
}

/* From memory, so that Assimp opens no file of its own. */
static const struct aiScene *import(bytes content, bool clips_only) {
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_CAMERAS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_LIGHTS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    unsigned steps =
        aiProcess_GlobalScale | (clips_only ? 0 : aiProcess_Triangulate | aiProcess_JoinIdenticalVertices);
    const struct aiScene *scene = aiImportFileFromMemoryWithProperties(
        (const char *)content.data, (unsigned)content.size, steps, "fbx", settings);
    aiReleasePropertyStore(settings);
    return scene;
}

bool flinch_io_read_fbx(loader *load, bytes content, bool clips_only, draft *file) {
    fbx doc = {.load = load, .file = file, .scene = import(content, clips_only)};
    if (!doc.scene)
        return DAMAGED(load, "the FBX is damaged, cut short or older than FBX 2011: %s", aiGetErrorString());
    doc.nodes_by_name = json_object();
    bool read = (doc.scene->mRootNode || DAMAGED(load, "the FBX has no nodes")) && read_nodes(&doc) &&
                (clips_only || flinch_fbx_read_meshes(&doc)) && read_animations(&doc);
    json_decref(doc.nodes_by_name);
    aiReleaseImport(doc.scene);
    return read;
}
