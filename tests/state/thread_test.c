/* Nothing that a game can see depends on its threads, on the kernels, or on other worlds. */
#include "fight.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#define FRAMES 400
#define MAX_WORKERS 8
#define SKIN_PERIOD 20
#define SEED 7

/* Workers take its items one at a time, so the split differs from run to run. */
typedef struct job {
    flinch_status (*run)(struct job *, int32_t item, int32_t worker);
    flinch_world *world;
    flinch_skin_def skin;
    int32_t count;
    atomic_int next;
    atomic_bool failed;
} job;

typedef struct worker {
    job *shared;
    int32_t index;
} worker;

static void *work(void *argument) {
    const worker *self = argument;
    job *shared = self->shared;
    /* Relaxed, so that taking an item does not order the workers for ThreadSanitizer. Last item first. */
    for (int32_t taken;
         (taken = atomic_fetch_add_explicit(&shared->next, 1, memory_order_relaxed)) < shared->count;) {
        if (shared->run(shared, shared->count - 1 - taken, self->index) != FLINCH_OK)
            shared->failed = true;
        sched_yield(); /* with few cores, the first worker would take them all */
    }
    return NULL;
}

static void run_job(job *shared, int32_t workers) {
    pthread_t threads[MAX_WORKERS];
    worker crew[MAX_WORKERS];
    for (int32_t i = 0; i < workers; i++) {
        crew[i] = (worker){shared, i};
        assert_int_equal(pthread_create(&threads[i], NULL, work, &crew[i]), 0);
    }
    for (int32_t i = 0; i < workers; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    assert_false(shared->failed);
}

static flinch_status animate(job *shared, int32_t item, int32_t index) {
    return flinch_world_animate_range(shared->world, item, 1, index);
}

static flinch_status present(job *shared, int32_t item, int32_t index) {
    return flinch_world_present_range(shared->world, item, 1, index);
}

static flinch_status skin(job *shared, int32_t item, int32_t index) {
    (void)index;
    int32_t vertices = flinch_mesh_data(shared->skin.mesh)->vertex_count;
    int32_t first = vertices * item / shared->count;
    return flinch_skin_range(&shared->skin, first, vertices * (item + 1) / shared->count - first);
}

/* With no workers, these use the calls that do it all at once. */

static uint64_t hash_skin(const fight *game, flinch_character_id id, int32_t workers) {
    flinch_dent_block dents;
    if (flinch_character_dent_block(game->on->world, id, &dents) != FLINCH_OK)
        return 0;
    job skinning = {
        .run = skin, .skin = flinch_default_skin_def(flinch_rig_data(game->on->rig)->mesh), .count = 13};
    size_t floats = 3 * (size_t)flinch_mesh_data(skinning.skin.mesh)->vertex_count;
    float *output = calloc(2 * floats, sizeof(float));
    check(output, "no memory");
    skinning.skin.skinning = flinch_character_draw_data(game->on->world, id).skinning;
    skinning.skin.dents = &dents;
    skinning.skin.positions = output;
    skinning.skin.normals = output + floats;
    if (workers)
        run_job(&skinning, workers);
    else
        check_ok(flinch_skin(&skinning.skin));
    uint64_t hash = hash_bytes(0, output, 2 * floats * sizeof(float));
    free(output);
    return hash;
}

static void update(flinch_world *world, double dt, int32_t workers) {
    if (!workers) {
        check_ok(flinch_world_update(world, dt));
        return;
    }
    check_ok(flinch_world_begin_frame(world, dt));
    run_job(&(job){.run = animate, .world = world, .count = flinch_world_range_size(world)}, workers);
    check_ok(flinch_world_step_physics(world));
    run_job(&(job){.run = present, .world = world, .count = flinch_world_range_size(world)}, workers);
    check_ok(flinch_world_end_frame(world));
}

typedef struct history {
    uint64_t frames[FRAMES];
    uint64_t skins;
} history;

static history play(const flinch_model *model, int32_t workers) {
    stage_def def = fight_stage();
    def.model = model;
    def.world.workers = max_i(workers, 1);
    fight game = fight_begin(&def, NULL, SEED);
    history seen = {0};
    for (int32_t frame = 0; frame < FRAMES; frame++) {
        update(game.on->world, fight_command(&game), workers);
        seen.frames[frame] = fight_hash(&game);
        for (int32_t i = 0; i < FIGHTERS && frame % SKIN_PERIOD == 0; i += 2)
            seen.skins = 31 * seen.skins + hash_skin(&game, game.fighters[i], workers);
    }
    check_eventful(&game);
    stage_close(game.on);
    return seen;
}

static void check_same_frames(const history *got, const history *wanted) {
    for (int32_t frame = 0; frame < FRAMES; frame++)
        check(got->frames[frame] == wanted->frames[frame], "they part at frame %d", frame);
}

TEST(any_number_of_workers_gives_the_same_bits) {
    history alone = play(NULL, 0);
    static const int32_t crews[] = {1, 2, MAX_WORKERS};
    for (int i = 0; i < 3; i++) {
        history shared = play(NULL, crews[i]);
        check_same_frames(&shared, &alone);
        assert_true(shared.skins == alone.skins);
    }
}

TEST(scalar_and_wide_kernels_give_the_same_bits) {
    if (!strcmp(flinch_simd_name(), "scalar"))
        skip();
    flinch_model scalar = model_like(plain_rig(), FLINCH_SIMD_SCALAR),
                 wide = model_like(plain_rig(), FLINCH_SIMD_AUTO);
    history on_scalar = play(&scalar, 0), on_wide = play(&wide, 0);
    check_same_frames(&on_wide, &on_scalar);
    model_like_destroy(&scalar);
    model_like_destroy(&wide);
}

typedef struct solo {
    fight game;
    history seen;
} solo;

static void *play_solo(void *argument) {
    solo *run = argument;
    for (int32_t frame = 0; frame < FRAMES; frame++)
        run->seen.frames[frame] = fight_frame(&run->game);
    return NULL;
}

TEST(worlds_that_share_a_rig_do_not_touch_each_other) {
    stage_def def = fight_stage();
    flinch_rig *shared = rig_without_hands(plain_rig());
    solo alone[2], in_turn[2], at_once[2];
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) {
        alone[i].game = fight_begin(&def, shared, SEED + i);
        play_solo(&alone[i]);
        stage_close(alone[i].game.on);
    }
    assert_true(alone[0].seen.frames[FRAMES - 1] != alone[1].seen.frames[FRAMES - 1]);
    for (int i = 0; i < 2; i++) {
        in_turn[i].game = fight_begin(&def, shared, SEED + i);
        at_once[i].game = fight_begin(&def, shared, SEED + i);
    }
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, play_solo, &at_once[i]), 0);
    for (int32_t frame = 0; frame < 2 * FRAMES; frame++)
        in_turn[frame % 2].seen.frames[frame / 2] = fight_frame(&in_turn[frame % 2].game);
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    for (int i = 0; i < 2; i++) {
        check_same_frames(&in_turn[i].seen, &alone[i].seen);
        check_same_frames(&at_once[i].seen, &alone[i].seen);
        stage_close(in_turn[i].game.on);
        stage_close(at_once[i].game.on);
    }
    check_ok(flinch_rig_destroy(shared));
}

