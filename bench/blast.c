#include "blast.h"

#include "base/error.h"
#include "base/maths.h"
#include "measure.h"

#include <stdlib.h>

#define FALL_FRAMES 75
#define IDLE_FRAMES 9
#define SPACING 0.6 /* in heights: near enough to fall on each other */

/* The first characters gather on a sunflower's spiral, well away from the rest. */
static flinch_status gather(const stage *set, flinch_blast_def *blast) {
    double height = (double)set->who->info->height, radius = SPACING * height * sqrt(BLASTED / (double)PI_F);
    blast->center = dv3(-20 * radius, 0, 0);
    blast->radius = (float)(10 * radius);
    blast->impulse = 2 * flinch_rig_profile(set->who->rig)->tuning.knock_down_speed * set->who->info->pace *
                     set->who->info->mass;
    for (int32_t i = 0; i < BLASTED; i++) {
        double out = radius * sqrt((i + 0.5) / BLASTED), angle = 2 * (double)PI_F * scatter(i);
        flinch_root root = set->roots[i];
        root.position = dv3(blast->center.x + out * cos(angle), 0, out * sin(angle));
        TRY(stage_check(set, flinch_character_reset(set->world, set->ids[i], &root)));
    }
    return stage_update(set);
}

static flinch_status check_all_down(const stage *set) {
    for (int32_t i = 0; i < BLASTED; i++) {
        flinch_character_info info;
        TRY(stage_check(set, flinch_character_query(set->world, set->ids[i], &info)));
        if (info.state != FLINCH_STATE_RAGDOLL || !info.has_bodies || info.simple_bodies)
            return FAIL(set->error, FLINCH_WRONG_STATE, "the blast left character %d out of the engine", i);
    }
    return FLINCH_OK;
}

flinch_status blast_create(const subject *who, int32_t count, blasted *made, flinch_error *error) {
    *made = (blasted){.starts = calloc(BLASTED, sizeof *made->starts)};
    TRY(made->starts ? stage_create(who, count, BLASTED, &made->set, error) : FLINCH_OUT_OF_MEMORY);
    return stage_bare_engine(who, BLASTED, &made->bare, error);
}

void blast_free(blasted *made) {
    stage_free(&made->set);
    if (made->bare.destroy)
        made->bare.destroy(made->bare.context);
    free(made->starts);
}

flinch_status blast_bare_frame(const blasted *made, double *seconds) {
    const flinch_physics *bare = &made->bare;
    double worst = 0, idle[IDLE_FRAMES];
    for (int32_t slot = 0; slot < BLASTED; slot++)
        bare->enter(bare->context, slot, made->starts[slot], 0);
    for (int32_t frame = 1; frame < FALL_FRAMES; frame++) {
        double start = bench_seconds(BENCH_THREAD_CLOCK);
        TRY(bare->step(bare->context, (float)BENCH_STEP));
        worst = fmax(worst, bench_seconds(BENCH_THREAD_CLOCK) - start);
    }
    for (int32_t slot = 0; slot < BLASTED; slot++)
        bare->leave(bare->context, slot);
    TRY(gather(&made->set, &(flinch_blast_def){0}));
    for (int32_t frame = 0; frame < IDLE_FRAMES; frame++) {
        double start = bench_seconds(BENCH_THREAD_CLOCK);
        TRY(stage_update(&made->set));
        idle[frame] = bench_seconds(BENCH_THREAD_CLOCK) - start;
    }
    *seconds = worst + bench_spread(idle, IDLE_FRAMES).median;
    return FLINCH_OK;
}

flinch_status blast_worst_frame(blasted *made, double *seconds) {
    const stage *set = &made->set;
    flinch_blast_def blast = flinch_default_blast_def();
    TRY(gather(set, &blast));
    *seconds = 0;
    for (int32_t frame = 0; frame < FALL_FRAMES; frame++) {
        double start = bench_seconds(BENCH_THREAD_CLOCK);
        if (frame == 0)
            TRY(stage_check(set, flinch_blast(set->world, &blast, NULL)));
        TRY(stage_update(set));
        *seconds = fmax(*seconds, bench_seconds(BENCH_THREAD_CLOCK) - start);
        if (frame > 0)
            continue;
        TRY(check_all_down(set));
        for (int32_t slot = 0; slot < BLASTED; slot++)
            set->physics.read(set->physics.context, slot, made->starts[slot]);
    }
    return FLINCH_OK;
}
