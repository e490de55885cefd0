/* The engine holds a joint's anchor and limits. Its motor is ours, since Godot Physics has no springs. */
#include "physics/engine.h"

#define WIDEST_EULER_Y 1.4f /* near a quarter turn, Godot Physics cannot tell X from Z */
#define TARGET_STEP                                                                                          \
    0.1f /* bounds give way to a motor by this much at a time, as Jolt remakes a joint for each change */
#define LONGEST_MEMORY 0.6f /* more would make a stiff motor ring */
#define LIMIT_CORRECTION 0.2

static quat turn_of(const limb *parent, const limb *child) {
    const joint_shape *shape = &child->joint.shape;
    return quat_mul(quat_inverse(quat_mul(parent->rotation, shape->parent_frame)),
                    quat_mul(child->rotation, shape->child_frame));
}

/* As the engine measures them: Euler angles, or a twist and two swings. */
static void angles_of(const engine *self, quat q, float angles[3]) {
    q = q.w < 0 ? quat_negate(q) : q;
    if (self->is_godot_physics) {
        angles[0] = atan2f(2 * (q.y * q.z + q.w * q.x), 1 - 2 * (q.x * q.x + q.y * q.y));
        angles[1] = asinf(clamp_f(2 * (q.w * q.y - q.x * q.z), -1, 1));
        angles[2] = atan2f(2 * (q.x * q.y + q.w * q.z), 1 - 2 * (q.y * q.y + q.z * q.z));
        return;
    }
    float square = q.w * q.w + q.x * q.x;
    angles[0] = joint_angle(q.x, q.w);
    angles[1] = joint_angle(q.w * q.y - q.x * q.z, square);
    angles[2] = joint_angle(q.w * q.z + q.x * q.y, square);
}

/* Godot's angles run clockwise. */
static void send_bounds(limb_joint *joint, int axis, float low, float high) {
    if (high != joint->high[axis])
        PhysicsServer3D_generic_6dof_joint_set_param(joint->rid, axis,
                                                     PhysicsServer3D_G6DOF_JOINT_ANGULAR_LOWER_LIMIT, -high);
    if (low != joint->low[axis])
        PhysicsServer3D_generic_6dof_joint_set_param(joint->rid, axis,
                                                     PhysicsServer3D_G6DOF_JOINT_ANGULAR_UPPER_LIMIT, -low);
    joint->low[axis] = low;
    joint->high[axis] = high;
}

/* An upper bound gives way to the pose and to the motor's target, and then closes on the limit. */
static float next_bound(const limb_joint *joint, float limit, float bound, float angle, float target,
                        float seconds) {
    float closing = joint->refit ? angle : min_f(bound - JOINT_CLOSING_RATE * seconds, angle);
    float driven = limit + TARGET_STEP * ceilf((target - limit) / TARGET_STEP - 0.1f);
    return min_f(max_f(limit, max_f(closing, driven)), PI_F);
}

static void fit_limits(const engine *self, limb_joint *joint, quat turn, float seconds) {
    bool driven = joint->motor.frequency > 0;
    if (!driven && !joint->gives_way && !joint->refit)
        return;
    const joint_shape *shape = &joint->shape;
    float swing_y = self->is_godot_physics ? min_f(shape->swing_y, WIDEST_EULER_Y) : shape->swing_y;
    const float lows[] = {shape->twist_min, -swing_y, -shape->swing_z},
                highs[] = {shape->twist_max, swing_y, shape->swing_z};
    float angles[3], targets[3] = {0};
    angles_of(self, turn, angles);
    if (driven)
        angles_of(self, joint->motor.target, targets);
    joint->gives_way = false;
    for (int i = 0; i < 3; i++) {
        float low = -next_bound(joint, -lows[i], -joint->low[i], -angles[i], -targets[i], seconds);
        float high = next_bound(joint, highs[i], joint->high[i], angles[i], targets[i], seconds);
        send_bounds(joint, i, low, high);
        joint->gives_way |= low < lows[i] || high > highs[i];
    }
    joint->refit = false;
}

