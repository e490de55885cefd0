/* A world with a floor and one character, for the tests of ragdolls and hits. */
#ifndef FLINCH_TESTS_STAGE_H
#define FLINCH_TESTS_STAGE_H

#include "flinch/engine.h"
#include "flinch/flinch.h"
#include "support/check.h"

#define FRAME (1.0 / 60)
#define STAGE_MAX_EVENTS 4096
#define STAGE_MAX_JOINTS 256
#define BACKWARD v3(0, 0, -1)
#define FORWARD v3(0, 0, 1)

typedef struct stage_def {
    flinch_engine_def engine;
    flinch_world_def world;
    flinch_character_def character; /* its rig is filled in */
    const flinch_profile *profile;
    const flinch_model *model; /* NULL: the one of the test run */
} stage_def;

typedef struct stage {
    flinch_physics physics;
    flinch_world *world;
    flinch_rig *rig;
    bool owns_rig;
    flinch_character_id actor;
    flinch_event events[STAGE_MAX_EVENTS]; /* all so far */
    int32_t event_count;
} stage;

/* Every joint's place in the world. */
typedef struct figure_points {
    vec3 at[STAGE_MAX_JOINTS];
    int32_t count;
} figure_points;

/* Runs the tests once on each back end that is built: on the mannequin, or on the file `model` if it is not
 * NULL. */
int run_on_each_engine(const struct CMUnitTest *tests, size_t count, const char *model);
#define RUN_ON_EACH_ENGINE(tests, model) run_on_each_engine(tests, sizeof(tests) / sizeof *(tests), model)

/* The rig that a stage has when its def gives no profile or model. */
const flinch_rig *plain_rig(void);
/* The plain rig's skeleton makes no rig with this profile, and the message mentions `word`. */
void check_profile_refused(const flinch_profile *profile, flinch_status wanted, const char *word);
stage_def default_stage(void);
/* NULL is the default stage. */
stage *stage_open(const stage_def *def);
void stage_close(stage *on);
flinch_character_id stage_add_character(stage *on, vec3 position, float heading);
uint32_t stage_add_box(stage *on, vec3 center, vec3 size);
/* With no mass, it keeps its velocity. */
uint32_t stage_add_prop(stage *on, flinch_shape_def shape, vec3 center, vec3 velocity, float mass,
                        uint64_t user_data);

void stage_step(stage *on, double dt);
void stage_run(stage *on, double seconds);
/* Fails if the actor is not in `wanted` within `seconds`. */
void stage_run_until(stage *on, flinch_state wanted, double seconds);
int32_t count_events(const stage *on, flinch_event_kind kind);
int32_t count_montage_events(const stage *on, flinch_montage_event_kind kind);
/* Fails if there is none. */
const flinch_event *last_event(const stage *on, flinch_event_kind kind);

flinch_character_info info_of(const stage *on, flinch_character_id id);
flinch_body_info body_at(const stage *on, flinch_role role);
int32_t joint_of(const stage *on, flinch_role role);
vec3 place_of(const stage *on, flinch_role role);
figure_points points_of(const stage *on, flinch_character_id id);
float widest_gap(const figure_points *a, const figure_points *b);
/* The velocity of the actor's centre of mass. */
vec3 mean_velocity(const stage *on);

/* `speed` is the impulse for each kilogram. */
flinch_hit_def blow_to(const stage *on, flinch_role role, vec3 direction, float speed);
flinch_hit_result strike(stage *on, flinch_role role, vec3 direction, float speed);
flinch_tier shove(stage *on, vec3 velocity);
/* Simulates the bodies at `weight` at once, limp. */
void go_limp(stage *on, flinch_selection bodies, float weight);
/* Moves the actor's root by one step of `velocity`, as a controller would. */
void drive_root(stage *on, vec3 velocity, double dt);
/* The character has control, no weights, and its head high over its root. */
void check_standing(const stage *on, flinch_character_id id);

static inline vec3 to_floats(dvec3 point) {
    return dv3_sub(point, dv3(0, 0, 0));
}
static inline dvec3 to_doubles(vec3 point) {
    return dv3_add(dv3(0, 0, 0), point);
}

#endif
