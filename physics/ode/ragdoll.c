#include "engine.h"

#define STILL_SECONDS 0.5f
#define STILL_DISTANCE 0.01f
#define STILL_TURN 0.08f
#define LEAST_REACH 0.02f

static ragdoll *ragdoll_in(void *context, int32_t slot) {
    return ((engine *)context)->slots[slot];
}

void flinch_ode_bound(const engine *self, ragdoll *doll, float seconds) {
    doll->low = v3(INFINITY, INFINITY, INFINITY);
    doll->high = v3_scale(doll->low, -1);
    for (part *p = doll->parts; p < doll->parts + doll->count; p++) {
        p->half_axis = quat_rotate(p->now.rotation, v3(0, p->form.half_length, 0));
        p->reach = LEAST_REACH +
                   seconds * (v3_length(p->now.velocity) + v3_length(p->now.spin) * p->form.half_length);
        float size = p->form.radius + p->reach;
        vec3 center = dv3_sub(p->now.center, self->def.origin);
        vec3 extent = v3_add(v3_max(p->half_axis, v3_scale(p->half_axis, -1)), v3(size, size, size));
        doll->low = v3_min(doll->low, v3_sub(center, extent));
        doll->high = v3_max(doll->high, v3_add(center, extent));
    }
}

void flinch_ode_wake(ragdoll *doll) {
    if (!doll->now.awake)
        doll->now = (ragdoll_state){.awake = 1};
}

void flinch_ode_wake_around(engine *self, vec3 low, vec3 high) {
    for (int32_t slot = 0; slot < self->slot_count; slot++) {
        ragdoll *doll = self->slots[slot];
        if (doll && doll->inside && !doll->now.awake && bounds_meet(low, high, doll->low, doll->high))
            flinch_ode_wake(doll);
    }
    flinch_ode_wake_props(self, low, high);
}

static void wake_neighbours(engine *self, ragdoll *doll) {
    flinch_ode_bound(self, doll, 0);
    flinch_ode_wake_around(self, doll->low, doll->high);
}

