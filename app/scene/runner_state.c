/* Saving a runner, and going back. */
#include "base/error.h"
#include "flinch/snapshot.h"
#include "scene/runner_private.h"

#include <stdlib.h>
#include <string.h>

struct runner_state {
    runner_clock clock;
    size_t world_size;
    _Alignas(16) unsigned char bytes[]; /* the world, then the actors */
};

flinch_status runner_save(runner *run, runner_state **state, flinch_error *error) {
    size_t size, actors = (size_t)run->played.character_count * sizeof(actor);
    TRY(runner_failure(run, flinch_world_save(run->world, NULL, 0, &size), error));
    runner_state *saved = malloc(sizeof *saved + size + actors);
    if (!saved)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory");
    saved->clock = run->clock;
    flinch_status status = flinch_world_save(run->world, saved->bytes, size, &saved->world_size);
    if (status != FLINCH_OK) {
        free(saved);
        return runner_failure(run, status, error);
    }
    memcpy(saved->bytes + saved->world_size, run->actors, actors);
    *state = saved;
    return FLINCH_OK;
}

flinch_status runner_restore(runner *run, const runner_state *state, flinch_error *error) {
    TRY(runner_failure(run, flinch_world_restore(run->world, state->bytes, state->world_size), error));
    memcpy(run->actors, state->bytes + state->world_size,
           (size_t)run->played.character_count * sizeof(actor));
    run->clock = state->clock;
    return runner_failure(run, flinch_world_set_time_scale(run->world, run->clock.scale), error);
}
