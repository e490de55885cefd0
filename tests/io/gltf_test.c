#include "flinch/profile.h"
#include "io/sample.h"

static flinch_model *load_variant(const char *name) {
    sample file = sample_named(name);
    return sample_load(&file);
}

static vec3 face_normal(const flinch_model *model, int32_t triangle) {
    const flinch_mesh_def *mesh = flinch_mesh_data(model->mesh);
    const vec3 *p = (const vec3 *)mesh->positions;
    const uint32_t *corner = mesh->indices + 3 * triangle;
    return v3_unit_or(v3_cross(v3_sub(p[corner[1]], p[corner[0]]), v3_sub(p[corner[2]], p[corner[0]])),
                      v3(0, 0, 0));
}

TEST(every_way_of_saving_gives_the_same_poses_and_faces) {
    for (int32_t i = 0; i < sample_variant_count; i++) {
        print_message("%s\n", sample_variants[i].name);
        flinch_model *model = load_variant(sample_variants[i].name);
        check_limb(model, 0);
        check_at(face_normal(model, 0), 0, 0, 1);
        check_at(face_normal(model, 1), 0, 0, 1);
        flinch_model_destroy(model);
    }
}

TEST(a_turned_and_scaled_armature_with_nodes_between_skins_correctly) {
    flinch_model *model = load_variant("armature_and_nodes_between");
    check_at(joint_at(model, 0, 1, "lower"), 0, 2, 0);
    check_at(vertex_at(model, 0, 0.5f, 2), -0.7071f, 2.7071f, 0);
    assert_int_equal(flinch_skeleton_data(model->skeleton)->joint_count, 5);
    flinch_model_destroy(model);
}

TEST(each_of_twelve_weights_counts) {
    sample file = sample_limb();
    for (int set = 0; set < 3; set++) { /* vertex 2 has 12 weights of 1, and only the last 3 are on "lower" */
        char joints[64], weights[64];
        (void)snprintf(joints, sizeof joints, ATTRIBUTE "JOINTS_%d", set);
        (void)snprintf(weights, sizeof weights, ATTRIBUTE "WEIGHTS_%d", set);
        uint8_t last = set == 2;
        sample_set(&file, joints, "%d",
                   sample_accessor(&file, UNSIGNED_BYTE, "VEC4", 4, (uint8_t[16]){[9] = last, last, last}));
        sample_set(&file, weights, "%d",
                   sample_accessor(&file, FLOAT, "VEC4", 4, (float[16]){[8] = 1, 1, 1, 1}));
    }
    flinch_model *model = sample_load(&file);
    check_at(vertex_at(model, 0, 1, 2), -0.25f, 2.75f, 0);
    check_at(vertex_at(model, 0, 1, 3), 1, 3, 0);
    flinch_model_destroy(model);
}

TEST(interpolation_is_the_files) {
    flinch_model *step = load_variant("step"), *cubic = load_variant("cubic");
    check_at(vertex_at(step, 0, 0.99f, 2), 0, 3, 0);
    float t = ease(0.25f), angle = 2 * atan2f(t * 0.70710678f, lerp_f(1, 0.70710678f, t));
    check_at(vertex_at(cubic, 0, 0.25f, 2), -sinf(angle), 2 + cosf(angle), 0);
    flinch_model_destroy(step);
    flinch_model_destroy(cubic);
}

TEST(rigid_parts_and_further_skins_join_the_mesh) {
    flinch_model *model = load_variant("more_meshes");
    assert_int_equal(model->part_count, 3);
    assert_int_equal(flinch_mesh_data(model->mesh)->vertex_count, 12);
    assert_string_equal(model->parts[1].name, "Shield");
    check_at(vertex_at(model, 0, 1, 7), -3, 3, 2);
    check_at(face_normal(model, model->parts[1].first_index / 3), 0, 0, -1);
    check_at(vertex_at(model, 0, 1, 8), -1, 2, 0);
    check_at(vertex_at(model, 0, 1, 11), 1, 4, 0);
    check_at(joint_at(model, 0, 1, "lower_2"), 0, 2, 2);
    flinch_model_destroy(model);
}

