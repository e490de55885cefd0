/* The order of a frame. */
#include "contact/contact.h"

#define LONGEST_STEP 1e6
/* Steps and ticks that are meant to be equal differ by rounding; that must not cost a tick. */
#define TICK_SLACK 1e-6

static flinch_status check_seconds(flinch_world *world, const char *name, double seconds, double low,
                                   double high) {
    if (!isfinite(seconds))
        return FAIL(&world->error, FLINCH_NOT_FINITE, "the %s is not finite", name);
    if (seconds < low || seconds > high)
        return FAIL(&world->error, FLINCH_OUT_OF_RANGE, "the %s is %g s; it must be from %g to %g", name,
                    seconds, low, high);
    return FLINCH_OK;
}

/* The character at `index` of a loop that runs to `end`, or NULL. Later ones are asked for meanwhile: first
 * what every frame reads, and once that has come, what it points to. */
static character *character_in_turn(const flinch_world *world, int32_t index, int32_t end) {
    const character *later = index + 6 < end ? world->characters[index + 6] : NULL;
    const character *sooner = index + 2 < end ? world->characters[index + 2] : NULL;
    if (later)
        prefetch(later, offsetof(character, state.base.layers[1]));
    if (sooner && sooner->state.busy) {
        prefetch(sooner->player, 128);
        if (!sooner->state.only_plays) {
            prefetch(&sooner->state.sets, sizeof sooner->state - offsetof(character_state, sets));
            prefetch(sooner->dents, 128);
        }
    }
    return world->characters[index];
}

flinch_status flinch_world_begin_frame(flinch_world *world, double dt) {
    TRY(flinch_world_expect_stage(world, STAGE_BETWEEN_FRAMES, "beginning a frame"));
    TRY(check_seconds(world, "frame time", dt, 0, LONGEST_STEP));
    flinch_events_retire(world);
    double step = dt * (double)world->state.time_scale;
    world->state.time += step;
    world->state.ticks = 0;
    world->stage = STAGE_ADVANCING;
    for (int32_t i = 0; i < world->state.range_size; i++) {
        character *self = character_in_turn(world, i, world->state.range_size);
        if (self)
            flinch_character_advance(self, (float)dt);
    }
    world->state.lead -= step;
    world->stage = STAGE_BETWEEN_HALVES;
    return FLINCH_OK;
}

int32_t flinch_world_range_size(const flinch_world *world) {
    return world ? world->state.range_size : 0;
}

static flinch_status check_range(const flinch_world *world, int32_t first, int32_t count, int32_t worker,
                                 bool in_ticks_too) {
    if (!world)
        return FLINCH_BAD_ARGUMENT;
    if (world->stage != STAGE_BETWEEN_HALVES && !(in_ticks_too && world->stage == STAGE_TICKING))
        return FLINCH_WRONG_STATE;
    bool fits = first >= 0 && count >= 0 && count <= world->state.range_size - first;
    return fits && worker >= 0 && worker < world->def.workers ? FLINCH_OK : FLINCH_OUT_OF_RANGE;
}

/* A copy, so that workers write to no shared cache line. */
static workspace workspace_of(const flinch_world *world, int32_t worker) {
    workspace scratch = world->workspaces[worker];
    scratch.skeleton = NULL;
    return scratch;
}

flinch_status flinch_world_animate_range(flinch_world *world, int32_t first, int32_t count, int32_t worker) {
    TRY(check_range(world, first, count, worker, true));
    workspace scratch = workspace_of(world, worker);
    for (int32_t i = first; i < first + count; i++) {
        character *self = character_in_turn(world, i, first + count);
        if (self)
            flinch_character_animate(self, &scratch);
    }
    return FLINCH_OK;
}

flinch_status flinch_world_present_range(flinch_world *world, int32_t first, int32_t count, int32_t worker) {
    TRY(check_range(world, first, count, worker, false));
    /* Only those with bodies have anything left to do, and the pool finds them without touching the others.
     */
    for (int32_t s = 0; s < world->slot_count; s++) {
        int32_t owner = world->slots[s].owner;
        if (owner >= first && owner < first + count)
            flinch_character_present(world->characters[owner]);
    }
    return FLINCH_OK;
}

flinch_status flinch_world_end_frame(flinch_world *world) {
    TRY(flinch_world_expect_stage(world, STAGE_BETWEEN_HALVES, "ending a frame"));
    world_state *state = &world->state;
    /* Time that physics did not get through is lost, and does not pile up. */
    if (state->ticks >= world->def.max_ticks)
        state->lead = fmax(state->lead, 0);
    double tick = state->tick_seconds > 0 ? state->tick_seconds : world->def.tick;
    if (state->lead < -TICK_SLACK && state->tick_seconds > 0)
        state->delay = tick;
    state->lead = fmin(fmax(state->lead, -tick), tick);
    flinch_events_publish(world);
    world->stage = STAGE_BETWEEN_FRAMES;
    return FLINCH_OK;
}

