/* When a character's loose parts swing: a file's own springs always, and the rest while it reacts or its root
 * moves. Standing in place, those are as the animation has them, and cost nothing. */
#include "character/world.h"

#define LINGER_TIME 1.6f     /* s, that they swing on for */
#define FADE_TIME 0.5f       /* s, the last of that */
#define ONSET_TIME 0.05f     /* s, of a stagger */
#define TELEPORT_SPEED 40.0f /* m/s */
#define SNAP_TURN 25.0f      /* rad/s */

void flinch_sway_stop(character *self) {
    if (self->rig->spring_count)
        memset(sway_of(self), 0, sway_size(self->rig));
}

void flinch_sway_feel(character *self) {
    if (!self->rig->spring_count || phase_in(self->state.phase, ON_FEET_PHASES) || self->state.at_rest)
        return;
    placed_rig placed = placed_rig_of(self);
    scenery around = scenery_of(self);
    const rig_body *torso = &self->rig->bodies[self->rig->torso_body];
    sway_of(self)->ground =
        flinch_plane_under(&placed, &around, mat_origin(&self->joints[torso->joint]), extent_of(self->rig));
}

void flinch_sway_restart(character *self) {
    for (int32_t i = 0; i < self->rig->spring_count; i++)
        sway_of(self)->springs[i].live = false;
}

/* From where the root was to where it is. A jump carries the parts along. */
static mat3x4 root_move(const character *self, bool *moves) {
    const character_state *state = &self->state;
    const sway_state *sway = sway_of(self);
    float dt = max_f(state->unposed, 1.0f / 60), travel = v3_length(dv3_sub(state->position, sway->position));
    float turn = fabsf(remainderf(state->heading - sway->heading, 2 * PI_F));
    bool jumps = !sway->placed || (state->phase == PHASE_STANDING &&
                                   (travel > TELEPORT_SPEED * pace_of(self) * dt || turn > SNAP_TURN * dt));
    *moves = !jumps && (travel > 0 || turn > 0);
    if (!*moves)
        return mat_identity();
    root_frame from = root_at(self, sway->position, sway->heading), to = root_of(self);
    return mat_from_columns(vector_to_model(&to, vector_to_physics(&from, v3(1, 0, 0))), MODEL_UP,
                            vector_to_model(&to, vector_to_physics(&from, v3(0, 0, 1))),
                            point_to_model(&to, from.position));
}

void flinch_sway_pose(character *self) {
    const character_state *state = &self->state;
    sway_state *sway = sway_of(self);
    bool moves, stands = phase_in(state->phase, ON_FEET_PHASES), swung = sway->left > 0;
    mat3x4 moved = root_move(self, &moves);
    bool wakes = !stands || (state->wants_bodies && (moves || has_upright_pose(state)));
    sway->left = wakes ? LINGER_TIME : max_f(sway->left - state->unposed, 0);
    sway->position = state->position;
    sway->heading = state->heading;
    sway->placed = true;
    if (!swung && sway->left == 0 && !self->rig->always_swings)
        return;
    flinch_swing(
        &(swing_job){.rig = self->rig,
                     .states = sway->springs,
                     .moved = moved,
                     .dt = state->unposed < SHORTEST_DIFFERENCE ? 0 : state->unposed,
                     .scale = state->scale.y,
                     .weight = ease(sway->left / FADE_TIME),
                     .physics = !stands                 ? every_body(self->rig)
                                : simulating_slot(self) ? flinch_simulated_bodies(self)
                                                        : 0,
                     .ground = stands ? v3(0, 0, 0) : sway->ground,
                     .bodies =
                         is_grounded(self) && slot_of(self)->lifting.weight > 0 ? slot_of(self)->lifts : NULL,
                     .stands = stands,
                     .staggers = ease(state->balance.weight) * ease(state->balance.age / ONSET_TIME)},
        self->joints);
}
