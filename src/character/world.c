/* Making a world, and its settings. */
#include "character/world.h"

#include "pose/pose.h"

#define MAX_CHARACTERS (1 << 20)
#define MAX_RAGDOLLS (1 << 15)
#define FIRST_RAGDOLLS 16
#define MAX_EVENTS (1 << 24)
#define MAX_WORKERS 256
#define STRONGEST_GRAVITY 200.0f /* m/s^2; more, in a world of smaller units, was meant in those */

flinch_world_def flinch_default_world_def(void) {
    return (flinch_world_def){.up = FLINCH_UP_Y,
                              .units_per_meter = 1,
                              .max_characters = 256,
                              .max_ragdolls = -1,
                              .max_joints = 512,
                              .max_events = -1,
                              .workers = 1,
                              .max_ticks = 8,
                              .tick = 1.0 / 60,
                              .floor_limit = -1000,
                              .impact_speed = 1};
}

static flinch_status check_range(const char *name, double value, double low, double high,
                                 flinch_error *error) {
    if (value >= low && value <= high)
        return FLINCH_OK;
    return FAIL(error, isnan(value) ? FLINCH_NOT_FINITE : FLINCH_OUT_OF_RANGE,
                "%s is %g; it must be from %g to %g", name, value, low, high);
}

/* Bodies would fall one way, and the ground be looked for in another. */
static flinch_status check_gravity(const flinch_world_def *def, vec3 gravity, flinch_error *error) {
    bool z_up = def->up == FLINCH_UP_Z;
    float strength = v3_length(gravity), down = z_up ? -gravity.z : -gravity.y;
    if (down < STEEPEST_GROUND * strength)
        return FAIL(error, FLINCH_BAD_ARGUMENT,
                    "the world's up is %c, but the physics engine's gravity is (%g, %g, %g); see "
                    "flinch_default_engine_def_for",
                    z_up ? 'Z' : 'Y', (double)gravity.x, (double)gravity.y, (double)gravity.z);
    if (def->units_per_meter > 1 && strength > STRONGEST_GRAVITY)
        return FAIL(
            error, FLINCH_OUT_OF_RANGE,
            "the physics engine's gravity is %g m/s^2; the engine is in metres, whatever units_per_meter is",
            (double)strength);
    return FLINCH_OK;
}

static flinch_status check_def(const flinch_world_def *def, flinch_error *error) {
    TRY(check_range("up", def->up, FLINCH_UP_Y, FLINCH_UP_Z, error));
    TRY(check_range("units_per_meter", (double)def->units_per_meter, 1e-3, 1e6, error));
    TRY(check_range("max_characters", def->max_characters, 1, MAX_CHARACTERS, error));
    TRY(check_range("max_ragdolls", def->max_ragdolls, -1, MAX_RAGDOLLS, error));
    TRY(check_range("max_joints", def->max_joints, 1, FLINCH_MAX_JOINTS, error));
    if (def->max_events >= 0)
        TRY(check_range("max_events", def->max_events, 16, MAX_EVENTS, error));
    TRY(check_range("workers", def->workers, 1, MAX_WORKERS, error));
    TRY(check_range("max_ticks", def->max_ticks, 1, INT32_MAX, error));
    TRY(check_range("tick", def->tick, 1e-4, 0.1, error));
    TRY(check_range("floor_limit", def->floor_limit, -HUGE_VAL, HUGE_VAL, error));
    TRY(check_range("impact_speed", (double)def->impact_speed, 0.01, HUGE_VAL, error));
    const flinch_physics *p = def->physics;
    if (p && !(p->reserve && p->build && p->enter && p->leave && p->control && p->write && p->read &&
               p->awake && p->sleep && p->sweep && p->overlaps && (p->clear || !p->grow) &&
               (!p->next_mover || (p->sweep_mover && p->push))))
        return FAIL(error, FLINCH_BAD_ARGUMENT, "the physics back end lacks a function that is not optional");
    return p && p->gravity ? check_gravity(def, p->gravity(p->context), error) : FLINCH_OK;
}

