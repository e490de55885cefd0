/* Slots that were added after a save are given back, empty, so that a replay adds them as the first run did.
 */
#include "snapshot/rollback_slots.h"

typedef struct saved_counts {
    int32_t engine_slots, slots;
} saved_counts;

/* It is followed by its shapes. */
typedef struct saved_engine_slot {
    uint64_t key;
    int32_t body_count, user;
} saved_engine_slot;

/* With an owner, it is followed by the ragdoll, its fades and lifts, its two poses and, outside the engine,
 * its solver.
 */
typedef struct saved_slot {
    int32_t owner, engine;
} saved_slot;

static size_t solver_size(const pool_slot *slot) {
    bool solved = slot->engine < 0 && slot->doll.simulating;
    return solved ? offsetof(solver, bodies) + (size_t)slot->build.body_count * sizeof(solver_body) : 0;
}

static size_t lifts_size(const pool_slot *slot) {
    return slot->lifting.active ? (size_t)slot->build.body_count * sizeof(body_lift) : 0;
}

void flinch_rollback_put_slots(writer *out, const flinch_world *world) {
    put(out, &(saved_counts){world->engine_slot_count, world->slot_count}, sizeof(saved_counts));
    for (int32_t e = 0; e < world->engine_slot_count; e++) {
        const ragdoll_build *build = &world->engine_slots[e].build;
        saved_engine_slot saved = {build->key, build->key ? build->body_count : 0,
                                   world->engine_slots[e].user};
        put(out, &saved, sizeof saved);
        put(out, build->shapes, (size_t)saved.body_count * sizeof *build->shapes);
    }
    for (int32_t s = 0; s < world->slot_count; s++) {
        const pool_slot *slot = &world->slots[s];
        put(out, &(saved_slot){slot->owner, slot->engine}, sizeof(saved_slot));
        if (slot->owner < 0)
            continue;
        const flinch_rig *rig = world->characters[slot->owner]->rig;
        for (int32_t i = 0; i < RAGDOLL_SPANS; i++) {
            byte_span used = ragdoll_span(i, rig->info.body_count);
            put(out, (const char *)&slot->doll + used.offset, used.size);
        }
        put(out, slot->fades, (size_t)rig->info.body_count * sizeof *slot->fades);
        put(out, &slot->lifting, sizeof slot->lifting);
        put(out, slot->lifts, lifts_size(slot));
        put(out, slot->animated, (size_t)rig->joint_count * sizeof *slot->animated);
        put(out, slot->held, flinch_pose_size(rig->info.skeleton));
        put(out, &slot->solver, solver_size(slot));
    }
}

static saved_counts take_counts(cursor *at) {
    saved_counts counts;
    take(at, &counts, sizeof counts);
    return counts;
}

bool flinch_rollback_slots_fit(const flinch_world *world, cursor at) {
    saved_counts counts = take_counts(&at);
    return counts.engine_slots <= world->engine_slot_capacity && counts.slots <= world->slot_capacity &&
           (counts.slots == 0 ||
            (world->slots[counts.slots - 1].animated && world->slots[counts.slots - 1].held));
}

/* The next saved slot, or an empty one past the last. */
static void take_engine_slot(cursor *at, bool was_saved, engine_slot *slot) {
    saved_engine_slot saved = {.user = FLINCH_NONE};
    if (was_saved)
        take(at, &saved, sizeof saved);
    slot->user = saved.user;
    slot->build.key = saved.key;
    slot->build.body_count = saved.body_count;
    take(at, slot->build.shapes, (size_t)saved.body_count * sizeof *slot->build.shapes);
}

/* The character whose bodies are in the engine in this slot, or NULL. */
static character *entered_in(const flinch_world *world, int32_t index) {
    int32_t user = index < world->engine_slot_count ? world->engine_slots[index].user : FLINCH_NONE;
    return user >= 0 && world->slots[user].doll.simulating ? world->characters[world->slots[user].owner]
                                                           : NULL;
}

/* What is done to each slot that is built otherwise now than as `saved`. */
typedef flinch_status slot_change(flinch_world *world, int32_t index, const ragdoll_build *saved);

static flinch_status change_slots(flinch_world *world, cursor at, slot_change *change) {
    int32_t count = take_counts(&at).engine_slots;
    engine_slot saved;
    for (int32_t e = 0; e < max_i(count, world->engine_slot_count); e++) {
        take_engine_slot(&at, e < count, &saved);
        if (saved.build.key != world->engine_slots[e].build.key)
            TRY(change(world, e, &saved.build));
    }
    return FLINCH_OK;
}