bool flinch_world_tick_due(const flinch_world *world) {
    return world && world->stage == STAGE_BETWEEN_HALVES && world->state.lead < -TICK_SLACK &&
           world->state.ticks < world->def.max_ticks;
}

/* The owner of a slot whose bodies are in the physics world, or NULL. */
static character *simulated_character(const flinch_world *world, int32_t index) {
    const pool_slot *slot = &world->slots[index];
    if (index + 4 < world->slot_count) {
        prefetch(&slot[4].owner, 1);
        prefetch(&slot[4].doll, 1);
        if (slot[2].owner >= 0)
            prefetch(world->characters[slot[2].owner], sizeof(character));
    }
    return slot->owner >= 0 && slot->doll.simulating ? world->characters[slot->owner] : NULL;
}

flinch_status flinch_world_begin_tick(flinch_world *world, double seconds) {
    TRY(flinch_world_expect_stage(world, STAGE_BETWEEN_HALVES, "beginning a tick"));
    TRY(check_seconds(world, "tick", seconds, 1e-6, 1));
    world->state.tick_seconds = seconds;
    if (world->state.time_scale > 0) {
        world->grid.filled = false;
        flinch_collide_movers(world, (float)seconds);
        flinch_collide_characters(world, (float)seconds);
    }
    workspace scratch = workspace_of(world, 0);
    for (int32_t s = 0; s < world->slot_count; s++) {
        character *self = simulated_character(world, s);
        if (!self)
            continue;
        flinch_character_animate(self, &scratch); /* unless a range has been there already */
        flinch_character_begin_tick(self, (float)seconds);
    }
    world->stage = STAGE_TICKING;
    return FLINCH_OK;
}

flinch_status flinch_world_end_tick(flinch_world *world) {
    TRY(flinch_world_expect_stage(world, STAGE_TICKING, "ending a tick"));
    world->state.lead += world->state.time_scale > 0 ? world->state.tick_seconds : 0;
    world->state.ticks++;
    for (int32_t s = 0; s < world->slot_count; s++) {
        character *self = simulated_character(world, s);
        if (self)
            flinch_character_end_tick(self, (float)world->state.tick_seconds);
    }
    for (int32_t s = 0; s < world->slot_count; s++)
        if (world->slots[s].owner >= 0 && world->slots[s].doll.awake)
            flinch_impacts_find(world->characters[world->slots[s].owner], (float)world->state.tick_seconds);
    world->stage = STAGE_BETWEEN_HALVES;
    return FLINCH_OK;
}

static flinch_status expect_own_step(flinch_world *world) {
    if (world && world->physics.reserve && !world->physics.step)
        return FAIL(&world->error, FLINCH_UNSUPPORTED,
                    "the game steps this back end: run the frame in its two halves");
    return FLINCH_OK;
}

flinch_status flinch_world_step_physics(flinch_world *world) {
    TRY(flinch_world_expect_stage(world, STAGE_BETWEEN_HALVES, "stepping physics"));
    TRY(expect_own_step(world));
    flinch_status failure = FLINCH_OK;
    while (flinch_world_tick_due(world)) {
        TRY(flinch_world_begin_tick(world, world->def.tick));
        flinch_status status = world->physics.step
                                   ? world->physics.step(world->physics.context, (float)world->def.tick)
                                   : FLINCH_OK;
        failure = status != FLINCH_OK ? status : failure;
        TRY(flinch_world_end_tick(world));
    }
    if (failure != FLINCH_OK) {
        flinch_event event = flinch_event_make(world, NULL, FLINCH_EVENT_PHYSICS_FAILED);
        event.as.failure = failure;
        flinch_event_push(world, &event);
    }
    return FLINCH_OK;
}

flinch_status flinch_world_before_physics(flinch_world *world, double dt) {
    TRY(flinch_world_begin_frame(world, dt));
    return flinch_world_animate_range(world, 0, world->state.range_size, 0);
}

flinch_status flinch_world_after_physics(flinch_world *world) {
    TRY(flinch_world_expect_stage(world, STAGE_BETWEEN_HALVES, "ending a frame"));
    TRY(flinch_world_present_range(world, 0, world->state.range_size, 0));
    return flinch_world_end_frame(world);
}

flinch_status flinch_world_update(flinch_world *world, double dt) {
    TRY(expect_own_step(world));
    TRY(flinch_world_before_physics(world, dt));
    TRY(flinch_world_step_physics(world));
    return flinch_world_after_physics(world);
}
