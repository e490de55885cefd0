/* The whole world as bytes, for the same world in the same run: a header, then each character, each slot of
 * the pool, the events, the back end's state, and a checksum. */
#include "character/world.h"
#include "flinch/snapshot.h"

typedef struct saved_header {
    const flinch_world *world;
    int32_t limits[4]; /* a later world may have the same address */
    size_t physics_size;
    world_state state;
} saved_header;

/* It is followed by the character's `size` bytes. */
typedef struct saved_character {
    const flinch_rig *rig; /* NULL for a free index */
    size_t size;
    uint32_t generation;
    uint32_t own_pose;
} saved_character;

/* It is followed by its shapes and, if it has an owner, by the ragdoll and its two poses. */
typedef struct saved_slot {
    uint64_t key;
    int32_t body_count;
    int32_t owner;
    size_t animated_size, held_size;
} saved_slot;

typedef struct writer {
    unsigned char *bytes; /* NULL only measures */
    size_t size;
} writer;

typedef const unsigned char *cursor;

static void put(writer *out, const void *data, size_t size) {
    if (out->bytes)
        memcpy(out->bytes + out->size, data, size);
    out->size += size;
}

static void take(cursor *at, void *data, size_t size) {
    memcpy(data, *at, size);
    *at += size;
}

/* In four lanes, which keeps up with copying. */
static uint64_t checksum(const unsigned char *bytes, size_t size) {
    uint64_t lanes[4] = {size, 1, 2, 3}, words[4];
    for (size_t at = 0; at < size; at += sizeof words) {
        if (size - at >= sizeof words)
            memcpy(words, bytes + at, sizeof words);
        else
            memcpy(memset(words, 0, sizeof words), bytes + at, size - at);
        for (int i = 0; i < 4; i++) {
            uint64_t mixed = (lanes[i] ^ words[i]) * 0x9e3779b97f4a7c15u;
            lanes[i] = mixed << 31 | mixed >> 33;
        }
    }
    return lanes[0] + 3 * lanes[1] + 5 * lanes[2] + 7 * lanes[3];
}

static saved_header header_of(const flinch_world *world, size_t physics_size) {
    return (saved_header){
        world,
        {world->def.max_characters, world->def.max_joints, world->slot_count, world->state.queue.capacity},
        physics_size,
        world->state};
}

static bool back_end_saves(const flinch_world *world) {
    return world->physics.save && world->physics.restore;
}

/* ---- Saving ---- */

static void put_character(writer *out, const flinch_world *world, int32_t index) {
    const character *self = world->characters[index];
    saved_character saved = {.generation = world->generations[index]};
    if (self)
        saved = (saved_character){self->rig, self->state_size, saved.generation, self->own_pose != NULL};
    put(out, &saved, sizeof saved);
    if (self)
        put(out, (const char *)self + offsetof(character, state), saved.size);
}

static void put_slot(writer *out, const flinch_world *world, const pool_slot *slot) {
    saved_slot saved = {slot->build.key, slot->build.key ? slot->build.body_count : 0, slot->owner, 0, 0};
    if (slot->owner >= 0) {
        const flinch_rig *rig = world->characters[slot->owner]->rig;
        saved.animated_size = (size_t)rig->joint_count * sizeof *slot->animated;
        saved.held_size = flinch_pose_size(rig->info.skeleton);
    }
    put(out, &saved, sizeof saved);
    put(out, slot->build.shapes, (size_t)saved.body_count * sizeof *slot->build.shapes);
    put(out, slot->build.leverage, (size_t)saved.body_count * sizeof *slot->build.leverage);
    if (slot->owner < 0)
        return;
    put(out, &slot->doll, sizeof slot->doll);
    put(out, slot->animated, saved.animated_size);
    put(out, slot->held, saved.held_size);
}

/* All but the back end's state and the checksum. */
static void put_world(writer *out, const flinch_world *world, size_t physics_size) {
    saved_header header = header_of(world, physics_size);
    put(out, &header, sizeof header);
    for (int32_t i = 0; i < world->state.range_size; i++)
        put_character(out, world, i);
    for (int32_t s = 0; s < world->slot_count; s++)
        put_slot(out, world, &world->slots[s]);
    put(out, world->events, (size_t)world->state.queue.count * sizeof *world->events);
}

