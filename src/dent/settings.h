/* Checking settings, and resolving them into a shape. */
#ifndef FLINCH_DENT_SETTINGS_H
#define FLINCH_DENT_SETTINGS_H

#include "flinch/dent.h"

flinch_status flinch_dent_check_settings(const flinch_dent_settings *settings, flinch_error *error);
flinch_status flinch_dent_check_response(const flinch_dent_response *response, flinch_error *error);

/* `radius` is the region's: the greater of its bounds radius and its focal radius. */
static inline float effect_radius_of(const flinch_dent_settings *settings,
                                     const flinch_dent_response *response, float radius) {
    return settings->effect_radius * settings->reach * response->radius_scale * radius;
}

flinch_status flinch_dent_check_radius(float effect_radius, flinch_error *error);
flinch_status flinch_dent_check_shape(const flinch_dent_settings *settings, flinch_error *error);

/* The shape at full weight, without its place or region, from values that passed the checks. */
flinch_dent_shape flinch_dent_resolve(const flinch_dent_settings *settings,
                                      const flinch_dent_response *response, float radius);

#endif
