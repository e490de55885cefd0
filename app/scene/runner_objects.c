/* The scene's obstacles and thrown balls, in the physics engine. */
#include "base/error.h"
#include "base/maths.h"
#include "scene/runner_private.h"

#include <stdlib.h>

static flinch_status add_obstacle(const runner *run, const scene_obstacle *obstacle, uint32_t *id,
                                  flinch_error *error) {
    const flinch_physics *physics = &run->physics;
    flinch_object_def def = flinch_default_object_def(0);
    def.position = obstacle->center;
    def.rotation = obstacle->rotation;
    def.velocity = obstacle->velocity;
    def.spin = obstacle->spin;
    def.mass = obstacle->mass;
    if (obstacle->shape.kind == FLINCH_SHAPE_BOX && def.mass == 0 && v3_length(def.spin) == 0) {
        flinch_box box = {def.position, def.rotation, obstacle->shape.size, def.velocity, {0}};
        flinch_status status = physics->add_box(physics->context, &box, id);
        return status == FLINCH_OK
                   ? status
                   : FAIL(error, status, "%s refused it: %s", physics->name, flinch_status_name(status));
    }
    TRY(physics->add_shape(physics->context, &obstacle->shape, &def.shape, error));
    return physics->add_object(physics->context, &def, id, error);
}

flinch_status runner_add_obstacles(runner *run, flinch_error *error) {
    const scene *played = &run->played;
    run->obstacle_ids = calloc((size_t)played->obstacle_count + 1, sizeof *run->obstacle_ids);
    if (!run->obstacle_ids)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory");
    for (int32_t i = 0; i < played->obstacle_count; i++) {
        flinch_error why;
        if (add_obstacle(run, &played->obstacles[i], &run->obstacle_ids[i], &why) != FLINCH_OK)
            return FAIL(error, why.status, "obstacles[%d]: %s", i, why.message);
        run->around.moves |= scene_obstacle_moves(&played->obstacles[i]);
    }
    return FLINCH_OK;
}

/* Shapes stay for the runner's lifetime, since it may go back to a time when a ball had one. */
flinch_status runner_throw(runner *run, const scene_ball *ball, flinch_error *error) {
    const flinch_physics *physics = &run->physics;
    if (run->ball_shape_radius != ball->radius) {
        flinch_shape_def shape = flinch_default_shape_def(FLINCH_SHAPE_CAPSULE);
        shape.radius = ball->radius;
        TRY(physics->add_shape(physics->context, &shape, &run->ball_shape, error));
        run->ball_shape_radius = ball->radius;
    }
    thrown_ball *place = &run->clock.balls[run->clock.throws % RUNNER_MAX_BALLS];
    if (place->radius > 0)
        assert_ok(physics->remove_box(physics->context, place->id));
    flinch_object_def def = flinch_default_object_def(run->ball_shape);
    def.position = ball->position;
    def.velocity = ball->velocity;
    def.mass = ball->mass;
    *place = (thrown_ball){0};
    TRY(physics->add_object(physics->context, &def, &place->id, error));
    place->radius = ball->radius;
    run->clock.throws++;
    return FLINCH_OK;
}

static flinch_body_state state_of(const runner *run, uint32_t id) {
    flinch_body_state state = {.rotation = quat_identity()};
    assert_ok(run->physics.read_object(run->physics.context, id, &state));
    return state;
}

/* Physics is up to a tick ahead of the frame, which would show in what a character stands on. */
flinch_body_state runner_obstacle(const runner *run, int32_t obstacle) {
    const scene_obstacle *given = &run->played.obstacles[obstacle];
    flinch_body_state state = state_of(run, run->obstacle_ids[obstacle]);
    if (given->mass == 0 && v3_length(given->spin) == 0)
        state.position =
            dv3_add(given->center, v3_scale(given->velocity, (float)flinch_world_time(run->world)));
    return state;
}

float runner_ball(const runner *run, int32_t ball, flinch_body_state *state) {
    const thrown_ball *place = &run->clock.balls[ball];
    if (place->radius > 0)
        *state = state_of(run, place->id);
    return place->radius;
}
