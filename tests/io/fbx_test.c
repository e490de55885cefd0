#include "io/sample.h"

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
    "}\n"
    "Connections: {\n C: \"OO\",1,0\n C: \"OO\",2,1\n C: \"OO\",3,0\n C: \"OO\",4,3\n C: \"OO\",5,4\n"
    " C: \"OO\",6,5\n C: \"OO\",7,5\n C: \"OO\",1,6\n C: \"OO\",2,7\n C: \"OO\",9,8\n C: \"OO\",10,9\n"
    " C: \"OP\",10,2,\"Lcl Rotation\"\n C: \"OP\",11,10,\"d|%c\"\n}\n";

static void check_saved_as(bool z_up, double units_a_meter) {
    const char *axes = z_up ? "P: \"UpAxis\",\"int\",\"\",\"\",2\nP: \"FrontAxis\",\"int\",\"\",\"\",1\n"
                              "P: \"FrontAxisSign\",\"int\",\"\",\"\",-1"
                            : "";
    double x = units_a_meter, y = z_up ? 0 : x, z = z_up ? x : 0;
    char text[4096];
    int size =
        snprintf(text, sizeof text, limb, axes, 100 / x, y, z, y, z, y, z, x, y, z, 3 * y, 3 * z, x, 3 * y,
                 3 * z, -y, -z, y, z, -2 * y, -2 * z, 2 * y, 2 * z, z_up ? -90 : 90, z_up ? 'Y' : 'Z');
    flinch_load_def def = flinch_default_load_def(NULL);
    def.file = (flinch_file){.bytes = text, .size = (size_t)size};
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(centimetres_become_metres),
        cmocka_unit_test(z_up_becomes_y_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
