/* What FBX can say beyond plain transforms and straight keys. */
#include "io/sample.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are pieces of one string
#define SECOND "46186158000"
#define P(name, values) " P: \"" name "\",\"\",\"\",\"A\"," values "\n"
#define OBJECT(kind, id, name, subtype, properties, inside)                                                  \
    kind ": " #id ",\"" kind "::" name "\",\"" subtype "\" {\n Version: 232\n Properties70: {\n" properties  \
         "}\n" inside "}\n"
#define MODEL(id, name, properties) OBJECT("Model", id, name, "LimbNode", properties, "")
#define ARRAY(name, count, values) name ": *" #count " {\n a: " values "\n}\n"
#define LINK(child, parent) "C: \"OO\"," #child "," #parent "\n"
#define DRIVE(child, parent, property) "C: \"OP\"," #child "," #parent ",\"" property "\"\n"
#define LAYER(id, properties) OBJECT("AnimationLayer", id, "", "", properties, "")
/* Take 50, with layer 51. */
#define TAKE(properties) OBJECT("AnimationStack", 50, "move", "", properties, "") LAYER(51, "")
#define CHANNELS(id) OBJECT("AnimationCurveNode", id, "", "", "", "")
/* Over one second. */
#define CURVE(id, values, inside)                                                                            \
    OBJECT("AnimationCurve", id, "", "", "",                                                                 \
           ARRAY("KeyTime", 2, "0," SECOND) ARRAY("KeyValueFloat", 2, values) inside)
#define ATTRIBUTES(flags, data)                                                                              \
    ARRAY("KeyAttrFlags", 1, flags) ARRAY("KeyAttrDataFloat", 4, data) ARRAY("KeyAttrRefCount", 1, "2")
/* Curve 61 drives one axis of a property, through channels 60. */
#define PLAY(object, property, axis)                                                                         \
    LINK(51, 50) LINK(60, 51) DRIVE(60, object, property) DRIVE(61, 60, "d|" axis)
/* Geometry 4, on model 3. */
#define TRIANGLE(properties, inside)                                                                         \
    OBJECT("Model", 3, "Body", "Mesh", properties, "")                                                       \
    OBJECT("Geometry", 4, "", "Mesh", "",                                                                    \
           ARRAY("Vertices", 9, "0,0,0,1,0,0,0,1,0") ARRAY("PolygonVertexIndex", 3, "0,1,-3") inside)

static flinch_status try_scene(const char *objects, const char *connections, flinch_model **model,
                               flinch_error *error) {
    char text[8192];
    int size = snprintf(
        text, sizeof text,
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\n FBXVersion: 7400\n}\n"
        "GlobalSettings: {\n Properties70: {\n P: \"UnitScaleFactor\",\"double\",\"\",\"\",100\n}\n}\n"
        "Objects: {\n%s}\nConnections: {\n%s}\n",
        objects, connections);
    flinch_load_def def = flinch_default_load_def(NULL);
    def.file = (flinch_file){.bytes = text, .size = (size_t)size};
    return flinch_model_load(&def, model, error);
}

static flinch_model *model;

static int unload(void **state) {
    (void)state;
    flinch_model_destroy(model);
    model = NULL;
    return 0;
}

static void load(const char *objects, const char *connections) {
    unload(NULL);
    flinch_error error = {0};
    check(try_scene(objects, connections, &model, &error) == FLINCH_OK, "%s", error.message);
}

#define STRETCHED(scale, inheritance)                                                                        \
    MODEL(1, "upper", P("Lcl Scaling", scale))                                                               \
    MODEL(2, "lower",                                                                                        \
          P("InheritType", inheritance) P("Lcl Translation", "1,0,0") P("Lcl Rotation", "0,0,90"))           \
    MODEL(3, "tip", P("Lcl Translation", "1,0,0"))
#define CHAIN LINK(1, 0) LINK(2, 1) LINK(3, 2)

