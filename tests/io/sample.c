#include "io/sample.h"

#include "flinch/pose.h"
#include "flinch/skin.h"

#include <ftw.h>
#include <unistd.h>

static json_t *parse(char *text) {
    for (char *c = text; *c; c++)
        if (*c == '\'')
            *c = '"';
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    check(value, "not JSON: %s", text);
    return value;
}

void sample_set(sample *file, const char *path, const char *format, ...) {
    char text[4096], steps[256];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(text, sizeof text, format, values);
    va_end(values);
    (void)snprintf(steps, sizeof steps, "%s", path);
    json_t *parent = file->root, *value = parse(text);
    char *step = steps;
    for (char *slash; (slash = strchr(step, '/')); step = slash + 1) {
        *slash = 0;
        parent = json_is_array(parent) ? json_array_get(parent, strtoul(step, NULL, 10))
                                       : json_object_get(parent, step);
    }
    size_t index = strtoul(step, NULL, 10);
    int failure = json_is_null(value)               ? json_object_del(parent, step)
                  : !json_is_array(parent)          ? json_object_set_new(parent, step, value)
                  : index < json_array_size(parent) ? json_array_set_new(parent, index, value)
                                                    : json_array_append_new(parent, value);
    check(!failure, "cannot set %s", path);
}

static int32_t append(sample *file, const char *list, json_t *item) {
    json_array_append_new(json_object_get(file->root, list), item);
    return (int32_t)json_array_size(json_object_get(file->root, list)) - 1;
}

int32_t sample_view(sample *file, const void *data, size_t size) {
    check(file->size + size <= sizeof file->data, "the sample is full");
    memcpy(file->data + file->size, data, size);
    json_t *view = json_pack("{sisisi}", "buffer", 0, "byteOffset", (int)file->size, "byteLength", (int)size);
    file->size += (size + 3) / 4 * 4;
    sample_set(file, "buffers/0/byteLength", "%zu", file->size);
    return append(file, "bufferViews", view);
}

int32_t sample_accessor(sample *file, int32_t component, const char *type, int32_t count, const void *data) {
    bool normalized = *type == '~';
    type += normalized;
    size_t width = *type == 'S' ? 1 : *type == 'M' ? 16 : (size_t)(type[3] - '0');
    size_t size = component <= UNSIGNED_BYTE ? 1 : component <= UNSIGNED_SHORT ? 2 : 4;
    int32_t view = sample_view(file, data, size * width * count);
    return append(file, "accessors",
                  json_pack("{sisisssisb}", "bufferView", view, "componentType", component, "type", type,
                            "count", count, "normalized", normalized));
}

sample sample_limb(void) {
    char text[] =
        "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0,3]}],"
        "'nodes':[{'name':'Armature','children':[1]},"
        " {'name':'upper','translation':[0,1,0],'children':[2]},"
        " {'name':'lower','translation':[0,1,0]},{'name':'Body','mesh':0,'skin':0}],"
        "'skins':[{'joints':[1,2],'inverseBindMatrices':4}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2},'indices':3}]}],"
        "'animations':[{'name':'bend','samplers':[{'input':5,'output':6}],"
        " 'channels':[{'sampler':0,'target':{'node':2,'path':'rotation'}}]}],"
        "'buffers':[{}],'bufferViews':[],'accessors':[]}";
    sample file = {.root = parse(text)};
    sample_accessor(&file, FLOAT, "VEC3", 4, (float[]){0, 1, 0, 1, 1, 0, 0, 3, 0, 1, 3, 0});
    sample_accessor(&file, UNSIGNED_BYTE, "VEC4", 4, (uint8_t[16]){[8] = 1, [12] = 1});
    sample_accessor(&file, FLOAT, "VEC4", 4, (float[16]){[0] = 1, [4] = 1, [8] = 1, [12] = 1});
    sample_accessor(&file, UNSIGNED_SHORT, "SCALAR", 6, (uint16_t[]){0, 1, 2, 1, 3, 2});
    sample_accessor(&file, FLOAT, "MAT4", 2,
                    (float[2][16]){{1, [5] = 1, [10] = 1, [13] = -1, [15] = 1},
                                   {1, [5] = 1, [10] = 1, [13] = -2, [15] = 1}});
    sample_accessor(&file, FLOAT, "SCALAR", 2, (float[]){0, 1});
    sample_accessor(&file, FLOAT, "VEC4", 2, (float[]){0, 0, 0, 1, 0, 0, 0.70710678f, 0.70710678f});
    return file;
}

