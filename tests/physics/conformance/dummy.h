/* A test dummy, and a world to drop it in. */
#ifndef FLINCH_TESTS_DUMMY_H
#define FLINCH_TESTS_DUMMY_H

#include "conformance.h"
#include "support/check.h"

#define TICK (1.0f / 60)
#define DUMMY_SLOTS 6

enum {
    PELVIS,
    SPINE,
    CHEST,
    HEAD,
    UPPER_ARM,
    LOWER_ARM,
    HAND,
    UPPER_LEG,
    LOWER_LEG,
    FOOT
};

typedef struct dummy {
    int32_t count;
    float scale, mass;
    flinch_physics_body bodies[FLINCH_MAX_BODIES];
    flinch_body_state states[FLINCH_MAX_BODIES];
    flinch_body_control controls[FLINCH_MAX_BODIES];
} dummy;

/* Each stands at `feet`, at rest and limp. A person has 16 bodies and is 1.8 m tall; a snake has 32. */
dummy dummy_person(float scale, dvec3 feet);
dummy dummy_snake(dvec3 tail);
/* Turns a body, and all below it, about its joint. */
void dummy_bend(dummy *doll, int32_t body, quat turn);
void dummy_throw(dummy *doll, vec3 velocity);

vec3 dummy_velocity(const dummy *doll);
quat dummy_turn(const dummy *doll, int32_t body); /* in its parent's frame */
float dummy_top_speed(const dummy *doll);
dvec3 dummy_center(const dummy *doll, int32_t body);
double dummy_lowest(const dummy *doll);
float dummy_worst_gap(const dummy *doll);
/* How far any joint is past its limits, in radians. */
float dummy_worst_excess(const dummy *doll);

extern engine_maker *engine_under_test;

flinch_physics engine_with(flinch_engine_def def);
flinch_physics engine_on_earth(void);
flinch_physics engine_in_space(void);
void dummy_enter(const flinch_physics *physics, int32_t slot, const dummy *doll);
/* Runs as Flinch does, for dummies in slots 0 and up: controls those that are awake, steps, and reads. */
void dummies_run(const flinch_physics *physics, dummy *dolls, int32_t count, int32_t ticks);
/* Until all sleep; fails after 10 s. */
void dummies_settle(const flinch_physics *physics, dummy *dolls, int32_t count);
flinch_box box_at(dvec3 center, vec3 size);

int run_body_tests(void), run_joint_tests(void), run_scenery_tests(void), run_object_tests(void),
    run_state_tests(void);

#endif
