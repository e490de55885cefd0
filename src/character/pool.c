/* Who has which ragdoll of the pool. */
#include "reaction/reaction.h"

#define DROP_FADE 0.2f

static flinch_status build(const character *self, int32_t index, flinch_error *error) {
    const flinch_physics *physics = &self->world->physics;
    ragdoll_build *built = &self->world->slots[index].build;
    flinch_ragdoll_shape(self->rig, self->state.scale, built);
    flinch_status status = physics->build(physics->context, index, built->shapes, built->body_count);
    if (status == FLINCH_OK)
        return status;
    built->key = 0;
    return FAIL(error, status, "the physics engine could not build the ragdoll: %s",
                flinch_status_name(status));
}

flinch_status flinch_pool_prepare(character *self) {
    flinch_world *world = self->world;
    for (int32_t s = 0; s < world->slot_count && self->rig->info.body_count; s++)
        if (!world->slots[s].build.key)
            return build(self, s, &world->error);
    return FLINCH_OK;
}

void flinch_pool_release(character *self) {
    pool_slot *slot = slot_of(self);
    if (!slot)
        return;
    flinch_simulation_stop(self);
    slot->owner = FLINCH_NONE;
    self->state.slot = FLINCH_NONE;
    self->state.fade.from_held = self->state.fall.frozen = false;
}

/* Its bodies are only for a flinch, a stagger or a pinned tail, which it can do without. */
static bool only_reacts(const character *self) {
    const character_state *state = &self->state;
    bool commanded = state->sets.simulated &&
                     (state->sets.simulated & ~flinch_weights_pinned(self->rig, FLINCH_PIN_SIMULATED));
    return state->state == FLINCH_STATE_ANIMATED && !commanded && state->pulled_body < 0 &&
           !state->fade.from_held;
}

void flinch_pool_drop_reaction(character *self) {
    character_state *state = &self->state;
    if (!simulating_slot(self) || !only_reacts(self))
        return;
    flinch_fade_begin(self, state->sets.kicked | state->sets.simulated, DROP_FADE);
    flinch_weights_drop_kicks(&state->sets, self->weights);
    flinch_pool_release(self);
}

void flinch_pool_keep_simulating(character *self) {
    if (simulating_slot(self))
        return;
    bool optional = only_reacts(self);
    if (!optional || self->state.wants_bodies)
        (void)flinch_simulation_ensure(self, optional ? NEED_REACTION : NEED_COMMAND, NULL);
}

/* What it costs to take a character's slot: the lower, the sooner it is taken. */
typedef enum claim {
    CLAIM_REACTION, /* its flinch or stagger goes on without physics */
    CLAIM_CORPSE,   /* it lies as it is, for good */
    CLAIM_KEPT
} claim;

static claim claim_of(const character *holder) {
    if (only_reacts(holder))
        return CLAIM_REACTION;
    return holder->state.dead && holder->state.at_rest && !slot_of(holder)->doll.awake ? CLAIM_CORPSE
                                                                                       : CLAIM_KEPT;
}

static bool evict_one(const character *self, pool_need need) {
    const flinch_world *world = self->world;
    character *weakest = NULL;
    claim weakest_claim = CLAIM_KEPT;
    for (int32_t s = 0; s < world->slot_count; s++) {
        character *holder = world->slots[s].owner < 0 ? NULL : world->characters[world->slots[s].owner];
        claim held = holder ? claim_of(holder) : CLAIM_KEPT;
        if (held == CLAIM_KEPT ||
            (need == NEED_REACTION &&
             (held != CLAIM_REACTION || holder->state.importance >= self->state.importance)))
            continue;
        if (!weakest || held < weakest_claim ||
            (held == weakest_claim && holder->state.importance < weakest->state.importance)) {
            weakest = holder;
            weakest_claim = held;
        }
    }
    if (weakest) {
        flinch_pool_drop_reaction(weakest);
        flinch_pool_release(weakest);
    }
    return weakest != NULL;
}

static bool has_room(const flinch_world *world, pool_need need) {
    int32_t used = 0, awake = 0;
    for (int32_t s = 0; s < world->slot_count; s++) {
        const pool_slot *slot = &world->slots[s];
        used += slot->owner >= 0;
        awake += slot->owner >= 0 && slot->doll.simulating && slot->doll.awake;
    }
    return used < world->slot_count && (need == NEED_COMMAND || awake < world->state.budget);
}

/* One that is already built for this character, else an empty one, else any. */
static int32_t free_slot(const flinch_world *world, uint64_t key) {
    int32_t best = FLINCH_NONE;
    for (int32_t s = 0; s < world->slot_count; s++) {
        const pool_slot *slot = &world->slots[s];
        if (slot->owner < 0 && slot->build.key == key)
            return s;
        if (slot->owner < 0 && (best < 0 || !slot->build.key))
            best = s;
    }
    return best;
}

flinch_status flinch_pool_acquire(character *self, pool_need need, flinch_error *error) {
    flinch_world *world = self->world;
    if (self->state.slot >= 0)
        return FLINCH_OK;
    if (!world->physics.reserve || !self->rig->info.body_count)
        return FAIL(error, FLINCH_NO_BODIES,
                    world->physics.reserve ? "the rig has no bodies" : "the world has no physics");
    if ((need == NEED_REACTION && world->state.budget == 0) ||
        (!has_room(world, need) && !evict_one(self, need)))
        return FAIL(error, FLINCH_NO_BODIES, "all %d ragdolls of the pool are in use", world->slot_count);
    uint64_t key = flinch_ragdoll_key(self->rig, self->state.scale);
    int32_t index = free_slot(world, key);
    flinch_status status = world->slots[index].build.key == key ? FLINCH_OK : build(self, index, error);
    if (status == FLINCH_OK) {
        world->slots[index].owner = (int32_t)self->id.index;
        self->state.slot = index;
    } else if (!error && !self->state.fall.waiting) {
        flinch_event event = flinch_event_make(world, self, FLINCH_EVENT_PHYSICS_FAILED);
        event.as.failure = status;
        flinch_event_push(world, &event);
    }
    return status;
}
