/* Who has which ragdoll of the pool. It grows, so that nobody has to wait for one. */
#include "character/world.h"
#include "pose/pose.h"

#define DROP_FADE 0.2f

bool flinch_pool_add_slot(flinch_world *world) {
    const flinch_allocator *allocator = &world->def.allocator;
    int32_t count = world->slot_count;
    if (count == world->slot_capacity) {
        int32_t capacity = max_i(2 * count, 4);
        pool_slot *grown =
            memory_grow(allocator, world->slots, (size_t)count, (size_t)capacity, sizeof *grown);
        if (!grown)
            return false;
        world->slots = grown;
        world->slot_capacity = capacity;
    }
    /* After a rollback, it may have been made before. */
    pool_slot *slot = &world->slots[count];
    if (!slot->animated)
        slot->animated = ARENA_NEW(&world->memory, mat3x4, world->def.max_joints);
    if (!slot->held)
        slot->held = arena_new(&world->memory, 1, pose_bytes(world->def.max_joints));
    if (!slot->animated || !slot->held)
        return false;
    slot->owner = slot->engine = FLINCH_NONE;
    world->slot_count++;
    return true;
}

void flinch_pool_release(character *self) {
    pool_slot *slot = slot_of(self);
    if (!slot)
        return;
    assert(slot->owner == (int32_t)self->id.index);
    flinch_simulation_stop(self);
    flinch_engine_release(self);
    slot->owner = FLINCH_NONE;
    self->state.slot = FLINCH_NONE;
    self->state.fade = (fade_state){0};
}

bool flinch_pool_only_reacts(const character *self) {
    const character_state *state = &self->state;
    bool commanded = state->sets.simulated &&
                     (state->sets.simulated & ~flinch_weights_pinned(self->rig, FLINCH_PIN_SIMULATED));
    return phase_in(state->phase, ON_FEET_PHASES) && !commanded && state->pulled_body < 0 &&
           !state->fade.from_held;
}

void flinch_pool_drop_reaction(character *self) {
    character_state *state = &self->state;
    if (!simulating_slot(self) || !flinch_pool_only_reacts(self))
        return;
    flinch_character_begin_fade(self, state->sets.kicked | state->sets.simulated, DROP_FADE);
    flinch_weights_drop_kicks(&state->sets);
    flinch_simulation_stop(self);
    flinch_engine_release(self);
}

void flinch_pool_keep_simulating(character *self) {
    if (simulating_slot(self))
        return;
    bool optional = flinch_pool_only_reacts(self);
    if (optional && slot_of(self) && slot_of(self)->engine < 0) {
        if (self->state.fade.bodies)
            return;
        flinch_pool_release(self);
    }
    /* With no slot now, it tries again in the next frame. */
    if ((!optional || self->state.wants_bodies) &&
        flinch_pool_acquire(self, optional ? NEED_REACTION : NEED_COMMAND, NULL) == FLINCH_OK)
        flinch_simulation_start(self);
}

flinch_status flinch_pool_acquire(character *self, pool_need need, flinch_error *error) {
    flinch_world *world = self->world;
    if (self->state.slot >= 0)
        return FLINCH_OK;
    if (!self->rig->info.body_count)
        return FAIL(error, FLINCH_NO_BODIES, "the rig has no bodies");
    int32_t index = 0;
    while (index < world->slot_count && world->slots[index].owner >= 0)
        index++;
    if (index == world->slot_count && need == NEED_REACTION)
        return FAIL(error, FLINCH_NO_BODIES, "the pool has no ragdoll to spare");
    if (index == world->slot_count && !flinch_pool_add_slot(world))
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "no memory for a ragdoll");
    pool_slot *slot = &world->slots[index];
    if (slot->build.key != flinch_ragdoll_key(self->rig, self->state.scale))
        flinch_ragdoll_shape(self->rig, self->state.scale, &slot->build);
    if (capsules_check(slot->build.shapes, slot->build.body_count) != FLINCH_OK)
        return FAIL(error, FLINCH_DEGENERATE_BODY, "at this scale, a body of the rig has no size or no mass");
    for (int32_t i = 0; i < RAGDOLL_SPANS; i++) {
        byte_span used = ragdoll_span(i, slot->build.body_count);
        memset((char *)&slot->doll + used.offset, 0, used.size);
    }
    slot->lifting = (lifting_state){0};
    slot->owner = (int32_t)self->id.index;
    self->state.slot = index;
    if (flinch_engine_acquire(self, need) || need == NEED_COMMAND)
        return FLINCH_OK;
    flinch_pool_release(self);
    return FAIL(error, FLINCH_NO_BODIES, "the physics engine has no ragdoll to spare");
}
