/* The method is Gilbert, Johnson and Keerthi's, in doubles, since a floor may be a kilometre wide. */
#include "convex.h"

#define TOUCHING 1e-7
#define MAX_ROUNDS 32
#define CLEARANCE 1e-3f

/* A corner of the hulls' difference. */
typedef struct corner {
    dvec3 on_a, apart;
    double share;
} corner;

typedef struct simplex {
    corner corners[4];
    int count;
    dvec3 nearest; /* to the origin */
} simplex;

static double dot(dvec3 a, dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static dvec3 along(dvec3 from, dvec3 direction, double s) {
    return dv3(from.x + direction.x * s, from.y + direction.y * s, from.z + direction.z * s);
}

static dvec3 cross(dvec3 a, dvec3 b) {
    return dv3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static dvec3 farthest(convex hull, dvec3 direction) {
    int32_t best = 0;
    for (int32_t i = 1; i < hull.count; i++)
        best = dot(along(hull.points[i], hull.points[best], -1), direction) > 0 ? i : best;
    return hull.points[best];
}

/* Finds the point of the corners' span that is nearest to the origin. False if that is not among them. */
static bool project(simplex *face) {
    corner *corners = face->corners;
    dvec3 edges[3] = {{0, 0, 0}}, rows[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 1; i < face->count; i++)
        edges[i - 1] = along(corners[i].apart, corners[0].apart, -1);
    for (int i = 0; i < face->count - 1; i++)
        rows[i] = dv3(dot(edges[i], edges[0]), dot(edges[i], edges[1]), dot(edges[i], edges[2]));
    double determinant = dot(rows[0], cross(rows[1], rows[2]));
    if (!(determinant > 1e-14 * rows[0].x * rows[1].y * rows[2].z))
        return false;
    dvec3 first = corners[0].apart,
          sides = dv3(-dot(edges[0], first), -dot(edges[1], first), -dot(edges[2], first));
    corners[0].share = 1;
    face->nearest = first;
    for (int i = 1; i < face->count; i++) {
        corners[i].share = dot(sides, cross(rows[i % 3], rows[(i + 1) % 3])) / determinant;
        if (corners[i].share <= 0)
            return false;
        corners[0].share -= corners[i].share;
        face->nearest = along(face->nearest, edges[i - 1], corners[i].share);
    }
    return corners[0].share > 0;
}

/* The nearest of the faces that `added` makes with the corners of `old`. */
static simplex grown(const simplex *old, corner added) {
    simplex best = {{added}, 1, added.apart};
    for (int kept = 1; kept < 1 << old->count; kept++) {
        simplex face = {{added}, 1, added.apart};
        for (int i = 0; i < old->count; i++)
            if (kept >> i & 1)
                face.corners[face.count++] = old->corners[i];
        if (project(&face) && dot(face.nearest, face.nearest) < dot(best.nearest, best.nearest))
            best = face;
    }
    return best;
}

/* With `a` moved by `shift`. False if they overlap. */
static bool separate(convex a, convex b, dvec3 shift, separation *found) {
    dvec3 start = along(along(a.points[0], shift, 1), b.points[0], -1);
    simplex now = {{{a.points[0], start, 1}}, 1, start};
    double distance = sqrt(dot(start, start));
    for (int round = 0; round < MAX_ROUNDS && distance > TOUCHING && now.count < 4; round++) {
        dvec3 on_a = farthest(a, dv3_scale(now.nearest, -1));
        corner added = {on_a, along(along(on_a, shift, 1), farthest(b, now.nearest), -1), 1};
        if (distance - dot(added.apart, now.nearest) / distance < TOUCHING)
            break;
        simplex next = grown(&now, added);
        double nearer = sqrt(dot(next.nearest, next.nearest));
        if (nearer >= distance)
            break;
        now = next;
        distance = nearer;
    }
    if (distance <= TOUCHING || now.count == 4)
        return false;
    dvec3 on_a = dv3(0, 0, 0);
    for (int i = 0; i < now.count; i++)
        on_a = along(on_a, now.corners[i].on_a, now.corners[i].share);
    *found = (separation){(float)distance, dv3_sub(dv3_scale(now.nearest, 1 / distance), dv3(0, 0, 0)), on_a,
                          along(along(on_a, shift, 1), now.nearest, -1)};
    return true;
}

static void try_way_out(convex a, convex b, vec3 way, separation *best) {
    if (v3_length(way) < 1e-9f)
        return;
    vec3 normal = v3_unit_or(way, way);
    dvec3 direction = dv3_add(dv3(0, 0, 0), normal), on_a = farthest(a, dv3_scale(direction, -1));
    float distance = v3_dot(dv3_sub(on_a, farthest(b, direction)), normal);
    if (distance > best->distance)
        *best = (separation){distance, normal, on_a, dv3_add(on_a, v3_scale(normal, -distance))};
}

/* A box's corners are in an order that makes these its axes. */
static void try_box_axes(convex a, convex b, convex box, separation *best) {
    for (int i = 0; box.count == 8 && i < 6; i++)
        try_way_out(a, b, v3_scale(dv3_sub(box.points[1 << i % 3], box.points[0]), i < 3 ? 1.0f : -1.0f),
                    best);
}

/* Overlap is rare, so the shortest of a few ways out will do. */
static separation way_out(convex a, convex b) {
    separation best = {.distance = -INFINITY};
    if (b.count == 3) {
        try_way_out(a, b, triangle_normal(b.points), &best);
    } else {
        try_box_axes(a, b, b, &best);
        try_box_axes(a, b, a, &best);
        for (int i = 0; i < 27; i++) {
            int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
            try_way_out(a, b, v3((float)x, (float)y, (float)z), &best);
        }
    }
    separation clear;
    if (separate(a, b, dv3_add(dv3(0, 0, 0), v3_scale(best.normal, CLEARANCE - best.distance)), &clear)) {
        best.on_a = clear.on_a;
        best.on_b = clear.on_b;
    }
    return best;
}

separation flinch_ode_separation(convex a, convex b) {
    separation found;
    return separate(a, b, dv3(0, 0, 0), &found) ? found : way_out(a, b);
}
