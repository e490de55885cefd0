/* Moves a held packet by the touches of one region, and turns its directions to match.
 * There are short ways for one touch and for two. Every way gives a position the same bits, or a seam would
 * crack where its two vertices lie in different packets. A lane with no rise or no mask only has zeros added.
 */
#ifndef FLINCH_SKIN_WIDE_MOVE_H
#define FLINCH_SKIN_WIDE_MOVE_H

#include "skin/wide_shape.h"
#include "skin/wide_skin.h"

/* More than rounding can add to a length. */
#define ROUNDING 1.00001f

static inline lanes3 raised(lanes3 p, const touch *done, const dent_cylinder *cylinder, lanes mask) {
    return plus_scaled(p, all3(cylinder->normal), mul(done->rise, mask));
}

static inline void turn_tangent_once(held_packet *packet, const touch *done, const dent_cylinder *cylinder,
                                     lanes mask) {
    lanes slope = dot3(touch_gradient(done, cylinder, packet->position), packet->tangent);
    packet->tangent = plus_scaled(packet->tangent, all3(cylinder->normal), mul(slope, mask));
}

/* One touch moves the skin in one direction, and so needs no matrix. It leaves the tangent. */
static ALWAYS_INLINE void move_once(held_packet *packet, const touch *done, const dent_cylinder *cylinder,
                                    lanes mask) {
    lanes3 axis = all3(cylinder->normal), p = packet->position, normal = packet->normal;
    lanes facing = mul(dot3(axis, normal), mask);
    normal = plus_scaled(normal, normal, mul(done->axial, mask));
    normal = minus_scaled(normal, sub3(all3(cylinder->point), p), mul(done->radial, facing));
    packet->position = raised(p, done, cylinder, mask);
    packet->normal = minus_scaled(normal, axis, mul(done->upward, facing));
}

static inline bool may_pass_limit(const touch *a, const touch *b, float limit) {
    return anywhere(below(all(limit / ROUNDING), add(absolute(a->rise), absolute(b->rise))));
}

/* For two touches that stay under the limit: each one's own turn, and a term for the pair. It leaves the
 * tangent. `twist` is the cross product of their normals. */
static ALWAYS_INLINE void move_twice(held_packet *packet, const touch *a, const touch *b,
                                     const dent_cylinder cylinders[2], vec3 twist, lanes mask) {
    lanes3 p = packet->position, normal = scale3(packet->normal, mask);
    lanes3 first = touch_gradient(a, &cylinders[0], p), second = touch_gradient(b, &cylinders[1], p);
    packet->position = raised(raised(p, a, &cylinders[0], mask), b, &cylinders[1], mask);
    lanes3 turned = plus_scaled(packet->normal, normal, add(a->axial, b->axial));
    turned = minus_scaled(turned, first, dot3(all3(cylinders[0].normal), normal));
    turned = minus_scaled(turned, second, dot3(all3(cylinders[1].normal), normal));
    packet->normal = plus_scaled(turned, all3(twist), mul(dot3(cross3(first, second), normal), mask));
}

/* A movement, and how it changes along x, y and z. */
typedef struct wide_movement {
    lanes3 offset;
    lanes3 along[3];
    lanes longest; /* of the offsets that it is the sum of */
} wide_movement;

static inline wide_movement no_movement(void) {
    lanes3 zero = all3(v3(0, 0, 0));
    return (wide_movement){zero, {zero, zero, zero}, all(0)};
}

static inline void add_touch(wide_movement *sum, const touch *done, const dent_cylinder *cylinder, lanes3 p) {
    lanes3 normal = all3(cylinder->normal), gradient = touch_gradient(done, cylinder, p);
    sum->offset = plus_scaled(sum->offset, normal, done->rise);
    sum->longest = greatest(sum->longest, absolute(done->rise));
    sum->along[0] = plus_scaled(sum->along[0], normal, gradient.x);
    sum->along[1] = plus_scaled(sum->along[1], normal, gradient.y);
    sum->along[2] = plus_scaled(sum->along[2], normal, gradient.z);
}

/* Returns the share of the offset that is left. One contact alone is never shortened, even if rounding takes
 * it past the limit. */
static inline lanes shorten(wide_movement *sum, float limit) {
    lanes allowed = greatest(all(limit), mul(sum->longest, all(ROUNDING)));
    lanes square = square3(sum->offset), too_long = below(mul(allowed, allowed), square);
    if (!anywhere(too_long))
        return all(1);
    lanes inverse_length = inverse_root(square);
    lanes factor = choose(too_long, mul(all(limit), inverse_length), all(1));
    lanes3 direction = scale3(sum->offset, only_where(too_long, inverse_length));
    sum->offset = scale3(sum->offset, factor);
    for (int axis = 0; axis < 3; axis++)
        sum->along[axis] =
            scale3(minus_scaled(sum->along[axis], direction, dot3(sum->along[axis], direction)), factor);
    return factor;
}

static inline void turn_directions(held_packet *packet, const wide_movement *moved, lanes mask,
                                   bool tangents) {
    const lanes3 axes[3] = {plus_scaled(all3(v3(1, 0, 0)), moved->along[0], mask),
                            plus_scaled(all3(v3(0, 1, 0)), moved->along[1], mask),
                            plus_scaled(all3(v3(0, 0, 1)), moved->along[2], mask)};
    lanes3 cofactors[3] = {cross3(axes[1], axes[2]), cross3(axes[2], axes[0]), cross3(axes[0], axes[1])};
    packet->normal = combination(cofactors, packet->normal);
    if (tangents)
        packet->tangent = combination(axes, packet->tangent);
}

#endif
