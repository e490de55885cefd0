/* Files that are damaged, mistyped or past a limit, and uris. */
#include "base/memory.h"
#include "io/sample.h"

#include <sys/stat.h>
#include <unistd.h>

static void check_refused(const flinch_load_def *def, flinch_status status, const char *word) {
    flinch_model *model = NULL;
    flinch_error error = {0};
    flinch_status got = flinch_model_load(def, &model, &error);
    check_mentions(error.message, word);
    check_mentions(error.message, def->file.path ? def->file.path : "memory");
    check_status(got, status);
    assert_null(model);
}

static void check_sample_refused(sample *file, flinch_status status, const char *word) {
    counting_allocator counts = {0};
    flinch_load_def def = flinch_default_load_def(NULL);
    def.file = sample_glb(file);
    def.allocator = counting(&counts);
    check_refused(&def, status, word);
    assert_int_equal(counts.live, 0);
    check_below(counts.bytes, 80 * (int64_t)def.file.size + (80 << 20));
    free((void *)def.file.bytes);
}

TEST(each_fault_in_a_document_is_named) {
    static const struct {
        const char *path, *value;
        flinch_status status;
        const char *word;
    } faults[] = {
        {"asset", "null", FLINCH_BAD_FILE, "not glTF"},
        {"asset/version", "'1.0'", FLINCH_UNSUPPORTED, "1.0"},
        {"asset", "{'version':'2.1','minVersion':'2.1'}", FLINCH_UNSUPPORTED, "minVersion asks for glTF 2.1"},
        {"asset/minVersion", "2.1", FLINCH_UNSUPPORTED, "minVersion"},
        {PRIMITIVE "/mode", "7", FLINCH_BAD_FILE, "mode 7"},
        {ATTRIBUTE "JOINTS_0", "null", FLINCH_BAD_FILE, "JOINTS_0"},
        {ATTRIBUTE "WEIGHTS_1", "2", FLINCH_BAD_FILE, "JOINTS_1"},
        {ATTRIBUTE "JOINTS_2", "1", FLINCH_BAD_FILE, "JOINTS_1"},
        {"buffers/0/uri", "'limb.bin%00.txt'", FLINCH_BAD_FILE, "zero byte"},
        {"extensionsRequired", "['EXT_mesh_gpu_instancing']", FLINCH_UNSUPPORTED, "EXT_mesh_gpu_instancing"},
        {"nodes/2/children", "[0]", FLINCH_BAD_FILE, "cycle"},
        {"nodes/3/children", "[2]", FLINCH_BAD_FILE, "two parents"},
        {"nodes/2/children", "[4]", FLINCH_BAD_FILE, "nodes[4]"},
        {"nodes/2/children", "[-1]", FLINCH_BAD_FILE, "nodes[-1]"},
        {"nodes/2/scale", "[1,1e300,1]", FLINCH_BAD_FILE, "scale"},
        {"nodes/2/rotation", "[0,0,1]", FLINCH_BAD_FILE, "rotation"},
        {"nodes/3/skin", "'first'", FLINCH_BAD_FILE, "skins"},
        {"skins/0/joints", "[1]", FLINCH_BAD_FILE, "joint 1"},
        {"skins/0/joints", "[0,1,2]", FLINCH_BAD_FILE, "inverse bind"},
        {ATTRIBUTE "WEIGHTS_0", "null", FLINCH_BAD_FILE, "WEIGHTS_0"},
        {ATTRIBUTE "JOINTS_0", "2", FLINCH_BAD_FILE, "unsigned"},
        {"accessors/0/count", "5", FLINCH_BAD_FILE, "accessors[0]"},
        {"accessors/0/byteOffset", "4", FLINCH_BAD_FILE, "accessors[0]"},
        {"accessors/0/count", "1.5", FLINCH_BAD_FILE, "count"},
        {"accessors/2/count", "3", FLINCH_BAD_FILE, "accessors[2]"},
        {"accessors/3/bufferView", "4", FLINCH_BAD_FILE, "vertex"},
        {"accessors/0/sparse",
         "{'count':2,'indices':{'bufferView':5,'componentType':5125},'values':{'bufferView':0}}",
         FLINCH_BAD_FILE, "sparse index"},
        {"bufferViews/0/byteStride", "4", FLINCH_BAD_FILE, "bufferViews[0]"},
        {"bufferViews/6/byteLength", "9999", FLINCH_BAD_FILE, "bufferViews[6]"},
        {"bufferViews/0/extensions",
         "{'EXT_meshopt_compression':{'buffer':0,'byteLength':40,'count':4,'byteStride':3,'mode':'ATTRIBUTES'"
         "}}",
         FLINCH_BAD_FILE, "meshopt"},
        {"buffers/0/byteLength", "9999", FLINCH_BAD_FILE, "cut short"},
        {"buffers/0/uri", "'unknown:limb.bin'", FLINCH_UNSUPPORTED, "local path"},
        {"buffers/0/uri", "'data:;base64,**'", FLINCH_BAD_FILE, "base64"},
        {"buffers/0/uri", "'limb.bin'", FLINCH_CANNOT_READ, "no folder"},
        {"animations/0/channels/0/sampler", "1", FLINCH_BAD_FILE, "sampler"},
        {"animations/0/samplers/0/interpolation", "'CUBICSPLINE'", FLINCH_BAD_FILE, "accessors[6]"},
        {"accessors/0", "{'componentType':5126,'type':'VEC3','count':2000000000}", FLINCH_OVER_LIMIT,
         "vertices"},
        {"accessors/0", "{'componentType':5126,'type':'VEC3','count':16000000}", FLINCH_OVER_LIMIT,
         "unpacks"},
        {"accessors/5", "{'componentType':5126,'type':'SCALAR','count':2000000000}", FLINCH_OVER_LIMIT,
         "unpacks"},
    };
    for (int32_t i = 0; i < COUNT_OF(faults); i++) {
        sample file = sample_limb();
        sample_set(&file, faults[i].path, "%s", faults[i].value);
        check_sample_refused(&file, faults[i].status, faults[i].word);
    }
    sample file = sample_limb();
    ((float *)file.data)[4] = NAN;
    check_sample_refused(&file, FLINCH_BAD_FILE, "NaN");
}

