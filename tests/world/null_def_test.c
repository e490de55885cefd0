/* A NULL def does just what the default one does. */
#include "flinch/bake.h"
#include "flinch/io.h"
#include "flinch/jolt.h"
#include "flinch/ode.h"
#include "flinch/skin.h"
#include "stage.h"

/* `call` names its def `def` and its error `&error`. */
#define check_alike(type, defaults, call, wanted)                                                            \
    do {                                                                                                     \
        const type given = (defaults), *def = &given;                                                        \
        error = (flinch_error){0};                                                                           \
        check_status(call, wanted);                                                                          \
        flinch_error first = error;                                                                          \
        error = (flinch_error){0};                                                                           \
        def = NULL;                                                                                          \
        check_status(call, wanted);                                                                          \
        assert_string_equal(error.message, first.message);                                                   \
    } while (0)

TEST(assets_fail_for_what_the_defaults_lack) {
    flinch_error error;
    flinch_skeleton *skeleton;
    flinch_clip *clip;
    flinch_mesh *mesh;
    flinch_region_set *regions;
    flinch_rig *rig;
    flinch_model *model;
    flinch_bake *bake;
    check_alike(flinch_skeleton_def, flinch_default_skeleton_def(),
                flinch_skeleton_create(def, &skeleton, &error), FLINCH_BAD_ARGUMENT);
    check_alike(flinch_clip_def, flinch_default_clip_def(NULL), flinch_clip_create(def, &clip, &error),
                FLINCH_BAD_ARGUMENT);
    check_alike(flinch_mesh_def, flinch_default_mesh_def(NULL), flinch_mesh_create(def, &mesh, &error),
                FLINCH_BAD_ARGUMENT);
    check_alike(flinch_region_set_def, flinch_default_region_set_def(NULL),
                flinch_region_set_create(def, &regions, &error), FLINCH_NO_MESH);
    check_alike(flinch_rig_def, flinch_default_rig_def(NULL), flinch_rig_create(def, &rig, &error),
                FLINCH_BAD_ARGUMENT);
    check_alike(flinch_load_def, flinch_default_load_def(NULL), flinch_model_load(def, &model, &error),
                FLINCH_BAD_ARGUMENT);
    check_alike(flinch_bake_def, flinch_default_bake_def(NULL), flinch_bake_create(def, &bake, &error),
                FLINCH_BAD_ARGUMENT);
}

TEST(skinning_has_nothing_to_skin) {
    flinch_error error;
    check_alike(flinch_skin_def, flinch_default_skin_def(NULL), flinch_skin(def), FLINCH_BAD_ARGUMENT);
    check_alike(flinch_skin_def, flinch_default_skin_def(NULL), flinch_skin_range(def, 0, 0),
                FLINCH_BAD_ARGUMENT);
    check_alike(flinch_dent_vertices_def, flinch_default_dent_vertices_def(NULL), flinch_dent_vertices(def),
                FLINCH_BAD_ARGUMENT);
}

TEST(the_default_montage_set_has_nothing_to_play) {
    flinch_error error;
    flinch_montage_set *set;
    check_ok(flinch_montage_set_create(NULL, &set, &error));
    assert_int_equal(flinch_montage_set_data(set)->instance_capacity,
                     flinch_default_montage_set_def().instance_capacity);
    void *memory = malloc(flinch_player_size(set));
    flinch_playback playback = {.set = set, .player = flinch_player_init(set, memory), .error = &error};
    flinch_play_def none = flinch_default_play_def(FLINCH_NONE);
    flinch_timing timing;
    double seconds;
    check_alike(flinch_play_def, none, flinch_player_play(&playback, def, NULL), FLINCH_NO_MONTAGE);
    check_alike(flinch_play_def, none, flinch_montage_timing(set, def, &timing, &error), FLINCH_NO_MONTAGE);
    check_alike(flinch_play_def, none,
                flinch_montage_predict(set, def, FLINCH_MONTAGE_ENDED, NULL, &seconds, &error),
                FLINCH_NO_MONTAGE);
    free(memory);
    flinch_montage_set_destroy(set);
}

static void check_default_engine(flinch_status (*create)(const flinch_engine_def *, flinch_physics *,
                                                         flinch_error *)) {
    flinch_physics physics;
    check_ok(create(NULL, &physics, NULL));
    flinch_physics_contact ground;
    assert_true(physics.sweep(physics.context, &(flinch_physics_query){.position = {0, 1, 0}}, v3(0, -2, 0),
                              &ground));
    check_near(ground.point.y, 0, 1e-3);
    physics.destroy(physics.context);
}

TEST(an_engine_is_y_up_with_a_floor) {
    check_ok(flinch_engine_def_check(NULL, NULL));
#ifdef FLINCH_HAS_JOLT
    check_default_engine(flinch_jolt_create);
#endif
#ifdef FLINCH_HAS_ODE
    check_default_engine(flinch_ode_create);
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(assets_fail_for_what_the_defaults_lack),
        cmocka_unit_test(skinning_has_nothing_to_skin),
        cmocka_unit_test(the_default_montage_set_has_nothing_to_play),
        cmocka_unit_test(an_engine_is_y_up_with_a_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
