/* Stages in other axes, units and places, driven and read in Y-up metres from their own origin. */
#ifndef FLINCH_TESTS_PLACES_H
#define FLINCH_TESTS_PLACES_H

#include "world/stage.h"

typedef struct place {
    flinch_up_axis up;
    float units_per_meter;
    dvec3 origin; /* in Y-up metres */
} place;

static const place at_home = {FLINCH_UP_Y, 1, {0, 0, 0}};
static const place in_z_up_centimeters = {FLINCH_UP_Z, 100, {0, 0, 0}};
static const place far_away = {FLINCH_UP_Y, 1, {80000.3, 0, -60000.7}};

/* The rig has a montage "combo": a wind-up, a swing that loops until it is relinked, and a recovery. */
stage_def stage_at(place where);
vec3 direction_at(place where, vec3 direction);
dvec3 point_at(place where, vec3 point);
figure_points points_at(const stage *on, place where);

#endif