TEST(looks_are_kept_and_a_missing_picture_is_passed_over) {
    flinch_model *model = load_variant("textured");
    const flinch_mesh_def *mesh = flinch_mesh_data(model->mesh);
    assert_int_equal(model->image_count, 1);
    assert_memory_equal(model->images[model->parts[0].texture].bytes, sample_picture, sizeof sample_picture);
    assert_int_equal(model->parts[1].texture, FLINCH_NONE);
    check_near(model->parts[0].color[2], 0.25, 0);
    uint32_t first = mesh->indices[0], second = mesh->indices[model->parts[1].first_index];
    check_at(v3(mesh->uvs[2 * first], mesh->uvs[2 * first + 1], 0), 3, 3, 0);
    check_at(v3(mesh->colors[4 * first], mesh->colors[4 * first + 3], mesh->colors[4 * second]), 0.2f, 1, 1);
    flinch_model_destroy(model);
}

TEST(primitives_with_the_same_attributes_share_vertices) {
    sample file = sample_limb();
    sample_set(&file, "meshes/0/primitives/1",
               "{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2},'indices':3}");
    flinch_model *model = sample_load(&file);
    assert_int_equal(model->part_count, 2);
    assert_int_equal(flinch_mesh_data(model->mesh)->vertex_count, 4);
    flinch_model_destroy(model);
}

TEST(a_clip_drives_morphs_from_their_defaults) {
    flinch_model *model = load_variant("morphs");
    assert_string_equal(model->morphs[1].name, "tall");
    check_at(vertex_at(model, 1, 1, 2), -2, 2, 0);
    check_at(vertex_at(model, 1, 1, 3), -1, 2, 0);
    check_at(vertex_at(model, 1, 0.5f, 2), -1.5f * 0.7071f, 2 + 1.5f * 0.7071f, 0);
    flinch_model_destroy(model);
}

TEST(morph_weights_follow_step_and_cubic_keys) {
    flinch_morph_track track = {.morph_count = 1,
                                .interpolation = FLINCH_INTERPOLATION_STEP,
                                .key_count = 2,
                                .times = (float[]){1, 3},
                                .values = (float[]){9, 0, 1, 1, 2, 9}};
    flinch_model model = {
        .morphs = &(flinch_morph){0}, .morph_count = 1, .morph_tracks = &track, .morph_track_count = 1};
    float weight = 0;
    check_ok(flinch_model_morph_weights(&model, 0, 2.9f, &weight));
    check_near(weight, 9, 0);
    track.interpolation = FLINCH_INTERPOLATION_CUBIC; /* the straight line t - 1 */
    for (int i = 0; i <= 16; i++) {
        check_ok(flinch_model_morph_weights(&model, 0, (float)i / 4, &weight));
        check_near(weight, clamp_f((float)i / 4 - 1, 0, 2), 1e-6);
    }
    track.first_morph = 1;
    check_status(flinch_model_morph_weights(&model, 0, 0, &weight), FLINCH_BAD_ASSET);
}

TEST(vrm_bones_are_roles) {
    for (int version = 0; version < 2; version++) {
        flinch_model *model = load_variant(version ? "vrm_1" : "vrm_0");
        assert_int_equal(model->role_count, FLINCH_ROLE_COUNT);
        assert_int_equal(model->role_joints[FLINCH_ROLE_HEAD],
                         flinch_skeleton_find(model->skeleton, "lower"));
        assert_int_equal(model->role_joints[FLINCH_ROLE_PELVIS],
                         flinch_skeleton_find(model->skeleton, "upper"));
        assert_int_equal(model->role_joints[FLINCH_ROLE_NECK], FLINCH_NONE);
        flinch_model_destroy(model);
    }
}

/* In VRM 0 all below a bone swings too, and in VRM 1 the last joint is only a tip. */
TEST(vrm_spring_bones_are_springs) {
    for (int version = 0; version < 2; version++) {
        flinch_model *model = load_variant(version ? "vrm_1" : "vrm_0");
        assert_int_equal(model->spring_count, version ? 1 : 2);
        const flinch_spring_def *spring = model->springs;
        assert_int_equal(spring->joint, flinch_skeleton_find(model->skeleton, "upper"));
        assert_true(spring->stiffness == 2 && spring->drag == 0.25f && spring->radius == 0.02f);
        check_at(spring->gravity, 0, 0, -0.5f);
        flinch_model_destroy(model);
    }
}

