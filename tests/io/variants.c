/* The limb as different exporters would save it. */
#include "base/memory.h"
#include "io/sample.h"

#include <meshoptimizer.h>

#define HALF_ROOT 0.70710678f

static void plain(sample *file) {
    (void)file;
}

/* A quarter turn about X at a scale of 0.01, undone by a node that is no joint; and another such node between
 * the joints, listed after its child. */
static void armature_and_nodes_between(sample *file) {
    sample_set(file, "nodes/0",
               "{'name':'Armature','rotation':[%.8f,0,0,%.8f],'scale':[0.01,0.01,0.01],'children':[4]}",
               HALF_ROOT, HALF_ROOT);
    sample_set(file, "nodes/4", "{'rotation':[%.8f,0,0,%.8f],'translation':[0,0,-50],'children':[1]}",
               -HALF_ROOT, HALF_ROOT);
    sample_set(file, "nodes/1", "{'name':'upper','translation':[0,50,0],'children':[5]}");
    sample_set(file, "nodes/5", "{'translation':[20,70,0],'children':[2]}");
    sample_set(file, "nodes/2/translation", "[-20,30,0]");
    float binds[2][16] = {{100, [5] = 100, [10] = 100, [13] = -100, [15] = 1},
                          {100, [5] = 100, [10] = 100, [13] = -200, [15] = 1}};
    sample_set(file, "skins/0/inverseBindMatrices", "%d", sample_accessor(file, FLOAT, "MAT4", 2, binds));
}

static void matrix_nodes(sample *file) {
    sample_set(file, "nodes/0/matrix", "[0,2,0,0, -2,0,0,0, 0,0,2,0, 0,1,0,1]");
    sample_set(file, "nodes/1",
               "{'name':'upper','children':[2],'matrix':[0,-0.5,0,0, 0.5,0,0,0, 0,0,0.5,0, 0,0,0,1]}");
    sample_set(file, "nodes/3/translation", "[5,5,5]"); /* a skinned mesh's own node counts for nothing */
}

static void quantised(sample *file) {
    int16_t positions[] = {0, -100, 0, 0, 100, -100, 0, 0, 0, 100, 0, 0, 100, 100, 0, 0};
    sample_set(file, "accessors/0", "{'bufferView':%d,'componentType':%d,'type':'VEC3','count':4}",
               sample_view(file, positions, sizeof positions), SHORT);
    sample_set(file, "bufferViews/7/byteStride", "8");
    float binds[2][16] = {{0.01f, [5] = 0.01f, [10] = 0.01f, [13] = 1, [15] = 1},
                          {0.01f, [5] = 0.01f, [10] = 0.01f, [15] = 1}};
    sample_set(file, "skins/0/inverseBindMatrices", "%d", sample_accessor(file, FLOAT, "MAT4", 2, binds));
    sample_set(
        file, ATTRIBUTE "NORMAL", "%d",
        sample_accessor(file, BYTE, "~VEC3", 4, (int8_t[]){0, 0, 127, 0, 0, 127, 0, 0, 127, 0, 0, 127}));
    sample_set(file, ATTRIBUTE "WEIGHTS_0", "%d",
               sample_accessor(file, UNSIGNED_BYTE, "~VEC4", 4,
                               (uint8_t[16]){255, [4] = 255, [8] = 255, [12] = 255}));
    sample_set(file, "animations/0/samplers/0/output", "%d",
               sample_accessor(file, SHORT, "~VEC4", 2, (int16_t[]){0, 0, 0, -32768, 0, 0, -23170, -23170}));
    sample_set(file, "extensionsRequired", "['KHR_mesh_quantization']");
}

static void sparse(sample *file) {
    sample_set(file, "accessors/1/bufferView", "null");
    int32_t indices = sample_view(file, (uint16_t[]){2, 3}, 4);
    sample_set(file, "accessors/1/sparse",
               "{'count':2,'indices':{'bufferView':%d,'componentType':%d},'values':{'bufferView':%d}}",
               indices, UNSIGNED_SHORT, sample_view(file, (uint8_t[8]){1, [4] = 1}, 8));
}

static void pack_view(sample *file, const char *view, const uint8_t *packed, size_t size, const char *how) {
    size_t offset = file->size;
    sample_view(file, packed, size);
    sample_set(file, view,
               "{'buffer':1,'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteOffset':%zu,'byteLength'"
               ":%zu,%s}}}",
               offset, size, how);
}

