/* A phase as it is stored: the state that the game sees, and flags. */
#include "snapshot/snapshot.h"

phase_flags flinch_phase_to_flags(phase now, get_up_request get_up, bool has_slot) {
    return (phase_flags){.state = phase_state(now),
                         .dead = phase_in(now, DEAD_PHASES),
                         .fights = phase_in(now, IN(FALLING) | IN(SLUMPING)),
                         .steps = phase_in(now, IN(STAGGERING) | IN(STUMBLING)),
                         .held = phase_in(now, HELD_PHASES) && has_slot,
                         .lost = phase_in(now, LOST_PHASES),
                         .awaits_bodies = now == PHASE_DYING,
                         .gets_up = get_up != GET_UP_NEVER,
                         .gets_up_at_once = get_up == GET_UP_AT_ONCE};
}

static bool find_fallen_phase(const phase_flags *flags, bool simulating, bool at_rest, phase *found) {
    if (flags->lost)
        *found = flags->dead ? PHASE_LOST_DEAD : PHASE_LOST;
    else if (!flags->dead)
        *found = !flags->held ? PHASE_POWERED : flags->fights ? PHASE_FALLING : PHASE_LIMP;
    else if (flags->awaits_bodies)
        *found = PHASE_DYING;
    else
        *found = simulating && !flags->held    ? PHASE_COLLAPSING
                 : simulating && flags->fights ? PHASE_SLUMPING
                                               : PHASE_DEAD;
    if (simulating)
        return !flags->lost && !flags->awaits_bodies;
    return flags->lost || (flags->dead && (flags->awaits_bodies || at_rest));
}

bool flinch_phase_from_flags(const phase_flags *flags, bool simulating, character_state *state) {
    state->fall.get_up = !flags->gets_up || flags->dead ? GET_UP_NEVER
                         : flags->gets_up_at_once       ? GET_UP_AT_ONCE
                                                        : GET_UP_WHEN_SETTLED;
    if (flags->state == FLINCH_STATE_RAGDOLL && !flags->steps)
        return find_fallen_phase(flags, simulating, state->at_rest, &state->phase);
    state->phase = flags->state == FLINCH_STATE_GETTING_UP ? PHASE_RISING
                   : flags->state == FLINCH_STATE_RAGDOLL  ? PHASE_STUMBLING
                   : flags->steps                          ? PHASE_STAGGERING
                                                           : PHASE_STANDING;
    return !flags->dead && !state->at_rest && !flags->lost && !flags->awaits_bodies && !flags->held &&
           !(state->phase == PHASE_RISING && simulating);
}
