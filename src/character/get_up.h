/* The steps of planning a get-up. */
#ifndef FLINCH_CHARACTER_GET_UP_H
#define FLINCH_CHARACTER_GET_UP_H

#include "behaviour/get_up_choice.h"
#include "character/world.h"

typedef struct get_up_plan {
    get_up_choice choice;
    root_frame root;
    dvec3 spot; /* where it will stand; with a crawl, where it would if that were cut short */
    vec3 crawl; /* its travel */
    vec3 ground_velocity;
} get_up_plan;

/* ---- get_up_layout.c ---- */

/* The root for the clip, whose anchor is to be over `ground`. It may change the choice's yaw. */
root_frame flinch_get_up_lay_out(const character *self, get_up_choice *choice, dvec3 ground);
/* The place nearest to `wanted` that has room for its capsule. */
bool flinch_get_up_find_spot(const character *self, dvec3 pelvis, dvec3 wanted, const vec3 *head_path,
                             dvec3 *spot);

/* ---- get_up_plan.c ---- */

typedef enum plan_outcome {
    PLAN_MADE,
    PLAN_FALLING, /* there is no ground under it */
    PLAN_BLOCKED  /* the plan's `spot` is where it did not fit */
} plan_outcome;

/* From the shown pose. */
plan_outcome flinch_get_up_plan(const character *self, flinch_facing facing, bool may_crawl,
                                get_up_plan *plan);

#endif
