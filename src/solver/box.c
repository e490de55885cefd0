/* Its mass is 1, since nothing that it meets gives way. */
#include "solver/box.h"

#include "base/ticks.h"

#define ITERATIONS 8
#define FRICTION 0.7f
#define SPIN_DRAG 1.0f      /* a second */
#define PUSH_OUT_RATE 10.0f /* of an overlap, a second */
#define STILL_SPEED 0.04f
#define STILL_TIME 0.3f

typedef struct corner_contact {
    vec3 arm, normal, velocity, impulse;
    float least_speed;
} corner_contact;

static vec3 spin_from(const free_box *box, vec3 moment) {
    vec3 square = v3_mul(box->half_size, box->half_size);
    float least = v3_dot(box->half_size, box->half_size) / 30; /* or a blade would whirl about its length */
    vec3 own = quat_rotate(quat_inverse(box->state.rotation), moment);
    return quat_rotate(box->state.rotation, v3(own.x / max_f((square.y + square.z) / 3, least),
                                               own.y / max_f((square.x + square.z) / 3, least),
                                               own.z / max_f((square.x + square.y) / 3, least)));
}

static float mass_along(const free_box *box, vec3 arm, vec3 direction) {
    vec3 lever = v3_cross(arm, direction);
    return 1 / (1 + v3_dot(lever, spin_from(box, lever)));
}

static int32_t add_plane(const free_box *box, ground_probe plane, float seconds, corner_contact *contacts) {
    for (int i = 0; plane.found && i < 8; i++) {
        vec3 arm = quat_rotate(box->state.rotation,
                               v3_mul(box->half_size, v3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1)));
        float gap = v3_dot(v3_add(dv3_sub(box->state.position, plane.point), arm), plane.normal);
        contacts[i] =
            (corner_contact){arm, plane.normal, plane.velocity,
                             .least_speed = gap > 0 ? -gap / seconds : min_f(-gap * PUSH_OUT_RATE, 1)};
    }
    return plane.found ? 8 : 0;
}

static void solve(free_box *box, corner_contact *contact) {
    flinch_body_state *state = &box->state;
    vec3 normal = contact->normal, before = contact->impulse;
    vec3 velocity = v3_sub(v3_add(state->velocity, v3_cross(state->spin, contact->arm)), contact->velocity);
    vec3 sliding = v3_flatten(velocity, normal);
    float pressing = max_f(v3_dot(before, normal) + (contact->least_speed - v3_dot(velocity, normal)) *
                                                        mass_along(box, contact->arm, normal),
                           0);
    vec3 rubbing = v3_along(v3_flatten(before, normal), sliding,
                            -0.5f * mass_along(box, contact->arm, v3_unit_or(sliding, normal)));
    contact->impulse = v3_along(v3_limit(rubbing, FRICTION * pressing), normal, pressing);
    vec3 added = v3_sub(contact->impulse, before);
    state->velocity = v3_add(state->velocity, added);
    state->spin = v3_add(state->spin, spin_from(box, v3_cross(contact->arm, added)));
}

static ground_probe ground_under(const free_box *box, const scenery *around, float travel) {
    float size = v3_length(box->half_size);
    return flinch_scenery_ground(around, box->state.position, size / 4, 1.5f * size + travel);
}

/* A blade or a shield is rounded, and does not stand on its edge as its box would. */
static void topple(free_box *box, vec3 normal, float gravity, float seconds) {
    vec3 half = box->half_size;
    float thinnest = min_f(half.x, min_f(half.y, half.z)), longest = max_f(half.x, max_f(half.y, half.z));
    float middle = half.x + half.y + half.z - thinnest - longest;
    vec3 axis = quat_rotate(box->state.rotation, half.x == thinnest   ? v3(1, 0, 0)
                                                 : half.y == thinnest ? v3(0, 1, 0)
                                                                      : v3(0, 0, 1));
    float upright = v3_dot(axis, normal);
    if (thinnest < 0.6f * middle && fabsf(upright) < 0.7f)
        box->state.spin = v3_along(box->state.spin, v3_cross(axis, normal),
                                   copysignf(3 * gravity / middle * seconds, upright));
}

static void step(free_box *box, const scenery *around, vec3 gravity, float seconds) {
    flinch_body_state *state = &box->state;
    state->velocity = v3_along(state->velocity, gravity, seconds);
    state->spin = v3_scale(state->spin, 1 - SPIN_DRAG * seconds);
    float travel = v3_length(state->velocity) * seconds;
    ground_probe ground = ground_under(box, around, travel), wall = {0};
    vec3 ahead = v3_unit_or(v3_flatten(state->velocity, around->up), v3(0, 0, 0));
    flinch_physics_contact met;
    if (flinch_scenery_sweep(around, state->position, 0, v3_scale(ahead, v3_length(box->half_size) + travel),
                             &met))
        wall = (ground_probe){true, 0, met.point, met.normal, met.velocity};
    if (box->touches)
        topple(box, ground.normal, v3_length(gravity), seconds);
    corner_contact contacts[16];
    int32_t count = add_plane(box, ground, seconds, contacts);
    count += add_plane(box, wall, seconds, contacts + count);
    for (int32_t i = 0; i < ITERATIONS * count; i++)
        solve(box, &contacts[i % count]);
    box->touches = false;
    for (int32_t i = 0; i < count; i++)
        box->touches |= v3_dot(contacts[i].impulse, around->up) > 0;
    state->position = dv3_add(state->position, v3_scale(state->velocity, seconds));
    state->rotation = quat_unit(quat_mul(quat_from_turn(v3_scale(state->spin, seconds)), state->rotation));
    float speed = v3_length(state->velocity) + v3_length(state->spin) * v3_length(box->half_size);
    box->still =
        ground.found && speed < STILL_SPEED && v3_length(ground.velocity) == 0 ? box->still + seconds : 0;
    box->height = ground.depth;
}

bool flinch_box_step(free_box *box, const scenery *around, vec3 gravity, float seconds) {
    if (box->still >= STILL_TIME) {
        ground_probe ground = ground_under(box, around, 0);
        if (ground.found && fabsf(ground.depth - box->height) < 0.02f * v3_length(box->half_size) &&
            v3_length(ground.velocity) == 0)
            return false;
    }
    int32_t steps = steps_in(seconds);
    for (int32_t i = 0; i < steps; i++)
        step(box, around, gravity, seconds / (float)steps);
    return true;
}
