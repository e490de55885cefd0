#include "base/memory.h"
#include "io/sample.h"

#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The limb of sample.h, with one name in Latin-1. */
static const char limb[] =
    "; FBX 7.4.0 project file\n"
    "FBXHeaderExtension: {\n FBXVersion: 7400\n}\n"
    "GlobalSettings: {\n Properties70: {\n%s\n P: \"UnitScaleFactor\",\"double\",\"\",\"\",%g\n }\n}\n"
    "Objects: {\n"
    " Model: 1,\"Model::upper\",\"LimbNode\" {\n Version: 232\n Properties70: {\n"
    "  P: \"Lcl Translation\",\"Lcl Translation\",\"\",\"A\",0,%g,%g\n }\n }\n"
    " Model: 2,\"Model::l\xf6wer\",\"LimbNode\" {\n Version: 232\n Properties70: {\n"
    "  P: \"Lcl Translation\",\"Lcl Translation\",\"\",\"A\",0,%g,%g\n }\n }\n"
    " Model: 3,\"Model::Body\",\"Mesh\" {\n Version: 232\n }\n"
    " Geometry: 4,\"Geometry::\",\"Mesh\" {\n"
    "  Vertices: *12 {\n a: 0,%g,%g,%g,%g,%g,0,%g,%g,%g,%g,%g\n }\n"
    "  PolygonVertexIndex: *6 {\n a: 0,1,-3,1,3,-3\n }\n }\n"
    " Deformer: 5,\"Deformer::\",\"Skin\" {\n }\n"
    " Deformer: 6,\"SubDeformer::\",\"Cluster\" {\n Indexes: *2 {\n a: 0,1\n }\n Weights: *2 {\n a: 1,1\n }\n"
    "  Transform: *16 {\n a: 1,0,0,0,0,1,0,0,0,0,1,0,0,%g,%g,1\n }\n"
    "  TransformLink: *16 {\n a: 1,0,0,0,0,1,0,0,0,0,1,0,0,%g,%g,1\n }\n }\n"
    " Deformer: 7,\"SubDeformer::\",\"Cluster\" {\n Indexes: *2 {\n a: 2,3\n }\n Weights: *2 {\n a: 1,1\n }\n"
    "  Transform: *16 {\n a: 1,0,0,0,0,1,0,0,0,0,1,0,0,%g,%g,1\n }\n"
    "  TransformLink: *16 {\n a: 1,0,0,0,0,1,0,0,0,0,1,0,0,%g,%g,1\n }\n }\n"
    " AnimationStack: 8,\"AnimStack::bend\",\"\" {\n }\n"
    " AnimationLayer: 9,\"AnimLayer::\",\"\" {\n }\n"
    " AnimationCurveNode: 10,\"AnimCurveNode::R\",\"\" {\n }\n"
    " AnimationCurve: 11,\"AnimCurve::\",\"\" {\n KeyTime: *2 {\n a: 0,46186158000\n }\n"
    "  KeyValueFloat: *2 {\n a: 0,%d\n }\n }\n"
    "%s}\n"
    "Connections: {\n%s C: \"OO\",1,0\n C: \"OO\",2,1\n C: \"OO\",3,0\n C: \"OO\",4,3\n C: \"OO\",5,4\n"
    " C: \"OO\",6,5\n C: \"OO\",7,5\n C: \"OO\",1,6\n C: \"OO\",2,7\n C: \"OO\",9,8\n C: \"OO\",10,9\n"
    " C: \"OP\",10,2,\"Lcl Rotation\"\n C: \"OP\",11,10,\"d|%c\"\n}\n";

#define LIMB_ROOM 8192

static flinch_load_def save_limb(char *text, bool z_up, double units_a_meter, const char *objects,
                                 const char *connections) {
    const char *axes = z_up ? "P: \"UpAxis\",\"int\",\"\",\"\",2\nP: \"FrontAxis\",\"int\",\"\",\"\",1\n"
                              "P: \"FrontAxisSign\",\"int\",\"\",\"\",-1"
                            : "";
    double x = units_a_meter, y = z_up ? 0 : x, z = z_up ? x : 0;
    int size = snprintf(text, LIMB_ROOM, limb, axes, 100 / x, y, z, y, z, y, z, x, y, z, 3 * y, 3 * z, x,
                        3 * y, 3 * z, -y, -z, y, z, -2 * y, -2 * z, 2 * y, 2 * z, z_up ? -90 : 90, objects,
                        connections, z_up ? 'Y' : 'Z');
    flinch_load_def def = flinch_default_load_def(NULL);
    def.file = (flinch_file){.bytes = text, .size = (size_t)size};
    return def;
}