static void meshopt(sample *file) {
    uint8_t packed[1024];
    int16_t turns[8];
    sample_set(file, "buffers/1", "{'byteLength':1000}");
    pack_view(file, "bufferViews/0", packed,
              meshopt_encodeVertexBuffer(packed, sizeof packed, file->data, 4, 12),
              "'mode':'ATTRIBUTES','count':4,'byteStride':12");
    pack_view(file, "bufferViews/3", packed,
              meshopt_encodeIndexBuffer(packed, sizeof packed, (unsigned[]){0, 1, 2, 1, 3, 2}, 6),
              "'mode':'TRIANGLES','count':6,'byteStride':2");
    meshopt_encodeFilterQuat(turns, 2, 8, 16, (float[]){0, 0, 0, 1, 0, 0, HALF_ROOT, HALF_ROOT});
    pack_view(file, "bufferViews/6", packed, meshopt_encodeVertexBuffer(packed, sizeof packed, turns, 2, 8),
              "'mode':'ATTRIBUTES','count':2,'byteStride':8,'filter':'QUATERNION'");
    sample_set(file, "accessors/6",
               "{'bufferView':6,'componentType':%d,'normalized':true,'type':'VEC4','count':2}", SHORT);
    sample_set(file, "extensionsRequired", "['EXT_meshopt_compression']");
}

static void step(sample *file) {
    sample_set(file, "animations/0/samplers/0/interpolation", "'STEP'");
}

static void cubic(sample *file) {
    float keys[24] = {[7] = 1, [18] = HALF_ROOT, [19] = HALF_ROOT};
    sample_set(file, "animations/0/samplers/0", "{'input':5,'output':%d,'interpolation':'CUBICSPLINE'}",
               sample_accessor(file, FLOAT, "VEC4", 6, keys));
}

static void strip(sample *file) {
    sample_set(file, PRIMITIVE "/indices", "null");
    sample_set(file, PRIMITIVE "/mode", "5");
}

static void fan(sample *file) {
    sample_set(file, PRIMITIVE "/indices", "%d",
               sample_accessor(file, UNSIGNED_INT, "SCALAR", 4, (uint32_t[]){0, 1, 3, 2}));
    sample_set(file, PRIMITIVE "/mode", "6");
}

/* Three sets that sum to 3.6, with nonsense where a weight is zero. */
static void twelve_weights(sample *file) {
    uint16_t joints[16] = {[8] = 1, 1, 1, 1, 1, 1, 1, 999};
    float weights[16] = {0.3f, 0.3f, 0.3f, 0.3f, 0.3f, 0.3f, 0.3f, 0.3f,
                         0.3f, 0.3f, 0.3f, 0.3f, 0.4f, 0.4f, 0.4f, 0};
    int32_t j = sample_accessor(file, UNSIGNED_SHORT, "VEC4", 4, joints),
            w = sample_accessor(file, FLOAT, "VEC4", 4, weights);
    sample_set(file, PRIMITIVE "/attributes",
               "{'POSITION':0,'JOINTS_0':%d,'WEIGHTS_0':%d,'JOINTS_1':%d,'WEIGHTS_1':%d,'JOINTS_2':%d,'"
               "WEIGHTS_2':%d}",
               j, w, j, w, j, w);
}

static void small_weights(sample *file) {
    sample_set(
        file, ATTRIBUTE "WEIGHTS_0", "%d",
        sample_accessor(file, FLOAT, "VEC4", 4, (float[16]){0.01f, [4] = 0.5f, [8] = 1e-6f, [12] = 0.2f}));
}

static void zero_weights(sample *file) {
    sample_set(file, "accessors/2/bufferView", "null");
}

static void no_names(sample *file) {
    sample_set(file, "nodes/1/name", "null");
    sample_set(file, "nodes/2/name", "''");
    sample_set(file, "animations/0/name", "null");
    sample_set(file, "scenes", "null");
}

/* Vertices 4 to 7 are a rigid part, mirrored, that hangs from "lower"; 8 to 11 have a skin of their own. */
static void more_meshes(sample *file) {
    sample_set(file, "meshes/1",
               "{'name':'Shield','primitives':[{'attributes':{'POSITION':0},'indices':3},"
               "{'attributes':{'POSITION':0},'mode':1}]}");
    sample_set(file, "nodes/4", "{'name':'lower','mesh':1,'translation':[0,0,2],'scale':[1,1,-1]}");
    sample_set(file, "nodes/2/children", "[4]");
    sample_set(file, "skins/1", "{'joints':[2,1]}");
    sample_set(file, "nodes/5", "{'mesh':0,'skin':1}");
    sample_set(file, "nodes/6", "{'name':'not in the scene','mesh':1}");
    sample_set(file, "scenes/0/nodes", "[0,3,5]");
}

const uint8_t sample_picture[] = {137, 80, 78,  71, 13, 10, 26, 10,  0,   0,  0,   13, 73,  72,  68,  82, 0,
                                  0,   0,  1,   0,  0,  0,  1,  8,   0,   0,  0,   0,  58,  126, 155, 85, 0,
                                  0,   0,  10,  73, 68, 65, 84, 120, 156, 99, 248, 15, 0,   1,   1,   1,  0,
                                  177, 56, 246, 20, 0,  0,  0,  0,   73,  69, 78,  68, 174, 66,  96,  130};