static bool allocate_tables(flinch_world *world) {
    const flinch_world_def *def = &world->def;
    arena *memory = &world->memory;
    size_t pose_size = pose_bytes(def->max_joints);
    world->characters = ARENA_NEW(memory, character *, def->max_characters);
    world->generations = ARENA_NEW(memory, uint32_t, def->max_characters);
    world->leases = ARENA_NEW(memory, uint32_t, def->max_characters);
    world->grid.entries = ARENA_NEW(memory, grid_entry, def->max_characters);
    world->events = ARENA_NEW(memory, flinch_event, world->state.queue.capacity);
    world->event_order = ARENA_NEW(memory, int32_t, world->state.queue.capacity);
    world->engine_slots = memory_new(&def->allocator, (size_t)world->engine_slot_count, sizeof(engine_slot));
    world->workspaces = ARENA_NEW(memory, workspace, def->workers);
    for (int32_t i = 0; i < world->engine_slot_count; i++) {
        if (!world->engine_slots || !flinch_pool_add_slot(world))
            return false;
        world->engine_slots[i].user = FLINCH_NONE;
    }
    for (int32_t i = 0; i < def->workers && !memory->failed; i++) {
        workspace *scratch = &world->workspaces[i];
        for (int32_t p = 0; p < WORKSPACE_POSES; p++)
            scratch->poses[p] = arena_new(memory, 1, pose_size);
        scratch->joints = ARENA_NEW(memory, mat3x4, def->max_joints);
        scratch->mask = ARENA_NEW(memory, float, def->max_joints);
    }
    return world->engine_slots && !memory->failed;
}

static void free_world(flinch_world *world) {
    memory_free(&world->def.allocator, world->slots);
    memory_free(&world->def.allocator, world->engine_slots);
    arena_free(world->memory);
}

flinch_status flinch_world_create(const flinch_world_def *def, flinch_world **made, flinch_error *error) {
    const flinch_world_def defaults = flinch_default_world_def();
    def = def ? def : &defaults;
    if (!made)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "there is nowhere to put the world");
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
    world->engine_slot_count = world->engine_slot_capacity = !def->physics           ? 0
                                                             : def->max_ragdolls < 0 ? FIRST_RAGDOLLS
                                                                                     : def->max_ragdolls;
    world->state = (world_state){.floor_limit = def->floor_limit,
                                 .time_scale = 1,
                                 .budget = INT32_MAX,
                                 .queue.capacity =
                                     def->max_events < 0 ? 1024 + 8 * def->max_characters : def->max_events};
    flinch_status status = FLINCH_OK;
    if (!allocate_tables(world))
        status = FAIL(error, FLINCH_OUT_OF_MEMORY, "no memory for a world");
    else if (def->physics &&
             (status = def->physics->reserve(def->physics->context, world->engine_slot_count)) != FLINCH_OK)
        error_write(error, status, "the physics back end cannot hold %d ragdolls: %s",
                    world->engine_slot_count,
                    status == FLINCH_IN_USE ? "another world is using it" : flinch_status_name(status));
    if (status != FLINCH_OK)
        free_world(world);
    else
        *made = world;
    return status;
}

void flinch_world_destroy(flinch_world *world) {
    if (!world)
        return;
    for (int32_t i = 0; i < world->state.range_size; i++)
        flinch_character_free(world->characters[i]);
    flinch_known_rigs_free(world);
    if (world->physics.reserve)
        assert_ok(world->physics.reserve(world->physics.context, 0));
    free_world(world);
}

flinch_status flinch_world_expect_stage(flinch_world *world, frame_stage stage, const char *call) {
    static const char *const when[] = {"between frames", "in a callback", "between the two halves of a frame",
                                       "inside a tick"};
    if (!world)
        return FLINCH_BAD_ARGUMENT;
    if (world->stage != stage)
        return FAIL(&world->error, FLINCH_WRONG_STATE, "%s is done %s, not %s", call, when[stage],
                    when[world->stage]);
    return FLINCH_OK;
}

vec3 flinch_world_gravity(const flinch_world *world) {
    const flinch_physics *physics = &world->physics;
    return physics->gravity ? physics->gravity(physics->context) : v3_scale(world->up, -EARTH_GRAVITY);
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
