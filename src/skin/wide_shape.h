/* The formulas of dent/shape.h and dent_scalar.c, a packet at a time. */
#ifndef FLINCH_SKIN_WIDE_SHAPE_H
#define FLINCH_SKIN_WIDE_SHAPE_H

#include "dent/shape.h"
#include "skin/wide_skin.h"

/* One shape on one packet. */
typedef struct touch {
    lanes h, r_squared;
    lanes rise;          /* along the shape's normal */
    lanes radial, axial; /* its gradient: these times the way out from the axis, and times the normal */
} touch;

/* The first stage, which is cheap. Returns whether it reaches any vertex; evaluate_touch fills in the rest.
 */
static inline bool place_touch(touch *placed, const flinch_dent_shape *shape, float radius, lanes3 p) {
    lanes3 from_contact = sub3(p, all3(shape->point));
    lanes h = dot3(from_contact, all3(shape->normal));
    lanes r_squared = minus_product(dot3(from_contact, from_contact), h, h);
    placed->h = h;
    placed->r_squared = r_squared;
    return anywhere(only_where(below(absolute(h), all(1 / shape->inverse_slab_depth)),
                               below(r_squared, all(radius * radius))));
}

typedef struct wide_curve {
    lanes value, slope;
} wide_curve;

static inline bool has_default_falloffs(const flinch_dent_shape *shape) {
    return shape->dent_falloff == 1.5f && shape->ring_falloff == 1.25f;
}

static inline lanes wide_ease(lanes x) {
    return mul(mul(x, x), minus_product(all(3), all(2), x));
}

/* `factor` is the size of the curve, times ease(x) to one less than its exponent. The slope lacks a factor of
 * six times the exponent. */
static inline wide_curve curve_of(lanes x, lanes factor) {
    return (wide_curve){mul(factor, wide_ease(x)), mul(factor, minus_product(x, x, x))};
}

static inline wide_curve any_curve(lanes x, float exponent, float size) {
    lanes within = below(all(SHAPE_EDGE), x);
    x = greatest(x, all(SHAPE_EDGE));
    return curve_of(x, mul(power(wide_ease(x), exponent - 1), only_where(within, all(size))));
}

/* How far in from the edge of the dent, and how far across the ring from its middle. */
typedef struct wide_place {
    lanes in_dent, across, in_ring, r;
} wide_place;

static inline wide_place place_in_profile(const touch *placed, const flinch_dent_shape *shape) {
    lanes r = root(greatest(placed->r_squared, all(1e-20f)));
    lanes across = mul(sub(r, all(shape->ring_middle)), all(shape->inverse_ring_half_width));
    return (wide_place){greatest(minus_product(all(1), r, all(shape->inverse_dent_radius)), all(0)), across,
                        greatest(sub(all(1), absolute(across)), all(0)), r};
}

static inline void finish_touch(touch *placed, const flinch_dent_shape *shape, const wide_place *at,
                                wide_curve dent, wide_curve ring) {
    lanes h = placed->h, value = sub(ring.value, dent.value);
    lanes slope =
        minus_product(mul(dent.slope, all(6 * shape->dent_falloff * shape->inverse_dent_radius)), ring.slope,
                      times_sign(all(6 * shape->ring_falloff * shape->inverse_ring_half_width), at->across));
    lanes inside = greatest(minus_product(all(1), absolute(h), all(shape->inverse_slab_depth)), all(0));
    lanes slab = wide_ease(inside);
    placed->rise = mul(slab, value);
    placed->radial = mul(divide(slab, at->r), slope);
    placed->axial =
        mul(mul(minus_product(inside, inside, inside), times_sign(all(-6 * shape->inverse_slab_depth), h)),
            value);
}

static inline lanes root_of_ease(lanes x) {
    return mul(x, root(minus_product(all(3), all(2), x)));
}

