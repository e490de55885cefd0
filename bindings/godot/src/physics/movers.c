/* The game's rigid and animatable bodies, which can hit a standing character. */
#include "physics/engine.h"

#define MOST_NEIGHBOURS 64

void back_end_watch(const flinch_physics *physics, gd_object body) {
    engine *self = physics->context;
    uint64_t id = gd_id(body);
    for (int32_t i = 0; i < self->mover_count; i++)
        if (self->movers[i].id == id)
            return;
    self->movers = gd_grow(self->movers, self->mover_count, sizeof(mover));
    self->movers[self->mover_count++] = (mover){.id = id, .rid = CollisionObject3D_get_rid(body)};
}

/* Half the size of the bounds of a box that `matrix` has turned. */
static vec3 turned_half_size(const mat3x4 *matrix, vec3 half_size) {
    mat3x4 positive = *matrix;
    for (int i = 0; i < 9; i++)
        positive.m[i / 3][i % 3] = fabsf(positive.m[i / 3][i % 3]);
    return mat_vector(&positive, half_size);
}

static void measure(const engine *self, mover *watched, gd_object body) {
    vec3 low = v3(0, 0, 0), high = low;
    gd_container *owners =
        gd_unwrap(GD(ARRAY), gd_wrap(GD(PACKED_INT32_ARRAY), CollisionObject3D_get_shape_owners(body)));
    for (int32_t i = 0; i < gd_count(owners); i++) {
        int64_t owner = gd_as_int(gd_item(owners, i));
        mat3x4 place = CollisionObject3D_shape_owner_get_transform(body, owner);
        for (int64_t s = 0; s < CollisionObject3D_shape_owner_get_shape_count(body, owner); s++) {
            gd_aabb box = Mesh_get_aabb(
                Shape3D_get_debug_mesh(CollisionObject3D_shape_owner_get_shape(body, owner, s)));
            vec3 middle = mat_point(&place, v3_along(box.position, box.size, 0.5f)),
                 half = turned_half_size(&place, v3_scale(box.size, 0.5f));
            low = v3_min(low, v3_sub(middle, half));
            high = v3_max(high, v3_add(middle, half));
        }
    }
    watched->middle = v3_lerp(low, high, 0.5f);
    watched->half_size = v3_sub(high, watched->middle);
    watched->shape_count = PhysicsServer3D_body_get_shape_count(watched->rid);
    watched->belongs_to_character = false;
    for (const collision_group *group = self->groups; group < self->groups + self->group_count; group++)
        for (int32_t b = 0; b < group->own_body_count; b++)
            watched->belongs_to_character |= group->own_bodies[b] == watched->rid;
}

static bool describe(const engine *self, mover *watched, gd_object body, flinch_mover *out) {
    if (PhysicsServer3D_body_get_space(watched->rid) != self->space)
        return false;
    gd_object state = PhysicsServer3D_body_get_direct_state(watched->rid);
    vec3 velocity = PhysicsDirectBodyState3D_get_linear_velocity(state),
         spin = PhysicsDirectBodyState3D_get_angular_velocity(state);
    if (v3_dot(velocity, velocity) + v3_dot(spin, spin) == 0)
        return false;
    if (watched->shape_count != PhysicsServer3D_body_get_shape_count(watched->rid))
        measure(self, watched, body);
    mat3x4 place = PhysicsDirectBodyState3D_get_transform(state);
    vec3 center = v3_add(mat_origin(&place), PhysicsDirectBodyState3D_get_center_of_mass(state));
    vec3 middle = v3_sub(mat_point(&place, watched->middle), center),
         half = turned_half_size(&place, watched->half_size);
    *out = (flinch_mover){.id = (uint32_t)(watched - self->movers),
                          .layers = (uint32_t)PhysicsServer3D_body_get_collision_layer(watched->rid),
                          .user_data = watched->id,
                          .center = gd_position(center),
                          .low = v3_sub(middle, half),
                          .high = v3_add(middle, half),
                          .velocity = velocity,
                          .spin = spin};
    return !watched->belongs_to_character;
}

static bool next_mover(void *context, int32_t *cursor, flinch_mover *out) {
    engine *self = context;
    while (*cursor < self->mover_count) {
        mover *watched = &self->movers[*cursor];
        gd_object body = gd.object_get_instance_from_id(watched->id);
        if (!body) {
            *watched = self->movers[--self->mover_count];
            continue;
        }
        ++*cursor;
        if (describe(self, watched, body, out))
            return true;
    }
    return false;
}

/* Godot cannot be asked about one body, so this excludes the others along the way. False if it is not there.
 */
static bool single_out(engine *self, gd_rid rid, const flinch_physics_query *query, vec3 travel) {
    flinch_physics_query around = {.position = dv3_add(query->position, v3_scale(query->axis, 0.5f)),
                                   .axis = travel,
                                   .radius = query->radius + v3_length(query->axis) / 2 + 0.01f,
                                   .group = query->group};
    gd_object placed = queries_place(self, self->mover_query, &around);
    gd_container *others = gd_new(GD(ARRAY));
    PhysicsShapeQueryParameters3D_set_exclude(placed, others);
    gd_container *near = PhysicsDirectSpaceState3D_intersect_shape(self->queries, placed, MOST_NEIGHBOURS);
    for (int32_t i = 0; i < gd_count(near); i++) {
        gd_variant other =
            Dictionary_get(gd_unwrap(GD(DICTIONARY), gd_item(near, i)), self->keys[KEY_RID], GD_NULL);
        if (gd_as_rid(other) != rid)
            Array_push_back(others, other);
    }
    PhysicsShapeQueryParameters3D_set_exclude(placed, others);
    return gd_count(others) < gd_count(near);
}

static bool sweep_mover(void *context, uint32_t id, const flinch_physics_query *query, vec3 travel,
                        flinch_physics_contact *contact) {
    engine *self = context;
    const mover *watched = &self->movers[id];
    if (!single_out(self, watched->rid, query, travel))
        return false;
    gd_object placed = queries_place(self, self->mover_query, query);
    if ((!queries_touch(self, placed, contact) && !queries_cast(self, placed, travel, contact)) ||
        contact->user_data != watched->id)
        return false;
    if (contact->inverse_mass > 0) {
        gd_object state = PhysicsServer3D_body_get_direct_state(watched->rid);
        mat3x4 place = PhysicsDirectBodyState3D_get_transform(state);
        vec3 center = v3_add(mat_origin(&place), PhysicsDirectBodyState3D_get_center_of_mass(state));
        vec3 lever = v3_cross(v3_sub(gd_point(contact->point), center), contact->normal);
        mat3x4 inverse_inertia = PhysicsDirectBodyState3D_get_inverse_inertia_tensor(state);
        contact->inverse_mass += v3_dot(lever, mat_vector(&inverse_inertia, lever));
    }
    return true;
}

static void push(void *context, uint32_t id, dvec3 point, vec3 impulse) {
    gd_rid rid = ((engine *)context)->movers[id].rid;
    if (PhysicsServer3D_body_get_mode(rid) < PhysicsServer3D_BODY_MODE_RIGID)
        return;
    mat3x4 place = PhysicsDirectBodyState3D_get_transform(PhysicsServer3D_body_get_direct_state(rid));
    PhysicsServer3D_body_apply_impulse(rid, impulse, v3_sub(gd_point(point), mat_origin(&place)));
}

void movers_install(flinch_physics *physics) {
    physics->next_mover = next_mover;
    physics->sweep_mover = sweep_mover;
    physics->push = push;
}
