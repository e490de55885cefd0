/* The one place where a character's phase changes. */
#include "character/world.h"

#define DOWN_ALIVE (IN(POWERED) | IN(FALLING) | IN(LIMP))

static void report(character *self, flinch_event_kind kind, double time) {
    flinch_event event = flinch_event_make(self->world, self, kind);
    event.time = time;
    if (kind == FLINCH_EVENT_STATE) {
        event.as.state.state = phase_state(self->state.phase);
        event.as.state.capsule = event.as.state.state == FLINCH_STATE_ANIMATED;
        event.as.state.movement = self->state.phase == PHASE_STANDING;
    }
    flinch_event_push(self->world, &event);
}

static void change(character *self, phase to, double time) {
    phase from = self->state.phase;
    self->state.phase = to;
    self->world->state.unsteady |= to != PHASE_STANDING;
    if (from == to)
        return;
    if (from == PHASE_STAGGERING)
        report(self, FLINCH_EVENT_STAGGER_ENDED, time);
    if (phase_state(from) != phase_state(to) || from == PHASE_STANDING || to == PHASE_STANDING)
        report(self, FLINCH_EVENT_STATE, time);
    if (to == PHASE_STAGGERING)
        report(self, FLINCH_EVENT_STAGGER_BEGAN, time);
}

bool flinch_phase_may_follow(phase from, phase to) {
    static const phase_set successors[PHASE_COUNT] = {
        [PHASE_STANDING] = ON_FEET_PHASES | DOWN_ALIVE | IN(DYING),
        [PHASE_STAGGERING] = ON_FEET_PHASES | DOWN_ALIVE | IN(DYING),
        [PHASE_STUMBLING] = IN(STAGGERING) | IN(FALLING) | IN(LIMP) | IN(DYING),
        [PHASE_POWERED] = IN(LIMP) | IN(RISING) | IN(COLLAPSING) | IN(LOST),
        [PHASE_FALLING] = IN(POWERED) | IN(LIMP) | IN(RISING) | IN(SLUMPING) | IN(DEAD) | IN(LOST),
        [PHASE_LIMP] = IN(POWERED) | IN(RISING) | IN(DEAD) | IN(LOST),
        [PHASE_RISING] = IN(STANDING) | IN(FALLING) | IN(LIMP) | IN(DYING),
        [PHASE_DYING] = IN(COLLAPSING),
        [PHASE_COLLAPSING] = IN(SLUMPING) | IN(DEAD) | IN(LOST_DEAD),
        [PHASE_SLUMPING] = IN(DEAD) | IN(LOST_DEAD),
        [PHASE_DEAD] = IN(LOST_DEAD),
        [PHASE_LOST] = IN(LOST_DEAD)};
    return to == from || phase_in(to, successors[from]);
}

void flinch_phase_enter(character *self, phase to, double time) {
    assert(flinch_phase_may_follow(self->state.phase, to));
    change(self, to, time);
}

void flinch_phase_restore(character *self, phase to) {
    change(self, to, flinch_character_now(self));
}
