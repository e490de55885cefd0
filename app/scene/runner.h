/* Plays a scene. The runner has the game's part: it owns the world and the physics engine, gives the
 * commands, and moves each character's capsule through the scenery. */
#ifndef FLINCH_APP_RUNNER_H
#define FLINCH_APP_RUNNER_H

#include "scene/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

#define RUNNER_MAX_BALLS 16

typedef struct runner runner;

typedef enum runner_event_kind {
    RUNNER_WORLD,   /* see `world` */
    RUNNER_REFUSED, /* see `action` and `refusal` */
    RUNNER_PROBE,   /* see `action`; the world stands at the probe's time */
    RUNNER_DROPPED  /* `dropped` events found the world's queue full */
} runner_event_kind;

typedef struct runner_event {
    runner_event_kind kind;
    double time;       /* on the scene's clock, which no time scale slows */
    int32_t character; /* among the scene's, or FLINCH_NONE */
    int32_t dropped;
    const flinch_event *world;
    const scene_action *action;
    const flinch_error *refusal;
} runner_event;

typedef struct runner_def {
    const scene *played; /* copied; its arrays are borrowed for the runner's lifetime */
    const char *physics; /* "jolt" or "ode"; NULL is runner_default_physics */
    /* Gets every event, in time order. It may read the runner, and may be NULL. */
    void (*listen)(void *user, runner *from, const runner_event *event);
    void *user;
} runner_def;

/* "jolt" if it was built, else "ode". */
const char *runner_default_physics(void);

flinch_status runner_create(const runner_def *def, runner **made, flinch_error *error);
void runner_destroy(runner *run);

/* Plays on to `time` as one frame, split at each action. The scene's duration does not stop it. */
flinch_status runner_advance_to(runner *run, double time, flinch_error *error);
/* Does an action now, whatever its `at`. A refusal is an event, not a failure. */
flinch_status runner_do(runner *run, const scene_action *action, flinch_error *error);

double runner_time(const runner *run);
const scene *runner_scene(const runner *run);
flinch_world *runner_world(const runner *run);
const flinch_physics *runner_physics(const runner *run);
flinch_character_id runner_character(const runner *run, int32_t character);
/* Where an obstacle is now. */
flinch_body_state runner_obstacle(const runner *run, int32_t obstacle);
/* The same for a thrown ball, below RUNNER_MAX_BALLS. Returns its radius, or 0 if there is none. */
float runner_ball(const runner *run, int32_t ball, flinch_body_state *state);
/* Writes the mesh as shown, with its dents and morph targets, in model space: one of each for a vertex. */
flinch_status runner_skin(const runner *run, int32_t character, flinch_vec3 *positions, flinch_vec3 *normals);
/* Writes a weight for each of the model's morph targets. */
flinch_status runner_morph_weights(const runner *run, int32_t character, float *weights);
/* The name that a dent action gave the slot, or NULL. */
const char *runner_slot_name(const runner *run, uint32_t slot);

/* For scrubbing: everything that later frames depend on, for this runner alone. Release it with free(). */
typedef struct runner_state runner_state;
flinch_status runner_save(runner *run, runner_state **state, flinch_error *error);
flinch_status runner_restore(runner *run, const runner_state *state, flinch_error *error);

#ifdef __cplusplus
}
#endif
#endif
