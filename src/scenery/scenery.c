#include "scenery/scenery.h"

static float height_above_floor(const scenery *around, dvec3 point) {
    return v3_dot(dv3_sub(point, around->floor), around->up);
}

bool flinch_scenery_sweep(const scenery *around, dvec3 from, float radius, vec3 travel,
                          flinch_physics_contact *contact) {
    return flinch_scenery_sweep_capsule(around, from, v3(0, 0, 0), radius, travel, contact);
}

bool flinch_scenery_sweep_capsule(const scenery *around, dvec3 from, vec3 axis, float radius, vec3 travel,
                                  flinch_physics_contact *contact) {
    const flinch_physics *physics = around->physics;
    flinch_physics_query shape = {.position = from,
                                  .axis = axis,
                                  .radius = radius,
                                  .group = around->group,
                                  .ignored_mass = around->ignored_mass};
    *contact = (flinch_physics_contact){0};
    if (physics->sweep)
        return physics->sweep(physics->context, &shape, travel, contact);
    from = v3_dot(axis, around->up) < 0 ? dv3_add(from, axis) : from;
    float gap = height_above_floor(around, from) - radius, drop = -v3_dot(travel, around->up);
    if (gap <= 0 || gap > drop)
        return false;
    contact->fraction = gap / drop;
    contact->point = dv3_add(from, v3_along(v3_scale(travel, contact->fraction), around->up, -radius));
    contact->normal = around->up;
    return true;
}

bool flinch_scenery_overlaps(const scenery *around, dvec3 point, vec3 axis, float radius) {
    const flinch_physics *physics = around->physics;
    flinch_physics_query shape = {.position = point,
                                  .axis = axis,
                                  .radius = radius,
                                  .group = around->group,
                                  .ignored_mass = around->ignored_mass};
    if (physics->overlaps)
        return physics->overlaps(physics->context, &shape);
    return height_above_floor(around, point) + min_f(v3_dot(axis, around->up), 0) < radius;
}

ground_probe flinch_scenery_ground(const scenery *around, dvec3 point, float above, float below) {
    flinch_physics_contact contact;
    if (!flinch_scenery_sweep(around, dv3_add(point, v3_scale(around->up, above)), 0,
                              v3_scale(around->up, -(above + below)), &contact))
        return (ground_probe){0};
    return (ground_probe){true, contact.fraction * (above + below) - above, contact.point, contact.normal,
                          contact.velocity};
}

vec3 flinch_scenery_wall_push(const scenery *around, dvec3 from, vec3 reach) {
    flinch_physics_contact contact;
    if (!flinch_scenery_sweep(around, from, 0, reach, &contact) ||
        v3_dot(contact.normal, around->up) >= STEEPEST_GROUND)
        return v3(0, 0, 0);
    vec3 out = v3_flatten(contact.normal, around->up);
    return v3_scale(out, -v3_dot(reach, out) * (1 - contact.fraction));
}
