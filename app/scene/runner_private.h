#ifndef FLINCH_APP_RUNNER_PRIVATE_H
#define FLINCH_APP_RUNNER_PRIVATE_H

#include "scene/controller.h"
#include "scene/runner.h"

#include <jansson.h>

typedef struct runner_clock {
    double time;
    float scale;
    double scene_mark, world_mark; /* the two clocks when the scale was last set */
    int32_t next_action;
} runner_clock;

typedef struct actor {
    controller walker;
    int32_t clip; /* the base clip, followed here because it animates the model's morph targets */
    float clip_rate;
    double clip_time;
} actor;

struct runner {
    runner_def def;
    scene played;
    flinch_physics physics;
    terrain around;
    flinch_world *world;
    flinch_character_id *ids;
    actor *actors;
    json_t *slot_names; /* by the slot's number, in decimal */
    runner_clock clock;
    int32_t unheard; /* commands whose events the listener has yet to get */
};

/* Passes on `status`, with the world's reason if it is a failure. */
flinch_status runner_failure(const runner *run, flinch_status status, flinch_error *error);
flinch_root runner_start_root(const scene_character *character);
/* Gives an action's command to the world. */
flinch_status runner_command(runner *run, const scene_action *action, flinch_error *refusal);

#endif
