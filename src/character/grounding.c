/* When a character's skin is kept on the ground: from when it lies nearly still until just after it has
 * risen. */
#include "character/world.h"

#define ONSET_TIME 0.3f  /* s */
#define SLOW_SPEED 1.0f  /* m/s, of the torso */
#define GROUND_RISE 0.6f /* m/s; how fast a stair comes up under a body that crosses its edge */
#define FEET_SAG 1.5f    /* a second */
#define BODY_SAG 3.0f
#define CRAMPED_SAG 5.0f
#define HOVER_RAMP 0.16f /* of the fade */
#define PAW_LANDING 0.12f
#define SLOWEST_HOVER 0.2f /* s, for an extent of 1.8 m */

/* From 0 to 1: how far its hands and feet are held off the ground, `through` the gathering. A creature's are
 * snatched up. */
static float hover_of(const character *self, float through) {
    const character_state *state = &self->state;
    float slowest = SLOWEST_HOVER * sqrtf(extent_of(self->rig) * state->scale.y / 1.8f);
    float up = min_f(max_f(through / HOVER_RAMP, state->rise.age / slowest), 1);
    float landing = flinch_get_up_landing(self);
    return slot_of(self)->lifting.hover * (self->rig->info.humanoid ? ease(up) : up * (2 - up)) *
           ease((landing - through) / (landing < 1 ? PAW_LANDING : HOVER_RAMP));
}

static lifting_job lifting_of(character *self) {
    character_state *state = &self->state;
    bool rising = state->phase == PHASE_RISING;
    float gathering_time = max_f(state->fade.bodies ? state->fade.duration : 0, state->rise.lead);
    float through = rising && gathering_time > 0 ? min_f(state->rise.age / gathering_time, 1) : 1;
    float hover = hover_of(self, through);
    bool lies = phase_is_down(state->phase) || state->rise.crawls;
    float sag = !self->rig->info.humanoid ? BODY_SAG : state->rise.crawls ? CRAMPED_SAG : FEET_SAG;
    root_frame root = root_of(self);
    vec3 moved = v3_along(dv3_sub(state->position, state->shown_position), state->rise.ground_velocity,
                          -state->unposed);
    return (lifting_job){.placed = placed_rig_of(self),
                         .state = &slot_of(self)->lifting,
                         .bodies = slot_of(self)->lifts,
                         .moved = vector_to_model(&root, moved),
                         .rising = rising,
                         .holds = rising && (!slot_of(self)->lifting.authored || through < 1),
                         .cramped = state->rise.crawls,
                         .gathering = hover,
                         .steering = rising ? ease((through - 0.3f) / 0.4f) : 0,
                         .sag = hover * min_f(sag * state->unposed, 0.3f),
                         .firmness = flinch_get_up_firmness(self),
                         .limpness = lies ? 1 : 1 - ease((through - 0.8f) / 0.2f)};
}

void flinch_grounding_begin(character *self, float weight) {
    pool_slot *slot = slot_of(self);
    if (!slot)
        return;
    slot->lifting = (lifting_state){
        .active = true, .weight = weight, .authored = slot->lifting.authored, .hover = slot->lifting.hover};
    memset(slot->lifts, 0, (size_t)self->rig->info.body_count * sizeof *slot->lifts);
    lifting_job job = lifting_of(self);
    scenery around = scenery_of(self);
    flinch_lifting_feel(&job, &around, INFINITY);
}

void flinch_grounding_end(character *self) {
    if (slot_of(self))
        slot_of(self)->lifting = (lifting_state){0};
}

/* The dead have no get-up to be ready for, and are spared the cost. */
static bool lies_still(const character *self) {
    const character_state *state = &self->state;
    const pool_slot *slot = simulating_slot(self);
    if (!slot ||
        !phase_in(state->phase, slot->lifting.active ? HELD_PHASES | IN(POWERED) : IN(FALLING) | IN(LIMP)))
        return false;
    vec3 velocity = v3_sub(slot->doll.current[self->rig->torso_body].velocity, state->fall.ground_velocity);
    return flinch_has_settled(self) ||
           (state->fall.landed >= 0 && v3_length(velocity) < SLOW_SPEED * pace_of(self));
}

bool flinch_grounding_is_ready(const character *self) {
    return !lies_still(self) || slot_of(self)->lifting.weight == 1;
}

void flinch_grounding_advance(character *self, float dt) {
    character_state *state = &self->state;
    flinch_sway_feel(self);
    if (!slot_of(self))
        return;
    lifting_state *lifting = &slot_of(self)->lifting;
    bool blends_out =
        lifting->active && state->rise.instance && state->footing.instance == state->rise.instance;
    bool wanted = state->phase == PHASE_RISING || blends_out || lies_still(self);
    if (!lifting->active && wanted)
        flinch_grounding_begin(self, state->phase == PHASE_RISING);
    if (!lifting->active || dt == 0 || (state->at_rest && lifting->weight == 1 && wanted))
        return;
    lifting_job job = lifting_of(self);
    lifting->weight = wanted ? min_f(lifting->weight + dt / (ONSET_TIME * pace_of(self)), 1) : 0;
    state->at_rest = false;
    if (wanted) {
        scenery around = scenery_of(self);
        float rise = GROUND_RISE * pace_of(self) + v3_length(state->fall.ground_velocity);
        flinch_lifting_feel(&job, &around,
                            (rise * dt + v3_length(dv3_sub(state->position, state->shown_position))) /
                                state->scale.y);
    } else if (!flinch_lifting_shows(&job)) {
        *lifting = (lifting_state){0};
    }
}

void flinch_grounding_pose(character *self, mat3x4 *joints) {
    lifting_job job = lifting_of(self);
    flinch_lifting_apply(&job, joints, self->skinning, self->state.unposed);
}
