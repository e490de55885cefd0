/* The whole world as bytes, for the same world in the same run: a header, then each character, each slot of
 * the pool, the events, the back end's state, and a checksum. */
#include "flinch/snapshot.h"
#include "snapshot/rollback_slots.h"

typedef struct saved_header {
    const flinch_world *world;
    int32_t limits[4]; /* a later world may have the same address */
    size_t physics_size;
    world_state state;
} saved_header;

/* It is followed by the character's `size` bytes. */
typedef struct saved_character {
    uint64_t rig; /* its serial; 0 for a free index */
    size_t size;
    uint32_t generation;
    uint32_t own_pose;
} saved_character;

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
    return (saved_header){world,
                          {world->def.max_characters, world->def.max_joints, world->def.max_ragdolls,
                           world->state.queue.capacity},
                          physics_size,
                          world->state};
}

/* ---- Saving ---- */

static void put_character(writer *out, const flinch_world *world, int32_t index) {
    const character *self = world->characters[index];
    saved_character saved = {.generation = world->generations[index]};
    if (self)
        saved =
            (saved_character){self->rig_serial, self->state_size, saved.generation, self->own_pose != NULL};
    put(out, &saved, sizeof saved);
    if (self)
        put(out, (const char *)self + offsetof(character, state), saved.size);
}

/* All but the back end's state and the checksum. */
static void put_world(writer *out, const flinch_world *world, size_t physics_size) {
    saved_header header = header_of(world, physics_size);
    put(out, &header, sizeof header);
    for (int32_t i = 0; i < world->state.range_size; i++)
        put_character(out, world, i);
    flinch_rollback_put_slots(out, world);
    put(out, world->events, (size_t)world->state.queue.count * sizeof *world->events);
}

flinch_status flinch_world_save(flinch_world *world, void *buffer, size_t capacity, size_t *size) {
    TRY(flinch_world_expect_stage(world, STAGE_BETWEEN_FRAMES, "saving a world"));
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
    return self && self->rig_serial == saved->rig && (self->own_pose != NULL) == (saved->own_pose != 0);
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
        const flinch_rig *rig = flinch_known_rig(world, saved.rig);
        if (!rig)
            return FAIL(&world->error, FLINCH_STALE_ID,
                        "character %d.%u cannot come back: its rig has been destroyed since the save", i,
                        saved.generation);
        if (!job->revived)
            job->revived =
                memory_new(&world->def.allocator, (size_t)job->header.state.range_size, sizeof(character *));
        if (job->revived)
            job->revived[i] = flinch_character_allocate(world, rig, saved.own_pose);
        if (!job->revived || !job->revived[i])
            return FAIL(&world->error, FLINCH_OUT_OF_MEMORY, "no memory to bring a character back");
    }
    job->slots = at;
    return FLINCH_OK;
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
        if (self && (!can_hold(self, &saved) || self->id.generation != saved.generation))
            world->leases[i]++;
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

static void restore_world(restoration *job) {
    flinch_world *world = job->world;
    restore_characters(job);
    world->state = job->header.state;
    cursor at = job->slots;
    flinch_rollback_take_slots(world, &at);
    take(&at, world->events, (size_t)world->state.queue.count * sizeof *world->events);
}

flinch_status flinch_world_restore(flinch_world *world, const void *buffer, size_t size) {
    TRY(flinch_world_expect_stage(world, STAGE_BETWEEN_FRAMES, "restoring a world"));
    if (!buffer)
        return FAIL(&world->error, FLINCH_BAD_ARGUMENT, "the world's state is NULL");
    restoration job = {.world = world};
    TRY(open_saved(&job, buffer, size));
    flinch_status status = allocate_missing(&job);
    if (status == FLINCH_OK && !flinch_rollback_slots_fit(world, job.slots))
        status = FAIL(&world->error, FLINCH_BAD_SNAPSHOT, "the state is another world's");
    if (status == FLINCH_OK)
        status = flinch_rollback_engine(world, job.slots, job.physics, job.header.physics_size);
    if (status == FLINCH_OK)
        restore_world(&job);
    for (int32_t i = 0; status != FLINCH_OK && job.revived && i < job.header.state.range_size; i++)
        flinch_character_free(job.revived[i]);
    memory_free(&world->def.allocator, job.revived);
    return status;
}
