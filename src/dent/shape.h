/* The shape of one contact. The wide kernel and the shaders follow the same formulas. */
#ifndef FLINCH_DENT_SHAPE_H
#define FLINCH_DENT_SHAPE_H

#include "base/maths.h"
#include "flinch/dent.h"

/* An edge of the dent or the ring counts from this far in, which keeps powers and slopes finite. */
#define SHAPE_EDGE 1e-6f

typedef struct curve_point {
    float value, slope;
} curve_point;

/* ease(x) to the power of `exponent`, for x up to 1. */
static inline curve_point ease_power(float x, float exponent) {
    if (!(x > SHAPE_EDGE))
        return (curve_point){0, 0};
    float value = pow_f(ease(x), exponent);
    return (curve_point){value, value * exponent * 6 * (1 - x) / (x * (3 - 2 * x))};
}

/* How far the skin rises at distance `r` from the contact's axis. */
static inline curve_point shape_profile(const flinch_dent_shape *shape, float r) {
    float across = (r - shape->ring_middle) * shape->inverse_ring_half_width;
    curve_point dent = ease_power(1 - r * shape->inverse_dent_radius, shape->dent_falloff);
    curve_point ring = ease_power(1 - fabsf(across), shape->ring_falloff);
    return (curve_point){shape->height * ring.value - shape->depth * dent.value,
                         shape->depth * dent.slope * shape->inverse_dent_radius -
                             shape->height * ring.slope * copysignf(shape->inverse_ring_half_width, across)};
}

/* The distance from the axis past which the shape moves nothing. */
static inline float shape_radius(const flinch_dent_shape *shape) {
    return max_f(shape->depth > 0 ? 1 / shape->inverse_dent_radius : 0,
                 shape->height > 0 ? shape->ring_middle + 1 / shape->inverse_ring_half_width : 0);
}

#endif
