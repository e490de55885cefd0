#include "dummy.h"

/* In a T-pose, facing +Z, in which every body's frame has the world's axes. */
typedef struct limb {
    int32_t parent;
    vec3 joint, end;
    float radius, mass;
    vec3 hinge; /* zero for a cone */
    float min, max, swing_y, swing_z;
} limb;

static const limb person[] = {
    {FLINCH_NONE, {0, 0.95f, 0}, {0, 1.05f, 0}, 0.12f, 11, {0, 0, 0}, 0, 0, 0, 0},
    {PELVIS, {0, 1.08f, 0}, {0, 1.22f, 0}, 0.11f, 9, {0, 0, 0}, -0.3f, 0.3f, 0.3f, 0.5f},
    {SPINE, {0, 1.25f, 0}, {0, 1.42f, 0}, 0.13f, 15, {0, 0, 0}, -0.3f, 0.3f, 0.3f, 0.4f},
    {CHEST, {0, 1.55f, 0}, {0, 1.7f, 0}, 0.09f, 5, {0, 0, 0}, -0.8f, 0.8f, 0.6f, 0.7f},
    {CHEST, {0.2f, 1.45f, 0}, {0.48f, 1.45f, 0}, 0.05f, 2, {0, 0, 0}, -1, 1, 1.6f, 1.3f},
    {UPPER_ARM, {0.48f, 1.45f, 0}, {0.73f, 1.45f, 0}, 0.04f, 1.2f, {0, -1, 0}, 0, 2.5f, 0, 0},
    {LOWER_ARM, {0.73f, 1.45f, 0}, {0.85f, 1.45f, 0}, 0.03f, 0.4f, {0, 0, 0}, -0.5f, 0.5f, 0.4f, 0.9f},
    {PELVIS, {0.1f, 0.92f, 0}, {0.1f, 0.5f, 0}, 0.075f, 7.4f, {0, 0, 0}, -0.5f, 0.5f, 1.2f, 0.6f},
    {UPPER_LEG, {0.1f, 0.5f, 0}, {0.1f, 0.09f, 0}, 0.055f, 3.2f, {1, 0, 0}, 0, 2.4f, 0, 0},
    {LOWER_LEG, {0.1f, 0.045f, 0}, {0.1f, 0.045f, 0.16f}, 0.04f, 0.8f, {0, 0, 0}, -0.2f, 0.2f, 0.5f, 0.5f}};

static void ignore(flinch_physics_body *body, int32_t other) {
    *(other < 32 ? &body->ignores : &body->more_ignores) |= 1u << other % 32;
}

static void add_limb(dummy *doll, limb made, dvec3 place) {
    int32_t i = doll->count++;
    float scale = doll->scale, mass = made.mass * scale * scale * scale;
    vec3 bone = v3_scale(v3_sub(made.end, made.joint), scale), x = v3_unit_or(bone, v3(1, 0, 0));
    bool hinge = v3_length(made.hinge) > 0;
    vec3 z = hinge ? made.hinge : v3_perpendicular(x);
    quat frame = quat_from_axes(x, v3_cross(z, x), z);
    flinch_physics_body *body = &doll->bodies[i];
    *body = (flinch_physics_body){.parent = made.parent,
                                  .from = v3_scale(bone, 0.1f),
                                  .to = v3_scale(bone, 0.9f),
                                  .radius = made.radius * scale,
                                  .mass = mass,
                                  .min_inertia = mass * 0.04f * scale * scale,
                                  .friction = 0.8f,
                                  .joint_friction = 0.1f * mass * scale,
                                  .limit = {hinge ? FLINCH_LIMIT_HINGE : FLINCH_LIMIT_CONE,
                                            frame,
                                            frame,
                                            made.min,
                                            made.max,
                                            made.swing_y,
                                            made.swing_z,
                                            {0}}};
    doll->mass += mass;
    doll->states[i] = (flinch_body_state){.position = dv3_add(place, v3_scale(made.joint, scale)),
                                          .rotation = quat_identity()};
    doll->controls[i] = (flinch_body_control){.simulated = true,
                                              .position = doll->states[i].position,
                                              .rotation = quat_identity(),
                                              .target = quat_identity(),
                                              .damping_ratio = 1,
                                              .max_torque = 1e6f};
    if (made.parent == FLINCH_NONE)
        return;
    body->anchor = dv3_sub(doll->states[i].position, doll->states[made.parent].position);
    int32_t kin[] = {made.parent, doll->bodies[made.parent].parent};
    for (int k = 0; k < 2 && kin[k] != FLINCH_NONE; k++) {
        ignore(body, kin[k]);
        ignore(&doll->bodies[kin[k]], i);
    }
}

