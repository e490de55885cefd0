/* Ragdolls as rigid bodies. These exist only while they are in the simulation, since Godot Physics forgets
 * the joints of a body that changes its space. */
#include "physics/engine.h"

#include <stdlib.h>

/* Of the radius. A body that moves less in a tick is stopped by its contacts. */
#define SAFE_TRAVEL 0.3f

static ragdoll *ragdoll_at(void *context, int32_t slot) {
    return &((engine *)context)->ragdolls[slot];
}

static void set_param(const limb *body, int64_t param, double value) {
    PhysicsServer3D_body_set_param(body->rid, param, gd_float(value));
}

static void set_layers(const collision_group *group, const limb *body) {
    PhysicsServer3D_body_set_collision_layer(body->rid, body->simulated || body->blocks ? group->layer : 0);
    PhysicsServer3D_body_set_collision_mask(body->rid, body->simulated ? group->mask : 0);
}

void ragdoll_set_layers(const engine *self, const ragdoll *doll) {
    for (int32_t b = 0; b < doll->count; b++)
        set_layers(group_of(self, doll->group), &doll->limbs[b]);
}

static mat3x4 transform_of(const limb *body, dvec3 position, quat rotation) {
    return mat_rigid(quat_unit(quat_mul(rotation, body->form.rotation)),
                     gd_point(dv3_add(position, quat_rotate(rotation, body->form.center))));
}

static void take_state(limb *body, const flinch_body_state *state) {
    body->center = gd_point(capsule_center(state, &body->def));
    body->rotation = quat_unit(quat_mul(state->rotation, body->form.rotation));
    body->velocity = state->velocity;
    body->spin = state->spin;
}

static void send_velocity(const limb *body) {
    PhysicsDirectBodyState3D_set_linear_velocity(body->state, body->velocity);
    PhysicsDirectBodyState3D_set_angular_velocity(body->state, body->spin);
}

static void send_state(const limb *body) {
    PhysicsDirectBodyState3D_set_transform(body->state, mat_rigid(body->rotation, body->center));
    send_velocity(body);
}

static void set_simulated(limb *body, bool simulated) {
    body->simulated = simulated;
    body->joint.impulse = v3(0, 0, 0);
    body->joint.refit = true;
    /* Godot takes a kinematic body's own velocity for that of a conveyor belt. */
    if (!simulated) {
        PhysicsDirectBodyState3D_set_linear_velocity(body->state, v3(0, 0, 0));
        PhysicsDirectBodyState3D_set_angular_velocity(body->state, v3(0, 0, 0));
    }
    PhysicsServer3D_body_set_mode(body->rid, simulated ? PhysicsServer3D_BODY_MODE_RIGID
                                                       : PhysicsServer3D_BODY_MODE_KINEMATIC);
    if (simulated)
        send_velocity(body);
    else /* Godot Physics jumps to the first place that it is given */
        PhysicsDirectBodyState3D_set_transform(body->state, mat_rigid(body->rotation, body->center));
}

static void add_body(const engine *self, const ragdoll *doll, limb *body) {
    const collision_group *group = group_of(self, doll->group);
    body->rid = PhysicsServer3D_body_create();
    body->simulated = true;
    body->drag = body->spin_drag = 0;
    PhysicsServer3D_body_add_shape(body->rid, body->shape, mat_identity(), false);
    PhysicsServer3D_body_attach_object_instance_id(body->rid, (int64_t)group->owner);
    set_param(body, PhysicsServer3D_BODY_PARAM_MASS, body->def.mass);
    set_param(body, PhysicsServer3D_BODY_PARAM_FRICTION, body->def.friction);
    PhysicsServer3D_body_set_param(body->rid, PhysicsServer3D_BODY_PARAM_INERTIA,
                                   gd_vec3(v3(body->inertia, body->inertia, body->inertia)));
    PhysicsServer3D_body_set_param(body->rid, PhysicsServer3D_BODY_PARAM_LINEAR_DAMP_MODE,
                                   gd_int(PhysicsServer3D_BODY_DAMP_MODE_REPLACE));
    PhysicsServer3D_body_set_param(body->rid, PhysicsServer3D_BODY_PARAM_ANGULAR_DAMP_MODE,
                                   gd_int(PhysicsServer3D_BODY_DAMP_MODE_REPLACE));
    set_layers(group, body);
    for (int32_t i = 0; i < group->own_body_count; i++)
        PhysicsServer3D_body_add_collision_exception(body->rid, group->own_bodies[i]);
    for (int32_t b = 0; doll->limbs + b < body; b++)
        if (b == body->def.parent || ignored_bodies(&body->def) >> b & 1)
            PhysicsServer3D_body_add_collision_exception(body->rid, doll->limbs[b].rid);
    mat3x4 place = mat_rigid(body->rotation, body->center);
    PhysicsServer3D_body_set_state(body->rid, PhysicsServer3D_BODY_STATE_TRANSFORM, gd_from_matrix(&place));
    PhysicsServer3D_body_set_space(body->rid, self->space);
    body->state = PhysicsServer3D_body_get_direct_state(body->rid);
    send_velocity(body);
}

