/* Any allocation may fail, and a frame makes none. */
#include "fight.h"
#include "flinch/bake.h"
#include "flinch/profile_file.h"
#include "phases.h"

/* ---- Each allocation in turn ---- */

typedef struct files {
    flinch_file model, profile;
} files;

/* All that a game makes on its way to a character, from files in memory. */
typedef struct game_assets {
    flinch_model *model;
    flinch_profile *profile;
    flinch_rig *rig;
    flinch_world *world;
    flinch_character_id actor;
} game_assets;

typedef enum making {
    MAKE_MODEL,
    MAKE_PROFILE,
    MAKE_RIG,
    MAKE_WORLD,
    MAKE_CHARACTER,
    MAKING_COUNT
} making;

static flinch_status make(making step, const files *given, const flinch_physics *physics,
                          flinch_allocator allocator, game_assets *made, flinch_error *error) {
    flinch_load_def load = flinch_default_load_def(NULL);
    flinch_rig_def rig = flinch_default_rig_def(made->model);
    flinch_world_def world = default_stage().world;
    flinch_character_def actor = flinch_default_character_def(made->rig);
    load.allocator = rig.allocator = world.allocator = allocator;
    load.file = given->model;
    rig.profile = made->profile;
    world.physics = physics;
    world.workers = 2;
    switch (step) {
    case MAKE_MODEL:
        return flinch_model_load(&load, &made->model, error);
    case MAKE_PROFILE:
        return flinch_profile_load(&given->profile, &allocator, &made->profile, error);
    case MAKE_RIG:
        return flinch_rig_create(&rig, &made->rig, error);
    case MAKE_WORLD:
        return flinch_world_create(&world, &made->world, error);
    default: {
        flinch_status status = flinch_character_create(made->world, &actor, &made->actor);
        *error = *flinch_world_error(made->world);
        return status;
    }
    }
}

static void make_in_spite_of_failures(making step, const files *given, const flinch_physics *physics,
                                      counting_allocator *counts, game_assets *made) {
    for (int64_t nth = 1;; nth++) {
        const game_assets before = *made;
        int64_t live = counts->live;
        flinch_error error = {0};
        counts->fail_at = counts->calls + nth;
        flinch_status status = make(step, given, physics, counting(counts), made, &error);
        if (counts->calls < counts->fail_at) {
            check(status == FLINCH_OK && nth > 1, "step %d: %s", step, error.message);
            counts->fail_at = 0;
            return;
        }
        check_status(status, FLINCH_OUT_OF_MEMORY);
        check_mentions(error.message, "memory");
        assert_int_equal(counts->live, live);
        assert_memory_equal(made, &before, sizeof before);
    }
}

/* The mannequin with a clip, so that skeletons, meshes and clips are all made. */
static flinch_bake *bake_mannequin(const stage *on, const flinch_model *model, flinch_file *file) {
    flinch_bake_def def = flinch_default_bake_def(model);
    flinch_bake *bake = NULL;
    check_ok(flinch_bake_create(&def, &bake, NULL));
    for (int32_t i = 0; i < 3; i++) {
        flinch_bake_frame frame =
            flinch_default_bake_frame(0.3 * i, flinch_character_draw_data(on->world, on->actor).joints);
        check_ok(flinch_bake_add_frame(bake, &frame, NULL));
        check_ok(flinch_world_update(on->world, 0.3));
    }
    check_ok(flinch_bake_glb(bake, &file->bytes, &file->size, NULL));
    return bake;
}

TEST(every_creating_call_reports_each_failure_and_leaks_nothing) {
    stage *on = stage_open(NULL);
    flinch_model mannequin = {.skeleton = flinch_rig_data(on->rig)->skeleton,
                              .mesh = flinch_rig_data(on->rig)->mesh};
    files given = {0};
    flinch_bake *bake = bake_mannequin(on, &mannequin, &given.model);
    char *text = NULL;
    check_ok(flinch_profile_text(stage_at(at_home).profile, FLINCH_PROFILE_FULL, &text, NULL));
    given.profile = (flinch_file){.bytes = text, .size = strlen(text)};
    flinch_world_destroy(on->world);

    counting_allocator counts = {0};
    game_assets made = {0};
    for (making step = 0; step < MAKING_COUNT; step++)
        make_in_spite_of_failures(step, &given, &on->physics, &counts, &made);
    on->world = made.world;
    on->actor = made.actor;
    on->rig = made.rig;
    assert_int_equal(strike(on, FLINCH_ROLE_CHEST, BACKWARD, 3).tier, FLINCH_TIER_KNOCK_DOWN);
    check_carries_on(on, at_home);

    stage_close(on);
    check_ok(flinch_rig_destroy(made.rig));
    flinch_profile_destroy(made.profile);
    flinch_model_destroy(made.model);
    assert_int_equal(counts.live, 0);
    flinch_profile_text_free(text);
    flinch_bake_destroy(bake);
}