flinch_file sample_glb(sample *file) {
    uint32_t length = (uint32_t)json_dumpb(file->root, NULL, 0, JSON_COMPACT), padded = (length + 3) / 4 * 4;
    uint32_t size = 28 + padded + (uint32_t)file->size;
    char *glb = malloc(size);
    check(glb, "out of memory");
    memset(glb, ' ', size);
    memcpy(glb, (uint32_t[]){0x46546c67, 2, size, padded, 0x4e4f534a}, 20);
    json_dumpb(file->root, glb + 20, length, JSON_COMPACT);
    memcpy(glb + 20 + padded, (uint32_t[]){(uint32_t)file->size, 0x004e4942}, 8);
    memcpy(glb + 28 + padded, file->data, file->size);
    json_decref(file->root);
    return (flinch_file){.bytes = glb, .size = size};
}

flinch_status sample_try(sample *file, flinch_model **model, flinch_error *error) {
    flinch_load_def def = flinch_default_load_def(NULL);
    def.file = sample_glb(file);
    flinch_status status = flinch_model_load(&def, model, error);
    free((void *)def.file.bytes);
    return status;
}

flinch_model *sample_load(sample *file) {
    flinch_model *model = NULL;
    flinch_error error = {0};
    check(sample_try(file, &model, &error) == FLINCH_OK, "%s", error.message);
    return model;
}

static mat3x4 *pose_joints(const flinch_model *model, int32_t clip, float time) {
    void *memory = malloc(flinch_pose_size(model->skeleton));
    flinch_pose *pose = flinch_pose_init(model->skeleton, memory);
    mat3x4 *joints = calloc((size_t)flinch_skeleton_data(model->skeleton)->joint_count, sizeof *joints);
    check(pose && joints && clip < model->clip_count, "no pose of clip %d", clip);
    if (clip != FLINCH_NONE)
        check_ok(flinch_pose_sample(pose, model->clips[clip], time));
    check_ok(flinch_pose_to_model(pose, model->skeleton, joints));
    free(memory);
    return joints;
}

vec3 joint_at(const flinch_model *model, int32_t clip, float time, const char *name) {
    int32_t joint = flinch_skeleton_find(model->skeleton, name);
    check(joint != FLINCH_NONE, "no joint \"%s\"", name);
    mat3x4 *joints = pose_joints(model, clip, time);
    vec3 position = mat_origin(&joints[joint]);
    free(joints);
    return position;
}

vec3 vertex_at(const flinch_model *model, int32_t clip, float time, int32_t vertex) {
    static mat3x4 skinning[FLINCH_MAX_BONES];
    static float weights[FLINCH_MAX_FILE_MORPHS];
    int32_t count = flinch_mesh_data(model->mesh)->vertex_count, place = 0;
    check(vertex < count, "no vertex %d", vertex);
    mat3x4 *joints = pose_joints(model, clip, time);
    flinch_mesh_matrices(model->mesh, joints, skinning);
    flinch_skin_def skin = flinch_default_skin_def(model->mesh);
    skin.skinning = skinning;
    skin.positions = calloc(3 * (size_t)count, sizeof(float));
    check_ok(flinch_skin(&skin));
    check_ok(flinch_model_morph_weights(model, clip, time, weights));
    check_ok(flinch_model_apply_morphs(model, weights, skinning, skin.positions, NULL));
    while (flinch_mesh_source_vertices(model->mesh)[place] != (uint32_t)vertex)
        place++;
    vec3 position = ((vec3 *)skin.positions)[place];
    free(skin.positions);
    free(joints);
    return position;
}

void check_limb(const flinch_model *model, int32_t clip) {
    check_at(vertex_at(model, FLINCH_NONE, 0, 0), 0, 1, 0);
    check_at(vertex_at(model, FLINCH_NONE, 0, 3), 1, 3, 0);
    check_at(vertex_at(model, clip, 1, 1), 1, 1, 0);
    check_at(vertex_at(model, clip, 1, 2), -1, 2, 0);
    check_at(vertex_at(model, clip, 1, 3), -1, 3, 0);
}

int enter_scratch_folder(void **state) {
    static char path[] = "/tmp/flinch-test-XXXXXX";
    *state = mkdtemp(path);
    return *state ? chdir(path) : -1;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(path);
}

int leave_scratch_folder(void **state) {
    return nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    check(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot write %s", path);
}
