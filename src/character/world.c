/* Making a world, and its settings. */
#include "character/world.h"

#include "pose/pose.h"

#define MAX_CHARACTERS (1 << 20)
#define MAX_RAGDOLLS (1 << 15)
#define MAX_EVENTS (1 << 24)
#define MAX_WORKERS 256

flinch_world_def flinch_default_world_def(void) {
    return (flinch_world_def){.up = FLINCH_UP_Y,
                              .units_per_meter = 1,
                              .max_characters = 256,
                              .max_ragdolls = 16,
                              .max_joints = 512,
                              .max_events = -1,
                              .workers = 1,
                              .max_ticks = 8,
                              .tick = 1.0 / 60,
                              .floor_limit = -1000};
}

static flinch_status check_range(const char *name, double value, double low, double high,
                                 flinch_error *error) {
    if (value >= low && value <= high)
        return FLINCH_OK;
    return FAIL(error, isnan(value) ? FLINCH_NOT_FINITE : FLINCH_OUT_OF_RANGE,
                "%s is %g; it must be from %g to %g", name, value, low, high);
}

static flinch_status check_def(const flinch_world_def *def, flinch_error *error) {
    TRY(check_range("up", def->up, FLINCH_UP_Y, FLINCH_UP_Z, error));
    TRY(check_range("units_per_meter", (double)def->units_per_meter, 1e-3, 1e6, error));
    TRY(check_range("max_characters", def->max_characters, 1, MAX_CHARACTERS, error));
    TRY(check_range("max_ragdolls", def->max_ragdolls, 0, MAX_RAGDOLLS, error));
    TRY(check_range("max_joints", def->max_joints, 1, FLINCH_MAX_JOINTS, error));
    if (def->max_events >= 0)
        TRY(check_range("max_events", def->max_events, 16, MAX_EVENTS, error));
    TRY(check_range("workers", def->workers, 1, MAX_WORKERS, error));
    TRY(check_range("max_ticks", def->max_ticks, 1, INT32_MAX, error));
    TRY(check_range("tick", def->tick, 1e-4, 0.1, error));
    TRY(check_range("floor_limit", def->floor_limit, -HUGE_VAL, HUGE_VAL, error));
    const flinch_physics *p = def->physics;
    if (p && !(p->reserve && p->build && p->enter && p->leave && p->control && p->write && p->read &&
               p->awake && p->sleep && p->sweep && p->overlaps))
        return FAIL(error, FLINCH_BAD_ARGUMENT, "the physics back end lacks a function that is not optional");
    return FLINCH_OK;
}

static void allocate_tables(flinch_world *world) {
    const flinch_world_def *def = &world->def;
    arena *memory = &world->memory;
    size_t pose_size = pose_bytes(def->max_joints);
    world->characters = ARENA_NEW(memory, character *, def->max_characters);
    world->generations = ARENA_NEW(memory, uint32_t, def->max_characters);
    world->events = ARENA_NEW(memory, flinch_event, world->state.queue.capacity);
    world->event_order = ARENA_NEW(memory, int32_t, world->state.queue.capacity);
    world->slots = ARENA_NEW(memory, pool_slot, world->slot_count);
    world->workspaces = ARENA_NEW(memory, workspace, def->workers);
    for (int32_t i = 0; i < world->slot_count && !memory->failed; i++) {
        world->slots[i].owner = FLINCH_NONE;
        world->slots[i].animated = ARENA_NEW(memory, mat3x4, def->max_joints);
        world->slots[i].held = arena_new(memory, 1, pose_size);
    }
    for (int32_t i = 0; i < def->workers && !memory->failed; i++) {
        workspace *room = &world->workspaces[i];
        for (int32_t p = 0; p < WORKSPACE_POSES; p++)
            room->poses[p] = arena_new(memory, 1, pose_size);
        room->joints = ARENA_NEW(memory, mat3x4, def->max_joints);
        room->mask = ARENA_NEW(memory, float, def->max_joints);
    }
}

flinch_status flinch_world_create(const flinch_world_def *def, flinch_world **made, flinch_error *error) {
    if (!def || !made)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "a world needs a def, and somewhere to be put");
    TRY(check_def(def, error));
    arena memory = {.allocator = def->allocator};
    flinch_world *world = ARENA_NEW(&memory, flinch_world, 1);
    if (!world)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "no memory for a world");
    world->memory = memory;
    world->def = *def;
    world->def.physics = NULL;
    if (def->physics)
        world->physics = *def->physics;
    world->axes = def->up == FLINCH_UP_Z ? quat_about(v3(1, 0, 0), PI_F / 2) : quat_identity();
    world->up = def->up == FLINCH_UP_Z ? v3(0, 0, 1) : v3(0, 1, 0);
    world->slot_count = def->physics ? def->max_ragdolls : 0;
    world->state = (world_state){.time_scale = 1,
                                 .budget = world->slot_count,
                                 .queue.capacity =
                                     def->max_events < 0 ? 1024 + 8 * def->max_characters : def->max_events};
    allocate_tables(world);

    flinch_status status = FLINCH_OK;
    if (world->memory.failed)
        status = FAIL(error, FLINCH_OUT_OF_MEMORY, "no memory for a world");
    else if (def->physics &&
             (status = def->physics->reserve(def->physics->context, world->slot_count)) != FLINCH_OK)
        error_write(error, status, "the physics back end cannot hold %d ragdolls: %s", world->slot_count,
                    status == FLINCH_IN_USE ? "another world is using it" : flinch_status_name(status));
    if (status != FLINCH_OK)
        arena_free(world->memory);
    else
        *made = world;
    return status;
}

void flinch_world_destroy(flinch_world *world) {
    if (!world)
        return;
    for (int32_t i = 0; i < world->state.range_size; i++)
        flinch_character_free(world->characters[i]);
    if (world->physics.reserve)
        (void)world->physics.reserve(world->physics.context, 0);
    arena_free(world->memory);
}

const flinch_error *flinch_world_error(const flinch_world *world) {
    static const flinch_error no_world = {FLINCH_BAD_ARGUMENT, "the world is NULL"};
    return world ? &world->error : &no_world;
}

double flinch_world_time(const flinch_world *world) {
    return world ? world->state.time : 0;
}

flinch_status flinch_world_set_time_scale(flinch_world *world, float scale) {
    if (!world)
        return FLINCH_BAD_ARGUMENT;
    TRY(check_range("the time scale", (double)scale, 0, 1000, &world->error));
    world->state.time_scale = scale;
    return FLINCH_OK;
}

flinch_status flinch_world_set_ragdoll_budget(flinch_world *world, int32_t budget) {
    if (!world)
        return FLINCH_BAD_ARGUMENT;
    TRY(check_range("the ragdoll budget", budget, 0, INT32_MAX, &world->error));
    world->state.budget = budget;
    return FLINCH_OK;
}
