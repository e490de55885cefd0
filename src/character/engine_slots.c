/* Which ragdolls have bodies in the physics engine. One that has none is moved by Flinch's own solver. */
#include "character/world.h"

static flinch_status build(const character *self, int32_t index) {
    const flinch_physics *physics = &self->world->physics;
    ragdoll_build *built = &self->world->engine_slots[index].build;
    if (built->key == flinch_ragdoll_key(self->rig, self->state.scale))
        return FLINCH_OK;
    flinch_ragdoll_shape(self->rig, self->state.scale, built);
    flinch_status status = physics->build(physics->context, index, built->shapes, built->body_count);
    if (status != FLINCH_OK)
        built->key = 0;
    return status;
}

flinch_status flinch_engine_prepare(character *self) {
    flinch_world *world = self->world;
    flinch_status status = FLINCH_OK;
    for (int32_t e = 0; e < world->engine_slot_count && self->rig->info.body_count; e++)
        if (!world->engine_slots[e].build.key) {
            status = build(self, e);
            break;
        }
    if (status == FLINCH_OK || status == FLINCH_PHYSICS_FULL)
        return FLINCH_OK;
    return FAIL(&world->error, status, "the physics engine could not build the ragdoll: %s",
                flinch_status_name(status));
}

static bool add_slot(flinch_world *world) {
    const flinch_physics *physics = &world->physics;
    int32_t count = world->engine_slot_count;
    if (world->def.max_ragdolls >= 0 || !physics->grow)
        return false;
    if (count == world->engine_slot_capacity) {
        engine_slot *grown = memory_grow(&world->def.allocator, world->engine_slots, (size_t)count,
                                         2 * (size_t)count, sizeof *grown);
        if (!grown)
            return false;
        world->engine_slots = grown;
        world->engine_slot_capacity = 2 * count;
    }
    if (physics->grow(physics->context, count + 1) != FLINCH_OK)
        return false;
    world->engine_slots[world->engine_slot_count++] = (engine_slot){.user = FLINCH_NONE};
    return true;
}

/* One that is already built for this character, else an empty one, else any. */
static int32_t free_slot(const character *self, bool may_be_empty) {
    const flinch_world *world = self->world;
    uint64_t key = flinch_ragdoll_key(self->rig, self->state.scale);
    int32_t best = FLINCH_NONE;
    for (int32_t e = 0; e < world->engine_slot_count; e++) {
        const engine_slot *slot = &world->engine_slots[e];
        if (slot->user >= 0 || (!slot->build.key && !may_be_empty))
            continue;
        if (slot->build.key == key)
            return e;
        if (best < 0 || !slot->build.key)
            best = e;
    }
    return best;
}

/* Where the engine has no bodies left for an empty slot, those of a slot that nobody is using may do. */
static bool take_free_slot(character *self) {
    flinch_world *world = self->world;
    int32_t index = free_slot(self, true);
    flinch_status status = index < 0 ? FLINCH_PHYSICS_FULL : build(self, index);
    while (status == FLINCH_PHYSICS_FULL && (index = free_slot(self, false)) >= 0)
        status = build(self, index);
    if (status == FLINCH_OK) {
        world->engine_slots[index].user = self->state.slot;
        slot_of(self)->engine = index;
    } else if (status != FLINCH_PHYSICS_FULL) {
        flinch_event event = flinch_event_make(world, self, FLINCH_EVENT_PHYSICS_FAILED);
        event.as.failure = status;
        flinch_event_push(world, &event);
    }
    return status == FLINCH_OK;
}

void flinch_engine_release(character *self) {
    pool_slot *slot = slot_of(self);
    if (slot->engine >= 0)
        self->world->engine_slots[slot->engine].user = FLINCH_NONE;
    slot->engine = FLINCH_NONE;
}

static character *user_of(const flinch_world *world, int32_t index) {
    int32_t user = world->engine_slots[index].user;
    return user < 0 ? NULL : world->characters[world->slots[user].owner];
}

/* What it costs to take a character's bodies: the lower, the sooner they are taken. */
typedef enum claim {
    CLAIM_REACTION, /* its flinch or stagger goes on without physics */
    CLAIM_ASLEEP,
    CLAIM_MOVING
} claim;

static claim claim_of(const character *holder) {
    return flinch_pool_only_reacts(holder) ? CLAIM_REACTION
           : slot_of(holder)->doll.awake   ? CLAIM_MOVING
                                           : CLAIM_ASLEEP;
}

static bool may_take(const character *self, pool_need need, const character *holder) {
    claim held = claim_of(holder);
    bool lesser = holder->state.importance < self->state.importance;
    if (!simulating_slot(holder))
        return false;
    return need == NEED_REACTION ? held == CLAIM_REACTION && lesser : held != CLAIM_MOVING || lesser;
}

/* `awake_only` where it is the budget that is full, which a sleeper is not counted in. */
static bool evict_one(const character *self, pool_need need, bool awake_only) {
    character *weakest = NULL;
    for (int32_t e = 0; e < self->world->engine_slot_count; e++) {
        character *holder = user_of(self->world, e);
        if (!holder || !may_take(self, need, holder) || (awake_only && !slot_of(holder)->doll.awake))
            continue;
        if (!weakest || claim_of(holder) < claim_of(weakest) ||
            (claim_of(holder) == claim_of(weakest) && holder->state.importance < weakest->state.importance))
            weakest = holder;
    }
    if (weakest && claim_of(weakest) == CLAIM_REACTION)
        flinch_pool_drop_reaction(weakest);
    else if (weakest) {
        flinch_bodies_leave(weakest);
        flinch_engine_release(weakest);
        flinch_bodies_reenter(weakest);
    }
    return weakest != NULL;
}

static int32_t count_slots(const flinch_world *world, bool awake_only) {
    int32_t count = 0;
    for (int32_t e = 0; e < world->engine_slot_count; e++) {
        int32_t user = world->engine_slots[e].user;
        count += user >= 0 && (!awake_only || world->slots[user].doll.awake);
    }
    return count;
}

bool flinch_engine_acquire(character *self, pool_need need) {
    flinch_world *world = self->world;
    assert(slot_of(self) && slot_of(self)->engine < 0 && !slot_of(self)->doll.simulating);
    if (!self->state.wants_bodies || world->state.budget == 0 ||
        (count_slots(world, true) >= world->state.budget && !evict_one(self, need, true)))
        return false;
    if (need == NEED_COMMAND && count_slots(world, false) == world->engine_slot_count && add_slot(world) &&
        take_free_slot(self))
        return true;
    return take_free_slot(self) || (evict_one(self, need, false) && take_free_slot(self));
}
