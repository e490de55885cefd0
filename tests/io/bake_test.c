#include "flinch/bake.h"
#include "flinch/pose.h"
#include "flinch/skin.h"
#include "io/sample.h"
#include "mannequin/mannequin.h"

#define FRAMES 61
#define MOST_JOINTS 128

typedef struct shot {
    mat3x4 joints[MOST_JOINTS];
    float morph_weights[2];
    flinch_dent_block dents;
    flinch_bake_frame frame;
} shot;

/* Frame `index` of a second in which the model walks off, turning, and every joint twists. A dent that lasts
 * from frame 10 to 50 swells, and its ring spreads. */
static void shoot(const flinch_model *model, int32_t index, shot *made) {
    float t = (float)index / (FRAMES - 1),
          swell = index <= 10 || index >= 50 ? 0 : sinf(PI_F * (float)(index - 10) / 40);
    void *memory = malloc(flinch_pose_size(model->skeleton));
    flinch_pose *pose = flinch_pose_init(model->skeleton, memory);
    uint64_t seed = 7;
    for (int32_t i = 0; i < flinch_skeleton_data(model->skeleton)->joint_count; i++) {
        flinch_transform local = flinch_pose_joint(pose, i);
        local.rotation = quat_mul(local.rotation, quat_about(random_direction(&seed), 0.3f * t));
        check_ok(flinch_pose_set_joint(pose, i, &local));
    }
    check_ok(flinch_pose_to_model(pose, model->skeleton, made->joints));
    free(memory);
    made->morph_weights[0] = 0.5f;
    made->morph_weights[1] = t * t;
    made->dents = (flinch_dent_block){.shape_count = swell > 0};
    made->dents.shapes[0] = (flinch_dent_shape){.point = v3(0, 1.2f, 0.1f),
                                                .normal = v3(0, 0, 1),
                                                .inverse_dent_radius = 4,
                                                .inverse_slab_depth = 2,
                                                .ring_middle = 0.2f + 0.1f * t,
                                                .inverse_ring_half_width = 10,
                                                .dent_falloff = 2,
                                                .ring_falloff = 2,
                                                .depth = 0.05f * swell,
                                                .height = 0.01f * swell,
                                                .region_bit = 1};
    for (int32_t i = 0; i < FLINCH_DENT_BLOCK_BONES; i++)
        made->dents.bone_regions[i] = 1;
    made->frame = flinch_default_bake_frame(100 + (double)t, made->joints);
    made->frame.root =
        mat_from_transform(&(flinch_transform){v3(3 * t, 0, t), quat_about(v3(0, 1, 0), 7 * t), v3(2, 2, 2)});
    made->frame.dents = &made->dents;
    made->frame.morph_weights = made->morph_weights;
}

static flinch_status bake_second(const flinch_bake_def *def, flinch_bake **bake, flinch_file *file) {
    TRY(flinch_bake_create(def, bake, NULL));
    for (int32_t i = 0; i < FRAMES; i++) {
        shot now;
        shoot(def->model, i, &now);
        TRY(flinch_bake_add_frame(*bake, &now.frame, NULL));
    }
    return flinch_bake_glb(*bake, &file->bytes, &file->size, NULL);
}

static flinch_model *read_back(flinch_file file) {
    flinch_load_def def = flinch_default_load_def(NULL);
    def.file = file;
    flinch_model *model = NULL;
    flinch_error error = {0};
    check(flinch_model_load(&def, &model, &error) == FLINCH_OK, "%s", error.message);
    return model;
}

/* Positions, then normals. */
static vec3 *skin_shot(const flinch_model *model, const mat3x4 *joints, const flinch_dent_block *dents,
                       const float *weights) {
    int32_t count = flinch_mesh_data(model->mesh)->vertex_count;
    mat3x4 skinning[MOST_JOINTS];
    flinch_mesh_matrices(model->mesh, joints, skinning);
    flinch_skin_def skin = flinch_default_skin_def(model->mesh);
    skin.skinning = skinning;
    skin.dents = dents;
    skin.positions = calloc(6 * (size_t)count, sizeof(float));
    skin.normals = skin.positions + 3 * count;
    check_ok(flinch_skin(&skin));
    check_ok(flinch_model_apply_morphs(model, weights, skinning, skin.positions, skin.normals));
    return (vec3 *)skin.positions;
}

static void check_frame(const flinch_model *model, const flinch_model *baked, int32_t index) {
    shot now, again;
    float time = (float)index / (FRAMES - 1), weights[FRAMES + 2];
    shoot(model, index, &now);
    void *memory = malloc(flinch_pose_size(baked->skeleton));
    flinch_pose *pose = flinch_pose_init(baked->skeleton, memory);
    check_ok(flinch_pose_sample(pose, baked->clips[0], time));
    check_ok(flinch_pose_to_model(pose, baked->skeleton, again.joints));
    check_ok(flinch_model_morph_weights(baked, 0, time, weights));
    vec3 *wanted = skin_shot(model, now.joints, &now.dents, now.morph_weights),
         *got = skin_shot(baked, again.joints, NULL, weights);
    int32_t count = flinch_mesh_data(model->mesh)->vertex_count;
    assert_int_equal(flinch_mesh_data(baked->mesh)->vertex_count, count);
    for (int32_t i = 0; i < count; i++) {
        uint32_t source = flinch_mesh_source_vertices(baked->mesh)[i];
        check_below(v3_distance(got[i], mat_point(&now.frame.root, wanted[source])), 0.002f);
        check_above(v3_dot(got[count + i], mat_vector(&now.frame.root, wanted[count + source])) / 2, 0.998f);
    }
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(model->skeleton);
    for (int32_t i = 0; i < skeleton->joint_count; i++)
        check_below(v3_distance(joint_at(baked, 0, time, skeleton->names[i]),
                                mat_point(&now.frame.root, mat_origin(&now.joints[i]))),
                    0.002f);
    free(wanted);
    free(got);
    free(memory);
}