TEST(a_plain_copy_is_read_in_place_of_draco) {
    for (int plain_copy = 0; plain_copy < 2; plain_copy++) {
        sample file = sample_limb();
        sample_set(&file, PRIMITIVE "/extensions", "{'KHR_draco_mesh_compression':{'bufferView':0}}");
        if (plain_copy) {
            flinch_model *model = sample_load(&file);
            check_limb(model, 0);
            flinch_model_destroy(model);
        } else {
            sample_set(&file, "accessors/0/bufferView", "null");
#ifdef FLINCH_HAS_DRACO
            check_sample_refused(&file, FLINCH_BAD_FILE, "Draco");
#else
            check_sample_refused(&file, FLINCH_UNSUPPORTED, "Draco");
#endif
        }
    }
}

static void repeat_last(sample *file, const char *list, int32_t times) {
    json_t *items = json_object_get(file->root, list);
    for (int32_t i = 0; i < times; i++)
        json_array_append(items, json_array_get(items, json_array_size(items) - 1));
}

TEST(shared_data_cannot_multiply_without_limit) {
    sample file = sample_limb();
    sample_set(&file, "accessors/0", "{'componentType':5126,'type':'VEC3','count':30000}");
    sample_set(&file, PRIMITIVE "/attributes", "{'POSITION':0}");
    sample_set(&file, "scenes", "null");
    repeat_last(&file, "nodes", 500);
    check_sample_refused(&file, FLINCH_OVER_LIMIT, "unpacks");
}