/* The default exponents come out as square roots, which cost a quarter as much. */
static inline void evaluate_default_touch(touch *placed, const flinch_dent_shape *shape) {
    wide_place at = place_in_profile(placed, shape);
    lanes ring = mul(root(root_of_ease(at.in_ring)), all(shape->height));
    finish_touch(placed, shape, &at, curve_of(at.in_dent, mul(root_of_ease(at.in_dent), all(shape->depth))),
                 curve_of(at.in_ring, ring));
}

static inline void evaluate_any_touch(touch *placed, const flinch_dent_shape *shape) {
    wide_place at = place_in_profile(placed, shape);
    finish_touch(placed, shape, &at, any_curve(at.in_dent, shape->dent_falloff, shape->depth),
                 any_curve(at.in_ring, shape->ring_falloff, shape->height));
}

static inline lanes3 touch_gradient(const touch *done, const flinch_dent_shape *shape, lanes3 p) {
    return plus_scaled(scale3(sub3(p, all3(shape->point)), done->radial), all3(shape->normal),
                       minus_product(done->axial, done->radial, done->h));
}

/* A movement, and how it changes along x, y and z. */
typedef struct wide_movement {
    lanes3 offset;
    lanes3 along[3];
} wide_movement;

static inline wide_movement no_movement(void) {
    lanes3 zero = all3(v3(0, 0, 0));
    return (wide_movement){zero, {zero, zero, zero}};
}

static inline void add_touch(wide_movement *sum, const touch *done, const flinch_dent_shape *shape,
                             lanes3 p) {
    lanes3 normal = all3(shape->normal), gradient = touch_gradient(done, shape, p);
    sum->offset = plus_scaled(sum->offset, normal, done->rise);
    sum->along[0] = plus_scaled(sum->along[0], normal, gradient.x);
    sum->along[1] = plus_scaled(sum->along[1], normal, gradient.y);
    sum->along[2] = plus_scaled(sum->along[2], normal, gradient.z);
}

static inline void shorten(wide_movement *sum, float limit) {
    lanes square = square3(sum->offset), too_long = below(all(limit * limit), square);
    if (!anywhere(too_long))
        return;
    lanes inverse_length = inverse_root(square);
    lanes factor = choose(too_long, mul(all(limit), inverse_length), all(1));
    lanes3 direction = scale3(sum->offset, only_where(too_long, inverse_length));
    sum->offset = scale3(sum->offset, factor);
    for (int axis = 0; axis < 3; axis++)
        sum->along[axis] =
            scale3(minus_scaled(sum->along[axis], direction, dot3(sum->along[axis], direction)), factor);
}

/* In these, a lane with no movement or no mask keeps its bits: only zeros are added to it. */

static inline void move_packet(held_packet *packet, const wide_movement *moved, lanes mask, bool tangents) {
    const lanes3 axes[3] = {plus_scaled(all3(v3(1, 0, 0)), moved->along[0], mask),
                            plus_scaled(all3(v3(0, 1, 0)), moved->along[1], mask),
                            plus_scaled(all3(v3(0, 0, 1)), moved->along[2], mask)};
    packet->position = plus_scaled(packet->position, moved->offset, mask);
    lanes3 cofactors[3] = {cross3(axes[1], axes[2]), cross3(axes[2], axes[0]), cross3(axes[0], axes[1])};
    packet->normal = combination(cofactors, packet->normal);
    if (tangents)
        packet->tangent = combination(axes, packet->tangent);
}

/* The same for the commonest case, one touch, whose movement has one direction and so needs no matrix. */
static inline void move_packet_once(held_packet *packet, const touch *done, const flinch_dent_shape *shape,
                                    lanes mask, bool tangents) {
    lanes3 axis = all3(shape->normal), gradient = touch_gradient(done, shape, packet->position),
           normal = packet->normal;
    packet->position = plus_scaled(packet->position, scale3(axis, done->rise), mask);
    packet->normal = minus_scaled(plus_scaled(normal, normal, mul(done->axial, mask)), gradient,
                                  mul(dot3(axis, normal), mask));
    if (tangents)
        packet->tangent = plus_scaled(packet->tangent, axis, mul(dot3(gradient, packet->tangent), mask));
}

#endif
