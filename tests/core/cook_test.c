/* A cooked character is its source, bit for bit. */
#include "cook/file.h"
#include "cooked_sample.h"
#include "mannequin/mannequin.h"

#define REWRITE                                                                                              \
    "If the format has changed on purpose, and this version is not released, run this test with "            \
    "FLINCH_WRITE_FIXTURE=1"

static bool same_files(cooked_file a, cooked_file b) {
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

static flinch_rig *rig_of(const flinch_model *model, const flinch_profile *profile) {
    flinch_rig_def def = flinch_default_rig_def(model);
    def.profile = profile;
    flinch_rig *rig;
    check_ok(flinch_rig_create(&def, &rig, NULL));
    return rig;
}

static cooked_file with_derived_fields(flinch_model model, const flinch_profile *profile,
                                       const flinch_rig *rig) {
    model.profile = profile;
    model.rig = rig;
    void *bytes;
    size_t size;
    cooked_file file;
    check_ok(flinch_cooked_write(&model, true, &(flinch_allocator){0}, &bytes, &size, NULL));
    check(cooked_keep(&file, bytes, size), "out of memory");
    memory_free(&(flinch_allocator){0}, bytes);
    return file;
}

static void check_round_trip(const flinch_model *source, const flinch_profile *profile) {
    cooked_file file = cook(source, profile);
    flinch_model *loaded = load_cooked(file);
    flinch_rig *made = rig_of(source, profile), *cooked = rig_of(loaded, NULL);
    cooked_file again = cook(loaded, NULL), before = with_derived_fields(*source, profile, made),
                after = with_derived_fields(*loaded, loaded->profile, cooked);
    check(same_files(file, again), "cooking a cooked model changes it");
    check(same_files(before, after), "loading does not derive a field that is listed as DERIVED");
    uint64_t shown = cooked_play(source, made, NULL);
    check(shown && shown == cooked_play(loaded, cooked, NULL), "it plays differently");
    check_ok(flinch_rig_destroy(made));
    check_ok(flinch_rig_destroy(cooked));
    flinch_cooked_destroy(loaded);
    free(file.bytes);
    free(again.bytes);
    free(before.bytes);
    free(after.bytes);
}

TEST(a_character_with_everything_plays_as_its_source) {
    cooked_sample sample;
    cooked_sample_make(&sample);
    check_round_trip(&sample.body.model, &sample.profile);
    cooked_sample_free(&sample);
}

TEST(every_kind_of_rig_plays_as_its_source) {
    const figure_def defs[] = {{.bare = true},
                               {.horse = true},
                               {.horse = true, .bare = true},
                               {.naming = NAMES_NONE, .axes_seed = 5, .scale = 100, .yaw = 1},
                               {.mirrored = true, .helpers = true, .dressed = true, .loose_feet = true}};
    for (int32_t i = 0; i < COUNT_OF(defs); i++) {
        figure made;
        figure_make(&made, defs[i]);
        check_round_trip(&made.model, NULL);
        figure_free(&made);
    }
    for (figure_beast beast = BEAST_NONE + 1; beast < BEAST_COUNT; beast++) {
        figure made;
        figure_make(&made, (figure_def){.beast = beast});
        check_round_trip(&made.model, NULL);
        figure_free(&made);
    }
    flinch_model *mannequin;
    check_ok(flinch_mannequin_create(FLINCH_MANNEQUIN_COARSE, &mannequin, NULL));
    check_round_trip(mannequin, NULL);
    flinch_mannequin_destroy(mannequin);
}

TEST(a_lone_joint_is_cooked) {
    flinch_skeleton_def def = flinch_default_skeleton_def();
    const flinch_transform rest = transform_identity();
    def.joint_count = 1;
    def.names = (const char *[]){"only"};
    def.parents = (const int32_t[]){FLINCH_NONE};
    def.rest = &rest;
    flinch_skeleton *skeleton;
    check_ok(flinch_skeleton_create(&def, &skeleton, NULL));
    check_round_trip(&(flinch_model){.skeleton = skeleton}, NULL);
    flinch_skeleton_destroy(skeleton);
}

TEST(a_mesh_with_no_height_is_cooked) {
    figure made;
    figure_make(&made, (figure_def){.bare = true});
    flinch_mesh_def def = flinch_default_mesh_def(made.skeleton);
    def.bones = &(flinch_bone){0, mat_identity()};
    def.positions = (const float[]){-1, 0, -1, 0, 0, 1, 1, 0, -1};
    def.bone_indices = (const uint16_t[]){0, 0, 0};
    def.bone_weights = (const float[]){1, 1, 1};
    def.indices = (const uint32_t[]){0, 1, 2};
    def.bone_count = def.influences = 1;
    def.vertex_count = def.index_count = 3;
    check_ok(flinch_mesh_create(&def, &made.mesh, NULL));
    made.model.mesh = made.mesh;
    check_round_trip(&made.model, NULL);
    figure_free(&made);
}

TEST(a_profile_takes_the_place_of_the_cooked_one_and_new_clips_keep_it) {
    cooked_sample sample;
    cooked_sample_make(&sample);
    cooked_file file = cook(&sample.body.model, &sample.profile);
    flinch_model *loaded = load_cooked(file), grown = *loaded;
    const flinch_profile empty = flinch_default_profile();
    flinch_rig *plain = rig_of(&sample.body.model, NULL), *afresh = rig_of(loaded, &empty);
    assert_int_equal(flinch_rig_find_montage(afresh, "attack"), FLINCH_NONE);
    assert_int_equal(cooked_play(loaded, afresh, NULL), cooked_play(&sample.body.model, plain, NULL));

    const flinch_clip *clips[] = {loaded->clips[0], loaded->clips[1], loaded->clips[0]};
    grown.clips = clips;
    grown.clip_count = 3;
    flinch_rig *more = rig_of(&grown, NULL);
    assert_int_equal(flinch_rig_data(more)->clip_count, flinch_rig_data(sample.body.rig)->clip_count + 1);
    assert_int_equal(flinch_rig_find_montage(more, "attack"), 0);
    check_ok(flinch_rig_destroy(more));
    check_ok(flinch_rig_destroy(plain));
    check_ok(flinch_rig_destroy(afresh));
    flinch_cooked_destroy(loaded);
    free(file.bytes);
    cooked_sample_free(&sample);
}

static void write_fixture(void) {
    cooked_sample sample;
    cooked_sample_make(&sample);
    cooked_file file = cook(&sample.body.model, &sample.profile);
    FILE *stream = fopen(COOKED_FIXTURE, "wb");
    check(stream && fwrite(file.bytes, 1, file.size, stream) == file.size && fclose(stream) == 0,
          "cannot write");
    free(file.bytes);
    cooked_sample_free(&sample);
}

TEST(the_fixture_opens_whole_and_is_written_back_byte_for_byte) {
    cooked_file file = cooked_read(COOKED_FIXTURE);
    flinch_cooked_def def = flinch_default_cooked_def(file.bytes, file.size);
    flinch_model *model;
    flinch_error error;
    check(flinch_cooked_load(&def, &model, &error) == FLINCH_OK, "%s. " REWRITE, error.message);
    cooked_file again = cook(model, NULL);
    check(same_files(file, again), "it is written differently. " REWRITE);

    assert_string_equal(model->parts[0].name, "skin");
    check_near(model->parts[0].color[2], 0.25, 0);
    assert_memory_equal(model->images[0].bytes, "\x89PNG!", 5);
    check_near(model->morphs[0].positions.values[1].x, 0.02f, 0);
    assert_string_equal(model->clip_sources[0].path, "moves.bvh");
    assert_string_equal(model->clip_sources[0].joints[1], "Hips");
    assert_int_equal(model->profile->montage_count, 2);
    flinch_rig *rig = rig_of(model, NULL);
    const flinch_montage_def *attack = flinch_montage_data(flinch_rig_montages(rig), 0);
    assert_string_equal(attack->sections[1].name, "back");
    check_near(attack->curves[0].keys[1].value, 2, 0);
    check_near(flinch_montage_length(flinch_rig_montages(rig), 0), 1, 0);
    check_near(flinch_rig_profile(rig)->tuning.poise, 2, 0);
    int32_t head = flinch_rig_find_joint(rig, "head");
    check_near(flinch_rig_body(rig, flinch_rig_joint_body(rig, head))->mass, 7, 1e-5);
    assert_int_equal(flinch_region_set_joint_region(flinch_rig_regions(rig), head),
                     flinch_rig_find_region(rig, "face"));
    check(cooked_play(model, rig, NULL), "it does not play");
    check_ok(flinch_rig_destroy(rig));
    flinch_cooked_destroy(model);
    free(file.bytes);
    free(again.bytes);
}

static bool lies_in(const void *pointer, const unsigned char *bytes, size_t size) {
    return (uintptr_t)pointer - (uintptr_t)bytes < size;
}

TEST(bytes_are_borrowed_unless_they_are_copied_or_out_of_line) {
    cooked_file file = cooked_read(COOKED_FIXTURE);
    unsigned char *room = malloc(file.size + 8);
    check(room && file.bytes, "out of memory");
    for (int32_t way = 0; way < 3; way++) {
        flinch_cooked_def def =
            flinch_default_cooked_def(memcpy(room + way / 2, file.bytes, file.size), file.size);
        def.copy = way == 1;
        def.simd = way ? FLINCH_SIMD_SCALAR : FLINCH_SIMD_AUTO;
        flinch_model *model;
        check_ok(flinch_cooked_load(&def, &model, NULL));
        assert_int_equal(lies_in(flinch_mesh_data(model->mesh)->positions, room, file.size), way == 0);
        assert_int_equal(flinch_skeleton_data(model->skeleton)->simd, def.simd);
        if (way)
            memset(room, 0xff, file.size);
        check(cooked_play(model, model->rig, NULL), "it does not play");
        check(way || memcmp(room, file.bytes, file.size) == 0, "the bytes were written to");
        flinch_cooked_destroy(model);
    }
    free(room);
    free(file.bytes);
}

TEST(running_out_of_memory_anywhere_leaks_nothing) {
    cooked_file file = cooked_read(COOKED_FIXTURE);
    flinch_status status = FLINCH_OUT_OF_MEMORY;
    for (int64_t fail_at = 1; status != FLINCH_OK; fail_at++) {
        counting_allocator counts = {.fail_at = fail_at};
        flinch_cooked_def def = flinch_default_cooked_def(file.bytes, file.size);
        def.allocator = counting(&counts);
        def.copy = true;
        flinch_model *model = NULL;
        status = flinch_cooked_load(&def, &model, NULL);
        check_status(status, counts.calls < fail_at ? FLINCH_OK : FLINCH_OUT_OF_MEMORY);
        flinch_cooked_destroy(model);
        assert_int_equal(counts.live, 0);
    }
    free(file.bytes);
}

static bool refuse_output(void *user, const void *bytes, size_t size) {
    return !user && !bytes && !size;
}

TEST(what_would_not_load_is_not_cooked) {
    cooked_sample sample;
    cooked_sample_make(&sample);
    flinch_model model = sample.body.model;
    flinch_rig_def def = flinch_default_rig_def(&model);
    flinch_error error;
    check_status(flinch_cook(&def, refuse_output, NULL, &error), FLINCH_CANNOT_WRITE);
    check_status(flinch_cook(&def, NULL, NULL, &error), FLINCH_BAD_ARGUMENT);
    check_status(flinch_cook(NULL, refuse_output, NULL, &error), FLINCH_BAD_ARGUMENT);
    model.parts = &(flinch_part){.texture = 3};
    check_status(flinch_cook(&def, refuse_output, NULL, &error), FLINCH_BAD_ASSET);
    check_mentions(error.message, "flinch_part.texture");
    model.parts = NULL;
    check_status(flinch_cook(&def, refuse_output, NULL, &error), FLINCH_BAD_ASSET);
    check_mentions(error.message, "flinch_model.parts");
    cooked_sample_free(&sample);
}

int main(void) {
    if (getenv("FLINCH_WRITE_FIXTURE"))
        write_fixture();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_character_with_everything_plays_as_its_source),
        cmocka_unit_test(every_kind_of_rig_plays_as_its_source),
        cmocka_unit_test(a_lone_joint_is_cooked),
        cmocka_unit_test(a_mesh_with_no_height_is_cooked),
        cmocka_unit_test(a_profile_takes_the_place_of_the_cooked_one_and_new_clips_keep_it),
        cmocka_unit_test(the_fixture_opens_whole_and_is_written_back_byte_for_byte),
        cmocka_unit_test(bytes_are_borrowed_unless_they_are_copied_or_out_of_line),
        cmocka_unit_test(running_out_of_memory_anywhere_leaks_nothing),
        cmocka_unit_test(what_would_not_load_is_not_cooked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