TEST(a_repeated_name_is_numbered_without_taking_anothers) {
    sample file = sample_limb();
    sample_set(&file, "nodes/0/name", "'뼈_2'");
    sample_set(&file, "nodes/1/name", "'뼈'");
    sample_set(&file, "nodes/2/name", "'뼈'");
    flinch_model *model = sample_load(&file);
    check_at(joint_at(model, 0, 0, "뼈_2"), 0, 0, 0);
    check_at(joint_at(model, 0, 0, "뼈"), 0, 1, 0);
    check_at(joint_at(model, 0, 0, "뼈_3"), 0, 2, 0);
    flinch_model_destroy(model);
}

static sample clips_alone(void) {
    sample file = sample_limb();
    sample_set(&file, "nodes/3", "{}");
    sample_set(&file, "skins", "null");
    return file;
}

TEST(a_file_of_clips_loads_alone) {
    sample file = clips_alone();
    flinch_model *model = sample_load(&file);
    assert_null(model->mesh);
    check_near(flinch_clip_duration(model->clips[0]), 1, 0);
    flinch_model_destroy(model);
}

static flinch_status load_with_clips(const char *variant, sample *clips, flinch_model **model,
                                     flinch_error *error) {
    sample character = sample_named(variant);
    flinch_load_def def = flinch_default_load_def(NULL);
    flinch_file more = sample_glb(clips);
    more.path = "moves/Jab.glb";
    def.file = sample_glb(&character);
    def.clip_files = &more;
    def.clip_file_count = 1;
    flinch_status status = flinch_model_load(&def, model, error);
    free((void *)def.file.bytes);
    free((void *)more.bytes);
    return status;
}

TEST(clips_from_another_export_play_whatever_its_armature_and_namespace) {
    sample clips = clips_alone();
    sample_set(&clips, "nodes/1/name", "'rig1:upper'");
    sample_set(&clips, "animations/0/name", "'mixamo.com'");
    sample_set(&clips, "animations/0/samplers/1", "{'input':5,'output':%d}",
               sample_accessor(&clips, FLOAT, "VEC3", 2, (float[]){0, 1, 0, 0, 1, 3}));
    sample_set(&clips, "animations/0/channels/1", "{'sampler':1,'target':{'node':1,'path':'translation'}}");
    flinch_model *model = NULL;
    check_ok(load_with_clips("armature_and_nodes_between", &clips, &model, NULL));
    assert_string_equal(flinch_clip_name(model->clips[1]), "Jab");
    check_at(vertex_at(model, 1, 1, 3), -1, 3, 3);
    flinch_model_destroy(model);
}

TEST(an_offset_moves_the_model_its_clips_and_those_of_other_files) {
    sample character = sample_named("more_meshes"), clips = clips_alone();
    sample_set(&clips, "animations/0/samplers/1", "{'input':5,'output':%d}",
               sample_accessor(&clips, FLOAT, "VEC3", 2, (float[]){0, 1, 0, 0, 1, 3}));
    sample_set(&clips, "animations/0/channels/1", "{'sampler':1,'target':{'node':1,'path':'translation'}}");
    flinch_load_def def = flinch_default_load_def(NULL);
    flinch_file more = sample_glb(&clips);
    def.file = sample_glb(&character);
    def.clip_files = &more;
    def.clip_file_count = 1;
    def.offset = v3(10, -1, 0);
    flinch_model *model = NULL;
    check_ok(flinch_model_load(&def, &model, NULL));
    check_at(vertex_at(model, FLINCH_NONE, 0, 0), 10, 0, 0);
    check_at(vertex_at(model, 0, 1, 7), 7, 2, 2);
    check_at(vertex_at(model, 1, 1, 3), 9, 2, 3);
    flinch_model_destroy(model);
    def.offset.z = NAN;
    check_status(flinch_model_load(&def, &model, NULL), FLINCH_NOT_FINITE);
    free((void *)def.file.bytes);
    free((void *)more.bytes);
}

TEST(clips_for_another_rig_are_refused_with_the_nearest_name) {
    sample clips = clips_alone();
    sample_set(&clips, "nodes/2/name", "'Lowr'");
    flinch_model *model = NULL;
    flinch_error error;
    check_status(load_with_clips("plain", &clips, &model, &error), FLINCH_UNKNOWN_JOINT);
    check_mentions(error.message, "Jab.glb");
    check_mentions(error.message, "\"lower\"");
}