static flinch_status leave_slot(flinch_world *world, int32_t index, const ragdoll_build *saved) {
    (void)saved;
    if (entered_in(world, index))
        world->physics.leave(world->physics.context, index);
    return FLINCH_OK;
}

/* All are cleared before any is built, so that the engine has the bodies that it had then. */
static flinch_status clear_slot(flinch_world *world, int32_t index, const ragdoll_build *saved) {
    (void)saved;
    if (world->physics.clear)
        world->physics.clear(world->physics.context, index);
    return FLINCH_OK;
}

static flinch_status build_as_saved(flinch_world *world, int32_t index, const ragdoll_build *saved) {
    return saved->key ? world->physics.build(world->physics.context, index, saved->shapes, saved->body_count)
                      : FLINCH_OK;
}

/* The engine has refused. If it will not take the present ragdoll back either, the solver does. */
static flinch_status build_as_now(flinch_world *world, int32_t index, const ragdoll_build *saved) {
    (void)saved;
    engine_slot *slot = &world->engine_slots[index];
    character *entered = entered_in(world, index);
    if (build_as_saved(world, index, &slot->build) != FLINCH_OK) {
        slot->build.key = 0;
        if (slot->user >= 0)
            flinch_engine_release(world->characters[world->slots[slot->user].owner]);
    }
    if (entered)
        flinch_bodies_reenter(entered);
    return FLINCH_OK;
}

flinch_status flinch_rollback_engine(flinch_world *world, cursor at, const void *state, size_t size) {
    const flinch_physics *physics = &world->physics;
    assert_ok(change_slots(world, at, leave_slot));
    assert_ok(change_slots(world, at, clear_slot));
    flinch_status status = change_slots(world, at, build_as_saved);
    if (status == FLINCH_OK && back_end_saves(world))
        status = physics->restore(physics->context, state, size);
    if (status == FLINCH_OK)
        return status;
    assert_ok(change_slots(world, at, clear_slot));
    assert_ok(change_slots(world, at, build_as_now));
    return FAIL(&world->error, status, "the physics engine could not go back: %s",
                flinch_status_name(status));
}

static void take_slot(flinch_world *world, pool_slot *slot, cursor *at) {
    saved_slot saved;
    take(at, &saved, sizeof saved);
    slot->owner = saved.owner;
    slot->engine = saved.engine;
    slot->doll.simulating = slot->doll.awake = false;
    if (saved.owner < 0)
        return;
    character *owner = world->characters[saved.owner];
    if (slot->build.key != flinch_ragdoll_key(owner->rig, owner->state.scale))
        flinch_ragdoll_shape(owner->rig, owner->state.scale, &slot->build);
    for (int32_t i = 0; i < RAGDOLL_SPANS; i++) {
        byte_span used = ragdoll_span(i, owner->rig->info.body_count);
        take(at, (char *)&slot->doll + used.offset, used.size);
    }
    take(at, slot->fades, (size_t)owner->rig->info.body_count * sizeof *slot->fades);
    take(at, &slot->lifting, sizeof slot->lifting);
    take(at, slot->lifts, lifts_size(slot));
    take(at, slot->animated, (size_t)owner->rig->joint_count * sizeof *slot->animated);
    take(at, slot->held, flinch_pose_size(owner->rig->info.skeleton));
    take(at, &slot->solver, solver_size(slot));
    if (slot->engine >= 0 && slot->doll.simulating && !back_end_saves(world))
        flinch_bodies_reenter(owner);
}

void flinch_rollback_take_slots(flinch_world *world, cursor *at) {
    saved_counts counts = take_counts(at);
    for (int32_t e = 0; e < max_i(counts.engine_slots, world->engine_slot_count); e++) {
        engine_slot *slot = &world->engine_slots[e];
        uint64_t key = slot->build.key;
        bool entered =
            e < world->engine_slot_count && slot->user >= 0 && world->slots[slot->user].doll.simulating;
        take_engine_slot(at, e < counts.engine_slots, slot);
        if (entered && key == slot->build.key && !back_end_saves(world))
            world->physics.leave(world->physics.context, e);
    }
    world->engine_slot_count = counts.engine_slots;
    world->slot_count = counts.slots;
    for (int32_t s = 0; s < counts.slots; s++)
        take_slot(world, &world->slots[s], at);
}
