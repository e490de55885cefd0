/* A joint's limits and motor as rows for a solver, so that every engine gives a joint the same range.
 *
 * A pose that starts outside the limits, or is driven there by its animation, is not snapped back: the limits
 * give way to it, and then close at a steady rate. */
#ifndef FLINCH_BASE_JOINT_H
#define FLINCH_BASE_JOINT_H

#include "base/capsule.h"

#define JOINT_ROWS 3
#define JOINT_CLOSING_RATE 2.0f /* rad/s */
#define JOINT_NARROW_CONE 0.05f /* one row cannot hold a narrower cone still; two flat pairs of walls can */
#define JOINT_FREE 100.0f       /* a bound that no angle reaches */
#define JOINT_HALF_TURN 3.14159265f

/* A hinge is a twist with no swing. Anchors and frames are in the two capsules' own spaces. */
typedef struct joint_shape {
    vec3 parent_anchor, child_anchor;
    quat parent_frame, child_frame;
    quat from_parent_body, to_child_body; /* turn a motor's target into the joint's space */
    float twist_min, twist_max, swing_y, swing_z;
    float friction;
} joint_shape;

/* What changes as a joint runs. It has no padding, since it is saved as bytes. */
typedef struct joint_state {
    quat target;
    float frequency, damping_ratio, max_torque;
    float slack[JOINT_ROWS]; /* how far each row's bounds have given way */
} joint_state;

/* An angle to keep between bounds. It changes by dot(axis, the child's turn on the parent). */
typedef struct joint_row {
    vec3 axis; /* in the joint's parent frame */
    float angle, low, high;
} joint_row;

static inline joint_shape joint_shape_of(const flinch_physics_body *body, const capsule *parent,
                                         const capsule *child) {
    const flinch_limit *limit = &body->limit;
    bool hinge = limit->kind == FLINCH_LIMIT_HINGE;
    quat x_to_axis = hinge ? quat_from_axes(v3(0, 0, 1), v3(1, 0, 0), v3(0, 1, 0)) : quat_identity();
    quat in_parent = quat_unit(quat_mul(limit->parent_frame, x_to_axis));
    quat in_child = quat_unit(quat_mul(limit->child_frame, x_to_axis));
    quat to_parent = quat_inverse(parent->rotation), to_child = quat_inverse(child->rotation);
    joint_shape made = {quat_rotate(to_parent, v3_sub(body->anchor, parent->center)),
                        quat_rotate(to_child, v3_scale(child->center, -1)),
                        quat_mul(to_parent, in_parent),
                        quat_mul(to_child, in_child),
                        quat_inverse(in_parent),
                        in_child,
                        limit->min,
                        limit->max,
                        hinge ? 0 : limit->swing_y,
                        hinge ? 0 : limit->swing_z,
                        body->joint_friction};
    return made;
}

/* The limits give way to wherever the next tick finds the joint. */
static inline void joint_give_way(joint_state *state) {
    for (int i = 0; i < JOINT_ROWS; i++)
        state->slack[i] = JOINT_FREE;
}

static inline joint_state joint_limp(void) {
    joint_state state = {quat_identity(), 0, 0, 0, {0, 0, 0}};
    joint_give_way(&state);
    return state;
}

static inline void joint_control(const joint_shape *shape, joint_state *state,
                                 const flinch_body_control *control) {
    state->frequency = control->max_torque > 0 ? control->frequency : 0;
    if (state->frequency <= 0)
        return;
    state->target = quat_mul(quat_mul(shape->from_parent_body, control->target), shape->to_child_body);
    state->damping_ratio = control->damping_ratio;
    state->max_torque = control->max_torque;
}

/* 2 atan2(y, x) for x >= 0, to 3e-5, which is quicker than atan2_f. */
static inline float joint_angle(float y, float x) {
    float size = fabsf(y), t = min_f(size, x) / max_f(max_f(size, x), 1e-20f), s = t * t;
    float angle =
        2 * t * (0.999866f + s * (-0.3302995f + s * (0.180141f + s * (-0.085133f + s * 0.0208351f))));
    return copysignf(size > x ? JOINT_HALF_TURN - angle : angle, y);
}

