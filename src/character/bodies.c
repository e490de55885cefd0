/* A slot's bodies, in the physics engine or in Flinch's own solver. */
#include "character/world.h"

static solver_job job_of(const character *self) {
    pool_slot *slot = slot_of(self);
    return (solver_job){&slot->solver,          slot->build.shapes, slot->doll.current,
                        slot->build.body_count, scenery_of(self),   flinch_world_gravity(self->world)};
}

void flinch_bodies_enter(character *self) {
    const flinch_physics *physics = &self->world->physics;
    const pool_slot *slot = slot_of(self);
    if (slot->engine >= 0) {
        physics->enter(physics->context, slot->engine, slot->doll.current, self->state.group);
        return;
    }
    solver_job job = job_of(self);
    flinch_solver_enter(&job);
}

void flinch_bodies_leave(character *self) {
    const flinch_physics *physics = &self->world->physics;
    if (slot_of(self)->engine >= 0)
        physics->leave(physics->context, slot_of(self)->engine);
}

void flinch_bodies_reenter(character *self) {
    ragdoll *doll = &slot_of(self)->doll;
    flinch_bodies_enter(self);
    doll->limp = false;
    if (!doll->awake)
        flinch_bodies_sleep(self);
}

void flinch_bodies_control(character *self, const flinch_body_control *controls, float seconds) {
    const flinch_physics *physics = &self->world->physics;
    if (slot_of(self)->engine >= 0) {
        physics->control(physics->context, slot_of(self)->engine, controls, seconds);
        return;
    }
    solver_job job = job_of(self);
    flinch_solver_control(&job, controls, seconds);
}

void flinch_bodies_write(character *self) {
    const flinch_physics *physics = &self->world->physics;
    const pool_slot *slot = slot_of(self);
    if (slot->engine >= 0) {
        physics->write(physics->context, slot->engine, slot->doll.current);
        return;
    }
    solver_job job = job_of(self);
    flinch_solver_write(&job);
}

void flinch_bodies_sleep(character *self) {
    const flinch_physics *physics = &self->world->physics;
    pool_slot *slot = slot_of(self);
    slot->doll.awake = false;
    if (slot->engine >= 0) {
        physics->sleep(physics->context, slot->engine);
        return;
    }
    solver_job job = job_of(self);
    flinch_solver_sleep(&job);
}

bool flinch_bodies_awake(character *self) {
    const flinch_physics *physics = &self->world->physics;
    if (slot_of(self)->engine >= 0)
        return physics->awake(physics->context, slot_of(self)->engine);
    solver_job job = job_of(self);
    return flinch_solver_watch(&job);
}

void flinch_bodies_read(character *self, float seconds) {
    const flinch_physics *physics = &self->world->physics;
    pool_slot *slot = slot_of(self);
    if (slot->engine >= 0) {
        physics->read(physics->context, slot->engine, slot->doll.current);
        return;
    }
    solver_job job = job_of(self);
    flinch_solver_step(&job, seconds);
}
