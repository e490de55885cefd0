/* The runner's world, frame and events. */
#include "base/error.h"
#include "base/maths.h"
#include "flinch/jolt.h"
#include "flinch/ode.h"
#include "scene/runner_private.h"

#include <stdlib.h>
#include <string.h>

/* Times this close are one instant: 30 frames of 1/60 s and an action at 0.5 s, say. */
#define INSTANT 1e-9
#define MOST_UNHEARD 64
#define MOST_RAGDOLLS 2048

static const struct {
    const char *name;
    flinch_status (*create)(const flinch_engine_def *def, flinch_physics *physics, flinch_error *error);
} engines[] = {
#ifdef FLINCH_HAS_JOLT
    {"jolt", flinch_jolt_create},
#endif
#ifdef FLINCH_HAS_ODE
    {"ode", flinch_ode_create},
#endif
    {"none", NULL}};

const char *runner_default_physics(void) {
    return engines[0].name;
}

static int32_t ragdoll_count(const scene *played) {
    return min_i(played->character_count, MOST_RAGDOLLS);
}

static flinch_status start_physics(runner *run, flinch_error *error) {
    const scene *played = &run->played;
    const char *name = run->def.physics ? run->def.physics : runner_default_physics();
    int chosen = 0;
    while (engines[chosen].create && strcmp(engines[chosen].name, name) != 0)
        chosen++;
    if (!engines[chosen].create)
        return FAIL(error, FLINCH_UNSUPPORTED, "this build has no physics back end \"%s\"", name);
    flinch_engine_def def = flinch_default_engine_def();
    def.origin = played->characters[0].position;
    def.ground = played->ground;
    def.ground_point = dv3(def.origin.x, 0, def.origin.z);
    def.max_bodies = max_i(def.max_bodies, ragdoll_count(played) * FLINCH_MAX_BODIES);
    def.max_boxes = max_i(def.max_boxes, played->obstacle_count + RUNNER_MAX_BALLS);
    TRY(engines[chosen].create(&def, &run->physics, error));
    run->around.physics = &run->physics;
    return runner_add_obstacles(run, error);
}

static flinch_status start_world(runner *run, flinch_error *error) {
    const scene *played = &run->played;
    flinch_world_def def = flinch_default_world_def();
    def.physics = &run->physics;
    def.max_characters = played->character_count;
    def.max_ragdolls = ragdoll_count(played);
    def.max_events = 16384 + 16 * played->character_count;
    def.max_ticks += (int32_t)(played->step * SCENE_MAX_TIME_SCALE / def.tick);
    def.floor_limit = played->floor_limit;
    def.max_joints = 1;
    for (int32_t i = 0; i < played->character_count; i++) {
        const flinch_skeleton *skeleton = flinch_rig_data(played->characters[i].rig)->skeleton;
        def.max_joints = max_i(def.max_joints, flinch_skeleton_data(skeleton)->joint_count);
    }
    run->locals = calloc((size_t)def.max_joints, sizeof *run->locals);
    if (!run->locals)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory");
    return flinch_world_create(&def, &run->world, error);
}

flinch_root runner_start_root(const scene_character *character) {
    return (flinch_root){.position = character->position, .heading = radians(character->heading)};
}

static flinch_status start_characters(runner *run, flinch_error *error) {
    run->ids = calloc((size_t)run->played.character_count, sizeof *run->ids);
    run->actors = calloc((size_t)run->played.character_count, sizeof *run->actors);
    run->slot_names = json_object();
    if (!run->ids || !run->actors || !run->slot_names)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory");
    for (int32_t i = 0; i < run->played.character_count; i++) {
        const scene_character *character = &run->played.characters[i];
        flinch_character_def def = flinch_default_character_def(character->rig);
        def.position = character->position;
        def.heading = runner_start_root(character).heading;
        def.scale = character->scale;
        def.clip = character->clip == SCENE_IDLE ? def.clip : character->clip;
        def.user_data = (uint64_t)i + 1;
        flinch_status status = flinch_character_create(run->world, &def, &run->ids[i]);
        flinch_detail detail = flinch_default_detail();
        detail.plant_feet = character->plant_feet;
        if (status == FLINCH_OK)
            status = flinch_character_set_detail(run->world, run->ids[i], &detail);
        if (status != FLINCH_OK)
            return FAIL(error, status, "characters[%d]: %s", i, flinch_world_error(run->world)->message);
    }
    return FLINCH_OK;
}

static flinch_status start(runner *run, flinch_error *error) {
    if (run->played.character_count < 1)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "a scene needs a character");
    TRY(start_physics(run, error));
    TRY(start_world(run, error));
    return start_characters(run, error);
}

flinch_status runner_create(const runner_def *def, runner **made, flinch_error *error) {
    runner *run = calloc(1, sizeof *run);
    if (!run)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory");
    *run = (runner){.def = *def, .played = *def->played, .clock = {.scale = 1}};
    flinch_status status = start(run, error);
    if (status == FLINCH_OK)
        *made = run;
    else
        runner_destroy(run);
    return status;
}

