#include "joint.hpp"

#include <Jolt/Physics/Constraints/PointConstraint.h>

namespace flinch_jolt {

using namespace JPH;

namespace {

Vec3 response_of(const Body &body, Vec3Arg axis) {
    if (!body.IsDynamic())
        return Vec3::sZero();
    return body.GetMotionProperties()->MultiplyWorldSpaceInverseInertiaByVector(body.GetRotation(), axis);
}

} // namespace

Joint::Joint(Body &parent, Body &child, const joint_shape &made_from)
    : TwoBodyConstraint(parent, child, PointConstraintSettings()), shape(made_from) {}

Joint::Frames Joint::frames() const {
    Quat parent = mBody1->GetRotation() * to_jolt(shape.parent_frame);
    Quat child = mBody2->GetRotation() * to_jolt(shape.child_frame);
    return {parent, child, from_jolt(parent.Conjugated() * child)};
}

void Joint::aim(Row &row, Vec3Arg axis) const {
    row.axis = axis;
    row.parent_response = response_of(*mBody1, axis);
    row.child_response = response_of(*mBody2, axis);
    row.response = axis.Dot(row.parent_response + row.child_response);
    row.inertia = row.response > 0 ? 1 / row.response : 0;
}

void Joint::set_up_point() {
    point.CalculateConstraintProperties(*mBody1, Mat44::sRotation(mBody1->GetRotation()),
                                        to_jolt(shape.parent_anchor), *mBody2,
                                        Mat44::sRotation(mBody2->GetRotation()), to_jolt(shape.child_anchor));
}

/* Each row allows the spin that reaches its bound in this tick. What is past one is left to the position
 * solver, which adds no energy. */
void Joint::set_up_limits(const Frames &now, float seconds) {
    joint_row rows[JOINT_ROWS];
    limit_count = joint_rows(&shape, now.turn, rows);
    joint_close(&shape, &state, rows, limit_count, seconds);
    for (int i = 0; i < limit_count; i++) {
        aim(limits[i], now.parent * to_jolt(rows[i].axis));
        limits[i].low = min_f(rows[i].low - state.slack[i] - rows[i].angle, 0) / seconds;
        limits[i].high = max_f(rows[i].high + state.slack[i] - rows[i].angle, 0) / seconds;
    }
}

/* Friction is a rigid motor that wants no spin. */
void Joint::set_up_motor(const Frames &now, float seconds) {
    Vec3 wanted = Vec3::sZero();
    softness = 0;
    max_impulse = shape.friction * seconds;
    if (state.frequency > 0) {
        joint_spring spring = joint_spring_of(&state, seconds);
        wanted = to_jolt(joint_motor_error(&state, now.turn)) * spring.rate;
        softness = spring.softness;
        max_impulse = state.max_torque * seconds;
    }
    motor_count = max_impulse > 0 ? 3 : 0;
    Mat44 axes = Mat44::sRotation(now.child);
    for (int i = 0; i < motor_count; i++) {
        aim(motors[i], axes.GetColumn3(i));
        motors[i].inertia /= 1 + softness;
        motors[i].low = wanted[i];
    }
    for (Row &row : motors)
        row.impulse = clamp_f(row.impulse, -max_impulse, max_impulse);
}

void Joint::SetupVelocityConstraint(float seconds) {
    Frames now = frames();
    set_up_point();
    set_up_limits(now, seconds);
    set_up_motor(now, seconds);
}

void Joint::ResetWarmStart() {
    point.Deactivate();
    for (Row &row : limits)
        row.impulse = 0;
    for (Row &row : motors)
        row.impulse = 0;
}

/* Other jobs may be reading a kinematic body, so it is not written at all. */
void Joint::add_spin(Vec3Arg to_parent, Vec3Arg to_child) {
    if (mBody1->IsDynamic())
        mBody1->GetMotionProperties()->AddAngularVelocityStep(to_parent);
    if (mBody2->IsDynamic())
        mBody2->GetMotionProperties()->AddAngularVelocityStep(to_child);
}

void Joint::WarmStartVelocityConstraint(float ratio) {
    auto repeat = [&](Row &row) {
        row.impulse *= ratio;
        add_spin(row.parent_response * -row.impulse, row.child_response * row.impulse);
    };
    std::for_each(motors, motors + motor_count, repeat);
    std::for_each(limits, limits + limit_count, repeat);
    point.WarmStart(*mBody1, *mBody2, ratio);
}

bool Joint::SolveVelocityConstraint(float) {
    Vec3 before = mBody2->GetAngularVelocity() - mBody1->GetAngularVelocity(), spin = before;
    Vec3 to_parent = Vec3::sZero(), to_child = Vec3::sZero();
    auto push = [&](Row &row, float total) {
        float step = total - row.impulse;
        row.impulse = total;
        to_parent -= row.parent_response * step;
        to_child += row.child_response * step;
    };
    // The motor's axes are square to each other, so they are solved together, which is quicker.
    for (int i = 0; i < motor_count; i++) {
        Row &row = motors[i];
        float unpushed = row.axis.Dot(spin) - row.response * row.impulse;
        push(row, clamp_f((row.low - unpushed) * row.inertia, -max_impulse, max_impulse));
    }
    spin = before + to_child - to_parent;
    for (int i = 0; i < limit_count; i++) {
        Row &row = limits[i];
        float unpushed = row.axis.Dot(spin) - row.response * row.impulse;
        if (row.impulse == 0 && unpushed >= row.low && unpushed <= row.high)
            continue;
        push(row, (clamp_f(unpushed, row.low, row.high) - unpushed) * row.inertia);
        spin = before + to_child - to_parent;
    }
    add_spin(to_parent, to_child);
    return point.SolveVelocityConstraint(*mBody1, *mBody2) || spin != before;
}

bool Joint::SolvePositionConstraint(float, float baumgarte) {
    Frames now = frames();
    joint_row rows[JOINT_ROWS];
    int count = joint_rows(&shape, now.turn, rows);
    bool moved = false;
    for (int i = 0; i < count; i++) {
        float excess = joint_excess(&rows[i], state.slack[i]);
        if (fabsf(excess) < 1e-3f)
            continue;
        Row row;
        aim(row, now.parent * to_jolt(rows[i].axis));
        float push = -baumgarte * excess * row.inertia;
        if (mBody1->IsDynamic())
            mBody1->SubRotationStep(row.parent_response * push);
        if (mBody2->IsDynamic())
            mBody2->AddRotationStep(row.child_response * push);
        moved = true;
    }
    set_up_point();
    // Twice the engine's share closes an opened joint in two ticks, not five.
    return point.SolvePositionConstraint(*mBody1, *mBody2, min_f(2 * baumgarte, 1)) || moved;
}

void Joint::SaveState(StateRecorder &stream) const {
    TwoBodyConstraint::SaveState(stream);
    point.SaveState(stream);
    stream.Write(state);
    for (const Row &row : limits)
        stream.Write(row.impulse);
    for (const Row &row : motors)
        stream.Write(row.impulse);
}

void Joint::RestoreState(StateRecorder &stream) {
    TwoBodyConstraint::RestoreState(stream);
    point.RestoreState(stream);
    stream.Read(state);
    for (Row &row : limits)
        stream.Read(row.impulse);
    for (Row &row : motors)
        stream.Read(row.impulse);
}

EConstraintSubType Joint::GetSubType() const {
    return EConstraintSubType::User4;
}

/* For a game that exports its scene: the nearest that Jolt can read back. */
Ref<ConstraintSettings> Joint::GetConstraintSettings() const {
    auto *settings = new PointConstraintSettings;
    ToConstraintSettings(*settings);
    settings->mSpace = EConstraintSpace::LocalToBodyCOM;
    settings->mPoint1 = RVec3(to_jolt(shape.parent_anchor));
    settings->mPoint2 = RVec3(to_jolt(shape.child_anchor));
    return settings;
}

Mat44 Joint::GetConstraintToBody1Matrix() const {
    return Mat44::sRotationTranslation(to_jolt(shape.parent_frame), to_jolt(shape.parent_anchor));
}

Mat44 Joint::GetConstraintToBody2Matrix() const {
    return Mat44::sRotationTranslation(to_jolt(shape.child_frame), to_jolt(shape.child_anchor));
}

} // namespace flinch_jolt
