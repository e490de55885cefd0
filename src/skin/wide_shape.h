/* The formulas of dent/shape.h and dent_scalar.c, a packet at a time. */
#ifndef FLINCH_SKIN_WIDE_SHAPE_H
#define FLINCH_SKIN_WIDE_SHAPE_H

#include "dent/shape.h"
#include "skin/wide_maths.h"

/* One shape on one packet. */
typedef struct touch {
    lanes h, r_squared;
    lanes rise;          /* along the shape's normal */
    lanes radial, axial; /* its gradient: these times the way from the contact, and times the normal */
    const flinch_dent_shape *shape;
    bool reaches; /* any vertex */
} touch;

/* The first stage, which is cheap. evaluate_touch fills in the rest. */
static inline void place_touch(touch *placed, const flinch_dent_shape *shape, float radius, lanes3 p) {
    lanes3 from_contact = sub3(p, all3(shape->point));
    lanes h = dot3(from_contact, all3(shape->normal));
    lanes r_squared = minus_product(dot3(from_contact, from_contact), h, h);
    placed->shape = shape;
    placed->h = h;
    placed->r_squared = r_squared;
    placed->reaches = anywhere(only_where(below(mul(absolute(h), all(shape->inverse_slab_depth)), all(1)),
                                          below(r_squared, all(radius * radius))));
}

typedef struct wide_curve {
    lanes value, slope;
} wide_curve;

/* The default exponents come out as square roots, which cost a quarter as much. */
static inline lanes power_less_one(lanes base, float exponent) {
    if (exponent == 1.5f)
        return root(base);
    if (exponent == 1.25f)
        return root(root(base));
    return power(base, exponent - 1);
}

static inline wide_curve wide_ease_power(lanes x, float exponent, float size) {
    lanes within = below(all(SHAPE_EDGE), x);
    x = greatest(x, all(SHAPE_EDGE));
    lanes eased = mul(mul(x, x), minus_product(all(3), all(2), x));
    lanes factor = mul(power_less_one(eased, exponent), only_where(within, all(size)));
    return (wide_curve){mul(factor, eased), mul(factor, mul(minus_product(x, x, x), all(6 * exponent)))};
}

static inline wide_curve wide_profile(const flinch_dent_shape *shape, lanes r) {
    lanes across = mul(sub(r, all(shape->ring_middle)), all(shape->inverse_ring_half_width));
    wide_curve dent = wide_ease_power(minus_product(all(1), r, all(shape->inverse_dent_radius)),
                                      shape->dent_falloff, shape->depth);
    wide_curve ring = wide_ease_power(sub(all(1), absolute(across)), shape->ring_falloff, shape->height);
    return (wide_curve){sub(ring.value, dent.value),
                        minus_product(mul(dent.slope, all(shape->inverse_dent_radius)), ring.slope,
                                      times_sign(all(shape->inverse_ring_half_width), across))};
}

static inline void evaluate_touch(touch *placed) {
    const flinch_dent_shape *shape = placed->shape;
    lanes h = placed->h, r_squared = greatest(placed->r_squared, all(1e-20f)),
          inverse_r = inverse_root(r_squared);
    wide_curve profile = wide_profile(shape, mul(r_squared, inverse_r));
    lanes inside = greatest(minus_product(all(1), absolute(h), all(shape->inverse_slab_depth)), all(0));
    lanes slab = mul(mul(inside, inside), minus_product(all(3), all(2), inside));
    lanes slab_slope =
        mul(minus_product(inside, inside, inside), times_sign(all(-6 * shape->inverse_slab_depth), h));
    lanes radial = mul(mul(slab, inverse_r), profile.slope);
    placed->rise = mul(slab, profile.value);
    placed->radial = radial;
    placed->axial = minus_product(mul(slab_slope, profile.value), radial, h);
}

static inline lanes3 touch_gradient(const touch *done, lanes3 p) {
    return plus_scaled(scale3(sub3(p, all3(done->shape->point)), done->radial), all3(done->shape->normal),
                       done->axial);
}