TEST(too_many_joints_or_nodes_are_refused) {
    for (int i = 0; i < 2; i++) {
        sample file = sample_limb();
        sample_set(&file, "nodes/3", "{}");
        sample_set(&file, "skins", "null");
        repeat_last(&file, "nodes", i ? FLINCH_MAX_FILE_NODES : FLINCH_MAX_JOINTS);
        check_sample_refused(&file, FLINCH_OVER_LIMIT, i ? "nodes" : "joints");
    }
}

TEST(too_many_clips_are_refused) {
    sample file = sample_limb();
    repeat_last(&file, "animations", FLINCH_MAX_MODEL_CLIPS);
    check_sample_refused(&file, FLINCH_OVER_LIMIT, "clips");
}

TEST(too_many_weights_or_morphs_and_too_long_a_clip_are_refused) {
    sample file = sample_limb();
    for (int set = 1; set <= FLINCH_MAX_FILE_WEIGHTS / 4; set++) {
        char joints[64];
        (void)snprintf(joints, sizeof joints, ATTRIBUTE "JOINTS_%d", set);
        sample_set(&file, joints, "1");
    }
    check_sample_refused(&file, FLINCH_OVER_LIMIT, "weights");

    file = sample_limb();
    sample_set(&file, PRIMITIVE "/targets", "[{},{}]");
    sample_set(&file, "scenes", "null");
    repeat_last(&file, "nodes", FLINCH_MAX_FILE_MORPHS / 2);
    check_sample_refused(&file, FLINCH_OVER_LIMIT, "morph targets");

    file = sample_limb();
    sample_set(&file, "animations/0/samplers/0/input", "%d",
               sample_accessor(&file, FLOAT, "SCALAR", 2, (float[]){0, FLINCH_MAX_CLIP_SECONDS + 1}));
    check_sample_refused(&file, FLINCH_OVER_LIMIT, "week");
}

TEST(a_glb_cut_anywhere_says_so) {
    sample file = sample_limb();
    flinch_load_def def = flinch_default_load_def(NULL);
    def.file = sample_glb(&file);
    while (--def.file.size >= 4)
        check_refused(&def, FLINCH_BAD_FILE, "cut short");
    free((void *)def.file.bytes);
}