flinch_status flinch_world_save(flinch_world *world, void *buffer, size_t capacity, size_t *size) {
    TRY(flinch_world_expect_phase(world, PHASE_BETWEEN_FRAMES, "saving a world"));
    if (!size)
        return FAIL(&world->error, FLINCH_BAD_ARGUMENT, "there is nowhere to put the size");
    const flinch_physics *physics = &world->physics;
    size_t physics_size = back_end_saves(world) ? physics->save(physics->context, NULL, 0) : 0;
    writer out = {0};
    put_world(&out, world, physics_size);
    *size = out.size + physics_size + sizeof(uint64_t);
    if (!buffer)
        return FLINCH_OK;
    if (capacity < *size)
        return FAIL(&world->error, FLINCH_OVER_LIMIT, "the world's state takes %zu bytes; the buffer has %zu",
                    *size, capacity);
    out = (writer){buffer, 0};
    put_world(&out, world, physics_size);
    if (back_end_saves(world))
        out.size += physics->save(physics->context, out.bytes + out.size, physics_size);
    uint64_t sum = checksum(out.bytes, out.size);
    put(&out, &sum, sizeof sum);
    return FLINCH_OK;
}

/* ---- Restoring: all that can fail comes before any change to the world ---- */

typedef struct restoration {
    flinch_world *world;
    saved_header header;
    cursor characters, slots, physics;
    character **revived; /* by index: those that need memory of their own; NULL if none does */
} restoration;

static flinch_status open_saved(restoration *job, const unsigned char *bytes, size_t size) {
    flinch_error *error = &job->world->error;
    uint64_t sum;
    if (size < sizeof job->header + sizeof sum)
        return FAIL(error, FLINCH_BAD_SNAPSHOT, "%zu bytes are too few for a world's state", size);
    size -= sizeof sum;
    memcpy(&sum, bytes + size, sizeof sum);
    if (sum != checksum(bytes, size))
        return FAIL(error, FLINCH_BAD_SNAPSHOT, "the world's state is damaged, or its size is not as saved");
    job->characters = bytes;
    take(&job->characters, &job->header, sizeof job->header);
    saved_header own = header_of(job->world, 0);
    if (job->header.world != own.world || memcmp(job->header.limits, own.limits, sizeof own.limits) != 0)
        return FAIL(error, FLINCH_BAD_SNAPSHOT, "the state is another world's");
    job->physics = bytes + size - job->header.physics_size;
    return FLINCH_OK;
}

static bool can_hold(const character *self, const saved_character *saved) {
    return self && self->rig == saved->rig && (self->own_pose != NULL) == (saved->own_pose != 0);
}

static flinch_status allocate_missing(restoration *job) {
    flinch_world *world = job->world;
    cursor at = job->characters;
    for (int32_t i = 0; i < job->header.state.range_size; i++) {
        saved_character saved;
        take(&at, &saved, sizeof saved);
        at += saved.size;
        if (!saved.rig || can_hold(world->characters[i], &saved))
            continue;
        if (!job->revived)
            job->revived =
                memory_new(&world->def.allocator, (size_t)job->header.state.range_size, sizeof(character *));
        if (job->revived)
            job->revived[i] = flinch_character_allocate(world, saved.rig, saved.own_pose);
        if (!job->revived || !job->revived[i])
            return FAIL(&world->error, FLINCH_OUT_OF_MEMORY, "no memory to bring a character back");
    }
    job->slots = at;
    return FLINCH_OK;
}

static saved_slot take_build(cursor *at, ragdoll_build *build) {
    saved_slot saved;
    take(at, &saved, sizeof saved);
    build->key = saved.key;
    build->body_count = saved.body_count;
    take(at, build->shapes, (size_t)saved.body_count * sizeof *build->shapes);
    take(at, build->leverage, (size_t)saved.body_count * sizeof *build->leverage);
    return saved;
}

/* Whether the next saved slot has to be built again in place of `present`. */
static bool next_build_differs(cursor *at, const pool_slot *present, ragdoll_build *build) {
    saved_slot saved = take_build(at, build);
    *at += saved.owner < 0 ? 0 : sizeof(ragdoll) + saved.animated_size + saved.held_size;
    return saved.key && saved.key != present->build.key;
}

static void leave_engine(flinch_world *world, int32_t index) {
    if (world->slots[index].doll.simulating)
        world->physics.leave(world->physics.context, index);
}

/* Puts a slot's bodies back as Flinch knows them. What only the engine knew, such as contacts, is lost. */
static void enter_engine(flinch_world *world, int32_t index) {
    const flinch_physics *physics = &world->physics;
    pool_slot *slot = &world->slots[index];
    if (!slot->doll.simulating)
        return;
    physics->enter(physics->context, index, slot->doll.current, world->characters[slot->owner]->state.group);
    slot->doll.limp = false;
    if (!slot->doll.awake)
        physics->sleep(physics->context, index);
}

