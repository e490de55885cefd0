#include "engine.h"

void flinch_ode_give_mass(dBodyID body, float mass, vec3 inertia) {
    dMass spread;
    dMassSetParameters(&spread, mass, 0, 0, 0, inertia.x, inertia.y, inertia.z, 0, 0, 0);
    dBodySetMass(body, &spread);
    dBodySetMaxAngularSpeed(body, MAX_BODY_SPIN);
}

void flinch_ode_place_body(const engine *self, dBodyID body, const flinch_body_state *state) {
    dvec3 origin = self->def.origin, at = state->position;
    dQuaternion rotation = {state->rotation.w, state->rotation.x, state->rotation.y, state->rotation.z};
    dBodySetPosition(body, (dReal)(at.x - origin.x), (dReal)(at.y - origin.y), (dReal)(at.z - origin.z));
    dBodySetQuaternion(body, rotation);
    dBodySetLinearVel(body, state->velocity.x, state->velocity.y, state->velocity.z);
    dBodySetAngularVel(body, state->spin.x, state->spin.y, state->spin.z);
    dBodySetGravityMode(body, !self->easing);
    dBodySetGyroscopicMode(body, 0);
    dBodySetFiniteRotationMode(body, 1);
}

flinch_body_state flinch_ode_read_body(const engine *self, dBodyID body) {
    const dReal *at = dBodyGetPosition(body), *q = dBodyGetQuaternion(body);
    dvec3 origin = self->def.origin;
    return (flinch_body_state){dv3(origin.x + at[0], origin.y + at[1], origin.z + at[2]),
                               quat_of((float)q[1], (float)q[2], (float)q[3], (float)q[0]),
                               from_ode(dBodyGetLinearVel(body)),
                               from_ode(dBodyGetAngularVel(body)),
                               {0}};
}

static void make_body(const engine *self, part *p, float seconds) {
    const part_state *now = &p->now;
    vec3 still = v3(0, 0, 0);
    vec3 velocity = self->easing ? still : now->velocity, spin = self->easing ? still : now->spin;
    p->body = dBodyCreate(self->world);
    if (now->simulated) {
        flinch_ode_give_mass(p->body, p->def.mass, p->form.inertia);
        velocity = v3_scale(velocity, max_f(1 - now->drag * seconds, 0));
        spin = v3_scale(spin, max_f(1 - now->spin_drag * seconds, 0));
    } else {
        dBodySetKinematic(p->body);
    }
    flinch_ode_place_body(self, p->body,
                          &(flinch_body_state){now->center, now->rotation, velocity, spin, {0}});
}

static void take_result(const engine *self, part *p) {
    flinch_body_state state = flinch_ode_read_body(self, p->body);
    p->now.center = state.position;
    p->now.rotation = state.rotation;
    if (self->easing)
        return;
    p->now.velocity = state.velocity;
    p->now.spin = state.spin;
}

/* The solver shuffles its rows by ODE's one random sequence, which the game may be using too. */
static bool solve(const engine *self, float seconds) {
    unsigned long games_seed = dRandGetSeed();
    dRandSetSeed(0);
    bool solved = dWorldQuickStep(self->world, seconds);
    dRandSetSeed(games_seed);
    return solved;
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
    int32_t props = self->easing ? 0 : flinch_ode_add_props(self, seconds);
    bool solved = count + props == 0 || solve(self, seconds);
    dJointGroupEmpty(self->joints);
    for (int32_t i = 0; i < count; i++)
        for (part *p = dolls[i]->parts; p < dolls[i]->parts + dolls[i]->count; p++) {
            dvec3 from = p->now.center;
            take_result(self, p);
            if (p->now.simulated)
                flinch_ode_undo_tunnelling(self, p, from, self->easing ? 0 : seconds);
            dBodyDestroy(p->body);
            p->body = NULL;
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
    flinch_ode_move_objects(self, seconds);
    for (int32_t i = 0; i < self->moving_count; i++) {
        if (self->moving[i]->tangled)
            solved &= untangle(self, self->moving[i], seconds);
        flinch_ode_rest(self, self->moving[i], seconds);
    }
    return solved ? FLINCH_OK : FLINCH_OUT_OF_MEMORY; /* the only way in which ODE's step fails */
}