TEST(a_failure_in_a_running_world_changes_nothing) {
    counting_allocator counts = {0};
    stage_def def = fight_stage();
    def.world.allocator = counting(&counts);
    fight game = fight_begin(&def, NULL, 1);
    flinch_world *world = game.on->world;
    for (int32_t frame = 0; frame < 60; frame++)
        fight_frame(&game);
    saved whole = save_world(world);
    uint64_t hash = fight_hash(&game);
    for (int32_t i = 1; i < FIGHTERS; i += 2)
        check_ok(flinch_character_destroy(world, game.fighters[i]));
    saved halved = save_world(world);
    int64_t live = counts.live, failures = 0;

    flinch_character_def newcomer = flinch_default_character_def(game.on->rig);
    counts.fail_at = counts.calls + 1;
    check_status(flinch_character_create(world, &newcomer, &game.on->actor), FLINCH_OUT_OF_MEMORY);
    for (flinch_status status = FLINCH_OUT_OF_MEMORY; status != FLINCH_OK; failures++) {
        check_status(status, FLINCH_OUT_OF_MEMORY);
        check_unchanged(world, halved);
        assert_int_equal(counts.live, live);
        counts.fail_at = counts.calls + failures + 1;
        status = flinch_world_restore(world, whole.bytes, whole.size);
    }
    check_above(failures, FIGHTERS / 2.0);
    assert_true(fight_hash(&game) == hash);
    free(whole.bytes);
    free(halved.bytes);
    stage_close(game.on);
    assert_int_equal(counts.live, 0);
}

/* ---- None in a frame ---- */

/* The linker sends these calls here from all that is linked statically. */
static int64_t heap_calls;
/* NOLINTBEGIN(bugprone-reserved-identifier): the names are the linker's */
#define COUNTED(name, parameters, arguments)                                                                 \
    void *__real_##name parameters;                                                                          \
    void *__wrap_##name parameters {                                                                         \
        heap_calls++;                                                                                        \
        return __real_##name arguments;                                                                      \
    }
COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *memory, size_t size), (memory, size))
COUNTED(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
/* NOLINTEND(bugprone-reserved-identifier) */

static flinch_physics real_back_end;

/* A back end may allocate as it builds a ragdoll. */
static flinch_status uncounted_build(void *context, int32_t slot, const flinch_physics_body *bodies,
                                     int32_t count) {
    int64_t before = heap_calls;
    flinch_status status = real_back_end.build(context, slot, bodies, count);
    heap_calls = before;
    return status;
}

static void ignore_line(void *user, flinch_dvec3 from, flinch_dvec3 to, uint32_t color) {
    (void)user, (void)from, (void)to, (void)color;
}

static void use_everything(fight *game, flinch_character_id id) {
    static unsigned char bytes[1 << 20];
    flinch_world *world = game->on->world;
    size_t size = 0;
    flinch_debug_draw_def draw = flinch_default_debug_draw_def();
    draw.line = ignore_line;
    check_ok(flinch_debug_draw(world, &draw));
    flinch_cast_def shot = flinch_default_cast_def(dv3(1.1, 1.2, -5), v3(0, 0, 10));
    flinch_cast_result found;
    check_ok(flinch_cast(world, &shot, &found));
    check_ok(flinch_world_save(world, bytes, sizeof bytes, &size));
    check_ok(flinch_world_restore(world, bytes, size));
    check_ok(flinch_character_save(world, id, bytes, sizeof bytes, &size));
    check_ok(flinch_character_load(world, id, bytes, size));
}

TEST(frames_commands_saves_and_queries_allocate_nothing) {
    stage_def def = fight_stage();
    fight game = fight_begin(&def, NULL, 2);
    flinch_physics physics = real_back_end = game.on->physics;
    physics.build = uncounted_build;
    def.world.physics = &physics;
    flinch_world_destroy(game.on->world);
    heap_calls = 0;
    check_ok(flinch_world_create(&def.world, &game.on->world, NULL));
    check_above(heap_calls, 0); /* so the count does see the library */
    for (int32_t i = 0; i < FIGHTERS; i++)
        game.fighters[i] = stage_add_character(game.on, v3((float)i, 0, 0), 0);
    game.fixed_cast = true;
    for (int32_t i = 0; i < FIGHTERS; i++) /* the pool grows to hold them all */
        check_ok(flinch_kill(game.on->world, game.fighters[i], NULL));
    for (int32_t i = 0; i < FIGHTERS; i++)
        check_ok(flinch_character_reset(game.on->world, game.fighters[i], &(flinch_root){.position.x = i}));

    heap_calls = 0;
    for (int32_t frame = 0; frame < 600; frame++) {
        fight_frame(&game);
        if (frame % 25 == 0)
            use_everything(&game, game.fighters[frame % FIGHTERS]);
    }
    assert_int_equal(heap_calls, 0);
    check_eventful(&game);
    stage_close(game.on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_creating_call_reports_each_failure_and_leaks_nothing),
        cmocka_unit_test(a_failure_in_a_running_world_changes_nothing),
        cmocka_unit_test(frames_commands_saves_and_queries_allocate_nothing)};
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
