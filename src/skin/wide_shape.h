/* The formulas of dent/shape.h, a packet at a time. */
#ifndef FLINCH_SKIN_WIDE_SHAPE_H
#define FLINCH_SKIN_WIDE_SHAPE_H

#include "dent/shape.h"
#include "skin/wide_maths.h"

/* Where a packet lies in a shape's cylinder: how far below the contact, and how far from the axis. */
typedef struct touch_place {
    lanes depth, r;
} touch_place;

/* What one shape does to one packet. */
typedef struct touch {
    lanes rise;           /* along the shape's normal */
    lanes axial;          /* its slope along the normal */
    lanes radial, upward; /* its gradient: these times the way to the contact, and times the normal */
} touch;

/* Returns whether the shape reaches any vertex. */
static ALWAYS_INLINE bool find_place(touch_place *place, const dent_cylinder *cylinder, lanes3 p) {
    lanes3 to_contact = sub3(all3(cylinder->point), p);
    lanes depth = dot3(to_contact, all3(cylinder->normal));
    lanes r_square = minus_product(dot3(to_contact, to_contact), depth, depth);
    *place = (touch_place){depth, root(greatest(r_square, all(1e-20f)))};
    return anywhere(only_where(below(absolute(depth), all(cylinder->slab_depth)),
                               below(r_square, all(cylinder->radius * cylinder->radius))));
}

typedef struct wide_curve {
    lanes value;
    lanes fall; /* minus its slope */
} wide_curve;

/* In these, `away` is the distance from the middle of the curve. */

static ALWAYS_INLINE wide_curve any_curve(lanes away, const dent_curve *curve) {
    lanes share = mul(away, all(curve->inverse_width)), x = sub(all(1), absolute(share));
    lanes scale = only_where(below(all(SHAPE_EDGE), x), all(curve->scale));
    x = greatest(x, all(SHAPE_EDGE));
    lanes ease = mul(mul(x, x), minus_product(all(3), all(2), x));
    lanes factor = mul(power(ease, curve->exponent - 1), scale);
    return (wide_curve){mul(factor, ease),
                        mul(factor, mul(mul(x, share), all(6 * curve->exponent * curve->inverse_width)))};
}

static inline lanes in_from_edge(lanes away, float width) {
    return greatest(sub(all(width), away), all(0));
}

static inline wide_curve rooted_ring(lanes away, const dent_curve *ring) {
    lanes x = in_from_edge(absolute(away), ring->width), rest = sub(all(1.5f * ring->width), x);
    lanes factor = mul(root(mul(x, root(rest))), mul(x, all(ring->scale)));
    return (wide_curve){mul(factor, mul(x, rest)), mul(factor, mul(away, all(3 * ROOTED_RING_FALLOFF)))};
}

static inline wide_curve rooted_dent(lanes away, const dent_curve *dent) {
    lanes x = in_from_edge(away, dent->width), rest = sub(all(1.5f * dent->width), x);
    lanes factor = mul(root(rest), mul(mul(x, x), all(dent->scale)));
    return (wide_curve){mul(factor, mul(x, rest)), mul(factor, mul(away, all(3 * ROOTED_DENT_FALLOFF)))};
}

/* `rooted` is the profile's, and a constant wherever this is inlined. */
static ALWAYS_INLINE touch evaluate_touch(touch_place place, const dent_profile *profile, bool rooted) {
    lanes across = sub(place.r, all(profile->ring_middle));
    wide_curve curve = rooted ? rooted_ring(across, &profile->ring) : any_curve(across, &profile->ring);
    /* Four fifths of a shape's area have only its ring. */
    if (anywhere(below(place.r, all(profile->dent.width)))) {
        wide_curve dent = rooted ? rooted_dent(place.r, &profile->dent) : any_curve(place.r, &profile->dent);
        curve = (wide_curve){sub(curve.value, dent.value), sub(curve.fall, dent.fall)};
    }
    lanes inside = in_from_edge(absolute(place.depth), profile->slab_depth);
    lanes slab = mul(mul(inside, inside), sub(all(1.5f * profile->slab_depth), inside));
    lanes radial = mul(mul(slab, rough_inverse(place.r)), curve.fall);
    lanes axial = mul(mul(inside, mul(place.depth, all(3))), curve.value);
    return (touch){mul(slab, curve.value), axial, radial, minus_product(axial, radial, place.depth)};
}

static inline lanes3 touch_gradient(const touch *done, const dent_cylinder *cylinder, lanes3 p) {
    return plus_scaled(scale3(sub3(all3(cylinder->point), p), done->radial), all3(cylinder->normal),
                       done->upward);
}

#endif
