/* Scenery as convex pieces: a mesh has one for each triangle, and anything else is one. */
#include "engine.h"

#define BOUNDS_MARGIN 0.02f
#define PLANE_SLACK 2e-3f

/* Both in the box's own space. */
static nearness point_to_box(vec3 half_size, vec3 point) {
    vec3 outside = v3_sub(point, v3_min(v3_max(point, v3_scale(half_size, -1)), half_size));
    float distance = v3_length(outside);
    if (distance > 1e-6f)
        return (nearness){distance, v3_scale(outside, 1 / distance), point};
    vec3 past = v3_sub(v3_max(point, v3_scale(point, -1)), half_size);
    if (past.x >= past.y && past.x >= past.z)
        return (nearness){past.x, v3(copysignf(1, point.x), 0, 0), point};
    if (past.y >= past.z)
        return (nearness){past.y, v3(0, copysignf(1, point.y), 0), point};
    return (nearness){past.z, v3(0, 0, copysignf(1, point.z)), point};
}

/* The distance is convex along the segment, so halving on its slope finds the least. */
static nearness segment_to_box(vec3 half_size, vec3 middle, vec3 half_axis) {
    nearness near = point_to_box(half_size, middle);
    float along = 0, stride = 0.5f;
    for (int i = 0; i < 18; i++, stride /= 2) {
        float slope = v3_dot(near.normal, half_axis);
        if (slope == 0)
            break;
        along -= copysignf(stride, slope);
        near = point_to_box(half_size, v3_along(middle, half_axis, along));
    }
    near.point = v3_scale(half_axis, along);
    return near;
}

piece_walk flinch_ode_pieces(const engine *self, const object_entry *object, dvec3 center, float radius,
                             vec3 travel) {
    piece_walk walk = {.now = {.object = object}, .left = 1};
    if (!object)
        return walk;
    quat back = quat_inverse(object->rotation);
    walk.now.form = shape_of(self, object->shape);
    walk.box = (moving_box){quat_rotate(back, dv3_sub(center, object->center)), v3(radius, radius, radius),
                            quat_rotate(back, travel)};
    walk.left = !is_triangle(&walk.now) && flinch_ode_box_meets(&walk.box, v3(0, 0, 0), object->half_size);
    return walk;
}

bool flinch_ode_next_piece(piece_walk *walk) {
    if (!is_triangle(&walk->now))
        return walk->left-- > 0;
    const shape *form = walk->now.form;
    if (walk->left == 0) {
        const shape_node *leaf = flinch_ode_next_leaf(form, &walk->box, &walk->node);
        if (!leaf)
            return false;
        walk->face = leaf->first;
        walk->left = leaf->count;
    }
    const object_entry *object = walk->now.object;
    for (int i = 0; i < 3; i++)
        walk->now.corners[i] = dv3_add(
            object->center, quat_rotate(object->rotation, form->points[form->faces[walk->face].corners[i]]));
    walk->face++;
    walk->left--;
    return true;
}

convex flinch_ode_piece_hull(const piece *what, dvec3 points[MAX_HULL_POINTS]) {
    if (is_triangle(what))
        return (convex){what->corners, 3};
    int32_t count = what->form ? what->form->point_count : 8;
    for (int32_t i = 0; i < count; i++) {
        vec3 point =
            what->form ? what->form->points[i]
                       : v3_mul(what->object->half_size, v3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
        points[i] = dv3_add(what->object->center, quat_rotate(what->object->rotation, point));
    }
    return (convex){points, count};
}

nearness flinch_ode_nearness(const engine *self, const piece *what, dvec3 middle, vec3 half_axis) {
    const object_entry *box = what->object;
    if (!box) {
        vec3 up = self->def.ground_normal;
        dvec3 on = self->def.ground_point;
        double height = (middle.x - on.x) * up.x + (middle.y - on.y) * up.y + (middle.z - on.z) * up.z;
        float rise = v3_dot(half_axis, up);
        return (nearness){(float)height - fabsf(rise), up, v3_scale(half_axis, -copysignf(1, rise))};
    }
    if (what->form && what->form->kind != FLINCH_SHAPE_BOX) {
        dvec3 ends[] = {dv3_add(middle, half_axis), dv3_add(middle, v3_scale(half_axis, -1))};
        dvec3 points[MAX_HULL_POINTS];
        separation apart = flinch_ode_separation((convex){ends, v3_dot(half_axis, half_axis) > 0 ? 2 : 1},
                                                 flinch_ode_piece_hull(what, points));
        return (nearness){apart.distance - what->form->radius, apart.normal, dv3_sub(apart.on_a, middle)};
    }
    quat to_box = quat_inverse(box->rotation);
    nearness near = segment_to_box(box->half_size, quat_rotate(to_box, dv3_sub(middle, box->center)),
                                   quat_rotate(to_box, half_axis));
    return (nearness){near.distance, quat_rotate(box->rotation, near.normal),
                      quat_rotate(box->rotation, near.point)};
}

void flinch_ode_object_bounds(const engine *self, const object_entry *object, float seconds, vec3 *low,
                              vec3 *high) {
    vec3 center = dv3_sub(object->center, self->def.origin), travel = v3_scale(object->velocity, seconds);
    float margin = v3_length(object->spin) * v3_length(object->half_size) * seconds +
                   (object->mass > 0 ? BOUNDS_MARGIN : 0);
    vec3 extent = v3_add(v3_add(object_extent(object), v3_max(travel, v3_scale(travel, -1))),
                         v3(margin, margin, margin));
    *low = v3_sub(center, extent);
    *high = v3_add(center, extent);
}

/* Whether the nearer one's plane already keeps the body from the other. */
static bool hides(const touching_piece *nearer, const touching_piece *other) {
    bool same_probe = other->probe == nearer->probe && other->probe != FLINCH_NONE;
    return is_triangle(&other->what) &&
           nearer->near.distance <= other->near.distance + (same_probe ? 0 : 1e-5f) &&
           v3_dot(dv3_sub(other->near.on_b, nearer->near.on_b), nearer->near.normal) < PLANE_SLACK &&
           (same_probe || (v3_dot(nearer->near.normal, other->near.normal) < 0.999f && other->probe <= 0));
}

void flinch_ode_offer(touching_pieces *near, const touching_piece *added) {
    for (int32_t i = 0; i < near->count; i++)
        if (hides(&near->pieces[i], added))
            return;
    int32_t kept = 0, farthest = 0;
    for (int32_t i = 0; i < near->count; i++)
        if (!hides(added, &near->pieces[i])) {
            near->pieces[kept] = near->pieces[i];
            farthest =
                near->pieces[kept].near.distance > near->pieces[farthest].near.distance ? kept : farthest;
            kept++;
        }
    near->count = kept;
    if (kept < MAX_TOUCHING_PIECES)
        near->pieces[near->count++] = *added;
    else if (added->near.distance < near->pieces[farthest].near.distance)
        near->pieces[farthest] = *added;
}
