#ifndef FLINCH_APP_RUNNER_PRIVATE_H
#define FLINCH_APP_RUNNER_PRIVATE_H

#include "scene/controller.h"
#include "scene/runner.h"

#include <jansson.h>

typedef struct thrown_ball {
    uint32_t id;
    float radius;
} thrown_ball;

typedef struct runner_clock {
    double time;
    float scale;
    double scene_mark, world_mark; /* the two clocks when the scale was last set */
    int32_t next_action, throws;
    thrown_ball balls[RUNNER_MAX_BALLS];
} runner_clock;

#define MOST_REACHES 4

/* A limb that the runner, as a game would, holds at a point. It is unused at a weight and a goal of 0. */
typedef struct reach {
    int32_t joint;
    flinch_dvec3 point;
    float weight, goal, blend;
} reach;

typedef struct actor {
    controller walker;
    reach reaches[MOST_REACHES];
} actor;

struct runner {
    runner_def def;
    scene played;
    flinch_physics physics;
    terrain around;
    flinch_world *world;
    flinch_character_id *ids;
    actor *actors;
    uint32_t *obstacle_ids;
    uint32_t ball_shape; /* the last that was made */
    float ball_shape_radius;
    flinch_transform *locals; /* room for any character's pose */
    json_t *slot_names;       /* by the slot's number, in decimal */
    runner_clock clock;
    int32_t unheard; /* commands whose events the listener has yet to get */
};

/* Passes on `status`, with the world's reason if it is a failure. */
flinch_status runner_failure(const runner *run, flinch_status status, flinch_error *error);
flinch_root runner_start_root(const scene_character *character);
flinch_status runner_add_obstacles(runner *run, flinch_error *error);
flinch_status runner_throw(runner *run, const scene_ball *ball, flinch_error *error);
/* Gives an action's command to the world. */
flinch_status runner_command(runner *run, const scene_action *action, flinch_error *refusal);
/* `action` is a reach. */
flinch_status runner_reach(runner *run, const scene_action *action, int32_t joint, flinch_error *refusal);
/* Between the frame's beginning and its animation. `dt` is on the world's clock. */
flinch_status runner_edit_poses(runner *run, float dt);

#endif