dummy dummy_person(float scale, dvec3 feet) {
    dummy doll = {.scale = scale};
    for (int32_t i = PELVIS; i <= FOOT; i++)
        add_limb(&doll, person[i], feet);
    for (int32_t i = UPPER_ARM; i <= FOOT; i++) {
        limb other = person[i];
        other.parent += other.parent >= UPPER_ARM ? FOOT + 1 - UPPER_ARM : 0;
        other.joint.x *= -1;
        other.end.x *= -1;
        other.hinge.y *= -1;
        add_limb(&doll, other, feet);
    }
    return doll;
}

dummy dummy_snake(dvec3 tail) {
    dummy doll = {.scale = 1};
    for (int32_t i = 0; i < FLINCH_MAX_BODIES; i++) {
        vec3 joint = v3(0.15f * (float)i, 0.03f * (float)i, 0);
        add_limb(&doll,
                 (limb){i - 1,
                        joint,
                        v3_add(joint, v3(0.15f, 0.03f, 0)),
                        0.06f,
                        2,
                        {0, 0, 0},
                        -0.2f,
                        0.2f,
                        0.5f,
                        0.5f},
                 tail);
    }
    return doll;
}

void dummy_bend(dummy *doll, int32_t body, quat turn) {
    uint32_t below = 1u << body;
    dvec3 pivot = doll->states[body].position;
    for (int32_t i = body; i < doll->count; i++) {
        if (i > body && !(below >> doll->bodies[i].parent & 1))
            continue;
        below |= 1u << i;
        flinch_body_state *state = &doll->states[i];
        state->position = dv3_add(pivot, quat_rotate(turn, dv3_sub(state->position, pivot)));
        state->rotation = quat_mul(turn, state->rotation);
    }
}

void dummy_throw(dummy *doll, vec3 velocity) {
    for (int32_t i = 0; i < doll->count; i++)
        doll->states[i].velocity = velocity;
}

vec3 dummy_velocity(const dummy *doll) {
    vec3 sum = v3(0, 0, 0);
    for (int32_t i = 0; i < doll->count; i++)
        sum = v3_along(sum, doll->states[i].velocity, doll->bodies[i].mass / doll->mass);
    return sum;
}

quat dummy_turn(const dummy *doll, int32_t body) {
    return quat_mul(quat_inverse(doll->states[doll->bodies[body].parent].rotation),
                    doll->states[body].rotation);
}

float dummy_top_speed(const dummy *doll) {
    float top = 0;
    for (int32_t i = 0; i < doll->count; i++) {
        check(v3_finite(doll->states[i].velocity), "body %d's velocity is not finite", i);
        top = max_f(top, v3_length(doll->states[i].velocity));
    }
    return top;
}

static dvec3 point_of(const dummy *doll, int32_t body, vec3 local) {
    return dv3_add(doll->states[body].position, quat_rotate(doll->states[body].rotation, local));
}

dvec3 dummy_center(const dummy *doll, int32_t body) {
    return point_of(doll, body, v3_lerp(doll->bodies[body].from, doll->bodies[body].to, 0.5f));
}

double dummy_lowest(const dummy *doll) {
    double lowest = INFINITY;
    for (int32_t i = 0; i < doll->count; i++) {
        const flinch_physics_body *body = &doll->bodies[i];
        lowest =
            fmin(lowest, fmin(point_of(doll, i, body->from).y, point_of(doll, i, body->to).y) - body->radius);
    }
    return lowest;
}

float dummy_worst_gap(const dummy *doll) {
    float worst = 0;
    for (int32_t i = 1; i < doll->count; i++) {
        dvec3 anchor = point_of(doll, doll->bodies[i].parent, doll->bodies[i].anchor);
        worst = max_f(worst, v3_length(dv3_sub(anchor, doll->states[i].position)));
    }
    return worst;
}

static float excess_of(const flinch_limit *limit, quat turn) {
    quat q = quat_mul(quat_mul(quat_inverse(limit->parent_frame), turn), limit->child_frame);
    vec3 axis = limit->kind == FLINCH_LIMIT_HINGE ? v3(0, 0, 1) : v3(1, 0, 0);
    quat swing = quat_between(axis, quat_rotate(q, axis));
    float twist = v3_dot(quat_log(quat_mul(quat_inverse(swing), q)), axis);
    vec3 swung = quat_log(swing);
    float outside = v3_length(swung);
    if (limit->kind == FLINCH_LIMIT_CONE)
        outside *= 1 - 1 / max_f(hypotf(swung.y / limit->swing_y, swung.z / limit->swing_z), 1);
    return max_f(outside, max_f(twist - limit->max, limit->min - twist));
}

float dummy_worst_excess(const dummy *doll) {
    float worst = 0;
    for (int32_t i = 1; i < doll->count; i++)
        worst = max_f(worst, excess_of(&doll->bodies[i].limit, dummy_turn(doll, i)));
    return worst;
}