TEST(a_mistyped_file_is_called_what_it_is) {
    static const char *const files[][2] = {
        {"", "empty"},
        {"version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "LFS"},
        {"\n<!DOCTYPE html>", "web page"},
        {"PK\x03\x04", "ZIP"},
        {"BLENDER-v300", ".blend"},
        {"v 0 0 0\n", "not glTF"},
        {"{\"asset\": {", "cut short"},
        {"{\n\n\"asset\" 1}", "line 3"}};
    flinch_load_def def = flinch_default_load_def("model.glb");
    check_refused(&def, FLINCH_CANNOT_READ, "No such file");
    for (int32_t i = 0; i < COUNT_OF(files); i++) {
        write_file("model.glb", files[i][0], strlen(files[i][0]));
        check_refused(&def, FLINCH_BAD_FILE, files[i][1]);
    }
    write_file("model.glb", "Kaydara FBX Binary  ", 20);
#ifdef FLINCH_HAS_FBX
    check_refused(&def, FLINCH_BAD_FILE, "FBX");
#else
    check_refused(&def, FLINCH_UNSUPPORTED, "built without Assimp");
#endif
    char deep[8000] = "{\"a\":";
    memset(deep + 5, '[', sizeof deep - 5);
    write_file("model.glb", deep, sizeof deep);
    check_refused(&def, FLINCH_OVER_LIMIT, "nests");
    assert_int_equal(truncate("model.glb", FLINCH_MAX_LOAD_BYTES + 1L), 0);
    check_refused(&def, FLINCH_OVER_LIMIT, "MiB");
    assert_int_equal(mkfifo("pipe.glb", 0600), 0);
    def.file.path = "pipe.glb";
    check_refused(&def, FLINCH_CANNOT_READ, "pipe");
}

/* With a byte-order mark and CRLF, as an editor on Windows saves it. */
static void write_gltf(const char *path, const char *uri) {
    sample file = sample_limb();
    sample_set(&file, "buffers/0/uri", "'%s'", uri);
    char text[8192], *json = json_dumps(file.root, 0);
    write_file(path, text, (size_t)snprintf(text, sizeof text, "\xef\xbb\xbf\r\n%s\r\n", json));
    free(json);
    json_decref(file.root);
}

static void check_loads(const flinch_load_def *def) {
    flinch_model *model = NULL;
    flinch_error error = {0};
    check(flinch_model_load(def, &model, &error) == FLINCH_OK, "%s", error.message);
    check_limb(model, 0);
    flinch_model_destroy(model);
}

static flinch_status try_text(const char *nodes, const char *more, flinch_model **model) {
    char text[1024];
    flinch_load_def def = flinch_default_load_def(NULL);
    def.file.bytes = text;
    def.file.size =
        (size_t)snprintf(text, sizeof text, "{\"nodes\":%s,%s\"asset\":{\"version\":\"2.0\"}}", nodes, more);
    return flinch_model_load(&def, model, NULL);
}

TEST(json_is_read_in_all_its_spellings) {
    char more[512] = "";
    for (int i = 0; i < 30; i++)
        (void)snprintf(more + strlen(more), 16, "\"%c%d\":{},", 'z' - i % 26, i);
    flinch_model *model = NULL;
    check_ok(
        try_text(" [ {\t\"n\\u0061me\" : \"\\\"\\ud83e\\uddb4\\\\,[\",\"translation\":[-1.5E+1, 25e-1,\r\n"
                 "10000000000000000000000e-22],\"children\":[1.0],\"extras\":[[],true,null]},{}]",
                 more, &model));
    check_at(joint_at(model, FLINCH_NONE, 0, "\"🦴\\,["), -15, 2.5f, 1);
    flinch_model_destroy(model);
    for (int sorted = 0; sorted < 2; sorted++) { /* of repeated keys, the last counts */
        char last[600];
        (void)snprintf(last, sizeof last, "%s\"nodes\":[{\"name\":\"b\"}],", sorted ? more : "");
        check_ok(try_text("[{\"name\":\"a\"}]", last, &model));
        assert_int_equal(flinch_skeleton_find(model->skeleton, "b"), 0);
        flinch_model_destroy(model);
    }
    const char *broken[] = {"[{},]",
                            "[{} {}]",
                            "[{\"a\":}]",
                            "[{\"a\":1,}]",
                            "[{}}",
                            "[{\"name\":\"\xff\"}]",
                            "[{\"name\":\"\\x\"}]",
                            "[{\"mesh\":1x}]",
                            "[{}]}"};
    for (int32_t i = 0; i < COUNT_OF(broken); i++)
        check_status(try_text(broken[i], "", &model), FLINCH_BAD_FILE);
}

TEST(a_data_uri_is_decoded) {
    sample file = sample_limb();
    char uri[1024] = "data:application/octet-stream;base64,";
    char *digit = uri + strlen(uri);
    for (size_t bit = 0; bit < 8 * file.size; bit += 6) {
        unsigned pair = (unsigned)file.data[bit / 8] << 8 | file.data[bit / 8 + 1];
        *digit++ =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"[pair >> (10 - bit % 8) & 63];
    }
    json_decref(file.root);
    write_gltf("inline.gltf", uri);
    flinch_load_def def = flinch_default_load_def("inline.gltf");
    check_loads(&def);
    memcpy(digit, "%3D", 4);
    write_gltf("inline.gltf", uri);
    check_loads(&def);
}

TEST(uris_stay_in_the_files_folder_unless_a_wider_one_is_given) {
    sample file = sample_limb();
    assert_int_equal(mkdir("mod", 0700) | mkdir("mod/data", 0700) | mkdir("mod2", 0700), 0);
    write_file("mod/data/팔 1.bin", file.data, file.size);
    write_file("mod2/other.bin", file.data, file.size);
    assert_int_equal(symlink("../mod2/other.bin", "mod/link.bin"), 0);
    json_decref(file.root);

    char absolute[256];
    (void)snprintf(absolute, sizeof absolute, "%s/mod2/other.bin", (const char *)*state);
    assert_int_equal(symlink("../mod2", "mod/linked"), 0);
    const char *uris[] = {"data/%ED%8C%94%201.bin",
                          "data\\\\팔 1.bin",
                          " ../mod/data/팔 1.\\tbin\\n",
                          "../mod2/other.bin",
                          "%2e%2e/mod2/other.bin",
                          "..%2Fmod2%5Cother.bin",
                          "data\\\\..\\\\..\\\\mod2\\\\other.bin",
                          "link.bin",
                          "linked/other.bin",
                          absolute};
    flinch_load_def def = flinch_default_load_def("mod/limb.gltf");
    for (int32_t i = 0; i < COUNT_OF(uris); i++) {
        write_gltf(def.file.path, uris[i]);
        const char *wide[] = {".", "/"}, *narrow[] = {NULL, "mod"};
        for (int k = 0; k < 2; k++) {
            def.folder = wide[k];
            check_loads(&def);
            def.folder = narrow[k];
            if (i < 3)
                check_loads(&def);
            else
                check_refused(&def, FLINCH_BAD_FILE, "flinch_load_def.folder");
        }
    }
    write_gltf(def.file.path, "gone.bin");
    check_refused(&def, FLINCH_CANNOT_READ, "gone.bin");
}

TEST(pictures_and_files_of_clips_stay_in_their_folders_too) {
    assert_int_equal(mkdir("inner", 0700), 0);
    write_file("private.png", sample_picture, sizeof sample_picture);
    sample file = sample_named("textured");
    write_file("private.bin", file.data, file.size);
    sample_set(&file, "images/0/uri", "'../private.png'");
    flinch_load_def def = flinch_default_load_def(NULL);
    def.file = sample_glb(&file);
    def.file.path = "inner/limb.glb";
    check_refused(&def, FLINCH_BAD_FILE, "private.png");

    write_gltf("inner/clips.gltf", "../private.bin");
    free((void *)def.file.bytes);
    file = sample_limb();
    def.file = sample_glb(&file);
    def.file.path = "clips.gltf"; /* its own folder has the buffer */
    def.clip_files = &(flinch_file){.path = "inner/clips.gltf"};
    def.clip_file_count = 1;
    check_refused(&def, FLINCH_BAD_FILE, "outside the folder \"inner\"");
    def.folder = ".";
    check_loads(&def);
    free((void *)def.file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_in_a_document_is_named),
        cmocka_unit_test(a_plain_copy_is_read_in_place_of_draco),
        cmocka_unit_test(shared_data_cannot_multiply_without_limit),
        cmocka_unit_test(too_many_joints_or_nodes_are_refused),
        cmocka_unit_test(too_many_clips_are_refused),
        cmocka_unit_test(too_many_weights_or_morphs_and_too_long_a_clip_are_refused),
        cmocka_unit_test(a_glb_cut_anywhere_says_so),
        cmocka_unit_test(a_mistyped_file_is_called_what_it_is),
        cmocka_unit_test(json_is_read_in_all_its_spellings),
        cmocka_unit_test(a_data_uri_is_decoded),
        cmocka_unit_test(uris_stay_in_the_files_folder_unless_a_wider_one_is_given),
        cmocka_unit_test(pictures_and_files_of_clips_stay_in_their_folders_too),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