void runner_destroy(runner *run) {
    if (!run)
        return;
    flinch_world_destroy(run->world);
    if (run->physics.destroy)
        run->physics.destroy(run->physics.context);
    json_decref(run->slot_names);
    free(run->locals);
    free(run->actors);
    free(run->ids);
    free(run->obstacle_ids);
    free(run);
}

flinch_status runner_failure(const runner *run, flinch_status status, flinch_error *error) {
    return status == FLINCH_OK ? FLINCH_OK
                               : FAIL(error, status, "%s", flinch_world_error(run->world)->message);
}

static void tell(runner *run, runner_event event) {
    if (run->def.listen)
        run->def.listen(run->def.user, run, &event);
}

static void tell_events(runner *run, double since) {
    const runner_clock *clock = &run->clock;
    flinch_events frame = flinch_world_events(run->world);
    for (const flinch_event *event = frame.events; event < frame.events + frame.count; event++) {
        double time = clock->scale > 0
                          ? clock->scene_mark + (event->time - clock->world_mark) / (double)clock->scale
                          : since;
        tell(run, (runner_event){.kind = RUNNER_WORLD,
                                 .time = fmin(fmax(time, since), clock->time),
                                 .character = (int32_t)event->user_data - 1,
                                 .world = event});
    }
    if (frame.dropped > 0)
        tell(run, (runner_event){RUNNER_DROPPED, clock->time, FLINCH_NONE, .dropped = frame.dropped});
    run->unheard = 0;
}

/* `dt` is the world's step that is about to be taken, or 0 once it has been. */
static flinch_status move_capsules(runner *run, float dt) {
    for (int32_t i = 0; i < run->played.character_count; i++) {
        flinch_character_info info;
        TRY(flinch_character_query(run->world, run->ids[i], &info));
        controller *walker = &run->actors[i].walker;
        flinch_root root = dt > 0 ? controller_walk(walker, &run->around, &info, dt)
                                  : controller_follow(walker, &run->around, &info);
        TRY(flinch_character_set_root(run->world, run->ids[i], &root));
    }
    return FLINCH_OK;
}

static flinch_status update(runner *run, double time) {
    double since = run->clock.time;
    float dt = (float)(time - since) * run->clock.scale;
    if (dt > 0)
        TRY(move_capsules(run, dt));
    TRY(flinch_world_begin_frame(run->world, time - since));
    TRY(runner_edit_poses(run, dt));
    TRY(flinch_world_animate_range(run->world, 0, flinch_world_range_size(run->world), 0));
    TRY(flinch_world_step_physics(run->world));
    TRY(flinch_world_after_physics(run->world));
    if (dt > 0)
        TRY(move_capsules(run, 0));
    run->clock.time = time;
    tell_events(run, since);
    return FLINCH_OK;
}

/* An empty frame brings out the events of commands, and shows what they did. */
static flinch_status catch_up(runner *run) {
    return run->unheard > 0 ? update(run, run->clock.time) : FLINCH_OK;
}

/* Returns a failure of the world; the action's own is in `refusal`. */
static flinch_status act(runner *run, const scene_action *action, flinch_error *refusal) {
    if (action->verb == SCENE_PROBE || action->verb == SCENE_TIME_SCALE || run->unheard >= MOST_UNHEARD)
        TRY(catch_up(run));
    runner_event event = {RUNNER_PROBE, run->clock.time, action->character, .action = action};
    refusal->status = runner_command(run, action, refusal);
    if (refusal->status != FLINCH_OK) {
        TRY(catch_up(run));
        event.kind = RUNNER_REFUSED;
        event.refusal = refusal;
        tell(run, event);
    } else if (action->verb == SCENE_PROBE) {
        tell(run, event);
    } else {
        run->unheard++;
    }
    return FLINCH_OK;
}

static flinch_status advance_to(runner *run, double time) {
    const scene *played = &run->played;
    while (run->clock.next_action < played->action_count &&
           played->actions[run->clock.next_action].at <= time + INSTANT) {
        const scene_action *action = &played->actions[run->clock.next_action++];
        if (action->at > run->clock.time)
            TRY(update(run, action->at));
        flinch_error refusal;
        TRY(act(run, action, &refusal));
    }
    return time > run->clock.time + INSTANT ? update(run, time) : catch_up(run);
}

flinch_status runner_advance_to(runner *run, double time, flinch_error *error) {
    return runner_failure(run, advance_to(run, time), error);
}

flinch_status runner_do(runner *run, const scene_action *action, flinch_error *error) {
    if (action->character < 0 || action->character >= run->played.character_count)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "the scene has no character %d", action->character);
    flinch_error refusal;
    TRY(runner_failure(run, act(run, action, &refusal), error));
    return runner_failure(run, catch_up(run), error);
}

double runner_time(const runner *run) {
    return run->clock.time;
}

const scene *runner_scene(const runner *run) {
    return &run->played;
}

flinch_world *runner_world(const runner *run) {
    return run->world;
}

const flinch_physics *runner_physics(const runner *run) {
    return &run->physics;
}

flinch_character_id runner_character(const runner *run, int32_t character) {
    return character >= 0 && character < run->played.character_count ? run->ids[character]
                                                                     : (flinch_character_id){0};
}