static void textured(sample *file) {
    sample_set(file, "images", "[{'uri':'gone.png'},{'bufferView':%d}]",
               sample_view(file, sample_picture, sizeof sample_picture));
    sample_set(file, "textures", "[{'source':1},{'source':0}]");
    sample_set(
        file, "materials",
        "[{'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[1,0.5,0.25,0.5],'baseColorTexture':"
        "{'index':0,'texCoord':1,'extensions':{'KHR_texture_transform':{'offset':[1,0],'scale':[2,3]}}}}},"
        "{'pbrMetallicRoughness':{'baseColorTexture':{'index':1}}}]");
    sample_set(file, ATTRIBUTE "TEXCOORD_1", "%d",
               sample_accessor(file, FLOAT, "VEC2", 4, (float[]){1, 1, 1, 1, 1, 1, 1, 1}));
    sample_set(file, ATTRIBUTE "COLOR_0", "%d",
               sample_accessor(file, UNSIGNED_BYTE, "~VEC3", 4,
                               (uint8_t[]){51, 0, 0, 51, 0, 0, 51, 0, 0, 51, 0, 0}));
    sample_set(file, ATTRIBUTE "NORMAL", "%d",
               sample_accessor(file, FLOAT, "VEC3", 4, (float[]){0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}));
    sample_set(
        file, ATTRIBUTE "TANGENT", "%d",
        sample_accessor(file, FLOAT, "VEC4", 4, (float[]){1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1}));
    sample_set(file, PRIMITIVE "/material", "0");
    sample_set(file, "meshes/0/primitives/1",
               "{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2},'indices':3,'material':1}");
}

/* The default weight of the first, dense target puts vertex 3 in its place. The second, sparse one lifts
 * vertex 2 by 1, in the clip "swell". */
static void morphs(sample *file) {
    ((float *)file->data)[9] = 0;
    int32_t dense = sample_accessor(file, FLOAT, "VEC3", 4, (float[12]){[9] = 2});
    int32_t index = sample_view(file, (uint8_t[]){2}, 1), value = sample_view(file, (float[]){0, 1, 0}, 12);
    sample_set(file, "accessors/8",
               "{'componentType':%d,'type':'VEC3','count':4,'sparse':{'count':1,"
               "'indices':{'bufferView':%d,'componentType':%d},'values':{'bufferView':%d}}}",
               FLOAT, index, UNSIGNED_BYTE, value);
    sample_set(file, PRIMITIVE "/targets", "[{'POSITION':%d},{'POSITION':8,'NORMAL':8}]", dense);
    sample_set(file, "meshes/0/weights", "[0.5,0]");
    sample_set(file, "meshes/0/extras", "{'targetNames':['wide','tall']}");
    sample_set(file, "animations/1",
               "{'name':'swell','samplers':[{'input':5,'output':%d},{'input':5,'output':6}],'channels':["
               "{'sampler':0,'target':{'node':3,'path':'weights'}},{'sampler':1,'target':{'node':2,'path':'"
               "rotation'}}]}",
               sample_accessor(file, FLOAT, "SCALAR", 4, (float[]){0.5f, 0, 0, 1}));
}

static void vrm_0(sample *file) {
    sample_set(file, "extensions",
               "{'VRM':{'humanoid':{'humanBones':[{'bone':'head','node':2},"
               "{'bone':'neck','node':-1},{'bone':'hips','node':1}]},"
               "'secondaryAnimation':{'boneGroups':[{'bones':[1,-1],'stiffiness':2,'dragForce':0.25,"
               "'hitRadius':0.02,'gravityPower':0.5,'gravityDir':{'x':0,'y':0,'z':1}}]}}}");
}

static void vrm_1(sample *file) {
    sample_set(file, "extensions",
               "{'VRMC_vrm':{'humanoid':{'humanBones':{'hips':{'node':1},'head':{'node':2}}}},"
               "'VRMC_springBone':{'springs':[{'joints':[{'node':1,'stiffness':2,'dragForce':0.25,"
               "'hitRadius':0.02,'gravityPower':0.5,'gravityDir':[0,0,-1]},{'node':2}]}]}}");
}

#define VARIANT(name)                                                                                        \
    { #name, name }
const sample_variant sample_variants[] = {VARIANT(plain),          VARIANT(armature_and_nodes_between),
                                          VARIANT(matrix_nodes),   VARIANT(quantised),
                                          VARIANT(sparse),         VARIANT(meshopt),
                                          VARIANT(step),           VARIANT(cubic),
                                          VARIANT(strip),          VARIANT(fan),
                                          VARIANT(twelve_weights), VARIANT(small_weights),
                                          VARIANT(zero_weights),   VARIANT(no_names),
                                          VARIANT(more_meshes),    VARIANT(textured),
                                          VARIANT(morphs),         VARIANT(vrm_0),
                                          VARIANT(vrm_1)};
const int32_t sample_variant_count = COUNT_OF(sample_variants);

sample sample_named(const char *name) {
    int32_t i = 0;
    while (i < sample_variant_count && strcmp(sample_variants[i].name, name) != 0)
        i++;
    check(i < sample_variant_count, "no variant \"%s\"", name);
    sample file = sample_limb();
    sample_variants[i].apply(&file);
    return file;
}
