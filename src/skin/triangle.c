#include "skin/triangle.h"

/* Triangles overlap by this share of their size, so that no ray slips through an edge. */
#define EDGE_OVERLAP 1e-4f
/* A gap under this many metres is a touch. */
#define TOUCH_GAP 1e-5f
#define MAX_ADVANCES 24

static float square_distance(vec3 a, vec3 b) {
    vec3 apart = v3_sub(a, b);
    return v3_dot(apart, apart);
}

static corner_shares on_edge(int edge, float along) {
    corner_shares shares = {{0}};
    shares.of[edge] = 1 - along;
    shares.of[(edge + 1) % 3] = along;
    return shares;
}

static float along_segment(vec3 point, vec3 from, vec3 span) {
    return clamp_f(v3_dot(v3_sub(point, from), span) / max_f(v3_dot(span, span), 1e-30f), 0, 1);
}

static vec3 face_normal(const triangle *face) {
    return v3_cross(v3_sub(face->corners[1], face->corners[0]), v3_sub(face->corners[2], face->corners[0]));
}

/* Where the plane's point nearest to `point` is. False if that is outside by more than `slack`. */
static bool project(const triangle *face, vec3 point, float slack, corner_shares *shares) {
    vec3 normal = face_normal(face), from = v3_sub(point, face->corners[0]);
    float scale = 1 / v3_dot(normal, normal);
    float second = scale * v3_dot(normal, v3_cross(from, v3_sub(face->corners[2], face->corners[0])));
    float third = scale * v3_dot(normal, v3_cross(v3_sub(face->corners[1], face->corners[0]), from));
    *shares = (corner_shares){{1 - second - third, second, third}};
    return shares->of[0] >= -slack && second >= -slack && third >= -slack;
}

corner_shares flinch_triangle_nearest(const triangle *face, vec3 point) {
    corner_shares best;
    if (project(face, point, 0, &best))
        return best;
    float least = INFINITY;
    best = on_edge(0, 0);
    for (int edge = 0; edge < 3; edge++) {
        vec3 from = face->corners[edge], span = v3_sub(face->corners[(edge + 1) % 3], from);
        float along = along_segment(point, from, span);
        float distance = square_distance(point, v3_along(from, span, along));
        if (distance < least) {
            least = distance;
            best = on_edge(edge, along);
        }
    }
    return best;
}

static float cast_ray(const triangle *face, vec3 origin, vec3 motion, float limit, corner_shares *touch) {
    vec3 normal = face_normal(face);
    float fraction = v3_dot(normal, v3_sub(face->corners[0], origin)) / v3_dot(normal, motion);
    if (!(fraction >= 0 && fraction <= limit))
        return INFINITY;
    return project(face, v3_along(origin, motion, fraction), EDGE_OVERLAP, touch) ? fraction : INFINITY;
}

/* The nearest points of a triangle and a segment. */
typedef struct closest_pair {
    corner_shares shares;
    vec3 apart; /* from the triangle to the segment */
} closest_pair;

static void offer(closest_pair *best, const triangle *face, corner_shares shares, vec3 on_segment) {
    vec3 apart = v3_sub(on_segment, triangle_point(face, shares));
    if (v3_dot(apart, apart) < v3_dot(best->apart, best->apart))
        *best = (closest_pair){shares, apart};
}

static void offer_edge(closest_pair *best, const triangle *face, int edge, vec3 from, vec3 axis) {
    vec3 start = face->corners[edge], span = v3_sub(face->corners[(edge + 1) % 3], start);
    vec3 across = v3_cross(axis, v3_cross(span, axis));
    float along = clamp_f(v3_dot(v3_sub(from, start), across) / max_f(v3_dot(span, across), 1e-30f), 0, 1);
    vec3 on_segment = v3_along(from, axis, along_segment(v3_along(start, span, along), from, axis));
    offer(best, face, on_edge(edge, along_segment(on_segment, start, span)), on_segment);
}

static closest_pair closest_to_segment(const triangle *face, vec3 from, vec3 axis) {
    closest_pair best = {.shares = flinch_triangle_nearest(face, from)};
    best.apart = v3_sub(from, triangle_point(face, best.shares));
    if (v3_dot(axis, axis) == 0)
        return best;
    corner_shares pierced;
    if (cast_ray(face, from, axis, 1, &pierced) <= 1)
        return (closest_pair){.shares = pierced};
    vec3 to = v3_add(from, axis);
    offer(&best, face, flinch_triangle_nearest(face, to), to);
    for (int edge = 0; edge < 3; edge++)
        offer_edge(&best, face, edge, from, axis);
    return best;
}

/* The gap is a convex function of time, so Newton's method closes in on the first touch and never passes it.
 */
float flinch_triangle_sweep(const triangle *face, const flinch_sweep *sweep, float limit,
                            corner_shares *touch) {
    vec3 axis = v3_sub(sweep->to, sweep->from);
    if (sweep->radius == 0 && v3_dot(axis, axis) == 0)
        return cast_ray(face, sweep->from, sweep->motion, limit, touch);
    float fraction = 0;
    for (int step = 0; step < MAX_ADVANCES; step++) {
        closest_pair pair = closest_to_segment(face, v3_along(sweep->from, sweep->motion, fraction), axis);
        float distance = v3_length(pair.apart), gap = distance - sweep->radius;
        *touch = pair.shares;
        if (gap <= TOUCH_GAP)
            break;
        /* Aimed a little short: with no radius, the direction between the shapes is lost when they meet. */
        float advance = (gap - TOUCH_GAP / 2) * distance / -v3_dot(pair.apart, sweep->motion);
        if (!(advance > 0 && fraction + advance <= limit))
            return INFINITY;
        fraction += advance;
    }
    return fraction;
}
