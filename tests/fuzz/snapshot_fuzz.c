/* The snapshot reader, behind a checksum that is made right. What it refuses must change nothing; what it
 * accepts must run, stay finite, and save again. */
#include "flinch/flinch.h"
#include "flinch/ode.h"
#include "mannequin/mannequin.h"
#include "snapshot/snapshot.h"

#define LONGEST_INPUT 16384

#define require(holds) ((holds) ? (void)0 : ((void)fprintf(stderr, "%s\n", #holds), abort()))

typedef struct saved_world {
    unsigned char bytes[1 << 17];
    size_t size;
} saved_world;

static flinch_world *world;
static flinch_character_id actor;
static saved_world start;

static void save(saved_world *into) {
    require(flinch_world_save(world, into->bytes, sizeof into->bytes, &into->size) == FLINCH_OK);
}

static void set_up(void) {
    static flinch_model *model;
    static flinch_rig *rig;
    require(flinch_mannequin_create(FLINCH_MANNEQUIN_COARSE, &model, NULL) == FLINCH_OK);
    flinch_rig_def rig_def = flinch_default_rig_def(model);
    require(flinch_rig_create(&rig_def, &rig, NULL) == FLINCH_OK);
    flinch_world_def def = flinch_default_world_def();
    def.max_ragdolls = 1;
    def.max_ticks = 1;
#ifdef FLINCH_HAS_ODE
    static flinch_physics physics;
    flinch_engine_def engine = flinch_default_engine_def();
    require(flinch_ode_create(&engine, &physics, NULL) == FLINCH_OK);
    def.physics = &physics;
#endif
    require(flinch_world_create(&def, &world, NULL) == FLINCH_OK);
    flinch_character_def actor_def = flinch_default_character_def(rig);
    require(flinch_character_create(world, &actor_def, &actor) == FLINCH_OK);
    save(&start);
}

static void run_on(double dt) {
    require(flinch_world_update(world, dt) == FLINCH_OK);
    flinch_draw_data draw = flinch_character_draw_data(world, actor);
    require(dv3_finite(draw.position));
    for (int32_t j = 0; j < draw.joint_count; j++)
        for (int column = 0; column < 4; column++)
            require(v3_finite(mat_column(&draw.joints[j], column)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static saved_world after;
    static unsigned char again[LONGEST_INPUT];
    if (size < SNAPSHOT_CHECKSUM_SIZE || size > LONGEST_INPUT)
        return 0;
    if (!world)
        set_up();
    unsigned char *sealed = malloc(size); /* of the exact size, for the sanitizer */
    require(sealed);
    byte_writer end = {memcpy(sealed, data, size), size - SNAPSHOT_CHECKSUM_SIZE};
    flinch_put_integer(&end, flinch_snapshot_checksum(sealed, end.size), SNAPSHOT_CHECKSUM_SIZE);
    flinch_status status = flinch_character_load(world, actor, sealed, size);
    free(sealed);
    if (status != FLINCH_OK) {
        save(&after);
        require(after.size == start.size && memcmp(after.bytes, start.bytes, start.size) == 0);
        return 0;
    }
    require(flinch_character_save(world, actor, again, sizeof again, &size) == FLINCH_OK);
    run_on(1.0 / 60);
    run_on(0.5);
    run_on(1.0 / 60);
    require(flinch_character_load(world, actor, again, size) == FLINCH_OK);
    require(flinch_world_restore(world, start.bytes, start.size) == FLINCH_OK);
    return 0;
}