static inline joint_row joint_twist_row(const joint_shape *shape, quat q) {
    /* Near a swing of half a turn, twist has no meaning; the floor keeps the axis finite there. */
    float scale = 1 / max_f(q.w * q.w + q.x * q.x, 0.05f);
    joint_row row = {v3(1, (q.x * q.y + q.w * q.z) * scale, (q.x * q.z - q.w * q.y) * scale),
                     joint_angle(q.x, q.w), shape->twist_min, shape->twist_max};
    float off_center = row.angle - (row.low + row.high) / 2;
    if (fabsf(off_center) > JOINT_HALF_TURN)
        row.angle -= copysignf(2 * JOINT_HALF_TURN, off_center);
    if (row.high - row.low > 2 * JOINT_HALF_TURN - 1e-3f) {
        row.low = -JOINT_FREE;
        row.high = JOINT_FREE;
    }
    return row;
}

/* Fills `rows` for a joint turned by `q`, from its parent frame to its child frame, and returns how many. */
static inline int joint_rows(const joint_shape *shape, quat q, joint_row rows[JOINT_ROWS]) {
    q = q.w < 0 ? quat_negate(q) : q;
    rows[0] = joint_twist_row(shape, q);

    /* The swing is `angle` about (0, y, z). */
    float cosine = sqrtf(q.w * q.w + q.x * q.x), sine = sqrtf(q.y * q.y + q.z * q.z);
    float angle = joint_angle(sine, cosine), product = sine * cosine, y = 1, z = 0;
    if (product > 1e-7f) {
        y = (q.w * q.y - q.x * q.z) / product;
        z = (q.w * q.z + q.x * q.y) / product;
    }
    /* Turning about `outward` widens the swing, and about `around` moves it along its circle. */
    float stretch = angle > 1e-3f ? min_f(angle / max_f(2 * product, 1e-6f), 4) : 1;
    float level = (cosine * cosine - sine * sine) * stretch;
    vec3 outward = v3(0, y, z), around = v3(2 * product * stretch, -z * level, y * level);

    float a = shape->swing_y, b = shape->swing_z;
    if (min_f(a, b) < JOINT_NARROW_CONE) {
        joint_row about_y = {v3_along(v3_scale(outward, y), around, -z), angle * y, -a, a};
        joint_row about_z = {v3_along(v3_scale(outward, z), around, y), angle * z, -b, b};
        rows[1] = about_y;
        rows[2] = about_z;
        return 3;
    }
    /* `lean` is the ellipse's normal, along the circle, for each unit outward. */
    float squared = y * y * b * b + z * z * a * a, edge = a * b / sqrtf(squared);
    float lean = y * z * (a * a - b * b) / squared * min_f(edge / max_f(angle, 1e-3f), 1);
    joint_row cone = {v3_along(outward, around, lean), angle - edge, -JOINT_FREE, 0};
    rows[1] = cone;
    return 2;
}

/* Positive above the bounds, negative below. */
static inline float joint_excess(const joint_row *row, float slack) {
    return row->angle - clamp_f(row->angle, row->low - slack, row->high + slack);
}

/* Once a tick: closes the limits, but not on the motor's target. */
static inline void joint_close(const joint_shape *shape, joint_state *state, const joint_row *rows, int count,
                               float seconds) {
    for (int i = 0; i < count; i++)
        state->slack[i] =
            max_f(min_f(state->slack[i] - JOINT_CLOSING_RATE * seconds, fabsf(joint_excess(&rows[i], 0))), 0);
    if (state->frequency <= 0)
        return;
    joint_row wanted[JOINT_ROWS];
    count = joint_rows(shape, state->target, wanted);
    for (int i = 0; i < count; i++)
        state->slack[i] = max_f(state->slack[i], fabsf(joint_excess(&wanted[i], 0)));
}

/* The turn that takes the joint from `q` to its target, in its child frame. */
static inline vec3 joint_motor_error(const joint_state *state, quat q) {
    quat turn = quat_mul(quat_inverse(q), state->target);
    vec3 axis = v3(turn.x, turn.y, turn.z);
    float sine = v3_length(axis);
    return v3_scale(axis, copysignf(sine > 1e-3f ? joint_angle(sine, fabsf(turn.w)) / sine : 2, turn.w));
}

/* The motor as an implicit spring: it asks for a spin of `rate` x the error, and gives way by `softness` x
 * the spin that its impulse makes. */
typedef struct joint_spring {
    float rate, softness;
} joint_spring;

static inline joint_spring joint_spring_of(const joint_state *state, float seconds) {
    float omega = 2 * JOINT_HALF_TURN * clamp_f(state->frequency, 1e-3f, 1e4f);
    float resistance = 2 * state->damping_ratio + seconds * omega;
    joint_spring spring = {omega / resistance, 1 / (seconds * omega * resistance)};
    return spring;
}

#endif