TEST(scale_is_inherited_as_each_joint_says) {
    static const struct {
        const char *objects;
        float x, y;
    } cases[] = {{STRETCHED("3,2,1", "0"), 3, 3},
                 {STRETCHED("3,2,1", "1"), 3, 2},
                 {STRETCHED("3,2,1", "2"), 3, 1},
                 {STRETCHED("2,2,2", "2"), 2, 1}};
    for (int i = 0; i < 4; i++) {
        load(cases[i].objects, CHAIN);
        check_at(joint_at(model, FLINCH_NONE, 0, "tip"), cases[i].x, cases[i].y, 0);
    }
    assert_int_equal(flinch_skeleton_find(model->skeleton, "lower_unscaled"), FLINCH_NONE);
    load(STRETCHED("1,1,1", "2") TAKE("") CHANNELS(60) CURVE(61, "1,5", ""),
         CHAIN PLAY(1, "Lcl Scaling", "Y"));
    check_at(joint_at(model, 0, 0.5f, "tip"), 1, 1, 0);
}

TEST(a_joint_undoes_its_parents_own_scale_and_no_more) {
    load(MODEL(4, "top", P("Lcl Scaling", "2,1,1"))
             MODEL(1, "upper", P("Lcl Rotation", "0,0,90") P("Lcl Scaling", "3,3,3")) MODEL(
                 2, "lower", P("InheritType", "2") P("Lcl Translation", "1,0,0") P("Lcl Rotation", "0,0,-90"))
                 MODEL(3, "tip", P("Lcl Translation", "0,1,0")),
         LINK(4, 0) LINK(1, 4) LINK(2, 1) LINK(3, 2));
    check_at(joint_at(model, FLINCH_NONE, 0, "tip"), 0, 4, 0);
    load(MODEL(4, "top", P("Lcl Scaling", "2,1,1")) MODEL(1, "upper", "")
             MODEL(2, "lower", P("InheritType", "2") P("Lcl Rotation", "0,0,90"))
                 MODEL(3, "tip", P("Lcl Translation", "1,0,0")),
         LINK(4, 0) LINK(1, 4) LINK(2, 1) LINK(3, 2));
    check_at(joint_at(model, FLINCH_NONE, 0, "tip"), 0, 1, 0);
}

TEST(a_part_that_rests_at_next_to_no_size_is_whole_when_a_clip_shows_it) {
    load(TRIANGLE(P("Lcl Translation", "5,0,0") P("Lcl Scaling", "1e-9,1,1"), "") TAKE("") CHANNELS(60)
             CURVE(61, "1,1", ""),
         LINK(3, 0) LINK(4, 3) PLAY(3, "Lcl Scaling", "X"));
    check_at(vertex_at(model, 0, 0.5f, 1), 6, 0, 0);
}

TEST(a_joint_turns_about_its_pivot) {
    load(MODEL(1, "door", P("RotationPivot", "1,0,0")) TAKE("") CHANNELS(60) CURVE(61, "0,180", ""),
         LINK(1, 0) PLAY(1, "Lcl Rotation", "Z"));
    check_at(joint_at(model, 0, 0.5f, "door"), 1, -1, 0);
    load(MODEL(1, "door", P("Lcl Rotation", "0,0,180")) TAKE("") CHANNELS(60) CURVE(61, "0,2", ""),
         LINK(1, 0) PLAY(1, "RotationPivot", "X"));
    check_at(joint_at(model, 0, 0.5f, "door"), 2, 0, 0);
}

#define SLIDE(take, curve) MODEL(1, "box", "") TAKE(take) CHANNELS(60) CURVE(61, "0,8", curve)
#define SLIDES LINK(1, 0) PLAY(1, "Lcl Translation", "X")
#define TO_THREE P("LocalStop", "138558474000")
#define BEYOND(kind) "Post-Extrapolation: {\n Type: " kind "\n Repetition: -1\n}\n"

