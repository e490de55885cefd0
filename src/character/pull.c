/* A body that is dragged toward a point, or held at one. */
#include "character/world.h"

#define PULL_RATE 12.0f         /* of the gap, a second */
#define PULL_TOP_SPEED 4.0f     /* m/s */
#define PULL_ACCELERATION 25.0f /* m/s^2, of the whole body */

/* A grab's tension, for each kilogram of the whole body. */
#define GRIP_STIFFNESS 70.0f /* 1/s^2 */
#define GRIP_DAMPING 14.0f   /* 1/s */
#define GRIP_LEARNING 120.0f /* 1/s^3, toward the weight that hangs from it */
#define SWING_DRAG 1.0f      /* a second, or what hangs would swing for minutes */
#define STILL_GRIP 1.0f      /* m/s; one that has to go faster is not hanging */
#define GRIP_RANGE 0.3f      /* of the height; a wider gap counts as this */

static void report_break(character *self, dvec3 grip) {
    flinch_event event = flinch_event_make(self->world, self, FLINCH_EVENT_GRAB_BROKE);
    event.as.grab_broke = (flinch_grab_broke_event){.joint = self->rig->bodies[self->state.pulled_body].joint,
                                                    .point = point_out(self->world, grip)};
    flinch_event_push(self->world, &event);
    self->state.pulled_body = FLINCH_NONE;
}

/* A plain pull moves little more than the limb. This bears the body, along the line from its centre of mass.
 */
static vec3 tension_of(character *self, const pool_slot *slot, vec3 gap, float seconds) {
    grab_state *grab = &self->state.grab;
    vec3 line = v3(0, 0, 0), velocity = line;
    float mass = mass_of(self), rate = min_f(1 / pace_of(self), 1 / (45 * seconds));
    for (int32_t b = 0; b < slot->build.body_count; b++) {
        const flinch_physics_body *shape = &slot->build.shapes[b];
        line = v3_along(line, dv3_sub(self->state.pull_target, state_center(&slot->doll.current[b], shape)),
                        shape->mass / mass);
        velocity = v3_along(velocity, slot->doll.current[b].velocity, shape->mass / mass);
    }
    line = v3_unit_or(line, self->world->up);
    float range = GRIP_RANGE * height_of(self), shortfall = clamp_f(v3_dot(gap, line), -range, range);
    grab->tension = clamp_f(grab->tension + mass * GRIP_LEARNING * rate * rate * rate *
                                                min_f(shortfall, range / 4) * seconds,
                            0, grab->strength);
    float spring = rate * (GRIP_STIFFNESS * rate * shortfall - GRIP_DAMPING * v3_dot(velocity, line));
    return v3_scale(line, max_f(grab->tension + mass * spring, 0));
}

static void damp_swing(ragdoll *doll, int32_t count, vec3 up, float share) {
    for (int32_t b = 0; b < count; b++)
        doll->current[b].velocity =
            v3_along(doll->current[b].velocity, v3_flatten(doll->current[b].velocity, up), -share);
}

void flinch_pull_tick(character *self, float seconds) {
    pool_slot *slot = slot_of(self);
    grab_state *grab = &self->state.grab;
    int32_t body = self->state.pulled_body;
    const flinch_body_state *state = &slot->doll.current[body];
    dvec3 grip = state_center(state, &slot->build.shapes[body]);
    vec3 gap = dv3_sub(self->state.pull_target, grip);
    vec3 wanted = v3_limit(v3_scale(gap, PULL_RATE), PULL_TOP_SPEED * pace_of(self));
    /* No stronger than one tick can take. */
    float gain = min_f(0.25f * mass_of(self), 4 * slot->build.shapes[body].mass) * min_f(1, 60 * seconds);
    vec3 impulse = v3_scale(v3_sub(wanted, state->velocity), gain);
    /* On its feet, the body would not give. */
    bool bears = grab->strength > 0 && phase_is_down(self->state.phase);
    float strength =
        bears ? grab->strength
              : min_f(grab->strength > 0 ? grab->strength : INFINITY, PULL_ACCELERATION * mass_of(self));
    if (bears)
        impulse = v3_along(impulse, tension_of(self, slot, gap, seconds), seconds);
    grab->nearest = min_f(grab->nearest, v3_length(gap));
    bool strained = !bears || v3_length(impulse) >= strength * seconds;
    if (grab->slack > 0 && strained && v3_length(gap) > grab->nearest + grab->slack) {
        report_break(self, grip);
        return;
    }
    flinch_ragdoll_push(&slot->doll, &slot->build, flinch_simulated_bodies(self), body, grip,
                        v3_limit(impulse, strength * seconds), 2 * pace_of(self));
    if (bears && v3_length(wanted) < STILL_GRIP * pace_of(self))
        damp_swing(&slot->doll, slot->build.body_count, self->world->up,
                   min_f(SWING_DRAG * seconds / pace_of(self), 1));
    self->state.fall.unsettled = self->state.fall.calm = 0;
}
