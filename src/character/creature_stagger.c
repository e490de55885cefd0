/* Gives a creature's footwork its senses: where its feet are, the ground and the walls. */
#include "behaviour/footwork.h"
#include "character/world.h"

/* In metres and seconds of the reference person. */
#define RUNNING_SPEED 0.3f
#define SLIDE_AHEAD 0.1f
#define SLIDE_REACH 0.4f /* up and down */
#define WALL_TICKS 4     /* between two looks for walls */

static footwork footwork_of(character *self) {
    return (footwork){self->rig, &self->state.balance, self->paws};
}

static vec3 tip_of(const flinch_rig *rig, const mat3x4 *joints, const rig_leg *leg) {
    vec3 tip = leg->foot >= 0 ? body_origin(rig, joints, leg->foot)
                              : body_place(rig, joints, leg->bones[leg->bone_count - 1], leg->tip);
    return v3_scale(tip, 1 / rig->gait.size);
}

/* Its base pose walks, though its root may not. */
static bool moves_a_leg(const character *self) {
    const flinch_rig *rig = self->rig;
    const character_state *state = &self->state;
    if (has_upright_pose(state) || state->earlier_age == 0 || !flinch_player_idle(self->player))
        return false;
    for (const rig_leg *leg = rig->creature.legs; leg < rig->creature.legs + rig->creature.leg_count; leg++) {
        int32_t low = leg->foot >= 0 ? leg->foot : leg->bones[leg->bone_count - 1];
        float moved = v3_distance(body_origin(rig, self->joints, low), self->earlier[low].origin);
        if (moved * stride_pace_of(self) > RUNNING_SPEED * rig->gait.size * state->earlier_age)
            return true;
    }
    return false;
}

void flinch_creature_stagger_begin(character *self, const balance_start *start, const stagger_order *order) {
    const flinch_rig *rig = self->rig;
    footwork job = footwork_of(self);
    vec3 tips[MAX_CREATURE_LEGS];
    for (int32_t i = 0; i < rig->creature.leg_count; i++)
        tips[i] = tip_of(rig, self->joints, &rig->creature.legs[i]);
    balance_start own = *start;
    own.running |= moves_a_leg(self);
    flinch_footwork_begin(&job, &own, tips);
    flinch_footwork_push(&job, order->velocity,
                         v3_scale(v3_sub(order->point, rig->creature.centre), 1 / rig->gait.size));
    job.state->doom = order->doom > 0 ? order->doom : job.state->doom;
}

static void look_for_walls(const footwork *job, const surroundings *place) {
    balance_state *state = job->state;
    vec3 way = v3_unit_or(level(state->centre.rate), v3(0, 0, 0));
    float girth = job->rig->gait.girth, lead = flinch_footwork_extent(job->rig, way) - girth;
    /* From its leading end, unless that is at a wall already. */
    if (is_wall(&state->walls[0]))
        lead = clamp_f(wall_gap(&state->walls[0], state->centre.value) - 1.1f * girth, 0, lead);
    flinch_walls_find(place, v3_along(state->centre.value, way, 0.7f * lead), state->centre.rate, girth,
                      state->walls);
}

static void feel_under_belly(character *self, const footwork *job, const surroundings *place) {
    balance_state *state = job->state;
    vec3 ahead = v3_along(state->centre.value, level(state->centre.rate), SLIDE_AHEAD);
    foothold ground = flinch_foothold_under(place, ahead, SLIDE_REACH, SLIDE_REACH);
    if (!ground.found) {
        flinch_paws_meet_edge(job);
        return;
    }
    state->home.y = ground.point.y;
    self->state.stagger.ground_velocity = ground.velocity;
}

void flinch_creature_stagger_tick(character *self) {
    stagger_state *stagger = &self->state.stagger;
    footwork job = footwork_of(self);
    surroundings place = flinch_surroundings_of(self);
    if (job.state->mode == BALANCE_CATCHING) {
        if ((int32_t)(min_f(job.state->wait, 1e3f) / BALANCE_TICK + 0.5f) % WALL_TICKS == 0)
            look_for_walls(&job, &place);
        if (!self->rig->creature.leg_count && !stagger->blind)
            feel_under_belly(self, &job, &place);
    }
    flinch_footwork_move(&job, BALANCE_TICK);
    flinch_paws_land(&job);
    for (int32_t leg = flinch_paws_next(&job); leg >= 0; leg = flinch_paws_next(&job)) {
        foothold_query query = flinch_paws_aim(&job, leg);
        foothold found = stagger->blind ? (foothold){.point = query.to, .normal = MODEL_UP}
                                        : flinch_foothold_find(&place, &query);
        stagger->ground_velocity = found.found ? found.velocity : stagger->ground_velocity;
        flinch_paws_take(&job, leg, &found);
    }
}

void flinch_creature_stagger_show(character *self, const mat3x4 *joints, balance_state *shown,
                                  balance_foot *paws) {
    const flinch_rig *rig = self->rig;
    for (int32_t i = 0; i < rig->creature.leg_count; i++) {
        self->paws[i].stance.position = tip_of(rig, joints, &rig->creature.legs[i]);
        paws[i] = self->paws[i];
    }
    *shown = self->state.balance;
    flinch_footwork_move(&(footwork){rig, shown, paws}, shown->remainder);
}