static void check_saved_as(bool z_up, double units_a_meter) {
    char text[LIMB_ROOM];
    flinch_load_def def = save_limb(text, z_up, units_a_meter, "", "");
    flinch_model *model = NULL;
    for (int64_t fail_at = 1; !model; fail_at++) {
        counting_allocator counts = {.fail_at = fail_at};
        def.allocator = counting(&counts);
        flinch_error error = {0};
        flinch_status status = flinch_model_load(&def, &model, &error);
        check(status == (counts.calls >= fail_at ? FLINCH_OUT_OF_MEMORY : FLINCH_OK), "%s", error.message);
        if (model) {
            check_limb(model, 0);
            check_at(joint_at(model, 0, 0, "löwer"), 0, 2, 0);
            check_near(flinch_clip_duration(model->clips[0]), 1, 1e-5);
        }
        flinch_model_destroy(model);
        assert_int_equal(counts.live, 0);
    }
}

TEST(centimetres_become_metres) {
    check_saved_as(false, 100);
    check_saved_as(false, 1);
}

TEST(z_up_becomes_y_up) {
    check_saved_as(true, 100);
    check_saved_as(true, 39.37);
}

static void check_refused(const flinch_load_def *def, flinch_status status, const char *word) {
    flinch_model *model = NULL;
    flinch_error error = {0};
    flinch_status got = flinch_model_load(def, &model, &error);
    check_mentions(error.message, word);
    check_status(got, status);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

TEST(a_file_that_wrecks_assimp_is_refused_and_leaves_no_process) {
    char text[LIMB_ROOM];
    /* A joint that is its own grandparent: Assimp recurses until its stack is gone. */
    flinch_load_def def = save_limb(text, false, 100, "", " C: \"OO\",1,2\n");
    check_refused(&def, FLINCH_BAD_FILE, "crashed its importer");

    /* Each node is the child of the one before it twice over, which makes 2^40 of them. */
    char objects[3000] = "", connections[2000] = "";
    for (int i = 100; i < 140; i++) {
        (void)snprintf(objects + strlen(objects), 70, "Model: %d,\"Model::n\",\"Null\" {\nVersion: 232\n}\n",
                       i);
        for (int twice = 0; twice < 2; twice++)
            (void)snprintf(connections + strlen(connections), 20, "C: \"OO\",%d,%d\n", i,
                           i > 100 ? i - 1 : 0);
    }
    def = save_limb(text, false, 100, objects, connections);
    check_refused(&def, FLINCH_OVER_LIMIT, "its import");
}

static void check_repeats_refused(const char *line, int32_t times, const char *word) {
    FILE *file = fopen("many.fbx", "w");
    assert_non_null(file);
    (void)fputs("; FBX 7.4.0 project file\nObjects: {\n", file);
    for (int32_t i = 0; i < times; i++)
        (void)fputs(line, file);
    assert_int_equal(fclose(file), 0);
    flinch_load_def def = flinch_default_load_def("many.fbx");
    check_refused(&def, FLINCH_OVER_LIMIT, word);
}

/* One record with one packed array of doubles, of which only the length is there. */
static flinch_load_def binary_array(uint8_t data[100], const char name[8], uint32_t length) {
    memset(data, 0, 100);
    memcpy(data, "Kaydara FBX Binary  \0\x1a", 23);
    memcpy(data + 23, (uint32_t[]){7400, 61, 1, 13}, 16);
    data[39] = 8;
    memcpy(data + 40, name, 8);
    data[48] = 'd';
    memcpy(data + 49, (uint32_t[]){length, 1, 0}, 12);
    flinch_load_def def = flinch_default_load_def(NULL);
    def.file = (flinch_file){.bytes = data, .size = 100};
    return def;
}

/* None of these files is whole, so Assimp would call each one damaged. */
TEST(limits_are_checked_before_the_import) {
    check_repeats_refused("A: {\n", 300, "nesting");
    check_repeats_refused("Model: 1,\"\",\"Null\"\n", FLINCH_MAX_FILE_NODES + 1, "nodes");
    check_repeats_refused("Model: 1,\"\",\"LimbNode\"\n", FLINCH_MAX_JOINTS + 1, "joints");
    check_repeats_refused("AnimationStack: 1\n", FLINCH_MAX_MODEL_CLIPS + 1, "clips");
    check_repeats_refused("Vertices: *60000000 {\n}\n", 1, "vertices");
    check_repeats_refused("PolygonVertexIndex: *120000000 {\n}\n", 1, "triangles");
    check_repeats_refused("KeyTime: *70000000 {\n}\n", 1, "keys");
    uint8_t data[100];
    flinch_load_def def = binary_array(data, "Vertices", 60000000);
    check_refused(&def, FLINCH_OVER_LIMIT, "vertices");
    def = binary_array(data, "Anything", 60000000);
    check_refused(&def, FLINCH_OVER_LIMIT, "unpacks");
}

TEST(a_file_cut_anywhere_says_so) {
    uint8_t data[100];
    flinch_load_def def = binary_array(data, "Vertices", 3);
    for (def.file.size = 28; def.file.size < 61; def.file.size++)
        check_refused(&def, FLINCH_BAD_FILE, "cut short");
    data[22] = 1;
    check_refused(&def, FLINCH_UNSUPPORTED, "big-endian");
    char text[LIMB_ROOM];
    def = save_limb(text, false, 100, "", "");
    def.file.size -= 30;
    check_refused(&def, FLINCH_BAD_FILE, "cut short");
}

static void *load_on_thread(void *def) {
    flinch_model *model = NULL;
    (void)flinch_model_load(def, &model, NULL);
    return model;
}

TEST(threads_load_at_once_in_a_game_that_ignores_its_children) {
    char text[2][LIMB_ROOM];
    flinch_load_def defs[] = {save_limb(text[0], false, 100, "", ""),
                              save_limb(text[1], false, 100, "", " C: \"OO\",1,2\n")};
    (void)signal(SIGCHLD, SIG_IGN);
    pthread_t threads[4];
    void *models[4];
    for (int i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, load_on_thread, &defs[i % 2]), 0);
    for (int i = 0; i < 4; i++)
        assert_int_equal(pthread_join(threads[i], &models[i]), 0);
    (void)signal(SIGCHLD, SIG_DFL);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(models[i] == NULL, i % 2);
        if (models[i])
            check_limb(models[i], 0);
        flinch_model_destroy(models[i]);
    }
}