static joint_shape narrower_about_y(joint_shape shape) {
    if (shape.swing_y <= shape.swing_z)
        return shape;
    quat quarter = quat_about(v3(1, 0, 0), PI_F / 2);
    joint_shape turned = shape;
    turned.parent_frame = quat_mul(shape.parent_frame, quarter);
    turned.child_frame = quat_mul(shape.child_frame, quarter);
    turned.from_parent_body = quat_mul(quat_inverse(quarter), shape.from_parent_body);
    turned.to_child_body = quat_mul(shape.to_child_body, quarter);
    turned.swing_y = shape.swing_z;
    turned.swing_z = shape.swing_y;
    return turned;
}

void limb_joint_make(const engine *self, const limb *parent, limb *child) {
    limb_joint *joint = &child->joint;
    joint_shape shape = narrower_about_y(joint_shape_of(&child->def, &parent->form, &child->form));
    *joint = (limb_joint){PhysicsServer3D_joint_create(), shape,        joint_limp(), .low = {NAN, NAN, NAN},
                          .high = {NAN, NAN, NAN},        .refit = true};
    PhysicsServer3D_joint_make_generic_6dof(joint->rid, parent->rid,
                                            mat_rigid(shape.parent_frame, shape.parent_anchor), child->rid,
                                            mat_rigid(shape.child_frame, shape.child_anchor));
    for (int axis = 0; axis < 3; axis++) {
        PhysicsServer3D_generic_6dof_joint_set_flag(
            joint->rid, axis, PhysicsServer3D_G6DOF_JOINT_FLAG_ENABLE_LINEAR_LIMIT, true);
        PhysicsServer3D_generic_6dof_joint_set_flag(
            joint->rid, axis, PhysicsServer3D_G6DOF_JOINT_FLAG_ENABLE_ANGULAR_LIMIT, true);
        if (self->is_godot_physics)
            PhysicsServer3D_generic_6dof_joint_set_param(
                joint->rid, axis, PhysicsServer3D_G6DOF_JOINT_ANGULAR_ERP, LIMIT_CORRECTION);
    }
    fit_limits(self, joint, turn_of(parent, child), 0);
    joint->refit = true; /* to the pose that a command may write before the step */
}

void limb_joint_tick(const engine *self, limb *parent, limb *child, float seconds) {
    limb_joint *joint = &child->joint;
    float parent_response = parent->simulated ? 1 / parent->inertia : 0;
    float child_response = child->simulated ? 1 / child->inertia : 0;
    if (parent_response + child_response == 0)
        return;
    quat turn = turn_of(parent, child);
    fit_limits(self, joint, turn, seconds);

    float inertia = 1 / (parent_response + child_response);
    vec3 spin = v3_sub(child->spin, parent->spin);
    if (joint->motor.frequency > 0) {
        /* One pass of an implicit spring, which takes the load to be what the last tick's impulse met. */
        joint_spring spring = joint_spring_of(&joint->motor, seconds);
        float share = 1 / (1 + spring.softness);
        vec3 error = quat_rotate(quat_mul(child->rotation, joint->shape.child_frame),
                                 joint_motor_error(&joint->motor, turn));
        vec3 impulse = v3_scale(v3_sub(v3_scale(error, spring.rate), spin), share * inertia);
        float memory = share <= LONGEST_MEMORY ? share : LONGEST_MEMORY;
        joint->impulse =
            v3_limit(v3_along(impulse, joint->impulse, memory), joint->motor.max_torque * seconds);
    } else
        joint->impulse = v3_limit(v3_scale(spin, -inertia), joint->shape.friction * seconds);
    parent->spin = v3_along(parent->spin, joint->impulse, -parent_response);
    child->spin = v3_along(child->spin, joint->impulse, child_response);
}
