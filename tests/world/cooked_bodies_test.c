/* Whatever measures of a rig get past a cooked file's checks, an engine takes them. */
#include "cook/file.h"
#include "core/cooked_sample.h"
#include "world/stage.h"

#define OF_BODY(member)                                                                                      \
    { #member, offsetof(flinch_rig, bodies) + offsetof(rig_body, member), sizeof(rig_body) }
#define OF_RIG(member)                                                                                       \
    { #member, offsetof(flinch_rig, member), 0 }

static const struct {
    const char *name;
    size_t offset, stride;
} measures[] = {OF_BODY(origin.y),
                OF_BODY(joint_to_body.m[0][0]),
                OF_BODY(joint_to_body.m[1][3]),
                OF_BODY(shape.anchor.x),
                OF_BODY(shape.to.y),
                OF_BODY(shape.radius),
                OF_BODY(shape.mass),
                OF_BODY(shape.min_inertia),
                OF_BODY(shape.friction),
                OF_BODY(shape.joint_friction),
                OF_BODY(shape.limit.swing_y),
                OF_RIG(info.height),
                OF_RIG(info.mass)};

/* Says whether the file loaded. */
static bool play_if_it_loads(const flinch_model *forged, const flinch_physics *physics, const char *name,
                             float value) {
    const flinch_allocator allocator = {0};
    void *bytes;
    size_t size;
    check_ok(flinch_cooked_write(forged, false, &allocator, &bytes, &size, NULL));
    flinch_cooked_def def = flinch_default_cooked_def(bytes, size);
    flinch_model *model = NULL;
    bool loads = flinch_cooked_load(&def, &model, NULL) == FLINCH_OK;
    check(!loads || cooked_play(model, model->rig, physics), "%s of %g is let through, and does not play",
          name, (double)value);
    flinch_cooked_destroy(model);
    memory_free(&allocator, bytes);
    return loads;
}

TEST(a_forged_measure_is_refused_or_falls_and_stays_finite) {
    static const float values[] = {0, 1e-30f, 1e-6f, -1, 3, 9e5f, 1e14f, 3e38f};
    cooked_file whole = cooked_read(COOKED_FIXTURE);
    flinch_model *sound = load_cooked(whole), forged = *sound;
    static flinch_rig rig;
    forged.rig = &rig;
    stage *on = stage_open(NULL);
    flinch_world_destroy(on->world); /* only its engine is wanted */
    on->world = NULL;
    int32_t played = 0;
    for (int32_t m = 0; m < COUNT_OF(measures); m++)
        for (int32_t i = 0; i < 2 * COUNT_OF(values); i++) {
            rig = *sound->rig;
            size_t body = i % 2 ? (size_t)rig.role_bodies[FLINCH_ROLE_LOWER_LEG_L] : 0;
            memcpy((char *)&rig + measures[m].offset + body * measures[m].stride, &values[i / 2],
                   sizeof(float));
            played += play_if_it_loads(&forged, &on->physics, measures[m].name, values[i / 2]);
        }
    check_above(played, 10);
    stage_close(on);
    flinch_cooked_destroy(sound);
    free(whole.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_forged_measure_is_refused_or_falls_and_stays_finite)};
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