/* Given a folder as its argument, this program leaves its bakes there, for Khronos's validator. */
static const char *kept_folder;

static void keep(const char *name, flinch_file file) {
    if (!kept_folder)
        return;
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s.glb", kept_folder, name);
    write_file(path, file.bytes, file.size);
}

static flinch_model *round_trip(const flinch_model *model, const char *name) {
    flinch_bake_def def = flinch_default_bake_def(model);
    flinch_bake *bake = NULL;
    flinch_file file = {0};
    check_ok(bake_second(&def, &bake, &file));
    keep(name, file);
    flinch_model *baked = read_back(file);
    flinch_bake_destroy(bake);
    check_near(flinch_clip_duration(baked->clips[0]), 1, 1e-6);
    for (int32_t i = 0; i < FRAMES; i++)
        check_frame(model, baked, i);
    return baked;
}

TEST(a_dented_travelling_mannequin_reads_back_the_same) {
    flinch_model *model = NULL;
    check_ok(flinch_mannequin_create(FLINCH_MANNEQUIN_COARSE, &model, NULL));
    flinch_model *baked = round_trip(model, "mannequin");
    check_above(baked->morph_count, 4);
    check_below(baked->morph_count, 39); /* some dented frames are blends of others */
    flinch_model_destroy(baked);
    flinch_mannequin_destroy(model);
}

TEST(every_kind_of_model_reads_back_the_same) {
    for (int32_t i = 0; i < sample_variant_count; i++) {
        sample file = sample_named(sample_variants[i].name);
        flinch_model *model = sample_load(&file), *baked = round_trip(model, sample_variants[i].name);
        assert_int_equal(baked->part_count, model->part_count);
        assert_int_equal(baked->image_count, model->image_count);
        assert_memory_equal(baked->parts[0].color, model->parts[0].color, sizeof(float[4]));
        flinch_model_destroy(baked);
        flinch_model_destroy(model);
    }
}

TEST(a_refused_frame_leaves_no_trace_and_a_repeated_time_replaces) {
    sample source = sample_limb();
    flinch_model *model = sample_load(&source);
    flinch_bake_def def = flinch_default_bake_def(model);
    flinch_bake *bake = NULL;
    flinch_file file = {0};
    check_ok(flinch_bake_create(&def, &bake, NULL));
    check_ok(flinch_bake_glb(bake, &file.bytes, &file.size, NULL));
    keep("no_frames", file);
    flinch_model *baked = read_back(file);
    assert_int_equal(baked->clip_count, 0);
    flinch_model_destroy(baked);

    flinch_bake_frame frame = flinch_default_bake_frame(5, flinch_skeleton_rest_matrices(model->skeleton));
    check_ok(flinch_bake_add_frame(bake, &frame, NULL));
    frame.root.m[0][3] = 9;
    check_ok(flinch_bake_add_frame(bake, &frame, NULL));
    frame.time = 4;
    check_status(flinch_bake_add_frame(bake, &frame, NULL), FLINCH_OUT_OF_RANGE);
    frame.time = 6;
    frame.root.m[1][3] = NAN;
    check_status(flinch_bake_add_frame(bake, &frame, NULL), FLINCH_NOT_FINITE);
    check_ok(flinch_bake_glb(bake, &file.bytes, &file.size, NULL));
    keep("one_frame", file);
    baked = read_back(file);
    check_near(flinch_clip_duration(baked->clips[0]), 0, 0);
    check_at(joint_at(baked, 0, 0, "lower"), 9, 2, 0);
    flinch_model_destroy(baked);
    flinch_bake_destroy(bake);
    flinch_model_destroy(model);
}

TEST(each_allocation_may_fail) {
    sample source = sample_named("morphs");
    flinch_model *model = sample_load(&source);
    flinch_bake_def def = flinch_default_bake_def(model);
    flinch_status status = FLINCH_OUT_OF_MEMORY;
    for (int64_t fail_at = 1; status != FLINCH_OK; fail_at++) {
        counting_allocator counts = {.fail_at = fail_at};
        def.allocator = counting(&counts);
        flinch_bake *bake = NULL;
        status = bake_second(&def, &bake, &(flinch_file){0});
        check_status(status, counts.calls >= fail_at ? FLINCH_OUT_OF_MEMORY : FLINCH_OK);
        flinch_bake_destroy(bake);
        assert_int_equal(counts.live, 0);
    }
    flinch_model_destroy(model);
}

int main(int argc, char **argv) {
    kept_folder = argc > 1 ? argv[1] : NULL;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dented_travelling_mannequin_reads_back_the_same),
        cmocka_unit_test(every_kind_of_model_reads_back_the_same),
        cmocka_unit_test(a_refused_frame_leaves_no_trace_and_a_repeated_time_replaces),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