static void *destroy_world(void *world) {
    flinch_world_destroy(world);
    return NULL;
}

TEST(a_rig_and_the_worlds_that_had_it_may_be_destroyed_at_once) {
    flinch_model model = {.skeleton = flinch_rig_data(plain_rig())->skeleton};
    counting_allocator counts = {0};
    for (int round = 0; round < 4; round++) {
        flinch_rig_def rig_def = flinch_default_rig_def(&model);
        rig_def.allocator = counting(&counts);
        flinch_rig *rig = NULL;
        check_ok(flinch_rig_create(&rig_def, &rig, NULL));
        flinch_character_def def = flinch_default_character_def(rig);
        pthread_t threads[4];
        for (int i = 0; i < 4; i++) {
            flinch_world *world = NULL;
            flinch_character_id id;
            check_ok(flinch_world_create(NULL, &world, NULL));
            check_ok(flinch_character_create(world, &def, &id));
            assert_int_equal(pthread_create(&threads[i], NULL, destroy_world, world), 0);
        }
        while (flinch_rig_destroy(rig) == FLINCH_IN_USE)
            sched_yield();
        for (int i = 0; i < 4; i++)
            assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_int_equal(counts.live, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_workers_gives_the_same_bits),
        cmocka_unit_test(scalar_and_wide_kernels_give_the_same_bits),
        cmocka_unit_test(worlds_that_share_a_rig_do_not_touch_each_other),
        cmocka_unit_test(a_rig_and_the_worlds_that_had_it_may_be_destroyed_at_once)};
    return RUN_ON_EACH_ENGINE(tests, NULL);
}
