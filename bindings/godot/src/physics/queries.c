/* Rays and capsules in the scenery: all that is on a character's mask, but for any character's own bodies. */
#include "physics/engine.h"

#define THINNEST_PROBE 1e-3f
#define TOUCH_MARGIN 0.004 /* a cast stops so near that a query there may find nothing */
#define MOST_PROPS_PASSED 4

static void exclude_characters(engine *self) {
    if (gd_type_of(self->excluded) != GD(NIL))
        return;
    gd_container *rids = gd_new(GD(ARRAY));
    for (const ragdoll *doll = self->ragdolls; doll < self->ragdolls + self->ragdoll_count; doll++)
        for (int32_t b = 0; doll->entered && b < doll->count; b++)
            Array_push_back(rids, gd_wrap(GD(RID), &doll->limbs[b].rid));
    for (const collision_group *group = self->groups; group < self->groups + self->group_count; group++)
        for (int32_t b = 0; b < group->own_body_count; b++)
            Array_push_back(rids, gd_wrap(GD(RID), &group->own_bodies[b]));
    PhysicsRayQueryParameters3D_set_exclude(gd_as_object(self->ray_query), rids);
    PhysicsShapeQueryParameters3D_set_exclude(gd_as_object(self->shape_query), rids);
    gd_keep(&self->excluded, gd_wrap(GD(ARRAY), rids));
}

static gd_variant field(const engine *self, gd_container *result, result_key key) {
    return Dictionary_get(result, self->keys[key], GD_NULL);
}

/* Its `inverse_mass` is the whole body's. */
static bool read_contact(const engine *self, gd_container *result, result_key point_key,
                         flinch_physics_contact *contact) {
    if (Dictionary_is_empty(result))
        return false;
    vec3 point = gd_as_vec3(field(self, result, point_key));
    *contact = (flinch_physics_contact){
        .point = gd_position(point),
        .normal = v3_unit_or(gd_as_vec3(field(self, result, KEY_NORMAL)), v3(0, 1, 0)),
        .user_data = (uint64_t)gd_as_int(field(self, result, KEY_COLLIDER_ID))};
    gd_rid rid = gd_as_rid(field(self, result, KEY_RID));
    if (gd_is(gd.object_get_instance_from_id(contact->user_data), "SoftBody3D"))
        return true;
    gd_object body = PhysicsServer3D_body_get_direct_state(rid);
    mat3x4 place = PhysicsDirectBodyState3D_get_transform(body);
    contact->velocity =
        PhysicsDirectBodyState3D_get_velocity_at_local_position(body, v3_sub(point, mat_origin(&place)));
    if (PhysicsServer3D_body_get_mode(rid) >= PhysicsServer3D_BODY_MODE_RIGID)
        contact->inverse_mass = (float)PhysicsDirectBodyState3D_get_inverse_mass(body);
    return true;
}

gd_object queries_place(engine *self, gd_variant shape_query, const flinch_physics_query *query) {
    gd_object probe = gd_as_object(self->probe), placed = gd_as_object(shape_query);
    float radius = max_f(query->radius, THINNEST_PROBE), length = max_f(v3_length(query->axis), radius / 100);
    CapsuleShape3D_set_radius(probe, radius);
    CapsuleShape3D_set_height(probe, length + 2 * radius);
    PhysicsShapeQueryParameters3D_set_transform(
        placed,
        mat_rigid(capsule_rotation(query->axis), v3_along(gd_point(query->position), query->axis, 0.5f)));
    PhysicsShapeQueryParameters3D_set_collision_mask(placed, group_of(self, query->group)->mask);
    PhysicsShapeQueryParameters3D_set_motion(placed, v3(0, 0, 0));
    PhysicsShapeQueryParameters3D_set_margin(placed, 0);
    return placed;
}

bool queries_touch(engine *self, gd_object placed, flinch_physics_contact *contact) {
    return read_contact(self, PhysicsDirectSpaceState3D_get_rest_info(self->queries, placed), KEY_POINT,
                        contact);
}

