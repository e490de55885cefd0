/* Which tier a blow comes to. */
#include "command/blow.h"

flinch_status flinch_tiers_check(flinch_tier forced, flinch_tier most, const char *owner,
                                 flinch_error *error) {
    if ((uint32_t)forced > FLINCH_TIER_KNOCK_DOWN || (uint32_t)most - 1 >= FLINCH_TIER_KNOCK_DOWN)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "the %s's tier or max_tier is not a tier", owner);
    return FLINCH_OK;
}

static float add_up(character *self, const blow *hit) {
    character_state *state = &self->state;
    const flinch_tuning *tuning = &self->rig->profile.tuning;
    double clock = flinch_character_now(self) - state->lag;
    float wear_off = tuning->wear_off * stride_pace_of(self);
    float kept = wear_off > 0 ? exp_f(-(float)fmax(clock - state->hit_clock, 0) / wear_off) : 0;
    float before = state->hit_speed * kept, total = before + hit->speed;
    /* A blow that armour has capped, or that only dents, must not make the next tap a knock-down. */
    float most = !hit->animation && !hit->physics      ? 0
                 : hit->max_tier == FLINCH_TIER_FLINCH ? stagger_speed_of(self) / 2
                 : hit->max_tier == FLINCH_TIER_STAGGER
                     ? (stagger_speed_of(self) + knock_down_speed_of(self)) / 2
                     : INFINITY;
    state->hit_speed = min_f(total, max_f(before, most));
    state->hit_clock = clock;
    return total;
}

static flinch_tier tier_by_speed(const character *self, const blow *hit, float total) {
    bool poised = phase_in(self->state.phase, ON_FEET_PHASES) && flinch_has_poise(self);
    flinch_tier tier = total >= knock_down_speed_of(self)                        ? FLINCH_TIER_KNOCK_DOWN
                       : (poised ? hit->speed : total) >= stagger_speed_of(self) ? FLINCH_TIER_STAGGER
                                                                                 : FLINCH_TIER_FLINCH;
    return tier > hit->max_tier ? hit->max_tier : tier;
}

blow_outcome flinch_blow_weigh(character *self, const blow *hit) {
    blow_outcome outcome = {.total = add_up(self, hit)};
    outcome.tier =
        hit->forced_tier != FLINCH_TIER_NONE ? hit->forced_tier : tier_by_speed(self, hit, outcome.total);
    if (phase_is_down(self->state.phase))
        return outcome;
    /* There is nothing to stagger on in the air. */
    bool airborne = outcome.tier >= FLINCH_TIER_STAGGER && hit->animation && flinch_is_in_the_air(self);
    if (airborne && hit->forced_tier == FLINCH_TIER_NONE)
        outcome.tier = hit->max_tier;
    if (outcome.tier == FLINCH_TIER_KNOCK_DOWN) {
        outcome.no_bodies = hit->physics && flinch_pool_acquire(self, NEED_COMMAND, NULL) != FLINCH_OK;
        outcome.tier = hit->physics && !outcome.no_bodies ? FLINCH_TIER_KNOCK_DOWN : FLINCH_TIER_STAGGER;
    }
    if (outcome.tier == FLINCH_TIER_STAGGER && (airborne || self->state.phase == PHASE_RISING))
        outcome.tier = FLINCH_TIER_FLINCH;
    return outcome;
}