TEST(each_allocation_may_fail) {
    for (int32_t i = 0; i < sample_variant_count; i++) {
        sample file = sample_named(sample_variants[i].name);
        flinch_load_def def = flinch_default_load_def(NULL);
        def.file = sample_glb(&file);
        def.clip_files = &def.file;
        def.clip_file_count = 1;
        flinch_model *model = NULL;
        for (int64_t fail_at = 1; !model; fail_at++) {
            counting_allocator counts = {.fail_at = fail_at};
            def.allocator = counting(&counts);
            flinch_status status = flinch_model_load(&def, &model, NULL);
            check_status(status, counts.calls >= fail_at ? FLINCH_OUT_OF_MEMORY : FLINCH_OK);
            flinch_model_destroy(model);
            assert_int_equal(counts.live, 0);
        }
        free((void *)def.file.bytes);
    }
}

TEST(alpha_counts_only_where_the_material_is_not_opaque) {
    for (int opaque = 0; opaque < 2; opaque++) {
        sample file = sample_named("textured");
        if (opaque)
            sample_set(&file, "materials/0/alphaMode", "null");
        flinch_model *model = sample_load(&file);
        check_near(model->parts[0].color[3], opaque ? 1 : 0.5, 0);
        flinch_model_destroy(model);
    }
}

TEST(tangents_count_only_with_normals) {
    for (int bare = 0; bare < 2; bare++) {
        sample file = sample_named("textured");
        if (bare)
            sample_set(&file, ATTRIBUTE "NORMAL", "null");
        flinch_model *model = sample_load(&file);
        assert_int_equal(flinch_mesh_data(model->mesh)->tangents == NULL, bare);
        flinch_model_destroy(model);
    }
}

TEST(morphs_are_found_on_any_primitive) {
    sample file = sample_named("morphs");
    json_t *mesh = json_array_get(json_object_get(file.root, "meshes"), 0);
    json_t *primitives = json_object_get(mesh, "primitives"),
           *plain = json_copy(json_array_get(primitives, 0));
    json_object_del(plain, "targets");
    json_array_insert_new(primitives, 0, plain);
    flinch_model *model = sample_load(&file);
    assert_int_equal(model->morph_count, 2);
    check_at(vertex_at(model, 1, 1, 2), -1, 2, 0);
    check_at(vertex_at(model, 1, 1, 4 + 2), -2, 2, 0);
    flinch_model_destroy(model);
}

TEST(an_empty_scene_shows_nothing) {
    sample file = sample_limb();
    sample_set(&file, "scenes", "[{}]");
    flinch_model *model = sample_load(&file);
    assert_null(model->mesh);
    flinch_model_destroy(model);
}

TEST(a_later_minor_version_loads_unless_it_is_needed) {
    sample file = sample_limb();
    sample_set(&file, "asset", "{'version':'2.7','minVersion':'2.0'}");
    flinch_model *model = sample_load(&file);
    check_limb(model, 0);
    flinch_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_gives_the_same_poses_and_faces),
        cmocka_unit_test(a_turned_and_scaled_armature_with_nodes_between_skins_correctly),
        cmocka_unit_test(each_of_twelve_weights_counts),
        cmocka_unit_test(interpolation_is_the_files),
        cmocka_unit_test(rigid_parts_and_further_skins_join_the_mesh),
        cmocka_unit_test(looks_are_kept_and_a_missing_picture_is_passed_over),
        cmocka_unit_test(primitives_with_the_same_attributes_share_vertices),
        cmocka_unit_test(a_clip_drives_morphs_from_their_defaults),
        cmocka_unit_test(morph_weights_follow_step_and_cubic_keys),
        cmocka_unit_test(vrm_bones_are_roles),
        cmocka_unit_test(vrm_spring_bones_are_springs),
        cmocka_unit_test(a_repeated_name_is_numbered_without_taking_anothers),
        cmocka_unit_test(a_file_of_clips_loads_alone),
        cmocka_unit_test(clips_from_another_export_play_whatever_its_armature_and_namespace),
        cmocka_unit_test(an_offset_moves_the_model_its_clips_and_those_of_other_files),
        cmocka_unit_test(clips_for_another_rig_are_refused_with_the_nearest_name),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(alpha_counts_only_where_the_material_is_not_opaque),
        cmocka_unit_test(tangents_count_only_with_normals),
        cmocka_unit_test(morphs_are_found_on_any_primitive),
        cmocka_unit_test(an_empty_scene_shows_nothing),
        cmocka_unit_test(a_later_minor_version_loads_unless_it_is_needed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