static void enter(void *context, int32_t slot, const flinch_body_state *states, uint32_t group) {
    engine *self = context;
    ragdoll *doll = ragdoll_at(self, slot);
    assert(!doll->entered);
    doll->entered = doll->awake = true;
    doll->group = group;
    for (int32_t b = 0; b < doll->count; b++) {
        limb *body = &doll->limbs[b];
        take_state(body, &states[b]);
        add_body(self, doll, body);
        if (body->def.parent != FLINCH_NONE)
            limb_joint_make(self, &doll->limbs[body->def.parent], body);
    }
    gd_keep(&self->excluded, GD_NULL);
}

static void leave(void *context, int32_t slot) {
    ragdoll *doll = ragdoll_at(context, slot);
    for (int32_t b = doll->count - 1; doll->entered && b >= 0; b--) {
        if (doll->limbs[b].def.parent != FLINCH_NONE)
            PhysicsServer3D_free_rid(doll->limbs[b].joint.rid);
        PhysicsServer3D_free_rid(doll->limbs[b].rid);
    }
    doll->entered = false;
    gd_keep(&((engine *)context)->excluded, GD_NULL);
}

static void clear(void *context, int32_t slot) {
    ragdoll *doll = ragdoll_at(context, slot);
    leave(context, slot);
    for (int32_t b = 0; b < doll->count; b++)
        PhysicsServer3D_free_rid(doll->limbs[b].shape);
    free(doll->limbs);
    *doll = (ragdoll){0};
}

static flinch_status grow(void *context, int32_t slot_count) {
    engine *self = context;
    for (; self->ragdoll_count < slot_count; self->ragdoll_count++) {
        self->ragdolls = gd_grow(self->ragdolls, self->ragdoll_count, sizeof(ragdoll));
        self->ragdolls[self->ragdoll_count] = (ragdoll){0};
    }
    return FLINCH_OK;
}

static flinch_status reserve(void *context, int32_t slot_count) {
    engine *self = context;
    if (slot_count)
        return self->ragdoll_count ? FLINCH_IN_USE : grow(self, slot_count);
    while (self->ragdoll_count)
        clear(self, --self->ragdoll_count);
    free(self->ragdolls);
    self->ragdolls = NULL;
    return FLINCH_OK;
}

static flinch_status build(void *context, int32_t slot, const flinch_physics_body *bodies, int32_t count) {
    clear(context, slot);
    TRY(capsules_check(bodies, count));
    ragdoll *doll = ragdoll_at(context, slot);
    *doll = (ragdoll){.limbs = gd_allocate((size_t)count, sizeof(limb)), .count = count};
    for (int32_t b = 0; b < count; b++) {
        capsule form = capsule_of(&bodies[b]);
        doll->limbs[b] = (limb){bodies[b], form, max_f(form.inertia.x, form.inertia.y),
                                .shape = PhysicsServer3D_capsule_shape_create()};
        gd_container *size = gd_new(GD(DICTIONARY));
        gd_put(size, "radius", gd_float(form.radius));
        gd_put(size, "height", gd_float(2 * (max_f(form.half_length, form.radius / 100) + form.radius)));
        PhysicsServer3D_shape_set_data(doll->limbs[b].shape, gd_wrap(GD(DICTIONARY), size));
    }
    return FLINCH_OK;
}

static void follow_orders(const collision_group *group, limb *body, const flinch_body_control *orders) {
    if (body->simulated != orders->simulated || body->blocks != orders->blocks) {
        if (body->simulated != orders->simulated)
            set_simulated(body, orders->simulated);
        body->blocks = orders->blocks;
        set_layers(group, body);
    }
    if (!body->simulated)
        PhysicsDirectBodyState3D_set_transform(body->state,
                                               transform_of(body, orders->position, orders->rotation));
    if (body->drag != orders->drag)
        set_param(body, PhysicsServer3D_BODY_PARAM_LINEAR_DAMP, body->drag = orders->drag);
    if (body->spin_drag != orders->spin_drag)
        set_param(body, PhysicsServer3D_BODY_PARAM_ANGULAR_DAMP, body->spin_drag = orders->spin_drag);
    if (body->def.parent != FLINCH_NONE)
        joint_control(&body->joint.shape, &body->joint.motor, orders);
}