/* The engine has refused: its first `count` slots go back to what the world has in them. */
static void undo_builds(const restoration *job, int32_t count) {
    flinch_world *world = job->world;
    cursor at = job->slots;
    ragdoll_build unwanted;
    for (int32_t s = 0; s < count; s++) {
        pool_slot *slot = &world->slots[s];
        if (!next_build_differs(&at, slot, &unwanted) || !slot->build.key)
            continue;
        if (world->physics.build(world->physics.context, s, slot->build.shapes, slot->build.body_count) ==
            FLINCH_OK) {
            enter_engine(world, s);
            continue;
        }
        slot->build.key = 0;
        slot->doll.simulating = slot->doll.awake = false;
        if (slot->owner >= 0) { /* it has no bodies to lie with */
            character *owner = world->characters[slot->owner];
            flinch_character_clear(owner);
            flinch_character_enter_state(owner, FLINCH_STATE_ANIMATED, world->state.time);
        }
    }
}

static flinch_status restore_engine(const restoration *job) {
    flinch_world *world = job->world;
    const flinch_physics *physics = &world->physics;
    flinch_status status = FLINCH_OK;
    cursor at = job->slots;
    ragdoll_build build;
    int32_t s = 0;
    for (; s < world->slot_count && status == FLINCH_OK; s++)
        if (next_build_differs(&at, &world->slots[s], &build)) {
            leave_engine(world, s);
            status = physics->build(physics->context, s, build.shapes, build.body_count);
        }
    if (status == FLINCH_OK && back_end_saves(world))
        status = physics->restore(physics->context, job->physics, job->header.physics_size);
    if (status == FLINCH_OK)
        return status;
    undo_builds(job, s);
    return FAIL(&world->error, status, "the physics engine could not go back: %s",
                flinch_status_name(status));
}

static void restore_characters(restoration *job) {
    flinch_world *world = job->world;
    int32_t count = job->header.state.range_size;
    cursor at = job->characters;
    for (int32_t i = 0; i < max_i(count, world->state.range_size); i++) {
        saved_character saved = {0};
        if (i < count)
            take(&at, &saved, sizeof saved);
        character *self = world->characters[i];
        if (!can_hold(self, &saved)) {
            flinch_character_free(self);
            self = world->characters[i] = saved.rig && job->revived ? job->revived[i] : NULL;
        }
        world->generations[i] = saved.generation;
        if (self) {
            self->id = (flinch_character_id){(uint32_t)i, saved.generation};
            take(&at, (char *)self + offsetof(character, state), saved.size);
        }
    }
}

static void restore_slot(flinch_world *world, int32_t index, cursor *at) {
    pool_slot *slot = &world->slots[index];
    uint64_t key = slot->build.key;
    saved_slot saved = take_build(at, &slot->build);
    bool rebuilt = saved.key && saved.key != key;
    if (!back_end_saves(world) && !rebuilt)
        leave_engine(world, index);
    slot->owner = saved.owner;
    slot->doll.simulating = slot->doll.awake = false;
    if (saved.owner < 0)
        return;
    take(at, &slot->doll, sizeof slot->doll);
    take(at, slot->animated, saved.animated_size);
    take(at, slot->held, saved.held_size);
    if (!back_end_saves(world))
        enter_engine(world, index);
}

static void restore_world(restoration *job) {
    flinch_world *world = job->world;
    restore_characters(job);
    world->state = job->header.state;
    cursor at = job->slots;
    for (int32_t s = 0; s < world->slot_count; s++)
        restore_slot(world, s, &at);
    take(&at, world->events, (size_t)world->state.queue.count * sizeof *world->events);
}

flinch_status flinch_world_restore(flinch_world *world, const void *buffer, size_t size) {
    TRY(flinch_world_expect_phase(world, PHASE_BETWEEN_FRAMES, "restoring a world"));
    if (!buffer)
        return FAIL(&world->error, FLINCH_BAD_ARGUMENT, "the world's state is NULL");
    restoration job = {.world = world};
    TRY(open_saved(&job, buffer, size));
    flinch_status status = allocate_missing(&job);
    if (status == FLINCH_OK)
        status = restore_engine(&job);
    if (status == FLINCH_OK)
        restore_world(&job);
    for (int32_t i = 0; status != FLINCH_OK && job.revived && i < job.header.state.range_size; i++)
        flinch_character_free(job.revived[i]);
    memory_free(&world->def.allocator, job.revived);
    return status;
}