/* Over 0 in the lanes that the touch moves or turns. */
static inline lanes touch_size(const touch *done) {
    return add(absolute(done->rise), absolute(done->radial));
}

/* A movement, and how it changes along x, y and z. */
typedef struct wide_movement {
    lanes3 offset;
    lanes3 along[3];
    lanes size; /* as touch_size */
} wide_movement;

static inline wide_movement no_movement(void) {
    lanes3 zero = all3(v3(0, 0, 0));
    return (wide_movement){zero, {zero, zero, zero}, all(0)};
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

static inline wide_movement sum_touches(touch *const *touches, int32_t count, lanes3 p, float limit) {
    wide_movement sum = no_movement();
    for (int32_t i = 0; i < count; i++) {
        const touch *done = touches[i];
        lanes3 normal = all3(done->shape->normal), gradient = touch_gradient(done, p);
        sum.offset = plus_scaled(sum.offset, normal, done->rise);
        sum.along[0] = plus_scaled(sum.along[0], normal, gradient.x);
        sum.along[1] = plus_scaled(sum.along[1], normal, gradient.y);
        sum.along[2] = plus_scaled(sum.along[2], normal, gradient.z);
        sum.size = add(sum.size, touch_size(done));
    }
    if (count > 1)
        shorten(&sum, limit);
    return sum;
}

static inline lanes3 unit_where(lanes reached, lanes3 changed, lanes3 before) {
    lanes square = square3(changed);
    return choose3(only_where(reached, below(all(1e-24f), square)), scale3(changed, inverse_root(square)),
                   before);
}

static inline void move_packet(vertex_streams vertices, lanes3 p, const wide_movement *moved, lanes mask) {
    lanes reached = below(all(0), least(mask, moved->size));
    store_triples(vertices.positions, choose3(reached, plus_scaled(p, moved->offset, mask), p));
    const lanes3 axes[3] = {plus_scaled(all3(v3(1, 0, 0)), moved->along[0], mask),
                            plus_scaled(all3(v3(0, 1, 0)), moved->along[1], mask),
                            plus_scaled(all3(v3(0, 0, 1)), moved->along[2], mask)};
    if (vertices.normals) {
        lanes3 normal = load_triples(vertices.normals);
        lanes3 cofactors[3] = {cross3(axes[1], axes[2]), cross3(axes[2], axes[0]), cross3(axes[0], axes[1])};
        store_triples(vertices.normals, unit_where(reached, combination(cofactors, normal), normal));
    }
    if (vertices.tangents) {
        lanes sign;
        lanes3 tangent = load_quadruples(vertices.tangents, &sign);
        store_quadruples(vertices.tangents, unit_where(reached, combination(axes, tangent), tangent), sign);
    }
}

/* The same for the commonest case, one touch, whose movement has one direction and so needs no matrix. */
static inline void move_packet_once(vertex_streams vertices, lanes3 p, const touch *done, lanes mask) {
    lanes reached = below(all(0), least(mask, touch_size(done)));
    lanes3 axis = all3(done->shape->normal), gradient = scale3(touch_gradient(done, p), mask);
    store_triples(vertices.positions, choose3(reached, plus_scaled(p, scale3(axis, done->rise), mask), p));
    if (vertices.normals) {
        lanes3 normal = load_triples(vertices.normals);
        lanes3 bent =
            minus_scaled(plus_scaled(normal, normal, dot3(gradient, axis)), gradient, dot3(axis, normal));
        store_triples(vertices.normals, unit_where(reached, bent, normal));
    }
    if (vertices.tangents) {
        lanes sign;
        lanes3 tangent = load_quadruples(vertices.tangents, &sign);
        lanes3 carried = plus_scaled(tangent, axis, dot3(gradient, tangent));
        store_quadruples(vertices.tangents, unit_where(reached, carried, tangent), sign);
    }
}

#endif
