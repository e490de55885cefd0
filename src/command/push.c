/* A change of the whole body's velocity, with no contact. */
#include "command/blow.h"
#include "flinch/hit.h"

flinch_push_def flinch_default_push_def(void) {
    return (flinch_push_def){.max_tier = FLINCH_TIER_KNOCK_DOWN};
}

flinch_status flinch_push(flinch_world *world, flinch_character_id id, const flinch_push_def *def,
                          flinch_tier *tier) {
    character *self;
    TRY(flinch_character_find(world, id, &self));
    const flinch_push_def defaults = flinch_default_push_def();
    def = def ? def : &defaults;
    float speed = v3_length(vector_in(world, def->velocity));
    if (!isfinite(speed))
        return FAIL(&world->error, FLINCH_NOT_FINITE, "the push's velocity is not finite");
    TRY(flinch_tiers_check(def->tier, def->max_tier, "push", &world->error));
    root_frame root = root_of(self);
    blow push = {.body = FLINCH_NONE,
                 .direction =
                     v3_unit_or(vector_to_model(&root, v3_unit_or(def->velocity, world->up)), MODEL_UP),
                 .speed = min_f(speed, TOP_BLOW_SPEED),
                 .forced_tier = def->tier,
                 .max_tier = def->max_tier,
                 .montage = FLINCH_NONE,
                 .animation = true,
                 .physics = true};
    blow_outcome outcome = {.tier = FLINCH_TIER_NONE};
    if (speed > 0) {
        outcome = flinch_blow_weigh(self, &push);
        flinch_blow_react(self, &push, &outcome);
    }
    if (tier)
        *tier = outcome.tier;
    return FLINCH_OK;
}
