/* What the behaviours do to a character that is on its feet: their clocks, their senses and their pose. */
#include "behaviour/behaviour.h"
#include "character/world.h"
#include "ragdoll/arm_clearance.h"

void flinch_upright_advance(character *self, float dt) {
    character_state *state = &self->state;
    flinch_stagger_advance(self, dt);
    if (dt == 0)
        return;
    float step = dt / stride_pace_of(self);
    if (state->recoil.left > 0)
        flinch_recoil_advance(self->rig, &state->recoil, self->recoils, step);
    if (state->wound.left > 0 && (state->wound.left -= step) <= 0)
        state->wound = (wound_state){0};
    state->unshown = (unshown_blow){0};
}

void flinch_upright_stop(character *self) {
    character_state *state = &self->state;
    flinch_recoil_stop(self->rig, &state->recoil, self->recoils);
    state->balance = (balance_state){0};
    memset(self->paws, 0, (size_t)self->rig->creature.leg_count * sizeof *self->paws);
    state->stagger = (stagger_state){0};
    state->wound = (wound_state){0};
}

void flinch_upright_repair(character *self) {
    character_state *state = &self->state;
    balance_state *balance = &state->balance;
    bool controlled = phase_in(state->phase, IN(STAGGERING) | IN(STUMBLING));
    if (phase_is_down(state->phase) || !self->rig->info.body_count)
        flinch_upright_stop(self);
    bool creature = is_creature(self->rig);
    balance_foot *feet = creature ? self->paws : balance->feet;
    if (!(creature || self->rig->gait.steps) || balance->mode == BALANCE_OFF ||
        (is_stepping(balance->mode) && !controlled))
        *balance = (balance_state){0};
    for (balance_foot *foot = feet; foot < feet + stepping_legs(self->rig) && balance->mode != BALANCE_OFF;
         foot++) {
        foot->normal = foot->normal.y >= STEEPEST_GROUND ? foot->normal : MODEL_UP;
        foot->rate = is_swinging(foot) ? max_f(foot->rate, 1) : 0;
    }
    if (is_stepping(balance->mode))
        balance->weight = 1;
    bool doomed = balance->mode == BALANCE_CATCHING && balance->doom > 0;
    state->stagger.lost =
        controlled && (state->stagger.lost || balance->lost || (state->phase == PHASE_STUMBLING && !doomed));
    balance->lost = balance->lost && state->stagger.lost;
    balance->steadfast = balance->steadfast && state->phase != PHASE_STUMBLING;
}

/* The arms go no deeper into the floor than the animation has them. */
static void pose_humanoid(const character *self, const pose_intent *wanted, mat3x4 *joints) {
    const flinch_rig *rig = self->rig;
    float depths[MAX_LIMBS], floor = rig->leg_count ? wanted->feet[0].shift.y : 0;
    for (int32_t i = 1; i < rig->leg_count; i++)
        floor = min_f(floor, wanted->feet[i].shift.y);
    flinch_arms_measure(rig, joints, self->skinning, 0, depths);
    flinch_pose_intent_apply(rig, wanted, joints);
    flinch_arms_raise(rig, joints, self->skinning, floor, depths);
}

void flinch_upright_pose(character *self, mat3x4 *joints) {
    const flinch_rig *rig = self->rig;
    character_state *state = &self->state;
    balance_state shown;
    shown.mode = BALANCE_OFF;
    balance_foot paws[MAX_CREATURE_LEGS];
    if (state->balance.mode != BALANCE_OFF && is_creature(rig)) {
        flinch_creature_stagger_show(self, joints, &shown, paws);
    } else if (state->balance.mode != BALANCE_OFF) {
        for (int32_t i = 0; i < 2; i++)
            state->balance.feet[i].stance = flinch_foot_frame(rig, joints, &rig->limbs[i]);
        shown = flinch_balance_shown(rig, &state->balance);
    }
    upright_senses sensed = {joints, &state->recoil, self->recoils, &shown, &state->wound, paws};
    pose_intent wanted;
    flinch_behaviours_pose(rig, &sensed, &wanted);
    if (is_creature(rig))
        flinch_creature_intent_apply(rig, &wanted, joints);
    else
        pose_humanoid(self, &wanted, joints);
}