/* How many images the limb gets when it names this texture from the folder "mod"; -1 if it is refused. */
static int32_t count_images(const char *texture, const char *folder) {
    char text[LIMB_ROOM], objects[1024];
    (void)snprintf(objects, sizeof objects,
                   "Material: 20,\"Material::m\",\"\" {\nShadingModel: \"phong\"\n}\n"
                   "Texture: 21,\"Texture::t\",\"\" {\nRelativeFilename: \"%s\"\n}\n"
                   "Geometry: 22,\"Geometry::\",\"Mesh\" {\nVertices: *9 {\na: 0,0,0,1,0,0,0,1,0\n}\n"
                   "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\n"
                   "LayerElementMaterial: 0 {\nMappingInformationType: \"AllSame\"\n"
                   "ReferenceInformationType: \"IndexToDirect\"\nMaterials: *1 {\na: 0\n}\n}\n"
                   "Layer: 0 {\nLayerElement: {\nType: \"LayerElementMaterial\"\nTypedIndex: 0\n}\n}\n}\n",
                   texture);
    flinch_load_def def = save_limb(text, false, 100, objects,
                                    "C: \"OO\",22,3\nC: \"OO\",20,3\nC: \"OP\",21,20,\"DiffuseColor\"\n");
    def.file.path = "mod/limb.fbx";
    def.folder = folder;
    flinch_model *model = NULL;
    int32_t count = flinch_model_load(&def, &model, NULL) == FLINCH_OK ? model->image_count : -1;
    flinch_model_destroy(model);
    return count;
}

TEST(a_texture_is_read_only_inside_the_folder) {
    assert_int_equal(mkdir("mod", 0700), 0);
    write_file("mod/skin.png", sample_picture, sizeof sample_picture);
    write_file("private.png", sample_picture, sizeof sample_picture);
    assert_int_equal(symlink("../private.png", "mod/link.png"), 0);
    char absolute[256];
    (void)snprintf(absolute, sizeof absolute, "\\%s/private.png", (const char *)*state + 1);
    assert_int_equal(count_images("C:\\Art\\skin.png", NULL), 1);
    const char *outside[] = {"..\\private.png", absolute, "link.png"};
    for (int32_t i = 0; i < COUNT_OF(outside); i++) {
        assert_int_equal(count_images(outside[i], NULL), i < 2 ? 0 : -1);
        assert_int_equal(count_images(outside[i], "."), 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(centimetres_become_metres),
        cmocka_unit_test(z_up_becomes_y_up),
        cmocka_unit_test(a_file_that_wrecks_assimp_is_refused_and_leaves_no_process),
        cmocka_unit_test(limits_are_checked_before_the_import),
        cmocka_unit_test(a_file_cut_anywhere_says_so),
        cmocka_unit_test(threads_load_at_once_in_a_game_that_ignores_its_children),
        cmocka_unit_test(a_texture_is_read_only_inside_the_folder),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