TEST(a_curve_keeps_its_tangents_steps_and_cycles) {
    static const struct {
        const char *objects;
        float time, x;
    } cases[] = {{SLIDE("", ATTRIBUTES("4", "0,0,0,0")), 0.25f, 2},
                 {SLIDE("", ATTRIBUTES("2", "0,0,0,0")), 0.99f, 0},
                 {SLIDE("", ATTRIBUTES("258", "0,0,0,0")), 0.01f, 8},
                 {SLIDE("", ATTRIBUTES("1032", "0,0,0,0")), 0.25f, 1.25f},
                 {SLIDE("", ATTRIBUTES("1032", "1098907648,0,0,0")), 0.5f, 6}, /* a slope of 16 */
                 {SLIDE("", ATTRIBUTES("264", "0,0,0,0")), 0.25f, 2},
                 {SLIDE("", ATTRIBUTES("24840", "0,0,0,0")), 0.25f, 1.25f},
                 {SLIDE(TO_THREE, ""), 1.25f, 8},
                 {SLIDE(TO_THREE, BEYOND("R")), 1.25f, 2},
                 {SLIDE(TO_THREE, BEYOND("M")), 1.25f, 6},
                 {SLIDE(TO_THREE, BEYOND("A")), 2.25f, 18}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        load(cases[i].objects, SLIDES);
        check_near(joint_at(model, 0, cases[i].time, "box").x, cases[i].x, 0.01);
    }
    flinch_error error;
    check_status(
        try_scene(SLIDE("", ATTRIBUTES("268435720", "0,0,0,1000")), SLIDES, &(flinch_model *){0}, &error),
        FLINCH_UNSUPPORTED);
    check_mentions(error.message, "in take \"move\", \"box\" has MotionBuilder's velocity");
}

TEST(a_take_has_its_own_start_and_length) {
    load(SLIDE(P("LocalStart", "11546539500") P("LocalStop", "34639618500"), ""), SLIDES);
    check_near(flinch_clip_duration(model->clips[0]), 0.5, 1e-6);
    check_at(joint_at(model, 0, 0, "box"), 2, 0, 0);
    check_at(joint_at(model, 0, 0.5f, "box"), 6, 0, 0);
}

#define OVER(layer) SLIDE("", "") LAYER(52, P("Weight", "25") layer) CHANNELS(70) CURVE(71, "4,4", "")

TEST(layers_blend_as_the_file_says) {
    static const struct {
        const char *objects;
        float x;
    } cases[] = {{OVER(""), 9},
                 {OVER(P("BlendMode", "1")), 4},
                 {OVER(P("BlendMode", "2")), 7},
                 {OVER(P("Mute", "1")), 8}};
    for (int i = 0; i < 4; i++) {
        load(cases[i].objects,
             SLIDES LINK(52, 50) LINK(70, 52) DRIVE(70, 1, "Lcl Translation") DRIVE(71, 70, "d|X"));
        check_at(joint_at(model, 0, 1, "box"), cases[i].x, 0, 0);
    }
}

#define MOVED_MESH                                                                                           \
    TRIANGLE(                                                                                                \
        P("Lcl Translation", "5,0,0") P("GeometricTranslation", "0,0,2") P("GeometricScaling", "3,3,3"), "")
#define MATRIX(x) "1,0,0,0,0,1,0,0,0,0,1,0," x ",0,0,1"

TEST(a_geometric_transform_moves_the_mesh_and_not_what_hangs_from_it) {
    load(MOVED_MESH MODEL(1, "socket", ""), LINK(3, 0) LINK(4, 3) LINK(1, 3));
    check_at(vertex_at(model, FLINCH_NONE, 0, 1), 8, 0, 2);
    check_at(joint_at(model, FLINCH_NONE, 0, "socket"), 5, 0, 0);

    /* The bone has moved up since it was bound, and only the second vertex follows it. */
    load(MOVED_MESH MODEL(1, "bone", P("Lcl Translation", "1,7,0")) OBJECT("Deformer", 5, "", "Skin", "", "")
             OBJECT("Deformer", 6, "", "Cluster", "",
                    ARRAY("Indexes", 1, "1") ARRAY("Weights", 1, "1") ARRAY("Transform", 16, MATRIX("4"))
                        ARRAY("TransformLink", 16, MATRIX("1"))),
         LINK(3, 0) LINK(4, 3) LINK(1, 0) LINK(5, 4) LINK(6, 5) LINK(1, 6));
    check_at(vertex_at(model, FLINCH_NONE, 0, 1), 8, 7, 2);
    check_at(vertex_at(model, FLINCH_NONE, 0, 2), 5, 3, 2);
}

