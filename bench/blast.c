#include "blast.h"

#include "base/error.h"
#include "base/maths.h"
#include "measure.h"

#define FALL_FRAMES 75
#define SPACING 0.6 /* in heights: near enough to fall on each other */

/* The first characters gather on a sunflower's spiral, well away from the rest. */
static flinch_status gather(const stage *set, flinch_blast_def *blast) {
    double height = (double)set->who->info->height, radius = SPACING * height * sqrt(BLASTED / (double)PI_F);
    blast->center = dv3(-20 * radius, 0, 0);
    blast->radius = (float)(10 * radius);
    blast->impulse = 1.5f * flinch_rig_profile(set->who->rig)->tuning.knock_down_speed * set->who->info->mass;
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
        if (info.state != FLINCH_STATE_RAGDOLL)
            return FAIL(set->error, FLINCH_WRONG_STATE, "the blast left character %d standing", i);
    }
    return FLINCH_OK;
}

flinch_status blast_worst_frame(const stage *set, double *seconds) {
    flinch_blast_def blast = flinch_default_blast_def();
    TRY(gather(set, &blast));
    *seconds = 0;
    for (int32_t frame = 0; frame < FALL_FRAMES; frame++) {
        double start = bench_seconds(BENCH_THREAD_CLOCK);
        if (frame == 0)
            TRY(stage_check(set, flinch_blast(set->world, &blast, NULL)));
        TRY(stage_update(set));
        *seconds = fmax(*seconds, bench_seconds(BENCH_THREAD_CLOCK) - start);
    }
    return check_all_down(set);
}
