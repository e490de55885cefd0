#include "falls.h"

#include "base/error.h"

#define FALL_STEPS 60

flinch_status falls_create(const subject *who, falls *made, flinch_error *error) {
    *made = (falls){0};
    TRY(stage_create(who, FALLING_RAGDOLLS, FALLING_RAGDOLLS, &made->set, error));
    return stage_bare_engine(who, FALLING_RAGDOLLS, &made->bare, error);
}

void falls_free(falls *made) {
    stage_free(&made->set);
    if (made->bare.destroy)
        made->bare.destroy(made->bare.context);
}

/* The engine sees the blows in the frame after them. They fill the pool, so every slot can be read. */
static flinch_status knock_all_down(void *context) {
    falls *made = context;
    for (int32_t i = 0; i < FALLING_RAGDOLLS; i++)
        TRY(stage_knock_down(&made->set, i, i));
    TRY(stage_update(&made->set));
    for (int32_t slot = 0; slot < FALLING_RAGDOLLS; slot++)
        made->set.physics.read(made->set.physics.context, slot, made->starts[slot]);
    return FLINCH_OK;
}

static flinch_status run_frame(void *context) {
    const stage *set = &((falls *)context)->set;
    TRY(stage_update(set));
    bench_consume(flinch_character_draw_data(set->world, set->ids[0]).skinning->m[1][3]);
    return FLINCH_OK;
}

static flinch_status start_bare(void *context) {
    falls *made = context;
    for (int32_t slot = 0; slot < FALLING_RAGDOLLS; slot++) {
        if (made->entered)
            made->bare.leave(made->bare.context, slot);
        made->bare.enter(made->bare.context, slot, made->starts[slot], 0);
    }
    made->entered = true;
    return FLINCH_OK;
}

static flinch_status step_bare(void *context) {
    const flinch_physics *bare = &((falls *)context)->bare;
    return bare->step(bare->context, (float)BENCH_STEP);
}

workload falls_workload(falls *made) {
    return (workload){made, knock_all_down, run_frame, .runs = FALL_STEPS, .units = FALLING_RAGDOLLS};
}

workload bare_falls_workload(falls *made) {
    return (workload){made, start_bare, step_bare, .runs = FALL_STEPS, .units = FALLING_RAGDOLLS};
}
