/* When a character's hands and feet are put on the real ground, and what that needs to know of it. */
#include "character/world.h"

#define GROUND_SPEED 14.0f /* a second; smooths a stair's edge */
#define STEP_HEIGHT 0.25f  /* of the height */
#define RISEN_TIME 0.5f
#define WALKING_SPEED 0.1f /* m/s */

bool flinch_character_plants_feet(const character *self) {
    const character_state *state = &self->state;
    return state->plants_feet && state->phase == PHASE_STANDING && !state->airborne &&
           self->rig->leg_count > 0 && state->balance.mode == BALANCE_OFF;
}

static float risen_share(const character_state *state) {
    if (state->phase == PHASE_RISING)
        return 0;
    return state->rise.done ? ease((float)(state->now - state->rise.done_time) / RISEN_TIME) : 1;
}

footing_job flinch_character_footing(character *self) {
    character_state *state = &self->state;
    bool rising = state->phase == PHASE_RISING, lasting = flinch_character_plants_feet(self);
    return (footing_job){
        .placed = placed_rig_of(self),
        .rising = rising,
        .lasting = lasting,
        .resting = lasting && v3_distance(v3_add(state->velocity, state->motion_velocity),
                                          state->ground_velocity) < WALKING_SPEED * pace_of(self),
        .feet_drag = (!lasting && v3_length(state->velocity) >= WALKING_SPEED * pace_of(self)) ||
                     (rising && state->fade.bodies),
        .risen = risen_share(state),
        .ground_velocity = rising    ? state->rise.ground_velocity
                           : lasting ? state->ground_velocity
                                     : v3(0, 0, 0),
        .state = &state->footing,
        .feet = self->feet,
        .ground = self->ground};
}

static void feel_ground(const character *self, const footing_job *job, float share) {
    scenery around = scenery_of(self);
    flinch_footing_feel(job, job->rising || job->lasting || self->state.wants_bodies ? &around : NULL, share);
}

void flinch_character_begin_footing(character *self, flinch_instance instance, float warp) {
    footing_job job = flinch_character_footing(self);
    if (!job.state->active)
        feel_ground(self, &job, 1);
    job.state->instance = instance;
    job.state->warp = warp;
    job.state->active = true;
    if (job.rising)
        job.state->weight = 1;
    else
        flinch_planting_begin(&job);
}

void flinch_character_end_footing(character *self) {
    self->state.footing = (footing_state){0};
    memset(self->feet, 0, (size_t)self->rig->leg_count * sizeof *self->feet);
}

void flinch_character_tilt_feet(character *self, const ground_probe *ground, float dt) {
    root_frame root = root_of(self);
    vec3 normal = ground->found ? v3_unit_or(vector_to_model(&root, ground->normal), MODEL_UP) : MODEL_UP;
    vec3 *tilt = &self->state.footing.tilt;
    *tilt = v3_lerp(*tilt, v3_sub(normal.y >= STEEPEST_GROUND ? normal : MODEL_UP, MODEL_UP),
                    1 - exp_f(-GROUND_SPEED * dt));
}

/* The ground under a walker's feet stays where it is as the root climbs, and may carry them along. */
static void follow_root(character *self, float dt) {
    character_state *state = &self->state;
    scenery around = scenery_of(self);
    float reach = STEP_HEIGHT * height_of(self);
    ground_probe ground = flinch_scenery_ground(&around, state->position, reach, reach);
    state->ground_velocity = ground.found ? ground.velocity : v3(0, 0, 0);
    state->airborne = !ground.found && flinch_is_in_the_air(self);
    if (!flinch_character_plants_feet(self))
        return;
    flinch_character_tilt_feet(self, &ground, dt);
    if (!state->footing.active) {
        flinch_character_begin_footing(self, 0, 0);
        return;
    }
    float climbed = v3_dot(dv3_sub(state->position, state->shown_position), self->world->up);
    climbed -= v3_dot(state->ground_velocity, self->world->up) * dt;
    for (int32_t i = 0; i < self->rig->leg_count && fabsf(climbed) < reach; i++)
        if (self->rig->limbs[i].end >= 0)
            self->ground[self->rig->limbs[i].end] -= climbed / state->scale.y;
}

void flinch_character_advance_footing(character *self, float dt) {
    footing_state *footing = &self->state.footing;
    if (self->state.plants_feet && self->state.phase == PHASE_STANDING && dt > 0)
        follow_root(self, dt);
    if (!footing->active)
        return;
    flinch_instance_info info;
    if (footing->instance &&
        (flinch_player_query(self->rig->montages, self->player, footing->instance, &info) != FLINCH_OK ||
         info.phase == FLINCH_INSTANCE_INTERRUPTED)) {
        footing->instance = 0;
        footing->warp = 0;
    }
    footing_job job = flinch_character_footing(self);
    if (flinch_footing_advance(&job, footing->instance || job.rising || job.lasting, dt))
        feel_ground(self, &job, 1 - exp_f(-GROUND_SPEED * dt));
    else
        flinch_character_end_footing(self);
}
