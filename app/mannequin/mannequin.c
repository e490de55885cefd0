#include "mannequin.h"

#include "base/error.h"
#include "figure.h"

typedef struct mannequin {
    flinch_model model; /* first, so that it leads back here */
    flinch_skeleton *skeleton;
    flinch_mesh *mesh;
    flinch_part part;
} mannequin;

static int32_t left_twin(int32_t joint) {
    return joint < LEFT_JOINTS_END ? joint : joint - SIDE_JOINTS;
}

static vec3 joint_position(int32_t joint) {
    int32_t left = left_twin(joint);
    vec3 at = flinch_figure_joints[left].at;
    at = left >= JOINT_UPPER_ARM && left < JOINT_THIGH ? from_arm_space(at) : at;
    return v3(joint == left ? at.x : -at.x, at.y, at.z);
}

static flinch_status create_skeleton(flinch_skeleton **skeleton, flinch_error *error) {
    char texts[JOINT_COUNT][24];
    const char *names[JOINT_COUNT];
    int32_t parents[JOINT_COUNT];
    flinch_transform rest[JOINT_COUNT];
    for (int32_t joint = 0; joint < JOINT_COUNT; joint++) {
        const figure_joint *left = &flinch_figure_joints[left_twin(joint)];
        bool right = joint >= LEFT_JOINTS_END;
        const char *suffix = right ? "_r" : "_l";
        (void)snprintf(texts[joint], sizeof *texts, "%s%s", left->name, joint < JOINT_CLAVICLE ? "" : suffix);
        names[joint] = texts[joint];
        parents[joint] = left->parent + (right && left->parent >= JOINT_CLAVICLE ? SIDE_JOINTS : 0);
        rest[joint] = transform_identity();
        if (joint != JOINT_ROOT)
            rest[joint].translation = v3_sub(joint_position(joint), joint_position(parents[joint]));
    }
    flinch_skeleton_def def = flinch_default_skeleton_def();
    def.joint_count = JOINT_COUNT;
    def.names = names;
    def.parents = parents;
    def.rest = rest;
    return flinch_skeleton_create(&def, skeleton, error);
}

static flinch_status create_mesh(mannequin *made, float spacing, arena *scratch, flinch_error *error) {
    figure_skin skin;
    if (!flinch_figure_skin(spacing, scratch, &skin))
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "no memory for the mannequin's skin");
    uint16_t *joints = ARENA_NEW(scratch, uint16_t, 4 * skin.vertex_count);
    float *weights = ARENA_NEW(scratch, float, 4 * skin.vertex_count);
    if (!joints || !weights)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "no memory for the mannequin's weights");
    for (int32_t v = 0; v < skin.vertex_count; v++)
        flinch_figure_weights(skin.positions[v], &joints[4 * v], &weights[4 * v]);

    flinch_bone bones[JOINT_COUNT];
    for (int32_t joint = 0; joint < JOINT_COUNT; joint++)
        bones[joint] = (flinch_bone){joint, mat_rigid(quat_identity(), v3_scale(joint_position(joint), -1))};
    flinch_mesh_def def = flinch_default_mesh_def(made->skeleton);
    def.bones = bones;
    def.bone_count = JOINT_COUNT;
    def.vertex_count = skin.vertex_count;
    def.positions = &skin.positions->x;
    def.normals = &skin.normals->x;
    def.bone_indices = joints;
    def.bone_weights = weights;
    def.index_count = skin.index_count;
    def.indices = skin.indices;
    made->part = (flinch_part){"skin", 0, skin.index_count, {0.2f, 0.45f, 0.72f, 1}, FLINCH_NONE, {0}};
    return flinch_mesh_create(&def, &made->mesh, error);
}

flinch_status flinch_mannequin_create(flinch_mannequin_density density, flinch_model **model,
                                      flinch_error *error) {
    mannequin *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "no memory for the mannequin");
    arena scratch = {0};
    flinch_status status = create_skeleton(&made->skeleton, error);
    if (status == FLINCH_OK)
        status = create_mesh(made, density == FLINCH_MANNEQUIN_COARSE ? 0.04f : 0.012f, &scratch, error);
    arena_free(scratch);
    if (status != FLINCH_OK) {
        flinch_mannequin_destroy(&made->model);
        return status;
    }
    made->model =
        (flinch_model){.skeleton = made->skeleton, .mesh = made->mesh, .part_count = 1, .parts = &made->part};
    *model = &made->model;
    return FLINCH_OK;
}

void flinch_mannequin_destroy(flinch_model *model) {
    if (!model)
        return;
    mannequin *made = (mannequin *)model;
    flinch_mesh_destroy(made->mesh);
    flinch_skeleton_destroy(made->skeleton);
    free(made);
}