#define SHAPE(id, name, offset)                                                                              \
    OBJECT("Geometry", id, name, "Shape", "",                                                                \
           ARRAY("Indexes", 1, "2") ARRAY("Vertices", 3, offset) ARRAY("Normals", 3, "0,0,0"))

TEST(blend_shapes_are_morphs_with_their_in_betweens) {
    load(TRIANGLE("", "") OBJECT("Deformer", 5, "face", "BlendShape", "", "")
             OBJECT("Deformer", 6, "face.smile", "BlendShapeChannel", P("DeformPercent", "25"),
                    ARRAY("FullWeights", 2, "50,100")) SHAPE(7, "half", "0,0,4") SHAPE(8, "smile", "2,0,0")
                 TAKE("") CHANNELS(60) CURVE(61, "0,100", ""),
         LINK(3, 0) LINK(4, 3) LINK(5, 4) LINK(6, 5) LINK(7, 6) LINK(8, 6)
             PLAY(6, "DeformPercent", "DeformPercent"));
    assert_int_equal(model->morph_count, 2);
    assert_string_equal(model->morphs[1].name, "smile");
    check_at(vertex_at(model, FLINCH_NONE, 0, 2), 0, 1, 2);
    check_at(vertex_at(model, 0, 0, 2), 0, 1, 0);
    check_at(vertex_at(model, 0, 0.75f, 2), 1, 1, 2);
    check_at(vertex_at(model, 0, 0.75f, 1), 1, 0, 0);
}

TEST(vertex_colours_are_made_linear) {
    load(TRIANGLE("",
                  "LayerElementColor: 0 {\n MappingInformationType: \"ByPolygonVertex\"\n"
                  " ReferenceInformationType: \"Direct\"\n" ARRAY(
                      "Colors", 12,
                      "1,0.5,0,0.5,1,0.5,0,0.5,1,0.5,0,0.5") "}\n"
                                                             "Layer: 0 {\n LayerElement: {\n Type: "
                                                             "\"LayerElementColor\"\n TypedIndex: 0\n}\n}\n"),
         LINK(3, 0) LINK(4, 3));
    const float *colors = flinch_mesh_data(model->mesh)->colors;
    check(colors, "no colours");
    check_at(v3(colors[0], colors[1], colors[2]), 1, 0.214f, 0);
    check_near(colors[3], 0.5, 0);
}

// NOLINTEND(bugprone-macro-parentheses)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scale_is_inherited_as_each_joint_says),
        cmocka_unit_test(a_joint_undoes_its_parents_own_scale_and_no_more),
        cmocka_unit_test(a_part_that_rests_at_next_to_no_size_is_whole_when_a_clip_shows_it),
        cmocka_unit_test(a_joint_turns_about_its_pivot),
        cmocka_unit_test(a_curve_keeps_its_tangents_steps_and_cycles),
        cmocka_unit_test(a_take_has_its_own_start_and_length),
        cmocka_unit_test(layers_blend_as_the_file_says),
        cmocka_unit_test(a_geometric_transform_moves_the_mesh_and_not_what_hangs_from_it),
        cmocka_unit_test(blend_shapes_are_morphs_with_their_in_betweens),
        cmocka_unit_test(vertex_colours_are_made_linear),
    };
    return cmocka_run_group_tests(tests, NULL, unload);
}
