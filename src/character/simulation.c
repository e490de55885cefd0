/* A character's bodies in the physics world: entering it, and leaving it. */
#include "character/world.h"

body_set flinch_simulated_bodies(const character *self) {
    const character_state *state = &self->state;
    if (!phase_in(state->phase, ON_FEET_PHASES))
        return phase_is_down(state->phase) ? every_body(self->rig) : 0;
    body_set flagged = (state->sets.simulated | state->sets.kicked) & ~body_bit(0);
    return flagged ? flinch_bodies_with_descendants(self->rig, flagged) : 0;
}

/* How far the engine's next states are ahead of the shown pose. Inside a frame they may be behind it. */
static float lead_on_shown(const character *self) {
    const flinch_world *world = self->world;
    if (world->stage != STAGE_BETWEEN_HALVES && world->stage != STAGE_TICKING)
        return (float)fmax(world->state.lead, 0);
    double ticking = world->stage == STAGE_TICKING ? world->state.tick_seconds : 0;
    double lead = fmax(world->state.lead + ticking, -world->def.tick * world->def.max_ticks);
    return (float)lead + (self->state.pose_due ? self->state.step : 0);
}

void flinch_simulation_start_from(character *self, const flinch_body_state *states) {
    pool_slot *slot = slot_of(self);
    assert(slot && slot->build.body_count == self->rig->info.body_count);
    flinch_ragdoll_seed(&slot->doll, &slot->build, states, lead_on_shown(self));
    memcpy(slot->animated, self->joints, (size_t)self->rig->joint_count * sizeof *self->joints);
    flinch_bodies_from_joints(self->rig, self->joints, &slot->doll.animated);
    if (!slot->doll.simulating)
        flinch_bodies_enter(self);
    slot->doll.simulating = true;
    slot->doll.stopped = self->state.at_rest = false;
}

void flinch_simulation_start(character *self) {
    const character_state *state = &self->state;
    const flinch_rig *rig = self->rig;
    /* The game may already have moved the root on for the coming frame. */
    bool moved_on =
        v3_length(dv3_sub(state->position, state->shown_position)) < 0.25f * v3_length(state->velocity);
    root_frame root = root_at(self, moved_on ? state->shown_position : state->position, state->heading);
    flinch_body_state states[FLINCH_MAX_BODIES] = {0};
    const pool_slot *slot = simulating_slot(self);
    if (!slot)
        flinch_shown_motion(self, &root, states);
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        body_frame now = flinch_body_frame(&rig->bodies[b], &self->joints[rig->bodies[b].joint]);
        states[b].position = point_to_physics(&root, now.position);
        states[b].rotation = quat_unit(rotation_to_physics(&root, now.rotation));
        /* Bodies that already move keep their velocities, with any impulse that has not shown yet. */
        if (slot) {
            const flinch_body_state *moving = &slot->doll.current[b];
            vec3 center = quat_rotate(states[b].rotation, body_center(&slot->build.shapes[b]));
            states[b].spin = moving->spin;
            states[b].velocity = v3_sub(moving->velocity, v3_cross(moving->spin, center));
        }
    }
    flinch_simulation_start_from(self, states);
    const unshown_blow *unshown = &state->unshown;
    if (phase_is_down(state->phase) && v3_length(unshown->velocity) > 0) {
        flinch_simulation_impel(self, unshown->body, unshown->point, unshown->velocity, INFINITY);
        self->state.unshown = (unshown_blow){0};
    }
}

void flinch_simulation_stop(character *self) {
    pool_slot *slot = simulating_slot(self);
    if (!slot)
        return;
    flinch_bodies_leave(self);
    slot->doll.simulating = slot->doll.awake = false;
}

flinch_status flinch_simulation_ensure(character *self, pool_need need, flinch_error *error) {
    if (simulating_slot(self))
        return FLINCH_OK;
    TRY(flinch_pool_acquire(self, need, error));
    flinch_simulation_start(self);
    return FLINCH_OK;
}

void flinch_simulation_impel(character *self, int32_t body, vec3 point, vec3 velocity, float most_speed) {
    pool_slot *slot = simulating_slot(self);
    assert(slot);
    body_set bodies = flinch_simulated_bodies(self);
    float mass = 0;
    for (int32_t b = 0; b < slot->build.body_count; b++) {
        mass += has_body(bodies, b) ? slot->build.shapes[b].mass : 0;
        if (body < 0 && has_body(bodies, b))
            slot->doll.current[b].velocity = v3_add(slot->doll.current[b].velocity, velocity);
    }
    if (body < 0) {
        slot->doll.awake = slot->doll.edited = true;
        return;
    }
    vec3 impulse = v3_limit(v3_scale(velocity, mass_of(self)), mass * most_speed);
    /* The physical body may be a little away from the shown one, so the point is taken on the body. */
    const rig_body *rest = &self->rig->bodies[body];
    body_frame shown = flinch_body_frame(rest, &self->joints[rest->joint]);
    vec3 arm = quat_rotate(quat_inverse(shown.rotation), v3_sub(point, shown.position));
    const flinch_body_state *state = &slot->doll.current[body];
    flinch_ragdoll_push(
        &slot->doll, &slot->build, bodies, body,
        dv3_add(state->position, quat_rotate(state->rotation, v3_mul(arm, self->state.scale))), impulse,
        2 * pace_of(self) + 1.25f * v3_length(impulse) / max_f(mass, 1e-12f));
}

float flinch_simulation_lag(const character *self) {
    return (float)(self->world->state.lead + self->world->state.delay);
}

void flinch_simulation_follow_hit_stop(character *self) {
    pool_slot *slot = simulating_slot(self);
    if (!slot)
        return;
    if (self->state.hit_stop > 0 && !slot->doll.stopped)
        flinch_ragdoll_rewind(&slot->doll, slot->build.body_count, flinch_simulation_lag(self));
    slot->doll.stopped = self->state.hit_stop > 0;
}
