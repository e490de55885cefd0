/* The rows of base/joint.h as a ball joint and two of ODE's angular motors. */
#include "engine.h"

#define CORRECTED_SHARE 0.4f /* of an excess, in a tick */
#define MAX_CORRECTION 2.5f  /* rad/s */
#define GAP_CLOSING 0.5f     /* m/s */
#define TANGLED_TURN 0.03f
#define LOCKED 0.02f /* a narrower range is held at its middle */

static dJointID angular_rows(engine *self, const part *parent, const part *child) {
    dJointID rows = dJointCreateAMotor(self->world, self->joints);
    dJointAttach(rows, child->body, parent->body);
    dJointSetAMotorNumAxes(rows, 3);
    return rows;
}

static void set(dJointID rows, int row, int parameter, float value) {
    dJointSetAMotorParam(rows, parameter + dParamGroup * row, value);
}

/* Holds the spin about `axis` to `spin`, or if not `locked` to at most that. ODE has only stops, which ask
 * for -ERP x (the angle past the stop) each tick; so the angle is 1, and the ERP carries the spin. */
static void bound_spin(dJointID rows, int row, vec3 axis, float spin, bool locked, float seconds) {
    dJointSetAMotorAxis(rows, row, 0, axis.x, axis.y, axis.z);
    dJointSetAMotorAngle(rows, row, 1);
    set(rows, row, dParamLoStop, locked ? 0.0f : -1.0f);
    set(rows, row, dParamHiStop, 0);
    set(rows, row, dParamStopERP, -spin * seconds);
}

static float correction(float excess, float seconds) {
    return clamp_f(-CORRECTED_SHARE * excess / seconds, -MAX_CORRECTION, MAX_CORRECTION);
}

/* A motor damps what the limits do to its joint, so only a limp one needs easing. */
static bool past_limits(const joint_state *state, int count) {
    for (int i = 0; i < count && state->frequency <= 0; i++)
        if (state->slack[i] > TANGLED_TURN)
            return true;
    return false;
}

/* True if the joint is tangled. */
static bool add_limits(engine *self, const part *parent, part *child, quat frame, quat turn, float seconds) {
    joint_row rows[JOINT_ROWS];
    int count = joint_rows(&child->joint, turn, rows), used = 0;
    joint_close(&child->joint, &child->now.joint, rows, count, 0);
    bool tangled = past_limits(&child->now.joint, count);
    if (!tangled && !self->easing)
        joint_close(&child->joint, &child->now.joint, rows, count, seconds);
    float closing = tangled && self->easing ? JOINT_CLOSING_RATE * seconds / CORRECTED_SHARE : 0;
    dJointID limits = angular_rows(self, parent, child);
    for (int i = 0; i < count; i++) {
        float slack = max_f(child->now.joint.slack[i] - closing, 0),
              scale = 1 / max_f(v3_length(rows[i].axis), 1e-3f);
        float above = rows[i].high + slack - rows[i].angle, below = rows[i].angle - (rows[i].low - slack);
        float gap = min_f(above, below) * scale;
        vec3 axis = quat_rotate(frame, v3_scale(rows[i].axis, above < below ? scale : -scale));
        if (above + below < LOCKED)
            bound_spin(limits, used++, axis, correction(fabsf(above - below) / 2, seconds), true, seconds);
        else if (gap < 1)
            bound_spin(limits, used++, axis, gap > 0 ? gap / seconds : correction(-gap, seconds), false,
                       seconds);
    }
    dJointSetAMotorNumAxes(limits, used);
    return tangled;
}

/* The spin that a unit impulse about `axis` gives. */
static float response_of(const part *p, vec3 axis) {
    float along = quat_rotate(quat_inverse(p->now.rotation), axis).y;
    return p->now.simulated ? lerp_f(1 / p->form.inertia.x, 1 / p->form.inertia.y, along * along) : 0;
}

/* Friction is a rigid motor that wants no spin. */
static void add_motor(engine *self, const part *parent, const part *child, quat frame, quat turn,
                      float seconds) {
    const joint_state *state = &child->now.joint;
    bool driven = state->frequency > 0;
    if (!driven && child->joint.friction <= 0)
        return;
    joint_spring spring = driven ? joint_spring_of(state, seconds) : (joint_spring){0, 0};
    vec3 wanted = v3_scale(joint_motor_error(state, turn), spring.rate);
    dJointID motor = angular_rows(self, parent, child);
    for (int i = 0; i < 3; i++) {
        vec3 local = v3(i == 0, i == 1, i == 2), axis = quat_rotate(frame, local);
        dJointSetAMotorAxis(motor, i, 0, axis.x, axis.y, axis.z);
        set(motor, i, dParamVel, v3_dot(wanted, local));
        set(motor, i, dParamFMax, driven ? state->max_torque : child->joint.friction);
        set(motor, i, dParamCFM,
            spring.softness * (response_of(parent, axis) + response_of(child, axis)) * seconds);
    }
}

/* A pose starts a body off its joint by turning a bone that has no body. True while that gap is open. */
static bool add_ball(engine *self, const part *parent, part *child, float seconds) {
    part_state *now = &child->now;
    vec3 own = child->joint.child_anchor;
    dvec3 joint = dv3_add(now->center, quat_rotate(now->rotation, own));
    vec3 apart = v3_sub(quat_rotate(quat_inverse(parent->now.rotation), dv3_sub(joint, parent->now.center)),
                        child->joint.parent_anchor);
    if (now->fresh || v3_length(apart) < v3_length(now->gap))
        now->gap = apart;
    now->fresh = 0;
    float step = GAP_CLOSING * seconds, width = v3_length(now->gap);
    if (width < step)
        now->gap = v3(0, 0, 0);
    vec3 other =
        v3_along(child->joint.parent_anchor, now->gap, self->easing ? 1 - step / max_f(width, step) : 1);

    dJointID ball = dJointCreateBall(self->world, self->joints);
    dJointAttach(ball, child->body, parent->body);
    dVector3 at;
    dBodyGetRelPointPos(child->body, own.x, own.y, own.z, at);
    dJointSetBallAnchor(ball, at[0], at[1], at[2]);
    dJointSetBallAnchor2(ball, other.x, other.y, other.z); /* unlike the first, in its body's space */
    return width >= step;
}

bool flinch_ode_add_joint(engine *self, const part *parent, part *child, float seconds) {
    if (!parent->now.simulated && !child->now.simulated)
        return false;
    quat parent_frame = quat_mul(parent->now.rotation, child->joint.parent_frame);
    quat child_frame = quat_mul(child->now.rotation, child->joint.child_frame);
    quat turn = quat_mul(quat_inverse(parent_frame), child_frame);
    if (!self->easing)
        add_motor(self, parent, child, child_frame, turn, seconds);
    bool past = add_limits(self, parent, child, parent_frame, turn, seconds);
    return add_ball(self, parent, child, seconds) || past;
}
