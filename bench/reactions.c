#include "reactions.h"

#include "base/error.h"
#include "base/maths.h"

#define PEOPLE 50
#define FRAMES 60

flinch_status reacting_create(const subject *who, flinch_tier tier, reacting *made, flinch_error *error) {
    made->tier = tier;
    TRY(stage_create(who, PEOPLE, 1, &made->set, error));
    for (int32_t i = 0; i < PEOPLE; i++)
        TRY(stage_check(&made->set, flinch_character_set_clip(made->set.world, made->set.ids[i],
                                                              who->info->idle_clip, 1, 0)));
    return FLINCH_OK;
}

static flinch_status strike_all(void *context) {
    const reacting *people = context;
    const stage *set = &people->set;
    const flinch_tuning *tuning = &flinch_rig_profile(set->who->rig)->tuning;
    float speed =
        people->tier == FLINCH_TIER_FLINCH ? 0.7f * tuning->stagger_speed : 0.75f * tuning->knock_down_speed;
    for (int32_t i = 0; i < PEOPLE; i++) {
        TRY(stage_check(set, flinch_character_reset(set->world, set->ids[i], &set->roots[i])));
        flinch_hit_def blow = flinch_default_hit_def();
        float angle = 2 * PI_F * (float)scatter(7 * i);
        blow.joint = flinch_rig_body_joint(set->who->rig, 1);
        blow.direction = v3(sinf(angle), 0, cosf(angle));
        blow.impulse = speed * set->who->info->pace * set->who->info->mass;
        blow.tier = people->tier;
        blow.dent = false;
        if (people->tier != FLINCH_TIER_NONE)
            TRY(stage_check(set, flinch_hit(set->world, set->ids[i], &blow, NULL)));
    }
    return FLINCH_OK;
}

static flinch_status run_frame(void *context) {
    return stage_update(&((const reacting *)context)->set);
}

workload reacting_workload(reacting *people) {
    return (workload){people, strike_all, run_frame, .runs = FRAMES, .units = PEOPLE};
}
