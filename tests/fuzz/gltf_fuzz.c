/* The glTF reader, and then all that a game does first with what it read. An input is a GLB, or JSON, a zero
 * and a binary chunk, so that the JSON can change length. With no path and no folder, no file is opened. */
#include "flinch/io.h"
#include "flinch/pose.h"
#include "flinch/rig.h"
#include "flinch/skin.h"

#include <stdlib.h>
#include <string.h>

static flinch_file wrap(const uint8_t *data, size_t size) {
    const uint8_t *zero = memchr(data, 0, size);
    uint32_t json = (uint32_t)(zero ? (size_t)(zero - data) : size),
             binary = (uint32_t)size - json - (zero != NULL);
    uint8_t *glb = malloc(28 + json + binary);
    memcpy(glb, (uint32_t[]){0x46546c67, 2, 28 + json + binary, json, 0x4e4f534a}, 20);
    memcpy(glb + 20, data, json);
    memcpy(glb + 20 + json, (uint32_t[]){binary, 0x004e4942}, 8);
    memcpy(glb + 28 + json, data + size - binary, binary);
    return (flinch_file){.bytes = glb, .size = 28 + json + binary};
}

static void draw(const flinch_model *model, const flinch_pose *pose, int32_t clip, float time) {
    static flinch_mat3x4 joints[FLINCH_MAX_JOINTS], skinning[FLINCH_MAX_BONES];
    static float weights[FLINCH_MAX_FILE_MORPHS];
    flinch_pose_to_model(pose, model->skeleton, joints);
    if (!model->mesh)
        return;
    flinch_mesh_matrices(model->mesh, joints, skinning);
    flinch_skin_def skin = flinch_default_skin_def(model->mesh);
    skin.skinning = skinning;
    skin.positions = calloc((size_t)flinch_mesh_data(model->mesh)->vertex_count, 3 * sizeof(float));
    skin.normals = calloc((size_t)flinch_mesh_data(model->mesh)->vertex_count, 3 * sizeof(float));
    flinch_skin(&skin);
    flinch_model_morph_weights(model, clip, time, weights);
    flinch_model_apply_morphs(model, weights, skinning, skin.positions, skin.normals);
    free(skin.positions);
    free(skin.normals);
}

static void use(const flinch_model *model) {
    void *memory = malloc(flinch_pose_size(model->skeleton));
    flinch_pose *pose = flinch_pose_init(model->skeleton, memory);
    draw(model, pose, FLINCH_NONE, 0);
    for (int32_t clip = 0; clip < model->clip_count && clip < 4; clip++) {
        float time = 0.7f * flinch_clip_duration(model->clips[clip]);
        flinch_pose_sample(pose, model->clips[clip], time);
        draw(model, pose, clip, time);
    }
    free(memory);
    flinch_rig_def def = flinch_default_rig_def(model);
    flinch_rig *rig = NULL;
    flinch_rig_create(&def, &rig, NULL);
    flinch_rig_destroy(rig);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bool whole = size >= 4 && memcmp(data, "glTF", 4) == 0;
    flinch_load_def def = flinch_default_load_def(NULL);
    def.file = whole ? (flinch_file){.bytes = data, .size = size} : wrap(data, size);
    def.clip_files = &def.file;
    def.clip_file_count = size % 4 == 0;
    flinch_model *model = NULL;
    flinch_error error = {0};
    if (flinch_model_load(&def, &model, &error) == FLINCH_OK)
        use(model);
    else if (!strchr(error.message, ':') || strchr(error.message, '\n'))
        abort();
    flinch_model_destroy(model);
    if (!whole)
        free((void *)def.file.bytes);
    return 0;
}