static void control(void *context, int32_t slot, const flinch_body_control *controls, float seconds) {
    (void)seconds;
    ragdoll *doll = ragdoll_at(context, slot);
    for (int32_t b = 0; b < doll->count; b++)
        follow_orders(group_of(context, doll->group), &doll->limbs[b], &controls[b]);
    doll->awake = true;
}

void back_end_before_step(const flinch_physics *physics, float seconds) {
    const engine *self = physics->context;
    for (ragdoll *doll = self->ragdolls; doll < self->ragdolls + self->ragdoll_count; doll++) {
        if (!doll->entered || !doll->awake)
            continue;
        for (limb *body = doll->limbs; body < doll->limbs + doll->count; body++)
            if (body->def.parent != FLINCH_NONE)
                limb_joint_tick(self, &doll->limbs[body->def.parent], body, seconds);
        for (limb *body = doll->limbs; body < doll->limbs + doll->count; body++)
            if (body->simulated)
                send_velocity(body);
    }
}

static void write_states(void *context, int32_t slot, const flinch_body_state *states) {
    ragdoll *doll = ragdoll_at(context, slot);
    for (int32_t b = 0; b < doll->count; b++) {
        limb *body = &doll->limbs[b];
        /* A kinematic body would sweep to its new place. The next control makes it one again. */
        if (!body->simulated) {
            set_simulated(body, true);
            set_layers(group_of(context, doll->group), body);
        }
        take_state(body, &states[b]);
        send_state(body);
        body->joint.refit = true;
    }
    doll->awake = true;
}

/* Neither engine reliably keeps a fast limb from passing through thin scenery. */
static void keep_out_of_scenery(engine *self, const ragdoll *doll, limb *body, vec3 start) {
    vec3 travel = v3_sub(body->center, start);
    flinch_physics_query ray = {
        .position = gd_position(start), .group = doll->group, .ignored_mass = INFINITY};
    flinch_physics_contact met;
    if (!(v3_length(travel) > SAFE_TRAVEL * body->form.radius) || !v3_finite(travel) ||
        !queries_sweep(self, &ray, travel, &met) || v3_dot(met.velocity, met.velocity) > 0)
        return;
    body->center = gd_point(
        dv3_add(met.point, capsule_retreat(dv3_sub(ray.position, met.point), met.normal, body->form.radius)));
    body->velocity = v3_along(body->velocity, met.normal, -min_f(v3_dot(body->velocity, met.normal), 0));
    send_state(body);
}

static void read_states(void *context, int32_t slot, flinch_body_state *states) {
    ragdoll *doll = ragdoll_at(context, slot);
    for (int32_t b = 0; b < doll->count; b++) {
        limb *body = &doll->limbs[b];
        mat3x4 place = PhysicsDirectBodyState3D_get_transform(body->state);
        vec3 start = body->center;
        body->center = mat_origin(&place);
        body->rotation = quat_from_axes(mat_column(&place, 0), mat_column(&place, 1), mat_column(&place, 2));
        body->velocity = PhysicsDirectBodyState3D_get_linear_velocity(body->state);
        body->spin = PhysicsDirectBodyState3D_get_angular_velocity(body->state);
        if (body->simulated)
            keep_out_of_scenery(context, doll, body, start);
        quat rotation = quat_unit(quat_mul(body->rotation, quat_inverse(body->form.rotation)));
        states[b] =
            (flinch_body_state){gd_position(v3_sub(body->center, quat_rotate(rotation, body->form.center))),
                                rotation,
                                body->velocity,
                                body->spin,
                                {0}};
    }
}

static bool is_awake(void *context, int32_t slot) {
    ragdoll *doll = ragdoll_at(context, slot);
    doll->awake = false;
    for (int32_t b = 0; b < doll->count && !doll->awake; b++)
        doll->awake =
            !doll->limbs[b].simulated || !PhysicsDirectBodyState3D_is_sleeping(doll->limbs[b].state);
    return doll->awake;
}

static void put_to_sleep(void *context, int32_t slot) {
    ragdoll *doll = ragdoll_at(context, slot);
    doll->awake = false;
    for (limb *body = doll->limbs; body < doll->limbs + doll->count; body++) {
        body->velocity = body->spin = v3(0, 0, 0);
        PhysicsDirectBodyState3D_set_sleep_state(body->state, true);
    }
}

void ragdoll_install(flinch_physics *physics) {
    physics->reserve = reserve;
    physics->grow = grow;
    physics->clear = clear;
    physics->build = build;
    physics->enter = enter;
    physics->leave = leave;
    physics->control = control;
    physics->write = write_states;
    physics->read = read_states;
    physics->awake = is_awake;
    physics->sleep = put_to_sleep;
}