bool queries_cast(engine *self, gd_object placed, vec3 travel, flinch_physics_contact *contact) {
    PhysicsShapeQueryParameters3D_set_motion(placed, travel);
    gd_container *fractions = PhysicsDirectSpaceState3D_cast_motion(self->queries, placed);
    if (PackedFloat32Array_size(fractions) != 2)
        return false;
    const float *free_then_met = gd.packed_float32_array_operator_index_const(fractions, 0);
    if (free_then_met[0] >= 1)
        return false;
    mat3x4 start = PhysicsShapeQueryParameters3D_get_transform(placed),
           move = mat_rigid(quat_identity(), v3_scale(travel, free_then_met[1]));
    PhysicsShapeQueryParameters3D_set_transform(placed, mat_mul(&move, &start));
    PhysicsShapeQueryParameters3D_set_motion(placed, v3(0, 0, 0));
    PhysicsShapeQueryParameters3D_set_margin(placed, TOUCH_MARGIN);
    if (!queries_touch(self, placed, contact))
        return false;
    contact->fraction = free_then_met[0];
    return true;
}

static bool cast_ray(engine *self, const flinch_physics_query *query, vec3 travel,
                     flinch_physics_contact *contact) {
    gd_object ray = gd_as_object(self->ray_query);
    PhysicsRayQueryParameters3D_set_from(ray, gd_point(query->position));
    PhysicsRayQueryParameters3D_set_to(ray, gd_point(dv3_add(query->position, travel)));
    PhysicsRayQueryParameters3D_set_collision_mask(ray, group_of(self, query->group)->mask);
    if (!read_contact(self, PhysicsDirectSpaceState3D_intersect_ray(self->queries, ray), KEY_POSITION,
                      contact))
        return false;
    contact->fraction =
        clamp_f(v3_dot(dv3_sub(contact->point, query->position), travel) / v3_dot(travel, travel), 0, 1);
    return true;
}

static bool is_ignored(const flinch_physics_query *query, const flinch_physics_contact *contact) {
    return contact->inverse_mass * query->ignored_mass > 1 && v3_length(contact->velocity) > 0.05f;
}

bool queries_sweep(void *context, const flinch_physics_query *query, vec3 travel,
                   flinch_physics_contact *contact) {
    engine *self = context;
    float length = v3_length(travel), done = 0;
    bool is_ray = query->radius == 0 && v3_dot(query->axis, query->axis) == 0, found = false;
    gd_scope scope = gd_begin();
    exclude_characters(self);
    /* It goes on from just inside a prop that is ignored, as what it starts in is not met. */
    for (int i = 0; i < MOST_PROPS_PASSED && !found && (1 - done) * length > 1e-5f; i++) {
        flinch_physics_query from = *query;
        from.position = dv3_add(query->position, v3_scale(travel, done));
        vec3 rest = v3_scale(travel, 1 - done);
        if (is_ray ? !cast_ray(self, &from, rest, contact)
                   : !queries_cast(self, queries_place(self, self->shape_query, &from), rest, contact))
            break;
        contact->fraction = done + contact->fraction * (1 - done);
        found = !is_ignored(query, contact);
        done = contact->fraction + 0.01f / length;
    }
    gd_end(scope);
    return found;
}

static bool overlaps(void *context, const flinch_physics_query *query) {
    engine *self = context;
    gd_scope scope = gd_begin();
    exclude_characters(self);
    bool found = gd_count(PhysicsDirectSpaceState3D_intersect_shape(
                     self->queries, queries_place(self, self->shape_query, query), 1)) > 0;
    gd_end(scope);
    return found;
}

void queries_install(flinch_physics *physics) {
    static const char *const keys[KEY_COUNT] = {"position", "point", "normal", "rid", "collider_id"};
    engine *self = physics->context;
    for (int i = 0; i < KEY_COUNT; i++)
        gd_keep(&self->keys[i], gd_string(keys[i]));
    gd_keep(&self->probe, ClassDB_instantiate("CapsuleShape3D"));
    gd_keep(&self->ray_query, ClassDB_instantiate("PhysicsRayQueryParameters3D"));
    gd_keep(&self->shape_query, ClassDB_instantiate("PhysicsShapeQueryParameters3D"));
    gd_keep(&self->mover_query, ClassDB_instantiate("PhysicsShapeQueryParameters3D"));
    PhysicsShapeQueryParameters3D_set_shape(gd_as_object(self->shape_query), gd_as_object(self->probe));
    PhysicsShapeQueryParameters3D_set_shape(gd_as_object(self->mover_query), gd_as_object(self->probe));
    physics->sweep = queries_sweep;
    physics->overlaps = overlaps;
}

void queries_free(engine *self) {
    gd_variant *kept[] = {&self->ray_query, &self->shape_query, &self->mover_query, &self->probe,
                          &self->excluded};
    for (int32_t i = 0; i < COUNT_OF(kept); i++)
        gd_keep(kept[i], GD_NULL);
    for (int i = 0; i < KEY_COUNT; i++)
        gd_keep(&self->keys[i], GD_NULL);
}
