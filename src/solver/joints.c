/* The rows of joint.h as impulses. */
#include "solver/step.h"

#define GAP_SHARE 0.6f    /* of a joint's gap, closed in one pass */
#define EXCESS_SHARE 0.2f /* likewise of a turn past its limits */

static void twist(const joint_constraint *joint, vec3 impulse) {
    joint->parent->spin = v3_along(joint->parent->spin, impulse, -joint->parent->inverse_inertia);
    joint->child->spin = v3_along(joint->child->spin, impulse, joint->child->inverse_inertia);
}

static void pull(const joint_constraint *joint, vec3 impulse) {
    body_push(joint->parent, joint->parent_arm, v3_scale(impulse, -1));
    body_push(joint->child, joint->child_arm, impulse);
}

/* The velocity that an impulse at the end of `arm` gives there. */
static vec3 response_at(const moving_body *body, vec3 arm, vec3 impulse) {
    return v3_along(v3_scale(impulse, body->inverse_mass), v3_cross(v3_cross(arm, impulse), arm),
                    body->inverse_inertia);
}

static void set_up_point(joint_constraint *joint) {
    joint->parent_arm = quat_rotate(joint->parent->rotation, joint->kept->joint.parent_anchor);
    joint->child_arm = quat_rotate(joint->child->rotation, joint->kept->joint.child_anchor);
    /* Scaled to about 1, so that the determinant is in range at any size of character. */
    float mass = 1 / (joint->parent->inverse_mass + joint->child->inverse_mass);
    vec3 rows[3];
    for (int i = 0; i < 3; i++) {
        vec3 axis = v3_scale(v3(i == 0, i == 1, i == 2), mass);
        rows[i] = v3_add(response_at(joint->parent, joint->parent_arm, axis),
                         response_at(joint->child, joint->child_arm, axis));
    }
    float scale = mass / v3_dot(rows[0], v3_cross(rows[1], rows[2]));
    for (int i = 0; i < 3; i++)
        joint->point_mass[i] = v3_scale(v3_cross(rows[(i + 1) % 3], rows[(i + 2) % 3]), scale);
}

static vec3 point_impulse_for(const joint_constraint *joint, vec3 change) {
    return v3(v3_dot(joint->point_mass[0], change), v3_dot(joint->point_mass[1], change),
              v3_dot(joint->point_mass[2], change));
}

/* The turn from the joint's frame on the parent, which is `frame`, to that on the child. */
static quat turn_of(const joint_constraint *joint, quat *frame) {
    *frame = quat_mul(joint->parent->rotation, joint->kept->joint.parent_frame);
    return quat_mul(quat_inverse(*frame), quat_mul(joint->child->rotation, joint->kept->joint.child_frame));
}

/* Each row allows the spin that reaches its bound in this step. */
static void set_up_limits(joint_constraint *joint, quat frame, quat turn, float seconds) {
    solver_body *kept = joint->kept;
    joint_row rows[JOINT_ROWS];
    joint->limit_count = joint_rows(&kept->joint, turn, rows);
    joint_close(&kept->joint, &kept->state, rows, joint->limit_count, seconds);
    for (int32_t i = 0; i < joint->limit_count; i++) {
        float slack = kept->state.slack[i];
        joint->limits[i] =
            (joint_limit){quat_rotate(frame, rows[i].axis),
                          1 / (joint->response * max_f(v3_dot(rows[i].axis, rows[i].axis), 1e-6f)),
                          min_f(rows[i].low - slack - rows[i].angle, 0) / seconds,
                          max_f(rows[i].high + slack - rows[i].angle, 0) / seconds};
        twist(joint, v3_scale(joint->limits[i].axis, kept->limit_impulses[i]));
    }
}

