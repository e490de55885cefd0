/* Pulls, grabs and pins. */
#include "character/world.h"

#define USUAL_STRENGTH 3.0f /* times its weight */
#define USUAL_SLACK 0.15f   /* of the height */
#define FARTHEST_SLACK 1e6f /* m */
#define GREATEST_STRENGTH 1e12f

static flinch_status take_hold(character *self, int32_t joint, flinch_dvec3 target) {
    flinch_world *world = self->world;
    character_state *state = &self->state;
    body_set bodies;
    flinch_selection selection = flinch_one_body(joint);
    selection.skip_custom = false;
    TRY(flinch_weights_select(self->rig, selection, &bodies, &world->error));
    if (!isfinite(v3_length(dv3_sub(point_in(world, target), state->position))))
        return FAIL(&world->error, FLINCH_NOT_FINITE, "the pull's target is not finite");
    if (state->phase == PHASE_STUMBLING)
        flinch_stagger_fall(self);
    if (!phase_in(state->phase, ON_FEET_PHASES) && (!simulating_slot(self) || state->phase == PHASE_DYING))
        return FAIL(&world->error, FLINCH_WRONG_STATE,
                    "the character's bodies are not in the physics world now");
    TRY(flinch_simulation_ensure(self, NEED_COMMAND, &world->error));
    if (state->pulled_body != self->rig->joint_bodies[joint])
        state->grab = (grab_state){.nearest = FARTHEST_SLACK};
    state->pulled_body = (int32_t)self->rig->joint_bodies[joint];
    state->pull_target = point_in(world, target);
    return FLINCH_OK;
}

flinch_status flinch_ragdoll_pull(flinch_world *world, flinch_character_id id, int32_t joint,
                                  flinch_dvec3 target) {
    character *self;
    TRY(flinch_character_find(world, id, &self));
    return take_hold(self, joint, target);
}

flinch_grab_def flinch_default_grab_def(int32_t joint, flinch_dvec3 target) {
    return (flinch_grab_def){.joint = joint, .target = target, .breaks = true};
}

flinch_status flinch_ragdoll_grab(flinch_world *world, flinch_character_id id, const flinch_grab_def *def) {
    character *self;
    TRY(flinch_character_find(world, id, &self));
    const flinch_grab_def defaults = flinch_default_grab_def(FLINCH_NONE, dv3(0, 0, 0));
    def = def ? def : &defaults;
    if (!(def->strength >= 0 && def->slack >= 0))
        return FAIL(&world->error,
                    isnan(def->strength + def->slack) ? FLINCH_NOT_FINITE : FLINCH_OUT_OF_RANGE,
                    "the grab's %s must be 0 or more", def->strength >= 0 ? "slack" : "strength");
    TRY(take_hold(self, def->joint, def->target));
    grab_state *grab = &self->state.grab;
    float weight = mass_of(self) * EARTH_GRAVITY;
    float slack = def->slack > 0 ? def->slack / world->def.units_per_meter : USUAL_SLACK * height_of(self);
    /* Past this, the force that it builds up against a wall would tear the joints. */
    grab->strength = min_f(def->strength > 0 ? def->strength : USUAL_STRENGTH * weight,
                           min_f(20 * weight, GREATEST_STRENGTH));
    grab->slack = def->breaks ? min_f(slack, FARTHEST_SLACK) : 0;
    return FLINCH_OK;
}

flinch_status flinch_ragdoll_let_go(flinch_world *world, flinch_character_id id) {
    character *self;
    TRY(flinch_character_find(world, id, &self));
    self->state.pulled_body = FLINCH_NONE;
    return FLINCH_OK;
}
