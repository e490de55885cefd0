#include "engine.h"

#define MAX_SPIN 180.0f /* near half a turn in a tick, past which a solver cannot tell the direction */

static void make_body(const engine *self, part *p, float seconds) {
    const part_state *now = &p->now;
    vec3 still = v3(0, 0, 0), inertia = p->form.inertia;
    vec3 velocity = self->easing ? still : now->velocity, spin = self->easing ? still : now->spin;
    p->body = dBodyCreate(self->world);
    if (now->simulated) {
        dMass mass;
        dMassSetParameters(&mass, p->def.mass, 0, 0, 0, inertia.x, inertia.y, inertia.z, 0, 0, 0);
        dBodySetMass(p->body, &mass);
        dBodySetMaxAngularSpeed(p->body, MAX_SPIN);
        velocity = v3_scale(velocity, max_f(1 - now->drag * seconds, 0));
        spin = v3_scale(spin, max_f(1 - now->spin_drag * seconds, 0));
    } else {
        dBodySetKinematic(p->body);
    }
    dvec3 origin = self->def.origin;
    dQuaternion rotation = {now->rotation.w, now->rotation.x, now->rotation.y, now->rotation.z};
    dBodySetPosition(p->body, (dReal)(now->center.x - origin.x), (dReal)(now->center.y - origin.y),
                     (dReal)(now->center.z - origin.z));
    dBodySetQuaternion(p->body, rotation);
    dBodySetLinearVel(p->body, velocity.x, velocity.y, velocity.z);
    dBodySetAngularVel(p->body, spin.x, spin.y, spin.z);
    dBodySetGravityMode(p->body, !self->easing);
    dBodySetGyroscopicMode(p->body, 0);
    dBodySetFiniteRotationMode(p->body, 1);
}

static void take_result(const engine *self, part *p) {
    const dReal *at = dBodyGetPosition(p->body), *q = dBodyGetQuaternion(p->body);
    dvec3 origin = self->def.origin;
    p->now.center = dv3(origin.x + at[0], origin.y + at[1], origin.z + at[2]);
    p->now.rotation = quat_of((float)q[1], (float)q[2], (float)q[3], (float)q[0]);
    if (self->easing)
        return;
    p->now.velocity = from_ode(dBodyGetLinearVel(p->body));
    p->now.spin = from_ode(dBodyGetAngularVel(p->body));
}

/* The solver shuffles its rows by ODE's one random sequence, which the game may be using too. */
static bool solve(const engine *self, float seconds) {
    unsigned long games_seed = dRandGetSeed();
    dRandSetSeed(0);
    bool solved = dWorldQuickStep(self->world, seconds);
    dRandSetSeed(games_seed);
    return solved;
}

static void move_boxes(engine *self, float seconds) {
    for (int32_t i = 0; i < self->boxes_used; i++) {
        if (self->box_bodies[i])
            dBodyDestroy(self->box_bodies[i]);
        self->box_bodies[i] = NULL;
        self->boxes[i].center = dv3_add(self->boxes[i].center, v3_scale(self->boxes[i].velocity, seconds));
    }
}

static bool move_ragdolls(engine *self, ragdoll *const *dolls, int32_t count, float seconds) {
    for (int32_t i = 0; i < count; i++) {
        part *parts = dolls[i]->parts;
        dolls[i]->tangled = false;
        for (part *p = parts; p < parts + dolls[i]->count; p++) {
            make_body(self, p, seconds);
            if (p->def.parent != FLINCH_NONE)
                dolls[i]->tangled |= flinch_ode_add_joint(self, &parts[p->def.parent], p, seconds);
        }
    }
    flinch_ode_add_contacts(self, dolls, count, seconds);
    bool solved = count == 0 || solve(self, seconds);
    dJointGroupEmpty(self->joints);
    for (int32_t i = 0; i < count; i++)
        for (part *p = dolls[i]->parts; p < dolls[i]->parts + dolls[i]->count; p++) {
            take_result(self, p);
            dBodyDestroy(p->body);
        }
    return solved;
}

static bool untangle(engine *self, ragdoll *doll, float seconds) {
    self->easing = true;
    flinch_ode_bound(self, doll, seconds);
    bool solved = move_ragdolls(self, &doll, 1, seconds);
    self->easing = false;
    return solved;
}

flinch_status flinch_ode_tick(engine *self, float seconds) {
    flinch_ode_gather_moving(self, seconds);
    bool solved = move_ragdolls(self, self->moving, self->moving_count, seconds);
    move_boxes(self, seconds);
    for (int32_t i = 0; i < self->moving_count; i++) {
        if (self->moving[i]->tangled)
            solved &= untangle(self, self->moving[i], seconds);
        flinch_ode_rest(self, self->moving[i], seconds);
    }
    return solved ? FLINCH_OK : FLINCH_PHYSICS_FULL;
}