/* Friction is a rigid motor that wants no spin. */
static void set_up_motor(joint_constraint *joint, quat frame, quat turn, float seconds) {
    solver_body *kept = joint->kept;
    bool driven = kept->state.frequency > 0;
    joint_spring spring = driven ? joint_spring_of(&kept->state, seconds) : (joint_spring){0, 0};
    joint->wanted_spin = driven ? quat_rotate(quat_mul(frame, turn),
                                              v3_scale(joint_motor_error(&kept->state, turn), spring.rate))
                                : v3(0, 0, 0);
    joint->motor_inertia = 1 / (joint->response * (1 + spring.softness));
    joint->max_impulse = (driven ? kept->state.max_torque : kept->joint.friction) * seconds;
    kept->motor_impulse = v3_limit(kept->motor_impulse, joint->max_impulse);
    twist(joint, kept->motor_impulse);
}

bool flinch_solver_joint_begin(solver_step *step, int32_t body, joint_constraint *joint) {
    joint->parent = &step->bodies[step->job->shapes[body].parent];
    joint->child = &step->bodies[body];
    joint->kept = &step->job->solver->bodies[body];
    joint->response = joint->parent->inverse_inertia + joint->child->inverse_inertia;
    if (joint->response == 0)
        return false;
    quat frame, turn = turn_of(joint, &frame);
    set_up_limits(joint, frame, turn, step->seconds);
    set_up_motor(joint, frame, turn, step->seconds);
    set_up_point(joint);
    pull(joint, joint->kept->point_impulse);
    return true;
}

void flinch_solver_joint_solve(const joint_constraint *joint) {
    solver_body *kept = joint->kept;
    vec3 spin = v3_sub(joint->child->spin, joint->parent->spin);
    vec3 lacking = v3_sub(joint->wanted_spin, v3_along(spin, kept->motor_impulse, -joint->response));
    vec3 total = v3_limit(v3_scale(lacking, joint->motor_inertia), joint->max_impulse);
    vec3 added = v3_sub(total, kept->motor_impulse);
    kept->motor_impulse = total;
    for (int32_t i = 0; i < joint->limit_count; i++) {
        const joint_limit *limit = &joint->limits[i];
        float rate = v3_dot(limit->axis, v3_along(spin, added, joint->response)),
              before = kept->limit_impulses[i];
        if (before == 0 && rate >= limit->low && rate <= limit->high)
            continue;
        float unpushed = rate - before / limit->inertia;
        kept->limit_impulses[i] = (clamp_f(unpushed, limit->low, limit->high) - unpushed) * limit->inertia;
        added = v3_along(added, limit->axis, kept->limit_impulses[i] - before);
    }
    twist(joint, added);
    vec3 impulse = point_impulse_for(joint, v3_sub(body_velocity_at(joint->parent, joint->parent_arm),
                                                   body_velocity_at(joint->child, joint->child_arm)));
    kept->point_impulse = v3_add(kept->point_impulse, impulse);
    pull(joint, impulse);
}

void flinch_solver_joint_correct(joint_constraint *joint) {
    quat frame, turn = turn_of(joint, &frame);
    joint_row rows[JOINT_ROWS];
    int count = joint_rows(&joint->kept->joint, turn, rows);
    for (int i = 0; i < count; i++) {
        float excess = joint_excess(&rows[i], joint->kept->state.slack[i]);
        if (fabsf(excess) < 1e-3f)
            continue;
        vec3 push =
            v3_scale(quat_rotate(frame, rows[i].axis), -EXCESS_SHARE * excess * joint->limits[i].inertia);
        body_turn(joint->parent, v3_scale(push, -joint->parent->inverse_inertia));
        body_turn(joint->child, v3_scale(push, joint->child->inverse_inertia));
    }
    set_up_point(joint);
    vec3 gap = v3_sub(v3_add(joint->parent->center, joint->parent_arm),
                      v3_add(joint->child->center, joint->child_arm));
    vec3 push = point_impulse_for(joint, v3_scale(gap, GAP_SHARE));
    body_shift(joint->parent, joint->parent_arm, v3_scale(push, -1));
    body_shift(joint->child, joint->child_arm, push);
}