/* ODE aborts on the rotation that an overflow leaves. */
static vec3 capped(vec3 v, float limit) {
    double length = sqrt((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z);
    return length > limit ? v3_scale(v, (float)(limit / length)) : v;
}

static void place(ragdoll *doll, const flinch_body_state *states) {
    for (int32_t i = 0; i < doll->count; i++) {
        part *p = &doll->parts[i];
        quat rotation = quat_unit(states[i].rotation);
        p->now.center = p->now.rest_center =
            dv3_add(states[i].position, quat_rotate(rotation, p->form.center));
        p->now.rotation = p->now.rest_rotation = quat_mul(rotation, p->form.rotation);
        p->now.velocity = capped(states[i].velocity, MAX_BODY_SPEED);
        p->now.spin = capped(states[i].spin, MAX_BODY_SPIN);
        joint_give_way(&p->now.joint);
    }
    doll->now = (ragdoll_state){.awake = 1};
}

/* This world has no bodies of the game's, so there is no group to ignore. */
void flinch_ode_enter(void *context, int32_t slot, const flinch_body_state *states, uint32_t group) {
    (void)group;
    ragdoll *doll = ragdoll_in(context, slot);
    if (!doll)
        return;
    flinch_ode_leave(context, slot);
    for (int32_t i = 0; i < doll->count; i++)
        doll->parts[i].now = (part_state){.joint = joint_limp(), .simulated = 1, .fresh = 1};
    place(doll, states);
    doll->inside = true;
}

void flinch_ode_leave(void *context, int32_t slot) {
    ragdoll *doll = ragdoll_in(context, slot);
    if (!doll || !doll->inside)
        return;
    doll->inside = false;
    wake_neighbours(context, doll);
}

static void steer(part *p, const flinch_body_control *wanted, float seconds) {
    quat rotation = quat_unit(wanted->rotation);
    dvec3 center = dv3_add(wanted->position, quat_rotate(rotation, p->form.center));
    quat turn = quat_mul(quat_mul(rotation, p->form.rotation), quat_inverse(p->now.rotation));
    p->now.velocity = v3_scale(dv3_sub(center, p->now.center), 1 / seconds);
    p->now.spin = v3_scale(quat_log(turn), 1 / seconds);
}

void flinch_ode_control(void *context, int32_t slot, const flinch_body_control *controls, float seconds) {
    ragdoll *doll = ragdoll_in(context, slot);
    if (!doll)
        return;
    flinch_ode_wake(doll);
    bool vacated = false;
    for (int32_t i = 0; i < doll->count; i++) {
        part *p = &doll->parts[i];
        const flinch_body_control *wanted = &controls[i];
        if (wanted->simulated != (bool)p->now.simulated) {
            vacated |= !wanted->simulated;
            p->now.fresh = 1;
            joint_give_way(&p->now.joint);
        }
        p->now.simulated = wanted->simulated;
        p->now.blocks = wanted->blocks;
        p->now.drag = wanted->drag;
        p->now.spin_drag = wanted->spin_drag;
        if (p->def.parent != FLINCH_NONE)
            joint_control(&p->joint, &p->now.joint, wanted);
        if (!wanted->simulated && seconds > 0)
            steer(p, wanted, seconds);
    }
    if (vacated)
        wake_neighbours(context, doll);
}

void flinch_ode_write(void *context, int32_t slot, const flinch_body_state *states) {
    ragdoll *doll = ragdoll_in(context, slot);
    if (!doll)
        return;
    wake_neighbours(context, doll);
    place(doll, states);
}

void flinch_ode_read(void *context, int32_t slot, flinch_body_state *states) {
    const ragdoll *doll = ragdoll_in(context, slot);
    for (int32_t i = 0; doll && i < doll->count; i++) {
        const part *p = &doll->parts[i];
        quat rotation = quat_mul(p->now.rotation, quat_inverse(p->form.rotation));
        vec3 to_origin = quat_rotate(rotation, v3_scale(p->form.center, -1));
        states[i] = (flinch_body_state){
            dv3_add(p->now.center, to_origin), rotation, p->now.velocity, p->now.spin, {0}};
    }
}

bool flinch_ode_awake(void *context, int32_t slot) {
    const ragdoll *doll = ragdoll_in(context, slot);
    return doll && doll->inside && doll->now.awake;
}

static void fall_asleep(const engine *self, ragdoll *doll) {
    doll->now.awake = 0;
    for (int32_t i = 0; i < doll->count; i++)
        doll->parts[i].now.velocity = doll->parts[i].now.spin = v3(0, 0, 0);
    flinch_ode_bound(self, doll, 0);
}

void flinch_ode_sleep(void *context, int32_t slot) {
    if (flinch_ode_awake(context, slot))
        fall_asleep(context, ragdoll_in(context, slot));
}

static bool has_moved(const part *p) {
    return v3_length(dv3_sub(p->now.center, p->now.rest_center)) > STILL_DISTANCE ||
           fabsf(quat_dot(p->now.rotation, p->now.rest_rotation)) < 1 - STILL_TURN * STILL_TURN / 8;
}

void flinch_ode_rest(const engine *self, ragdoll *doll, float seconds) {
    bool moved = false;
    for (int32_t i = 0; i < doll->count; i++)
        moved |= has_moved(&doll->parts[i]);
    for (int32_t i = 0; moved && i < doll->count; i++) {
        doll->parts[i].now.rest_center = doll->parts[i].now.center;
        doll->parts[i].now.rest_rotation = doll->parts[i].now.rotation;
    }
    doll->now.still_seconds = moved ? 0 : doll->now.still_seconds + seconds;
    if (doll->now.still_seconds >= STILL_SECONDS)
        fall_asleep(self, doll);
}
